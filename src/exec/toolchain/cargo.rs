//! A source that is a binary of a Cargo project. Cargo builds it, with its dependencies.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::boundary::OwnFiles;
use super::builder::{self, Builder, CompileError};
use super::inputs::Inputs;
use super::languages::Recipe;
use super::program::{BuildInfo, Built, Program};
use super::slot::Draft;
use super::source::SourceFile;
use super::template::Template;
use super::{depfile, environment, platform};
use crate::base::files::{paths, read};
use crate::exec::cache::{self, Key};

const MANIFEST: &str = "Cargo.toml";
/// The first build fetches and compiles every dependency.
const TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

/// A line of what Cargo reports.
#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

/// Finds the folder of the project that a source may be a binary of, without starting Cargo.
pub fn project_of(source: &SourceFile, recipe: &Recipe) -> Option<PathBuf> {
    let is_usual = recipe.name == "rust" && !recipe.has_own_compile && !recipe.has_own_run;
    let mut above = source.path.ancestors().filter(|_| is_usual);
    let folder = above.find(|folder| folder.join(MANIFEST).is_file())?;
    let name = source.path.file_name()?.to_str()?;
    let is_listed = || read::text(&folder.join(MANIFEST)).is_ok_and(|text| text.contains(name));
    (source.path.starts_with(folder.join("src")) || is_listed()).then(|| folder.to_owned())
}

/// Returns `None` if the source is no binary of a project, or if Cargo is not installed.
pub fn build(builder: &mut Builder, source: &SourceFile, recipe: &Recipe) -> Result<Option<Built>> {
    let Some((project, cargo)) = project_of(source, recipe).zip(which::which("cargo").ok()) else {
        return Ok(None);
    };
    let question = builder::command(&cargo, "metadata --no-deps --format-version 1");
    let metadata: Metadata = match builder.run(question, &project)? {
        Ok(printed) => serde_json::from_slice(&printed.output)?,
        Err(error) => bail!("Cargo cannot read the project:\n{}", error.output.trim()),
    };
    let is_source = |target: &&Target| {
        let is_same = target.src_path.canonicalize().ok() == source.path.canonicalize().ok();
        is_same && target.kind == ["bin"]
    };
    let mut targets = metadata
        .packages
        .iter()
        .flat_map(|package| &package.targets);
    let Some(target) = targets.find(is_source) else {
        return Ok(None);
    };

    // A confined build cannot make a file beside a folder of cases.
    if !metadata.workspace_root.join("Cargo.lock").exists() {
        let boundary = builder.boundary.take();
        let _ = builder.run_for(
            builder::command(&cargo, "generate-lockfile"),
            &project,
            TIME_LIMIT,
        )?;
        builder.boundary = boundary;
    }
    let (folder, _lock) = target_folder(&metadata.workspace_root)?;
    let mut command = builder::command(
        &cargo,
        "build --release --quiet --color never --message-format json-render-diagnostics --bin",
    );
    command.extend([
        OsString::from(&target.name),
        "--target-dir".into(),
        folder.into(),
    ]);
    let printed = match builder.run_for(command, &project, TIME_LIMIT)? {
        Ok(printed) => printed,
        Err(error) => return refusal(error, source).map(|error| Some(Err(error))),
    };
    let lines = printed.output.split(|&byte| byte == b'\n');
    let mut artifacts = lines.flat_map(serde_json::from_slice::<Artifact>);
    let Artifact { executable } = artifacts.next_back().context("Cargo built no program")?;

    // The next build replaces Cargo's own file, perhaps while this one still runs.
    let draft = Draft::new(&builder.cache)?;
    let name = format!("Main{EXE_SUFFIX}");
    fs::copy(&executable, draft.path().join(&name))?;
    let entry = draft
        .publish_once(&builder.cache, Inputs::default())?
        .folder;
    builder
        .read
        .files
        .extend(listed_in(&executable.with_extension("d")));
    Ok(Some(Ok(Program {
        run: Template::new(["{program}"]).with("program", entry.join(name)),
        unset: environment::disturbing(),
        variables: recipe.variables(),
        allowance: recipe.language.allowance.unwrap_or_default(),
        origin: Some(BuildInfo {
            compiler_output: without_reports(&printed.text()),
            ..BuildInfo::of(source)
        }),
        own: OwnFiles::of_build(&entry),
        tools: vec![cargo],
        entry: Some(entry),
        ..Program::default()
    })))
}

/// A dependency that cannot be fetched is no fault of the source.
fn refusal(error: CompileError, source: &SourceFile) -> Result<CompileError> {
    let output = without_reports(&error.output);
    if !output.contains("could not compile") {
        bail!("Cargo failed:\n{}", output.trim());
    }
    Ok(CompileError {
        output,
        source: Some(paths::name(&source.path)),
        ..error
    })
}

fn without_reports(printed: &str) -> String {
    let lines = printed.split_inclusive('\n');
    lines
        .filter(|line| !line.starts_with("{\"reason\""))
        .collect()
}

/// Returns a folder for the workspace's builds, with a lock on it. Cargo goes by the times of
/// files, so the folder is emptied if a file has been replaced by an older one, as `cp -p` and `mv`
/// do.
fn target_folder(workspace: &Path) -> Result<(PathBuf, File)> {
    let key = Key::new("cargo").with(workspace.as_os_str().as_encoded_bytes());
    let home = paths::absolute(&cache::home()?.join("cargo"));
    let folder = home.join(key.finish());
    let trouble = || format!("cannot write the cache in {}", home.display());
    fs::create_dir_all(&home).with_context(trouble)?;
    let lock = File::create(folder.with_extension("lock")).with_context(trouble)?;
    lock.lock().with_context(trouble)?;

    let stamp = folder.with_extension("checked");
    if let Ok(checked) = fs::metadata(&stamp).and_then(|metadata| metadata.modified()) {
        let is_backdated = |metadata: fs::Metadata| {
            platform::last_change(&metadata) > checked
                && metadata.modified().is_ok_and(|time| time < checked)
        };
        let mut lists = paths::children(&folder.join("release"));
        lists.retain(|file| paths::extension(file) == "d");
        let sources = lists.iter().flat_map(|list| listed_in(list));
        if sources.flat_map(fs::metadata).any(is_backdated) {
            fs::remove_dir_all(&folder).with_context(trouble)?;
        }
    }
    fs::write(stamp, "checked").with_context(trouble)?;
    Ok((folder, lock))
}

fn listed_in(list: &Path) -> Vec<PathBuf> {
    depfile::prerequisites(&fs::read_to_string(list).unwrap_or_default())
}
