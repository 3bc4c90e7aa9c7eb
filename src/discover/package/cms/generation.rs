//! `gen/GEN`, which has a line for each case and opens each subtask.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::files::read;
use crate::base::text::tokens;

#[derive(Default)]
pub struct GenFile {
    pub lines: Vec<Line>,
    /// The points of each subtask.
    pub subtasks: Vec<f64>,
    pub has_dependencies: bool,
}

pub struct Line {
    pub source: InputSource,
    /// The number of subtasks opened before it.
    pub subtask: usize,
}

pub enum InputSource {
    Arguments(Vec<String>),
    Copy(PathBuf),
}

pub fn read(root: &Path) -> Result<GenFile> {
    let text = read::text_if_there(&root.join("gen/GEN"))?.unwrap_or_default();
    let mut plan = GenFile::default();
    for (line, number) in text.lines().zip(1..) {
        let (before, comment) = line.split_once('#').unwrap_or((line, ""));
        let directive = |name| comment.trim().strip_prefix(name).map(str::trim);
        let source = if !before.trim().is_empty() {
            let words = shell_words::split(before).with_context(|| format!("gen/GEN:{number}"))?;
            InputSource::Arguments(words)
        } else if let Some(path) = directive("COPY:") {
            InputSource::Copy(root.join(path))
        } else {
            if let Some(points) = directive("ST:") {
                let points = tokens::number(points);
                plan.subtasks
                    .push(points.with_context(|| {
                        format!("gen/GEN:{number}: write a number after `ST:`")
                    })?);
            }
            plan.has_dependencies |= directive("STDEP:").is_some();
            continue;
        };
        let subtask = plan.subtasks.len();
        plan.lines.push(Line { source, subtask });
    }
    Ok(plan)
}
