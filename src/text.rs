//! Bytes from users: decoding them, and showing them without letting them act.

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use bstr::ByteSlice;
use encoding_rs::{EUC_KR, Encoding};

use crate::model::MIB;

/// A regular expression that is written in the source.
pub fn pattern(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the pattern is fixed and valid")
}

/// The same for any bytes, with `^` and `$` at each line.
pub fn byte_pattern(pattern: &str) -> regex::bytes::Regex {
    regex::bytes::Regex::new(&format!("(?m-u){pattern}")).expect("the pattern is fixed and valid")
}

/// The six bytes at which judges split tokens.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty())
}

/// Drops a byte-order mark, and converts the UTF-16 that one announces.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => {
            Cow::Borrowed(&bytes[length..])
        }
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
    }
}

/// UTF-8 from a file saved as UTF-8, UTF-16 or CP949. Any other encoding is left as it is.
pub fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = without_bom(bytes);
    if bytes.is_utf8() {
        return bytes;
    }
    match EUC_KR.decode_without_bom_handling_and_without_replacement(&bytes) {
        Some(text) => Cow::Owned(text.into_owned().into_bytes()),
        None => bytes,
    }
}

/// Characters that a reader cannot see, or that reorder or break what follows.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of harmless text: invisible characters and invalid bytes become escapes.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' | '\n' | '\r' => write!(shown, "{}", character.escape_default()),
                _ if !is_invisible(character) => shown.write_char(character),
                _ if character.is_ascii() => write!(shown, "\\x{:02x}", u32::from(character)),
                _ => write!(shown, "{}", character.escape_unicode()),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Like [`visible`], for a message whose line breaks and indentation are its layout.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines: Vec<_> = bytes
        .as_ref()
        .lines()
        .map(|line| visible(line.replace("\t", "    ")))
        .collect();
    lines.join("\n")
}

/// The nearest place at or before `index` that is not inside a UTF-8 character.
pub fn boundary(bytes: &[u8], index: usize) -> usize {
    let is_inside = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let index = index.min(bytes.len());
    (index.saturating_sub(3)..=index)
        .rev()
        .find(|at| !is_inside(at))
        .unwrap_or(index)
}

/// At most `limit` bytes, made [`visible`], with an ellipsis where they were cut.
pub fn shortened(bytes: impl AsRef<[u8]>, limit: usize) -> String {
    let bytes = bytes.as_ref();
    if bytes.len() <= limit {
        visible(bytes)
    } else {
        visible(&bytes[..boundary(bytes, limit)]) + "…"
    }
}

const LONGEST_LINE: usize = 240;

/// The first `count` lines, each shortened, and a line that says how many were left out.
pub fn first_lines(bytes: &[u8], count: usize) -> Vec<String> {
    let mut lines = bytes.trim_ascii_end().lines();
    let mut shown: Vec<_> = lines.by_ref().take(count).map(shortened_line).collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("… {}", counted(rest, "more line"))),
    }
    shown
}

/// The last `count` lines, each shortened, after a line that marks any cut.
pub fn last_lines(bytes: &[u8], count: usize) -> Vec<String> {
    let lines: Vec<_> = bytes.trim_ascii_end().lines().collect();
    let cut = lines.len().saturating_sub(count);
    let mark = (cut > 0).then(|| "…".to_owned());
    mark.into_iter()
        .chain(lines[cut..].iter().copied().map(shortened_line))
        .collect()
}

fn shortened_line(line: &[u8]) -> String {
    shortened(
        line[..line.len().min(LONGEST_LINE + 4)].replace("\t", "    "),
        LONGEST_LINE,
    )
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// The first few of `names`, and how many more there are.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(6)
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.count() {
        0 => shown.join(", "),
        rest => format!("{} and {} more", shown.join(", "), grouped(rest)),
    }
}

pub fn duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.1} ms", seconds * 1e3),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{} s", (seconds * 100.0).round() / 100.0),
    }
}

pub fn mebibytes(bytes: u64) -> String {
    match bytes {
        ..52_429 => format!("{} KiB", bytes.div_ceil(1024)),
        _ => format!("{} MiB", (bytes as f64 / MIB as f64 * 10.0).round() / 10.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_acts_on_a_terminal_stays_raw() {
        assert_eq!(visible(b"a\x1b[2J\0\xff\r\n"), r"a\x1b[2J\x00\xff\r\n");
        assert_eq!(visible("뱀\u{a0}\u{202e}\u{9b}"), r"뱀\u{a0}\u{202e}\u{9b}");
    }

    #[test]
    fn a_cut_falls_between_characters() {
        assert_eq!(shortened("a뱀뱀", 5), "a뱀…");
        assert_eq!(shortened("a뱀뱀", 7), "a뱀뱀");
    }

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(*to_utf8(b"\xef\xbb\xbf1"), *b"1");
        assert_eq!(*to_utf8(b"\xff\xfe1\0\n\0"), *b"1\n");
        assert_eq!(*to_utf8(b"\xb9\xec"), *"뱀".as_bytes());
    }

    #[test]
    fn groups_digits() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(grouped),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }
}
