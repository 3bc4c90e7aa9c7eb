//! Lines of text whose parts have a meaning. The terminal gives each meaning its colour.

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
    /// These three are what moves on a board, what it is after, and where it comes to grief.
    Subject,
    Target,
    Alarm,
    /// These four are the two sides of a diff, and the parts in which they differ.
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

pub fn without_colour(picture: &Picture) -> String {
    let mut text = String::new();
    for line in picture {
        text.extend(line.iter().map(|span| span.text.as_str()));
        text.push('\n');
    }
    text
}
