//! The rules that compare two cases: duplicates, and names that clash.

use std::collections::HashMap;
use std::io;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::finding::Finding;
use crate::base::content::{Content, Form};
use crate::base::files::paths;
use crate::model::config::Warning;
use crate::model::corpus::{Case, CaseRules};
use crate::problem::Problem;

/// The same for inputs that mean the same.
pub type InputDigest = [u8; 32];

pub fn digest(input: &Content, form: Form, rules: &CaseRules) -> io::Result<InputDigest> {
    let mut hasher = LineHasher {
        hash: Sha256::new(),
        holds_line_break: false,
    };
    for argument in &rules.solution_arguments {
        hasher.hash.update(format!("{argument:?}"));
    }
    input.write(&mut hasher, form)?;
    Ok(hasher.hash.finalize().into())
}

/// Hashes all but the last line break, so that a missing one makes no difference.
struct LineHasher {
    hash: Sha256,
    holds_line_break: bool,
}

impl io::Write for LineHasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            if self.holds_line_break {
                self.hash.update("\n");
            }
            self.holds_line_break = bytes.ends_with(b"\n");
            self.hash.update(bytes.strip_suffix(b"\n").unwrap_or(bytes));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `digests` has an item for each selected case.
pub fn duplicates(
    problem: &Problem,
    digests: impl Iterator<Item = Option<InputDigest>>,
) -> Result<Vec<Finding>> {
    let mut firsts = HashMap::with_capacity(problem.selected.len());
    let mut findings = Vec::new();
    for (case, digest) in problem.selected_cases().zip(digests) {
        let Some(digest) = digest else { continue };
        let first = firsts.entry(digest).or_insert(case);
        if first.input.path() == case.input.path() {
            continue;
        }
        let (input, earlier) = (case.input.name(), first.input.name());
        if have_conflicting_answers(problem, first, case)? {
            let message = format!(
                "{input} equals {earlier}, but this answer differs from {}; correct one",
                first.answer.name()
            );
            findings.push(Finding::error(
                "conflicting-answers",
                case.answer.name(),
                message,
            ));
        } else if !is_linked_on_purpose(problem, first, case) {
            let message = format!("it is the same input as {earlier}; remove one");
            findings.push(Finding::warning(Warning::DuplicateInput, input, message));
        }
        if !first.has_answer {
            *first = case;
        }
    }
    Ok(findings)
}

fn have_conflicting_answers(problem: &Problem, first: &Case, second: &Case) -> Result<bool> {
    if !problem.has_one_answer() {
        return Ok(false);
    }
    let answer = |case: &Case| case.open_answer().map_err(anyhow::Error::msg);
    let Some((one, other)) = answer(first)?.zip(answer(second)?) else {
        return Ok(false);
    };
    let comparison = &problem.rules.of(second).comparison;
    Ok(!comparison.accepts(&one, &other)? && !comparison.accepts(&other, &one)?)
}

/// A package links a case into each group that uses it.
fn is_linked_on_purpose(problem: &Problem, first: &Case, second: &Case) -> bool {
    let target = |case: &Case| case.input.location().canonicalize().ok();
    problem.package_root.is_some() && target(first) == target(second)
}

pub fn name_clashes(problem: &Problem) -> Vec<Finding> {
    let mut firsts = HashMap::with_capacity(problem.selected.len());
    let mut findings = Vec::new();
    for case in problem.selected_cases() {
        let folded = paths::lossless(case.input.path().as_os_str()).to_lowercase();
        let first: &Case = firsts.entry(folded).or_insert(case);
        if first.input.path() != case.input.path() {
            let message = format!(
                "its name differs from {} only in letter case, so Windows and macOS keep just \
                 one; rename it",
                first.input.name()
            );
            findings.push(Finding::warning(
                Warning::NameClash,
                case.input.name(),
                message,
            ));
        }
    }
    findings
}
