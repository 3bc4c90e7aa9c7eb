//! Imports pasted text: the Snake games of a post, or the samples of any other problem.

use std::path::Path;

use anyhow::{Result, bail};

use super::destination::ImportFolder;
use crate::base::files::paths;
use crate::base::text::escape;
use crate::discover::import::labels;
use crate::discover::import::samples::{self, Sample};
use crate::discover::plan;
use crate::model::config::{self, ProblemChoice};
use crate::problem::roles::ParsedInput;
use crate::snake::{self, Posted};

pub fn add(folder: &mut ImportFolder, name: &str, stem: &str, text: &str) -> Result<()> {
    if is_of_snake(text, folder.path) {
        return add_games(folder, name, stem, text);
    }
    if let Some(line) = labels::side_by_side(text) {
        bail!(
            "{name}:{line}: the input and the answer stand side by side, and cannot be told apart; \
             paste each below a line `Input` or `Output`"
        );
    }
    let samples = samples::find(text);
    if samples.is_empty() {
        bail!(
            "{name} holds no sample and no Snake game; put a line `Input` above each input, \
             and a line `Output` above its answer"
        );
    }
    if chosen_problem(folder.path) == Some(ProblemChoice::Builtin) {
        bail!(
            "{name} holds samples of another problem, and {} is for Snake; name a folder with --into",
            paths::name(folder.path)
        );
    }
    for (
        Sample {
            line,
            input,
            answer,
            doubt,
            ..
        },
        test,
    ) in samples.into_iter().zip(1..)
    {
        if let Some((place, why)) = doubt {
            folder.refuse(&format!(
                "{name}:{place}: the sample at line {line} is not written, since {why}"
            ));
            continue;
        }
        if answer.is_none() {
            folder.note_missing_answer(test);
        }
        folder.add(
            &format!("line {line}"),
            stem,
            input.as_bytes(),
            answer.map(String::into_bytes),
        )?;
    }
    Ok(())
}

/// A few numbers can be read as a game, so text with labelled samples needs more to be Snake's.
pub fn is_of_snake(text: &str, folder: &Path) -> bool {
    let games = snake::find_games(text);
    if games.is_empty() || samples::find(text).is_empty() {
        return !games.is_empty();
    }
    let is_sure = |posted: &Posted| {
        let game = posted
            .input
            .as_ref()
            .ok()
            .and_then(|input| snake::read(input).ok());
        game.is_some_and(|game| game.has_turn())
    };
    match chosen_problem(folder) {
        Some(ProblemChoice::Builtin) if games.iter().any(|posted| posted.input.is_ok()) => true,
        Some(ProblemChoice::None) => games.iter().any(is_sure),
        _ => snake::has_line_like_turn(text.as_bytes()),
    }
}

fn chosen_problem(folder: &Path) -> Option<ProblemChoice> {
    let file = plan::settings_file(&paths::absolute(folder))?;
    config::read(&file).ok()?.own.problem
}

fn add_games(folder: &mut ImportFolder, name: &str, stem: &str, post: &str) -> Result<()> {
    for Posted {
        line,
        input,
        answer: posted,
    } in snake::find_games(post)
    {
        let mut refuse = |complaint: String| {
            folder.refuse(&format!(
                "{name}:{complaint}; the game at line {line} is not written, so correct the post \
                 and import it again"
            ));
        };
        let game = match input.and_then(|input| snake::read(&input)) {
            Ok(game) => game,
            Err(fault) => {
                refuse(fault.to_string());
                continue;
            }
        };
        let right = escape::visible(game.answer().trim_ascii());
        if let Some(wrong) = posted.as_ref().filter(|posted| posted.text != right) {
            refuse(format!(
                "{}: the posted answer is {}, but the right one is {right}",
                wrong.line, wrong.text
            ));
            continue;
        }
        let source = if posted.is_some() {
            "posted"
        } else {
            "the solver's"
        };
        let origin = format!("line {line}, answer {right} ({source})");
        folder.add(&origin, stem, &game.input(), Some(game.answer()))?;
    }
    Ok(())
}
