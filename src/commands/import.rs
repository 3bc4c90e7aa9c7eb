//! `casecheck import`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::companion::SavedProblem;
use crate::config;
use crate::content::Content;
use crate::corpus::Corpus;
use crate::exit::ExitStatus;
use crate::files::{atomic, paths, read};
use crate::problem::{BUILTIN, Posted};
use crate::text::{decode, escape, phrase};
use crate::ui::Console;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A post, a Competitive Companion JSON file or a cph .prob file (- for a paste)
    file: PathBuf,
    /// Where the cases go
    #[arg(long, value_name = "DIR", default_value = "cases/imported")]
    into: PathBuf,
}

/// The folder that is imported into.
struct Shelf<'a> {
    folder: &'a Path,
    /// The name of each case, by its input.
    known: HashMap<Vec<u8>, String>,
    console: Console,
    written: usize,
    skipped: usize,
}

pub fn import(Arguments { file, into }: &Arguments, console: Console) -> Result<ExitStatus> {
    let name = paths::argument_name(file);
    let text = decode::text(&read::argument(file)?);
    let cases = if into.is_dir() {
        Corpus::below(&paths::absolute(into)).cases
    } else {
        Vec::new()
    };
    let inputs = cases.iter().filter_map(|case| {
        Some((
            identity(
                &case
                    .open()
                    .ok()?
                    .input
                    .head(BUILTIN.largest_input() * 4)
                    .ok()?,
            ),
            case.id.to_string(),
        ))
    });
    let mut shelf = Shelf {
        folder: into,
        known: inputs.collect(),
        console,
        written: 0,
        skipped: 0,
    };
    let refused = match SavedProblem::parse(&text).with_context(|| name.clone())? {
        Some(problem) => shelf.add_problem(&problem).map(|()| 0)?,
        None => {
            let stem = file
                .file_stem()
                .filter(|_| !paths::is_standard_stream(file))
                .map(paths::lossless);
            shelf.add_post(&name, stem.as_deref().unwrap_or("post"), &text)?
        }
    };
    let (written, folder) = (phrase::counted(shelf.written, "case"), paths::name(into));
    console.say(&format!(
        "{written} written to {folder}, {} already there, {refused} refused",
        shelf.skipped
    ));
    Ok(ExitStatus::failed_if(refused > 0))
}

/// The same for inputs that mean the same.
fn identity(input: &[u8]) -> Vec<u8> {
    BUILTIN.read(input).map_or_else(
        |_| input.trim_ascii_end().to_vec(),
        |instance| instance.tidy(),
    )
}

impl Shelf<'_> {
    fn add(
        &mut self,
        origin: &str,
        stem: &str,
        input: &[u8],
        answer: Option<Vec<u8>>,
    ) -> Result<()> {
        if let Some(known) = self.known.get(&identity(input)) {
            self.console
                .aside(&format!("{origin}: already there, as {known}"));
            self.skipped += 1;
            return Ok(());
        }
        let name = super::add_case(
            self.folder,
            stem,
            input,
            answer.map(Content::Memory).as_ref().zip(Some("out")),
        )?;
        self.console.aside(&format!("{origin}: wrote {name}"));
        self.known.insert(identity(input), name);
        self.written += 1;
        Ok(())
    }

    /// Gives the number of games that were refused.
    fn add_post(&mut self, name: &str, stem: &str, post: &str) -> Result<usize> {
        let games = BUILTIN.find_in_post(post);
        if games.is_empty() {
            bail!(
                "{name} holds no {} game; paste each with its lines as the statement has them",
                BUILTIN.name()
            );
        }
        let mut refused = 0;
        for Posted {
            line,
            input,
            answer: posted,
        } in games
        {
            let solved = input.and_then(|input| Ok((BUILTIN.read(&input)?.answer(), input)));
            let complaint = match (solved, posted) {
                (Err(fault), _) => format!("{name}:{fault}"),
                (Ok((answer, _)), Some((at, posted)))
                    if posted.as_bytes() != answer.trim_ascii() =>
                {
                    format!(
                        "{name}:{at}: the posted answer is {posted}, but the right one is {}",
                        escape::visible(answer.trim_ascii())
                    )
                }
                (Ok((answer, input)), posted) => {
                    let source = if posted.is_some() {
                        "posted"
                    } else {
                        "the solver's"
                    };
                    let origin = format!(
                        "line {line}, answer {} ({source})",
                        escape::visible(answer.trim_ascii())
                    );
                    self.add(&origin, stem, &input, Some(answer))?;
                    continue;
                }
            };
            self.console.error(&format!(
                "{complaint}; the game at line {line} is not written, so correct the post and import it again"
            ));
            refused += 1;
        }
        Ok(refused)
    }

    fn add_problem(&mut self, problem: &SavedProblem) -> Result<()> {
        let (settings, path) = (problem.settings()?, self.folder.join(config::FILE_NAME));
        for (test, number) in problem.tests.iter().zip(1..) {
            let with_newline = |text: &str| {
                if text.is_empty() || text.ends_with('\n') {
                    text.into()
                } else {
                    format!("{text}\n").into_bytes()
                }
            };
            // cph keeps an empty answer for a test whose answer was never filled in.
            let answer = Some(with_newline(&test.output)).filter(|answer| !answer.is_empty());
            if answer.is_none() {
                self.console.note(&format!(
                    "test {number} has no answer; write one, or let `casecheck --bless` do it"
                ));
            }
            self.add(
                &format!("test {number}"),
                "sample",
                &with_newline(&test.input),
                answer,
            )?;
        }
        if atomic::create(&path, |file| file.write_all(settings.as_bytes()))? {
            self.console
                .aside(&format!("limits: wrote {}", paths::name(&path)));
        } else if read::text(&path)? != settings {
            self.console.note(&format!(
                "{} is kept; the problem has: {}",
                paths::name(&path),
                phrase::listed(settings.lines())
            ));
        }
        if problem.interactive {
            self.console
                .note("the problem is interactive: judging it needs --interactor");
        }
        Ok(())
    }
}
