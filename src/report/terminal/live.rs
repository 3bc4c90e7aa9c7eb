//! Shows results as they come, and keeps the smallest failure for the run to close with.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::Console;
use super::draw::{self, Naming};
use super::style::{BOLD, paint};
use crate::base::content::Content;
use crate::base::text::escape;
use crate::base::verdict::Verdict;
use crate::judge::Judgement;
use crate::model::schema::CaseResult;
use crate::report::failure::Frame;

/// This many failures are shown in full, for each solution and in all. `-v` shows ten times as
/// many.
const IN_FULL_FOR_EACH: usize = 4;
const IN_FULL: usize = 20;

pub struct Live {
    console: Console,
    columns: usize,
    progress: ProgressBar,
    naming: Naming,
    shown: HashMap<Arc<str>, usize>,
    failures: usize,
    smallest: Option<(Rank, CaseResult)>,
}

/// The failure of the lowest rank is the best to start with.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The size of the input.
    Run(u64),
    Source,
    /// The fault is not the solution's.
    Void,
}

impl Live {
    pub fn new(console: Console, total: usize, naming: Naming) -> Self {
        Self {
            console,
            columns: console.columns(),
            progress: progress(console, Some(total)),
            naming,
            shown: HashMap::new(),
            failures: 0,
            smallest: None,
        }
    }

    /// For a failure, `size` is that of the input.
    pub fn result(&mut self, result: &CaseResult, size: u64) {
        if !self.progress.is_hidden() {
            self.progress.inc(1);
        }
        if self.console.is_quiet {
            return;
        }
        // All that a lone case printed is shown next, so its result cannot wait.
        let is_lone = self.console.is_verbose && self.progress.length() == Some(1);
        if !result.expected && !is_lone {
            self.failures += 1;
            self.progress
                .set_message(format!(", {} failed", self.failures));
            self.take_failure(result, size);
        } else if self.console.is_verbose {
            self.show(result);
        }
    }

    /// The smallest failure so far is held back, since the run closes with it.
    fn take_failure(&mut self, result: &CaseResult, size: u64) {
        // Every case of a source that does not compile says the same.
        let repeats = |(_, smallest): &(Rank, CaseResult)| {
            smallest.verdict == Verdict::Ce && smallest.solution == result.solution
        };
        if self.smallest.as_ref().is_some_and(repeats) {
            return;
        }
        let rank = match result.verdict {
            Verdict::Ce => Rank::Source,
            verdict if verdict.is_void() => Rank::Void,
            _ => Rank::Run(size),
        };
        let is_smallest = self
            .smallest
            .as_ref()
            .is_none_or(|(least, _)| rank < *least);
        if !is_smallest || result.detail.is_none() {
            self.show(result);
        } else if let Some((_, larger)) = self.smallest.replace((rank, result.clone())) {
            self.show(&larger);
        }
    }

    /// Returns the smallest failure, which has not been shown.
    pub fn finish(mut self) -> Option<CaseResult> {
        self.smallest.take().map(|(_, smallest)| smallest)
    }

    fn show(&mut self, result: &CaseResult) {
        let is_verbose = self.console.is_verbose;
        let factor = if is_verbose { 10 } else { 1 };
        let for_each = match result.verdict {
            Verdict::Ce => 1,
            _ => IN_FULL_FOR_EACH * factor,
        };
        let has_room = self.shown.values().sum::<usize>() < IN_FULL * factor
            && self
                .shown
                .get(&result.solution)
                .is_none_or(|&shown| shown < for_each);
        let text = if has_room && result.detail.is_some() {
            *self.shown.entry(result.solution.clone()).or_default() += 1;
            draw::failure(result, self.naming, Frame::new(self.columns)) + "\n"
        } else if is_verbose && result.verdict != Verdict::Ce {
            draw::headline(result, self.naming, self.columns)
        } else {
            return;
        };
        self.progress.suspend(|| self.console.print(&text));
    }

    /// Shows both of a solution's streams, uncut.
    pub fn all_that_was_printed(&self, judgement: &Judgement) {
        let Some(execution) = &judgement.execution else {
            return;
        };
        self.progress.finish_and_clear();
        match &judgement.conversation {
            Some(lines) => self.stream("stdout", &Content::Memory(lines.join("\n").into())),
            None => self.stream("stdout", &execution.output),
        }
        self.stream(
            "stderr",
            execution.all_errors.as_ref().unwrap_or(&Content::default()),
        );
        self.console.print("\n");
    }

    fn stream(&self, title: &str, content: &Content) {
        let Ok(mut reader) = content.raw() else {
            return;
        };
        self.console
            .print(&format!("     {}\n", paint(BOLD, title)));
        let mut chunk = Vec::new();
        // A line of more than a megabyte is folded, so that memory stays bounded.
        while let Ok(1..) = reader.by_ref().take(1 << 16).read_to_end(&mut chunk) {
            let _ = reader.by_ref().take(1 << 20).read_until(b'\n', &mut chunk);
            self.console.print(&(escape::visible_lines(&chunk) + "\n"));
            chunk.clear();
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}

/// Starts a bar on standard error, if that is a terminal.
pub fn progress(console: Console, total: Option<usize>) -> ProgressBar {
    let template = match total {
        Some(_) => " [{bar:30}] {human_pos}/{human_len} {elapsed}{msg}",
        None => " {human_pos} tried, {elapsed}",
    };
    bar(console, total, template)
}

/// Its position is the size of the smallest failure so far.
pub fn shrinking_progress(console: Console) -> ProgressBar {
    bar(
        console,
        None,
        " shrinking: down to {human_pos} bytes, {elapsed}",
    )
}

fn bar(console: Console, total: Option<usize>, template: &str) -> ProgressBar {
    let target = if console.is_quiet {
        ProgressDrawTarget::hidden()
    } else {
        ProgressDrawTarget::stderr()
    };
    let bar = ProgressBar::with_draw_target(total.map(|total| total as u64), target)
        .with_finish(indicatif::ProgressFinish::AndClear);
    if !bar.is_hidden()
        && let Ok(style) = ProgressStyle::with_template(template)
    {
        bar.set_style(style.progress_chars("=> "));
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
