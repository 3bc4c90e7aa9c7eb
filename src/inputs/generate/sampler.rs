//! Draws single values that meet the constraints on their variables.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::constraints::{Constraints, QuotaRelation, SumBudget, ValueTest, VariableRole};
use super::numbers::{self, NumberStrategy, Setting, Spread};
use super::profile::{Count, GenerationProfile};
use super::shares::Loop;
use super::strategy::VariableStrategy;
use super::volume;
use super::words::{self, WordStrategy};
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::model::{Block, Domain, Field, Row};
use crate::inputs::pattern::{self};
use crate::inputs::random::{Random, pick};
use crate::inputs::scope::Bindings;
use crate::inputs::value::Value;
use crate::problem::roles::Width;

/// No list, repeat or word is generated that is longer than this.
pub const LONGEST_RUN: usize = 20_000_000;
const REDRAWS: usize = 6;
const FREE_TESTS: usize = 100_000;
const TESTS_FOR_EACH_VALUE: usize = 60;
const ECHOES: usize = 8;
/// After this many failures of a row, its numbers are drawn from their whole ranges.
const STUBBORN_ROW: usize = 12;

pub struct Sampler<'a> {
    pub scope: Bindings<'a>,
    pub random: &'a mut Random,
    pub profile: GenerationProfile,
    pub constraints: &'a [Constraints],
    pub strategies: Vec<VariableStrategy>,
    pub frames: Vec<Loop>,
    /// The block that is being written, and the volume that one round of it may have.
    pub block: &'a Block,
    pub room: usize,
    /// The chance that a recalled value is changed.
    pub change: f64,
    /// The field that is being drawn.
    pub field: Option<&'a Field>,
    pub recent: VecDeque<Value>,
    /// Whether something was to be longer than `LONGEST_RUN`.
    pub is_too_large: bool,
    /// The number of values that have been tested, and of those that passed.
    pub tested: usize,
    pub passed: usize,
}

/// The most that the term of one of a variable's budgets may be.
pub type Cap<'a> = (&'a SumBudget, Value);

impl<'a> Sampler<'a> {
    /// Returns `None` if no fitting value was found.
    pub fn value(&mut self, field: &'a Field, variable: Variable) -> Option<Value> {
        self.field = Some(field);
        self.open_budgets(variable);
        let value = match self.next_of_seed(field, variable) {
            Some(value) => value,
            None => self.fresh(field, variable)?,
        };
        self.charge_budgets(variable, &value);
        match &value {
            Value::Text(_) => self.strategies[variable].earlier.push(value.clone()),
            Value::Real(_) => {}
            _ => {
                self.recent.truncate(ECHOES - 1);
                self.recent.push_front(value.clone());
            }
        }
        Some(value)
    }

    /// Draws the length of something that has no count of its own.
    pub fn length(
        &mut self,
        count: Count,
        (least, greatest): (usize, usize),
        room: usize,
    ) -> Option<usize> {
        let most = greatest
            .min(least.saturating_add(self.profile.reach))
            .min(room.max(least));
        let length = (least <= greatest).then(|| count.draw(least, most, self.random))?;
        self.is_too_large |= length > LONGEST_RUN;
        (!self.is_too_large).then_some(length)
    }

    pub fn has_nothing_to_borrow(&self, variable: Variable) -> bool {
        self.scope.format.variables[variable].is_text
            && self.strategies[variable].words.borrowed_share > 0.5
            && self
                .strategies
                .iter()
                .all(|strategy| strategy.earlier.is_empty())
    }

    /// Moves to an element or a round of the innermost list or repeat.
    pub fn set_done(&mut self, done: usize) {
        let Some(frame) = self.frames.last_mut() else {
            return;
        };
        frame.done = done;
        match frame.block {
            Loop::LIST => self.scope.set_place(done),
            block => self.scope.set_row(block, done),
        }
    }

    /// Forgets a row of one of these kinds, which was begun when the columns were at `mark` and has
    /// failed this often.
    pub fn take_back(&mut self, mark: &[usize], kinds: &[Row], failures: usize) {
        self.scope.take_back(mark, kinds);
        let fields = kinds.iter().flat_map(|row| &row.fields);
        for variable in fields.flat_map(|field| &field.variables) {
            // A strategy may be what makes the row fail, time after time.
            let strategy = &mut self.strategies[*variable];
            let (spread, width) = match failures {
                STUBBORN_ROW => (Spread::Uniform, Width::Full),
                _ if self.random.random_bool(0.2) && self.profile.counts.is_none() => (
                    Spread::draw(self.profile.width, self.random),
                    self.profile.width,
                ),
                _ => continue,
            };
            strategy.numbers = NumberStrategy::new(spread, width, self.random);
            strategy.words = WordStrategy::new(None, self.random);
        }
    }

    /// Lists the tests on a variable in the field that is being drawn.
    pub(super) fn tests(
        &self,
        variable: Variable,
    ) -> impl Iterator<Item = &'a ValueTest> + Clone + use<'a> {
        let field = self.field.map_or(0, |field| field.id);
        self.constraints[variable]
            .tests
            .iter()
            .filter(move |test| test.fields.contains(&field))
    }

    /// Whether a value meets the conditions that can be tried on it.
    pub fn passes(&mut self, variable: Variable, value: &Value, caps: &[Cap]) -> bool {
        let constraints = &self.constraints[variable];
        let has_property = self.field.is_none_or(|field| field.has_property(value));
        if constraints.is_free() || !has_property {
            return has_property;
        }
        if self.has_given_up() {
            return false;
        }
        self.tested += 1;
        let (mut tests, taken) = (self.tests(variable), &self.strategies[variable].keys);
        let has_passed = self.scope.with_value(variable, value, |scope| {
            let passes = |test: &ValueTest| {
                let places = match test.column.map(|column| scope.column(column).len()) {
                    _ if !test.condition.is_list() => 0..1,
                    Some(length) => length.saturating_sub(test.lookahead + 1)..length,
                    None => 0..scope.extent(&test.condition).unwrap_or(0),
                };
                scope.may_hold(&test.condition, places)
            };
            let mut keys = constraints.keys.iter().zip(taken);
            tests.all(passes)
                && caps.iter().all(|(budget, cap)| {
                    scope
                        .last_term(budget.column, &budget.term)
                        .is_none_or(|term| term <= *cap)
                })
                && keys.all(|(key, taken)| {
                    scope
                        .last_term(key.column, &key.term)
                        .is_none_or(|term| !taken.contains(&term))
                })
        });
        self.passed += usize::from(has_passed);
        has_passed
    }

    /// Whether so few values pass their tests that the input would take too long to make.
    pub fn has_given_up(&self) -> bool {
        self.tested > FREE_TESTS + TESTS_FOR_EACH_VALUE * self.passed
    }

    fn next_of_seed(&mut self, field: &Field, variable: Variable) -> Option<Value> {
        let mut value = self.strategies[variable].from_seed.pop_front()?;
        if self.random.random_bool(self.change) {
            let step = Value::Int(pick(self.random, &[-2, -1, -1, 1, 1, 2]));
            value = match (&field.domain, value.as_text()) {
                _ if self.random.random() => return None,
                (Domain::Numbers { .. }, _) => &value + &step,
                (Domain::Pattern(pieces), Some(word)) => {
                    let mut word = word.to_vec();
                    words::slip(&mut word, &pieces[0].letters.listed, self.random);
                    Value::text(word)
                }
                _ => return None,
            };
        }
        let is_in_domain = match &field.domain {
            Domain::Numbers { others, .. } if self.scope.is_in_any(others, &value) => true,
            Domain::Numbers {
                least, greatest, ..
            } => self.scope.value(least)? <= value && value <= self.scope.value(greatest)?,
            Domain::Choice(values) => values.contains(&value),
            Domain::Pattern(pieces) => {
                pattern::matches(pieces, &self.piece_lengths(pieces)?, value.as_text()?)
            }
            Domain::Among(column) => self.scope.column_holds(*column, &value),
        };
        (is_in_domain && self.passes(variable, &value, &[])).then_some(value)
    }

    fn fresh(&mut self, field: &Field, variable: Variable) -> Option<Value> {
        let shares = self.quota_shares(variable);
        let quotas = &self.constraints[variable].quotas;
        if let Domain::Pattern(pieces) = &field.domain {
            return self.until_passing(variable, |sampler| sampler.word(pieces, variable, &shares));
        }
        if let Some(place) = shares.iter().position(|&share| share > 0) {
            return Some(quotas[place].wanted.clone());
        }
        let is_barred = |value: &Value| {
            quotas
                .iter()
                .any(|quota| quota.relation != QuotaRelation::AtLeast && quota.wanted == *value)
        };
        let mut draws = (0..4 * REDRAWS).map(|attempt| match &field.domain {
            Domain::Numbers {
                least,
                greatest,
                decimals,
                others,
            } => {
                let main = |sampler: &mut Self| {
                    sampler.number(variable, [least, greatest], *decimals, attempt > 0)
                };
                let other =
                    |sampler: &mut Self| sampler.in_other_range(variable, others, *decimals);
                match !others.is_empty()
                    && self
                        .random
                        .random_bool(self.strategies[variable].other_share)
                {
                    true => other(self).or_else(|| main(self)),
                    false => main(self).or_else(|| other(self)),
                }
            }
            _ => self.until_passing(variable, |sampler| {
                sampler.choice(&field.domain, variable, attempt > 0)
            }),
        });
        draws.find(|drawn| !drawn.as_ref().is_some_and(is_barred))?
    }

    fn in_other_range(
        &mut self,
        variable: Variable,
        ranges: &[[Expression; 2]],
        decimals: u32,
    ) -> Option<Value> {
        let [least, greatest] = ranges.choose(self.random)?;
        match least.constant().filter(|word| word.as_text().is_some()) {
            Some(word) => self.passes(variable, word, &[]).then(|| word.clone()),
            None => self.number(variable, [least, greatest], decimals, true),
        }
    }

    fn until_passing(
        &mut self,
        variable: Variable,
        draw: impl Fn(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        for _ in 0..4 * REDRAWS {
            let value = draw(self)?;
            if self.passes(variable, &value, &[]) {
                return Some(value);
            }
        }
        None
    }

    fn choice(&mut self, domain: &Domain, variable: Variable, is_even: bool) -> Option<Value> {
        let values = match domain {
            Domain::Choice(values) => values,
            Domain::Among(column) => self.scope.column(*column),
            _ => return None,
        };
        let last = Value::from(values.len().checked_sub(1)?);
        let setting = Setting {
            is_constant: false,
            follows_row: false,
            recent: &[],
        };
        let place = if is_even
            || !self.constraints[variable].tests.is_empty()
            || !self.constraints[variable].keys.is_empty()
        {
            numbers::between(&Value::ZERO, &last, self.random)
        } else {
            self.strategies[variable]
                .numbers
                .draw(&Value::ZERO, &last, setting, self.random)
        };
        values.get(place.as_count()?).cloned()
    }

    /// Reals are drawn as whole steps of their last decimal.
    fn number(
        &mut self,
        variable: Variable,
        bounds: [&Expression; 2],
        decimals: u32,
        is_even: bool,
    ) -> Option<Value> {
        let mut range = [self.scope.value(bounds[0])?, self.scope.value(bounds[1])?];
        let caps = self.apply_budgets(variable, &mut range)?;
        let [least, greatest] = range.map(|bound| bound.to_steps(decimals));
        let is_count = self.strategies[variable].is_count && decimals == 0;
        let mut top = greatest.clone();
        if is_count {
            let reach = Value::from(
                self.profile
                    .reach
                    .min(self.room.max(self.bound_room(variable))),
            );
            top = top.min(&least.clone().max(Value::ZERO) + &reach);
        }
        let fits = |sampler: &mut Self, steps: &Value| {
            (&least..=&greatest).contains(&steps)
                && sampler.passes(variable, &Value::of_steps(steps.clone(), decimals), &caps)
        };
        let mut steps = match is_even {
            true => numbers::between(&least, &top, self.random),
            false => self.by_strategy(variable, bounds, (&least, &top), decimals),
        };
        if !is_even {
            steps = self
                .count_for_graph(variable, [&least, &greatest], &steps)
                .unwrap_or(steps);
        }
        steps = self.with_property(steps);
        if !fits(self, &steps) {
            let within_reach = self.nearest_fit(variable, &steps, (&least, &top), decimals, fits);
            let beyond = || fits(self, &greatest).then(|| self.bisect(greatest.clone(), top, fits));
            steps = within_reach.or_else(beyond)?;
        }
        if is_count && !self.has_room(variable, &steps) {
            let roomy = self.bisect(least.clone(), steps.clone(), |sampler, steps| {
                sampler.has_room(variable, steps)
            });
            let mut near = (0..4).map(|back| &roomy - &Value::Int(back));
            steps = near.find(|steps| fits(self, steps)).unwrap_or(steps);
        }
        Some(Value::of_steps(steps, decimals))
    }

    /// Returns the nearest value with the property of the field that is being drawn, if there is one.
    pub(super) fn with_property(&self, value: Value) -> Value {
        let nearest = self
            .field
            .and_then(|field| field.property?.nearest(&value, &field.domain));
        nearest.unwrap_or(value)
    }

    /// A variable that only bounds others takes no room.
    fn bound_room(&self, variable: Variable) -> usize {
        if self.constraints[variable].role == VariableRole::Bound {
            usize::MAX
        } else {
            0
        }
    }

    fn by_strategy(
        &mut self,
        variable: Variable,
        bounds: [&Expression; 2],
        (least, greatest): (&Value, &Value),
        decimals: u32,
    ) -> Value {
        let strategy = &mut self.strategies[variable];
        if strategy.is_count {
            return match strategy.count {
                Count::Least => least.clone(),
                Count::Any => numbers::between(least, greatest, self.random),
                Count::Most => greatest.clone(),
                count => match least.as_count().zip(greatest.as_count()) {
                    Some((least, greatest)) => count.draw(least, greatest, self.random).into(),
                    None => least.clone(),
                },
            };
        }
        let setting = Setting {
            is_constant: bounds[1].constant().is_some() && decimals == 0,
            follows_row: bounds[0].constant().is_none(),
            recent: self.recent.make_contiguous(),
        };
        let steps = strategy.numbers.draw(least, greatest, setting, self.random);
        // Short reals tie more often, and are easier to read.
        let unit = Value::Int(10_i64.pow(decimals.saturating_sub(1)));
        let rounded = steps.remainder(&unit).map(|rest| &steps - &rest);
        rounded
            .filter(|rounded| !self.profile.width.is_wide() && rounded >= least)
            .unwrap_or(steps)
    }

    /// Looks for a value that fits, and that is as like the one that was drawn as can be.
    fn nearest_fit(
        &mut self,
        variable: Variable,
        drawn: &Value,
        (least, greatest): (&Value, &Value),
        decimals: u32,
        fits: impl Fn(&mut Self, &Value) -> bool,
    ) -> Option<Value> {
        let solutions = self
            .tests(variable)
            .filter_map(|test| self.scope.value(test.solution.as_ref()?));
        let mut near: Vec<_> = solutions
            .map(|solution| solution.to_steps(decimals))
            .collect();
        let side = pick(self.random, &[-1, 1]);
        let around = |middle: &Value| [1, -1, 2, -2].map(|step| middle + &Value::Int(side * step));
        near.extend(around(drawn));
        if let Some(found) = near.into_iter().find(|steps| fits(self, steps)) {
            return Some(found);
        }
        // Under a condition such as `abs(x-y) <= 3`, only what is near another value fits.
        let mentioned = self
            .tests(variable)
            .flat_map(|test| test.condition.variables());
        let related =
            mentioned.filter_map(|other| Some(self.scope.latest(other)?.to_steps(decimals)));
        let mut anchors = vec![least.clone(), greatest.clone()];
        for value in related {
            anchors.extend([value.clone()].into_iter().chain(around(&value)));
        }
        for anchor in &anchors {
            if fits(self, anchor) {
                let edge = self.bisect(anchor.clone(), drawn.clone(), &fits);
                let inside = numbers::between(anchor.min(&edge), anchor.max(&edge), self.random);
                let is_varied = self.profile.counts.is_none() && self.random.random_bool(0.7);
                return Some(if is_varied && fits(self, &inside) {
                    inside
                } else {
                    edge
                });
            }
        }
        let mut others: Vec<_> = (3..100)
            .flat_map(|step| [step, -step])
            .map(|step| drawn + &Value::Int(step))
            .collect();
        others.extend((0..100).map(|_| numbers::between(least, greatest, self.random)));
        others.into_iter().find(|steps| fits(self, steps))
    }

    /// Returns a value next to the edge between one that is good and one that is not.
    fn bisect(
        &mut self,
        mut good: Value,
        mut bad: Value,
        is_good: impl Fn(&mut Self, &Value) -> bool,
    ) -> Value {
        for _ in 0..128 {
            let half = (&bad - &good)
                .quotient(&Value::Int(2))
                .filter(Value::is_true);
            let Some(middle) = half.map(|half| &good + &half) else {
                break;
            };
            if is_good(self, &middle) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        good
    }

    fn has_room(&mut self, variable: Variable, count: &Value) -> bool {
        self.scope.suppose(variable, Some(count.clone()));
        volume::least(self.block, &mut self.scope) <= self.room
    }
}
