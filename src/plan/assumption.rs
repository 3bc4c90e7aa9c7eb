//! When a problem that nothing describes may be taken for Snake.

use std::path::Path;

use anyhow::{Result, bail};

use super::layers::{Layers, SnakesPart};
use crate::corpus::{Case, Corpus};
use crate::files::paths;
use crate::snake;

/// Cases this many folders below a solution may still be its own.
const NEARBY_DEPTH: usize = 3;

/// Whether some input is a game with a turn. Three numbers such as 5, 0 and 0 can be read as a game
/// too, but are as likely the input of another problem.
pub fn has_sure_game(cases: &[Case]) -> bool {
    cases.iter().any(|case| {
        let game = || snake::read_content(&case.open().ok()?.input).ok()?.ok();
        game().is_some_and(|game| game.has_turn())
    })
}

/// Finds the first input that is no game, and says why it is none.
pub fn first_refusal(cases: &[Case]) -> Option<(&Case, String)> {
    cases.iter().find_map(|case| {
        let fault = snake::read_content(&case.open().ok()?.input).ok()?.err()?;
        Some((case, format!("{}:{fault}", case.input.name())))
    })
}

pub fn may_be_games(cases: &[Case]) -> bool {
    has_sure_game(cases) || first_refusal(cases).is_none()
}

/// Fails with `complaint` unless the cases may be games.
pub fn check(cases: &[Case], complaint: impl FnOnce() -> String) -> Result<()> {
    if has_sure_game(cases) {
        return Ok(());
    }
    match first_refusal(cases) {
        Some((case, refusal)) if is_meant_as_game(case) => {
            bail!("{}\n  as a Snake game: {refusal}", complaint())
        }
        Some(_) => bail!(complaint()),
        None => Ok(()),
    }
}

/// A user who mistyped a game needs to see the fault, and any other user does not.
fn is_meant_as_game(case: &Case) -> bool {
    let start = || case.open().ok()?.input.head(1 << 12).ok();
    start().is_some_and(|start| snake::has_line_like_turn(&start))
}

/// `stress` is given no cases, so it goes by those that lie near what it is given: Snake must not
/// supply the inputs of another problem, or save a game among that problem's cases.
pub fn check_surroundings(layers: &Layers, case: Option<&Path>, save: Option<&Path>) -> Result<()> {
    let part = layers.snakes_part();
    let is_meant = layers.flags.problem.is_some()
        || layers.merged.generator.is_some()
        || layers.merged.input_format.is_some();
    if part == SnakesPart::Aside || is_meant {
        return Ok(());
    }
    let files = case
        .into_iter()
        .chain(layers.merged.solution.iter().flatten().map(AsRef::as_ref));
    let mut folders: Vec<_> = files.filter_map(Path::parent).collect();
    folders.push(&layers.folder);
    for folders in [folders, Vec::from_iter(save)] {
        if let Some((folder, cases)) = nearest_cases(&folders) {
            check(&cases, || {
                format!(
                    "the cases in {} are of a problem that stress knows nothing of; name a right solution \
                     with --reference, and describe the input with --input-format, or give --problem \
                     snake if that is meant",
                    paths::name(folder)
                )
            })?;
        }
    }
    Ok(())
}

fn nearest_cases<'a>(folders: &[&'a Path]) -> Option<(&'a Path, Vec<Case>)> {
    let searches = folders
        .iter()
        .flat_map(|&folder| (1..=NEARBY_DEPTH).map(move |depth| (folder, depth)));
    searches
        .map(|(folder, depth)| (folder, Corpus::to_depth(folder, depth).cases))
        .find(|(_, cases)| !cases.is_empty())
}
