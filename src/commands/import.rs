//! `casecheck import`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use crate::companion::SavedProblem;
use crate::config;
use crate::content::{Content, Form};
use crate::corpus::{self, Case, Contents, Corpus};
use crate::exit::ExitStatus;
use crate::files::{atomic, paths, read};
use crate::note::Note;
use crate::plan;
use crate::roles::Study;
use crate::snake::{self, Posted};
use crate::text::{decode, escape, phrase, tokens};
use crate::ui::Console;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A post, a Competitive Companion JSON file or a cph .prob file (- for a paste)
    file: PathBuf,
    /// Where the cases go
    #[arg(long, value_name = "DIR", default_value = "cases/imported")]
    into: PathBuf,
}

/// The folder that is imported into, and what has come of it so far.
struct Import<'a> {
    folder: &'a Path,
    /// This gives each case that the folder holds, by its input.
    known: HashMap<Vec<u8>, Known>,
    console: Console,
    written: usize,
    skipped: usize,
    refused: usize,
}

struct Known {
    name: String,
    answer: Option<Vec<u8>>,
}

pub fn import(Arguments { file, into }: &Arguments, console: Console) -> Result<ExitStatus> {
    let name = paths::argument_name(file);
    let text = decode::text(&read::argument(file)?);
    let mut import = Import {
        folder: into,
        known: known_inputs(into),
        console,
        written: 0,
        skipped: 0,
        refused: 0,
    };
    match SavedProblem::parse(&text).with_context(|| name.clone())? {
        Some(problem) => import.add_problem(&problem)?,
        None => {
            let stem = file
                .file_stem()
                .filter(|_| !paths::is_standard_stream(file));
            let stem = stem.map_or_else(|| "post".to_owned(), paths::lossless);
            import.add_post(&name, &stem, &text)?;
        }
    }
    let Import {
        written,
        skipped,
        refused,
        ..
    } = import;
    console.say(&format!(
        "{} written to {}, {skipped} already there, {refused} refused",
        phrase::counted(written, "case"),
        paths::name(into)
    ));
    Ok(ExitStatus::failed_if(refused > 0))
}

fn known_inputs(folder: &Path) -> HashMap<Vec<u8>, Known> {
    if !folder.is_dir() {
        return HashMap::new();
    }
    let plain = |content: Content| {
        let plain = content.copy(Form::Plain).ok()?;
        plain.head(read::LARGEST_DOCUMENT as usize).ok()
    };
    let entry = |case: &Case| {
        let Contents { input, answer } = case.open().ok()?;
        let known = Known {
            name: case.id.to_string(),
            answer: answer.and_then(plain),
        };
        Some((identity(&plain(input)?), known))
    };
    Corpus::below(&paths::absolute(folder))
        .cases
        .iter()
        .filter_map(entry)
        .collect()
}

/// Gives the same bytes for inputs that mean the same.
fn identity(input: &[u8]) -> Vec<u8> {
    match snake::read(input) {
        Ok(game) => game.input(),
        Err(_) => input.trim_ascii_end().replace("\r\n", "\n"),
    }
}

impl Import<'_> {
    fn add(
        &mut self,
        origin: &str,
        stem: &str,
        input: &[u8],
        answer: Option<Vec<u8>>,
    ) -> Result<()> {
        if let Some(Known { name, answer: kept }) = self.known.get(&identity(input)) {
            let answers = kept.as_ref().zip(answer.as_ref());
            if answers.is_some_and(|(kept, new)| !tokens::split(kept).eq(tokens::split(new))) {
                self.console.error(&format!(
                    "{origin}: {name} has this input with another answer; see which is right, \
                     and correct or remove that case"
                ));
                self.refused += 1;
            } else {
                self.console
                    .aside(&format!("{origin}: already there, as {name}"));
                self.skipped += 1;
            }
            return Ok(());
        }
        let contents = Contents {
            input: Content::Memory(input.to_vec()),
            answer: answer.clone().map(Content::Memory),
        };
        let name = corpus::add_case(self.folder, stem, &contents, "out")?;
        self.console.aside(&format!("{origin}: wrote {name}"));
        self.known.insert(identity(input), Known { name, answer });
        self.written += 1;
        Ok(())
    }

    fn add_post(&mut self, name: &str, stem: &str, post: &str) -> Result<()> {
        let games = snake::find_games(post);
        if games.is_empty() {
            bail!(
                "{name} holds no Snake game; paste each with its lines as the statement has them"
            );
        }
        for Posted {
            line,
            input,
            answer: posted,
        } in games
        {
            let game = match input.and_then(|input| snake::read(&input)) {
                Ok(game) => game,
                Err(fault) => {
                    self.refuse(line, &format!("{name}:{fault}"));
                    continue;
                }
            };
            let right = escape::visible(game.answer().trim_ascii());
            if let Some(wrong) = posted.as_ref().filter(|posted| posted.text != right) {
                let complaint = format!(
                    "{name}:{}: the posted answer is {}, but the right one is {right}",
                    wrong.line, wrong.text
                );
                self.refuse(line, &complaint);
                continue;
            }
            let source = if posted.is_some() {
                "posted"
            } else {
                "the solver's"
            };
            let origin = format!("line {line}, answer {right} ({source})");
            self.add(&origin, stem, &game.input(), Some(game.answer()))?;
        }
        Ok(())
    }

    fn refuse(&mut self, line: usize, complaint: &str) {
        self.console.error(&format!(
            "{complaint}; the game at line {line} is not written, so correct the post and \
             import it again"
        ));
        self.refused += 1;
    }

    /// A new settings file would hide the one that the folder's earlier cases are judged by.
    fn add_settings(&self, settings: &str, had_cases: bool) -> Result<()> {
        let own = paths::absolute(&self.folder.join(config::FILE_NAME));
        let current = plan::settings_file(&paths::absolute(self.folder));
        let path = current.as_ref().filter(|_| had_cases).unwrap_or(&own);
        if atomic::create(path, |file| file.write_all(settings.as_bytes()))? {
            self.console
                .aside(&format!("limits: wrote {}", paths::name(path)));
            if let Some(hidden) = &current {
                self.console.note(&Note::HiddenSettings {
                    file: paths::name(hidden),
                });
            }
        } else if read::text(path)? != settings {
            self.console.note(&Note::KeptSettings {
                file: paths::name(path),
                wanted: settings.lines().map(String::from).collect(),
            });
        }
        Ok(())
    }

    fn add_problem(&mut self, problem: &SavedProblem) -> Result<()> {
        let settings = format!("problem = \"none\"\n{}", problem.limits()?);
        let had_cases = !self.known.is_empty();
        for (test, number) in problem.tests.iter().zip(1..) {
            let answer = test.answer();
            if answer.is_none() {
                self.console
                    .note(&Note::ImportedWithoutAnswer { test: number });
            }
            self.add(&format!("test {number}"), "sample", &test.input(), answer)?;
        }
        self.add_settings(&settings, had_cases)?;
        for note in problem.omissions() {
            self.console.note(&note);
        }
        Ok(())
    }
}
