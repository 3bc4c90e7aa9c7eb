//! What a package says, whatever its format.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::config::Settings;
use crate::corpus::{Case, CaseRules};
use crate::expectation::Expectation;
use crate::files::paths;
use crate::note::{Feature, Note};

pub struct Package {
    pub manifest: PathBuf,
    /// These lie below the user's own settings.
    pub settings: Settings,
    pub tests: Tests,
    /// It declares these programs and does not hold them.
    pub missing: Vec<MissingProgram>,
    pub validators: Vec<PathBuf>,
    pub submissions: Vec<Submission>,
    /// If it states no time limit, this is how one follows from the accepted submissions.
    pub derivation: Option<Derivation>,
    pub omissions: Omissions,
}

pub struct Tests {
    /// A run that reaches this folder has all the cases.
    pub folder: PathBuf,
    pub new_cases: NewCases,
    /// The manifest lists these, so no layout need find them.
    pub listed: Vec<Case>,
    /// The manifest lists these inputs too, but they are not there.
    pub absent: Vec<PathBuf>,
    pub conventions: Box<dyn Conventions>,
}

/// Where a new case belongs.
#[derive(Clone, Debug)]
pub struct NewCases {
    pub folder: PathBuf,
    pub answer_extension: &'static str,
}

/// What a format says about the files that a walk finds in a package.
pub trait Conventions: Send + Sync {
    /// Whether a file belongs to a case that is to be judged.
    fn holds(&self, file: &Path) -> bool;

    fn rules(&mut self, _input: &Path) -> Result<CaseRules> {
        Ok(CaseRules::default())
    }
}

pub struct MissingProgram {
    /// The setting with this key can stand in for it.
    pub key: &'static str,
    pub reason: String,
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
    /// The limit is a multiple of this many seconds.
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

/// What a package asks for that is not done, sorted by when that matters.
#[derive(Default)]
pub struct Omissions {
    pub always: Vec<Note>,
    pub of_validators: Vec<Note>,
    pub of_submissions: Vec<Note>,
}

impl Omissions {
    pub(super) fn lack(&mut self, root: &Path, feature: Feature) {
        self.always.push(Note::Unsupported {
            package: paths::name(root),
            feature,
        });
    }

    pub(super) fn skip(&mut self, submission: &Path, reason: String) {
        self.of_submissions.push(Note::SkippedSubmission {
            name: paths::name(submission),
            reason,
        });
    }
}
