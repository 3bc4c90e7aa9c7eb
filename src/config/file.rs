//! Reads `casecheck.toml`.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::settings::Settings;
use crate::files::{paths, read};
use crate::limits::MIB;
use crate::text::{escape, phrase};

pub const FILE_NAME: &str = "casecheck.toml";

/// Parsing takes some eighty times the size of the file in memory.
const LARGEST_FILE: u64 = MIB;

pub fn read(path: &Path) -> Result<Settings> {
    if fs::metadata(path).is_ok_and(|file| file.len() > LARGEST_FILE) {
        bail!(
            "{} is over the limit of {} for settings; is it the right file?",
            paths::name(path),
            phrase::mebibytes(LARGEST_FILE)
        );
    }
    let source = read::text(path)?;
    let mut settings: Settings =
        toml::from_str(&source).map_err(|error| placed(&error, path, &source))?;
    settings.anchor(path.parent().unwrap_or(path));
    Ok(settings)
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
    match unknown.and_then(|key| Some((key, phrase::nearest(key, quoted)?))) {
        Some((unknown, nearest)) => format!(
            "unknown key `{}`; the nearest known key is `{nearest}`",
            escape::shortened(unknown, 100)
        ),
        None => escape::shortened(message.trim().replace('\n', "; "), 300),
    }
}
