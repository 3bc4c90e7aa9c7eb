//! Plays a game second by second with a real body, by the rules or with twists to them.

use std::collections::VecDeque;

use super::board::{APPLE, BODY, Board};
use super::game::{Cell, Game, Heading, START, Side};

/// One way of playing a second wrongly. The catalogue says what each means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twist {
    None,
    /// The walls in these directions are moved outwards by this many cells.
    WallsMoved(&'static [Heading], i32),
    IgnoresBody,
    IgnoresBodyUpTo(usize),
    HitsOnlyTail,
    TailMovesFirst,
    StartUnmarked,
    StartNeverFreed,
    AppleCellUnmarked,
    AppleCellNeverFreed,
    AppleStays,
    NeverGrows,
    AlwaysGrows,
    GrowsLate,
    MealSticks,
    TailFollowsHeading,
    TailFindsNeighbour,
    TailLagsByTime,
    MealSkipsTurn,
    AbsoluteDirections,
    LeftAndRightSwapped(Heading),
    LastTurnRepeats,
    /// Cells with the same key count as one when the body is searched.
    CellKey(Key),
}

/// A solver has two mistakes at most.
pub type Twists = [Twist; 2];

pub const BY_THE_RULES: Twists = [Twist::None; 2];

/// A way to squeeze a cell into one value that loses something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    DigitsJoined,
    RowTimesTen,
}

impl Key {
    fn of(self, cell: Cell) -> i32 {
        let width = if self == Self::DigitsJoined {
            cell.column.max(1).ilog10() + 1
        } else {
            1
        };
        cell.row * 10_i32.pow(width) + cell.column
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Wall,
    Body,
}

/// How a game went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    /// The answer.
    pub seconds: u32,
    pub obstacle: Obstacle,
    /// The cell that ended the game, and the heading into it.
    pub crash: (Cell, Heading),
    pub length: usize,
    pub turns_made: usize,
}

/// A second that the snake survived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub head: Cell,
    /// The heading after this second's turn, if there is one.
    pub heading: Heading,
    pub length: usize,
}

pub fn play(game: &Game) -> Course {
    watch(game, |_| BY_THE_RULES, |_| {}).expect("a snake that follows the rules meets a wall")
}

/// Returns every second that the snake survives, from second 0, and the end.
pub fn history(game: &Game) -> (Vec<Moment>, Course) {
    (moments(game, |_| BY_THE_RULES), play(game))
}

pub fn moments(game: &Game, twists: impl Fn(bool) -> Twists) -> Vec<Moment> {
    let mut moments = vec![Moment {
        head: START,
        heading: Heading::Right,
        length: 1,
    }];
    watch(game, twists, |moment| moments.push(moment));
    moments
}

/// Plays with the twists that `twists` gives when told whether all turns are made. Returns `None`
/// if the game would never end.
pub fn watch(
    game: &Game,
    twists: impl Fn(bool) -> Twists,
    mut observe: impl FnMut(Moment),
) -> Option<Course> {
    Board::with_empty(|board| {
        game.apples
            .iter()
            .for_each(|&apple| board.set(apple, APPLE, true));
        board.set(START, BODY, !twists(false).contains(&Twist::StartUnmarked));
        let mut body = VecDeque::with_capacity(game.apples.len() + 2);
        body.push_back(START);
        let mut snake = Snake {
            game,
            board,
            body,
            heading: Heading::Right,
            turns_made: 0,
            owed: false,
            tail: START,
        };
        let latest_turn = game.turns.iter().map(|turn| turn.second).max().unwrap_or(0);
        for second in 1..=latest_turn + game.size.max(0) as u32 + 4 {
            let twists = twists(snake.turns_made == game.turns.len());
            let head = snake.body[0].step(snake.heading);
            if let Some(obstacle) = snake.obstacle(head, twists) {
                let (crash, length) = ((head, snake.heading), snake.body.len());
                return Some(Course {
                    seconds: second,
                    obstacle,
                    crash,
                    length,
                    turns_made: snake.turns_made,
                });
            }
            let ate = snake.advance(head, second, twists);
            snake.turn(second, ate, twists);
            observe(Moment {
                head,
                heading: snake.heading,
                length: snake.body.len(),
            });
        }
        None
    })
}

struct Snake<'a> {
    game: &'a Game,
    board: &'a mut Board,
    /// The head comes first.
    body: VecDeque<Cell>,
    heading: Heading,
    turns_made: usize,
    /// For the twists that grow at the wrong time, this says whether an earlier meal still counts.
    owed: bool,
    /// The twists that track the tail without a queue believe that it is here.
    tail: Cell,
}

impl Snake<'_> {
    fn obstacle(&self, head: Cell, twists: Twists) -> Option<Obstacle> {
        let reach = |wall: Heading| -> i32 {
            let shift = |twist| match twist {
                Twist::WallsMoved(walls, by) if walls.contains(&wall) => by,
                _ => 0,
            };
            twists.into_iter().map(shift).sum()
        };
        let inside = (1 - reach(Heading::Up)..=self.game.size + reach(Heading::Down))
            .contains(&head.row)
            && (1 - reach(Heading::Left)..=self.game.size + reach(Heading::Right))
                .contains(&head.column);
        let is_tail = || self.body.back() == Some(&head);
        let overlooks = |twist| match twist {
            Twist::IgnoresBody => true,
            Twist::IgnoresBodyUpTo(length) => self.body.len() <= length,
            Twist::TailMovesFirst => is_tail(),
            Twist::HitsOnlyTail => !is_tail(),
            _ => false,
        };
        let imagines = |twist| match twist {
            Twist::CellKey(key) => self.body.iter().any(|&cell| key.of(cell) == key.of(head)),
            _ => false,
        };
        let hits_body = (self.board.has(head, BODY) || twists.into_iter().any(imagines))
            && !twists.into_iter().any(overlooks);
        if inside {
            hits_body.then_some(Obstacle::Body)
        } else {
            Some(Obstacle::Wall)
        }
    }

    /// Moves into `head`, and returns whether an apple was there.
    fn advance(&mut self, head: Cell, second: u32, twists: Twists) -> bool {
        let ate = self.board.has(head, APPLE);
        if ate && !twists.contains(&Twist::AppleStays) {
            self.board.set(head, APPLE, false);
        }
        let mut grows = ate;
        for twist in twists {
            grows = match twist {
                Twist::NeverGrows => false,
                Twist::AlwaysGrows => true,
                Twist::MealSticks => {
                    self.owed |= ate;
                    self.owed
                }
                Twist::GrowsLate => std::mem::replace(&mut self.owed, ate),
                _ => grows,
            };
        }
        self.body.push_front(head);
        if !grows && let Some(tail) = self.body.pop_back() {
            let freed = twists
                .into_iter()
                .try_fold(tail, |tail, twist| self.cell_to_free(tail, second, twist));
            freed.inspect(|&cell| self.board.set(cell, BODY, false));
        }
        let is_unmarked = ate && twists.contains(&Twist::AppleCellUnmarked);
        self.board.set(head, BODY, !is_unmarked);
        ate
    }

    fn cell_to_free(&mut self, tail: Cell, second: u32, twist: Twist) -> Option<Cell> {
        Some(match twist {
            Twist::StartNeverFreed if tail == START => return None,
            Twist::AppleCellNeverFreed if self.game.apples.contains(&tail) => return None,
            Twist::TailFollowsHeading => self.move_tail(self.heading),
            Twist::TailFindsNeighbour => {
                let leads_on = |heading: &Heading| self.board.has(self.tail.step(*heading), BODY);
                self.move_tail(
                    Heading::ALL
                        .into_iter()
                        .find(leads_on)
                        .unwrap_or(self.heading),
                )
            }
            Twist::TailLagsByTime => {
                // The tail has made `second - length` moves; this replays one turn too soon.
                let moves = second + 1 - self.body.len() as u32;
                let passed = self
                    .game
                    .turns
                    .iter()
                    .take_while(|turn| turn.second <= moves.min(second - 1));
                self.move_tail(
                    passed.fold(Heading::Right, |heading, turn| heading.turned(turn.side)),
                )
            }
            _ => tail,
        })
    }

    /// Steps the believed tail, and returns the cell that it left.
    fn move_tail(&mut self, heading: Heading) -> Cell {
        let next = self.tail.step(heading);
        std::mem::replace(&mut self.tail, next)
    }

    fn turn(&mut self, second: u32, ate: bool, twists: Twists) {
        let side = match self.game.turns.get(self.turns_made) {
            Some(turn) if turn.second == second => {
                self.turns_made += 1;
                turn.side
            }
            None if twists.contains(&Twist::LastTurnRepeats) => {
                self.game.turns.last().map_or(Side::Right, |turn| turn.side)
            }
            _ => return,
        };
        let heading = self.heading;
        let twisted = |twist| match twist {
            Twist::MealSkipsTurn if ate => Some(heading),
            Twist::AbsoluteDirections if side == Side::Left => Some(Heading::Left),
            Twist::AbsoluteDirections => Some(Heading::Down),
            Twist::LeftAndRightSwapped(when) if when == heading => {
                Some(heading.turned(side.opposite()))
            }
            _ => None,
        };
        self.heading = twists
            .into_iter()
            .find_map(twisted)
            .unwrap_or(heading.turned(side));
    }
}
