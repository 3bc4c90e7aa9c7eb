//! The time limit of a package that leaves it to be derived.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::judge::{Judgement, Options};
use crate::limits::Limits;
use crate::runner::{self, Contest, Entry, Pool, Recorder};
use crate::text::phrase;
use crate::verdict::Verdict;

/// What the accepted submissions run under while they are timed.
const GENEROUS: Duration = Duration::from_secs(30);

struct Times;

impl Recorder for Times {
    type Record = Option<Duration>;

    fn record(&self, _: &Entry, _: usize, judgement: Judgement) -> Self::Record {
        judgement
            .usage
            .cpu
            .filter(|_| judgement.verdict != Verdict::Tle)
    }

    fn is_last(&self, _: &Self::Record) -> bool {
        false
    }
}

pub fn settle_time_limit(
    pool: &Pool,
    contest: &mut Contest,

    notes: &mut Vec<String>,
) -> Result<()> {
    let suite = contest.suite;
    let Some(derivation) = suite.derivation else {
        return Ok(());
    };
    let name = suite.name.clone();
    let timed: Vec<_> = suite
        .solutions
        .iter()
        .filter(|solution| solution.sets_time_limit)
        .cloned()
        .collect();
    contest.limits.time = GENEROUS;
    // Over every case, whatever is selected, so that a filter or a shard gets the same limit.
    let every_case: Vec<_> = (0..contest.suite.cases.len()).collect();
    let entries: Vec<_> = timed
        .into_iter()
        .map(|entrant| Entry::new(contest, entrant, every_case.clone()))
        .collect();
    let mut slowest = None;
    let errors = runner::run(
        pool,
        &entries,
        Options {
            is_cold: true,
            keeps_streams: false,
        },
        &Times,
        |_, time| slowest = slowest.max(time),
    );
    drop(entries);
    if let Some(error) = errors.into_iter().next() {
        bail!(error);
    }
    let limit = slowest.map_or(Limits::DEFAULT.time, |slowest| derivation.limit(slowest));
    contest.limits.time = limit;
    notes.push(match slowest {
        Some(_) => format!(
            "{name}: the time limit of {} is derived from the slowest submission that must be in time",
            phrase::duration(limit)
        ),
        None => format!(
            "{name}: the package states no time limit, so the default of {} is used; -t sets one",
            phrase::duration(limit)
        ),
    });
    Ok(())
}
