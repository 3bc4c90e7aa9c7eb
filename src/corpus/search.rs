//! Searches a folder for cases.

use std::path::Path;

use super::found::Corpus;
use super::{case, pairing, walk};

impl Corpus {
    /// Finds the cases in and below `folder`, which is absolute, in no particular order.
    pub fn below(folder: &Path) -> Self {
        Self::to_depth(folder, usize::MAX)
    }

    /// Finds the cases whose inputs are in `folder` itself.
    pub fn within(folder: &Path) -> Self {
        Self::to_depth(folder, 1)
    }

    /// Finds the cases whose inputs are at most `depth` steps below `folder`.
    pub fn to_depth(folder: &Path, depth: usize) -> Self {
        let mut corpus = Self::default();
        let folders = walk::walk(folder, depth, &mut corpus);
        pairing::pair(folders, &mut corpus);
        case::make_ids_unique(&mut corpus.cases);
        corpus
    }
}
