//! Parts a folder of solved problems into those problems, where nothing names a solution.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::gather::Found;
use super::layers::{Layers, SnakesPart};
use super::ownership::{self, Owner, Owners};
use super::{assumption, locator};
use crate::corpus::{self, Case};
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::text::{phrase, shell};
use crate::toolchain::Languages;

/// Gives the cases of each owner, or nothing if they are to stay together.
pub fn part(layers: &Layers, found: &Found) -> Option<BTreeMap<Owner, Found>> {
    let has_solution = layers.merged.names_solutions()
        || layers.merged.reference.is_some()
        || layers.package.is_some();
    let is_other_problem = |cases: &[Case]| match layers.snakes_part() {
        SnakesPart::Chosen => false,
        SnakesPart::Assumed => !assumption::may_be_games(cases),
        SnakesPart::Aside => true,
    };
    let mut by_folder = found.cases.chunk_by(Case::was_found_with);
    if has_solution || !by_folder.any(is_other_problem) {
        return None;
    }

    let languages = Languages::new(&layers.merged.language).ok()?;
    let mut owners = Owners::new(&found.cases, &found.scopes, &languages);
    let mut problems = BTreeMap::<Owner, Found>::new();
    for case in &found.cases {
        let mut owner = owners.of(case);
        let is_helper = |source: &_| layers.merged.helpers().any(|(_, helper)| helper == source);
        owner.candidates.retain(|source| !is_helper(source));
        problems.entry(owner).or_default().cases.push(case.clone());
    }
    let is_solved = |(owner, found): (&Owner, &Found)| {
        !owner.candidates.is_empty() && is_other_problem(&found.cases)
    };
    if !problems.iter().any(is_solved) {
        return None;
    }

    for part in problems.values_mut() {
        part.scopes.clone_from(&found.scopes);
    }
    Some(problems)
}

/// Makes the layers of one of the problems, with its source as its solution.
pub fn layers_of<'a>(whole: &Layers<'a>, owner: Owner, cases: &[Case]) -> Result<Layers<'a>> {
    let mut layers = whole.without_package();
    if owner.folder.starts_with(&whole.folder) || !whole.is_described {
        layers.name = paths::name(&owner.folder);
        layers.folder = owner.folder;
    }
    if owner.candidates.len() > 1 {
        let names = corpus::sorted_names(&owner.candidates);
        bail!(
            "the solution for {} could be any of {}; name it, as in `casecheck {}`, or list \
             those to judge as `solution` in casecheck.toml",
            phrase::listed(cases.iter().map(|case| &*case.id)),
            phrase::listed(&names),
            shell::quote(&names[0])
        );
    }
    if !owner.candidates.is_empty() {
        layers.merged.solution = Some(owner.candidates);
    }
    Ok(layers)
}

/// Names the sources that are not `judged`, in the problems' folders and in the searched ones beside
/// and above.
pub fn note_unjudged(
    owners: &[Owner],
    judged: &BTreeSet<PathBuf>,
    scopes: &[PathBuf],
    notes: &Notes,
) {
    let mut folders: BTreeSet<_> = owners.iter().map(|owner| owner.folder.clone()).collect();
    let parents: BTreeSet<_> = owners
        .iter()
        .flat_map(|owner| owner.folder.parent())
        .collect();
    let is_searched = |folder: &&Path| scopes.iter().any(|scope| folder.starts_with(scope));
    for parent in parents.into_iter().filter(is_searched) {
        let mut around = paths::children(parent);
        around.extend(
            parent
                .ancestors()
                .take_while(is_searched)
                .map(Path::to_owned),
        );
        around.retain(|path| path.is_dir() && !locator::is_described(path));
        folders.extend(around);
    }
    let (mut untested, mut passed_over) = (Vec::new(), Vec::new());
    for folder in folders {
        let candidates = ownership::candidates(&folder, &Languages::default());
        passed_over.extend(ownership::passed_over(&folder, &candidates));
        untested.extend(candidates);
    }
    for sources in [&mut untested, &mut passed_over] {
        sources.retain(|source| !judged.contains(source));
    }
    notes.add_files(Note::Untested, corpus::sorted_names(&untested));
    notes.add_files(Note::TakenForHelpers, corpus::sorted_names(&passed_over));
}
