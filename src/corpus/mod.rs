//! Finds cases: walks folders, pairs inputs with answers, and orders and selects them.

mod adding;
mod blob;
mod case;
mod found;
mod group;
mod layout;
mod leftovers;
mod maker;
mod order;
mod pairing;
mod rules;
mod search;
mod select;
mod walk;

pub use adding::add_case;
pub use blob::Blob;
pub use case::{Case, Contents, make_ids_unique};
pub use found::{Corpus, DESCRIPTIONS, Unreadable};
pub use layout::{looked_for, may_be_part_of_case};
pub use maker::{Generation, Maker};
pub use order::{natural, sorted_names};
pub use rules::{CaseRules, ValidatorArguments};
pub use select::{Filter, Shard};

#[cfg(test)]
mod tests;
