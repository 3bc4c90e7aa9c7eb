//! Warm starts: a program that starts once and forks for each case, or that starts with less to do.

use std::fs;

use anyhow::Result;

use super::Workshop;
use super::cache::Key;
use super::languages::{Family, Recipe};
use super::program::Program;
use super::source::Source;
use super::tools::Tool;
use crate::process;

/// Linked into C, C++ and Rust programs.
pub const STUB: &str = include_str!("stub.c");
const PYTHON_SERVER: &str = include_str!("server.py");

impl Workshop<'_> {
    pub(super) fn warm_up(
        &mut self,
        program: &mut Program,
        source: &Source,
        _recipe: &Recipe,
        interpreter: Option<&Tool>,
    ) -> Result<()> {
        let Some(interpreter) = interpreter else { return Ok(()) };
        let is_python = ["python", "pypy"].iter().any(|name| interpreter.name().starts_with(name));
        let ends_with_source = program.run.arguments.last().is_some_and(|last| last == "{source}");
        if source.family == Family::Python && process::CAN_FORK && is_python && ends_with_source {
            let key = Key::new("python-server").with(PYTHON_SERVER).finish();
            let entry =
                self.cache.find_or_make(&key, |draft| Ok(fs::write(draft.join("server.py"), PYTHON_SERVER)?))?;
            let mut run = program.run.clone().with("server", entry.join("server.py"));
            run.arguments.insert(run.arguments.len() - 1, "{server}".to_owned());
            program.warm_run = Some(run);
        }
        Ok(())
    }
}
