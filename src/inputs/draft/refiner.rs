//! Narrows a sketch step by step, and keeps each step that all the samples fit.

use super::Closeness;
use super::seen::{self, Seen};
use super::sketch::{Sketch, Slot};

pub struct Refiner<'a> {
    pub sketch: Sketch,
    pub closeness: Closeness,
    samples: &'a [&'a [u8]],
    /// The single integers so far, which later bounds and lengths may go by.
    pub earlier: Vec<String>,
}

/// A slot, by its line and its place there.
pub type Place = (usize, usize);

pub fn refine(sketch: Sketch, samples: &[&[u8]], closeness: Closeness) -> Option<Sketch> {
    let mut seen = seen::in_samples(&sketch.fitted(&[])?, samples)?.into_iter();
    let by_line: Vec<Vec<Seen>> = sketch
        .lines
        .iter()
        .map(|line| seen.by_ref().take(line.slots.len()).collect())
        .collect();
    let mut refiner = Refiner {
        sketch,
        closeness,
        samples,
        earlier: Vec::new(),
    };
    for (line, seen) in by_line.iter().enumerate() {
        for (place, seen) in seen.iter().enumerate() {
            refiner.find_domain((line, place), seen);
        }
        refiner.find_relations(line, &by_line);
    }
    if closeness == Closeness::Unbounded {
        refiner.drop_named_bounds();
    }
    Some(refiner.sketch)
}

impl Refiner<'_> {
    /// Keeps a change if the samples still fit.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Sketch)) -> bool {
        let mut changed = self.sketch.clone();
        change(&mut changed);
        let fits = changed.fitted(self.samples).is_some();
        if fits {
            self.sketch = changed;
        }
        fits
    }

    pub fn slot(&self, (line, place): Place) -> &Slot {
        &self.sketch.lines[line].slots[place]
    }

    /// Gives a slot the first of these adjectives that fits, and returns it.
    pub fn try_adjectives(
        &mut self,
        (line, place): Place,
        choices: &[&'static str],
    ) -> Option<&'static str> {
        choices.iter().copied().find(|adjectives| {
            self.attempt(|sketch| sketch.lines[line].slots[place].adjectives.push(adjectives))
        })
    }

    /// Gives a line the first of these conditions that fits, and returns whether one did.
    pub fn try_conditions(
        &mut self,
        line: usize,
        choices: impl IntoIterator<Item = String>,
    ) -> bool {
        choices
            .into_iter()
            .any(|condition| self.attempt(|sketch| sketch.lines[line].conditions.push(condition)))
    }

    pub fn is_bounded_by_name(&self, slot: &Slot) -> bool {
        let greatest = slot
            .domain
            .split_once("..")
            .map(|(_, greatest)| greatest.trim_end_matches("-1"));
        self.earlier
            .iter()
            .any(|name| Some(name.as_str()) == greatest)
    }

    fn drop_named_bounds(&mut self) {
        let mut sketch = self.sketch.clone();
        for slot in sketch.lines.iter_mut().flat_map(|line| &mut line.slots) {
            if let Some((least, _)) = slot
                .domain
                .split_once("..")
                .filter(|_| self.is_bounded_by_name(slot) && slot.adjectives.is_empty())
            {
                slot.domain = format!("{least}..1e18");
            }
        }
        self.sketch = sketch;
    }
}
