//! A program that is a folder with its own `build` and `run` scripts, or a script for checktestdata,
//! as Kattis packages may have.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::boundary::OwnFiles;
use super::builder::Builder;
use super::program::{Built, Program};
use super::template::Template;
use crate::base::files::{paths, read};
use crate::exec::cache::Key;
use crate::exec::process;

pub fn is_scripted(path: &Path) -> bool {
    path.join("build").is_file() || path.join("run").is_file()
}

/// Makes a program of a script for checktestdata, which has two implementations.
pub fn grammar(script: &Path) -> Result<Program> {
    let found = ["checktestdata", "pyctd"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    let tool = found
        .context("checktestdata is not on PATH; install it, as with `pip install checktestdata`")?;
    Ok(Program {
        run: Template::new(["{tool}", "{script}"])
            .with("tool", &tool)
            .with("script", script),
        tools: vec![tool],
        is_grammar: true,
        ..Program::default()
    })
}

pub fn is_grammar(path: &Path) -> bool {
    paths::extension(path) == "ctd"
}

pub fn build(builder: &mut Builder, folder: &Path) -> Result<Built> {
    let mut key = Key::new("scripted");
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            key = key
                .with(entry.relative_path().as_os_str().as_encoded_bytes())
                .with(read::document(entry.path())?);
            names.push(entry.relative_path().to_owned());
        }
    }
    // Nothing tells what else a build script reads, so it is run every time.
    if folder.join("build").is_file() {
        key = key.with(rand::random::<u128>().to_le_bytes());
    }
    let key = key.finish();
    let entry = match builder.cache.find(&key) {
        Some(entry) => entry,
        None => {
            let draft = builder.cache.draft()?;
            for name in names {
                fs::create_dir_all(draft.path().join(name.parent().unwrap_or(&name)))?;
                fs::copy(folder.join(&name), draft.path().join(name))?;
            }
            let build = draft.path().join("build");
            if build.is_file()
                && let Err(error) = builder.run(script(&build).expand(), draft.path())?
            {
                return Ok(Err(error));
            }
            builder.cache.publish(draft, &key)?
        }
    };
    Ok(Ok(Program {
        run: script(&entry.join("run")),
        own: OwnFiles::of_build(&entry),
        entry: Some(entry),
        ..Program::default()
    }))
}

pub fn loose(path: &Path) -> Program {
    Program {
        run: script(path),
        ..Program::default()
    }
}

/// Archives lose the executable bit, so a script without it is given to its interpreter.
fn script(path: &Path) -> Template {
    let first_line = || {
        Some(
            read::text(path)
                .ok()?
                .lines()
                .next()?
                .strip_prefix("#!")?
                .to_owned(),
        )
    };
    let interpreter = if process::is_executable(path) {
        String::new()
    } else {
        first_line().unwrap_or_else(|| "sh".into())
    };
    Template::new(interpreter.split_whitespace().chain(["{script}"])).with("script", path)
}
