//! What a package may say of a problem that no setting can.

use std::path::PathBuf;
use std::time::Duration;

use crate::base::limits::Limits;
use crate::model::corpus::{Case, Maker};

/// What a format says of judging that no setting can.
#[derive(Clone, Debug)]
pub struct PackageJudging {
    pub passes: Passes,
    /// The checkers that must also accept an output.
    pub further_checkers: Vec<PathBuf>,
    /// This program gives a group its mark, where the group asks for that.
    pub group_grader: Option<PathBuf>,
    /// The limits of checkers, interactors and validators.
    pub helper_limits: Limits,
    /// Whether validators get the bytes as they are on disk.
    pub validates_raw: bool,
    /// Whether standard error counts towards the output limit.
    pub limits_errors: bool,
    /// Whether a solution that is to read a file gets nothing on standard input.
    pub gives_input_once: bool,
    pub margins: Option<Margins>,
}

/// How far from the time limit a format wants the submissions, as factors.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// The limit is to be this many times the time of an accepted one.
    pub accepted: f64,
    /// One that is too slow is to take this many times the limit.
    pub too_slow: f64,
}

impl Default for PackageJudging {
    fn default() -> Self {
        Self {
            passes: Passes::One,
            further_checkers: Vec::new(),
            group_grader: None,
            helper_limits: Limits::HELPER,
            validates_raw: false,
            limits_errors: false,
            gives_input_once: false,
            margins: None,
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
    ValidAnswer,
    InvalidAnswer,
    Accepted(Maker),
    Rejected(Maker),
}

impl Probe {
    /// No solution is to be run on an input that is invalid on purpose.
    pub fn new(mut case: Case, demand: Demand) -> Self {
        if matches!(demand, Demand::InvalidInput) {
            case.forget_made_answer();
        }
        Self { case, demand }
    }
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
