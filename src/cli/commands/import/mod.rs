//! `casecheck import`.

mod folder;
mod placing;
mod post;
mod saved;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::base::exit::ExitStatus;
use crate::base::files::{paths, read};
use crate::base::text::{decode, shell};
use crate::discover::companion::{self, SavedProblem};
use crate::report::terminal::Console;
use folder::Folder;

const DEFAULT_FOLDER: &str = "cases/imported";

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

/// A file that is to be imported.
struct Document {
    name: String,
    /// New cases and folders are named after this.
    stem: String,
    text: String,
    problem: Option<SavedProblem>,
}

pub fn import(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let into = arguments.into.as_deref();
    let root = into.unwrap_or(Path::new("."));
    if let Some(port) = arguments.listen {
        return listen(port, root, console);
    }
    let shared = into.unwrap_or(Path::new(DEFAULT_FOLDER));
    let files = paths::expanded(&arguments.files);
    if let [file] = &files[..]
        && !file.is_dir()
    {
        let document = Document::read(file)?;
        document.check_has_tests()?;
        return document.import(shared, console);
    }

    // All are read first, so that a mistyped name leaves nothing half done.
    let mut documents = Vec::new();
    for path in &files {
        for file in files_of(path)? {
            documents.push(Document::read(&file)?);
        }
    }
    let mut status = ExitStatus::Passed;
    for document in documents {
        let folder = match &document.problem {
            Some(problem) => placing::folder_for_problem(root, problem),
            None if post::is_of_snake(&document.text, shared) => shared.to_owned(),
            None => placing::folder_for_samples(root, &document.stem, &document.text),
        };
        status = status.max(or_report(document.import(&folder, console), console));
    }
    Ok(status)
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = companion::files_in(path);
    files.extend(companion::files_in(&path.join(companion::CPH_FOLDER)));
    if files.is_empty() {
        bail!(
            "{} is a folder with no .prob file of cph; name the files to import",
            paths::name(path)
        );
    }
    Ok(files)
}

/// One problem's fault must not keep the others out.
fn or_report(result: Result<ExitStatus>, console: Console) -> ExitStatus {
    result.unwrap_or_else(|error| {
        console.error(&format!("{error:#}"));
        ExitStatus::Broken
    })
}

impl Document {
    fn read(file: &Path) -> Result<Self> {
        let name = paths::argument_name(file);
        let text = decode::text(&read::argument(file)?);
        let stem = file
            .file_stem()
            .filter(|_| !paths::is_standard_stream(file));
        Ok(Self {
            problem: SavedProblem::parse(&text).with_context(|| name.clone())?,
            stem: stem.map_or_else(|| "post".to_owned(), paths::lossless),
            name,
            text,
        })
    }

    fn check_has_tests(&self) -> Result<()> {
        if self
            .problem
            .as_ref()
            .is_some_and(|problem| problem.tests.is_empty())
        {
            bail!(
                "{}: the problem has no tests; add some, and save it again",
                self.name
            );
        }
        Ok(())
    }

    fn import(&self, into: &Path, console: Console) -> Result<ExitStatus> {
        let mut folder = Folder::open(into, console);
        match &self.problem {
            Some(problem) => saved::add(&mut folder, problem).with_context(|| self.name.clone())?,
            None => post::add(&mut folder, &self.name, &self.stem, &self.text)?,
        }
        Ok(folder.close())
    }
}

/// Ends once every problem of what was sent has come.
fn listen(port: u16, root: &Path, console: Console) -> Result<ExitStatus> {
    let (port, deliveries) = companion::listen(port)?;
    console.say(&format!(
        "listening on 127.0.0.1:{port}; press Competitive Companion's button on a problem or a \
         contest, or Ctrl-C to stop"
    ));
    let mut awaited = HashMap::new();
    let mut folders = Vec::new();
    let mut status = ExitStatus::Passed;
    for delivery in deliveries {
        let problem = match &delivery.problem {
            Ok(problem) => problem,
            Err(refusal) => {
                console.error(&format!("a request was refused, since {}", refusal.reason));
                delivery.answer(false);
                continue;
            }
        };
        let path = placing::folder_for_problem(root, problem);
        let mut folder = Folder::open(&path, console);
        let added = saved::add(&mut folder, problem).with_context(|| problem.title());
        let is_stored = added.is_ok();
        status = status.max(or_report(added.map(|()| folder.close()), console));
        folders.extend(is_stored.then(|| paths::name(&path)));
        let batch = &problem.batch;
        *awaited.entry(batch.id.clone()).or_insert(batch.size.max(1)) -= 1;
        awaited.retain(|_, count| *count > 0);
        delivery.answer(is_stored);
        if awaited.is_empty() {
            break;
        }
    }
    if let Some(first) = folders.iter().min() {
        console.say(&format!(
            "next: write {first}/main.cpp, or a source in another language, and run `casecheck {}`",
            shell::quote(first)
        ));
    }
    Ok(status)
}
