//! Validates all the problems of a plan.

use super::Validation;
use super::case::ValidationOptions;
use super::finding::Finding;
use crate::base::cancel;
use crate::discover::plan::Plan;
use crate::judge::Task;
use crate::judge::runner::Pool;
use crate::model::note::Notes;
use crate::model::omission::Concern;
use crate::problem::ProblemKind;

impl Validation {
    /// Of the solutions, only those on the command line are tried, so only then do their omissions count.
    pub fn add_omissions(&mut self, plan: &Plan, has_solutions: bool) {
        let work = [Concern::Validation].into_iter().chain(
            [Concern::Solutions, Concern::Verdicts]
                .into_iter()
                .filter(|_| has_solutions),
        );
        self.omissions = plan.omissions(&Vec::from_iter(work));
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
}
