//! Joins the reports of a job's shards into the record of one whole run.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::baseline::Baseline;
use super::budget::DetailBudget;
use super::record::{Ending, RunRecord};
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::model::corpus::Shard;
use crate::model::omission;
use crate::model::schema::{CaseResult, Diagnosis, Report, Share};

/// Shards are added one at a time, so that only one whole report need be in memory.
pub struct Shards {
    record: RunRecord,
    /// The baseline that `merge` was given, or else what the shards show of their own.
    baseline: Option<Baseline>,
    has_own_baseline: bool,
    /// Every shard must be of the same job as this one, which is the first.
    job: Option<Share>,
    /// The name of each shard's report, by its index.
    names: BTreeMap<usize, String>,
    /// The solutions that have failed in some shard so far.
    failing: HashSet<Arc<str>>,
    /// How many results there were when their details were last cut to the budget.
    trimmed: usize,
}

/// What `decide` needs for the whole job.
pub struct Joined {
    pub record: RunRecord,
    pub baseline: Option<Baseline>,
}

impl Shards {
    pub fn new(baseline: Option<Baseline>) -> Self {
        Self {
            record: RunRecord::default(),
            has_own_baseline: baseline.is_some(),
            baseline,
            job: None,
            names: BTreeMap::new(),
            failing: HashSet::new(),
            trimmed: 0,
        }
    }

    pub fn add(&mut self, name: String, mut part: Report) -> Result<()> {
        self.admit(name, &part)?;
        if self.has_own_baseline {
            for result in &mut part.results {
                result.baseline_score = None;
            }
        }
        if let Some(changes) = &part.baseline {
            self.record.grown.extend_from_slice(&changes.grown);
            if !self.has_own_baseline {
                let baseline = self.baseline.get_or_insert_default();
                baseline.learn_excuses(&part);
                baseline.learn_changes(changes);
            }
        }
        self.join_diagnoses(&part);

        let whole = &mut self.record;
        if whole.solutions.is_empty() {
            whole.solutions.clone_from(&part.solutions);
            whole.schemes = part.schemes;
        }
        // Only a shard that has built a solution knows its limit.
        for (known, new) in whole.solutions.iter_mut().zip(part.solutions) {
            known.time_limit_ms = known.time_limit_ms.or(new.time_limit_ms);
            known.confined = known.confined.into_iter().chain(new.confined).min();
        }
        if !part.complete {
            whole.ending = Ending::FailedFast;
        }
        add_new(&mut whole.errors, part.errors);
        whole.omissions.extend(part.omissions);
        omission::settle(&mut whole.omissions, false);
        add_new(&mut whole.notes, part.notes);
        whole.results.extend(part.results);
        // Waiting until the results have doubled keeps the time linear.
        if whole.results.len() >= 2 * self.trimmed {
            self.trim_details();
        }
        Ok(())
    }

    fn trim_details(&mut self) {
        self.record.sort();
        let mut budget = DetailBudget::default();
        for result in &mut self.record.results {
            budget.apply(result);
        }
        self.trimmed = self.record.results.len();
    }

    pub fn finish(mut self) -> Result<Joined> {
        self.trim_details();
        let count = self.job.map_or(0, |job| job.count);
        let missing = (1..=count).filter(|index| !self.names.contains_key(index));
        let missing: Vec<_> = missing
            .take(1000)
            .map(|index| Shard { index, count }.to_string())
            .collect();
        if !missing.is_empty() {
            bail!(
                "shard {} is missing; give the reports of all {count}",
                phrase::listed(missing)
            );
        }
        let mut record = self.record;
        let solutions = &record.solutions;
        record.diagnoses.sort_by_cached_key(|diagnosis| {
            solutions
                .iter()
                .position(|entry| entry.solution == diagnosis.solution)
        });
        // Only a whole run shows which cases exist. The shards' own list of vanished ones holds
        // either way, since they saw the folders.
        let is_whole =
            record.ending == Ending::Finished && solutions.iter().all(|entry| !entry.filtered);
        if self.baseline.is_some() && (is_whole || !self.has_own_baseline) {
            record.existing_cases = Some(
                record
                    .results
                    .iter()
                    .map(|result| result.case.clone())
                    .collect(),
            );
        }
        Ok(Joined {
            record,
            baseline: self.baseline,
        })
    }

    /// Refuses a report that is not a further, whole shard of the job.
    fn admit(&mut self, name: String, part: &Report) -> Result<()> {
        let Some(share) = &part.shard else {
            match part.errors.first().filter(|_| part.results.is_empty()) {
                Some(error) => bail!("{name} is from a run that could not start: {error}"),
                None => bail!("{name} is not the report of a shard; run each part with --shard"),
            }
        };
        let job = self.job.get_or_insert_with(|| share.clone());
        if share.fingerprint != job.fingerprint || share.count != job.count {
            bail!(
                "{name} is from another job than {}; all shards need the same cases, \
                 solutions, settings and count",
                self.names[&job.index]
            );
        }
        let shard = Shard {
            index: share.index,
            count: share.count,
        };
        if let Some(earlier) = self.names.get(&shard.index) {
            bail!("shard {shard} is doubled, in {earlier} and {name}; give each once");
        }
        if part.interrupted {
            bail!("shard {shard} in {name} was interrupted; run it again");
        }
        self.names.insert(shard.index, name);
        Ok(())
    }

    /// A diagnosis holds only if every shard in which the solution fails has come to it.
    fn join_diagnoses(&mut self, part: &Report) {
        let failing_here = failing_solutions(&part.results);
        let diagnoses = &mut self.record.diagnoses;
        diagnoses.retain(|known| {
            !failing_here.contains(&known.solution) || part.diagnoses.contains(known)
        });
        let is_first_failure = |new: &&Diagnosis| !self.failing.contains(&new.solution);
        diagnoses.extend(part.diagnoses.iter().filter(is_first_failure).cloned());
        self.failing.extend(failing_here.into_iter().cloned());
    }
}

fn failing_solutions(results: &[CaseResult]) -> HashSet<&Arc<str>> {
    let failures = results
        .iter()
        .filter(|result| result.verdict != Verdict::Ac);
    failures.map(|result| &result.solution).collect()
}

fn add_new(list: &mut Vec<String>, more: Vec<String>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
