//! Draws the values of a list or a column together, as its adjectives need.

use foldhash::{HashSet, HashSetExt};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::constraints;
use super::graphs::{self, TreeShape};
use super::numbers::{Numbers, Spread};
use super::profile::{Count, Order};
use super::sampler::Drawer;
use super::words::{Texture, Words};
use crate::inputs::adjectives;
use crate::inputs::expression::Variable;
use crate::inputs::model::{Domain, Field};
use crate::inputs::value::Value;

/// After so many repeats in a row, a variable's habit gives way to an even spread.
const PATIENCE: usize = 8;

impl Drawer<'_> {
    /// Plans `count` items of these variables of a field, unless they can be drawn one by one. Gives
    /// nothing if there are no such items.
    pub fn plan(&mut self, field: &Field, variables: &[Variable], count: usize) -> Option<()> {
        for &variable in variables {
            self.habits[variable].planned.clear();
        }
        let habits = &self.habits[variables[0]];
        let is_free = variables.iter().all(|&variable| {
            let demands = &self.demands[variable];
            demands.tests.is_empty() && demands.budgets.is_empty() && demands.quotas.is_empty()
        });
        let is_recalled = habits.recalled.len() >= count;
        let order = match field.adjectives.sorted {
            true => Order::Ascending,
            false if is_free && !is_recalled && !habits.is_count => habits.order,
            false => Order::AsDrawn,
        };
        let is_graph = field.adjectives.are_of_graph()
            || (field.is_like_edge()
                && is_free
                && !field.adjectives.any()
                && self.is_fond_of_graphs(variables[0]));
        let is_loose = !field.adjectives.any() && !is_graph && order == Order::AsDrawn;
        if count == 0 || is_loose || (is_recalled && self.random.random_bool(0.9)) {
            return Some(());
        }
        let values = if is_graph {
            self.edges(field, count)
        } else {
            self.items(field, variables, count)
        };
        self.pending = 0;
        let Some(values) = values else {
            // Bounds that depend on the row are not known yet, and then each row takes its chance.
            return self.has_open_bounds(field).then_some(());
        };
        let mut items: Vec<_> = values.chunks(variables.len()).collect();
        match order {
            Order::AsDrawn => {}
            Order::Ascending => items.sort_unstable(),
            Order::Descending => items.sort_unstable_by(|left, right| right.cmp(left)),
        }
        for (place, &variable) in variables.iter().enumerate() {
            let habits = &mut self.habits[variable];
            habits
                .planned
                .extend(items.iter().map(|item| item[place].clone()));
            habits.recalled.drain(..count.min(habits.recalled.len()));
        }
        Some(())
    }

    /// Pairs that need be no graph are still often edges, so they get a shape now and then.
    fn is_fond_of_graphs(&mut self, variable: Variable) -> bool {
        self.habits[variable].tree != TreeShape::Random
            && (self.brief.tree.is_some() || self.random.random_bool(0.4))
    }

    fn has_open_bounds(&self, field: &Field) -> bool {
        match &field.domain {
            Domain::Numbers {
                least, greatest, ..
            } => self
                .scope
                .value(least)
                .and(self.scope.value(greatest))
                .is_none(),
            Domain::Pattern(pieces) => self.scope.piece_lengths(pieces, &mut Vec::new()).is_none(),
            Domain::Among(column) => self.scope.column(*column).is_empty(),
            Domain::Choice(_) => false,
        }
    }

    fn edges(&mut self, field: &Field, count: usize) -> Option<Vec<Value>> {
        let Some((first, vertices)) = adjectives::vertices(field, &self.scope) else {
            return self.items(field, &field.variables, count);
        };
        let shape = self.habits[field.variables[0]].tree;
        let edges = graphs::edges(vertices, count, field.adjectives, shape, self.random)?;
        let mut values = Vec::with_capacity(2 * count);
        for (one, other) in edges {
            let mut edge = [one, other].map(|vertex| Value::Int(first + vertex as i64));
            // A condition such as `u < v` or `u != v` is met by turning the edge, or by moving it.
            for attempt in 0..PATIENCE {
                if self.admits(&field.variables, &edge) {
                    break;
                }
                edge.reverse();
                if attempt % 2 == 1 && !field.adjectives.simple {
                    edge[0] = Value::Int(first + self.random.random_range(0..vertices) as i64);
                }
            }
            values.extend(edge);
        }
        Some(values)
    }

    fn admits(&mut self, variables: &[Variable], item: &[Value]) -> bool {
        variables.iter().zip(item).all(|(&variable, value)| {
            self.scope.suppose(variable, Some(value.clone()));
            self.passes(variable, value, &[])
        })
    }

    fn items(&mut self, field: &Field, variables: &[Variable], count: usize) -> Option<Vec<Value>> {
        let is_distinct = field.adjectives.distinct;
        if let Some(all) = is_distinct
            .then(|| self.all_items(field, variables, count))
            .flatten()
        {
            return all.get(..count * variables.len()).map(<[Value]>::to_vec);
        }
        let mut values = Vec::with_capacity(count * variables.len());
        let mut seen = HashSet::new();
        let mut repeats = 0;
        for &variable in variables.iter().filter(|_| is_distinct) {
            let each = if variables.len() == 1 {
                count
            } else {
                count.isqrt()
            };
            self.habits[variable].numbers.widen_for(each);
        }
        self.pending = 0;
        while self.pending < count {
            let start = values.len();
            for &variable in variables {
                let value = self.value(field, variable)?;
                self.scope.suppose(variable, Some(value.clone()));
                values.push(value);
            }
            if !is_distinct || seen.insert(values[start..].to_vec()) {
                self.pending += 1;
                repeats = 0;
            } else {
                values.truncate(start);
                repeats += 1;
                self.loosen(variables, count, repeats)?;
            }
            if let Some(frame) = self.frames.last_mut() {
                frame.done = self.pending;
            }
        }
        Some(values)
    }

    /// Gives nothing once it is no use to draw again.
    fn loosen(&mut self, variables: &[Variable], count: usize, repeats: usize) -> Option<()> {
        for &variable in variables
            .iter()
            .filter(|_| repeats.is_multiple_of(PATIENCE))
        {
            let habits = &mut self.habits[variable];
            let is_wide = self.brief.is_wide || repeats > PATIENCE;
            habits.numbers = Numbers::new(Spread::Uniform, is_wide, self.random);
            habits.numbers.widen_for(count);
            habits.words = Words::new(Some(Texture::Random), self.random);
            habits.count = Count::Any;
            self.brief.reach = self
                .brief
                .reach
                .saturating_add(usize::from(repeats > PATIENCE));
        }
        (repeats < 200 * PATIENCE).then_some(())
    }

    /// Where distinct items take up much of their domain, it lists all that fit, shuffled.
    fn all_items(
        &mut self,
        field: &Field,
        variables: &[Variable],
        count: usize,
    ) -> Option<Vec<Value>> {
        let variety = self.scope.count(&constraints::variety(&field.domain)?)?;
        let capacity = variety
            .checked_pow(variables.len() as u32)
            .filter(|capacity| *capacity <= 3 * count)?;
        let domain: Vec<_> = match &field.domain {
            Domain::Numbers { least, .. } => {
                let least = self.scope.value(least)?;
                (0..variety).map(|offset| &least + &offset.into()).collect()
            }
            Domain::Choice(values) => values.clone(),
            _ => return None,
        };
        let mut numbers: Vec<_> = (0..capacity).collect();
        numbers.shuffle(self.random);
        let mut values = Vec::new();
        for mut number in numbers {
            let start = values.len();
            for _ in variables {
                values.push(domain[number % variety].clone());
                number /= variety;
            }
            if !self.admits(variables, &values[start..]) {
                values.truncate(start);
            }
        }
        Some(values)
    }
}
