//! How each variable is drawn throughout one input.

use std::collections::VecDeque;

use foldhash::HashSet;
use rand::RngExt;

use super::constraints::{Constraints, VariableRole};
use super::numbers::{NumberStrategy, Spread};
use super::profile::{Count, GenerationProfile, Order};
use super::words::WordStrategy;
use crate::inputs::expression::Variable;
use crate::inputs::random::{Random, pick};
use crate::inputs::shapes::{Family, TreeShape};
use crate::inputs::value::Value;

pub struct VariableStrategy {
    /// If this is set, the variable is drawn as a count, and so is the length of its list or word.
    pub is_count: bool,
    pub count: Count,
    pub numbers: NumberStrategy,
    pub words: WordStrategy,
    /// Its words are borrowed from the earlier ones of the variable that this picks.
    pub lender: usize,
    pub order: Order,
    pub tree: TreeShape,
    pub family: Option<Family>,
    pub is_greedy: bool,
    /// What each of its budgets has spent, and what is left of each of its quotas.
    pub spent: Vec<Value>,
    pub owed: Vec<usize>,
    /// The values so far of each of its unique keys.
    pub keys: Vec<HashSet<Value>>,
    /// The share of its values that come from the further ranges of its domain.
    pub other_share: f64,
    /// Its words so far.
    pub earlier: Vec<Value>,
    /// The values that it had in the input which is being changed.
    pub from_seed: VecDeque<Value>,
    /// The values that were drawn together for a shape, and are still to be written.
    pub planned: VecDeque<Value>,
    /// Of lists of neighbours, all the rows. Of a symmetric table, the rows so far.
    pub table: Vec<Vec<Value>>,
}

impl VariableStrategy {
    pub fn new(
        profile: &GenerationProfile,
        variable: Variable,
        constraints: &Constraints,
        random: &mut Random,
    ) -> Self {
        use Count::{Any, Least, Most};
        use Order::{AsDrawn, Ascending, Descending};
        let spread = profile
            .spread
            .unwrap_or_else(|| Spread::draw(profile.width, random));
        let count = match (constraints.role, profile.favourite) {
            (VariableRole::CountOfCases, _) => profile.cases,
            (VariableRole::Count, Some((favourite, earlier))) if variable < favourite => {
                Some(earlier)
            }
            _ => profile.counts,
        };
        let orders = [
            AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, Ascending, Descending,
        ];
        Self {
            is_count: match constraints.role {
                VariableRole::Plain => false,
                VariableRole::Bound => {
                    !profile.width.is_wide() || count.is_some() || random.random_bool(0.4)
                }
                VariableRole::Count | VariableRole::CountOfCases => true,
            },
            count: count
                .unwrap_or_else(|| pick(random, &[Any, Any, Any, Any, Any, Most, Most, Least])),
            numbers: NumberStrategy::new(spread, profile.width, random),
            words: WordStrategy::new(profile.texture, random),
            lender: random.random_range(0..256),
            order: profile.order.unwrap_or_else(|| pick(random, &orders)),
            tree: profile.tree.unwrap_or_else(|| TreeShape::draw(random)),
            family: match profile.tree {
                Some(_) => profile.family,
                None => random.random_bool(0.5).then(|| Family::draw(random)),
            },
            table: Vec::new(),
            is_greedy: profile.counts.is_none() && random.random(),
            spent: vec![Value::ZERO; constraints.budgets.len()],
            owed: vec![0; constraints.quotas.len()],
            keys: vec![HashSet::default(); constraints.keys.len()],
            other_share: pick(random, &[0.0, 0.1, 0.3, 0.5, 0.9]),
            earlier: Vec::new(),
            from_seed: VecDeque::new(),
            planned: VecDeque::new(),
        }
    }
}

impl Count {
    /// Draws a count from `least` to `most`.
    pub fn draw(self, least: usize, most: usize, random: &mut Random) -> usize {
        match self {
            Self::Least => least,
            Self::Root => most.isqrt().max(least),
            Self::Any => random.random_range(least..=most),
            Self::Halved(times) => most.unbounded_shr(times).max(least),
            Self::Most => most,
        }
    }
}
