//! How much a run may use, and how much it did use.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// In resident bytes.
    pub memory: u64,
    /// In bytes of standard output.
    pub output: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(5),
        memory: 1024 * MIB,
        output: 64 * MIB,
    };

    /// The limits of checkers, interactors, validators and generators.
    pub const HELPER: Self = Self {
        time: Duration::from_secs(10),
        memory: 2048 * MIB,
        output: 256 * MIB,
    };

    pub fn at_least(self, floor: Self) -> Self {
        Self {
            time: self.time.max(floor.time),
            memory: self.memory.max(floor.memory),
            output: self.output.max(floor.output),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Option<Duration>,
    /// The peak, in resident bytes.
    pub memory: Option<u64>,
}

impl Usage {
    /// Returns the CPU time, or the wall time where that is not known.
    pub fn time(self) -> Duration {
        self.cpu.unwrap_or(self.wall)
    }
}
