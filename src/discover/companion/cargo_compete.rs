//! Finds the tests that cargo-compete keeps in `testcases/a.yml` for `src/bin/a.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::bytes::regex;
use serde::Deserialize;
use serde_json::Value;

use crate::base::files::{mounts, paths, read};
use crate::base::text::shell;
use crate::discover::archive;
use crate::discover::package::yaml;
use crate::exec::cache::Key;
use crate::exec::process;
use crate::exec::toolchain::Constants;
use crate::model::config;
use crate::model::omission::{Omission, Reason};

const CHECKER: &str = "checker.sh";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Value,
    cases: Vec<Test>,
    extend: Vec<Extension>,
}

/// Further cases: those in a folder, or else those that cargo-compete downloads.
#[derive(Deserialize)]
struct Extension {
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Test {
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
}

pub fn is_suite(file: &Path) -> bool {
    paths::extension(file) == "yml"
        && file
            .parent()
            .is_some_and(|folder| folder.ends_with("testcases"))
        && regex!(r"(?m)^type: *(?:Batch|Interactive)").is_match(&read::head(file, 4096))
}

/// Returns the source that a suite is for, if it is there.
pub fn source_of(suite: &Path) -> Option<PathBuf> {
    let bin = suite.ancestors().nth(2)?.join("src/bin");
    let alone = bin.join(suite.with_extension("rs").file_name()?);
    let in_folder = bin.join(suite.file_stem()?).join("main.rs");
    [alone, in_folder].into_iter().find(|file| file.is_file())
}

/// Lists the files that may be the suites of a folder's sources.
pub fn files_for_sources_in(folder: &Path) -> Vec<PathBuf> {
    let bin = folder
        .ancestors()
        .take(2)
        .find(|bin| bin.ends_with("src/bin"));
    let package = bin.and_then(|bin| bin.ancestors().nth(2));
    package.map_or_else(Vec::new, |package| {
        paths::children(&package.join("testcases"))
    })
}

/// Returns why a suite is not used in full, if it is not.
pub fn omission(suite: &Path) -> Option<Omission> {
    let inner_key = regex!(r"(?m)^ +(?:- )?(?:timelimit|match):\s*[^~\s]");
    let (reason, fault, remedy) = if source_of(suite).is_none() {
        let fault = "holds tests for a source that is not in src/bin";
        (Reason::NoSolution, fault, "add that source")
    } else if inner_key.is_match(&read::document(suite).ok()?) {
        let fault =
            "gives some cases a `timelimit` or a `match` of their own, which is not applied";
        (Reason::Unsupported, fault, "state it once at the top")
    } else if extends_elsewhere(suite) {
        let fault = "has an `extend` with cases outside the folder of its own name, which are not judged for it";
        (
            Reason::Unsupported,
            fault,
            "move them there and drop that `extend`",
        )
    } else {
        return None;
    };
    Some(Omission::new(reason, suite, fault, remedy))
}

fn extends_elsewhere(file: &Path) -> bool {
    let suite: Suite = yaml::load_as_written(file, &Constants::default()).unwrap_or_default();
    let own = file.with_extension("").canonicalize().ok();
    suite.extend.iter().any(|extension| match &extension.path {
        Some(path) => {
            let folder = file.with_file_name(path).canonicalize().ok();
            folder.is_some() && folder != own
        }
        None => true,
    })
}

/// Finds the suite that a folder of further cases belongs to: `testcases/a.yml` for `testcases/a`.
pub fn suite_of(folder: &Path) -> Option<PathBuf> {
    Some(folder.with_added_extension("yml")).filter(|file| is_suite(file))
}

/// Returns a folder that holds a suite's tests as cases, with its settings.
pub fn mount(file: &Path) -> Result<PathBuf> {
    let suite: Suite = yaml::load_as_written(file, &Constants::default())?;
    let settings = suite
        .settings()
        .with_context(|| format!("{}: `timelimit` is not like `2s 500ms`", paths::name(file)))?;
    let key = Key::new("cargo-compete")
        .with(read::document(file)?)
        .with(&settings);
    let folder = archive::mount(file, key, |folder| {
        for (test, number) in suite.cases.iter().zip(1..) {
            fs::write(folder.join(format!("{number}.in")), &test.input)?;
            if let Some(answer) = &test.out {
                fs::write(folder.join(format!("{number}.out")), answer)?;
            }
        }
        if let Some(line) = suite.checker() {
            let variables = "INPUT=$1 ACTUAL_OUTPUT=$2 EXPECTED_OUTPUT=$3";
            fs::write(
                folder.join(CHECKER),
                format!("#!/bin/sh\n{variables} bash -c {}\n", shell::quote(line)),
            )?;
            process::make_executable(&folder.join(CHECKER))?;
        }
        Ok(fs::write(folder.join(config::FILE_NAME), &settings)?)
    })?;
    mounts::add(&folder.join(config::FILE_NAME), file);
    Ok(folder)
}

impl Suite {
    fn checker(&self) -> Option<&str> {
        self.matching["Checker"]["cmd"].as_str()
    }

    fn settings(&self) -> Option<String> {
        let mut lines = Vec::new();
        if self.kind == "Interactive" {
            lines.push("interactive = true".to_owned());
        }
        if self.checker().is_some() {
            lines.push(format!("checker = '{CHECKER}'\nprotocol = 'oj'"));
        }
        lines.push("[defaults]".to_owned());
        if let Some(limit) = &self.timelimit {
            let part = |word: &str| {
                word.parse::<config::Time>()
                    .ok()
                    .map(|time| time.0.as_millis())
            };
            let total: Option<u128> = limit.split_whitespace().map(part).sum();
            lines.push(format!("time-limit = '{}ms'", total?));
        }
        match self.matching.as_str() {
            Some("Exact") => lines.push("compare = 'exact'".to_owned()),
            Some("SplitWhitespace") => lines.push("compare = 'tokens'".to_owned()),
            _ => {}
        }
        for (theirs, ours) in [
            ("absolute_error", "abs-tolerance"),
            ("relative_error", "rel-tolerance"),
        ] {
            let bound = self.matching["Float"][theirs]
                .as_str()
                .and_then(|text| text.parse::<f64>().ok());
            lines.extend(bound.map(|bound| format!("{ours} = {bound:e}")));
        }
        Some(lines.join("\n"))
    }
}
