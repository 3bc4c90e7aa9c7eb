//! How a package wants its programs built.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use regex::bytes::{Captures, regex};

#[derive(Clone, Debug, Default)]
pub struct PackageBuildRules {
    /// Whether a script that is not executable is run all the same.
    pub runs_loose_scripts: bool,
    pub constants: Constants,
    /// The programs below these paths get the constants.
    pub constants_in: Vec<PathBuf>,
    /// A folder for each language, whose files are laid over a solution's.
    pub included: Option<PathBuf>,
    pub prefers_pypy: bool,
    pub overrides: HashMap<PathBuf, ProgramOverrides>,
}

/// What is particular to one program.
#[derive(Clone, Debug, Default)]
pub struct ProgramOverrides {
    /// The program is these files, where its path is only a name.
    pub files: Vec<PathBuf>,
    /// The file or the class of this name is where it starts.
    pub entry: Option<String>,
    pub c_flags: Vec<String>,
    pub graders: Vec<PathBuf>,
    /// It finds copies of these in its working folder.
    pub given_files: Vec<PathBuf>,
    pub prefers_pypy: bool,
    pub is_delphi: bool,
    /// Why it cannot be run here.
    pub obstacle: Option<&'static str>,
}

/// The key is what stands between the braces, such as `n` or `n.value`.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    /// An unknown name stays as it is.
    pub fn fill(&self, text: &[u8]) -> Vec<u8> {
        let use_pattern = regex!(r"(?m-u)\{\{([\w.]+)\}\}");
        let value = |found: &Captures| {
            let known = self.0.get(&*String::from_utf8_lossy(&found[1]));
            known.map_or(&found[0], |value| value.as_bytes()).to_vec()
        };
        use_pattern.replace_all(text, value).into_owned()
    }
}

/// Returns the name of the folder in a package's `include` that is for a language.
pub fn folder_of_included(language: &str) -> &str {
    match language {
        "python" => "python3",
        other => other,
    }
}
