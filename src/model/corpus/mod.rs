//! Finds cases: pairs the inputs of a folder with their answers, and orders and selects them.

mod adding;
mod blob;
mod case;
mod folder;
mod group;
mod layout;
mod leftovers;
mod listing;
mod maker;
mod order;
mod pairing;
mod rules;
mod select;

pub use adding::add_case;
pub use blob::Blob;
pub use case::{Case, Contents, make_ids_unique};
pub use folder::Folder;
pub use layout::{default_folders, is_folder_of_cases, looked_for, may_be_part_of_case};
pub use leftovers::{Leftover, is_ordinary, is_scratch};
pub use maker::{Generation, Maker};
pub use order::{natural, sorted_names};
pub use rules::{CaseRules, ValidatorArguments};
pub use select::{Filter, Shard};

#[cfg(test)]
mod tests;
