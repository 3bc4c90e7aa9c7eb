//! What a search tells while it runs. The terminal puts it into words.

use std::path::Path;
use std::time::Duration;

use super::evidence::Oracle;
use super::largest::{Measurement, Worst};
use crate::base::limits::Limits;
use crate::base::styled::Picture;
use crate::model::schema::CaseResult;

pub enum Event<'a> {
    /// The description was guessed from the cases, and has this text.
    Guessed(&'a str),
    /// The solution passes the input of this name.
    Passes(&'a str),
    /// It fails the input of this name, whose bytes are given if its size is worth telling.
    Fails(&'a str, Option<&'a [u8]>),
    /// It differs from the reference on a generated input of this name, which only a guess allows.
    Differs(&'a str, &'a [u8]),
    /// The input that was shown may be invalid, since it was made by this guess.
    Doubtful(&'a str),
    Searching {
        seed: u64,
        runs: Option<usize>,
    },
    InputTried,
    /// It fails the case of this name, which cannot be shrunk for this reason.
    FailsStored(&'a str, &'a str),
    NothingFound(&'a Conclusion),
    /// The smallest failure so far has this many bytes.
    Shrinking(usize),
    Failure(&'a CaseResult),
    Counterexample(&'a [u8]),
    Unstable,
    Ending(&'a Picture),
    Hints(&'a [String]),
    /// The counterexample is in the cache. The same search, with this seed, saves it in this folder.
    Kept {
        file: &'a str,
        seed: Option<u64>,
        folder: &'a Path,
    },
    Saved(&'a str),
    Measured(&'a Measurement),
    Worst(&'a Worst, Limits),
    WorstWritten(&'a str),
}

/// What a search that found nothing has tried.
pub struct Conclusion {
    pub oracle: Oracle,
    pub elapsed: Duration,
    /// The number of inputs that the oracle ruled on, and the size of the largest in words.
    pub judged: (usize, String),
    pub largest_number: Option<f64>,
    /// The same for the inputs that had no answer.
    pub unanswered: (usize, String),
    /// Whether the solution has failed a stored case all the same.
    pub has_failed: bool,
}
