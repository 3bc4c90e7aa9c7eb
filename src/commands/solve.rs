//! `casecheck solve`.

use std::path::PathBuf;

use anyhow::Result;

use crate::exit::ExitStatus;
use crate::files::{paths, read};
use crate::roles::Study;
use crate::snake;
use crate::ui::{Console, draw};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// One game [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Draw the game
    #[arg(long)]
    trace: bool,
}

pub fn solve(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    match snake::read(&read::argument(&arguments.file)?) {
        Ok(instance) if arguments.trace => console.print(&draw::picture(&instance.trace(), 0)),
        Ok(instance) => console.print(&String::from_utf8_lossy(&instance.answer())),
        Err(fault) => {
            console.error(&format!(
                "{}:{fault}",
                paths::argument_name(&arguments.file)
            ));
            return Ok(ExitStatus::Failed);
        }
    }
    Ok(ExitStatus::Passed)
}
