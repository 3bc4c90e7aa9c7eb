//! What was asked for on the command line.

use std::path::{Path, PathBuf};

use crate::exec::toolchain::Profile;
use crate::model::config::Settings;
use crate::model::corpus::Filter;

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub flags: Settings,
    pub filter: Filter,
    pub profile: Profile,
    /// Whether every program starts afresh for each run.
    pub is_cold: bool,
}

impl Request {
    /// Returns the flags with their paths made absolute.
    pub(super) fn anchored_flags(&self) -> Settings {
        let mut flags = self.flags.clone();
        flags.anchor(Path::new(""));
        flags
    }
}
