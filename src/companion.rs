//! A problem as Competitive Companion sends it, and as cph stores it in a `.prob` file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use crate::config::{FileName, Size, Time};
use crate::files::paths;
use crate::note::Note;

/// cph keeps its files in a folder of this name, beside the sources.
pub const CPH_FOLDER: &str = ".cph";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedProblem {
    pub tests: Vec<Test>,
    /// cph stored the problem for the source that was here.
    pub src_path: Option<PathBuf>,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
    /// This is in milliseconds.
    time_limit: Option<f64>,
    /// This is in MiB.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
pub struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

impl Test {
    pub fn input(&self) -> Vec<u8> {
        with_last_line_ended(&self.input)
    }

    /// cph keeps an empty answer for a test whose answer was never filled in.
    pub fn answer(&self) -> Option<Vec<u8>> {
        (!self.output.is_empty()).then(|| with_last_line_ended(&self.output))
    }
}

fn with_last_line_ended(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    if !text.is_empty() && !text.ends_with('\n') {
        bytes.push(b'\n');
    }
    bytes
}

/// Lists the `.prob` files of a folder. They are hidden.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| source_name(file).is_some());
    files.sort();
    files
}

/// Gives the `A.cpp` of `.A.cpp_<hash>.prob`.
pub fn source_name(file: &Path) -> Option<&str> {
    let stem = file.file_stem()?.to_str()?.strip_prefix('.')?;
    let (name, _) = stem.rsplit_once('_')?;
    (paths::extension(file) == "prob" && !name.starts_with('_')).then_some(name)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

impl SavedProblem {
    /// Gives nothing if the text is no JSON object.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        if !text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
        {
            return Ok(None);
        }
        let problem = Self::read(text)?;
        if problem.tests.is_empty() {
            bail!("the problem has no tests; add some, and save it again");
        }
        Ok(Some(problem))
    }

    pub fn read(text: &str) -> Result<Self> {
        serde_json::from_str(text)
            .context("it is not a problem from Competitive Companion or cph; save it again")
    }

    /// Tells of what the problem asks for and does not get.
    pub fn omissions(&self) -> Vec<Note> {
        let checker = self.custom_checker_path.clone();
        let checker = checker.filter(|path| !path.is_empty());
        let mut notes = Vec::from_iter(checker.map(|path| Note::ImportedChecker { path }));
        notes.extend(self.interactive.then_some(Note::ImportedInteractive));
        notes
    }

    /// Writes its limits and files as the keys of a settings file.
    pub fn limits(&self) -> Result<String> {
        fn line<T: std::str::FromStr<Err = &'static str>>(
            key: &str,
            value: Option<String>,
        ) -> Result<String> {
            let Some(value) = value else {
                return Ok(String::new());
            };
            value
                .parse::<T>()
                .map_err(|remedy| anyhow!("the problem's {key} is `{value}`; {remedy}"))?;
            Ok(format!("{key} = {}\n", toml::Value::String(value)))
        }
        let limit = |limit: Option<f64>, unit| {
            limit
                .filter(|limit| *limit > 0.0)
                .map(|limit| format!("{limit}{unit}"))
        };
        let file =
            |stream: &Option<Stream>| stream.as_ref().and_then(|stream| stream.file_name.clone());
        let lines = [
            line::<Time>("time-limit", limit(self.time_limit, "ms"))?,
            line::<Size>("memory-limit", limit(self.memory_limit, "M"))?,
            line::<FileName>("input-file", file(&self.input))?,
            line::<FileName>("output-file", file(&self.output))?,
        ];
        Ok(lines.concat())
    }
}
