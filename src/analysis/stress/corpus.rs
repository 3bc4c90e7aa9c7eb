//! Tries a solution on the cases that its problem has already.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::trial::{Counterexample, Stress};
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::SearchEnd;
use crate::model::corpus::{Case, Contents};
use crate::model::note::Note;
use crate::problem::roles::{Description, Objection, Reference};

/// The reference is tried on so many of the smallest cases, and starts on none after this time.
const DOUBTING_CASES: usize = 50;
const DOUBTING_TIME: Duration = Duration::from_secs(2);

impl<'a> Stress<'a> {
    /// A description that refuses a real case is wrong, and so would be all that came of it.
    pub fn check_against_cases(&self, description: &dyn Description) -> Result<()> {
        let cases = &self.problem().cases;
        let check = |worker: &mut Worker, index: usize| {
            let Ok(contents) = cases[index].open() else {
                return Ok(None);
            };
            description.objection(worker, &contents.input, self.rules())
        };
        if let SearchEnd::Found {
            index,
            found: Objection::Fault { fault, .. },
        } = self.pool.find_first(0..cases.len(), || false, check)?
        {
            bail!(
                "{}:{fault}\n  the input format must allow the problem's own cases; correct it, or that case",
                cases[index].input.name()
            );
        }
        Ok(())
    }

    /// Finds the smallest case that the solution fails, and whose answer the reference bears out.
    pub fn try_cases(&self) -> Result<Option<(&'a Case, Counterexample)>> {
        let mut cases: Vec<_> = self.problem().cases.iter().collect();
        cases.sort_by_cached_key(|case| case.input.size());
        let attempt = |worker: &mut Worker, index: usize| self.try_case(worker, cases[index]);
        Ok(
            match self.pool.find_first(0..cases.len(), || false, attempt)? {
                SearchEnd::Found { index, found } => Some((cases[index], found)),
                SearchEnd::Nothing => None,
            },
        )
    }

    /// Whether `try_cases` met a failure that stands, though it could not be made a counterexample.
    pub fn fails_a_case(&self) -> bool {
        self.fails_a_case.load(Relaxed)
    }

    /// A counterexample is only as good as the reference, so a small case that it fails is named.
    pub fn note_doubtful_reference(&self) -> Result<()> {
        let Some(references) = &self.references else {
            return Ok(());
        };
        let mut cases: Vec<_> = self
            .problem()
            .cases
            .iter()
            .filter(|case| case.has_answer)
            .collect();
        cases.sort_by_cached_key(|case| case.input.size());
        let attempt = |worker: &mut Worker, index: usize| {
            let judged = references.hasty.judge_case(worker, cases[index])?;
            Ok((judged.judgement.verdict() == Verdict::Wa).then_some(()))
        };
        let started = Instant::now();
        let is_over = || started.elapsed() > DOUBTING_TIME;
        let indices = 0..cases.len().min(DOUBTING_CASES);
        if let SearchEnd::Found { index, .. } = self.pool.find_first(indices, is_over, attempt)? {
            let case = cases[index].id.to_string();
            let message = format!(
                "the reference gets WA on {case}, so the answer to the counterexample may \
                 be what is wrong"
            );
            self.judge.task.notes.add(
                Note::new("doubtful-reference", message)
                    .with_help("mend the reference, or that case"),
            );
        }
        Ok(())
    }

    /// Gives the inputs of the cases that have at most so many bytes, as a solution would get them.
    pub fn small_inputs(&self, largest: usize) -> impl Iterator<Item = Vec<u8>> {
        self.problem().cases.iter().filter_map(move |case| {
            let input = case.open().ok()?.input;
            input.in_memory().filter(|bytes| bytes.len() <= largest)?;
            input
                .copy(self.problem().streams.form)
                .ok()?
                .head(largest)
                .ok()
        })
    }

    /// Whether the solution fails a case by that case's own answer.
    pub fn fails(&self, worker: &mut Worker, case: &Case) -> Result<bool> {
        let verdict = self.judge.judge_case(worker, case)?.judgement.verdict();
        Ok(verdict != Verdict::Ac && !verdict.is_void())
    }

    fn try_case(&self, worker: &mut Worker, case: &Case) -> Result<Option<Counterexample>> {
        let Ok(contents) = case.open() else {
            return Ok(None);
        };
        if !self.fails(worker, case)? {
            return Ok(None);
        }
        let pass_over = |reason| {
            let case = case.id.to_string();
            let message = format!("the solution fails {case}, which is passed over since {reason}");
            self.judge
                .task
                .notes
                .add(Note::new("case-passed-over", message));
            Ok(None)
        };
        // A failure that nothing refutes stands, even if it cannot be shrunk.
        let let_stand = |reason| {
            self.fails_a_case.store(true, Relaxed);
            pass_over(reason)
        };
        let Ok(input) = Self::in_memory(contents.input.copy(self.problem().streams.form)?) else {
            return let_stand("it is too large to shrink");
        };
        if self.objection(worker, &input)?.is_some() {
            return pass_over("it is not valid");
        }
        match self.reference_agrees(worker, &contents, case)? {
            Some(true) => {}
            Some(false) => return pass_over("the reference does not give its answer"),
            None => return let_stand("the reference cannot answer it"),
        }
        let answer = contents
            .answer
            .map(|answer| Content::collect(answer.raw()?))
            .transpose()?;
        match self.try_contents(worker, Contents { input, answer })? {
            None => let_stand("it passes without that case's own settings, or only at times"),
            found => Ok(found),
        }
    }

    /// Gives nothing if the reference fails on the input.
    fn reference_agrees(
        &self,
        worker: &mut Worker,
        contents: &Contents,
        case: &Case,
    ) -> Result<Option<bool>> {
        let Some(references) = self
            .references
            .as_ref()
            .filter(|_| contents.answer.is_some())
        else {
            return Ok(Some(true));
        };
        let trial = Trial::of(contents, self.problem().rules.of(case));
        let Ok(output) = references
            .patient
            .answer(worker, trial.input, trial.rules)?
        else {
            return Ok(None);
        };
        let referees = self.judge.task.referees(worker)?;
        let ruling = referees.check(worker, trial, &output)?;
        Ok(Some(ruling.verdict == Verdict::Ac))
    }
}
