//! Searches for an input that breaks a solution, and shrinks it.

mod confirmation;
mod corpus;
mod costs;
mod event;
mod evidence;
mod explanation;
mod largest;
mod options;
mod preparation;
mod saving;
mod search;
mod seed_inputs;
mod session;
mod shrink;

pub use corpus::check_against_cases;
pub use costs::Patience;
pub use event::{Conclusion, Event};
pub use evidence::Oracle;
pub use largest::Worst;
pub use options::StressOptions;
pub use preparation::{build_harness, choose_solutions, fill_roles, guess_description, turn_to};
pub use search::{Budget, Search};
pub use seed_inputs::hash_of;
pub use session::StressSession;
