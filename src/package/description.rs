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
    pub unknown_keys: Vec<UnknownKey>,
}

pub struct Tests {
    /// A run that reaches this folder has all the cases.
    pub folder: PathBuf,
    pub new_cases: NewCases,
    /// The manifest lists these, so no layout need find them.
    pub listed: Vec<Case>,
    pub absent: Absent,
    pub conventions: Box<dyn Conventions>,
}

/// Inputs that a package lists, and that are not there.
pub struct Absent {
    pub inputs: Vec<PathBuf>,
    pub listed_in: PathBuf,
    pub remedy: &'static str,
}

/// A key that its format does not have, so that it may be a slip for one that changes verdicts.
#[derive(Clone, Debug)]
pub struct UnknownKey {
    pub file: String,
    pub complaint: String,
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

    /// Gives the folder by which to name a case that it does not hold, unless that is put to
    /// another use.
    fn leaves_out(&self, input: &Path) -> Option<PathBuf>;

    fn rules(&mut self, _input: &Path) -> Result<CaseRules> {
        Ok(CaseRules::default())
    }
}

/// Gives the child of `folder` that `path` lies in or is, if `path` is below `folder`.
pub fn child_towards(folder: &Path, path: &Path) -> Option<PathBuf> {
    Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?))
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

    /// Names something that could change a verdict, and that has no effect here.
    pub(super) fn ignore(&mut self, root: &Path, what: impl Into<String>) {
        self.lack(root, Feature::Other(what.into()));
    }

    pub(super) fn skip(&mut self, submission: &Path, reason: String) {
        self.of_submissions.push(Note::SkippedSubmission {
            name: paths::name(submission),
            reason,
        });
    }
}
