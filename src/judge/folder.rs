//! Fills the folder in which a solution runs.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use walkdir::WalkDir;

use crate::discover::pairing;
use crate::exec::process;

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true).min_depth(1) {
        let entry = entry?;
        let copy = to.join(entry.relative_path());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// A mirror of a shell line's folder, made of links. The line's relative paths work in it, and the
/// files that it creates stay out of the real one.
pub struct SymlinkMirror<'a> {
    line: &'a str,
    /// These pair the line's folder, and as many above it as the line climbs to, with their places.
    levels: Vec<(&'a Path, PathBuf)>,
}

impl<'a> SymlinkMirror<'a> {
    /// Makes the folders in `scratch`, with no links yet.
    pub fn new(line: &'a str, original: &'a Path, scratch: PathBuf) -> io::Result<Self> {
        let climbs = |word: &str| {
            Path::new(word)
                .components()
                .filter(|part| *part == Component::ParentDir)
                .count()
        };
        let height = line
            .split([' ', '"', '\'', '=', ':'])
            .map(climbs)
            .max()
            .unwrap_or(0);
        let originals: Vec<_> = original.ancestors().take(height + 1).collect();
        let mut levels: Vec<(&Path, PathBuf)> = Vec::new();
        for original in originals.into_iter().rev() {
            let place = match levels.last() {
                Some((_, above)) => above.join(original.file_name().unwrap_or_default()),
                None => scratch.clone(),
            };
            fs::create_dir_all(&place)?;
            levels.push((original, place));
        }
        Ok(Self { line, levels })
    }

    pub fn folder(&self) -> PathBuf {
        self.levels
            .last()
            .map(|(_, place)| place.clone())
            .unwrap_or_default()
    }

    /// Links all but what is there already, the `reserved` names, and cases, which may be many.
    pub fn link_the_rest(&self, reserved: &[&String]) -> io::Result<()> {
        for (original, place) in &self.levels {
            for entry in fs::read_dir(original)? {
                let entry = entry?;
                let name = entry.file_name();
                let is_reserved = reserved
                    .iter()
                    .any(|reserved| name.eq_ignore_ascii_case(reserved));
                let is_case = pairing::may_be_part_of_case(&entry.path())
                    && !self.line.contains(&*name.to_string_lossy());
                let link = place.join(name);
                if !is_reserved && !is_case && !link.exists() {
                    process::link(&entry.path(), &link)?;
                }
            }
        }
        Ok(())
    }
}
