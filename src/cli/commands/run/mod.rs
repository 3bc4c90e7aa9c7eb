//! `casecheck run`, the main job.

mod arguments;
mod judging;
mod session;
mod watch;

use anyhow::Result;

pub use arguments::Arguments;
use session::RunSession;

use crate::base::cancel::Cancel;
use crate::base::exit::ExitStatus;
use crate::exec::process;
use crate::report::terminal::Console;

pub fn run(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let mut session = RunSession::open(arguments, console)?;
    process::catch_interrupts()?;
    if arguments.watch {
        return watch::watch(&mut session);
    }
    let status = session.run_once(Cancel::default(), |_| {})?;
    Ok(status.unwrap_or(ExitStatus::Interrupted))
}
