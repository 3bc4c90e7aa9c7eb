//! The kinds of tree and graph that break solutions. Vertices are numbered from zero.

use rand::RngExt;

use crate::inputs::random::{Random, pick};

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

    pub(super) fn parent(self, vertex: usize, count: usize, random: &mut Random) -> usize {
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

/// A kind of graph whose number of edges follows from that of its vertices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// One clique, with no more vertices than there are edges for.
    Complete,
    /// As few cliques of about one size as there are edges for. In a connected graph, bridges join them.
    Cliques,
    /// Each edge joins an even vertex and an odd one.
    Bipartite,
    Grid,
    Cycle,
}

impl Family {
    pub fn draw(random: &mut Random) -> Self {
        use Family::{Bipartite, Cliques, Complete, Cycle, Grid};
        pick(
            random,
            &[Complete, Complete, Cliques, Cliques, Bipartite, Grid, Cycle],
        )
    }

    /// Returns the number of edges of its densest graph that has `most` or fewer, or else `most`.
    pub fn edge_count(self, vertices: usize, most: usize, is_connected: bool) -> usize {
        match self {
            Self::Bipartite => most.min(vertices * vertices / 4),
            _ => self.edges(vertices, most, is_connected).len(),
        }
    }

    /// Lists up to `most` of its edges, each with its lower end first. If it is to be connected, a
    /// graph with enough edges is. Of a bipartite graph, this is only a spanning tree.
    pub(super) fn edges(
        self,
        vertices: usize,
        most: usize,
        is_connected: bool,
    ) -> Vec<(usize, usize)> {
        let path = (1..vertices).map(|vertex| (vertex - 1, vertex));
        match self {
            Self::Complete | Self::Cliques => cliques(vertices, most, is_connected),
            Self::Bipartite => (1..vertices)
                .map(|vertex| (vertex / 4 * 2 + 1 - vertex % 2, vertex))
                .take(most)
                .collect(),
            Self::Cycle => path
                .chain((vertices > 2).then(|| (0, vertices - 1)))
                .take(most)
                .collect(),
            Self::Grid => {
                let width = vertices.isqrt().max(1);
                let down = (width..vertices).map(|vertex| (vertex - width, vertex));
                let across = path.filter(|(_, vertex)| vertex % width > 0);
                down.chain(across).take(most).collect()
            }
        }
    }
}

fn cliques(vertices: usize, most: usize, is_connected: bool) -> Vec<(usize, usize)> {
    let edge_count = |parts: usize| {
        let (size, larger) = (vertices / parts, vertices % parts);
        parts * size * (size - 1) / 2 + larger * size + usize::from(is_connected) * (parts - 1)
    };
    let parts = (1..=vertices)
        .find(|&parts| edge_count(parts) <= most)
        .unwrap_or(0);
    let mut edges = Vec::new();
    for part in 0..parts {
        let (start, end) = (part * vertices / parts, (part + 1) * vertices / parts);
        edges.extend((is_connected && part > 0).then(|| (start - 1, start)));
        edges.extend((start..end).flat_map(|high| (start..high).map(move |low| (low, high))));
    }
    edges
}
