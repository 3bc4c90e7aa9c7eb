//! `casecheck init`.

use std::path::PathBuf;

use anyhow::Result;

use crate::exit::ExitStatus;
use crate::files::{atomic, paths, read};
use crate::problem::BUILTIN;
use crate::text::phrase;
use crate::ui::Console;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[arg(value_name = "DIR", default_value = "cases")]
    folder: PathBuf,
}

pub fn init(Arguments { folder }: &Arguments, console: Console) -> Result<ExitStatus> {
    let stem = |name: &'static str| name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let (mut written, mut differing) = (0, Vec::new());
    // A case is written whole or not at all: our answer must not end up beside another input.
    for files in BUILTIN
        .corpus()
        .chunk_by(|left, right| stem(left.0) == stem(right.0))
    {
        let differs = |(name, content): &&(&str, &[u8])| {
            let path = folder.join(name);
            path.symlink_metadata().is_ok()
                && read::head(&path, content.len() as u64 + 1) != *content
        };
        if let Some((name, _)) = files.iter().find(differs) {
            differing.push(paths::name(&folder.join(name)));
            continue;
        }
        for (name, content) in files.iter().filter(|(name, _)| !folder.join(name).exists()) {
            written += usize::from(atomic::create(&folder.join(name), |file| {
                file.write_all(content)
            })?);
        }
    }
    if !differing.is_empty() {
        console.note(&format!(
            "kept, though they differ from the bundled ones: {}",
            phrase::listed(differing)
        ));
    }
    let folder = paths::name(folder);
    let place = if folder == "cases" {
        String::new()
    } else {
        format!("{} ", shell_words::quote(&folder))
    };
    console.say(&format!(
        "wrote {} to {folder}; judge a solution with `casecheck {place}main.cpp`",
        phrase::counted(written, "file")
    ));
    Ok(ExitStatus::Passed)
}
