//! Windows. Each run is a job object, which holds the whole tree and does its accounting.

mod job;
mod names;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::OwnedHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use job::JobObject;
pub use names::plain_path;
pub use tempfile::tempfile as nameless_file;

use super::capture::{Capture, CapturedStream};
use super::execution::{Exit, ShellLimit, Status, UsageSample};
use super::launch::Launch;
use crate::base::limits::Limits;

/// The pipes may stay silent and open for this long after their program ended.
const LAST_READ: Duration = Duration::from_secs(1);

/// The stack is fixed when a program is linked, and this is all that one built elsewhere can count
/// on.
pub fn largest_stack() -> u64 {
    1 << 20
}

/// A shell on Windows sets no limits.
pub fn caps_below(_limits: Limits) -> Vec<ShellLimit> {
    Vec::new()
}

/// Whether a program can fork a fresh copy of itself for each run.
pub const CAN_FORK: bool = false;

pub fn can_confine() -> bool {
    false
}

/// The command that runs a shell line, which follows as one more argument.
pub const SHELL: [&str; 4] = ["cmd.exe", "/d", "/s", "/c"];

enum Event {
    Printed(CapturedStream, Vec<u8>),
    Ended(io::Result<i32>),
}

#[derive(Default)]
pub struct Host {
    run: Option<(JobObject, Receiver<Event>)>,
}

impl Host {
    pub fn start(&mut self, launch: &Launch, input: File, output: Option<File>) -> io::Result<()> {
        // Anonymous pipes cannot be polled, so each has a thread.
        let (sender, events) = sync_channel(4);
        let captured = |stream| {
            let (reader, writer) = pipe()?;
            let sender = sender.clone();
            std::thread::spawn(move || forward(reader, stream, &sender));
            io::Result::Ok(writer)
        };
        let mut command = launch.bare_command();
        add_arguments(&mut command, launch.arguments());
        command
            .stdin(input)
            .stdout(output.map_or_else(|| captured(CapturedStream::Output), Ok)?)
            .stderr(captured(CapturedStream::Errors)?);
        let (job, mut child) = JobObject::spawn(command)?;
        std::thread::spawn(move || {
            sender.send(Event::Ended(
                child.wait().map(|status| status.code().unwrap_or(1)),
            ))
        });
        self.run = Some((job, events));
        Ok(())
    }

    /// Takes the program's output until it ends, or for `timeout` at most.
    pub fn wait(&mut self, timeout: Duration, capture: &mut Capture) -> io::Result<Option<Exit>> {
        let Some((job, events)) = &self.run else {
            return Ok(None);
        };
        match events.recv_timeout(timeout) {
            Ok(Event::Printed(stream, bytes)) => capture.add(stream, &bytes).map(|()| None),
            Ok(Event::Ended(code)) => {
                job.terminate();
                let UsageSample { cpu, memory, .. } = job.sample();
                Ok(Some(Exit {
                    status: Status::Exited(code?),
                    cpu: Some(cpu),
                    memory: (memory > 0).then_some(memory),
                }))
            }
            Err(_) => Ok(None),
        }
    }

    pub fn sample(&self) -> UsageSample {
        self.run
            .as_ref()
            .map(|(job, _)| job.sample())
            .unwrap_or_default()
    }

    pub fn kill(&mut self) {
        if let Some((job, _)) = &self.run {
            job.terminate();
        }
    }

    /// Takes what is left in the pipes.
    pub fn finish(&mut self, capture: &mut Capture) -> io::Result<()> {
        let Some((_, events)) = self.run.take() else {
            return Ok(());
        };
        while let Ok(Event::Printed(stream, bytes)) = events.recv_timeout(LAST_READ) {
            capture.add(stream, &bytes)?;
        }
        Ok(())
    }
}

fn forward(mut pipe: File, stream: CapturedStream, sender: &SyncSender<Event>) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        if sender
            .send(Event::Printed(stream, buffer[..length].to_vec()))
            .is_err()
        {
            return;
        }
    }
}

/// Returns the end to read and the end to write.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((
        OwnedHandle::from(reader).into(),
        OwnedHandle::from(writer).into(),
    ))
}

/// Returns what follows [`SHELL`] to run `line` with arguments at its end.
pub fn line_with_arguments(line: &str, arguments: &[String]) -> Vec<OsString> {
    let mut line = line.to_owned();
    for argument in arguments {
        line += &format!(" \"{}\"", argument.replace('"', "\"\""));
    }
    vec![line.into()]
}

/// Few users may make symbolic links, so a file is copied, and a folder is linked if that is allowed.
pub fn link(original: &Path, link: &Path) -> io::Result<()> {
    if original.is_file() {
        return std::fs::copy(original, link).map(drop);
    }
    let _ = std::os::windows::fs::symlink_dir(original, link);
    Ok(())
}

/// The keys that end what is typed at a terminal.
pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";

pub fn is_executable(path: &Path) -> bool {
    path.is_file()
        && ["exe", "com", "bat", "cmd"]
            .contains(&crate::base::files::paths::extension(path).as_str())
}

/// Here it is a file's extension that makes it executable.
pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

fn add_arguments(command: &mut Command, arguments: &[OsString]) {
    match arguments {
        // The shell takes the line as it is, between one pair of quotes.
        [switches @ .., line] if command.get_program() == SHELL[0] && switches == &SHELL[1..] => {
            command
                .args(switches)
                .raw_arg([OsStr::new("\""), line, OsStr::new("\"")].join(OsStr::new("")))
        }
        _ => command.args(arguments),
    };
}

/// From now on Ctrl-C only raises a flag, so that the work can end its processes and sum up.
pub fn catch_interrupts() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(crate::base::cancel::interrupt)?)
}

pub fn describe_status(status: Status) -> String {
    let Status::Exited(code) = status else {
        return format!("{status:?}");
    };
    let meaning = match code as u32 {
        0xc000_0005 => "access violation: a bad pointer or index",
        0xc000_00fd => "stack overflow",
        0xc000_0094 => "division by zero",
        0xc000_001d => "illegal instruction: often a function without its `return`",
        0xc000_0374 => "a damaged heap",
        0xc000_0409 => "abort: a failed assertion or an uncaught exception",
        0xc000_0135 => "a DLL that it needs was not found",
        _ => return format!("exit code {code}"),
    };
    format!("exit code {code:#X} ({meaning})")
}

/// Starts this program again at the lowest priority, for work that may outlive this run.
pub fn detach(_arguments: &[&OsStr]) -> io::Result<()> {
    // A child would inherit this process's own pipes, and keep whoever reads them waiting.
    Err(io::ErrorKind::Unsupported.into())
}

/// Windows needs no keeper, since a job ends with its last handle.
pub fn keep_server() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Windows needs no launcher.
pub fn serve_launches() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Owners are not looked up on Windows, where a user's temporary folder is not shared.
pub fn is_own(_path: &Path) -> bool {
    true
}

/// Removing a folder already overrides the read-only mark.
pub fn unlock_tree(_folder: &Path) {}

/// Whether a file that a program has had can serve another. Nothing here tells what it did to it.
pub fn is_as_new(_file: &File) -> bool {
    false
}
