//! Lets a value leave room for those that are drawn after it.
//!
//! Under `n + m <= 10`, m is drawn last and so gets that constraint. With m at its least, it also
//! constrains n.

use std::iter;

use crate::inputs::expression::{Aggregate, Expression, Function, Operator, Variable};
use crate::inputs::model::Format;
use crate::inputs::value::Value;

/// Returns a condition, and what follows from it for each of its variables but the last.
pub fn with_consequences(format: &Format, condition: Expression) -> Vec<Expression> {
    let Expression::Binary(operator @ (Operator::Less | Operator::AtMost), sides) = &condition
    else {
        return vec![condition];
    };
    let [total, limit] = &**sides;
    let last_of = |expression: &Expression| expression.variables().into_iter().max();
    if last_of(total) <= last_of(limit) {
        return vec![condition];
    }
    let whole = as_one_sum(format, total).unwrap_or_else(|| total.clone());
    iter::successors(Some(whole), |total| {
        with_least(format, total, last_of(total)?)
    })
    .take_while(|total| last_of(total) > last_of(limit))
    .map(|total| total.join(*operator, limit.clone()))
    .collect()
}

/// Writes `sum(n) + sum(m)` as `sum(n + m)`, which can be shared out.
fn as_one_sum(format: &Format, total: &Expression) -> Option<Expression> {
    let Expression::Binary(Operator::Add, sides) = total else {
        return None;
    };
    let [(id, left), (_, right)] = [as_sum(&sides[0])?, as_sum(&sides[1])?];
    let variables = total.variables();
    let block = format.variables[*variables.first()?].block;
    let are_in_step = variables.iter().all(|&variable| {
        let declaration = &format.variables[variable];
        declaration.block == block && !declaration.is_list
    });
    are_in_step.then(|| sum(id, left.clone().join(Operator::Add, right.clone())))
}

/// Returns a total with one variable at its least, if that is sure to make it no greater.
fn with_least(format: &Format, total: &Expression, variable: Variable) -> Option<Expression> {
    match as_sum(total) {
        Some((id, term)) => {
            let term = term_with_least(format, term, variable)?;
            term.is_list().then(|| sum(id, term))
        }
        None => term_with_least(format, total, variable),
    }
}

fn term_with_least(format: &Format, term: &Expression, variable: Variable) -> Option<Expression> {
    if let Expression::Binary(operator @ (Operator::Add | Operator::Multiply), sides) = term {
        let left = term_with_least(format, &sides[0], variable)?;
        let right = term_with_least(format, &sides[1], variable)?;
        return Some(left.join(*operator, right));
    }
    let least = match term.variable() {
        Some(own) => format.field_of_each_variable()[own].domain.integers()?[0],
        None => term,
    };
    least.constant().filter(|least| **least >= Value::ZERO)?;
    Some(if term.mentions(variable) { least } else { term }.clone())
}

/// Returns the id and the term of a sum.
fn as_sum(expression: &Expression) -> Option<(usize, &Expression)> {
    match expression {
        Expression::Aggregate(Aggregate {
            id,
            function: Function::Sum,
            arguments,
        }) if arguments.len() == 1 => Some((*id, &arguments[0])),
        _ => None,
    }
}

/// A constraint's sum is shared out term by term and never evaluated, so it may borrow another's id.
fn sum(id: usize, term: Expression) -> Expression {
    Expression::Aggregate(Aggregate {
        id,
        function: Function::Sum,
        arguments: vec![term],
    })
}
