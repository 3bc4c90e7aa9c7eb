//! Decides which rows or cases a condition is about.
//!
//! A condition holds where it is written, unless it is about a total over the rounds of a repeat.
//! It then moves to just after that repeat, where the names stand for whole columns.

use super::cursor::Parsed;
use super::{Moved, Parser, Position};
use crate::inputs::expression::{Aggregate, Expression, Function, Operator};
use crate::inputs::model::{Condition, Item};

impl Parser<'_> {
    /// Reads what follows `where`. Returns `None` if the condition has moved.
    pub(super) fn placed_condition(&mut self, position: Position) -> Parsed<Option<Condition>> {
        let start = self.cursor.at;
        let is_closing = position == Position::OnOwnLine && self.are_only_conditions_left();
        let mut depth = self.open_blocks.len();
        while depth > 1 {
            let inside = self.preview(depth)?;
            let must_move = self.totals_one_value(&inside);
            let may_move = is_closing && is_upper_limit(&inside);
            let can_move = self
                .preview(depth - 1)
                .is_ok_and(|outside| is_of_totals(&outside));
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
            depth -= 1;
        }
        let condition = self.condition_at(depth)?;
        if depth == self.open_blocks.len() {
            return Ok(Some(condition));
        }
        let block = self.open_blocks[depth - 1];
        self.moved.push(Moved { block, condition });
        Ok(None)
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
        let result = read(self);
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
}

/// Statements limit a total over all the cases only from above. `count(s,"S") == 1` is of each case.
fn is_upper_limit(condition: &Expression) -> bool {
    condition.conjuncts().iter().all(|part| {
        matches!(part, Expression::Binary(Operator::Less | Operator::AtMost, sides)
            if sides[0].any(&mut |part| matches!(part, Expression::Aggregate(_))))
    })
}

/// Whether it makes sense of all the rounds together, as `sum(n) <= 1e6` does and `sum(a) <= n` does
/// not.
fn is_of_totals(condition: &Expression) -> bool {
    !condition.is_list() && !condition.any(&mut |part| matches!(part, Expression::Index(_)))
}
