//! Quotes the start of a text, within bounds.

use std::io::{self, BufRead, Read};

use crate::content::Content;
use crate::schema::{Detail, Excerpt};
use crate::text::{escape, phrase};

const QUOTED_LINES: usize = 8;
const QUOTED_LINE_BYTES: usize = 100;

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

/// Gives the first lines, and says how many more there are.
pub fn opening(content: &Content) -> io::Result<Vec<String>> {
    let mut reader = content.decoded()?;
    let mut lines = Vec::new();
    while lines.len() < QUOTED_LINES && !reader.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        reader
            .by_ref()
            .take(QUOTED_LINE_BYTES as u64 + 4)
            .read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        lines.push(escape::shortened(line.trim_ascii_end(), QUOTED_LINE_BYTES));
    }
    let mut rest = 0;
    while reader.skip_until(b'\n')? > 0 {
        rest += 1;
    }
    lines.extend((rest > 0).then(|| format!("… {}", phrase::counted(rest, "more line"))));
    Ok(lines)
}
