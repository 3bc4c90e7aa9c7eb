//! The values so far in a walk through an input, and what expressions come to with them.

use std::borrow::Cow;
use std::cell::RefCell;

use foldhash::HashSet;

use super::expression::{Aggregate, Column, Expression, Function, Operator, Variable};
use super::model::{Block, Field, Format, Length};
use super::pattern::Piece;
use super::shapes::{Checks, MOST_VERTICES, Vertices};
use super::value::Value;

pub struct Bindings<'a> {
    pub format: &'a Format,
    current: Vec<Option<Value>>,
    columns: Vec<Values>,
    /// Each aggregate's last result is kept, so that `x 1..max(a)` does not cost a pass for each row.
    results: RefCell<Vec<Option<(u64, Value)>>>,
    /// Where a single value of a column is asked for, it is the one at this place, or else the
    /// variable's current one. That is how a value is tested before it joins its column.
    pub place: usize,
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
            place: usize::MAX,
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
            Expression::Column(column) => {
                let element = self.column(*column).get(self.place);
                element.or(self.current(column.variable)).cloned()
            }
            Expression::Binary(operator, sides) => {
                let left = self.value(&sides[0])?;
                match (operator, left.is_true()) {
                    (Operator::And, false) | (Operator::Or, true) => Some(left),
                    _ => operator.apply(&left, &self.value(&sides[1])?),
                }
            }
            Expression::Length(word) => Some(self.value(word)?.as_text()?.len().into()),
            Expression::Index(sides) => {
                let index = self.count(&sides[1])?.checked_sub(1)?;
                if sides[0].is_list() {
                    return self.values(&sides[0])?.get(index).cloned();
                }
                Some(Value::text([*self
                    .value(&sides[0])?
                    .as_text()?
                    .get(index)?]))
            }
            Expression::Aggregate(aggregate) => self.remembered(expression, aggregate),
        }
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

    /// A condition on a list must hold for each element.
    pub fn holds(&self, condition: &Expression) -> bool {
        match condition {
            Expression::Binary(Operator::And, sides) => sides.iter().all(|side| self.holds(side)),
            _ if !condition.is_list() => self.value(condition).is_some_and(|value| value.is_true()),
            _ => self
                .values(condition)
                .is_some_and(|values| values.iter().all(Value::is_true)),
        }
    }

    fn values(&self, expression: &Expression) -> Option<Cow<'_, [Value]>> {
        let values: Option<Vec<_>> = match expression {
            Expression::Column(column) => return Some(self.column(*column).into()),
            Expression::Length(words) if words.is_list() => {
                let length = |word: &Value| Some(word.as_text()?.len().into());
                self.values(words)?.iter().map(length).collect()
            }
            Expression::Binary(operator, sides) if expression.is_list() => {
                let (left, right) = (self.values(&sides[0])?, self.values(&sides[1])?);
                if sides.iter().all(Expression::is_list) && left.len() != right.len() {
                    return None;
                }
                let pairs = spread(&sides[0], &left).zip(spread(&sides[1], &right));
                pairs
                    .map(|(left, right)| operator.apply(left, right))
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
            matches!(part, Expression::Current(_))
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

/// Returns the elements of a list, or a single value without end.
fn spread<'v>(expression: &Expression, values: &'v [Value]) -> impl Iterator<Item = &'v Value> {
    let count = if expression.is_list() {
        values.len()
    } else {
        usize::MAX
    };
    values.iter().cycle().take(count)
}
