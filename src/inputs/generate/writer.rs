//! Writes one input, line by line. It may fail, and what it writes is yet to be checked.

use std::collections::VecDeque;

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::profile::GenerationProfile;
use super::sampler::Sampler;
use super::shares::Loop;
use super::{constraints, volume};
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::model::{Block, Condition, Field, Item, Length, Repeat, Row};
use crate::inputs::random::{Random, pick};
use crate::inputs::record::{Run, Site};
use crate::inputs::value::Value;
use crate::problem::roles::LARGEST_GENERATED;

const ROW_ATTEMPTS: usize = 30;
/// A row that fails after this many tests is not drawn again.
const MOST_TESTS_IN_VAIN: usize = 50_000;

/// Why an attempt was given up.
pub enum GenerationError {
    /// Nothing was found that meets this part of the description.
    Stuck(String),
    TooLarge,
}

pub struct Writer<'a> {
    pub sampler: Sampler<'a>,
    pub output: Vec<u8>,
    /// How much each kind of row is favoured, by its place.
    pub kind_weights: [u32; 8],
    /// The runs and the kinds of row of the seed input.
    pub seed_runs: VecDeque<Run>,
    pub seed_kinds: VecDeque<u16>,
    /// The rows of one input may be drawn again only this often in all.
    pub retries_left: usize,
}

impl<'a> Writer<'a> {
    pub fn block(&mut self, block: &'a Block, room: usize) -> Result<(), GenerationError> {
        self.sampler.scope.begin(block);
        for item in &block.items {
            (self.sampler.block, self.sampler.room) = (block, room);
            match item {
                Item::Line(kinds) => self.line(kinds)?,
                Item::Repeat(repeat) => self.repeat(repeat, room)?,
                Item::Check(condition) => self.check(condition)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a Repeat, room: usize) -> Result<(), GenerationError> {
        let body = &repeat.body;
        let spanning: Vec<_> = body.fields().filter(|field| field.spans_rows).collect();
        self.sampler.scope.begin(body);
        self.sampler.scope.begin_rows(body);
        let each = volume::least(body, &mut self.sampler.scope).max(1);
        let site = Site::Block(body.id as u16);
        let rounds = self.length(
            &repeat.count,
            site,
            body.variables.start,
            &spanning,
            room / each,
        );
        let rounds = rounds.ok_or_else(|| self.stuck(&repeat.text))?;
        let room = room / rounds.max(1);
        self.sampler.frames.push(Loop {
            block: body.id,
            rounds,
            done: 0,
        });
        (self.sampler.block, self.sampler.room) = (body, room);
        // A variable that several kinds of row share cannot be planned for one of them.
        let is_own = |field: &Field| {
            spanning.iter().all(|other| {
                other.id == field.id
                    || !other
                        .variables
                        .iter()
                        .any(|variable| field.variables.contains(variable))
            })
        };
        for field in spanning.iter().filter(|field| is_own(field)) {
            self.sampler.scope.begin(body);
            self.sampler
                .plan(field, &field.variables, rounds)
                .ok_or_else(|| self.stuck(&field.text))?;
        }
        for field in body.fields().filter(|field| field.is_table()) {
            self.sampler
                .begin_table(field, rounds, room.saturating_mul(rounds))
                .ok_or_else(|| self.stuck(&field.text))?;
        }
        for done in 0..rounds {
            self.sampler.set_done(done);
            self.block(body, room)?;
            self.sampler.scope.end_row(body);
        }
        self.sampler.frames.pop();
        self.sampler.scope.begin(body);
        if let Some(words) = &repeat.sentinel {
            self.output.extend(words.join(&b' '));
            self.output.push(b'\n');
        }
        Ok(())
    }

    /// A length that is open follows the strategy of `variable`, and the adjectives of these fields.
    fn length(
        &mut self,
        length: &Length,
        site: Site,
        variable: Variable,
        fields: &[&Field],
        room: usize,
    ) -> Option<usize> {
        let sampler = &mut self.sampler;
        let (mut least, mut greatest) = sampler.scope.lengths(length)?;
        let from_seed = self.seed_runs.pop_front().filter(|run| run.site == site);
        if let Length::Between(..) = length {
            for field in fields {
                let count = |bound: Option<_>| sampler.scope.count(&bound?);
                greatest = greatest.min(count(constraints::capacity(field)).unwrap_or(greatest));
                least = least.max(count(constraints::least_count(field)).unwrap_or(least));
            }
        }
        match from_seed.map(|run| run.length as usize) {
            Some(length)
                if (least..=greatest).contains(&length)
                    && !sampler.random.random_bool(sampler.change) =>
            {
                Some(length)
            }
            // A list of borrowed words is empty while there are none to borrow.
            _ if least == 0
                && sampler.has_nothing_to_borrow(variable)
                && greatest > 0
                && matches!(site, Site::Field(_)) =>
            {
                Some(0)
            }
            _ => sampler.length(sampler.strategies[variable].count, (least, greatest), room),
        }
    }

    fn line(&mut self, kinds: &'a [Row]) -> Result<(), GenerationError> {
        let (start, columns) = (self.output.len(), self.sampler.scope.mark());
        for attempt in 1.. {
            let (kind, tested) = (self.kind(kinds, attempt > 1), self.sampler.tested);
            let Err(failure) = self.row(&kinds[kind]) else {
                break;
            };
            if attempt == ROW_ATTEMPTS
                || self.retries_left == 0
                || self.sampler.has_given_up()
                || self.sampler.tested - tested > MOST_TESTS_IN_VAIN
                || matches!(failure, GenerationError::TooLarge)
            {
                return Err(failure);
            }
            // A long row takes as much work as many short ones.
            self.retries_left = self
                .retries_left
                .saturating_sub(1 + (self.output.len() - start) / 16);
            self.output.truncate(start);
            self.sampler.take_back(&columns, kinds, attempt);
        }
        if self.output.len() > start {
            self.output.pop();
        }
        self.output.push(b'\n');
        Ok(())
    }

    fn kind(&mut self, kinds: &[Row], is_even: bool) -> usize {
        let Sampler {
            random,
            change,
            scope,
            ..
        } = &mut self.sampler;
        let count = kinds.len();
        if count == 1 {
            return 0;
        }
        let from_seed = self.seed_kinds.pop_front().map(usize::from);
        if let Some(kind) = from_seed.filter(|kind| *kind < count && !random.random_bool(*change)) {
            return kind;
        }
        // A condition on the earlier rows alone is decided before any value is drawn.
        let is_broken = |Condition { expression, .. }: &Condition| {
            !expression.any(&mut |part| matches!(part, Expression::Column(_)))
                && !scope.may_hold(expression, 0..1)
        };
        let weight = |kind: usize| {
            if kinds[kind].conditions.iter().any(is_broken) {
                0
            } else if is_even {
                1
            } else {
                self.kind_weights[kind % 8]
            }
        };
        let weights = WeightedIndex::new((0..count).map(weight));
        weights.map_or(0, |weights| random.sample(weights))
    }

    fn row(&mut self, row: &'a Row) -> Result<(), GenerationError> {
        for field in &row.fields {
            let written = match &field.length {
                Some(length) => self.list(field, length),
                None => self.singles(field),
            };
            written.ok_or_else(|| self.stuck(&field.text))?;
        }
        row.conditions
            .iter()
            .try_for_each(|condition| self.check(condition))
    }

    fn singles(&mut self, field: &'a Field) -> Option<()> {
        if field.spans_rows || !field.has_shape() {
            for &variable in &field.variables {
                let value = self.value(field, variable)?;
                if field.is_table() {
                    self.sampler.add_row(field, value.letters());
                }
            }
            return Some(());
        }
        // Along a line, the names are as the elements of a list of the first.
        let first = field.variables[0];
        let rounds = field.variables.len();
        self.sampler.frames.push(Loop {
            block: Loop::LIST,
            rounds,
            done: 0,
        });
        let planned = self.sampler.plan(field, &[first], rounds);
        self.sampler.frames.pop();
        planned?;
        let planned = std::mem::take(&mut self.sampler.strategies[first].planned);
        for (&variable, value) in field.variables.iter().zip(planned) {
            self.sampler.strategies[variable].planned = [value].into();
        }
        field
            .variables
            .iter()
            .try_for_each(|&variable| self.value(field, variable).map(drop))
    }

    fn list(&mut self, field: &'a Field, length: &Length) -> Option<()> {
        let variable = field.variables[0];
        let mut rounds = self.length(
            length,
            Site::Field(field.id as u16),
            variable,
            &[field],
            self.sampler.room,
        )?;
        let fixed = self.sampler.fixed_values(field);
        if field.lists_neighbours() {
            rounds = fixed.len();
        }
        self.sampler.frames.push(Loop {
            block: Loop::LIST,
            rounds,
            done: 0,
        });
        let row = self.elements(field, rounds, fixed);
        self.sampler.frames.pop();
        self.sampler.add_row(field, row?);
        Some(())
    }

    /// Writes a list that starts with these values. Returns all its values if it is a row of a table.
    fn elements(
        &mut self,
        field: &'a Field,
        count: usize,
        fixed: Vec<Value>,
    ) -> Option<Vec<Value>> {
        let variable = field.variables[0];
        if field.is_table() {
            let strategy = &mut self.sampler.strategies[variable];
            strategy
                .from_seed
                .drain(..fixed.len().min(strategy.from_seed.len()));
            strategy.planned = fixed.into();
        } else {
            self.sampler.plan(field, &[variable], count)?;
        }
        let mut row = Vec::new();
        for done in 0..count {
            self.sampler.set_done(done);
            let value = self.value(field, variable)?;
            row.extend(field.is_table().then_some(value));
        }
        Some(row)
    }

    /// Writes a value and a space.
    fn value(&mut self, field: &'a Field, variable: Variable) -> Option<Value> {
        let value: Value = match self.sampler.strategies[variable].planned.pop_front() {
            Some(planned) => planned,
            None => self.sampler.value(field, variable)?,
        };
        self.sampler.scope.record(variable, &value);
        value.write(field.domain.decimals(), &mut self.output);
        self.output.push(b' ');
        self.sampler.is_too_large |= self.output.len() > LARGEST_GENERATED;
        (!self.sampler.is_too_large).then_some(value)
    }

    fn check(&self, condition: &Condition) -> Result<(), GenerationError> {
        if self.sampler.scope.holds(&condition.expression) {
            return Ok(());
        }
        Err(self.stuck(&format!("where {}", condition.text)))
    }

    fn stuck(&self, part: &str) -> GenerationError {
        if self.sampler.is_too_large {
            GenerationError::TooLarge
        } else {
            GenerationError::Stuck(part.to_owned())
        }
    }
}

/// With a favourite, nearly all rows are of that kind.
pub fn kind_weights(profile: &GenerationProfile, random: &mut Random) -> [u32; 8] {
    std::array::from_fn(|kind| match profile.kind {
        Some(favourite) if kind == favourite => 1000,
        _ if profile.texture.is_some() => 1,
        _ => pick(random, &[1, 3, 3, 3, 10]),
    })
}
