//! Shows results as they come.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::Console;
use super::draw::{self, Naming};
use super::style::{BOLD, paint};
use crate::content::Content;
use crate::judge::Judgement;
use crate::schema::CaseResult;
use crate::text::escape;
use crate::verdict::Verdict;

/// This many failures are shown in full, for each solution and in all. `-v` shows ten times as
/// many.
const IN_FULL_FOR_EACH: usize = 5;
const IN_FULL: usize = 20;

pub struct Live {
    console: Console,
    progress: ProgressBar,
    naming: Naming,
    shown: HashMap<Arc<str>, usize>,
}

impl Live {
    pub fn new(console: Console, total: usize, naming: Naming) -> Self {
        Self {
            console,
            progress: progress(console, Some(total)),
            naming,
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
        let has_room = self.shown.values().sum::<usize>() < IN_FULL * factor
            && self
                .shown
                .get(&result.solution)
                .is_none_or(|&shown| shown < IN_FULL_FOR_EACH * factor);
        let text = if has_room && result.detail.is_some() {
            *self.shown.entry(result.solution.clone()).or_default() += 1;
            draw::failure(result, self.naming)
        } else if is_verbose && result.verdict != Verdict::Ce {
            draw::headline(result, self.naming)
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
        Some(_) => " [{bar:30}] {human_pos}/{human_len} {elapsed}",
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
