//! What real programs get wrong. `cases/counterexamples` holds a game that exposes each.

use std::collections::HashSet;

use super::variation::Variation;
use super::variation::Variation::{
    Crashes, CrashesDuring, Derails, EndsWith, Misreads, Plays, Prints,
};
use crate::roles::Mistake;
use crate::snake::game::{Game, Heading, MOST_SIZE, Side, Turn};
use crate::snake::simulate::{self, Course, Key, Obstacle, Twist};

pub struct Entry {
    pub mistake: Mistake,
    pub variation: Variation,
}

const fn entry(
    name: &'static str,
    behaviour: &'static str,
    fix: &'static str,
    variation: Variation,
) -> Entry {
    Entry {
        mistake: Mistake {
            name,
            behaviour,
            fix,
        },
        variation,
    }
}

#[rustfmt::skip]
pub const CATALOGUE: &[Entry] = &[
    // Reading the input.
    entry("row-column-swapped", "swaps an apple's row and column", "read the row first",
        Misreads(|game| game.apples.iter_mut().for_each(|apple| *apple = apple.transposed()))),
    entry("apples-not-rebased", "counts the board from 0 but the apples from 1", "subtract 1 from both coordinates",
        Misreads(|game| shift_apples(game, 1))),
    entry("apples-rebased-twice", "counts the board from 1 but the apples from 0",
        "use the coordinates as they are given",
        Misreads(|game| shift_apples(game, -1))),
    entry("one-apple-a-row", "keeps only one apple of each row", "key the apples by row and column",
        Misreads(keep_last_apple_of_each_row)),
    entry("last-apple-dropped", "loses the last apple of the list", "read and search all K apples",
        Misreads(|game| game.apples.truncate(game.apples.len().saturating_sub(1)))),
    entry("first-apple-dropped", "loses the first apple of the list", "read and search all K apples",
        Misreads(|game| drop(game.apples.drain(..game.apples.len().min(1))))),
    entry("last-turn-dropped", "never makes the last turn of the list", "make all L turns",
        Misreads(|game| game.turns.truncate(game.turns.len().saturating_sub(1)))),
    entry("time-as-duration", "reads X as the time since the previous turn", "X counts from the start of the game",
        Misreads(accumulate_times)),
    entry("time-one-digit", "reads only the first digit of X", "split the line at the space and parse the whole number",
        Misreads(|game| retime(game, |second| second / 10_u32.pow(second.ilog10())))),
    entry("time-in-a-byte", "keeps X in one byte", "X goes up to 10,000: use a wider type",
        Misreads(|game| retime(game, |second| second % 256))),
    entry("times-sorted-as-text", "orders the turns as text, so that 10 comes before 2", "keep them in the order given",
        Misreads(|game| game.turns.sort_by_cached_key(|turn| turn.second.to_string()))),

    // Turning.
    entry("turns-early", "turns a second early", "turn after the move of second X",
        Misreads(turn_a_second_early)),
    entry("turns-late", "turns a second late", "count the second before looking for its turn",
        Misreads(|game| retime(game, |second| second + 1))),
    entry("first-second-turn-missed", "misses a turn at second 1", "look for a turn after the very first move too",
        Misreads(|game| game.turns.retain(|turn| turn.second > 1))),
    entry("left-right-swapped", "swaps left and right, or starts facing down",
        "start facing right, and turn anticlockwise for L and clockwise for D",
        Misreads(|game| game.turns.iter_mut().for_each(|turn| turn.side = turn.side.opposite()))),
    entry("always-turns-right", "turns right for L too", "compare the letter by value, without its line end",
        Misreads(|game| game.turns.iter_mut().for_each(|turn| turn.side = Side::Right))),
    entry("always-turns-left", "dies right after its first turn",
        "see that D, without its line end, turns right, and that no two rows of the board are one list",
        Misreads(|game| game.turns.iter_mut().for_each(|turn| turn.side = Side::Left))),
    entry("never-turns", "never turns", "compare X as a number, and skip the space before the letter",
        Misreads(|game| game.turns.clear())),
    entry("right-turns-ignored", "never turns right", "the letter for right is D, not R",
        Misreads(|game| game.turns.retain(|turn| turn.side == Side::Left))),
    entry("left-turns-ignored", "never turns left", "turn anticlockwise for L",
        Misreads(|game| game.turns.retain(|turn| turn.side == Side::Right))),
    entry("absolute-directions", "takes L and D for left and down on the board",
        "they are turns, relative to the heading",
        Plays(Twist::AbsoluteDirections)),
    entry("turns-swapped-going-down", "swaps left and right while heading down",
        "left is the snake's left, not the screen's",
        Plays(Twist::LeftAndRightSwapped(Heading::Down))),
    entry("turns-swapped-going-left", "swaps left and right while heading left", "heading left, L leads down and D up",
        Plays(Twist::LeftAndRightSwapped(Heading::Left))),
    entry("turns-swapped-going-up", "swaps left and right while heading up", "heading up, L leads left and D right",
        Plays(Twist::LeftAndRightSwapped(Heading::Up))),
    entry("meal-skips-turn", "skips a turn in a second in which it eats", "look for the turn after every move",
        Plays(Twist::MealSkipsTurn)),
    entry("negative-heading", "lets the heading's index go below 0 on a left turn",
        "add 3 modulo 4 instead of subtracting 1",
        Derails(|game, course| winds_to(game, course, -1))),
    entry("heading-never-wrapped", "lets the heading's index pass 3 on a right turn", "take it modulo 4",
        Derails(|game, course| winds_to(game, course, 4))),

    // Eating and growing.
    entry("apple-stays", "leaves eaten apples on the board", "remove an apple when it is eaten",
        Plays(Twist::AppleStays)),
    entry("never-hits-itself", "never hits itself",
        "grow on each apple, and end the game when the new head is a body cell",
        Plays(Twist::NeverGrows)),
    entry("tail-never-freed", "never frees the cell that the tail leaves", "clear that cell when no apple is eaten",
        Plays(Twist::AlwaysGrows)),
    entry("grows-late", "grows a second after it eats", "look for the apple in the new cell, not the old one",
        Plays(Twist::GrowsLate)),
    entry("apple-cell-unmarked", "does not mark an apple's cell as body", "mark the new head whether or not it ate",
        Plays(Twist::AppleCellUnmarked)),
    entry("apple-cell-never-freed", "never frees a cell in which it ate", "put every new head into the queue",
        Plays(Twist::AppleCellNeverFreed)),

    // The body and its tail.
    entry("tail-moves-first", "moves the tail before checking for a collision",
        "check first, as the tail's cell is still taken",
        Plays(Twist::TailMovesFirst)),
    entry("start-unmarked", "never marks the starting cell as body", "mark (1, 1) before the first move",
        Plays(Twist::StartUnmarked)),
    entry("start-never-freed", "never frees the starting cell", "put (1, 1) into the queue before the first move",
        Plays(Twist::StartNeverFreed)),
    entry("short-body-ignored", "assumes that a snake of 4 cells cannot hit itself",
        "it can hit its tail: check at every length",
        Plays(Twist::IgnoresBodyUpTo(4))),
    entry("only-tail-checked", "compares the new head with the tail alone", "compare it with every body cell",
        Plays(Twist::HitsOnlyTail)),
    entry("tail-follows-heading", "moves the tail in the head's direction", "keep the body's cells in a queue",
        Plays(Twist::TailFollowsHeading)),
    entry("tail-finds-neighbour", "takes any body cell next to the tail for the new tail",
        "keep the body's cells in a queue",
        Plays(Twist::TailFindsNeighbour)),
    entry("tail-turns-early", "replays the turns for the tail a second too soon", "keep the body's cells in a queue",
        Plays(Twist::TailLagsByTime)),
    entry("cell-digits-joined", "names a cell by its digits, so that (1, 11) is (11, 1)",
        "compare the row and the column separately",
        Plays(Twist::CellKey(Key::DigitsJoined))),
    entry("cell-row-times-ten", "names a cell by row × 10 + column", "multiply by more than N",
        Plays(Twist::CellKey(Key::RowTimesTen))),
    entry("new-cell-unset", "reads a new body cell before setting it", "copy the old tail into it when growing",
        Derails(hits_cell_just_grown)),
    entry("frees-unset-pointer", "frees a pointer that only eating sets", "initialise the pointer",
        Crashes(|game, course| (!game.apples.is_empty() && course.length == 1).then_some(course.seconds))),

    // The walls.
    entry("walls-too-near", "puts the far walls one cell too near", "row N and column N are on the board",
        Misreads(|game| game.size -= 1)),
    entry("walls-too-far", "puts the far walls one cell too far", "row N + 1 and column N + 1 are wall",
        Misreads(|game| game.size += 1)),
    entry("right-wall-too-near", "puts the right wall one cell too near", "column N is on the board",
        Plays(Twist::WallMoved(Some(Heading::Right), -1))),
    entry("bottom-wall-too-near", "puts the bottom wall one cell too near", "row N is on the board",
        Plays(Twist::WallMoved(Some(Heading::Down), -1))),
    entry("right-wall-too-far", "puts the right wall one cell too far", "column N + 1 is wall",
        Plays(Twist::WallMoved(Some(Heading::Right), 1))),
    entry("bottom-wall-too-far", "puts the bottom wall one cell too far", "row N + 1 is wall",
        Plays(Twist::WallMoved(Some(Heading::Down), 1))),
    entry("left-wall-too-far", "puts the left wall one cell too far", "column 0 is wall",
        Plays(Twist::WallMoved(Some(Heading::Left), 1))),
    entry("top-wall-too-far", "puts the top wall one cell too far", "row 0 is wall",
        Plays(Twist::WallMoved(Some(Heading::Up), 1))),
    entry("near-walls-too-far", "lets the snake into row 0 and column 0", "both are wall",
        Prints(|_, course| course.seconds + u32::from(course.crash.0.row.min(course.crash.0.column) == 0))),
    entry("board-read-before-wall", "reads the board past its far edge before checking for the wall",
        "check the bounds first",
        Crashes(|game, course| (course.crash.0.row.max(course.crash.0.column) > game.size).then_some(course.seconds))),

    // Counting the seconds.
    entry("fatal-second-uncounted", "does not count the fatal second", "count the second before checking the move",
        Prints(|_, course| course.seconds - 1)),
    entry("one-second-too-many", "counts one second too many", "start the clock at 0",
        Prints(|_, course| course.seconds + 1)),
    entry("wall-second-uncounted", "does not count the second in which it hits a wall", "count it as for the body",
        Prints(|_, course| course.seconds - u32::from(course.obstacle == Obstacle::Wall))),
    entry("body-second-uncounted", "does not count the second in which it hits itself", "count it as for a wall",
        Prints(|_, course| course.seconds - u32::from(course.obstacle == Obstacle::Body))),
    entry("body-hit-seen-late", "notices a second late that it hit itself", "check the new head before moving on",
        Prints(|_, course| course.seconds + u32::from(course.obstacle == Obstacle::Body))),

    // After the last turn.
    entry("stops-after-last-turn", "stops after the last turn", "go straight on until the snake hits something",
        Prints(|game, course| course.seconds.min(game.last_turn_second() + 1))),
    entry("ends-at-last-turn", "prints the last turn's second if the snake outlives it",
        "go straight on until the snake hits something",
        Prints(|game, course| course.seconds.min(game.last_turn_second()))),
    entry("reads-past-turns", "reads past the end of the turns", "check that a turn is left before looking at it",
        CrashesDuring(|game| game.last_turn_second() + 1)),
    entry("last-turn-repeats", "repeats the last turn in every later second", "use each turn once",
        Plays(Twist::LastTurnRepeats)),
    entry("no-growth-after-last-turn", "stops growing after the last turn", "use the same step before and after it",
        EndsWith(Twist::NeverGrows)),
    entry("meal-sticks-after-last-turn", "never stops growing once it has eaten after the last turn",
        "use the same step before and after it",
        EndsWith(Twist::MealSticks)),
    entry("no-tail-after-last-turn", "stops moving the tail after the last turn",
        "use the same step before and after it",
        EndsWith(Twist::AlwaysGrows)),
    entry("no-body-after-last-turn", "looks only for the wall after the last turn",
        "use the same step before and after it",
        EndsWith(Twist::IgnoresBody)),
    entry("tail-first-after-last-turn", "moves the tail before the check, after the last turn only",
        "use the same step before and after it",
        EndsWith(Twist::TailMovesFirst)),
    entry("far-walls-after-last-turn", "goes one cell into the wall after the last turn",
        "use the same step before and after it",
        EndsWith(Twist::WallMoved(None, 1))),

    // Sizes and bounds.
    entry("game-within-board-area", "assumes that a game lasts N² seconds at most",
        "a snake can circle for 10,000 seconds on any board",
        Derails(|game, course| outlives(course, (game.size * game.size) as u32 + 1))),
    entry("game-within-100-seconds", "plays 100 seconds at most", "loop until the snake hits something",
        Derails(|_, course| outlives(course, 101))),
    entry("game-within-1000-seconds", "has room for 1,000 seconds, in a queue or in recursion",
        "a game can last 10,000 seconds",
        Derails(|_, course| outlives(course, 1001))),
    entry("game-within-9999-seconds", "has room for 9,999 seconds, in a loop or in a queue that never wraps",
        "the answer can be 10,000",
        Derails(|_, course| outlives(course, 10_000))),
    entry("body-within-100-cells", "has room for 100 body cells", "100 apples make the snake 101 cells long",
        Derails(|_, course| (course.length > 100).then_some(course.seconds))),
    entry("body-within-board-side", "has room for N body cells", "the snake can be K + 1 cells long",
        Derails(|game, course| (course.length > game.size as usize).then_some(course.seconds))),
    entry("board-too-small", "has arrays too small for N = 100", "leave room for row and column 100, and for the walls",
        Crashes(touches_line_100)),
    entry("apple-array-too-small", "has room for 99 apples", "K goes up to 100",
        Crashes(|game, _| (game.apples.len() > 99).then_some(0))),
    entry("turn-array-too-small", "has room for 99 turns", "L goes up to 100",
        Crashes(|game, _| (game.turns.len() > 99).then_some(0))),
    entry("time-table-too-small", "has a table of turns too small for X = 10,000", "give it 10,001 entries",
        Crashes(|game, _| (game.last_turn_second() > 9999).then_some(0))),
    entry("needs-an-apple", "assumes that there is an apple", "K can be 0",
        Crashes(|game, _| game.apples.is_empty().then_some(0))),
    entry("needs-two-turns", "assumes that there are two turns or more", "L can be 1",
        Crashes(|game, _| (game.turns.len() < 2).then_some(0))),
];

fn shift_apples(game: &mut Game, by: i32) {
    game.apples
        .iter_mut()
        .for_each(|apple| *apple = apple.shifted(by, by));
}

fn keep_last_apple_of_each_row(game: &mut Game) {
    let mut rows = HashSet::new();
    game.apples.reverse();
    game.apples.retain(|apple| rows.insert(apple.row));
}

fn retime(game: &mut Game, time: fn(u32) -> u32) {
    game.turns
        .iter_mut()
        .for_each(|turn| turn.second = time(turn.second));
}

fn accumulate_times(game: &mut Game) {
    for index in 1..game.turns.len() {
        game.turns[index].second += game.turns[index - 1].second;
    }
}

fn turn_a_second_early(game: &mut Game) {
    retime(game, |second| second - 1);
    // The simulation cannot turn before its first move, but these games go the same way.
    match game.turns.first() {
        Some(Turn {
            second: 0,
            side: Side::Left,
        }) => game.size = 0,
        Some(Turn {
            second: 0,
            side: Side::Right,
        }) => {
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

/// Gives `second`, if the game gets that far.
fn outlives(course: &Course, second: u32) -> Option<u32> {
    (course.seconds >= second).then_some(second)
}

/// Gives the second at which right turns less left turns first come to `total`.
fn winds_to(game: &Game, course: &Course, total: i32) -> Option<u32> {
    let mut winding = 0;
    let reaches_total = |turn: &&Turn| {
        winding += if turn.side == Side::Right { 1 } else { -1 };
        // The other end of the range is wrapped as it should be.
        winding = if winding == total {
            winding
        } else {
            winding.rem_euclid(4)
        };
        winding == total
    };
    game.turns[..course.turns_made]
        .iter()
        .find(reaches_total)
        .map(|turn| turn.second)
}

/// Whether the snake hits its tail right after a meal, when that cell is the newest of its array.
fn hits_cell_just_grown(game: &Game, course: &Course) -> Option<u32> {
    let moments = (course.obstacle == Obstacle::Body).then(|| simulate::history(game).0)?;
    let has_just_grown = moments[moments.len() - 2].length < course.length;
    (has_just_grown && moments[moments.len() - course.length].head == course.crash.0)
        .then_some(course.seconds)
}

fn touches_line_100(game: &Game, _: &Course) -> Option<u32> {
    let moments = (game.size == MOST_SIZE).then(|| simulate::history(game).0)?;
    let apples = game.apples.iter().map(|&apple| (0, apple));
    let mut cells = apples.chain((0..).zip(moments.iter().map(|moment| moment.head)));
    cells
        .find(|(_, cell)| cell.row.max(cell.column) == MOST_SIZE)
        .map(|(second, _)| second)
}
