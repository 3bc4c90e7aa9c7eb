//! The signals that this program gets, and in plain words those that ended another.

use crate::base::cancel;
use crate::exec::process::execution::Status;

#[rustfmt::skip]
const SIGNALS: [(i32, &str); 13] = [
    (libc::SIGSEGV, "SIGSEGV (segmentation fault): a bad pointer or index, or a stack overflow"),
    (libc::SIGABRT, "SIGABRT (abort): a failed assertion, an uncaught exception or a damaged heap"),
    (libc::SIGFPE, "SIGFPE (arithmetic error): usually a division by zero"),
    (libc::SIGILL, "SIGILL (illegal instruction): often a function without its `return`"),
    (libc::SIGTRAP, "SIGTRAP (trap): often a function without its `return`"),
    (libc::SIGBUS, "SIGBUS (bus error): a bad pointer"),
    (libc::SIGKILL, "SIGKILL (killed): the system may have run out of memory"),
    (libc::SIGTERM, "SIGTERM (terminated)"),
    (libc::SIGINT, "SIGINT (interrupted)"),
    (libc::SIGPIPE, "SIGPIPE (broken pipe): it wrote where nobody reads"),
    (libc::SIGALRM, "SIGALRM (alarm clock)"),
    (libc::SIGXCPU, "SIGXCPU (CPU time used up)"),
    (libc::SIGXFSZ, "SIGXFSZ (file too large)"),
];

/// From now on a signal only raises a flag, so that the work can end its processes and sum up.
pub fn catch_interrupts() -> anyhow::Result<()> {
    // SAFETY: no handler is installed, only the standard ways to treat a signal.
    let is_under_nohup = unsafe {
        // With an inherited "ignore", the end of a child could not be waited for.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN
    };
    // A script's background jobs ignore SIGINT without being asked to, so that is caught anyway.
    ctrlc::set_handler(cancel::interrupt)?;
    if is_under_nohup {
        // SAFETY: as above.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
    Ok(())
}

pub fn describe_status(status: Status) -> String {
    let meaning = |signal| {
        SIGNALS
            .iter()
            .find(|(number, _)| *number == signal)
            .map(|(_, meaning)| *meaning)
    };
    match status {
        Status::Exited(code) => match meaning(code - 128) {
            Some(meaning) => format!("exit code {code}, which from a shell means {meaning}"),
            None if code == 127 => {
                "exit code 127, which from a shell means that a command was not found".to_owned()
            }
            None => format!("exit code {code}"),
        },
        Status::Signalled(signal) => {
            format!(
                "killed by {}",
                meaning(signal).map_or_else(|| format!("signal {signal}"), String::from)
            )
        }
        Status::Lost => "the process that started it was killed".to_owned(),
    }
}
