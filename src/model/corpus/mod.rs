//! Cases: what one is made of, their order, and which of them a run takes.

mod adding;
mod blob;
mod case;
mod maker;
mod order;
mod rules;
mod select;

pub use adding::add_case;
pub use blob::{Blob, Place};
pub use case::{Case, Contents, make_ids_unique};
pub use maker::{Generation, Maker, SEED, SeededGeneration};
pub use order::{natural, sorted_names};
pub use rules::{CaseRules, INPUT, ValidatorArguments, ValidatorCall};
pub use select::{Filter, Shard};

#[cfg(test)]
mod tests;
