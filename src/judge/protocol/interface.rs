//! What every protocol says. The defaults are those of testlib, which most follow.

use std::path::Path;

use bstr::ByteSlice;

use crate::exec::process::Status;
use crate::model::corpus::CaseRules;
use crate::model::scoring::Claim;

pub trait Protocol: Sync {
    fn checker_arguments(&self, files: &TrialFiles, _rules: &CaseRules) -> Vec<String> {
        vec![
            files.input.clone(),
            files.output.clone(),
            files.answer.clone(),
        ]
    }

    /// Whether a checker gets the solution's output as its standard input.
    fn pipes_output(&self) -> bool {
        false
    }

    fn interactor_arguments(&self, files: &TrialFiles, _rules: &CaseRules) -> Vec<String> {
        let mut arguments = vec![files.input.clone(), files.output.clone()];
        if files.has_answer {
            arguments.push(files.answer.clone());
        }
        arguments
    }

    fn accepting_exit(&self) -> i32 {
        0
    }

    /// A referee that ends with none of these, nor with the accepting one, has failed.
    fn rejecting_exits(&self) -> &'static [i32];

    /// A referee that has written `errors` may end so to give a score.
    fn scoring_exits(&self, _errors: &[u8], _has_points: bool) -> Vec<i32> {
        Vec::new()
    }

    /// Whether every other end is a rejection too, unless the referee went over a limit.
    fn rejects_by_failing(&self) -> bool {
        false
    }

    /// Guesses why a referee ended as it should not.
    fn remark(&self, _status: Status) -> Option<&'static str> {
        None
    }

    /// Reads a reply whose exit is allowed. The error says why it makes no sense all the same.
    fn decide(&self, reply: &Reply) -> Result<Decision, &'static str> {
        Ok(Decision::by_exit(reply, self.accepting_exit()))
    }

    /// Validators often reject by a failed assertion, so most ends are a rejection.
    fn validity(&self, status: Status) -> Validity {
        match status {
            Status::SUCCESS => Validity::Valid,
            Status::Exited(42) => {
                Validity::Misread("exited with 42, as Kattis's do; give --protocol kattis")
            }
            _ => Validity::Invalid,
        }
    }
}

/// The paths that a referee is given.
pub struct TrialFiles {
    pub input: String,
    /// Where the trial has no answer, this file is empty.
    pub answer: String,
    pub has_answer: bool,
    /// A checker reads this file, and an interactor may write it.
    pub output: String,
    /// Ends with a separator.
    pub feedback_folder: String,
}

/// How a referee ended, and the start of what it printed.
pub struct Reply<'a> {
    pub status: Status,
    pub printed: &'a [u8],
    pub errors: &'a [u8],
    /// The first thing that it said in a feedback file or on either stream.
    pub words: &'a str,
    /// It is here if the case has points.
    pub feedback_folder: Option<&'a Path>,
}

impl Reply<'_> {
    pub fn printed_number(&self) -> Option<f64> {
        let first_line = self.printed.lines().next()?;
        first_line.to_str().ok()?.trim().parse().ok()
    }
}

pub struct Decision {
    pub is_accepted: bool,
    pub claim: Option<Claim>,
    pub message: String,
}

impl Decision {
    pub fn by_exit(reply: &Reply, accepting_exit: i32) -> Self {
        Self {
            is_accepted: reply.status == Status::Exited(accepting_exit),
            claim: None,
            message: reply.words.to_owned(),
        }
    }
}

pub enum Validity {
    Valid,
    Invalid,
    /// It counts as invalid, but perhaps only because the protocol is wrong.
    Doubtful(&'static str),
    /// The validator surely speaks another protocol.
    Misread(&'static str),
}
