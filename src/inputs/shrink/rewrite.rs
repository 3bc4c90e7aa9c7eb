//! Writes an input again with one edit, and fixes what depends on it: rows go with their counts,
//! values stay within their bounds, and rows that come to break a rule are dropped.

use std::ops::Range;

use super::edit::{Change, Edit, Others, Removal};
use super::parsed::RecordedInput;
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::model::{Block, Domain, Field, Item, Length, Repeat, Row};
use crate::inputs::pattern::Piece;
use crate::inputs::record;
use crate::inputs::scope::Bindings;
use crate::inputs::shapes::Checks;
use crate::inputs::value::Value;

/// The result may be invalid, or no different.
pub fn rewrite(parsed: &RecordedInput, edit: &Edit) -> Option<Vec<u8>> {
    let format = &*parsed.format;
    let (cut, others) = match edit {
        Edit::Cut {
            count,
            places,
            others,
        } => (Some((*count, Removal::Range(places.clone()))), *others),
        Edit::Contract { count, .. } => (
            Some((*count, parsed.contraction(edit)?)),
            Others::Renumbered,
        ),
        _ => (None, Others::Stay),
    };
    let mut rewriter = Rewriter {
        parsed,
        edit,
        cut: cut.as_ref().map(|(count, removal)| (*count, removal)),
        others,
        active: None,
        replacement: None,
        scope: Bindings::new(format),
        checks: (0..format.field_count).map(|_| Checks::default()).collect(),
        written: vec![0..0; format.variables.len()],
        output: Vec::with_capacity(parsed.input.len()),
        next: Cursors::default(),
        is_skipping: false,
        is_doomed: false,
        progress: Progress::default(),
    };
    rewriter.block(&format.root)?;
    Some(rewriter.output)
}

/// The indices of the next value, run and kind in the record.
#[derive(Default)]
struct Cursors {
    value: usize,
    run: usize,
    kind: usize,
}

/// How far a run has been rewritten, by the old places of its elements.
#[derive(Clone, Default)]
struct Progress {
    element: usize,
    left_out: Range<usize>,
}

impl Progress {
    fn advance(&mut self, element: usize, is_left_out: bool) {
        self.element = element;
        if is_left_out && self.left_out.is_empty() {
            self.left_out = element..element;
        }
        self.left_out.end += usize::from(is_left_out);
    }

    /// Renumbers a value that names an earlier element, as a parent in `p[n-1] 1..i` does. `greatest`
    /// is its new bound, which names the element just before.
    fn renumbered(&self, value: &Value, greatest: &Value) -> Option<Value> {
        let steps_back = (&(greatest + &self.left_out.len().into()) - value).as_count()?;
        let up_to_named = self.element.checked_sub(steps_back)?;
        let lost = up_to_named
            .min(self.left_out.end)
            .saturating_sub(self.left_out.start);
        Some(value - &lost.into())
    }
}

struct Rewriter<'a> {
    parsed: &'a RecordedInput,
    edit: &'a Edit,
    /// The value that is lowered, and the places that go with it.
    cut: Option<(usize, &'a Removal)>,
    others: Others,
    /// While the value that is cut is its variable's latest, this is that variable.
    active: Option<Variable>,
    /// Later words that equal the first of these become the second.
    replacement: Option<(&'a [u8], Value)>,
    scope: Bindings<'a>,
    checks: Vec<Checks>,
    /// The latest value of each variable is here in the output.
    written: Vec<Range<usize>>,
    output: Vec<u8>,
    next: Cursors,
    /// What is left out is still walked, to move past its part of the record.
    is_skipping: bool,
    /// Whether the round that is being written has broken a rule.
    is_doomed: bool,
    progress: Progress,
}

impl<'a> Rewriter<'a> {
    fn block(&mut self, block: &'a Block) -> Option<()> {
        self.scope.begin(block);
        for item in &block.items {
            match item {
                Item::Line(kinds) => self.line(kinds)?,
                Item::Repeat(repeat) => self.repeat(repeat)?,
                Item::Check(_) => {}
            }
        }
        Some(())
    }

    /// Returns the old length of the next run, its new one, and a test of which elements stay.
    fn run(&mut self, length: &Length) -> Option<(usize, usize, impl Fn(usize) -> bool + use<'a>)> {
        let index = self.next.run;
        let old = self.parsed.record.runs.get(index)?.length as usize;
        self.next.run += 1;
        let new = if self.is_skipping {
            0
        } else {
            self.scope.lengths(length)?.1.min(old)
        };
        let removal = self.removal_for(length.bounds()[1]);
        let dropped = match self.edit {
            Edit::Drop { run, places } if *run == index => places.clone(),
            _ => 0..0,
        };
        let keeps = move |element| {
            !dropped.contains(&element)
                && removal.is_none_or(|removal| removal.keeps_element(element, old, new))
        };
        Some((old, new, keeps))
    }

    /// Returns the places that are cut, if this depends on the count that they are cut from.
    fn removal_for(&self, dependent: &Expression) -> Option<&'a Removal> {
        let (_, removal) = self.cut?;
        dependent.mentions(self.active?).then_some(removal)
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Option<()> {
        let (old, new, keeps) = self.run(&repeat.count)?;
        for field in repeat
            .body
            .fields()
            .filter(|field| field.spans_rows && !self.is_skipping)
        {
            self.checks[field.id] = self.scope.checks(field).ok()?;
        }
        let (was_skipping, was_doomed) = (self.is_skipping, self.is_doomed);
        let (mut rounds, outer) = (0, std::mem::take(&mut self.progress));
        self.scope.begin_rows(&repeat.body);
        for round in 0..old {
            let (start, columns) = (self.output.len(), self.scope.mark());
            self.is_skipping = was_skipping || rounds == new || !keeps(round);
            self.is_doomed = false;
            self.progress.advance(round, self.is_skipping);
            self.block(&repeat.body)?;
            if self.is_doomed {
                self.output.truncate(start);
                self.scope.go_back(&columns);
            } else if !self.is_skipping {
                self.scope.end_row(&repeat.body);
                rounds += 1;
            }
        }
        self.progress = outer;
        (self.is_skipping, self.is_doomed) = (was_skipping, was_doomed);
        if let Some(words) = repeat.sentinel.as_ref().filter(|_| !was_skipping) {
            self.output.extend(words.join(&b' '));
            self.output.push(b'\n');
        }
        match repeat.count {
            Length::Exact(Expression::Current(count)) if rounds < new => {
                self.recount(count, rounds)
            }
            _ => Some(()),
        }
    }

    /// Goes back to lower a count, since some of its rows were dropped.
    fn recount(&mut self, variable: Variable, count: usize) -> Option<()> {
        let old = self.written[variable].clone();
        let digits = count.to_string();
        let saved = old
            .len()
            .checked_sub(digits.len())
            .filter(|_| old.end <= self.output.len())?;
        self.output.splice(old.clone(), digits.bytes());
        for later in self
            .written
            .iter_mut()
            .filter(|place| place.start >= old.end)
        {
            *later = later.start - saved..later.end - saved;
        }
        self.written[variable].end -= saved;
        self.scope.suppose(variable, Some(count.into()));
        Some(())
    }

    fn line(&mut self, kinds: &'a [Row]) -> Option<()> {
        let mut row = &kinds[0];
        if kinds.len() > 1 {
            row = kinds.get(usize::from(*self.parsed.record.kinds.get(self.next.kind)?))?;
            self.next.kind += 1;
        }
        let start = self.output.len();
        for field in &row.fields {
            match &field.length {
                Some(length) => self.list(field, length)?,
                None => self.singles(field)?,
            }
        }
        if !self.is_skipping {
            self.is_doomed |= !row
                .conditions
                .iter()
                .all(|condition| self.scope.holds(&condition.expression));
            self.output
                .truncate(self.output.len().saturating_sub(1).max(start));
            self.output.push(b'\n');
        }
        Some(())
    }

    fn singles(&mut self, field: &'a Field) -> Option<()> {
        let mut item = Vec::new();
        for &variable in &field.variables {
            let value = self.value(field, variable)?;
            item.extend(value.filter(|_| field.spans_rows && field.has_shape()));
        }
        if !item.is_empty() && !self.is_doomed {
            self.is_doomed = self.checks[field.id].add(&item).is_err();
        }
        Some(())
    }

    fn list(&mut self, field: &'a Field, length: &Length) -> Option<()> {
        let (old, new, keeps) = self.run(length)?;
        // A permutation loses values rather than places, or it would be none afterwards.
        let is_by_value = self.others == Others::Forgotten && self.renumbering(field).is_some();
        let (was_skipping, was_doomed) = (self.is_skipping, self.is_doomed);
        let (mut kept, outer) = (0, std::mem::take(&mut self.progress));
        for element in 0..old {
            let start = self.output.len();
            self.is_skipping = was_skipping || kept == new || !(is_by_value || keeps(element));
            self.is_doomed = false;
            self.progress.advance(element, self.is_skipping);
            self.scope.set_place(kept);
            self.value(field, field.variables[0])?;
            if self.is_doomed {
                self.output.truncate(start);
            } else if !self.is_skipping {
                kept += 1;
            }
        }
        self.progress = outer;
        (self.is_skipping, self.is_doomed) = (was_skipping, was_doomed);
        match length {
            Length::Exact(Expression::Current(count)) if kept < new => self.recount(*count, kept),
            _ => Some(()),
        }
    }

    /// Writes the next value and a space, and returns that value, unless it is skipped.
    fn value(&mut self, field: &'a Field, variable: Variable) -> Option<Option<Value>> {
        let RecordedInput {
            input,
            record,
            format,
            ..
        } = self.parsed;
        let index = self.next.value;
        self.next.value += 1;
        if self.is_skipping {
            return Some(None);
        }
        let word = record.word(input, index, field);
        let old = record::value_of(word, &field.domain, format.variables[variable].is_text);
        if self.active == Some(variable) {
            self.active = None;
        }
        let edited = self.edited(field, variable, (index, word), &old);
        let mut value = self.mended(field, variable, edited)?;
        // Mending a word that has only been relabelled could undo an earlier step.
        let is_smaller = value
            .as_text()
            .zip(old.as_text())
            .map_or(value < old, |(new, old)| new.len() < old.len());
        if let Some(property) = field.property.filter(|_| is_smaller) {
            value = property.nearest(&value, &field.domain).unwrap_or(value);
        }
        // A count that its bounds have put back has cut nothing.
        if self.active == Some(variable) && value == old {
            return None;
        }
        let start = self.output.len();
        if value == old {
            self.output.extend(word);
        } else {
            value.write(field.domain.decimals(), &mut self.output);
        }
        self.written[variable] = start..self.output.len();
        self.output.push(b' ');
        self.scope.record(variable, &value);
        Some(Some(value))
    }

    fn edited(
        &mut self,
        field: &Field,
        variable: Variable,
        (index, word): (usize, &'a [u8]),
        old: &Value,
    ) -> Value {
        if let Some((_, removal)) = self.cut.filter(|(count, _)| *count == index) {
            self.active = Some(variable);
            return old - &removal.len().into();
        }
        let changed = match (self.edit, &self.replacement) {
            (
                Edit::Change {
                    value,
                    change,
                    everywhere,
                },
                _,
            ) if *value == index => {
                let changed = self.changed(field, old, change);
                self.replacement = changed
                    .clone()
                    .filter(|_| *everywhere)
                    .map(|changed| (word, changed));
                changed
            }
            (
                Edit::ChangeAll {
                    variable: own,
                    change,
                },
                _,
            ) if *own == variable => self.changed(field, old, change),
            (
                Edit::ChangeAll {
                    change: change @ Change::Replace(..),
                    ..
                },
                _,
            ) => self.changed(field, old, change),
            (&Edit::Shift { from, by }, _) if !self.parsed.is_count[variable] => match *old {
                Value::Int(number) if number >= from && field.domain.integers().is_some() => {
                    Some(Value::Int(number - by))
                }
                _ => None,
            },
            (_, Some((replaced, new))) if *replaced == word && !self.parsed.is_count[variable] => {
                Some(new.clone()).filter(|new| new.as_text().is_some() == old.as_text().is_some())
            }
            _ => None,
        };
        changed.unwrap_or_else(|| old.clone())
    }

    fn changed(&self, field: &Field, old: &Value, change: &Change) -> Option<Value> {
        let lowered = |old: &Value, simplest: &Value, halvings| {
            Some(old - &(old - simplest).quotient(&Value::power_of_two(halvings))?)
        };
        let earlier = |values: &[Value], halvings| {
            let place = Value::from(values.iter().position(|value| value == old)?);
            values
                .get(lowered(&place, &Value::ZERO, halvings)?.as_count()?)
                .cloned()
        };
        match (&field.domain, change) {
            (
                Domain::Numbers {
                    least,
                    greatest,
                    decimals,
                    ..
                },
                Change::Lower(halvings),
            ) => {
                let simplest = Value::ZERO
                    .max(self.scope.value(least)?)
                    .min(self.scope.value(greatest)?);
                let steps = lowered(
                    &old.to_steps(*decimals),
                    &simplest.to_steps(*decimals),
                    *halvings,
                )?;
                Some(Value::of_steps(steps, *decimals))
            }
            (Domain::Numbers { greatest, .. }, Change::Negate) => {
                Some(old.magnitude()).filter(|new| Some(new) <= self.scope.value(greatest).as_ref())
            }
            (Domain::Choice(values), Change::Lower(halvings)) => earlier(values, *halvings),
            (Domain::Among(column), Change::Lower(halvings)) => {
                earlier(self.scope.column(*column), *halvings)
            }
            (Domain::Pattern(pieces), _) => {
                changed_word(old.as_text()?, pieces, change).map(Value::text)
            }
            _ => None,
        }
    }

    /// Returns the places that are cut, if the values of this field are to move with them.
    fn renumbering(&self, field: &Field) -> Option<&'a Removal> {
        let [_, greatest] = field.domain.integers()?;
        let is_renumbering = matches!(self.others, Others::Renumbered | Others::Forgotten);
        self.removal_for(greatest).filter(|_| is_renumbering)
    }

    fn mended(&mut self, field: &Field, variable: Variable, mut value: Value) -> Option<Value> {
        match &field.domain {
            Domain::Numbers { others, .. } if self.scope.is_in_any(others, &value) => Some(value),
            Domain::Numbers {
                least, greatest, ..
            } => {
                let (least, greatest) = (self.scope.value(least)?, self.scope.value(greatest)?);
                let is_free = !self.parsed.is_count[variable];
                if let Some(removal) = self.renumbering(field).filter(|_| is_free) {
                    let first = &(&greatest - self.scope.current(self.active?)?) + &Value::ONE;
                    if let Some(place) = (&value - &first).as_count() {
                        self.is_doomed |= self.others == Others::Forgotten && !removal.keeps(place);
                        value = &first + &removal.new_place(place).into();
                    }
                } else if field.has_moving_bounds && is_free {
                    value = self.progress.renumbered(&value, &greatest).unwrap_or(value);
                } else if self.others == Others::Raised && self.active.is_some() && is_free {
                    value = if value < Value::ZERO {
                        least.clone()
                    } else {
                        greatest.clone()
                    };
                }
                self.is_doomed |= least > greatest;
                Some(value.max(least).min(greatest))
            }
            Domain::Pattern(pieces) if let [piece] = &pieces[..] => {
                let (word, longest) = (value.as_text()?, self.scope.count(&piece.longest)?);
                let removal = self.removal_for(&piece.longest);
                let keeps = |place| {
                    removal.is_none_or(|removal| removal.keeps_element(place, word.len(), longest))
                };
                let kept = word.iter().enumerate().filter(|(place, _)| keeps(*place));
                Some(Value::text(
                    kept.map(|(_, letter)| *letter)
                        .take(longest)
                        .collect::<Vec<_>>(),
                ))
            }
            Domain::Among(column) => {
                self.is_doomed |= !self.scope.column_holds(*column, &value);
                Some(value)
            }
            _ => Some(value),
        }
    }
}

/// A letter only ever becomes one that is listed before it, so that shrinking comes to an end.
fn changed_word(word: &[u8], pieces: &[Piece], change: &Change) -> Option<Vec<u8>> {
    let simpler = |letter: u8, rank: usize| {
        let listed = &pieces
            .iter()
            .find(|piece| piece.letters.contains(letter))?
            .letters
            .listed;
        listed
            .get(rank)
            .copied()
            .filter(|_| !listed[..rank].contains(&letter))
    };
    let mut word = word.to_vec();
    match change {
        Change::Shorten(places) => {
            _ = word.drain(places.start.min(word.len())..places.end.min(word.len()))
        }
        Change::Relabel(places, rank) => {
            for letter in word.iter_mut().take(places.end).skip(places.start) {
                *letter = simpler(*letter, *rank).unwrap_or(*letter);
            }
        }
        Change::Replace(old, rank) => {
            let new = simpler(*old, *rank)?;
            word.iter_mut()
                .filter(|letter| *letter == old)
                .for_each(|letter| *letter = new);
        }
        Change::Lower(_) | Change::Negate => return None,
    }
    Some(word)
}
