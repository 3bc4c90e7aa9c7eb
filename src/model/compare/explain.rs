//! Puts a difference into words.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;
use encoding_rs::Encoding;

use super::comparison::{Comparison, ComparisonResult, Difference};
use super::mode::Mode;
use super::scanner::{Position, Token};
use super::tolerance::{Tolerance, answer_and_error};
use super::{diff, extra};
use crate::base::content::Content;
use crate::base::text::phrase::grouped;
use crate::base::text::{escape, tokens};
use crate::model::schema::Row;

pub struct DifferenceReport {
    pub message: String,
    /// Whether the output holds the whole answer among other text.
    pub has_extra_text: bool,
    pub diff: Vec<Row>,
}

/// A comparison that forgives one thing more.
struct Looser {
    comparison: Comparison,
    cause: &'static str,
    flag: String,
}

impl Comparison {
    pub fn explain(
        &self,
        difference: &Difference,
        expected: &Content,
        actual: &Content,
    ) -> io::Result<DifferenceReport> {
        let by_tokens = Self {
            mode: Mode::Tokens,
            ..*self
        };
        let is_in_spacing =
            difference.in_spacing && self.accepts_token(&difference.expected, &difference.actual);
        let mut message = match is_in_spacing
            .then(|| by_tokens.scan(expected, actual))
            .transpose()?
        {
            Some(ComparisonResult::Differs(of_values)) => by_tokens.message(&of_values),
            _ => longer_line(difference, expected, actual)?
                .unwrap_or_else(|| self.message(difference)),
        };
        let looser = self.looser_match(difference, expected, actual)?;
        if let Some(Looser { cause, flag, .. }) = &looser {
            message = format!("{message}; {cause} ({flag} would accept it)");
        }
        if Encoding::for_bom(&actual.bytes(3)?).is_some() {
            message +=
                "; the output starts with a byte-order mark, so print plain UTF-8 without one";
        } else if let Some(side) = misencoded(difference) {
            message = format!("{message}; {side} is not UTF-8, so save or print it as that");
        }
        Ok(DifferenceReport {
            message,
            has_extra_text: looser.is_none() && extra::surrounds_answer(expected, actual),
            diff: diff::rows(self, difference, expected, actual)?,
        })
    }

    fn message(&self, difference: &Difference) -> String {
        let (expected, actual) = (&difference.expected, &difference.actual);
        if difference.in_spacing && self.accepts_token(expected, actual) {
            let line = grouped(actual.gap_start.line);
            return format!("line {line}: the spacing differs");
        }
        let line = grouped(actual.line);
        let place = match actual.rank.max(expected.rank) {
            _ if actual.is_end() => format!("line {}", grouped(expected.line)),
            1 => format!("line {line}"),
            _ => format!("line {line}, token {}", grouped(actual.rank)),
        };
        let shown = |token: &Token| match &token.text[..] {
            [] if token.gap_start == (Position { line: 1, offset: 0 }) => "no output".to_owned(),
            [] => "the end of the output".to_owned(),
            text => escape::shortened(text, 40),
        };
        let error =
            diff::error_note(self, &expected.text, &actual.text).map(|note| format!(" ({note})"));
        format!(
            "{place}: expected {}, got {}{}",
            shown(expected),
            shown(actual),
            error.unwrap_or_default()
        )
    }

    /// Finds what alone is wrong, and the flag that forgives it.
    fn looser_match(
        &self,
        difference: &Difference,
        expected: &Content,
        actual: &Content,
    ) -> io::Result<Option<Looser>> {
        let (wanted, got) = (&difference.expected.text, &difference.actual.text);
        let mut candidates = Vec::new();
        let mut add = |comparison, cause, flag: &str| {
            candidates.push(Looser {
                comparison,
                cause,
                flag: flag.to_owned(),
            })
        };
        let in_mode = |mode| Self { mode, ..*self };
        if self.mode == Mode::Exact {
            let cause = "only spacing or encoding differs";
            add(in_mode(Mode::Lines), cause, "--compare lines");
        }
        if difference.in_spacing {
            let cause = "only spacing differs";
            add(in_mode(Mode::Tokens), cause, "--compare tokens");
        }
        if wanted != got && wanted.eq_ignore_ascii_case(got) {
            let mut caseless = *self;
            caseless.ignore_case = true;
            add(caseless, "only letter case differs", "--ignore-case");
        }
        let has_fraction = [wanted, got]
            .iter()
            .any(|token| token.find_byteset(".eE").is_some());
        let is_open = self.mode != Mode::Exact && !self.tolerance.is_set();
        if has_fraction && is_open && answer_and_error(wanted, got).is_some() {
            for bound in [1e-9, 1e-6, 1e-4, 1e-2] {
                let tolerance = Tolerance::both(bound);
                let flag = format!("--tolerance {bound:e}");
                add(Self { tolerance, ..*self }, "the numbers are close", &flag);
            }
        }
        for looser in candidates {
            if looser.comparison.accepts(expected, actual)? {
                return Ok(Some(looser));
            }
        }
        Ok(None)
    }
}

/// Where two words differ that are not ASCII, names the side that alone is not UTF-8.
fn misencoded(difference: &Difference) -> Option<&'static str> {
    let (wanted, got) = (&difference.expected.text, &difference.actual.text);
    if wanted.is_ascii() || got.is_ascii() {
        return None;
    }
    match (wanted.is_utf8(), got.is_utf8()) {
        (false, true) => Some("the answer"),
        (true, false) => Some("the output"),
        _ => None,
    }
}

/// Quotes both lines whole, where they are short and the output's has more words. Its first odd word
/// alone, such as `time:`, would mislead.
fn longer_line(
    difference: &Difference,
    expected: &Content,
    actual: &Content,
) -> io::Result<Option<String>> {
    let number = difference.actual.line;
    if difference.expected.is_end() || difference.expected.line != number {
        return Ok(None);
    }
    let lines = short_line(expected, number)?.zip(short_line(actual, number)?);
    let words = |line: &[u8]| tokens::split(line).count();
    let Some((wanted, got)) = lines.filter(|(wanted, got)| words(got) > words(wanted)) else {
        return Ok(None);
    };
    Ok(Some(format!(
        "line {}: expected `{}`, got `{}`",
        grouped(number),
        escape::visible(wanted.trim_ascii()),
        escape::visible(got.trim_ascii())
    )))
}

fn short_line(content: &Content, number: usize) -> io::Result<Option<Vec<u8>>> {
    const LONGEST: usize = 60;
    let mut reader = content.decoded()?;
    for _ in 1..number {
        reader.skip_until(b'\n')?;
    }
    let mut line = Vec::new();
    reader
        .take(LONGEST as u64 + 1)
        .read_until(b'\n', &mut line)?;
    Ok((line.len() <= LONGEST).then_some(line))
}
