//! What real programs get wrong. `cases/counterexamples` holds a game that exposes each.

use super::variation::Variation::{self, Crashes, CrashesDuring, Derails, Misreads, Plays, Prints};
use super::variation::{Deviation, Phase};
use super::workings::{
    accumulate_times, hits_cell_just_grown, keep_last_apple_of_each_row, outlives, retime,
    shift_apples, touches_line_100, turn_a_second_early, winds_out,
};
use crate::snake::game::Heading::{self, Down, Left, Right, Up};
use crate::snake::game::Side;
use crate::snake::simulate::{Key, Obstacle, Twist};

/// The texts are those of a `Mistake`.
pub struct Entry {
    pub name: &'static str,
    pub behaviour: &'static str,
    pub causes: &'static str,
    pub deviation: Deviation,
}

pub const fn entry(
    name: &'static str,
    behaviour: &'static str,
    causes: &'static str,
    variation: Variation,
) -> Entry {
    let phase = Phase::Always;
    Entry {
        name,
        behaviour,
        causes,
        deviation: Deviation { variation, phase },
    }
}

const fn after_last_turn(name: &'static str, behaviour: &'static str, twist: Twist) -> Entry {
    let causes = "a second loop for that time, whose step differs from the first loop's";
    let mut entry = entry(name, behaviour, causes, Plays(twist));
    entry.deviation.phase = Phase::AfterLastTurn;
    entry
}

const WALL_CHECK: &str = "a bound that is off by one, or a mix of counting from 0 and from 1";
const TAIL_WITHOUT_QUEUE: &str =
    "working out the tail's way, where a queue of the body's cells would know it";
const TURN_TABLE: &str = "a slip in the table of turns, or taking left for the screen's left";

#[rustfmt::skip]
pub const CATALOGUE: &[Entry] = &[
    // Reading the input.
    entry("row-column-swapped", "swaps an apple's row and column",
        "reading the column first, or mixing up x and y in the board's indices",
        Misreads(|game| game.apples.iter_mut().for_each(|apple| *apple = apple.transposed()))),
    entry("apples-not-rebased", "finds each apple one row down and one column right of its place",
        "counting the board from 0 and the apples from 1",
        Misreads(|game| shift_apples(game, 1))),
    entry("apples-rebased-twice", "finds each apple one row up and one column left of its place",
        "counting the board from 1 and the apples from 0",
        Misreads(|game| shift_apples(game, -1))),
    entry("one-apple-a-row", "keeps only one apple of each row", "a map of apples whose key is the row alone",
        Misreads(keep_last_apple_of_each_row)),
    entry("last-apple-dropped", "loses the last apple of the list", "a loop over the apples that ends one too soon",
        Misreads(|game| game.apples.truncate(game.apples.len().saturating_sub(1)))),
    entry("first-apple-dropped", "loses the first apple of the list",
        "a loop over the apples that starts at 1, or an index of 0 that is taken for none",
        Misreads(|game| drop(game.apples.drain(..game.apples.len().min(1))))),
    entry("last-turn-dropped", "never makes the last turn of the list",
        "a loop over the turns that ends one too soon, or a line end that only the last line lacks",
        Misreads(|game| game.turns.truncate(game.turns.len().saturating_sub(1)))),
    entry("time-as-duration", "reads X as the time since the previous turn",
        "moving X times for each turn, though X counts from the start of the game",
        Misreads(accumulate_times)),
    entry("time-one-digit", "reads only the first digit of X", "taking a character of the line, not its first word",
        Misreads(|game| retime(game, |second| second / 10_u32.pow(second.max(1).ilog10())))),
    entry("time-in-a-byte", "takes X modulo 256", "keeping X in a char or a byte",
        Misreads(|game| retime(game, |second| second % 256))),
    entry("times-sorted-as-text", "orders the turns as text, so that 10 comes before 2",
        "sorting X before it is made a number",
        Misreads(|game| game.turns.sort_by_cached_key(|turn| turn.second.to_string()))),

    // Turning.
    entry("turns-early", "turns a second early", "turning before the move of second X, or a clock that starts at 1",
        Misreads(turn_a_second_early)),
    entry("turns-late", "turns a second late", "looking for the turn before counting the second",
        Misreads(|game| retime(game, |second| second + 1))),
    entry("first-second-turn-missed", "misses a turn at second 1", "a first move that is made outside the loop",
        Misreads(|game| game.turns.retain(|turn| turn.second > 1))),
    entry("left-right-swapped", "swaps left and right, or starts facing down",
        "a table of directions in the wrong order, or x and y that are mixed up",
        Misreads(|game| game.turns.iter_mut().for_each(|turn| turn.side = turn.side.opposite()))),
    entry("always-turns-right", "turns right for L too",
        "comparing the letter by identity, or with its line end still on it",
        Misreads(|game| game.turns.iter_mut().for_each(|turn| turn.side = Side::Right))),
    entry("always-turns-left", "dies right after its first turn",
        "a D that turns left since its line end is still on it, or rows of the board that are one list",
        Misreads(|game| game.turns.iter_mut().for_each(|turn| turn.side = Side::Left))),
    entry("never-turns", "never turns", "comparing X as text with a number, or reading the space for the letter",
        Misreads(|game| game.turns.clear())),
    entry("right-turns-ignored", "never turns right", "looking for R, though the letter for right is D",
        Misreads(|game| game.turns.retain(|turn| turn.side == Side::Left))),
    entry("left-turns-ignored", "never turns left", "a missing case for L, or one that a second turn undoes",
        Misreads(|game| game.turns.retain(|turn| turn.side == Side::Right))),
    entry("absolute-directions", "takes L and D for left and down on the board",
        "setting the heading from the letter, though a turn is relative to the heading",
        Plays(Twist::AbsoluteDirections)),
    entry("turns-swapped-going-down", "swaps left and right while heading down", TURN_TABLE,
        Plays(Twist::LeftAndRightSwapped(Down))),
    entry("turns-swapped-going-left", "swaps left and right while heading left", TURN_TABLE,
        Plays(Twist::LeftAndRightSwapped(Left))),
    entry("turns-swapped-going-up", "swaps left and right while heading up", TURN_TABLE,
        Plays(Twist::LeftAndRightSwapped(Up))),
    entry("meal-skips-turn", "skips a turn in a second in which it eats",
        "an `else` or a `continue` between eating and turning",
        Plays(Twist::MealSkipsTurn)),
    entry("negative-heading", "fails once it turns left from heading right",
        "an index of the heading that goes below 0, as (d - 1) % 4 does in C and Java",
        Derails(|game, course| winds_out(game, course, [|at| (at + 1) % 4, |at| at - 1], 0..=3))),
    entry("heading-never-wrapped", "fails once it turns right from heading up",
        "an index of the heading that passes 3, and is not taken modulo 4",
        Derails(|game, course| winds_out(game, course, [|at| at + 1, |at| (at + 3) % 4], 0..=3))),

    // Eating and growing.
    entry("apple-stays", "leaves eaten apples on the board",
        "not removing an apple when it is eaten, or removing it from another cell",
        Plays(Twist::AppleStays)),
    entry("never-hits-itself", "never hits itself",
        "a check of the body that is never true, or apples that are never found, so that it does not grow",
        Plays(Twist::IgnoresBody)),
    entry("tail-never-freed", "never frees the cell that the tail leaves",
        "not clearing that cell, or taking every cell for an apple",
        Plays(Twist::AlwaysGrows)),
    entry("grows-late", "is one cell too short in the second after it eats",
        "a new tail cell that is not yet marked or set, or looking for the apple in the cell that the head leaves",
        Plays(Twist::GrowsLate)),
    entry("apple-cell-unmarked", "passes through its body in a cell in which it has eaten",
        "not marking the new head when it eats, or clearing the mark with the apple",
        Plays(Twist::AppleCellUnmarked)),
    entry("apple-cell-never-freed", "never frees a cell in which it ate",
        "a head that is marked but not put into the queue when it eats",
        Plays(Twist::AppleCellNeverFreed)),

    // The body and its tail.
    entry("tail-moves-first", "survives a move into the cell of its tail",
        "moving the tail before checking for a collision, or leaving the tail out of that check",
        Plays(Twist::TailMovesFirst)),
    entry("start-unmarked", "passes through its tail while that is still at (1, 1)",
        "not marking the starting cell as body, or marking another cell for it",
        Plays(Twist::StartUnmarked)),
    entry("start-never-freed", "never frees the starting cell",
        "marking (1, 1) and not putting it into the queue, or putting in (0, 0) for it",
        Plays(Twist::StartNeverFreed)),
    entry("short-body-ignored", "does not hit itself while it has 4 cells",
        "a check that skips short snakes or the first few cells, though a snake of 4 can hit its tail",
        Plays(Twist::IgnoresBodyUpTo(4))),
    entry("only-tail-checked", "hits no part of itself but its tail", "a check that ends after one cell of the body",
        Plays(Twist::HitsOnlyTail)),
    entry("tail-follows-heading", "moves the tail in the head's direction", TAIL_WITHOUT_QUEUE,
        Plays(Twist::TailFollowsHeading)),
    entry("tail-finds-neighbour", "takes any body cell next to the tail for the new tail", TAIL_WITHOUT_QUEUE,
        Plays(Twist::TailFindsNeighbour)),
    entry("tail-turns-early", "turns its tail a second too soon", TAIL_WITHOUT_QUEUE,
        Plays(Twist::TailLagsByTime)),
    entry("cell-digits-joined", "takes (1, 11) and (11, 1) for one cell",
        "joining the row and the column into a text with nothing between them",
        Plays(Twist::CellKey(Key::DigitsJoined))),
    entry("cell-row-times-ten", "takes (1, 11) and (2, 1) for one cell", "naming a cell by row × 10 + column",
        Plays(Twist::CellKey(Key::RowTimesTen))),
    entry("new-cell-unset", "fails when it should hit its tail right after a meal",
        "reading the new body cell before setting it",
        Derails(hits_cell_just_grown)),
    entry("frees-unset-pointer", "crashes when there are apples and it eats none",
        "using or freeing a pointer that only eating sets",
        Crashes(|game, course| (!game.apples.is_empty() && course.length == 1).then_some(course.seconds))),

    // The walls.
    entry("walls-too-near", "puts the far walls one cell too near", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Right, Down], -1))),
    entry("walls-too-far", "puts the far walls one cell too far", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Right, Down], 1))),
    entry("right-wall-too-near", "puts the right wall one cell too near", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Right], -1))),
    entry("bottom-wall-too-near", "puts the bottom wall one cell too near", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Down], -1))),
    entry("right-wall-too-far", "puts the right wall one cell too far", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Right], 1))),
    entry("bottom-wall-too-far", "puts the bottom wall one cell too far", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Down], 1))),
    entry("left-wall-too-far", "puts the left wall one cell too far", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Left], 1))),
    entry("top-wall-too-far", "puts the top wall one cell too far", WALL_CHECK,
        Plays(Twist::WallsMoved(&[Up], 1))),
    entry("near-walls-too-far", "lasts a second too long at the top and the left wall",
        "letting the snake into row 0 and column 0",
        Prints(|_, course| course.seconds + u32::from(course.crash.0.row.min(course.crash.0.column) == 0))),
    entry("board-read-before-wall", "crashes when it should hit the right or the bottom wall",
        "reading the board before checking for the wall, or a bound that is one too large",
        Crashes(|game, course| (course.crash.0.row.max(course.crash.0.column) > game.size).then_some(course.seconds))),

    // Counting the seconds.
    entry("fatal-second-uncounted", "does not count the fatal second", "checking the move before counting the second",
        Prints(|_, course| course.seconds - 1)),
    entry("one-second-too-many", "counts one second too many",
        "a clock that starts at 1, or checking a cell only when the head leaves it",
        Prints(|_, course| course.seconds + 1)),
    entry("wall-second-uncounted", "does not count the second in which it hits a wall",
        "checking the wall before counting the second",
        Prints(|_, course| course.seconds - u32::from(course.obstacle == Obstacle::Wall))),
    entry("body-second-uncounted", "does not count the second in which it hits itself",
        "checking the body before counting the second",
        Prints(|_, course| course.seconds - u32::from(course.obstacle == Obstacle::Body))),
    entry("body-hit-seen-late", "notices a second late that it hit itself",
        "checking the old head in place of the new one, or counting that second twice",
        Prints(|_, course| course.seconds + u32::from(course.obstacle == Obstacle::Body))),

    // After the last turn.
    entry("stops-after-last-turn", "stops after the last turn",
        "a loop that ends with the list of turns, though the snake then goes straight on",
        Prints(|game, course| course.seconds.min(game.last_turn_second() + 1))),
    entry("ends-at-last-turn", "prints the last turn's second if the snake outlives it",
        "a loop that ends with the list of turns, though the snake then goes straight on",
        Prints(|game, course| course.seconds.min(game.last_turn_second()))),
    entry("reads-past-turns", "crashes when it outlives the last turn",
        "looking at the next turn when none is left",
        CrashesDuring(|game| game.last_turn_second() + 1)),
    entry("last-turn-repeats", "repeats the last turn in every later second",
        "comparing the time with >=, and keeping a turn that has been made",
        Plays(Twist::LastTurnRepeats)),
    after_last_turn("no-growth-after-last-turn", "stops growing after the last turn", Twist::NeverGrows),
    after_last_turn("meal-sticks-after-last-turn", "never stops growing once it has eaten after the last turn",
        Twist::MealSticks),
    after_last_turn("no-tail-after-last-turn", "stops moving the tail after the last turn", Twist::AlwaysGrows),
    after_last_turn("no-body-after-last-turn", "looks only for the wall after the last turn", Twist::IgnoresBody),
    after_last_turn("tail-first-after-last-turn", "survives a move into the cell of its tail, after the last turn only",
        Twist::TailMovesFirst),
    after_last_turn("far-walls-after-last-turn", "goes one cell into the wall after the last turn",
        Twist::WallsMoved(&Heading::ALL, 1)),

    // Sizes and bounds.
    entry("game-within-board-area", "fails once the game outlasts N² seconds", TIME_LIMIT,
        Derails(|game, course| outlives(course, (game.size * game.size) as u32 + 1))),
    entry("game-within-100-seconds", "fails once the game outlasts 100 seconds", TIME_LIMIT,
        Derails(|_, course| outlives(course, 101))),
    entry("game-within-1000-seconds", "fails once the game outlasts 1,000 seconds", TIME_LIMIT,
        Derails(|_, course| outlives(course, 1001))),
    entry("game-within-9999-seconds", "fails once the game lasts close to 10,000 seconds", TIME_LIMIT,
        Derails(|_, course| outlives(course, 10_000))),
    entry("body-within-100-cells", "fails once the snake is over 100 cells long", BODY_LIMIT,
        Derails(|_, course| (course.length > 100).then_some(course.seconds))),
    entry("body-within-board-side", "fails once the snake is over N cells long", BODY_LIMIT,
        Derails(|game, course| (course.length > game.size as usize).then_some(course.seconds))),
    entry("board-too-small", "crashes when it reaches row or column 100",
        "arrays with no room for them, or for the walls beyond",
        Crashes(touches_line_100)),
    entry("apple-array-too-small", "crashes when K is 100", "an array with room for 99 apples",
        Crashes(|game, _| (game.apples.len() > 99).then_some(0))),
    entry("turn-array-too-small", "crashes when L is 100", "an array with room for 99 turns",
        Crashes(|game, _| (game.turns.len() > 99).then_some(0))),
    entry("time-table-too-small", "crashes when some X is 10,000", "a table of turns with fewer than 10,001 entries",
        Crashes(|game, _| (game.last_turn_second() > 9999).then_some(0))),
    entry("needs-an-apple", "crashes when K is 0", "looking at a first apple that is not there",
        Crashes(|game, _| game.apples.is_empty().then_some(0))),
    entry("needs-two-turns", "crashes when L is 1", "looking at a second turn that is not there",
        Crashes(|game, _| (game.turns.len() < 2).then_some(0))),
];

pub const TIME_LIMIT: &str = "a loop, an array or a recursion with only that much room, though a game can last 10,000 seconds";
pub const BODY_LIMIT: &str = "an array of that size for the body, which can have K + 1 cells";
