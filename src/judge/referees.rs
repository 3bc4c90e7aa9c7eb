//! All that rules on a problem's outputs: its checkers and its interactor, or else the comparison.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::referee::{Referee, RefereeRole};
use super::ruling::{Feedback, Ruling};
use super::trial::Trial;
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::{Status, Worker};
use crate::model::compare::ComparisonResult;
use crate::problem::Problem;

const JUNK: &[u8] = b"-7340033 casecheck-junk\n-7340033 ?\n";

pub struct Referees {
    /// All of these must accept.
    pub checkers: Vec<Referee>,
    pub interactor: Option<Referee>,
    /// Whether the checker or the interactor alone gives the verdict, in a protocol that nobody named.
    needs_junk_test: bool,
    needs_answers: bool,
}

impl Referees {
    pub fn build(problem: &Problem, worker: &mut Worker) -> Result<Self> {
        let mut build = |role, path: &PathBuf| Referee::build(problem, role, path, worker);
        let checkers = problem
            .checker
            .iter()
            .chain(&problem.judging.further_checkers);
        let referees = Self {
            checkers: checkers
                .map(|path| build(RefereeRole::Checker, path))
                .collect::<Result<_>>()?,
            interactor: problem
                .interactor
                .as_ref()
                .map(|path| build(RefereeRole::Interactor, path))
                .transpose()?,
            needs_junk_test: problem.checker.is_some() != problem.interactor.is_some()
                && problem.protocol.is_none()
                && problem.objective.is_none(),
            needs_answers: problem.needs_answers(),
        };
        if referees.needs_junk_test {
            let mut answered = problem
                .cases
                .iter()
                .filter(|case| case.has_answer || problem.interactor.is_some());
            if let Some((case, contents)) =
                answered.find_map(|case| Some((case, case.open().ok()?)))
            {
                referees.try_junk(worker, Trial::of(&contents, problem.rules.of(case)))?;
            }
        }
        Ok(referees)
    }

    /// Fails if a referee whose protocol is only assumed accepts junk. A CMS checker would, since
    /// it always exits with 0.
    pub fn try_junk(&self, worker: &mut Worker, trial: Trial) -> Result<()> {
        let junk = Content::Memory(JUNK.into());
        let (role, referee, run) = match (&self.interactor, self.checkers.first()) {
            _ if !self.needs_junk_test => return Ok(()),
            (Some(interactor), _) => (
                "interactor",
                interactor,
                interactor.listen_to(worker, trial, &junk)?,
            ),
            (_, Some(checker)) => ("checker", checker, checker.check(worker, trial, &junk)?.1),
            (None, None) => return Ok(()),
        };
        if run.status == Status::SUCCESS {
            bail!(
                "the {role} {} accepts junk when it is read as testlib's, so it would pass \
                 everything; make it exit with 1 to reject, or name its protocol with --protocol \
                 cms, kattis, oj or testlib",
                referee.program.name
            );
        }
        Ok(())
    }

    /// Returns the first checker's ruling on an output, and what it printed.
    pub fn check_and_print(
        &self,
        worker: &mut Worker,
        trial: Trial,
        output: &Content,
    ) -> Result<(Ruling, Content)> {
        let checker = self
            .checkers
            .first()
            .context("two runs need a checker or an interactor")?;
        let (ruling, run) = checker.check(worker, trial, output)?;
        Ok((ruling, run.output))
    }

    /// Rules on an output, by the checkers or else by comparing it with the answer.
    pub fn check(&self, worker: &mut Worker, trial: Trial, output: &Content) -> Result<Ruling> {
        match (&self.checkers[..], trial.answer) {
            ([_, ..], answer) if answer.is_some() || !self.needs_answers => {
                let mut ruling = Ruling::ACCEPTED;
                for checker in &self.checkers {
                    ruling = checker.check_against_jury(worker, trial, output)?;
                    if ruling.verdict != Verdict::Ac {
                        break;
                    }
                }
                Ok(ruling)
            }
            (_, Some(answer)) => Ok(match trial.rules.comparison.compare(answer, output)? {
                ComparisonResult::Matches => Ruling::ACCEPTED,
                ComparisonResult::MatchesLoosely => Ruling::new(Verdict::Ac, Feedback::LooseMatch),
                ComparisonResult::Differs(difference) => {
                    Ruling::new(Verdict::Wa, Feedback::Difference(Box::new(difference)))
                }
            }),
            (_, None) => Ok(Ruling::new(Verdict::Bad, Feedback::NoAnswer(None))),
        }
    }
}
