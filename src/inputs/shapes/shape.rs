//! What a shape can do. An item is one element of a list, or the values of one row together.

use super::graph::{Graph, Vertices};
use crate::inputs::expression::Expression;
use crate::inputs::random::Random;
use crate::inputs::value::Value;

/// Draws this many items, and returns their values one after another.
pub type DrawItems = fn(&mut dyn ItemSource, usize) -> Option<Vec<Value>>;

pub trait Shape: Sync {
    fn adjective(&self) -> &'static str;

    /// Whether its items are edges, each a row with two integers.
    fn is_graph(&self) -> bool {
        false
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

    /// Adds the edges that a graph needs in order to have this shape. Any others are random.
    fn add_edges(&self, _graph: &mut Graph, _random: &mut Random) {}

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

    pub fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        self.0.iter_mut().try_for_each(|check| check.add(item))
    }

    pub fn end(&self) -> Result<(), &'static str> {
        self.0.iter().try_for_each(|check| check.end())
    }
}
