//! The shapes that an adjective such as `distinct` gives to a list, or to the rows of a field.
//!
//! Each shape is one file, which implements [`Shape`]. To add one, write that file and list it in `ALL`.
//! An adjective such as `prime`, which is about single values, is a [`Property`] instead.

mod acyclic;
mod connected;
mod distinct;
mod families;
mod graph;
mod neighbours;
mod property;
mod shape;
mod simple;
mod sorted;
mod symmetric;

pub use connected::Forest;
pub use families::{Family, TreeShape};
pub use graph::{Graph, GraphRules, MOST_VERTICES, Vertices};
pub use property::{Property, prime_at_most};
pub use shape::{Checks, ItemKind, ItemSource, Shape};

use sorted::Sorted;

/// A field's shapes are applied in this order, so those that limit its length the most come first.
pub const ALL: [&dyn Shape; 10] = [
    &connected::Connected { is_tree: true },
    &connected::Connected { is_tree: false },
    &simple::Simple,
    &acyclic::Acyclic,
    &Sorted {
        is_strict: true,
        is_reversed: false,
    },
    &Sorted {
        is_strict: false,
        is_reversed: false,
    },
    &Sorted {
        is_strict: true,
        is_reversed: true,
    },
    &Sorted {
        is_strict: false,
        is_reversed: true,
    },
    &distinct::Distinct,
    &symmetric::Symmetric,
];

pub fn adjectives() -> impl Iterator<Item = &'static str> {
    ALL.into_iter()
        .map(Shape::adjective)
        .chain(Property::ALL.map(Property::adjective))
}
