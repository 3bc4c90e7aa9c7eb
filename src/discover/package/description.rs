//! What a package says, whatever its format.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::base::limits::Limits;
use crate::exec::toolchain::{Customs, Manner};
use crate::model::config::{FileName, Settings};
use crate::model::corpus::{Case, CaseRules, Maker};
use crate::model::expectation::Expectation;
use crate::model::note::Note;
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::Scheme;

pub struct Package {
    pub manifest: PathBuf,
    /// These lie below the user's own settings.
    pub settings: Settings,
    pub tests: Tests,
    /// It declares these programs and does not hold them.
    pub missing: Vec<MissingProgram>,
    /// Why no solution can be judged on it. It can still be validated.
    pub refusal: Option<Omission>,
    pub judging: Judging,
    pub customs: Customs,
    pub validators: Vec<PathBuf>,
    pub answer_validators: Vec<PathBuf>,
    pub probes: Vec<Probe>,
    pub submissions: Vec<Submission>,
    /// If it states no time limit, this is how one follows from the accepted submissions.
    pub derivation: Option<Derivation>,
    /// The codes of the languages that a solution may be in. With none, any will do.
    pub languages: Vec<String>,
    pub omissions: Omissions,
    pub notes: Vec<Note>,
    pub unknown_keys: Vec<UnknownKey>,
}

impl Package {
    pub(super) fn new(manifest: &Path, tests: Tests) -> Self {
        Self {
            manifest: manifest.to_owned(),
            settings: Settings::default(),
            tests,
            missing: Vec::new(),
            refusal: None,
            judging: Judging::default(),
            customs: Customs::default(),
            validators: Vec::new(),
            answer_validators: Vec::new(),
            probes: Vec::new(),
            submissions: Vec::new(),
            derivation: None,
            languages: Vec::new(),
            omissions: Omissions::default(),
            notes: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }

    pub fn root(&self) -> &Path {
        self.manifest.parent().unwrap_or(&self.manifest)
    }

    pub(super) fn manner_of(&mut self, program: &Path) -> &mut Manner {
        self.customs.manners.entry(program.to_owned()).or_default()
    }
}

/// Says that no solution can be judged on the package of this manifest.
pub fn refusal(manifest: &Path, kind: &str, remedy: &str) -> Omission {
    let fault = format!("describes {kind}, which is not supported, so it is not judged");
    Omission::new(Reason::Unsupported, manifest, fault, remedy).concerning(Concern::Verdicts)
}

/// What a format says of judging that no setting can.
#[derive(Clone, Debug)]
pub struct Judging {
    pub passes: Passes,
    /// These must accept an output too, after the checker.
    pub further_checkers: Vec<PathBuf>,
    /// These hold for checkers, interactors and validators.
    pub helper_limits: Limits,
    /// Whether validators get the bytes as they are on disk.
    pub validates_raw: bool,
    /// Whether standard error counts towards the output limit.
    pub limits_errors: bool,
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            passes: Passes::One,
            further_checkers: Vec::new(),
            helper_limits: Limits::HELPER,
            validates_raw: false,
            limits_errors: false,
        }
    }
}

/// How often a solution is run on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passes {
    One,
    /// An interactor takes part in the first run, and perhaps in the second.
    Two {
        talks_twice: bool,
    },
    /// The validator asks for each further one.
    UpTo(usize),
}

/// A test of the package's own validators or checker.
#[derive(Clone)]
pub struct Probe {
    pub case: Case,
    pub demand: Demand,
}

/// An output is a text or a copy of a file.
#[derive(Clone)]
pub enum Demand {
    ValidInput,
    InvalidInput,
    InvalidAnswer,
    Accepted(Maker),
    Rejected(Maker),
}

impl Probe {
    /// No solution is to be run on an input that is invalid on purpose.
    pub(super) fn new(mut case: Case, demand: Demand) -> Self {
        if matches!(demand, Demand::InvalidInput) {
            case.forget_made_answer();
        }
        Self { case, demand }
    }
}

pub struct Tests {
    /// A run that reaches this folder has all the cases.
    pub folder: PathBuf,
    pub new_cases: NewCases,
    /// The manifest lists these, so no layout need find them.
    pub listed: Vec<Case>,
    pub absent: Absent,
    /// Why the tests in this folder, which are the ones that count, are not there.
    pub empty: Option<(PathBuf, Omission)>,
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
    /// Whether it can change no result. Any other is an omission.
    pub is_harmless: bool,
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

    /// Says why a case that it does not hold is left out, unless that is put to another use.
    fn leaves_out(&self, input: &Path) -> Option<Omission>;

    fn rules(&mut self, input: &Path) -> Result<CaseRules>;

    /// `cases` are all that it has.
    fn scheme(&mut self, cases: &[Case]) -> Result<Option<Scheme>>;
}

/// Says that the cases in `place` are not among those of the package.
pub fn outside_tests(place: &Path) -> Omission {
    let fault = "is no part of the package's tests, so it is not judged or checked";
    Omission::new(Reason::OutsideTests, place, fault, "move it among them")
}

/// Reads the value of a limit, if there is one.
pub fn parsed<T: FromStr<Err = &'static str>>(key: &str, text: Option<&str>) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|remedy| anyhow!("{key} is `{text}`; {remedy}"))
    };
    text.map(parse).transpose()
}

/// Gives nothing where a standard stream is meant.
pub fn file_name(key: &str, name: &str) -> Result<Option<FileName>> {
    parsed(
        key,
        Some(name).filter(|name| !["", "stdin", "stdout"].contains(name)),
    )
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

impl Submission {
    pub(super) fn new(path: PathBuf, expectation: Expectation) -> Self {
        Self {
            path,
            expectation,
            sets_time_limit: false,
        }
    }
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

/// What a package offers or asks for that is not used.
#[derive(Default)]
pub struct Omissions(pub Vec<Omission>);

impl Omissions {
    pub(super) fn add(&mut self, concern: Concern, omission: Omission) {
        self.0.push(omission.concerning(concern));
    }

    /// Says that `file` has `what`, which could change a result and has no effect here.
    pub(super) fn unsupported(&mut self, concern: Concern, file: &Path, what: &str) {
        let fault = format!("has {what}, which is not supported");
        let remedy = "check that with the format's own tools";
        self.add(
            concern,
            Omission::new(Reason::Unsupported, file, fault, remedy),
        );
    }

    pub(super) fn no_expectation(&mut self, submission: &Path, cause: &str, remedy: &str) {
        let fault = format!("is not judged, since {cause}");
        let omission = Omission::new(Reason::NoExpectation, submission, fault, remedy);
        self.add(Concern::Solutions, omission);
    }
}
