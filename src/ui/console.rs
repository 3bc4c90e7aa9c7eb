//! Writes to the terminal or the log. Callers pass text whose user-made parts are already escaped.

use std::io::{self, IsTerminal, Write};

use super::style::{BAD, FAINT, WARNING, paint};
use crate::note::{Note, Notes};
use crate::report::github;
use crate::text::escape;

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

    /// Prints one line of plain text.
    pub fn say(&self, line: &str) {
        self.print(&(escape::visible(line) + "\n"));
    }

    /// Prints one line of what goes on, which `-q` leaves out.
    pub fn aside(&self, line: &str) {
        if !self.is_quiet {
            self.print(&format!(" {}\n", paint(FAINT, escape::visible(line))));
        }
    }

    /// Even `-q` shows a note, since it may tell of something that was left out.
    pub fn note(&self, note: &Note) {
        self.print(&format!(
            " {}  {}\n",
            paint(WARNING, "note"),
            escape::visible(note.to_string())
        ));
    }

    /// Starts a collection of notes, of which this console shows any that no report takes.
    pub fn notes(self) -> Notes {
        Notes::shown_by(move |note| self.note(note))
    }

    pub fn error(&self, message: &str) {
        Self {
            stream: Stream::Errors,
            ..*self
        }
        .print(&format!(
            "{} {}\n",
            paint(BAD, "error:"),
            escape::visible_lines(message)
        ));
    }
}
