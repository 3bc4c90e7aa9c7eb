//! GitHub Actions: annotations, a step summary, and a log in which users' text cannot give
//! commands.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use super::failure;
use super::overview::{self, ChangeList};
use crate::base::files::paths;
use crate::base::text::escape::{self, visible, visible_lines};
use crate::base::text::phrase::{self, grouped};
use crate::base::verdict::{Level, Verdict};
use crate::model::omission::Omission;
use crate::model::schema::{CaseResult, Report};

/// GitHub shows this many annotations of each level from a step, and this much of each.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_ANNOTATION: usize = 3000;
/// It drops a step's whole summary past 1 MiB, and one step may run casecheck several times.
const LARGEST_SUMMARY: usize = 1 << 20;
const OWN_SHARE: usize = 300_000;

pub fn is_active() -> bool {
    static ACTIVE: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"));
    *ACTIVE
}

/// Turns commands off round `lines`, if they hold anything that could be one.
pub fn defused(lines: &str) -> Cow<'_, str> {
    let bare = anstream::adapter::strip_str(lines).to_string();
    if !bare.contains("::") && !bare.contains("##[") {
        return lines.into();
    }
    let token = format!("{:032x}", rand::random::<u128>());
    format!("::stop-commands::{token}\n{lines}::{token}::\n").into()
}

pub struct Annotation {
    pub level: Level,
    pub file: Option<String>,
    pub line: usize,
    pub title: String,
    pub message: String,
}

impl Annotation {
    /// Makes an annotation for each omission that is not allowed.
    pub fn of_omissions(omissions: &[Omission]) -> impl Iterator<Item = Self> {
        let refused = omissions.iter().filter(|omission| !omission.allowed);
        refused.map(|omission| Self {
            file: Some(omission.path.clone()),
            title: omission.reason.to_string(),
            ..Self::of_error(&omission.message)
        })
    }

    /// Makes an annotation for an error that belongs to no file.
    pub fn of_error(message: &str) -> Self {
        Self {
            level: Level::Error,
            file: None,
            line: 1,
            title: "casecheck".to_owned(),
            message: message.to_owned(),
        }
    }

    fn command(&self) -> String {
        let property = |text: &str| {
            escaped_data(&escape::shortened(text, 400))
                .replace(':', "%3A")
                .replace(',', "%2C")
        };
        let place = match &self.file {
            Some(file) => format!(
                "file={},line={},",
                property(&from_workspace(file)),
                self.line
            ),
            None => String::new(),
        };
        let message = visible_lines(&self.message);
        let message = escaped_data(&message[..message.floor_char_boundary(LONGEST_ANNOTATION)]);
        format!(
            "::{} {place}title={}::{message}\n",
            self.level,
            property(&self.title)
        )
    }
}

fn escaped_data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

/// Returns the workflow commands for as many of `annotations` as GitHub shows.
pub fn commands(annotations: impl IntoIterator<Item = Annotation>) -> String {
    let mut counts = HashMap::new();
    let mut commands = String::new();
    for annotation in annotations {
        let count = counts.entry(annotation.level).or_insert(0);
        *count += 1;
        if *count <= MOST_ANNOTATIONS {
            commands += &annotation.command();
        }
    }
    commands
}

/// GitHub wants paths from the repository's root, and a step may run below it.
fn from_workspace(file: &str) -> String {
    let workspace =
        std::env::var_os("GITHUB_WORKSPACE").and_then(|folder| std::fs::canonicalize(folder).ok());
    let inside = || {
        Some(
            paths::absolute(file.as_ref())
                .strip_prefix(workspace?)
                .ok()?
                .to_string_lossy()
                .replace('\\', "/"),
        )
    };
    inside().unwrap_or_else(|| file.to_owned())
}

/// Adds as many of `blocks` to the step summary as there is room for.
pub fn summarise(blocks: impl IntoIterator<Item = String>) {
    let path = std::env::var_os("GITHUB_STEP_SUMMARY").unwrap_or_default();
    let Ok(mut file) = File::options().create(true).append(true).open(path) else {
        return;
    };
    let used = file.metadata().map_or(0, |file| file.len() as usize);
    let (room, cut) = (
        LARGEST_SUMMARY.saturating_sub(used).min(OWN_SHARE),
        "\nThe rest is in the log.\n",
    );
    let mut text = String::new();
    for block in blocks {
        if text.len() + block.len() + cut.len() > room {
            text += if room > cut.len() { cut } else { "" };
            break;
        }
        text += &block;
    }
    let _ = file.write_all(text.as_bytes());
}

/// Returns text that Markdown leaves alone, even in a table. Every mark is an entity, and `<code>`
/// stops links.
pub fn code(text: &str) -> String {
    let escape =
        |character: char| match character.is_ascii_punctuation() && !"/.,-()".contains(character) {
            true => format!("&#{};", u32::from(character)),
            false => character.to_string(),
        };
    format!(
        "<code>{}</code>",
        visible(text).chars().map(escape).collect::<String>()
    )
}

fn preformatted(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(code).collect();
    format!(
        "<pre>{}</pre>",
        lines.join("&#10;").replace("</code>&#10;<code>", "&#10;")
    )
}

pub fn mark(is_fine: bool) -> &'static str {
    if is_fine { "✅" } else { "❌" }
}

/// Few are shown, so each solution's first failure goes before any solution's second.
fn failures_to_show(report: &Report) -> Vec<&CaseResult> {
    let mut seen = HashSet::new();
    let (first, later): (Vec<_>, Vec<_>) = overview::distinct_failures(report)
        .into_iter()
        .partition(|result| seen.insert((&result.problem, &result.solution)));
    [first, later].concat()
}

/// Returns the workflow commands that annotate a run.
pub fn annotate_run(report: &Report) -> String {
    let errors = report
        .errors
        .iter()
        .map(|error| Annotation::of_error(error));
    let uncaught = overview::uncaught(report).map(|uncaught| Annotation {
        file: Some(uncaught.entry.solution.to_string()),
        title: uncaught.heading().to_owned(),
        ..Annotation::of_error(&uncaught.complaint)
    });
    let failures = failures_to_show(report).into_iter().take(MOST_ANNOTATIONS);
    let omissions = Annotation::of_omissions(&report.omissions);
    commands(
        errors
            .chain(omissions)
            .chain(uncaught)
            .chain(failures.map(annotation)),
    )
}

pub fn summarise_run(report: &Report) {
    let subject = code(&overview::subject(report));
    let mut blocks = vec![format!(
        "### {} {subject}: {}\n\n",
        mark(report.ok),
        overview::totals(report)
    )];
    for error in &report.errors {
        blocks.push(format!("{}\n\n", preformatted(error)));
    }
    let mut omissions: Vec<_> = report.omissions.iter().collect();
    omissions.sort_by_key(|omission| omission.allowed);
    for omission in omissions.into_iter().take(50) {
        blocks.push(format!("Left out: {}\n\n", code(&omission.message)));
    }
    for uncaught in overview::uncaught(report) {
        blocks.push(format!("{}\n\n", code(&uncaught.sentence())));
    }
    for explanation in overview::explanations(report) {
        blocks.push(format!("{}\n\n", code(explanation)));
    }
    for ChangeList { heading, names } in overview::changes(report) {
        blocks.push(format!(
            "{} {heading}: {}\n\n",
            grouped(names.len()),
            code(&phrase::listed(&names))
        ));
    }
    for result in failures_to_show(report).into_iter().take(50) {
        let title = code(&format!("{}: {}", title(result), failure::message(result)));
        let text = preformatted(&failure::as_text(result));
        blocks.push(format!(
            "<details><summary>{title}</summary>{text}</details>\n\n"
        ));
    }
    let headings = overview::TABLE_HEADINGS;
    blocks.push(format!(
        "| | {} |\n|{}\n",
        headings.join(" | "),
        "---|".repeat(headings.len() + 1)
    ));
    for row in overview::table(report) {
        let cells = row.cells.map(|cell| code(&cell)).join(" | ");
        blocks.push(format!("| {} | {cells} |\n", mark(row.is_fine)));
    }
    blocks.push("\n".to_owned());
    summarise(blocks);
}

fn title(result: &CaseResult) -> String {
    format!("{} {} ({})", result.verdict, result.case, result.solution)
}

fn annotation(result: &CaseResult) -> Annotation {
    let detail = result.detail.as_deref();
    let place = detail.and_then(|detail| detail.place.as_ref());
    let input = detail
        .and_then(|detail| detail.input.as_ref())
        .map(|input| input.title.clone());
    let source = (result.verdict == Verdict::Ce).then(|| result.solution.to_string());
    Annotation {
        level: Level::Error,
        file: place.map(|place| place.file.clone()).or(input).or(source),
        line: place.map_or(1, |place| place.line),
        title: title(result),
        message: failure::as_text(result),
    }
}
