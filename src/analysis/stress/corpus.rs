//! Tries a solution on the cases that its problem already has.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use parking_lot::Mutex;

use crate::analysis::harness::{self, Harness, JudgedInput};
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::discover::pairing;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::SearchEnd;
use crate::model::corpus::{Case, Contents};
use crate::problem::roles::Description;

const MOST_UNCONFIRMED: usize = 3;
const OUTSIDE: &str = "it lies outside the inputs that are searched";

pub enum StoredCases<'a> {
    Passed,
    /// The smallest case that the solution fails, and why no failing case can be made a counterexample.
    Failed(&'a Case, &'static str),
    /// The smallest case that it fails, and whose answer the reference confirms.
    Counterexample(&'a Case, Box<JudgedInput>),
}

/// The reference gets `time` for each case that the solution fails.
pub fn try_cases<'a>(harness: &Harness<'a>, time: Duration) -> Result<StoredCases<'a>> {
    let mut cases: Vec<_> = harness.problem().cases.iter().collect();
    // An `input.txt` may be left from another problem.
    cases.retain(|case| case.has_answer || !pairing::is_scratch(&case.input.path()));
    cases.sort_by_cached_key(|case| case.input.size());
    let unconfirmed = Mutex::new(BTreeMap::new());
    let attempt = |worker: &mut Worker, index: usize| {
        let case = cases[index];
        let contents = case.open().map_err(|reason| anyhow!(reason))?;
        let confirmed = if contents.answer.is_none() && harness.problem().needs_answers() {
            match try_unanswered(harness, worker, contents.input, time)? {
                Some(found) if harness.objection(worker, &found.contents.input)?.is_none() => {
                    Ok(found)
                }
                Some(_) => Err(OUTSIDE),
                None => return Ok(None),
            }
        } else if fails(harness, worker, case)? {
            confirm(harness, worker, case, contents, time)?
        } else {
            return Ok(None);
        };
        Ok(confirmed
            .map_err(|reason| unconfirmed.lock().insert(index, reason))
            .ok())
    };
    // A solution that fails many cases has failed, and the reference need not be asked about them all.
    let is_over = || unconfirmed.lock().len() >= MOST_UNCONFIRMED;
    let end = harness.pool.find_first(0..cases.len(), is_over, attempt)?;
    Ok(match (end, unconfirmed.into_inner().pop_first()) {
        (SearchEnd::Found { index, found }, _) => {
            StoredCases::Counterexample(cases[index], found.into())
        }
        (_, Some((index, reason))) => StoredCases::Failed(cases[index], reason),
        _ => StoredCases::Passed,
    })
}

/// A description with another layout than a real case's is wrong, and so would be all that came of it.
/// Narrower bounds are the user's choice.
pub fn check_against_cases(harness: &Harness, description: &dyn Description) -> Result<()> {
    let cases = &harness.problem().cases;
    let check = |_: &mut Worker, index: usize| match cases[index].open() {
        Ok(contents) => Ok(description.layout_fault(&contents.input)?),
        Err(_) => Ok(None),
    };
    if let SearchEnd::Found { index, found } =
        harness.pool.find_first(0..cases.len(), || false, check)?
    {
        bail!(
            "{}:{found}\n  the input format must have the layout of the problem's own cases; correct it, or that case",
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
    if verdict == Verdict::Je {
        let name = case.input.name();
        bail!("the checker or the interactor breaks on {name}; judge that case to see why");
    }
    Ok(verdict != Verdict::Ac && !verdict.is_void())
}

/// Judges a stored input that has no answer as a generated one is judged.
fn try_unanswered(
    harness: &Harness,
    worker: &mut Worker,
    input: Content,
    time: Duration,
) -> Result<Option<JudgedInput>> {
    let input = harness::in_memory(input.copy(harness.problem().streams.form)?)?;
    let answer = harness.answer(worker, &input, time)?.unwrap_or(None);
    harness.find_failure(worker, Contents { input, answer })
}

/// Makes a counterexample of a case that the solution fails. The inner error says why it cannot be one.
fn confirm(
    harness: &Harness,
    worker: &mut Worker,
    case: &Case,
    contents: Contents,
    time: Duration,
) -> Result<Result<JudgedInput, &'static str>> {
    let Ok(input) = harness::in_memory(contents.input.copy(harness.problem().streams.form)?) else {
        return Ok(Err("it is too large to shrink"));
    };
    if let Some(references) = harness
        .references
        .as_ref()
        .filter(|_| contents.answer.is_some())
    {
        let trial = Trial::of(&contents, harness.problem().rules.of(case));
        let Ok(output) = references.warm.answer_within(worker, trial, time)? else {
            return Ok(Err("the reference cannot answer it"));
        };
        if harness
            .judge
            .referees
            .check(worker, trial, &output)?
            .verdict
            != Verdict::Ac
        {
            return Ok(Err(
                "the reference fails it too, so both are wrong or its answer is",
            ));
        }
    }
    if harness.objection(worker, &input)?.is_some() {
        return Ok(Err(OUTSIDE));
    }
    let answer = contents
        .answer
        .map(|answer| Content::collect(answer.raw()?))
        .transpose()?;
    let found = harness.find_failure(worker, Contents { input, answer })?;
    Ok(found.ok_or("it passes without that case's own settings, or only at times"))
}
