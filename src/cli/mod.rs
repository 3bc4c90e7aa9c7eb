//! The command line: flags, and commands that only wire the other folders together.

mod commands;
mod flags;
mod help;
#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgAction, Args, ColorChoice, CommandFactory, Parser, Subcommand};

use crate::base::cancel;
use crate::base::exit::ExitStatus;
use crate::base::files::paths;
use crate::cli::commands::{import, init, list, merge, run, solve, strengthen, stress, validate};
use crate::exec::{process, toolchain};
use crate::model::note::Note;
use crate::report::terminal::{Console, Stream, log};

/// Judge solutions to contest problems, find counterexamples, and check packages
#[derive(Debug, Parser)]
#[command(name = "casecheck", version, args_conflicts_with_subcommands = true)]
#[command(
    disable_help_flag = true,
    disable_help_subcommand = true,
    disable_version_flag = true,
    max_term_width = 110
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: Shown<run::Arguments>,
    #[arg(short, long, action = ArgAction::HelpShort, hide = true)]
    help: (),
    #[arg(short = 'V', long, action = ArgAction::Version, hide = true)]
    version: (),
}

// A command's arguments, with the flags for the terminal.
#[derive(Debug, Args)]
struct Shown<T: Args> {
    #[command(flatten)]
    arguments: T,
    /// Show only what failed, and the totals
    #[arg(short, long, help_heading = help::TERMINAL, conflicts_with = "verbose")]
    quiet: bool,
    /// Show more; for one case, all that the solution printed
    #[arg(short, long, help_heading = help::TERMINAL)]
    verbose: bool,
    #[command(flatten)]
    colour: Colour,
}

#[derive(Debug, Args)]
struct Colour {
    /// Colour: auto, always or never
    #[arg(long, help_heading = help::TERMINAL, value_name = "WHEN", hide_possible_values = true)]
    color: Option<ColorChoice>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Judge cases (the default)
    #[command(after_help = help::CHECKER)]
    Run(Shown<run::Arguments>),
    /// Show what a run would judge and leave out
    List(Shown<list::Arguments>),
    /// Check the cases themselves: files, answers and strength
    Validate(Shown<validate::Arguments>),
    /// Run a solution on one input, or solve one Snake game
    Solve(Shown<solve::Arguments>),
    /// Search for an input that breaks a solution, and shrink it
    #[command(after_help = help::NOTATION)]
    Stress(Shown<stress::Arguments>),
    /// Find the mistakes that the cases would let pass, and add cases that catch them
    #[command(after_help = help::NOTATION)]
    Strengthen(Shown<strengthen::Arguments>),
    /// Make cases of pasted samples, or of what Competitive Companion sends
    Import(Shown<import::Arguments>),
    /// Write out the bundled Snake corpus
    Init {
        #[command(flatten)]
        arguments: init::Arguments,
        #[command(flatten)]
        colour: Colour,
    },
    /// Join the JSON reports of shards
    Merge(Shown<merge::Arguments>),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

fn definition() -> clap::Command {
    let definition = Cli::command()
        .mut_args(with_home)
        .mut_subcommands(|command| command.mut_args(with_home));
    help::arrange(definition)
}

/// A shell leaves the `~` of `--json=~/report.json` as it is, and those of Windows leave every one.
fn with_home(argument: clap::Arg) -> clap::Arg {
    if argument.get_value_parser().type_id() != TypeId::of::<PathBuf>() {
        return argument;
    }
    argument.value_parser(PathBufValueParser::new().map(|path| paths::with_home(&path)))
}

pub fn main() -> ExitCode {
    if let Some(result) = do_internal_job() {
        return ExitCode::from(u8::from(result.is_err()));
    }
    warn_of_stray_quotes();
    let matches = definition().get_matches();
    refuse_stray_command(&matches);
    let cli = <Cli as clap::FromArgMatches>::from_arg_matches(&matches)
        .unwrap_or_else(|error| error.exit());
    let status = match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(shown) => shown.call(run::run),
        Command::List(shown) => shown.call(list::list),
        Command::Validate(shown) => shown.call(validate::validate),
        Command::Solve(shown) => shown.call(solve::solve),
        Command::Stress(shown) => shown.call(stress::stress),
        Command::Strengthen(shown) => shown.call(strengthen::strengthen),
        Command::Import(shown) => shown.call(import::import),
        Command::Merge(shown) => shown.call(merge::merge),
        Command::Init { arguments, colour } => Shown {
            arguments,
            quiet: false,
            verbose: false,
            colour,
        }
        .call(init::init),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition(), "casecheck", &mut script);
            Console::on(Stream::Output).print_raw(&String::from_utf8_lossy(&script));
            ExitStatus::Passed
        }
    };
    ExitCode::from(status as u8)
}

impl<T: Args> Shown<T> {
    fn call(self, command: fn(&T, Console) -> Result<ExitStatus>) -> ExitStatus {
        match self.colour.color {
            Some(ColorChoice::Always) => anstream::ColorChoice::Always.write_global(),
            Some(ColorChoice::Never) => anstream::ColorChoice::Never.write_global(),
            _ => {}
        }
        let console = Console {
            stream: Stream::Output,
            is_quiet: self.quiet,
            is_verbose: self.verbose,
        };
        log::start_if_asked(console);
        let result = respell_current_folder().and_then(|()| command(&self.arguments, console));
        result.unwrap_or_else(|error| {
            console.error(&format!("{error:#}"));
            if cancel::is_interrupted() {
                ExitStatus::Interrupted
            } else {
                ExitStatus::Broken
            }
        })
    }
}

/// casecheck starts copies of itself, with a hidden first argument that says what for.
fn do_internal_job() -> Option<Result<()>> {
    let mut arguments = std::env::args_os().skip(1);
    match arguments.next()?.to_str()? {
        process::KEEPER_ARGUMENT => Some(process::keep_server().map_err(Into::into)),
        process::LAUNCHER_ARGUMENT => Some(process::serve_launches().map_err(Into::into)),
        toolchain::BACKGROUND_ARGUMENT => Some(toolchain::run_in_background(&arguments.next()?)),
        _ => None,
    }
}

/// cmd.exe hands on single quotes, and a `\"` at the end of a folder takes in the words after it.
/// The error that follows would not name either cause.
fn warn_of_stray_quotes() {
    let is_stray = |word: OsString| {
        let bytes = word.as_encoded_bytes();
        bytes.starts_with(b"'") || memchr::memchr_iter(b'"', bytes).count() % 2 == 1
    };
    if cfg!(windows) && std::env::args_os().any(is_stray) {
        Console::on(Stream::Errors).note(
            &Note::new("stray-quote", "an argument holds a quote").with_help(
                "in cmd.exe, write double quotes, with no backslash before the closing one",
            ),
        );
    }
}

/// A command that is misspelt, or that follows a flag, would otherwise be taken for a missing path.
fn refuse_stray_command(matches: &clap::ArgMatches) {
    let Some(word) = matches
        .get_one::<PathBuf>("paths")
        .filter(|path| !path.exists())
    else {
        return;
    };
    let mut definition = definition();
    let is_meant =
        |name: &&str| strsim::damerau_levenshtein(name, &word.to_string_lossy()) <= name.len() / 5;
    let command = definition
        .get_subcommands()
        .map(clap::Command::get_name)
        .find(is_meant);
    let remedy = if word.as_os_str() == "help" {
        "for help, write `casecheck --help` or `casecheck COMMAND --help`".to_owned()
    } else if let Some(name) = command {
        format!("for the command, put it first: `casecheck {name} …`")
    } else {
        return;
    };
    let message = format!("no such path; {remedy}");
    definition
        .error(clap::error::ErrorKind::InvalidSubcommand, message)
        .exit();
}

/// Windows remembers the current folder as it was typed, and other paths are compared with it.
fn respell_current_folder() -> Result<()> {
    if cfg!(windows) {
        std::env::set_current_dir(paths::as_stored(&std::env::current_dir()?))?;
    }
    Ok(())
}
