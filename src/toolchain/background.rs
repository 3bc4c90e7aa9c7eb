//! Cache entries that only make later runs faster. A detached process of the lowest priority makes
//! each, once, so that no run waits for it.

use std::ffi::{OsStr, OsString};
use std::fs;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use tracing::debug;

use super::builder::Builder;
use super::cache::{Cache, Key};

use crate::process::{self, Machine, Worker};

/// This hidden first argument makes casecheck do one background task.
pub const BACKGROUND_ARGUMENT: &str = "--internal-task";

#[derive(Serialize, Deserialize)]
pub struct BackgroundTask {
    pub key: String,
    /// These names and contents are written before the commands run.
    files: Vec<(String, String)>,
    commands: Vec<Vec<OsString>>,
}

impl BackgroundTask {
    pub fn new(key: Key, files: &[(&str, &str)], commands: Vec<Vec<OsString>>) -> Self {
        let files = files
            .iter()
            .map(|&(name, content)| (name.to_owned(), content.to_owned()))
            .collect();
        Self {
            key: key.finish(),
            files,
            commands,
        }
    }

    /// Does nothing if it is done or under way. A failure costs only speed, so none is reported.
    pub fn start(&self, cache: &Cache) {
        if cache.find(&self.key).is_none()
            && cache.claim(&self.key)
            && let Ok(task) = serde_json::to_string(self)
        {
            debug!(commands = ?self.commands, "making {} in the background", self.key);
            let _ = process::detach(&[BACKGROUND_ARGUMENT.as_ref(), task.as_ref()]);
        }
    }
}

pub fn run_in_background(task: &OsStr) -> Result<()> {
    process::catch_interrupts()?;
    let task: BackgroundTask = serde_json::from_slice(task.as_encoded_bytes())?;
    let mut worker = Worker::new(Machine::new(1));
    let mut builder = Builder::new(&mut worker)?;
    let draft = builder.cache.draft()?;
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
    builder.cache.publish(draft, &task.key).map(drop)
}
