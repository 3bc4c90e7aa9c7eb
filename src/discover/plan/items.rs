//! Lists all that is pointed at and that may have to be judged: cases, problems, and what looks like either.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::locator::ProblemFiles;
use super::scope::{Reach, Root, Scope};
use crate::base::files::mounts;
use crate::discover::scan;
use crate::discover::unused_files::UnusedFiles;
use crate::model::config;
use crate::model::corpus::Case;
use crate::model::omission::Omission;

pub struct Item<'a> {
    pub root: &'a Root,
    /// Whether it lies in a default folder, if only by way of a link.
    pub is_in_default: bool,
    /// The file whose owner decides its problem. In a package that is the manifest, since a package
    /// is never split.
    pub file: PathBuf,
    pub files: Rc<ProblemFiles>,
    pub kind: ItemKind<'a>,
}

impl Item<'_> {
    pub fn is_case(&self) -> bool {
        matches!(self.kind, ItemKind::Cases(_))
    }

    pub fn is_unused(&self) -> bool {
        matches!(self.kind, ItemKind::Unused(..))
    }
}

pub enum ItemKind<'a> {
    Cases(&'a [Case]),
    /// A package, or the settings of a problem that has no case.
    Problem,
    /// A file that looks like cases, with why it is not judged.
    Unused(Omission),
}

/// With `splits`, a folder's cases are one item each. `errors` gains what cannot be listed.
pub fn list<'a>(
    scope: &'a Scope,
    splits: impl Fn(&Path) -> bool,
    errors: &mut Vec<String>,
) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let (mut seen, mut in_default) = (HashSet::new(), HashSet::new());
    let languages = LazyCell::new(|| scope.added_languages());
    let is_program = |file: &Path| languages.iter().any(|table| table.knows(file));
    let mut unknown = scan::unknown_pairs(&scope.scan, is_program);
    // The folder of a program that lies far from its cases, such as `/tmp`, is no problem's.
    for root in scope
        .roots
        .iter()
        .filter(|root| root.reach == Reach::FolderAlone)
    {
        if !scope.has_cases_below(&root.path) {
            let leftovers = scope
                .scan
                .get(&root.path)
                .into_iter()
                .flat_map(|own| &own.folder.leftovers);
            leftovers.for_each(|(file, _)| _ = unknown.remove(file));
        }
    }
    let unused = UnusedFiles {
        scan: &scope.scan,
        unknown,
        named: scope
            .roots
            .iter()
            .map(|root| mounts::original(&root.path))
            .collect(),
    };
    for root in &scope.roots {
        let is_shallow = matches!(root.reach, Reach::FolderAlone | Reach::Inputs(_));
        for (folder, scanned) in
            scope
                .scan
                .below(&root.path)
                .take(if is_shallow { 1 } else { usize::MAX })
        {
            // A link may lead to or from the default folder. Only the rules of ownership need both ways.
            let is_known = root.path == scope.here && !scope.is_named && !scope.finds_solutions;
            if !seen.insert(folder) || is_known && in_default.contains(&scanned.real) {
                continue;
            }
            in_default.extend((root.path != scope.here).then_some(&scanned.real));
            let files = scope.files_for(folder);
            let manifest = files.package();
            let mut add = |file: PathBuf, kind| {
                let file = manifest.map_or(file, |manifest| manifest.file.clone());
                items.push(Item {
                    root,
                    is_in_default: in_default.contains(&scanned.real),
                    file,
                    files: files.clone(),
                    kind,
                });
            };
            let starts_package = files
                .manifest
                .as_ref()
                .is_some_and(|manifest| manifest.root == *folder || root.path == *folder);
            if starts_package
                || (files.describe_problem_in(folder)
                    && !is_shallow
                    && (manifest.is_some()
                        || !(scope.has_cases_below(folder) || scope.has_saved_tests_below(folder))))
            {
                add(folder.join(config::FILE_NAME), ItemKind::Problem);
            }
            let cases = &scanned.folder.cases;
            let is_whole = !splits(folder) && !matches!(root.reach, Reach::Inputs(_));
            for cases in cases.chunks(if is_whole { cases.len().max(1) } else { 1 }) {
                if manifest.is_none() && root.reaches(&cases[0].input.path()) {
                    add(cases[0].input.path(), ItemKind::Cases(cases));
                }
            }
            if !matches!(root.reach, Reach::Inputs(_)) {
                for omission in unused.in_folder(folder, scanned, errors) {
                    add(omission.file.clone(), ItemKind::Unused(omission));
                }
            }
        }
    }
    items
}
