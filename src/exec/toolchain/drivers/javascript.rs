//! JavaScript, as Node.js runs it.

use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use crate::base::text::patterns;
use crate::exec::toolchain::builder::Builder;
use crate::exec::toolchain::driver::{Compilation, Driver, Loading};
use crate::exec::toolchain::includes;
use crate::exec::toolchain::inputs::Inputs;

pub struct JavaScript;

impl Driver for JavaScript {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Node.js (Debian: apt install nodejs)")
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        static RELATIVE_PATH: LazyLock<Regex> =
            LazyLock::new(|| patterns::byte_pattern(r#"["'](\.\.?/[^"'\n]+)["']"#));
        includes::captured_names(&RELATIVE_PATH, text, &["", ".js", ".json", "/index.js"])
    }

    fn loading(&self, text: &[u8]) -> Loading {
        static COMPUTED: LazyLock<Regex> = LazyLock::new(|| {
            patterns::byte_pattern(
                r#"\b(?:require|import)\s*\(\s*(?:[^"'\s]|["'][^"']*["']\s*\+)|child_process|worker_threads"#,
            )
        });
        if COMPUTED.is_match(text) {
            Loading::Anything
        } else {
            Loading::Modules
        }
    }

    fn found_above(&self) -> &'static [&'static str] {
        &["package.json", "node_modules"]
    }

    fn inputs(&self, _builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        Ok(done.of_syntax_check())
    }
}
