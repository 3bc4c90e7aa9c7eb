//! Lists folders once, and says which source each case belongs to.

mod claims;
mod name;
mod ownership;
mod sources;
#[cfg(test)]
mod tests;
mod tree;
mod unknown;

pub use claims::Claims;
pub use name::{MAIN_NAMES, Name};
pub use ownership::{Owner, Ownership, Relation};
pub use sources::{
    REFERENCES, SOURCE_FOLDERS, Source, SourceRole, Sources, home, is_folder_of_solutions,
    is_source, is_unknown_source, words,
};
pub use tree::{
    Depth, REPOSITORY_STORES, Scan, Scanned, cases_below, cases_in, is_built_by_cargo,
    is_passed_by, is_repository,
};
pub use unknown::unknown_pairs;
