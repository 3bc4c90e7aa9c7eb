//! The solver: constant time a second, and nothing to clear between games.
//!
//! It keeps no body. Each cell remembers when the head entered it, and is taken if that was within
//! the last `length` seconds. The clock runs on from game to game, so old games' marks are long
//! past.

use std::cell::RefCell;

use super::game::{Cell, Game, Heading, START};
use super::simulate::{self, Course, Obstacle};

/// Wider than the statement's boards, and odd, so that a column's cells do not share a cache set.
const WIDTH: i32 = 103;
const APPLE: u32 = u32::MAX;
/// More than any snake's length.
const GAP: u32 = 1 << 14;
/// No game on such a board lasts this long.
const LONGEST_GAME: u32 = 1 << 21;

struct Grid {
    entered: Vec<u32>,
    clock: u32,
}

thread_local! {
    static GRID: RefCell<Grid> = const { RefCell::new(Grid { entered: Vec::new(), clock: APPLE }) };
}

pub fn solve(game: &Game) -> Course {
    if game.size >= WIDTH {
        return simulate::play(game);
    }
    GRID.with_borrow_mut(|grid| {
        if grid.clock > APPLE - LONGEST_GAME {
            *grid = Grid {
                entered: vec![0; (WIDTH * WIDTH) as usize],
                clock: GAP,
            };
        }
        game.apples
            .iter()
            .for_each(|&apple| grid.entered[index(apple)] = APPLE);
        let course = play(game, &mut grid.entered, grid.clock);
        game.apples
            .iter()
            .for_each(|&apple| grid.entered[index(apple)] = 0);
        grid.clock += course.seconds + GAP;
        course
    })
}

fn index(cell: Cell) -> usize {
    (cell.row * WIDTH + cell.column) as usize
}

fn play(game: &Game, entered: &mut [u32], start: u32) -> Course {
    let (mut head, mut heading, mut now, mut length) = (START, Heading::Right, start, 1);
    entered[index(head)] = now;
    let mut turns_made = 0;
    loop {
        let turn = game.turns.get(turns_made);
        let room = [
            game.size - head.column,
            game.size - head.row,
            head.column - 1,
            head.row - 1,
        ][heading as usize] as u32;
        let leg = turn.map_or(u32::MAX, |turn| start + turn.second - now);
        let mut obstacle = (leg > room).then_some(Obstacle::Wall);
        let (mut at, stride, leg_start) = (
            index(head),
            [1, WIDTH, -1, -WIDTH][heading as usize] as isize,
            now,
        );
        for _ in 0..leg.min(room) {
            at = at.wrapping_add_signed(stride);
            if entered[at] == APPLE {
                length += 1;
            } else if now - entered[at] < length {
                obstacle = Some(Obstacle::Body);
                break;
            }
            now += 1;
            entered[at] = now;
        }
        head = head.steps(heading, (now - leg_start) as i32);
        if let Some(obstacle) = obstacle {
            let crash = (head.step(heading), heading);
            return Course {
                seconds: now + 1 - start,
                obstacle,
                crash,
                length: length as usize,
                turns_made,
            };
        }
        heading = turn.map_or(heading, |turn| heading.turned(turn.side));
        turns_made += 1;
    }
}
