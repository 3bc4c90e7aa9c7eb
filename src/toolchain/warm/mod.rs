//! Warm starts: a program that starts once and forks for each case, or that starts with less to do.

use std::ffi::OsString;
use std::fs;

use anyhow::Result;

use super::Workshop;
use super::background::Errand;
use super::cache::Key;
use super::languages::{Family, Recipe};
use super::program::{Program, Template, WarmStart};
use super::tools::Tool;
use crate::process;

/// Linked into C, C++ and Rust programs.
pub const STUB: &str = include_str!("stub.c");
const PYTHON_SERVER: &str = include_str!("server.py");
const JAVA_TRAINING: &str = include_str!("Training.java");

impl Workshop<'_> {
    /// The warm start of a program that an interpreter runs, if there is a faithful one.
    pub(super) fn warm_start(
        &self,
        program: &Program,
        family: Family,
        recipe: &Recipe,
        interpreter: &Tool,
    ) -> Result<Option<WarmStart>> {
        let is_python = ["python", "pypy"]
            .iter()
            .any(|name| interpreter.name().starts_with(name));
        let ends_with_source = program
            .run
            .arguments
            .last()
            .is_some_and(|last| last == "{source}");
        Ok(match family {
            Family::Python if process::CAN_FORK && is_python && ends_with_source => {
                let key = Key::new("python-server").with(PYTHON_SERVER).finish();
                let entry = self.cache.find_or_make(&key, |draft| {
                    Ok(fs::write(draft.join("server.py"), PYTHON_SERVER)?)
                })?;
                let mut run = program.run.clone().with("server", entry.join("server.py"));
                run.arguments
                    .insert(run.arguments.len() - 1, "{server}".to_owned());
                Some(WarmStart { run, forks: true })
            }
            Family::Java | Family::Kotlin if !recipe.has_own_run => self
                .with_shared_classes(&program.run, interpreter)
                .map(|run| WarmStart { run, forks: false }),
            _ => None,
        })
    }

    /// `run` with an archive of common classes, once the errand that makes it is done.
    fn with_shared_classes(&self, run: &Template, java: &Tool) -> Option<Template> {
        let command = |program: OsString, arguments: &str| {
            [program]
                .into_iter()
                .chain(arguments.split(' ').map(Into::into))
                .collect()
        };
        let commands = vec![
            command(java.path.with_file_name("javac").into(), "Training.java"),
            command(
                java.path.clone().into(),
                "-XX:DumpLoadedClassList=classes.txt -cp . Training",
            ),
            command(
                java.path.clone().into(),
                "-Xshare:dump -Xlog:disable -XX:+UseG1GC -Xmx128m -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa",
            ),
        ];
        let errand = Errand::new(
            Key::new("classes").with(&java.version).with(JAVA_TRAINING),
            &[("Training.java", JAVA_TRAINING)],
            commands,
        );
        errand.start(&self.cache);
        let mut run = run
            .clone()
            .with("archive", self.cache.find(&errand.key)?.join("classes.jsa"));
        // Only G1 can map the archive's objects. It needs more time and memory than the judge's
        // collector, not less, and a run that comes near a limit is repeated cold.
        let collector = run
            .arguments
            .iter()
            .position(|argument| argument == "-XX:+UseSerialGC")?;
        run.arguments.splice(
            collector..=collector,
            [
                "-XX:+UseG1GC",
                "-XX:SharedArchiveFile={archive}",
                "-Xlog:disable",
            ]
            .map(String::from),
        );
        Some(run)
    }
}
