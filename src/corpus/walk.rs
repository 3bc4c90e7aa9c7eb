//! Lists the files of each folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::found::{Corpus, Unreadable};

pub struct Folder {
    pub path: PathBuf,
    pub files: Vec<File>,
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

pub fn walk(root: &Path, depth: usize, corpus: &mut Corpus) -> Vec<Folder> {
    let mut done = Vec::new();
    // The folder at each depth of the current descent.
    let mut open = vec![Folder {
        path: root.to_owned(),
        files: Vec::new(),
    }];
    let mut entries = WalkDir::new(root)
        .follow_links(true)
        .min_depth(1)
        .max_depth(depth)
        .into_iter();
    while let Some(entry) = entries.next() {
        let depth = entry
            .as_ref()
            .map_or_else(walkdir::Error::depth, walkdir::DirEntry::depth);
        done.extend(open.drain(depth.clamp(1, open.len())..));
        let file = match entry {
            Ok(entry) if is_hidden(entry.file_name(), entry.file_type().is_dir()) => {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                corpus.hidden.push(entry.into_path());
                continue;
            }
            Ok(entry) if entry.file_type().is_dir() => {
                open.push(Folder {
                    path: entry.into_path(),
                    files: Vec::new(),
                });
                continue;
            }
            Ok(entry) => {
                let oddity = (!entry.file_type().is_file()).then_some(Oddity::Special);
                File {
                    name: entry.file_name().into(),
                    oddity,
                }
            }
            Err(error) => match obstacle(&error, root, corpus) {
                Some(file) => file,
                None => continue,
            },
        };
        if let Some(folder) = open.last_mut() {
            folder.files.push(file);
        }
    }
    done.append(&mut open);
    done.retain(|folder| !folder.files.is_empty());
    done
}

/// Tells hidden folders, and the shadows that macOS and Emacs leave beside a file.
fn is_hidden(name: &OsStr, is_folder: bool) -> bool {
    matches!(name.as_encoded_bytes(), [b'.', second, ..] if is_folder || b"_#".contains(second))
}

/// Notes what could not be entered. A broken link stays a file, since it may be named like a case.
fn obstacle(error: &walkdir::Error, root: &Path, corpus: &mut Corpus) -> Option<File> {
    let path = error.path().unwrap_or(root).to_owned();
    let name = path.file_name().unwrap_or_default();
    if error.loop_ancestor().is_some() {
        corpus.loops.push(path);
    } else if is_hidden(name, path.extension().is_none()) {
        corpus.hidden.push(path);
    } else if path.is_symlink() && !path.exists() {
        return Some(File {
            name: name.into(),
            oddity: Some(Oddity::BrokenLink),
        });
    } else {
        let reason = error
            .io_error()
            .map_or_else(|| error.to_string(), ToString::to_string);
        corpus.unreadable.push(Unreadable { path, reason });
    }
    None
}
