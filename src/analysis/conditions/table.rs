//! The features of some inputs, with what became of each.

use std::collections::{BTreeSet, HashMap};

use super::output_mismatch::Mismatch;
use crate::base::verdict::Verdict;
use crate::problem::roles::{Feature, Topic};

/// What a solution did on one input.
#[derive(Clone)]
pub struct Observed {
    /// `None` if it ended well, and its output could not be checked.
    pub verdict: Option<Verdict>,
    pub mismatch: Option<Mismatch>,
}

impl Observed {
    pub const PASSED: Self = Self {
        verdict: Some(Verdict::Ac),
        mismatch: None,
    };

    /// Returns whether it is this failure, unless another failure hides that.
    pub fn is(&self, failure: Verdict) -> Option<bool> {
        match self.verdict {
            Some(Verdict::Ac) => Some(false),
            Some(verdict) if verdict == failure => Some(true),
            Some(Verdict::Wa) | None if failure != Verdict::Wa => Some(false),
            _ => None,
        }
    }
}

/// The value of each topic by its column, and NaN where there is none.
pub type Values = Vec<f64>;

pub struct Row {
    pub values: Values,
    pub observed: Observed,
    /// Whether the input was made to test a guess.
    pub is_fresh: bool,
}

#[derive(Default)]
pub struct Table {
    pub topics: Vec<Topic>,
    columns: HashMap<Topic, usize>,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn values(&mut self, features: Vec<Feature>) -> Values {
        let mut values = Values::new();
        self.add_values(&mut values, features);
        values
    }

    pub fn add_values(&mut self, values: &mut Values, features: Vec<Feature>) {
        for Feature { topic, value } in features {
            let column = *self.columns.entry(topic).or_insert_with_key(|topic| {
                self.topics.push(topic.clone());
                self.topics.len() - 1
            });
            values.resize(values.len().max(column + 1), f64::NAN);
            values[column] = value;
        }
    }

    pub fn value(&self, values: &Values, column: usize) -> Option<f64> {
        let stated = values.get(column).copied().filter(|value| !value.is_nan());
        stated.or(matches!(self.topics[column], Topic::Property(..)).then_some(0.0))
    }

    /// Lists the kinds of failure among the stored cases.
    pub fn failures(&self) -> BTreeSet<Verdict> {
        let stored = self.rows.iter().filter(|row| !row.is_fresh);
        let verdicts = stored.filter_map(|row| row.observed.verdict);
        verdicts.filter(|&verdict| verdict != Verdict::Ac).collect()
    }

    /// Lists the rows that have this failure, or else those that are known not to.
    pub fn with(&self, failure: Verdict, has_it: bool) -> impl Iterator<Item = &Row> + Clone {
        self.rows
            .iter()
            .filter(move |row| row.observed.is(failure) == Some(has_it))
    }
}
