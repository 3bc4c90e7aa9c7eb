//! Draws the values of a list or a column together, as its shapes need.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::constraints;
use super::numbers::{NumberStrategy, Spread};
use super::profile::{Count, Order};
use super::sampler::Sampler;
use super::words::{Texture, WordStrategy};
use crate::inputs::expression::Variable;
use crate::inputs::model::{Domain, Field};
use crate::inputs::shapes::ItemSource;
use crate::inputs::value::Value;
use crate::problem::roles::Width;

/// After this many repeats in a row, a variable's strategy gives way to an even spread.
pub const PATIENCE: usize = 8;
/// A shuffle gives up once it has tried each item this often, on average.
const MOST_PASSES: usize = 10;

impl<'a> Sampler<'a> {
    /// Plans `count` items of these variables of a field, unless they can be drawn one by one.
    /// Returns `None` if there are no such items.
    pub fn plan(&mut self, field: &'a Field, variables: &[Variable], count: usize) -> Option<()> {
        for &variable in variables {
            self.strategies[variable].planned.clear();
        }
        let strategy = &self.strategies[variables[0]];
        let is_free = !field.has_moving_bounds
            && !field.is_table()
            && variables
                .iter()
                .all(|&variable| self.constraints[variable].is_free());
        let is_from_seed = strategy.from_seed.len() >= count;
        let order = if is_free && !is_from_seed && !strategy.is_count {
            strategy.order
        } else {
            Order::AsDrawn
        };
        let is_graph = field.is_graph()
            || (field.is_like_edge()
                && is_free
                && !field.has_shape()
                && self.prefers_graph(variables[0]));
        let is_loose = !field.has_shape() && !is_graph && order == Order::AsDrawn;
        if count == 0 || is_loose || (is_from_seed && self.random.random_bool(0.9)) {
            return Some(());
        }
        // The values join their columns while they are drawn, so that conditions see the earlier ones.
        let columns = self.scope.mark();
        self.field = Some(field);
        let values = if is_graph {
            self.edges(field, count)
        } else {
            self.items(field, variables, count)
        };
        self.scope.go_back(&columns);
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
        field
            .shapes
            .iter()
            .for_each(|shape| shape.arrange(&mut items));
        for (place, &variable) in variables.iter().enumerate() {
            let strategy = &mut self.strategies[variable];
            strategy
                .planned
                .extend(items.iter().map(|item| item[place].clone()));
            strategy
                .from_seed
                .drain(..count.min(strategy.from_seed.len()));
        }
        Some(())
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

    /// Records an item, and returns true, if its values pass their tests.
    pub(super) fn take(&mut self, variables: &[Variable], item: &[Value]) -> bool {
        for (place, (&variable, value)) in variables.iter().zip(item).enumerate() {
            if !self.passes(variable, value, &[]) {
                variables[..place]
                    .iter()
                    .for_each(|&taken| self.scope.retract(taken));
                return false;
            }
            self.scope.record(variable, value);
        }
        true
    }

    pub(super) fn items(
        &mut self,
        field: &'a Field,
        variables: &[Variable],
        count: usize,
    ) -> Option<Vec<Value>> {
        let mut source = Source {
            sampler: self,
            field,
            variables,
            recorded: 0,
        };
        match field.shapes.iter().find_map(|shape| shape.draws()) {
            Some(draw) => draw(&mut source, count),
            None => (0..count).try_fold(Vec::new(), |mut values, done| {
                values.extend(source.item(done)?);
                Some(values)
            }),
        }
    }
}

struct Source<'s, 'a> {
    sampler: &'s mut Sampler<'a>,
    field: &'a Field,
    variables: &'s [Variable],
    /// The number of its items that are in their columns.
    recorded: usize,
}

impl ItemSource for Source<'_, '_> {
    fn item(&mut self, done: usize) -> Option<Vec<Value>> {
        if self.recorded > done {
            self.variables
                .iter()
                .for_each(|&variable| self.sampler.scope.retract(variable));
        }
        self.recorded = done + 1;
        self.sampler.set_done(done);
        let draw = |&variable: &Variable| {
            let value = self.sampler.value(self.field, variable)?;
            self.sampler.scope.record(variable, &value);
            Some(value)
        };
        self.variables.iter().map(draw).collect()
    }

    fn widen(&mut self, count: usize, repeats: usize) {
        let Sampler {
            strategies,
            profile,
            random,
            ..
        } = &mut *self.sampler;
        for &variable in self
            .variables
            .iter()
            .filter(|_| repeats.is_multiple_of(PATIENCE))
        {
            let own = &mut strategies[variable];
            if repeats > 0 {
                own.numbers = NumberStrategy::new(
                    Spread::Uniform,
                    if repeats > PATIENCE {
                        Width::Full
                    } else {
                        profile.width
                    },
                    random,
                );
                own.words = WordStrategy::new(Some(Texture::Random), random);
                own.count = Count::Any;
                profile.reach = profile
                    .reach
                    .saturating_add(usize::from(repeats > PATIENCE));
            }
            let is_shared = repeats == 0 && self.variables.len() > 1;
            own.numbers
                .widen_for(if is_shared { count.isqrt() } else { count });
        }
    }

    fn shuffled(&mut self, count: usize) -> Option<Option<Vec<Value>>> {
        let Self {
            sampler,
            field,
            variables,
            ..
        } = self;
        let variety = sampler.scope.count(&constraints::variety(field)?)?;
        let capacity = variety
            .checked_pow(variables.len() as u32)
            .filter(|capacity| *capacity <= 3 * count)?;
        let domain: Vec<_> = match &field.domain {
            Domain::Numbers { least, .. } => {
                let least = sampler.scope.value(least)?;
                (0..variety).map(|offset| &least + &offset.into()).collect()
            }
            Domain::Choice(values) => values.clone(),
            _ => return None,
        };
        let mut numbers: Vec<_> = (0..capacity).collect();
        numbers.shuffle(sampler.random);
        let item_of = |number: usize| -> Vec<_> {
            let digits = std::iter::successors(Some(number), |rest| Some(rest / variety));
            digits
                .take(variables.len())
                .map(|rest| domain[rest % variety].clone())
                .collect()
        };
        // An item that does not fit here may fit later, as under `a != i`, so it goes to the back.
        let mut waiting = VecDeque::from(numbers);
        let (mut values, mut tries_left) = (Vec::new(), MOST_PASSES * capacity);
        for done in 0..count {
            sampler.set_done(done);
            loop {
                let Some(number) = waiting.pop_front().filter(|_| tries_left > 0) else {
                    return Some(None);
                };
                tries_left -= 1;
                let item = item_of(number);
                if sampler.take(variables, &item) {
                    values.extend(item);
                    break;
                }
                waiting.push_back(number);
            }
        }
        Some(Some(values))
    }
}
