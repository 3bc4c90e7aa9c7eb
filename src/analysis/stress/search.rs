//! Goes through the series of inputs of one seed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::corpus;
use super::costs::{Costs, Patience};
use super::evidence::{FEWEST_INPUTS, SearchTally};
use super::seed_inputs::{LARGEST_MODEL, MOST_ANSWERS, SeedInput, SeedInputs, hash_of};
use crate::analysis::harness::{self, Harness, JudgedInput};
use crate::base::cancel::Cancelled;
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::{Pool, SearchEnd};
use crate::model::corpus::Contents;
use crate::problem::roles::{Draw, Effort, Generator, SizeClass, Trust};

/// Valid inputs become models only between batches, so that a search is the same at any `--jobs`.
const LEAST_BATCH: usize = 48;
/// A generator, a validator or a reference is stopped this long after the search's time is up.
const LAST_WAIT: Duration = Duration::from_secs(1);
/// A description is taken to allow no more inputs once this many draws have given no new one.
const FRUITLESS_DRAWS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Budget {
    pub runs: usize,
    /// Without it, no input is skipped for its cost.
    pub duration: Option<Duration>,
    pub patience: Patience,
    /// No input of a larger size is made.
    pub largest: SizeClass,
}

pub struct Search<'a> {
    harness: &'a Harness<'a>,
    generator: &'a dyn Generator,
    seed: u64,
    budget: Budget,
    started: Instant,
    models: SeedInputs,
    /// A guessed description keeps close to the samples for this many inputs: half the budget at most.
    near_inputs: AtomicUsize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tally: SearchTally,
    costs: Costs,
    /// The first index of each input, by its hash.
    seen: HashMap<u64, usize>,
    /// The hashes of the inputs that have been judged, or found invalid.
    settled: HashSet<u64>,
    new_models: BTreeMap<usize, SeedInput>,
    has_tried_junk: bool,
    /// An output that the checker is to reject for another input.
    last_output: Vec<u8>,
}

/// An input of the series that the solution has been run on.
pub struct Tried {
    pub run: JudgedInput,
    pub index: usize,
    /// Whether it was made by small changes to another.
    pub has_model: bool,
}

impl<'a> Search<'a> {
    /// `model` is a valid input to vary. Without it, the problem's small cases are varied.
    pub fn new(
        harness: &'a Harness<'a>,
        seed: u64,
        budget: Budget,
        model: Option<&[u8]>,
    ) -> Result<Self> {
        let generator = harness.generator.as_deref().context(
            "stress needs inputs, and there are no samples whose shape it can tell: describe them \
             with --input-format or a comment such as `// input-format: n 1..9` in the source, \
             name a program that prints one for a seed with --generator, or \
             a case with --from",
        )?;
        let mut inputs = Vec::from_iter(model.map(Vec::from));
        if inputs.is_empty() && generator.trust().takes_models() {
            inputs.extend(corpus::small_inputs(harness, LARGEST_MODEL).take(MOST_ANSWERS));
        }
        Ok(Self {
            harness,
            generator,
            seed,
            budget,
            started: Instant::now(),
            models: SeedInputs::new(inputs.into_iter().map(SeedInput::given).collect()),
            near_inputs: (budget.runs / 2).min(FRUITLESS_DRAWS / 2).into(),
            state: Mutex::default(),
        })
    }

    /// Hands each input that is tried to `keep`, and returns the first that it keeps.
    pub fn run(
        &mut self,
        pool: &Pool,
        keep: impl Fn(Tried) -> Option<Tried> + Sync,
    ) -> Result<Option<Tried>> {
        let mut start = 0;
        while start < self.budget.runs && !self.is_over() && !pool.cancel.is_requested() {
            // Cores stand idle at the end of a batch, so batches grow.
            let batch = if self.takes_models() {
                LEAST_BATCH.max(start / 8)
            } else {
                usize::MAX
            };
            let indices = start..start.saturating_add(batch).min(self.budget.runs);
            start = indices.end;
            let attempt =
                |worker: &mut Worker, index| Ok(self.try_index(worker, index)?.and_then(&keep));
            if let SearchEnd::Found { found, .. } =
                pool.find_first(indices, || self.is_over(), attempt)?
            {
                return Ok(Some(found));
            }
            for model in std::mem::take(&mut self.state.get_mut().new_models).into_values() {
                self.models.add(model);
            }
        }
        Ok(None)
    }

    /// However short a search is, the solution must meet one input of full size.
    pub fn try_full_size(&self) -> Result<Option<Tried>> {
        let is_full = |index: &usize| self.generator.effort(*index as u64).size == SizeClass::Full;
        let is_due = self.takes_models() && !self.state.lock().costs.has_tried(SizeClass::Full);
        match (0..LEAST_BATCH * 2).find(is_full).filter(|_| is_due) {
            Some(index) => self
                .harness
                .pool
                .with_worker(|worker| self.try_index(worker, index)),
            None => Ok(None),
        }
    }

    fn is_over(&self) -> bool {
        let state = self.state.lock();
        self.budget
            .duration
            .is_some_and(|duration| self.started.elapsed() > duration)
            || state.costs.idle_draws > FRUITLESS_DRAWS
            || state.tally.is_hopeless()
    }

    /// Returns what a search that found nothing has tried, or why that shows too little.
    pub fn conclude(mut self) -> Result<SearchTally> {
        let tally = std::mem::take(&mut self.state.get_mut().tally);
        let needed = FEWEST_INPUTS.min(self.budget.runs.div_ceil(4));
        let is_guess = self.generator.trust() == Trust::Guessed;
        tally.check(self.harness, needed, is_guess, || self.has_no_more())?;
        tally.add_notes(self.harness.notes());
        Ok(tally)
    }

    /// Whether every input that the user's description gives has been judged or found invalid.
    fn has_no_more(&self) -> Result<bool> {
        if self.generator.trust() != Trust::Filtered {
            return Ok(false);
        }
        let is_new = |input: &Content| {
            !self
                .state
                .lock()
                .settled
                .contains(&hash_of(input.in_memory().unwrap_or_default()))
        };
        let attempt =
            |worker: &mut Worker, index| Ok(self.generate(worker, index, None)?.filter(is_new));
        let end = self
            .harness
            .pool
            .find_first(0..FRUITLESS_DRAWS, || false, attempt)?;
        Ok(matches!(end, SearchEnd::Nothing))
    }

    /// Returns a small and valid input of the series, if this index has one.
    pub fn small_input(
        &self,
        worker: &mut Worker,
        index: usize,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Content>> {
        if !self.generator.effort(index as u64).size.is_small() {
            return Ok(None);
        }
        let input = self.generate(worker, index, None)?;
        match input.filter(|input| input.in_memory().is_some_and(&is_wanted)) {
            Some(input) if self.is_valid(worker, &input, index)? => Ok(Some(input)),
            _ => Ok(None),
        }
    }

    pub fn origin(&self, index: usize) -> String {
        self.generator.origin(self.seed, index as u64)
    }

    fn takes_models(&self) -> bool {
        self.generator.trust().takes_models()
    }

    fn try_index(&self, worker: &mut Worker, index: usize) -> Result<Option<Tried>> {
        if self
            .budget
            .duration
            .is_some_and(|duration| self.started.elapsed() > duration / 2)
        {
            self.near_inputs.fetch_min(index, Ordering::Relaxed);
        }
        let model = self.model_for(index);
        let own = self.generator.effort(index as u64);
        let effort = model.map_or(own, |model| model.effort.join(own));
        if effort.size > self.budget.largest {
            return Ok(None);
        }
        let mut state = self.state.lock();
        state.costs.idle_draws += 1;
        if self.budget.duration.is_some() && !state.costs.admits(effort, self.started.elapsed()) {
            return Ok(None);
        }
        drop(state);
        let started = Instant::now();
        let prepared = self.in_time(worker, |worker| self.prepare(worker, index, model, effort))?;
        let Some(contents) = prepared else {
            self.state
                .lock()
                .costs
                .add_dropped(effort, started.elapsed());
            return Ok(None);
        };
        self.try_junk(worker, &contents)?;
        let run = self
            .harness
            .judge_input(worker, contents)
            .with_context(|| self.origin(index))?;
        if self.harness.checks_alone {
            self.try_other_output(worker, &run)?;
        }
        let answer = run.contents.answer.as_ref();
        let is_judged = answer.is_some() || self.harness.references.is_none();
        let State {
            tally,
            costs,
            new_models,
            seen,
            settled,
            ..
        } = &mut *self.state.lock();
        costs.add_input(effort, started.elapsed(), is_judged);
        costs.idle_draws = 0;
        tally.has_answer_with_text |= answer.is_some_and(|answer| !answer.is_blank());
        if is_judged {
            tally.judged.add(&run);
            tally.different += usize::from(settled.insert(hash_of(run.input())));
            new_models.extend(self.as_model(&run, effort).map(|model| (index, model)));
        } else {
            tally.unanswered.add(&run);
            // The reference may be asked about it when it comes again.
            seen.remove(&hash_of(run.input()));
        }
        let has_model = model.is_some();
        Ok(Some(Tried {
            run,
            index,
            has_model,
        }))
    }

    /// Stops `work` soon after the search's time is up. The solution is never stopped so, since one
    /// that hangs must get its TLE.
    fn in_time<T>(
        &self,
        worker: &mut Worker,
        work: impl FnOnce(&mut Worker) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(duration) = self.budget.duration else {
            return work(worker);
        };
        let outer = worker.cancel.clone();
        worker.cancel = outer.until(self.started + duration + LAST_WAIT);
        let result = work(worker);
        worker.cancel = outer;
        match result {
            Err(error) if error.is::<Cancelled>() => Ok(None),
            result => result,
        }
    }

    /// Returns the input with any answer, unless it is to be dropped.
    fn prepare(
        &self,
        worker: &mut Worker,
        index: usize,
        model: Option<&SeedInput>,
        effort: Effort,
    ) -> Result<Option<Contents>> {
        let Some(input) = self.generate(worker, index, model.map(|model| &model.input[..]))? else {
            return Ok(None);
        };
        // A description makes the smallest inputs again and again, and they would crowd out the rest.
        if (self.takes_models() && !self.is_new(&input, index))
            || !self.is_valid(worker, &input, index)?
        {
            return Ok(None);
        }
        let (answer, may_be_invalid) = self.ask_reference(worker, &input, index, effort)?;
        Ok((!may_be_invalid).then_some(Contents { input, answer }))
    }

    /// Returns any answer, and whether the lack of one may mean that the statement forbids the input.
    fn ask_reference(
        &self,
        worker: &mut Worker,
        input: &Content,
        index: usize,
        effort: Effort,
    ) -> Result<(Option<Content>, bool)> {
        if self.harness.references.is_none() {
            return Ok((None, false));
        }
        let is_guess = self.generator.trust() == Trust::Guessed;
        let patience = self.budget.patience;
        let time = match self.takes_models() {
            true => self.state.lock().costs.time_for_reference(effort, patience),
            // Nothing tells how large a program's inputs are.
            false => Some(patience.long),
        };
        let Some(time) = time else {
            return Ok((None, is_guess));
        };
        let started = Instant::now();
        let answer = self.harness.answer(worker, input, time)?;
        let State { tally, costs, .. } = &mut *self.state.lock();
        let is_small = effort.size.is_small() && !effort.width.is_wide();
        let objection = match answer {
            Ok(answer) => {
                costs.add_answer(effort, started.elapsed());
                tally.small_answers += usize::from(is_small);
                return Ok((answer, false));
            }
            Err(objection) => objection,
        };
        tally.add_failure_of_reference(
            input.in_memory().unwrap_or_default(),
            &self.origin(index),
            &objection,
        );
        if objection.is_over_limit() {
            costs.add_time_out(effort);
            return Ok((None, is_guess));
        }
        tally.small_crashes += usize::from(is_small);
        Ok((None, is_guess || effort.size.is_small()))
    }

    /// There may be no case on which the checker could be tested, so the first input serves.
    fn try_junk(&self, worker: &mut Worker, contents: &Contents) -> Result<()> {
        let lacks_answer = contents.answer.is_none() && self.harness.references.is_some();
        if lacks_answer || std::mem::replace(&mut self.state.lock().has_tried_junk, true) {
            return Ok(());
        }
        let referees = self.harness.judge.referees;
        referees.try_junk(worker, Trial::of(contents, self.harness.rules()))
    }

    /// A checker that only compares with the answer would accept anything that is its own answer.
    fn try_other_output(&self, worker: &mut Worker, run: &JudgedInput) -> Result<()> {
        let own = run.judgement.output().and_then(Content::in_memory);
        let mut state = self.state.lock();
        let Some(own) =
            own.filter(|own| !state.tally.checker_reads_input && **own != state.last_output)
        else {
            return Ok(());
        };
        let other = Content::Memory(std::mem::replace(&mut state.last_output, own.to_vec()));
        drop(state);
        if !other.is_blank() {
            let ruling = self
                .harness
                .check_alone(worker, &run.contents.input, &other)?;
            self.state.lock().tally.checker_reads_input |= ruling.verdict != Verdict::Ac;
        }
        Ok(())
    }

    fn as_model(&self, run: &JudgedInput, effort: Effort) -> Option<SeedInput> {
        let answer = run.contents.answer.as_ref().or(run.judgement.output());
        (self.takes_models() && effort.size.is_small() && run.input().len() <= LARGEST_MODEL).then(
            || SeedInput {
                input: run.input().to_vec(),
                effort,
                answer: hash_of(answer.and_then(Content::in_memory).unwrap_or_default()),
            },
        )
    }

    /// Where a validator may refuse most fresh inputs, more are made from those that it took.
    fn model_for(&self, index: usize) -> Option<&SeedInput> {
        let is_filtered = self.harness.problem().roles.has_validator_program();
        let interval = if is_filtered { 2 } else { 4 };
        let is_turn = index % interval == 1 && self.generator.effort(index as u64).size.is_small();
        (is_turn && self.takes_models()).then(|| self.models.choose(self.seed, index))?
    }

    fn is_new(&self, input: &Content, index: usize) -> bool {
        let hash = hash_of(input.in_memory().unwrap_or_default());
        let mut state = self.state.lock();
        let first = state.seen.entry(hash).or_insert(index);
        *first = index.min(*first);
        *first == index
    }

    fn generate(
        &self,
        worker: &mut Worker,
        index: usize,
        model: Option<&[u8]>,
    ) -> Result<Option<Content>> {
        let draw = Draw {
            seed: self.seed,
            index: index as u64,
            model,
            stays_near: index < self.near_inputs.load(Ordering::Relaxed),
        };
        let generated = self.generator.generate(worker, draw)?;
        let held =
            generated.map(|input| harness::in_memory(input).with_context(|| self.origin(index)));
        held.transpose()
    }

    fn is_valid(&self, worker: &mut Worker, input: &Content, index: usize) -> Result<bool> {
        let trust = self.generator.trust();
        if trust == Trust::Unchecked {
            return Ok(true);
        }
        match self.harness.objection(worker, input)? {
            Some(objection) if trust == Trust::Accountable => {
                bail!(
                    "{} is invalid: {objection}; fix the generator",
                    self.origin(index)
                )
            }
            Some(objection) => {
                let mut state = self.state.lock();
                state.tally.add_refusal(&objection);
                state
                    .settled
                    .insert(hash_of(input.in_memory().unwrap_or_default()));
                state.costs.idle_draws = 0;
                Ok(false)
            }
            None => Ok(true),
        }
    }
}
