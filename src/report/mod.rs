//! The record of a run, which is also its JSON form, and the ways to show it.
//!
//! The JSON is stored data: `docs/report.schema.json` describes it, and fields may only be added.

mod baseline;
mod console;
mod destination;
pub mod github;
mod html;
mod json;
mod junit;
mod merge;
mod plain;
mod settle;
pub mod terminal;

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use baseline::{Baseline, Changes};
pub use console::{BAD, BOLD, Console, GOOD, Stream, WARNING, paint};
pub use destination::{Destination, Format};
pub use json::write_json;
pub use merge::merge;
pub use settle::DetailBudget;

use crate::corpus::Shard;
use crate::expectation::Expectation;
use crate::judge::{Detail, Judgement};
use crate::verdict::Verdict;

pub const SCHEMA: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub ok: bool,
    pub complete: bool,
    pub errors: Vec<String>,
    pub summary: Summary,
    pub results: Vec<CaseResult>,
    #[serde(default)]
    pub diagnoses: Vec<Diagnosis>,
    /// Every solution of every problem of the job, in the order of the results.
    #[serde(default)]
    pub solutions: Vec<SolutionReport>,
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The answer files that `--bless` wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blessed: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Share>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub problem: Arc<str>,
    pub solution: Arc<str>,
    pub case: Arc<str>,
    pub verdict: Verdict,
    pub expected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<Box<str>>,
    pub cpu_ms: Option<f32>,
    pub wall_ms: Option<f32>,
    pub memory_kib: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub solution: Arc<str>,
    pub mistake: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolutionReport {
    pub problem: Arc<str>,
    pub solution: Arc<str>,
    /// How many cases the whole job has for it, and whether a filter left any out.
    pub cases: usize,
    pub filtered: bool,
    pub time_limit_ms: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expectation: Option<Expectation>,
    /// Whether some case failed as it must, where one must.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirement: Option<Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Requirement {
    Met,
    Unmet,
    /// Not met so far, but not every case ran.
    Unsettled,
    /// Unmet, as it already was in the baseline.
    Foreseen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    #[serde(flatten)]
    pub shard: Shard,
    /// The same for all the shards of one job.
    pub fingerprint: String,
}

impl Report {
    pub fn new() -> Self {
        Self {
            schema: SCHEMA,
            complete: true,
            ..Self::default()
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self {
                interrupted: true, ..
            } => 130,
            Self { errors, .. } if !errors.is_empty() => 2,
            Self { ok, .. } => u8::from(!ok),
        }
    }

    pub fn unexpected(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| !result.expected)
    }

    /// What is wrong with each solution that had to fail and did not.
    pub fn unmet(&self) -> impl Iterator<Item = (&SolutionReport, String)> {
        let unmet = self
            .solutions
            .iter()
            .filter(|solution| solution.requirement == Some(Requirement::Unmet));
        unmet.map(|solution| {
            (
                solution,
                format!(
                    "{}, and none does; add a case that catches it",
                    solution.demand()
                ),
            )
        })
    }
}

impl SolutionReport {
    /// Such as "as wrong_answer, some case must get WA".
    pub fn demand(&self) -> String {
        let Some(Expectation { name, required, .. }) = &self.expectation else {
            return String::new();
        };
        let verdicts: Vec<_> = required.iter().map(ToString::to_string).collect();
        format!("as {name}, some case must get {}", verdicts.join(" or "))
    }
}

impl CaseResult {
    /// It is expected if it is AC.
    pub fn new(
        problem: &Arc<str>,
        solution: &Arc<str>,
        case: &Arc<str>,
        judgement: Judgement,
    ) -> Self {
        let Judgement {
            verdict,
            message,
            usage,
            detail,
            ..
        } = judgement;
        Self {
            problem: problem.clone(),
            solution: solution.clone(),
            case: case.clone(),
            verdict,
            expected: verdict == Verdict::Ac,
            message: message.map(Into::into),
            cpu_ms: usage.cpu.map(milliseconds),
            wall_ms: (!usage.wall.is_zero()).then(|| milliseconds(usage.wall)),
            memory_kib: usage.memory.map(|bytes| (bytes >> 10) as u32),
            detail,
        }
    }

    /// CPU time, or wall time where that is all there is.
    pub fn time(&self) -> Option<Duration> {
        Duration::try_from_secs_f32(self.cpu_ms.or(self.wall_ms)? / 1e3).ok()
    }

    pub fn memory(&self) -> Option<u64> {
        Some(u64::from(self.memory_kib?) << 10)
    }

    pub fn message(&self) -> &str {
        self.message
            .as_deref()
            .unwrap_or(if self.verdict == Verdict::Ac {
                "it was to fail"
            } else {
                ""
            })
    }
}

pub fn milliseconds(duration: Duration) -> f32 {
    duration.as_micros() as f32 / 1e3
}
