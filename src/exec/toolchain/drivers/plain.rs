//! The languages that need little beyond their commands.

use regex::bytes::regex;

use crate::exec::toolchain::driver::Driver;
use crate::exec::toolchain::includes;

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
