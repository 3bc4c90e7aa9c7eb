//! A package's submissions, and the verdicts that each must get.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use globset::GlobBuilder;
use serde_json::Value;

use super::{programs_in, read_yaml, words};
use crate::expectation::{ANY, Expectation};
use crate::files::paths;
use crate::package::{Package, Submission};
use crate::verdict::Verdict::{self, Ac, Mle, Re, Tle, Wa};

const KNOWN_KEYS: [&str; 7] = [
    "permitted",
    "required",
    "use_for_time_limit",
    "authors",
    "model_solution",
    "language",
    "score",
];

pub fn read(root: &Path, is_legacy: bool, is_scored: bool, package: &mut Package) -> Result<()> {
    let folder = root.join("submissions");
    let overrides = folder.join("submissions.yaml");
    let overrides = if overrides.is_file() {
        read_yaml(&overrides)?
    } else {
        Value::Null
    };
    let mut rules = Vec::new();
    for (pattern, rule) in overrides.as_object().into_iter().flatten() {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
            .literal_separator(true)
            .build();
        rules.push((
            glob.context("submissions.yaml has a bad pattern")?
                .compile_matcher(),
            rule,
        ));
        for key in rule
            .as_object()
            .into_iter()
            .flat_map(|rule| rule.keys())
            .filter(|key| !KNOWN_KEYS.contains(&key.as_str()))
        {
            package.submission_notes.push(format!(
                "submissions.yaml: `{key}` under `{pattern}` is not supported and is not checked"
            ));
        }
    }
    for kind in paths::children(&folder)
        .into_iter()
        .filter(|path| path.is_dir())
    {
        let name = paths::lossless(kind.file_name().unwrap_or_default());
        for path in programs_in(&kind) {
            let mut expectation = of_folder(&name, is_legacy, is_scored);
            let mut sets_time_limit = None;
            let inside = path.strip_prefix(&folder).unwrap_or(&path);
            // Sorted by pattern, so a folder's rule comes before those of its files.
            for (_, rule) in rules
                .iter()
                .filter(|(glob, _)| glob.is_match(&name) || glob.is_match(inside))
            {
                let expectation =
                    expectation.get_or_insert_with(|| Expectation::new(&name, &[], ANY));
                if let Some(permitted) = verdicts(&rule["permitted"])? {
                    expectation
                        .required
                        .retain(|verdict| permitted.contains(verdict));
                    expectation.permitted = permitted;
                }
                expectation.required =
                    verdicts(&rule["required"])?.unwrap_or_else(|| expectation.required.clone());
                sets_time_limit = rule["use_for_time_limit"].as_bool().or(sets_time_limit);
            }
            let Some(expectation) = expectation else {
                package.submission_notes.push(format!(
                    "skipped {}: {name}/ demands no verdict",
                    paths::name(&path)
                ));
                continue;
            };
            let by_default = if is_legacy {
                name == "accepted"
            } else {
                !expectation.permitted.contains(&Tle)
            };
            package.submissions.push(Submission {
                path,
                expectation,
                sets_time_limit: sets_time_limit.unwrap_or(by_default),
            });
        }
    }
    Ok(())
}

fn of_folder(name: &str, is_legacy: bool, is_scored: bool) -> Option<Expectation> {
    if name == "partially_accepted" {
        return Some(Expectation::new(name, &[], ANY));
    }
    let mut expectation = Expectation::of_folder(name)?;
    let also: &[Verdict] = match name {
        "accepted" => &[],
        // A group's verdict there is that of its first failure, so later cases may get any.
        _ if is_legacy && is_scored => ANY,
        "time_limit_exceeded" if is_legacy => &[Wa],
        "run_time_error" if is_legacy => ANY,
        _ => &[],
    };
    expectation.permitted.extend(also);
    Some(expectation)
}

fn verdicts(names: &Value) -> Result<Option<BTreeSet<Verdict>>> {
    let meaning = |name: String| -> Result<&[Verdict]> {
        let known: [(&str, &[Verdict]); 4] = [
            ("AC", &[Ac]),
            ("WA", &[Wa]),
            ("TLE", &[Tle]),
            ("RTE", &[Re, Mle]),
        ];
        let found = known.into_iter().find(|(known, _)| *known == name);
        Ok(found
            .with_context(|| {
                format!("submissions.yaml names the verdict `{name}`; use AC, WA, TLE or RTE")
            })?
            .1)
    };
    let verdicts = words(names)
        .into_iter()
        .map(meaning)
        .collect::<Result<Vec<_>>>()?;
    Ok((!names.is_null()).then(|| verdicts.concat().into_iter().collect()))
}
