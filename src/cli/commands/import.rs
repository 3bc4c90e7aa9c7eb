//! `casecheck import`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::exit::ExitStatus;
use crate::base::files::paths;
use crate::base::text::shell;
use crate::discover::companion;
use crate::discover::import::{self, ImportLog};
use crate::model::note::Note;
use crate::report::terminal::Console;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Pasted samples, a Snake post, Competitive Companion's JSON, or cph's files or folder (- for a paste)
    #[arg(value_name = "FILE", required_unless_present = "listen")]
    files: Vec<PathBuf>,
    /// Where the cases go [default: cases/imported; for several problems, a folder each, here]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Receive a problem or a contest from Competitive Companion [default port: 10043]
    #[arg(long, value_name = "PORT", conflicts_with = "files")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "10043")]
    listen: Option<u16>,
}

pub fn import(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let into = arguments.into.as_deref();
    let root = into.unwrap_or(Path::new("."));
    if let Some(port) = arguments.listen {
        return listen(port, root, console);
    }
    import::import_files(&paths::expanded(&arguments.files), into, &console)
}

/// Ends once every problem of what was sent has come.
fn listen(port: u16, root: &Path, console: Console) -> Result<ExitStatus> {
    let (port, deliveries) = companion::listen(port)?;
    console.say(&format!(
        "listening on 127.0.0.1:{port}; press Competitive Companion's button on a problem or a \
         contest, or Ctrl-C to stop"
    ));
    let (status, folders) = import::receive(deliveries, root, &console);
    if let Some(first) = folders.iter().min() {
        console.say(&format!(
            "next: write {first}/main.cpp, or a source in another language, and run `casecheck {}`",
            shell::quote(first)
        ));
    }
    Ok(status)
}

impl ImportLog for Console {
    fn step(&self, line: &str) {
        self.aside(line);
    }

    fn note(&self, note: &Note) {
        Console::note(self, note);
    }

    fn error(&self, message: &str) {
        Console::error(self, message);
    }

    fn summary(&self, line: &str) {
        self.say(line);
    }
}
