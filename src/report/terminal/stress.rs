//! Shows a search for a counterexample.

use std::path::Path;

use bstr::ByteSlice;
use indicatif::ProgressBar;
use parking_lot::Mutex;

use super::console::Console;
use super::draw::{self, Naming};
use super::live;
use super::style::{BAD, BOLD, GOOD, WARNING, paint};
use crate::analysis::stress::{Conclusion, Event, Oracle, Worst};
use crate::base::files::paths;
use crate::base::limits::Limits;
use crate::base::text::phrase::{self, counted};
use crate::base::text::{escape, shell};
use crate::base::verdict::Verdict;
use crate::report::failure::Frame;

const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 2000;

pub struct StressScreen<'a> {
    pub console: Console,
    pub solution: &'a str,
    pub progress: Mutex<Option<ProgressBar>>,
}

impl StressScreen<'_> {
    pub fn show(&self, event: Event) {
        let Self {
            console, solution, ..
        } = *self;
        let mut progress = self.progress.lock();
        progress.take_if(|_| !matches!(event, Event::InputTried | Event::Shrinking(_)));
        match event {
            Event::Guessed(text) => {
                console
                    .say(" a guess from the cases; paste it, and give it the statement's bounds:");
                console.say(&format!("   --input-format {}", shell::quote(text)));
            }
            Event::Passes(name) => console.say(&format!(" {solution} passes {name}")),
            Event::Fails(name, None) => console.say(&format!(" {solution} fails {name}")),
            Event::Fails(name, Some(input)) => console.say(&format!(
                " {solution} fails {name}, which has {}",
                size(input)
            )),
            Event::Differs(name, input) => console.say(&format!(
                " {solution} goes wrong on {name}, which has {} and may be invalid",
                size(input)
            )),
            Event::Doubtful(guess) => {
                let words = "this input may be invalid, since its format is a guess from the cases. If the statement \
                    forbids it, correct this line and search again:";
                console.print(
                    &console.paragraph(&format!(" {}  ", paint(WARNING, "unconfirmed")), words),
                );
                console.say(&format!("   --input-format {}", shell::quote(guess)));
            }
            Event::Searching { seed, runs } => {
                console.say(&format!(" seed {seed}"));
                *progress = Some(live::progress(console, runs));
            }
            Event::InputTried => progress.iter().for_each(|bar| bar.inc(1)),
            Event::FailsStored(case, reason) => {
                let words = format!("{solution} fails {case}. It is not shrunk, since {reason}");
                console.print(&console.paragraph(&format!(" {}  ", paint(BAD, "failed")), &words));
            }
            Event::NothingFound(conclusion) => nothing_found(console, solution, conclusion),
            Event::Shrinking(bytes) => progress
                .get_or_insert_with(|| live::shrinking_progress(console))
                .set_position(bytes as u64),
            Event::Failure(result) => {
                let drawn = draw::failure(result, Naming::Case, Frame::new(console.columns()));
                console.print(&format!("\n{drawn}\n"));
            }
            Event::Counterexample(input) => print_input(console, input),
            Event::Unstable => {
                let advice = "the failure does not always repeat on this input. Look for memory that is read \
                    before it is set: for C and C++, run again with --sanitize";
                console
                    .print(&console.paragraph(&format!(" {}  ", paint(BAD, "unstable")), advice));
            }
            Event::Ending(picture) => console.print(&format!("{}\n", draw::picture(picture))),
            Event::Hints(hints) => console.print(&draw::hints(hints, console.columns())),
            Event::Kept { file, seed, folder } => {
                console.say(&format!(" kept as {file}"));
                console.say(&format!(
                    " to save it as a case: {}",
                    saving_command(seed, folder)
                ));
            }
            Event::Saved(file) => console.say(&format!(" saved as {file}")),
            Event::Measured(measured) => {
                let memory = measured
                    .run
                    .judgement
                    .usage()
                    .memory
                    .map(phrase::mebibytes)
                    .unwrap_or_default();
                let (time, size) = (
                    phrase::duration(measured.time()),
                    size(measured.run.input()),
                );
                console.aside(&format!(
                    "{:<24}{time:>9}{memory:>12}   {size}",
                    measured.shape
                ));
            }
            Event::Worst(worst, limits) => print_worst(console, solution, worst, limits),
            Event::WorstWritten(file) => console.say(&format!(" that input is in {file}")),
        }
    }
}

fn print_worst(console: Console, solution: &str, worst: &Worst, limits: Limits) {
    let Some(slowest) = &worst.run else { return };
    let mut figures = format!(
        "{} ({})",
        draw::time_of(slowest.time(), limits),
        slowest.shape
    );
    if let Some((memory, shape)) = &worst.memory {
        figures += &format!(", {} ({shape})", draw::memory_of(*memory, limits));
    }
    let outcome = match slowest.run.judgement.verdict() {
        Verdict::Ac => paint(GOOD, "within the limits"),
        verdict => paint(BAD, verdict),
    };
    console.print(&format!(
        " {}: {outcome}; at worst {figures}\n",
        escape::visible(solution)
    ));
}

/// A short input is shown bare, so that it can be copied.
fn print_input(console: Console, input: &[u8]) {
    let is_short = input.len() <= MOST_BYTES && input.lines().count() <= MOST_LINES;
    let shown = if is_short {
        escape::visible_lines(input)
    } else {
        escape::first_lines(input, 10).join("\n")
    };
    let heading = format!("input, {}:", size(input));
    console.print(&format!(" {}\n{shown}\n\n", paint(BOLD, heading)));
}

fn size(input: &[u8]) -> String {
    let lines = counted(input.lines().count(), "line");
    if input.len() <= MOST_BYTES {
        lines
    } else {
        format!("{lines} and {}", phrase::mebibytes(input.len() as u64))
    }
}

fn nothing_found(console: Console, name: &str, conclusion: &Conclusion) {
    let Conclusion {
        oracle,
        judged: (count, extent),
        unanswered,
        ..
    } = conclusion;
    let numbers = conclusion.largest_number.map(|number| match number {
        ..1e15 => format!(
            ", and numbers up to {}",
            phrase::grouped(number.ceil() as u64)
        ),
        _ => format!(", and numbers up to {number:.1e}"),
    });
    let verb = if *oracle == Oracle::Nothing {
        "ran"
    } else {
        "compared"
    };
    console.say(&format!(
        " {verb} inputs of up to {extent}{}",
        numbers.unwrap_or_default()
    ));
    if let (count @ 1.., extent) = unanswered {
        console.say(&format!(
            " looked only for crashes and broken limits in {} more, of up to {extent}, which the reference did not answer",
            phrase::grouped(*count)
        ));
    }
    let inputs = counted(*count, "input");
    let outcome = match oracle {
        _ if conclusion.has_failed => {
            paint(BAD, format!("fails a stored case, but none of {inputs}"))
        }
        Oracle::Answers => paint(GOOD, format!("no counterexample in {inputs}")),
        Oracle::CheckerAlone => paint(
            GOOD,
            format!("no counterexample in {inputs}, by the checker alone"),
        ),
        Oracle::Nothing => paint(WARNING, format!("no crash or broken limit in {inputs}")),
    };
    let seconds = conclusion.elapsed.as_secs_f64();
    console.print(&format!(
        " {}: {outcome}, in {seconds:.2} s\n",
        escape::visible(name)
    ));
    if *oracle == Oracle::Nothing {
        console.say(
            " no output was checked; to find wrong answers, name a --reference or a --checker",
        );
    }
}

/// Returns the command that was typed, changed so that it saves the same counterexample in `folder`.
fn saving_command(seed: Option<u64>, folder: &Path) -> String {
    let mut words = vec!["casecheck".to_owned(), "stress".to_owned()];
    if let Some(seed) = seed {
        words.extend(["--seed".to_owned(), seed.to_string()]);
    }
    words.extend(["--save".to_owned(), paths::name(folder)]);
    words.extend(
        std::env::args_os()
            .skip(2)
            .map(|word| paths::lossless(&word)),
    );
    shell::join(words)
}
