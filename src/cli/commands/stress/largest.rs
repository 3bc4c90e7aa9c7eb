//! `casecheck stress --largest`: is it fast enough?

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::showing;
use crate::analysis::stress::{self, Measurement, Stress};
use crate::base::cancel;
use crate::base::limits::Usage;
use crate::base::text::{escape, phrase};
use crate::base::verdict::Verdict;
use crate::model::note::Note;
use crate::problem::roles::Description;
use crate::report::terminal::Console;
use crate::report::terminal::style::{BAD, GOOD, paint};

fn time(usage: Usage) -> Duration {
    usage.cpu.unwrap_or(usage.wall)
}

/// Gives the first run that failed, or else the slowest.
pub fn measure(
    console: Console,
    stress: &Stress,
    name: &Arc<str>,
    description: &dyn Description,
    seed: u64,
) -> Result<Option<Measurement>> {
    let mut worst: Option<Measurement> = None;
    let mut hungriest = None;
    let missing = stress::measure_largest(stress, description, seed, |measurement| {
        let Measurement { shape, run } = &measurement;
        let usage = run.judgement.usage();
        let memory = usage.memory.map(phrase::mebibytes).unwrap_or_default();
        console.aside(&format!(
            "{shape:<24}{:>9}{memory:>12}   {}",
            phrase::duration(time(usage)),
            showing::size(run.input())
        ));
        hungriest = hungriest
            .take()
            .max(usage.memory.map(|memory| (memory, shape.clone())));
        let has_passed = run.judgement.verdict() == Verdict::Ac;
        if !has_passed
            || worst
                .as_ref()
                .is_none_or(|worst| time(worst.run.judgement.usage()) < time(usage))
        {
            worst = Some(measurement);
        }
        Ok(has_passed && !cancel::is_interrupted())
    })?;
    if !missing.is_empty() {
        let message = format!(
            "no valid input was found of these shapes: {}",
            phrase::listed(missing)
        );
        stress
            .judge
            .task
            .notes
            .add(Note::new("shapes-not-made", message));
    }
    let Some(Measurement { shape, run }) = &worst else {
        return Ok(None);
    };

    showing::failure(console, stress, name, run, shape)?;
    let limits = stress.judge.limits;
    let slowest = phrase::duration(time(run.judgement.usage()));
    let mut figures = format!("{slowest} of {} ({shape})", phrase::duration(limits.time));
    if let Some((memory, shape)) = hungriest {
        figures += &format!(
            ", {} of {} ({shape})",
            phrase::mebibytes(memory),
            phrase::mebibytes(limits.memory)
        );
    }
    let outcome = match run.judgement.verdict() {
        Verdict::Ac => paint(GOOD, "within the limits".to_owned()),
        verdict => paint(BAD, verdict.to_string()),
    };
    console.print(&format!(
        " {}: {outcome}; at worst {figures}\n",
        escape::visible(&**name)
    ));
    Ok(worst)
}
