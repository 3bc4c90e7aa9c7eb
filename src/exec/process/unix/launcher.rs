//! The launcher: a fresh, small copy of this program that starts whatever it is told to.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process_group, setrlimit, waitid,
};

use super::protocol::{self, Reply};
use super::sandbox::Domain;
use super::{rlimits, tree};
use crate::exec::process::launch::Launch;

/// Serves requests until the runner goes away.
pub fn serve_launches() -> io::Result<()> {
    tree::adopt_orphans();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut command = None;
    while let Ok((launch, streams)) = protocol::receive_request(&socket) {
        command = launch
            .map(|launch| limited_command(&launch))
            .transpose()?
            .or(command);
        let reply = run(command.as_mut().ok_or(io::ErrorKind::InvalidData)?, streams);
        let failure = |error: io::Error| Reply {
            status: -i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)),
            ..Reply::default()
        };
        protocol::send_reply(&socket, &reply.unwrap_or_else(failure))?;
    }
    Ok(())
}

/// Returns a command that runs in a process group of its own, confined, and under the limits that
/// the kernel keeps.
pub fn limited_command(launch: &Launch) -> io::Result<Command> {
    let confinement = launch.invocation.confinement.as_ref();
    let domain = confinement
        .map(|own| Domain::new(launch, own))
        .transpose()?;
    let limits = rlimits::for_launch(launch);
    let is_server = launch.invocation.serving.is_some();
    let prepare = move || {
        for &(resource, limit) in &limits {
            // macOS may refuse a stack size; the program then has the default.
            let _ = setrlimit(resource, limit);
        }
        if is_server {
            tree::adopt_orphans();
        }
        domain.as_ref().map_or(Ok(()), Domain::enter)
    };
    let mut command = launch.bare_command();
    command.args(launch.arguments()).process_group(0);
    // SAFETY: `prepare` runs between fork and exec, and only makes system calls. Having it also
    // rules out vfork, after which the child would report this process's peak memory as its own.
    unsafe { command.pre_exec(prepare) };
    Ok(command)
}

fn run(command: &mut Command, [input, output, errors]: [OwnedFd; 3]) -> io::Result<Reply> {
    let child = command.stdin(input).stdout(output).stderr(errors).spawn();
    // The command holds the descriptors until it is given others.
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let pid = Pid::from_child(&child?);
    // Until it is reaped, its id cannot be reused, so the group is surely its own.
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    retry_on_intr(|| waitid(WaitId::Pid(pid), options))?;
    let _ = kill_process_group(pid, Signal::KILL);
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid, and both pointers outlive the
    // call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let microseconds = |time: libc::timeval| {
        (i128::from(time.tv_sec) * 1_000_000 + i128::from(time.tv_usec)) as i64
    };
    let has_survivors = rustix::process::wait(WaitOptions::NOHANG).is_ok();
    Ok(Reply {
        status: status.into(),
        cpu_microseconds: microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
        peak_memory: usage.ru_maxrss * tree::MAXRSS_UNIT,
        has_survivors,
    })
}
