//! Writes to the terminal or the log. Callers pass text whose user-made parts are already escaped.

use std::io::{self, IsTerminal, Write};

use super::style::{BAD, FAINT, WARNING, paint};
use crate::base::text::{escape, wrap};
use crate::model::note::Notes;
use crate::report::github;

/// A narrower terminal folds the lines itself.
const FEWEST_COLUMNS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

#[derive(Clone, Copy, Debug)]
pub struct Console {
    pub stream: Stream,
    pub is_quiet: bool,
    pub is_verbose: bool,
}

impl Console {
    pub fn on(stream: Stream) -> Self {
        Self {
            stream,
            is_quiet: false,
            is_verbose: false,
        }
    }

    /// Returns the width of the terminal, or else the one that `COLUMNS` names.
    pub fn columns(&self) -> usize {
        let size = match self.stream {
            Stream::Output => terminal_size::terminal_size_of(io::stdout()),
            Stream::Errors => terminal_size::terminal_size_of(io::stderr()),
        };
        let named = || std::env::var("COLUMNS").ok()?.parse::<u16>().ok();
        let columns = size.map(|(width, _)| width.0).or_else(named);
        columns.map_or(wrap::UNLIMITED, |columns| {
            FEWEST_COLUMNS.max(columns.into())
        })
    }

    /// Returns the lines of some prose that follows `lead`.
    pub fn paragraph(&self, lead: &str, prose: &str) -> String {
        wrap::after(lead, prose, self.columns()).join("\n") + "\n"
    }

    /// Prints whole lines. A closed pipe is ignored, so that the exit code still tells the outcome.
    pub fn print(&self, lines: &str) {
        if github::is_active() {
            self.print_raw(&github::defused(lines));
        } else {
            self.print_raw(lines);
        }
    }

    /// Prints text that is casecheck's own, and so may hold workflow commands.
    pub fn print_raw(&self, text: &str) {
        let _ = match self.stream {
            Stream::Output => anstream::stdout().lock().write_all(text.as_bytes()),
            Stream::Errors => anstream::stderr().lock().write_all(text.as_bytes()),
        };
    }

    /// Empties the screen of a terminal, and starts a new paragraph anywhere else.
    pub fn start_afresh(&self) {
        let is_terminal = match self.stream {
            Stream::Output => io::stdout().is_terminal(),
            Stream::Errors => io::stderr().is_terminal(),
        };
        if !is_terminal || std::env::var_os("TERM").is_some_and(|kind| kind == "dumb") {
            return self.print("\n");
        }
        // This is no colour, so it must not be stripped with them.
        let clear = b"\x1b[H\x1b[2J";
        let _ = match self.stream {
            Stream::Output => io::stdout()
                .write_all(clear)
                .and_then(|()| io::stdout().flush()),
            Stream::Errors => io::stderr().write_all(clear),
        };
    }

    /// Returns how many items of a list to show: this many, or all under `-v`.
    pub fn at_most(&self, usual: usize) -> usize {
        if self.is_verbose { usize::MAX } else { usual }
    }

    /// Prints one line of plain text.
    pub fn say(&self, line: &str) {
        self.print(&(escape::visible(line) + "\n"));
    }

    /// Prints one line of what goes on, which `-q` leaves out.
    pub fn aside(&self, line: &str) {
        if !self.is_quiet {
            self.print(&self.paragraph(" ", &paint(FAINT, escape::visible(line))));
        }
    }

    /// Prints a `Note`, or the words in which a report stores one. Even `-q` shows it.
    pub fn note(&self, note: &impl ToString) {
        self.print(&self.drawn_note(note));
    }

    pub(super) fn drawn_note(&self, note: &impl ToString) -> String {
        let lead = format!(" {}  ", paint(WARNING, "note"));
        self.paragraph(&lead, &escape::visible(note.to_string()))
    }

    /// Starts a collection of notes, of which this console shows any that no report takes.
    pub fn notes(self) -> Notes {
        Notes::shown_by(move |note| self.note(note))
    }

    pub fn error(&self, message: &str) {
        let console = Self {
            stream: Stream::Errors,
            ..*self
        };
        let lead = format!("{} ", paint(BAD, "error:"));
        let message = escape::visible_lines(message);
        // A message of several lines has a layout of its own.
        if message.contains('\n') {
            console.print(&format!("{lead}{message}\n"));
        } else {
            console.print(&console.paragraph(&lead, &message));
        }
    }
}
