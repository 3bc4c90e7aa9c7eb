//! What was asked for on the command line.

use std::path::PathBuf;

use crate::config::Settings;
use crate::corpus::Filter;
use crate::toolchain::Profile;

pub struct Request {
    pub purpose: Purpose,
    pub paths: Vec<PathBuf>,
    pub flags: Settings,
    pub filter: Filter,
    pub profile: Profile,
    /// Whether every program starts afresh for each run.
    pub is_cold: bool,
}

/// The purpose decides which solutions and roles a problem needs, and so what it is an error to
/// lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Judge,
    /// Answers are written first, and then the other cases are judged.
    Bless,
    Validate,
    Stress,
    /// This is `stress --largest`, which needs no answers.
    Largest,
    /// One solution is run on one input, and nothing is judged.
    Solve,
}

impl Purpose {
    pub fn checks_inputs(self) -> bool {
        matches!(self, Self::Validate | Self::Stress | Self::Largest)
    }
}
