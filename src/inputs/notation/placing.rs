//! Decides which rows or cases a condition is about.
//!
//! A condition holds where it is written, unless it is about a total over the rounds of a repeat.
//! It then moves to just after that repeat, where the names stand for whole columns.

use super::cursor::Parsed;
use super::{Moved, Parser, Position};
use crate::inputs::expression::{Aggregate, Expression, Function, Operator};
use crate::inputs::model::{Condition, Format, Item};

impl Parser<'_> {
    /// Reads what follows `where`. Returns the part of the condition that has not moved.
    pub(super) fn placed_condition(&mut self, position: Position) -> Parsed<Option<Condition>> {
        let start = self.cursor.at;
        let is_closing = position == Position::OnOwnLine && self.are_only_conditions_left();
        let mut depth = self.open_blocks.len();
        let mut is_whole = false;
        while depth > 1 {
            let inside = self.preview(depth)?;
            let reads_on = reads_later_rows(&inside, self.open_blocks[depth - 1], &self.format);
            let must_move = reads_on || self.totals_one_value(&inside);
            let parts = inside.conjuncts();
            let may_move = is_closing
                && parts.iter().all(|part| upper_limit(part).is_some())
                && parts.iter().any(|part| self.limits_a_total(part));
            let can_move = self
                .preview(depth - 1)
                .is_ok_and(|outside| reads_on || is_of_totals(&outside));
            if must_move && !can_move {
                return Err(self.cursor.error_at(
                    start,
                    "this mixes a total over all the rows or cases with a value of just one; give \
                     each part a `where` of its own",
                ));
            }
            if !(must_move || may_move && can_move) {
                break;
            }
            is_whole |= must_move;
            depth -= 1;
        }
        let inside = self.condition()?;
        if depth == self.open_blocks.len() {
            return Ok(Some(inside));
        }
        self.cursor.at = start;
        let outside = self.condition_at(depth)?;
        // Of `sum(a) <= 9 and min(a) < 9`, only the first part moves.
        let moves: Vec<_> = inside
            .expression
            .conjuncts()
            .iter()
            .map(|part| is_whole || self.limits_a_total(part))
            .collect();
        let parts = |condition: Condition, has_moved: bool| {
            let parts = condition
                .expression
                .conjuncts()
                .into_iter()
                .zip(&moves)
                .filter(|(_, moves)| **moves == has_moved);
            let expression = parts
                .map(|(part, _)| part.clone())
                .reduce(|left, right| left.join(Operator::And, right))?;
            Some(Condition {
                expression,
                ..condition
            })
        };
        let block = self.open_blocks[depth - 1];
        self.moved
            .extend(parts(outside, true).map(|condition| Moved { block, condition }));
        Ok(parts(inside, false))
    }

    /// Takes the conditions that have moved to the current block.
    pub(super) fn arrivals(&mut self) -> Vec<Item> {
        let block = self.current_block();
        let arrived = self.moved.extract_if(.., |moved| moved.block == block);
        arrived.map(|moved| Item::Check(moved.condition)).collect()
    }

    /// Reads a condition as if only the outermost `depth` blocks were open.
    fn condition_at(&mut self, depth: usize) -> Parsed<Condition> {
        let inner = self.open_blocks.split_off(depth);
        let condition = self.condition();
        self.open_blocks.extend(inner);
        condition
    }

    fn preview(&mut self, depth: usize) -> Parsed<Expression> {
        self.and_back(|parser| Ok(parser.condition_at(depth)?.expression))
    }

    fn are_only_conditions_left(&mut self) -> bool {
        self.and_back(|parser| {
            while parser.condition().is_ok() {
                if !parser.cursor.start_line() {
                    return true;
                }
                if !parser.cursor.take_word("where") {
                    break;
                }
            }
            false
        })
    }

    /// Reads on, and then leaves all as it was.
    fn and_back<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.cursor.at;
        let (columns, aggregates) = (self.format.columns.len(), self.format.aggregate_count);
        let running_totals = self.format.running_totals.len();
        let result = read(self);
        self.format.running_totals.truncate(running_totals);
        self.cursor.at = start;
        self.format.columns.truncate(columns);
        self.format.aggregate_count = aggregates;
        result
    }

    /// Whether it has a part such as `sum(n)` of a single n, which means nothing within one round.
    fn totals_one_value(&self, condition: &Expression) -> bool {
        condition.any(&mut |part| {
            let Expression::Aggregate(Aggregate {
                function,
                arguments,
                ..
            }) = part
            else {
                return false;
            };
            let first = &arguments[0];
            let is_of_letters =
                self.is_text(first) && !matches!(function, Function::Least | Function::Greatest);
            let is_alone = arguments.len() == 1 || *function == Function::Count;
            is_alone && !first.is_list() && !is_of_letters
        })
    }

    /// Statements limit a total over all the cases only from above, and only a total that cannot fall.
    /// `count(s,"S") == 1` and `min(a) < 5` are of each case.
    fn limits_a_total(&self, condition: &Expression) -> bool {
        upper_limit(condition)
            .is_some_and(|[total, limit]| self.is_total(total) && !has_aggregate(limit))
    }

    fn is_total(&self, expression: &Expression) -> bool {
        let is_plain = |side| !has_aggregate(side);
        match expression {
            Expression::Aggregate(Aggregate {
                function,
                arguments,
                ..
            }) => match function {
                Function::Sum => !arguments.iter().any(|term| self.is_signed(term)),
                _ => matches!(function, Function::Count | Function::Size),
            },
            Expression::Binary(Operator::Add | Operator::Multiply, sides) => {
                has_aggregate(expression)
                    && sides
                        .iter()
                        .all(|side| is_plain(side) || self.is_total(side))
            }
            Expression::Binary(Operator::Subtract | Operator::Divide, sides) => {
                self.is_total(&sides[0]) && is_plain(&sides[1])
            }
            _ => false,
        }
    }

    /// Whether a term may be negative, since one of its names may be.
    fn is_signed(&self, term: &Expression) -> bool {
        use Operator::{Add, Divide, Multiply, Subtract};
        match term {
            Expression::Binary(Add | Subtract | Multiply | Divide, sides) => {
                sides.iter().any(|side| self.is_signed(side))
            }
            Expression::Element(sides) => self.is_signed(&sides[0]),
            _ => term
                .variable()
                .is_some_and(|variable| self.format.variables[variable].is_signed),
        }
    }
}

/// Returns the sides of a condition such as `max(a) <= 9`.
fn upper_limit(condition: &Expression) -> Option<&[Expression; 2]> {
    match condition {
        Expression::Binary(Operator::Less | Operator::AtMost, sides)
            if has_aggregate(&sides[0]) =>
        {
            Some(sides)
        }
        _ => None,
    }
}

fn has_aggregate(expression: &Expression) -> bool {
    expression.any(&mut |part| matches!(part, Expression::Aggregate(_)))
}

/// Whether it has a part such as `x[i+1]`, where x is a single value in the rows of this block.
fn reads_later_rows(condition: &Expression, block: usize, format: &Format) -> bool {
    let is_of_row = |variable: usize| {
        format.variables[variable].block == block && !format.variables[variable].is_list
    };
    condition.any(&mut |part| {
        matches!(part, Expression::Element(sides) if part.lookahead() > 0 && sides[0].variable().is_some_and(is_of_row))
    })
}

/// Whether it makes sense of all the rounds together, as `sum(n) <= 1e6` does and `sum(a) <= n` does
/// not.
fn is_of_totals(condition: &Expression) -> bool {
    !condition.is_list()
        && !condition.any(&mut |part| {
            matches!(
                part,
                Expression::Element(_) | Expression::Letter(_) | Expression::Place
            )
        })
}
