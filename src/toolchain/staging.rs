//! Reads a program's files as the user saved them, and prepares them for the compiler.

use std::path::Path;

use anyhow::{Result, bail};

use super::driver::Driver;
use super::drivers;
use super::languages::{self, Languages};
use super::source::Source;
use crate::files::{paths, read};

/// Reads a source file, or the sources of a folder that is one program.
pub fn read(path: &Path, languages: &Languages) -> Result<Source> {
    if !path.is_dir() {
        return read_file(path, drivers::for_file(path));
    }
    let mut sources = Vec::new();
    for file in paths::children(path) {
        if file.is_file() && languages.for_file(&file).is_some() {
            sources.push(read_file(&file, drivers::for_file(&file))?);
        }
    }
    sources.sort_by_key(|source| (is_named_main(&source.path), source.has_main()));
    let Some(mut main) = sources.pop() else {
        bail!(
            "{} holds no source in a known language; name the program's file",
            paths::name(path)
        );
    };
    sources.retain(|source| {
        languages::builtin_name(&source.path) == languages::builtin_name(&main.path)
    });
    main.companions = sources;
    Ok(main)
}

fn read_file(path: &Path, driver: &dyn Driver) -> Result<Source> {
    let saved = read::document(path)?;
    let text = driver.decode(&saved);
    let is_converted = text != saved && saved.strip_prefix("\u{feff}".as_bytes()) != Some(&text);
    let converted_name = || is_converted.then(|| format!("Main.{}", paths::extension(path)));
    Ok(Source {
        path: path.to_owned(),
        staged_name: driver.staged_name(&text).or_else(converted_name),
        text,
        ..Source::default()
    })
}

fn is_named_main(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("main") || stem == "__main__"
}
