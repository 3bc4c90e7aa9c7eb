//! From the user's paths to problems: which files are cases, whose they are, and under which settings.
//! Whatever is found and not used becomes an omission. It builds and runs nothing.

pub mod archive;
mod bystanders;
pub mod companion;
pub mod conventions;
mod foreign_limits;
mod hidden_folder;
pub mod import;
pub mod made_links;
mod misnamed;
pub mod package;
mod package_strays;
pub mod pairing;
pub mod plan;
mod rival_folders;
mod saved_tests;
pub mod scan;
mod solution_folder;
mod source_settings;
mod submodule;
mod unused_files;
pub mod watcher;
