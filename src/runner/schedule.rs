//! Deals out work: the earliest solution that has something to do goes first. While it is being
//! built, other workers build or run the later ones.

use std::ops::Range;

use parking_lot::{Condvar, Mutex};

use crate::cancel::Cancel;

pub enum Step {
    Build,
    /// Positions in the entry's list of cases.
    Judge(Range<usize>),
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unbuilt,
    Building,
    Built,
}

struct Progress {
    phase: Phase,
    unclaimed: Range<usize>,
    batch: usize,
}

struct State {
    entries: Vec<Progress>,
    /// The entries that may still have work.
    open: Range<usize>,
}

pub struct Schedule {
    state: Mutex<State>,
    changed: Condvar,
    first_positions: Vec<usize>,
}

impl Schedule {
    /// Takes each entry's number of cases, and how many of them a worker claims at once.
    pub fn new(entries: impl Iterator<Item = (usize, usize)>) -> Self {
        let entries: Vec<_> = entries
            .map(|(cases, batch)| Progress {
                phase: Phase::Unbuilt,
                unclaimed: 0..cases,
                batch,
            })
            .collect();
        let starts = entries.iter().scan(0, |total, entry| {
            Some(std::mem::replace(total, *total + entry.unclaimed.len()))
        });
        Self {
            first_positions: starts.collect(),
            state: Mutex::new(State {
                open: 0..entries.len(),
                entries,
            }),
            changed: Condvar::new(),
        }
    }

    /// How many cases all the earlier entries have.
    pub fn first_position(&self, entry: usize) -> usize {
        self.first_positions[entry]
    }

    /// Waits for a build if there is nothing else to do.
    pub fn next(&self, cancel: &Cancel) -> Option<(usize, Step)> {
        let mut guard = self.state.lock();
        loop {
            let State { entries, open } = &mut *guard;
            open.start += entries[open.clone()]
                .iter()
                .take_while(|entry| entry.unclaimed.is_empty())
                .count();
            if Range::is_empty(open) || cancel.is_requested() {
                return None;
            }
            let has_work = |index: &usize| {
                entries[*index].phase != Phase::Building && !entries[*index].unclaimed.is_empty()
            };
            let Some(index) = open.clone().find(has_work) else {
                self.changed.wait(&mut guard);
                continue;
            };
            let entry = &mut entries[index];
            if entry.phase == Phase::Unbuilt {
                entry.phase = Phase::Building;
                return Some((index, Step::Build));
            }
            let claimed =
                entry.unclaimed.start..entry.unclaimed.end.min(entry.unclaimed.start + entry.batch);
            entry.unclaimed.start = claimed.end;
            return Some((index, Step::Judge(claimed)));
        }
    }

    pub fn mark_built(&self, entry: usize) {
        self.state.lock().entries[entry].phase = Phase::Built;
        self.changed.notify_all();
    }

    /// Gives up an entry, and gives the positions that nobody had claimed.
    pub fn abandon(&self, entry: usize) -> Range<usize> {
        let unclaimed = std::mem::take(&mut self.state.lock().entries[entry].unclaimed);
        self.changed.notify_all();
        unclaimed
    }

    /// Deals out no more of this entry or of later ones.
    pub fn close_from(&self, entry: usize) {
        let open = &mut self.state.lock().open;
        open.end = open.end.min(entry).max(open.start);
        self.changed.notify_all();
    }
}
