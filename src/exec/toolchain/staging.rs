//! Reads a program's files as the user saved them, and prepares them for the compiler.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};

use super::driver::Driver;
use super::languages::{self, Languages};
use super::source::SourceFile;
use super::{assembly, drivers};
use crate::base::files::{paths, read};

/// Reads a source file, or the sources of a folder that is one program. `entry` names the file or
/// the class at which such a program starts.
pub fn read(path: &Path, languages: &Languages, entry: Option<&str>) -> Result<SourceFile> {
    if !path.is_dir() {
        return read_file(path, drivers::for_file(path));
    }
    let mut sources = Vec::new();
    for file in assembly::files_below(path) {
        if languages.knows(&file) {
            sources.push(read_file(&file, drivers::for_file(&file))?);
        }
    }
    sources.sort_by_key(|source| {
        (
            source.folder() != path,
            !is_named_main(&source.path),
            !source.has_main(),
        )
    });
    let place = match entry {
        Some(entry) => sources
            .iter()
            .position(|source| is_entry(&source.path, entry)),
        None => (!sources.is_empty()).then_some(0),
    };
    let Some(place) = place else {
        let wanted = entry.map_or_else(
            || "source in a known language".to_owned(),
            |entry| format!("`{entry}`"),
        );
        bail!(
            "{} holds no {wanted}; name the program's file",
            paths::name(path)
        );
    };
    let mut main = sources.remove(place);
    sources.retain(|source| {
        languages::builtin_name(&source.path) == languages::builtin_name(&main.path)
    });
    let folders: BTreeSet<_> = sources
        .iter()
        .map(SourceFile::folder)
        .chain([path])
        .collect();
    main.header_folders = folders
        .into_iter()
        .filter(|folder| *folder != main.folder())
        .map(Path::to_owned)
        .collect();
    main.companions = sources;
    Ok(main)
}

/// Kotlin calls the class of `main.kt` `MainKt`.
fn is_entry(file: &Path, entry: &str) -> bool {
    let class = entry.rsplit('.').next().unwrap_or(entry);
    let stem = file.file_stem().unwrap_or_default();
    file.ends_with(entry)
        || stem == class
        || class
            .strip_suffix("Kt")
            .is_some_and(|name| stem.eq_ignore_ascii_case(name))
}

fn read_file(path: &Path, driver: &dyn Driver) -> Result<SourceFile> {
    let saved = read::document(path)?;
    let text = driver.decode(&saved);
    let is_converted = text != saved && saved.strip_prefix("\u{feff}".as_bytes()) != Some(&text);
    let converted_name = || is_converted.then(|| format!("Main.{}", paths::extension(path)));
    Ok(SourceFile {
        path: path.to_owned(),
        staged_name: driver.staged_name(&text).or_else(converted_name),
        text,
        ..SourceFile::default()
    })
}

pub fn is_named_main(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("main") || stem == "__main__"
}
