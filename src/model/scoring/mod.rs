//! Scores: what one case earns, and what the cases of a problem come to. All of it is pure.

mod objective;
mod points;
mod scheme;
mod standing;

pub use objective::Objective;
pub use points::{Award, Claim, Points, is_same};
pub use scheme::{Group, Mark, Member, Question, Scheme, Stop, Total, VerdictRule};
pub use standing::{Standing, ceiling};

#[cfg(test)]
mod tests;
