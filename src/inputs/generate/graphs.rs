//! Draws graphs, as rows of edges or as lists of neighbours, and the counts that suit their family.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::constraints::{self, Counted};
use super::sampler::Sampler;
use super::sequences::PATIENCE;
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::model::Field;
use crate::inputs::random::pick;
use crate::inputs::shapes::{Family, Graph, GraphRules, TreeShape, Vertices};
use crate::inputs::value::Value;

/// No family is drawn with more edges than this.
const MOST_EDGES: usize = 4_000_000;

impl<'a> Sampler<'a> {
    /// Returns the count of vertices or edges that the graph's family asks for in place of the one drawn.
    pub(super) fn count_for_graph(
        &mut self,
        variable: Variable,
        [least, greatest]: [&Value; 2],
        drawn: &Value,
    ) -> Option<Value> {
        let part = self.constraints[variable].graph.as_ref()?;
        let family = self.strategies[part.first_end].family?;
        let room = (self.room / part.width).min(MOST_EDGES);
        // Pairs that need be no graph may well be something else, such as ranges.
        if part.rules == GraphRules::default() && self.random.random_bool(0.6) {
            return None;
        }
        let wanted = match &part.counts {
            Counted::Vertices { most_edges } if family == Family::Complete => {
                let most = (8 * room.min(*most_edges) + 1).isqrt().div_ceil(2);
                match drawn.as_count()? {
                    count if self.profile.reach < most.max(14) || self.profile.counts.is_some() => {
                        count.min(most)
                    }
                    _ if self.random.random() => most,
                    _ => self.random.random_range(most * 3 / 4..=most),
                }
            }
            Counted::Vertices { .. } => return None,
            Counted::Edges { vertices } => {
                let vertices = self
                    .scope
                    .count(vertices)
                    .filter(|vertices| *vertices <= MOST_EDGES)?;
                let reach = self.profile.reach;
                let mut most = greatest
                    .as_count()?
                    .min(room)
                    .min(reach.saturating_mul(reach.saturating_add(1)) / 2);
                if matches!(family, Family::Cliques | Family::Bipartite)
                    && self.profile.counts.is_none()
                {
                    most = most.min(vertices * vertices / pick(self.random, &[4, 4, 6, 8, 12]));
                }
                family.edge_count(vertices, most, part.rules.is_connected)
            }
        };
        Some(Value::from(wanted)).filter(|wanted| (least..=greatest).contains(&wanted))
    }

    fn graph(&self, field: &Field, vertices: usize, edge_count: usize) -> Graph {
        let strategy = &self.strategies[field.variables[0]];
        Graph {
            vertices,
            edge_count,
            rules: field.graph_rules(),
            family: strategy.family.filter(|_| vertices <= MOST_EDGES),
            tree: strategy.tree,
        }
    }

    /// Returns the neighbours of each vertex, unless the rows are not as many as the vertices.
    pub(super) fn neighbour_lists(
        &mut self,
        field: &Field,
        rows: usize,
        room: usize,
    ) -> Option<Vec<Vec<Value>>> {
        let Vertices { first, count } = self
            .scope
            .vertices(field)
            .filter(|vertices| vertices.count == rows)?;
        let vertices = Expression::Constant(count.into());
        let shapes = || field.table_shapes.iter();
        let limit = |limit: Option<Expression>| self.scope.count(&limit?);
        let least =
            limit(shapes().find_map(|shape| shape.fewest_items(vertices.clone()))).unwrap_or(0);
        let most = limit(shapes().find_map(|shape| shape.most_items(vertices.clone(), 2)))
            .unwrap_or(usize::MAX);
        let most = most
            .min(count.saturating_mul(self.profile.reach))
            .min(room / 2)
            .min(MOST_EDGES)
            .max(least);
        let strategy = &self.strategies[field.variables[0]];
        let edge_count = match strategy.family {
            Some(family) => family.edge_count(count, most, least > 0).max(least),
            None => strategy.count.draw(least, most, self.random),
        };
        let graph = self.graph(field, count, edge_count);
        let mut lists = vec![Vec::new(); count];
        for (one, other) in graph.draw(self.random) {
            lists[one].push(Value::Int(first + other as i64));
            if !graph.rules.is_acyclic && one != other {
                lists[other].push(Value::Int(first + one as i64));
            }
        }
        for list in &mut lists {
            list.shuffle(self.random);
            let mut items: Vec<_> = list.chunks(1).collect();
            field
                .shapes
                .iter()
                .for_each(|shape| shape.arrange(&mut items));
            *list = items.concat();
        }
        Some(lists)
    }

    /// Pairs that need be no graph are still often edges, so they get a shape now and then.
    pub(super) fn prefers_graph(&mut self, variable: Variable) -> bool {
        let strategy = &self.strategies[variable];
        (strategy.tree != TreeShape::Random || strategy.family.is_some())
            && (self.profile.tree.is_some() || self.random.random_bool(0.4))
    }

    pub(super) fn edges(&mut self, field: &'a Field, count: usize) -> Option<Vec<Value>> {
        let Some(Vertices {
            first,
            count: vertices,
        }) = self.scope.vertices(field)
        else {
            return self.items(field, &field.variables, count);
        };
        let limit = |limit: Option<Expression>| self.scope.count(&limit?);
        let most = limit(constraints::capacity(field).filter(|_| field.is_graph()));
        if vertices == 0
            || most.is_some_and(|most| count > most)
            || limit(constraints::least_count(field)) > Some(count)
        {
            return None;
        }
        let graph = self.graph(field, vertices, count);
        let mut values = Vec::with_capacity(2 * count);
        for (done, (one, other)) in graph.draw(self.random).into_iter().enumerate() {
            self.set_done(done);
            let mut edge = [one, other].map(|vertex| Value::Int(first + vertex as i64));
            // A condition such as `u < v` or `u != v` is met by turning the edge, or by moving it.
            for attempt in 0..PATIENCE {
                if self.take(&field.variables, &edge) {
                    break;
                }
                edge.reverse();
                if attempt % 2 == 1 && most.is_none() {
                    edge[0] = Value::Int(first + self.random.random_range(0..vertices) as i64);
                }
            }
            values.extend(edge);
        }
        Some(values)
    }
}
