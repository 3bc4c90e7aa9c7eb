//! Estimates how many values and letters an input will have, before all its counts are drawn.

use crate::inputs::expression::Expression;
use crate::inputs::model::{Block, Domain, Field, Item};
use crate::inputs::scope::Bindings;

/// Returns the least volume of one round of a block, with the values that the scope has so far.
pub fn least(block: &Block, scope: &mut Bindings) -> usize {
    // The counts that are still open are supposed to be at their least, and are cleared again.
    let mut supposed = Vec::new();
    let volume = of_block(block, scope, &mut supposed);
    for variable in supposed {
        scope.suppose(variable, None);
    }
    volume
}

fn of_block(block: &Block, scope: &mut Bindings, supposed: &mut Vec<usize>) -> usize {
    let mut volume = 0_usize;
    for item in &block.items {
        match item {
            Item::Line(kinds) => {
                for field in &kinds[0].fields {
                    volume = volume.saturating_add(of_field(field, scope, supposed));
                }
            }
            Item::Repeat(repeat) => {
                let rounds = count(repeat.count.bounds()[0], scope);
                // The middle row of a triangle is of the mean length.
                scope.set_row(repeat.body.id, rounds / 2);
                let each = of_block(&repeat.body, scope, supposed).max(1);
                volume = volume.saturating_add(rounds.saturating_mul(each));
            }
            Item::Check(_) => {}
        }
    }
    volume
}

fn of_field(field: &Field, scope: &mut Bindings, supposed: &mut Vec<usize>) -> usize {
    let each = match &field.domain {
        Domain::Numbers { least, .. } => {
            for &variable in &field.variables {
                if scope.current(variable).is_none() {
                    scope.suppose(variable, scope.value(least));
                    supposed.push(variable);
                }
            }
            1
        }
        Domain::Pattern(pieces) => {
            let lengths = pieces.iter().map(|piece| count(&piece.shortest, scope));
            lengths.fold(0, usize::saturating_add)
        }
        _ => 1,
    };
    let values = field
        .length
        .as_ref()
        .map_or(field.variables.len(), |length| {
            count(length.bounds()[0], scope)
        });
    values.saturating_mul(each)
}

fn count(expression: &Expression, scope: &Bindings) -> usize {
    scope.count(expression).unwrap_or(1)
}
