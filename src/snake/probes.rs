//! The games on which a diagnosis is tested.

use super::game::{Game, MOST_SIZE, Side, Turn};
use super::{bundle, generate, parse};

const GENERATED: u64 = 700;
/// Programs cap a game at round numbers, and few generated games end near the larger ones.
const ROUND_LENGTHS: [u32; 22] = [
    200, 250, 300, 400, 500, 600, 700, 800, 900, 1000, 1024, 1500, 2000, 2500, 3000, 4000, 5000,
    6000, 7000, 7500, 8000, 9000,
];

pub fn games() -> Vec<Game> {
    let files = bundle::corpus().iter();
    let inputs = files.filter(|file| file.path.ends_with(".in"));
    let bundled = inputs.flat_map(|file| parse::parse(file.content));
    let mut games: Vec<_> = bundled.map(|(game, _)| game).collect();
    games.extend((0..GENERATED).map(|index| generate::generate(0, index)));
    for length in ROUND_LENGTHS {
        games.extend([length - 2, length + 2].map(lasting));
    }
    games
}

/// The snake runs along the walls, and at last turns into one.
fn lasting(seconds: u32) -> Game {
    let leg = MOST_SIZE as u32 - 1;
    let corners = (leg..seconds - 1).step_by(leg as usize);
    let turns = corners
        .map(|second| (second, Side::Right))
        .chain([(seconds - 1, Side::Left)]);
    Game {
        size: MOST_SIZE,
        apples: Vec::new(),
        turns: turns.map(|(second, side)| Turn { second, side }).collect(),
    }
}
