//! The flags that stand for settings, in the groups that commands take.

use std::path::PathBuf;

use super::help::{COMPARING, CONFINEMENT, LIMITS, OMISSIONS, PROBLEM, SOLUTIONS, STREAMS};
use crate::model::compare::Mode;
use crate::model::config::{
    Allowed, Bound, FileName, ProblemChoice, ProtocolName, Settings, Size, Time, Words,
};
use crate::model::scoring::Objective;

#[derive(Clone, Debug, clap::Args)]
pub struct RunFlags {
    /// A source, an executable, or a folder of solutions (repeats)
    #[arg(short, long, help_heading = SOLUTIONS, value_name = "PATH")]
    solution: Option<Vec<PathBuf>>,
    /// A shell line to judge (repeats)
    #[arg(short, long, help_heading = SOLUTIONS, value_name = "LINE")]
    command: Option<Vec<String>>,
    /// More compiler flags for C and C++ solutions, such as '-std=gnu++23 -DLOCAL'
    #[arg(long, help_heading = SOLUTIONS, value_name = "TEXT", allow_hyphen_values = true)]
    flags: Vec<Words>,
    /// A source that is built with each solution of its language, and calls it (repeats)
    #[arg(long, help_heading = SOLUTIONS, value_name = "FILE")]
    grader: Option<Vec<PathBuf>>,

    /// Keep programs from the cases, your files and the network [default: true, on Linux]
    #[arg(long, help_heading = CONFINEMENT, value_name = "BOOL", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    confine: Option<bool>,
    /// A further file or folder that confined programs may read (repeats)
    #[arg(long, help_heading = CONFINEMENT, value_name = "PATH")]
    read: Option<Vec<PathBuf>>,

    /// CPU time: 2, 1.5s, 500ms [default: 5s]
    #[arg(short, long, help_heading = LIMITS, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Resident memory: 128, 128M, 1G [default: 1G]
    #[arg(short, long, help_heading = LIMITS, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Standard output [default: 64M]
    #[arg(long, help_heading = LIMITS, value_name = "SIZE")]
    output_limit: Option<Size>,

    /// The solution reads this file
    #[arg(long, help_heading = STREAMS, value_name = "NAME")]
    input_file: Option<FileName>,
    /// The solution writes this file
    #[arg(long, help_heading = STREAMS, value_name = "NAME")]
    output_file: Option<FileName>,
    /// Send inputs as they are, with any byte-order mark and CRLF
    #[arg(long, help_heading = STREAMS, value_name = "BOOL", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    raw_input: Option<bool>,
}

#[derive(Clone, Debug, clap::Args)]
pub struct JudgeFlags {
    /// lines (the default), tokens or exact
    #[arg(long, help_heading = COMPARING, value_name = "MODE", hide_possible_values = true)]
    compare: Option<Mode>,
    /// Take YES for Yes
    #[arg(long, help_heading = COMPARING, value_name = "BOOL", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ignore_case: Option<bool>,
    /// Accept this absolute or relative error
    #[arg(short = 'e', long, help_heading = COMPARING, value_name = "E")]
    tolerance: Option<Bound>,
    /// Accept this absolute error
    #[arg(long, help_heading = COMPARING, value_name = "E")]
    abs_tolerance: Option<Bound>,
    /// Accept this error relative to the answer
    #[arg(long, help_heading = COMPARING, value_name = "E")]
    rel_tolerance: Option<Bound>,
    /// A program that judges an output
    #[arg(long, help_heading = COMPARING, value_name = "PATH")]
    checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, help_heading = COMPARING, value_name = "PATH")]
    interactor: Option<PathBuf>,
    /// How a checker or an interactor answers: testlib (the default), kattis, cms or oj
    #[arg(long, help_heading = COMPARING, value_name = "NAME", hide_possible_values = true)]
    protocol: Option<ProtocolName>,
    /// max or min: the checker scores each output, and cases need no answers
    #[arg(long, help_heading = COMPARING, value_name = "GOAL", hide_possible_values = true)]
    score: Option<Objective>,

    /// A solution that is known to be right
    #[arg(long, help_heading = PROBLEM, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// A description of the input, such as 'n 1..1e5; a[n] 1..1e9'
    #[arg(long, help_heading = PROBLEM, value_name = "TEXT", allow_hyphen_values = true)]
    input_format: Option<String>,
    /// snake or none: whether Snake fills the roles that are left open
    #[arg(long, help_heading = PROBLEM, value_name = "NAME", hide_possible_values = true)]
    problem: Option<ProblemChoice>,

    /// Accept this kind of omission, or silence this warning of validate (repeats)
    #[arg(long, help_heading = OMISSIONS, value_name = "REASON")]
    allow: Option<Vec<Allowed>>,
}

#[derive(Clone, Debug, clap::Args)]
pub struct GeneratorFlag {
    /// A program that prints an input, given a seed; its other arguments may follow
    #[arg(long, help_heading = PROBLEM, value_name = "PATH")]
    pub generator: Option<PathBuf>,
}

#[derive(Clone, Debug, clap::Args)]
pub struct ValidatorFlag {
    /// A program that checks an input, with any arguments
    #[arg(long, help_heading = PROBLEM, value_name = "PATH")]
    pub validator: Option<PathBuf>,
}

impl RunFlags {
    pub fn into_settings(self) -> Settings {
        Settings {
            solution: self.solution,
            command: self.command,
            flags: self.flags,
            grader: self.grader,
            confine: self.confine,
            read: self.read,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            input_file: self.input_file,
            output_file: self.output_file,
            raw_input: self.raw_input,
            ..Settings::default()
        }
    }
}

impl JudgeFlags {
    pub fn added_to(self, settings: Settings) -> Settings {
        Settings {
            compare: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            abs_tolerance: self.abs_tolerance,
            rel_tolerance: self.rel_tolerance,
            checker: self.checker,
            interactor: self.interactor,
            protocol: self.protocol,
            score: self.score,
            reference: self.reference,
            input_format: self.input_format,
            problem: self.problem,
            allow: self.allow,
            ..settings
        }
    }
}
