//! Finds the mutants of a right solution that a set of cases would let pass, and the cases that catch them.
//!
//! `mutants` builds and runs them, `table` records which inputs catch which, `selection` chooses new
//! cases from that, and `session` takes these steps within the time.

mod build;
mod inputs;
mod mutants;
mod new_cases;
mod preparation;
mod proof;
mod report;
mod selection;
mod session;
mod table;

pub use preparation::fill_roles;
pub use report::{MutantReport, Status, StrengthReport};
pub use session::{Progress, StrengthenOptions, strengthen};
