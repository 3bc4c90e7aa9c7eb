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

pub const CHECKER: &str = "\
Where several answers are right, name a checker. This one takes any two numbers that add up to the input:
  import sys
  given, output, answer = (open(path, 'rb').read().split() for path in sys.argv[1:4])
  if len(output) != 2 or not all(word.isdigit() for word in output):
      sys.exit('print two numbers')
  if sum(map(int, output)) != int(given[0]):
      sys.exit('the sum is wrong')";

pub const NOTATION: &str = "\
Describing the input, with --input-format or a comment `// input-format: …` in the source:
  n m 1..2e5; a[n] -1e9..1e9              `;` ends a line of the input, and a[n] is n values
  x -1|1..n, c L|D, s [a-z]{1,100}        `,` parts the fields of a line: ranges, choices, words
  p 0..1.000, t [0-2][0-9]:[0-5][0-9]     a real with three decimals, and a word piece by piece
  a[n] 1..n distinct                      also sorted, increasing, decreasing, prime, balanced
  n lines: s [.#]{m}                      rows; a table may be symmetric
  m lines: u v 1..n simple connected      edges; also tree and dag
  p[n-1] 1..i                             i counts along a list or down the rows
  l r 1..n where l <= r                   conditions, also a[i] != a[i-1] or distinct((x,y))
  q lines: t 1, x 1..9; or t 2            kinds of row; before(t == 1) counts the earlier ones
  T 1..1e4; T cases:; n 1..2e5            all that follows, T times; also `cases until 0 0:`
  where sum(n) <= 2e5                     a limit on the total over all the cases";

/// The help without a command has only these flags, so that it fits a screen.
const COMMONEST: [&str; 6] = [
    "solution",
    "command",
    "time-limit",
    "memory-limit",
    "tolerance",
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
