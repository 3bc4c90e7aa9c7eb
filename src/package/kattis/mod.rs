//! Kattis packages, in the legacy format and in 2025-09 with its drafts.

mod groups;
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
use crate::files::read;
use crate::limits::MIB;
use crate::note::Feature;

const NEWER_VERSIONS: [&str; 4] = ["2023-07-draft", "2023-07", "2025-09", "draft"];

pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join("problem.yaml");
    (manifest.is_file() && folder.join("data").is_dir()).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let manifest: Manifest = yaml::load(path)?;
    let dialect = dialect(&manifest)?;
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
            absent: Vec::new(),
            conventions: Box::new(groups),
        },
        missing,
        validators: programs::input_validators(root, &mut omissions),
        submissions: submissions::read(root, dialect, &mut omissions)?,
        omissions,
    })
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
    let time = limits
        .time_limit
        .last()
        .map(String::from)
        .or_else(|| time_limit_beside(root));
    let memory = parsed("limits.memory", limits.memory.last())?;
    Ok(Settings {
        time_limit: parsed("the time limit", time.as_deref().map(str::trim))?,
        memory_limit: memory.or(Some(Size(2048 * MIB))),
        output_limit: parsed("limits.output", limits.output.last())?,
        protocol: Some(ProtocolName::Kattis),
        language: BTreeMap::from([
            ("c".to_owned(), Language::with_flags(&["-std=gnu17"])),
            ("cpp".to_owned(), Language::with_flags(&["-std=gnu++20"])),
        ]),
        ..Settings::default()
    })
}

/// DOMjudge and BAPCtools keep the time limit in files of their own.
fn time_limit_beside(root: &Path) -> Option<String> {
    if let Ok(limit) = read::text(&root.join(".timelimit")) {
        return Some(limit);
    }
    let settings = read::text(&root.join("domjudge-problem.ini")).ok()?;
    let value = settings
        .lines()
        .find_map(|line| line.trim().strip_prefix("timelimit"))?;
    Some(value.trim_matches([' ', '=', '\'', '"']).to_owned())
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
