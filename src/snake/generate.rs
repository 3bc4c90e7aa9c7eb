//! Makes games by playing them: it steers a snake, and drops apples in its way.
//!
//! Uniformly random games end within seconds, so they never show a long or a curled snake.

use std::collections::{HashSet, VecDeque};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::game::{
    Cell, Game, Heading, MOST_APPLES, MOST_SECONDS, MOST_SIZE, MOST_TURNS, START, Side, Turn,
};

/// A series opens with this many tiny games, so that a common mistake starts out small.
const TINY_GAMES: u64 = 120;

/// How one game is played.
struct Style {
    size: i32,
    apples: usize,
    turns: usize,
    /// The range of seconds between turns, when nothing is in the way.
    legs: (u32, u32),
    /// The chances of an apple on a new cell, of turning the same way again, and of dodging.
    hunger: f64,
    curl: f64,
    caution: f64,
    /// The chance that a turn towards the tail is the last.
    daring: f64,
}

impl Style {
    fn draw(random: &mut ChaCha8Rng, is_tiny: bool) -> Self {
        let mut draw = |ranges: &[(u32, u32)]| {
            let (least, most) = ranges[random.random_range(0..ranges.len() as u32) as usize];
            random.random_range(least..=most)
        };
        let (size, apples, turns) = if is_tiny {
            (
                draw(&[(2, 3), (3, 5)]),
                draw(&[(0, 2), (3, 4)]),
                draw(&[(1, 3), (3, 6)]),
            )
        } else {
            (
                draw(&[(2, 4), (4, 6), (5, 12), (11, 30), (2, 100), (100, 100)]),
                draw(&[(0, 3), (3, 8), (3, 30), (100, 100)]),
                draw(&[(1, 6), (4, 12), (10, 40), (100, 100)]),
            )
        };
        let leg = draw(&[(1, 2), (1, 4), (1, size), (size, size)]);
        let legs = if draw(&[(0, 1)]) == 0 {
            (leg, leg)
        } else {
            (1, leg)
        };
        let mut chance = |chances: &[f64]| chances.choose(random).copied().unwrap_or(1.0);
        Self {
            size: size as i32,
            apples: apples as usize,
            turns: turns as usize,
            legs,
            hunger: chance(&[0.1, 0.5, 0.9, 1.0]),
            curl: chance(&[0.5, 0.8, 1.0]),
            caution: chance(&[0.7, 0.95, 1.0, 1.0]),
            daring: chance(&[0.0, 0.5, 1.0, 1.0]),
        }
    }

    /// Returns the longest game there is: laps of the largest board, with every turn used.
    fn marathon(self) -> Self {
        Self {
            size: MOST_SIZE,
            turns: MOST_TURNS,
            legs: (99, 99),
            curl: 1.0,
            caution: 1.0,
            ..self
        }
    }
}

pub fn generate(seed: u64, index: u64) -> Game {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(index);
    let mut style = Style::draw(&mut random, index < TINY_GAMES);
    if index >= TINY_GAMES && random.random_bool(0.015) {
        style = style.marathon();
    }
    let mut game = Game {
        size: style.size,
        apples: Vec::new(),
        turns: Vec::new(),
    };
    let (visited, seconds) = steer(&mut game, &style, &mut random);
    add_decoys(&mut game, &style, visited, seconds, &mut random);
    game.apples.shuffle(&mut random);
    game
}

/// Plays until the snake dies. Returns the cells that it visited and the fatal second.
fn steer(game: &mut Game, style: &Style, random: &mut ChaCha8Rng) -> (HashSet<Cell>, u32) {
    let mut visited = HashSet::from([START]);
    let mut body = VecDeque::from([START]);
    let (mut heading, mut side) = (Heading::Right, Side::Right);
    let mut next_turn = random.random_range(style.legs.0..=style.legs.1);
    let is_free =
        |body: &VecDeque<Cell>, cell: Cell| cell.is_on_board(style.size) && !body.contains(&cell);
    let (mut second, mut is_steered) = (1, true);
    while is_free(&body, body[0].step(heading)) {
        let head = body[0].step(heading);
        body.push_front(head);
        let (most, hunger) = if is_steered {
            (style.apples, style.hunger)
        } else {
            (MOST_APPLES.min(style.apples + 1), 0.4)
        };
        // An apple on a cell that was crossed before would have been eaten then.
        if visited.insert(head) && game.apples.len() < most && random.random_bool(hunger) {
            game.apples.push(head);
        } else {
            body.pop_back();
        }
        let is_open = |heading| is_free(&body, head.step(heading));
        let must_dodge = !is_open(heading) && random.random_bool(style.caution);
        if is_steered && game.turns.len() < style.turns && (second >= next_turn || must_dodge) {
            if !random.random_bool(style.curl) {
                side = side.opposite();
            }
            // Walls are dodged more keenly than the body, since few games end at the body.
            let hits_wall = !head.step(heading.turned(side)).is_on_board(style.size);
            if !is_open(heading.turned(side))
                && random.random_bool(style.caution * if hits_wall { 1.0 } else { 0.8 })
            {
                side = side.opposite();
            }
            heading = heading.turned(side);
            game.turns.push(Turn { second, side });
            // Code for the time after the last turn is tested only by a last leg that just misses
            // the tail.
            let aims_at_tail = (2..9).any(|distance| {
                body.iter()
                    .rev()
                    .take(distance - 2)
                    .any(|&cell| cell == head.steps(heading, distance as i32))
            });
            is_steered = !(aims_at_tail && random.random_bool(style.daring));
            next_turn = second + random.random_range(style.legs.0..=style.legs.1);
        }
        second += 1;
    }
    (visited, second)
}

/// Adds apples that are never eaten and turns that come too late: a wrong solver may meet them.
fn add_decoys(
    game: &mut Game,
    style: &Style,
    mut taken: HashSet<Cell>,
    seconds: u32,
    random: &mut ChaCha8Rng,
) {
    if random.random_bool(0.5) {
        for _ in 0..2 * style.apples {
            let cell = Cell {
                row: random.random_range(1..=game.size),
                column: random.random_range(1..=game.size),
            };
            if game.apples.len() < style.apples.min(MOST_APPLES) && taken.insert(cell) {
                game.apples.push(cell);
            }
        }
    }
    if game.turns.is_empty() || random.random_bool(0.3) {
        let mut second = seconds - 1;
        while game.turns.len() < style.turns && second < MOST_SECONDS {
            let wait = if random.random_bool(0.03) {
                MOST_SECONDS
            } else {
                random.random_range(1..=3)
            };
            second = MOST_SECONDS.min(second + wait);
            game.turns.push(Turn {
                second,
                side: if random.random_bool(0.5) {
                    Side::Left
                } else {
                    Side::Right
                },
            });
        }
    }
}
