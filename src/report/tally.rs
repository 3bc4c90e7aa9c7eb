//! The sums over some results.

use std::collections::BTreeMap;

use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::model::schema::CaseResult;

#[derive(Default)]
pub struct Tally<'a> {
    pub verdicts: BTreeMap<Verdict, usize>,
    pub unexpected: usize,
    pub slowest: Option<&'a CaseResult>,
    pub peak_memory: Option<u64>,
}

impl<'a> Tally<'a> {
    pub fn of(results: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let time = |result: &CaseResult| result.cpu_ms.or(result.wall_ms);
        let mut tally = Self::default();
        for result in results {
            *tally.verdicts.entry(result.verdict).or_default() += 1;
            tally.unexpected += usize::from(!result.expected);
            tally.peak_memory = tally.peak_memory.max(result.memory());
            if time(result) > tally.slowest.and_then(time) {
                tally.slowest = Some(result);
            }
        }
        tally
    }

    pub fn total(&self) -> usize {
        self.verdicts.values().sum()
    }

    pub fn passed(&self) -> usize {
        self.verdicts.get(&Verdict::Ac).copied().unwrap_or(0)
    }

    /// Counts the verdicts from `first` on, as in "57 AC, 5 WA".
    pub fn counts_from(&self, first: Verdict) -> String {
        let counts: Vec<_> = self
            .verdicts
            .range(first..)
            .map(|(verdict, count)| format!("{} {verdict}", phrase::grouped(count)))
            .collect();
        counts.join(", ")
    }
}
