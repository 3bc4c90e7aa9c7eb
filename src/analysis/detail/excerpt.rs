//! Quotes the start of a text, within bounds.

use std::io::{self, BufRead, Read};

use crate::base::content::Content;
use crate::base::text::{escape, phrase};
use crate::model::schema::{Detail, Excerpt};

/// A text of up to this many lines has all of them quoted, and a longer one only its first few.
const ALL_LINES: usize = 14;
const FIRST_LINES: usize = 8;
/// In a text of more bytes than this, long lines are cut.
const ALL_BYTES: usize = 400;
const LINE_BYTES: usize = 100;

pub fn add(detail: &mut Detail, title: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        detail.excerpts.push(Excerpt {
            title: title.to_owned(),
            lines,
        });
    }
}

pub fn quote(detail: &mut Detail, title: &str, content: Option<&Content>) -> io::Result<()> {
    let mut lines = content.map(opening).transpose()?.unwrap_or_default();
    if lines.is_empty() {
        lines.push("(nothing)".to_owned());
    }
    add(detail, title, lines);
    Ok(())
}

/// Returns a small text whole. Of any other it returns the first lines, and says how many more there are.
pub fn opening(content: &Content) -> io::Result<Vec<String>> {
    let is_small = content.bytes(ALL_BYTES + 1)?.len() <= ALL_BYTES;
    let longest = if is_small { ALL_BYTES } else { LINE_BYTES };
    let mut reader = content.decoded()?;
    let mut lines = Vec::new();
    while lines.len() < ALL_LINES && !reader.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        reader
            .by_ref()
            .take(longest as u64 + 4)
            .read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        lines.push(escape::shortened(line.trim_ascii_end(), longest));
    }
    let mut rest = 0;
    while reader.skip_until(b'\n')? > 0 {
        rest += 1;
    }
    if rest > 0 {
        rest += lines.drain(FIRST_LINES..).count();
        lines.push(format!("… {}", phrase::counted(rest, "more line")));
    }
    Ok(lines)
}
