//! Reads `casecheck.toml`.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::settings::Settings;
use crate::files::{paths, read};
use crate::text::escape;

pub const FILE_NAME: &str = "casecheck.toml";

pub fn read(path: &Path) -> Result<Settings> {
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
        plain_message(error.message()),
        escape::shortened(shown.trim(), 100)
    )
}

/// Turns serde's list of every known key into the nearest one.
fn plain_message(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted
        .next()
        .filter(|_| message.starts_with("unknown field"));
    let likeness =
        |known: &&str| (strsim::jaro_winkler(unknown.unwrap_or_default(), known) * 1e6) as u32;
    match unknown.zip(quoted.max_by_key(likeness)) {
        Some((unknown, nearest)) => {
            format!("unknown key `{unknown}`; the nearest known key is `{nearest}`")
        }
        None => message.trim().to_owned(),
    }
}
