//! What is learnt by running solutions beyond their verdicts: counterexamples, the strength of a
//! corpus, and the causes of a failure. Nothing here changes the verdict of a case.

pub mod causes;
pub mod conditions;
pub mod detail;
pub mod growth;
pub mod harness;
pub mod known_mistakes;
mod mutation;
pub mod strengthen;
pub mod stress;
pub mod validation;
