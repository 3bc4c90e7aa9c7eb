//! GitHub Actions: annotations, a step summary, and a log in which users' text cannot give commands.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use super::console::Console;
use super::{CaseResult, Report, plain};
use crate::files::paths;
use crate::text::escape::{self, visible, visible_lines};
use crate::text::phrase::{self, grouped};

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

/// `lines`, with commands turned off round them if they hold anything that could be one.
pub(super) fn defused(lines: &str) -> Cow<'_, str> {
    let bare = anstream::adapter::strip_str(lines).to_string();
    if !bare.contains("::") && !bare.contains("##[") {
        return lines.into();
    }
    let token = format!("{:032x}", rand::random::<u128>());
    format!("::stop-commands::{token}\n{lines}::{token}::\n").into()
}

pub struct Annotation {
    pub is_error: bool,
    pub file: Option<String>,
    pub line: usize,
    pub title: String,
    pub message: String,
}

pub fn annotate(console: Console, annotations: impl Iterator<Item = Annotation>) {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
            .replace("##[", "## [")
    };
    let property = |text: &str| {
        data(&escape::shortened(text, 400))
            .replace(':', "%3A")
            .replace(',', "%2C")
    };
    let mut counts = [0, 0];
    for Annotation {
        is_error,
        file,
        line,
        title,
        message,
    } in annotations
    {
        counts[usize::from(is_error)] += 1;
        if counts[usize::from(is_error)] > MOST_ANNOTATIONS {
            continue;
        }
        let place = file
            .map(|file| format!("file={},line={line},", property(&from_workspace(&file))))
            .unwrap_or_default();
        let message = visible_lines(message);
        let message = data(&message[..message.floor_char_boundary(LONGEST_ANNOTATION)]);
        console.print_raw(&format!(
            "::{} {place}title={}::{message}\n",
            if is_error { "error" } else { "warning" },
            property(&title)
        ));
    }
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
pub fn summarise(blocks: impl Iterator<Item = String>) {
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

/// Text that Markdown leaves alone, even in a table: every mark is an entity, and `<code>` stops links.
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

pub fn publish(console: Console, report: &Report) {
    let general = |title: &str, file, message: &str| Annotation {
        is_error: true,
        file,
        line: 1,
        title: title.into(),
        message: message.into(),
    };
    let errors = report
        .errors
        .iter()
        .map(|error| general("casecheck", None, error));
    let unmet = report.unmet().map(|(entry, complaint)| {
        general("not caught", Some(entry.solution.to_string()), &complaint)
    });
    // Few are shown, so each solution's first failure goes before any solution's second.
    let mut failures: Vec<_> = plain::distinct_failures(report).collect();
    let mut seen = std::collections::HashSet::new();
    let (first, later): (Vec<_>, Vec<_>) = failures
        .drain(..)
        .partition(|result| seen.insert((&result.problem, &result.solution)));
    let failures = [first, later].concat();
    annotate(
        console,
        errors.chain(unmet).chain(
            failures
                .iter()
                .take(MOST_ANNOTATIONS)
                .map(|result| annotation(result)),
        ),
    );

    let mark = if report.ok { "✅" } else { "❌" };
    let mut blocks = vec![format!(
        "### {mark} {}: {}\n\n",
        code(&plain::subject(report)),
        plain::totals(report)
    )];
    blocks.extend(
        report
            .errors
            .iter()
            .map(|error| format!("{}\n\n", preformatted(error))),
    );
    let unmet = report
        .unmet()
        .map(|(entry, complaint)| format!("{}: {complaint}", entry.solution));
    let remarks = unmet.chain(
        report
            .diagnoses
            .iter()
            .map(|diagnosis| diagnosis.message.clone()),
    );
    blocks.extend(remarks.map(|remark| format!("{}\n\n", code(&remark))));
    let changes = plain::changes(report).into_iter();
    blocks.extend(changes.map(|(heading, names)| {
        format!(
            "{} {heading}: {}\n\n",
            grouped(names.len()),
            code(&phrase::listed(names))
        )
    }));
    blocks.extend(failures.iter().take(50).map(|result| {
        let title = code(&format!(
            "{} {} ({}): {}",
            result.verdict,
            result.case,
            result.solution,
            result.message()
        ));
        format!(
            "<details><summary>{title}</summary>{}</details>\n\n",
            preformatted(&plain::detail(result))
        )
    }));
    blocks.push(format!(
        "| | {} |\n|{}\n",
        plain::TABLE_HEADINGS.join(" | "),
        "---|".repeat(7)
    ));
    let row = |(is_fine, cells): (bool, [String; 6])| {
        format!(
            "| {} | {} |\n",
            if is_fine { "✅" } else { "❌" },
            cells.map(|cell| code(&cell)).join(" | ")
        )
    };
    summarise(
        blocks
            .into_iter()
            .chain(plain::table(report).into_iter().map(row))
            .chain(["\n".to_owned()]),
    );
}

fn annotation(result: &CaseResult) -> Annotation {
    let detail = result.detail.as_deref();
    let place = detail.and_then(|detail| detail.place.as_ref());
    let input = detail
        .and_then(|detail| detail.input.as_ref())
        .map(|input| input.title.clone());
    let source =
        (result.verdict == crate::verdict::Verdict::Ce).then(|| result.solution.to_string());
    Annotation {
        is_error: true,
        file: place.map(|place| place.file.clone()).or(input).or(source),
        line: place.map_or(1, |place| place.line),
        title: format!("{} {} ({})", result.verdict, result.case, result.solution),
        message: plain::detail(result),
    }
}
