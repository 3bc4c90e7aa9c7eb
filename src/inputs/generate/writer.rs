//! Writes one input, line by line. It may fail, and what it writes is yet to be checked.

use std::collections::VecDeque;

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::allowance::Frame;
use super::profile::Brief;
use super::sampler::Drawer;
use super::{constraints, volume};
use crate::inputs::expression::Variable;
use crate::inputs::model::{Block, Condition, Field, Item, Length, Repeat, Row};
use crate::inputs::random::{Random, pick};
use crate::inputs::record::{Run, Site};
use crate::inputs::value::Value;
use crate::problem::roles::LARGEST_GENERATED;

const ROW_ATTEMPTS: usize = 30;

/// Why an attempt was given up.
pub enum Failure {
    /// Nothing was found that meets this part of the description.
    Stuck(String),
    TooLarge,
}

pub struct Writer<'a> {
    pub drawer: Drawer<'a>,
    pub output: Vec<u8>,
    /// This is how much each kind of row is favoured, by its place.
    pub kind_weights: [u32; 8],
    /// These are of the input that is being changed.
    pub recalled_runs: VecDeque<Run>,
    pub recalled_kinds: VecDeque<u16>,
    /// The rows of one input may be drawn again only so often in all.
    pub retries_left: usize,
}

impl<'a> Writer<'a> {
    pub fn block(&mut self, block: &'a Block, room: usize) -> Result<(), Failure> {
        self.drawer.scope.begin(block);
        for item in &block.items {
            (self.drawer.block, self.drawer.room) = (block, room);
            match item {
                Item::Line(kinds) => self.line(kinds)?,
                Item::Repeat(repeat) => self.repeat(repeat, room)?,
                Item::Check(condition) => self.check(condition)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a Repeat, room: usize) -> Result<(), Failure> {
        let body = &repeat.body;
        let spanning: Vec<_> = body.fields().filter(|field| field.spans_rows).collect();
        self.drawer.scope.begin(body);
        let each = volume::least(body, &mut self.drawer.scope).max(1);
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
        self.drawer.frames.push(Frame {
            block: body.id,
            rounds,
            done: 0,
        });
        (self.drawer.block, self.drawer.room) = (body, room);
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
            self.drawer.scope.begin(body);
            self.drawer
                .plan(field, &field.variables, rounds)
                .ok_or_else(|| self.stuck(&field.text))?;
        }
        for done in 0..rounds {
            self.set_done(done);
            self.block(body, room)?;
        }
        self.drawer.frames.pop();
        self.drawer.scope.begin(body);
        if let Some(words) = &repeat.sentinel {
            self.output.extend(words.join(&b' '));
            self.output.push(b'\n');
        }
        Ok(())
    }

    /// A length that is open follows the habit of `variable`, and the adjectives of these fields.
    fn length(
        &mut self,
        length: &Length,
        site: Site,
        variable: Variable,
        fields: &[&Field],
        room: usize,
    ) -> Option<usize> {
        let drawer = &mut self.drawer;
        let (mut least, mut greatest) = drawer.scope.lengths(length)?;
        let recalled = self
            .recalled_runs
            .pop_front()
            .filter(|run| run.site == site);
        if let Length::Between(..) = length {
            for field in fields {
                let count = |bound: Option<_>| drawer.scope.count(&bound?);
                greatest = greatest.min(count(constraints::capacity(field)).unwrap_or(greatest));
                least = least.max(count(constraints::least_count(field)).unwrap_or(least));
            }
        }
        match recalled.map(|run| run.length as usize) {
            Some(length)
                if (least..=greatest).contains(&length)
                    && !drawer.random.random_bool(drawer.change) =>
            {
                Some(length)
            }
            // A list of borrowed words is empty while there are none to borrow.
            _ if least == 0
                && drawer.has_nothing_to_borrow(variable)
                && greatest > 0
                && matches!(site, Site::Field(_)) =>
            {
                Some(0)
            }
            _ => drawer.length(drawer.habits[variable].count, (least, greatest), room),
        }
    }

    fn line(&mut self, kinds: &'a [Row]) -> Result<(), Failure> {
        let (start, columns) = (self.output.len(), self.drawer.scope.mark());
        for attempt in 1.. {
            let kind = self.kind(kinds.len(), attempt > 1);
            let Err(failure) = self.row(&kinds[kind]) else {
                break;
            };
            if attempt == ROW_ATTEMPTS
                || self.retries_left == 0
                || matches!(failure, Failure::TooLarge)
            {
                return Err(failure);
            }
            // A long row takes as much work as many short ones.
            self.retries_left = self
                .retries_left
                .saturating_sub(1 + (self.output.len() - start) / 16);
            self.output.truncate(start);
            self.drawer.take_back(&columns, kinds);
        }
        if self.output.len() > start {
            self.output.pop();
        }
        self.output.push(b'\n');
        Ok(())
    }

    fn kind(&mut self, count: usize, is_even: bool) -> usize {
        let Drawer { random, change, .. } = &mut self.drawer;
        if count == 1 {
            return 0;
        }
        let recalled = self.recalled_kinds.pop_front().map(usize::from);
        if let Some(kind) = recalled.filter(|kind| *kind < count && !random.random_bool(*change)) {
            return kind;
        }
        let weight = |kind: usize| {
            if is_even {
                1
            } else {
                self.kind_weights[kind % 8]
            }
        };
        let weights = WeightedIndex::new((0..count).map(weight));
        weights.map_or(0, |weights| random.sample(weights))
    }

    fn row(&mut self, row: &'a Row) -> Result<(), Failure> {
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

    fn singles(&mut self, field: &Field) -> Option<()> {
        if field.spans_rows || !field.has_shape() {
            return field
                .variables
                .iter()
                .try_for_each(|&variable| self.value(field, variable));
        }
        // Along a line, the names are as the elements of a list of the first.
        let first = field.variables[0];
        self.drawer.plan(field, &[first], field.variables.len())?;
        let planned = std::mem::take(&mut self.drawer.habits[first].planned);
        for (&variable, value) in field.variables.iter().zip(planned) {
            self.drawer.habits[variable].planned = [value].into();
        }
        field
            .variables
            .iter()
            .try_for_each(|&variable| self.value(field, variable))
    }

    fn list(&mut self, field: &Field, length: &Length) -> Option<()> {
        let variable = field.variables[0];
        let rounds = self.length(
            length,
            Site::Field(field.id as u16),
            variable,
            &[field],
            self.drawer.room,
        )?;
        self.drawer.frames.push(Frame {
            block: Frame::LIST,
            rounds,
            done: 0,
        });
        let written = self.drawer.plan(field, &[variable], rounds).and_then(|()| {
            (0..rounds).try_for_each(|done| {
                self.set_done(done);
                self.value(field, variable)
            })
        });
        self.drawer.frames.pop();
        written
    }

    /// Writes a value and a space.
    fn value(&mut self, field: &Field, variable: Variable) -> Option<()> {
        let value: Value = match self.drawer.habits[variable].planned.pop_front() {
            Some(planned) => planned,
            None => self.drawer.value(field, variable)?,
        };
        self.drawer.scope.record(variable, &value);
        value.write(field.domain.decimals(), &mut self.output);
        self.output.push(b' ');
        self.drawer.is_too_large |= self.output.len() > LARGEST_GENERATED;
        (!self.drawer.is_too_large).then_some(())
    }

    fn check(&self, condition: &Condition) -> Result<(), Failure> {
        if self.drawer.scope.holds(&condition.expression) {
            return Ok(());
        }
        Err(self.stuck(&format!("where {}", condition.text)))
    }

    fn set_done(&mut self, done: usize) {
        if let Some(frame) = self.drawer.frames.last_mut() {
            frame.done = done;
        }
    }

    fn stuck(&self, part: &str) -> Failure {
        if self.drawer.is_too_large {
            Failure::TooLarge
        } else {
            Failure::Stuck(part.to_owned())
        }
    }
}

/// With a favourite, nearly all rows are of that kind.
pub fn kind_weights(brief: &Brief, random: &mut Random) -> [u32; 8] {
    std::array::from_fn(|kind| match brief.kind {
        Some(favourite) if kind == favourite => 1000,
        _ if brief.texture.is_some() => 1,
        _ => pick(random, &[1, 3, 3, 3, 10]),
    })
}
