//! Shows users' bytes without letting them act on a terminal.

use std::fmt::Write;

use bstr::ByteSlice;

use super::phrase::counted;

/// Whether a reader cannot see the character, or it reorders or breaks what follows.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Makes one line of harmless text, in which invisible characters and invalid bytes become escapes.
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

/// Like [`visible`], but keeps line breaks and indentation.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines: Vec<_> = bytes
        .as_ref()
        .lines()
        .map(|line| visible(line.replace("\t", "    ")))
        .collect();
    lines.join("\n")
}

/// Returns the nearest place at or before `index` that is not inside a UTF-8 character.
pub fn boundary(bytes: &[u8], index: usize) -> usize {
    let is_inside = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let index = index.min(bytes.len());
    (index.saturating_sub(3)..=index)
        .rev()
        .find(|at| !is_inside(at))
        .unwrap_or(index)
}

/// Returns at most `limit` bytes, made [`visible`], with an ellipsis where they were cut.
pub fn shortened(bytes: impl AsRef<[u8]>, limit: usize) -> String {
    let bytes = bytes.as_ref();
    if bytes.len() <= limit {
        visible(bytes)
    } else {
        visible(&bytes[..boundary(bytes, limit)]) + "…"
    }
}

const LONGEST_LINE: usize = 240;

/// Returns the first `count` lines, each shortened, and a line that says how many were left out.
pub fn first_lines(bytes: &[u8], count: usize) -> Vec<String> {
    let mut lines = bytes.trim_ascii_end().lines();
    let mut shown: Vec<_> = lines.by_ref().take(count).map(shortened_line).collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("… {}", counted(rest, "more line"))),
    }
    shown
}

/// Returns the last `count` lines, each shortened, after a line that marks any cut.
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
}
