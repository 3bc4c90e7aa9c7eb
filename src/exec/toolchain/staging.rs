//! Reads a program's files as the user saved them, and prepares them for the compiler.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex::bytes::regex;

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
    let mut sources = sources_below(path, languages)?;
    let starts = possible_entries(&sources);
    sources.sort_by_key(|source| {
        (
            source.folder() != path,
            !is_named_main(&source.path),
            !starts.contains(&source.path),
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

pub fn sources_below(folder: &Path, languages: &Languages) -> Result<Vec<SourceFile>> {
    let files = assembly::files_below(folder).into_iter();
    let known = files.filter(|file| languages.knows(file));
    known
        .map(|file| read_file(&file, drivers::for_file(&file)))
        .collect()
}

/// Lists the sources at which a program may start: those with `main`, and scripts that no other imports.
pub fn possible_entries(sources: &[SourceFile]) -> Vec<PathBuf> {
    let import_pattern = regex!(r"(?m-u)^.*\b(?:import|require\w*|include)\b.*");
    let mut imported = HashSet::new();
    for source in sources {
        let lines = import_pattern.find_iter(&source.text);
        let words = lines.flat_map(|line| regex!(r"(?-u)[\w-]+").find_iter(line.as_bytes()));
        let others = words
            .map(|word| word.as_bytes())
            .filter(|word| *word != stem(source));
        imported.extend(others);
    }
    let may_start = |source: &&SourceFile| match languages::builtin_name(&source.path) {
        Some("python" | "javascript" | "php" | "ruby") => {
            !imported.contains(stem(source)) && stem(source) != b"__init__"
        }
        Some("haskell") => regex!(r"(?m-u)^main\b").is_match(&source.text),
        Some("pascal") => !regex!(r"(?mi-u)^\s*unit\s").is_match(&source.text),
        Some("csharp") => regex!(r"(?m-u)\bMain\s*\(|^\S.*\bConsole\.").is_match(&source.text),
        _ => source.has_main(),
    };
    sources
        .iter()
        .filter(may_start)
        .map(|source| source.path.clone())
        .collect()
}

fn stem(source: &SourceFile) -> &[u8] {
    source
        .path
        .file_stem()
        .unwrap_or_default()
        .as_encoded_bytes()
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
