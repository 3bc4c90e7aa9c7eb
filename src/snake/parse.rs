//! Reads a game as people paste and save it, and refuses what is ambiguous.

use bstr::ByteSlice;

use super::board::{APPLE, Board};
use super::game::{
    Cell, Game, MOST_APPLES, MOST_SECONDS, MOST_SIZE, MOST_TURNS, START, Side, Turn,
};
use crate::base::content;
use crate::base::text::line_ends::END_MARK;
use crate::base::text::phrase::{self, grouped};
use crate::base::text::{escape, tokens};
use crate::problem::roles::Fault;

pub const LARGEST_INPUT: usize = 4 << 20;

/// The solver takes this many times the statement's bounds.
const LEEWAY: u32 = 100;

/// Returns the game, and the first of the statement's bounds that it breaks without becoming ambiguous.
pub fn parse(input: &[u8]) -> Result<(Game, Option<Fault>), Fault> {
    if input.len() > LARGEST_INPUT {
        let message = format!(
            "the file is over the solver's limit of {}",
            phrase::mebibytes(LARGEST_INPUT as u64)
        );
        return Err(Fault {
            line: 1,
            column: 1,
            message,
        });
    }
    let text = content::without_bom(input);
    let marks = text.iter().rev().take_while(|&&byte| byte == END_MARK);
    let mut parser = Parser {
        text: &text[..text.len() - marks.count()],
        at: 0,
        violation: None,
    };
    let size = parser.count("the board's size N", "", 2, MOST_SIZE as u32)?;
    if size.value == 0 {
        return Err(parser.fault(size.field, "N must be at least 2"));
    }
    let apples = parser.apples(size.value as i32)?;
    let turns = parser.turns(apples.len())?;
    Ok((
        Game {
            size: size.value as i32,
            apples,
            turns,
        },
        parser.violation,
    ))
}

/// A range of the text.
#[derive(Clone, Copy, Default)]
struct Field {
    start: usize,
    end: usize,
}

#[derive(Clone, Copy)]
struct Number {
    field: Field,
    value: u32,
}

/// A line that is not blank.
struct Line {
    fields: [Field; 2],
    count: usize,
    whole: Field,
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    violation: Option<Fault>,
}

impl Parser<'_> {
    fn apples(&mut self, size: i32) -> Result<Vec<Cell>, Fault> {
        let count = self
            .count("the number of apples K", "", 0, MOST_APPLES as u32)?
            .value;
        let mut apples = Vec::with_capacity(MOST_APPLES.min(count as usize));
        Board::with_empty(|board| {
            for index in 1..=count {
                let line = self.line(2, || {
                    format!("apple {index} of K = {count}, as `row column`")
                })?;
                let (row, column) = (
                    self.number(line.fields[0], "a row")?,
                    self.number(line.fields[1], "a column")?,
                );
                if let Some(off) = [row, column]
                    .iter()
                    .find(|number| !(1..=size as u32).contains(&number.value))
                {
                    let rule = format!(
                        "the apple is off the board; rows and columns count from 1 to N = {size}"
                    );
                    return Err(self.fault(
                        Field {
                            start: off.field.start,
                            end: line.whole.end,
                        },
                        &rule,
                    ));
                }
                let apple = Cell {
                    row: row.value as i32,
                    column: column.value as i32,
                };
                if apple == START {
                    return Err(self.fault(
                        line.whole,
                        "no apple may be at (1, 1), where the snake starts",
                    ));
                }
                if board.has(apple, APPLE) {
                    self.violate(line.whole, || {
                        "apples must be distinct, and this one is listed twice".to_owned()
                    });
                }
                board.set(apple, APPLE, true);
                apples.push(apple);
            }
            Ok(apples)
        })
    }

    fn turns(&mut self, apples: usize) -> Result<Vec<Turn>, Fault> {
        let context = if apples == 0 {
            ", since K = 0"
        } else {
            ", after the K apples"
        };
        let count = self
            .count("the number of turns L", context, 1, MOST_TURNS as u32)?
            .value;
        let mut turns: Vec<Turn> = Vec::with_capacity(MOST_TURNS.min(count as usize));
        for index in 1..=count {
            let line = self.line(2, || format!("turn {index} of L = {count}, as `X C`"))?;
            let second = self.number(line.fields[0], "the second X")?;
            if second.value == 0 {
                return Err(self.fault(second.field, "X must be at least 1"));
            }
            if let Some(previous) = turns
                .last()
                .filter(|previous| previous.second >= second.value)
            {
                let rule = format!(
                    "X must be increasing, and the turn before is at {}",
                    previous.second
                );
                return Err(self.fault(second.field, &rule));
            }
            self.bound(second, "X", 1, MOST_SECONDS)?;
            let side = match self.bytes(line.fields[1]) {
                b"L" | b"l" => Side::Left,
                b"D" | b"d" => Side::Right,
                _ => return Err(self.fault(line.fields[1], "C must be L (left) or D (right)")),
            };
            turns.push(Turn {
                second: second.value,
                side,
            });
        }
        match self.next_line() {
            Some(line) => Err(self.fault(
                line.whole,
                &format!("text is left over after the L = {count} turns"),
            )),
            None => Ok(turns),
        }
    }

    /// Reads a line that holds one number. `name` ends in its symbol.
    fn count(&mut self, name: &str, context: &str, least: u32, most: u32) -> Result<Number, Fault> {
        let line = self.line(1, || format!("{name} alone on its line{context}"))?;
        let number = self.number(line.fields[0], name)?;
        self.bound(number, &name[name.len() - 1..], least, most)?;
        Ok(number)
    }

    fn bound(&mut self, number: Number, symbol: &str, least: u32, most: u32) -> Result<(), Fault> {
        if (least..=most).contains(&number.value) {
            return Ok(());
        }
        let rule = || format!("{symbol} must be from {least} to {}", grouped(most));
        if number.value > most * LEEWAY {
            let rule = format!(
                "{}, and the solver's own limit is {}",
                rule(),
                grouped(most * LEEWAY)
            );
            return Err(self.fault(number.field, &rule));
        }
        self.violate(number.field, rule);
        Ok(())
    }

    #[inline]
    fn number(&self, field: Field, name: &str) -> Result<Number, Fault> {
        let mut value = 0_u32;
        for &byte in self.bytes(field) {
            if !byte.is_ascii_digit() {
                return Err(self.fault(field, &format!("expected {name}, in digits alone")));
            }
            value = value
                .saturating_mul(10)
                .saturating_add(u32::from(byte - b'0'));
        }
        Ok(Number { field, value })
    }

    #[inline]
    fn line(&mut self, fields: usize, wanted: impl Fn() -> String) -> Result<Line, Fault> {
        match self.next_line() {
            Some(line) if line.count == fields => Ok(line),
            Some(line) => Err(self.fault(line.whole, &format!("expected {}", wanted()))),
            None => Err(self.fault_at(
                self.text.len(),
                format!("the input ends too soon; expected {}", wanted()),
            )),
        }
    }

    #[inline(always)]
    fn next_line(&mut self) -> Option<Line> {
        let (text, mut at) = (self.text, self.at);
        let mut line = Line {
            fields: Default::default(),
            count: 0,
            whole: Field::default(),
        };
        while text
            .get(at)
            .is_some_and(|byte| line.count == 0 || !matches!(byte, b'\n' | b'\r'))
        {
            let start = at;
            while let Some(length) =
                character(text, at).and_then(|(length, is_blank)| (!is_blank).then_some(length))
            {
                at += length;
            }
            if at == start {
                at += character(text, at).map_or(1, |(length, _)| length);
                continue;
            }
            if let Some(field) = line.fields.get_mut(line.count) {
                *field = Field { start, end: at };
            }
            line.count += 1;
            line.whole = Field {
                start: line.fields[0].start,
                end: at,
            };
        }
        self.at = at;
        (line.count > 0).then_some(line)
    }

    fn bytes(&self, field: Field) -> &[u8] {
        &self.text[field.start..field.end]
    }

    fn violate(&mut self, field: Field, rule: impl FnOnce() -> String) {
        if self.violation.is_none() {
            self.violation = Some(self.fault(field, &rule()));
        }
    }

    #[cold]
    fn fault(&self, field: Field, rule: &str) -> Fault {
        let found = self.bytes(field);
        let cause = if found.contains(&0) {
            " (if the file is UTF-16, save it as UTF-8)"
        } else {
            ""
        };
        self.fault_at(
            field.start,
            format!("`{}`: {rule}{cause}", escape::shortened(found, 40)),
        )
    }

    fn fault_at(&self, offset: usize, message: String) -> Fault {
        let before = &self.text[..offset];
        let breaks = before
            .find_iter("\n")
            .count()
            .max(before.find_iter("\r").count());
        let line_start = before.rfind_byteset("\r\n").map_or(0, |end| end + 1);
        Fault {
            line: breaks + 1,
            column: before[line_start..].chars().count() + 1,
            message,
        }
    }
}

/// Returns the length of the character at `at`, and whether it is a space of any kind.
#[inline(always)]
fn character(text: &[u8], at: usize) -> Option<(usize, bool)> {
    Some(match *text.get(at)? {
        byte @ ..0x80 => (1, tokens::is_space(byte)),
        // A non-breaking space in Latin-1.
        0xa0 => (1, true),
        _ => {
            let (character, length) = bstr::decode_utf8(&text[at..]);
            (length, character.is_some_and(is_blank))
        }
    })
}

/// Tells spaces as web pages and editors leave them, those of no width included.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}
