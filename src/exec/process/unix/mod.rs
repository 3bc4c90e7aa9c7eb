//! Unix. Programs are children of a small server, never of this process.
//!
//! A child's peak memory starts at its parent's size, so the parent must be small. On Linux the
//! server also adopts orphans, so that a program's whole tree can be found below it.

mod family;
mod keeper;
mod launcher;
mod named_streams;
mod protocol;
mod rlimits;
#[cfg_attr(target_os = "macos", path = "no_sandbox.rs")]
mod sandbox;
mod server;
mod signals;
#[cfg(target_os = "linux")]
mod syscalls;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod tree;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use keeper::keep_server;
pub use launcher::serve_launches;
pub use rlimits::{caps_below, largest_stack};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_getfl};
pub use sandbox::can_confine;
use server::Server;
pub use server::detach;
pub use signals::{catch_interrupts, describe_status};
pub use tree::nameless_file;

use super::capture::{Capture, CapturedStream};
use super::execution::{Exit, UsageSample};
use super::launch::{Launch, Serving};

/// Whether a program can fork a fresh copy of itself for each run.
pub const CAN_FORK: bool = cfg!(target_os = "linux");

/// The command that runs a shell line, which follows as one more argument.
pub const SHELL: [&str; 2] = ["/bin/sh", "-c"];

/// A pipe is read for this long after its program ended, in case a survivor keeps writing to it.
const LAST_READ: Duration = Duration::from_secs(1);

/// A search takes turns among a generator, validators and a checker, so their servers are all kept.
const MOST_IDLE_SERVERS: usize = 5;

#[derive(Default)]
pub struct Host {
    /// The server of the current run, or of the last.
    server: Option<Server>,
    /// The one that has been idle longest comes first.
    idle: Vec<Server>,
    pipes: Vec<(CapturedStream, File)>,
    /// The program's streams are held until it has ended, so that the pipes' closing wakes nobody.
    held: Vec<File>,
    buffer: Vec<u8>,
    /// Whether this run has filled a pipe, which was then given more room.
    is_widened: bool,
}

impl Host {
    pub fn start(&mut self, launch: &Launch, input: File, output: Option<File>) -> io::Result<()> {
        self.buffer.resize(1 << 16, 0);
        self.is_widened = false;
        let first_captured = if output.is_some() { 2 } else { 1 };
        let streams = if launch.invocation.serving == Some(Serving::Within) {
            let [input, output, errors] = named_streams::make(launch.folder.as_ref(), input)?;
            self.pipes
                .push((CapturedStream::Output, output.try_clone()?));
            self.pipes
                .push((CapturedStream::Errors, errors.try_clone()?));
            [input, output, errors]
        } else {
            let output = output.map_or_else(|| self.capturing_pipe(CapturedStream::Output), Ok)?;
            [input, output, self.capturing_pipe(CapturedStream::Errors)?]
        };
        self.idle
            .extend(self.server.take().filter(|last| !last.is_spent()));
        let fit = self.idle.iter().rposition(|idle| idle.is_fit_for(launch));
        let kept = fit.map(|place| self.idle.remove(place));
        self.idle
            .drain(..self.idle.len().saturating_sub(MOST_IDLE_SERVERS));
        // A server that died while idle shows by refusing the request.
        self.server = Some(
            match kept.and_then(|server| server.request(launch, &streams).ok()) {
                Some(server) => server,
                None => Server::start(launch)?.request(launch, &streams)?,
            },
        );
        // In a conversation, the other end of each pipe must notice when the program closes it.
        self.held.extend(streams.into_iter().skip(first_captured));
        Ok(())
    }

    /// Reads the program's output until it ends, or for `timeout` at most.
    pub fn wait(&mut self, timeout: Duration, capture: &mut Capture) -> io::Result<Option<Exit>> {
        if !self.pump(Some(timeout), capture)?.has_reply {
            return Ok(None);
        }
        let Some(server) = &mut self.server else {
            return Ok(None);
        };
        let (exit, has_survivors) = server.reply()?;
        if has_survivors {
            self.server = None;
        }
        Ok(Some(exit))
    }

    pub fn sample(&self) -> UsageSample {
        self.server.as_ref().map(Server::sample).unwrap_or_default()
    }

    pub fn kill(&mut self) {
        if let Some(server) = &self.server {
            server.kill_descendants();
        }
    }

    /// Takes what is left in the pipes. Everything that the program wrote is there by now.
    pub fn finish(&mut self, capture: &mut Capture) -> io::Result<()> {
        let deadline = Instant::now() + LAST_READ;
        while self.pump(None, capture)?.has_read && Instant::now() < deadline {}
        self.pipes.clear();
        self.held.clear();
        Ok(())
    }

    /// Returns the end to write of a pipe whose other end is read into the capture.
    fn capturing_pipe(&mut self, stream: CapturedStream) -> io::Result<File> {
        let (reader, writer) = pipe()?;
        self.pipes.push((stream, reader));
        Ok(writer)
    }

    /// Reads once from each pipe that has data. With a timeout, also waits for the server's reply.
    fn pump(&mut self, timeout: Option<Duration>, capture: &mut Capture) -> io::Result<Pumped> {
        let server = timeout.and(self.server.as_ref()).map(Server::as_fd);
        let descriptors = self
            .pipes
            .iter()
            .map(|(_, pipe)| pipe.as_fd())
            .chain(server);
        let mut polled: Vec<_> = descriptors
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        let timeout = Timespec::try_from(timeout.unwrap_or_default()).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
        let ready: Vec<_> = polled
            .iter()
            .map(|polled| !polled.revents().is_empty())
            .collect();
        let mut has_read = false;
        for ((stream, pipe), _) in self
            .pipes
            .iter_mut()
            .zip(&ready)
            .filter(|(_, ready)| **ready)
        {
            let length = pipe.read(&mut self.buffer)?;
            if length == self.buffer.len() && !std::mem::replace(&mut self.is_widened, true) {
                tree::widen(pipe);
            }
            capture.add(*stream, &self.buffer[..length])?;
            has_read |= length > 0;
        }
        Ok(Pumped {
            has_read,
            has_reply: ready.get(self.pipes.len()) == Some(&true),
        })
    }
}

struct Pumped {
    has_read: bool,
    has_reply: bool,
}

/// Whether a file that a program has had can serve another. The program may have set it to append.
pub fn is_as_new(file: &File) -> bool {
    fcntl_getfl(file).is_ok_and(|flags| !flags.intersects(OFlags::APPEND | OFlags::NONBLOCK))
}

/// Returns the end to read and the end to write.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// Returns what follows [`SHELL`] to run `line` with arguments. They go at its end, unless it says
/// where it wants them.
pub fn line_with_arguments(line: &str, arguments: &[String]) -> Vec<OsString> {
    let places_them = ["$@", "$*"].iter().any(|mark| line.contains(mark));
    let ending = if places_them { "" } else { " \"$@\"" };
    let mut words = vec![format!("{line}{ending}").into(), "sh".into()];
    words.extend(arguments.iter().map(OsString::from));
    words
}

/// Returns a path to the same file that any program can take as an argument. Here they all can.
pub fn plain_path(path: &Path) -> PathBuf {
    path.to_owned()
}

pub fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// The keys that end what is typed at a terminal.
pub const END_OF_INPUT: &str = "Ctrl-D";

pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755))
}

/// Whether a file belongs to the user who runs this program.
pub fn is_own(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|file| file.uid() == rustix::process::geteuid().as_raw())
}

/// Gives the owner full access to a folder and to those below it, so that they can be removed.
pub fn unlock_tree(folder: &Path) {
    let _ = std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700));
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .for_each(|entry| unlock_tree(&entry.path()));
}
