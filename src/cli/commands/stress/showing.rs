//! What `stress` prints of a counterexample, or of a search that found none.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;

use crate::analysis::known_mistakes::{self, Behaviour, Observation};
use crate::analysis::stress::{Counterexample, Stress, Tally};
use crate::base::text::escape;
use crate::base::text::phrase::{self, counted};
use crate::base::verdict::Verdict;
use crate::report::failure::Frame;
use crate::report::terminal::Console;
use crate::report::terminal::draw::{self, Naming};
use crate::report::terminal::style::{BAD, BOLD, GOOD, WARNING, paint};

const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 2000;
/// A search of fewer different inputs than this has shown very little.
const FEW_INPUTS: usize = 30;

/// `label` stands where a case's name would.
pub fn failure(
    console: Console,
    stress: &Stress,
    name: &Arc<str>,
    found: &Counterexample,
    label: &str,
) -> Result<()> {
    // An input that failed only warm has nothing to show.
    if found.judgement.verdict() != Verdict::Ac {
        let result = stress.evidence(found).result(name, &label.into())?;
        let frame = Frame::new(console.columns());
        console.print(&format!(
            "\n{}\n",
            draw::failure(&result, Naming::Case, frame)
        ));
    }
    Ok(())
}

/// A short input is shown bare, so that it can be copied.
pub fn input(console: Console, input: &[u8]) {
    let is_short = input.len() <= MOST_BYTES && input.lines().count() <= MOST_LINES;
    let shown = if is_short {
        escape::visible_lines(input)
    } else {
        escape::first_lines(input, 10).join("\n")
    };
    let heading = format!("input, {}:", size(input));
    console.print(&format!(" {}\n{shown}\n\n", paint(BOLD, heading)));
}

pub fn size(input: &[u8]) -> String {
    let lines = counted(input.lines().count(), "line");
    if input.len() <= MOST_BYTES {
        lines
    } else {
        format!("{lines} and {}", phrase::mebibytes(input.len() as u64))
    }
}

pub fn instability(console: Console) {
    let advice = "the failure does not always repeat on this input. Look for memory that is read \
        before it is set: for C and C++, run again with --sanitize";
    console.print(&console.paragraph(&format!(" {}  ", paint(BAD, "unstable")), advice));
}

pub fn diagnosis(
    console: Console,
    stress: &Stress,
    name: &Arc<str>,
    found: &Counterexample,
) -> Result<()> {
    let observation = Behaviour::of(&found.judgement).map(|behaviour| Observation {
        input: found.input().to_vec(),
        behaviour,
    });
    let mistakes = stress.problem().roles.mistakes.as_ref();
    let Some(study) = mistakes.and_then(|mistakes| mistakes.study(found.input())) else {
        return Ok(());
    };
    console.print(&format!("{}\n", draw::picture(&study.ending())));
    if let Some(finding) = known_mistakes::diagnose(stress.pool, &stress.judge, observation)? {
        let diagnoses = finding.diagnoses(name).into_iter();
        let mut hints: Vec<_> = diagnoses.map(|diagnosis| diagnosis.message).collect();
        hints.extend(finding.turning_point(&*study));
        console.print(&draw::hints(&hints, console.columns()));
    }
    Ok(())
}

pub fn nothing_found(console: Console, name: &str, tally: Tally, elapsed: Duration) {
    let Tally {
        tried,
        different,
        dropped,
    } = tally;
    let inputs = counted(tried, "input");
    let totals = if different >= FEW_INPUTS {
        paint(GOOD, format!("no counterexample in {inputs}"))
    } else if different < tried {
        paint(
            WARNING,
            format!("inconclusive, since only {different} of the {inputs} differed"),
        )
    } else {
        paint(
            WARNING,
            format!("inconclusive, since it was tried on only {inputs}"),
        )
    };
    let dropped = match dropped {
        0 => String::new(),
        _ => format!(
            "; {} more had no answer or were not valid",
            phrase::grouped(dropped)
        ),
    };
    let seconds = elapsed.as_secs_f64();
    console.print(&format!(
        " {}: {totals}, in {seconds:.2} s{dropped}\n",
        escape::visible(name)
    ));
    if different < FEW_INPUTS && different < tried {
        console.say(" a description needs wider bounds, and a generator must use its last argument as its seed");
    }
}
