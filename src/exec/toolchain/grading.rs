//! Joins a solution that is a function to the problem's graders, which call it.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::languages::{self, Languages};
use super::source::SourceFile;
use super::{drivers, includes, staging};
use crate::base::files::paths;

/// Makes the graders of the source's language its companions. Any grader's folder may hold headers.
pub fn attach(source: &mut SourceFile, graders: &[PathBuf], languages: &Languages) -> Result<()> {
    let driver = drivers::for_file(&source.path);
    let language = |path| languages.for_file(path).map(|recipe| recipe.name);
    for path in graders {
        let name = paths::name(path);
        if !path.is_file() {
            bail!("the grader {name} is no file; check the path");
        }
        source
            .header_folders
            .extend(path.parent().map(PathBuf::from));
        if *path == source.path || language(path) != language(&source.path) {
            continue;
        }
        if !driver.takes_graders() {
            bail!(
                "a grader in this language is not supported; build the two yourself, and name the program"
            );
        }
        let grader = staging::read(path, languages, None)?;
        // Such a grader would run that file, whichever solution is named.
        let is_in_c = matches!(languages::builtin_name(path), Some("c" | "cpp"));
        let included = includes::find(&grader, driver, Vec::new()).paths;
        let is_source = |file: &&PathBuf| file.is_file() && languages.knows(file);
        if let Some(file) = included.iter().find(is_source).filter(|_| is_in_c) {
            bail!(
                "the grader {name} includes {}; declare the function there instead, since the \
                 solution is linked with it",
                paths::name(file)
            );
        }
        source.companions.push(grader);
        source.is_graded = true;
    }
    source.header_folders.dedup();
    Ok(())
}
