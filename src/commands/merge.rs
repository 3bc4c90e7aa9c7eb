//! `casecheck merge`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::publish::Reports;
use crate::report;
use crate::schema::Report;
use crate::ui::draw::Naming;
use crate::ui::{Console, Live};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The JSON report of each shard
    #[arg(value_name = "REPORT", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

pub fn merge(arguments: &Arguments, console: Console) -> Result<u8> {
    let publisher = arguments.reports.open(&arguments.shards, console)?;
    let refusal = |error| Report {
        errors: vec![format!("{error:#}")],
        ..Report::new()
    };
    let mut report = report::merge(&arguments.shards).unwrap_or_else(refusal);
    if let Some(baseline) = &publisher.baseline {
        let is_whole = report.complete
            && report.errors.is_empty()
            && report.solutions.iter().all(|solution| !solution.filtered);
        let cases: Vec<Arc<str>> = report
            .results
            .iter()
            .map(|result| result.case.clone())
            .collect();
        baseline.compare(
            &mut report,
            is_whole.then(|| cases.iter().map(|case| &**case).collect()),
        );
    }
    let mut live = Live::new(publisher.console, 0, Naming::among(&report.solutions));
    report.results.iter().for_each(|result| live.result(result));
    drop(live);
    Ok(publisher.publish(&mut report, None, None))
}
