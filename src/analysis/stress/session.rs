//! Takes one solution from the search to the saved counterexample.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::corpus::{self, StoredCases};
use super::event::{Conclusion, Event};
use super::evidence::Oracle;
use super::options::StressOptions;
use super::search::{Search, Tried};
use super::shrink::Shrinking;
use super::{confirmation, explanation, largest, saving};
use crate::analysis::harness::{self, Harness, JudgedInput};
use crate::analysis::known_mistakes::{self, Behaviour, ObservedRun};
use crate::base::cancel;
use crate::base::content::Content;
use crate::base::files::{paths, read};
use crate::base::verdict::Verdict;
use crate::discover::{archive, scan};
use crate::inputs::InputFormat;
use crate::model::corpus::{Contents, add_case};
use crate::model::note::Note;
use crate::problem::roles::Description;

pub struct StressSession<'a> {
    pub harness: Harness<'a>,
    pub name: &'a Arc<str>,
    pub options: &'a StressOptions,
    pub tell: &'a (dyn Fn(Event) + Sync),
}

/// A counterexample that this command has saved.
pub struct SavedCase {
    name: String,
    input: Vec<u8>,
}

impl StressSession<'_> {
    fn description(&self) -> Option<&dyn Description> {
        self.harness.problem().roles.description.as_deref()
    }

    fn guess(&self) -> Option<&str> {
        self.description()?.guess()
    }

    /// Returns the guess, unless a validator vouches for its inputs.
    fn unchecked_guess(&self) -> Option<&str> {
        self.guess()
            .filter(|_| self.harness.problem().roles.validators.is_empty())
    }

    pub fn check_description(&self) -> Result<()> {
        let Some(description) = self.description() else {
            return Ok(());
        };
        if let Some(guess) = description.guess() {
            (self.tell)(Event::Guessed(guess));
            return Ok(());
        }
        corpus::check_against_cases(&self.harness, description)?;
        if self.harness.problem().cases.is_empty() {
            description.check_satisfiable()?;
        }
        Ok(())
    }

    /// Returns whether the solution passed.
    pub fn run(&self, saved: &mut Vec<SavedCase>) -> Result<bool> {
        let harness = &self.harness;
        if !harness.judge.compiles() {
            let run = harness
                .pool
                .with_worker(|worker| harness.run(worker, Contents::default()))?;
            return self.show_failure(&run, self.name).map(|()| false);
        }
        if self.options.measures_largest {
            return self.measure_largest();
        }
        if self.is_caught_by(saved)? {
            return Ok(false);
        }
        let (found, search) = match &self.options.from {
            Some(case) => match self.try_named_case(case)? {
                Some(found) => (found, None),
                None => return Ok(true),
            },
            None => match corpus::try_cases(harness, self.options.budget.patience.long)? {
                StoredCases::Counterexample(case, found) => {
                    (self.tell)(Event::Fails(&case.id, Some(found.input())));
                    // Among several solutions, only those that the corpus lets pass need a new case.
                    if harness.problem().solutions.len() > 1 && self.options.save.is_some() {
                        return Ok(false);
                    }
                    (*found, None)
                }
                stored => {
                    if let StoredCases::Failed(case, reason) = stored {
                        (self.tell)(Event::FailsStored(&case.id, reason));
                    }
                    let has_failed = !matches!(stored, StoredCases::Passed);
                    match self.search(has_failed)? {
                        Some((found, search, index)) => (found, Some((search, index))),
                        None => return Ok(!has_failed),
                    }
                }
            },
        };
        saved.extend(self.report(found, search)?);
        Ok(false)
    }

    fn is_caught_by(&self, saved: &[SavedCase]) -> Result<bool> {
        let harness = &self.harness;
        for SavedCase { name, input } in saved {
            let input = Content::Memory(input.clone());
            if harness
                .pool
                .with_worker(|worker| harness.try_input(worker, input))?
                .is_some()
            {
                (self.tell)(Event::Fails(&format!("the new {name}"), None));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_named_case(&self, case: &Path) -> Result<Option<JudgedInput>> {
        let opened = archive::open(case)?;
        let case = if paths::is_standard_stream(case) {
            case
        } else {
            &opened
        };
        // Reports name a case without its `.in`.
        let with_extension = case.with_added_extension("in");
        let path = if !case.is_file() && with_extension.is_file() {
            &with_extension
        } else {
            case
        };
        let name = paths::argument_name(path);
        let saved = if path.is_file() {
            Content::load(path)?
        } else {
            Content::Memory(read::argument(path)?)
        };
        let found = self.harness.pool.with_worker(|worker| {
            let input = harness::in_memory(saved.copy(self.harness.problem().streams.form)?)?;
            if let Some(objection) = self.harness.objection(worker, &input)? {
                bail!("it is invalid: {objection}; name a valid case");
            }
            let found = self.harness.try_input(worker, input)?;
            let path = paths::absolute(path);
            let beside = scan::cases_in(path.parent().unwrap_or(&path));
            let own = beside.iter().find(|case| case.input.path() == path);
            match own.filter(|_| found.is_none()) {
                Some(case) if corpus::fails(&self.harness, worker, case)? => bail!(
                    "{} fails by {}, but the reference agrees with it; fix the reference or that answer",
                    self.name,
                    case.answer.name()
                ),
                _ => Ok(found),
            }
        });
        let found = found.with_context(|| name.clone())?;
        (self.tell)(if found.is_some() {
            Event::Fails(&name, None)
        } else {
            Event::Passes(&name)
        });
        Ok(found)
    }

    /// Returns the counterexample with its search, and its index in that.
    fn search(&self, has_failed: bool) -> Result<Option<(JudgedInput, Search<'_>, usize)>> {
        let harness = &self.harness;
        let StressOptions { budget, seed, .. } = *self.options;
        let mut search = Search::new(harness, seed, budget, None)?;
        let runs = Some(budget.runs).filter(|runs| *runs < usize::MAX);
        (self.tell)(Event::Searching { seed, runs });
        let started = Instant::now();
        let if_failed = |tried: Tried| {
            (self.tell)(Event::InputTried);
            (!tried.run.has_passed()).then_some(tried)
        };
        let found = match search.run(&harness.pool, if_failed)? {
            None if !cancel::is_interrupted() => search.try_full_size()?.and_then(if_failed),
            found => found,
        };
        if let Some(Tried { run, index, .. }) = found {
            let origin = search.origin(index);
            (self.tell)(match self.unchecked_guess() {
                Some(_) => Event::Differs(&origin, run.input()),
                None => Event::Fails(&origin, Some(run.input())),
            });
            return Ok(Some((run, search, index)));
        }
        let elapsed = started.elapsed();
        let tally = match search.conclude() {
            _ if cancel::is_interrupted() => return Ok(None),
            Ok(tally) => tally,
            // The stored case has settled the outcome.
            Err(_) if has_failed => return Ok(None),
            Err(error) => {
                self.description()
                    .map_or(Ok(()), Description::check_satisfiable)?;
                return Err(error.context(format!("nothing is known of {}", self.name)));
            }
        };
        (self.tell)(Event::NothingFound(&Conclusion {
            oracle: Oracle::of(harness),
            elapsed,
            judged: (tally.judged.count, tally.judged.extent(harness)),
            largest_number: tally.judged.largest_number,
            unanswered: (tally.unanswered.count, tally.unanswered.extent(harness)),
            has_failed,
        }));
        let notes = harness.notes();
        if self.guess().is_some() {
            let message =
                "the guess keeps close to the cases, so a bug that needs larger values may remain";
            let help = "give --input-format with the statement's bounds";
            notes.add(Note::new("guessed-bounds", message).with_help(help));
        }
        Ok(None)
    }

    /// Shrinks a failure, shows it and writes it to a file.
    fn report(
        &self,
        mut found: JudgedInput,
        search: Option<(Search, usize)>,
    ) -> Result<Option<SavedCase>> {
        let Self {
            harness,
            options,
            tell,
            ..
        } = self;
        let seed = (search.is_some() && !options.is_seed_given).then_some(options.seed);
        let patience = options.budget.patience.long;
        let (guess, first) = (
            self.unchecked_guess(),
            search.is_none().then(|| found.input().to_vec()),
        );
        let mut is_stable = confirmation::is_stable(harness, &found)?;
        if is_stable {
            found = self.shrink(found, search)?;
            is_stable = cancel::is_interrupted() || confirmation::is_stable(harness, &found)?;
        }
        if !cancel::is_interrupted() {
            confirmation::add_answer(harness, &mut found, patience)?;
            confirmation::check_answer(harness, &found, patience)?;
            confirmation::note_doubtful_reference(harness)?;
        }
        let file = self.write(&found.contents);
        // A stored case is valid, but what was shrunk from it may not be.
        let guess = guess.filter(|_| first.is_none_or(|first| first != found.input()));
        self.show_failure(
            &found,
            if guess.is_some() {
                "possible counterexample"
            } else {
                "counterexample"
            },
        )?;
        tell(Event::Counterexample(found.input()));
        if !is_stable {
            tell(Event::Unstable);
        } else if !cancel::is_interrupted() {
            if harness.problem().roles.mistakes.is_some() {
                self.diagnose(&found)?;
            } else {
                tell(Event::Hints(&explanation::explain(
                    harness, self.name, &found, options,
                )));
            }
        }
        if let Some(guess) = guess {
            tell(Event::Doubtful(guess));
        }
        let name = file?;
        if options.save.is_none() {
            tell(Event::Kept {
                file: &name,
                seed,
                folder: &harness.problem().new_cases.folder,
            });
            return Ok(None);
        }
        tell(Event::Saved(&name));
        Ok(Some(SavedCase {
            name,
            input: found.input().to_vec(),
        }))
    }

    /// `label` stands where a case's name would. An input that failed only warm has nothing to show.
    fn show_failure(&self, run: &JudgedInput, label: &str) -> Result<()> {
        if run.judgement.verdict() != Verdict::Ac {
            (self.tell)(Event::Failure(
                &self
                    .harness
                    .evidence(run)
                    .result(self.name, &label.into())?,
            ));
        }
        Ok(())
    }

    fn diagnose(&self, found: &JudgedInput) -> Result<()> {
        let Harness { pool, judge, .. } = &self.harness;
        let mistakes = judge.task.problem.roles.mistakes.as_ref();
        let Some(parsed) = mistakes.and_then(|mistakes| mistakes.parse(found.input())) else {
            return Ok(());
        };
        (self.tell)(Event::Ending(&parsed.ending()));
        let observation = Behaviour::of(&found.judgement).map(|behaviour| ObservedRun {
            input: found.input().to_vec(),
            behaviour,
        });
        if let Some(finding) = known_mistakes::diagnose(pool, judge, observation)? {
            let messages = finding
                .diagnoses(self.name)
                .into_iter()
                .map(|diagnosis| diagnosis.message);
            (self.tell)(Event::Hints(&Vec::from_iter(
                messages.chain(finding.turning_point(&*parsed)),
            )));
        }
        Ok(())
    }

    /// `search` is the one that found the failure, with its index there.
    fn shrink(
        &self,
        mut found: JudgedInput,
        search: Option<(Search, usize)>,
    ) -> Result<JudgedInput> {
        let roles = &self.harness.problem().roles;
        if roles.shrinker.is_none() && self.options.from.is_some() {
            bail!(
                "shrinking a case needs --input-format or --validator, to tell which smaller inputs are valid"
            );
        }
        let on_progress = |size| (self.tell)(Event::Shrinking(size));
        let shrinking = Shrinking::new(
            &self.harness,
            self.options.shrinking_time,
            self.options.budget.patience.long,
            &on_progress,
        );
        let by_steps = |found| match &roles.shrinker {
            Some(shrinker) => shrinking.by_steps(&**shrinker, found),
            None => Ok(found),
        };
        found = by_steps(found)?;
        // A program's inputs are seldom smaller than one that has been shrunk.
        let Some((search, index)) =
            search.filter(|_| roles.shrinker.is_none() || roles.description.is_some())
        else {
            return Ok(found);
        };
        match shrinking.by_searching_on(&search, index + 1..self.options.budget.runs, &found)? {
            Some(smaller) => by_steps(smaller),
            None => Ok(found),
        }
    }

    /// Returns the name of the input's file.
    fn write(&self, contents: &Contents) -> Result<String> {
        let extension = self.harness.problem().new_cases.answer_extension;
        match &self.options.save {
            Some(folder) => add_case(folder, "stress", contents, extension),
            None => saving::keep(self.name, contents),
        }
    }

    fn measure_largest(&self) -> Result<bool> {
        let stated = self.description().filter(|known| known.guess().is_none());
        let bounds = self
            .harness
            .problem()
            .roles
            .bounds
            .map(InputFormat::parse)
            .transpose()?;
        let Some(description) = stated.or(bounds.as_ref().map(|bounds| bounds as _)) else {
            bail!(
                "--largest needs the statement's bounds, which no sample shows; give --input-format"
            );
        };
        let worst = largest::measure(&self.harness, description, self.options.seed, |measured| {
            (self.tell)(Event::Measured(measured))
        })?;
        let Some(slowest) = &worst.run else {
            return Ok(true);
        };
        self.show_failure(&slowest.run, &slowest.shape)?;
        (self.tell)(Event::Worst(&worst, self.harness.judge.limits));
        (self.tell)(Event::WorstWritten(&self.write(&slowest.run.contents)?));
        Ok(slowest.run.judgement.verdict() == Verdict::Ac)
    }
}
