//! A solution, and why it is judged on a problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::roles::Reference;
use crate::base::files::paths;
use crate::base::text::shell;
use crate::model::expectation::Expectation;

/// Something that turns an input into an output.
#[derive(Clone)]
pub enum Solver {
    Builtin(Arc<dyn Reference>),
    /// A source, an executable, or a package's folder that is one program.
    File(PathBuf),
    Command {
        line: String,
        folder: PathBuf,
    },
}

impl Solver {
    pub fn is(&self, file: &Path) -> bool {
        matches!(self, Self::File(own) if own == file)
    }

    /// Lists the files that it is made of, as far as they are known. A shell line names them.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Builtin(_) => Vec::new(),
            Self::File(path) => vec![path.clone()],
            Self::Command { line, folder } => {
                let words = shell::words_read(line);
                let named = words.iter().map(|word| paths::absolute(&folder.join(word)));
                named.filter(|path| path.is_file()).collect()
            }
        }
    }
}

#[derive(Clone)]
pub struct Solution {
    pub name: Arc<str>,
    pub solver: Solver,
    pub origin: Origin,
    /// Without one, every case must pass.
    pub expectation: Option<Expectation>,
    /// Whether a derived time limit must leave it enough time.
    pub sets_time_limit: bool,
}

/// Why a solution is judged on a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The command line names it. With no cases named, a rule may say that these are its own.
    Flags(Option<Rule>),
    Settings,
    Package,
    Found(Rule),
    /// It is the built-in solver or the reference, and there is no source.
    StandIn,
}

/// The rule by which a case belongs to a source. An earlier one is stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// The case, or a folder on the way to it, is named after the source.
    Named,
    /// The case lies beside the source, or in a folder such as `tests` there.
    Beside,
    /// The case lies further below, and no source is nearer.
    Below,
}

impl Solution {
    pub fn new(solver: Solver, origin: Origin) -> Self {
        let name = match &solver {
            Solver::Builtin(_) => "builtin".into(),
            Solver::File(path) => paths::name(path).into(),
            Solver::Command { line, .. } => line.as_str().into(),
        };
        Self {
            name,
            solver,
            origin,
            expectation: None,
            sets_time_limit: false,
        }
    }

    /// Whether the user named it, with a flag or in the settings.
    pub fn is_named(&self) -> bool {
        matches!(self.origin, Origin::Flags(_) | Origin::Settings)
    }
}

impl Origin {
    /// Whether a solution gets its cases because they are named after it.
    pub fn is_by_name(self) -> bool {
        matches!(
            self,
            Self::Found(Rule::Named) | Self::Flags(Some(Rule::Named))
        )
    }
}
