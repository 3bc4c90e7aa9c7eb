//! The score types of CMS and task-maker.

use std::sync::Arc;

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::plan::TestPlan;
use crate::model::scoring::{Group, Member, Scheme, Total};

/// A subtask earns its points times what the shares of its cases come to.
pub struct ScoredSubtask {
    pub name: String,
    pub points: f64,
    pub total: Total,
    pub cases: Vec<usize>,
}

/// Returns `None` for a score type that is not supported.
pub fn total(score_type: &str) -> Option<Total> {
    match score_type {
        "Sum" | "sum" => Some(Total::Average),
        "GroupMin" | "Min" | "min" => Some(Total::Min),
        "GroupMul" => Some(Total::Product),
        _ => None,
    }
}

pub fn of_plan(plan: &TestPlan, total: Total) -> Result<Vec<ScoredSubtask>> {
    let worth = |index: usize| {
        let subtask = &plan.subtasks[index];
        Ok(ScoredSubtask {
            name: subtask
                .name
                .clone()
                .unwrap_or_else(|| (index + 1).to_string()),
            points: subtask.points,
            total,
            cases: plan.cases_of(index)?,
        })
    };
    (0..plan.subtasks.len()).map(worth).collect()
}

/// Under a sum, the parameter is the points of one case. Otherwise there is one for each subtask.
pub fn of_parameters(parameters: &Value, total: Total, count: usize) -> Option<Vec<ScoredSubtask>> {
    if let Some(points) = parameters.as_f64() {
        let cases = (0..count).collect();
        let whole = ScoredSubtask {
            name: "1".to_owned(),
            points: points * count as f64,
            total,
            cases,
        };
        return (total == Total::Average).then(|| vec![whole]);
    }
    let mut subtasks = Vec::new();
    let mut unassigned = 0..count;
    for (subtask, number) in parameters.as_array()?.iter().zip(1..) {
        let field = |key, place: usize| subtask.get(key).or(subtask.get(place));
        let cases = match field("testcases", 1)? {
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
                let cases = (0..count).filter(|index| pattern.is_match(&format!("{index:03}")));
                Some(Vec::from_iter(cases)).filter(|cases| !cases.is_empty())?
            }
            Value::Array(names) => {
                let index =
                    |name: &Value| name.as_str()?.parse().ok().filter(|&index| index < count);
                names.iter().map(index).collect::<Option<_>>()?
            }
            size => (0..size.as_u64()?)
                .map(|_| unassigned.next())
                .collect::<Option<_>>()?,
        };
        let points = field("max_score", 0)?.as_f64()?;
        subtasks.push(ScoredSubtask {
            name: format!("{number}"),
            points,
            total,
            cases,
        });
    }
    Some(subtasks)
}

/// Returns the points of each case, where the task is one plain sum of them.
pub fn points_of_case(subtasks: &[ScoredSubtask]) -> Option<f64> {
    match subtasks {
        [only] if only.total == Total::Average => Some(only.points / only.cases.len() as f64),
        _ => None,
    }
}

pub fn scheme(subtasks: &[ScoredSubtask], ids: &[Arc<str>]) -> Scheme {
    let filled = || subtasks.iter().filter(|subtask| !subtask.cases.is_empty());
    let group = |subtask: &ScoredSubtask| {
        let cases = subtask
            .cases
            .iter()
            .map(|&index| Member::Case(ids[index].clone()));
        Group {
            factor: Some(subtask.points),
            ..Group::new(&subtask.name, subtask.total, cases.collect())
        }
    };
    let members = match points_of_case(subtasks) {
        Some(_) => group(&subtasks[0]).members,
        None => filled().map(group).map(Member::Group).collect(),
    };
    Scheme {
        root: Group::new("", Total::Sum, members),
        is_scored: true,
        full: Some(filled().map(|subtask| subtask.points).sum()),
        ..Scheme::default()
    }
}
