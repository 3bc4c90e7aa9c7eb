//! What the shapes of graphs share: drawing a graph, on vertices that are numbered from zero.

use foldhash::HashSet;
use rand::RngExt;
use rand::seq::{SliceRandom, index};

use super::families::{Family, TreeShape};
use super::shape::Shape;
use crate::inputs::random::Random;

pub const MOST_VERTICES: usize = 50_000_000;

/// How an input numbers the vertices of a graph.
#[derive(Clone, Copy)]
pub struct Vertices {
    pub first: i64,
    pub count: usize,
}

impl Vertices {
    /// The error completes a sentence about the field.
    pub fn known(vertices: Option<Self>) -> Result<Self, &'static str> {
        vertices.ok_or("is of a graph with over 50,000,000 vertices")
    }
}

/// What the shapes of a field ask of its graph.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct GraphRules {
    pub is_connected: bool,
    pub is_simple: bool,
    pub is_acyclic: bool,
}

impl GraphRules {
    pub fn of(shapes: &[&dyn Shape]) -> Self {
        let mut rules = Self::default();
        shapes.iter().for_each(|shape| shape.restrict(&mut rules));
        rules
    }
}

/// A graph to draw. The rules must allow its number of edges.
pub struct Graph {
    pub vertices: usize,
    pub edge_count: usize,
    pub rules: GraphRules,
    pub family: Option<Family>,
    /// Without a family, its first edges form such a tree.
    pub tree: TreeShape,
}

impl Graph {
    pub fn draw(&self, random: &mut Random) -> Vec<(usize, usize)> {
        let &Self {
            vertices,
            edge_count,
            rules,
            tree,
            ..
        } = self;
        let is_tree = rules.is_connected && edge_count < vertices;
        let mut edges = match self.family.filter(|_| !is_tree) {
            Some(family) => family.edges(vertices, edge_count, rules.is_connected),
            None if rules.is_connected || tree != TreeShape::Random => (1..vertices)
                .map(|vertex| (tree.parent(vertex, vertices, random), vertex))
                .take(edge_count)
                .collect(),
            None => Vec::new(),
        };
        // The edge that closes a cycle follows the direction of the others.
        if let Some(last) = edges
            .get_mut(vertices.saturating_sub(1))
            .filter(|_| self.family == Some(Family::Cycle) && !rules.is_acyclic)
        {
            *last = (last.1, last.0);
        }
        self.fill(&mut edges, random);
        self.disguise(&mut edges, random);
        edges
    }

    /// Adds random edges until there are enough.
    fn fill(&self, edges: &mut Vec<(usize, usize)>, random: &mut Random) {
        let &Self {
            vertices,
            edge_count,
            rules,
            ..
        } = self;
        let is_bipartite =
            self.family == Some(Family::Bipartite) && edge_count <= vertices * vertices / 4;
        let is_allowed = |&(one, other): &(usize, usize)| {
            (one < other || !(rules.is_simple || rules.is_acyclic))
                && (one % 2 != other % 2 || !is_bipartite)
        };
        let undirected = edges
            .iter()
            .map(|&(one, other)| (one.min(other), one.max(other)));
        let mut known: HashSet<_> = undirected.filter(|_| rules.is_simple).collect();
        // In a dense graph, most pairs that were drawn would be known already.
        if rules.is_simple && vertices * vertices < 16 * edge_count {
            let all = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
            let mut others: Vec<_> = all
                .filter(|pair| is_allowed(pair) && !known.contains(pair))
                .collect();
            others.shuffle(random);
            edges.extend(&others[..edge_count - edges.len()]);
        }
        while edges.len() < edge_count {
            let edge = [(); 2].map(|()| random.random_range(0..vertices)).into();
            if is_allowed(&edge) && (!rules.is_simple || known.insert(edge)) {
                edges.push(edge);
            }
        }
    }

    /// Shuffles the labels, the edges and their ends, since a solution may rely on their order. The
    /// labels of a DAG always are, or they would be a topological order.
    fn disguise(&self, edges: &mut [(usize, usize)], random: &mut Random) {
        if self.rules.is_acyclic || random.random() {
            let mut used: Vec<_> = edges
                .iter()
                .flat_map(|&(one, other)| [one, other])
                .collect();
            used.sort_unstable();
            used.dedup();
            let labels = index::sample(random, self.vertices, used.len());
            for end in edges.iter_mut().flat_map(|(one, other)| [one, other]) {
                *end = labels.index(used.partition_point(|vertex| vertex < end));
            }
        }
        if random.random() {
            edges.shuffle(random);
        }
        if !self.rules.is_acyclic && random.random() {
            for (one, other) in edges.iter_mut().filter(|_| random.random()) {
                std::mem::swap(one, other);
            }
        }
    }
}
