//! Names the mistake, or the two, that explain all of a solution's answers, or says nothing.

mod behaviour;
mod hypothesis;
mod search;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use behaviour::Behaviour;
use hypothesis::Observation;
use search::HypothesisSearch;

use crate::analysis::harness::Harness;
use crate::judge::Judge;
use crate::judge::runner::Pool;
use crate::model::schema::Diagnosis;
use crate::problem::roles::{Mistake, ParsedInput};

/// Further inputs are tried for this long, each under at most the second limit.
const PATIENCE: Duration = Duration::from_secs(4);
const PROBE_TIME: Duration = Duration::from_secs(1);
/// A hypothesis is sought among this many inputs, and the others only check it.
const MOST_HELD: usize = 1000;

pub struct ObservedRun {
    pub input: Vec<u8>,
    pub behaviour: Behaviour,
}

pub struct Conclusion {
    indices: Vec<usize>,
    mistakes: Vec<Mistake>,
}

impl Conclusion {
    /// Returns one for each mistake. It states what was seen, and offers causes only as causes.
    pub fn diagnoses(&self, solution: &Arc<str>) -> Vec<Diagnosis> {
        let openings = match self.mistakes.len() {
            1 => vec![format!("{solution} behaves like a solver that")],
            _ => vec![
                format!("{solution} behaves like a solver with two faults. One is that it"),
                "The other fault is that it".to_owned(),
            ],
        };
        let diagnosis = |(mistake, opening): (&Mistake, String)| Diagnosis {
            solution: solution.clone(),
            mistake: mistake.name.clone(),
            message: format!(
                "{opening} {}. That can come from {}.",
                mistake.behaviour, mistake.causes
            ),
        };
        self.mistakes.iter().zip(openings).map(diagnosis).collect()
    }

    /// Returns where a lone mistake first matters on an input, if that is before its end.
    pub fn turning_point(&self, parsed: &dyn ParsedInput) -> Option<String> {
        let [mistake] = self.indices[..] else {
            return None;
        };
        Some(format!(
            "It first matters at {}.",
            parsed.turning_point(mistake)?
        ))
    }
}

/// The failures must come first among the `observations`.
pub fn diagnose(
    pool: &Pool,
    judge: &Judge,
    observations: impl IntoIterator<Item = ObservedRun>,
) -> Result<Option<Conclusion>> {
    let problem = judge.task.problem;
    let mistakes = problem.roles.mistakes.as_deref();
    let Some(mistakes) = mistakes.filter(|_| problem.has_one_answer()) else {
        return Ok(None);
    };
    let hurried = judge.with_time_limit(judge.limits.time.min(PROBE_TIME));
    let harness = Harness::new(pool.for_at_most(PATIENCE), hurried);
    let mut observations =
        observations
            .into_iter()
            .filter_map(|ObservedRun { input, behaviour }| {
                let parsed = mistakes.parse(&input)?;
                Some(Observation { parsed, behaviour })
            });
    let held: Vec<_> = observations.by_ref().take(MOST_HELD).collect();
    if held
        .iter()
        .all(|seen| seen.behaviour.prints(&seen.parsed.answer()))
    {
        return Ok(None);
    }
    let Some(mut hypothesis) = HypothesisSearch::new(mistakes, &harness, held).conclude()? else {
        return Ok(None);
    };
    if !observations.all(|observation| hypothesis.weigh(&observation)) {
        return Ok(None);
    }
    let room = hypothesis.room();
    let described = hypothesis
        .mistakes
        .iter()
        .map(|&index| mistakes.describe(index, &room));
    Ok(Some(Conclusion {
        mistakes: described.collect(),
        indices: hypothesis.mistakes,
    }))
}

#[cfg(test)]
mod tests;
