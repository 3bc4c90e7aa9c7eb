//! Finds helpers by their names: a brute force, a generator, a checker and a validator. Also finds a
//! description in a comment.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::base::files::{paths, read};
use crate::discover::scan::{self, MAIN_NAMES, Name, REFERENCES, SourceRole, Sources};
use crate::inputs::comment;
use crate::model::config::Settings;
use crate::model::corpus::Case;
use crate::model::note::{Note, Notes};
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::{Problem, ProblemKind, Solver};

/// These are not used unless named, but a search that checks no output does not pass beside one.
const LIKELY_REFERENCES: [&str; 15] = [
    "bf",
    "brut",
    "stupid",
    "dumb",
    "good",
    "correct",
    "right",
    "ac",
    "std",
    "ref",
    "reference",
    "model",
    "jury",
    "ans",
    "baoli",
];
const GENERATORS: [&str; 1] = ["gen"];
const CHECKER_NAMES: [&str; 5] = ["checker", "check", "chk", "spj", "judge"];
const VALIDATOR_NAMES: [&str; 5] = [
    "validator",
    "validators",
    "input_validator",
    "input_validators",
    "val",
];
const HELPER_EXTENSIONS: [&str; 9] = ["cpp", "cc", "c", "py", "java", "rs", "go", "sh", ""];

/// Adds to `flags` what lies beside the problem's solutions, for the roles that nothing fills.
/// Returns a phrase for each, such as `A_brute.py as the reference`, and an omission if no output
/// would be checked because a brute force may be another solution's.
pub fn add_to(
    flags: &mut Settings,
    problem: &Problem,
    notes: &Notes,
) -> Result<(Vec<String>, Option<Omission>)> {
    let named = problem
        .solutions
        .iter()
        .filter(|solution| solution.is_named());
    let sources = named.filter_map(|solution| match &solution.solver {
        Solver::File(path) if path.is_file() => Some(path),
        _ => None,
    });
    let mut found = Found::default();
    for source in sources {
        let own = beside(source, problem, notes)?;
        found.unclear_reference = found.unclear_reference.or(own.unclear_reference);
        let agrees = join(&mut found.description, own.description)
            & join(&mut found.reference, own.reference)
            & join(&mut found.generator, own.generator);
        if !agrees {
            bail!(
                "{} has a description, a brute force or a generator of its own, so it may be of another problem; search one problem at a time",
                paths::name(source)
            );
        }
    }
    let is_unchecked = found.reference.is_none() && problem.has_one_answer();
    let omission = found.unclear_reference.filter(|_| is_unchecked);
    let mut phrases = Vec::new();
    if let Some(text) = found.description {
        phrases.push(format!("the input-format `{}`", text.replace('\n', "; ")));
        flags.input_format = Some(text);
    }
    for (flag, path, role) in [
        (&mut flags.reference, found.reference, "reference"),
        (&mut flags.generator, found.generator, "generator"),
    ] {
        if let Some(path) = path {
            phrases.push(format!("{} as the {role}", paths::name(&path)));
            *flag = Some(path);
        }
    }
    Ok((phrases, omission))
}

#[derive(Default)]
struct Found {
    description: Option<String>,
    reference: Option<PathBuf>,
    generator: Option<PathBuf>,
    unclear_reference: Option<Omission>,
}

/// A helper that may be for another solution of its folder.
struct Unclear {
    helper: PathBuf,
    fault: String,
}

/// Returns false if both are set, and differ.
fn join<T: PartialEq>(known: &mut Option<T>, new: Option<T>) -> bool {
    match (&known, new) {
        (Some(known), Some(new)) => *known == new,
        (None, new) => {
            *known = new;
            true
        }
        _ => true,
    }
}

fn beside(source: &Path, problem: &Problem, notes: &Notes) -> Result<Found> {
    let roles = &problem.roles;
    let mut found = Found::default();
    if roles.description.is_none() {
        let text = read::text(source).unwrap_or_default();
        found.description = comment::description_in(&text)
            .with_context(|| format!("the input-format in {}", paths::name(source)))?;
    }
    // With no cases, Snake is only assumed for want of anything else.
    let is_assumed = matches!(problem.kind, ProblemKind::AssumedSnake)
        && (problem.cases.is_empty() || found.description.is_some());
    if problem.package_root.is_some() || (problem.kind.is_snake() && !is_assumed) {
        return Ok(found);
    }
    let folder = Folder::of(source, problem);
    if (is_assumed || roles.reference.is_none()) && problem.interactor.is_none() {
        match folder.reference() {
            Ok(reference) => found.reference = reference,
            Err(Unclear { helper, fault }) => {
                let remedy = "name it with --reference";
                found.unclear_reference =
                    Some(Omission::new(Reason::UnclearOwner, &helper, fault, remedy));
            }
        }
    }
    if is_assumed || roles.generator.is_none() {
        match folder.helper(&GENERATORS) {
            Ok(generator) => found.generator = generator,
            Err(Unclear { helper, fault }) => {
                let message = format!("{} {fault}", paths::name(&helper));
                notes.add(
                    Note::new("helper-not-used", message).with_help("name it with --generator"),
                );
            }
        }
    }
    Ok(found)
}

/// The sources beside a solution.
struct Folder<'a> {
    path: &'a Path,
    source: &'a Path,
    files: Vec<PathBuf>,
    problem: &'a Problem,
}

impl<'a> Folder<'a> {
    fn of(source: &'a Path, problem: &'a Problem) -> Self {
        let path = source.parent().unwrap_or(source);
        let mut files = paths::children(path);
        let home = Some(scan::home(source)).filter(|home| *home != path);
        files.extend(home.into_iter().flat_map(paths::children));
        files.extend(paths::children(&scan::home(source).join("stress")));
        files.retain(|file| file.is_file() && scan::is_source(file));
        Self {
            path,
            source,
            files,
            problem,
        }
    }

    /// Finds a solution of another name, whose problem may be another. This reads the sources.
    fn other_solution(&self) -> Option<PathBuf> {
        let known = Sources {
            helpers: self.problem.programs().into_iter().collect(),
            ..Sources::default()
        };
        let sources = known.in_folder(self.path, self.files.clone(), |file| {
            read::text(file).unwrap_or_default()
        });
        let own = Name::of_source(self.source);
        sources
            .into_iter()
            .find(|other| other.role == SourceRole::Solution && other.name != own)
            .map(|other| other.path)
    }

    fn reference(&self) -> Result<Option<PathBuf>, Unclear> {
        let usual = self.helper(&REFERENCES)?;
        let likely = || {
            self.likely_reference()
                .or_else(|| self.reference_in_subfolder())
        };
        match usual.is_none().then(likely).flatten() {
            Some(helper) => Err(Unclear {
                helper,
                fault: "is not used, though it may be a brute force".to_owned(),
            }),
            None => Ok(usual),
        }
    }

    /// Finds `stupid.py`, `A_bf.py`, `brute_A.py`, `sol_brute.py` or `brute2.py`.
    fn likely_reference(&self) -> Option<PathBuf> {
        let own = Name::of_source(self.source).joined();
        let is_named = |file: &&PathBuf| {
            let name = Name::of_source(file).joined();
            let without_number = name.trim_end_matches(|last: char| last.is_ascii_digit());
            let solutions = MAIN_NAMES.into_iter().chain([&*own]);
            let rests = solutions.flat_map(|own| [name.strip_prefix(own), name.strip_suffix(own)]);
            let mut rests = rests.flatten().chain([without_number]);
            rests.any(|rest| REFERENCES.contains(&rest) || LIKELY_REFERENCES.contains(&rest))
        };
        let mut others = self.files.iter().filter(|file| *file != self.source);
        others.find(is_named).cloned()
    }

    /// Finds `tools/brute.py` or `brute/main.py`, unless its folder is another problem's.
    fn reference_in_subfolder(&self) -> Option<PathBuf> {
        let is_named = |path: &Path| REFERENCES.contains(&&*Name::of_source(path).joined());
        let mut folders = paths::children(scan::home(self.source));
        folders.retain(|folder| !Name::of_folder(folder).is_label());
        let mut files = folders.iter().flat_map(|folder| paths::children(folder));
        files.find(|file| {
            file != self.source && scan::is_source(file) && file.ancestors().take(2).any(is_named)
        })
    }

    /// Finds `A_word`, or else `word` if the folder has one problem.
    fn helper(&self, words: &[&str]) -> Result<Option<PathBuf>, Unclear> {
        let stem = |file: &Path| {
            paths::lossless(file.file_stem().unwrap_or_default())
                .to_lowercase()
                .replace('-', "_")
        };
        let named = |prefix: &str| {
            let others = || self.files.iter().filter(|file| *file != self.source);
            words
                .iter()
                .find_map(|word| others().find(|file| stem(file) == format!("{prefix}{word}")))
        };
        if let Some(own) = named(&format!("{}_", stem(self.source))) {
            return Ok(Some(own.clone()));
        }
        let shared = named("").cloned();
        match shared
            .as_ref()
            .and_then(|helper| Some((helper, self.other_solution()?)))
        {
            Some((helper, other)) => Err(Unclear {
                helper: helper.clone(),
                fault: format!("is not used, since it may be for {}", paths::name(&other)),
            }),
            None => Ok(shared),
        }
    }
}

/// Finds a file beside the cases that is named like a checker, if the problem has none.
pub fn unnamed_checker(
    settings: &Settings,
    problems_folder: &Path,
    cases: &[Case],
) -> Option<PathBuf> {
    if settings.checker.is_some() || settings.interactor.is_some() {
        return None;
    }
    find_near(&CHECKER_NAMES, settings, problems_folder, cases)
}

/// Names a file beside the cases that is called a validator, if the problem has none.
pub fn unnamed_validator(problem: &Problem, settings: &Settings) -> Option<Omission> {
    if settings.validator.is_some() {
        return None;
    }
    let file = find_near(&VALIDATOR_NAMES, settings, &problem.folder, &problem.cases)?;
    let (fault, remedy) = ("is not used as the validator", "name it with --validator");
    Some(
        Omission::new(Reason::UnusedSettings, &file, fault, remedy).concerning(Concern::Validation),
    )
}

fn find_near(
    names: &[&str],
    settings: &Settings,
    problems_folder: &Path,
    cases: &[Case],
) -> Option<PathBuf> {
    let folder = cases.first()?.input.folder();
    let folders = [folder, folder.parent().unwrap_or(folder), problems_folder];
    let stems = folders
        .into_iter()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let mut files = stems.flat_map(|stem| {
        let inside = paths::children(&stem)
            .into_iter()
            .filter(|file| scan::is_source(file));
        HELPER_EXTENSIONS
            .map(|own| stem.with_extension(own))
            .into_iter()
            .chain(inside)
    });
    let has_role = |path: &PathBuf| {
        settings.solutions().contains(path) || settings.helpers().any(|(_, own)| own == path)
    };
    files.find(|path| path.is_file() && !has_role(path))
}
