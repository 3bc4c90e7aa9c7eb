//! The shapes that a list, or the rows of a field, can be given by an adjective such as `distinct`.
//!
//! Each shape is one file, which implements [`Shape`]. To add one, write that file and list it in `ALL`.

mod connected;
mod distinct;
mod graph;
mod shape;
mod simple;
mod sorted;

pub use connected::Forest;
pub use graph::{Graph, MOST_VERTICES, TreeShape, Vertices};
pub use shape::{Checks, ItemSource, Shape};

/// A field's shapes are applied in this order, so those that limit its length the most come first.
pub const ALL: [&dyn Shape; 6] = [
    &connected::Connected { is_tree: true },
    &connected::Connected { is_tree: false },
    &simple::Simple,
    &sorted::Sorted { is_strict: true },
    &sorted::Sorted { is_strict: false },
    &distinct::Distinct,
];
