//! `casecheck merge`.

use std::path::PathBuf;

use anyhow::Result;

use super::common::Strictness;
use super::publish::Reports;
use crate::base::exit::ExitStatus;
use crate::base::files::paths;
use crate::cli::help;
use crate::judge::outcome::{self, Baseline, Joined, RunRecord, Shards};
use crate::model::config::Allowed;
use crate::report::json;
use crate::report::terminal::draw::Naming;
use crate::report::terminal::summary::{Closing, Hint};
use crate::report::terminal::{Console, Live};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The JSON report of each shard
    #[arg(value_name = "REPORT", required = true)]
    shards: Vec<PathBuf>,
    /// Accept this kind of omission (repeats)
    #[arg(long, help_heading = help::OMISSIONS, value_name = "REASON")]
    allow: Vec<Allowed>,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    reports: Reports,
}

pub fn merge(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let shards = paths::expanded(&arguments.shards);
    let publisher = arguments.reports.open(&shards, console)?;
    let baseline = arguments.reports.read_baseline()?;
    let outcome = match join(&shards, baseline) {
        Ok(Joined {
            mut record,
            baseline,
        }) => {
            Allowed::apply(&arguments.allow, &mut record.omissions);
            record.is_strict = arguments.strictness.strict;
            outcome::decide(record, baseline.as_ref())
        }
        Err(error) => outcome::decide(RunRecord::of_error(&error), None),
    };
    let report = outcome.report();
    let mut live = Live::new(publisher.console, 0, Naming::among(&report.solutions));
    for result in &report.results {
        live.result(result, 0);
    }
    let hints = report.diagnoses.iter().map(|diagnosis| Hint {
        solution: diagnosis.solution.clone(),
        text: diagnosis.message.clone(),
    });
    let closing = Closing {
        smallest: live.finish(),
        hints: hints.collect(),
        ..Closing::default()
    };
    Ok(publisher.publish(outcome, &closing))
}

fn join(files: &[PathBuf], baseline: Option<Baseline>) -> Result<Joined> {
    let mut shards = Shards::new(baseline);
    for file in files {
        shards.add(paths::name(file), json::read(file)?)?;
    }
    shards.finish()
}
