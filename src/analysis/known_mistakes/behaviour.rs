//! What a solution did, and whether a mistake would have done the same.

use crate::base::content::{self, Content};
use crate::base::text::tokens;
use crate::base::verdict::Verdict;
use crate::judge::{Feedback, Judgement};
use crate::problem::roles::{Effect, ParsedInput, Prediction};

/// What a solution did on one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    /// The start of its output.
    Printed(Box<[u8]>),
    Crashed,
    Hung,
}

impl Behaviour {
    pub fn printed(output: &Content) -> Option<Self> {
        Some(Self::Printed(output.head(64).ok()?.into()))
    }

    pub fn of(judgement: &Judgement) -> Option<Self> {
        match (judgement.verdict(), &judgement.ruling.feedback) {
            // It wrote no output file, which no mistake about the problem explains.
            (Verdict::Wa, Feedback::Failure(_)) => None,
            (Verdict::Ac | Verdict::Wa, _) => Self::printed(judgement.output()?),
            (Verdict::Re | Verdict::Mle, _) => Some(Self::Crashed),
            (Verdict::Tle | Verdict::Ole, _) => Some(Self::Hung),
            (Verdict::Ce | Verdict::Bad | Verdict::Je, _) => None,
        }
    }

    pub(super) fn prints(&self, answer: &[u8]) -> bool {
        let Self::Printed(output) = self else {
            return false;
        };
        tokens::split(&content::without_bom(output)).eq(tokens::split(answer))
    }

    pub(super) fn fit(&self, prediction: &Prediction, parsed: &dyn ParsedInput) -> Fit {
        match &prediction.effect {
            Effect::Harmless if self.prints(&parsed.answer()) => Fit::Exact,
            Effect::Prints(answer) if self.prints(answer) => Fit::Exact,
            Effect::Dies if !matches!(self, Self::Printed(_)) => Fit::Exact,
            Effect::Undefined if !self.prints(&parsed.answer()) => Fit::Loose,
            _ if prediction.may_crash && *self == Self::Crashed => Fit::Loose,
            _ => Fit::None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Exact,
    /// Other behaviour would have fitted too.
    Loose,
    None,
}
