//! Scores: what one case earns, and what the cases of a problem come to. All of it is pure.

mod points;
mod scheme;
mod standing;

pub use points::{Award, Claim, Points, is_same};
pub use scheme::{Group, Mark, Member, Question, Scheme, Stop, Total, VerdictRule};
pub use standing::{Standing, ceiling};

#[cfg(test)]
mod tests;
