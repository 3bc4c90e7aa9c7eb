//! Works out what each variable must satisfy when it is drawn, so that little is left to luck.
//!
//! A constraint belongs to the last variable that it mentions, since all the others are known by then.

use super::propagate;
use crate::inputs::expression::{Aggregate, Column, Expression, Function, Operator, Variable};
use crate::inputs::model::{Block, Domain, Field, Format, Length};
use crate::inputs::value::Value;

#[derive(Default)]
pub struct Constraints {
    pub tests: Vec<ValueTest>,
    pub budgets: Vec<SumBudget>,
    pub quotas: Vec<Quota>,
    pub role: VariableRole,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum VariableRole {
    #[default]
    Plain,
    /// Other values go up to it.
    Bound,
    Count,
    CountOfCases,
}

/// A condition that can be tried on each value.
pub struct ValueTest {
    pub condition: Expression,
    /// The value is to join this column of the condition.
    pub column: Option<Column>,
    /// Of an equation, this gives the value that solves it.
    pub solution: Option<Expression>,
}

/// The condition `sum(term) <= total`, or that the two are equal.
pub struct SumBudget {
    pub term: Expression,
    pub column: Column,
    pub total: Expression,
    pub is_exact: bool,
}

/// How often a letter or a value is in a word, or in a whole column.
pub struct Quota {
    pub wanted: Value,
    pub column: Option<Column>,
    pub total: Expression,
    pub relation: QuotaRelation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuotaRelation {
    AtMost,
    Exactly,
    AtLeast,
}

/// Returns the constraints on each variable.
pub fn of(format: &Format) -> Vec<Constraints> {
    let mut all: Vec<_> = (0..format.variables.len())
        .map(|variable| Constraints {
            role: role(format, variable),
            ..Constraints::default()
        })
        .collect();
    let stated = format.blocks().flat_map(Block::conditions);
    let mut conditions: Vec<_> = stated
        .flat_map(|stated| stated.expression.conjuncts())
        .flat_map(|stated| propagate::with_consequences(format, stated.clone()))
        .collect();
    conditions.extend(implied(format));
    for condition in conditions {
        if let Some(variable) = condition.variables().into_iter().max() {
            all[variable].add(condition, variable);
        }
    }
    all
}

/// Whether a condition limits a sum over all the cases, so that one case is largest when it is alone.
pub fn limits_a_sum(format: &Format) -> bool {
    let is_sum = &mut |part: &Expression| {
        matches!(
            part,
            Expression::Aggregate(Aggregate {
                function: Function::Sum,
                ..
            })
        )
    };
    format
        .root
        .conditions()
        .any(|condition| condition.expression.any(is_sum))
}

pub fn role(format: &Format, variable: Variable) -> VariableRole {
    let repeats = format.root.repeats();
    let counts_cases = repeats.iter().any(|repeat| {
        let holds_more = repeat.is_of_cases
            || repeat
                .body
                .variables
                .clone()
                .any(|inner| format.counts_with(inner) || is_summed(format, inner));
        holds_more && repeat.count.bounds()[1].mentions(variable)
    });
    let is_in_row = repeats
        .iter()
        .any(|repeat| !repeat.is_of_cases && repeat.body.variables.contains(&variable));
    match () {
        _ if format.variables[variable].is_list || format.variables[variable].is_text => {
            VariableRole::Plain
        }
        _ if counts_cases => VariableRole::CountOfCases,
        _ if format.counts_with(variable) => VariableRole::Count,
        _ if format.bounds_with(variable) && !is_in_row => VariableRole::Bound,
        _ => VariableRole::Plain,
    }
}

/// Whether a condition speaks of the total length of a column of words.
fn is_summed(format: &Format, variable: Variable) -> bool {
    let is_of_lengths = &mut |part: &Expression| matches!(part, Expression::Length(words) if words.is_list() && words.mentions(variable));
    format
        .blocks()
        .flat_map(Block::conditions)
        .any(|condition| condition.expression.any(is_of_lengths))
}

/// Lists the conditions that follow from the adjectives and the bounds.
fn implied(format: &Format) -> Vec<Expression> {
    let at_most =
        |left: &Expression, right: &Expression| left.clone().join(Operator::AtMost, right.clone());
    let mut conditions = Vec::new();
    let mut series = Vec::new();
    for block in format.blocks() {
        for field in block.fields() {
            let is_own = |variable: Variable| format.variables[variable].block == block.id;
            if let Domain::Numbers {
                least, greatest, ..
            } = &field.domain
            {
                let is_ordered = at_most(least, greatest);
                if is_ordered.variables().into_iter().max().is_some_and(is_own) {
                    conditions.push(is_ordered);
                }
            }
            series.extend(field.length.as_ref().map(|length| (field, length)));
        }
    }
    for repeat in format.root.repeats() {
        conditions.push(at_most(&Expression::integer(0), repeat.count.bounds()[1]));
        // With several kinds of row, nothing tells how many rows each field is in.
        let fields = repeat.body.fields().filter(|field| field.spans_rows);
        let has_one_kind = repeat.is_of_cases || repeat.body.rows().count() == 1;
        series.extend(
            fields
                .filter(|_| has_one_kind)
                .map(|field| (field, &repeat.count)),
        );
    }
    for (field, length) in series {
        let [fewest, most] = length.bounds();
        conditions.extend(capacity(field).map(|capacity| at_most(fewest, &capacity)));
        conditions.extend(least_count(field).map(|least| at_most(&least, most)));
        if let Length::Exact(count) = length {
            conditions.push(at_most(&Expression::integer(0), count));
        }
    }
    conditions
}

/// Returns the number of values in a domain, where that is known.
pub fn variety(domain: &Domain) -> Option<Expression> {
    use Operator::{Add, Multiply, Power, Subtract};
    match domain {
        Domain::Numbers { .. } => {
            let [least, greatest] = domain.integers()?;
            Some(
                greatest
                    .clone()
                    .join(Subtract, least.clone())
                    .join(Add, Expression::integer(1)),
            )
        }
        Domain::Choice(values) => Some(Expression::Constant(values.len().into())),
        // The longest words are most of them. Any that are long enough are plenty.
        Domain::Pattern(pieces) => {
            pieces
                .iter()
                .try_fold(Expression::integer(1), |product, piece| {
                    let is_long = piece
                        .longest
                        .constant()
                        .is_some_and(|longest| *longest > Value::Int(30));
                    let letters = Expression::Constant(piece.letters.listed.len().into());
                    let words = letters.join(Power, piece.longest.clone());
                    let spare = piece.longest.clone().join(Subtract, piece.shortest.clone());
                    (!is_long).then(|| product.join(Multiply, words.join(Add, spare)))
                })
        }
        Domain::Among(_) => None,
    }
}

/// Returns the most items that a list can have, if its shapes set a limit.
pub fn capacity(field: &Field) -> Option<Expression> {
    let (values, width) = (variety(&field.domain)?, field.variables.len());
    field
        .shapes
        .iter()
        .find_map(|shape| shape.most_items(values.clone(), width))
}

/// Returns the fewest items that a list can have, if its shapes set a limit.
pub fn least_count(field: &Field) -> Option<Expression> {
    let values = variety(&field.domain)?;
    field
        .shapes
        .iter()
        .find_map(|shape| shape.fewest_items(values.clone()))
}

impl Constraints {
    fn add(&mut self, condition: Expression, variable: Variable) {
        match as_limit(&condition, variable) {
            Some((
                Aggregate {
                    function: Function::Sum,
                    arguments,
                    ..
                },
                relation,
                total,
            )) if let [term] = &arguments[..]
                && let Some(column) = column_of(term, variable)
                && relation != QuotaRelation::AtLeast =>
            {
                let is_exact = relation == QuotaRelation::Exactly;
                self.budgets.push(SumBudget {
                    term: term.clone(),
                    column,
                    total,
                    is_exact,
                });
            }
            Some((
                Aggregate {
                    function: Function::Count,
                    arguments,
                    ..
                },
                relation,
                total,
            )) if let [counted, Expression::Constant(wanted)] = &arguments[..]
                && counted.variable() == Some(variable) =>
            {
                let column = column_of(counted, variable);
                self.quotas.push(Quota {
                    wanted: wanted.clone(),
                    column,
                    total,
                    relation,
                });
            }
            _ if needs_whole_column(&condition, variable) => {}
            _ => self.tests.push(ValueTest {
                column: column_of(&condition, variable),
                solution: solution(&condition, variable),
                condition,
            }),
        }
    }
}

/// Takes apart a comparison of an aggregate over a variable with something that is known before it.
fn as_limit(
    condition: &Expression,
    variable: Variable,
) -> Option<(&Aggregate, QuotaRelation, Expression)> {
    let Expression::Binary(operator, sides) = condition else {
        return None;
    };
    let is_on_left = sides[0].mentions(variable);
    let (own, total) = if is_on_left {
        (&sides[0], &sides[1])
    } else {
        (&sides[1], &sides[0])
    };
    let Expression::Aggregate(aggregate) = own else {
        return None;
    };
    let (relation, margin) = match (operator, is_on_left) {
        _ if total.mentions(variable) || total.is_list() => return None,
        (Operator::Equal, _) => (QuotaRelation::Exactly, 0),
        (Operator::AtMost, true) => (QuotaRelation::AtMost, 0),
        (Operator::Less, true) => (QuotaRelation::AtMost, -1),
        (Operator::AtMost, false) => (QuotaRelation::AtLeast, 0),
        (Operator::Less, false) => (QuotaRelation::AtLeast, 1),
        _ => return None,
    };
    Some((
        aggregate,
        relation,
        total
            .clone()
            .join(Operator::Add, Expression::integer(margin)),
    ))
}

fn column_of(expression: &Expression, variable: Variable) -> Option<Column> {
    match expression {
        Expression::Column(column) if column.variable == variable => Some(*column),
        _ => expression
            .children()
            .iter()
            .find_map(|child| column_of(child, variable)),
    }
}

fn needs_whole_column(condition: &Expression, variable: Variable) -> bool {
    condition.any(&mut |part| {
        matches!(part, Expression::Aggregate(_) | Expression::Index(_))
            && column_of(part, variable).is_some()
    })
}

/// Solves an equation in which the variable is added, subtracted or multiplied.
fn solution(condition: &Expression, variable: Variable) -> Option<Expression> {
    let Expression::Binary(Operator::Equal, sides) = condition else {
        return None;
    };
    let apart = |sides: &[Expression; 2]| match sides.each_ref().map(|side| side.mentions(variable))
    {
        [true, false] => Some((0, 1)),
        [false, true] => Some((1, 0)),
        _ => None,
    };
    let (own, other) = apart(sides)?;
    let (mut unknown, mut known) = (&sides[own], sides[other].clone());
    while let Expression::Binary(operator, sides) = unknown {
        let (own, other) = apart(sides)?;
        let operand = sides[other].clone();
        known = match (operator, own) {
            (Operator::Add, _) => known.join(Operator::Subtract, operand),
            (Operator::Subtract, 0) => known.join(Operator::Add, operand),
            (Operator::Subtract, _) => operand.join(Operator::Subtract, known),
            (Operator::Multiply, _) => known.join(Operator::Divide, operand),
            _ => return None,
        };
        unknown = &sides[own];
    }
    (unknown.variable() == Some(variable)).then_some(known)
}
