//! Version 1 of the JSON report, as plain data.
//!
//! Users store these reports. `docs/report.schema.json` describes them, and fields may only be
//! added.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Not;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::verdict::Verdict;
use crate::model::expectation::Expectation;
use crate::model::omission::Omission;
use crate::model::scoring::{Objective, Scheme};

pub const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub ok: bool,
    pub complete: bool,
    pub errors: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omissions: Vec<Omission>,
    pub summary: Summary,
    pub results: Vec<CaseResult>,
    #[serde(default)]
    pub diagnoses: Vec<Diagnosis>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patterns: Vec<Pattern>,
    /// Every solution of every problem of the job, even in the report of a shard.
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub interrupted: bool,
    /// `--bless` wrote these answer files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blessed: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Share>,
    /// A shard carries the scheme of each problem that has one, so that `merge` can score it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub schemes: BTreeMap<Arc<str>, Scheme>,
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
    /// A hash of the case's input and answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<Box<str>>,
    pub verdict: Verdict,
    pub expected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Under `--score`, this is the baseline's score on the same case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline_score: Option<f64>,
    /// Of the texts that the solution's expectation asks for, the referee said these.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub messages: Box<[String]>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub reused: bool,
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

/// What a solution's failing cases have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub solution: Arc<str>,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SolutionEntry {
    pub problem: Arc<str>,
    pub solution: Arc<str>,
    /// The whole job has this many cases for it.
    pub cases: usize,
    /// Whether some of the problem's cases were left out.
    pub filtered: bool,
    pub time_limit_ms: Option<f32>,
    /// Whether it ran confined. It is not known of one that was not built, or of the built-in solver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confined: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expectation: Option<Expectation>,
    /// Whether it met what is demanded of it as a whole, where anything is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirement: Option<Requirement>,
    /// Which other demands than its required verdicts it did not meet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shortfalls: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// This was its score in the baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline_score: Option<f64>,
    /// It is set under `--score`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// `--lazy` left out this many of its cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Requirement {
    Met,
    Unmet,
    /// It is not met so far, but not every case ran.
    Unsettled,
    /// It is unmet, as it already was in the baseline.
    Foreseen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub index: usize,
    pub count: usize,
    /// All the shards of one job have the same.
    pub fingerprint: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub newly_failing: Vec<Change>,
    pub fixed: Vec<Change>,
    /// The cases of the baseline that no longer exist.
    pub vanished: Vec<Arc<str>>,
    /// The solutions of the baseline that were not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vanished_solutions: Vec<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grown: Vec<Growth>,
}

/// A case that a solution passes with far more time or memory than in the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub solution: Arc<str>,
    pub case: Arc<str>,
    pub resource: Resource,
    pub before: f64,
    pub now: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    TimeMs,
    MemoryKib,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub solution: Arc<str>,
    pub case: Arc<str>,
}

/// What a failure carries besides its verdict: enough to draw it again, and bounded in size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Row>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// The line of a source or a case that is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// The whole input, if the built-in problem can replay it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// For the input, this is its file.
    pub title: String,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// The row stands for lines that are left out.
    Omitted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub side: Side,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Plain and emphasised text by turns, starting with plain.
    pub parts: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A solution may be judged in several problems, so it takes both names to tell its entry.
#[derive(PartialEq, Eq, Hash)]
pub struct EntryNames {
    problem: Arc<str>,
    solution: Arc<str>,
}

impl SolutionEntry {
    pub fn has_fallen_short(&self) -> bool {
        matches!(
            self.requirement,
            Some(Requirement::Unmet | Requirement::Foreseen)
        )
    }

    pub fn cases_to_run(&self) -> usize {
        self.cases.saturating_sub(self.skipped.unwrap_or(0))
    }

    pub fn names(&self) -> EntryNames {
        EntryNames {
            problem: self.problem.clone(),
            solution: self.solution.clone(),
        }
    }
}

impl CaseResult {
    pub fn entry_names(&self) -> EntryNames {
        EntryNames {
            problem: self.problem.clone(),
            solution: self.solution.clone(),
        }
    }

    pub fn is_of_same_entry(&self, other: &Self) -> bool {
        self.solution == other.solution && self.problem == other.problem
    }

    /// Returns the CPU time, or the wall time where that is all there is.
    pub fn time(&self) -> Option<Duration> {
        Duration::try_from_secs_f32(self.cpu_ms.or(self.wall_ms)? / 1e3).ok()
    }

    pub fn memory(&self) -> Option<u64> {
        Some(u64::from(self.memory_kib?) << 10)
    }
}

pub fn milliseconds(duration: Duration) -> f32 {
    duration.as_micros() as f32 / 1e3
}

/// Adds up the scores and the baseline's on the cases that have both. Copies of a case count once.
pub fn totals_beside_baseline(results: &[&CaseResult]) -> Option<(f64, f64)> {
    let mut seen = HashSet::new();
    let distinct = results.iter().filter(|result| {
        result
            .digest
            .as_ref()
            .is_none_or(|digest| seen.insert(digest))
    });
    let pairs = distinct.filter_map(|result| result.score.zip(result.baseline_score));
    pairs.reduce(|sum, pair| (sum.0 + pair.0, sum.1 + pair.1))
}

/// Returns the index of each of `solutions`, by its names.
pub fn places(solutions: &[SolutionEntry]) -> HashMap<EntryNames, usize> {
    solutions
        .iter()
        .map(SolutionEntry::names)
        .zip(0..)
        .collect()
}

/// Returns the results of each of `solutions`. A result that belongs to none of them is left out.
pub fn group_results<'a>(
    solutions: &[SolutionEntry],
    results: &'a [CaseResult],
) -> Vec<Vec<&'a CaseResult>> {
    let places = places(solutions);
    let mut groups = vec![Vec::new(); solutions.len()];
    for run in results.chunk_by(CaseResult::is_of_same_entry) {
        if let Some(&place) = places.get(&run[0].entry_names()) {
            groups[place].extend(run);
        }
    }
    groups
}
