//! `simple`: a graph with no loop and no repeated edge.

use super::distinct::Pairs;
use super::graph::{GraphRules, Vertices};
use super::shape::{Check, ItemKind, Shape};
use crate::inputs::expression::Expression;
use crate::inputs::expression::Operator::{Divide, Multiply, Subtract};
use crate::inputs::value::Value;

pub struct Simple;

struct SeenEdges(Pairs);

impl Shape for Simple {
    fn adjective(&self) -> &'static str {
        "simple"
    }

    fn item_kind(&self) -> ItemKind {
        ItemKind::Edge
    }

    fn check(&self, _: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        Ok(Box::new(SeenEdges(Pairs::default())))
    }

    fn most_items(&self, vertices: Expression, _: usize) -> Option<Expression> {
        let others = vertices.clone().join(Subtract, Expression::integer(1));
        Some(
            vertices
                .join(Multiply, others)
                .join(Divide, Expression::integer(2)),
        )
    }

    fn restrict(&self, rules: &mut GraphRules) {
        rules.is_simple = true;
    }
}

impl Check for SeenEdges {
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        match *item {
            [Value::Int(from), Value::Int(to)] if from == to => {
                Err("is a loop, but the graph must be simple")
            }
            [Value::Int(from), Value::Int(to)] if !self.0.insert(from.min(to), from.max(to)) => {
                Err("repeats an edge, but the graph must be simple")
            }
            _ => Ok(()),
        }
    }
}
