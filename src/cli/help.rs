//! Which flags the help of each command lists, and under which headings. A flag that it leaves out
//! is still accepted.

use clap::{Arg, ArgAction, Command};

const EXAMPLES: &str = "\
Examples:
  casecheck tests main.cpp -t 2 -m 256   judge main.cpp on the cases in tests
  casecheck stress a.py --reference b.py --input-format 'n 1..9; a[n] 1..n'
  casecheck problems --junit report.xml  check a package or a repository
`casecheck run --help` lists every flag of a run.
Exit codes: 0 all as expected, 1 a failure, 2 the job could not be done.";

/// A flag that is in none of these groups is its command's own, and is listed first.
const GROUPS: [(&str, &str); 10] = [
    ("Solutions", "solution command flags grader sanitize cold"),
    ("Confinement", "confine read"),
    ("Limits", "time-limit memory-limit output-limit"),
    ("Input and output", "input-file output-file raw-input"),
    (
        "Comparing",
        "compare ignore-case tolerance abs-tolerance rel-tolerance checker interactor protocol",
    ),
    (
        "The problem",
        "reference input-format generator validator problem",
    ),
    (
        "Running",
        "filter skip watch fail-fast lazy reuse bless shard jobs",
    ),
    ("What is left out", "allow strict"),
    ("Reports", "json junit html baseline"),
    ("Terminal", "quiet verbose color"),
];

/// The help without a command has only these flags, so that it fits a screen.
const COMMONEST: &str = "solution command time-limit memory-limit tolerance filter watch";

/// These commands have flags for all the settings, and make no use of the ones that are named here.
const UNUSED: [(&str, &str); 5] = [
    ("run", "validator"),
    ("validate", "generator"),
    (
        "solve",
        "cold compare ignore-case tolerance abs-tolerance rel-tolerance checker interactor protocol \
         reference input-format generator validator problem allow",
    ),
    ("init", "quiet verbose"),
    ("completions", "quiet verbose color"),
];

pub fn arrange(definition: Command) -> Command {
    // Each command gets its own copy of the shared flags, so that it can show what the top hides.
    let shared = definition
        .get_arguments()
        .filter(|flag| flag.is_global_set());
    let shared: Vec<_> = shared.cloned().collect();
    let arrange_command = |command: Command| {
        let unused = UNUSED.iter().find(|(name, _)| *name == command.get_name());
        let unused = unused.map_or("", |(_, flags)| flags);
        let command = grouped(command.args(&shared));
        listing(command, |flag| !is_among(flag, unused)).arg(help_flag())
    };
    let top = grouped(definition.mut_subcommands(arrange_command));
    listing(top, |flag| {
        flag.is_positional() || is_among(flag, COMMONEST)
    })
    .after_help(EXAMPLES)
}

/// clap lists the headings in the order of their first flags, and a flag that is changed goes last.
fn grouped(mut command: Command) -> Command {
    for (heading, names) in GROUPS {
        for (place, name) in names.split(' ').enumerate() {
            let flag = command
                .get_arguments()
                .find(|flag| flag.get_long() == Some(name));
            if let Some(id) = flag.map(|flag| flag.get_id().clone()) {
                command =
                    command.mut_arg(id, |flag| flag.help_heading(heading).display_order(place));
            }
        }
    }
    command
}

fn listing(command: Command, is_listed: impl Fn(&Arg) -> bool) -> Command {
    command.mut_args(|flag| {
        let is_hidden = !is_listed(&flag);
        flag.hide_short_help(is_hidden)
    })
}

fn is_among(flag: &Arg, names: &str) -> bool {
    names.split(' ').any(|name| flag.get_long() == Some(name))
}

fn help_flag() -> Arg {
    Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::HelpShort)
        .hide(true)
}
