//! Takes the words of an input line by line, holding little more than one of them at a time.

use std::io::{self, Read};
use std::ops::Range;

use crate::base::text::line_ends::END_MARK;

const CHUNK: usize = 1 << 16;

/// A place to come back to, within the line that is being held.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Scanner<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    at: usize,
    /// The number of bytes that have left the buffer.
    dropped: usize,
    /// While a line is held, nothing leaves the buffer.
    is_holding: bool,
    pub line: usize,
    line_start: usize,
    /// A failure to read ends the input, and is kept here.
    pub error: Option<io::Error>,
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | END_MARK)
}

#[inline]
pub fn ends_word(byte: u8) -> bool {
    byte <= b' ' && (is_blank(byte) || ends_line(byte))
}

impl<'a> Scanner<'a> {
    pub fn new(reader: Box<dyn Read + 'a>) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            at: 0,
            dropped: 0,
            is_holding: false,
            line: 1,
            line_start: 0,
            error: None,
        }
    }

    /// Returns the offset of the next byte in the input.
    pub fn offset(&self) -> usize {
        self.dropped + self.at
    }

    pub fn column_of(&self, offset: usize) -> usize {
        offset.saturating_sub(self.line_start) + 1
    }

    /// Returns what was just taken from these offsets.
    #[inline]
    pub fn bytes(&self, offsets: &Range<usize>) -> &[u8] {
        &self.buffer[offsets.start - self.dropped..offsets.end - self.dropped]
    }

    /// Takes the next word of the line, which is empty at the line's end.
    #[inline]
    pub fn word(&mut self) -> Range<usize> {
        self.take_until(|byte| !is_blank(byte));
        self.take_until(ends_word)
    }

    /// Takes the next word and returns its offset and value, but only if it is a short number from
    /// `least` to `greatest`, after one space at most. Nearly all words are, and this takes one
    /// pass.
    #[inline]
    pub fn short_number(&mut self, least: i64, greatest: i64) -> Option<(usize, i64)> {
        let rest = self.buffer.get(self.at..self.at + 20)?;
        let start = usize::from(rest[0] == b' ');
        let first_digit = start + usize::from(rest[start] == b'-');
        let (mut end, mut size) = (first_digit, 0);
        while end < 18 && rest[end].is_ascii_digit() {
            size = size * 10 + i64::from(rest[end] - b'0');
            end += 1;
        }
        let number = if first_digit > start { -size } else { size };
        let is_plain = end > first_digit && (rest[first_digit] != b'0' || end == start + 1);
        if !is_plain || !ends_word(rest[end]) || !(least..=greatest).contains(&number) {
            return None;
        }
        let offset = self.offset() + start;
        self.at += end;
        Some((offset, number))
    }

    /// Takes all that is left of the line, without the space that parts it from an earlier word.
    pub fn rest_of_line(&mut self) -> Range<usize> {
        let is_first = self.offset() == self.line_start;
        let rest = self.take_until(ends_line);
        let parting = usize::from(!is_first && !rest.is_empty());
        rest.start + parting..rest.end
    }

    #[inline]
    pub fn is_at_line_end(&mut self) -> bool {
        self.take_until(|byte| !is_blank(byte));
        self.peek().is_none_or(ends_line)
    }

    pub fn is_at_end(&mut self) -> bool {
        self.peek().is_none()
    }

    /// Moves past a line end, at which the scanner must be.
    pub fn next_line(&mut self) {
        if self.peek() == Some(b'\r') {
            self.at += 1;
            if self.peek() == Some(b'\n') {
                self.at += 1;
            }
        } else if !self.is_at_end() {
            self.at += 1;
        }
        self.line += 1;
        self.line_start = self.offset();
    }

    /// Whether nothing but blanks and line ends is left.
    pub fn is_only_space_left(&mut self) -> bool {
        self.looking_ahead(|scanner| {
            scanner.take_until(|byte| !ends_word(byte));
            scanner.is_at_end()
        })
    }

    /// Counts the words that are left on the line.
    pub fn words_left(&mut self) -> usize {
        self.looking_ahead(|scanner| (0..).take_while(|_| !scanner.word().is_empty()).count())
    }

    /// Takes the line's words if they are just these.
    pub fn take_words(&mut self, words: &[Vec<u8>]) -> bool {
        let take = |scanner: &mut Self| {
            let mut is_next = |wanted: &Vec<u8>| {
                let word = scanner.word();
                scanner.bytes(&word) == wanted
            };
            words.iter().all(&mut is_next) && scanner.is_at_line_end()
        };
        self.looking_ahead(take) && take(self)
    }

    pub fn hold(&mut self) -> Mark {
        // Were every line held, nothing would otherwise ever leave the buffer.
        if !self.is_holding && self.at > CHUNK && self.at > self.buffer.len() / 2 {
            self.drop_what_was_taken();
        }
        self.is_holding = true;
        Mark(self.at)
    }

    pub fn go_back(&mut self, mark: Mark) {
        self.at = mark.0;
    }

    pub fn release(&mut self) {
        self.is_holding = false;
    }

    fn looking_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let was_holding = self.is_holding;
        let mark = self.hold();
        let seen = look(self);
        self.go_back(mark);
        self.is_holding = was_holding;
        seen
    }

    #[inline]
    fn peek(&mut self) -> Option<u8> {
        if self.at == self.buffer.len() {
            self.read_more();
        }
        self.buffer.get(self.at).copied()
    }

    #[inline]
    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> Range<usize> {
        let mut length = 0;
        loop {
            let rest = &self.buffer[self.at + length..];
            let end = rest.iter().position(|&byte| is_end(byte));
            length += end.unwrap_or(rest.len());
            if end.is_some() || !self.read_more() {
                let start = self.offset();
                self.at += length;
                return start..start + length;
            }
        }
    }

    #[cold]
    fn read_more(&mut self) -> bool {
        if !self.is_holding {
            self.drop_what_was_taken();
        }
        let mut chunk = self.reader.by_ref().take(CHUNK as u64);
        let length = chunk.read_to_end(&mut self.buffer);
        length.unwrap_or_else(|error| {
            self.error = Some(error);
            0
        }) > 0
    }

    fn drop_what_was_taken(&mut self) {
        self.buffer.drain(..self.at);
        self.dropped += std::mem::take(&mut self.at);
    }
}
