//! Turns results and pictures into coloured text.

use std::time::Duration;

use super::style::{self, BAD, BOLD, FAINT, GOOD, WARNING, paint};
use crate::base::limits::Limits;
use crate::base::styled::Picture;
use crate::base::text::escape::visible;
use crate::base::text::{phrase, wrap};
use crate::base::verdict::Verdict;
use crate::model::schema::{CaseResult, SolutionEntry};
use crate::report::failure::{self, Frame};

/// A result's time and memory start at this column.
const FIGURES_COLUMN: usize = 56;

/// How a result is named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Case,
    CaseAndSolution,
}

impl Naming {
    /// The solution is named only where there are several.
    pub fn among(solutions: &[SolutionEntry]) -> Self {
        let is_alone = solutions
            .iter()
            .all(|entry| entry.solution == solutions[0].solution);
        if is_alone {
            Self::Case
        } else {
            Self::CaseAndSolution
        }
    }
}

pub fn badge(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Ac => GOOD,
        Verdict::Bad | Verdict::Je => WARNING,
        _ => BAD,
    };
    format!(" {} ", paint(style, format!("{verdict:<3}")))
}

pub fn label(result: &CaseResult, naming: Naming) -> String {
    match naming {
        _ if result.verdict == Verdict::Ce => visible(&*result.solution),
        Naming::CaseAndSolution => visible(format!("{}  ({})", result.case, result.solution)),
        Naming::Case => visible(&*result.case),
    }
}

pub fn headline(result: &CaseResult, naming: Naming, columns: usize) -> String {
    let (badge, label) = (badge(result.verdict), label(result, naming));
    let mut figures = Vec::new();
    figures.extend(result.time().map(phrase::duration));
    figures.extend(result.memory().map(phrase::mebibytes));
    figures.extend(
        result
            .score
            .map(|score| format!("score {}", phrase::score(score))),
    );
    let gap = FIGURES_COLUMN.saturating_sub(wrap::width(&label)).max(2);
    let figures = format!("{:gap$}{}", "", figures.join("  "));
    let mut line = badge + &paint(BOLD, &label);
    if wrap::width(&line) + wrap::width(&figures) <= columns {
        line += &paint(FAINT, figures.trim_end());
    }
    line + "\n"
}

pub fn failure(result: &CaseResult, naming: Naming, frame: Frame) -> String {
    headline(result, naming, frame.columns) + &picture(&failure::draw(result, frame))
}

pub fn picture(picture: &Picture) -> String {
    let mut text = String::new();
    for line in picture {
        for run in line.chunk_by(|left, right| left.tone == right.tone) {
            let words: String = run.iter().map(|span| span.text.as_str()).collect();
            text += &paint(style::of_tone(run[0].tone), words);
        }
        text.push('\n');
    }
    text
}

pub fn hints<'a>(texts: impl IntoIterator<Item = &'a String>, columns: usize) -> String {
    let hint = |text: &String| picture(&failure::hint(" ", text, columns));
    texts.into_iter().map(hint).collect()
}

/// Closes a run on an input that is no case: how it ended, and what it used.
pub fn lone_run(result: &CaseResult, limits: Limits, columns: usize) -> String {
    if result.verdict == Verdict::Ce {
        return failure(result, Naming::Case, Frame::new(columns));
    }
    let text = hints(
        result.detail.iter().flat_map(|detail| &detail.hints),
        columns,
    );
    let mut facts = Vec::from_iter(result.message.as_deref().map(visible));
    facts.extend(result.time().map(|time| time_of(time, limits)));
    facts.extend(result.memory().map(|memory| memory_of(memory, limits)));
    let start = match result.verdict {
        Verdict::Ac => " ".to_owned(),
        verdict => badge(verdict),
    };
    format!(
        "{text}{start}{}: {}\n",
        visible(&*result.solution),
        facts.join(", ")
    )
}

/// Returns which results came nearest to their limits.
pub fn margins<'a>(results: impl Iterator<Item = (&'a CaseResult, Limits)> + Clone) -> String {
    let greatest = |share: fn(&CaseResult, Limits) -> Option<f64>| {
        let with_share = |(result, limits)| Some((share(result, limits)?, result, limits));
        let shares = results.clone().filter_map(with_share);
        shares.max_by(|left, right| left.0.total_cmp(&right.0))
    };
    let mut parts = Vec::new();
    let slowest = greatest(|result, limits| Some(result.time()?.div_duration_f64(limits.time)));
    if let Some((_, result, limits)) = slowest {
        let time = time_of(result.time().unwrap_or_default(), limits);
        parts.push(format!("slowest case {}, {time}", visible(&*result.case)));
    }
    let largest = greatest(|result, limits| Some(result.memory()? as f64 / limits.memory as f64));
    if let Some((_, result, limits)) = largest {
        let memory = memory_of(result.memory().unwrap_or_default(), limits);
        parts.push(format!("peak memory {memory}"));
    }
    if parts.is_empty() {
        return String::new();
    }
    paint(FAINT, parts.join("; "))
}

pub fn time_of(time: Duration, limits: Limits) -> String {
    format!(
        "{} of {}",
        phrase::duration(time),
        phrase::duration(limits.time)
    )
}

pub fn memory_of(memory: u64, limits: Limits) -> String {
    format!(
        "{} of {}",
        phrase::mebibytes(memory),
        phrase::mebibytes(limits.memory)
    )
}
