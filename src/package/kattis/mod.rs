//! Kattis packages, in the legacy format and in 2025-09 with its drafts.

mod generators;
mod groups;
mod keys;
mod programs;
mod submissions;
mod yaml;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};

use groups::Groups;
use submissions::Dialect;
use yaml::{Manifest, StatedLimits, Words};

use super::description::{Derivation, MissingProgram, NewCases, Omissions, Package, Tests};
use crate::config::{Language, ProtocolName, Settings, Size};
use crate::files::{paths, read};
use crate::limits::MIB;
use crate::note::Feature;

const NEWER_VERSIONS: [&str; 4] = ["2023-07-draft", "2023-07", "2025-09", "draft"];

pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join("problem.yaml");
    let has_tests = || folder.join("data").is_dir() || generators::file_in(folder).exists();
    (manifest.symlink_metadata().is_ok() && has_tests()).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let manifest: Manifest = yaml::load(path)?;
    let dialect = dialect(&manifest)?;
    let mut omissions = omissions(root, &manifest, dialect)?;
    let limits = &manifest.limits.0;
    let mut settings = settings(root, limits)?;

    let is_interactive = declares(&manifest, "interactive");
    let is_declared = is_interactive
        || declares(&manifest, "custom")
        || (!dialect.is_legacy && root.join("output_validator").exists());
    let mut output_validators = programs::output_validators(root);
    if dialect.is_legacy && !is_declared && !output_validators.is_empty() {
        omissions.lack(root, Feature::UndeclaredOutputValidator);
        output_validators.clear();
    }
    if output_validators.len() > 1 {
        bail!("several programs in output_validators/ are not supported; keep one");
    }
    let has_own_checker = is_declared || !output_validators.is_empty();
    let (key, setting) = if is_interactive {
        ("interactor", &mut settings.interactor)
    } else {
        ("checker", &mut settings.checker)
    };
    *setting = output_validators.pop();
    let mut missing = Vec::new();
    if is_declared && setting.is_none() {
        let folder = if dialect.is_legacy {
            "output_validators/"
        } else {
            "output_validator/"
        };
        missing.push(MissingProgram {
            key,
            reason: format!("{folder} is missing or empty"),
        });
    }

    let data = root.join("data");
    let groups = Groups {
        data: data.clone(),
        checker_arguments: manifest.validator_flags.0.clone(),
        has_own_checker,
        settings: HashMap::new(),
    };
    Ok(Package {
        manifest: path.to_owned(),
        unknown_keys: keys::unknown(path, &data),
        derivation: settings
            .time_limit
            .is_none()
            .then(|| derivation(limits, dialect)),
        settings,
        tests: Tests {
            new_cases: NewCases {
                folder: data.join("secret"),
                answer_extension: "ans",
            },
            folder: data,
            listed: Vec::new(),
            absent: generators::absent(root)?,
            conventions: Box::new(groups),
        },
        missing,
        validators: programs::input_validators(root, &mut omissions),
        submissions: submissions::read(root, dialect, &mut omissions)?,
        omissions,
    })
}

/// Lists what the package asks for as a whole, and does not get.
fn omissions(root: &Path, manifest: &Manifest, dialect: Dialect) -> Result<Omissions> {
    let mut omissions = Omissions::default();
    if dialect.is_scored {
        omissions.lack(root, Feature::Scores);
    }
    if root.join("include").is_dir() {
        omissions.lack(root, Feature::IncludedFiles);
    }
    if !manifest.constants.0.is_empty() {
        omissions.lack(root, Feature::Constants);
    }
    let groups = paths::children(&root.join("data"));
    let mut secret = groups
        .iter()
        .filter(|group| groups::is_named(group, "secret"));
    if !secret.any(|group| generators::inputs_below(group).next().is_some()) {
        omissions.lack(root, Feature::SecretCases);
    }
    for folder in ["answer_validators", "static_validator", "graders"] {
        if root.join(folder).exists() {
            omissions.ignore(root, format!("{folder}/"));
        }
    }
    if manifest.languages.last().is_some_and(|last| last != "all") {
        omissions.ignore(root, "`languages`");
    }
    for key in ["special_compare", "special_compare_args", "special_run"] {
        if domjudge_setting(root, key)?.is_some() {
            omissions.ignore(root, format!("`{key}` in domjudge-problem.ini"));
        }
    }
    Ok(omissions)
}

/// The legacy format says under `validation` some of what the newer one says under `type`.
fn declares(manifest: &Manifest, word: &str) -> bool {
    manifest.kind.has(word) || manifest.validation.has(word)
}

fn dialect(manifest: &Manifest) -> Result<Dialect> {
    let version = manifest.problem_format_version.last().unwrap_or("legacy");
    let is_legacy = version.starts_with("legacy");
    if !is_legacy && !NEWER_VERSIONS.contains(&version) {
        bail!("problem_format_version {version} is not supported; legacy and 2025-09 are");
    }
    for kind in ["multi-pass", "submit-answer"] {
        if declares(manifest, kind) {
            bail!(
                "{kind} problems are not supported, so nothing is judged; \
                 use the judge's own tools"
            );
        }
    }
    Ok(Dialect {
        is_legacy,
        is_scored: declares(manifest, "scoring") || declares(manifest, "score"),
    })
}

fn settings(root: &Path, limits: &StatedLimits) -> Result<Settings> {
    let time = match limits.time_limit.last() {
        Some(stated) => Some(stated.to_owned()),
        None => time_limit_beside(root)?,
    };
    let memory = parsed("limits.memory", limits.memory.last())?;
    Ok(Settings {
        time_limit: parsed("the time limit", time.as_deref().map(str::trim))?,
        memory_limit: memory.or(Some(Size(2048 * MIB))),
        output_limit: parsed("limits.output", limits.output.last())?,
        protocol: Some(ProtocolName::Kattis),
        language: BTreeMap::from([
            ("c".to_owned(), Language::with_flags(&["-std=gnu17"])),
            ("cpp".to_owned(), Language::with_flags(&["-std=gnu++20"])),
        ])
        .into(),
        ..Settings::default()
    })
}

/// DOMjudge and BAPCtools keep the time limit in files of their own.
fn time_limit_beside(root: &Path) -> Result<Option<String>> {
    match read::text_if_there(&root.join(".timelimit"))? {
        Some(limit) => Ok(Some(limit)),
        None => domjudge_setting(root, "timelimit"),
    }
}

fn domjudge_setting(root: &Path, key: &str) -> Result<Option<String>> {
    let text = read::text_if_there(&root.join("domjudge-problem.ini"))?.unwrap_or_default();
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let value = settings
        .find(|(name, _)| name.trim() == key)
        .map(|(_, value)| value.trim().trim_matches(['\'', '"']));
    Ok(value.filter(|value| !value.is_empty()).map(String::from))
}

fn parsed<T: FromStr<Err = &'static str>>(name: &str, text: Option<&str>) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|remedy| anyhow!("{name} is `{text}`; {remedy}"))
    };
    text.map(parse).transpose()
}

fn derivation(limits: &StatedLimits, dialect: Dialect) -> Derivation {
    let positive = |words: &Words| {
        let number: f64 = words.last()?.parse().ok()?;
        (number.is_finite() && number > 0.0).then_some(number)
    };
    if dialect.is_legacy {
        return Derivation {
            factor: positive(&limits.time_multiplier).unwrap_or(5.0),
            resolution: 1.0,
        };
    }
    let factor = &limits.time_multipliers.0.ac_to_time_limit;
    Derivation {
        factor: positive(factor).unwrap_or(2.0),
        resolution: positive(&limits.time_resolution).unwrap_or(1.0),
    }
}
