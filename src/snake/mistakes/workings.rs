//! The workings of those mistakes that take more than a line.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::snake::game::{Game, MOST_SIZE, Side, Turn};
use crate::snake::simulate::{self, Course, Obstacle};

pub fn shift_apples(game: &mut Game, by: i32) {
    game.apples
        .iter_mut()
        .for_each(|apple| *apple = apple.shifted(by, by));
}

pub fn keep_last_apple_of_each_row(game: &mut Game) {
    let mut rows = HashSet::new();
    game.apples.reverse();
    game.apples.retain(|apple| rows.insert(apple.row));
}

pub fn retime(game: &mut Game, time: fn(u32) -> u32) {
    game.turns
        .iter_mut()
        .for_each(|turn| turn.second = time(turn.second));
}

pub fn accumulate_times(game: &mut Game) {
    for index in 1..game.turns.len() {
        game.turns[index].second += game.turns[index - 1].second;
    }
}

pub fn turn_a_second_early(game: &mut Game) {
    retime(game, |second| second.saturating_sub(1));
    // The simulation cannot turn before its first move, but these games go the same way.
    match game.turns.first().map(|turn| (turn.second, turn.side)) {
        Some((0, Side::Left)) => game.size = 0,
        Some((0, Side::Right)) => {
            game.turns.remove(0);
            game.turns
                .iter_mut()
                .for_each(|turn| turn.side = turn.side.opposite());
            game.apples
                .iter_mut()
                .for_each(|apple| *apple = apple.transposed());
        }
        _ => {}
    }
}

/// Returns `second`, if the game gets that far.
pub fn outlives(course: &Course, second: u32) -> Option<u32> {
    (course.seconds >= second).then_some(second)
}

/// Returns the second at which the heading's index first leaves `range`. A right turn changes it by
/// `right`, and a left turn by `left`.
pub fn winds_out(
    game: &Game,
    course: &Course,
    [right, left]: [fn(i32) -> i32; 2],
    range: RangeInclusive<i32>,
) -> Option<u32> {
    let mut index = 0;
    let leaves_range = |turn: &&Turn| {
        index = match turn.side {
            Side::Right => right(index),
            Side::Left => left(index),
        };
        !range.contains(&index)
    };
    let made = &game.turns[..course.turns_made];
    Some(made.iter().find(leaves_range)?.second)
}

/// Returns the fatal second, if the snake hits its tail right after a meal, when that cell is the
/// newest of its array.
pub fn hits_cell_just_grown(game: &Game, course: &Course) -> Option<u32> {
    let (moments, course) = (course.obstacle == Obstacle::Body).then(|| simulate::history(game))?;
    let has_just_grown = moments.iter().nth_back(1)?.length < course.length;
    (has_just_grown && moments[moments.len() - course.length].head == course.crash.0)
        .then_some(course.seconds)
}

pub fn touches_line_100(game: &Game, _: &Course) -> Option<u32> {
    let moments = (game.size == MOST_SIZE).then(|| simulate::history(game).0)?;
    let apples = game.apples.iter().map(|&apple| (0, apple));
    let mut cells = apples.chain((0..).zip(moments.iter().map(|moment| moment.head)));
    cells
        .find(|(_, cell)| cell.row.max(cell.column) == MOST_SIZE)
        .map(|(second, _)| second)
}
