//! Kattis packages, in the legacy format and in 2025-09 with its drafts.

mod groups;
mod submissions;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

pub use groups::Groups;

use super::{Derivation, Package, missing};
use crate::config::{Protocol, Size};
use crate::files::{paths, read};
use crate::limits::MIB;

pub fn read(root: &Path, package: &mut Package) -> Result<()> {
    let problem = read_yaml(&package.manifest)?;
    let version = words(&problem["problem_format_version"])
        .pop()
        .unwrap_or_else(|| "legacy".to_owned());
    let is_legacy = version.starts_with("legacy");
    if !is_legacy && !["2023-07-draft", "2023-07", "2025-09", "draft"].contains(&version.as_str()) {
        bail!("problem_format_version {version} is not supported; legacy and 2025-09 are");
    }
    let traits = [words(&problem["type"]), words(&problem["validation"])].concat();
    let has = |name: &str| traits.iter().any(|known| known == name);
    if let Some(kind) = ["multi-pass", "submit-answer"]
        .into_iter()
        .find(|kind| has(kind))
    {
        bail!("{kind} problems are not supported, so nothing is judged; use the judge's own tools");
    }
    let is_scored = has("scoring") || has("score");
    if is_scored {
        package
            .notes
            .push("scores are not supported: each case is judged as pass or fail".to_owned());
    }
    if root.join("include").is_dir() {
        package
            .notes
            .push("include/ is not supported: solutions are built without its files".to_owned());
    }
    if problem["constants"]
        .as_object()
        .is_some_and(|constants| !constants.is_empty())
    {
        package.notes.push(
            "constants are not supported: {{name}} stays as it is in programs and arguments"
                .to_owned(),
        );
    }
    read_limits(root, &problem["limits"], is_legacy, package)?;
    find_output_validator(root, has("interactive"), has("custom"), is_legacy, package)?;
    find_input_validators(root, package);
    submissions::read(root, is_legacy, is_scored, package)?;
    package.settings.protocol = Some(Protocol::Kattis);
    package.add_flags("c", ["-std=gnu17".to_owned()]);
    package.add_flags("cpp", ["-std=gnu++20".to_owned()]);
    package.groups = Some(Groups::new(
        root.join("data"),
        words(&problem["validator_flags"]),
    ));
    Ok(())
}

fn read_limits(root: &Path, limits: &Value, is_legacy: bool, package: &mut Package) -> Result<()> {
    fn parsed<T: std::str::FromStr<Err = &'static str>>(
        name: &str,
        text: Option<String>,
    ) -> Result<Option<T>> {
        text.map(|text| {
            text.parse()
                .map_err(|remedy| anyhow!("{name} is `{text}`; {remedy}"))
        })
        .transpose()
    }
    let limit = |name: &str| words(&limits[name]).pop();
    let beside = |name: &str| read::text(&root.join(name)).ok();
    let from_domjudge = || {
        let settings = beside("domjudge-problem.ini")?;
        let value = settings
            .lines()
            .find_map(|line| line.trim().strip_prefix("timelimit"))?;
        Some(value.trim_matches([' ', '=', '\'', '"']).to_owned())
    };
    let time = limit("time_limit")
        .or_else(|| beside(".timelimit"))
        .or_else(from_domjudge);
    package.settings.time_limit =
        parsed("the time limit", time.map(|time| time.trim().to_owned()))?;
    package.settings.memory_limit =
        parsed("limits.memory", limit("memory"))?.or(Some(Size(2048 * MIB)));
    package.settings.output_limit = parsed("limits.output", limit("output"))?;
    let positive = |value: &Value| value.as_f64().filter(|number| *number > 0.0);
    package.derivation = package
        .settings
        .time_limit
        .is_none()
        .then(|| match is_legacy {
            true => Derivation {
                factor: positive(&limits["time_multiplier"]).unwrap_or(5.0),
                resolution: 1.0,
            },
            false => Derivation {
                factor: positive(&limits["time_multipliers"]["ac_to_time_limit"]).unwrap_or(2.0),
                resolution: positive(&limits["time_resolution"]).unwrap_or(1.0),
            },
        });
    Ok(())
}

fn find_output_validator(
    root: &Path,
    is_interactive: bool,
    is_custom: bool,
    is_legacy: bool,
    package: &mut Package,
) -> Result<()> {
    let mut programs = programs_in(&root.join("output_validators"));
    let single = root.join("output_validator");
    match &programs_in(&single)[..] {
        [] => {}
        [only] if only.is_dir() => programs = vec![only.clone()],
        _ => programs = vec![single.clone()],
    }
    let is_declared = is_interactive || is_custom || (!is_legacy && single.exists());
    if is_legacy && !is_declared {
        let unused = "the output validator is not used, since problem.yaml does not say `validation: custom`";
        package
            .notes
            .extend((!programs.is_empty()).then(|| unused.to_owned()));
        return Ok(());
    }
    if programs.len() > 1 {
        bail!("several programs in output_validators/ are not supported; keep one");
    }
    let (key, setting) = match is_interactive {
        true => ("interactor", &mut package.settings.interactor),
        false => ("checker", &mut package.settings.checker),
    };
    *setting = programs.pop();
    if setting.is_none() && is_declared {
        let folder = if is_legacy {
            "output_validators/"
        } else {
            "output_validator/"
        };
        package
            .missing
            .push(missing(key, &format!("{folder} is missing or empty")));
    }
    Ok(())
}

fn find_input_validators(root: &Path, package: &mut Package) {
    for path in ["input_validators", "input_format_validators"]
        .iter()
        .flat_map(|folder| programs_in(&root.join(folder)))
    {
        let is_grammar =
            |path: &PathBuf| ["ctd", "viva"].contains(&paths::extension(path).as_str());
        match paths::children(&path)
            .into_iter()
            .chain([path.clone()])
            .find(is_grammar)
        {
            Some(grammar) => package.validation_notes.push(format!(
                "{} was not run: .{} validators are not supported",
                paths::name(&grammar),
                paths::extension(&grammar)
            )),
            None => package.validators.push(path),
        }
    }
}

/// The files and folders of `folder`, but for headers and notes.
fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let is_aside = |path: &PathBuf| {
        ["h", "hpp", "md", "txt", "yaml"].contains(&paths::extension(path).as_str())
            || ["README", "__pycache__"]
                .iter()
                .any(|name| path.ends_with(name))
    };
    paths::children(folder)
        .into_iter()
        .filter(|path| !is_aside(path))
        .collect()
}

fn read_yaml(path: &Path) -> Result<Value> {
    let text = read::text(path)?;
    if text
        .lines()
        .all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
    {
        return Ok(Value::Null);
    }
    serde_saphyr::from_str(&text)
        .with_context(|| format!("{} is not valid YAML", paths::name(path)))
}

/// The items of a list, or the words of a string.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => text.split_whitespace().map(String::from).collect(),
        Value::Array(items) => items
            .iter()
            .map(|item| item.as_str().map_or_else(|| item.to_string(), String::from))
            .collect(),
        Value::Number(number) => vec![number.to_string()],
        Value::Object(switches) => switches
            .iter()
            .filter(|(_, on)| **on == true)
            .map(|(name, _)| name.clone())
            .collect(),
        _ => Vec::new(),
    }
}
