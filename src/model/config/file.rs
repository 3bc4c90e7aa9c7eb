//! Reads `casecheck.toml`, and the user's own file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;

use super::defaults::Defaults;
use super::settings::Settings;
use crate::base::files::{paths, read};
use crate::base::limits::MIB;
use crate::base::text::{escape, phrase};

pub const FILE_NAME: &str = "casecheck.toml";

/// Parsing takes some eighty times the size of the file in memory.
const LARGEST_FILE: u64 = MIB;

/// `import` starts a settings file with this, and the title of the problem.
pub const TITLE_MARK: &str = "# Imported: ";

pub struct SettingsFile {
    pub own: Settings,
    pub defaults: Option<Settings>,
    /// Whether it has anything but `[defaults]`.
    pub describes_problem: bool,
    pub title: Option<String>,
}

pub fn read(path: &Path) -> Result<SettingsFile> {
    let source = source_of(path)?;
    let mut own: Settings = parse(path, &source)?;
    let defaults = own
        .defaults
        .take()
        .map(|defaults| anchored((*defaults).into(), path));
    Ok(SettingsFile {
        describes_problem: defaults.is_none() || parse::<toml::Table>(path, &source)?.len() > 1,
        title: source
            .lines()
            .find_map(|line| line.strip_prefix(TITLE_MARK))
            .map(String::from),
        own: anchored(own, path),
        defaults,
    })
}

/// Finds the user's own file. One that the variable names must be there.
pub fn users_file() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("CASECHECK_CONFIG") {
        return (!chosen.is_empty()).then(|| paths::from_folder(Path::new(""), chosen.as_ref()));
    }
    let folder = etcetera::choose_base_strategy().ok()?.config_dir();
    Some(folder.join("casecheck/config.toml")).filter(|file| file.symlink_metadata().is_ok())
}

pub fn read_users_file(path: &Path) -> Result<Settings> {
    Ok(anchored(
        parse::<Defaults>(path, &source_of(path)?)?.into(),
        path,
    ))
}

fn anchored(mut settings: Settings, file: &Path) -> Settings {
    settings.anchor(file.parent().unwrap_or(file));
    settings.language.place_in(file);
    settings
}

fn source_of(path: &Path) -> Result<String> {
    if fs::metadata(path).is_ok_and(|file| file.len() > LARGEST_FILE) {
        bail!(
            "{} is over the limit of {} for settings; is it the right file?",
            paths::name(path),
            phrase::mebibytes(LARGEST_FILE)
        );
    }
    read::text(path)
}

fn parse<T: DeserializeOwned>(path: &Path, source: &str) -> Result<T> {
    toml::from_str(source).map_err(|error| placed(&error, path, source))
}

/// Gives the error with its file, its line and its column, and shows that line.
fn placed(error: &toml::de::Error, path: &Path, source: &str) -> anyhow::Error {
    let start = error.span().map_or(0, |span| span.start);
    let before = &source[..source.floor_char_boundary(start)];
    let line = before.split('\n').count();
    let column = before
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .chars()
        .count()
        + 1;
    let shown = source.lines().nth(line - 1).unwrap_or_default();
    anyhow!(
        "{}:{line}:{column}: {}\n  in the line: {}",
        paths::name(path),
        plain_message(error.message(), shown),
        escape::shortened(shown.trim(), 100)
    )
}

/// Turns serde's list of every known key into the nearest one.
fn plain_message(message: &str, line: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted
        .next()
        .filter(|_| message.starts_with("unknown field"));
    // A key that is added at the end of a file falls into the last table.
    if let Some(key) = unknown.filter(|key| line.trim_start().starts_with(key))
        && toml::from_str::<Settings>(line).is_ok()
    {
        return format!("move `{key}` above the first [table], since it is no key of that table");
    }
    if message.contains("escape") || message.contains("unicode") {
        return "in double quotes a backslash starts an escape; write a path with / or in single quotes".to_owned();
    }
    match unknown.and_then(|key| Some((key, phrase::nearest(key, quoted)?))) {
        Some((unknown, nearest)) => format!(
            "unknown key `{}`; the nearest known key is `{nearest}`",
            escape::shortened(unknown, 100)
        ),
        None => escape::shortened(message.trim().replace('\n', "; "), 300),
    }
}
