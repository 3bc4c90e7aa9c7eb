//! What a shape can do. An item is one element of a list, or the values of one row together.

use super::graph::{GraphRules, Vertices};
use super::neighbours::NeighbourLists;
use crate::inputs::expression::Expression;
use crate::inputs::value::Value;

/// Draws this many items, and returns their values one after another.
pub type DrawItems = fn(&mut dyn ItemSource, usize) -> Option<Vec<Value>>;

/// What the items of a shape are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Any,
    /// Rows with two integers, or the entries in lists of neighbours.
    Edge,
    /// The whole list, or all the letters, of a row.
    Row,
}

pub trait Shape: Sync {
    fn adjective(&self) -> &'static str;

    fn item_kind(&self) -> ItemKind {
        ItemKind::Any
    }

    /// Starts to check one list. Validating reports the first item that the check refuses, and
    /// shrinking drops every such row. The error completes a sentence about the field.
    fn check(&self, vertices: Option<Vertices>) -> Result<Box<dyn Check>, &'static str>;

    /// Returns the most items that it allows, where an item is `width` of this many `values`.
    fn most_items(&self, _values: Expression, _width: usize) -> Option<Expression> {
        None
    }

    fn fewest_items(&self, _values: Expression) -> Option<Expression> {
        None
    }

    /// Returns its way to draw the items, unless they can be drawn one by one.
    fn draws(&self) -> Option<DrawItems> {
        None
    }

    /// Sets what it asks of a graph that is drawn.
    fn restrict(&self, _rules: &mut GraphRules) {}

    /// Puts the items that were drawn in order.
    fn arrange(&self, _items: &mut [&[Value]]) {}
}

pub trait Check {
    /// The error completes a sentence about the item.
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str>;

    /// Fails unless the list may end here. The error completes a sentence about the field.
    fn end(&self) -> Result<(), &'static str> {
        Ok(())
    }
}

/// Draws single items that lie in a field's domain and meet its conditions.
pub trait ItemSource {
    /// Draws the item that follows the first `done`.
    fn item(&mut self, done: usize) -> Option<Vec<Value>>;

    /// Returns `count` different items, by shuffling all that there are, if those are few.
    fn shuffled(&mut self, count: usize) -> Option<Option<Vec<Value>>>;

    /// Makes room for `count` different items, after this many `repeats` in a row.
    fn widen(&mut self, count: usize, repeats: usize);
}

/// The checks of all the shapes of one field.
#[derive(Default)]
pub struct Checks(Vec<Box<dyn Check>>);

impl Checks {
    pub fn new(shapes: &[&dyn Shape], vertices: Option<Vertices>) -> Result<Self, &'static str> {
        let checks = shapes.iter().map(|shape| shape.check(vertices));
        checks.collect::<Result<_, _>>().map(Self)
    }

    /// Starts to check the rows of a table, each of which is one item.
    pub fn of_rows(
        shapes: &[&dyn Shape],
        vertices: Option<Vertices>,
    ) -> Result<Self, &'static str> {
        let (of_edges, of_rows): (Vec<_>, Vec<_>) = shapes
            .iter()
            .partition(|shape| shape.item_kind() == ItemKind::Edge);
        let mut checks = Self::new(&of_rows, vertices)?;
        if !of_edges.is_empty() {
            let (edges, is_directed) = (
                Self::new(&of_edges, vertices)?,
                GraphRules::of(&of_edges).is_acyclic,
            );
            checks.0.push(Box::new(NeighbourLists::new(
                Vertices::known(vertices)?,
                edges,
                is_directed,
            )));
        }
        Ok(checks)
    }

    pub fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        self.0.iter_mut().try_for_each(|check| check.add(item))
    }

    pub fn end(&self) -> Result<(), &'static str> {
        self.0.iter().try_for_each(|check| check.end())
    }
}
