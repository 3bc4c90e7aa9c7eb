//! Lists a problem's solutions, and what is expected of each.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::gather::{Choice, ProblemKey};
use super::layers::Layers;
use super::scope::Scope;
use crate::base::files::paths;
use crate::base::text::{phrase, shell};
use crate::discover::package::Submission;
use crate::discover::scan::Scan;
use crate::discover::solution_folder;
use crate::exec::toolchain::Toolchain;
use crate::model::config::{Provenance, Settings};
use crate::model::corpus::{self, Case};
use crate::model::expectation::Expectation;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::{Origin, Problem, Rule, Solution, Solver};
use crate::snake::Snake;

struct Solutions<'a> {
    scan: &'a Scan,
    toolchain: &'a Toolchain,
    submissions: &'a [Submission],
    list: Vec<Solution>,
    omissions: Vec<Omission>,
}

/// `rule` is the one by which the cases are their sources'.
pub fn fill(
    problem: &mut Problem,
    key: &ProblemKey,
    rule: Option<Rule>,
    layers: &Layers,
    flags: &Settings,
    scope: &Scope,
) -> Result<()> {
    let submissions = layers
        .package
        .as_ref()
        .map_or(&[][..], |package| &package.submissions);
    let mut solutions = Solutions {
        scan: &scope.scan,
        toolchain: &problem.toolchain,
        submissions,
        list: Vec::new(),
        omissions: Vec::new(),
    };
    let mut settings_file = None;
    match &key.choice {
        Choice::Among(sources) => {
            let named =
                |path: &PathBuf| Solution::new(Solver::File(path.clone()), Origin::Flags(rule));
            solutions.list.extend(sources.iter().map(named));
        }
        Choice::Stated if flags.names_solutions() => {
            solutions.add_named(flags, &scope.here, Origin::Flags(None))?
        }
        Choice::Stated => {
            for Submission {
                path, expectation, ..
            } in submissions
            {
                solutions.offer(path, Origin::Package, Some(expectation.clone()));
            }
            settings_file = key.files.own_settings.as_ref();
        }
        Choice::Inherited(file) => settings_file = Some(file),
        Choice::Found {
            candidates,
            is_settled: true,
        } => {
            for path in candidates.iter() {
                solutions.offer(path, Origin::Found(rule.unwrap_or(Rule::Beside)), None);
            }
        }
        Choice::Found { candidates, .. } => solutions
            .omissions
            .push(unclear(&problem.cases, candidates)),
    }
    if let Some(path) = settings_file {
        let Settings {
            solution, command, ..
        } = scope.locator.read(path)?.own.clone();
        let named = Settings {
            solution,
            command,
            ..Settings::default()
        };
        if named.names_solutions() {
            solutions.add_named(&named, path.parent().unwrap_or(path), Origin::Settings)?;
        }
        if key.files.own_settings.as_ref() != Some(path) {
            problem.provenance.push(Provenance::of(path, &named));
        }
    }
    let Solutions {
        list, omissions, ..
    } = solutions;
    if list.is_empty() && omissions.is_empty() && !problem.cases.is_empty() {
        add_stand_in(problem, key);
    }
    // A submission that the settings name too keeps what is expected of it.
    let mut seen = HashSet::new();
    problem.solutions.extend(
        list.into_iter()
            .filter(|solution| seen.insert(solution.name.clone())),
    );
    problem.omissions.extend(
        omissions
            .into_iter()
            .map(|omission| omission.concerning(Concern::Solutions)),
    );
    add_submissions_roles(problem, submissions);
    problem.place_expectations()
}

/// Where there is no source at all, the built-in solver or the reference is judged.
fn add_stand_in(problem: &mut Problem, key: &ProblemKey) {
    let builtin = problem
        .kind
        .is_snake()
        .then(|| Solver::Builtin(Arc::new(Snake)));
    if let Some(solver) = builtin.or_else(|| problem.roles.reference.clone()) {
        return problem
            .solutions
            .push(Solution::new(solver, Origin::StandIn));
    }
    let folders: BTreeSet<_> = match key.files.describe_problem() {
        true => [paths::name(&key.folder)].into(),
        false => problem
            .selected_cases()
            .map(|case| case.group.to_string())
            .collect(),
    };
    for folder in folders {
        let remedy = format!(
            "name a source, as in `casecheck {} main.cpp`, use -s or -c",
            shell::quote(&folder)
        );
        let mut omission = Omission::of_name(
            Reason::NoSolution,
            folder,
            "holds cases, but no solution to judge",
            &remedy,
        );
        omission.message += problem.kind.fault_as_game();
        problem
            .omissions
            .push(omission.concerning(Concern::Solutions));
    }
}

/// A package's submissions give its answers and its time limit, whichever solutions are judged.
fn add_submissions_roles(problem: &mut Problem, submissions: &[Submission]) {
    for solution in problem
        .solutions
        .iter_mut()
        .filter(|own| own.expectation.is_none())
    {
        let own = submissions
            .iter()
            .find(|own| solution.solver.files() == [&*own.path]);
        solution.expectation = own.and_then(|own| own.expectation.when_named());
    }
    problem.submissions = submissions.iter().map(|own| own.path.clone()).collect();
    let accepted = submissions.iter().filter(|own| own.expectation.must_pass());
    problem.accepted = accepted.map(|own| own.path.clone()).collect();
    let is_timed = |own: &&Submission| {
        own.sets_time_limit
            || own
                .expectation
                .parts
                .iter()
                .any(|part| part.sets_time_limit)
    };
    let timed: Vec<_> = submissions
        .iter()
        .filter(is_timed)
        .filter(|_| problem.derivation.is_some())
        .collect();
    for own in timed
        .iter()
        .filter(|own| problem.toolchain.obstacle(&own.path).is_none())
    {
        problem.timed.push(Solution {
            expectation: Some(own.expectation.clone()),
            sets_time_limit: own.sets_time_limit,
            ..Solution::new(Solver::File(own.path.clone()), Origin::Package)
        });
    }
    if problem.timed.is_empty() && !timed.is_empty() {
        let fault = "states no time limit, and none of the submissions that it follows from can be built here";
        let omission = Omission::new(
            Reason::NotInstalled,
            &problem.folder,
            fault,
            "give one with -t",
        );
        problem
            .omissions
            .push(omission.concerning(Concern::Verdicts));
    }
}

impl Solutions<'_> {
    /// Adds the ones that flags or a settings file name. Their shell lines run in `folder`.
    fn add_named(&mut self, settings: &Settings, folder: &Path, origin: Origin) -> Result<()> {
        let before = self.list.len();
        for path in settings.solutions() {
            if path.is_dir() {
                self.add_below(path, origin)?;
            } else {
                self.list
                    .push(Solution::new(Solver::File(path.clone()), origin));
            }
        }
        for line in settings.command.iter().flatten() {
            if line.trim().is_empty() {
                bail!("a command is empty; give the shell line that runs the solution");
            }
            let solver = Solver::Command {
                line: line.clone(),
                folder: folder.to_owned(),
            };
            self.list.push(Solution::new(solver, origin));
        }
        if self.list.len() == before && self.omissions.is_empty() {
            bail!(
                "the settings in {} list no solution; name one, or remove the empty list",
                paths::name(folder)
            );
        }
        Ok(())
    }

    /// Adds a solution that was not named by itself, unless it cannot be built here.
    fn offer(&mut self, path: &Path, origin: Origin, expectation: Option<Expectation>) {
        match self.toolchain.obstacle(path) {
            Some(omission) => self.omissions.push(omission),
            None => self.list.push(Solution {
                expectation,
                ..Solution::new(Solver::File(path.to_owned()), origin)
            }),
        }
    }

    fn add_below(&mut self, folder: &Path, origin: Origin) -> Result<()> {
        let found = solution_folder::list(folder, self.scan, self.toolchain, self.submissions)?;
        let before = self.list.len();
        self.omissions.extend(found.omissions);
        for (path, expectation) in found.solutions {
            self.offer(&path, origin, expectation);
        }
        self.list[before..].sort_by(|left, right| corpus::natural(&left.name, &right.name));
        Ok(())
    }
}

/// Returns the omission for cases whose solution could be any of several sources.
fn unclear(cases: &[Case], candidates: &[PathBuf]) -> Omission {
    let names = corpus::sorted_names(candidates);
    let fault = format!(
        "is not judged on {}, whose solution could be any of {}",
        phrase::listed(cases.iter().map(|case| &*case.id)),
        phrase::listed(&names),
    );
    let remedy = format!(
        "name it, as in `casecheck {}`, list those to judge as `solution` in casecheck.toml",
        shell::quote(&names[0])
    );
    Omission::of_name(Reason::UnclearSolution, names[0].clone(), fault, &remedy)
}
