//! One problem with everything about it decided, and the roles that its programs fill.

mod package;
mod resolved;
pub mod roles;
mod solution;

pub use package::{
    Demand, Derivation, Margins, NewCases, PackageJudging, Passes, Probe, UnknownKey,
};
pub use resolved::{Allowances, Problem, ProblemKind, Provider, Roles, Rules, Streams};
pub use solution::{Origin, Rule, Solution, Solver};
