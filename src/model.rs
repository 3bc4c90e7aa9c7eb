//! The words that every other module uses: verdicts, limits and what a run consumed.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The case is at fault.
    Bad,
    /// The checker or the interactor is at fault.
    Je,
}

impl Verdict {
    /// Whether the solution got no fair trial, so that nothing may excuse the result.
    pub fn is_void(self) -> bool {
        matches!(self, Self::Bad | Self::Je)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(5),
        memory: 1024 * MIB,
        output: 64 * MIB,
    };

    /// For checkers, interactors, validators and generators.
    pub const HELPER: Self = Self {
        time: Duration::from_secs(10),
        memory: 2048 * MIB,
        output: 256 * MIB,
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Option<Duration>,
    /// Peak resident bytes.
    pub memory: Option<u64>,
}

/// How a checker, an interactor or a validator is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}
