//! Rust, whose warm start is the same stub as that of C.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::kit::Kit;
use super::other::Other;
use crate::text::patterns;
use crate::toolchain::builder::Builder;
use crate::toolchain::driver::{Additions, Driver};
use crate::toolchain::languages::Recipe;
use crate::toolchain::order::Order;
use crate::toolchain::{includes, lookup, platform};

pub struct Rust;

impl Driver for Rust {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Rust (with rustup)")
    }

    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
            patterns::byte_pattern(
                r#"\bmod\s+(\w+)\s*[;{]|(?:\bpath\s*=|\binclude(?:_str|_bytes)?!\s*\()\s*r?#*"([^"]+)|\binclude\w*!"#,
            )
        });
        static NESTED_MODULE: LazyLock<Regex> =
            LazyLock::new(|| patterns::byte_pattern(r"\bmod\s+\w+\s*\{(?s:.*)\bmod\s+\w+\s*;"));
        // The files of modules within an inline module lie in folders that are not followed.
        if NESTED_MODULE.is_match(text) {
            return None;
        }
        includes::captured_names(&REFERENCE, text, &["", ".rs", "/mod.rs"])
    }

    fn shim_question(&self, recipe: &Recipe, tool: &Path) -> Option<&'static [&'static str]> {
        (lookup::is_rustup_proxy(tool) && !recipe.has_own_compile)
            .then_some(&["--print", "sysroot"])
    }

    fn additions(&self, builder: &mut Builder, order: &Order) -> Result<Additions> {
        let mut additions = Additions::default();
        if order.recipe.has_own_compile {
            return Ok(additions);
        }
        additions
            .flags
            .extend(platform::RUST_STACK_FLAG.map(|flag| format!("-Clink-arg={flag}")));
        if let Ok(linker) = lookup::find(builder, "cc", order.recipe, &Other) {
            additions.stub = Kit::of(builder, &linker, "c")?.stub("-Clink-arg=");
        }
        Ok(additions)
    }
}
