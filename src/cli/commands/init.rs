//! `casecheck init`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::exit::ExitStatus;
use crate::base::files::{atomic, paths, read};
use crate::base::text::{phrase, shell};
use crate::model::note::Note;
use crate::report::terminal::Console;
use crate::snake::{self, BundledFile};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[arg(value_name = "DIR", default_value = "cases")]
    folder: PathBuf,
}

pub fn init(Arguments { folder }: &Arguments, console: Console) -> Result<ExitStatus> {
    let stem = |file: &BundledFile| Path::new(file.path).with_extension("");
    let mut written = 0;
    let mut differing = Vec::new();
    // A case is written whole or not at all, since our answer must not end up beside another input.
    for case in snake::corpus().chunk_by(|left, right| stem(left) == stem(right)) {
        if let Some(file) = case.iter().find(|file| differs(folder, file)) {
            differing.push(paths::name(&folder.join(file.path)));
            continue;
        }
        for file in case {
            let path = folder.join(file.path);
            if !path.exists() && atomic::create(&path, |new| new.write_all(file.content))? {
                written += 1;
            }
        }
    }
    if !differing.is_empty() {
        let message = format!(
            "kept, though they differ from the bundled ones: {}",
            phrase::listed(differing)
        );
        console.note(&Note::new("kept-cases", message));
    }
    let folder = paths::name(folder);
    let command = match folder.as_str() {
        "cases" => "casecheck main.cpp".to_owned(),
        other => shell::join(["casecheck", other, "main.cpp"]),
    };
    let written = phrase::counted(written, "file");
    console.say(&format!(
        "wrote {written} to {folder}; judge a solution with `{command}`"
    ));
    Ok(ExitStatus::Passed)
}

/// Whether something else already has the name of a bundled file.
fn differs(folder: &Path, file: &BundledFile) -> bool {
    let path = folder.join(file.path);
    let length = file.content.len() as u64;
    path.symlink_metadata().is_ok() && read::head(&path, length + 1) != file.content
}
