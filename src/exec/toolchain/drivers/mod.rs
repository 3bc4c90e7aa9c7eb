//! One driver for each language.

mod c;
mod c_hints;
mod go;
mod java;
mod javascript;
mod jvm;
mod kotlin;
mod plain;
mod probe;
mod python;
mod rust;

use std::path::Path;

pub use jvm::kept_start;

use super::driver::Driver;
use super::languages;

/// The driver follows from the kind of text, whichever commands the settings build and run it with.
pub fn for_file(path: &Path) -> &'static dyn Driver {
    match languages::builtin_name(path) {
        Some("c") => &c::Dialect::C,
        Some("cpp") => &c::Dialect::Cpp,
        Some("go") => &go::Go,
        Some("java") => &java::Java,
        Some("javascript") => &javascript::JavaScript,
        Some("kotlin") => &kotlin::Kotlin,
        Some("python") => &python::Python,
        Some("rust") => &rust::Rust,
        Some("csharp") => &plain::CSharp,
        Some("haskell") => &plain::InPlace,
        Some("pascal") => &plain::Pascal,
        Some("php") => &plain::Php,
        Some("ruby") => &plain::Ruby,
        _ => &plain::Other,
    }
}
