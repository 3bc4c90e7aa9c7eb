//! What the user asks of a search.

use std::path::PathBuf;
use std::time::Duration;

use super::search::Budget;

pub struct StressOptions {
    pub budget: Budget,
    pub seed: u64,
    pub is_seed_given: bool,
    /// A case to shrink, in place of a search.
    pub from: Option<PathBuf>,
    pub save: Option<PathBuf>,
    pub measures_largest: bool,
    pub shrinking_time: Duration,
}
