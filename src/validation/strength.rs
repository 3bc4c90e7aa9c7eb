//! Which mistakes a corpus catches.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};

use super::Finding;
use super::case::Inspection;
use crate::config::Warning;
use crate::explain::Evidence;
use crate::judge::Task;
use crate::plan::Problem;
use crate::roles::{Mistakes, Study};
use crate::runner::{Job, Pool, Runner};
use crate::snake::{Instance, Snake};
use crate::verdict::Verdict;

pub struct Strength {
    pub scope: String,
    /// Such as "known mistake".
    pub noun: &'static str,
    pub mistakes: Vec<Quarry>,
    pub unreached_bounds: Vec<&'static str>,
}

pub struct Quarry {
    pub name: String,
    /// What to say if no case catches it, and at which path.
    complaint: (Option<String>, String),
    pub caught_by: Vec<Arc<str>>,
}

impl Strength {
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.mistakes
            .iter()
            .filter(|mistake| mistake.caught_by.is_empty())
            .map(
                |Quarry {
                     complaint: (path, message),
                     ..
                 }| {
                    Finding::warning(
                        Warning::UncaughtMistake,
                        path.clone().unwrap_or_else(|| self.scope.clone()),
                        message.clone(),
                    )
                },
            )
    }
}

/// The indices of the mistakes that one case catches, and of the bounds that it reaches.
pub struct Catches {
    mistakes: Vec<usize>,
    bounds: Vec<usize>,
}

/// Tries cases on the catalogue. Unless it is thorough, it skips what some case has caught already.
pub struct Witness {
    mistakes: Vec<AtomicBool>,
    bounds: Vec<AtomicBool>,
    is_thorough: bool,
}

impl Witness {
    pub fn new(is_thorough: bool) -> Self {
        let flags = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
        Self {
            mistakes: flags(Snake.catalogue().len()),
            bounds: flags(Snake.bounds().len()),
            is_thorough,
        }
    }

    pub fn hear(&self, instance: &Instance) -> Catches {
        let hits = |flags: &[AtomicBool], is_hit: &dyn Fn(usize) -> bool| {
            let open =
                (0..flags.len()).filter(|&index| self.is_thorough || !flags[index].load(Relaxed));
            open.filter(|&index| is_hit(index))
                .inspect(|&index| flags[index].store(true, Relaxed))
                .collect()
        };
        Catches {
            mistakes: hits(&self.mistakes, &|mistake| {
                instance.effect(mistake).is_sure_failure()
            }),
            bounds: hits(&self.bounds, &|bound| instance.reaches(bound)),
        }
    }
}

pub fn of_catalogue(suite: &Problem, inspections: &[Inspection]) -> Option<Strength> {
    let quarry = |mistake: crate::roles::Mistake| {
        let message = format!(
            "no case catches a solver that {} ({}); add one, such as those that `casecheck init` writes",
            mistake.behaviour, mistake.name
        );
        Quarry {
            name: mistake.name.to_owned(),
            complaint: (None, message),
            caught_by: Vec::new(),
        }
    };
    let mut mistakes: Vec<_> = Snake.catalogue().into_iter().map(quarry).collect();
    let mut bounds: Vec<_> = Snake.bounds().into_iter().map(Some).collect();
    for (&case, catches) in suite
        .selected
        .iter()
        .zip(inspections)
        .filter_map(|(case, seen)| Some((case, seen.catches.as_ref()?)))
    {
        catches.mistakes.iter().for_each(|&mistake| {
            mistakes[mistake]
                .caught_by
                .push(suite.cases[case].id.clone())
        });
        catches
            .bounds
            .iter()
            .for_each(|&bound| bounds[bound] = None);
    }
    let unreached_bounds = bounds.into_iter().flatten().collect();
    (suite.roles.mistakes.is_some()).then(|| Strength {
        scope: suite.scope.clone(),
        noun: "known mistake",
        mistakes,
        unreached_bounds,
    })
}

/// For the solutions on the command line, other than those that are filed as accepted.
pub fn of_wrong_solutions(pool: &Pool, contest: &Task) -> Result<Option<Strength>> {
    let suite = contest.problem;
    if suite.solutions.is_empty() {
        return Ok(None);
    }
    let mut entrants = suite.solutions.clone();
    entrants.retain(|entrant| {
        entrant
            .expectation
            .as_ref()
            .is_none_or(|expectation| !expectation.required.is_empty())
    });
    let entries: Vec<_> = entrants
        .iter()
        .map(|entrant| Job::new(contest, entrant, suite.selected.clone()))
        .collect();
    let quarry = |entry: &Job| {
        let name = entry.solution.name.to_string();
        let message = format!("no case catches {name}; `casecheck stress` can search for one");
        Quarry {
            complaint: (Some(name.clone()), message),
            name,
            caught_by: Vec::new(),
        }
    };
    let mut mistakes: Vec<_> = entries.iter().map(quarry).collect();
    let mut void = None;
    let errors = Runner {
        pool,
        jobs: &entries,
        options: Default::default(),
    }
    .run(
        |_, judge, judged| {
            Ok((
                judged.case.id.clone(),
                judged.judgement.verdict(),
                Evidence::of(judge, &judged).explain()?.message,
            ))
        },
        |_| false,
        |entry, (case, verdict, message)| match verdict {
            Verdict::Ac | Verdict::Bad => {}
            Verdict::Ce | Verdict::Je => {
                _ = void.get_or_insert(format!(
                    "{} got {verdict}: {}",
                    mistakes[entry].name, message
                ))
            }
            _ => mistakes[entry].caught_by.push(case),
        },
    );
    if let Some(error) = errors.into_iter().chain(void).next() {
        bail!("cannot tell which wrong solutions are caught: {error}");
    }
    Ok(Some(Strength {
        scope: suite.scope.clone(),
        noun: "wrong solution",
        mistakes,
        unreached_bounds: Vec::new(),
    }))
}
