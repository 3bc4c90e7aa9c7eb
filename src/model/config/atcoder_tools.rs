//! Reads the `metadata.json` that atcoder-tools writes beside a problem's samples.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::file::SettingsFile;
use super::settings::Settings;
use super::units::{Bound, Time};
use crate::base::files::{paths, read};

pub const FILE_NAME: &str = "metadata.json";

/// Other tools have a `metadata.json` too. One that is damaged still counts.
pub fn is_own(path: &Path) -> bool {
    path.ends_with(FILE_NAME)
        && read::text(path).is_ok_and(|text| text.contains("sample_in_pattern"))
}

/// Its limit and its tolerance are defaults, so `casecheck.toml` outranks them.
pub fn read(path: &Path) -> Result<SettingsFile> {
    let metadata: Value = serde_json::from_str(&read::text(path)?).map_err(|error| {
        anyhow!(
            "{} is not valid JSON: {error}; correct it",
            paths::name(path)
        )
    })?;
    let judge = &metadata["judge"];
    let bound = |kind: &str| {
        let is_meant =
            judge["judge_type"] == "decimal" && judge["error_type"].as_str()?.contains(kind);
        judge["diff"]
            .as_f64()
            .filter(|&bound| is_meant && bound >= 0.0)
            .map(Bound)
    };
    let milliseconds = metadata["timeout_ms"]
        .as_u64()
        .filter(|limit| (1..1_000_000).contains(limit));
    let interactive = (judge["judge_type"] == "interactive").then_some(true);
    Ok(SettingsFile {
        own: Settings {
            interactive,
            ..Settings::default()
        },
        defaults: Some(Settings {
            time_limit: milliseconds.map(|limit| Time(Duration::from_millis(limit))),
            abs_tolerance: bound("absolute"),
            rel_tolerance: bound("relative"),
            ..Settings::default()
        }),
        describes_problem: interactive.is_some(),
        title: None,
    })
}
