//! Holds a series of values to its adjectives, one item at a time.

use foldhash::{HashMap, HashSet};

use super::model::{Adjectives, Field};
use super::scope::Scope;
use super::value::Value;

/// No graph may have more vertices than this.
pub const MOST_VERTICES: usize = 50_000_000;

/// An item is one element of a list, or the values of one row together.
#[derive(Default)]
pub struct Series {
    adjectives: Adjectives,
    /// Most items are one or two small integers, and need no allocation.
    small: Pairs,
    other: HashSet<Vec<Value>>,
    last: Vec<Value>,
    first_vertex: i64,
    forest: Forest,
}

impl Series {
    /// The error says why no series can be held to the field's adjectives.
    pub fn new(field: &Field, scope: &Scope) -> Result<Self, &'static str> {
        let mut series = Self {
            adjectives: field.adjectives,
            ..Self::default()
        };
        if field.adjectives.connected {
            let (first, count) =
                vertices(field, scope).ok_or("is of a graph with over 50,000,000 vertices")?;
            series.first_vertex = first;
            series.forest = Forest::new(count);
        }
        Ok(series)
    }

    /// The error completes a sentence about the item.
    pub fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        let Adjectives {
            distinct,
            sorted,
            tree,
            simple,
            connected,
        } = self.adjectives;
        if sorted {
            if *item < *self.last {
                return Err("is less than the one before, but they must be sorted");
            }
            if distinct && item == self.last {
                return Err("equals the one before, but they must be increasing");
            }
            item.clone_into(&mut self.last);
        } else if distinct && !self.is_new(item) {
            return Err("has come before, but they must be distinct");
        }
        let [Value::Int(from), Value::Int(to)] = *item else {
            return Ok(());
        };
        if simple && from == to {
            return Err("is a loop, but the graph must be simple");
        }
        if simple && !self.small.insert(from.min(to), from.max(to)) {
            return Err("repeats an edge, but the graph must be simple");
        }
        let place = |vertex: i64| vertex.abs_diff(self.first_vertex) as usize;
        if connected && !self.forest.join(place(from), place(to)) && tree {
            return Err("closes a cycle, but the edges must form a tree");
        }
        Ok(())
    }

    /// Whether the series is whole if it ends here.
    pub fn is_connected(&self) -> bool {
        self.forest.trees <= 1
    }

    fn is_new(&mut self, item: &[Value]) -> bool {
        match *item {
            [Value::Int(only)] => self.small.insert(0, only),
            [Value::Int(first), Value::Int(second)] => self.small.insert(first, second),
            _ => self.other.insert(item.to_vec()),
        }
    }
}

/// Neighbours share a word of bits, so that a permutation takes little room and stays in the cache.
#[derive(Default)]
struct Pairs(HashMap<(i64, i64), u64>);

impl Pairs {
    /// Gives false if it was there already.
    fn insert(&mut self, first: i64, second: i64) -> bool {
        let word = self.0.entry((first, second >> 6)).or_default();
        let bit = 1 << (second & 63);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}

/// Gives the first vertex of a field of edges, and the number of its vertices.
pub fn vertices(field: &Field, scope: &Scope) -> Option<(i64, usize)> {
    let [least, greatest] = field.domain.integers()?.map(|bound| scope.value(bound));
    let (Value::Int(first), Value::Int(last)) = (least?, greatest?) else {
        return None;
    };
    let count = usize::try_from(last.checked_sub(first)?.saturating_add(1)).unwrap_or(0);
    (count <= MOST_VERTICES).then_some((first, count))
}

/// Tells which vertices the edges so far have joined.
#[derive(Default)]
pub struct Forest {
    /// A root has zero here, and any other vertex one more than its parent.
    links: Vec<u32>,
    pub trees: usize,
}

impl Forest {
    pub fn new(vertices: usize) -> Self {
        Self {
            links: vec![0; vertices],
            trees: vertices,
        }
    }

    /// Gives the lowest vertex that this one is joined to.
    pub fn root(&mut self, mut vertex: usize) -> usize {
        while let Some(parent) = (self.links[vertex] as usize).checked_sub(1) {
            if self.links[parent] != 0 {
                self.links[vertex] = self.links[parent];
            }
            vertex = self.links[vertex] as usize - 1;
        }
        vertex
    }

    /// Gives false if they were joined already, or one is no vertex.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        if one.max(other) >= self.links.len() {
            return false;
        }
        let (one, other) = (self.root(one), self.root(other));
        if one != other {
            self.links[one.max(other)] = one.min(other) as u32 + 1;
            self.trees -= 1;
        }
        one != other
    }
}
