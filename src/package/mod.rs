//! Problem packages, which bring their own limits, programs and expectations.

mod kattis;
mod polygon;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::compare::Comparison;
use crate::config::{Language, Settings};
use crate::corpus::Case;
use crate::expectation::Expectation;
use crate::files::{paths, read};

#[derive(Debug, Default)]
pub struct Package {
    pub manifest: PathBuf,
    pub settings: Settings,
    /// What it declares and does not hold: the key of the setting that can stand in, and the complaint.
    pub missing: Vec<(&'static str, String)>,
    pub validators: Vec<PathBuf>,
    pub submissions: Vec<Submission>,
    /// How its time limit follows from the accepted submissions, if it states none.
    pub derivation: Option<Derivation>,
    /// What it asks for that is not done.
    pub notes: Vec<String>,
    /// The same, for `validate` alone and for judging its submissions alone.
    pub validation_notes: Vec<String>,
    pub submission_notes: Vec<String>,
    /// Its cases, where it lists them, and the inputs that it lists and lacks.
    pub listed: Option<(Vec<Case>, Vec<PathBuf>)>,
    groups: Option<kattis::Groups>,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub path: PathBuf,
    pub expectation: Expectation,
    pub sets_time_limit: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    pub factor: f64,
    /// In seconds.
    pub resolution: f64,
}

impl Derivation {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.factor / self.resolution)
            .ceil()
            .max(1.0);
        Duration::from_secs_f64((steps * self.resolution).min(1e6))
    }
}

/// What may differ from case to case.
#[derive(Clone, Debug, Default)]
pub struct CaseRules {
    pub comparison: Comparison,
    pub checker_arguments: Vec<String>,
    /// By the validator's name, or under the empty name for all.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    pub solution_arguments: Vec<String>,
    /// A folder whose files the solution finds in its own.
    pub files: Option<PathBuf>,
}

impl Package {
    /// The file that makes `folder` a package, if it is one.
    pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
        let (kattis, polygon) = (folder.join("problem.yaml"), folder.join("problem.xml"));
        if kattis.is_file() && folder.join("data").is_dir() {
            return Some(kattis);
        }
        (polygon.is_file() && read::text(&polygon).is_ok_and(|text| text.contains("<judging")))
            .then_some(polygon)
    }

    pub fn read(manifest: &Path) -> Result<Self> {
        let root = manifest.parent().unwrap_or(manifest);
        let mut package = Self {
            manifest: manifest.to_owned(),
            ..Self::default()
        };
        let read = if paths::extension(manifest) == "xml" {
            polygon::read
        } else {
            kattis::read
        };
        read(root, &mut package).with_context(|| format!("in {}", paths::name(manifest)))?;
        Ok(package)
    }

    /// Whether a case that the walk found in the package is one to judge.
    pub fn holds(&self, input: &Path) -> bool {
        self.groups.as_ref().map_or_else(
            || input.starts_with(self.case_folder().0),
            |groups| groups.holds(input),
        )
    }

    /// Where a new case belongs, and the extension of its answer.
    pub fn case_folder(&self) -> (PathBuf, &'static str) {
        match self.groups {
            Some(_) => (self.manifest.with_file_name("data").join("secret"), "ans"),
            None => (self.manifest.with_file_name("tests"), "out"),
        }
    }

    pub fn rules(&mut self, case: &Case) -> Result<CaseRules> {
        let has_own_checker = self.settings.checker.is_some()
            || self.settings.interactor.is_some()
            || !self.missing.is_empty();
        self.groups.as_mut().map_or_else(
            || Ok(CaseRules::default()),
            |groups| groups.rules(case, has_own_checker),
        )
    }

    fn add_flags(&mut self, language: &str, flags: impl IntoIterator<Item = String>) {
        let flags = Some(flags.into_iter().collect());
        self.settings.language.insert(
            language.to_owned(),
            Language {
                flags,
                ..Language::default()
            },
        );
    }
}

fn missing(key: &'static str, what: &str) -> (&'static str, String) {
    (
        key,
        format!(
            "the package needs its {key}, but {what}; get the whole package, or name one with --{key}"
        ),
    )
}
