//! JavaScript, as Node.js runs it.

use anyhow::Result;
use regex::bytes::regex;

use crate::exec::toolchain::builder::Builder;
use crate::exec::toolchain::driver::{Compilation, Driver, Loading};
use crate::exec::toolchain::includes;
use crate::exec::toolchain::inputs::Inputs;

pub struct JavaScript;

impl Driver for JavaScript {
    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        let relative_path = regex!(r#"(?m-u)["'](\.\.?/[^"'\n]+)["']"#);
        includes::captured_names(relative_path, text, &["", ".js", ".json", "/index.js"])
    }

    fn loading(&self, text: &[u8]) -> Loading {
        let computed = regex!(
            r#"(?m-u)\b(?:require|import)\s*\(\s*(?:[^"'\s]|["'][^"']*["']\s*\+)|child_process|worker_threads"#
        );
        if computed.is_match(text) {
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
