//! Rust, whose warm start is the same stub as that of C.

use std::fs;
use std::path::Path;

use anyhow::Result;
use regex::bytes::regex;

use super::c::Dialect;
use super::probe::{self, CompilerProbe};
use crate::exec::toolchain::builder::Builder;
use crate::exec::toolchain::driver::{Additions, Compilation, Driver};
use crate::exec::toolchain::inputs::Inputs;
use crate::exec::toolchain::languages::Recipe;
use crate::exec::toolchain::request::BuildRequest;
use crate::exec::toolchain::{depfile, includes, lookup, platform};

const DEPENDENCY_FILE: &str = "compiled.d";

pub struct Rust;

impl Driver for Rust {
    fn references(&self, text: &[u8]) -> Option<Vec<String>> {
        let reference = regex!(
            r#"(?m-u)\bmod\s+(\w+)\s*[;{]|(?:\bpath\s*=|\binclude(?:_str|_bytes)?!\s*\()\s*r?#*"([^"]+)|\binclude\w*!"#
        );
        let nested_module = regex!(r"(?m-u)\bmod\s+\w+\s*\{(?s:.*)\bmod\s+\w+\s*;");
        // The files of modules within an inline module lie in folders that are not followed.
        if nested_module.is_match(text) {
            return None;
        }
        includes::captured_names(reference, text, &["", ".rs", "/mod.rs"])
    }

    fn shim_question(&self, recipe: &Recipe, tool: &Path) -> Option<&'static [&'static str]> {
        (lookup::is_rustup_proxy(tool) && !recipe.has_own_compile)
            .then_some(&["--print", "sysroot"])
    }

    fn additions(&self, builder: &mut Builder, request: &BuildRequest) -> Result<Additions> {
        let mut additions = Additions::default();
        if !request.is_compiled_by("rustc") {
            return Ok(additions);
        }
        let emit = format!("--emit=link,dep-info={DEPENDENCY_FILE}");
        additions.search_flags.push(emit.into());
        if request.recipe.has_own_compile {
            return Ok(additions);
        }
        additions
            .flags
            .extend(platform::RUST_STACK_FLAG.map(|flag| format!("-Clink-arg={flag}")));
        if let Ok(linker) = lookup::find(builder, "cc", request.recipe, &Dialect::C) {
            let probe = CompilerProbe::of(builder, &linker, "c")?;
            additions.stub = probe.stub("-Clink-arg=");
            if probe.abilities.lists_linked_files && platform::RUST_LINKS_WITH_CC {
                let flag = format!("-Clink-arg={}", probe::list_linked_files());
                additions.search_flags.push(flag.into());
            }
        }
        Ok(additions)
    }

    fn variables(&self) -> &'static [&'static str] {
        &[
            "RUSTC_BOOTSTRAP",
            "LIBRARY_PATH",
            "LIB",
            "SDKROOT",
            "MACOSX_DEPLOYMENT_TARGET",
        ]
    }

    /// rustc does not list the crates that it read, so every folder that it is told of counts.
    fn inputs(&self, builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        let Ok(rules) = fs::read_to_string(done.folder.join(DEPENDENCY_FILE)) else {
            return Ok(None);
        };
        let Some(linked) = done.linked() else {
            return Ok(None);
        };
        let listed = [depfile::prerequisites(&rules), linked].concat();
        let settings = rules
            .lines()
            .filter_map(|line| line.strip_prefix("# env-dep:"));
        let names = settings.filter_map(|setting| setting.split('=').next());
        Ok(done.outside(&builder.cache, listed).map(|files| Inputs {
            files,
            variables: names.map(String::from).collect(),
            ..done.named_libraries()
        }))
    }
}
