//! A graph in which each row lists the neighbours of one vertex.

use foldhash::HashMap;

use super::graph::Vertices;
use super::shape::{Check, Checks};
use crate::inputs::value::Value;

/// An undirected edge is listed at both its ends, and is handed on once.
pub struct NeighbourLists {
    vertices: Vertices,
    rows: usize,
    edges: Checks,
    is_directed: bool,
    /// How often each edge has been listed at its lower end only.
    open_edges: HashMap<(i64, i64), usize>,
    open_count: usize,
}

impl NeighbourLists {
    pub fn new(vertices: Vertices, edges: Checks, is_directed: bool) -> Self {
        Self {
            vertices,
            rows: 0,
            edges,
            is_directed,
            open_edges: HashMap::default(),
            open_count: 0,
        }
    }
}

impl Check for NeighbourLists {
    fn add(&mut self, neighbours: &[Value]) -> Result<(), &'static str> {
        if self.rows == self.vertices.count {
            return Err("is a row too many, since each vertex has one");
        }
        let own = self.vertices.first + self.rows as i64;
        self.rows += 1;
        for neighbour in neighbours {
            let &Value::Int(other) = neighbour else {
                continue;
            };
            if self.is_directed || other >= own {
                self.edges.add(&[Value::Int(own), Value::Int(other)])?;
            }
            if self.is_directed || other == own {
                continue;
            }
            let open = self
                .open_edges
                .entry((own.min(other), own.max(other)))
                .or_default();
            if other > own {
                (*open, self.open_count) = (*open + 1, self.open_count + 1);
            } else {
                *open = open
                    .checked_sub(1)
                    .ok_or("has a neighbour whose own row lacks this vertex")?;
                self.open_count -= 1;
            }
        }
        Ok(())
    }

    fn end(&self) -> Result<(), &'static str> {
        match (self.rows < self.vertices.count, self.open_count) {
            (true, _) => Err("has too few rows, since each vertex has one"),
            (_, 1..) => Err("lists some edge at only one of its ends"),
            _ => self.edges.end(),
        }
    }
}
