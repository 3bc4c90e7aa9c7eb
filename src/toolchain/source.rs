//! A program's text, as it is given to the compiler.

use std::path::{Path, PathBuf};

pub struct Source {
    pub path: PathBuf,
    pub text: Vec<u8>,
    /// The compiler gets a copy under this name. Without one, the source is used where it is, so
    /// that it finds the modules beside it.
    pub staged_name: Option<String>,
    /// These are the other sources of a program that is a folder.
    pub companions: Vec<Source>,
}

impl Source {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
