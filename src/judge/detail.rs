//! What a failure carries besides its verdict: enough to draw it again, and bounded in size.

use std::io::{self, BufRead, Read};

use super::{Judgement, Trial};
use crate::content::Content;
use crate::corpus::Case;
use crate::files::read;
use crate::plan::Problem;
use crate::roles::{Fault, Study};
use crate::schema::{Detail, Excerpt, Place};
use crate::snake;
use crate::text::{escape, phrase};
use crate::verdict::Verdict;

const QUOTED_LINES: usize = 8;
const QUOTED_LINE_BYTES: usize = 100;

impl Detail {
    pub(super) fn add(&mut self, title: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.excerpts.push(Excerpt {
                title: title.to_owned(),
                lines,
            });
        }
    }

    pub(super) fn quote(&mut self, title: &str, content: &Content) -> io::Result<()> {
        let lines = opening(content)?;
        self.add(
            title,
            if lines.is_empty() {
                vec!["(nothing)".to_owned()]
            } else {
                lines
            },
        );
        Ok(())
    }
}

/// The first lines, and how many more there are.
fn opening(content: &Content) -> io::Result<Vec<String>> {
    let mut reader = content.decoded()?;
    let mut lines = Vec::new();
    while lines.len() < QUOTED_LINES && !reader.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        reader
            .by_ref()
            .take(QUOTED_LINE_BYTES as u64 + 4)
            .read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        lines.push(escape::shortened(line.trim_ascii_end(), QUOTED_LINE_BYTES));
    }
    let mut rest = 0;
    while reader.skip_until(b'\n')? > 0 {
        rest += 1;
    }
    lines.extend((rest > 0).then(|| format!("… {}", phrase::counted(rest, "more line"))));
    Ok(lines)
}

/// An input that the built-in solver refuses. [`attribute`] adds the file's name.
pub fn refusal(fault: Fault) -> Judgement {
    let mut judgement = Judgement::new(Verdict::Bad, fault.to_string());
    judgement.detail.get_or_insert_default().place = Some(Place {
        file: String::new(),
        line: fault.line,
    });
    judgement
}

/// Ties a failure to its case, and blames the case where it has no usable answer.
pub fn attribute(
    judgement: &mut Judgement,
    case: &Case,
    trial: &Trial,
    suite: &Problem,
    is_interactive: bool,
) -> io::Result<()> {
    let (input, answer) = (case.input.name(), case.answer.name());
    let detail = judgement.detail.get_or_insert_default();
    if let Some(place) = detail.place.as_mut().filter(|place| place.file.is_empty()) {
        place.file.clone_from(&input);
        judgement.message = judgement
            .message
            .take()
            .map(|fault| format!("{input}:{fault}"));
    } else if trial.answer.is_none() && !is_interactive {
        if let Some(output) = &judgement.output {
            detail.quote("output", output)?;
        } else {
            detail.add(
                &format!("and it got {}", judgement.verdict),
                judgement.message.take().into_iter().collect(),
            );
        }
        judgement.verdict = Verdict::Bad;
        judgement.message = Some(format!(
            "no answer file; write {answer}, or let --bless write it"
        ));
    } else if read::is_machine_code(&case.answer.path()) {
        (judgement.verdict, **detail) = (Verdict::Bad, Detail::default());
        judgement.message = Some(format!(
            "{answer} is a compiled program, not an answer; rename the case"
        ));
    }
    detail.input = Some(Excerpt {
        title: input,
        lines: opening(trial.input)?,
    });
    let game = trial
        .input
        .in_memory()
        .filter(|_| suite.roles.mistakes.is_some())
        .and_then(|input| snake::read(input).ok());
    detail.replay = game
        .filter(|game| game.violation().is_none())
        .and_then(|game| String::from_utf8(game.input()).ok());
    Ok(())
}
