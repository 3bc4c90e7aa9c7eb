//! The headings of `--help`, and the short help that is shown without a command.

use clap::{Arg, ArgAction, Command};

pub const SOLUTIONS: &str = "Solutions";
pub const CONFINEMENT: &str = "Confinement";
pub const LIMITS: &str = "Limits";
pub const STREAMS: &str = "Input and output";
pub const COMPARING: &str = "Comparing";
pub const PROBLEM: &str = "The problem";
pub const RUNNING: &str = "Running";
pub const OMISSIONS: &str = "What is left out";
pub const REPORTS: &str = "Reports";
pub const TERMINAL: &str = "Terminal";

const EXAMPLES: &str = "\
Examples:
  casecheck tests main.cpp -t 2 -m 256   judge main.cpp on the cases in tests
  casecheck stress a.py --reference b.py --input-format 'n 1..9; a[n] 1..n'
  casecheck problems --junit report.xml  check a package or a repository
`casecheck run --help` lists every flag of a run.
Exit codes: 0 all as expected, 1 a failure, 2 the job could not be done.";

/// The help without a command has only these flags, so that it fits a screen.
const COMMONEST: [&str; 7] = [
    "solution",
    "command",
    "time-limit",
    "memory-limit",
    "tolerance",
    "filter",
    "watch",
];

pub fn arrange(definition: Command) -> Command {
    let help = Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::HelpShort)
        .hide(true);
    let shorten = |flag: Arg| {
        let is_rare = flag
            .get_long()
            .is_some_and(|name| !COMMONEST.contains(&name));
        flag.hide_short_help(is_rare)
    };
    definition
        .mut_subcommands(|command| command.arg(&help))
        .mut_args(shorten)
        .after_help(EXAMPLES)
}
