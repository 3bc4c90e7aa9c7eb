//! `symmetric`: rows that form a square, which equals its transpose.

use super::graph::Vertices;
use super::shape::{Check, ItemKind, Shape};
use crate::inputs::value::Value;

pub struct Symmetric;

#[derive(Default)]
struct Rows(Vec<Vec<Value>>);

impl Shape for Symmetric {
    fn adjective(&self) -> &'static str {
        "symmetric"
    }

    fn item_kind(&self) -> ItemKind {
        ItemKind::Row
    }

    fn check(&self, _: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        Ok(Box::new(Rows::default()))
    }
}

impl Check for Rows {
    fn add(&mut self, row: &[Value]) -> Result<(), &'static str> {
        let own = self.0.len();
        if own >= row.len() || self.0.first().is_some_and(|first| first.len() != row.len()) {
            return Err("does not fit a square, but the rows must be symmetric");
        }
        if self
            .0
            .iter()
            .zip(row)
            .any(|(earlier, value)| earlier[own] != *value)
        {
            return Err("differs from its column, but the rows must be symmetric");
        }
        self.0.push(row.to_vec());
        Ok(())
    }

    fn end(&self) -> Result<(), &'static str> {
        let is_square = self
            .0
            .first()
            .is_none_or(|first| first.len() == self.0.len());
        is_square
            .then_some(())
            .ok_or("has fewer rows than columns, but must be symmetric")
    }
}
