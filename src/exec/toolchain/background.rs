//! Cache entries that only make later runs faster. A detached process of the lowest priority makes
//! each, once, so that no run waits for it.

use std::ffi::{OsStr, OsString};
use std::fs;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use tracing::debug;

use super::builder::Builder;
use super::depfile;
use super::inputs::Inputs;
use super::slot::{BuildSlot, Draft};
use crate::exec::cache::Cache;
use crate::exec::process::{self, Machine, Worker};

/// This hidden first argument makes casecheck do one background task.
pub const BACKGROUND_ARGUMENT: &str = "--internal-task";

/// A task's commands may list the files that they read in this file, for `make`.
pub const DEPENDENCY_FILE: &str = "read.d";

#[derive(Serialize, Deserialize)]
pub struct BackgroundTask {
    pub slot: BuildSlot,
    /// Names and contents of files to write before the commands run.
    files: Vec<(String, String)>,
    commands: Vec<Vec<OsString>>,
}

impl BackgroundTask {
    pub fn new(slot: BuildSlot, files: &[(&str, &str)], commands: Vec<Vec<OsString>>) -> Self {
        let files = files
            .iter()
            .map(|&(name, content)| (name.to_owned(), content.to_owned()))
            .collect();
        Self {
            slot,
            files,
            commands,
        }
    }

    /// Does nothing if it is done or under way. A failure costs only speed, so none is reported.
    pub fn start(&self, cache: &Cache) {
        if self.slot.find(cache).is_none()
            && cache.claim(&self.slot.current_key(cache))
            && let Ok(task) = serde_json::to_string(self)
        {
            debug!(commands = ?self.commands, "making {} in the background", self.slot.key);
            let _ = process::detach(&[BACKGROUND_ARGUMENT.as_ref(), task.as_ref()]);
        }
    }
}

pub fn run_in_background(task: &OsStr) -> Result<()> {
    process::catch_interrupts()?;
    let task: BackgroundTask = serde_json::from_slice(task.as_encoded_bytes())?;
    let mut worker = Worker::new(Machine::new(1));
    let mut builder = Builder::new(&mut worker)?;
    let draft = Draft::new(&builder.cache)?;
    for (name, content) in &task.files {
        let path = draft.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(path, content)?;
    }
    for command in task.commands {
        builder
            .run(command, draft.path())?
            .map_err(|error| anyhow!(error.output))?;
    }
    let rules = fs::read_to_string(draft.path().join(DEPENDENCY_FILE)).unwrap_or_default();
    let files = depfile::outside(depfile::prerequisites(&rules), &[builder.cache.folder()]);
    let inputs = Inputs {
        files: files.context("its inputs cannot be known")?,
        ..Inputs::default()
    };
    task.slot.publish(&builder.cache, draft, inputs).map(drop)
}
