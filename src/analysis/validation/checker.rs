//! Tries the checker on outputs that cannot be right.

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::regex;

use super::finding::Finding;
use crate::analysis::detail;
use crate::base::content::{Content, Form};
use crate::base::files::paths;
use crate::base::verdict::Verdict;
use crate::judge::runner::Pool;
use crate::judge::{Task, Trial};
use crate::model::config::Warning;
use crate::problem::Passes;

/// This many cases are tried, of small and of middling size.
const MOST_CASES: usize = 6;
const LARGEST_ANSWER: usize = 1 << 20;

/// Makes a wrong output of an answer and that of another case, if they have what that needs.
type Corruption = fn(&[u8], &[u8]) -> Option<Vec<u8>>;

const CORRUPTIONS: [(&str, Corruption); 7] = [
    ("the answer of another case", |answer, other| {
        (answer != other).then(|| other.to_vec())
    }),
    ("junk that is not UTF-8", |_, _| {
        Some(b"casecheck-junk \xff ?\n".to_vec())
    }),
    ("the answer without its last word", |answer, _| {
        let end = answer.trim_ascii_end().rfind_byteset(b" \n")?;
        Some([&answer[..end], b"\n"].concat())
    }),
    ("the answer with more after it", |answer, _| {
        Some([answer.trim_ascii_end(), b"\n1\n"].concat())
    }),
    (
        "the answer with 4000000000000000007 for its first number",
        |answer, _| with_number(answer, true, b"4000000000000000007"),
    ),
    (
        "the answer with 4000000000000000007 for its last number",
        |answer, _| with_number(answer, false, b"4000000000000000007"),
    ),
    (
        "the answer with -2000000011 for its last number",
        |answer, _| with_number(answer, false, b"-2000000011"),
    ),
];

fn with_number(answer: &[u8], is_first: bool, number: &[u8]) -> Option<Vec<u8>> {
    let mut numbers = regex!(r"(?-u)\S+")
        .find_iter(answer)
        .filter(|word| regex!(r"^-?\d{1,15}(?:\.\d+)?$").is_match(word.as_bytes()));
    let word = if is_first {
        numbers.next().filter(|_| numbers.next().is_some())
    } else {
        numbers.last()
    }?;
    Some([&answer[..word.start()], number, &answer[word.end()..]].concat())
}

/// One spoilt answer may be right by chance, so a pass is reported only if every case that was tried has it.
pub fn check(pool: &Pool, task: &Task) -> Result<Vec<Finding>> {
    let problem = task.problem;
    let is_plain = problem.needs_answers() && problem.judging.passes == Passes::One;
    let Some(checker) = problem.checker.as_ref().filter(|_| is_plain) else {
        return Ok(Vec::new());
    };
    let mut cases: Vec<_> = problem
        .selected_cases()
        .filter(|case| case.has_answer && case.answer.size() <= LARGEST_ANSWER as u64)
        .collect();
    cases.sort_by_cached_key(|case| case.answer.size());
    let mut opened = Vec::new();
    for case in cases
        .iter()
        .step_by(cases.len().div_ceil(MOST_CASES).max(1))
    {
        if let Ok(contents) = case.open()
            && let Some(answer) = &contents.answer
        {
            let answer = answer.copy(Form::Plain)?.head(LARGEST_ANSWER)?;
            opened.push((case, contents, answer));
        }
    }
    let findings = pool.map(CORRUPTIONS.len(), |worker, index| {
        let (what, spoil) = CORRUPTIONS[index];
        let (mut passed, mut has_rejected) = (None, false);
        for (place, (case, contents, answer)) in opened.iter().enumerate() {
            let Some(output) = spoil(answer, &opened[(place + 1) % opened.len()].2) else {
                continue;
            };
            let ruling = task.referees(worker)?.check(
                worker,
                Trial::of(contents, problem.rules.of(case)),
                &Content::Memory(output),
            )?;
            match ruling.verdict {
                Verdict::Ac => passed = passed.or(Some(&case.id)),
                Verdict::Je => {
                    let message = format!(
                        "on {}, it breaks on {what} ({}); make it reject that",
                        case.id,
                        detail::referees_headline(&ruling)
                    );
                    return Ok(Some(Finding::warning(
                        Warning::CheckerCrashes,
                        paths::name(checker),
                        message,
                    )));
                }
                _ => has_rejected = true,
            }
        }
        Ok(passed.filter(|_| !has_rejected).map(|case| {
            let message = format!("on {case}, it accepts {what}; make it check the whole output");
            Finding::warning(Warning::CheckerAcceptsJunk, paths::name(checker), message)
        }))
    })?;
    Ok(findings.into_iter().flatten().collect())
}
