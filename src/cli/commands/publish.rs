//! Sends a finished report wherever it was asked to go.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::exit::ExitStatus;
use crate::cli::help;
use crate::judge::outcome::{self, Baseline, Ending, Outcome, RunRecord};
use crate::report::terminal::summary::{self, Closing};
use crate::report::terminal::{Console, Stream};
use crate::report::{Destination, ReportFormat, github, json};

#[derive(Clone, Debug, clap::Args)]
pub struct Reports {
    /// Write a JSON report (- for standard output)
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a JUnit report
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page with diffs, times and replays
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Fail only on what is new since this JSON report
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

pub struct Publisher {
    destinations: Vec<Destination>,
    pub console: Console,
}

/// Moves the console to standard error if a report takes standard output.
pub fn beside(destinations: &[Destination], console: Console) -> Console {
    let is_taken = destinations.iter().any(Destination::is_standard_output);
    Console {
        stream: if is_taken {
            Stream::Errors
        } else {
            console.stream
        },
        ..console
    }
}

impl Reports {
    /// Checks every path, before any work. `inputs` are other reports that the command reads.
    pub fn open(&self, inputs: &[PathBuf], console: Console) -> Result<Publisher> {
        let inputs: Vec<&Path> = inputs
            .iter()
            .chain(&self.baseline)
            .map(PathBuf::as_path)
            .collect();
        let wanted = [
            (ReportFormat::Json, &self.json),
            (ReportFormat::Junit, &self.junit),
            (ReportFormat::Html, &self.html),
        ];
        let destinations = Destination::check_all(&wanted, &inputs)?;
        Ok(Publisher {
            console: beside(&destinations, console),
            destinations,
        })
    }

    pub fn read_baseline(&self) -> Result<Option<Baseline>> {
        let Some(path) = &self.baseline else {
            return Ok(None);
        };
        let report = json::read(path).context("the baseline")?;
        Ok(Some(Baseline::of(&report)))
    }

    /// A JSON report may become a baseline.
    pub fn needs_digests(&self) -> bool {
        self.json.is_some() || self.baseline.is_some()
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.junit, &self.html].into_iter().flatten()
    }
}

impl Publisher {
    /// Replaces each earlier report with one of a run that did not end, which stays if this one is killed.
    pub fn mark_unfinished(&self) -> Result<()> {
        let record = RunRecord {
            ending: Ending::Interrupted,
            errors: vec!["the run did not end; run it again".to_owned()],
            ..RunRecord::default()
        };
        let outcome = outcome::decide(record, None);
        let mut stored = self
            .destinations
            .iter()
            .filter(|destination| destination.is_stored());
        stored.try_for_each(|destination| destination.write_report(outcome.report()))
    }

    pub fn publish(&self, mut outcome: Outcome, closing: &Closing) -> ExitStatus {
        // JSON goes last, so that it can tell of the others' failure.
        for destination in self.destinations.iter().rev() {
            if let Err(error) = destination.write_report(outcome.report()) {
                outcome.add_error(format!("{error:#}"));
            }
        }
        let report = outcome.report();
        if github::is_active() {
            self.console.print_raw(&github::annotate_run(report));
            github::summarise_run(report);
        }
        summary::print(self.console, report, closing);
        outcome.status()
    }
}
