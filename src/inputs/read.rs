//! Checks an input against a description, as a stream.

use std::io::{self, Read};
use std::ops::Range;

use super::bounds::Reached;
use super::expression::Variable;
use super::model::{Block, Condition, Domain, Field, Format, Item, Length, Repeat, Row};
use super::pattern;
use super::record::{self, InputRecord, Site};
use super::scanner::Scanner;
use super::scope::Bindings;
use super::shapes::Checks;
use super::value::Value;
use crate::base::text::escape;
use crate::base::text::phrase::{counted, grouped};
use crate::problem::roles::Fault;

type Checked<T> = Result<T, Fault>;

const MOST_EMPTY_ROUNDS: usize = 1 << 20;

/// Returns the bounds that a valid input reaches.
pub fn check(format: &Format, input: Box<dyn Read + '_>) -> io::Result<Checked<Reached>> {
    let mut reader = Reader::new(format, input, None);
    let result = reader.all();
    match reader.scanner.error {
        Some(error) => Err(error),
        None => Ok(result.map(|()| reader.reached)),
    }
}

pub fn record(format: &Format, input: &[u8]) -> Checked<InputRecord> {
    let mut reader = Reader::new(format, Box::new(input), Some(InputRecord::default()));
    reader.all()?;
    Ok(reader.record.unwrap_or_default())
}

pub fn fault(format: &Format, input: &[u8]) -> Option<Fault> {
    Reader::new(format, Box::new(input), None).all().err()
}

/// Reads only the layout of lines and words: any number and any word will do, and no condition is checked.
pub fn layout_fault(format: &Format, input: Box<dyn Read + '_>) -> io::Result<Option<Fault>> {
    let mut reader = Reader::new(format, input, None);
    reader.checks_values = false;
    let fault = reader.all().err();
    reader.scanner.error.map_or(Ok(fault), Err)
}

struct Reader<'a> {
    checks_values: bool,
    scanner: Scanner<'a>,
    scope: Bindings<'a>,
    /// There is one for each field.
    checks: Vec<Checks>,
    table_checks: Vec<Checks>,
    record: Option<InputRecord>,
    reached: Reached,
    /// While the kinds of a row are tried, no message is worded, since most are never shown.
    is_quiet: bool,
    /// While they are tried, items wait here with their offsets, since a check cannot take one back.
    waiting: Option<Vec<(&'a Field, Vec<Value>, usize)>>,
    /// The number of rounds, of any repeat, that have read nothing.
    empty_rounds: usize,
    /// Kept only so that they need not be allocated for each value.
    item: Vec<Value>,
    lengths: Vec<(usize, usize)>,
}

/// The bounds of a field of numbers, for the row that is being read.
type Bounds = Option<(Value, Value)>;

impl<'a> Reader<'a> {
    fn new(format: &'a Format, input: Box<dyn Read + 'a>, record: Option<InputRecord>) -> Self {
        Self {
            checks_values: true,
            scanner: Scanner::new(input),
            scope: Bindings::new(format),
            checks: (0..format.field_count).map(|_| Checks::default()).collect(),
            table_checks: (0..format.field_count).map(|_| Checks::default()).collect(),
            record,
            reached: Reached::new(format),
            is_quiet: false,
            waiting: None,
            empty_rounds: 0,
            item: Vec::new(),
            lengths: Vec::new(),
        }
    }

    fn all(&mut self) -> Checked<()> {
        self.block(&self.scope.format.root)?;
        while self.scanner.is_at_line_end() && !self.scanner.is_at_end() {
            self.scanner.next_line();
        }
        if self.scanner.is_at_end() {
            return Ok(());
        }
        let word = self.scanner.word();
        Err(self.fault(word.start, || {
            format!(
                "expected the end of the input, found `{}`",
                self.shown(&word)
            )
        }))
    }

    fn block(&mut self, block: &'a Block) -> Checked<()> {
        self.scope.begin(block);
        for item in &block.items {
            match item {
                Item::Line(kinds) => self.line(kinds)?,
                Item::Repeat(repeat) => self.repeat(repeat)?,
                Item::Check(condition) => self.condition(condition).map_err(of_last_line)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Checked<()> {
        let Repeat {
            count, body, text, ..
        } = repeat;
        let (least, greatest) = self.lengths_of(count, text)?;
        let spanning = || body.fields().filter(|field| field.spans_rows);
        for field in spanning() {
            self.begin_checks(field)?;
        }
        let checks_values = self.checks_values;
        let tables = || {
            body.fields()
                .filter(move |field| field.is_table() && checks_values)
        };
        for field in tables() {
            self.table_checks[field.id] = self
                .scope
                .table_checks(field)
                .map_err(|complaint| self.misshapen(field, complaint))?;
        }
        let run = self
            .record
            .as_mut()
            .map(|record| record.open_run(Site::Block(body.id as u16)));
        let mut rounds = 0;
        self.scope.begin_rows(body);
        while !self.ends(repeat, rounds, greatest)? {
            let start = self.scanner.offset();
            self.block(body)?;
            self.scope.end_row(body);
            rounds += 1;
            // Lines that may be empty would otherwise be found without end where there are none.
            let is_empty = self.scanner.offset() == start;
            self.empty_rounds += usize::from(is_empty);
            let is_counted = matches!(count, Length::Exact(_));
            if is_empty && (self.empty_rounds > MOST_EMPTY_ROUNDS || !is_counted) {
                return Err(self.here(|| format!("expected more of `{text}`")));
            }
        }
        if rounds < least {
            return Err(self.here(|| format!("`{text}` ends after only {}", grouped(rounds))));
        }
        if let Some((record, run)) = self.record.as_mut().zip(run) {
            record.runs[run].length = rounds as u32;
        }
        self.reached.add_count(
            Site::Block(body.id as u16),
            rounds == least,
            rounds == greatest,
        );
        let ends = spanning()
            .filter(|_| checks_values)
            .map(|field| (field, &self.checks));
        let mut ends = ends.chain(tables().map(|field| (field, &self.table_checks)));
        ends.try_for_each(|(field, checks)| {
            checks[field.id]
                .end()
                .map_err(|complaint| of_last_line(self.misshapen(field, complaint)))
        })
    }

    /// Returns whether a repeat ends after this many rounds, and moves past its closing line.
    fn ends(&mut self, repeat: &Repeat, rounds: usize, greatest: usize) -> Checked<bool> {
        let has_ended = match (&repeat.count, &repeat.sentinel) {
            (Length::Exact(_), _) => return Ok(rounds == greatest),
            (_, None) => self.scanner.is_only_space_left(),
            (_, Some(words)) if self.scanner.take_words(words) => {
                self.scanner.next_line();
                true
            }
            _ if self.scanner.is_only_space_left() => {
                return Err(
                    self.here(|| format!("the closing line of `{}` is missing", repeat.text))
                );
            }
            _ => false,
        };
        if !has_ended && rounds == greatest {
            return Err(self.here(|| format!("`{}` goes on past {}", repeat.text, grouped(rounds))));
        }
        Ok(has_ended)
    }

    fn line(&mut self, kinds: &'a [Row]) -> Checked<()> {
        let (start, is_missing) = (self.scanner.offset(), self.scanner.is_at_end());
        match kinds {
            [only] => self.row(only)?,
            _ => self.any_row(kinds)?,
        }
        if is_missing && !kinds.iter().all(|row| self.must_be_empty(row)) {
            return Err(
                self.here(|| "expected another line, found the end of the input".to_owned())
            );
        }
        // Many inputs leave out the line of an empty list.
        let has_taken_nothing = self.scanner.offset() == start;
        if self.scanner.is_at_line_end() {
            self.scanner.next_line();
        } else if !has_taken_nothing || kinds[0].fields.is_empty() {
            return Err(self.extra_word());
        }
        Ok(())
    }

    fn must_be_empty(&self, row: &Row) -> bool {
        let is_zero = |count| self.scope.count(count) == Some(0);
        row.fields
            .iter()
            .all(|field| match (&field.length, &field.domain) {
                (Some(length), _) => is_zero(length.bounds()[1]),
                (_, Domain::Pattern(pieces)) => pieces.iter().all(|piece| is_zero(&piece.longest)),
                _ => false,
            })
    }

    fn extra_word(&mut self) -> Fault {
        let word = self.scanner.word();
        self.fault(word.start, || {
            format!(
                "expected the end of the line, found `{}`",
                self.shown(&word)
            )
        })
    }

    /// Takes the first kind that fits. If none does, the fault is that of the one that got furthest.
    fn any_row(&mut self, kinds: &'a [Row]) -> Checked<()> {
        let (place, columns) = (self.scanner.hold(), self.scope.mark());
        let recorded = self
            .record
            .as_ref()
            .map(|record| (record.len(), record.runs.len()));
        let attempt = |reader: &mut Self, row| {
            reader.scanner.go_back(place);
            reader.scope.take_back(&columns, kinds);
            reader.waiting = Some(Vec::new());
            if let Some((record, (values, runs))) = reader.record.as_mut().zip(recorded) {
                record.truncate(values, runs);
            }
            reader.row(row)?;
            if reader.scanner.is_at_line_end() {
                Ok(())
            } else {
                Err(reader.extra_word())
            }
        };
        self.is_quiet = true;
        let fitting = kinds.iter().position(|row| attempt(self, row).is_ok());
        self.is_quiet = false;
        let Some(kind) = fitting else {
            let faults = kinds
                .iter()
                .rev()
                .filter_map(|row| attempt(self, row).err());
            return faults.max_by_key(|fault| fault.column).map_or(Ok(()), Err);
        };
        for (field, item, start) in self.waiting.take().unwrap_or_default() {
            self.check_item(field, &item, start)?;
        }
        self.scanner.release();
        if let Some(record) = &mut self.record {
            record.kinds.push(kind as u16);
        }
        Ok(())
    }

    fn row(&mut self, row: &'a Row) -> Checked<()> {
        for (place, field) in row.fields.iter().enumerate() {
            match &field.length {
                Some(length) => self.list(field, length, &row.fields[place + 1..])?,
                None => self.singles(field)?,
            }
        }
        row.conditions
            .iter()
            .try_for_each(|condition| self.condition(condition))
    }

    fn singles(&mut self, field: &'a Field) -> Checked<()> {
        let bounds = self.bounds(field)?;
        if !field.has_shape() && !field.is_table() {
            for &variable in &field.variables {
                self.value(field, variable, &bounds)?;
            }
            return Ok(());
        }
        let start = self.scanner.offset();
        let mut item = std::mem::take(&mut self.item);
        item.clear();
        for &variable in &field.variables {
            item.push(self.value(field, variable, &bounds)?);
        }
        if field.is_table() {
            self.check_row(field, &item[0].letters())?;
        }
        if let Some(waiting) = self.waiting.as_mut().filter(|_| field.spans_rows) {
            waiting.push((field, item.clone(), start));
        } else if field.spans_rows {
            self.check_item(field, &item, start)?;
        } else {
            self.begin_checks(field)?;
            item.chunks(1)
                .try_for_each(|one| self.check_item(field, one, start))?;
        }
        self.item = item;
        Ok(())
    }

    /// `later` are the fields that follow on its line.
    fn list(&mut self, field: &'a Field, length: &Length, later: &[Field]) -> Checked<()> {
        let variable = field.variables[0];
        let name = &self.scope.format.variables[variable].name;
        let (least, greatest) = self.lengths_of(length, name)?;
        let count = match length {
            Length::Exact(_) => greatest,
            Length::Between(..) => {
                let reserved: usize = later.iter().map(|field| field.variables.len()).sum();
                self.scanner.words_left().saturating_sub(reserved)
            }
        };
        if !(least..=greatest).contains(&count) {
            return Err(self.here(|| {
                format!(
                    "{name} has {}, not {least}..{greatest}",
                    counted(count, "value")
                )
            }));
        }
        let site = Site::Field(field.id as u16);
        if let Some(record) = &mut self.record {
            let run = record.open_run(site);
            record.runs[run].length = count as u32;
        }
        self.reached
            .add_count(site, count == least, count == greatest);
        let (mut bounds, mut row) = (None, Vec::new());
        self.begin_checks(field)?;
        for taken in 0..count {
            if taken == 0 || field.has_moving_bounds {
                self.scope.set_place(taken);
                bounds = self.bounds(field)?;
            }
            let start = self.scanner.offset();
            let value = self.value(field, variable, &bounds).map_err(|fault| {
                let place = format!(" (value {} of {})", grouped(taken + 1), grouped(count));
                Fault {
                    message: fault.message + &place,
                    ..fault
                }
            })?;
            row.extend(field.is_table().then(|| value.clone()));
            if field.has_shape() {
                self.check_item(field, &[value], start)?;
            }
        }
        self.check_row(field, &row)
    }

    #[inline]
    fn bounds(&mut self, field: &Field) -> Checked<Bounds> {
        if let Domain::Numbers {
            least, greatest, ..
        } = &field.domain
            && let Some(least) = self.scope.value(least)
            && let Some(greatest) = self.scope.value(greatest)
        {
            return Ok(Some((least, greatest)));
        }
        let known = match &field.domain {
            Domain::Numbers { .. } => None,
            Domain::Pattern(pieces) => self
                .scope
                .piece_lengths(pieces, &mut self.lengths)
                .map(|()| None),
            _ => Some(None),
        };
        known.ok_or_else(|| self.here(|| format!("`{}` cannot be worked out here", field.text)))
    }

    #[inline]
    fn value(&mut self, field: &Field, variable: Variable, bounds: &Bounds) -> Checked<Value> {
        let (start, value) = if let Some((Value::Int(least), Value::Int(greatest))) = *bounds
            && field.domain.decimals() == 0
            && let Some((start, number)) = self.scanner.short_number(least, greatest)
        {
            self.reached
                .add_value(variable, number == least, number == greatest);
            (start, Value::Int(number))
        } else {
            self.any_value(field, variable, bounds)?
        };
        if let Some(property) = field
            .property
            .filter(|_| self.checks_values && !field.has_property(&value))
        {
            return Err(self.fault(start, || {
                format!(
                    "`{}` = {value} is not {}",
                    self.scope.format.variables[variable].name,
                    property.adjective()
                )
            }));
        }
        self.scope.record(variable, &value);
        if let Some(record) = &mut self.record {
            record.push(variable, start);
        }
        Ok(value)
    }

    /// Returns a value with its offset. Of a word that nothing reads, it returns only a stand-in,
    /// which saves an allocation.
    #[inline(never)]
    fn any_value(
        &mut self,
        field: &Field,
        variable: Variable,
        bounds: &Bounds,
    ) -> Checked<(usize, Value)> {
        let place = match &field.domain {
            Domain::Pattern(_) if field.domain.takes_spaces() => self.scanner.rest_of_line(),
            _ => self.scanner.word(),
        };
        let word = self.scanner.bytes(&place);
        let declaration = &self.scope.format.variables[variable];
        let value = match (&field.domain, bounds) {
            (
                Domain::Numbers {
                    decimals, others, ..
                },
                Some((least, greatest)),
            ) => {
                let number = Value::number(word, *decimals);
                let other = || {
                    Some(number.clone().unwrap_or_else(|| Value::text(word)))
                        .filter(|value| self.scope.is_in_any(others, value))
                };
                let main = number.clone().filter(|number| {
                    let (low, high) = (number.cmp(least), number.cmp(greatest));
                    self.reached.add_value(variable, low.is_eq(), high.is_eq());
                    low.is_ge() && high.is_le()
                });
                main.or_else(other)
            }
            (Domain::Pattern(pieces), _) => {
                pattern::matches(pieces, &self.lengths, word).then(|| {
                    let (shortest, longest) =
                        self.lengths.iter().fold((0, 0_usize), |sum, piece| {
                            (sum.0 + piece.0, sum.1.saturating_add(piece.1))
                        });
                    self.reached
                        .add_value(variable, word.len() == shortest, word.len() == longest);
                    let is_read = declaration.is_used
                        || field.has_shape()
                        || field.is_table()
                        || field.property.is_some();
                    if is_read {
                        Value::text(word)
                    } else {
                        Value::ZERO
                    }
                })
            }
            (Domain::Choice(values), _) if declaration.is_text => values
                .iter()
                .find(|value| value.as_text() == Some(word))
                .cloned(),
            (Domain::Choice(values), _) => {
                Value::number(word, 0).filter(|number| values.contains(number))
            }
            (Domain::Among(column), _) => {
                Some(record::value_of(word, &field.domain, declaration.is_text))
                    .filter(|value| self.scope.column_holds(*column, value))
            }
            (Domain::Numbers { .. }, None) => None,
        };
        let any = || match &field.domain {
            Domain::Numbers { decimals, .. } => Value::number(word, *decimals),
            _ if declaration.is_text => (!word.is_empty()).then(|| Value::text(word)),
            _ => Value::number(word, 0),
        };
        match value.or_else(|| (!self.checks_values).then(any)?) {
            Some(value) => Ok((place.start, value)),
            None => Err(self.misfit(field, variable, bounds, &place)),
        }
    }

    /// Returns why a word is no value of a field.
    #[cold]
    fn misfit(
        &self,
        field: &Field,
        variable: Variable,
        bounds: &Bounds,
        place: &Range<usize>,
    ) -> Fault {
        self.fault(place.start, || {
            let name = &self.scope.format.variables[variable].name;
            let wanted = format!("{name} {}", field.text);
            let worked_out = match (bounds, &self.lengths[..], &field.domain) {
                (Some((least, greatest)), ..) if field.domain.other_ranges().is_empty() => {
                    format!("{least}..{greatest}")
                }
                (_, [(shortest, longest)], Domain::Pattern(_)) => {
                    format!(
                        "{shortest} to {longest} letters, and this has {}",
                        place.len()
                    )
                }
                _ => field.text.clone(),
            };
            let found = match self.shown(place) {
                word if word.is_empty() => "the end of the line".to_owned(),
                word => format!("`{word}`"),
            };
            if worked_out == field.text || place.is_empty() {
                format!("expected `{}`, found {found}", wanted.trim())
            } else {
                format!("expected `{}` ({worked_out}), found {found}", wanted.trim())
            }
        })
    }

    fn begin_checks(&mut self, field: &Field) -> Checked<()> {
        if field.has_shape() && self.checks_values {
            let checks = self.scope.checks(field);
            self.checks[field.id] = checks.map_err(|complaint| self.misshapen(field, complaint))?;
        }
        Ok(())
    }

    /// A field that is no table has no checks, and neither has any while only the layout is read.
    fn check_row(&mut self, field: &Field, row: &[Value]) -> Checked<()> {
        let added = self.table_checks[field.id].add(row);
        added.map_err(|complaint| Fault {
            column: 1,
            ..self.misshapen(field, complaint)
        })
    }

    fn misshapen(&self, field: &Field, complaint: &str) -> Fault {
        self.here(|| format!("`{}` {complaint}", self.names(field)))
    }

    /// The item starts at the first word from the offset `start` on.
    fn check_item(&mut self, field: &Field, item: &[Value], start: usize) -> Checked<()> {
        if !self.checks_values {
            return Ok(());
        }
        self.checks[field.id].add(item).map_err(|complaint| {
            let is_first = self.scanner.column_of(start) == 1;
            self.fault(start + usize::from(!is_first), || {
                let values: Vec<_> = item.iter().map(Value::to_string).collect();
                format!("`{}` = {} {complaint}", self.names(field), values.join(" "))
            })
        })
    }

    fn condition(&mut self, condition: &Condition) -> Checked<()> {
        if !self.checks_values || self.scope.holds(&condition.expression) {
            self.reached.add_limits(&condition.expression, &self.scope);
            return Ok(());
        }
        let fault = self.here(|| format!("`where {}` does not hold", condition.text));
        Err(Fault { column: 1, ..fault })
    }

    fn lengths_of(&self, length: &Length, text: &str) -> Checked<(usize, usize)> {
        let is_free = !self.checks_values && matches!(length, Length::Between(..));
        let lengths = if is_free {
            Some((0, usize::MAX))
        } else {
            self.scope.lengths(length)
        };
        lengths.ok_or_else(|| {
            self.here(|| format!("the count of `{text}` is no whole number from 0 up"))
        })
    }

    fn names(&self, field: &Field) -> String {
        let name = |&variable: &Variable| self.scope.format.variables[variable].name.as_str();
        field
            .variables
            .iter()
            .map(name)
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn shown(&self, word: &Range<usize>) -> String {
        escape::shortened(self.scanner.bytes(word), 40)
    }

    fn here(&self, message: impl FnOnce() -> String) -> Fault {
        self.fault(self.scanner.offset(), message)
    }

    fn fault(&self, offset: usize, message: impl FnOnce() -> String) -> Fault {
        Fault {
            line: self.scanner.line,
            column: self.scanner.column_of(offset),
            message: if self.is_quiet {
                String::new()
            } else {
                message()
            },
        }
    }
}

/// A rule about whole columns is found broken just after the last line that it is about.
fn of_last_line(fault: Fault) -> Fault {
    Fault {
        line: (fault.line - 1).max(1),
        ..fault
    }
}
