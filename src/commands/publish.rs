//! Sends a finished report wherever it was asked to go.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::report::{Baseline, Destination, Format, github};
use crate::schema::Report;
use crate::ui::{Console, Stream, draw, summary};

#[derive(Clone, Debug, clap::Args)]
pub struct Reports {
    /// Write a JSON report (- for standard output)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    junit: Option<PathBuf>,
    /// Write a page with diffs, times and replays
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    html: Option<PathBuf>,
    /// Fail only on what is new since this JSON report
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    baseline: Option<PathBuf>,
}

pub struct Publisher {
    destinations: Vec<Destination>,
    pub baseline: Option<Baseline>,
    pub console: Console,
}

/// The console, moved aside if a report takes standard output.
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
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Html, &self.html),
        ];
        let destinations = Destination::check_all(&wanted, &inputs)?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        Ok(Publisher {
            console: beside(&destinations, console),
            destinations,
            baseline,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.junit, &self.html].into_iter().flatten()
    }
}

impl Publisher {
    /// Gives the exit code.
    pub fn publish(
        &self,
        report: &mut Report,
        hints: Option<String>,
        elapsed: Option<Duration>,
    ) -> u8 {
        report.settle();
        // JSON goes last, so that it can tell of the others' failure.
        for destination in self.destinations.iter().rev() {
            if let Err(error) = destination.write_report(report) {
                report.errors.push(format!("{error:#}"));
                report.ok = false;
            }
        }
        if github::is_active() {
            self.console.print_raw(&github::annotate_run(report));
            github::summarise_run(report);
        }
        summary::print(
            self.console,
            report,
            &hints.unwrap_or_else(|| draw::hints(&report.diagnoses)),
            elapsed,
        );
        report.exit_code()
    }
}
