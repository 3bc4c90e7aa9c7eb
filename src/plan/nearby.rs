//! `stress` and `solve` are given no cases, so they find their problem by where the solution and the user are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cph;
use super::gather::Found;
use super::layers::Layers;
use super::locator::{self, Locator, ProblemFiles};
use super::ownership::{self, Rivals};
use super::search::{self, USUAL_FOLDERS};
use crate::config::{self, ProblemChoice, Settings};
use crate::corpus::{self, Case, Corpus};
use crate::note::Notes;

/// Gives the files that describe the problem of `case`, of the solution, or else of the default
/// case folder.
pub fn files(case: Option<&Path>, flags: &Settings, locator: &mut Locator) -> Result<ProblemFiles> {
    let beside = |file: &Path, locator: &mut Locator| {
        let folder = file.parent()?;
        Some(locator.files_for(folder, folder)).filter(ProblemFiles::exist)
    };
    if let Some(files) = case.and_then(|case| beside(case, locator)) {
        return Ok(files);
    }
    let solution = flags.solution.iter().flatten().next();
    let namesake =
        solution.and_then(|path| ownership::folder_named_for(path, ownership::home(path)));
    if let Some(folder) = namesake.filter(|folder| locator::is_described(folder)) {
        return Ok(locator.files_for(&folder, &folder));
    }
    let of_solution = solution.and_then(|path| beside(path, locator));
    // A settings file above the default folder yields to the one in it.
    let here = std::env::current_dir()?;
    if let Some(files) =
        of_solution.filter(|files| files.manifest.is_some() || !here.starts_with(&files.folder))
    {
        return Ok(files);
    }
    let saved = solution
        .map(|path| cph::search(path, locator.notes))
        .transpose()?;
    let folder = match saved.flatten() {
        Some(saved) => saved.scope,
        None => search::settings_folder()?,
    };
    let files = locator.files_for(&folder, &folder);
    if is_of_another_problem(flags, &files)? {
        return Ok(ProblemFiles {
            defaults: files.defaults,
            ..ProblemFiles::none(here)
        });
    }
    Ok(files)
}

/// Whether the flags describe a problem of their own, beside the corpus that `init` wrote.
fn is_of_another_problem(flags: &Settings, files: &ProblemFiles) -> Result<bool> {
    let is_described =
        flags.input_format.is_some() && flags.problem != Some(ProblemChoice::Builtin);
    let Some(path) = files.settings.as_ref().filter(|_| is_described) else {
        return Ok(false);
    };
    Ok(config::read(path)?.problem == Some(ProblemChoice::Builtin))
}

/// Finds the problem's cases, with those in the folder that new ones are saved to.
pub fn cases(
    layers: &Layers,
    files: &ProblemFiles,
    case: Option<&Path>,
    save: Option<&Path>,
) -> Found {
    // What a run would say of the files that are left out is of no concern here.
    let unshown = Notes::unshown();
    let mut locator = Locator::new(&unshown);
    let mut own_below = |folder: &Path, depth| {
        let mut cases = Corpus::to_depth(folder, depth).cases;
        cases.retain(|case| {
            let own = locator.files_for(case.input.folder(), folder);
            own.settings == files.settings && own.manifest == files.manifest
        });
        cases
    };
    let mut found = Found::default();
    if files.exist() {
        found.cases = own_below(&files.folder, usize::MAX);
        found.scopes.push(files.folder.clone());
    } else {
        let mut searches = places(layers, case)
            .into_iter()
            .map(|(folder, depth)| own_below(&folder, depth));
        found.cases = searches.find(|cases| !cases.is_empty()).unwrap_or_default();
    }
    match (&layers.package, layers.merged.solution.as_deref()) {
        (Some(package), _) => drop(found.conform_to(&package.tests, &unshown)),
        (None, Some([source, ..])) => keep_those_of(source, &mut found, &unshown),
        _ => {}
    }
    let known: HashSet<_> = found.cases.iter().map(|case| case.input.path()).collect();
    let saved = save
        .into_iter()
        .flat_map(|folder| Corpus::below(folder).cases);
    found
        .cases
        .extend(saved.filter(|case: &Case| !known.contains(&case.input.path())));
    corpus::make_ids_unique(&mut found.cases);
    found
}

/// Leaves out the cases of other sources, and adds those that cph has for this one.
fn keep_those_of(source: &Path, found: &mut Found, notes: &Notes) {
    let here = std::env::current_dir().unwrap_or_default();
    let inputs: Vec<_> = found.cases.iter().map(|case| case.input.path()).collect();
    let mut rivals = Rivals::new(source, &here, &inputs);
    found
        .cases
        .retain(|case| rivals.owner(&case.input.path()).is_none());
    let home = ownership::home(source);
    let saved = cph::search(source, notes).ok().flatten();
    let is_among_others = found.cases.len() < inputs.len() || saved.is_some();
    let is_beside = home != here && inputs.first().is_some_and(|input| input.starts_with(home));
    found.own_folder = ownership::folder_named_for(source, home)
        .or_else(|| Some(home.join(source.file_stem()?)).filter(|_| is_among_others))
        .or_else(|| is_beside.then(|| home.to_owned()));
    found
        .cases
        .extend(saved.into_iter().flat_map(|saved| saved.corpus.cases));
}

/// Lists where the cases of a problem that no file describes may be, with the likeliest first, and
/// how deep to look in each. Other folders may be those of other problems.
fn places(layers: &Layers, case: Option<&Path>) -> Vec<(PathBuf, usize)> {
    let solution = layers.merged.solution.iter().flatten().next();
    let here = std::env::current_dir().unwrap_or_default();
    let mut bases: Vec<_> = solution
        .and_then(|path| path.parent())
        .into_iter()
        .chain([&*here])
        .collect();
    if here.starts_with(bases[0]) {
        bases.reverse();
    }
    let mut places = Vec::from_iter(
        case.and_then(Path::parent)
            .map(|folder| (folder.to_owned(), 1)),
    );
    for base in bases {
        let own = solution.and_then(|path| ownership::folder_named_for(path, base));
        places.extend(own.map(|folder| (folder, usize::MAX)));
        places.push((base.to_owned(), 1));
        let usual = USUAL_FOLDERS.iter().chain(&["samples", "sample"]);
        places.extend(usual.map(|name| (base.join(name), usize::MAX)));
    }
    places.retain(|(folder, _)| folder.is_dir());
    places
}
