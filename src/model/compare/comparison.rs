//! Finds the first difference between an answer and an output.

use std::io;

use super::mode::Mode;
use super::quick;
use super::scanner::{Token, TokenReader};
use super::tolerance::Tolerance;
use crate::base::content::{Content, Form, Reader};
use crate::base::text::line_ends::END_MARK;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Tolerance,
    /// Whether an answer's byte-order mark is content in every mode, as it is to Kattis.
    pub keeps_bom: bool,
}

/// The first place where two texts part.
#[derive(Debug)]
pub struct Difference {
    pub(super) expected: Token,
    pub(super) actual: Token,
    /// The tokens may agree, but the spacing before them does not.
    pub(super) in_spacing: bool,
}

impl Difference {
    /// Returns the answer's token and the output's. One that is missing is empty.
    pub fn tokens(&self) -> (&[u8], &[u8]) {
        (&self.expected.text, &self.actual.text)
    }
}

/// What comes of comparing an output with its answer.
#[derive(Debug)]
pub enum ComparisonResult {
    Matches,
    /// It matches, but has a wrong integer that only the relative tolerance lets pass.
    MatchesLoosely,
    Differs(Difference),
}

impl Comparison {
    pub fn compare(&self, expected: &Content, actual: &Content) -> io::Result<ComparisonResult> {
        if expected.is_known_to_be(actual)
            || quick::surely_matches(self.open_answer(expected)?, actual.raw()?, self.mode)?
        {
            return Ok(ComparisonResult::Matches);
        }
        let result = self.scan(expected, actual)?;
        let ComparisonResult::Differs(Difference {
            expected: token, ..
        }) = &result
        else {
            return Ok(result);
        };
        // An answer that was saved with lone CRs seems to be one line.
        let may_be_saved_oddly = token.line == 1 || token.text.ends_with(&[END_MARK]);
        if !may_be_saved_oddly || !self.decodes() {
            return Ok(result);
        }
        Ok(match self.scan(&expected.copy(Form::Plain)?, actual)? {
            ComparisonResult::Differs(_) => result,
            plainly => plainly,
        })
    }

    pub fn accepts(&self, expected: &Content, actual: &Content) -> io::Result<bool> {
        Ok(!matches!(
            self.compare(expected, actual)?,
            ComparisonResult::Differs(_)
        ))
    }

    /// Whether it accepts every output that `other` does.
    pub fn is_as_lenient_as(&self, other: &Self) -> bool {
        (self.mode == other.mode || self.mode == Mode::Tokens || other.mode == Mode::Exact)
            && self.ignore_case >= other.ignore_case
            && self.tolerance.absolute >= other.tolerance.absolute
            && self.tolerance.relative >= other.tolerance.relative
    }

    pub(super) fn scan(
        &self,
        expected: &Content,
        actual: &Content,
    ) -> io::Result<ComparisonResult> {
        let mut result = ComparisonResult::Matches;
        let mut expected = TokenReader::new(self.open_answer(expected)?, self.mode);
        let mut actual = TokenReader::new(actual.raw()?, self.mode);
        loop {
            expected.advance(usize::MAX)?;
            actual.advance(expected.gap.spaces.len() + 1)?;
            let (wanted, got) = (&expected.token, &actual.token);
            let ended = wanted.is_end() && got.is_end();
            let forgiven = ended && self.mode != Mode::Exact;
            let in_spacing = !forgiven && expected.gap != actual.gap;
            if in_spacing || !self.accepts_token(wanted, got) {
                return Ok(ComparisonResult::Differs(Difference {
                    expected: expected.token,
                    actual: actual.token,
                    in_spacing,
                }));
            }
            if ended {
                return Ok(result);
            }
            if self.tolerance.excuses_integer(&wanted.text, &got.text) {
                result = ComparisonResult::MatchesLoosely;
            }
        }
    }

    /// An output is never decoded, since no judge does that.
    pub(super) fn open_answer<'a>(&self, content: &'a Content) -> io::Result<Reader<'a>> {
        if self.decodes() {
            content.decoded()
        } else {
            content.raw()
        }
    }

    /// Whether the way in which an answer was saved is forgiven.
    fn decodes(&self) -> bool {
        self.mode != Mode::Exact && !self.keeps_bom
    }

    pub(super) fn accepts_token(&self, expected: &Token, actual: &Token) -> bool {
        match (expected.is_whole(), actual.is_whole()) {
            (true, true) => self.accepts_word(&expected.text, &actual.text),
            _ => {
                expected.continues == actual.continues
                    && self.accepts_text(&expected.text, &actual.text)
            }
        }
    }

    pub(super) fn accepts_word(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.accepts_text(expected, actual) || self.tolerance.accepts(expected, actual)
    }

    fn accepts_text(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
    }
}
