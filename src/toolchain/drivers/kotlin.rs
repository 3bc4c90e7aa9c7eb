//! Kotlin.

use anyhow::Result;

use super::jvm;
use crate::toolchain::cache::Cache;
use crate::toolchain::driver::Driver;
use crate::toolchain::order::Order;
use crate::toolchain::program::Program;

pub struct Kotlin;

impl Driver for Kotlin {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Kotlin's command-line compiler and a JDK (conda-forge: kotlin)")
    }

    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.kt".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
    }

    fn finish(&self, cache: &Cache, order: &Order, program: &mut Program) -> Result<()> {
        program.warm = jvm::warm_start(cache, order, &program.run);
        Ok(())
    }
}
