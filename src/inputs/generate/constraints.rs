//! Works out what each variable must satisfy when it is drawn, so that little is left to luck.
//!
//! A constraint belongs to the last variable that it mentions, since all the others are known by then.

use std::ops::Range;

use super::propagate;
use crate::inputs::expression::{Aggregate, Column, Expression, Function, Operator, Variable};
use crate::inputs::model::{Block, Domain, Field, Format, Item, Length, Repeat};
use crate::inputs::shapes::{GraphRules, Property};
use crate::inputs::value::Value;

const MOST_LOOKAHEAD: usize = 8;

#[derive(Default)]
pub struct Constraints {
    pub tests: Vec<ValueTest>,
    pub budgets: Vec<SumBudget>,
    pub quotas: Vec<Quota>,
    pub keys: Vec<UniqueKey>,
    pub role: VariableRole,
    pub graph: Option<GraphPart>,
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

/// What a count is to a graph, whose family is in the strategy of its `first_end`.
pub struct GraphPart {
    pub first_end: Variable,
    pub rules: GraphRules,
    /// The number of values in the row of one edge.
    pub width: usize,
    pub counts: Counted,
}

pub enum Counted {
    Vertices { most_edges: usize },
    Edges { vertices: Expression },
}

/// A condition that can be tried on each value.
pub struct ValueTest {
    pub condition: Expression,
    /// The value is to join this column of the condition, which then is tried at that place.
    pub column: Option<Column>,
    /// It is tried at this many earlier places too, whose conditions read the new one.
    pub lookahead: usize,
    /// It is only of the fields with these ids, since other kinds of row may share the variable.
    pub fields: Range<usize>,
    /// Of an equation, this gives the value that solves it.
    pub solution: Option<Expression>,
}

/// The condition `distinct(term)`.
pub struct UniqueKey {
    pub term: Expression,
    pub column: Column,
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
    for (variable, part) in format
        .root
        .repeats()
        .into_iter()
        .flat_map(|repeat| graph_parts(format, repeat))
        .flatten()
    {
        all[variable].graph.get_or_insert(part);
    }
    let mut add = |stated: Expression, fields: &Range<usize>| {
        if let Some(variable) = stated.variables().into_iter().max() {
            all[variable].add(stated, variable, fields.clone());
        }
    };
    let everywhere = 0..format.field_count;
    for item in format.blocks().flat_map(|block| &block.items) {
        let mut stated = Vec::new();
        match item {
            Item::Check(condition) => stated.push((condition, everywhere.clone())),
            Item::Repeat(_) => {}
            Item::Line(kinds) => {
                for row in kinds {
                    let first = row.fields.first().map_or(0, |field| field.id);
                    let fields = if kinds.len() > 1 {
                        first..first + row.fields.len()
                    } else {
                        everywhere.clone()
                    };
                    stated.extend(
                        row.conditions
                            .iter()
                            .map(|condition| (condition, fields.clone())),
                    );
                    row.fields
                        .iter()
                        .flat_map(|field| ordered_bounds(format, field))
                        .for_each(|implied| add(implied, &fields));
                }
            }
        }
        for (condition, fields) in stated {
            let parts = condition.expression.conjuncts().into_iter();
            parts
                .flat_map(|part| propagate::with_consequences(format, part.clone()))
                .for_each(|part| add(part, &fields));
        }
    }
    implied(format)
        .into_iter()
        .for_each(|implied| add(implied, &everywhere));
    all
}

/// Finds the two variables that count the vertices and the edges of a repeat whose rows are edges.
fn graph_parts(format: &Format, repeat: &Repeat) -> Option<[(Variable, GraphPart); 2]> {
    let field = repeat
        .body
        .fields()
        .find(|field| field.is_like_edge() && (field.is_graph() || !field.has_shape()))?;
    let vertices = variety(field)?;
    let (Length::Exact(Expression::Current(of_edges)), [of_vertices]) =
        (&repeat.count, &vertices.variables()[..])
    else {
        return None;
    };
    let [_, most_edges] = format.field_of_each_variable()[*of_edges]
        .domain
        .integers()?;
    let most_edges = most_edges
        .constant()
        .and_then(Value::as_count)
        .unwrap_or(usize::MAX);
    let part = |counts| GraphPart {
        first_end: field.variables[0],
        rules: field.graph_rules(),
        width: repeat.body.variables.len(),
        counts,
    };
    (of_vertices < of_edges).then(|| {
        [
            (*of_vertices, part(Counted::Vertices { most_edges })),
            (*of_edges, part(Counted::Edges { vertices })),
        ]
    })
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

/// Returns the condition that a field's range is not empty, if that depends on a value of its own round.
fn ordered_bounds(format: &Format, field: &Field) -> Option<Expression> {
    let Domain::Numbers {
        least,
        greatest,
        others,
        ..
    } = &field.domain
    else {
        return None;
    };
    let is_ordered = least.clone().join(Operator::AtMost, greatest.clone());
    let block_of = |variable: Variable| format.variables[variable].block;
    let is_own = is_ordered.variables().into_iter().max().map(block_of)
        == Some(block_of(field.variables[0]));
    (is_own && others.is_empty()).then_some(is_ordered)
}

/// Lists the conditions on counts that follow from the adjectives, and from `distinct` of whole rows.
fn implied(format: &Format) -> Vec<Expression> {
    let at_most =
        |left: &Expression, right: &Expression| left.clone().join(Operator::AtMost, right.clone());
    let mut conditions = Vec::new();
    let mut series: Vec<_> = format
        .fields()
        .filter_map(|field| Some((field, field.length.as_ref()?)))
        .collect();
    for field in format.fields().filter(|field| {
        field
            .property
            .is_some_and(|property| property.needs_even_length(&field.domain))
    }) {
        if let Domain::Pattern(pieces) = &field.domain
            && pieces[0].shortest == pieces[0].longest
        {
            let parity = pieces[0]
                .longest
                .clone()
                .join(Operator::Remainder, Expression::integer(2));
            conditions.push(parity.join(Operator::Equal, Expression::integer(0)));
        }
    }
    for stated in format.blocks().flat_map(Block::conditions) {
        let limits = stated
            .expression
            .conjuncts()
            .into_iter()
            .filter_map(|part| most_keys(format, part));
        conditions.extend(limits.map(|(length, most)| at_most(length.bounds()[0], &most)));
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

/// For a condition such as `distinct((x,y))`, returns the length of those columns and the number of such pairs.
fn most_keys<'f>(format: &'f Format, condition: &Expression) -> Option<(&'f Length, Expression)> {
    let parts = match unique_term(condition)? {
        Expression::Tuple(parts) => &parts[..],
        only => std::slice::from_ref(only),
    };
    let (fields, first) = (format.field_of_each_variable(), parts[0].variable()?);
    let block = format.variables[first].block;
    let mut most = Expression::integer(1);
    for part in parts {
        let values = variety(fields[part.variable()?])?;
        let is_steady = values.variables().iter().all(|&bound| bound < first);
        most = most.join(Operator::Multiply, is_steady.then_some(values)?);
    }
    let repeat = format
        .root
        .repeats()
        .into_iter()
        .find(|repeat| repeat.body.id == block);
    let of_rows = repeat
        .filter(|repeat| repeat.is_of_cases || repeat.body.rows().count() == 1)
        .map(|repeat| &repeat.count);
    Some((fields[first].length.as_ref().or(of_rows)?, most))
}

/// Returns the list of a condition which says that all its values differ.
fn unique_term(condition: &Expression) -> Option<&Expression> {
    match condition {
        Expression::Aggregate(Aggregate {
            function: Function::AllDiffer,
            arguments,
            ..
        }) if let [term] = &arguments[..] => term.is_list().then_some(term),
        _ => None,
    }
}

/// Returns the number of values in a field's domain, where that is known.
pub fn variety(field: &Field) -> Option<Expression> {
    use Operator::{Add, Multiply, Power, Subtract};
    let domain = &field.domain;
    match domain {
        _ if field.has_moving_bounds => None,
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
    let (mut values, width) = (variety(field)?, field.variables.len());
    if field.property == Some(Property::Prime) {
        values = Expression::Constant(fewest_primes(field.domain.integers()?)?.into());
    }
    field
        .shapes
        .iter()
        .find_map(|shape| shape.most_items(values.clone(), width))
}

/// Counts the primes in a short range. Of a long one, it returns an estimate that is too low.
fn fewest_primes([least, greatest]: [&Expression; 2]) -> Option<usize> {
    let (least, greatest) = (
        least.constant()?.as_count().unwrap_or(0),
        greatest.constant()?.as_count()?,
    );
    Some(match greatest - least {
        ..=2000 => (least..=greatest)
            .filter(|&number| primal_check::miller_rabin(number as u64))
            .count(),
        span => (0.8 * span as f64 / (greatest as f64).ln()) as usize,
    })
}

/// Returns the fewest items that a list can have, if its shapes set a limit.
pub fn least_count(field: &Field) -> Option<Expression> {
    let values = variety(field)?;
    field
        .shapes
        .iter()
        .find_map(|shape| shape.fewest_items(values.clone()))
}

impl Constraints {
    /// Whether any value will do, in any order.
    pub fn is_free(&self) -> bool {
        self.tests.is_empty()
            && self.budgets.is_empty()
            && self.quotas.is_empty()
            && self.keys.is_empty()
    }

    fn add(&mut self, condition: Expression, variable: Variable, fields: Range<usize>) {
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
            _ if let Some(term) = unique_term(&condition)
                && let Some(column) = column_of(term, variable) =>
            {
                self.keys.push(UniqueKey {
                    term: term.clone(),
                    column,
                });
            }
            _ if needs_whole_column(&condition, variable) => {}
            _ => self.tests.push(ValueTest {
                column: column_of(&condition, variable),
                lookahead: condition.lookahead().min(MOST_LOOKAHEAD),
                fields,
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
        matches!(part, Expression::Aggregate(_)) && column_of(part, variable).is_some()
    })
}

/// Solves an equation in which the variable is added, subtracted or multiplied.
fn solution(condition: &Expression, variable: Variable) -> Option<Expression> {
    let sides = match condition {
        Expression::Binary(Operator::Equal, sides) => sides,
        Expression::Binary(Operator::Or, sides) => {
            return sides.iter().find_map(|side| solution(side, variable));
        }
        _ => return None,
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
    (unknown.variable() == Some(variable) || matches!(unknown, Expression::Element(_)))
        .then_some(known)
}
