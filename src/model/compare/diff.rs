//! A short diff round the first difference. It only explains: the verdict is already settled.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::comparison::{Comparison, Difference};
use super::mode::Mode;
use super::scanner::{Position, Token};
use super::tolerance::answer_and_error;
use crate::base::content::{Content, Reader};
use crate::base::text::escape;
use crate::base::text::phrase::{counted, grouped};
use crate::base::text::tokens::is_space;
use crate::model::schema::{Row, Side};

const CONTEXT_LINES: usize = 2;
const WINDOW_LINES: usize = 40;
const MOST_ROWS: usize = 18;
/// This much of each line is kept, and less of it is shown.
const KEPT_BYTES: usize = 4096;
const SHOWN_BYTES: usize = 96;
const LEAD_BYTES: usize = 32;

fn omitted(lines: usize, adjective: &str) -> Row {
    let text = format!("… {}", counted(lines, &format!("{adjective} line")));
    Row {
        side: Side::Omitted,
        line: None,
        parts: vec![text],
        note: None,
    }
}

struct Line {
    number: usize,
    /// The number of bytes of the line before `text`.
    skipped: usize,
    text: Vec<u8>,
    is_cut: bool,
}

/// Some lines of one side.
struct Window {
    lines: Vec<Line>,
    lines_after: usize,
}

impl Window {
    /// Reads the lines round `line`, and of that line the bytes round `offset`.
    fn read(
        mut reader: Reader,
        mode: Mode,
        Position { line, offset }: Position,
    ) -> io::Result<Self> {
        let first = line.saturating_sub(CONTEXT_LINES).max(1);
        for _ in 1..first {
            reader.skip_until(b'\n')?;
        }
        let mut lines = Vec::new();
        while lines.len() < WINDOW_LINES && !reader.fill_buf()?.is_empty() {
            let number = first + lines.len();
            let skipped = if number == line {
                offset.saturating_sub(KEPT_BYTES / 2)
            } else {
                0
            };
            io::copy(&mut reader.by_ref().take(skipped as u64), &mut io::sink())?;
            let mut text = Vec::new();
            reader
                .by_ref()
                .take(KEPT_BYTES as u64)
                .read_until(b'\n', &mut text)?;
            let is_cut = !text.ends_with(b"\n") && reader.skip_until(b'\n')? > 0;
            if mode != Mode::Exact {
                text.truncate(
                    text.iter()
                        .rposition(|&byte| !is_space(byte))
                        .map_or(0, |last| last + 1),
                );
            }
            lines.push(Line {
                number,
                skipped,
                text,
                is_cut,
            });
        }
        let mut lines_after = 0;
        while reader.skip_until(b'\n')? > 0 {
            lines_after += 1;
        }
        while lines_after == 0 && lines.pop_if(|line| line.text.is_empty()).is_some() {}
        Ok(Self { lines, lines_after })
    }

    fn last_line(&self) -> usize {
        self.lines.last().map_or(0, |line| line.number) + self.lines_after
    }
}

pub fn rows(
    comparison: &Comparison,
    difference: &Difference,
    expected: &Content,
    actual: &Content,
) -> io::Result<Vec<Row>> {
    let window = |reader, token: &Token, other: &Token| {
        let at_gap = token.is_end()
            || (difference.in_spacing && token.offset > 0 && token.gap_start.line == token.line);
        let at_gap =
            at_gap || (difference.in_spacing && difference.expected.line != difference.actual.line);
        let mut place = if at_gap {
            token.gap_start
        } else {
            token.position()
        };
        // The side that has ended starts as far down as the other, so that their lines of context pair up.
        if token.is_end() && !other.is_end() && !difference.in_spacing {
            place.line += other.line - other.gap_start.line;
        }
        Window::read(reader, comparison.mode, place)
    };
    let (expected, actual) = (
        window(
            comparison.open_answer(expected)?,
            &difference.expected,
            &difference.actual,
        )?,
        window(actual.raw()?, &difference.actual, &difference.expected)?,
    );
    let pairs = align(&expected, &actual);
    let marked: Vec<_> = pairs
        .iter()
        .map(|&(old, new)| mark(comparison, old, new))
        .collect();
    let near_change = |index: usize| {
        let near = index.saturating_sub(CONTEXT_LINES)..marked.len().min(index + CONTEXT_LINES + 1);
        marked[near]
            .iter()
            .flatten()
            .any(|row| row.side != Side::Both)
    };

    let mut rows = Vec::new();
    let (mut last_expected, mut last_actual) = (0, 0);
    for (index, &(old, new)) in pairs
        .iter()
        .enumerate()
        .filter(|(index, _)| near_change(*index))
    {
        if rows.len() >= MOST_ROWS {
            break;
        }
        let left_out = old.map_or(0, |line| line.number - last_expected - 1);
        if left_out > 0 {
            rows.push(omitted(left_out, "matching"));
        }
        rows.extend(marked[index].iter().cloned());
        last_expected = old.map_or(last_expected, |line| line.number);
        last_actual = new.map_or(last_actual, |line| line.number);
    }
    match (expected.last_line() - last_expected).max(actual.last_line() - last_actual) {
        0 => {}
        left_out => rows.push(omitted(left_out, "more")),
    }
    Ok(rows)
}

/// Pairs lines by position, unless one side has more of them: then it finds the extra ones.
fn align<'a>(
    expected: &'a Window,
    actual: &'a Window,
) -> Vec<(Option<&'a Line>, Option<&'a Line>)> {
    let by_position = |old: &'a [Line], new: &'a [Line]| {
        (0..old.len().max(new.len())).map(move |index| (old.get(index), new.get(index)))
    };
    if expected.last_line() == actual.last_line() {
        return by_position(&expected.lines, &actual.lines).collect();
    }
    let texts = |window: &'a Window| {
        window
            .lines
            .iter()
            .map(|line| &line.text)
            .collect::<Vec<_>>()
    };
    let operations =
        similar::capture_diff_slices(Algorithm::Myers, &texts(expected), &texts(actual));
    let mut pairs: Vec<_> = operations
        .iter()
        .flat_map(|change| {
            by_position(
                &expected.lines[change.old_range()],
                &actual.lines[change.new_range()],
            )
        })
        .collect();
    // The partner of a line at the window's edge may lie just outside it.
    if expected.lines_after > 0 && actual.lines_after > 0 {
        pairs.truncate(WINDOW_LINES / 2);
    }
    pairs
}

/// The pieces of an expected line, and the pieces of the actual one that they became.
type Change = (Range<usize>, Range<usize>);

fn mark(comparison: &Comparison, old: Option<&Line>, new: Option<&Line>) -> Vec<Row> {
    let (Some(old), Some(new)) = (old, new) else {
        let alone = [(Side::Expected, old), (Side::Actual, new)].into_iter();
        return alone
            .filter_map(|(side, line)| Some(row(side, line?, &[], None)))
            .collect();
    };
    let (old_pieces, new_pieces) = (pieces(old, comparison.mode), pieces(new, comparison.mode));
    let text = |line: &Line, pieces: &[Range<usize>]| -> Vec<Vec<u8>> {
        pieces
            .iter()
            .map(|piece| line.text[piece.clone()].to_vec())
            .collect()
    };
    let (old_words, new_words) = (text(old, &old_pieces), text(new, &new_pieces));
    let changes: Vec<Change> = if old_words.len() == new_words.len() || old.is_cut {
        let differs =
            |index: &usize| !comparison.accepts_word(&old_words[*index], &new_words[*index]);
        let shared = old_words
            .len()
            .min(new_words.len())
            .saturating_sub(usize::from(old.is_cut));
        (0..shared)
            .filter(differs)
            .map(|index| (index..index + 1, index..index + 1))
            .collect()
    } else {
        let operations = similar::capture_diff_slices(Algorithm::Myers, &old_words, &new_words);
        let changed = operations
            .iter()
            .filter(|change| change.tag() != DiffTag::Equal);
        changed
            .map(|change| (change.old_range(), change.new_range()))
            .collect()
    };
    let Some((first_old, first_new)) = changes.first() else {
        return vec![row(Side::Both, old, &[], None)];
    };
    let words = old_words[first_old.clone()]
        .first()
        .zip(new_words[first_new.clone()].first());
    let note = words.and_then(|(old, new)| error_note(comparison, old, new));
    let span = |line: &Line, pieces: &[Range<usize>], range: &Range<usize>| {
        let start = pieces
            .get(range.start)
            .map_or(line.text.len(), |piece| piece.start);
        start
            ..pieces[range.clone()]
                .last()
                .map_or(start, |piece| piece.end)
    };
    let spans = |(was, is): &Change| (span(old, &old_pieces, was), span(new, &new_pieces, is));
    let (mut old_marks, mut new_marks): (Vec<_>, Vec<_>) = changes.iter().map(spans).unzip();
    // In a token too long to show, start at the byte that differs.
    let (old_first, new_first) = (
        &old.text[old_marks[0].clone()],
        &new.text[new_marks[0].clone()],
    );
    let common = old_first
        .iter()
        .zip(new_first)
        .take_while(|(old, new)| old == new)
        .count();
    if common > LEAD_BYTES {
        old_marks[0].start += escape::boundary(old_first, common);
        new_marks[0].start += escape::boundary(new_first, common);
    }
    vec![
        row(Side::Expected, old, &old_marks, None),
        row(Side::Actual, new, &new_marks, note),
    ]
}

/// Returns the tokens of a line, and the runs of spacing too where the mode compares them.
fn pieces(line: &Line, mode: Mode) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = line
        .text
        .chunk_by(|&left, &right| is_space(left) == is_space(right))
        .map(|run| {
            end += run.len();
            end - run.len()..end
        });
    runs.filter(|run| {
        !matches!(mode, Mode::Tokens | Mode::TokensByLine) || !is_space(line.text[run.start])
    })
    .collect()
}

fn row(side: Side, line: &Line, marks: &[Range<usize>], note: Option<String>) -> Row {
    let focus = marks.first().map_or(0, |mark| mark.start);
    let fits = line.skipped == 0 && (line.text.len() <= SHOWN_BYTES || focus < SHOWN_BYTES / 2);
    let start = if fits {
        0
    } else {
        escape::boundary(&line.text, focus.saturating_sub(LEAD_BYTES))
    };
    let end = escape::boundary(&line.text, start + SHOWN_BYTES);
    let mut cuts = vec![start];
    cuts.extend(
        marks
            .iter()
            .filter(|mark| mark.start < end)
            .flat_map(|mark| [mark.start, mark.end.min(end)]),
    );
    cuts.push(end);
    let part = |(index, cut): (usize, &[usize])| {
        let bytes = &line.text[cut[0]..cut[1]];
        match index % 2 {
            0 => escape::visible(bytes.strip_suffix(b"\n").unwrap_or(bytes)),
            _ if bytes.iter().all(|&byte| is_space(byte)) => {
                escape::visible(bytes).replace(' ', "·")
            }
            _ => escape::visible(bytes),
        }
    };
    let mut parts: Vec<_> = cuts.windows(2).enumerate().map(part).collect();
    let mut notes: Vec<_> = note.into_iter().collect();
    if line.skipped + start > 0 {
        parts[0].insert(0, '…');
        notes.push(format!("at column {}", grouped(line.skipped + focus + 1)));
    }
    if let Some(last) = parts
        .last_mut()
        .filter(|_| line.is_cut || end < line.text.len())
    {
        last.push('…');
    }
    if side != Side::Both && line.text.iter().all(|&byte| is_space(byte)) {
        notes.push("blank line".to_owned());
    }
    Row {
        side,
        line: Some(line.number),
        parts,
        note: (!notes.is_empty()).then(|| notes.join(", ")),
    }
}

/// Returns how far apart two numbers are, where a tolerance is in force.
pub fn error_note(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<String> {
    let (answer, error) =
        answer_and_error(expected, actual).filter(|_| comparison.tolerance.is_set())?;
    let relative = (answer != 0.0).then(|| format!(", relative {:.2e}", error / answer.abs()));
    Some(format!(
        "off by {error:.2e}{}",
        relative.unwrap_or_default()
    ))
}
