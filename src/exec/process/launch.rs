//! Everything that decides how a process starts.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::confinement::{Confinement, Isolation};

/// These hidden first arguments make casecheck a keeper and a launcher.
pub const KEEPER_ARGUMENT: &str = "--internal-keeper";
pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    /// The program comes first, and then its arguments.
    pub arguments: Vec<OsString>,
    /// Variables to remove from the environment.
    pub unset: Vec<String>,
    /// Variables to add afterwards. Of two with one name, the later holds.
    pub variables: Vec<(String, String)>,
    /// If this is set, it starts a server for many runs; see `unix/protocol.rs`.
    pub serving: Option<Serving>,
    /// How many of the last arguments may differ between the runs of one server.
    pub open_arguments: usize,
    /// Without this, the program can do all that the user can.
    pub confinement: Option<Arc<Confinement>>,
}

impl Invocation {
    pub fn allow_reading(&mut self, path: &Path) {
        if let Some(confinement) = &mut self.confinement {
            Arc::make_mut(confinement).readable.push(path.into());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Serving {
    /// Each run is a process of its own.
    ByForking,
    /// Each run takes place within the server, which must keep it to its limits.
    Within,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    pub invocation: Invocation,
    pub folder: OsString,
    pub memory: u64,
    pub cpu_seconds: u64,
    pub file_size: Option<u64>,
}

impl Launch {
    /// Returns the command without its arguments, since each system has its own way to pass those.
    pub fn bare_command(&self) -> Command {
        let program = self.invocation.arguments.first().cloned();
        let mut command = Command::new(program.unwrap_or_default());
        if let Some((folder, _)) = self.isolation() {
            command.env_clear().env("TMPDIR", folder);
        }
        for name in &self.invocation.unset {
            command.env_remove(name);
        }
        command.envs(self.invocation.variables.iter().cloned());
        command.current_dir(&self.folder);
        command
    }

    /// If it is a confined run, gives its folder, and whether it has shared memory.
    pub fn isolation(&self) -> Option<(&Path, bool)> {
        match self.invocation.confinement.as_ref()?.isolation {
            Isolation::OfRun { has_shared_memory } => {
                Some((self.folder.as_ref(), has_shared_memory))
            }
            Isolation::OfBuild => None,
        }
    }

    pub fn arguments(&self) -> &[OsString] {
        self.invocation.arguments.get(1..).unwrap_or_default()
    }
}
