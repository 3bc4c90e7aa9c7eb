//! Joins the reports of a job's shards into the report of one whole run.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::json;
use super::settle::DetailBudget;
use crate::corpus::Shard;
use crate::files::paths;
use crate::schema::{Change, Changes, Report, Requirement, Share};
use crate::text::phrase;
use crate::verdict::Verdict;

pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut whole = Report::new();
    let mut first: Option<(String, Share)> = None;
    let mut seen = BTreeMap::new();
    for path in paths {
        let (name, mut part) = (paths::name(path), json::read(path)?);
        let share = part.shard.take().with_context(|| {
            match part.errors.first().filter(|_| part.results.is_empty()) {
                Some(error) => format!("{name} is from a run that could not start: {error}"),
                None => format!("{name} is not the report of a shard; run each part with --shard"),
            }
        })?;
        let (first_name, job) = first.get_or_insert_with(|| (name.clone(), share.clone()));
        if (&job.fingerprint, job.count) != (&share.fingerprint, share.count) {
            bail!(
                "{name} is from another job than {first_name}; all shards need the same cases, solutions, settings and count"
            );
        }
        if let Some(earlier) = seen.insert(share.index, name.clone()) {
            bail!(
                "shard {} is doubled, in {earlier} and {name}; give each once",
                Shard {
                    index: share.index,
                    count: share.count
                }
            );
        }
        if part.interrupted {
            bail!(
                "shard {} in {name} was interrupted; run it again",
                Shard {
                    index: share.index,
                    count: share.count
                }
            );
        }
        whole.absorb(part);
    }
    let count = first.map_or(0, |(_, job)| job.count);
    let mut missing = (1..=count)
        .filter(|index| !seen.contains_key(index))
        .take(1000)
        .peekable();
    if missing.peek().is_some() {
        bail!(
            "shard {} is missing; give the reports of all {count}",
            phrase::listed(missing.map(|index| Shard { index, count }.to_string()))
        );
    }
    let wanted: usize = whole.solutions.iter().map(|solution| solution.cases).sum();
    if whole.complete && whole.errors.is_empty() && whole.results.len() != wanted {
        bail!(
            "the shards hold {} results, and the job has {wanted}; run them again",
            whole.results.len()
        );
    }
    whole.order_changes();
    Ok(whole)
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Report {
    fn absorb(&mut self, mut part: Self) {
        // A diagnosis holds only if every shard in which the solution fails has come to it.
        let failing = |report: &Self| -> HashSet<_> {
            report
                .results
                .iter()
                .filter(|result| result.verdict != Verdict::Ac)
                .map(|result| result.solution.clone())
                .collect()
        };
        let (failing_before, failing_here) = (failing(self), failing(&part));
        self.diagnoses.retain(|known| {
            !failing_here.contains(&known.solution) || part.diagnoses.contains(known)
        });
        self.diagnoses.extend(
            part.diagnoses
                .into_iter()
                .filter(|new| !failing_before.contains(&new.solution)),
        );

        if self.solutions.is_empty() {
            self.solutions.clone_from(&part.solutions);
        }
        for (known, new) in self.solutions.iter_mut().zip(part.solutions) {
            known.time_limit_ms = known.time_limit_ms.or(new.time_limit_ms);
            known.requirement = new
                .requirement
                .filter(|&new| new == Requirement::Foreseen)
                .or(known.requirement);
        }
        self.complete &= part.complete;
        add_new(&mut self.errors, part.errors);
        add_new(&mut self.notes, part.notes);
        if let Some(changes) = part.baseline {
            let known = self.baseline.get_or_insert_with(|| Changes {
                vanished: changes.vanished,
                ..Changes::default()
            });
            known.fixed.extend(changes.fixed);
        }
        self.results.append(&mut part.results);
        self.sort();
        let mut budget = DetailBudget::default();
        self.results
            .iter_mut()
            .for_each(|result| budget.apply(result));
    }

    /// Puts what the shards listed in the order of the whole.
    fn order_changes(&mut self) {
        self.diagnoses.sort_by_cached_key(|diagnosis| {
            self.solutions
                .iter()
                .position(|known| known.solution == diagnosis.solution)
        });
        let Some(changes) = &mut self.baseline else {
            return;
        };
        let fixed: HashSet<_> = changes.fixed.drain(..).collect();
        for result in &self.results {
            let change = Change {
                solution: result.solution.clone(),
                case: result.case.clone(),
            };
            if !result.expected {
                changes.newly_failing.push(change);
            } else if fixed.contains(&change) {
                changes.fixed.push(change);
            }
        }
    }
}
