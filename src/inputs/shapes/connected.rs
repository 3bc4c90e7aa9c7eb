//! `connected` and `tree`.

use super::graph::{GraphRules, Vertices};
use super::shape::{Check, ItemKind, Shape};
use crate::inputs::expression::{Expression, Operator};
use crate::inputs::value::Value;

pub struct Connected {
    pub is_tree: bool,
}

struct Components {
    first_vertex: i64,
    forest: Forest,
    is_tree: bool,
}

impl Shape for Connected {
    fn adjective(&self) -> &'static str {
        if self.is_tree { "tree" } else { "connected" }
    }

    fn item_kind(&self) -> ItemKind {
        ItemKind::Edge
    }

    fn check(&self, vertices: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        let Vertices { first, count } = Vertices::known(vertices)?;
        Ok(Box::new(Components {
            first_vertex: first,
            forest: Forest::new(count),
            is_tree: self.is_tree,
        }))
    }

    fn most_items(&self, vertices: Expression, _: usize) -> Option<Expression> {
        self.fewest_items(vertices).filter(|_| self.is_tree)
    }

    fn fewest_items(&self, vertices: Expression) -> Option<Expression> {
        Some(vertices.join(Operator::Subtract, Expression::integer(1)))
    }

    fn restrict(&self, rules: &mut GraphRules) {
        rules.is_connected = true;
    }
}

impl Check for Components {
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        let place = |vertex: i64| vertex.abs_diff(self.first_vertex) as usize;
        if let [Value::Int(from), Value::Int(to)] = *item
            && !self.forest.join(place(from), place(to))
            && self.is_tree
        {
            return Err("closes a cycle, but the edges must form a tree");
        }
        Ok(())
    }

    fn end(&self) -> Result<(), &'static str> {
        (self.forest.trees <= 1)
            .then_some(())
            .ok_or("leaves some vertex unconnected")
    }
}

/// A union-find structure, which tells which vertices the edges so far have joined.
pub struct Forest {
    /// A root has zero here, and any other vertex one more than its parent.
    links: Vec<u32>,
    trees: usize,
}

impl Forest {
    pub fn new(vertices: usize) -> Self {
        Self {
            links: vec![0; vertices],
            trees: vertices,
        }
    }

    /// Returns the lowest vertex that this one is joined to.
    pub fn root(&mut self, mut vertex: usize) -> usize {
        while let Some(parent) = (self.links[vertex] as usize).checked_sub(1) {
            if self.links[parent] != 0 {
                self.links[vertex] = self.links[parent];
            }
            vertex = self.links[vertex] as usize - 1;
        }
        vertex
    }

    /// Returns false if they were joined already, or one is no vertex.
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
