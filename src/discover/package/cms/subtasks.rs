//! CMS's score types.

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde_json::Value;

use super::generation::GenFile;
use crate::model::scoring::Total;

pub struct Subtask {
    /// It is worth this much, or under a sum each of its cases is.
    pub points: f64,
    pub total: Total,
    pub cases: Vec<usize>,
}

/// Without subtasks, the cases share the task's value.
pub fn of_generation(plan: &GenFile, count: usize, value: f64) -> Result<Vec<Subtask>> {
    if plan.subtasks.is_empty() {
        return Ok(vec![sum(value / count as f64, count)]);
    }
    if plan.lines.first().is_some_and(|line| line.subtask == 0) {
        bail!("gen/GEN has a case before its first `#ST:`; move it into a subtask");
    }
    let subtask = |(&points, number)| Subtask {
        points,
        total: Total::Min,
        cases: (0..plan.lines.len())
            .filter(|&index| plan.lines[index].subtask == number)
            .collect(),
    };
    Ok(plan.subtasks.iter().zip(1..).map(subtask).collect())
}

/// Returns `None` for a score type that is not supported.
pub fn of_score_type(name: &str, parameters: &Value, count: usize) -> Result<Option<Vec<Subtask>>> {
    let complaint = || format!("score_type_parameters do not fit {name}");
    let total = match name {
        "Sum" => {
            return Ok(Some(vec![sum(
                parameters.as_f64().with_context(complaint)?,
                count,
            )]));
        }
        "GroupMin" => Total::Min,
        "GroupMul" => Total::Product,
        _ => return Ok(None),
    };
    let mut subtasks = Vec::new();
    let mut next = 0;
    for pair in parameters.as_array().with_context(complaint)? {
        let points = pair[0].as_f64().with_context(complaint)?;
        let cases = match &pair[1] {
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})")).with_context(complaint)?;
                (0..count)
                    .filter(|index| pattern.is_match(&format!("{index:03}")))
                    .collect()
            }
            size => {
                let first = next;
                let size = size.as_u64().filter(|&size| size <= (count - first) as u64);
                next += size.with_context(complaint)? as usize;
                (first..next).collect()
            }
        };
        subtasks.push(Subtask {
            points,
            total,
            cases,
        });
    }
    Ok(Some(subtasks))
}

fn sum(points: f64, count: usize) -> Subtask {
    Subtask {
        points,
        total: Total::Sum,
        cases: (0..count).collect(),
    }
}
