//! The report for a person at a terminal.

mod failure;
mod summary;

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::sync::Arc;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

pub use failure::{diff, explanation, failure};
pub use summary::summary;

use super::CaseResult;
use super::console::Console;
pub use super::console::{BAD, BOLD, FAINT, GOOD, HINT, paint};
use crate::content::Content;
use crate::problem::{Picture, Tone};
use crate::text::escape;
use crate::verdict::Verdict;

/// How many failures are shown in full: for each solution, and in all. `-v` shows ten times as many.
const IN_FULL: (usize, usize) = (5, 20);

/// Shows results as they come.
pub struct Live {
    console: Console,
    progress: ProgressBar,
    names_solutions: bool,
    shown: HashMap<Arc<str>, usize>,
}

impl Live {
    pub fn new(console: Console, total: usize, names_solutions: bool) -> Self {
        Self {
            console,
            progress: progress(console, Some(total)),
            names_solutions,
            shown: HashMap::new(),
        }
    }

    pub fn result(&mut self, result: &CaseResult) {
        if !self.progress.is_hidden() {
            self.progress.inc(1);
        }
        let Console {
            is_quiet,
            is_verbose,
            ..
        } = self.console;
        if is_quiet || (result.expected && !is_verbose) {
            return;
        }
        let factor = if is_verbose { 10 } else { 1 };
        let has_room = self.shown.values().sum::<usize>() < IN_FULL.1 * factor
            && self
                .shown
                .get(&result.solution)
                .is_none_or(|&shown| shown < IN_FULL.0 * factor);
        let text = if has_room && result.detail.is_some() {
            *self.shown.entry(result.solution.clone()).or_default() += 1;
            failure(result, self.names_solutions)
        } else if is_verbose && result.verdict != Verdict::Ce {
            failure::headline(result, self.names_solutions)
        } else {
            return;
        };
        self.progress.suspend(|| self.console.print(&text));
    }

    /// Both of a solution's streams, uncut.
    pub fn streams(&self, streams: &[Content; 2]) {
        self.progress.finish_and_clear();
        for (title, content) in ["stdout", "stderr"].iter().zip(streams) {
            let Ok(mut reader) = content.raw() else {
                continue;
            };
            self.console
                .print(&format!("     {}\n", paint(BOLD, title)));
            let mut chunk = Vec::new();
            // A line of more than a megabyte is folded, so that memory stays bounded.
            while (&mut reader)
                .take(1 << 16)
                .read_to_end(&mut chunk)
                .is_ok_and(|length| length > 0)
            {
                let _ = (&mut reader).take(1 << 20).read_until(b'\n', &mut chunk);
                self.console.print(&(escape::visible_lines(&chunk) + "\n"));
                chunk.clear();
            }
        }
        self.console.print("\n");
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}

/// A bar on standard error, if that is a terminal.
pub fn progress(console: Console, total: Option<usize>) -> ProgressBar {
    let target = if console.is_quiet {
        ProgressDrawTarget::hidden()
    } else {
        ProgressDrawTarget::stderr()
    };
    let bar = ProgressBar::with_draw_target(total.map(|total| total as u64), target)
        .with_finish(indicatif::ProgressFinish::AndClear);
    let template = if total.is_some() {
        " [{bar:30}] {human_pos}/{human_len} {elapsed}"
    } else {
        " {human_pos} tried, {elapsed}"
    };
    if !bar.is_hidden()
        && let Ok(style) = ProgressStyle::with_template(template)
    {
        bar.set_style(style.progress_chars("=> "));
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

pub fn picture(picture: &Picture, indent: usize) -> String {
    let style = |tone| match tone {
        Tone::Plain => Style::new(),
        Tone::Faint => FAINT,
        Tone::Subject => GOOD,
        Tone::Target => AnsiColor::Yellow.on_default(),
        Tone::Alarm => BAD,
    };
    let line = |line: &Vec<(Tone, String)>| {
        let runs = line.chunk_by(|left, right| left.0 == right.0);
        let runs = runs.map(|run| {
            paint(
                style(run[0].0),
                run.iter()
                    .map(|(_, text)| text.as_str())
                    .collect::<String>(),
            )
        });
        format!("{:indent$}{}\n", "", runs.collect::<String>())
    };
    picture.iter().map(line).collect()
}

/// A diagnosis, with the moment at which the mistake first matters.
pub fn hint(messages: &[String], (case, board): &(String, Picture)) -> String {
    let lines: String = messages
        .iter()
        .map(|message| format!(" {}  {}\n", paint(HINT, "hint"), escape::visible(message)))
        .collect();
    format!(
        "{lines}       It first matters in {} at\n{}\n",
        escape::visible(case),
        picture(board, 7)
    )
}
