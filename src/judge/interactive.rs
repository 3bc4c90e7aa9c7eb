//! Rules on a solution that talks to an interactor.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;

use super::conversation::{self, InteractorCall};
use super::precedence;
use super::referee::{Referee, Referees};
use super::ruling::Judgement;
use super::setup::Setup;
use super::trial::Trial;
use crate::content::Content;
use crate::process::{Lane, Worker};
use crate::verdict::Verdict;

/// The verdict is the first of these: the interactor's own failure, its rejection if it ended
/// first, the solution's failure, and the verdict of the checker or else of the interactor.
pub fn judge(
    worker: &mut Worker,
    setup: Setup,
    referees: &Referees,
    interactor: &Referee,
    trial: Trial,
) -> Result<Judgement> {
    let solution_folder = setup.prepare_folder(worker)?;
    let folder = worker.clean_folder(Lane::Helper)?;
    let files = interactor.write_files(&folder, trial)?;
    let call = InteractorCall {
        referee: interactor,
        arguments: &interactor
            .protocol
            .interactor_arguments(&files, trial.rules),
        folder: &folder,
    };
    let mut conversation =
        worker.take_turn(|turn| conversation::run(turn, setup, &solution_folder, call))?;

    let own = interactor.ruling(&conversation.interactor, &folder)?;
    let is_final = own.verdict == Verdict::Je
        || (own.verdict == Verdict::Wa && conversation.interactor_ended_first);
    let failure = conversation
        .solution
        .as_ref()
        .and_then(|run| precedence::failure(run, setup.limits));
    let ruling = match (failure, &mut conversation.solution) {
        _ if is_final => own,
        (Some(failure), _) => failure.into(),
        (None, Some(run)) if own.verdict == Verdict::Ac && referees.checker.is_some() => {
            run.output = read_log(Path::new(&files.output))?;
            referees.check(worker, trial, &run.output)?
        }
        (None, _) => own,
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
