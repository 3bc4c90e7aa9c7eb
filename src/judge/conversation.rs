//! Runs a solution and an interactor against each other.
//!
//! All that they say passes through two relay threads. That records the conversation, spares both
//! sides SIGPIPE, and lets neither see the other's end before it has been noted, so that "who ended
//! first" is reliable.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::helper;
use super::referee::Referee;
use super::relay::Relay;
use super::setup::Setup;
use crate::base::cancel::Cancelled;
use crate::base::limits::Limits;
use crate::exec::process::{self, Execution, RunSpec, Status, Turn};
use crate::exec::toolchain::Program;

/// One side may go on for this long after the other has settled the verdict.
const LAST_WORDS: Duration = Duration::from_millis(200);
/// The interactor may wait this much longer than the solution.
const INTERACTOR_PATIENCE: Duration = Duration::from_secs(3);

/// How the interactor is started.
pub struct InteractorCall<'a> {
    pub referee: &'a Referee,
    pub program: &'a Program,
    pub arguments: &'a [String],
    pub folder: &'a Path,
}

pub struct Conversation {
    /// `None` if it was stopped because the interactor had ruled.
    pub solution: Option<Execution>,
    /// `None` if it was stopped while it was working through the queries of a solution that had
    /// been stopped.
    pub interactor: Option<Execution>,
    pub interactor_ended_first: bool,
    /// Whether the solution said more than the output limit.
    pub has_overflowed: bool,
    pub last_lines: Vec<String>,
}

pub fn run(turn: Turn, setup: Setup, folder: &Path, call: InteractorCall) -> Result<Conversation> {
    call.program.bring_files(call.folder)?;
    let relay = Relay::new(setup.limits.output);
    let (solution_input, to_solution) = process::pipe()?;
    let (from_solution, solution_output) = process::pipe()?;
    let (interactor_input, to_interactor) = process::pipe()?;
    let (from_interactor, interactor_output) = process::pipe()?;
    // While this copy is open, the interactor cannot see that the solution has ended.
    let solution_end = solution_output.try_clone()?;
    let (interactor_end, end_of_interactor) = mpsc::channel::<()>();

    let mut solution_spec = setup.spec(folder, solution_input);
    solution_spec.output = Some(solution_output);
    solution_spec.wall_limit *= turn.crowding;
    solution_spec.last_heard = Some(&relay.last_heard);
    let limits = Limits {
        time: call.referee.limits.time.max(setup.limits.time * 2),
        ..call.referee.limits
    };
    let interactor_spec = RunSpec {
        output: Some(interactor_output),
        wall_limit: solution_spec.wall_limit + INTERACTOR_PATIENCE,
        last_heard: Some(&relay.last_heard),
        ..helper::spec(
            call.program,
            call.arguments,
            call.folder,
            limits,
            interactor_input,
        )
    };

    let solution_dismissal = turn.cancel.child();
    let interactor_dismissal = turn.cancel.child();
    // An interactor that gives points may have accepted, so the solution's own end must count.
    let protocol = call.referee.protocol;
    let mut accepting = protocol.scoring_exits(&[], true);
    accepting.push(protocol.accepting_exit());
    let accepting: Vec<_> = accepting
        .into_iter()
        .map(|code| Some(Status::Exited(code)))
        .collect();
    std::thread::scope(|scope| {
        let relays = [
            scope.spawn(|| {
                relay.pass_on_solution(from_solution, to_interactor, &solution_dismissal)
            }),
            // The solution sees the end of its input once the interactor has ended, or has only closed its output.
            scope.spawn(|| {
                let ending = end_of_interactor;
                let _open = relay.pass_on_interactor(from_interactor, to_solution);
                let _ = ending.recv_timeout(LAST_WORDS);
            }),
        ];
        let (relay, solution_dismissal, interactor_dismissal) =
            (&relay, &solution_dismissal, &interactor_dismissal);
        let (solution_sender, solution_ending) = mpsc::channel();
        let (interactor_sender, interactor_ending) = mpsc::channel::<()>();
        scope.spawn(move || {
            let execution = turn.solution.run(solution_spec, solution_dismissal);
            let was_stopped = relay.overflowed_at().is_some()
                || execution.as_ref().is_ok_and(|run| run.stop.is_some());
            relay.mark();
            let ended = Instant::now();
            let _ = solution_sender.send((execution, ended));
            drop(solution_end);
            while was_stopped
                && interactor_ending.recv_timeout(LAST_WORDS) == Err(RecvTimeoutError::Timeout)
            {
                if relay.is_interactor_behind(ended + LAST_WORDS) {
                    interactor_dismissal.request();
                }
            }
        });
        let interactor = turn.helper.run(interactor_spec, interactor_dismissal);
        let interactor_ended = Instant::now();
        drop((interactor_end, interactor_sender));

        let has_accepted = interactor
            .as_ref()
            .is_ok_and(|run| accepting.contains(&Some(run.status)));
        let patience = if has_accepted {
            Duration::MAX
        } else {
            LAST_WORDS
        };
        let (solution, solution_ended) = solution_ending.recv_timeout(patience).ok().unzip();
        solution_dismissal.request();
        for relay in relays {
            let _ = relay.join();
        }

        let overflowed = relay.overflowed_at();
        let finished = |program: &Program, run: Option<Result<Execution>>| match run {
            Some(Err(error)) if error.is::<Cancelled>() && !turn.cancel.is_requested() => Ok(None),
            run => run.map(|run| program.blame_cache(run)).transpose(),
        };
        Ok(Conversation {
            interactor: finished(call.program, Some(interactor))?,
            solution: finished(setup.program, solution)?,
            interactor_ended_first: overflowed
                .into_iter()
                .chain(solution_ended)
                .all(|ended| interactor_ended < ended),
            has_overflowed: overflowed.is_some(),
            last_lines: relay.last_lines(),
        })
    })
}
