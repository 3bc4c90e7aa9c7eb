//! Draws a game.

use std::ops::RangeInclusive;

use serde_json::json;

use super::game::{Cell, Game, Heading, Side};
use super::simulate::{Course, Moment, Obstacle, history};
use crate::base::styled::{self, Picture, Span, Tone};
use crate::base::text::phrase::counted;
use crate::base::text::wrap;

/// A larger board is cropped to this many rows and columns round the head.
const VIEW: i32 = 14;
/// The same goes for the end of a game, which shares a screen with its failure.
const SMALL_VIEW: i32 = 10;
/// The words beside that board are wrapped at this width.
const WORDS_WIDTH: usize = 29;
/// In a longer trace, only the first and the last boards are drawn.
const MOST_BOARDS: usize = 24;

const LEGEND: &str = "> v < ^ head   o body   @ apple   # wall   X the fatal move";

struct Replay<'a> {
    game: &'a Game,
    moments: Vec<Moment>,
    course: Course,
    view: i32,
}

/// Draws the start, each meal and turn, and the end. The straight runs between them are folded.
pub fn whole_game(game: &Game) -> Picture {
    let played = Replay::of(game);
    let is_event = |second: &usize| *second == 0 || !played.events(*second).is_empty();
    let seconds: Vec<_> = (0..played.moments.len())
        .filter(is_event)
        .chain([played.moments.len()])
        .collect();
    let heading = format!(
        "{0} × {0} board, {1}, {2}",
        game.size,
        counted(game.apples.len(), "apple"),
        counted(game.turns.len(), "turn")
    );
    let mut picture = vec![
        plain(heading),
        vec![Tone::Faint.span(LEGEND.to_owned())],
        Vec::new(),
    ];
    for (index, &second) in seconds.iter().enumerate() {
        let folded = index
            .checked_sub(1)
            .map_or(0, |before| second - seconds[before] - 1);
        if folded > 0 {
            picture.push(vec![
                Tone::Faint.span(format!("… straight on for {}", counted(folded, "second"))),
            ]);
        }
        picture.push(plain(played.caption(second)));
        if index < MOST_BOARDS / 2 || index + MOST_BOARDS / 2 >= seconds.len() {
            picture.extend(played.board(second));
            picture.push(Vec::new());
        }
    }
    picture.push(plain(format!("answer: {}", played.course.seconds)));
    picture
}

pub fn caption(game: &Game, second: u32) -> String {
    Replay::of(game).caption(second as usize)
}

/// Draws the fatal move, with words to its right.
pub fn ending(game: &Game) -> Picture {
    let played = Replay {
        view: SMALL_VIEW,
        ..Replay::of(game)
    };
    let seconds = played.course.seconds;
    let sentence = format!(
        "It should end in second {seconds}, when the snake {}.",
        played.ending()
    );
    let lines = wrap::folded(&sentence, WORDS_WIDTH);
    let mut words: Picture = lines.into_iter().map(plain).collect();
    for line in ["> head   o body   @ apple", "X the fatal move"] {
        words.push(vec![Tone::Faint.span(line)]);
    }
    let board = played.board(seconds as usize);
    let column = styled::width(&board[0]) + 2;
    styled::side_by_side(board, &words, column)
}

/// Returns the data that `replay.js` draws.
pub fn replay(game: &Game) -> serde_json::Value {
    let played = Replay::of(game);
    let legs = played
        .moments
        .chunk_by(|left, right| left.heading == right.heading);
    json!({
        "size": game.size,
        "legs": legs.map(|leg| [leg[0].heading as usize, leg.len()]).collect::<Vec<_>>(),
        "apples": game.apples.iter().map(|apple| [apple.row, apple.column]).collect::<Vec<_>>(),
        "ending": played.ending(),
    })
}

fn plain(text: String) -> Vec<Span> {
    vec![Tone::Plain.span(text)]
}

impl<'a> Replay<'a> {
    fn of(game: &'a Game) -> Self {
        let (moments, course) = history(game);
        Self {
            game,
            moments,
            course,
            view: VIEW,
        }
    }

    fn events(&self, second: usize) -> Vec<String> {
        let (before, now) = (self.moments[second.saturating_sub(1)], self.moments[second]);
        let meal = (now.length > before.length)
            .then(|| format!("eats an apple and grows to {}", now.length));
        let side = if before.heading.turned(Side::Left) == now.heading {
            "left"
        } else {
            "right"
        };
        let facing = now.heading.name();
        let turn =
            (now.heading != before.heading).then(|| format!("turns {side} to face {facing}"));
        meal.into_iter().chain(turn).collect()
    }

    fn caption(&self, second: usize) -> String {
        let Some(moment) = self.moments.get(second) else {
            return format!("second {second}: {}", self.ending());
        };
        let place = format!(
            "{} {}",
            if second == 0 { "starts at" } else { "moves to" },
            moment.head
        );
        format!(
            "second {second}: {}",
            [vec![place], self.events(second)].concat().join(", ")
        )
    }

    fn ending(&self) -> String {
        let (cell, heading) = self.course.crash;
        match self.course.obstacle {
            Obstacle::Wall => {
                format!("hits the {} wall at {cell}", heading.wall())
            }
            Obstacle::Body
                if self.moments[self.moments.len() - self.course.length].head == cell =>
            {
                format!("hits its own tail at {cell}, which has not moved yet")
            }
            Obstacle::Body => format!("hits its own body at {cell}"),
        }
    }

    fn board(&self, second: usize) -> Picture {
        let past = &self.moments[..self.moments.len().min(second + 1)];
        let now = past[past.len() - 1];
        let crash = (second == self.moments.len()).then_some(self.course.crash.0);
        let (rows, columns) = (self.view(now.head.row), self.view(now.head.column));
        let in_view = |cell: &Cell| rows.contains(&cell.row) && columns.contains(&cell.column);
        let body: Vec<_> = past[past.len() - now.length..]
            .iter()
            .map(|moment| moment.head)
            .filter(in_view)
            .collect();
        let eaten: Vec<_> = past
            .iter()
            .map(|moment| moment.head)
            .filter(in_view)
            .collect();
        let apples: Vec<_> = self
            .game
            .apples
            .iter()
            .filter(|apple| in_view(apple) && !eaten.contains(apple))
            .collect();
        let symbol = |cell: Cell| match cell {
            _ if Some(cell) == crash => (Tone::Alarm, 'X'),
            _ if cell == now.head => (Tone::Subject, arrow(now.heading)),
            _ if body.contains(&cell) => (Tone::Subject, 'o'),
            _ if apples.contains(&&cell) => (Tone::Target, '@'),
            _ if cell.is_on_board(self.game.size) => (Tone::Faint, '.'),
            _ => (Tone::Faint, '#'),
        };
        let draw_row = |row: i32| {
            let label = if (1..=self.game.size).contains(&row) {
                row.to_string()
            } else {
                String::new()
            };
            let cells = columns.clone().map(|column| symbol(Cell { row, column }));
            let cells = cells.map(|(tone, symbol)| tone.span(format!(" {symbol}")));
            std::iter::once(Tone::Faint.span(format!("{label:>5}")))
                .chain(cells)
                .collect()
        };
        let mut picture: Picture = rows.clone().map(draw_row).collect();
        if self.game.size + 2 > self.view {
            let (first, last) = (columns.start().max(&1), columns.end().min(&self.game.size));
            picture.push(vec![Tone::Faint.span(format!(
                "      columns {first} to {last} of {}",
                self.game.size
            ))]);
        }
        picture
    }

    /// Returns the rows or columns to draw round `centre`, walls included.
    fn view(&self, centre: i32) -> RangeInclusive<i32> {
        let first = (centre - self.view / 2)
            .min(self.game.size + 2 - self.view)
            .max(0);
        first..=(first + self.view - 1).min(self.game.size + 1)
    }
}

fn arrow(heading: Heading) -> char {
    ['>', 'v', '<', '^'][heading as usize]
}
