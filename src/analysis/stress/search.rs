//! Goes through the series of inputs of one seed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use parking_lot::Mutex;

use super::corpus;
use super::seed_inputs::{LARGEST_MODEL, MOST_ANSWERS, SeedInput, SeedInputs, hash_of};
use crate::analysis::harness::{self, Harness, JudgedInput, Patience, blame_reference};
use crate::base::content::Content;
use crate::base::text::phrase;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::SearchEnd;
use crate::model::corpus::Contents;
use crate::model::note::Note;
use crate::problem::roles::{Draw, Effort, Generator, SizeClass, Trust};

/// Valid inputs become models only between batches, so that a search is the same at any `--jobs`.
const LEAST_BATCH: usize = 48;

pub struct Budget {
    pub runs: usize,
    pub duration: Option<Duration>,
}

/// What became of the inputs of a search.
#[derive(Clone, Copy, Default)]
pub struct SearchTally {
    /// The solution was judged on these.
    pub tried: usize,
    pub different: usize,
    /// A validator refused these, or the reference could not answer them.
    pub dropped: usize,
}

pub struct Search<'a> {
    harness: &'a Harness<'a>,
    generator: &'a dyn Generator,
    seed: u64,
    models: SeedInputs,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tally: SearchTally,
    /// The first index of each input, by its hash.
    seen: HashMap<u64, usize>,
    /// No input is made that takes as much effort as one of these.
    too_hard: Vec<Effort>,
    /// For each of the validators' objections, without its digits, this has a count and an example.
    refusals: BTreeMap<String, (usize, String)>,
    new_models: BTreeMap<usize, SeedInput>,
    has_tried_junk: bool,
}

impl<'a> Search<'a> {
    pub fn new(harness: &'a Harness<'a>, seed: u64) -> Result<Self> {
        let generator = harness.generator.as_deref().context(
            "stress needs inputs, and there are no samples whose shape it can tell: describe them \
             with --input-format, name a program that prints one for a seed with --generator, or \
             a case with --from",
        )?;
        let mut cases = Vec::new();
        if generator.trust().takes_models() {
            let effort = Effort {
                size: SizeClass::Small,
                is_wide: true,
            };
            let inputs = corpus::small_inputs(harness, LARGEST_MODEL).take(MOST_ANSWERS);
            cases.extend(inputs.map(|input| SeedInput {
                input,
                effort,
                answer: 0,
            }));
        }
        Ok(Self {
            harness,
            generator,
            seed,
            models: SeedInputs::new(cases),
            state: Mutex::default(),
        })
    }

    pub fn tally(&self) -> SearchTally {
        let state = self.state.lock();
        SearchTally {
            different: state.seen.len().min(state.tally.tried),
            ..state.tally
        }
    }

    /// Returns the commonest reasons for which a validator dropped inputs. A crash may be among them.
    pub fn refusals(&self) -> Vec<String> {
        let mut refusals: Vec<_> = self.state.lock().refusals.values().cloned().collect();
        refusals.sort();
        let commonest = refusals.into_iter().rev().take(3);
        commonest
            .map(|(count, words)| format!("{} as `{words}`", phrase::grouped(count)))
            .collect()
    }

    /// Finds the first failure, with its index. `on_try` is called for each input that is judged.
    pub fn run(
        &mut self,
        budget: &Budget,
        on_try: impl Fn() + Sync,
    ) -> Result<Option<(JudgedInput, usize)>> {
        let pool = &self.harness.pool;
        let started = Instant::now();
        let is_over = || {
            budget
                .duration
                .is_some_and(|duration| started.elapsed() > duration)
        };
        let mut start = 0;
        while start < budget.runs && !is_over() && !pool.cancel.is_requested() {
            // Cores stand idle at the end of a batch, so batches grow.
            let batch = if self.takes_models() {
                LEAST_BATCH.max(start / 8)
            } else {
                usize::MAX
            };
            let indices = start..start.saturating_add(batch).min(budget.runs);
            start = indices.end;
            let attempt = |worker: &mut Worker, index| self.try_index(worker, index, &on_try);
            if let SearchEnd::Found { index, found } = pool.find_first(indices, is_over, attempt)? {
                return Ok(Some((found, index)));
            }
            for model in std::mem::take(&mut self.state.get_mut().new_models).into_values() {
                self.models.add(model);
            }
        }
        Ok(None)
    }

    /// Returns a small and valid input of the series, if this index has one.
    pub fn small_input(
        &self,
        worker: &mut Worker,
        index: usize,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Content>> {
        if self.generator.effort(index as u64).size != SizeClass::Small {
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

    /// There may be no case on which the checker could be tested, so the first input with an answer
    /// serves.
    fn try_junk(&self, worker: &mut Worker, contents: &Contents) -> Result<()> {
        if std::mem::replace(&mut self.state.lock().has_tried_junk, true) {
            return Ok(());
        }
        let referees = self.harness.judge.task.referees(worker)?;
        referees.try_junk(worker, Trial::of(contents, self.harness.rules()))
    }

    fn try_index(
        &self,
        worker: &mut Worker,
        index: usize,
        on_try: &impl Fn(),
    ) -> Result<Option<JudgedInput>> {
        let model = self.model_for(index);
        let effort =
            model.map_or_else(|| self.generator.effort(index as u64), |model| model.effort);
        if self
            .state
            .lock()
            .too_hard
            .iter()
            .any(|hard| effort.is_at_least(*hard))
        {
            return Ok(None);
        }
        let input = self.generate(worker, index, model.map(|model| &model.input[..]))?;
        let Some(input) = input else { return Ok(None) };
        let is_new = self.is_new(&input, index);
        // A description makes the smallest inputs again and again, and they would crowd out the rest.
        if !is_new && self.takes_models() {
            return Ok(None);
        }
        let Some(contents) = self.answered(worker, input, index, effort)? else {
            self.state.lock().tally.dropped += 1;
            return Ok(None);
        };
        self.try_junk(worker, &contents)?;
        on_try();
        let mut state = self.state.lock();
        state.tally.tried += 1;

        if let Some(model) = self.as_model(&contents, effort) {
            state.new_models.insert(index, model);
        }
        drop(state);
        self.harness
            .find_failure(worker, contents)
            .with_context(|| self.origin(index))
    }

    fn as_model(&self, contents: &Contents, effort: Effort) -> Option<SeedInput> {
        let input = contents.input.in_memory()?;
        let answer = contents.answer.as_ref().and_then(Content::in_memory);
        (self.takes_models() && input.len() <= LARGEST_MODEL).then(|| SeedInput {
            input: input.to_vec(),
            effort,
            answer: hash_of(answer.unwrap_or_default()),
        })
    }

    /// Where a validator may refuse most fresh inputs, more are made from those that it took.
    fn model_for(&self, index: usize) -> Option<&SeedInput> {
        let is_filtered = self.harness.problem().roles.has_validator_program();
        let interval = if is_filtered { 2 } else { 4 };
        let is_turn =
            index % interval == 1 && self.generator.effort(index as u64).size == SizeClass::Small;
        is_turn.then(|| self.models.choose(self.seed, index))?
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
                    "{} is invalid: {objection}; mend the generator",
                    self.origin(index)
                )
            }
            Some(objection) => {
                let words = objection.to_string();
                let kind = words.replace(char::is_numeric, "");
                let mut state = self.state.lock();
                state.refusals.entry(kind).or_insert((0, words)).0 += 1;
                Ok(false)
            }
            None => Ok(true),
        }
    }

    /// Returns `None` if the input is to be dropped.
    fn answered(
        &self,
        worker: &mut Worker,
        input: Content,
        index: usize,
        effort: Effort,
    ) -> Result<Option<Contents>> {
        if !self.is_valid(worker, &input, index)? {
            return Ok(None);
        }
        let patience = if effort == Effort::LEAST {
            Patience::Full
        } else {
            Patience::Quick
        };
        let objection = match self.harness.answer(worker, &input, patience)? {
            Ok(answer) => return Ok(Some(Contents { input, answer })),
            Err(objection) => objection,
        };
        let is_guess = self.generator.trust() == Trust::Guessed;
        if effort != Effort::LEAST && (!is_guess || objection.is_over_limit()) {
            self.state.lock().too_hard.push(effort);
            let message = format!(
                "the reference was too slow for {}, or failed on one, so no more were tried",
                effort.name()
            );
            let help = "a longer --duration gives it more time";
            self.harness
                .notes()
                .add(Note::new("too-hard-for-reference", message).with_help(help));
        } else if !is_guess {
            return Err(blame_reference(objection).context(self.origin(index)));
        }
        Ok(None)
    }
}
