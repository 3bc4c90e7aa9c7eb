//! One step that makes a parsed input smaller. All that depends on it follows when it is written.

use std::ops::Range;

use crate::inputs::shapes::Forest;

/// A value is named by its index in the record.
#[derive(Clone)]
pub enum Edit {
    /// Removes some places from all that a value counts or bounds.
    Cut {
        count: usize,
        places: Range<usize>,
        others: Others,
    },
    /// Contracts some of the edges of a run.
    Contract {
        count: usize,
        run: usize,
        /// The variable of the first end.
        variable: usize,
        rows: Range<usize>,
        keeps_last: bool,
    },
    /// Removes rows or elements from a run that has no count.
    Drop { run: usize, places: Range<usize> },
    /// Simplifies one value, and with `everywhere` all later ones that equal it.
    Change {
        value: usize,
        change: Change,
        everywhere: bool,
    },
    /// Simplifies every value of a variable.
    ChangeAll { variable: usize, change: Change },
    /// Subtracts one amount from every integer that is at least `from`, so that they keep their differences.
    Shift { from: i64, by: i64 },
}

/// What becomes of the other numbers when a count is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Others {
    /// They are only brought within their new bounds.
    Stay,
    /// Those that the count bounds move down to close the gap.
    Renumbered,
    /// The same goes, and the rows that mention a place that is cut are dropped.
    Forgotten,
    /// They are raised to their bounds, so that fewer of them still overflow.
    Raised,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Change {
    /// Subtracts the distance to the simplest value, halved this many times.
    Lower(u64),
    Negate,
    Shorten(Range<usize>),
    /// Replaces the letters at these places by the letter of this rank in their class.
    Relabel(Range<usize>, usize),
    /// Replaces every such letter by the letter of this rank in its class.
    Replace(u8, usize),
}

/// Which of the places from zero up are kept, and where each goes.
pub enum Removal {
    Range(Range<usize>),
    Merged {
        new_places: Vec<u32>,
        is_kept: Vec<bool>,
        removed: usize,
    },
}

impl Removal {
    /// Of each set of joined vertices, the first or the last is kept.
    pub fn merging(mut forest: Forest, vertices: usize, keeps_last: bool) -> Self {
        let mut keeper: Vec<_> = (0..vertices as u32).collect();
        for vertex in (0..vertices).filter(|_| keeps_last) {
            keeper[forest.root(vertex)] = vertex as u32;
        }
        let mut keeper_of = |vertex| keeper[forest.root(vertex)] as usize;
        let is_kept: Vec<_> = (0..vertices)
            .map(|vertex| keeper_of(vertex) == vertex)
            .collect();
        let mut kept = 0;
        let mut new_places = vec![0; vertices];
        for vertex in (0..vertices).filter(|&vertex| is_kept[vertex]) {
            new_places[vertex] = kept;
            kept += 1;
        }
        for vertex in 0..vertices {
            new_places[vertex] = new_places[keeper_of(vertex)];
        }
        Self::Merged {
            new_places,
            is_kept,
            removed: vertices - kept as usize,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Range(places) => places.len(),
            Self::Merged { removed, .. } => *removed,
        }
    }

    pub fn keeps(&self, place: usize) -> bool {
        match self {
            Self::Range(places) => !places.contains(&place),
            Self::Merged { is_kept, .. } => is_kept.get(place).is_none_or(|is_kept| *is_kept),
        }
    }

    pub fn new_place(&self, place: usize) -> usize {
        match self {
            Self::Range(places) if place >= places.end => place - places.len(),
            Self::Range(places) => place.min(places.start.saturating_sub(1)),
            Self::Merged { new_places, .. } => {
                new_places.get(place).map_or(place, |&new| new as usize)
            }
        }
    }

    /// Returns whether one element stays, of a run that goes from the length `old` to `new` with it.
    pub fn keeps_element(&self, element: usize, old: usize, new: usize) -> bool {
        let lost = old.saturating_sub(new);
        match self {
            // A run may have several elements for each place, as `a[2*n]` has.
            Self::Range(places) => {
                let start = (places.start * (lost / places.len().max(1)).max(1)).min(old - lost);
                !(start..start + lost).contains(&element)
            }
            Self::Merged { is_kept, .. } => is_kept.len() != old || is_kept[element],
        }
    }
}
