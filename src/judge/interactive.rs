//! Rules on a solution that talks to an interactor.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use super::conversation::{self, InteractorCall};
use super::precedence;
use super::referee::Referee;
use super::ruling::{Judgement, Ruling};
use super::setup::Setup;
use super::trial::Trial;
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::{Lane, Worker};

/// The verdict is the first of these: the interactor's own failure, its rejection if it ended
/// first, the solution's failure, and the interactor's verdict. If that is AC, the run's output is
/// the interactor's log.
pub fn judge(
    worker: &mut Worker,
    setup: Setup,
    interactor: &Referee,
    trial: Trial,
) -> Result<Judgement> {
    let solution_folder = setup.prepare_folder(worker)?;
    let folder = worker.clean_folder(Lane::Helper)?;
    let files = interactor.write_files(&folder, trial)?;
    let call = InteractorCall {
        referee: interactor,
        program: &interactor.program_for(trial),
        arguments: &interactor
            .protocol
            .interactor_arguments(&files, trial.rules),
        folder: &folder,
    };
    let mut conversation =
        worker.take_turn(|turn| conversation::run(turn, setup, &solution_folder, call))?;

    let own = conversation
        .interactor
        .as_ref()
        .map(|run| interactor.ruling(run, &files, trial))
        .transpose()?;
    let failure = if conversation.has_overflowed {
        Some(precedence::too_much_output(setup.limits))
    } else {
        conversation
            .solution
            .as_ref()
            .and_then(|run| precedence::failure(run, setup.limits))
    };
    let is_final = |own: &Ruling| match own.verdict {
        // An interactor may well break on a conversation that was cut off.
        Verdict::Je => conversation.interactor_ended_first || !conversation.has_overflowed,
        verdict => verdict == Verdict::Wa && conversation.interactor_ended_first,
    };
    let ruling = match (own, failure, &mut conversation.solution) {
        (Some(own), ..) if is_final(&own) => own,
        (_, Some(failure), _) => failure.into(),
        (Some(own), None, Some(run)) if own.verdict == Verdict::Ac => {
            run.output = read_log(Path::new(&files.output))?;
            own
        }
        (own, None, _) => own.context("the interactor was stopped before it had ruled")?,
    };
    Ok(Judgement {
        conversation: Some(conversation.last_lines),
        ..Judgement::new(ruling, conversation.solution)
    })
}

/// The log is copied, since its folder is emptied before the checker runs there.
fn read_log(path: &Path) -> io::Result<Content> {
    if !path.is_file() {
        return Ok(Content::default());
    }
    Content::collect(File::open(path)?)
}
