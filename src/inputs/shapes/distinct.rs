//! `distinct`.

use foldhash::{HashMap, HashSet};

use super::graph::Vertices;
use super::shape::{Check, DrawItems, ItemSource, Shape};
use crate::inputs::expression::{Expression, Operator};
use crate::inputs::value::Value;

const MOST_REPEATS: usize = 1600;

pub struct Distinct;

impl Shape for Distinct {
    fn adjective(&self) -> &'static str {
        "distinct"
    }

    fn check(&self, _: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        Ok(Box::new(Seen::default()))
    }

    fn most_items(&self, values: Expression, width: usize) -> Option<Expression> {
        Some(values.join(Operator::Power, Expression::Constant(width.into())))
    }

    fn draws(&self) -> Option<DrawItems> {
        Some(draw)
    }
}

fn draw(source: &mut dyn ItemSource, count: usize) -> Option<Vec<Value>> {
    if let Some(values) = source.shuffled(count) {
        return values;
    }
    source.widen(count, 0);
    let (mut values, mut seen) = (Vec::new(), Seen::default());
    for done in 0..count {
        let mut repeats = 0;
        let mut item = source.item(done)?;
        while seen.add(&item).is_err() {
            repeats += 1;
            source.widen(count, repeats);
            item = (repeats < MOST_REPEATS).then(|| source.item(done))??;
        }
        values.extend(item);
    }
    Some(values)
}

#[derive(Default)]
struct Seen {
    /// Most items are one or two small integers, and need no allocation.
    small: Pairs,
    other: HashSet<Vec<Value>>,
}

impl Check for Seen {
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        let is_new = match *item {
            [Value::Int(only)] => self.small.insert(0, only),
            [Value::Int(first), Value::Int(second)] => self.small.insert(first, second),
            _ => self.other.insert(item.to_vec()),
        };
        is_new
            .then_some(())
            .ok_or("has come before, but they must be distinct")
    }
}

/// A set of pairs. Neighbours share a word of bits, so that a permutation takes little room and stays in the cache.
#[derive(Default)]
pub struct Pairs(HashMap<(i64, i64), u64>);

impl Pairs {
    /// Returns false if it was there already.
    pub fn insert(&mut self, first: i64, second: i64) -> bool {
        let word = self.0.entry((first, second >> 6)).or_default();
        let bit = 1 << (second & 63);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}
