//! What lies on each cell. One board serves every game of a thread, and is never cleared.

use std::cell::RefCell;
use std::collections::HashMap;

use super::game::Cell;

pub const APPLE: u64 = 1;
pub const BODY: u64 = 2;
const MARKS: u64 = APPLE | BODY;

/// Large enough for the statement's boards. Cells beyond it are hashed, so a huge board costs no memory.
const NEAR_SIDE: usize = 103;

pub struct Board {
    /// Marks, added to the stamp of the game that made them. An older stamp means an empty cell.
    near: Vec<u64>,
    stamp: u64,
    far: HashMap<Cell, u64>,
}

thread_local! {
    static BOARD: RefCell<Board> =
        RefCell::new(Board { near: vec![0; NEAR_SIDE * NEAR_SIDE], stamp: 0, far: HashMap::new() });
}

impl Board {
    pub fn with_empty<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        BOARD.with_borrow_mut(|board| {
            board.stamp += MARKS + 1;
            board.far = HashMap::new();
            work(board)
        })
    }

    #[inline]
    pub fn has(&self, cell: Cell, mark: u64) -> bool {
        self.marks(cell) & mark != 0
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, mark: u64, present: bool) {
        let marks = if present {
            self.marks(cell) | mark
        } else {
            self.marks(cell) & !mark
        };
        match near_index(cell) {
            Some(index) => self.near[index] = self.stamp + marks,
            None if marks == 0 => drop(self.far.remove(&cell)),
            None => drop(self.far.insert(cell, marks)),
        }
    }

    #[inline]
    fn marks(&self, cell: Cell) -> u64 {
        match near_index(cell) {
            Some(index) => self.near[index].saturating_sub(self.stamp),
            None => self.far.get(&cell).copied().unwrap_or(0),
        }
    }
}

fn near_index(cell: Cell) -> Option<usize> {
    let (row, column) = (cell.row as usize, cell.column as usize);
    (row < NEAR_SIDE && column < NEAR_SIDE).then(|| row * NEAR_SIDE + column)
}
