//! Decides what a run comes to, from its plan, its results and its baseline.
//!
//! Everything here is pure. A run and a merge of its shards both end in [`decide`].

mod baseline;
mod budget;
mod decision;
mod lazy;
mod record;
mod requirements;
mod shards;

pub use baseline::Baseline;
pub use budget::DetailBudget;
pub use decision::{Outcome, decide, is_expected};
pub use lazy::{Needless, needless};
pub use record::{Ending, RunRecord};
pub use requirements::open_question;
pub use shards::{Joined, Shards};

#[cfg(test)]
mod tests;
