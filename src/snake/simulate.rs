//! Plays a game second by second with a real body, by the rules or with one twist to them.

use std::collections::VecDeque;

use super::board::{APPLE, BODY, Board};
use super::game::{Cell, Game, Heading, START, Side};

/// One way of playing a second wrongly. The catalogue says what each means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twist {
    None,
    /// The wall in this direction, or each wall, is moved outwards by so many cells.
    WallMoved(Option<Heading>, i32),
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
    /// This is the answer.
    pub seconds: u32,
    pub obstacle: Obstacle,
    /// This is the cell that ended the game, and the heading into it.
    pub crash: (Cell, Heading),
    pub length: usize,
    pub turns_made: usize,
}

/// A second that the snake survived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub head: Cell,
    /// This is the heading after this second's turn, if there is one.
    pub heading: Heading,
    pub length: usize,
}

pub fn play(game: &Game) -> Course {
    watch(game, |_| Twist::None, |_| {}).expect("a snake that follows the rules meets a wall")
}

/// Gives every second that the snake survives, from second 0, and the end.
pub fn history(game: &Game) -> (Vec<Moment>, Course) {
    (moments(game, |_| Twist::None), play(game))
}

pub fn moments(game: &Game, twist: impl Fn(bool) -> Twist) -> Vec<Moment> {
    let mut moments = vec![Moment {
        head: START,
        heading: Heading::Right,
        length: 1,
    }];
    watch(game, twist, |moment| moments.push(moment));
    moments
}

/// Plays with the twist that `twist` gives when told whether all turns are made.
/// Gives nothing if the game would never end.
pub fn watch(
    game: &Game,
    twist: impl Fn(bool) -> Twist,
    mut observe: impl FnMut(Moment),
) -> Option<Course> {
    Board::with_empty(|board| {
        game.apples
            .iter()
            .for_each(|&apple| board.set(apple, APPLE, true));
        board.set(START, BODY, twist(false) != Twist::StartUnmarked);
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
        for second in 1..=latest_turn + game.size as u32 + 4 {
            let twist = twist(snake.turns_made == game.turns.len());
            let head = snake.body[0].step(snake.heading);
            if let Some(obstacle) = snake.obstacle(head, twist) {
                let (crash, length) = ((head, snake.heading), snake.body.len());
                return Some(Course {
                    seconds: second,
                    obstacle,
                    crash,
                    length,
                    turns_made: snake.turns_made,
                });
            }
            let ate = snake.advance(head, second, twist);
            snake.turn(second, ate, twist);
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
    fn obstacle(&self, head: Cell, twist: Twist) -> Option<Obstacle> {
        let reach = |wall: Heading| match twist {
            Twist::WallMoved(moved, by) if moved.is_none_or(|moved| moved == wall) => by,
            _ => 0,
        };
        let inside = (1 - reach(Heading::Up)..=self.game.size + reach(Heading::Down))
            .contains(&head.row)
            && (1 - reach(Heading::Left)..=self.game.size + reach(Heading::Right))
                .contains(&head.column);
        let is_tail = || self.body.back() == Some(&head);
        let hits_body = match twist {
            Twist::IgnoresBody => false,
            Twist::IgnoresBodyUpTo(length) if self.body.len() <= length => false,
            Twist::TailMovesFirst if is_tail() => false,
            Twist::HitsOnlyTail => is_tail(),
            Twist::CellKey(key) => self.body.iter().any(|&cell| key.of(cell) == key.of(head)),
            _ => self.board.has(head, BODY),
        };
        if inside {
            hits_body.then_some(Obstacle::Body)
        } else {
            Some(Obstacle::Wall)
        }
    }

    /// Moves into `head`, and says whether an apple was there.
    fn advance(&mut self, head: Cell, second: u32, twist: Twist) -> bool {
        let ate = self.board.has(head, APPLE);
        if ate && twist != Twist::AppleStays {
            self.board.set(head, APPLE, false);
        }
        let grows = match twist {
            Twist::NeverGrows => false,
            Twist::AlwaysGrows => true,
            Twist::MealSticks => {
                self.owed |= ate;
                self.owed
            }
            Twist::GrowsLate => std::mem::replace(&mut self.owed, ate),
            _ => ate,
        };
        self.body.push_front(head);
        if !grows {
            self.free_tail(second, twist);
        }
        self.board
            .set(head, BODY, !(ate && twist == Twist::AppleCellUnmarked));
        ate
    }

    fn free_tail(&mut self, second: u32, twist: Twist) {
        let Some(tail) = self.body.pop_back() else {
            return;
        };
        let freed = match twist {
            Twist::StartNeverFreed if tail == START => return,
            Twist::AppleCellNeverFreed if self.game.apples.contains(&tail) => return,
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
        };
        self.board.set(freed, BODY, false);
    }

    /// Steps the believed tail, and gives the cell that it left.
    fn move_tail(&mut self, heading: Heading) -> Cell {
        let next = self.tail.step(heading);
        std::mem::replace(&mut self.tail, next)
    }

    fn turn(&mut self, second: u32, ate: bool, twist: Twist) {
        let side = match self.game.turns.get(self.turns_made) {
            Some(turn) if turn.second == second => {
                self.turns_made += 1;
                turn.side
            }
            None if twist == Twist::LastTurnRepeats => {
                self.game.turns.last().map_or(Side::Right, |turn| turn.side)
            }
            _ => return,
        };
        self.heading = match twist {
            Twist::MealSkipsTurn if ate => self.heading,
            Twist::AbsoluteDirections if side == Side::Left => Heading::Left,
            Twist::AbsoluteDirections => Heading::Down,
            Twist::LeftAndRightSwapped(heading) if heading == self.heading => {
                self.heading.turned(side.opposite())
            }
            _ => self.heading.turned(side),
        };
    }
}
