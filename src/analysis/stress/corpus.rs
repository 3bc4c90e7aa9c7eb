//! Tries a solution on the cases that its problem already has.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};

use crate::analysis::harness::{self, Harness, JudgedInput};
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::SearchEnd;
use crate::model::corpus::{Case, Contents};
use crate::model::note::Note;
use crate::problem::roles::{Description, Objection, Reference};

pub enum StoredCases<'a> {
    Passed,
    /// The solution fails a case that cannot be made a counterexample.
    Failed,
    /// The smallest case that it fails, and whose answer the reference confirms.
    Counterexample(&'a Case, Box<JudgedInput>),
}

pub fn try_cases<'a>(harness: &Harness<'a>) -> Result<StoredCases<'a>> {
    let mut cases: Vec<_> = harness.problem().cases.iter().collect();
    cases.sort_by_cached_key(|case| case.input.size());
    let has_failed = AtomicBool::new(false);
    let attempt =
        |worker: &mut Worker, index: usize| try_case(harness, worker, cases[index], &has_failed);
    Ok(
        match harness.pool.find_first(0..cases.len(), || false, attempt)? {
            SearchEnd::Found { index, found } => {
                StoredCases::Counterexample(cases[index], found.into())
            }
            SearchEnd::Nothing if has_failed.into_inner() => StoredCases::Failed,
            SearchEnd::Nothing => StoredCases::Passed,
        },
    )
}

/// A description that refuses a real case is wrong, and so would be all that came of it.
pub fn check_against_cases(harness: &Harness, description: &dyn Description) -> Result<()> {
    let cases = &harness.problem().cases;
    let check = |worker: &mut Worker, index: usize| {
        let Ok(contents) = cases[index].open() else {
            return Ok(None);
        };
        description.objection(worker, &contents.input, harness.rules())
    };
    if let SearchEnd::Found {
        index,
        found: Objection::Fault { fault, .. },
    } = harness.pool.find_first(0..cases.len(), || false, check)?
    {
        bail!(
            "{}:{fault}\n  the input format must allow the problem's own cases; correct it, or that case",
            cases[index].input.name()
        );
    }
    Ok(())
}

/// Returns the inputs of the cases that have at most this many bytes, as a solution would get them.
pub fn small_inputs(harness: &Harness<'_>, largest: usize) -> impl Iterator<Item = Vec<u8>> {
    harness.problem().cases.iter().filter_map(move |case| {
        let input = case.open().ok()?.input;
        input.in_memory().filter(|bytes| bytes.len() <= largest)?;
        input
            .copy(harness.problem().streams.form)
            .ok()?
            .head(largest)
            .ok()
    })
}

/// Whether the solution fails a case by that case's own answer.
pub fn fails(harness: &Harness, worker: &mut Worker, case: &Case) -> Result<bool> {
    let verdict = harness.judge.judge_case(worker, case)?.judgement.verdict();
    Ok(verdict != Verdict::Ac && !verdict.is_void())
}

fn try_case(
    harness: &Harness,
    worker: &mut Worker,
    case: &Case,
    has_failed: &AtomicBool,
) -> Result<Option<JudgedInput>> {
    let Ok(contents) = case.open() else {
        return Ok(None);
    };
    if !fails(harness, worker, case)? {
        return Ok(None);
    }
    let pass_over = |reason| {
        let case = case.id.to_string();
        let message = format!("the solution fails {case}, which is passed over since {reason}");
        harness
            .judge
            .task
            .notes
            .add(Note::new("case-passed-over", message));
        Ok(None)
    };
    // A failure that nothing refutes stands, even if it cannot be shrunk.
    let let_stand = |reason| {
        has_failed.store(true, Relaxed);
        pass_over(reason)
    };
    let Ok(input) = harness::in_memory(contents.input.copy(harness.problem().streams.form)?) else {
        return let_stand("it is too large to shrink");
    };
    if harness.objection(worker, &input)?.is_some() {
        return pass_over("it is not valid");
    }
    match reference_agrees(harness, worker, &contents, case)? {
        Some(true) => {}
        Some(false) => return pass_over("the reference does not give its answer"),
        None => return let_stand("the reference cannot answer it"),
    }
    let answer = contents
        .answer
        .map(|answer| Content::collect(answer.raw()?))
        .transpose()?;
    match harness.find_failure(worker, Contents { input, answer })? {
        None => let_stand("it passes without that case's own settings, or only at times"),
        found => Ok(found),
    }
}

/// Returns `None` if the reference fails on the input.
fn reference_agrees(
    harness: &Harness,
    worker: &mut Worker,
    contents: &Contents,
    case: &Case,
) -> Result<Option<bool>> {
    let Some(references) = harness
        .references
        .as_ref()
        .filter(|_| contents.answer.is_some())
    else {
        return Ok(Some(true));
    };
    let trial = Trial::of(contents, harness.problem().rules.of(case));
    let Ok(output) = references.full.answer(worker, trial.input, trial.rules)? else {
        return Ok(None);
    };
    let referees = harness.judge.task.referees(worker)?;
    let ruling = referees.check(worker, trial, &output)?;
    Ok(Some(ruling.verdict == Verdict::Ac))
}
