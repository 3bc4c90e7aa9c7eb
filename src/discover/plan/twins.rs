//! Finds inputs and answers in a layout that is not known, by the number that each pair shares.
//!
//! `entrada/1.txt` and `saida/1.txt` are twins, and so are the two text files of a folder `case1`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::discover::pairing::{self, Leftover};
use crate::discover::scan::Scan;

/// Returns the data files that have the same digits as another in their folder or in one beside it.
/// They need no digits in a folder that is kept for the cases that it holds, or in one such as `tests/big`, which may
/// be that of one case.
pub fn find(scan: &Scan) -> HashSet<&PathBuf> {
    let mut by_place = HashMap::<_, Vec<_>>::new();
    for (folder, scanned) in scan
        .all()
        .filter(|(folder, _)| !pairing::is_ordinary(folder))
    {
        // A folder with sources is one problem's, and its neighbours are others'.
        let has_sources = !scanned.folder.sources.is_empty();
        let top = folder.parent().filter(|_| !has_sources).unwrap_or(folder);
        let is_for_cases = scanned.folder.cases.is_empty()
            && folder.parent().is_some_and(pairing::is_folder_of_cases);
        let leftovers = scanned.folder.leftovers.iter();
        for (file, _) in leftovers.filter(|(_, kind)| *kind == Leftover::Data) {
            let digits = digits(file.strip_prefix(top).unwrap_or(file));
            if (!has_sources || pairing::is_folder_of_cases(folder))
                && !scanned.folder.cases.is_empty()
            {
                by_place
                    .entry((&**folder, Vec::new()))
                    .or_default()
                    .push(file);
            }
            if is_for_cases || !digits.is_empty() {
                by_place.entry((top, digits)).or_default().push(file);
            }
        }
    }
    by_place
        .into_values()
        .filter(|files| files.len() > 1)
        .flatten()
        .collect()
}

fn digits(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes.iter().copied().filter(u8::is_ascii_digit).collect()
}
