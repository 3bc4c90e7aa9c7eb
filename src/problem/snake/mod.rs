//! Snake, problem 3190 of Baekjoon Online Judge. `docs/snake.md` has the rules.

mod board;
mod game;
mod generate;
mod mistakes;
mod parse;
mod post;
mod shrink;
mod simulate;
mod solve;
mod trace;

use std::cell::OnceCell;

use game::{Game, MOST_APPLES, MOST_SECONDS, MOST_SIZE, MOST_TURNS};
use mistakes::CATALOGUE;
use simulate::Course;

use super::{Effect, Fault, Instance, Mistake, Posted, Problem};
use crate::picture::Picture;

type Reaches = fn(&Game, &Course) -> bool;

const BOUNDS: &[(&str, Reaches)] = &[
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

pub struct Snake;

impl Problem for Snake {
    fn name(&self) -> &'static str {
        "Snake"
    }

    fn largest_input(&self) -> usize {
        parse::LARGEST_INPUT
    }

    fn read(&self, input: &[u8]) -> Result<Box<dyn Instance>, Fault> {
        let (game, violation) = parse::parse(input)?;
        Ok(Box::new(Parsed {
            game,
            violation,
            course: OnceCell::new(),
        }))
    }

    fn generate(&self, seed: u64, index: u64) -> Vec<u8> {
        generate::generate(seed, index).to_bytes()
    }

    fn mistakes(&self) -> Vec<Mistake> {
        CATALOGUE.iter().map(|entry| entry.mistake).collect()
    }

    fn bounds(&self) -> Vec<&'static str> {
        BOUNDS.iter().map(|&(name, _)| name).collect()
    }

    fn find_in_post(&self, post: &str) -> Vec<Posted> {
        post::find_games(post)
    }

    fn corpus(&self) -> &'static [(&'static str, &'static [u8])] {
        include!(concat!(env!("OUT_DIR"), "/corpus.rs"))
    }

    fn replay_script(&self) -> &'static str {
        include_str!("replay.js")
    }
}

struct Parsed {
    game: Game,
    violation: Option<Fault>,
    course: OnceCell<Course>,
}

impl Parsed {
    fn course(&self) -> &Course {
        self.course.get_or_init(|| solve::solve(&self.game))
    }
}

impl Instance for Parsed {
    fn answer(&self) -> Vec<u8> {
        game::printed(self.course().seconds)
    }

    fn violation(&self) -> Option<&Fault> {
        self.violation.as_ref()
    }

    fn tidy(&self) -> Vec<u8> {
        self.game.to_bytes()
    }

    fn reaches(&self, bound: usize) -> bool {
        BOUNDS[bound].1(&self.game, self.course())
    }

    fn effect(&self, mistake: usize) -> Effect {
        CATALOGUE[mistake]
            .variation
            .effect(&self.game, self.course())
    }

    fn smaller(&self) -> Vec<Vec<u8>> {
        shrink::smaller(&self.game)
            .iter()
            .map(Game::to_bytes)
            .collect()
    }

    fn trace(&self) -> Picture {
        trace::whole_game(&self.game)
    }

    fn turning_point(&self, mistake: usize) -> Picture {
        trace::one_second(
            &self.game,
            CATALOGUE[mistake].variation.first_matters(&self.game),
        )
    }

    fn replay(&self) -> serde_json::Value {
        trace::replay(&self.game)
    }
}

#[cfg(test)]
mod tests;
