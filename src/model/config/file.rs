//! Reads `casecheck.toml`, and the user's own file.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use etcetera::BaseStrategy;
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::atcoder_tools;
use super::keys::Table;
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
    if atcoder_tools::is_own(path) {
        return atcoder_tools::read(path);
    }
    let source = source_of(path)?;
    let (mut own, key_count) = parse(path, &source, Table::Top)?;
    let defaults = own
        .defaults
        .take()
        .map(|defaults| anchored(*defaults, path));
    Ok(SettingsFile {
        describes_problem: defaults.is_none() || key_count > 1,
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
    let files = ["config.toml", FILE_NAME].map(|name| folder.join("casecheck").join(name));
    files
        .into_iter()
        .find(|file| file.symlink_metadata().is_ok())
}

pub fn read_users_file(path: &Path) -> Result<Settings> {
    let (settings, _) = parse(path, &source_of(path)?, Table::Defaults)?;
    Ok(anchored(settings, path))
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

/// Also returns the number of keys at the top.
fn parse(path: &Path, source: &str, table: Table) -> Result<(Settings, usize)> {
    let fault = |span: Option<Range<usize>>, message: &str| {
        let before = &source[..source.floor_char_boundary(span.map_or(0, |span| span.start))];
        let (line, start) = (
            before.split('\n').count(),
            before.rsplit('\n').next().unwrap_or_default(),
        );
        anyhow!(
            "{}:{line}:{}: {}\n  in the line: {}",
            paths::name(path),
            start.chars().count() + 1,
            escape::shortened(message.trim().replace('\n', "; "), 300),
            escape::shortened(source.lines().nth(line - 1).unwrap_or_default().trim(), 100)
        )
    };
    let entries = DeTable::parse(source).map_err(|error| {
        let before = error.span().and_then(|span| source.get(..span.start)?.lines().next_back());
        match before.unwrap_or_default().split_once('"') {
            Some((_, text)) if text.contains('\\') && !text.contains('"') => fault(error.span(), "in double quotes a backslash starts an escape; write a path with / or in single quotes"),
            _ => fault(error.span(), error.message()),
        }
    })?;
    table
        .check(entries.get_ref())
        .map_err(|(span, message)| fault(Some(span), &message))?;
    let key_count = entries.get_ref().len();
    let settings = Settings::deserialize(Deserializer::from(entries));
    Ok((
        settings.map_err(|error| fault(error.span(), error.message()))?,
        key_count,
    ))
}
