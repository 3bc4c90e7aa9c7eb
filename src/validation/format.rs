//! How a file differs from the plain text that a judge holds.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::content::{self, Content, Form};
use crate::files::atomic;

pub struct Flaw {
    pub name: &'static str,
    pub line: usize,
    pub column: usize,
    /// Whether mending it is safe whatever the problem is.
    pub is_harmless_to_mend: bool,
}

/// The first place of each kind of flaw.
pub fn flaws(content: &Content, tidy: Option<&[u8]>) -> io::Result<Vec<Flaw>> {
    let mut flaws: Vec<Flaw> = Vec::new();
    let mut add = |name, (line, column), is_harmless_to_mend| {
        if flaws.iter().all(|flaw| flaw.name != name) {
            flaws.push(Flaw {
                name,
                line,
                column,
                is_harmless_to_mend,
            });
        }
    };
    if let Some((encoding, _)) = Encoding::for_bom(&content.head(3)?) {
        add(
            if encoding == encoding_rs::UTF_8 {
                "a byte-order mark"
            } else {
                "the encoding UTF-16"
            },
            (1, 1),
            true,
        );
    }
    let mut reader = content.decoded()?;
    // The two bytes before the current one, the later one last.
    let (mut line, mut column, mut before) = (1, 0, *b"\n\n");
    while let chunk @ [_, ..] = reader.fill_buf()? {
        for &byte in chunk {
            column += usize::from(byte & 0xc0 != 0x80);
            match (before, byte) {
                ([_, 0xc2], 0xa0) => add("non-breaking spaces", (line, column), false),
                ([_, b' ' | b'\t'], b'\r' | b'\n') => {
                    add("trailing spaces", (line, column - 1), false)
                }
                ([_, b'\r'], b'\n') => add("CRLF line ends", (line, column - 1), true),
                (_, b'a'..=b'z') if tidy.is_some_and(|tidy| !tidy.contains(&byte)) => {
                    add("lower-case letters", (line, column), false)
                }
                _ => {}
            }
            if byte == b'\n' {
                (line, column) = (line + 1, 0);
            }
            before = [before[1], byte];
        }
        let length = chunk.len();
        reader.consume(length);
    }
    if matches!(before[1], b' ' | b'\t') {
        add("trailing spaces", (line, column), false);
    }
    if before[1] != b'\n' {
        add("no final newline", (line, column + 1), true);
    }
    if let Some(tidy) = tidy.filter(|_| flaws.is_empty()) {
        let bytes = content.head(tidy.len() + 1)?;
        let same = &tidy[..bytes
            .iter()
            .zip(tidy)
            .take_while(|(left, right)| left == right)
            .count()];
        let (line, column) = (
            same.find_iter("\n").count() + 1,
            same.len() - same.rfind_byte(b'\n').map_or(0, |end| end + 1) + 1,
        );
        let name = "blank lines, odd spacing or leading zeros";
        flaws.extend((bytes != tidy).then_some(Flaw {
            name,
            line,
            column,
            is_harmless_to_mend: false,
        }));
    }
    Ok(flaws)
}

/// The tidy form of an answer that is one token.
pub fn lone_token(answer: &Content) -> Option<Vec<u8>> {
    let bytes = content::without_bom(answer.in_memory()?);
    let token = bytes.trim();
    (!token.is_empty() && token.iter().all(u8::is_ascii_graphic)).then(|| [token, b"\n"].concat())
}

/// Rewrites the file as `tidy`, or else with its encoding and line ends alone mended. Says whether it changed.
pub fn mend(path: &Path, content: &Content, tidy: Option<&[u8]>) -> Result<bool> {
    if let Some(tidy) = tidy {
        return atomic::replace(path, |file| file.write_all(tidy)).map(|()| true);
    }
    let flaws = flaws(content, None)?;
    if !flaws.iter().any(|flaw| flaw.is_harmless_to_mend) || !is_text(content)? {
        return Ok(false);
    }
    let lacks_newline = flaws.iter().any(|flaw| flaw.name == "no final newline");
    let write = |file: &mut dyn Write| {
        content
            .write(file, Form::Plain)
            .and_then(|()| file.write_all(if lacks_newline { b"\n" } else { b"" }))
    };
    atomic::replace(path, write).map(|()| true)
}

/// Binary data and broken UTF-16 would not survive being rewritten as text.
fn is_text(content: &Content) -> io::Result<bool> {
    let is_utf16 = Encoding::for_bom(&content.head(2)?).is_some();
    let mut reader = content.decoded()?;
    while let chunk @ [_, ..] = reader.fill_buf()? {
        if chunk.contains(&0) || (is_utf16 && chunk.contains_str("\u{fffd}")) {
            return Ok(false);
        }
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(true)
}
