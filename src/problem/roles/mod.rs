//! The parts that a problem may have beside its cases.
//!
//! Snake fills each role with code, and a user with programs or a description of the input. `plan`
//! decides who fills which, and everything after it sees only these traits.

mod effort;
mod features;
mod mistakes;

use std::sync::Arc;
use std::{fmt, io};

use anyhow::Result;

pub use effort::{Effort, SizeClass, Width};
pub use features::{Feature, FeatureExtractor, TestSplit, Topic};
pub use mistakes::{Effect, Mistake, Mistakes, ParsedInput, Prediction};

use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::model::corpus::CaseRules;

pub trait Reference: Send + Sync {
    /// Returns the right answer, or the reason why it has none for this input.
    fn answer(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Result<Content, Objection>>;
}

pub trait Validator: Send + Sync {
    /// Returns why the input is invalid, if it is.
    fn objection(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Option<Objection>>;
}

/// Returns the objection of the first validator that has one.
pub fn first_objection(
    validators: &[Arc<dyn Validator>],
    worker: &mut Worker,
    input: &Content,
    rules: &CaseRules,
) -> Result<Option<Objection>> {
    for validator in validators {
        if let Some(objection) = validator.objection(worker, input, rules)? {
            return Ok(Some(objection));
        }
    }
    Ok(None)
}

/// A search holds its inputs in memory, so none may have more bytes than this.
pub const LARGEST_GENERATED: usize = 64 << 20;

pub trait Generator: Send + Sync {
    /// Returns `None` if it found no input this time.
    fn generate(&self, worker: &mut Worker, draw: Draw) -> Result<Option<Content>>;

    /// Returns where an input came from, so that the user can make it again.
    fn origin(&self, seed: u64, index: u64) -> String;

    fn trust(&self) -> Trust;

    /// Returns how hard the input with this index may be for a brute force.
    fn effort(&self, _index: u64) -> Effort {
        Effort::LEAST
    }
}

/// The input with this index in the series of a seed.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub seed: u64,
    pub index: u64,
    /// It is to differ only a little from this valid input.
    pub model: Option<&'a [u8]>,
    /// Whether a guessed description is to keep as close to the samples as it can.
    pub stays_near: bool,
}

/// What happens to a generated input that is invalid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Nothing is checked, since the user could not fix a built-in generator.
    Unchecked,
    /// It is an error.
    Accountable,
    /// It is dropped, since a description need not say all that the statement does.
    Filtered,
    /// It is dropped, and the solution is blamed only for an input that the reference answers.
    Guessed,
    /// It is dropped, since a package's generator was tried only on the seeds of its tests.
    Reseeded,
}

impl Trust {
    /// Whether the generator is a description, and so can follow a model.
    pub fn takes_models(self) -> bool {
        matches!(self, Self::Filtered | Self::Guessed)
    }
}

/// What a description of the input knows, besides its other roles.
pub trait Description: Validator {
    /// Returns its text, if it is only a guess from samples.
    fn guess(&self) -> Option<&str>;

    /// Returns where an input departs from the lines and words that are described. Bounds and
    /// conditions do not count.
    fn layout_fault(&self, input: &Content) -> io::Result<Option<Fault>>;

    /// Fails if no input can be made of it.
    fn check_satisfiable(&self) -> Result<()>;

    /// Names the bounds that no input has reached, of those that it has found valid.
    fn unreached_bounds(&self) -> Vec<String>;

    /// Names the bounds that one input does not reach, if it is valid.
    fn bounds_missed_by(&self, input: &Content) -> io::Result<Option<Vec<String>>>;

    /// Names the ways in which an input can be as large as it may.
    fn shapes(&self) -> Vec<String>;

    /// Makes an input of the shape with this index, unless it finds none.
    fn largest(&self, shape: usize, seed: u64) -> Result<Option<Vec<u8>>>;
}

pub trait Shrinker: Send + Sync {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps>;
}

/// The inputs that are one step smaller than some input, with the boldest steps first. They need
/// not all be valid.
pub trait Steps: Sync {
    fn count(&self) -> usize;

    /// Returns `None` if this step turns out to lead nowhere.
    fn input(&self, index: usize) -> Option<Vec<u8>>;
}

impl Steps for Vec<Vec<u8>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn input(&self, index: usize) -> Option<Vec<u8>> {
        self.get(index).cloned()
    }
}

pub trait Formatter: Send + Sync {
    /// Writes an input as the judge would, unless it cannot be read.
    fn tidy(&self, input: &Content) -> io::Result<Option<Vec<u8>>>;
}

/// Why a validator or a reference does not take an input.
#[derive(Debug)]
pub enum Objection {
    /// The input cannot be what it was read as, such as "a Snake game".
    Fault { read_as: &'static str, fault: Fault },
    /// A program rejected the input, in these words.
    Rejection(String),
    /// A program crashed on the input, or went over a limit.
    Failure {
        verdict: Verdict,
        reason: String,
        last_words: Vec<String>,
    },
}

impl Objection {
    pub fn is_over_limit(&self) -> bool {
        matches!(
            self,
            Self::Failure {
                verdict: Verdict::Tle | Verdict::Mle,
                ..
            }
        )
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault { read_as, fault } => write!(formatter, "as {read_as}, at {fault}"),
            Self::Rejection(words) => formatter.write_str(words),
            Self::Failure {
                verdict, reason, ..
            } => write!(formatter, "the run got {verdict} ({reason})"),
        }
    }
}

/// A rule that an input breaks, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}
