//! A place in a description, and the mistakes that are found there.

use std::fmt;

use regex::regex;

use unicode_width::UnicodeWidthStr;

use super::spelling;
use crate::base::text::escape;
use crate::inputs::shapes::{self};

pub type Parsed<T> = Result<T, SyntaxError>;

/// What is wrong with a description, with its line and a caret under the place.
#[derive(Debug)]
pub struct SyntaxError {
    message: String,
    before: String,
    after: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            message,
            before,
            after,
        } = self;
        let indent = " ".repeat(before.width());
        write!(formatter, "{message}\n  {before}{after}\n  {indent}^")
    }
}

impl std::error::Error for SyntaxError {}

pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// Returns all that is left, with any spaces at its start.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past spaces, and gives all that is left.
    pub fn peek(&mut self) -> &'a str {
        self.take_while(|letter| {
            (letter.is_whitespace() && letter != '\n') || letter == '\u{feff}'
        });
        self.rest()
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text[start..self.at].trim()
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !test(letter)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn take(&mut self, mark: &str) -> bool {
        let is_there = self.peek().starts_with(mark);
        if is_there {
            self.at += mark.len();
        }
        is_there
    }

    pub fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.take(mark) {
            Ok(())
        } else {
            Err(self.error(format!("expected `{mark}`")))
        }
    }

    /// Returns the name that comes next, which is empty if there is none.
    pub fn peek_name(&mut self) -> &'a str {
        let rest = self.peek();
        let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
        let name = &rest[..rest.find(|letter| !is_part(letter)).unwrap_or(rest.len())];
        if name.starts_with(char::is_numeric) {
            ""
        } else {
            name
        }
    }

    pub fn is_at_word(&mut self, word: &str) -> bool {
        self.peek_name() == word
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.is_at_word(word) && self.take(word)
    }

    /// Takes a word, if the line has nothing else.
    pub fn take_lone_word(&mut self, word: &str) -> bool {
        let start = self.at;
        let is_lone = self.take_word(word) && self.is_at_line_end();
        if !is_lone {
            self.at = start;
        }
        is_lone
    }

    /// Reads a word in quotes, if one comes next.
    pub fn quoted(&mut self) -> Parsed<Option<&'a str>> {
        let Some(quote) = self
            .peek()
            .chars()
            .next()
            .filter(|mark| "\"'".contains(*mark))
        else {
            return Ok(None);
        };
        let start = self.at;
        self.at += 1;
        let word = self.take_while(|letter| letter != quote && letter != '\n');
        if !self.rest().starts_with(quote) {
            return Err(self.error_at(start, "this quote is never closed"));
        }
        self.at += 1;
        Ok(Some(word))
    }

    /// Whether the line opens like `n lines:` or `cases until 0:`.
    pub fn is_at_heading(&mut self) -> bool {
        regex!(r#"\A[^;\n"']*?\b(?:lines\b|cases\b|line\s*:)"#).is_match(self.peek())
    }

    /// Moves past empty lines and comments, and returns whether a line is left.
    pub fn start_line(&mut self) -> bool {
        loop {
            if self.take("#") {
                self.take_while(|letter| letter != '\n');
            } else if !self.take(";") && !self.take("\n") {
                return !self.rest().is_empty();
            }
        }
    }

    pub fn is_at_line_end(&mut self) -> bool {
        let rest = self.peek();
        rest.is_empty() || rest.starts_with([';', '\n'])
    }

    pub fn end_line(&mut self) -> Parsed<()> {
        if self.is_at_line_end() {
            return Ok(());
        }
        let adjectives = Vec::from_iter(shapes::adjectives()).join(", ");
        Err(self.error(format!("expected the end of the line; separate fields with `,` and lines with `;`. The adjectives are {adjectives}")))
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        self.error_at(self.at, message)
    }

    pub fn error_at(&self, at: usize, message: impl Into<String>) -> SyntaxError {
        const SHOWN: usize = 70;
        let after = self.text[at..].trim_start_matches([' ', '\t']);
        let before = &self.text[..self.text.len() - after.len()];
        let before = before.rsplit('\n').next().unwrap_or_default();
        let cut = before.ceil_char_boundary(before.len().saturating_sub(SHOWN));
        let mark = if cut > 0 { "…" } else { "" };
        let line = [before.rsplit(';').next(), after.split([';', '\n']).next()]
            .map(Option::unwrap_or_default)
            .concat();
        let mut message = message.into();
        message.extend(spelling::advice(&line).map(|advice| format!(". {advice}")));
        SyntaxError {
            message,
            before: format!("{mark}{}", escape::visible(&before[cut..])),
            after: escape::shortened(after.lines().next().unwrap_or_default(), SHOWN / 2),
        }
    }
}
