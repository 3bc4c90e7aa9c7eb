//! Writes new cases.

use std::path::Path;

use anyhow::{Result, bail};

use super::case::Contents;
use crate::base::content::{Content, Form};
use crate::base::files::{atomic, paths};

/// Writes a pair into `folder` under the first free name of `stem-1`, `stem-2` and so on, and
/// returns the name of its input.
pub fn add_case(
    folder: &Path,
    stem: &str,
    contents: &Contents,
    answer_extension: &str,
) -> Result<String> {
    for number in 1.. {
        let path = |extension: &str| folder.join(format!("{stem}-{number}.{extension}"));
        let is_taken = |extension: &&str| path(extension).symlink_metadata().is_ok();
        if ["in", "out", "ans"].iter().any(is_taken) || !create(&path("in"), &contents.input)? {
            continue;
        }
        if let Some(answer) = &contents.answer {
            create(&path(answer_extension), answer)?;
        }
        return Ok(paths::name(&path("in")));
    }
    bail!("{} has no free name", paths::name(folder))
}

fn create(path: &Path, content: &Content) -> Result<bool> {
    atomic::create(path, |file| content.write(file, Form::Raw))
}
