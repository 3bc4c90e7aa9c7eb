//! Shares out a limit on a sum or a count among the values that are still to be drawn.

use rand::RngExt;

use super::constraints::{Quota, QuotaRelation, SumBudget};
use crate::inputs::random::Random;
use crate::inputs::scope::Bindings;
use crate::inputs::value::Value;

/// A repeat or a list that is being written.
pub struct Loop {
    pub block: usize,
    pub rounds: usize,
    pub done: usize,
}

impl Loop {
    /// A list counts as a block within all others.
    pub const LIST: usize = usize::MAX;
}

/// Estimates how many more values, with the next one, a column of this block will get.
pub fn values_left(frames: &[Loop], block: usize) -> usize {
    let (mut left, mut each) = (1_usize, 1_usize);
    for frame in frames.iter().rev().take_while(|frame| frame.block > block) {
        left = left.saturating_add(
            frame
                .rounds
                .saturating_sub(frame.done + 1)
                .saturating_mul(each),
        );
        each = each.saturating_mul(frame.rounds);
    }
    left
}

/// Returns the least and the most that the next term may be, where each is from `floor` to
/// `ceiling`. A greedy term may take all that the later ones can spare, and else it gets an equal
/// share.
pub fn term_range(
    budget: &SumBudget,
    rest: &Value,
    left: usize,
    (floor, ceiling): (&Value, &Value),
    is_greedy: bool,
) -> (Value, Value) {
    let later = Value::from(left - 1);
    let least = if budget.is_exact {
        rest - &(&later * ceiling)
    } else {
        floor.clone()
    };
    let spare = rest - &(&later * floor);
    let shares = Value::Int(if budget.is_exact { 2 } else { 1 });
    let share = (rest * &shares)
        .quotient(&left.into())
        .unwrap_or(Value::ZERO);
    let most = if is_greedy || *floor < Value::ZERO {
        spare
    } else {
        spare.min(share.max(floor.clone()))
    };
    (
        least.clone(),
        if budget.is_exact {
            most.max(least)
        } else {
            most
        },
    )
}

/// Decides how many of a quota there are to be in all. Without a fixed number, it is near the limit.
pub fn quota_total(quota: &Quota, scope: &Bindings, random: &mut Random) -> usize {
    let total = scope.count(&quota.total).unwrap_or(0);
    match quota.relation {
        QuotaRelation::AtMost if random.random() => random.random_range(0..=total),
        _ => total,
    }
}

/// Returns how many of the `rest` of a quota go to the next of `left` values.
pub fn quota_share(rest: usize, left: usize, random: &mut Random) -> usize {
    rest / left + usize::from(random.random_range(0..left) < rest % left)
}
