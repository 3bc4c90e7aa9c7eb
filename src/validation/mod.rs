//! Checks a corpus itself: its files, its answers and its strength.

mod case;
mod format;
mod relations;
mod strength;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use case::Inspector;
pub use strength::Strength;

use crate::config::Warning;
use crate::judge::Task;
use crate::runner::Pool;
use crate::schema::Row;
use crate::verdict::Level;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: String,
    pub level: Level,
    pub path: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Row>,
    #[serde(skip)]
    pub warning: Option<Warning>,
}

impl Finding {
    pub fn error(rule: &str, path: String, message: String) -> Self {
        Self {
            rule: rule.to_owned(),
            level: Level::Error,
            path,
            message,
            line: None,
            column: None,
            diff: Vec::new(),
            warning: None,
        }
    }

    fn warning(warning: Warning, path: String, message: String) -> Self {
        let rule = warning
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default();
        Self {
            level: Level::Warning,
            warning: Some(warning),
            ..Self::error(&rule, path, message)
        }
    }

    fn at(self, line: usize, column: usize) -> Self {
        Self {
            line: Some(line),
            column: Some(column),
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options {
    pub fixes: bool,
    /// Whether to learn every case that catches each mistake, and not just one.
    pub is_thorough: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub fixed: Vec<String>,
    pub strengths: Vec<Strength>,
    pub notes: Vec<String>,
}

pub fn validate(
    pool: &Pool,
    contest: &Task,
    options: Options,
    outcome: &mut Outcome,
) -> Result<()> {
    let suite = contest.problem;
    let inspector =
        pool.with_worker(|worker| Inspector::new(contest, options, worker, &mut outcome.notes))?;
    let mut inspections = pool.map(suite.selected.len(), |worker, index| {
        inspector.inspect(worker, suite.selected[index])
    })?;
    let first = outcome.findings.len();
    for inspection in &mut inspections {
        outcome.findings.append(&mut inspection.findings);
        outcome.fixed.append(&mut inspection.fixed);
    }
    outcome
        .findings
        .extend(relations::duplicates(suite, &inspections)?);
    outcome.findings.extend(relations::name_clashes(suite));
    let strengths = strength::of_catalogue(suite, &inspections)
        .into_iter()
        .chain(strength::of_wrong_solutions(pool, contest)?);
    for strength in strengths {
        outcome.findings.extend(strength.findings());
        outcome.strengths.push(strength);
    }
    let is_allowed = |finding: &Finding| {
        suite
            .allowed_warnings
            .iter()
            .any(|allowed| Some(*allowed) == finding.warning)
    };
    let kept: Vec<_> = outcome
        .findings
        .drain(first..)
        .filter(|finding| !is_allowed(finding))
        .collect();
    outcome.findings.extend(kept);
    Ok(())
}
