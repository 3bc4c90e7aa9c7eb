//! Something that can be run.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::languages::Family;
use crate::config::Allowance;
use crate::files::paths;
use crate::limits::{Limits, MIB};
use crate::process::{self, Invocation};

/// Arguments with `{name}` placeholders, and what those stand for.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub arguments: Vec<String>,
    pub values: Vec<(&'static str, OsString)>,
}

impl Template {
    pub fn new<T: ToString>(arguments: impl IntoIterator<Item = T>) -> Self {
        Self {
            arguments: arguments
                .into_iter()
                .map(|argument| argument.to_string())
                .collect(),
            values: Vec::new(),
        }
    }

    pub fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.values.push((name, value.as_ref().to_owned()));
        self
    }

    pub fn expand(&self) -> Vec<OsString> {
        self.arguments
            .iter()
            .map(|argument| self.fill(argument))
            .collect()
    }

    /// One pass, so that braces in a file's name are never taken for a placeholder.
    fn fill(&self, text: &str) -> OsString {
        let mut pieces = text.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let value = |(name, rest)| {
                Some((
                    &self.values.iter().rfind(|(known, _)| *known == name)?.1,
                    rest,
                ))
            };
            match piece.split_once('}').and_then(value) {
                Some((value, rest)) => filled.extend([value.as_os_str(), OsStr::new(rest)]),
                None => filled.push(format!("{{{piece}")),
            }
        }
        filled
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// As in reports.
    pub name: String,
    pub(super) run: Template,
    pub warm: Option<WarmStart>,
    pub(super) variables: Vec<(String, String)>,
    /// Where a shell line runs. Anything else runs in a clean folder.
    pub folder: Option<PathBuf>,
    pub allowance: Allowance,
    pub is_sanitized: bool,
    pub origin: Option<Origin>,
}

/// A quicker way to the same behaviour.
#[derive(Clone, Debug)]
pub struct WarmStart {
    pub(super) run: Template,
    /// Whether `run` starts a fork server, rather than the program itself.
    pub forks: bool,
}

/// What explains a failure in terms of the source.
#[derive(Clone, Debug)]
pub struct Origin {
    pub path: PathBuf,
    pub family: Family,
    /// The name that the compiler knew it by, if that was a copy's.
    pub staged_name: Option<String>,
    pub text: String,
    pub compiler_output: String,
    /// Whether it was built as C++ despite its extension.
    pub is_misnamed: bool,
}

impl Program {
    pub fn executable(path: &Path, name: String) -> Self {
        Self {
            name,
            run: Template::new(["{program}"]).with("program", path),
            ..Self::default()
        }
    }

    pub fn shell_line(line: &str, folder: &Path) -> Self {
        let run = Template::new(process::SHELL.iter().chain(&["{line}"])).with("line", line);
        Self {
            name: line.to_owned(),
            run,
            folder: Some(folder.to_owned()),
            ..Self::default()
        }
    }

    pub fn invocation(&self, limits: Limits) -> Invocation {
        self.invoke(&self.run, limits)
    }

    pub fn warm_invocation(&self, start: &WarmStart, limits: Limits) -> Invocation {
        Invocation {
            is_fork_server: start.forks,
            ..self.invoke(&start.run, limits)
        }
    }

    fn invoke(&self, run: &Template, limits: Limits) -> Invocation {
        let memory = limits.memory / MIB;
        // A runtime needs some tens of MiB besides its heap. A small young generation leaves most of
        // the heap to one large array.
        let heap = memory.saturating_sub(24).max(16);
        let stack = (memory << 10).clamp(1 << 10, process::LARGEST_STACK >> 10);
        let sizes = [
            ("memory-mib", memory),
            ("heap-mib", heap),
            ("young-mib", (heap / 8).max(4)),
            ("stack-kib", (memory << 10).clamp(1 << 10, 1 << 20)),
            // node must reach its own limit before the system's, to report it as an error.
            ("node-stack-kib", stack * 7 / 8),
        ];
        let run = sizes.into_iter().fold(run.clone(), |run, (name, size)| {
            run.with(name, size.to_string())
        });
        let fill = |(name, value): &(String, String)| {
            (name.clone(), run.fill(value).to_string_lossy().into_owned())
        };
        Invocation {
            arguments: run.expand(),
            variables: self.variables.iter().map(fill).collect(),
            is_fork_server: false,
        }
    }
}

impl Origin {
    /// `text` with the user's name for the source in place of its copy's or its full path.
    pub fn renamed(&self, text: &str) -> String {
        let name = paths::name(&self.path);
        match &self.staged_name {
            Some(staged) if text.contains(staged) => {
                let pattern = format!(r#"(?:[^\s"'(]*[/\\]|\b){}\b"#, regex::escape(staged));
                regex::Regex::new(&pattern).map_or_else(
                    |_| text.into(),
                    |copy| copy.replace_all(text, regex::NoExpand(&name)).into(),
                )
            }
            _ => text.replace(&*self.path.to_string_lossy(), &name),
        }
    }
}
