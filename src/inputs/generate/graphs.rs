//! Draws trees and graphs, on vertices that are numbered from zero.

use foldhash::{HashSet, HashSetExt};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::random::{Random, pick};
use crate::inputs::model::Adjectives;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TreeShape {
    Random,
    Path,
    Star,
    /// Each vertex hangs from one of the last few.
    Deep,
    Binary,
    Caterpillar,
    Broom,
}

impl TreeShape {
    pub fn draw(random: &mut Random) -> Self {
        use TreeShape::{Binary, Broom, Caterpillar, Deep, Path, Star};
        let any = Self::Random;
        pick(
            random,
            &[
                any,
                any,
                any,
                any,
                Path,
                Path,
                Star,
                Deep,
                Deep,
                Binary,
                Caterpillar,
                Broom,
            ],
        )
    }

    fn parent(self, vertex: usize, count: usize, random: &mut Random) -> usize {
        match self {
            Self::Random => random.random_range(0..vertex),
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Deep => random.random_range(vertex.saturating_sub(3)..vertex),
            Self::Binary => (vertex - 1) / 2,
            Self::Caterpillar => (vertex - 1) / 2 * 2,
            Self::Broom => (vertex - 1).min(count / 2),
        }
    }
}

/// Gives nothing if no graph with these adjectives has so many vertices and edges.
pub fn edges(
    vertices: usize,
    count: usize,
    adjectives: Adjectives,
    shape: TreeShape,
    random: &mut Random,
) -> Option<Vec<(usize, usize)>> {
    let of_tree = vertices.saturating_sub(1);
    let pairs = vertices * of_tree / 2;
    let is_impossible = (adjectives.connected && count < of_tree)
        || (adjectives.tree && count > of_tree)
        || (adjectives.simple && count > pairs)
        || (vertices == 0 && count > 0);
    if is_impossible {
        return None;
    }
    let has_backbone = adjectives.connected || shape != TreeShape::Random;
    let backbone = if has_backbone { of_tree.min(count) } else { 0 };
    let mut edges: Vec<_> = (1..=backbone)
        .map(|vertex| (shape.parent(vertex, vertices, random), vertex))
        .collect();
    if adjectives.simple {
        add_new_pairs(&mut edges, vertices, count, random);
    }
    edges.resize_with(count, || {
        (
            random.random_range(0..vertices),
            random.random_range(0..vertices),
        )
    });
    disguise(&mut edges, vertices, random);
    Some(edges)
}

/// Each edge has its lower end first.
fn add_new_pairs(
    edges: &mut Vec<(usize, usize)>,
    vertices: usize,
    count: usize,
    random: &mut Random,
) {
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
        let (one, other) = (
            random.random_range(0..vertices),
            random.random_range(0..vertices),
        );
        if one < other && known.insert((one, other)) {
            edges.push((one, other));
        }
    }
}

/// A solution may lean on parents that come first, or have lower numbers, so often they do not.
fn disguise(edges: &mut [(usize, usize)], vertices: usize, random: &mut Random) {
    if random.random() && vertices <= 4 * edges.len() + 1000 {
        let mut labels: Vec<_> = (0..vertices).collect();
        labels.shuffle(random);
        for (one, other) in edges.iter_mut() {
            (*one, *other) = (labels[*one], labels[*other]);
        }
    }
    if random.random() {
        edges.shuffle(random);
    }
    if random.random() {
        for (one, other) in edges.iter_mut().filter(|_| random.random()) {
            std::mem::swap(one, other);
        }
    }
}
