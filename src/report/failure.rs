//! Lays out one failure in full, the same for every format.

use crate::base::styled::{self, Picture, Span, Tone};
use crate::base::text::escape::{self, visible};
use crate::base::text::wrap;
use crate::base::verdict::Verdict;
use crate::model::schema::{CaseResult, Excerpt, Row, Side};

const INDENT: &str = "     ";
const MARGIN: &str = "       │";
/// Marks the rest of a line that is folded.
const FOLD_MARGIN: &str = "       ┊";
/// An input of up to this many columns in all is folded, and a larger one is cut at the edge.
const FOLDED_INPUT: usize = 400;
/// A drawing beside the input starts at this column.
const DRAWING_COLUMN: usize = 20;

/// The room that a failure has.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub columns: usize,
    /// The diff and each excerpt may take this many lines.
    pub lines_each: usize,
    /// Shown beside an input of short lines.
    pub drawing: Option<&'a Picture>,
}

impl Frame<'_> {
    pub fn new(columns: usize) -> Self {
        Self {
            columns,
            lines_each: usize::MAX,
            drawing: None,
        }
    }

    fn room_for_quote(self) -> usize {
        self.columns.saturating_sub(wrap::width(MARGIN) + 1)
    }
}

pub fn message(result: &CaseResult) -> &str {
    match &result.message {
        Some(message) => message,
        None if result.verdict == Verdict::Ac => "it was to fail",
        None => "",
    }
}

pub fn as_text(result: &CaseResult) -> String {
    styled::without_colour(&draw(result, Frame::new(wrap::UNLIMITED)))
}

/// Draws all that a failure shows below its name.
pub fn draw(result: &CaseResult, frame: Frame) -> Picture {
    let mut picture = Picture::new();
    // The message of a CE is a line of the compiler's output, which is quoted below.
    if result.verdict != Verdict::Ce || result.detail.is_none() {
        let lines = wrap::after(INDENT, &visible(message(result)), frame.columns);
        picture.extend(lines.into_iter().map(|line| vec![Tone::Plain.span(line)]));
    }
    let Some(detail) = &result.detail else {
        return picture;
    };
    if let Some(input) = &detail.input {
        picture.extend(draw_input(input, frame));
    }
    picture.extend(draw_diff(&detail.diff, "expected", &result.solution, frame));
    for excerpt in &detail.excerpts {
        picture.push(title(&excerpt.title, frame));
        picture.extend(thinned(quotation(&excerpt.lines, frame), frame));
    }
    for text in &detail.hints {
        picture.extend(hint(INDENT, text, frame.columns));
    }
    picture
}

pub fn hint(indent: &str, text: &str, columns: usize) -> Picture {
    let lead = format!("{indent}hint  ");
    let line = |line: String| match line.strip_prefix(&lead) {
        Some(rest) => vec![
            Tone::Plain.span(indent),
            Tone::Hint.span("hint"),
            Tone::Plain.span(format!("  {rest}")),
        ],
        None => vec![Tone::Plain.span(line)],
    };
    let lines = wrap::after(&lead, &visible(text), columns);
    lines.into_iter().map(line).collect()
}

fn title(text: &str, frame: Frame) -> Vec<Span> {
    let text = wrap::end_of(&visible(text), frame.columns - INDENT.len());
    vec![Tone::Plain.span(INDENT), Tone::Faint.span(text)]
}

fn draw_input(input: &Excerpt, frame: Frame) -> Picture {
    let mut lines = input.lines.clone();
    if lines.iter().map(|line| wrap::width(line)).sum::<usize>() > FOLDED_INPUT {
        for line in &mut lines {
            *line = wrap::start_of(line, frame.room_for_quote());
        }
    }
    let mut quoted = quotation(&lines, frame);
    if let Some(drawing) = frame.drawing {
        let widest = quoted.iter().map(|line| styled::width(line)).max();
        let column = DRAWING_COLUMN.max(widest.unwrap_or(0) + 2);
        let fits = |line: &Vec<Span>| column + styled::width(line) <= frame.columns;
        if drawing.iter().all(fits) {
            quoted = styled::side_by_side(quoted, drawing, column);
        } else {
            quoted.extend(styled::side_by_side(Vec::new(), drawing, INDENT.len()));
        }
    }
    [
        vec![title(&format!("input  {}", input.title), frame)],
        quoted,
    ]
    .concat()
}

fn quotation(lines: &[String], frame: Frame) -> Picture {
    let mut picture = Picture::new();
    for line in lines {
        let margins = std::iter::once(MARGIN).chain(std::iter::repeat(FOLD_MARGIN));
        for (margin, piece) in margins.zip(wrap::folded(&visible(line), frame.room_for_quote())) {
            picture.push(vec![
                Tone::Faint.span(margin),
                Tone::Plain.span(format!(" {piece}")),
            ]);
        }
    }
    picture
}

/// Leaves out the middle, since the point of an excerpt is at one of its ends.
fn thinned(mut lines: Picture, frame: Frame) -> Picture {
    if lines.len() > frame.lines_each {
        let first = frame.lines_each / 2;
        let last = frame.lines_each - first - 1;
        let gap = vec![Tone::Faint.span(format!("{MARGIN} …"))];
        lines.splice(first..lines.len() - last, [gap]);
    }
    lines
}

/// `expected` and `actual` name the two sides.
pub fn draw_diff(rows: &[Row], expected: &str, actual: &str, frame: Frame) -> Picture {
    if rows.is_empty() {
        return Picture::new();
    }
    let half = (frame.columns - INDENT.len() - 6) / 2;
    let expected = wrap::end_of(&visible(expected), half);
    let rest = 2 * half - wrap::width(&expected);
    let actual = wrap::end_of(&escape::shortened(actual, 80), rest);
    let legend = vec![
        Tone::Plain.span(INDENT),
        Tone::Expected.span(format!("- {expected}")),
        Tone::Plain.span("  "),
        Tone::Actual.span(format!("+ {actual}")),
    ];
    let last_line = rows.iter().filter_map(|row| row.line).max().unwrap_or(0);
    let digits = last_line.to_string().len().max(6);
    let mut picture = vec![legend];
    for row in &around_first_change(rows, frame.lines_each) {
        picture.push(draw_row(row, digits, frame.columns));
    }
    picture
}

fn around_first_change(rows: &[Row], most: usize) -> Vec<Row> {
    if rows.len() <= most {
        return rows.to_vec();
    }
    let is_change = |row: &Row| matches!(row.side, Side::Expected | Side::Actual);
    let first_change = rows.iter().position(is_change).unwrap_or(0);
    let start = (first_change + 3).saturating_sub(most);
    let gap = Row {
        side: Side::Omitted,
        line: None,
        parts: vec!["…".to_owned()],
        note: None,
    };
    let kept = rows[start..].iter().take(most - 1).cloned();
    kept.chain([gap]).collect()
}

fn draw_row(row: &Row, digits: usize, columns: usize) -> Vec<Span> {
    let (sign, tone, changed) = match row.side {
        Side::Expected => ("-", Tone::Expected, Tone::ExpectedChange),
        Side::Actual => ("+", Tone::Actual, Tone::ActualChange),
        Side::Both => (" ", Tone::Plain, Tone::Plain),
        Side::Omitted => (" ", Tone::Faint, Tone::Faint),
    };
    let number = row.line.map(|line| line.to_string()).unwrap_or_default();
    let mut spans = vec![
        Tone::Faint.span(format!("{number:>digits$} │")),
        tone.span(sign),
    ];
    let room = columns.saturating_sub(styled::width(&spans));
    let note = row
        .note
        .as_ref()
        .map(|note| format!("  ({})", visible(note)));
    let note = wrap::start_of(&note.unwrap_or_default(), room * 2 / 3);
    let parts = cropped(&row.parts, room - wrap::width(&note));
    for (part, tone) in parts.iter().zip([tone, changed].into_iter().cycle()) {
        if !part.is_empty() {
            spans.push(tone.span(part));
        }
    }
    spans.extend((!note.is_empty()).then(|| Tone::Faint.span(note)));
    spans
}

/// Cuts a row at both ends, so that its first change stays in view.
fn cropped(parts: &[String], mut room: usize) -> Vec<String> {
    let mut parts: Vec<_> = parts.iter().map(visible).collect();
    if wrap::width(&parts.concat()) <= room {
        return parts;
    }
    if let [lead, _, ..] = &mut parts[..] {
        *lead = wrap::end_of(lead, room / 3);
    }
    let mut kept = Vec::new();
    for part in parts {
        if wrap::width(&part) >= room {
            kept.push(wrap::start_of(&(part + " "), room));
            break;
        }
        room -= wrap::width(&part);
        kept.push(part);
    }
    kept
}
