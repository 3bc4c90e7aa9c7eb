//! How a command ends.

/// A later one outranks an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    /// Everything is as expected.
    Passed = 0,
    /// There is an unexpected result, a validation error or a counterexample.
    Failed = 1,
    /// The job, or a part of it, could not be done.
    Broken = 2,
    Interrupted = 130,
}

impl ExitStatus {
    pub fn failed_if(has_failed: bool) -> Self {
        if has_failed {
            Self::Failed
        } else {
            Self::Passed
        }
    }
}
