//! The languages that need little beyond their commands.

use regex::bytes::regex;

use crate::base::files::paths;
use crate::exec::toolchain::driver::Driver;
use crate::exec::toolchain::includes;
use crate::exec::toolchain::languages::Recipe;
use crate::exec::toolchain::source::SourceFile;

/// Any language that the settings add.
pub struct Other;

impl Driver for Other {
    /// Nothing is known of what its tools can read, so the source stays as it was saved.
    fn decode(&self, saved: &[u8]) -> Vec<u8> {
        saved.to_vec()
    }
}

/// A built-in language whose source is used where it is.
pub struct InPlace;

impl Driver for InPlace {}

pub struct Pascal;

impl Driver for Pascal {
    /// In Delphi's mode, `Integer` has 32 bits and a function has its `Result`.
    fn adapt(&self, source: &SourceFile, recipe: &mut Recipe) {
        let is_delphi = source.is_delphi
            || paths::extension(&source.path) == "dpr"
            || regex!(r"(?i-u)\{\$apptype\s").is_match(&source.text);
        if is_delphi && !recipe.has_own_compile {
            let flags = recipe.language.flags.get_or_insert_default();
            flags.insert(0, "-Mdelphi".to_owned());
        }
    }
}

pub struct Php;

impl Driver for Php {
    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        let included = regex!(r#"(?m-u)\b(?:require|include)(?:_once)?[^;"'\n]*["']/?([^"'\n]+)"#);
        includes::captured_names(included, text, &[""])
    }
}

pub struct Ruby;

impl Driver for Ruby {
    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        let required = regex!(r#"(?m-u)\brequire_relative[ (]*["']([^"'\n]+)"#);
        includes::captured_names(required, text, &["", ".rb"])
    }
}

pub struct CSharp;

impl Driver for CSharp {
    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.cs".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
    }
}
