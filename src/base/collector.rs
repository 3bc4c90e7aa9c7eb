//! Takes in a stream in bounded memory, and stores none of it while it follows a known file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::PathBuf;

use tempfile::NamedTempFile;

use super::content::{BUFFER, Content, LARGEST_IN_MEMORY};
use super::files::temporary::{self, Temporary};

/// A line may end with this many blanks and still follow its model.
const MOST_BLANKS: usize = 64;

/// What a stream is likely to be, as an output is its answer.
#[derive(Clone, Copy)]
pub struct ExpectedOutput<'a> {
    pub content: &'a Content,
    /// Whether blanks at the ends of lines mean nothing, so that they need not be kept.
    pub drops_blanks: bool,
}

/// Collects a stream into a [`Content`], moving it to a temporary file once it is large.
#[derive(Default)]
pub struct Collector {
    bytes: Vec<u8>,
    file: Option<Temporary<NamedTempFile>>,
    /// The file that the stream has matched so far. While it is set, nothing is stored.
    model: Option<AnswerMatcher>,
}

struct AnswerMatcher {
    path: PathBuf,
    rest: BufReader<File>,
    matched: u64,
    drops_blanks: bool,
    /// These stand where the model ends a line. They are dropped if the stream ends its line next.
    blanks: Vec<u8>,
}

impl AnswerMatcher {
    /// Returns how many of these bytes follow it. None do once the stream has left it.
    fn follow(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let next = self.rest.fill_buf()?;
        let length = next.len().min(bytes.len());
        let (matched, taken) = match (next, bytes) {
            ([b'\n', ..], [blank @ (b' ' | b'\r'), ..])
                if self.drops_blanks && self.blanks.len() < MOST_BLANKS =>
            {
                self.blanks.push(*blank);
                return Ok(1);
            }
            (_, [first, ..]) if next.first() != Some(first) => return Ok(0),
            _ if next[..length] == bytes[..length] => (length, length),
            _ if self.drops_blanks => common_lines(next, bytes),
            _ => return Ok(0),
        };
        self.blanks.clear();
        self.rest.consume(matched);
        self.matched += matched as u64;
        Ok(taken)
    }
}

/// Returns the lengths of the starts of two texts that differ only by a blank at the end of some lines
/// of the second. Their first bytes must be equal.
fn common_lines(model: &[u8], stream: &[u8]) -> (usize, usize) {
    let (mut matched, mut taken) = (1, 1);
    while let Some((wanted, got)) = model[matched..]
        .first_chunk()
        .zip(stream[taken..].first_chunk())
    {
        let difference = u128::from_le_bytes(*wanted) ^ u128::from_le_bytes(*got);
        let same = difference.trailing_zeros() as usize / 8;
        (matched, taken) = (matched + same, taken + same);
        match (&model[matched..], &stream[taken..]) {
            _ if difference == 0 => {}
            ([b'\n', ..], [b' ' | b'\r', b'\n', ..]) => (matched, taken) = (matched + 1, taken + 2),
            _ => break,
        }
    }
    (matched, taken)
}

impl Collector {
    pub fn expecting(likely: ExpectedOutput) -> Self {
        let Content::File(path) = likely.content else {
            return Self::default();
        };
        let model = File::open(path).ok().map(|file| AnswerMatcher {
            path: path.clone(),
            rest: BufReader::with_capacity(BUFFER, file),
            matched: 0,
            drops_blanks: likely.drops_blanks,
            blanks: Vec::new(),
        });
        Self {
            model,
            ..Self::default()
        }
    }

    pub fn finish(mut self) -> io::Result<Content> {
        if let Some(model) = &mut self.model
            && model.rest.fill_buf()?.is_empty()
        {
            return Ok(Content::File(model.path.clone()));
        }
        self.leave_model()?;
        Ok(match self.file {
            Some(file) => Content::Temporary(file.map(NamedTempFile::into_temp_path)),
            None => Content::Memory(self.bytes),
        })
    }

    /// Stores what has matched so far.
    fn leave_model(&mut self) -> io::Result<()> {
        if let Some(AnswerMatcher {
            mut rest,
            matched,
            blanks,
            ..
        }) = self.model.take()
        {
            rest.rewind()?;
            io::copy(&mut rest.take(matched).chain(&*blanks), self)?;
        }
        Ok(())
    }
}

impl Write for Collector {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(model) = &mut self.model {
            if let taken @ 1.. = model.follow(bytes)? {
                return Ok(taken);
            }
            self.leave_model()?;
        }
        if self.file.is_none() && self.bytes.len() + bytes.len() > LARGEST_IN_MEMORY {
            let file = self.file.insert(temporary::file()?);
            file.inner
                .write_all(&std::mem::take(&mut self.bytes))
                .map_err(temporary::trouble)?;
        }
        match &mut self.file {
            Some(file) => file.inner.write(bytes).map_err(temporary::trouble),
            None => self.bytes.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_collected_whole_however_far_it_follows_its_model() {
        let model: Vec<u8> = (0..3 * LARGEST_IN_MEMORY)
            .map(|index| (index % 251) as u8)
            .collect();
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, &model).unwrap();
        let stored = Content::load(file.path()).unwrap();
        for length in [
            0,
            5,
            BUFFER,
            LARGEST_IN_MEMORY + 1,
            model.len() - 1,
            model.len(),
        ] {
            for ending in [&b""[..], b"\xff"] {
                let stream = [&model[..length], ending].concat();
                let mut collector = Collector::expecting(ExpectedOutput {
                    content: &stored,
                    drops_blanks: false,
                });
                for piece in stream.chunks(50_000) {
                    collector.write_all(piece).unwrap();
                }
                let collected = collector.finish().unwrap();
                assert!(collected.head(usize::MAX).unwrap() == stream, "{length}");
                assert_eq!(collected.is_known_to_be(&stored), stream == model);
            }
        }
    }

    #[test]
    fn only_blanks_that_end_a_line_are_dropped() {
        let file = NamedTempFile::new().unwrap();
        let lines = |line: &str| line.repeat(LARGEST_IN_MEMORY / 8);
        std::fs::write(&file, lines("1 23456789\n") + "1\n2\n").unwrap();
        let stored = Content::load(file.path()).unwrap();
        for (line, ending, kept) in [
            ("1 23456789 \n", "1 \r\n2  \n", "1\n2\n"),
            ("1 23456789\r\n", "1  2\n", "1  2\n"),
            ("1 23456789\n", "1\n2 ", "1\n2 "),
            ("1 23456789 \n", " 1\n2\n", " 1\n2\n"),
        ] {
            for size in [1, 7, 50_000] {
                let mut collector = Collector::expecting(ExpectedOutput {
                    content: &stored,
                    drops_blanks: true,
                });
                for piece in (lines(line) + ending).as_bytes().chunks(size) {
                    collector.write_all(piece).unwrap();
                }
                let collected = collector.finish().unwrap().head(usize::MAX).unwrap();
                assert!(
                    collected == (lines("1 23456789\n") + kept).as_bytes(),
                    "{ending:?} {size}"
                );
            }
        }
    }
}
