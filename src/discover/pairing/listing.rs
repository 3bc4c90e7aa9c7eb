//! Lists the entries of one folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

#[derive(Default)]
pub struct FolderEntries {
    pub path: PathBuf,
    pub files: Vec<File>,
    /// Each subfolder, and whether it is a link.
    pub subfolders: Vec<(PathBuf, bool)>,
    /// Whether one of the files is a link.
    pub has_linked_file: bool,
}

pub struct File {
    pub name: Arc<OsStr>,
    pub oddity: Option<Oddity>,
}

/// Anything but a regular file.
#[derive(Clone, Copy, PartialEq)]
pub enum Oddity {
    Special,
    BrokenLink,
}

impl std::fmt::Display for Oddity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(if *self == Self::Special {
            "a pipe or a device, not a regular file"
        } else {
            "a link to nothing"
        })
    }
}

impl FolderEntries {
    pub fn of(folder: &Path) -> io::Result<Self> {
        let mut listing = Self {
            path: folder.to_owned(),
            ..Self::default()
        };
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name();
            // macOS and Emacs leave such shadows beside a file.
            if matches!(name.as_encoded_bytes(), [b'.', b'_' | b'#', ..]) {
                continue;
            }
            let own = entry.file_type()?;
            let kind = match own.is_symlink() {
                true => fs::metadata(entry.path())
                    .map(|target| target.file_type())
                    .ok(),
                false => Some(own),
            };
            let oddity = match kind {
                Some(kind) if kind.is_dir() => {
                    listing.subfolders.push((entry.path(), own.is_symlink()));
                    continue;
                }
                Some(kind) => (!kind.is_file()).then_some(Oddity::Special),
                None => Some(Oddity::BrokenLink),
            };
            listing.has_linked_file |= own.is_symlink();
            let name = name.into();
            listing.files.push(File { name, oddity });
        }
        listing.subfolders.sort();
        Ok(listing)
    }
}
