//! Turns results into a run's outcome. A run and a merge of its shards both end here.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{CaseResult, Report, Requirement, Summary};
use crate::corpus::natural;
use crate::text::phrase;
use crate::verdict::Verdict;

/// Of each solution's failures, this many unexpected ones keep their detail, and this many expected.
const DETAILED: [usize; 2] = [200, 20];

/// Bounds the size of a report.
#[derive(Default)]
pub struct DetailBudget {
    spent: HashMap<(Arc<str>, Arc<str>), [usize; 2]>,
}

impl DetailBudget {
    pub fn apply(&mut self, result: &mut CaseResult) {
        if result.detail.is_some() {
            let kind = usize::from(result.expected);
            let spent = &mut self
                .spent
                .entry((result.problem.clone(), result.solution.clone()))
                .or_default()[kind];
            *spent += 1;
            // Every case of a source that does not compile has the same to say.
            if *spent
                > if result.verdict == Verdict::Ce {
                    1
                } else {
                    DETAILED[kind]
                }
            {
                result.detail = None;
            }
        }
    }
}

/// The sums over some results.
#[derive(Default)]
pub struct Tally<'a> {
    pub verdicts: BTreeMap<Verdict, usize>,
    pub unexpected: usize,
    pub slowest: Option<&'a CaseResult>,
    pub peak_memory: Option<u64>,
}

impl<'a> Tally<'a> {
    pub fn of(results: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let mut tally = Self::default();
        results.into_iter().for_each(|result| tally.add(result));
        tally
    }

    fn add(&mut self, result: &'a CaseResult) {
        *self.verdicts.entry(result.verdict).or_default() += 1;
        self.unexpected += usize::from(!result.expected);
        self.peak_memory = self.peak_memory.max(result.memory());
        let time = |result: &CaseResult| result.cpu_ms.or(result.wall_ms);
        if time(result) > self.slowest.and_then(time) {
            self.slowest = Some(result);
        }
    }

    pub fn total(&self) -> usize {
        self.verdicts.values().sum()
    }

    pub fn passed(&self) -> usize {
        self.verdicts.get(&Verdict::Ac).copied().unwrap_or(0)
    }

    /// Such as "57 AC, 5 WA", of the verdicts from `first` on.
    pub fn counts_from(&self, first: Verdict) -> String {
        let counts = self
            .verdicts
            .range(first..)
            .map(|(verdict, count)| format!("{} {verdict}", phrase::grouped(count)));
        counts.collect::<Vec<_>>().join(", ")
    }
}

impl Report {
    /// The results of each of `solutions`.
    pub fn by_solution(&self) -> Vec<Vec<&CaseResult>> {
        let places: HashMap<_, _> = self
            .solutions
            .iter()
            .zip(0..)
            .map(|(entry, place)| ((&entry.problem, &entry.solution), place))
            .collect();
        let mut groups = vec![Vec::new(); self.solutions.len()];
        let is_alike = |left: &CaseResult, right: &CaseResult| {
            left.solution == right.solution && left.problem == right.problem
        };
        for run in self.results.chunk_by(is_alike) {
            if let Some(&place) = places.get(&(&run[0].problem, &run[0].solution)) {
                Vec::extend(&mut groups[place], run);
            }
        }
        groups
    }

    pub fn tallies(&self) -> Vec<Tally<'_>> {
        self.by_solution().into_iter().map(Tally::of).collect()
    }

    /// Puts the results in solution order, then in natural case order.
    pub fn sort(&mut self) {
        let ranks: HashMap<_, _> = self
            .solutions
            .iter()
            .zip(0..self.solutions.len())
            .rev()
            .map(|(entry, rank)| (&entry.solution, rank))
            .collect();
        self.results
            .sort_unstable_by(|left, right| match left.solution == right.solution {
                true => natural(&left.case, &right.case),
                false => ranks.get(&left.solution).cmp(&ranks.get(&right.solution)),
            });
    }

    /// Works out the summary, the requirements and `ok`.
    pub fn settle(&mut self) {
        let passed = self
            .results
            .iter()
            .filter(|result| result.verdict == Verdict::Ac)
            .count();
        self.summary = Summary {
            total: self.results.len(),
            passed,
            failed: self.results.len() - passed,
        };
        let has_requirements = self
            .solutions
            .iter()
            .any(|solution| solution.expectation.is_some());
        let seen: Vec<_> = if has_requirements {
            self.tallies()
                .into_iter()
                .map(|tally| (tally.total(), tally.verdicts))
                .collect()
        } else {
            Vec::new()
        };
        for (solution, (total, verdicts)) in self.solutions.iter_mut().zip(seen) {
            let Some(required) = solution
                .expectation
                .as_ref()
                .map(|expectation| &expectation.required)
            else {
                continue;
            };
            let is_excused = solution.requirement == Some(Requirement::Foreseen);
            solution.requirement = (!required.is_empty()).then(|| match () {
                () if required
                    .iter()
                    .any(|verdict| verdicts.contains_key(verdict)) =>
                {
                    Requirement::Met
                }
                () if is_excused => Requirement::Foreseen,
                () if solution.filtered || total < solution.cases => Requirement::Unsettled,
                () => Requirement::Unmet,
            });
        }
        self.ok = self.errors.is_empty()
            && !self.interrupted
            && self.unexpected().next().is_none()
            && self.unmet().next().is_none();
    }
}
