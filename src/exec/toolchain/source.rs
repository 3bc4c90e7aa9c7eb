//! A program's text, as it is given to the compiler.

use std::path::{Path, PathBuf};

use regex::bytes::regex;

#[derive(Clone, Default)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: Vec<u8>,
    /// The compiler gets a copy under this name. Without one, the source is used where it is, so
    /// that it finds the modules beside it.
    pub staged_name: Option<String>,
    /// The other sources of a program that is a folder, and its graders.
    pub companions: Vec<SourceFile>,
    /// Whether a grader is among them.
    pub is_graded: bool,
    /// The headers of its companions lie in these.
    pub header_folders: Vec<PathBuf>,
    /// Whether its package wants PyPy, if it is Python.
    pub prefers_pypy: bool,
    /// Whether its package wants Delphi's mode, if it is Pascal.
    pub is_delphi: bool,
}

impl SourceFile {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn has_main(&self) -> bool {
        regex!(r"(?m-u)\bmain\s*\(|__main__").is_match(&self.text)
    }

    /// Returns the source at which the program starts.
    pub fn start(&self) -> &Self {
        let mut graders = self.companions.iter().filter(|_| self.is_graded);
        graders.find(|grader| grader.has_main()).unwrap_or(self)
    }
}
