//! Cache entries that only make later runs faster. A detached process of the lowest priority makes
//! each, once, so that no run waits for it.

use std::ffi::{OsStr, OsString};
use std::fs;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key};
use super::{Toolchain, Workshop};
use crate::cancel;
use crate::process::{self, Machine, Worker};

/// The hidden first argument that makes this program run an errand.
pub const BACKGROUND_ARGUMENT: &str = "--internal-errand";

#[derive(Serialize, Deserialize)]
pub struct Errand {
    pub key: String,
    /// Names and contents, written before the commands run.
    files: Vec<(String, String)>,
    commands: Vec<Vec<OsString>>,
}

impl Errand {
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
            && let Ok(errand) = serde_json::to_string(self)
        {
            let _ = process::detach(&[BACKGROUND_ARGUMENT.as_ref(), errand.as_ref()]);
        }
    }
}

pub fn run_in_background(errand: &OsStr) -> Result<()> {
    cancel::catch_interrupts()?;
    let errand: Errand = serde_json::from_slice(errand.as_encoded_bytes())?;
    let toolchain = Toolchain::default();
    let mut workshop = Workshop {
        toolchain: &toolchain,
        cache: Cache::open()?,
        worker: &mut Worker::new(Machine::new(1)),
    };
    let draft = workshop.cache.draft()?;
    for (name, content) in &errand.files {
        let path = draft.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(path, content)?;
    }
    for command in errand.commands {
        workshop
            .execute(command, draft.path())?
            .map_err(|error| anyhow!(error.output))?;
    }
    workshop.cache.publish(draft, &errand.key).map(drop)
}
