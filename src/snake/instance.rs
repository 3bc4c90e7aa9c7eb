//! One game that has been read.

use std::cell::OnceCell;
use std::io;

use regex::bytes::regex;

use super::game::{self, Game, MOST_APPLES, MOST_SECONDS, MOST_SIZE, MOST_TURNS};
use super::mistakes::{self, CANDIDATES};
use super::simulate::Course;
use super::{features, parse, shrink, solve, trace};
use crate::base::content::Content;
use crate::base::styled::Picture;
use crate::problem::roles::{Effect, Fault, Feature, ParsedInput, Prediction};

type Reaches = fn(&Game, &Course) -> bool;

/// The statement's bounds, each with a test of whether a game reaches it.
pub const BOUNDS: &[(&str, Reaches)] = &[
    ("N = 2", |game, _| game.size == 2),
    ("N = 100", |game, _| game.size == MOST_SIZE),
    ("K = 0", |game, _| game.apples.is_empty()),
    ("K = 100", |game, _| game.apples.len() == MOST_APPLES),
    ("L = 1", |game, _| game.turns.len() == 1),
    ("L = 100", |game, _| game.turns.len() == MOST_TURNS),
    ("X = 1", |game, _| {
        game.turns.first().is_some_and(|turn| turn.second == 1)
    }),
    ("X = 10,000", |game, _| {
        game.last_turn_second() == MOST_SECONDS
    }),
    ("answer 2", |_, course| course.seconds == 2),
    ("answer 10,000", |_, course| course.seconds == MOST_SECONDS),
];

pub struct Instance {
    game: Game,
    violation: Option<Fault>,
    course: OnceCell<Course>,
}

/// Reads any game whose meaning is plain, even past the statement's bounds.
pub fn read(input: &[u8]) -> Result<Instance, Fault> {
    let (game, violation) = parse::parse(input)?;
    Ok(Instance {
        violation,
        ..Instance::valid(game)
    })
}

/// Does the same without loading more of a large file than it takes to refuse it.
pub fn read_content(input: &Content) -> io::Result<Result<Instance, Fault>> {
    Ok(read(&input.bytes(parse::LARGEST_INPUT + 1)?))
}

/// Whether an input that cannot be read may still have been meant as a game.
pub fn has_line_like_turn(input: &[u8]) -> bool {
    regex!(r"(?m-u)\d\s?[LD]\b").is_match(input)
}

impl Instance {
    pub(super) fn valid(game: Game) -> Self {
        Self {
            game,
            violation: None,
            course: OnceCell::new(),
        }
    }

    pub fn has_turn(&self) -> bool {
        !self.game.turns.is_empty()
    }

    /// Returns the first of the statement's constraints that the game breaks.
    pub fn violation(&self) -> Option<&Fault> {
        self.violation.as_ref()
    }

    /// Returns valid games that are one step smaller, with the boldest steps first.
    pub fn smaller(&self) -> Vec<Vec<u8>> {
        shrink::smaller(&self.game)
            .iter()
            .map(Game::to_bytes)
            .collect()
    }

    /// Draws the game from start to end.
    pub fn trace(&self) -> Picture {
        trace::whole_game(&self.game)
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        features::of(&self.game)
    }

    pub fn replay(&self) -> serde_json::Value {
        trace::replay(&self.game)
    }

    fn course(&self) -> &Course {
        self.course.get_or_init(|| solve::solve(&self.game))
    }
}

impl ParsedInput for Instance {
    fn input(&self) -> Vec<u8> {
        self.game.to_bytes()
    }

    fn answer(&self) -> Vec<u8> {
        game::printed(self.course().seconds)
    }

    fn reaches(&self, bound: usize) -> bool {
        let (_, is_reached) = BOUNDS[bound];
        is_reached(&self.game, self.course())
    }

    fn predict(&self, mistakes: &[usize]) -> Prediction {
        let deviations: Vec<_> = mistakes
            .iter()
            .map(|&index| CANDIDATES[index].deviation())
            .collect();
        mistakes::predict(&deviations, &self.game, self.course())
    }

    fn turning_point(&self, mistake: usize) -> Option<String> {
        if self.effect(mistake) == Effect::Harmless {
            return None;
        }
        let second = mistakes::first_matters(CANDIDATES[mistake].deviation(), &self.game)?;
        (1..self.course().seconds)
            .contains(&second)
            .then(|| trace::caption(&self.game, second))
    }

    fn ending(&self) -> Picture {
        trace::ending(&self.game)
    }
}
