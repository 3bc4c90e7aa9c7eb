//! A problem as it is judged in one command.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::referees::Referees;
use crate::base::limits::Limits;
use crate::exec::process::Worker;
use crate::model::note::Notes;
use crate::problem::Problem;

pub struct Task<'a> {
    pub problem: &'a Problem,
    /// The problem's own limits, unless the time limit had to be derived.
    pub limits: Limits,
    pub notes: &'a Notes,
    referees: OnceLock<Result<Referees, String>>,
}

impl<'a> Task<'a> {
    pub fn new(problem: &'a Problem, notes: &'a Notes) -> Self {
        Self {
            problem,
            limits: problem.limits,
            notes,
            referees: OnceLock::new(),
        }
    }

    /// The first worker to need the referees builds them, and the others wait for it.
    pub fn referees(&self, worker: &mut Worker) -> Result<&Referees> {
        let build = || Referees::build(self.problem, worker).map_err(|error| format!("{error:#}"));
        self.referees
            .get_or_init(build)
            .as_ref()
            .map_err(|error| anyhow!("{error}"))
    }
}
