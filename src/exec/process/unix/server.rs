//! The runner's handle on a launcher or a fork server. Dropping it ends all that is below it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use super::{family, named_streams, protocol, tree};
use crate::exec::process::execution::{Exit, Status, UsageSample};
use crate::exec::process::launch::{Invocation, KEEPER_ARGUMENT, Launch, Serving};

/// The children of one fork server share its hash seed and address layout, so it is replaced after
/// this many runs.
const FORKS_PER_SERVER: usize = 100;
/// Whatever the runs within one server leave behind goes with it after this many.
const RUNS_WITHIN_SERVER: usize = 10_000;

pub struct Server {
    keeper: Child,
    /// When this is closed, for whatever reason, the keeper ends all that is below it.
    lifeline: Option<PipeWriter>,
    socket: UnixStream,
    /// It runs this when asked for the same again.
    launch: Launch,
    /// Whether a launcher has been sent that yet.
    has_launch: bool,
    /// A launcher has no such count, since it runs anything for ever.
    runs_left: Option<usize>,
}

impl Server {
    /// Starts the server that `launch` asks for, or else a launcher.
    pub fn start(launch: &Launch) -> io::Result<Self> {
        let runs_left = launch.invocation.serving.map(|serving| match serving {
            Serving::ByForking => FORKS_PER_SERVER,
            Serving::Within => RUNS_WITHIN_SERVER,
        });
        let (socket, their_socket) = UnixStream::pair()?;
        let (their_lifeline, lifeline) = io::pipe()?;
        let keeper = Command::new(tree::own_executable()?)
            .arg(KEEPER_ARGUMENT)
            .stdin(OwnedFd::from(their_socket))
            .stdout(their_lifeline)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let server = Self {
            keeper,
            lifeline: Some(lifeline),
            socket,
            launch: launch.clone(),
            has_launch: false,
            runs_left,
        };
        protocol::send_first_launch(&server.socket, launch)?;
        Ok(server)
    }

    pub fn is_fit_for(&self, launch: &Launch) -> bool {
        match self.runs_left {
            Some(_) => without_open_arguments(&self.launch) == without_open_arguments(launch),
            None => {
                launch.invocation.serving.is_none() && launch.isolation() == self.launch.isolation()
            }
        }
    }

    pub fn is_spent(&self) -> bool {
        self.runs_left == Some(0)
    }

    pub fn request(mut self, launch: &Launch, streams: &[File; 3]) -> io::Result<Self> {
        let Invocation {
            arguments,
            open_arguments,
            serving,
            ..
        } = &launch.invocation;
        let body = match serving {
            Some(Serving::ByForking) => words(&arguments[arguments.len() - open_arguments..]),
            Some(Serving::Within) => words(&named_streams::NAMES.map(OsString::from)),
            None if self.has_launch && self.launch == *launch => Vec::new(),
            None => {
                (self.launch, self.has_launch) = (launch.clone(), true);
                serde_json::to_vec(launch)?
            }
        };
        protocol::send_request(&self.socket, &body, streams)?;
        self.runs_left = self.runs_left.map(|left| left - 1);
        Ok(self)
    }

    /// Returns how the program ended, and whether any process may have survived it.
    pub fn reply(&mut self) -> io::Result<(Exit, bool)> {
        let Ok(reply) = protocol::receive_reply(&self.socket) else {
            let lost = Exit {
                status: Status::Lost,
                cpu: None,
                memory: None,
            };
            return Ok((lost, true));
        };
        if reply.status < 0 {
            return Err(io::Error::from_raw_os_error(-reply.status as i32));
        }
        let status = ExitStatus::from_raw(reply.status as i32);
        let signalled = status.signal().map_or(Status::Lost, Status::Signalled);
        let exit = Exit {
            status: status.code().map_or(signalled, Status::Exited),
            cpu: Some(Duration::from_micros(reply.cpu_microseconds as u64)),
            memory: Some(reply.peak_memory as u64),
        };
        Ok((exit, reply.has_survivors))
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// A server that has yet to fork is loading the program. That is neither the program's work nor
    /// its sleep.
    pub fn sample(&self) -> UsageSample {
        match &self.descendants()[..] {
            [] => UsageSample {
                wants_cpu: tree::sample(self.pid().as_slice()).wants_cpu,
                ..UsageSample::default()
            },
            processes => tree::sample(processes),
        }
    }

    /// Lists the processes below the server, which is the keeper's only child while it lives.
    fn descendants(&self) -> Vec<Pid> {
        self.pid().map(family::descendants).unwrap_or_default()
    }

    fn pid(&self) -> Option<Pid> {
        tree::children(Pid::from_child(&self.keeper)).pop()
    }

    pub fn kill_descendants(&self) {
        let descendants = self.descendants();
        family::kill(&descendants);
        // A server that was stopped, or hangs before it forks, would never reply.
        if let Some(server) = self.pid() {
            let _ = kill_process(server, Signal::CONT);
        }
        if descendants.is_empty() && self.is_unresponsive() {
            let _ = self.socket.shutdown(Shutdown::Both);
        }
    }

    fn is_unresponsive(&self) -> bool {
        let mut polled = [PollFd::new(&self.socket, PollFlags::IN)];
        poll(
            &mut polled,
            Some(&Timespec {
                tv_sec: 1,
                tv_nsec: 0,
            }),
        ) == Ok(0)
    }
}

fn without_open_arguments(launch: &Launch) -> Launch {
    let mut launch = launch.clone();
    let own = &mut launch.invocation;
    own.arguments
        .truncate(own.arguments.len() - own.open_arguments);
    launch
}

fn words(words: &[OsString]) -> Vec<u8> {
    let ended = words
        .iter()
        .flat_map(|word| [word.as_encoded_bytes(), b"\0"]);
    ended.flatten().copied().collect()
}

impl Drop for Server {
    fn drop(&mut self) {
        self.lifeline = None;
        // A program may have stopped the keeper.
        let _ = kill_process(Pid::from_child(&self.keeper), Signal::CONT);
        let _ = self.keeper.wait();
    }
}

/// Starts this program again at the lowest priority, for work that may outlive this run.
pub fn detach(arguments: &[&std::ffi::OsStr]) -> io::Result<()> {
    let child = Command::new(std::env::current_exe()?)
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    Ok(rustix::process::setpriority_pgrp(
        Some(Pid::from_child(&child)),
        19,
    )?)
}
