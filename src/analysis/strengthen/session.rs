//! Takes one problem from its mutants to its new cases, within the time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use regex::regex;

use super::inputs::{self, Candidate};
use super::mutants::{MutantResult, Mutants};
use super::proof::Prover;
use super::report::{MutantReport, Status, StrengthReport};
use super::selection::{Purpose, Selection};
use super::table::{self, Table};
use crate::analysis::harness::Harness;
use crate::analysis::mutation::Language;
use crate::analysis::stress;
use crate::base::cancel::{self, Cancelled};
use crate::base::text::phrase;
use crate::inputs::InputFormat;
use crate::judge::runner::Pool;
use crate::judge::{JudgeOptions, Task};
use crate::model::corpus::add_case;
use crate::model::note::Note;
use crate::problem::roles::Description;

/// The shares of the duration by whose end each step is over. The rest is for proving time-outs.
const FOR_DRAWING: f64 = 0.3;
const FOR_ORDINARY: f64 = 0.7;
const FOR_CAUGHT: f64 = 0.75;
const FOR_FULL_SIZE: f64 = 0.85;
const FOR_SHRINKING: f64 = 0.95;
/// A pass needs this many inputs, if there are as many. They get this many durations of their own.
const FEWEST_INPUTS: usize = 30;
const DURATIONS_FOR_FEWEST: u32 = 2;
/// Where fewer cases are stored, new ones are also chosen for the mutants that those catch.
const FEW_CASES: usize = 8;
const INPUTS_FOR_CAUGHT: usize = 300;
const FEW_MUTANTS: usize = 8;
/// Proving gets this long, however late it starts.
const LEAST_FOR_PROOF: Duration = Duration::from_secs(2);
/// The number of inputs is chosen so that mutants are run about this often for each second of the
/// duration, in a compiled language and in any other.
const RUNS_EACH_SECOND: [f64; 2] = [2000.0, 400.0];

pub struct StrengthenOptions {
    pub duration: Duration,
    pub seed: u64,
    pub save: Option<PathBuf>,
    pub most_cases: usize,
}

pub enum Progress<'a> {
    /// A step starts, which has this many parts if that is known.
    Step(&'a str, Option<usize>),
    Part,
}

pub fn strengthen(
    pool: &Pool,
    task: &Task,
    options: &StrengthenOptions,
    tell: &(dyn Fn(Progress) + Sync),
) -> Result<StrengthReport> {
    let started = Instant::now();
    let roles = &task.problem.roles;
    let solver = roles.reference.as_ref().context("there is no reference")?;
    tell(Progress::Step("building the mutants", None));
    let mut harness = stress::build_harness(pool, task, solver, JudgeOptions::default(), true)?;
    harness.is_own_reference = true;
    let stated = roles
        .description
        .as_deref()
        .filter(|known| known.guess().is_none());
    stated.map_or(Ok(()), |stated| {
        stress::check_against_cases(&harness, stated)
    })?;
    let of_statement = roles.bounds.map(InputFormat::parse).transpose()?;
    let mutants = Mutants::of(&harness)?;
    let session = Session {
        harness: &harness,
        mutants: &mutants,
        description: stated.or(of_statement.as_ref().map(|bounds| bounds as _)),
        options,
        // A slow compiler must not leave the search without time.
        started: started + started.elapsed().saturating_sub(options.duration / 5),
        tell,
    };
    session.run()
}

struct Session<'a> {
    harness: &'a Harness<'a>,
    mutants: &'a Mutants<'a>,
    /// It has the statement's bounds.
    description: Option<&'a dyn Description>,
    options: &'a StrengthenOptions,
    started: Instant,
    tell: &'a (dyn Fn(Progress) + Sync),
}

impl Session<'_> {
    /// Returns the pool for a step that ends at this share of the duration, but gets at least `least`.
    fn until(&self, share: f64, least: Duration) -> Pool {
        let left = self
            .options
            .duration
            .mul_f64(share)
            .saturating_sub(self.started.elapsed());
        self.harness.pool.for_at_most(left.max(least))
    }

    fn run(&self) -> Result<StrengthReport> {
        let Self {
            harness,
            mutants,
            options,
            tell,
            ..
        } = *self;
        let (least, on_part) = (options.duration / 5, || tell(Progress::Part));
        let mut table = Table::new(harness, mutants);
        tell(Progress::Step(
            &format!("trying {} mutants on the cases", mutants.list.len()),
            Some(harness.problem().selected.len()),
        ));
        table.try_cases(&harness.pool.for_at_most(options.duration), on_part)?;

        let survivors = table.survivors().len();
        tell(Progress::Step(
            &format!("making inputs for the {survivors} that pass them all"),
            None,
        ));
        let (pool, time) = (
            harness.pool.for_at_most(options.duration),
            options.duration.mul_f64(FOR_DRAWING),
        );
        let drawn = inputs::ordinary(
            harness,
            &pool,
            time,
            options.seed,
            self.inputs_wanted(survivors),
        )?;
        let mut candidates = inputs::only_new(drawn, &[], harness.problem())?;
        let ordinary = candidates.len();
        tell(Progress::Step(
            &format!("trying them on {ordinary} inputs"),
            Some(ordinary),
        ));
        let fewest = ordinary.min(FEWEST_INPUTS);
        let patient = harness
            .pool
            .for_at_most(options.duration * DURATIONS_FOR_FEWEST);
        table.try_candidates(&patient, &candidates, 0..fewest, false, on_part)?;
        let pool = self.until(FOR_ORDINARY, Duration::ZERO);
        table.try_candidates(&pool, &candidates, fewest..ordinary, false, on_part)?;
        let tried = table.tried;
        if options.save.is_some() && harness.problem().selected.len() < FEW_CASES {
            let some = 0..ordinary.min(INPUTS_FOR_CAUGHT);
            table.try_candidates(
                &self.until(FOR_CAUGHT, Duration::ZERO),
                &candidates,
                some,
                true,
                || (),
            )?;
        }
        if let Some(description) = self.description {
            tell(Progress::Step("trying full-size inputs", None));
            let pool = self.until(FOR_FULL_SIZE, least);
            let made = inputs::full_size(harness, &pool, description, options.seed)?;
            candidates.extend(inputs::only_new(made, &candidates, harness.problem())?);
            table.try_candidates(
                &pool,
                &candidates,
                ordinary..candidates.len(),
                false,
                on_part,
            )?;
        }

        let mut report = StrengthReport {
            source: mutants.source.clone(),
            inputs: table.tried,
            ..StrengthReport::default()
        };
        let mut selection = Selection::new(
            &table.records,
            Vec::from_iter(candidates.iter().map(Candidate::hash_of_answer)),
        );
        if options.save.is_some() {
            self.select(&mut selection, &candidates, ordinary)?;
        }
        for ((mutant, record), catches) in mutants
            .list
            .iter()
            .zip(&table.records)
            .zip(selection.catches.iter().copied())
        {
            let status = if record.is_caught || catches > 0 {
                Status::Caught
            } else {
                Status::Undecided
            };
            report.newly_caught += usize::from(catches > 0 && !record.is_caught);
            report.mutants.push(MutantReport {
                status,
                ..mutant.report.clone()
            });
        }
        self.prove(&mut report, &table, &candidates)?;
        if cancel::is_interrupted() {
            return Err(Cancelled.into());
        }
        self.check_evidence(&report, &table, tried, ordinary)?;
        if let Some(folder) = &options.save {
            report.added = self.save(folder, &selection, &candidates)?;
        }
        Ok(report)
    }

    /// Fails if the search showed nothing, and notes where it showed little. Of the `ordinary` inputs, `tried`
    /// were tried.
    fn check_evidence(
        &self,
        report: &StrengthReport,
        table: &Table,
        tried: usize,
        ordinary: usize,
    ) -> Result<()> {
        let Self {
            harness, mutants, ..
        } = self;
        if table.tried > 0
            && table
                .records
                .iter()
                .all(|record| !record.is_caught && record.failures.is_empty())
        {
            bail!(
                "no mutant failed on any input, so nothing is known of the cases; name a reference whose work is done outside macros and headers, and check how outputs are compared"
            );
        }
        if tried < ordinary.min(FEWEST_INPUTS) && report.count(Status::Uncaught) == 0 {
            bail!(
                "the mutants could be tried on only {}, so too little is known of the cases; give a longer --duration, or a quicker --reference",
                phrase::counted(tried, "input")
            );
        }
        if mutants.list.len() < FEW_MUTANTS {
            let message = format!(
                "there are only {}, so a pass says little",
                phrase::counted(mutants.list.len(), "mutant")
            );
            harness.notes().add(
                Note::new("few-mutants", message)
                    .with_help("macros and other files are not changed"),
            );
        }
        if tried < ordinary {
            let message =
                format!("the mutants were tried on only {tried} of the {ordinary} inputs");
            harness.notes().add(
                Note::new("inputs-not-all-tried", message)
                    .with_help("a longer --duration may decide more of them"),
            );
        }
        Ok(())
    }

    /// The number depends on no clock, so that a seed gives the same cases again.
    fn inputs_wanted(&self, survivors: usize) -> usize {
        let is_compiled = self.mutants.source.as_ref().is_none_or(|source| {
            matches!(
                Language::of(Path::new(source)),
                Some(Language::C | Language::Cpp)
            )
        });
        let runs =
            RUNS_EACH_SECOND[usize::from(!is_compiled)] * self.options.duration.as_secs_f64();
        (runs as usize / (survivors + 10)).clamp(150, 50_000)
    }

    fn select(
        &self,
        selection: &mut Selection,
        candidates: &[Candidate],
        ordinary: usize,
    ) -> Result<()> {
        let (most, problem) = (self.options.most_cases, self.harness.problem());
        if let Some(description) = self.description {
            let sizes = candidates[ordinary..]
                .iter()
                .map(|candidate| candidate.input().len() as u64);
            let stored = problem
                .selected_cases()
                .map(|case| case.input.size())
                .max()
                .unwrap_or(0);
            if sizes.max().is_some_and(|full| stored < full / 3) {
                selection.add_full_size(ordinary..candidates.len(), most / 5);
            }
            let missed = candidates
                .iter()
                .map(|candidate| description.bounds_missed_by(&candidate.contents.input));
            let missed: Vec<_> = missed.collect::<Result<_, _>>()?;
            let all = BTreeSet::from_iter(missed.iter().flatten().flatten().cloned());
            let mut wanted = all.clone();
            for contents in problem.selected_cases().flat_map(|case| case.open()) {
                if let Some(missed) = description.bounds_missed_by(&contents.input)? {
                    wanted.retain(|bound| missed.contains(bound));
                }
            }
            let missed = missed
                .into_iter()
                .map(|own| own.unwrap_or_else(|| all.iter().cloned().collect()));
            selection.add_for_bounds(&Vec::from_iter(missed), wanted, most / 6);
        }
        selection.add_for_mutants(most);
        Ok(())
    }

    fn save(
        &self,
        folder: &Path,
        selection: &Selection,
        candidates: &[Candidate],
    ) -> Result<Vec<String>> {
        let add = |(index, purpose): &(usize, Purpose)| {
            let candidate = &candidates[*index];
            let words = match purpose {
                Purpose::FullSize => format!(
                    "full size {}",
                    candidate.shape.as_deref().unwrap_or_default()
                ),
                Purpose::Bound(bound) => format!("bound {}", bound.replace("= -", "minus ")),
                Purpose::Mutant(mutant) => match &self.mutants.list[*mutant].report {
                    mistake if mistake.line == 0 => format!("catches {}", mistake.from),
                    mutant => format!("catches line {}", mutant.line),
                },
            };
            let words: Vec<_> = regex!("[A-Za-z0-9]{1,20}")
                .find_iter(&words)
                .take(7)
                .map(|word| word.as_str())
                .collect();
            add_case(
                folder,
                &words.join("-"),
                &candidate.contents,
                self.harness.problem().new_cases.answer_extension,
            )
        };
        selection.chosen.iter().map(add).collect()
    }

    /// Marks the mutants that really fail on some input, and shrinks the shortest input of each line.
    fn prove(
        &self,
        report: &mut StrengthReport,
        table: &Table,
        candidates: &[Candidate],
    ) -> Result<()> {
        let prover = Prover {
            harness: self.harness,
            mutants: self.mutants,
            candidates,
        };
        let mut open: Vec<_> = (0..table.records.len())
            .filter(|&mutant| {
                report.mutants[mutant].status == Status::Undecided
                    && !table.records[mutant].failures.is_empty()
            })
            .collect();
        // It takes a whole time limit to prove that a mutant is too slow, so those come last.
        let is_slow = |mutant: &usize| {
            table.records[*mutant]
                .failures
                .iter()
                .all(|(_, outcome)| *outcome == MutantResult::Stopped)
        };
        let slow = Vec::from_iter(open.extract_if(.., |mutant| is_slow(mutant)));
        (self.tell)(Progress::Step("shrinking the inputs that show a gap", None));
        let proofs = Mutex::new(BTreeMap::new());
        let confirm = |pool: &Pool, mutants: &[usize]| {
            table::for_each(pool, 0..mutants.len(), |worker, place| {
                let input =
                    prover.confirm(worker, mutants[place], &table.records[mutants[place]])?;
                proofs
                    .lock()
                    .extend(input.map(|input| (mutants[place], input.to_vec())));
                Ok(())
            })
        };
        confirm(&self.harness.pool, &open)?;
        let mut shortest: Vec<_> = proofs
            .lock()
            .iter()
            .map(|(&mutant, input)| (report.mutants[mutant].line, input.len(), mutant))
            .collect();
        shortest.sort_unstable();
        shortest.dedup_by(|later, first| later.0 == first.0 && first.0 > 0);
        table::for_each(
            &self.until(FOR_SHRINKING, LEAST_FOR_PROOF),
            0..shortest.len(),
            |worker, place| {
                let mutant = shortest[place].2;
                let input = proofs.lock()[&mutant].clone();
                let smaller = prover.shrink(worker, mutant, &input);
                proofs
                    .lock()
                    .extend(smaller.map(|smaller| (mutant, smaller)));
                Ok(())
            },
        )?;
        confirm(&self.until(1.0, LEAST_FOR_PROOF), &slow)?;
        for (mutant, input) in proofs.into_inner() {
            report.mutants[mutant].status = Status::Uncaught;
            report.mutants[mutant].input = Some(String::from_utf8_lossy(&input).into_owned());
        }
        Ok(())
    }
}
