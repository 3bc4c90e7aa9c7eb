//! Kotlin.

use std::env::consts::EXE_SUFFIX;

use anyhow::Result;

use super::jvm;
use crate::exec::cache::Cache;
use crate::exec::toolchain::builder::{Builder, CompileError};
use crate::exec::toolchain::driver::{Compilation, Driver};
use crate::exec::toolchain::inputs::Inputs;
use crate::exec::toolchain::program::Program;
use crate::exec::toolchain::request::BuildRequest;

pub struct Kotlin;

impl Driver for Kotlin {
    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.kt".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
    }

    fn refusal(&self, builder: &mut Builder, done: &Compilation) -> Result<Option<CompileError>> {
        let target = vec!["-jar".into(), format!("Main{EXE_SUFFIX}.jar").into()];
        jvm::refusal(builder, done, target)
    }

    fn finish(&self, cache: &Cache, request: &BuildRequest, program: &mut Program) -> Result<()> {
        jvm::finish(cache, request, program);
        Ok(())
    }

    fn variables(&self) -> &'static [&'static str] {
        &["JAVA_HOME", "JAVA_OPTS", "KOTLIN_HOME"]
    }

    fn inputs(&self, _builder: &mut Builder, done: &Compilation) -> Result<Option<Inputs>> {
        Ok(done
            .request
            .is_compiled_by("kotlinc")
            .then(|| done.named_libraries()))
    }
}
