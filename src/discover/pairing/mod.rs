//! Pairs the inputs of a folder with their answers, and sorts the files that are left.

mod folder;
mod group;
mod layout;
mod leftovers;
mod listing;
mod ordinary;
mod pairs;

pub use folder::Folder;
pub use layout::{
    IMPORTED_FOLDER, default_folders, folder_of_problem, is_folder_of_cases, may_be_part_of_case,
};
pub use leftovers::{Leftover, is_structured};
pub use ordinary::{is_library, is_ordinary, is_ordinary_folder, is_scratch};

#[cfg(test)]
mod tests;
