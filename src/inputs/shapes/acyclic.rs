//! `dag`: a directed graph with no cycle.

use super::graph::{GraphRules, Vertices};
use super::shape::{Check, ItemKind, Shape};
use crate::inputs::expression::Expression;
use crate::inputs::expression::Operator::{Multiply, Subtract};
use crate::inputs::value::Value;

pub struct Acyclic;

struct Arcs {
    vertices: Vertices,
    arcs: Vec<(u32, u32)>,
}

impl Shape for Acyclic {
    fn adjective(&self) -> &'static str {
        "dag"
    }

    fn item_kind(&self) -> ItemKind {
        ItemKind::Edge
    }

    fn check(&self, vertices: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        Ok(Box::new(Arcs {
            vertices: Vertices::known(vertices)?,
            arcs: Vec::new(),
        }))
    }

    /// One vertex allows no edge, and two allow any number.
    fn most_items(&self, vertices: Expression, _: usize) -> Option<Expression> {
        Some(
            vertices
                .join(Subtract, Expression::integer(1))
                .join(Multiply, Expression::integer(u32::MAX.into())),
        )
    }

    fn restrict(&self, rules: &mut GraphRules) {
        rules.is_acyclic = true;
    }
}

impl Check for Arcs {
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        if let [Value::Int(from), Value::Int(to)] = *item {
            if from == to {
                return Err("is a loop, but the graph must have no cycle");
            }
            let [from, to] = [from, to].map(|vertex| vertex.abs_diff(self.vertices.first) as u32);
            self.arcs.push((from, to));
        }
        Ok(())
    }

    /// Removes vertices that no arc leads to, until no arc is left.
    fn end(&self) -> Result<(), &'static str> {
        let mut arcs = self.arcs.clone();
        arcs.sort_unstable();
        let mut entering = vec![0_u32; self.vertices.count];
        arcs.iter().for_each(|&(_, to)| entering[to as usize] += 1);
        let mut free: Vec<_> = arcs
            .iter()
            .map(|&(from, _)| from)
            .filter(|&from| entering[from as usize] == 0)
            .collect();
        free.dedup();
        let mut left = arcs.len();
        while let Some(vertex) = free.pop() {
            let later = &arcs[arcs.partition_point(|&(from, _)| from < vertex)..];
            for &(_, to) in later.iter().take_while(|&&(from, _)| from == vertex) {
                left -= 1;
                entering[to as usize] -= 1;
                free.extend((entering[to as usize] == 0).then_some(to));
            }
        }
        (left == 0)
            .then_some(())
            .ok_or("has a cycle, but must be a DAG")
    }
}
