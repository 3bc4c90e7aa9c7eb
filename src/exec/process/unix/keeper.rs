//! The keeper: a small copy of this program that stands between the runner and one server.
//!
//! It adopts every orphan below it, and ends them all when the server dies or the runner goes away.
//! So nothing outlives a runner that was killed, and the runner need never guess which of its own
//! children, such as a shell's `>(tee log)`, it has started itself.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::{fs, thread};

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitId, WaitIdOptions, WaitOptions, getpid, wait, waitid};

use super::launcher::limited_command;
use super::{family, protocol, sandbox, tree};
use crate::exec::process::launch::LAUNCHER_ARGUMENT;

/// Standard input is the server's socket. Standard output is a pipe to read, which the runner holds
/// open and never writes to.
pub fn keep_server() -> io::Result<()> {
    tree::adopt_orphans();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let launch = protocol::receive_first_launch(&socket)?;
    if let Some((folder, has_shared_memory)) = launch.isolation() {
        sandbox::isolate(folder, has_shared_memory)?;
    }
    let mut command = match launch.invocation.serving {
        Some(_) => limited_command(&launch)?,
        None => {
            let mut command = Command::new(tree::own_executable()?);
            command.arg(LAUNCHER_ARGUMENT);
            command
        }
    };
    let mut lifeline = fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let server = Pid::from_child(&command.stdout(Stdio::null()).spawn()?);

    let (runner_left, ending) = mpsc::channel();
    let server_died = runner_left.clone();
    thread::spawn(move || {
        let _ = io::copy(&mut lifeline, &mut io::sink());
        runner_left.send(())
    });
    thread::spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| waitid(WaitId::Pid(server), options));
        server_died.send(())
    });
    let _ = ending.recv();

    // Each process that dies leaves its own children to this one.
    loop {
        family::kill(&family::descendants(getpid()));
        if retry_on_intr(|| wait(WaitOptions::empty())).is_err() {
            return Ok(());
        }
    }
}
