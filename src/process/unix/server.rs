//! The runner's handle on a launcher or a fork server. Dropping it ends all that is below it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, waitpid,
};

use super::launcher::limited_command;
use super::{protocol, tree};
use crate::process::execution::{Exit, Status};
use crate::process::launch::{LAUNCHER_ARGUMENT, Launch};

/// This process started these children on purpose. Any other child is an adopted orphan.
static OWN_CHILDREN: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

/// The children of one fork server share its hash seed and address layout, so it is replaced after
/// this many runs.
const FORKS_PER_SERVER: usize = 100;

pub struct Server {
    child: Child,
    socket: UnixStream,
    /// It runs this when asked for the same again.
    launch: Option<Launch>,
    /// A launcher has no such count, since it runs anything for ever.
    forks_left: Option<usize>,
}

pub struct Response {
    pub exit: io::Result<Exit>,
    pub has_survivors: bool,
}

impl Server {
    pub fn launcher() -> io::Result<Self> {
        let mut command = Command::new(tree::own_executable()?);
        command.arg(LAUNCHER_ARGUMENT).process_group(0);
        Self::start(command, None)
    }

    pub fn forking(launch: &Launch) -> io::Result<Self> {
        Self::start(limited_command(launch), Some(launch))
    }

    fn start(mut command: Command, launch: Option<&Launch>) -> io::Result<Self> {
        tree::adopt_orphans();
        let (socket, theirs) = UnixStream::pair()?;
        let child = spawn_own(command.stdin(OwnedFd::from(theirs)))?;
        Ok(Self {
            child,
            socket,
            launch: launch.cloned(),
            forks_left: launch.map(|_| FORKS_PER_SERVER),
        })
    }

    pub fn is_fit_for(&self, launch: &Launch) -> bool {
        self.forks_left
            .is_none_or(|left| left > 0 && self.launch.as_ref() == Some(launch))
    }

    pub fn request(mut self, launch: &Launch, streams: &[File; 3]) -> io::Result<Self> {
        let is_new = self.launch.as_ref() != Some(launch);
        protocol::send_request(&self.socket, is_new.then_some(launch), streams)?;
        if is_new {
            self.launch = Some(launch.clone());
        }
        self.forks_left = self.forks_left.map(|left| left - 1);
        Ok(self)
    }

    pub fn reply(&mut self) -> Response {
        let Ok(reply) = protocol::receive_reply(&self.socket) else {
            return Response {
                exit: Ok(Exit {
                    status: Status::Lost,
                    cpu: None,
                    memory: None,
                }),
                has_survivors: true,
            };
        };
        if reply.status < 0 {
            return Response {
                exit: Err(io::Error::from_raw_os_error(-reply.status as i32)),
                has_survivors: false,
            };
        }
        let status = ExitStatus::from_raw(reply.status as i32);
        let status = status
            .code()
            .map(Status::Exited)
            .or(status.signal().map(Status::Signalled))
            .unwrap_or(Status::Lost);
        let exit = Exit {
            status,
            cpu: Some(Duration::from_micros(reply.cpu_microseconds as u64)),
            memory: Some(reply.peak_memory as u64),
        };
        Response {
            exit: Ok(exit),
            has_survivors: reply.has_survivors,
        }
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn descendants(&self) -> Vec<Pid> {
        descendants(Pid::from_child(&self.child))
    }

    pub fn kill_descendants(&self) {
        let descendants = self.descendants();
        let server = Pid::from_child(&self.child);
        descendants.iter().for_each(|&pid| kill(pid));
        // A server that was stopped, or hangs before it forks, would never reply.
        let _ = kill_process(server, Signal::CONT);
        if descendants.is_empty() && self.is_unresponsive() {
            kill(server);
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

impl Drop for Server {
    fn drop(&mut self) {
        self.descendants().into_iter().for_each(kill);
        let _ = self.child.kill();
        let mut own = OWN_CHILDREN.lock();
        let _ = self.child.wait();
        own.remove(&(self.child.id() as i32));
        // Its orphans are this process's children now, as each one's own children become in turn.
        loop {
            let mut orphans = tree::children(getpid());
            orphans.retain(|pid| !own.contains(&pid.as_raw_pid()));
            orphans.retain(|&pid| kill_process(pid, Signal::KILL).is_ok());
            if orphans.is_empty() {
                return;
            }
            orphans.iter().for_each(|&pid| kill(pid));
            orphans
                .iter()
                .for_each(|&pid| _ = waitpid(Some(pid), WaitOptions::empty()));
        }
    }
}

/// Starts this program again at the lowest priority, for work that may outlive this run.
pub fn detach(arguments: &[&std::ffi::OsStr]) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    let child = spawn_own(
        command
            .args(arguments)
            .stdin(Stdio::null())
            .process_group(0),
    )?;
    Ok(rustix::process::setpriority_pgrp(
        Some(Pid::from_child(&child)),
        19,
    )?)
}

fn spawn_own(command: &mut Command) -> io::Result<Child> {
    let mut own = OWN_CHILDREN.lock();
    let child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    own.insert(child.id() as i32);
    Ok(child)
}

fn descendants(root: Pid) -> Vec<Pid> {
    let mut found = tree::children(root);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(tree::children(pid));
        next += 1;
    }
    found
}

/// Kills the group that it leads too, if any, which catches children born since the tree was
/// listed.
fn kill(pid: Pid) {
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
}
