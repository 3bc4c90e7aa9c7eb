//! Tracks how much of each budget and quota the values so far have used, and which keys they have taken.

use super::constraints::{Constraints, Quota};
use super::sampler::{Cap, Sampler};
use super::shares;
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::value::Value;

impl<'a> Sampler<'a> {
    /// A column that is empty starts its budgets, quotas and keys afresh.
    pub(super) fn open_budgets(&mut self, variable: Variable) {
        let Constraints {
            budgets,
            quotas,
            keys,
            ..
        } = &self.constraints[variable];
        let strategy = &mut self.strategies[variable];
        let is_fresh = |column| self.scope.column(column).is_empty();
        for (key, taken) in keys.iter().zip(&mut strategy.keys) {
            if is_fresh(key.column) {
                taken.clear();
            }
        }
        for (budget, spent) in budgets.iter().zip(&mut strategy.spent) {
            if is_fresh(budget.column) {
                *spent = Value::ZERO;
            }
        }
        for (quota, owed) in quotas.iter().zip(&mut strategy.owed) {
            if quota.column.is_none_or(is_fresh) {
                *owed = shares::quota_total(quota, &self.scope, self.random);
            }
        }
    }

    pub(super) fn charge_budgets(&mut self, variable: Variable, value: &Value) {
        let Constraints {
            budgets,
            quotas,
            keys,
            ..
        } = &self.constraints[variable];
        let strategy = &mut self.strategies[variable];
        let mut term = |column, term| {
            self.scope
                .with_value(variable, value, |scope| scope.last_term(column, term))
        };
        for (budget, spent) in budgets.iter().zip(&mut strategy.spent) {
            *spent = &*spent + &term(budget.column, &budget.term).unwrap_or(Value::ZERO);
        }
        for (key, taken) in keys.iter().zip(&mut strategy.keys) {
            taken.extend(term(key.column, &key.term));
        }
        for (quota, owed) in quotas.iter().zip(&mut strategy.owed) {
            *owed = owed.saturating_sub(value.occurrences(&quota.wanted));
        }
    }

    pub(super) fn quota_shares(&mut self, variable: Variable) -> Vec<usize> {
        let quotas = self.constraints[variable].quotas.iter();
        let share = |(quota, &owed): (&Quota, &usize)| {
            let left = quota
                .column
                .map_or(1, |column| shares::values_left(&self.frames, column.block));
            shares::quota_share(owed, left, self.random)
        };
        quotas
            .zip(&self.strategies[variable].owed)
            .map(share)
            .collect()
    }

    /// Narrows the range of a number, or of a word's length, to what the budgets allow. The terms
    /// that are more than that number come back as caps.
    pub(super) fn apply_budgets(
        &self,
        variable: Variable,
        range: &mut [Value; 2],
    ) -> Option<Vec<Cap<'a>>> {
        let strategy = &self.strategies[variable];
        let mut caps = Vec::new();
        for (budget, spent) in self.constraints[variable]
            .budgets
            .iter()
            .zip(&strategy.spent)
        {
            let Some(total) = self.scope.value(&budget.total) else {
                continue;
            };
            let left = shares::values_left(&self.frames, budget.column.block);
            let is_plain = matches!(budget.term, Expression::Column(_) | Expression::Length(_));
            let extent = if is_plain {
                (&range[0], &range[1])
            } else {
                (&Value::ONE, &total)
            };
            let (least, most) =
                shares::term_range(budget, &(&total - spent), left, extent, strategy.is_greedy);
            if is_plain {
                *range = [least.max(range[0].clone()), most.min(range[1].clone())];
            } else {
                caps.push((budget, most));
            }
        }
        (range[0] <= range[1]).then_some(caps)
    }
}
