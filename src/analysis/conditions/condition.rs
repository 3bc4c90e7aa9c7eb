//! Finds the short condition that every failure meets and the fewest other inputs do.
//!
//! With enough features, some condition separates any few inputs by chance. So each is rated by how
//! often chance would do as well, corrected for the number of conditions of its kind.

use super::table::{Row, Table, Values};
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::problem::roles::Topic;

/// A condition is told only if chance would give one as good less often than this.
const MOST_CHANCE: f64 = 0.03;
/// Roughly how many other conditions could have been found: on any topic but a size, with passes on
/// both sides, and of two parts.
const OTHER_TOPICS: f64 = 15.0;
const INEXACT: f64 = 30.0;
const TWO_PARTS: f64 = 20.0;

/// One topic is at least this much, or at most, or both.
#[derive(Clone, Copy, PartialEq)]
struct Bound {
    column: usize,
    least: f64,
    most: f64,
}

#[derive(Clone)]
pub struct FailureCondition {
    pub failure: Verdict,
    bounds: Vec<Bound>,
    /// Whether one of the bounds is enough, as where a solution has two faults.
    is_either: bool,
}

/// How many inputs lie on each side.
#[derive(Clone, Copy)]
pub struct Counts {
    pub failing: usize,
    /// The inputs that meet the condition and do not fail.
    pub passing: usize,
    pub outside: usize,
}

/// Returns `None` if every input is like some failure.
pub fn best(table: &Table, failure: Verdict) -> Option<FailureCondition> {
    let mut singles: Vec<_> = (0..table.topics.len())
        .flat_map(|column| bounds_of(table, failure, column))
        .collect();
    singles.retain(|bound| {
        table
            .with(failure, false)
            .any(|row| !bound.admits(table, &row.values))
    });
    let condition = |bounds, is_either| FailureCondition {
        failure,
        bounds,
        is_either,
    };
    let counts = |condition: &FailureCondition| condition.counts(table, table.rows.iter());
    // Two parts can be bent to fit nearly anything, so they must leave nothing unexplained.
    // Time and memory grow with many things at once, so for them no second part is sound.
    let may_combine = matches!(failure, Verdict::Wa | Verdict::Re);
    let both = pairs(if may_combine { &singles } else { &[] })
        .map(|bounds| condition(bounds, false))
        .filter(|both| counts(both).passing == 0);
    let alone = singles.iter().map(|&only| condition(vec![only], false));
    let alone =
        alone.filter(|alone| alone.bounds[0].may_be_loose(table) || counts(alone).passing == 0);
    let plain = least_likely(table, alone.chain(both));
    if plain
        .as_ref()
        .is_some_and(|plain| plain.is_significant(table, counts(plain)))
    {
        return plain;
    }
    let is_sound = |either: &FailureCondition| {
        table
            .with(failure, true)
            .all(|row| either.admits(table, &row.values))
            && {
                let counts = counts(either);
                counts.passing <= counts.failing / 8 && either.is_significant(table, counts)
            }
    };
    let properties = properties(table);
    let eithers = pairs(&properties).map(|bounds| condition(bounds, true));
    least_likely(table, eithers.filter(is_sound)).or(plain)
}

fn least_likely(
    table: &Table,
    conditions: impl Iterator<Item = FailureCondition>,
) -> Option<FailureCondition> {
    let rated = conditions.map(|condition| {
        let counts = condition.counts(table, table.rows.iter());
        (condition.log_chance(table, counts), condition)
    });
    let (_, condition) = rated.min_by(|left, right| left.0.total_cmp(&right.0))?;
    Some(condition)
}

fn pairs(bounds: &[Bound]) -> impl Iterator<Item = Vec<Bound>> {
    let ending_in = move |(index, &second): (usize, &Bound)| {
        let firsts = bounds[..index]
            .iter()
            .filter(move |first| first.column != second.column);
        firsts.map(move |&first| vec![first, second])
    };
    bounds.iter().enumerate().flat_map(ending_in)
}

/// Lists a bound for each property, which says that it holds.
fn properties(table: &Table) -> Vec<Bound> {
    let columns = (0..table.topics.len())
        .filter(|&column| matches!(table.topics[column], Topic::Property(..)));
    columns
        .map(|column| Bound {
            column,
            least: 1.0,
            most: f64::INFINITY,
        })
        .collect()
}

/// Lists the tightest bounds on a topic that every failure keeps.
fn bounds_of(table: &Table, failure: Verdict, column: usize) -> Vec<Bound> {
    let values = table
        .with(failure, true)
        .map(|row| table.value(&row.values, column));
    let Some(values) = values.collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut ranges = vec![(least, f64::INFINITY), (f64::NEG_INFINITY, most)];
    ranges.extend((least == most).then_some((least, most)));
    ranges
        .into_iter()
        .map(|(least, most)| Bound {
            column,
            least,
            most,
        })
        .collect()
}

impl FailureCondition {
    pub fn admits(&self, table: &Table, values: &Values) -> bool {
        let admits = |bound: &Bound| bound.admits(table, values);
        match self.is_either {
            true => self.bounds.iter().any(admits),
            false => self.bounds.iter().all(admits),
        }
    }

    /// Returns how far from the condition's edge an input lies.
    pub fn distance(&self, table: &Table, values: &Values) -> f64 {
        let of_bound = |bound: &Bound| {
            let value = table.value(values, bound.column).unwrap_or(f64::INFINITY);
            (value - bound.least).abs().min((value - bound.most).abs())
        };
        self.bounds.iter().map(of_bound).sum()
    }

    pub fn has_one_part(&self) -> bool {
        self.bounds.len() == 1
    }

    /// Whether the two differ at most in their numbers.
    pub fn is_like(&self, other: &Self) -> bool {
        let shape = |bound: &Bound| {
            (
                bound.column,
                bound.least.is_finite(),
                bound.most.is_finite(),
            )
        };
        self.bounds
            .iter()
            .map(shape)
            .eq(other.bounds.iter().map(shape))
    }

    pub fn counts<'a>(&self, table: &Table, rows: impl Iterator<Item = &'a Row>) -> Counts {
        let mut counts = Counts {
            failing: 0,
            passing: 0,
            outside: 0,
        };
        for row in rows {
            match row.observed.is(self.failure) {
                Some(true) => counts.failing += 1,
                Some(false) if self.admits(table, &row.values) => counts.passing += 1,
                Some(false) => counts.outside += 1,
                None => {}
            }
        }
        counts
    }

    /// Whether it is no accident, and rules out enough to be of use.
    pub fn is_significant(&self, table: &Table, counts: Counts) -> bool {
        let Counts {
            failing,
            passing,
            outside,
        } = counts;
        let rules_out_enough = passing <= outside.min(4 * failing) && failing <= 3 * outside;
        failing > 1
            && (passing == 0 || rules_out_enough)
            && self.log_chance(table, counts) < MOST_CHANCE.ln()
    }

    /// Returns the logarithm of the chance that failures which fell at random would all meet it.
    fn log_chance(&self, table: &Table, counts: Counts) -> f64 {
        let inside = counts.failing + counts.passing;
        let share =
            |taken: usize| (inside - taken) as f64 / (inside + counts.outside - taken) as f64;
        let mut rivals = if counts.passing > 0 { INEXACT } else { 1.0 };
        for (index, bound) in self.bounds.iter().enumerate() {
            rivals *= match table.topics[bound.column] {
                Topic::Size(_) => 1.0,
                // A property has no number that could be fitted.
                Topic::Property(..) => OTHER_TOPICS / 2.0,
                Topic::Number(_) => OTHER_TOPICS,
            };
            rivals *= if index > 0 { TWO_PARTS } else { 1.0 };
        }
        (0..counts.failing)
            .map(|taken| share(taken).ln())
            .sum::<f64>()
            + rivals.ln()
    }

    /// Returns the words that complete "only when …".
    pub fn words(&self, table: &Table) -> String {
        let words: Vec<_> = self
            .bounds
            .iter()
            .map(|bound| bound.words(table, self.failure))
            .collect();
        words.join(if self.is_either {
            ", or when "
        } else {
            " and "
        })
    }
}

impl Bound {
    /// A fault may need some size or some event, and then show only at times. Any other bound that
    /// passes meet too is more likely to go with the cause than to be it.
    fn may_be_loose(&self, table: &Table) -> bool {
        self.least.is_finite()
            && !matches!(table.topics[self.column], Topic::Number(_))
            && self.least > 0.0
    }

    fn admits(&self, table: &Table, values: &Values) -> bool {
        let value = table.value(values, self.column);
        value.is_none_or(|value| (self.least..=self.most).contains(&value))
    }

    /// The true edge lies somewhere between a pass and a failure. The words take the side of the pass,
    /// so that "only when" holds wherever it is.
    fn words(&self, table: &Table, failure: Verdict) -> String {
        let name = match &table.topics[self.column] {
            Topic::Property(so, _) if self.least == 1.0 => return so.to_string(),
            Topic::Property(_, otherwise) => return otherwise.to_string(),
            Topic::Size(name) | Topic::Number(name) => name,
        };
        let values = |has_it| {
            table
                .with(failure, has_it)
                .filter_map(|row| table.value(&row.values, self.column))
        };
        let is_one_value = values(true).all(|value| value == self.most);
        let (signs, edge) = if self.least.is_finite() && !is_one_value {
            let below = values(false).filter(|value| *value < self.least);
            ([">", "is over"], below.fold(f64::MIN, f64::max))
        } else if self.least.is_finite()
            || (is_one_value && values(false).all(|value| value >= self.most))
        {
            (["=", "is"], self.most)
        } else {
            let above = values(false).filter(|value| *value > self.most);
            (["<", "is under"], above.fold(f64::MAX, f64::min))
        };
        let sign = signs[usize::from(name.contains(' '))];
        format!("{name} {sign} {}", number(edge))
    }
}

/// Past 2⁵³ the last digits are not known.
fn number(value: f64) -> String {
    match value {
        _ if value.abs() > 9e15 => format!("{value:.2e}"),
        _ if value.fract() == 0.0 => phrase::grouped(value as i64),
        _ => value.to_string(),
    }
}
