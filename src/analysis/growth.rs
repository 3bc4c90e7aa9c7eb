//! Finds the cases that have become much slower or larger in memory since the baseline.

use anyhow::Result;

use crate::base::verdict::Verdict;
use crate::judge::outcome::Baseline;
use crate::judge::runner::{Job, Pool};
use crate::model::schema::{self, CaseResult, Growth, Resource};

/// Of each resource, only this many cases are run again: those that grew most.
const MOST_RERUNS: usize = 10;

/// A figure has grown if it has doubled, and gained more than chance gives.
fn has_grown(resource: Resource, before: f64, now: f64) -> bool {
    let least = match resource {
        Resource::TimeMs => 50.0,
        Resource::MemoryKib => 16.0 * 1024.0,
    };
    now >= 2.0 * before && now - before >= least
}

fn figure(resource: Resource, result: &CaseResult) -> Option<f64> {
    match resource {
        Resource::TimeMs => result.cpu_ms.or(result.wall_ms).map(f64::from),
        Resource::MemoryKib => result.memory_kib.map(f64::from),
    }
}

/// `results` has those of each job. Each growth is confirmed by a run on its own.
pub fn find(
    pool: &Pool,
    jobs: &[Job],
    results: &[Vec<&CaseResult>],
    baseline: &Baseline,
) -> Result<Vec<Growth>> {
    let mut confirmed = Vec::new();
    for resource in [Resource::TimeMs, Resource::MemoryKib] {
        let mut suspects = Vec::new();
        for (job, results) in jobs.iter().zip(results) {
            suspects.extend(
                results
                    .iter()
                    .filter_map(|result| Some((job, growth(resource, result, baseline)?))),
            );
        }
        suspects.sort_by(|(_, left), (_, right)| {
            (right.now - right.before).total_cmp(&(left.now - left.before))
        });
        for (job, mut growth) in suspects.into_iter().take(MOST_RERUNS) {
            let case = job
                .task
                .problem
                .cases
                .iter()
                .find(|case| case.id == growth.case);
            let Some((judge, case)) = job.judge().zip(case) else {
                continue;
            };
            let usage = pool
                .with_worker(|worker| judge.judge_case(worker, case))?
                .judgement
                .usage();
            let again = match resource {
                Resource::TimeMs => schema::milliseconds(usage.time()).into(),
                Resource::MemoryKib => (usage.memory.unwrap_or(0) >> 10) as f64,
            };
            growth.now = growth.now.min(again);
            confirmed.extend(has_grown(resource, growth.before, growth.now).then_some(growth));
        }
    }
    Ok(confirmed)
}

fn growth(resource: Resource, result: &CaseResult, baseline: &Baseline) -> Option<Growth> {
    let of_pass =
        |result: &CaseResult| figure(resource, result).filter(|_| result.verdict == Verdict::Ac);
    let (before, now) = (
        of_pass(baseline.earlier(result).first()?)?,
        of_pass(result)?,
    );
    has_grown(resource, before, now).then(|| Growth {
        solution: result.solution.clone(),
        case: result.case.clone(),
        resource,
        before,
        now,
    })
}
