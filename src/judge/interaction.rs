//! Runs a solution against an interactor.
//!
//! All that they say passes through two relay threads. That records the conversation, spares both
//! sides SIGPIPE, and lets neither see the other's end before it has been noted, so that "who ended
//! first" is reliable.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;
use bstr::ByteSlice;
use parking_lot::Mutex;

use super::checker::{self, Papers};
use super::{Judge, Judgement, Trial, precedence};
use crate::config::ProtocolName;
use crate::content::{Content, Form};
use crate::limits::Limits;
use crate::process::{self, Execution, Lane, RunSpec, Stop, Turn, Worker};
use crate::text::escape;
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// How long a solution may go on after the interactor has turned it down.
const LAST_WORDS: Duration = Duration::from_millis(200);
/// How much longer than the solution the interactor may wait.
const INTERACTOR_PATIENCE: Duration = Duration::from_secs(3);
const KEPT_TURNS: usize = 12;
const KEPT_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

struct Conversation {
    turns: Mutex<VecDeque<(Speaker, Vec<u8>)>>,
    last_heard: Mutex<Instant>,
}

impl Conversation {
    fn relay(&self, speaker: Speaker, mut from: File, to: File) {
        let mut to = Some(to);
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let mut turns = self.turns.lock();
            let mut said = turns
                .pop_back_if(|(last, _)| *last == speaker)
                .map(|(_, said)| said)
                .unwrap_or_default();
            said.extend_from_slice(&buffer[..length]);
            said.drain(..escape::boundary(&said, said.len().saturating_sub(KEPT_BYTES)));
            turns.push_back((speaker, said));
            if turns.len() > KEPT_TURNS {
                turns.pop_front();
            }
            drop(turns);
            self.mark();
            // Once the listener has gone, the rest is dropped.
            to.take_if(|to| to.write_all(&buffer[..length]).is_err());
        }
    }

    fn mark(&self) -> Instant {
        let now = Instant::now();
        *self.last_heard.lock() = now;
        now
    }

    fn ending(self) -> Vec<String> {
        let turns = self.turns.into_inner();
        let lines = turns.iter().flat_map(|(speaker, said)| {
            let name = if *speaker == Speaker::Solution {
                "solution   >"
            } else {
                "interactor <"
            };
            said.lines()
                .map(move |line| format!("{name} {}", escape::shortened(line, 120)))
        });
        escape::last_lines(lines.collect::<Vec<_>>().join("\n").as_bytes(), KEPT_TURNS)
    }
}

struct Encounter {
    /// Nothing if it was stopped because the interactor had ruled.
    solution: Option<Execution>,
    interactor: Execution,
    interactor_ended_first: bool,
    ending: Vec<String>,
}

impl Judge<'_> {
    pub(super) fn interact(
        &self,
        worker: &mut Worker,
        program: &Program,
        interactor: &Program,
        trial: &Trial,
    ) -> Result<Judgement> {
        let folder = worker.clean_folder(Lane::Helper)?;
        let no_answer = Content::default();
        let answer = trial.answer.unwrap_or(&no_answer);
        let papers = Papers::write(&folder, self.suite, trial, answer)?;
        let log = papers.output.clone();
        let arguments = match self.suite.protocol.unwrap_or_default() {
            ProtocolName::Kattis => [
                vec![papers.input, papers.answer, papers.feedback],
                trial.rules.checker_arguments.clone(),
            ]
            .concat(),
            _ => [papers.input, papers.output]
                .into_iter()
                .chain(trial.answer.map(|_| papers.answer))
                .collect(),
        };
        let mut encounter = {
            let scratch = worker.clean_folder(Lane::Solution)?;
            worker.take_turn(|turn| {
                self.converse(
                    turn,
                    &scratch,
                    (program, trial),
                    (interactor, arguments, &folder),
                )
            })?
        };

        let ruling = checker::ruling(
            "interactor",
            Some(self.suite.protocol.unwrap_or_default()),
            &encounter.interactor,
            &folder,
        )?;
        let failure = encounter
            .solution
            .as_ref()
            .and_then(|run| precedence::failure(run, self.limits));
        let interactor_decides = ruling.verdict == Verdict::Je
            || (ruling.verdict == Verdict::Wa && encounter.interactor_ended_first);
        let mut judgement = match failure.filter(|_| !interactor_decides) {
            Some((verdict, message)) => Judgement::new(verdict, message),
            None if ruling.verdict == Verdict::Ac && self.referees.has_checker() => {
                let log = if Path::new(&log).is_file() {
                    Content::File(log.into()).copy(Form::Raw)?
                } else {
                    Content::default()
                };
                self.referees
                    .rule(worker, self.suite, trial, answer, &log)?
            }
            None => ruling.into(),
        };
        if let Some(detail) = &mut judgement.detail {
            if encounter
                .solution
                .as_ref()
                .is_some_and(|run| matches!(run.stop, Some(Stop::Wall { .. })))
            {
                detail
                    .hints
                    .push("both sides were waiting: flush the output after each query, and read each reply".to_owned());
            }
            detail.add("conversation", encounter.ending.clone());
        }
        if let Some(run) = &mut encounter.solution {
            let ending = Content::Memory(encounter.ending.join("\n").into());
            judgement.streams =
                self.streams(&ending, || run.all_errors.take().unwrap_or_default())?;
            self.annotate(&mut judgement, program, run);
        }
        Ok(judgement)
    }

    fn converse(
        &self,
        Turn {
            solution,
            helper,
            cancel,
            crowding,
        }: Turn,
        scratch: &Path,
        (program, trial): (&Program, &Trial),
        (interactor, arguments, folder): (&Program, Vec<String>, &Path),
    ) -> Result<Encounter> {
        let conversation = Conversation {
            turns: Mutex::default(),
            last_heard: Mutex::new(Instant::now()),
        };
        let [
            (solution_input, to_solution),
            (from_solution, solution_output),
        ] = [process::pipe()?, process::pipe()?];
        let [
            (interactor_input, to_interactor),
            (from_interactor, interactor_output),
        ] = [process::pipe()?, process::pipe()?];
        let (solution_voice, interactor_voice) =
            (solution_output.try_clone()?, interactor_output.try_clone()?);

        let mut invocation = program.invocation(self.limits);
        invocation
            .arguments
            .extend(trial.rules.solution_arguments.iter().map(Into::into));
        let mut solution_job = RunSpec::new(
            &program.name,
            invocation,
            program.folder.as_deref().unwrap_or(scratch),
            self.limits,
            solution_input,
        );
        (solution_job.output, solution_job.kept_errors) =
            (Some(solution_output), self.kept_errors());
        (solution_job.wall_limit, solution_job.last_heard) = (
            solution_job.wall_limit * crowding,
            Some(&conversation.last_heard),
        );
        let limits = Limits {
            time: Limits::HELPER.time.max(self.limits.time * 2),
            ..Limits::HELPER
        };
        let mut invocation = interactor.invocation(limits);
        invocation
            .arguments
            .extend(arguments.into_iter().map(Into::into));
        let interactor_job = RunSpec {
            output: Some(interactor_output),
            wall_limit: solution_job.wall_limit + INTERACTOR_PATIENCE,
            last_heard: Some(&conversation.last_heard),
            ..RunSpec::new(
                &interactor.name,
                invocation,
                folder,
                limits,
                interactor_input,
            )
        };

        let dismissal = cancel.child();
        let accepted = process::Status::Exited(
            if self.suite.protocol.unwrap_or_default() == ProtocolName::Kattis {
                42
            } else {
                0
            },
        );
        let (solution, interactor_run, interactor_ended) = std::thread::scope(|scope| {
            let (conversation, dismissal) = (&conversation, &dismissal);
            scope.spawn(|| conversation.relay(Speaker::Solution, from_solution, to_interactor));
            scope.spawn(|| conversation.relay(Speaker::Interactor, from_interactor, to_solution));
            let (sender, ended) = mpsc::channel();
            scope.spawn(move || {
                let run = solution.run(solution_job, dismissal);
                let _ = sender.send((run, conversation.mark()));
                drop(solution_voice);
            });
            let run = helper.run(interactor_job, cancel);
            let run_ended = Instant::now();
            drop(interactor_voice);
            let has_accepted = run.as_ref().is_ok_and(|run| run.status == accepted);
            let solution = ended
                .recv_timeout(if has_accepted {
                    Duration::MAX
                } else {
                    LAST_WORDS
                })
                .ok();
            dismissal.request();
            (solution, run, run_ended)
        });
        let interactor_ended_first = solution
            .as_ref()
            .is_none_or(|&(_, ended)| interactor_ended < ended);
        Ok(Encounter {
            interactor: interactor_run?,
            solution: solution.map(|(run, _)| run).transpose()?,
            interactor_ended_first,
            ending: conversation.ending(),
        })
    }
}
