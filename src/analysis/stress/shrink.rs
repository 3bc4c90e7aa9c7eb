//! Makes a failing input smaller, keeping it valid and failing.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use foldhash::HashSet;

use parking_lot::Mutex;

use super::search::Search;
use super::seed_inputs::hash_of;
use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::content::Content;
use crate::base::text::tokens;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::runner::{Pool, SearchEnd};
use crate::model::corpus::Contents;
use crate::model::note::Note;
use crate::problem::roles::Shrinker;

/// This many further inputs are generated in the hope of a smaller failure.
const FURTHER_INPUTS: usize = 300;

pub struct Shrinking<'a> {
    harness: &'a Harness<'a>,
    /// Every step of a time-out costs a whole time limit, so this stops whatever runs at the deadline.
    pool: Pool,
    deadline: Instant,
    /// The reference's time for one step.
    patience: Duration,
    /// Called with the size in bytes of each smaller failure.
    on_progress: &'a (dyn Fn(usize) + Sync),
    /// The hashes of the inputs that are of no use, since many steps give the same.
    useless: Mutex<HashSet<u64>>,
}

impl<'a> Shrinking<'a> {
    pub fn new(
        harness: &'a Harness<'a>,
        time: Duration,
        patience: Duration,
        on_progress: &'a (dyn Fn(usize) + Sync),
    ) -> Self {
        Self {
            harness,
            pool: harness.pool.for_at_most(time),
            deadline: Instant::now() + time,
            patience,
            on_progress,
            useless: Mutex::default(),
        }
    }

    fn is_over(&self) -> bool {
        self.pool.cancel.is_requested()
    }

    /// Takes steps until none is left that keeps the failure.
    pub fn by_steps(
        &self,
        shrinker: &dyn Shrinker,
        mut smallest: JudgedInput,
    ) -> Result<JudgedInput> {
        // After a success the search goes on from the same place, as what came before has just failed.
        let mut resume = 0;
        loop {
            (self.on_progress)(smallest.input().len());
            // No step may lead back to an earlier input.
            self.useless.lock().insert(hash_of(smallest.input()));
            let steps = shrinker.steps(smallest.input());
            let count = steps.count();
            let attempt = |worker: &mut Worker, index: usize| {
                Ok(steps
                    .input(index % count)
                    .and_then(|input| self.try_step(worker, input, &smallest)))
            };
            let end = self
                .pool
                .find_first(resume..resume + count, || self.is_over(), attempt)?;
            let SearchEnd::Found { index, found } = end else {
                break;
            };
            smallest = found;
            resume = index % count;
        }
        if self.is_over() {
            self.harness.notes().add(
                Note::new("shrinking-cut-short", "shrinking was cut short")
                    .with_help("--from on the saved case goes on with it"),
            );
        }
        Ok(smallest)
    }

    fn try_step(
        &self,
        worker: &mut Worker,
        input: Vec<u8>,
        known: &JudgedInput,
    ) -> Option<JudgedInput> {
        let hash = hash_of(&input);
        if self.useless.lock().contains(&hash) {
            return None;
        }
        let input = Content::Memory(input);
        let is_valid = matches!(self.harness.objection(worker, &input), Ok(None));
        let smaller = is_valid
            .then(|| self.replacement(worker, input, known))
            .flatten();
        if smaller.is_none() {
            self.useless.lock().insert(hash);
        }
        smaller
    }

    /// Looks for a smaller failure among the first inputs of `rest`, which are indices in the
    /// search's series. Steps end at a local minimum, and another input may lead to a lower one.
    pub fn by_searching_on(
        &self,
        search: &Search,
        mut rest: Range<usize>,
        known: &JudgedInput,
    ) -> Result<Option<JudgedInput>> {
        let size = |input: &[u8]| (tokens::split(input).count(), input.len());
        let halfway = Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / 2;
        let mut smallest = None;
        rest.end = rest.end.min(rest.start + FURTHER_INPUTS);
        loop {
            let known = smallest.as_ref().unwrap_or(known);
            let known_size = size(known.input());
            let attempt = |worker: &mut Worker, index| {
                let input = search.small_input(worker, index, |input| size(input) < known_size)?;
                Ok(input.and_then(|input| self.replacement(worker, input, known)))
            };
            let end = self
                .pool
                .find_first(rest.clone(), || Instant::now() > halfway, attempt)?;
            let SearchEnd::Found { index, found } = end else {
                return Ok(smallest);
            };
            (self.on_progress)(found.input().len());
            smallest = Some(found);
            rest.start = index + 1;
        }
    }

    /// A quick failure is never traded for a time-out, or for one that may not repeat.
    fn replacement(
        &self,
        worker: &mut Worker,
        input: Content,
        known: &JudgedInput,
    ) -> Option<JudgedInput> {
        // The validators may let through an input that the reference cannot take.
        let answer = match known.contents.answer {
            Some(_) => self
                .harness
                .answer(worker, &input, self.patience)
                .ok()?
                .ok()?,
            // It fails without one, and the reference may be too slow for this input too.
            None => None,
        };
        let smaller = self
            .harness
            .find_failure(worker, Contents { input, answer })
            .ok()??;
        let is_slow = |found: &JudgedInput| found.judgement.verdict() == Verdict::Tle;
        (smaller.is_steady() && (!is_slow(&smaller) || is_slow(known))).then_some(smaller)
    }
}
