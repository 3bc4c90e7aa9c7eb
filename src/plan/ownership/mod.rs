//! Tells which cases go with which source, where no settings file says so.

mod name;
mod of_cases;
mod of_source;
mod sources;

pub use name::Name;
pub use of_cases::{Owner, Owners};
pub use of_source::Rivals;
pub use sources::{candidates, folder_named_for, home, is_folder_of_cases, passed_over};
