//! Gathers the features of a solution's cases, in the best terms that fit all its failures.

use rayon::prelude::*;

use super::plain;
use super::table::{Observed, Row, Table};
use crate::base::content::{Content, Form};
use crate::base::verdict::Verdict;
use crate::judge::runner::Pool;
use crate::model::corpus::Case;
use crate::problem::roles::{Feature, FeatureExtractor};

/// Inputs are read whole only if none is larger than the first, and all together not than the second.
pub const LARGEST_INPUT: usize = 16 << 20;
const MOST_BYTES: u64 = 200 << 20;
/// The time is checked after this many cases.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub enum FeatureSet<'a> {
    Described(&'a dyn FeatureExtractor),
    Plain,
    /// Only the start of each input is read.
    Sizes,
}

impl<'a> FeatureSet<'a> {
    pub fn choose(
        extractor: Option<&'a dyn FeatureExtractor>,
        cases: &[(&Case, Observed)],
    ) -> Self {
        let sizes = || cases.iter().map(|(case, _)| case.input.size());
        if sizes().sum::<u64>() > MOST_BYTES || sizes().any(|size| size > LARGEST_INPUT as u64) {
            return Self::Sizes;
        }
        extractor.map_or(Self::Plain, Self::Described)
    }

    /// Returns `None` if the input does not fit the description.
    pub fn of_input(self, input: &Content, bytes: u64) -> Option<Vec<Feature>> {
        let sizes = |start: &[u8]| plain::sizes(start, bytes);
        match self {
            Self::Described(extractor) => extractor.features(&whole(input)?),
            Self::Plain => {
                let text = whole(input)?;
                Some(
                    sizes(&text)
                        .into_iter()
                        .chain(plain::contents(&text))
                        .collect(),
                )
            }
            Self::Sizes => Some(sizes(&input.head(200).ok()?)),
        }
    }

    pub fn of_answer(self, answer: Option<&Content>) -> Vec<Feature> {
        let text = answer
            .filter(|_| !matches!(self, Self::Sizes))
            .and_then(whole);
        text.map(|text| plain::of_answer(&text)).unwrap_or_default()
    }

    /// Returns `None` if some failure does not fit these terms, or if the time runs out.
    pub fn table(self, pool: &Pool, cases: &[(&Case, Observed)]) -> Option<Table> {
        let features = |(case, _): &(&Case, Observed)| {
            let contents = case.open().ok()?;
            let mut features = self.of_input(&contents.input, case.input.size())?;
            features.extend(self.of_answer(contents.answer.as_ref()));
            Some(features)
        };
        let mut table = Table::default();
        for batch in cases.chunks(BATCH) {
            if pool.cancel.is_requested() {
                return None;
            }
            let all: Vec<_> = pool.install(|| batch.par_iter().map(features).collect());
            for ((_, observed), features) in batch.iter().zip(all) {
                if features.is_none() && observed.verdict == Some(Verdict::Ac) {
                    continue;
                }
                let values = table.values(features?);
                table.rows.push(Row {
                    values,
                    observed: observed.clone(),
                    is_fresh: false,
                });
            }
        }
        Some(table)
    }
}

/// Returns a text as a solution would read it, unless it is too large.
pub fn whole(content: &Content) -> Option<Vec<u8>> {
    let text = content
        .copy(Form::Plain)
        .ok()?
        .head(LARGEST_INPUT + 1)
        .ok()?;
    (text.len() <= LARGEST_INPUT).then_some(text)
}
