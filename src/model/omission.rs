//! What a command found and did not use. Unlike a note, an omission decides the exit code.

use std::fmt;
use std::ops::Not;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::base::exit::ExitStatus;
use crate::base::files::paths;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Omission {
    pub reason: Reason,
    pub path: String,
    /// The file, what is wrong, the remedy, and the flag that accepts it.
    pub message: String,
    pub allowed: bool,
    /// Whether it is allowed only because `--strict` was not given.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unless_strict: bool,
    #[serde(skip)]
    pub concern: Concern,
    /// Where it was found. The settings of the folder that holds this file may allow it.
    #[serde(skip)]
    pub file: PathBuf,
}

/// The names are stable: users write them after `--allow`, and reports store them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    UnreadFormat,
    NoData,
    Submodule,
    NoInteractor,
    Unsupported,
    UnknownKey,
    UnusedSettings,
    SelectsNothing,
    UnpairedFile,
    UnknownFile,
    Archive,
    OutsideTests,
    UnclearOwner,
    UnclearSolution,
    NoSolution,
    HiddenSolution,
    UnknownLanguage,
    NotInstalled,
    NoExpectation,
    UnmadeTest,
    NoCases,
    HiddenFolder,
    PassedOver,
}

/// The work whose result an omission could change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    #[default]
    Everything,
    /// Judging any solution.
    Verdicts,
    /// Judging every solution that is offered.
    Solutions,
    /// Reporting an answer that has no input, of which `validate` makes a finding.
    Orphans,
    /// Any work that uses a reference, a validator or a description.
    Helpers,
    /// Checking inputs and answers.
    Validation,
}

impl Concern {
    pub const OF_A_RUN: [Self; 3] = [Self::Verdicts, Self::Solutions, Self::Orphans];
    pub const OF_A_SEARCH: [Self; 2] = [Self::Verdicts, Self::Helpers];
}

impl Omission {
    /// `fault` continues a sentence that starts with the name of `path`.
    pub fn new(reason: Reason, path: &Path, fault: impl fmt::Display, remedy: &str) -> Self {
        Self::of_name(reason, paths::name(path), fault, remedy).at(path.to_owned())
    }

    pub fn of_name(reason: Reason, name: String, fault: impl fmt::Display, remedy: &str) -> Self {
        let unless_strict = matches!(
            reason,
            Reason::NoCases | Reason::HiddenFolder | Reason::PassedOver
        );
        Self {
            reason,
            message: format!("{name} {fault}; {remedy}, or accept this with --allow {reason}"),
            path: name,
            allowed: unless_strict,
            unless_strict,
            concern: Concern::Everything,
            file: PathBuf::new(),
        }
    }

    pub fn at(self, file: PathBuf) -> Self {
        Self { file, ..self }
    }

    pub fn concerning(self, concern: Concern) -> Self {
        Self { concern, ..self }
    }

    pub fn concerns(&self, work: &[Concern]) -> bool {
        self.concern == Concern::Everything || work.contains(&self.concern)
    }

    /// Whether it is of a program or a feature that cannot be used here.
    pub fn is_obstacle(&self) -> bool {
        matches!(
            self.reason,
            Reason::NotInstalled | Reason::UnknownLanguage | Reason::Unsupported
        )
    }

    pub fn allow(&mut self) {
        (self.allowed, self.unless_strict) = (true, false);
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.to_possible_value().unwrap_or_default().get_name())
    }
}

/// Applies `--strict`, and leaves each omission once, in order.
pub fn settle(omissions: &mut Vec<Omission>, is_strict: bool) {
    for omission in omissions.iter_mut() {
        omission.concern = Concern::Everything;
        omission.allowed &= !(is_strict && omission.unless_strict);
    }
    // Of two that differ only in being allowed, the one that is not comes first and stays.
    omissions.sort();
    omissions.dedup_by(|later, earlier| later.message == earlier.message);
}

/// The rule of every command: work that was not done outranks a failure.
pub fn status(errors: &[String], omissions: &[Omission], has_failed: bool) -> ExitStatus {
    if errors.is_empty() && omissions.iter().all(|omission| omission.allowed) {
        ExitStatus::failed_if(has_failed)
    } else {
        ExitStatus::Broken
    }
}
