//! What the shapes of graphs share: a graph that is being drawn, on vertices that are numbered from zero.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::inputs::random::{Random, pick};

pub const MOST_VERTICES: usize = 50_000_000;

/// How an input numbers the vertices of a graph.
#[derive(Clone, Copy)]
pub struct Vertices {
    pub first: i64,
    pub count: usize,
}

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

/// A graph that is being drawn. Each edge has its lower end first.
pub struct Graph {
    pub vertices: usize,
    /// The number of edges that it is to have.
    pub edge_count: usize,
    pub edges: Vec<(usize, usize)>,
    tree: TreeShape,
}

impl Graph {
    pub fn new(vertices: usize, edge_count: usize, tree: TreeShape, random: &mut Random) -> Self {
        let mut graph = Self {
            vertices,
            edge_count,
            edges: Vec::new(),
            tree,
        };
        if tree != TreeShape::Random {
            graph.span(random);
        }
        graph
    }

    /// Makes its first edges a spanning tree, or as much of one as there are edges for.
    pub fn span(&mut self, random: &mut Random) {
        for vertex in self.edges.len() + 1..self.vertices.min(self.edge_count + 1) {
            self.edges
                .push((self.tree.parent(vertex, self.vertices, random), vertex));
        }
    }

    /// Adds random edges until there are enough.
    pub fn finish(mut self, random: &mut Random) -> Vec<(usize, usize)> {
        let any_edge = || {
            [(); 2]
                .map(|()| random.random_range(0..self.vertices))
                .into()
        };
        self.edges.resize_with(self.edge_count, any_edge);
        disguise(&mut self.edges, self.vertices, random);
        self.edges
    }
}

/// Shuffles the labels, the edges and their ends, since a solution may rely on their order.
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
