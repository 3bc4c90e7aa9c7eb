//! All that a diagnosis tries: the catalogue, its variations, and limits whose number is fitted.

use std::sync::LazyLock;

use super::catalogue::{BODY_LIMIT, CATALOGUE, Entry, TIME_LIMIT, entry};
use super::variation::Variation::{self, Crashes, Derails, Limits, Misreads};
use super::variation::{Deviation, Phase};
use super::workings::winds_out;
use crate::problem::roles::Mistake;
use crate::snake::game::Game;
use crate::snake::simulate::Course;

const PYTHON_HEADING: &str =
    "an index of the heading that is not taken modulo 4, which Python forgives from -4 to 3";

/// `validate` does not ask for these, since the games that expose the known mistakes expose them too.
#[rustfmt::skip]
const RELATIVES: &[Entry] = &[
    entry("only-first-turn", "makes only the first turn", "an index of the next turn that stays or stops at 1",
        Misreads(|game| game.turns.truncate(1))),
    entry("no-walls-above-or-left", "fails when it should hit the top or the left wall",
        "a check of the walls that leaves those two out, or an index of -1 that wraps round",
        Derails(|_, course| (course.crash.0.row.min(course.crash.0.column) == 0).then_some(course.seconds))),
    entry("heading-unwrapped", "crashes once its turns add up to four right or five left", PYTHON_HEADING,
        Crashes(|game, course| winds_out(game, course, [|at| at + 1, |at| at - 1], -4..=3))),
    entry("heading-unwrapped-left", "crashes after too many left turns in a row", PYTHON_HEADING,
        Crashes(|game, course| winds_out(game, course, [|at| (at + 1).rem_euclid(4), |at| at - 1], -4..=3))),
    entry("heading-unwrapped-below", "crashes once it has made five more left turns than right ones", PYTHON_HEADING,
        Crashes(|game, course| winds_out(game, course, [|at| (at + 1) % 4, |at| at - 1], -4..=3))),
];

/// In a behaviour, `{}` stands for the number that is fitted.
#[rustfmt::skip]
const LIMITS: &[Entry] = &[
    entry("game-too-long", "fails once the game outlasts {} seconds", TIME_LIMIT,
        Limits(|_, course| course.seconds.into())),
    entry("game-past-board-area", "fails once the game outlasts N² + {} seconds", TIME_LIMIT,
        Limits(|game, course| beyond(course, game.size.pow(2)))),
    entry("game-past-board-side", "fails once the game outlasts N + {} seconds", TIME_LIMIT,
        Limits(|game, course| beyond(course, game.size))),
    entry("game-past-walled-area", "fails once the game outlasts (N + 1)² + {} seconds", TIME_LIMIT,
        Limits(|game, course| beyond(course, (game.size + 1).pow(2)))),
    entry("game-past-areas", "fails once the game outlasts {} × N² seconds", TIME_LIMIT,
        Limits(|game, course| times(course, game.size.pow(2)))),
    entry("game-past-sides", "fails once the game outlasts {} × N seconds", TIME_LIMIT,
        Limits(|game, course| times(course, game.size))),
    entry("last-leg-too-long", "fails once the game outlasts the last turn by over {} seconds", TIME_LIMIT,
        Limits(last_leg)),
    entry("last-leg-past-board-side", "fails once the game outlasts the last turn by over N + {} seconds", TIME_LIMIT,
        Limits(|game, course| last_leg(game, course) - i64::from(game.size))),
    entry("body-too-long", "fails once the snake is over {} cells long", BODY_LIMIT,
        Limits(|_, course| course.length as i64)),
    entry("board-too-large", "fails once N is over {}", "arrays that are too small for the board and its walls",
        Limits(|game, _| game.size.into())),
    entry("too-many-apples", "fails once K is over {}", "an array with room for only so many apples",
        Limits(|game, _| game.apples.len() as i64)),
    entry("too-many-turns", "fails once L is over {}", "an array with room for only so many turns",
        Limits(|game, _| game.turns.len() as i64)),
    entry("turn-too-late", "fails once some X is over {}", "a table of turns with only so many entries",
        Limits(|game, _| game.last_turn_second().into())),
    entry("turn-past-board-area", "fails once some X is over N² + {}", "a table of turns with only so many entries",
        Limits(|game, _| i64::from(game.last_turn_second()) - i64::from(game.size.pow(2)))),
];

fn beyond(course: &Course, seconds: i32) -> i64 {
    i64::from(course.seconds) - i64::from(seconds)
}

fn times(course: &Course, seconds: i32) -> i64 {
    course.seconds.div_ceil(seconds.max(1) as u32).into()
}

fn last_leg(game: &Game, course: &Course) -> i64 {
    i64::from(course.seconds) - i64::from(game.last_turn_second())
}

pub struct Candidate {
    entry: &'static Entry,
    phase: Phase,
}

/// The catalogue comes first, and the plainer of two candidates before the other.
pub static CANDIDATES: LazyLock<Vec<Candidate>> = LazyLock::new(|| {
    let mut candidates = Vec::new();
    for entries in [[CATALOGUE, RELATIVES], [LIMITS, &[]]] {
        let entries = || entries.into_iter().flatten();
        candidates.extend(entries().map(|entry| Candidate {
            entry,
            phase: entry.deviation.phase,
        }));
        for phase in [Phase::AfterLastTurn, Phase::BeforeLastTurn] {
            let divisible = entries().filter(|entry| has_phases(entry.deviation));
            candidates.extend(divisible.map(|entry| Candidate { entry, phase }));
        }
    }
    candidates
});

fn has_phases(deviation: Deviation) -> bool {
    deviation.phase == Phase::Always
        && !matches!(
            deviation.variation,
            Misreads(_) | Variation::CrashesDuring(_)
        )
}

impl Candidate {
    pub fn deviation(&self) -> Deviation {
        Deviation {
            phase: self.phase,
            ..self.entry.deviation
        }
    }

    pub fn describe(&self, room: &str) -> Mistake {
        let (suffix, time) = match self.phase {
            phase if phase == self.entry.deviation.phase => ("", ""),
            Phase::BeforeLastTurn => ("-before-last-turn", ", but only up to the last turn"),
            _ => ("-after-last-turn", ", but only after the last turn"),
        };
        let behaviour = self.entry.behaviour.replace("{}", room);
        Mistake {
            name: format!("{}{suffix}", self.entry.name),
            behaviour: behaviour.replace(" + 0 ", " ").replace("+ -", "- ") + time,
            causes: self.entry.causes,
        }
    }
}
