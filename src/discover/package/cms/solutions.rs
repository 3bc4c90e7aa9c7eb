//! The sources in `sol`, and what their `@check-` comments demand of each subtask.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use globset::Glob;
use regex::regex;

use super::scores::ScoredSubtask;
use crate::base::files::{paths, read};
use crate::base::verdict::Verdict::{self, Ac, Mle, Re, Tle, Wa};
use crate::discover::package::description::Submission;
use crate::exec::toolchain;
use crate::model::expectation::{ANY, Expectation, FAILURE, Part};

/// Only the official solutions must pass. One in C++ comes first, to give the answers.
pub fn find(root: &Path) -> Vec<Submission> {
    let mut submissions = Vec::new();
    for path in paths::children(&root.join("sol")) {
        let stem = paths::lossless(path.file_stem().unwrap_or_default());
        let is_aside = match &*paths::extension(&path) {
            "" => !read::is_script(&path),
            extension => ["h", "hpp", "md", "txt"].contains(&extension),
        };
        let is_for_contestants =
            ["grader", "stub"].contains(&&*stem) || stem.starts_with("template");
        let has_checks = || read::text(&path).is_ok_and(|text| text.contains("@check"));
        if path.is_dir() || is_aside || (is_for_contestants && !has_checks()) {
            continue;
        }
        let expectation = match &*stem {
            "solution" | "soluzione" => Expectation::new("the solution", &[], &[]),
            _ => Expectation::new("any", &[], ANY),
        };
        submissions.push(Submission::new(path, expectation));
    }
    submissions.sort_by_key(|submission| {
        (
            !submission.expectation.must_pass(),
            toolchain::builtin_name(&submission.path) != Some("cpp"),
        )
    });
    submissions
}

/// Reads lines such as `@check-accepted: small st-*`. `ids` are the names of the cases.
pub fn checks(source: &Path, subtasks: &[ScoredSubtask], ids: &[Arc<str>]) -> Result<Vec<Part>> {
    let text = String::from_utf8_lossy(&read::head(source, 1 << 20)).into_owned();
    let mut parts = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let Some(check) = regex!(r"(?i)@check[-_]([\w-]*):?(.*?)(?:\*/.*)?$").captures(line) else {
            continue;
        };
        let place = || format!("{}:{number}", paths::name(source));
        let demand = demand(&check[1].replace('_', "-")).with_context(place)?;
        if check[2].trim().is_empty() {
            bail!("{}: the check names no subtask; add one, or `*`", place());
        }
        for pattern in check[2].split_whitespace() {
            let matcher = Glob::new(pattern).with_context(place)?.compile_matcher();
            let meant = subtasks
                .iter()
                .filter(|subtask| matcher.is_match(&subtask.name));
            let mut own: Vec<_> = meant
                .map(|subtask| Part {
                    pattern: globset::escape(&subtask.name),
                    cases: subtask
                        .cases
                        .iter()
                        .map(|&index| ids[index].clone())
                        .collect(),
                    ..demand.clone()
                })
                .collect();
            // One without cases is reported as matching nothing.
            if own.is_empty() {
                own.push(Part {
                    pattern: pattern.to_owned(),
                    ..Part::default()
                });
            }
            parts.append(&mut own);
        }
    }
    Ok(parts)
}

/// A check is about the worst results in a subtask.
fn demand(name: &str) -> Result<Part> {
    let (permitted, required): (&[Verdict], &[Verdict]) = match name {
        "accepted" => (&[Ac], &[]),
        "partial-score" => (&[Ac, Wa], &[Wa]),
        "wrong-answer" => (ANY, &[Wa]),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => (ANY, &[Tle]),
        "memory-limit-exceeded" => (ANY, &[Mle]),
        // task-maker refuses an allocation beyond the limit, and so sees a crash.
        "runtime-error" => (ANY, &[Re, Mle]),
        "zero" => (ANY, FAILURE),
        _ => bail!(
            "unknown check `@check-{name}`; use accepted, partial-score, wrong-answer, \
             time-limit-exceeded, memory-limit-exceeded, runtime-error or zero"
        ),
    };
    Ok(Part {
        permitted: Some(permitted.iter().copied().collect()),
        required: required.iter().copied().collect(),
        earns_part: (!required.is_empty()).then_some(name == "partial-score"),
        ..Part::default()
    })
}
