//! A problem as Competitive Companion sends it, and as cph stores it in a `.prob` file.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;
use regex::regex;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::files::{paths, read};
use crate::base::text::{decode, escape};
use crate::discover::pairing;
use crate::model::config::{FileName, Size, Time};
use crate::model::corpus::Case;

/// cph keeps its files in a folder of this name, beside the sources.
pub const CPH_FOLDER: &str = ".cph";

/// The title of a problem that comes from no judge starts so.
pub const LOCAL_TITLE: &str = "Local: ";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedProblem {
    pub name: Option<String>,
    /// The judge and the contest.
    pub group: Option<String>,
    pub url: Option<String>,
    pub tests: Vec<Test>,
    #[serde(default)]
    pub batch: Batch,
    /// cph stored the problem for the source that was here.
    pub src_path: Option<PathBuf>,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
}

/// The problems of a contest are sent one by one, each with the same batch.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Deserialize)]
pub struct Test {
    input: String,
    output: Option<String>,
    /// Only cph gives a test one.
    id: Option<IgnoredAny>,
}

impl Test {
    pub fn input(&self) -> Vec<u8> {
        with_last_line_ended(&self.input)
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

/// Whether a JSON, YAML, TOML or XML file, or one of cph's outside its folder, holds an input and its answer.
/// Tests in a form that is known count only if one is none of the `cases`.
pub fn has_other_tests<'a>(file: &Path, cases: impl Iterator<Item = &'a Case>) -> bool {
    let input = regex!(
        r#"(?im)(?:(?:^|[\s{,"'])(?:(?:test|sample|example)_?)?(?:inputs?|in|stdin)(?:_?(?:data|text|str))?["']?\s*[:=]|<(?:(?:test|sample)_)?(?:input|in|stdin)>)[ "']*([\w./-]*)"#
    );
    let answer = regex!(
        r#"(?im)(?:^|[\s{,"'])(?:(?:test|sample|example)_?)?(?:outputs?|out|stdout|answers?|ans|want|expect[\w-]*)(?:_?(?:data|text|str))?["']?\s*[:=]|<(?:(?:test|sample)_)?(?:output|out|answer|expected)>"#
    );
    let is_stray = paths::extension(file) == "prob"
        && !file
            .parent()
            .is_some_and(|store| store.ends_with(CPH_FOLDER));
    let is_json = || !pairing::is_ordinary(file) && read::head(file, 1) == b"{";
    if !pairing::is_structured(file) && !is_stray && !is_json() {
        return false;
    }
    let start = decode::text(&read::head(file, 1 << 16));
    let is_report_or_schema =
        regex!(r#"^\{\s*"schema"|<testsuites|json-schema\.org"#).is_match(&start);
    let names_file = |value: &str| value == "stdin" || file.with_file_name(value).is_file();
    let has_input = input.captures_iter(&start).any(|key| !names_file(&key[1]));
    !is_report_or_schema
        && has_input
        && answer.is_match(&start)
        && has_test_beyond(file, cases, true)
}

/// Whether a file has a test that is none of the `cases`. One in an unknown form may.
pub fn has_test_beyond<'a>(
    file: &Path,
    cases: impl Iterator<Item = &'a Case>,
    compares_answers: bool,
) -> bool {
    let text = read::text(file).unwrap_or_default();
    let of_problem = SavedProblem::read(&text).map(|problem| problem.tests);
    let Ok(tests) = of_problem.or_else(|_| serde_json::from_str::<Vec<Test>>(&text)) else {
        return true;
    };
    let lines = |bytes: &[u8]| {
        let words = |line: &[u8]| Vec::from_iter(line.fields()).join(&b' ');
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        Vec::from_iter(bytes.trim().lines().map(words))
    };
    // No more of a case is read than the file could take up with other line ends.
    let start = |path: PathBuf| lines(&read::head(&path, 2 * text.len() as u64 + 16));
    let mut known = HashMap::<_, Vec<_>>::new();
    for case in cases {
        let answers = known.entry(start(case.input.path())).or_default();
        answers.extend(compares_answers.then(|| start(case.answer.path())));
    }
    tests.iter().any(|test| {
        let answer = lines(test.output.as_deref().unwrap_or_default().as_bytes());
        let differs =
            |answers: &Vec<_>| compares_answers && !answer.is_empty() && !answers.contains(&answer);
        known.get(&lines(test.input.as_bytes())).is_none_or(differs)
    })
}

/// Returns the `A.cpp` of `.A.cpp_<hash>.prob`.
pub fn source_name(file: &Path) -> Option<&str> {
    let stem = file.file_stem()?.to_str()?.strip_prefix('.')?;
    let (name, _) = stem.rsplit_once('_')?;
    (paths::extension(file) == "prob" && !name.starts_with('_')).then_some(name)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: Option<String>,
    file_name: Option<String>,
}

impl SavedProblem {
    /// Returns `None` if the text is no JSON object.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        if !text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
        {
            return Ok(None);
        }
        Self::read(text).map(Some)
    }

    pub fn read(text: &str) -> Result<Self> {
        serde_json::from_str(text)
            .context("it is not a problem from Competitive Companion or cph; save it again")
    }

    /// An empty answer is a true one, unless all are empty or cph keeps it for one that was never filled in.
    pub fn answer(&self, test: &Test) -> Option<Vec<u8>> {
        let has_text = |test: &Test| test.output.as_ref().is_some_and(|text| !text.is_empty());
        let may_be_empty =
            || test.id.is_none() && self.src_path.is_none() && self.tests.iter().any(has_text);
        let output = test
            .output
            .as_ref()
            .filter(|_| has_text(test) || may_be_empty())?;
        Some(with_last_line_ended(output))
    }

    pub fn is_local(&self) -> bool {
        self.name
            .as_ref()
            .is_some_and(|name| name.starts_with(LOCAL_TITLE))
    }

    /// Tells it from other problems, in one line.
    pub fn title(&self) -> String {
        let place = self.url.as_ref().or(self.group.as_ref());
        let parts: Vec<_> = self
            .name
            .iter()
            .chain(place)
            .map(|part| part.trim())
            .collect();
        let title = parts.join(" ").replace(char::is_control, " ");
        escape::shortened(title.trim(), 500)
    }

    /// Names the checker that cph has for it, which is called in a way of cph's own.
    pub fn custom_checker(&self) -> Option<&str> {
        self.custom_checker_path
            .as_deref()
            .filter(|path| !path.is_empty())
    }

    /// Writes the key that says that it is interactive, if it is.
    pub fn kind(&self) -> &'static str {
        if self.interactive {
            "interactive = true\n"
        } else {
            ""
        }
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
        // cph gives every local problem the same limits, which nobody chose.
        let limit = |limit: Option<f64>, unit, of_local| {
            limit
                .filter(|&limit| limit > 0.0 && !(self.is_local() && limit == of_local))
                .map(|limit| format!("{limit}{unit}"))
        };
        // Such a problem's input is a download of any name, which a solution reads as a stream.
        let kind = self.input.as_ref().and_then(|input| input.kind.as_deref());
        let file = |stream: &Option<Stream>| {
            stream
                .as_ref()?
                .file_name
                .clone()
                .filter(|_| kind != Some("regex"))
        };
        let lines = [
            line::<Time>("time-limit", limit(self.time_limit, "ms", 3000.0))?,
            line::<Size>("memory-limit", limit(self.memory_limit, "M", 1024.0))?,
            line::<FileName>("input-file", file(&self.input))?,
            line::<FileName>("output-file", file(&self.output))?,
        ];
        Ok(lines.concat())
    }
}
