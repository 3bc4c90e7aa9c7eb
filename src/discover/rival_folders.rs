//! Notices that the shell has expanded a pattern such as `-s subs/*`, which makes folders of solutions into
//! folders of cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::scan::{self, Scan, SourceRole, Sources};
use crate::base::files::mounts::original;
use crate::base::files::{paths, read};
use crate::model::omission::{Concern, Omission, Reason};

/// A named solution may replace that of a folder of cases. This lists the solutions that it would replace in
/// folders that a pattern may have matched: several side by side, or one beside a named solution. The only
/// folder, if it lies in the current one, is meant as cases.
pub fn replaced_solutions<'a>(
    scan: &Scan,
    folders_of_cases: impl Iterator<Item = &'a Path>,
    solutions: &[PathBuf],
) -> Vec<Omission> {
    let mut by_parent = BTreeMap::<_, Vec<_>>::new();
    for folder in folders_of_cases {
        let parent = original(folder).parent().map(Path::to_owned);
        by_parent.entry(parent).or_default().push(folder);
    }
    let here = paths::absolute(Path::new("."));
    let is_only_one = by_parent.values().flatten().count() == 1;
    let mut replaced = Vec::new();
    for (parent, folders) in by_parent {
        let is_meant = is_only_one && parent.as_ref() == Some(&here);
        let is_alike = |own: &PathBuf| {
            own.parent() == parent.as_deref()
                && (!is_meant || (own.is_dir() && !scan::cases_below(own).is_empty()))
        };
        let has_named = solutions.iter().any(is_alike);
        if has_named || (folders.len() > 1 && !solutions.is_empty()) {
            let is_other = |own: &PathBuf| !solutions.iter().any(|named| own.starts_with(named));
            let own = |folder| solutions_below(scan, folder).into_iter().find(is_other);
            let found = Vec::from_iter(folders.into_iter().filter_map(own));
            replaced.extend((found.len() > 1 || has_named).then_some(found));
        }
    }
    let fault = "is not judged, since its folder is named as one of cases";
    let remedy = "to judge several folders of solutions, name the folder above them with -s";
    let omission = |source: PathBuf| {
        Omission::new(Reason::HiddenSolution, &source, fault, remedy).concerning(Concern::Solutions)
    };
    replaced.into_iter().flatten().map(omission).collect()
}

fn solutions_below(scan: &Scan, folder: &Path) -> Vec<PathBuf> {
    let files = scan
        .below(folder)
        .flat_map(|(_, own)| own.folder.sources.clone());
    let text = |file: &Path| read::text(file).unwrap_or_default();
    let mut sources = Sources::default().in_folder(folder, files.collect(), text);
    sources.retain(|own| {
        own.role == SourceRole::Solution && (own.reads_input || own.name.is_main_of(folder))
    });
    sources.into_iter().map(|own| own.path).collect()
}
