//! What one folder holds. That depends on no other folder, but for the `out` beside an `in`.

use std::io;
use std::path::{Path, PathBuf};

use super::layout;
use super::leftovers::{Leftover, Leftovers};
use super::listing::FolderEntries;
use super::pairs::{self, Paired};
use crate::model::corpus::{self, Case};

/// Every file of the folder is in a case, a source, or a leftover.
#[derive(Default)]
pub struct Folder {
    pub cases: Vec<Case>,
    pub sources: Vec<PathBuf>,
    pub leftovers: Vec<(PathBuf, Leftover)>,
    /// Each subfolder, and whether it is a link.
    pub subfolders: Vec<(PathBuf, bool)>,
    pub has_linked_file: bool,
}

impl Folder {
    /// `path` is absolute. The cases come in no particular order.
    pub fn list(path: &Path, is_source: impl Fn(&Path) -> bool) -> io::Result<Self> {
        let listing = FolderEntries::of(path)?;
        let Paired {
            mut cases,
            free,
            used_layouts,
        } = pairs::pair(&listing);
        let mut free: Vec<_> = free
            .into_iter()
            .map(|file| (path.join(&*file.name), file))
            .collect();
        free.sort_by(|(left, _), (right, _)| left.cmp(right));
        if let Some(inputs) =
            layout::input_folder(path).and_then(|inputs| FolderEntries::of(&inputs).ok())
        {
            let mut answers: Vec<_> = pairs::pair(&inputs)
                .cases
                .iter()
                .map(|case| case.answer.path())
                .collect();
            answers.sort();
            free.retain(|(file, _)| answers.binary_search(file).is_err());
        }
        let sources = free.extract_if(.., |(path, file)| file.oddity.is_none() && is_source(path));
        let sources: Vec<_> = sources.map(|(path, _)| path).collect();
        let leftovers = Leftovers::new(path, &used_layouts, &sources).sort(free, &mut cases);
        corpus::make_ids_unique(&mut cases);
        Ok(Self {
            cases,
            sources,
            leftovers,
            subfolders: listing.subfolders,
            has_linked_file: listing.has_linked_file,
        })
    }
}
