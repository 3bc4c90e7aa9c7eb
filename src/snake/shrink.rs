//! The steps that make a game smaller.
//!
//! Changing one number of a game usually changes all that follows. So most steps edit the snake's
//! path, and derive the turns and the apples from it together.

use std::collections::HashSet;

use super::game::{Cell, Game, Heading, START, Side, Turn};
use super::parse::parse;
use super::simulate::history;
use crate::inputs::ranges::{SHORT_LIST, runs};

pub fn smaller(game: &Game) -> Vec<Game> {
    let path = Path::of(game);
    let mut steps = vec![path.to_game(game.size), packed(game)];
    steps.extend(
        path.with_cuts()
            .flat_map(|path| [path.to_game(0), path.to_game(game.size)]),
    );
    steps.extend(without_lines(game));
    steps.extend(
        path.squeezed(game.size)
            .flat_map(|path| [path.to_game(0), path.to_game(game.size)]),
    );
    steps.extend(with_lower_numbers(game));
    let mut seen = HashSet::new();
    let is_valid = |step: &Game| matches!(parse(&step.to_bytes()), Ok((_, None)));
    steps.retain(|step| weight(step) < weight(game) && is_valid(step) && seen.insert(step.clone()));
    steps
}

/// Returns a game of as many apples and turns, on the smallest board and in the shortest time that
/// hold them.
fn packed(game: &Game) -> Game {
    let size = (game.apples.len().isqrt() as i32 + 1).max(2);
    let cells =
        (1..=game.apples.len() as i32).map(|index| START.shifted(index / size, index % size));
    let turns = (1..)
        .zip(&game.turns)
        .map(|(second, turn)| Turn { second, ..*turn });
    Game {
        size,
        apples: cells.collect(),
        turns: turns.collect(),
    }
}

/// Every step lowers this, so shrinking ends.
fn weight(game: &Game) -> (usize, i32, u64, i64) {
    let times = game.turns.iter().map(|turn| u64::from(turn.second)).sum();
    let places = game
        .apples
        .iter()
        .map(|apple| i64::from(apple.row + apple.column))
        .sum();
    (
        game.apples.len() + game.turns.len(),
        game.size,
        times,
        places,
    )
}

fn without_lines(game: &Game) -> Vec<Game> {
    let mut steps = Vec::new();
    for run in runs(game.turns.len()) {
        steps.push(game.edited(|game| drop(game.turns.drain(run.clone()))));
        // Also without the time that those turns took, as when a whole lap is left out.
        let before = run
            .start
            .checked_sub(1)
            .map_or(0, |index| game.turns[index].second);
        let saved = game.turns[run.end - 1].second - before;
        steps.push(game.edited(|game| {
            game.turns.drain(run.clone());
            game.turns[run.start..]
                .iter_mut()
                .for_each(|turn| turn.second -= saved);
        }));
    }
    steps.extend(
        runs(game.apples.len()).map(|run| game.edited(|game| drop(game.apples.drain(run)))),
    );
    steps
}

fn with_lower_numbers(game: &Game) -> Vec<Game> {
    let mut steps: Vec<_> = [2, game.size / 2, game.size - 1]
        .map(|size| Game {
            size,
            ..game.clone()
        })
        .into();
    for (index, turn) in game.turns.iter().enumerate() {
        let gap = turn.second
            - index
                .checked_sub(1)
                .map_or(0, |before| game.turns[before].second);
        for by in [gap - 1, gap / 2, 1] {
            steps.push(game.edited(|game| {
                game.turns[index..]
                    .iter_mut()
                    .for_each(|turn| turn.second -= by)
            }));
            steps.push(game.edited(|game| game.turns[index].second -= by));
        }
    }
    for index in (0..game.apples.len()).filter(|_| game.apples.len() <= SHORT_LIST) {
        for (down, right) in [(-1, 0), (0, -1)] {
            steps.push(
                game.edited(|game| game.apples[index] = game.apples[index].shifted(down, right)),
            );
        }
    }
    steps
}

/// The moves of a game, the fatal one included, each with whether it ate.
#[derive(Clone)]
struct Path(Vec<(Heading, bool)>);

impl Path {
    fn of(game: &Game) -> Self {
        let (moments, course) = history(game);
        let moves = moments
            .windows(2)
            .map(|pair| (pair[0].heading, pair[1].length > pair[0].length));
        Self(moves.chain([(course.crash.1, false)]).collect())
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().scan(START, |cell, &(heading, _)| {
            *cell = cell.step(heading);
            Some(*cell)
        })
    }

    /// Returns the game that follows this path, on a board of `size` or the smallest that holds it.
    fn to_game(&self, size: i32) -> Game {
        let survived = self.cells().take(self.0.len().saturating_sub(1));
        let size = survived
            .map(|cell| cell.row.max(cell.column))
            .max()
            .unwrap_or(0)
            .max(size)
            .max(2);
        let apples = self
            .cells()
            .zip(&self.0)
            .filter(|(_, (_, ate))| *ate)
            .map(|(cell, _)| cell)
            .collect();
        let turn = |(second, pair): (u32, &[(Heading, bool)])| {
            let side = [Side::Left, Side::Right]
                .into_iter()
                .find(|&side| pair[0].0.turned(side) == pair[1].0)?;
            Some(Turn { second, side })
        };
        let mut turns: Vec<_> = (1..).zip(self.0.windows(2)).filter_map(turn).collect();
        if turns.is_empty() {
            turns.push(Turn {
                second: size as u32,
                side: Side::Right,
            });
        }
        Game {
            size,
            apples,
            turns,
        }
    }

    /// Returns the path without some of its legs: as it is, and with its meals moved to the start.
    fn with_cuts(&self) -> impl Iterator<Item = Self> {
        let legs: Vec<_> = self.0.chunk_by(|left, right| left.0 == right.0).collect();
        let meals = self.0.iter().filter(|(_, ate)| *ate).count();
        let cuts = runs(legs.len()).filter(|run| run.len() < self.0.len());
        let paths: Vec<_> = cuts
            .map(|run| Self([&legs[..run.start], &legs[run.end..]].concat().concat()))
            .collect();
        paths
            .into_iter()
            .filter(|path| !path.0.is_empty())
            .flat_map(move |path| {
                let path = path.facing_right();
                [path.fed_first(meals.min(3)), path.fed_first(meals), path]
            })
    }

    /// Returns the same shape, rotated to start to the right and mirrored to turn down first.
    fn facing_right(mut self) -> Self {
        let first = self.0[0].0 as usize;
        let mut turned = self.0.iter().map(|step| (step.0 as usize + 4 - first) % 4);
        let is_mirrored = turned.find(|&turned| turned != 0) == Some(Heading::Up as usize);
        for (heading, _) in &mut self.0 {
            let turned = (*heading as usize + 4 - first) % 4;
            *heading = Heading::ALL[if is_mirrored {
                (4 - turned) % 4
            } else {
                turned
            }];
        }
        self
    }

    /// Returns the same moves, eating in the first `meals` seconds.
    fn fed_first(&self, meals: usize) -> Self {
        let meals = meals.min(self.0.len() - 1);
        Self(
            self.0
                .iter()
                .enumerate()
                .map(|(index, step)| (step.0, index < meals))
                .collect(),
        )
    }

    /// Returns the path with a band of rows, of columns or of both taken out of the board.
    fn squeezed(&self, size: i32) -> impl Iterator<Item = Self> {
        let bands = runs(size as usize - 1).map(|run| run.start as i32 + 2..run.end as i32 + 2);
        bands.flat_map(move |band| {
            [(true, true), (true, false), (false, true)].map(|(rows, columns)| {
                let crosses_band = |cell: Cell, heading| match heading {
                    Heading::Right => columns && band.contains(&cell.column),
                    Heading::Left => columns && band.contains(&(cell.column + 1)),
                    Heading::Down => rows && band.contains(&cell.row),
                    Heading::Up => rows && band.contains(&(cell.row + 1)),
                };
                let kept = self
                    .cells()
                    .zip(&self.0)
                    .filter(|&(cell, step)| !crosses_band(cell, step.0));
                Self(kept.map(|(_, &step)| step).collect())
            })
        })
    }
}
