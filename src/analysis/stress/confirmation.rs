//! Checks that a counterexample can be believed: that it fails again, and that its answer is right.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::content::{Content, Form};
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::SearchEnd;
use crate::model::corpus::Contents;
use crate::model::note::Note;

/// A failure must happen again this many times to count as stable.
const REPEATS: usize = 3;
/// The reference is tried on this many of the smallest cases, for at most this long.
const DOUBTING_CASES: usize = 50;
const DOUBTING_TIME: Duration = Duration::from_secs(2);

pub fn is_stable(harness: &Harness, found: &JudgedInput) -> Result<bool> {
    // Each repeat of a time-out would cost a whole time limit, and a narrow one has been repeated already.
    if found.judgement.verdict() == Verdict::Tle {
        return Ok(found.is_steady());
    }
    let fails_again = harness.pool.map(REPEATS, |worker, _| {
        let answer = found
            .contents
            .answer
            .as_ref()
            .map(|answer| answer.copy(Form::Raw))
            .transpose()?;
        let input = Content::Memory(found.input().to_vec());
        let again = harness.find_failure(worker, Contents { input, answer })?;
        Ok(again.is_some_and(|again| again.is_steady()))
    })?;
    Ok(found.is_steady() && !fails_again.contains(&false))
}

/// A crash is found and shrunk without an answer, but a case needs one.
pub fn add_answer(harness: &Harness, found: &mut JudgedInput, time: Duration) -> Result<()> {
    let Contents { input, answer } = &mut found.contents;
    if answer.is_some() || harness.problem().interactor.is_some() {
        return Ok(());
    }
    *answer = harness
        .pool
        .with_worker(|worker| harness.answer(worker, input, time))?
        .unwrap_or(None);
    if answer.is_none() {
        let note = Note::new(
            "no-answer",
            "no reference has answered the counterexample, so only its input is written",
        );
        harness
            .notes()
            .add(note.with_help("check it against the statement"));
    }
    Ok(())
}

/// Fails if the reference does not keep to the answer that it gave, which must then not be saved.
pub fn check_answer(harness: &Harness, found: &JudgedInput, time: Duration) -> Result<()> {
    let (Some(references), Some(answer)) = (&harness.references, &found.contents.answer) else {
        return Ok(());
    };
    let task = harness.judge.task;
    if answer.is_blank() {
        let message = "the reference printed nothing for the counterexample";
        task.notes
            .add(Note::new("empty-answer", message).with_help("check that this is its answer"));
    }
    let trial = Trial::of(&found.contents, harness.rules());
    let are_refused = harness.pool.map(REPEATS, |worker, _| {
        let Ok(again) = references.warm.answer_within(worker, trial, time)? else {
            return Ok(false);
        };
        Ok(task.referees(worker)?.check(worker, trial, &again)?.verdict == Verdict::Wa)
    })?;
    match (
        are_refused.contains(&true),
        harness.problem().has_one_answer(),
    ) {
        (true, true) => bail!(
            "the reference gives different answers to one input, so fix it first; if several \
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
        let judged = references.warm.judge_case(worker, cases[index])?;
        Ok((judged.judgement.verdict() == Verdict::Wa).then_some(()))
    };
    let pool = harness.pool.for_at_most(DOUBTING_TIME);
    let indices = 0..cases.len().min(DOUBTING_CASES);
    if let SearchEnd::Found { index, .. } = pool.find_first(indices, || false, attempt)? {
        let case = cases[index].id.to_string();
        let message = format!(
            "the reference gets WA on {case}, so the answer to the counterexample may \
                 be what is wrong"
        );
        harness.notes().add(
            Note::new("doubtful-reference", message).with_help("fix the reference, or that case"),
        );
    }
    Ok(())
}
