//! Writes to the terminal or the log. Callers pass text whose user-made parts are already escaped.

use std::io::Write;

use anstyle::{AnsiColor, Style};

use super::github;
use crate::text::escape;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const HINT: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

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
        match github::is_active() {
            true => self.print_raw(&github::defused(lines)),
            false => self.print_raw(lines),
        }
    }

    /// For text that is the program's own.
    pub fn print_raw(&self, text: &str) {
        let _ = match self.stream {
            Stream::Output => anstream::stdout().lock().write_all(text.as_bytes()),
            Stream::Errors => anstream::stderr().lock().write_all(text.as_bytes()),
        };
    }

    /// One line of plain text.
    pub fn say(&self, line: &str) {
        self.print(&(escape::visible(line) + "\n"));
    }

    /// One line of what goes on, which `-q` leaves out.
    pub fn aside(&self, line: &str) {
        if !self.is_quiet {
            self.print(&format!(" {}\n", paint(FAINT, escape::visible(line))));
        }
    }

    /// Even `-q` shows it, since it may tell of something that was left out.
    pub fn note(&self, note: &str) {
        self.print(&format!(
            " {}  {}\n",
            paint(WARNING, "note"),
            escape::visible(note)
        ));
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
