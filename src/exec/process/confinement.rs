//! What a confined program may reach.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

/// Each path stands for all that is below it. One that does not exist is passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confinement {
    /// Paths that may be read and run.
    pub readable: Vec<OsString>,
    /// Only the names in these may be read.
    pub listable: Vec<OsString>,
    /// Paths that may be changed, besides the working folder of a run.
    pub writable: Vec<OsString>,
    pub isolation: Isolation,
}

/// What is kept from a program besides files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Isolation {
    /// Nothing is, since a build may have to fetch a dependency.
    #[default]
    OfBuild,
    /// It gets no connection, no other process and no inherited variable.
    OfRun {
        /// Whether it has a `/dev/shm`, in which process pools keep their locks.
        has_shared_memory: bool,
    },
}
