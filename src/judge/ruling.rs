//! What judging gives.

use crate::base::content::Content;
use crate::base::limits::Usage;
use crate::base::text::escape;
use crate::base::verdict::Verdict;
use crate::exec::process::Execution;
use crate::exec::toolchain::CompileError;
use crate::model::compare::Difference;
use crate::problem::roles::Objection;

#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    /// What the referee awarded, if it named a score.
    pub score: Option<f64>,
    pub feedback: Feedback,
}

/// The ground for a verdict.
#[derive(Debug)]
pub enum Feedback {
    None,
    CompileError(Box<CompileError>),
    /// The solution crashed, went over a limit or wrote no output file, as these words say.
    Failure(String),
    Difference(Box<Difference>),
    /// Only the relative tolerance lets some integer of the output pass.
    LooseMatch,
    /// What the referee said, which may be nothing.
    Checker(String),
    Interactor(String),
    /// The built-in solver cannot take the input.
    Refusal(Objection),
    /// The case has no answer. If the run failed as well, this is the ruling that it would have
    /// had.
    NoAnswer(Option<Box<Ruling>>),
    /// The case cannot be used, as these words say.
    BadCase(String),
}

impl Feedback {
    pub fn referees_words(&self) -> &str {
        match self {
            Self::Checker(words) | Self::Interactor(words) => words,
            _ => "",
        }
    }
}

impl Ruling {
    pub const ACCEPTED: Self = Self {
        verdict: Verdict::Ac,
        score: None,
        feedback: Feedback::None,
    };

    pub fn new(verdict: Verdict, feedback: Feedback) -> Self {
        Self {
            verdict,
            score: None,
            feedback,
        }
    }
}

/// A ruling with what it was made from.
#[derive(Debug)]
pub struct Judgement {
    pub ruling: Ruling,
    /// `None` if the solution did not run, or was stopped because the interactor had ruled.
    pub execution: Option<Execution>,
    /// The last lines of its conversation with an interactor.
    pub conversation: Option<Vec<String>>,
    pub steadiness: Steadiness,
    /// Where a case has several passes, it ended in this one. They count from 1.
    pub pass: Option<usize>,
    /// Whether it was taken from an earlier run.
    pub is_reused: bool,
}

/// What the repeats of a run showed, if there were any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steadiness {
    Steady,
    /// It failed, but it also passed on the same input.
    Unstable,
    /// It passes, since only warm starts fail on this input.
    FailsOnlyWarm,
}

impl Judgement {
    pub fn new(ruling: Ruling, execution: Option<Execution>) -> Self {
        Self {
            ruling,
            execution,
            conversation: None,
            steadiness: Steadiness::Steady,
            pass: None,
            is_reused: false,
        }
    }

    /// Limits hold for each pass, so a case's figures are the greatest of any.
    pub(super) fn in_pass(mut self, number: usize, earlier: Option<&Self>) -> Self {
        self.pass = Some(number);
        if let Some((run, before)) = self.execution.as_mut().zip(earlier.map(Self::usage)) {
            run.usage.wall = run.usage.wall.max(before.wall);
            run.usage.cpu = run
                .usage
                .cpu
                .map(|cpu| cpu.max(before.cpu.unwrap_or_default()));
            run.usage.memory = run.usage.memory.max(before.memory);
        }
        self
    }

    /// Returns the output of a reference, or why it has none.
    pub fn into_answer(self) -> Result<Content, Objection> {
        let Self {
            ruling, execution, ..
        } = self;
        let (output, errors) = execution
            .map(|run| (run.output, run.errors))
            .unwrap_or_default();
        let reason = match ruling.feedback {
            _ if ruling.verdict == Verdict::Ac => return Ok(output),
            Feedback::Refusal(objection) => return Err(objection),
            Feedback::Failure(reason)
            | Feedback::Interactor(reason)
            | Feedback::Checker(reason) => reason,
            Feedback::CompileError(error) => error.headline(),
            _ => "it gave no answer".to_owned(),
        };
        Err(Objection::Failure {
            verdict: ruling.verdict,
            reason,
            last_words: escape::last_lines(&errors, 10),
        })
    }

    pub fn verdict(&self) -> Verdict {
        self.ruling.verdict
    }

    pub fn usage(&self) -> Usage {
        self.execution
            .as_ref()
            .map(|execution| execution.usage)
            .unwrap_or_default()
    }

    /// Returns what the solution printed, or what a checker was given in its place.
    pub fn output(&self) -> Option<&Content> {
        Some(&self.execution.as_ref()?.output)
    }
}
