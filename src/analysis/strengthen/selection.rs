//! Chooses a few strong cases. This runs nothing.
//!
//! An input scores for each mutant that it catches: more for one that few inputs catch, and half as
//! much for each chosen case that already does.

use std::collections::BTreeSet;

use super::table::MutantRecord;

/// No mutant is worth catching more often than this.
const MOST_CATCHES: usize = 8;

/// Why a candidate was chosen.
#[derive(Debug, PartialEq)]
pub enum Purpose {
    FullSize,
    Bound(String),
    /// The hardest mutant that it catches.
    Mutant(usize),
}

pub struct Selection {
    /// For each candidate, the mutants that it catches.
    caught: Vec<Vec<usize>>,
    /// A hash of each candidate's answer.
    answers: Vec<u64>,
    weights: Vec<f64>,
    /// For each mutant, whether a stored case catches it.
    is_caught: Vec<bool>,
    /// For each mutant, the number of chosen candidates that catch it.
    pub catches: Vec<usize>,
    pub chosen: Vec<(usize, Purpose)>,
}

impl Selection {
    pub fn new(records: &[MutantRecord], answers: Vec<u64>) -> Self {
        let mut caught = vec![Vec::new(); answers.len()];
        for (mutant, record) in records.iter().enumerate() {
            record
                .failures
                .iter()
                .for_each(|&(candidate, _)| caught[candidate].push(mutant));
        }
        let weight = |record: &MutantRecord| {
            (record.offers as f64 / record.failures.len().max(1) as f64).sqrt()
        };
        Self {
            caught,
            answers,
            is_caught: records.iter().map(|record| record.is_caught).collect(),
            weights: records.iter().map(weight).collect(),
            catches: vec![0; records.len()],
            chosen: Vec::new(),
        }
    }

    fn times_caught(&self, mutant: usize) -> usize {
        self.catches[mutant] + usize::from(self.is_caught[mutant])
    }

    fn worth(&self, mutant: usize) -> f64 {
        self.weights[mutant] * 0.5_f64.powi(self.times_caught(mutant) as i32)
    }

    /// It is less where chosen cases have the same answer.
    fn score(&self, candidate: usize) -> f64 {
        let alike = self
            .chosen
            .iter()
            .filter(|(chosen, _)| self.answers[*chosen] == self.answers[candidate]);
        self.caught[candidate]
            .iter()
            .map(|&mutant| self.worth(mutant))
            .sum::<f64>()
            / (1 + alike.count()) as f64
    }

    /// Returns the candidate that has the most of something, and then the best score. Of equals it takes the first.
    fn best(
        &self,
        among: impl DoubleEndedIterator<Item = usize>,
        amount: impl Fn(usize) -> usize,
    ) -> Option<usize> {
        let open = among
            .rev()
            .filter(|candidate| self.chosen.iter().all(|(chosen, _)| chosen != candidate));
        let rated = open
            .map(|candidate| (amount(candidate), self.score(candidate), candidate))
            .filter(|(amount, ..)| *amount > 0);
        rated
            .max_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)))
            .map(|(.., candidate)| candidate)
    }

    fn choose(&mut self, candidate: usize, purpose: Purpose) {
        self.caught[candidate]
            .iter()
            .for_each(|&mutant| self.catches[mutant] += 1);
        self.chosen.push((candidate, purpose));
    }

    pub fn add_full_size(&mut self, among: std::ops::Range<usize>, most: usize) {
        for _ in 0..most {
            let Some(best) = self.best(among.clone(), |_| 1) else {
                break;
            };
            self.choose(best, Purpose::FullSize);
        }
    }

    /// `missed` has the bounds that each candidate does not reach, and `wanted` those that no case does.
    pub fn add_for_bounds(
        &mut self,
        missed: &[Vec<String>],
        mut wanted: BTreeSet<String>,
        most: usize,
    ) {
        for _ in 0..most {
            wanted.retain(|bound| {
                self.chosen
                    .iter()
                    .all(|(chosen, _)| missed[*chosen].contains(bound))
            });
            let reached = |candidate: usize| {
                wanted
                    .iter()
                    .filter(move |bound| !missed[candidate].contains(bound))
            };
            let Some(best) = self.best(0..missed.len(), |candidate| reached(candidate).count())
            else {
                break;
            };
            let bound = reached(best).next().cloned().unwrap_or_default();
            self.choose(best, Purpose::Bound(bound));
        }
    }

    /// Catches each mutant once before it catches any again. A few mutants are not worth many cases.
    pub fn add_for_mutants(&mut self, most: usize) {
        let catchable = BTreeSet::from_iter(self.caught.iter().flatten()).len();
        for enough in [1, MOST_CATCHES.min(catchable)] {
            while self.chosen.len() < most {
                let wanted = |candidate: usize| {
                    self.caught[candidate]
                        .iter()
                        .copied()
                        .filter(|&mutant| self.times_caught(mutant) < enough)
                };
                let Some(best) = self.best(0..self.caught.len(), |candidate| {
                    wanted(candidate).take(1).count()
                }) else {
                    break;
                };
                let hardest = wanted(best)
                    .max_by(|&left, &right| self.worth(left).total_cmp(&self.worth(right)));
                self.choose(best, Purpose::Mutant(hardest.unwrap_or_default()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::strengthen::mutants::MutantResult;

    #[test]
    fn a_hard_mutant_comes_first_and_each_is_caught_before_any_is_again() {
        let record = |caught_by: &[usize]| MutantRecord {
            is_caught: false,
            failures: caught_by
                .iter()
                .map(|&candidate| (candidate, MutantResult::Wrong))
                .collect(),
            offers: 100,
        };
        let mut selection = Selection::new(
            &[record(&[0, 1, 2, 3]), record(&[5]), record(&[4, 5])],
            Vec::from_iter(0..7),
        );
        selection.add_for_mutants(3);
        let expected = [
            (5, Purpose::Mutant(1)),
            (0, Purpose::Mutant(0)),
            (4, Purpose::Mutant(2)),
        ];
        assert_eq!(selection.chosen, expected);
    }
}
