//! Reads a stream as tokens, each with the spacing before it.

use std::io::{self, BufRead};

use super::mode::Mode;
use crate::base::content::Reader;
use crate::base::text::tokens::is_space;

/// A longer token is handed over in pieces, and is never a number.
const LONGEST_PIECE: usize = 1 << 16;

/// The part of a run of spacing that the mode cares about.
#[derive(Debug, Default, PartialEq)]
pub struct Gap {
    line_breaks: usize,
    pub spaces: Vec<u8>,
}

#[derive(Debug, Default)]
pub struct Token {
    /// Empty at the end of the stream.
    pub text: Vec<u8>,
    /// Whether this is a later piece of a long token.
    pub continues: bool,
    /// Counted from 1.
    pub line: usize,
    /// The number of bytes before it in its line.
    pub offset: usize,
    /// Its place among the tokens of its line, from 1.
    pub rank: usize,
    /// The spacing before it began here.
    pub gap_start: Position,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub line: usize,
    pub offset: usize,
}

impl Token {
    pub fn position(&self) -> Position {
        Position {
            line: self.line,
            offset: self.offset,
        }
    }

    pub fn is_end(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_whole(&self) -> bool {
        !self.continues && self.text.len() < LONGEST_PIECE
    }
}

pub struct TokenReader<'a> {
    reader: Reader<'a>,
    mode: Mode,
    pub gap: Gap,
    pub token: Token,
}

impl<'a> TokenReader<'a> {
    pub fn new(reader: Reader<'a>, mode: Mode) -> Self {
        Self {
            reader,
            mode,
            gap: Gap::default(),
            token: Token {
                line: 1,
                ..Token::default()
            },
        }
    }

    /// Moves to the next token, keeping at most `most_spaces` bytes of the gap before it.
    pub fn advance(&mut self, most_spaces: usize) -> io::Result<()> {
        let Self {
            reader,
            mode,
            gap,
            token,
        } = self;
        let follows_token = !token.is_end();
        token.offset += token.text.len();
        token.gap_start = token.position();
        token.text.clear();
        gap.line_breaks = 0;
        gap.spaces.clear();
        loop {
            let buffer = reader.fill_buf()?;
            let mut spaces = 0;
            if token.is_end() {
                spaces = buffer.iter().take_while(|&&byte| is_space(byte)).count();
                for &byte in &buffer[..spaces] {
                    token.offset += 1;
                    if byte == b'\n' {
                        token.line += 1;
                        token.offset = 0;
                        token.rank = 0;
                    }
                    match mode {
                        Mode::Lines | Mode::TokensByLine if byte == b'\n' => {
                            gap.line_breaks += 1;
                            gap.spaces.clear();
                        }
                        Mode::Lines | Mode::Exact if gap.spaces.len() < most_spaces => {
                            gap.spaces.push(byte)
                        }
                        _ => {}
                    }
                }
            }
            let rest = buffer[spaces..]
                .iter()
                .take(LONGEST_PIECE - token.text.len());
            let used = spaces + rest.take_while(|&&byte| !is_space(byte)).count();
            token.text.extend_from_slice(&buffer[spaces..used]);
            let is_done = used < buffer.len() || buffer.is_empty();
            reader.consume(used);
            if is_done {
                break;
            }
        }
        token.continues = follows_token && !token.is_end() && token.gap_start == token.position();
        token.rank += usize::from(!token.continues);
        Ok(())
    }
}
