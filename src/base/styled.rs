//! Lines of text whose parts have a meaning. The terminal gives each meaning its colour.

use crate::base::text::wrap;

pub type Picture = Vec<Vec<Span>>;

#[derive(Clone, Debug)]
pub struct Span {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Faint,
    Hint,
    /// On a board: the piece that moves, its target, and the place of a collision.
    Subject,
    Target,
    Alarm,
    /// The two sides of a diff, and the parts in which they differ.
    Expected,
    ExpectedChange,
    Actual,
    ActualChange,
}

impl Tone {
    pub fn span(self, text: impl Into<String>) -> Span {
        Span {
            tone: self,
            text: text.into(),
        }
    }
}

pub fn width(line: &[Span]) -> usize {
    line.iter().map(|span| wrap::width(&span.text)).sum()
}

/// Puts `right` to the right of `left`, from this column on.
pub fn side_by_side(mut left: Picture, right: &Picture, column: usize) -> Picture {
    left.resize(left.len().max(right.len()), Vec::new());
    for (line, other) in left.iter_mut().zip(right) {
        line.push(Tone::Plain.span(" ".repeat(column.saturating_sub(width(line)))));
        line.extend_from_slice(other);
    }
    left
}

pub fn without_colour(picture: &Picture) -> String {
    let mut text = String::new();
    for line in picture {
        text.extend(line.iter().map(|span| span.text.as_str()));
        text.push('\n');
    }
    text
}
