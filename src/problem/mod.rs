//! One problem with everything about it decided, and the roles that its programs fill.

mod package;
mod resolved;
pub mod roles;
mod solution;

pub use package::{Demand, Derivation, Judging, NewCases, Passes, Probe, UnknownKey};
pub use resolved::{Allowances, Kind, Problem, Provider, Roles, Rules, Streams};
pub use solution::{Origin, Rule, Solution, Solver};
