//! Runs the tests that a package has for its own validators and its checker.

use anyhow::{Result, anyhow};

use super::case::Inspector;
use super::finding::Finding;
use crate::analysis::detail;
use crate::base::content::Content;
use crate::base::files::read;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::model::corpus::Maker;
use crate::problem::{Demand, Passes, Probe};

/// Returns a finding if the test fails.
pub fn check(
    inspector: &Inspector,
    worker: &mut Worker,
    Probe { case, demand }: &Probe,
) -> Result<Option<Finding>> {
    let problem = inspector.problem;
    let contents = case.open().map_err(|reason| anyhow!(reason))?;
    let trial = Trial::of(&contents, problem.rules.of(case));
    // A validator that was not run may be the one that rejects.
    let has_all_validators = !problem.roles.lacks_validators;
    let complaint = match demand {
        Demand::ValidInput => {
            let findings = inspector.check_input(worker, case, trial)?;
            findings
                .first()
                .map(|finding| format!("this input is meant to be valid, but {}", finding.message))
        }
        Demand::InvalidInput => {
            let is_missed =
                inspector.check_input(worker, case, trial)?.is_empty() && has_all_validators;
            is_missed.then(|| {
                "this input is meant to be invalid, and no validator rejects it; fix one".to_owned()
            })
        }
        Demand::ValidAnswer => {
            let findings = inspector.validate_answer(worker, case, trial)?;
            findings
                .first()
                .map(|finding| format!("its answer is meant to be valid, but {}", finding.message))
        }
        Demand::InvalidAnswer => {
            let is_missed = inspector.validate_answer(worker, case, trial)?.is_empty()
                && has_all_validators
                && !is_rejected_as_output(inspector, worker, trial)?;
            is_missed.then(|| {
                "its answer is meant to be invalid, and no validator rejects it; fix one".to_owned()
            })
        }
        // What such a solution prints is not what the checker reads.
        _ if problem.judging.passes != Passes::One
            || (problem.interactor.is_some() && problem.checker.is_none()) =>
        {
            None
        }
        Demand::Accepted(output) => {
            let ruling = inspector.referees.check(worker, trial, &content(output)?)?;
            let said = format!("{} {}", ruling.verdict, detail::referees_headline(&ruling));
            (ruling.verdict != Verdict::Ac).then(|| {
                format!(
                    "its output is meant to pass, and gets {}; fix that output or the checker",
                    said.trim_end()
                )
            })
        }
        Demand::Rejected(output) => {
            let ruling = inspector.referees.check(worker, trial, &content(output)?)?;
            let outcome = match ruling.verdict {
                Verdict::Ac => Some("passes"),
                Verdict::Je => Some("breaks the checker"),
                _ => None,
            };
            outcome.map(|outcome| {
                format!("its output is meant to fail, and {outcome}; fix the checker")
            })
        }
    };
    Ok(complaint.map(|message| Finding::error("failed-self-test", case.input.name(), message)))
}

fn is_rejected_as_output(inspector: &Inspector, worker: &mut Worker, trial: Trial) -> Result<bool> {
    let Some(answer) = trial.answer.filter(|_| inspector.problem.checker.is_some()) else {
        return Ok(false);
    };
    Ok(inspector.referees.check(worker, trial, answer)?.verdict != Verdict::Ac)
}

fn content(output: &Maker) -> Result<Content> {
    Ok(Content::Memory(match output {
        Maker::Text(text) => text.clone().into_bytes(),
        other => other
            .file()
            .map(read::document)
            .transpose()?
            .unwrap_or_default(),
    }))
}
