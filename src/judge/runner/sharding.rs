//! Divides the jobs of a run among machines.

use rayon::prelude::*;

use super::job::Job;
use crate::exec::cache::Key;
use crate::judge::digest;
use crate::model::corpus::Shard;
use crate::model::schema::Share;

/// Leaves each job only the cases that this shard runs.
pub fn keep_share(jobs: &mut [Job], shard: Shard) -> Share {
    let share = Share {
        index: shard.index,
        count: shard.count,
        fingerprint: fingerprint(jobs),
    };
    let counts: Vec<_> = jobs.iter().map(|job| job.cases.len()).collect();
    for (job, own) in jobs.iter_mut().zip(shard.share(&counts)) {
        job.cases = own.iter().map(|&position| job.cases[position]).collect();
    }
    share
}

/// Returns a hash of the whole run, which is the same on every machine and in every checkout.
fn fingerprint(jobs: &[Job]) -> String {
    let mut key = Key::new("job");
    for jobs in jobs.chunk_by(|left, right| std::ptr::eq(left.task, right.task)) {
        let problem = jobs[0].task.problem;
        let cases = jobs[0].cases.par_iter();
        let cases: Vec<_> = cases
            .map(|&index| digest::of_case(problem, &problem.cases[index]))
            .collect();
        key = key.with(digest::of_problem(problem)).with_all(cases);
        for solution in jobs.iter().map(|job| job.solution) {
            let files = solution.solver.files();
            key = key
                .with(&*solution.name)
                .with(format!("{:?}", solution.expectation))
                .with_all(
                    files
                        .iter()
                        .map(|path| digest::of_source(problem, path, true)),
                );
        }
    }
    key.finish()
}
