//! Checks that a counterexample can be believed: that it fails again, and that its answer is right.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::SearchEnd;
use crate::model::note::Note;
use crate::problem::roles::Reference;

/// A failure must happen again this many times to count as stable.
const REPEATS: usize = 3;
/// The reference is tried on this many of the smallest cases, for at most this long.
const DOUBTING_CASES: usize = 50;
const DOUBTING_TIME: Duration = Duration::from_secs(2);

pub fn is_stable(harness: &Harness, found: &JudgedInput) -> Result<bool> {
    // Each repeat of a time-out costs a whole time limit.
    let repeats = if found.judgement.verdict() == Verdict::Tle {
        1
    } else {
        REPEATS
    };
    let fails_again = harness.pool.map(repeats, |worker, _| {
        let again = harness.try_input(worker, Content::Memory(found.input().to_vec()))?;
        Ok(again.is_some_and(|again| again.is_steady()))
    })?;
    Ok(found.is_steady() && !fails_again.contains(&false))
}

/// Fails if the reference does not keep to the answer that it gave, which must then not be saved.
pub fn check_answer(harness: &Harness, found: &JudgedInput) -> Result<()> {
    let (Some(references), Some(answer)) = (&harness.references, &found.contents.answer) else {
        return Ok(());
    };
    let task = harness.judge.task;
    if answer
        .in_memory()
        .is_some_and(|answer| answer.trim_ascii().is_empty())
    {
        let message = "the reference printed nothing for the counterexample";
        task.notes
            .add(Note::new("empty-answer", message).with_help("check that this is its answer"));
    }
    let trial = Trial::of(&found.contents, harness.rules());
    let are_refused = harness.pool.map(REPEATS, |worker, _| {
        let Ok(again) = references.quick.answer(worker, trial.input, trial.rules)? else {
            return Ok(false);
        };
        Ok(task.referees(worker)?.check(worker, trial, &again)?.verdict == Verdict::Wa)
    })?;
    match (
        are_refused.contains(&true),
        harness.problem().has_one_answer(),
    ) {
        (true, true) => bail!(
            "the reference gives different answers to one input, so mend it first; if several \
                 answers are right, name a --checker"
        ),
        // A checker may take an answer in another form than an output.
        (true, false) => task.notes.add(Note::new(
            "checker-rejects-reference",
            "the checker rejects the reference's own output for the counterexample, so \
                 one of those two may be what is wrong",
        )),
        (false, _) => {}
    }
    Ok(())
}

/// A counterexample is only as good as the reference, so a small case that it fails is named.
pub fn note_doubtful_reference(harness: &Harness) -> Result<()> {
    let Some(references) = &harness.references else {
        return Ok(());
    };
    let mut cases: Vec<_> = harness
        .problem()
        .cases
        .iter()
        .filter(|case| case.has_answer)
        .collect();
    cases.sort_by_cached_key(|case| case.input.size());
    let attempt = |worker: &mut Worker, index: usize| {
        let judged = references.quick.judge_case(worker, cases[index])?;
        Ok((judged.judgement.verdict() == Verdict::Wa).then_some(()))
    };
    let started = Instant::now();
    let is_over = || started.elapsed() > DOUBTING_TIME;
    let indices = 0..cases.len().min(DOUBTING_CASES);
    if let SearchEnd::Found { index, .. } = harness.pool.find_first(indices, is_over, attempt)? {
        let case = cases[index].id.to_string();
        let message = format!(
            "the reference gets WA on {case}, so the answer to the counterexample may \
                 be what is wrong"
        );
        harness.notes().add(
            Note::new("doubtful-reference", message).with_help("mend the reference, or that case"),
        );
    }
    Ok(())
}
