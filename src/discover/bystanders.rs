//! Says what each file was taken for that is neither judged nor left out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::scan::{Scan, Source, SourceRole};

/// Lists every file of the scan that is in no case, and every folder that it skipped. `sources` are those whose
/// roles are known.
pub fn list<'a>(
    scan: &'a Scan,
    sources: impl Iterator<Item = &'a Source>,
    is_in_package: impl Fn(&Path) -> bool,
) -> Vec<(&'a PathBuf, &'static str)> {
    let roles: HashMap<_, _> = sources.map(|source| (&source.path, source.role)).collect();
    let mut bystanders = Vec::new();
    for (folder, scanned) in scan.all() {
        let is_in_package = is_in_package(folder);
        let sources = scanned
            .folder
            .sources
            .iter()
            .map(|file| (file, "another source"));
        let leftovers = scanned
            .folder
            .leftovers
            .iter()
            .map(|(file, _)| (file, "an ordinary file"));
        let with_role = |(file, usual)| match roles.get(file) {
            _ if is_in_package => (file, "another file of the package"),
            Some(SourceRole::Helper) => (file, "a helper"),
            Some(SourceRole::Doubtful) => {
                (file, "a brute force, a test or a part of another program")
            }
            _ => (file, usual),
        };
        bystanders.extend(sources.chain(leftovers).map(with_role));
        let skipped = scan.skipped_in(scanned);
        bystanders.extend(skipped.map(|folder| (folder, "a folder that is not searched")));
    }
    bystanders
}
