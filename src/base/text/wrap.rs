//! Fits text into a number of columns.

use textwrap::{Options, WordSplitter, core};

/// Text that goes to a file or a pipe is as wide as it likes.
pub const UNLIMITED: usize = usize::MAX / 2;

pub fn width(text: &str) -> usize {
    core::display_width(text)
}

/// Breaks prose between words, into lines that hang under the end of `lead`. A path stays whole, so
/// that it can be copied.
pub fn after(lead: &str, prose: &str, columns: usize) -> Vec<String> {
    let indent = " ".repeat(width(lead));
    let options = options(columns)
        .break_words(false)
        .initial_indent(lead)
        .subsequent_indent(&indent);
    lines(prose, options)
}

/// Breaks a quoted line between words, and within any that is longer than a line.
pub fn folded(line: &str, columns: usize) -> Vec<String> {
    lines(line, options(columns))
}

fn options(columns: usize) -> Options<'static> {
    Options::new(columns).word_splitter(WordSplitter::NoHyphenation)
}

fn lines(text: &str, options: Options) -> Vec<String> {
    let lines = textwrap::wrap(text, options);
    lines.into_iter().map(String::from).collect()
}

/// Keeps the start of a text, with an ellipsis where it is cut.
pub fn start_of(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    fitting(text.chars(), columns).chain(['…']).collect()
}

/// Keeps the end of a text, with an ellipsis where it is cut.
pub fn end_of(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    let backwards: Vec<_> = fitting(text.chars().rev(), columns).chain(['…']).collect();
    backwards.into_iter().rev().collect()
}

/// Leaves one column for the ellipsis.
fn fitting(letters: impl Iterator<Item = char>, columns: usize) -> impl Iterator<Item = char> {
    let mut used = 0;
    letters.take_while(move |letter| {
        used += width(letter.encode_utf8(&mut [0; 4]));
        used < columns
    })
}
