//! JavaScript, as Node.js runs it.

use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use crate::text::patterns;
use crate::toolchain::builder::Builder;
use crate::toolchain::driver::{Compilation, Driver};
use crate::toolchain::includes;
use crate::toolchain::inputs::Inputs;
use crate::toolchain::makeup::ModuleCheck;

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

    fn module_check(&self) -> ModuleCheck {
        loads_only_known_modules
    }

    fn inputs(&self, _builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        Ok(done.of_syntax_check())
    }
}

fn loads_only_known_modules(text: &[u8], _is_own: &dyn Fn(&str) -> bool) -> bool {
    static LOAD: LazyLock<Regex> = LazyLock::new(|| {
        patterns::byte_pattern(r#"\b(?:require\s*\(|import\s*[("']|from\s*["'])[^\n;)]*"#)
    });
    static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
        let modules = r"(?:node:)?(?:fs|readline|process|util|assert|os|path)(?:/promises)?";
        patterns::byte_pattern(&format!(
            r#"^\w+[\s(]*["'](?:{modules}|\./[\w./-]+)["']\s*$"#
        ))
    });
    LOAD.find_iter(text)
        .all(|load| KNOWN.is_match(load.as_bytes()))
}
