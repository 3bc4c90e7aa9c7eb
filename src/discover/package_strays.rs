//! Tells what lies in a package and has no use in its format from the package's helpers and documents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex::regex;

use crate::base::files::{paths, read};
use crate::discover::package::Package;
use crate::discover::pairing;
use crate::discover::scan::{self, Scan, Source, SourceRole, Sources};
use crate::model::corpus::Case;
use crate::model::expectation::Expectation;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Problem;

/// Lists the programs that are not used. One that neither its name nor its folder's shows to be a solution may be a script of the setter's, so it is only counted.
/// `is_its_own` is false for the folders of a package within this one.
pub fn sources(
    problem: &Problem,
    scan: &Scan,
    is_its_own: impl Fn(&Path) -> bool,
) -> Vec<(Source, Reason)> {
    let is_judged = problem.refusal.is_none() && !problem.selected.is_empty();
    let Some(root) = problem.package_root.as_deref().filter(|_| is_judged) else {
        return Vec::new();
    };
    let mut known = HashSet::<_>::from_iter(problem.programs());
    known.extend(problem.omissions.iter().map(|own| own.file.clone()));
    // A format that takes its submissions from `sol` knows the stubs and the templates there.
    let sol = root.join("sol");
    let reads_sol = known.iter().any(|file| file.parent() == Some(&sol));
    // A program may be a folder.
    let has_use = |folder: &Path| {
        (reads_sol && folder == sol)
            || steps(root, folder).any(|step| {
                known.contains(step) || is_for_helpers(step) || paths::extension(step) == "files"
            })
    };
    let files = scan
        .below(root)
        .filter(|(folder, _)| !has_use(folder) && is_its_own(folder))
        .flat_map(|(_, scanned)| scanned.folder.sources.clone());
    let text = |file: &Path| read::text(file).unwrap_or_default();
    let mut sources = Sources::default().in_folder(root, files.collect(), text);
    sources.retain(|source| source.role == SourceRole::Solution || source.is_other_try());
    // Setters keep the scripts that make tests among them.
    sources.retain(|source| {
        is_offered(root, source) || !steps(root, &source.path).any(pairing::is_folder_of_cases)
    });
    let with_reason = |source: Source| match is_offered(root, &source) {
        true => (source, Reason::HiddenSolution),
        false => (source, Reason::PassedOver),
    };
    sources.into_iter().map(with_reason).collect()
}

/// Finds the folders that count as one program and hold several, of which only one would run.
pub fn crowded_folders(problem: &Problem, package: &Package) -> Vec<Omission> {
    let solutions = problem.solutions.iter().flat_map(|own| own.solver.files());
    let referees = problem.checker.iter().chain(&problem.interactor);
    let referees = referees.chain(&problem.judging.further_checkers);
    let validators = package.validators.iter().chain(&package.answer_validators);
    let programs = solutions
        .map(|path| (path, Concern::Solutions))
        .chain(referees.map(|path| (path.clone(), Concern::Verdicts)))
        .chain(validators.map(|path| (path.clone(), Concern::Validation)));
    let crowded = |(path, concern): (PathBuf, Concern)| {
        Some(problem.toolchain.unclear_entry(&path)?.concerning(concern))
    };
    programs.filter_map(crowded).collect()
}

/// Lists a path and the folders above it, without the package's own.
fn steps<'a>(root: &'a Path, path: &'a Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors().take_while(move |step| *step != root)
}

/// Whether a file lies among a package's programs or documents, where text of any name is expected.
pub fn is_among_programs(root: &Path, file: &Path) -> bool {
    let is_for_programs = |step: &Path| is_for_helpers(step) || scan::is_folder_of_solutions(step);
    steps(root, file).skip(1).any(is_for_programs)
}

/// Whether some format keeps statements or helpers in a folder of this name, or it is set aside on purpose.
fn is_for_helpers(folder: &Path) -> bool {
    let name_pattern = regex!(
        r"(?x) ^(?: files|scripts|stresses|gen|generators|att|attachments|check|cor|graders?|testo )$
            | statement|validator|visualizer|disabled"
    );
    name_pattern.is_match(&folder.file_name().unwrap_or_default().to_string_lossy())
        || pairing::is_ordinary_folder(folder)
        || pairing::is_library(folder)
}

fn is_offered(root: &Path, source: &Source) -> bool {
    let is_for_solutions = |step: &Path| {
        let name = step.file_name().unwrap_or_default().to_string_lossy();
        scan::is_folder_of_solutions(step) || Expectation::of_folder(&name).is_some()
    };
    let is_solution = source.role == SourceRole::Solution
        && (source.name.is_main_of(root) || source.name.is_label());
    is_solution
        || source.path.starts_with(root.join("sol"))
        || (source.reads_input && steps(root, &source.path).any(is_for_solutions))
}

/// Counts the cases among a package's generators that it does not list, and the inputs without answers
/// outside its tests and its programs. A script may read them.
pub fn unlisted_cases<'a>(
    package: &Package,
    cases: impl Iterator<Item = &'a Case>,
) -> Vec<Omission> {
    let probes = package.probes.iter().map(|probe| &probe.case);
    let mut known = HashSet::new();
    for case in package.tests.listed.iter().chain(probes) {
        known.extend(case.sources().map(Path::to_owned));
        known.insert(case.input.path());
    }
    known.extend(package.omissions.0.iter().map(|own| own.file.clone()));
    let folders = ["generators", "gen", "files", "stresses"].map(|name| package.root().join(name));
    let is_unlisted = |case: &&Case| {
        let input = case.input.path();
        let is_stray = !case.has_answer
            && !input.starts_with(&package.tests.folder)
            && !package.tests.conventions.holds(&input)
            && !is_among_programs(package.root(), &input);
        (is_stray || folders.iter().any(|own| input.starts_with(own))) && !known.contains(&input)
    };
    let fault = "is not judged, since its package does not list it";
    let omission =
        |input: PathBuf| Omission::new(Reason::PassedOver, &input, fault, "add it to the tests");
    cases
        .filter(is_unlisted)
        .map(|case| case.input.path())
        .map(omission)
        .collect()
}
