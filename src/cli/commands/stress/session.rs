//! Takes one solution from the search to the saved counterexample.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::arguments::Arguments;
use super::{largest, showing};
use crate::analysis::stress::{Counterexample, Search, Shrinking, Stress, saving};
use crate::base::cancel;
use crate::base::content::Content;
use crate::base::files::{paths, read};
use crate::base::text::{phrase, shell};
use crate::base::verdict::Verdict;
use crate::discover::{archive, scan};
use crate::inputs::InputFormat;
use crate::judge::Trial;
use crate::model::corpus::{self, Contents};
use crate::model::note::Note;
use crate::problem::Problem;
use crate::problem::roles::Description;
use crate::report::terminal::{self, Console};

pub struct Session<'a> {
    pub arguments: &'a Arguments,
    pub console: Console,
    pub problem: &'a Problem,
    /// This is the name of the solution.
    pub name: &'a Arc<str>,
    pub stress: Stress<'a>,
    pub seed: u64,
}

/// A counterexample that this command has saved.
pub struct Collected {
    name: String,
    input: Vec<u8>,
}

impl Session<'_> {
    fn description(&self) -> Option<&dyn Description> {
        self.problem.roles.description.as_deref()
    }

    fn guess(&self) -> Option<&str> {
        self.description()?.guess()
    }

    pub fn check_description(&self) -> Result<()> {
        let Some(description) = self.description() else {
            return Ok(());
        };
        if let Some(guess) = description.guess() {
            self.console
                .say(" a guess from the cases; paste it, and give it the statement's bounds:");
            self.console
                .say(&format!("   --input-format {}", shell::quote(guess)));
            return Ok(());
        }
        self.stress.check_against_cases(description)?;
        if self.problem.cases.is_empty() {
            description.check_satisfiable()?;
        }
        Ok(())
    }

    /// Says whether the solution came through.
    pub fn run(&self, collected: &mut Vec<Collected>) -> Result<bool> {
        if !self.stress.judge.compiles() {
            self.show_compile_error()?;
            return Ok(false);
        }
        if self.arguments.largest {
            return self.measure_largest();
        }
        if self.is_caught_by(collected)? {
            return Ok(false);
        }
        let known = match &self.arguments.from {
            Some(case) => match self.try_named_case(case)? {
                None => return Ok(true),
                found => found,
            },
            None => match self.stress.try_cases()? {
                Some((case, found)) => {
                    self.console.say(&format!(
                        " {} fails {}, which has {}",
                        self.name,
                        case.id,
                        showing::size(found.input())
                    ));
                    // Among several solutions, only those that the corpus lets pass need a new case.
                    if self.problem.solutions.len() > 1 && self.arguments.save.is_some() {
                        return Ok(false);
                    }
                    Some(found)
                }
                None => None,
            },
        };
        let (found, search) = match known {
            Some(found) => (found, None),
            None => match self.search()? {
                Some((found, search, index)) => (found, Some((search, index))),
                None => return Ok(!self.stress.fails_a_case()),
            },
        };
        collected.extend(self.report(found, search)?);
        Ok(false)
    }

    fn is_caught_by(&self, collected: &[Collected]) -> Result<bool> {
        for Collected { name, input } in collected {
            let input = Content::Memory(input.clone());
            if self
                .stress
                .pool
                .with_worker(|worker| self.stress.try_input(worker, input))?
                .is_some()
            {
                self.console
                    .say(&format!(" {} fails the new {name}", self.name));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_named_case(&self, case: &Path) -> Result<Option<Counterexample>> {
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
        let found = self.stress.pool.with_worker(|worker| {
            let input = Stress::in_memory(saved.copy(self.problem.streams.form)?)?;
            if let Some(objection) = self.stress.objection(worker, &input)? {
                bail!("it is invalid: {objection}; name a valid case");
            }
            let found = self.stress.try_input(worker, input)?;
            let path = paths::absolute(path);
            let beside = scan::cases_in(path.parent().unwrap_or(&path));
            let own = beside.iter().find(|case| case.input.path() == path);
            match own.filter(|_| found.is_none()) {
                Some(case) if self.stress.fails(worker, case)? => bail!(
                    "{} fails by {}, but the reference agrees with it; mend the reference or that answer",
                    self.name,
                    case.answer.name()
                ),
                _ => Ok(found),
            }
        });
        let found = found.with_context(|| name.clone())?;
        let verb = if found.is_some() { "fails" } else { "passes" };
        self.console.say(&format!(" {} {verb} {name}", self.name));
        Ok(found)
    }

    /// Gives the counterexample with its search, and its index in that.
    fn search(&self) -> Result<Option<(Counterexample, Search<'_>, usize)>> {
        let Self {
            arguments,
            console,
            name,
            ..
        } = self;
        let mut search = Search::new(&self.stress, self.seed)?;
        console.say(&format!(" seed {}", self.seed));
        let progress = terminal::progress(*console, arguments.runs.map(usize::from));
        let started = Instant::now();
        let found = search.run(&arguments.budget(), || progress.inc(1))?;
        drop(progress);
        if let Some((found, index)) = found {
            let size = showing::size(found.input());
            console.say(&format!(
                " {name} fails {}, which has {size}",
                search.origin(index)
            ));
            return Ok(Some((found, search, index)));
        }
        let notes = self.stress.judge.task.notes;
        let refusals = search.refusals();
        if !refusals.is_empty() {
            let message = format!("inputs were dropped: {}", refusals.join("; "));
            notes.add(Note::new("inputs-dropped", message));
        }
        match search.tally() {
            _ if cancel::is_interrupted() => {}
            tally if tally.tried > 0 => {}
            tally if tally.dropped > 0 => bail!(
                "none of {} was valid and had an answer; make the input format say more of what \
                 the statement does, or add a valid case",
                phrase::counted(tally.dropped, "input")
            ),
            _ => {
                self.description()
                    .map_or(Ok(()), Description::check_satisfiable)?;
                bail!("no input was tried; give a longer --duration")
            }
        }
        showing::nothing_found(*console, name, search.tally(), started.elapsed());
        if self.guess().is_some() {
            notes.add(Note::new("guessed-bounds", "the guess keeps close to the cases, so a bug that needs larger values may remain").with_help("give --input-format with the statement's bounds"));
        }
        Ok(None)
    }

    /// Shrinks a failure, shows it and writes it to a file.
    fn report(
        &self,
        mut found: Counterexample,
        search: Option<(Search, usize)>,
    ) -> Result<Option<Collected>> {
        let Self {
            console,
            stress,
            name,
            ..
        } = self;
        let needs_seed = search.is_some() && self.arguments.seed.is_none();
        let mut is_stable = stress.is_stable(&found)?;
        if is_stable {
            found = self.shrink(found, search)?;
            is_stable = cancel::is_interrupted() || stress.is_stable(&found)?;
        }
        if !cancel::is_interrupted() {
            stress.check_answer(&found)?;
            stress.note_doubtful_reference()?;
        }
        let file = self.write(&found.contents);
        showing::failure(*console, stress, name, &found, "counterexample")?;
        showing::input(*console, found.input());
        if !is_stable {
            showing::instability(*console);
        } else if !cancel::is_interrupted() {
            showing::diagnosis(*console, stress, name, &found)?;
        }
        if self.guess().is_some() {
            stress.judge.task.notes.add(
                Note::new("guessed-input", "the input format is a guess")
                    .with_help("check this input against the statement"),
            );
        }
        let file = file?;
        if self.arguments.save.is_none() {
            console.say(&format!(" kept as {file}"));
            let command = saving::saving_command(
                needs_seed.then_some(self.seed),
                &self.problem.new_cases.folder,
            );
            console.say(&format!(" to save it as a case: {command}"));
            return Ok(None);
        }
        console.say(&format!(" saved as {file}"));
        Ok(Some(Collected {
            name: file,
            input: found.input().to_vec(),
        }))
    }

    /// `search` is the one that found the failure, with its index there.
    fn shrink(
        &self,
        mut found: Counterexample,
        search: Option<(Search, usize)>,
    ) -> Result<Counterexample> {
        let roles = &self.problem.roles;
        if roles.shrinker.is_none() && self.arguments.from.is_some() {
            bail!(
                "shrinking a case needs --input-format or --validator, to tell which smaller inputs are valid"
            );
        }
        let progress = terminal::shrinking_progress(self.console);
        let on_progress = |size: usize| progress.set_position(size as u64);
        let shrinking = Shrinking::new(&self.stress, self.arguments.shrinking_time(), &on_progress);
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
        match shrinking.by_searching_on(&search, index + 1..self.arguments.budget().runs, &found)? {
            Some(smaller) => by_steps(smaller),
            None => Ok(found),
        }
    }

    /// Gives the name of the input's file.
    fn write(&self, contents: &Contents) -> Result<String> {
        match &self.arguments.save {
            Some(folder) => corpus::add_case(
                folder,
                "stress",
                contents,
                self.problem.new_cases.answer_extension,
            ),
            None => saving::keep(self.name, contents),
        }
    }

    fn measure_largest(&self) -> Result<bool> {
        let stated = self.description().filter(|known| known.guess().is_none());
        let bounds = self
            .problem
            .roles
            .bounds
            .map(InputFormat::parse)
            .transpose()?;
        let Some(description) = stated.or(bounds.as_ref().map(|bounds| bounds as _)) else {
            bail!(
                "--largest needs the statement's bounds, which no sample shows; give --input-format"
            );
        };
        let Some(worst) = largest::measure(
            self.console,
            &self.stress,
            self.name,
            description,
            self.seed,
        )?
        else {
            return Ok(true);
        };
        self.console.say(&format!(
            " that input is in {}",
            self.write(&worst.run.contents)?
        ));
        Ok(worst.run.judgement.verdict() == Verdict::Ac)
    }

    fn show_compile_error(&self) -> Result<()> {
        let contents = Contents::default();
        let trial = Trial::of(&contents, self.stress.rules());
        let judgement = self
            .stress
            .pool
            .with_worker(|worker| self.stress.judge.judge(worker, trial))?;
        showing::failure(
            self.console,
            &self.stress,
            self.name,
            &Counterexample {
                contents,
                judgement,
            },
            self.name,
        )
    }
}
