//! Everything that decides how a process starts.

use std::ffi::OsString;
use std::process::Command;

use serde::{Deserialize, Serialize};

/// These hidden first arguments make casecheck a keeper and a launcher.
pub const KEEPER_ARGUMENT: &str = "--internal-keeper";
pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    /// The program comes first, and then its arguments.
    pub arguments: Vec<OsString>,
    /// These are taken out of the environment.
    pub unset: Vec<String>,
    /// These are then added to it. Of two with one name, the later holds.
    pub variables: Vec<(String, String)>,
    /// Whether this starts a server that forks for each run; see `unix/protocol.rs`.
    pub is_fork_server: bool,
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
    /// Gives the command without its arguments, since each system has its own way to pass those.
    pub fn bare_command(&self) -> Command {
        let program = self.invocation.arguments.first().cloned();
        let mut command = Command::new(program.unwrap_or_default());
        for name in &self.invocation.unset {
            command.env_remove(name);
        }
        command.envs(self.invocation.variables.iter().cloned());
        command.current_dir(&self.folder);
        command
    }

    pub fn arguments(&self) -> &[OsString] {
        self.invocation.arguments.get(1..).unwrap_or_default()
    }
}
