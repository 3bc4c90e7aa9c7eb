//! macOS: programs cannot be confined.

use std::io;
use std::path::Path;

use crate::exec::process::confinement::Confinement;
use crate::exec::process::launch::Launch;

pub fn can_confine() -> bool {
    false
}

pub enum Domain {}

impl Domain {
    pub fn new(_launch: &Launch, _confinement: &Confinement) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enter(&self) -> io::Result<()> {
        match *self {}
    }
}

pub fn isolate(_folder: &Path, _has_shared_memory: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
