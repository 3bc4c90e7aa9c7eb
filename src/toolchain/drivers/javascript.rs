//! JavaScript, as Node.js runs it.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::text::patterns;
use crate::toolchain::driver::Driver;
use crate::toolchain::includes;

pub struct JavaScript;

impl Driver for JavaScript {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Node.js (Debian: apt install nodejs)")
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        static RELATIVE_PATH: LazyLock<Regex> =
            LazyLock::new(|| patterns::byte_pattern(r#"["'](\.\.?/[^"'\n]+)["']"#));
        includes::captured_names(&RELATIVE_PATH, text, &["", ".js"])
    }
}
