//! Where the command line names no solution, finds those that were met and are not judged.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::gather::{Choice, ProblemKey};
use super::scope::Scope;
use super::survey::Survey;
use crate::base::files::mounts::original;
use crate::base::files::paths;
use crate::discover::scan::{self, Name, Source, SourceRole};
use crate::discover::{package_strays, pairing};
use crate::model::config::Settings;
use crate::model::corpus::{self, Case};
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::{Origin, Problem, Rule, Solution, Solver};

/// `keys` are those of all the problems, broken or not. A source in `known` is not listed again.
pub fn find(
    scope: &Scope,
    survey: &Survey,
    keys: &[ProblemKey],
    problems: &[Problem],
    known: &[Omission],
) -> Vec<Omission> {
    let candidates = keys.iter().flat_map(|key| key.choice.candidates());
    let mut accounted: HashSet<_> = candidates.cloned().collect();
    let is_repository = !scope.has_default_folder || !accounted.is_empty();
    accounted.extend(problems.iter().flat_map(Problem::programs));
    let of_problems = problems.iter().flat_map(|problem| &problem.omissions);
    let of_problems = of_problems.filter(|own| own.concerns(&Concern::OF_A_RUN));
    accounted.extend(of_problems.chain(known).map(|own| own.file.clone()));
    let mut found = hidden_solutions(scope, keys);
    for (source, folder) in second_solutions(survey, keys, problems, &accounted) {
        let fault = format!(
            "may be another solution for the problem in `{folder}`, and is not judged there"
        );
        let remedy = "move it beside the other, list both as `solution` in casecheck.toml";
        let omission = Omission::new(Reason::UnclearSolution, source, fault, remedy);
        found.extend(scope.reaches(source).then_some(omission));
        accounted.insert(source.clone());
    }
    let mut add = |source: &Source, reason, fault: &str, remedy: &str| {
        if accounted.insert(source.path.clone()) {
            found.push(Omission::new(reason, &source.path, fault, remedy));
        }
    };
    for problem in problems {
        let fault = format!(
            "may be the solution for {}, and is not judged",
            problem.name
        );
        for source in passed_over(survey, problem) {
            add(source, Reason::UnclearSolution, &fault, "name the solution");
        }
        let fault = "lies in a package, and is not among its submissions";
        let is_its_own = |folder: &Path| {
            let files = scope.files_for(folder);
            files.package().map(|own| &own.root) == problem.package_root.as_ref()
        };
        let mut strays = package_strays::sources(problem, &scope.scan, is_its_own);
        strays.retain(|(source, _)| scope.reaches(&source.path));
        for (source, reason) in strays {
            add(&source, reason, fault, "name it, move it among them");
        }
    }
    for (source, fault) in near_misses(survey, problems) {
        add(source, Reason::UnclearSolution, &fault, "name it");
    }
    let fault = "seems to be a test, a helper, a part of another program, or an old or wrong solution, so it is not judged";
    for source in problems.iter().flat_map(|own| other_tries(survey, own)) {
        add(source, Reason::PassedOver, fault, "name it");
    }
    let with_cases: HashSet<_> = keys.iter().map(|key| &*key.folder).collect();
    let names_source = |own: &Solution| {
        own.origin == Origin::Settings
            && matches!(&own.solver, Solver::File(path) if scan::is_source(path))
    };
    let taken_over = problems.iter().filter(|own| {
        pairing::is_folder_of_cases(&own.folder) && own.solutions.iter().any(names_source)
    });
    let taken_over = HashSet::<_>::from_iter(taken_over.flat_map(|own| own.folder.parent()));
    for (home, sources) in &survey.homes {
        let files = scope.files_for(home);
        let is_replaced =
            files.manifest.is_some() || scope.locator.states(&files, Settings::names_solutions);
        for source in sources
            .iter()
            .filter(|source| source.role == SourceRole::Solution)
        {
            // Cases in a default folder may be those of a larger project, whose own sources solve nothing.
            let is_near = home.ancestors().take(2).any(|own| own == scope.here)
                && source.name.is_main_of(home);
            let is_open = !is_replaced && scope.reaches(&source.path);
            let namesake = source.path.with_extension("");
            let is_hidden = with_cases.contains(&*namesake)
                || (taken_over.contains(&**home) && source.name.is_main_of(home));
            if is_open && is_hidden {
                let fault = "is not judged, since the folder of its cases has another solution";
                add(source, Reason::HiddenSolution, fault, "name it");
            } else if is_open && (is_repository || is_near) {
                add(source, Reason::NoCases, "has no cases", "add some");
            }
        }
    }
    let of_solutions = |omission: Omission| omission.concerning(Concern::Solutions);
    found.into_iter().map(of_solutions).collect()
}

/// Lists the sources that may solve the problem of a folder above, each with that folder's name. The tests
/// that an editor keeps for a source do not make it a problem of its own.
fn second_solutions<'a>(
    survey: &'a Survey,
    keys: &'a [ProblemKey],
    problems: &[Problem],
    accounted: &HashSet<PathBuf>,
) -> Vec<(&'a PathBuf, String)> {
    let folders = |key: &'a ProblemKey| {
        let sources = key.choice.candidates().iter();
        sources.flat_map(|source| [&*key.folder, scan::home(source)])
    };
    let solved = HashSet::<_>::from_iter(keys.iter().flat_map(folders));
    let is_stored = |case: &Case| original(&case.input.path()) == case.input.path();
    let stored = || {
        problems
            .iter()
            .filter(|own| own.cases.iter().all(is_stored))
    };
    let with_stored = HashSet::<_>::from_iter(stored().map(|own| &*own.folder));
    let mut only_saved = HashSet::<_>::from_iter(problems.iter().flat_map(Problem::programs));
    for program in stored().flat_map(Problem::programs) {
        only_saved.remove(&program);
    }
    let second = |source: &'a Source| {
        let mut above = survey.ownership.problems_above(source);
        let folder = above.find(|folder| solved.contains(folder))?;
        let is_unjudged = !accounted.contains(&source.path)
            || (only_saved.contains(&source.path) && with_stored.contains(folder));
        is_unjudged.then(|| (&source.path, paths::name(folder)))
    };
    survey.homes.values().flatten().filter_map(second).collect()
}

/// Lists the sources that a guess sets aside, beside a solution which the rules of ownership found.
fn other_tries<'a>(survey: &'a Survey, problem: &Problem) -> impl Iterator<Item = &'a Source> {
    let is_found = |solution: &&Solution| matches!(solution.origin, Origin::Found(_));
    let found = problem.solutions.iter().filter(is_found);
    let sources = found.flat_map(|solution| solution.solver.files());
    let homes = sources.flat_map(|source| survey.homes.get(scan::home(&source)));
    homes
        .flatten()
        .filter(|source| source.is_other_try() || source.is_in_doubt)
}

/// Lists the sources near a problem's cases, if the built-in solver or the reference is judged there.
fn passed_over<'a>(survey: &'a Survey, problem: &Problem) -> Vec<&'a Source> {
    let is_stand_in = |solution: &Solution| solution.origin == Origin::StandIn;
    if !problem.solutions.iter().any(is_stand_in) {
        return Vec::new();
    }
    let mut homes = BTreeSet::from_iter(problem.folder.parent());
    for folder in problem.case_folders() {
        let way = folder.ancestors();
        homes.extend(way.take_while(|above| original(above).starts_with(&problem.folder)));
    }
    let mut passed_over = Vec::new();
    for home in homes {
        let sources = survey.homes.get(home).into_iter().flatten();
        passed_over.extend(sources.filter(|source| match source.role {
            SourceRole::Solution => true,
            SourceRole::Doubtful => source.path.parent() == Some(home),
            SourceRole::Helper => false,
        }));
    }
    // The reference is the user's, so the folder is about this problem and is no larger project.
    if problem.judges_reference() {
        let top = pairing::folder_of_problem(&problem.folder);
        let homes = survey.homes.range(top.to_owned()..);
        let below = homes.take_while(|(home, _)| home.starts_with(top));
        let sources = below.flat_map(|(_, sources)| sources);
        passed_over
            .extend(sources.filter(|own| own.role == SourceRole::Solution && own.reads_input));
    }
    passed_over
}

/// Where sources get their cases by name, lists those whose names say that they may have some too.
fn near_misses<'a>(survey: &'a Survey, problems: &[Problem]) -> Vec<(&'a Source, String)> {
    let mut by_home = BTreeMap::<_, (HashSet<_>, BTreeSet<_>)>::new();
    for problem in problems {
        let is_by_name = |own: &&Solution| own.origin == Origin::Found(Rule::Named);
        let by_name = problem.solutions.iter().filter(is_by_name);
        let sources = Vec::from_iter(by_name.flat_map(|solution| solution.solver.files()));
        let Some(home) = sources.first().map(|source| scan::home(source)) else {
            continue;
        };
        let (judged, starts) = by_home.entry(home.to_owned()).or_default();
        judged.extend(sources.iter().map(|path| Name::of_source(path).joined()));
        for case in &problem.cases {
            let input = case.input.path();
            let way = input.strip_prefix(home).into_iter().flatten();
            starts.extend(way.flat_map(|step| Vec::from_iter(Name::of(step).starts())));
        }
    }
    let mut found = Vec::new();
    for (home, (judged, starts)) in by_home {
        let is_one_problem = judged.iter().all(|name| Name::of(name).is_main_of(&home));
        for source in survey.homes.get(&home).into_iter().flatten() {
            let in_words = Name::of(scan::words(&source.path).join(" "));
            // The `B` of `BFSTree` is no label.
            let in_camel_case = in_words.starts().filter(|start| start.joined().len() > 1);
            let mut names = source
                .name
                .starts()
                .chain(in_camel_case)
                .chain(source.name.long_numbers());
            let is_variant = names.any(|own| judged.contains(&own.joined()));
            let has_cases = (source.reads_input
                || source.role == SourceRole::Doubtful
                || source.name.is_label())
                && starts.contains(&source.name)
                && (!pairing::is_folder_of_cases(&source.path.with_extension(""))
                    || source.path.with_extension("in").exists());
            let cause = match source.role == SourceRole::Solution {
                true if is_variant => "it is named after a solution",
                true if is_one_problem && source.reads_input => "there is only one problem",
                false if has_cases => "cases are named after it",
                _ => continue,
            };
            let fault = format!("is not judged, though {cause} in {}", paths::name(&home));
            found.push((source, fault));
        }
    }
    found
}

/// Lists the solutions of settings files for which every case has a nearer one.
fn hidden_solutions(scope: &Scope, keys: &[ProblemKey]) -> Vec<Omission> {
    let named_in = |file: &PathBuf| {
        let own = scope
            .locator
            .read(file)
            .map(|file| file.own.clone())
            .unwrap_or_default();
        let sources = corpus::sorted_names(&own.solution.unwrap_or_default());
        [sources, own.command.unwrap_or_default()].concat()
    };
    let used = |key: &ProblemKey| match &key.choice {
        Choice::Inherited(file) => named_in(file),
        Choice::Found { candidates, .. } => {
            candidates.iter().map(|path| paths::name(path)).collect()
        }
        _ => key.files.own_settings.iter().flat_map(named_in).collect(),
    };
    let judged: HashSet<_> = keys.iter().flat_map(used).collect();
    let files: BTreeSet<_> = keys.iter().flat_map(|key| &key.files.settings).collect();
    let mut found = Vec::new();
    for file in files.into_iter().filter(|file| scope.reaches(file)) {
        for hidden in named_in(file)
            .into_iter()
            .filter(|name| !judged.contains(name))
        {
            let fault = format!(
                "names `{hidden}`, which is not judged, since every case has a nearer solution"
            );
            let remedy = "name it in the nearer settings too";
            found.push(Omission::new(Reason::HiddenSolution, file, fault, remedy));
        }
    }
    found
}
