//! A game's input, and the geometry of the board.

/// The statement's bounds.
pub const MOST_SIZE: i32 = 100;
pub const MOST_APPLES: usize = 100;
pub const MOST_TURNS: usize = 100;
pub const MOST_SECONDS: u32 = 10_000;

pub const START: Cell = Cell { row: 1, column: 1 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub row: i32,
    pub column: i32,
}

impl Cell {
    pub fn step(self, heading: Heading) -> Self {
        self.steps(heading, 1)
    }

    pub fn steps(self, heading: Heading, count: i32) -> Self {
        let (down, right) = [(0, 1), (1, 0), (0, -1), (-1, 0)][heading as usize];
        self.shifted(down * count, right * count)
    }

    pub fn shifted(self, down: i32, right: i32) -> Self {
        Self {
            row: self.row + down,
            column: self.column + right,
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            row: self.column,
            column: self.row,
        }
    }

    pub fn is_on_board(self, size: i32) -> bool {
        (1..=size).contains(&self.row) && (1..=size).contains(&self.column)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "({}, {})", self.row, self.column)
    }
}

/// The headings are in clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Right,
    Down,
    Left,
    Up,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    pub fn name(self) -> &'static str {
        ["right", "down", "left", "up"][self as usize]
    }

    /// Names the wall that lies this way.
    pub fn wall(self) -> &'static str {
        ["right", "bottom", "left", "top"][self as usize]
    }

    pub fn turned(self, side: Side) -> Self {
        Self::ALL[(self as usize + if side == Side::Right { 1 } else { 3 }) % 4]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Left {
            Self::Right
        } else {
            Self::Left
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub second: u32,
    pub side: Side,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    pub size: i32,
    pub apples: Vec<Cell>,
    pub turns: Vec<Turn>,
}

impl Game {
    pub fn last_turn_second(&self) -> u32 {
        self.turns.last().map_or(0, |turn| turn.second)
    }

    pub fn edited(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut game = self.clone();
        edit(&mut game);
        game
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(12 + 8 * (self.apples.len() + self.turns.len()));
        push_number(&mut text, self.size as u32, b"\n");
        push_number(&mut text, self.apples.len() as u32, b"\n");
        for apple in &self.apples {
            push_number(&mut text, apple.row as u32, b" ");
            push_number(&mut text, apple.column as u32, b"\n");
        }
        push_number(&mut text, self.turns.len() as u32, b"\n");
        for turn in &self.turns {
            push_number(
                &mut text,
                turn.second,
                if turn.side == Side::Left {
                    b" L\n"
                } else {
                    b" D\n"
                },
            );
        }
        text
    }
}

/// Returns an answer as a solution prints it.
pub fn printed(seconds: u32) -> Vec<u8> {
    let mut text = Vec::new();
    push_number(&mut text, seconds, b"\n");
    text
}

fn push_number(text: &mut Vec<u8>, number: u32, ending: &[u8]) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    text.extend_from_slice(ending);
}
