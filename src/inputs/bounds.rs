//! Which of a description's bounds some input has reached.

use super::expression::{Expression, Operator, Variable};
use super::model::{Domain, Format, Length};
use super::record::Site;
use super::scope::Bindings;

/// Each pair says whether the least, and whether the greatest, has been reached.
pub struct Reached {
    values: Vec<[bool; 2]>,
    rounds: Vec<[bool; 2]>,
    elements: Vec<[bool; 2]>,
    /// For each aggregate, whether it has been at the limit that a condition sets.
    limits: Vec<bool>,
}

impl Reached {
    pub fn new(format: &Format) -> Self {
        Self {
            values: vec![[false; 2]; format.variables.len()],
            rounds: vec![[false; 2]; format.block_count],
            elements: vec![[false; 2]; format.field_count],
            limits: vec![false; format.aggregate_count],
        }
    }

    #[inline]
    pub fn add_value(&mut self, variable: Variable, is_least: bool, is_greatest: bool) {
        mark(&mut self.values[variable], [is_least, is_greatest]);
    }

    pub fn add_count(&mut self, site: Site, is_least: bool, is_greatest: bool) {
        let flags = match site {
            Site::Block(id) => &mut self.rounds[usize::from(id)],
            Site::Field(id) => &mut self.elements[usize::from(id)],
        };
        mark(flags, [is_least, is_greatest]);
    }

    pub fn add_limits(&mut self, condition: &Expression, scope: &Bindings) {
        if let Some((id, [total, limit])) = limit_of(condition) {
            self.limits[id] |= scope.value(total) == scope.value(limit);
        }
    }

    pub fn add(&mut self, other: &Self) {
        let own = [&mut self.values, &mut self.rounds, &mut self.elements];
        let theirs = [&other.values, &other.rounds, &other.elements];
        for (flags, reached) in own.into_iter().flatten().zip(theirs.into_iter().flatten()) {
            mark(flags, *reached);
        }
        for (flag, reached) in self.limits.iter_mut().zip(&other.limits) {
            *flag |= reached;
        }
    }

    /// Names the bounds that have not been reached.
    pub fn missing(&self, format: &Format) -> Vec<String> {
        let mut missing = Vec::new();
        let mut add = |flags: [bool; 2], bounds: [String; 2]| {
            let unreached = bounds
                .into_iter()
                .zip(flags)
                .filter(|(_, is_reached)| !is_reached);
            missing.extend(unreached.map(|(bound, _)| bound));
        };
        for (variable, field) in format.field_of_each_variable().into_iter().enumerate() {
            let name = &format.variables[variable].name;
            match (
                &field.domain,
                field
                    .text
                    .rsplit('|')
                    .find_map(|range| range.split_once("..")),
            ) {
                (Domain::Numbers { .. }, Some((least, greatest))) => {
                    let bounds =
                        [least, greatest].map(|bound| format!("{name} = {}", bound.trim()));
                    add(self.values[variable], bounds);
                }
                (Domain::Pattern(pieces), _)
                    if pieces.iter().any(|piece| piece.shortest != piece.longest) =>
                {
                    let bounds = ["shortest", "longest"].map(|end| format!("the {end} {name}"));
                    add(self.values[variable], bounds);
                }
                _ => {}
            }
            if let Some(Length::Between(..)) = field.length {
                let bounds = ["fewest", "most"].map(|end| format!("the {end} values in {name}"));
                add(self.elements[field.id], bounds);
            }
        }
        for repeat in format.root.repeats() {
            if matches!(repeat.count, Length::Between(..)) && repeat.text.contains("..") {
                let bounds =
                    ["fewest", "most"].map(|end| format!("the {end} of `{}`", repeat.text));
                add(self.rounds[repeat.body.id], bounds);
            }
        }
        for condition in format.blocks().flat_map(|block| block.conditions()) {
            if limit_of(&condition.expression).is_some_and(|(id, _)| !self.limits[id]) {
                missing.push(format!("the limit in `{}`", condition.text));
            }
        }
        missing
    }
}

#[inline]
fn mark(flags: &mut [bool; 2], reached: [bool; 2]) {
    flags[0] |= reached[0];
    flags[1] |= reached[1];
}

/// Returns the aggregate and the two sides of a condition such as `sum(n) <= 2e5`.
fn limit_of(condition: &Expression) -> Option<(usize, &[Expression; 2])> {
    match condition {
        Expression::Binary(Operator::AtMost, sides) => match &sides[0] {
            Expression::Aggregate(total) if !sides[1].is_list() => Some((total.id, sides)),
            _ => None,
        },
        _ => None,
    }
}
