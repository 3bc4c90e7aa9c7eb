//! Gives a stream the line ends of a judge's files, whichever system saved it.

use std::io::{self, Read, Write};

/// DOS ends a text file with this.
pub const END_MARK: u8 = 0x1a;

/// Whether [`PlainLines`] would change nothing in these bytes.
pub fn is_plain(bytes: &[u8]) -> bool {
    memchr::memchr2(b'\r', END_MARK, bytes).is_none()
}

/// Passes bytes on with LF for each line end, and without the end marks at their end.
///
/// A lone CR may be data, so it counts as a line end only at the very end, or where the first line
/// ends with one.
pub struct PlainLines<W> {
    writer: W,
    /// Unknown until the first line has ended.
    returns_end_lines: Option<bool>,
    /// The CRs, and then the end marks, that are held back until the next byte shows their meaning.
    returns: u64,
    marks: u64,
}

impl<W: Write> PlainLines<W> {
    pub fn new(writer: W) -> Self {
        Self {
            writer,
            returns_end_lines: None,
            returns: 0,
            marks: 0,
        }
    }

    pub fn add(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some(&first) = bytes.first() {
            let length = memchr::memchr2(b'\r', END_MARK, bytes).unwrap_or(bytes.len());
            match first {
                b'\r' => self.add_return()?,
                END_MARK => self.marks += 1,
                _ => self.add_text(&bytes[..length])?,
            }
            bytes = &bytes[length.max(1)..];
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.repeat(b'\n', self.returns)?;
        self.writer.flush()
    }

    fn add_return(&mut self) -> io::Result<()> {
        if self.marks > 0 {
            self.release()?;
        }
        self.returns += 1;
        Ok(())
    }

    fn add_text(&mut self, text: &[u8]) -> io::Result<()> {
        // A file that was converted twice has several CRs before each LF.
        if self.marks == 0 && text.starts_with(b"\n") {
            self.returns = 0;
        }
        self.release()?;
        if self.returns_end_lines.is_none() && text.contains(&b'\n') {
            self.returns_end_lines = Some(false);
        }
        self.writer.write_all(text)
    }

    /// Writes what was held back, now that neither LF nor the end has followed it.
    fn release(&mut self) -> io::Result<()> {
        if self.returns > 0 {
            let ends_line = *self.returns_end_lines.get_or_insert(true);
            self.repeat(if ends_line { b'\n' } else { b'\r' }, self.returns)?;
        }
        if self.marks > 0 {
            self.repeat(END_MARK, self.marks)?;
        }
        (self.returns, self.marks) = (0, 0);
        Ok(())
    }

    fn repeat(&mut self, byte: u8, count: u64) -> io::Result<()> {
        io::copy(&mut io::repeat(byte).take(count), &mut self.writer).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_same_however_the_bytes_are_split() {
        for (saved, plain) in [
            ("1\r\n2\r\r\n", "1\n2\n"),
            ("1\r\r2\r\n3\r", "1\n\n2\n3\n"),
            ("1\n2\r3\r", "1\n2\r3\n"),
            ("1\r\n\x1a\x1a", "1\n"),
            ("1\r\x1a", "1\n"),
            ("\n\r\x1a\r\x1a\n", "\n\r\x1a\r\x1a\n"),
        ] {
            for size in 1..=saved.len() {
                let mut written = Vec::new();
                let mut lines = PlainLines::new(&mut written);
                for piece in saved.as_bytes().chunks(size) {
                    lines.add(piece).unwrap();
                }
                lines.finish().unwrap();
                assert_eq!(written, plain.as_bytes(), "{saved:?} in pieces of {size}");
            }
        }
    }
}
