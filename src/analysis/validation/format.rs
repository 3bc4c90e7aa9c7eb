//! How a file differs from the plain text that a judge holds.
//!
//! Throughout, `tidy` is the problem's own form of the file, if it has one.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use encoding_rs::Encoding;

use super::finding::Finding;
use crate::base::content::{self, Content, Form};
use crate::base::files::atomic;
use crate::base::text::line_ends::END_MARK;
use crate::base::text::phrase;
use crate::model::config::Warning;
use crate::model::corpus::Blob;

/// Those up to `NoFinalNewline` can be mended whatever the problem is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Flaw {
    ByteOrderMark,
    Utf16,
    Crlf,
    LoneReturns,
    EndMark,
    NoFinalNewline,
    NonBreakingSpaces,
    TrailingSpaces,
    LowerCase,
    OddSpacing,
}

impl Flaw {
    fn name(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "a byte-order mark",
            Self::Utf16 => "the encoding UTF-16",
            Self::Crlf => "CRLF line ends",
            Self::LoneReturns => "lone CRs for line ends",
            Self::EndMark => "a last byte 0x1A, which DOS ends a file with",
            Self::NoFinalNewline => "no final newline",
            Self::NonBreakingSpaces => "non-breaking spaces",
            Self::TrailingSpaces => "trailing spaces",
            Self::LowerCase => "lower-case letters",
            Self::OddSpacing => "blank lines, odd spacing or leading zeros",
        }
    }

    fn is_harmless_to_mend(self) -> bool {
        self <= Self::NoFinalNewline
    }
}

/// The first place at which a file has some flaw.
struct Occurrence {
    flaw: Flaw,
    line: usize,
    column: usize,
}

pub fn check(blob: &Blob, content: &Content, tidy: Option<&[u8]>) -> io::Result<Option<Finding>> {
    let flaws = find_flaws(content, tidy)?;
    let Some(first) = flaws.iter().min_by_key(|found| (found.line, found.column)) else {
        return Ok(None);
    };
    let can_be_mended =
        tidy.is_some() || flaws.iter().all(|found| found.flaw.is_harmless_to_mend());
    let remedy = if can_be_mended {
        "`casecheck validate --fix` fixes it"
    } else {
        "edit the file, or give --allow format"
    };
    let names = phrase::listed(flaws.iter().map(|found| found.flaw.name()));
    let finding = Finding::warning(
        Warning::Format,
        blob.name(),
        format!("it has {names}; {remedy}"),
    );
    Ok(Some(finding.at(first.line, first.column)))
}

/// Whether some bytes surely have no flaw. It is far quicker than looking for where one is.
fn is_plain(previous: u8, bytes: &[u8]) -> bool {
    let is_usual = |byte: u8| matches!(byte, b'\n' | b' '..=b'~');
    // With no early exit, the compiler tests many bytes at once.
    let are_usual = bytes
        .iter()
        .fold(is_usual(previous), |all, &byte| all & is_usual(byte));
    are_usual && (previous, bytes[0]) != (b' ', b'\n') && !bytes.contains_str(" \n")
}

fn find_flaws(content: &Content, tidy: Option<&[u8]>) -> io::Result<Vec<Occurrence>> {
    let mut flaws: Vec<Occurrence> = Vec::new();
    if tidy.is_some() && tidy == content.in_memory() {
        return Ok(flaws);
    }
    let mut add = |flaw, line, column| {
        if flaws.iter().all(|found| found.flaw != flaw) {
            flaws.push(Occurrence { flaw, line, column });
        }
    };
    match Encoding::for_bom(&content.head(3)?) {
        Some((encoding, _)) if encoding == encoding_rs::UTF_8 => add(Flaw::ByteOrderMark, 1, 1),
        Some(_) => add(Flaw::Utf16, 1, 1),
        None => {}
    }
    let mut reader = content.decoded()?;
    let mut line = 1;
    let mut column = 0;
    let mut previous = b'\n';
    let mut last_of_text = previous;
    while let chunk @ [.., last] = reader.fill_buf()? {
        if tidy.is_none() && is_plain(previous, chunk) {
            line += chunk.iter().filter(|&&byte| byte == b'\n').count();
            column = chunk
                .rfind_byte(b'\n')
                .map_or(column + chunk.len(), |end| chunk.len() - end - 1);
            (previous, last_of_text) = (*last, *last);
            let length = chunk.len();
            reader.consume(length);
            continue;
        }
        for &byte in chunk {
            // Only the first byte of a character takes a column.
            column += usize::from(byte & 0xc0 != 0x80);
            match (previous, byte) {
                (0xc2, 0xa0) => add(Flaw::NonBreakingSpaces, line, column),
                (b' ' | b'\t', b'\r' | b'\n') => add(Flaw::TrailingSpaces, line, column - 1),
                (b'\r', b'\n') => add(Flaw::Crlf, line, column - 1),
                (b'\r', _) if line == 1 && byte != b'\r' => {
                    add(Flaw::LoneReturns, line, column - 1)
                }
                (_, b'a'..=b'z') if tidy.is_some_and(|tidy| !tidy.contains(&byte)) => {
                    add(Flaw::LowerCase, line, column)
                }
                _ => {}
            }
            if byte == b'\n' {
                line += 1;
                column = 0;
            }
            previous = byte;
            if byte != END_MARK {
                last_of_text = byte;
            }
        }
        let length = chunk.len();
        reader.consume(length);
    }
    if previous == END_MARK {
        add(Flaw::EndMark, line, column);
    }
    if matches!(last_of_text, b' ' | b'\t') {
        add(Flaw::TrailingSpaces, line, column);
    }
    match last_of_text {
        b'\n' => {}
        b'\r' => add(Flaw::LoneReturns, line, column),
        _ => add(Flaw::NoFinalNewline, line, column + 1),
    }
    if let Some(tidy) = tidy.filter(|_| flaws.is_empty()) {
        flaws.extend(first_untidiness(&content.head(tidy.len() + 1)?, tidy));
    }
    Ok(flaws)
}

fn first_untidiness(bytes: &[u8], tidy: &[u8]) -> Option<Occurrence> {
    let shared = bytes
        .iter()
        .zip(tidy)
        .take_while(|(left, right)| left == right)
        .count();
    let before = &tidy[..shared];
    let line_start = before.rfind_byte(b'\n').map_or(0, |end| end + 1);
    (bytes != tidy).then(|| Occurrence {
        flaw: Flaw::OddSpacing,
        line: before.find_iter("\n").count() + 1,
        column: shared - line_start + 1,
    })
}

/// Returns the tidy form of an answer that is one token.
pub fn lone_token(answer: &Content) -> Option<Vec<u8>> {
    let bytes = content::without_bom(answer.in_memory()?);
    let token = bytes.trim();
    (!token.is_empty() && token.iter().all(u8::is_ascii_graphic)).then(|| [token, b"\n"].concat())
}

/// Rewrites the file as `tidy`, or else fixes only its encoding and its line ends. Says whether it
/// changed.
pub fn fix(path: &Path, content: &Content, tidy: Option<&[u8]>) -> Result<bool> {
    let flaws = find_flaws(content, tidy)?;
    if flaws.is_empty() {
        return Ok(false);
    }
    if let Some(tidy) = tidy {
        atomic::replace(path, |file| file.write_all(tidy))?;
        return Ok(true);
    }
    if !flaws.iter().any(|found| found.flaw.is_harmless_to_mend()) || !is_text(content)? {
        return Ok(false);
    }
    let lacks_newline = flaws.iter().any(|found| found.flaw == Flaw::NoFinalNewline);
    atomic::replace(path, |file: &mut dyn Write| {
        content.write(file, Form::Plain)?;
        file.write_all(if lacks_newline { b"\n" } else { b"" })
    })?;
    Ok(true)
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

#[test]
fn each_flaw_is_found_at_its_first_place() {
    for (text, tidy, flaws) in [
        ("1 2\n3\n", None, ""),
        (
            "\u{feff}1\r\n",
            None,
            "a byte-order mark 1:1, CRLF line ends 1:2",
        ),
        (
            "1\n2 \n3",
            None,
            "trailing spaces 2:2, no final newline 3:2",
        ),
        ("뱀\u{a0}1\n", None, "non-breaking spaces 1:2"),
        ("1 d\n", Some("1 D\n"), "lower-case letters 1:3"),
    ] {
        let found = find_flaws(&Content::Memory(text.into()), tidy.map(str::as_bytes)).unwrap();
        let show = |at: &Occurrence| format!("{} {}:{}", at.flaw.name(), at.line, at.column);
        assert_eq!(Vec::from_iter(found.iter().map(show)).join(", "), flaws);
    }
}
