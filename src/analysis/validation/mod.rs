//! Checks a corpus itself: its files, its answers and its strength.

mod case;
mod checker;
mod finding;
mod format;
mod probes;
mod relations;
mod strength;
mod submissions;
mod time_range;

use std::collections::HashSet;

use anyhow::Result;

use case::Inspector;
pub use case::ValidationOptions;
pub use finding::Finding;
pub use strength::Strength;
use time_range::TimeRange;

use crate::base::cancel;
use crate::base::files::paths;
use crate::base::verdict::Level;
use crate::discover::plan::Plan;
use crate::judge::runner::Pool;
use crate::judge::{Task, generated_tests};
use crate::model::config::Warning;
use crate::model::note::{Note, Notes};
use crate::model::omission::{Concern, Omission};
use crate::problem::{Problem, ProblemKind, UnknownKey};

/// What has been found in the problems so far.
#[derive(Default)]
pub struct Validation {
    pub cases: usize,
    pub findings: Vec<Finding>,
    pub omissions: Vec<Omission>,
    /// `--fix` rewrote these files.
    pub fixed: Vec<String>,
    pub strengths: Vec<Strength>,
    pub time_ranges: Vec<TimeRange>,
}

impl Validation {
    pub fn count(&self, level: Level) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    }

    /// Solutions are tried only if the command line names them or something is expected of them,
    /// so only then do their omissions count. All others count as in a run.
    pub fn add_omissions(&mut self, plan: &Plan, has_solutions: bool) {
        let mut work = vec![Concern::Validation, Concern::Helpers, Concern::Verdicts];
        work.extend(has_solutions.then_some(Concern::Solutions));
        self.omissions = plan.omissions(&work);
        let has_expectations = |problem: &&Problem| {
            problem.package_root.is_some() || !submissions::tried(problem).is_empty()
        };
        let problems = Vec::from_iter(plan.selected_problems().filter(has_expectations));
        let roots =
            HashSet::<_>::from_iter(problems.iter().flat_map(|own| own.package_root.as_deref()));
        let mut of_solutions = plan.omissions(&[Concern::Solutions]);
        of_solutions.retain(|own| own.file.ancestors().any(|above| roots.contains(above)));
        of_solutions.extend(problems.iter().flat_map(|own| own.omissions.clone()));
        of_solutions.retain(|own| own.concern == Concern::Solutions);
        self.omissions.append(&mut of_solutions);
        let orphans = plan.omissions(&[Concern::Orphans]).into_iter();
        for orphan in
            orphans.filter(|omission| omission.concern == Concern::Orphans && !omission.allowed)
        {
            let message = "this answer has no input; add the input, or remove it".to_owned();
            self.findings
                .push(Finding::error("missing-input", orphan.path, message));
        }
    }

    /// Returns the errors of the problems that could not be checked.
    pub fn check_all(
        &mut self,
        pool: &Pool,
        plan: &Plan,
        notes: &Notes,
        options: ValidationOptions,
    ) -> Vec<String> {
        let mut errors = plan.errors.clone();
        for problem in plan
            .selected_problems()
            .take_while(|_| !cancel::is_interrupted())
        {
            if problem
                .refusal
                .as_ref()
                .is_some_and(|refusal| refusal.concerns(&[]))
            {
                continue;
            }
            if let ProblemKind::Unknown(fault) = &problem.kind {
                errors.push(format!(
                "{} holds cases, but nothing describes their problem; give --input-format, --reference or \
                 --validator, or --problem none{fault}",
                problem.name
            ));
            } else if let Err(error) = self.check(pool, &Task::new(problem, notes), options) {
                errors.push(format!("{error:#}"));
            }
        }
        errors
    }

    fn check(&mut self, pool: &Pool, task: &Task, options: ValidationOptions) -> Result<()> {
        let problem = task.problem;
        let earlier_errors = self.count(Level::Error);
        let tried = problem.probes.iter().map(|probe| &probe.case);
        generated_tests::make(pool, task, problem.selected_cases().chain(tried))?;
        let inspector = pool.with_worker(|worker| Inspector::new(task, options, worker))?;
        let mut inspections = pool.map(problem.selected.len(), |worker, position| {
            inspector.inspect(worker, &problem.cases[problem.selected[position]])
        })?;
        for inspection in &mut inspections {
            self.add(problem, std::mem::take(&mut inspection.findings));
            self.fixed.append(&mut inspection.fixed);
        }
        let of_probes = pool.map(problem.probes.len(), |worker, index| {
            probes::check(&inspector, worker, &problem.probes[index])
        })?;
        let mut seen = HashSet::new();
        let mut of_probes = Vec::from_iter(of_probes.into_iter().flatten());
        of_probes.retain(|own| seen.insert((own.path.clone(), own.message.clone())));
        self.add(problem, of_probes);
        let digests = inspections.iter().map(|inspection| inspection.digest);
        self.add(problem, relations::duplicates(problem, digests)?);
        self.add(problem, relations::name_clashes(problem));
        let unknown_keys = problem.unknown_keys.iter().cloned();
        let finding =
            |key: UnknownKey| Finding::warning(Warning::UnknownKey, key.file, key.complaint);
        self.add(problem, unknown_keys.map(finding).collect());

        self.add(problem, Vec::from_iter(lack_of_validator(problem)));

        let catches = inspections.iter().map(|inspection| &inspection.catches);
        let of_catalogue = strength::of_catalogue(problem, catches);
        let mut unreached = Vec::from_iter(
            of_catalogue
                .iter()
                .flat_map(|own| &own.unreached_bounds)
                .map(ToString::to_string),
        );
        self.add(problem, checker::check(pool, task)?);
        // A submission may do anything with a case that is broken.
        let is_sound = self.count(Level::Error) == earlier_errors
            || problem.solutions_from_flags().next().is_some();
        let submissions = is_sound
            .then(|| submissions::check(pool, task, options.is_thorough))
            .transpose()?
            .unwrap_or_default();
        self.add(problem, submissions.findings);
        if let Some(range) = submissions.time_range {
            self.add(problem, range.findings());
            self.time_ranges.push(range);
        }
        for strength in of_catalogue.into_iter().chain(submissions.strength) {
            self.add(problem, strength.findings());
            self.strengths.push(strength);
        }
        unreached.extend(
            problem
                .roles
                .description
                .iter()
                .flat_map(|known| known.unreached_bounds()),
        );
        if !unreached.is_empty() {
            let (scope, bounds) = (&problem.scope, unreached.join("; "));
            let message = format!("no case in {scope} reaches these bounds: {bounds}");
            task.notes.add(Note::new("unreached-bounds", message));
        }
        self.cases += problem.selected.len();
        Ok(())
    }

    fn add(&mut self, problem: &Problem, mut findings: Vec<Finding>) {
        let is_allowed = |warning| problem.allowed.iter().any(|allowed| allowed.is(warning));
        findings.retain(|finding| !finding.warning.is_some_and(is_allowed));
        self.findings.append(&mut findings);
    }
}

/// A validator that cannot be run has an omission instead.
fn lack_of_validator(problem: &Problem) -> Option<Finding> {
    let root = problem.package_root.as_ref()?;
    let message =
        "nothing checks the inputs of this package; add a validator, or give --input-format";
    (problem.roles.validators.is_empty() && !problem.roles.lacks_validators)
        .then(|| Finding::warning(Warning::NoValidator, paths::name(root), message.to_owned()))
}
