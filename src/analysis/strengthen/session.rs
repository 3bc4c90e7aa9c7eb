//! Takes one problem from its mutants to its new cases, within the time.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::inputs::{self, Candidate};
use super::mutants::Mutants;
use super::new_cases::CaseMaker;
use super::proof::Prover;
use super::report::{MutantReport, Status, StrengthReport};
use super::selection::Selection;
use super::table::Table;
use crate::analysis::harness::Harness;
use crate::analysis::mutation::Language;
use crate::analysis::stress;
use crate::base::cancel::{self, Cancelled};
use crate::base::text::phrase;
use crate::inputs::InputFormat;
use crate::judge::runner::Pool;
use crate::judge::{JudgeOptions, Task};
use crate::model::note::Note;
use crate::problem::roles::Description;

/// The shares of the duration by whose end each step is over. The rest is for proving.
const FOR_DRAWING: f64 = 0.3;
const FOR_ORDINARY: f64 = 0.7;
const FOR_CAUGHT: f64 = 0.75;
const FOR_FULL_SIZE: f64 = 0.85;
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
        let maker = CaseMaker {
            problem: harness.problem(),
            mutants,
            candidates: &candidates,
        };
        if options.save.is_some() {
            maker.select(
                &mut selection,
                self.description,
                ordinary,
                options.most_cases,
            )?;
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
        tell(Progress::Step("shrinking the inputs that show a gap", None));
        let prover = Prover {
            harness,
            mutants,
            candidates: &candidates,
        };
        prover.prove(&mut report, &table, |share| {
            self.until(share, LEAST_FOR_PROOF)
        })?;
        if cancel::is_interrupted() {
            return Err(Cancelled.into());
        }
        self.check_evidence(&report, &table, tried, ordinary)?;
        if let Some(folder) = &options.save {
            report.added = maker.save(folder, &selection)?;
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
}
