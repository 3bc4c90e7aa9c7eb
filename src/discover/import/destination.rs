//! The folder that is imported into. It gets each input once, and nothing in it is overwritten.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;

use crate::base::content::{Content, Form};
use crate::base::exit::ExitStatus;
use crate::base::files::{atomic, paths, read};
use crate::base::text::{phrase, tokens};
use crate::discover::scan;
use crate::model::corpus::{self, Case, Contents};
use crate::model::note::Note;
use crate::problem::roles::ParsedInput;
use crate::snake;

/// Where an import tells what it does.
pub trait ImportLog {
    fn step(&self, line: &str);
    fn note(&self, note: &Note);
    fn error(&self, message: &str);
    fn summary(&self, line: &str);
}

pub struct ImportFolder<'a> {
    pub path: &'a Path,
    pub log: &'a dyn ImportLog,
    known: HashMap<Vec<u8>, Known>,
    written: usize,
    skipped: usize,
    refused: usize,
}

pub struct Known {
    name: String,
    answer: Option<Vec<u8>>,
    /// A stored case that has no answer expects one here.
    vacancy: Option<PathBuf>,
}

/// Returns each case that a folder holds, by the identity of its input.
pub fn known_inputs(folder: &Path) -> HashMap<Vec<u8>, Known> {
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
            vacancy: (!case.has_answer).then(|| case.answer.path()),
        };
        Some((identity(&plain(input)?), known))
    };
    scan::cases_below(&paths::absolute(folder))
        .iter()
        .filter_map(entry)
        .collect()
}

/// Returns the same bytes for inputs that mean the same.
pub fn identity(input: &[u8]) -> Vec<u8> {
    match snake::read(input) {
        Ok(game) => game.input(),
        Err(_) => input.trim_ascii_end().replace("\r\n", "\n"),
    }
}

impl<'a> ImportFolder<'a> {
    pub fn open(path: &'a Path, log: &'a dyn ImportLog) -> Self {
        Self {
            path,
            log,
            known: known_inputs(path),
            written: 0,
            skipped: 0,
            refused: 0,
        }
    }

    pub fn has_cases(&self) -> bool {
        !self.known.is_empty()
    }

    /// `origin` says where the case was found.
    pub fn add(
        &mut self,
        origin: &str,
        stem: &str,
        input: &[u8],
        answer: Option<Vec<u8>>,
    ) -> Result<()> {
        if let Some(Known {
            name,
            answer: kept,
            vacancy,
        }) = self.known.get_mut(&identity(input))
        {
            let answers = kept.as_ref().zip(answer.as_ref());
            let name = name.clone();
            if let Some((path, new)) = vacancy.as_ref().zip(answer.as_ref())
                && atomic::create(path, |file| file.write_all(new))?
            {
                *kept = answer;
                self.log
                    .step(&format!("{origin}: wrote {}", paths::name(path)));
                self.written += 1;
            } else if answers.is_some_and(|(kept, new)| !tokens::split(kept).eq(tokens::split(new)))
            {
                self.refuse(&format!(
                    "{origin}: {name} has this input with another answer; see which is right, \
                     and correct or remove that case"
                ));
            } else {
                self.log
                    .step(&format!("{origin}: already there, as {name}"));
                self.skipped += 1;
            }
            return Ok(());
        }
        let contents = Contents {
            input: Content::Memory(input.to_vec()),
            answer: answer.clone().map(Content::Memory),
        };
        let name = corpus::add_case(self.path, stem, &contents, "out")?;
        self.log.step(&format!("{origin}: wrote {name}"));
        self.known.insert(
            identity(input),
            Known {
                name,
                answer,
                vacancy: None,
            },
        );
        self.written += 1;
        Ok(())
    }

    pub fn note_missing_answer(&self, test: impl Display) {
        let note = Note::new(
            "imported-without-answer",
            format!("test {test} has no answer"),
        );
        self.log
            .note(&note.with_help("write one, or let `casecheck --bless` do it"));
    }

    /// Reports a case that is not written.
    pub fn refuse(&mut self, complaint: &str) {
        self.log.error(complaint);
        self.refused += 1;
    }

    pub fn close(self) -> ExitStatus {
        self.log.summary(&format!(
            "{} written to {}, {} already there, {} refused",
            phrase::counted(self.written, "case"),
            paths::name(self.path),
            self.skipped,
            self.refused
        ));
        ExitStatus::failed_if(self.refused > 0)
    }
}
