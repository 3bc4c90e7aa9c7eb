//! Finds the rules between the values of a line, and down its rows: graphs, orders and distinctness.

use super::Closeness;
use super::refiner::{Place, Refiner};
use super::seen::Seen;
use super::sketch::Slot;
use crate::inputs::value::Value;

impl Refiner<'_> {
    /// `seen` has an entry for each slot of each line.
    pub fn find_relations(&mut self, line: usize, seen: &[Vec<Seen>]) {
        let pair = self.find_pair(line, &seen[line]);
        for (place, own) in seen[line].iter().enumerate() {
            if pair.is_none_or(|first| !(first..first + 2).contains(&place)) {
                self.find_shape((line, place), own);
            }
            if self.closeness < Closeness::Loose {
                self.find_orders((line, place), pair, seen);
            }
        }
    }

    /// Two neighbours in a row that go up to the same name are an edge or a range. Returns the place of the first.
    fn find_pair(&mut self, line: usize, seen: &[Seen]) -> Option<usize> {
        let own = &self.sketch.lines[line];
        let is_pair = |pair: &[Slot]| {
            pair[0].domain == pair[1].domain
                && self.is_bounded_by_name(&pair[0])
                && pair
                    .iter()
                    .all(|slot| slot.length.is_none() && slot.adjectives.is_empty())
        };
        let first = own
            .slots
            .windows(2)
            .position(is_pair)
            .filter(|_| !own.heading.is_empty())?;
        let [one, other] = [first, first + 1].map(|place| own.slots[place].name.clone());
        self.sketch.lines[line].slots[first].is_paired = true;
        let relations: &[_] =
            match self.try_adjectives((line, first + 1), &["tree", "simple connected", "simple"]) {
                Some("tree") => &[],
                Some(_) => &["<"],
                None => &["<", "<="],
            };
        let orders = |prefix: String| {
            Vec::from_iter(
                relations
                    .iter()
                    .map(|relation| format!("{prefix}{one} {relation} {other}")),
            )
        };
        if self.try_conditions(line, orders(String::new())) || relations.len() < 2 {
            return Some(first);
        }
        // Where a small first number tells the kind of a query, only some kinds are ranges.
        let kind = self.slot((line, 0)).name.clone();
        if first == 1 && self.closeness < Closeness::Loose && seen[0].words.len() <= 3 {
            for value in seen[0].numbers() {
                self.try_conditions(line, orders(format!("{kind} != {value} or ")));
            }
        }
        self.try_conditions(line, [format!("{one} != {other}")]);
        Some(first)
    }

    fn find_shape(&mut self, at @ (line, _): Place, seen: &Seen) {
        let is_in_rows = self.sketch.lines[line].heading.ends_with("lines:");
        let Slot { name, length, .. } = self.slot(at).clone();
        let is_bounded = self.is_bounded_by_name(self.slot(at));
        if is_in_rows
            && length.is_some()
            && is_bounded
            && self
                .try_adjectives(at, &["tree", "simple connected"])
                .is_some()
        {
            return;
        }
        let is_varied = seen.words.len() > 1 && seen.count >= if length.is_some() { 9 } else { 3 };
        if is_in_rows && is_varied && self.try_adjectives(at, &["symmetric"]).is_some() {
            self.try_conditions(
                line,
                [
                    format!("i != j or {name} == 0"),
                    format!("{name}[i] == \"0\""),
                ],
            );
            return;
        }
        let is_column =
            is_in_rows && self.closeness < Closeness::Loose && !self.sketch.counts_with(&name);
        if (length.is_none() && !is_column) || seen.words.len() < 3 {
            return;
        }
        // Rows are seldom in order, and samples often are by chance.
        let for_order = match self.closeness {
            Closeness::Near => 2,
            Closeness::Usual => 3,
            _ => 5,
        } + if length.is_none() { 2 } else { 0 };
        let for_distinct = if is_bounded || self.closeness == Closeness::Near {
            3
        } else {
            11
        };
        let steps = seen.steps.min(seen.count - 1);
        let orders = ["increasing", "sorted", "decreasing", "nonincreasing"]
            .into_iter()
            .filter(|_| steps >= for_order);
        let choices: Vec<_> = orders
            .chain((steps >= for_distinct).then_some("distinct"))
            .collect();
        self.try_adjectives(at, &choices);
    }

    /// Keeps the order between a single integer and the one before it, as of L and R. A near draft keeps
    /// that with every earlier one that it can see.
    fn find_orders(&mut self, at @ (line, place): Place, pair: Option<usize>, seen: &[Vec<Seen>]) {
        let range_of = |refiner: &Self, at @ (line, place): Place| {
            let slot = refiner.slot(at);
            let is_plain = slot.length.is_none()
                && !slot.name.is_empty()
                && !refiner.sketch.counts_with(&slot.name);
            seen[line][place].integers().filter(|_| is_plain)
        };
        let Some((least, greatest)) =
            range_of(self, at).filter(|_| pair.is_none_or(|first| place != first + 1))
        else {
            return;
        };
        let is_single = |line: usize| self.sketch.lines[line].heading.is_empty();
        let lines =
            (0..=line).filter(|&other| other == line || (is_single(other) && is_single(line)));
        let earlier = lines
            .flat_map(|other| (0..seen[other].len()).map(move |place| (other, place)))
            .filter(|other| *other < at);
        let is_near = self.closeness == Closeness::Near;
        for other in Vec::from_iter(earlier.filter(|other| is_near || (other.0, other.1 + 1) == at))
        {
            let is_alike =
                self.is_bounded_by_name(self.slot(other)) == self.is_bounded_by_name(self.slot(at));
            let may_cross = |(low, high): &(Value, Value)| {
                !is_near
                    || (least <= high && low <= greatest)
                    || self.is_bounded_by_name(self.slot(at))
            };
            if range_of(self, other)
                .filter(|range| is_alike && may_cross(range))
                .is_some()
            {
                let (one, other) = (self.slot(other).name.clone(), self.slot(at).name.clone());
                let relations = if is_near || seen[line].len() == 2 {
                    &["<", ">", "<=", ">="][..]
                } else {
                    &["<", "<="]
                };
                self.try_conditions(
                    line,
                    relations
                        .iter()
                        .map(|relation| format!("{one} {relation} {other}")),
                );
            }
        }
    }
}
