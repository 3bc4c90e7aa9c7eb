//! Accepts an output that is the answer, or differs from it only in plain spacing, block by block.
//!
//! It may fail to accept what the scanner would, but never the other way round.

use std::io::{self, BufRead, BufReader};

use super::mode::Mode;
use crate::base::content::Reader;
use crate::base::text::tokens::is_space;

const BUFFER: usize = 1 << 16;

/// A concrete reader avoids a virtual call for each byte, which matters on short lines.
type Stream<'a> = BufReader<Reader<'a>>;

pub fn surely_matches(expected: Reader, actual: Reader, mode: Mode) -> io::Result<bool> {
    let mut expected = BufReader::with_capacity(BUFFER, expected);
    let mut actual = BufReader::with_capacity(BUFFER, actual);
    let is_blank = |byte| is_space(byte) && byte != b'\n';
    let mut last = b'\n';
    loop {
        let (wanted, got) = (expected.fill_buf()?, actual.fill_buf()?);
        if wanted.is_empty() || got.is_empty() {
            let is_forgiven = |byte| mode != Mode::Exact && is_space(byte);
            return Ok(skip(&mut expected, is_forgiven)?
                .or(skip(&mut actual, is_forgiven)?)
                .is_none());
        }
        let length = common_length(wanted, got);
        let parting = wanted.get(length).copied().zip(got.get(length).copied());
        if length > 0 {
            last = wanted[length - 1];
        }
        expected.consume(length);
        actual.consume(length);
        let Some((wanted, got)) = parting else {
            continue;
        };

        let is_in_step = match mode {
            Mode::Exact => false,
            Mode::Tokens => {
                let is_between_tokens = (is_space(wanted) && is_space(got)) || is_space(last);
                skip(&mut expected, is_space)?;
                skip(&mut actual, is_space)?;
                last = b' ';
                is_between_tokens && (is_space(wanted) || is_space(got))
            }
            Mode::Lines | Mode::TokensByLine => {
                let ends_line = |next: Option<u8>| next.is_none_or(|byte| byte == b'\n');
                ends_line(skip(&mut expected, is_blank)?) && ends_line(skip(&mut actual, is_blank)?)
            }
        };
        if !is_in_step {
            return Ok(false);
        }
    }
}

/// Returns the next byte that is not skipped, and leaves it to be read.
#[inline]
fn skip(stream: &mut Stream, is_skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
    loop {
        match stream.fill_buf()?.first().copied() {
            Some(byte) if is_skipped(byte) => stream.consume(1),
            next => return Ok(next),
        }
    }
}

/// Takes eight bytes at a time, and whole buffers at once where their starts are alike.
#[inline]
fn common_length(left: &[u8], right: &[u8]) -> usize {
    const LIKELY_EQUAL: usize = 16;
    let length = left.len().min(right.len());
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    for (index, (one, other)) in words.enumerate() {
        let difference = u64::from_le_bytes(*one) ^ u64::from_le_bytes(*other);
        if difference != 0 {
            return index * 8 + difference.trailing_zeros() as usize / 8;
        }
        if index == LIKELY_EQUAL && left[..length] == right[..length] {
            return length;
        }
    }
    let differs = |index: &usize| left[*index] != right[*index];
    (length / 8 * 8..length).find(differs).unwrap_or(length)
}
