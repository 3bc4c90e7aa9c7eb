//! Imports the files that the user names, and the problems that a browser sends.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::destination::{ImportFolder, ImportLog};
use super::{placing, post, saved};
use crate::base::exit::ExitStatus;
use crate::base::files::{paths, read};
use crate::base::text::decode;
use crate::discover::companion::{self, Delivery, SavedProblem};
use crate::discover::pairing::IMPORTED_FOLDER;

/// A file that is to be imported.
struct Document {
    name: String,
    /// New cases and folders are named after this.
    stem: String,
    text: String,
    problem: Option<SavedProblem>,
}

pub fn import_files(
    files: &[PathBuf],
    into: Option<&Path>,
    log: &dyn ImportLog,
) -> Result<ExitStatus> {
    let root = into.unwrap_or(Path::new("."));
    let shared = into.unwrap_or(Path::new(IMPORTED_FOLDER));

    if let [file] = files
        && !file.is_dir()
    {
        let document = Document::read(file)?;
        document.check_has_tests()?;
        return document.import(shared, log);
    }

    // All are read first, so that a mistyped name leaves nothing half done.
    let mut documents = Vec::new();
    for path in files {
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
        status = status.max(or_report(document.import(&folder, log), log));
    }
    Ok(status)
}

/// Imports until every problem of what was sent has come. Also returns the names of their folders.
pub fn receive(
    deliveries: impl IntoIterator<Item = Delivery>,
    root: &Path,
    log: &dyn ImportLog,
) -> (ExitStatus, Vec<String>) {
    let mut awaited = HashMap::new();
    let mut folders = Vec::new();
    let mut status = ExitStatus::Passed;
    for delivery in deliveries {
        let problem = match &delivery.problem {
            Ok(problem) => problem,
            Err(refusal) => {
                log.error(&format!("a request was refused, since {}", refusal.reason));
                delivery.answer(false);
                continue;
            }
        };
        let path = placing::folder_for_problem(root, problem);
        let mut folder = ImportFolder::open(&path, log);
        let added = saved::add(&mut folder, problem).with_context(|| problem.title());
        let is_stored = added.is_ok();
        status = status.max(or_report(added.map(|()| folder.close()), log));
        folders.extend(is_stored.then(|| paths::name(&path)));
        let batch = &problem.batch;
        *awaited.entry(batch.id.clone()).or_insert(batch.size.max(1)) -= 1;
        awaited.retain(|_, count| *count > 0);
        delivery.answer(is_stored);
        if awaited.is_empty() {
            break;
        }
    }
    (status, folders)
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
fn or_report(result: Result<ExitStatus>, log: &dyn ImportLog) -> ExitStatus {
    result.unwrap_or_else(|error| {
        log.error(&format!("{error:#}"));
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
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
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

    fn import(&self, into: &Path, log: &dyn ImportLog) -> Result<ExitStatus> {
        let mut folder = ImportFolder::open(into, log);
        match &self.problem {
            Some(problem) => saved::add(&mut folder, problem).with_context(|| self.name.clone())?,
            None => post::add(&mut folder, &self.name, &self.stem, &self.text)?,
        }
        Ok(folder.close())
    }
}
