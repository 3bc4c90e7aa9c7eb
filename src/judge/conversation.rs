//! Runs a solution and an interactor against each other.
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

use super::helper;
use super::referee::Referee;
use super::setup::Setup;
use crate::limits::Limits;
use crate::process::Turn;
use crate::process::{self, Execution, RunSpec, Status};
use crate::text::escape;

/// A solution may go on for this long after the interactor has turned it down.
const LAST_WORDS: Duration = Duration::from_millis(200);
/// The interactor may wait this much longer than the solution.
const INTERACTOR_PATIENCE: Duration = Duration::from_secs(3);
const KEPT_REMARKS: usize = 12;
const KEPT_BYTES: usize = 2048;

/// How the interactor is started.
pub struct InteractorCall<'a> {
    pub referee: &'a Referee,
    pub arguments: &'a [String],
    pub folder: &'a Path,
}

pub struct Conversation {
    /// There is none if it was stopped because the interactor had ruled.
    pub solution: Option<Execution>,
    pub interactor: Execution,
    pub interactor_ended_first: bool,
    pub last_lines: Vec<String>,
}

pub fn run(turn: Turn, setup: Setup, folder: &Path, call: InteractorCall) -> Result<Conversation> {
    let transcript = Transcript {
        remarks: Mutex::default(),
        last_heard: Mutex::new(Instant::now()),
    };
    let (solution_input, to_solution) = process::pipe()?;
    let (from_solution, solution_output) = process::pipe()?;
    let (interactor_input, to_interactor) = process::pipe()?;
    let (from_interactor, interactor_output) = process::pipe()?;
    // While these copies are open, the other side cannot see that a program has ended.
    let solution_end = solution_output.try_clone()?;
    let interactor_end = interactor_output.try_clone()?;

    let mut solution_spec = setup.spec(folder, solution_input);
    solution_spec.output = Some(solution_output);
    solution_spec.wall_limit *= turn.crowding;
    solution_spec.last_heard = Some(&transcript.last_heard);
    let limits = Limits {
        time: Limits::HELPER.time.max(setup.limits.time * 2),
        ..Limits::HELPER
    };
    let interactor_spec = RunSpec {
        output: Some(interactor_output),
        wall_limit: solution_spec.wall_limit + INTERACTOR_PATIENCE,
        last_heard: Some(&transcript.last_heard),
        ..helper::spec(
            &call.referee.program,
            call.arguments,
            call.folder,
            limits,
            interactor_input,
        )
    };

    let dismissal = turn.cancel.child();
    let accepted = Status::Exited(call.referee.protocol.accepting_exit());
    std::thread::scope(|scope| {
        let (transcript, dismissal) = (&transcript, &dismissal);
        let relays = [
            scope.spawn(|| transcript.relay(Speaker::Solution, from_solution, to_interactor)),
            scope.spawn(|| transcript.relay(Speaker::Interactor, from_interactor, to_solution)),
        ];
        let (sender, solution_ending) = mpsc::channel();
        scope.spawn(move || {
            let execution = turn.solution.run(solution_spec, dismissal);
            let _ = sender.send((execution, transcript.mark()));
            drop(solution_end);
        });
        let interactor = turn.helper.run(interactor_spec, turn.cancel);
        let interactor_ended = Instant::now();
        drop(interactor_end);

        let has_accepted = interactor.as_ref().is_ok_and(|run| run.status == accepted);
        let patience = if has_accepted {
            Duration::MAX
        } else {
            LAST_WORDS
        };
        let (solution, solution_ended) = solution_ending.recv_timeout(patience).ok().unzip();
        dismissal.request();
        for relay in relays {
            let _ = relay.join();
        }
        Ok(Conversation {
            interactor: call.referee.program.blame_cache(interactor)?,
            solution: solution
                .map(|run| setup.program.blame_cache(run))
                .transpose()?,
            interactor_ended_first: solution_ended.is_none_or(|ended| interactor_ended < ended),
            last_lines: transcript.last_lines(),
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

/// What one side said before the other spoke again.
struct Remark {
    speaker: Speaker,
    bytes: Vec<u8>,
}

struct Transcript {
    remarks: Mutex<VecDeque<Remark>>,
    last_heard: Mutex<Instant>,
}

impl Transcript {
    fn relay(&self, speaker: Speaker, mut from: File, to: File) {
        let mut listener = Some(to);
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            self.add(speaker, &buffer[..length]);
            self.mark();
            // Once the listener has gone, the rest is dropped.
            listener.take_if(|listener| listener.write_all(&buffer[..length]).is_err());
        }
    }

    fn add(&self, speaker: Speaker, said: &[u8]) {
        let mut remarks = self.remarks.lock();
        let earlier = remarks.pop_back_if(|last| last.speaker == speaker);
        let mut bytes = earlier.map(|remark| remark.bytes).unwrap_or_default();
        bytes.extend_from_slice(said);
        bytes.drain(..escape::boundary(&bytes, bytes.len().saturating_sub(KEPT_BYTES)));
        remarks.push_back(Remark { speaker, bytes });
        if remarks.len() > KEPT_REMARKS {
            remarks.pop_front();
        }
    }

    fn mark(&self) -> Instant {
        let now = Instant::now();
        *self.last_heard.lock() = now;
        now
    }

    fn last_lines(&self) -> Vec<String> {
        let mut text = String::new();
        for remark in self.remarks.lock().iter() {
            let name = match remark.speaker {
                Speaker::Solution => "solution   >",
                Speaker::Interactor => "interactor <",
            };
            for line in remark.bytes.lines() {
                text += &format!("{name} {}\n", escape::shortened(line, 120));
            }
        }
        escape::last_lines(text.as_bytes(), KEPT_REMARKS)
    }
}
