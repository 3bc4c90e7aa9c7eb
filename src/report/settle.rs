//! Turns results into a run's outcome. A run and a merge of its shards both end here.

use std::collections::HashMap;
use std::sync::Arc;

use super::overview;
use super::tally::Tally;
use crate::corpus::natural;
use crate::judge::Judgement;
use crate::schema::{self, CaseResult, Report, Requirement, Summary};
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

impl CaseResult {
    /// It is expected if it is AC.
    pub fn new(
        problem: &Arc<str>,
        solution: &Arc<str>,
        case: &Arc<str>,
        judgement: Judgement,
    ) -> Self {
        let Judgement {
            verdict,
            message,
            usage,
            detail,
            ..
        } = judgement;
        Self {
            problem: problem.clone(),
            solution: solution.clone(),
            case: case.clone(),
            verdict,
            expected: verdict == Verdict::Ac,
            message: message.map(Into::into),
            cpu_ms: usage.cpu.map(schema::milliseconds),
            wall_ms: (!usage.wall.is_zero()).then(|| schema::milliseconds(usage.wall)),
            memory_kib: usage.memory.map(|bytes| (bytes >> 10) as u32),
            detail,
        }
    }
}

impl Report {
    pub fn new() -> Self {
        Self {
            schema: schema::VERSION,
            ok: false,
            complete: true,
            errors: Vec::new(),
            summary: Summary::default(),
            results: Vec::new(),
            diagnoses: Vec::new(),
            solutions: Vec::new(),
            notes: Vec::new(),
            interrupted: false,
            blessed: Vec::new(),
            baseline: None,
            shard: None,
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self {
                interrupted: true, ..
            } => 130,
            Self { errors, .. } if !errors.is_empty() => 2,
            Self { ok, .. } => u8::from(!ok),
        }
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
            overview::by_solution(self)
                .into_iter()
                .map(Tally::of)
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
            && self.results.iter().all(|result| result.expected)
            && overview::uncaught(self).next().is_none();
    }
}
