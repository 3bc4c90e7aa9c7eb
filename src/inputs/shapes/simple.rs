//! `simple`: a graph with no loop and no repeated edge.

use foldhash::{HashSet, HashSetExt};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::distinct::Pairs;
use super::graph::{Graph, Vertices};
use super::shape::{Check, Shape};
use crate::inputs::expression::Expression;
use crate::inputs::expression::Operator::{Divide, Multiply, Subtract};
use crate::inputs::random::Random;
use crate::inputs::value::Value;

pub struct Simple;

struct SeenEdges(Pairs);

impl Shape for Simple {
    fn adjective(&self) -> &'static str {
        "simple"
    }

    fn is_graph(&self) -> bool {
        true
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

    fn add_edges(&self, graph: &mut Graph, random: &mut Random) {
        let (vertices, count, edges) = (graph.vertices, graph.edge_count, &mut graph.edges);
        let mut known = HashSet::with_capacity(count);
        known.extend(edges.iter().copied());
        // In a dense graph, most pairs that were drawn would be known already.
        if vertices * vertices < 8 * count {
            let all = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
            let mut others: Vec<_> = all.filter(|pair| !known.contains(pair)).collect();
            others.shuffle(random);
            edges.extend(&others[..count - edges.len()]);
        }
        while edges.len() < count {
            let [one, other] = [(); 2].map(|()| random.random_range(0..vertices));
            if one < other && known.insert((one, other)) {
                edges.push((one, other));
            }
        }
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
