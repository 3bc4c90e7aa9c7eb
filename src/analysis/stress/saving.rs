//! Writes a counterexample to a file, whether or not the user asked for that.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::base::content::{Content, Form};
use crate::base::files::{atomic, paths};
use crate::exec::cache::{self, Key};
use crate::model::corpus::Contents;

/// Replaces the last one that was kept for this solution, and returns the name of its input.
pub fn keep(solution: &str, contents: &Contents) -> Result<String> {
    let folder = cache::home()?.join("counterexamples");
    let place = paths::absolute(Path::new(solution));
    let digest = Key::new("counterexample")
        .with(place.as_os_str().as_encoded_bytes())
        .finish();
    let path = |extension| folder.join(&digest[..8]).with_extension(extension);
    let write = |extension, content: &Content| {
        atomic::replace(&path(extension), |file| content.write(file, Form::Raw))
    };
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    // An old answer must never lie beside a new input.
    let _ = fs::remove_file(path("out"));
    write("in", &contents.input)?;
    if let Some(answer) = &contents.answer {
        write("out", answer)?;
    }
    Ok(paths::name(&path("in")))
}
