//! Draws single values that meet the constraints on their variables.

use rand::RngExt;
use rand::seq::index;

use super::constraints::{Constraints, QuotaRelation, VariableRole};
use super::numbers::{self, NumberStrategy, Setting, Spread};
use super::profile::{Count, GenerationProfile};
use super::shares::Loop;
use super::strategy::VariableStrategy;
use super::volume;
use super::words::{self, WordStrategy};
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::model::{Block, Domain, Field, Row};
use crate::inputs::pattern::{self, Piece};
use crate::inputs::random::{Random, pick};
use crate::inputs::scope::Bindings;
use crate::inputs::value::Value;

/// No list, repeat or word is generated that is longer than this.
pub const LONGEST_RUN: usize = 20_000_000;
const REDRAWS: usize = 6;
const ECHOES: usize = 8;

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
    /// The number of values of a list that are drawn and not yet in its column.
    pub pending: usize,
    pub recent: Vec<Value>,
    /// Whether something was to be longer than `LONGEST_RUN`.
    pub is_too_large: bool,
}

/// The most that the term of one of a variable's budgets may be.
pub type Cap<'a> = (&'a Expression, Value);

impl<'a> Sampler<'a> {
    /// Returns `None` if no fitting value was found.
    pub fn value(&mut self, field: &Field, variable: Variable) -> Option<Value> {
        self.open_budgets(variable);
        let value = match self.next_of_seed(field, variable) {
            Some(value) => value,
            None => self.fresh(field, variable)?,
        };
        self.charge_budgets(variable, &value);
        match &value {
            Value::Text(_) => self.strategies[variable].earlier.push(value.clone()),
            Value::Real(_) => {}
            _ if self.recent.len() < ECHOES => self.recent.push(value.clone()),
            _ => self.recent[self.pending.wrapping_add(variable) % ECHOES] = value.clone(),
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

    /// Forgets a row of one of these kinds, which was begun when the columns were at `mark`.
    pub fn take_back(&mut self, mark: &[usize], kinds: &[Row]) {
        self.scope.go_back(mark);
        for variable in kinds
            .iter()
            .flat_map(|row| &row.fields)
            .flat_map(|field| &field.variables)
        {
            self.scope.suppose(*variable, None);
            // A strategy may be what makes the row fail, time after time.
            let strategy = &mut self.strategies[*variable];
            if self.random.random_bool(0.2) && self.profile.counts.is_none() {
                strategy.numbers = NumberStrategy::new(
                    Spread::draw(self.profile.width, self.random),
                    self.profile.width,
                    self.random,
                );
                strategy.words = WordStrategy::new(None, self.random);
            }
        }
    }

    /// Whether a value meets the conditions that can be tried on it.
    pub fn passes(&mut self, variable: Variable, value: &Value, caps: &[Cap]) -> bool {
        let tests = &self.constraints[variable].tests;
        if tests.is_empty() && caps.is_empty() {
            return true;
        }
        self.scope.suppose(variable, Some(value.clone()));
        let passes_tests = tests.iter().all(|test| {
            let known = test.column.map(|column| self.scope.column(column).len());
            self.scope.place = known.map_or(usize::MAX, |known| known + self.pending);
            self.scope
                .value(&test.condition)
                .is_none_or(|result| result.is_true())
        });
        self.scope.place = usize::MAX;
        passes_tests
            && caps
                .iter()
                .all(|(term, cap)| self.scope.value(term).is_none_or(|term| term <= *cap))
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
            } => self.number(variable, [least, greatest], *decimals, attempt > 0),
            _ => self.until_passing(variable, |sampler| {
                sampler.choice(&field.domain, variable, attempt > 0)
            }),
        });
        draws.find(|drawn| !drawn.as_ref().is_some_and(is_barred))?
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
        let place = if is_even || !self.constraints[variable].tests.is_empty() {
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
            recent: &self.recent,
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
        let solutions = self.constraints[variable]
            .tests
            .iter()
            .filter_map(|test| test.solution.as_ref());
        let mut near: Vec<_> = solutions
            .filter_map(|solution| Some(self.scope.value(solution)?.to_steps(decimals)))
            .collect();
        let side = pick(self.random, &[-1, 1]);
        near.extend([1, -1, 2, -2].map(|step| drawn + &Value::Int(side * step)));
        if let Some(found) = near.into_iter().find(|steps| fits(self, steps)) {
            return Some(found);
        }
        for anchor in [least, greatest] {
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

    fn piece_lengths(&self, pieces: &[Piece]) -> Option<Vec<(usize, usize)>> {
        let mut lengths = Vec::new();
        self.scope.piece_lengths(pieces, &mut lengths)?;
        Some(lengths)
    }

    /// The word is to hold the letter of each quota as often as its share says.
    fn word(&mut self, pieces: &[Piece], variable: Variable, shares: &[usize]) -> Option<Value> {
        let limits = self.piece_lengths(pieces)?;
        let owed: usize = shares
            .iter()
            .fold(0, |sum, &share| sum.saturating_add(share));
        let mut lengths = Vec::new();
        for &(shortest, longest) in &limits {
            let mut range = [shortest.max(owed.min(longest)).into(), longest.into()];
            if pieces.len() == 1 {
                self.apply_budgets(variable, &mut range)?;
            }
            let range = (range[0].as_count()?, range[1].as_count()?);
            let room = self.room
                / self
                    .frames
                    .last()
                    .filter(|frame| frame.block == Loop::LIST)
                    .map_or(1, |list| list.rounds);
            lengths.push(self.length(self.strategies[variable].count, range, room)?);
        }
        let mut word = self
            .borrowed(pieces, &limits, lengths.iter().sum(), variable)
            .unwrap_or_default();
        let quotas = &self.constraints[variable].quotas;
        if word.is_empty() {
            for (piece, &length) in pieces.iter().zip(&lengths) {
                let is_barred = |letter: &u8| {
                    quotas.iter().any(|quota| {
                        quota.relation != QuotaRelation::AtLeast
                            && quota.wanted.as_text() == Some(&[*letter])
                    })
                };
                let free: Vec<_> = piece
                    .letters
                    .listed
                    .iter()
                    .copied()
                    .filter(|letter| !is_barred(letter))
                    .collect();
                let allowed = if free.is_empty() {
                    &piece.letters.listed
                } else {
                    &free
                };
                self.strategies[variable].words.add_letters(
                    &mut word,
                    allowed,
                    length,
                    self.random,
                );
            }
            words::tidy_spaces(&mut word, &pieces[0].letters.listed);
        }
        let mut places = index::sample(self.random, word.len(), owed.min(word.len())).into_iter();
        for (quota, &share) in quotas.iter().zip(shares) {
            if let Some(&[letter]) = quota.wanted.as_text() {
                places
                    .by_ref()
                    .take(share)
                    .for_each(|place| word[place] = letter);
            }
        }
        Some(Value::text(word))
    }

    fn borrowed(
        &mut self,
        pieces: &[Piece],
        limits: &[(usize, usize)],
        length: usize,
        variable: Variable,
    ) -> Option<Vec<u8>> {
        let Constraints {
            quotas, budgets, ..
        } = &self.constraints[variable];
        let own = &self.strategies[variable];
        if !quotas.is_empty() || !self.random.random_bool(own.words.borrowed_share) {
            return None;
        }
        // The lender stays the same while it has words, whichever others come to have some.
        let around = self
            .strategies
            .iter()
            .cycle()
            .skip(own.lender)
            .take(self.strategies.len());
        let earlier = around
            .map(|strategy| &strategy.earlier)
            .find(|earlier| !earlier.is_empty())?;
        (0..3).find_map(|_| {
            let word = own
                .words
                .borrow(earlier, &pieces[0].letters, length, self.random);
            let is_affordable =
                word.len() <= length || (budgets.is_empty() && word.len() <= self.room);
            (is_affordable && pattern::matches(pieces, limits, &word)).then_some(word)
        })
    }
}
