//! The languages that need little beyond their commands.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::text::patterns;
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

/// A built-in language whose source is used where it is. It holds what to install for it.
pub struct InPlace(pub &'static str);

impl Driver for InPlace {
    fn package_to_install(&self) -> Option<&'static str> {
        Some(self.0)
    }
}

pub struct Ruby;

impl Driver for Ruby {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Ruby (Debian: apt install ruby)")
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        static REQUIRED: LazyLock<Regex> =
            LazyLock::new(|| patterns::byte_pattern(r#"\brequire_relative[ (]*["']([^"'\n]+)"#));
        includes::captured_names(&REQUIRED, text, &["", ".rb"])
    }
}

pub struct CSharp;

impl Driver for CSharp {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Mono (Debian: apt install mono-mcs libmono-system-numerics4.0-cil)")
    }

    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.cs".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
    }
}
