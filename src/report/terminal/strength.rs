//! Shows what a set of cases would let pass.

use indicatif::ProgressBar;
use parking_lot::Mutex;

use super::console::Console;
use super::live;
use super::style::{BAD, BOLD, GOOD, paint};
use crate::analysis::strengthen::{MutantReport, Progress, Status, StrengthReport};
use crate::base::text::escape;
use crate::base::text::phrase::{counted, grouped};

/// Without `-v`, this many lines of the source are shown, each with this many lines of its input.
const MOST_SHOWN: usize = 10;
const MOST_LINES: usize = 8;

pub struct StrengthScreen {
    pub console: Console,
    pub progress: Mutex<Option<ProgressBar>>,
}

impl StrengthScreen {
    pub fn show(&self, progress: Progress) {
        let mut bar = self.progress.lock();
        match progress {
            Progress::Step(words, parts) => {
                *bar = None;
                self.console.aside(words);
                *bar = parts.map(|parts| live::progress(self.console, Some(parts)));
            }
            Progress::Part => bar.iter().for_each(|bar| bar.inc(1)),
        }
    }
}

/// Says what the mutants of one line do. The first is the one whose input is shown.
pub fn complaint(alike: &[&MutantReport]) -> String {
    let MutantReport { line, from, to, .. } = alike[0];
    match (line, alike.len() - 1) {
        (0, _) => format!("no case catches a solver that {to}"),
        (_, 0) => format!("no case catches changing `{from}` to `{to}`"),
        (_, others) => format!(
            "no case catches changing `{from}` to `{to}`, or {} of this line",
            counted(others, "other change")
        ),
    }
}

pub fn totals(report: &StrengthReport) -> String {
    let [caught, uncaught, undecided] = [Status::Caught, Status::Uncaught, Status::Undecided]
        .map(|status| grouped(report.count(status)));
    format!(
        "{}: {caught} caught, {uncaught} uncaught, {undecided} undecided after {}",
        counted(report.mutants.len(), "mutant"),
        counted(report.inputs, "input")
    )
}

pub fn print(console: Console, report: &StrengthReport, has_saved: bool) {
    let (groups, most) = (report.uncaught_by_line(), console.at_most(MOST_SHOWN));
    for alike in groups.iter().take(most) {
        let place = report
            .source
            .as_ref()
            .map_or(alike[0].from.clone(), |source| {
                format!("{source}:{}", alike[0].line)
            });
        console.print(&format!(
            "\n {}  {}\n",
            paint(BOLD, escape::visible(place)),
            escape::visible(complaint(alike))
        ));
        let input = alike[0].input.as_deref().unwrap_or_default();
        for line in escape::first_lines(input.as_bytes(), console.at_most(MOST_LINES)) {
            console.print(&format!("     │ {line}\n"));
        }
    }
    if groups.len() > most {
        console.say(&format!(
            " … and {} more, which -v and --json list",
            groups.len() - most
        ));
    }
    if !groups.is_empty() {
        console.print("\n");
        console.say(match has_saved {
            true => " run it again, or give more --cases, to catch these too",
            false => " --save DIR adds cases that catch them",
        });
    }
    for name in &report.added {
        console.say(&format!(" wrote {name}"));
    }
    if has_saved {
        console.say(&format!(
            " {} added, for {} that passed before",
            counted(report.added.len(), "case"),
            counted(report.newly_caught, "mutant")
        ));
    }
    console.print(&format!(
        " {}\n",
        paint(if groups.is_empty() { GOOD } else { BAD }, totals(report))
    ));
}
