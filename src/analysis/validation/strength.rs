//! Which mistakes a corpus catches.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::finding::Finding;
use crate::base::content::Content;
use crate::model::config::Warning;
use crate::problem::Problem;
use crate::problem::roles::{Mistake, Mistakes};

pub struct Strength {
    pub scope: String,
    /// What the targets are, such as "known mistake".
    pub noun: &'static str,
    pub targets: Vec<Target>,
    pub unreached_bounds: Vec<&'static str>,
}

/// A mistake or a wrong solution that some case should catch.
pub struct Target {
    pub name: String,
    pub caught_by: Vec<Arc<str>>,
    /// The finding if no case catches it.
    complaint: Finding,
}

impl Target {
    pub(super) fn new(name: &str, path: &str, complaint: String) -> Self {
        Self {
            name: name.to_owned(),
            caught_by: Vec::new(),
            complaint: Finding::warning(Warning::UncaughtMistake, path.to_owned(), complaint),
        }
    }

    pub fn is_caught(&self) -> bool {
        !self.caught_by.is_empty()
    }
}

impl Strength {
    pub fn findings(&self) -> Vec<Finding> {
        let uncaught = self.targets.iter().filter(|target| !target.is_caught());
        uncaught.map(|target| target.complaint.clone()).collect()
    }
}

/// The indices of the mistakes that one case catches, and of the bounds that it reaches.
#[derive(Default)]
pub struct Catches {
    mistakes: Vec<usize>,
    bounds: Vec<usize>,
}

/// Tries inputs on the catalogue. Unless it is thorough, it skips what some input has caught.
pub struct Coverage<'a> {
    mistakes: &'a dyn Mistakes,
    caught: Vec<AtomicBool>,
    reached: Vec<AtomicBool>,
    is_thorough: bool,
}

impl<'a> Coverage<'a> {
    pub fn new(mistakes: &'a dyn Mistakes, is_thorough: bool) -> Self {
        let flags = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
        Self {
            mistakes,
            caught: flags(mistakes.catalogue().len()),
            reached: flags(mistakes.bounds().len()),
            is_thorough,
        }
    }

    pub fn try_input(&self, input: &Content) -> Catches {
        let is_open = self.is_thorough
            || self
                .caught
                .iter()
                .chain(&self.reached)
                .any(|flag| !flag.load(Relaxed));
        let input = input.in_memory().filter(|_| is_open);
        let Some(parsed) = input.and_then(|input| self.mistakes.parse(input)) else {
            return Catches::default();
        };
        Catches {
            mistakes: self.hits(&self.caught, |mistake| {
                parsed.effect(mistake).is_sure_failure()
            }),
            bounds: self.hits(&self.reached, |bound| parsed.reaches(bound)),
        }
    }

    fn hits(&self, flags: &[AtomicBool], is_hit: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut hits = Vec::new();
        for (index, flag) in flags.iter().enumerate() {
            if (self.is_thorough || !flag.load(Relaxed)) && is_hit(index) {
                flag.store(true, Relaxed);
                hits.push(index);
            }
        }
        hits
    }
}

/// `catches` has an item for each selected case.
pub fn of_catalogue<'a>(
    problem: &Problem,
    catches: impl Iterator<Item = &'a Catches>,
) -> Option<Strength> {
    let mistakes = problem.roles.mistakes.as_ref()?;
    let mut targets = Vec::new();
    for Mistake {
        name, behaviour, ..
    } in mistakes.catalogue()
    {
        let complaint = format!(
            "no case catches a solver that {behaviour} ({name}); add one, such as those that \
             `casecheck init` writes"
        );
        targets.push(Target::new(&name, &problem.scope, complaint));
    }
    let mut unreached: Vec<_> = mistakes.bounds().into_iter().map(Some).collect();
    for (case, catches) in problem.selected_cases().zip(catches) {
        for &mistake in &catches.mistakes {
            targets[mistake].caught_by.push(case.id.clone());
        }
        for &bound in &catches.bounds {
            unreached[bound] = None;
        }
    }
    Some(Strength {
        scope: problem.scope.clone(),
        noun: "known mistake",
        targets,
        unreached_bounds: unreached.into_iter().flatten().collect(),
    })
}
