//! The values so far in a walk through an input, and what expressions come to with them.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::expression::{Aggregate, Column, Expression, Function, Operator, Variable};
use super::model::{Block, Field, Format, Length, Row};
use super::pattern::Piece;
use super::shapes::{Checks, MOST_VERTICES, Vertices};
use super::value::{MOST_DECIMALS, Value};

pub struct Bindings<'a> {
    pub format: &'a Format,
    current: Vec<Option<Value>>,
    columns: Vec<Values>,
    /// Each aggregate's last result is kept, so that `x 1..max(a)` does not cost a pass for each row.
    results: RefCell<Vec<Option<(u64, Value)>>>,
    /// A list stands for its element at this place, counted from 0.
    place: Cell<usize>,
    /// For each block, the number of its rounds that are complete.
    rows: Vec<usize>,
    running_totals: Vec<Value>,
}

#[derive(Default)]
struct Values {
    list: Vec<Value>,
    /// The first this many of the list, and is brought up to date when it is asked.
    set: RefCell<(usize, HashSet<Value>)>,
    changes: u64,
}

impl Values {
    fn truncate(&mut self, length: usize) {
        self.list.truncate(length);
        self.changes += 1;
        if self.set.get_mut().0 > length {
            self.set.take();
        }
    }
}

impl<'a> Bindings<'a> {
    pub fn new(format: &'a Format) -> Self {
        Self {
            format,
            current: vec![None; format.variables.len()],
            columns: format.columns.iter().map(|_| Values::default()).collect(),
            results: vec![None; format.aggregate_count].into(),
            place: Cell::new(0),
            rows: vec![0; format.block_count],
            running_totals: vec![Value::ZERO; format.running_totals.len()],
        }
    }

    /// Forgets the block's last round.
    pub fn begin(&mut self, block: &Block) {
        self.current[block.variables.clone()].fill(None);
        for column in self
            .format
            .columns
            .iter()
            .filter(|column| column.block == block.id)
        {
            self.columns[column.id].truncate(0);
        }
    }

    /// Starts a repeat with this body.
    pub fn begin_rows(&mut self, body: &Block) {
        self.rows[body.id] = 0;
        for (total, own) in self
            .running_totals
            .iter_mut()
            .zip(&self.format.running_totals)
        {
            if own.block == body.id {
                *total = Value::ZERO;
            }
        }
    }

    /// Counts the round that has just ended. A term that has no value in it adds nothing.
    #[inline]
    pub fn end_row(&mut self, body: &Block) {
        // A term can read only the totals that are listed before it, so those change last.
        for (index, own) in self.format.running_totals.iter().enumerate().rev() {
            if let Some(term) = self.value(&own.term).filter(|_| own.block == body.id) {
                self.running_totals[index] = &self.running_totals[index] + &term;
            }
        }
        self.rows[body.id] += 1;
    }

    /// Rows and places count from 0.
    pub fn set_row(&mut self, block: usize, row: usize) {
        self.rows[block] = row;
    }

    pub fn set_place(&mut self, place: usize) {
        self.place.set(place);
    }

    pub fn current(&self, variable: Variable) -> Option<&Value> {
        self.current[variable].as_ref()
    }

    /// Sets a variable without adding to its columns.
    pub fn suppose(&mut self, variable: Variable, value: Option<Value>) {
        self.current[variable] = value;
    }

    #[inline]
    pub fn record(&mut self, variable: Variable, value: &Value) {
        if !self.format.variables[variable].is_used {
            return;
        }
        for column in self
            .format
            .columns
            .iter()
            .filter(|column| column.variable == variable)
        {
            self.columns[column.id].list.push(value.clone());
            self.columns[column.id].changes += 1;
        }
        self.current[variable] = Some(value.clone());
    }

    /// Takes the last value that was recorded out of a variable's columns.
    pub fn retract(&mut self, variable: Variable) {
        for column in self
            .format
            .columns
            .iter()
            .filter(|column| column.variable == variable)
        {
            let values = &mut self.columns[column.id];
            values.truncate(values.list.len().saturating_sub(1));
        }
    }

    /// Asks a question as if a value had been recorded.
    pub fn with_value<T>(
        &mut self,
        variable: Variable,
        value: &Value,
        ask: impl FnOnce(&Self) -> T,
    ) -> T {
        let current = self.current[variable].take();
        self.record(variable, value);
        let answer = ask(self);
        self.retract(variable);
        self.current[variable] = current;
        answer
    }

    /// Returns the letters of a variable's current word, to change them in place.
    pub fn word_mut(&mut self, variable: Variable) -> Option<&mut Vec<u8>> {
        match &mut self.current[variable] {
            Some(Value::Text(word)) => Some(Arc::make_mut(word)),
            _ => None,
        }
    }

    /// Returns a variable's value in this round, or else in the one before.
    pub fn latest(&self, variable: Variable) -> Option<&Value> {
        let mut columns = self
            .format
            .columns
            .iter()
            .filter(|column| column.variable == variable);
        self.current(variable)
            .or_else(|| self.column(*columns.next()?).last())
    }

    pub fn column(&self, column: Column) -> &[Value] {
        &self.columns[column.id].list
    }

    pub fn column_holds(&self, column: Column, value: &Value) -> bool {
        let Values { list, set, .. } = &self.columns[column.id];
        let (length, set) = &mut *set.borrow_mut();
        set.extend(list[*length..].iter().cloned());
        *length = list.len();
        set.contains(value)
    }

    /// Notes how far the columns reach, so that a row can be taken back.
    pub fn mark(&self) -> Vec<usize> {
        self.columns
            .iter()
            .map(|column| column.list.len())
            .collect()
    }

    pub fn go_back(&mut self, mark: &[usize]) {
        for (column, &length) in self.columns.iter_mut().zip(mark) {
            if column.list.len() > length {
                column.truncate(length);
            }
        }
    }

    /// Forgets a row of one of these kinds, which was begun when the columns were at `mark`.
    pub fn take_back(&mut self, mark: &[usize], kinds: &[Row]) {
        self.go_back(mark);
        for field in kinds.iter().flat_map(|row| &row.fields) {
            field
                .variables
                .iter()
                .for_each(|&variable| self.current[variable] = None);
        }
    }

    /// Returns `None` if a name has no value yet, or the arithmetic is impossible.
    #[inline]
    pub fn value(&self, expression: &Expression) -> Option<Value> {
        match expression {
            Expression::Constant(value) => Some(value.clone()),
            Expression::Current(variable) => self.current[*variable].clone(),
            _ => self.compound(expression),
        }
    }

    fn compound(&self, expression: &Expression) -> Option<Value> {
        match expression {
            Expression::Constant(_) | Expression::Current(_) => self.value(expression),
            Expression::Column(column) => self.column(*column).get(self.place.get()).cloned(),
            Expression::Row(block) => Some((self.rows[*block] + 1).into()),
            Expression::Place => Some((self.place.get() + 1).into()),
            Expression::Before(index) => Some(self.running_totals[*index].clone()),
            Expression::Binary(operator, sides) => {
                let left = self.value(&sides[0])?;
                match (operator, left.is_true()) {
                    (Operator::And, false) | (Operator::Or, true) => Some(left),
                    _ => operator.apply(&left, &self.value(&sides[1])?),
                }
            }
            Expression::Length(word) => Some(self.value(word)?.as_text()?.len().into()),
            Expression::Magnitude(number) => Some(self.value(number)?.magnitude()),
            Expression::Element(sides) => self
                .at(self.count(&sides[1])?.checked_sub(1)?, |scope| {
                    scope.value(&sides[0])
                }),
            Expression::Letter(sides) => {
                let index = self.count(&sides[1])?.checked_sub(1)?;
                Some(Value::text([*self
                    .value(&sides[0])?
                    .as_text()?
                    .get(index)?]))
            }
            Expression::Tuple(parts) => {
                let mut bytes = Vec::new();
                for part in parts {
                    self.value(part)?.write(MOST_DECIMALS, &mut bytes);
                    bytes.push(b'\n');
                }
                Some(Value::text(bytes))
            }
            Expression::Aggregate(aggregate) => self.remembered(expression, aggregate),
        }
    }

    fn at<T>(&self, place: usize, ask: impl FnOnce(&Self) -> T) -> T {
        let outer = self.place.replace(place);
        let answer = ask(self);
        self.place.set(outer);
        answer
    }

    /// Returns the value of a term at the last place of a column.
    pub fn last_term(&self, column: Column, term: &Expression) -> Option<Value> {
        self.at(self.column(column).len().checked_sub(1)?, |scope| {
            scope.value(term)
        })
    }

    /// Whether a value lies in one of these ranges.
    pub fn is_in_any(&self, ranges: &[[Expression; 2]], value: &Value) -> bool {
        ranges.iter().any(|[least, greatest]| {
            self.value(least)
                .zip(self.value(greatest))
                .is_some_and(|(least, greatest)| (&least..=&greatest).contains(&value))
        })
    }

    pub fn count(&self, expression: &Expression) -> Option<usize> {
        self.value(expression)?.as_count()
    }

    /// Returns the least and the greatest length.
    pub fn lengths(&self, length: &Length) -> Option<(usize, usize)> {
        let [least, greatest] = length.bounds();
        Some((self.count(least).unwrap_or(0), self.count(greatest)?))
    }

    /// Starts to check one list against the shapes of its field.
    pub fn checks(&self, field: &Field) -> Result<Checks, &'static str> {
        Checks::new(
            &field.shapes,
            field.is_graph().then(|| self.vertices(field)).flatten(),
        )
    }

    /// Starts to check the rows of a field that is a table.
    pub fn table_checks(&self, field: &Field) -> Result<Checks, &'static str> {
        Checks::of_rows(&field.table_shapes, self.vertices(field))
    }

    /// Returns the vertices of a field of edges, unless they are unknown or too many.
    pub fn vertices(&self, field: &Field) -> Option<Vertices> {
        let [least, greatest] = field.domain.integers()?.map(|bound| self.value(bound));
        let (Value::Int(first), Value::Int(last)) = (least?, greatest?) else {
            return None;
        };
        let count = usize::try_from(last.checked_sub(first)?.saturating_add(1)).unwrap_or(0);
        (count <= MOST_VERTICES).then_some(Vertices { first, count })
    }

    /// Replaces the content of `lengths` by the least and the greatest length of each piece.
    pub fn piece_lengths(&self, pieces: &[Piece], lengths: &mut Vec<(usize, usize)>) -> Option<()> {
        lengths.clear();
        for piece in pieces {
            lengths.push((
                self.count(&piece.shortest).unwrap_or(0),
                self.count(&piece.longest)?,
            ));
        }
        Some(())
    }

    /// A condition on a list must hold at each place where all its elements exist.
    pub fn holds(&self, condition: &Expression) -> bool {
        let is_true = |scope: &Self| {
            scope.value(condition).is_some_and(|value| value.is_true())
                || scope.lacks_element(condition)
        };
        match condition {
            Expression::Binary(Operator::And, sides) => sides.iter().all(|side| self.holds(side)),
            _ if !condition.is_list() => is_true(self),
            _ => self
                .extent(condition)
                .is_some_and(|extent| (0..extent).all(|place| self.at(place, is_true))),
        }
    }

    /// Whether a condition holds at these places, as far as its values are known.
    pub fn may_hold(&self, condition: &Expression, mut places: Range<usize>) -> bool {
        places.all(|place| {
            self.at(place, |scope| {
                scope.value(condition).is_none_or(|value| value.is_true())
                    || scope.lacks_element(condition)
            })
        })
    }

    /// Whether an index that goes with `i` or `j` lies outside its list or word.
    fn lacks_element(&self, expression: &Expression) -> bool {
        match expression {
            Expression::Aggregate(_) => false,
            Expression::Element(sides) | Expression::Letter(sides)
                if sides[1].is_list() || sides[1].varies_by_row() =>
            {
                self.value(expression).is_none()
            }
            _ => expression
                .children()
                .iter()
                .any(|child| self.lacks_element(child)),
        }
    }

    /// Returns the number of places of a list: the length of its bare lists, which must agree, or
    /// else that of the longest which it has an index into.
    pub fn extent(&self, list: &Expression) -> Option<usize> {
        let (mut bare, mut indexed) = (Vec::new(), 0);
        self.measure(list, &mut bare, &mut indexed);
        bare.dedup();
        (bare.len() <= 1).then(|| bare.pop().unwrap_or(indexed))
    }

    fn measure(&self, expression: &Expression, bare: &mut Vec<usize>, indexed: &mut usize) {
        match expression {
            Expression::Column(column) => bare.push(self.column(*column).len()),
            Expression::Element(sides) if sides[1].is_list() => {
                *indexed = self.extent(&sides[0]).unwrap_or(0).max(*indexed);
                self.measure(&sides[1], bare, indexed);
            }
            Expression::Letter(sides) if sides[1].is_list() && !sides[0].is_list() => {
                let length = self
                    .value(&sides[0])
                    .and_then(|word| Some(word.as_text()?.len()));
                *indexed = length.unwrap_or(0).max(*indexed);
            }
            Expression::Element(_) | Expression::Aggregate(_) => {}
            _ => expression
                .children()
                .iter()
                .for_each(|child| self.measure(child, bare, indexed)),
        }
    }

    fn values(&self, expression: &Expression) -> Option<Cow<'_, [Value]>> {
        let values: Option<Vec<_>> = match expression {
            Expression::Column(column) => return Some(self.column(*column).into()),
            _ if expression.is_list() => {
                let at_place = |scope: &Self| {
                    (!scope.lacks_element(expression)).then(|| scope.value(expression))
                };
                (0..self.extent(expression)?)
                    .filter_map(|place| self.at(place, at_place))
                    .collect()
            }
            _ => Some(vec![self.value(expression)?]),
        };
        values.map(Cow::Owned)
    }

    fn remembered(&self, expression: &Expression, aggregate: &Aggregate) -> Option<Value> {
        let mut changes = 0;
        let is_fleeting = expression.any(&mut |part| {
            if let Expression::Column(column) = part {
                changes += self.columns[column.id].changes;
            }
            matches!(
                part,
                Expression::Current(_) | Expression::Row(_) | Expression::Before(_)
            )
        });
        if let Some((then, result)) = &self.results.borrow()[aggregate.id]
            && *then == changes
            && !is_fleeting
        {
            return Some(result.clone());
        }
        let result = self.aggregate(aggregate)?;
        self.results.borrow_mut()[aggregate.id] = Some((changes, result.clone()));
        Some(result)
    }

    fn aggregate(&self, aggregate: &Aggregate) -> Option<Value> {
        let lists = aggregate
            .arguments
            .iter()
            .map(|argument| self.values(argument));
        let lists: Vec<_> = lists.collect::<Option<_>>()?;
        let all = || lists.iter().flat_map(|list| list.iter());
        // Of a lone word, it is the letters that are told apart.
        let is_lone = matches!(&aggregate.arguments[..], [only] if !only.is_list());
        let word = all().next().and_then(Value::as_text).filter(|_| is_lone);
        let varieties = || match word {
            Some(word) => word.iter().collect::<HashSet<_>>().len(),
            None => all().collect::<HashSet<_>>().len(),
        };
        Some(match aggregate.function {
            Function::Size => all().count().into(),
            Function::Sum => all().fold(Value::ZERO, |sum, value| &sum + value),
            Function::Count => {
                let wanted = lists[1].first()?;
                let each = lists[0].iter().map(|value| value.occurrences(wanted));
                each.sum::<usize>().into()
            }
            Function::Gcd => all().fold(Value::ZERO, |gcd, value| gcd.gcd(value)),
            Function::Least => all().min()?.clone(),
            Function::Greatest => all().max()?.clone(),
            Function::Varieties => varieties().into(),
            Function::AllDiffer => (varieties() == word.map_or(all().count(), <[u8]>::len)).into(),
        })
    }
}
