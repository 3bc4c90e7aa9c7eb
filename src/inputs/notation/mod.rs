//! Reads the notation. `docs/input-format.md` teaches it.

mod cursor;
mod domains;
mod expressions;
mod fields;
mod placing;
mod references;
mod spelling;

pub use cursor::SyntaxError;
use cursor::{Cursor, Parsed};

use super::expression::{Column, Expression, Variable};
use super::model::{Block, Condition, Field, Format, Item, Length, Repeat, Row};

/// This bounds the depth of every expression and block, and so of every walk over them.
const LONGEST_DESCRIPTION: usize = 4000;
const DEEPEST_CASES: usize = 4;

pub fn parse(text: &str) -> Result<Format, SyntaxError> {
    let mut parser = Parser {
        cursor: Cursor::new(text),
        format: Format::default(),
        open_blocks: Vec::new(),
        parents: Vec::new(),
        blocks_of_rows: Vec::new(),
        is_in_list: false,
        visible: Vec::new(),
        moved: Vec::new(),
        last_decimals: 0,
        depth: 0,
        has_reached_end: false,
    };
    if text.len() > LONGEST_DESCRIPTION {
        return Err(parser
            .cursor
            .error("it is over the limit of 4,000 bytes; shorten it"));
    }
    parser.format.root = parser.block(Parser::items)?;
    if parser.format.field_count == 0 {
        return Err(parser
            .cursor
            .error("it describes nothing; write a line such as `n 1..100`"));
    }
    Ok(parser.format)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    format: Format,
    /// The blocks that the cursor is in, with the outermost first.
    open_blocks: Vec<usize>,
    /// The block that each block is in.
    parents: Vec<usize>,
    /// The blocks that are the bodies of `lines`.
    blocks_of_rows: Vec<usize>,
    /// Whether the cursor is in the domain of a list.
    is_in_list: bool,
    /// A later variable hides an earlier one of its name.
    visible: Vec<Variable>,
    moved: Vec<Moved>,
    /// The most decimals that a number has had since it was last reset.
    last_decimals: u32,
    /// The cursor is within this many expressions.
    depth: usize,
    /// Whether the last lines so far run to the end of the file.
    has_reached_end: bool,
}

/// A condition that waits for the repeat that it is about to end.
struct Moved {
    /// It belongs among the items of this block.
    block: usize,
    condition: Condition,
}

/// Where a condition is written.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    InRow,
    OnOwnLine,
}

impl Parser<'_> {
    fn current_block(&self) -> usize {
        self.open_blocks.last().copied().unwrap_or(0)
    }

    /// Returns the current block, if its rounds are rows.
    fn rows(&self) -> Option<usize> {
        Some(self.current_block()).filter(|block| self.blocks_of_rows.contains(block))
    }

    fn block(&mut self, content: impl FnOnce(&mut Self) -> Parsed<Vec<Item>>) -> Parsed<Block> {
        let id = self.format.block_count;
        self.format.block_count += 1;
        self.parents.push(self.current_block());
        self.open_blocks.push(id);
        let first = self.format.variables.len();
        let items = content(self)?;
        self.open_blocks.pop();
        Ok(Block {
            id,
            items,
            variables: first..self.format.variables.len(),
        })
    }

    fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while self.cursor.start_line() {
            if self.cursor.take_word("where") {
                items.extend(self.placed_condition(Position::OnOwnLine)?.map(Item::Check));
                self.cursor.end_line()?;
            } else {
                items.push(self.item()?);
                items.extend(self.arrivals());
            }
        }
        Ok(items)
    }

    fn item(&mut self) -> Parsed<Item> {
        if self.has_reached_end {
            return Err(self.cursor.error(
                "nothing can follow lines that run to the end of the file; give those a count",
            ));
        }
        if !self.cursor.is_at_heading() {
            return Ok(Item::Line(self.kinds(false)?));
        }
        let start = self.cursor.at;
        let has_count = !["lines", "cases"]
            .iter()
            .any(|noun| self.cursor.is_at_word(noun));
        let count = if has_count {
            self.length()?
        } else {
            Length::Between(Expression::integer(1), Expression::integer(i64::MAX))
        };
        let is_of_cases = self.cursor.take_word("cases");
        if !is_of_cases && !self.cursor.take_word("lines") && !self.cursor.take_word("line") {
            return Err(self
                .cursor
                .error("expected `lines:` or `cases:` after the count"));
        }
        let sentinel = self.sentinel(&count)?;
        let text = self.cursor.since(start).to_owned();
        self.cursor.expect(":")?;
        let runs_to_end = sentinel.is_none() && matches!(count, Length::Between(..));
        if runs_to_end && self.open_blocks.len() > 1 {
            return Err(self.cursor.error_at(
                start,
                "within cases, nothing tells where these end; give them a count, or `until`",
            ));
        }
        if self.open_blocks.len() > DEEPEST_CASES {
            return Err(self.cursor.error_at(start, "cases nest four deep at most"));
        }
        let body = if is_of_cases {
            self.block(Self::items)?
        } else {
            self.blocks_of_rows.push(self.format.block_count);
            self.block(|parser| Ok(vec![Item::Line(parser.kinds(true)?)]))?
        };
        if body.variables.is_empty() {
            return Err(self
                .cursor
                .error("expected the lines of a case after `cases:`"));
        }
        self.has_reached_end = runs_to_end;
        Ok(Item::Repeat(Repeat {
            count,
            sentinel,
            body,
            is_of_cases,
            text,
        }))
    }

    fn sentinel(&mut self, count: &Length) -> Parsed<Option<Vec<Vec<u8>>>> {
        let start = self.cursor.at;
        if !self.cursor.take_word("until") {
            return Ok(None);
        }
        let words = self.cursor.take_while(|letter| !":;\n".contains(letter));
        let words = words
            .split_whitespace()
            .map(|word| word.trim_matches('"').into());
        let words: Vec<_> = words.collect();
        if words.is_empty() || matches!(count, Length::Exact(_)) {
            return Err(self.cursor.error_at(
                start,
                "`until` takes the closing line and no exact count, as in `cases until 0 0:`",
            ));
        }
        Ok(Some(words))
    }

    /// Reads a count, or a range of counts.
    fn length(&mut self) -> Parsed<Length> {
        let least = self.count()?;
        if !self.cursor.take("..") {
            return Ok(Length::Exact(least));
        }
        let start = self.cursor.at;
        let greatest = self.count()?;
        self.check_order(&least, &greatest, start)?;
        Ok(Length::Between(least, greatest))
    }

    /// Reads a row, and the other kinds of it that follow with `or`.
    fn kinds(&mut self, is_repeated: bool) -> Parsed<Vec<Row>> {
        let (first_variable, visible) = (self.format.variables.len(), self.visible.len());
        let mut kinds = Vec::new();
        let mut declared = Vec::new();
        loop {
            kinds.push(self.row(is_repeated, first_variable)?);
            if kinds.len() > 1
                && kinds
                    .iter()
                    .flat_map(|row: &Row| &row.fields)
                    .any(Field::is_table)
            {
                return Err(self.cursor.error(
                    "a matrix or a graph as lists has only one kind of row; drop the `or`",
                ));
            }
            self.cursor.end_line()?;
            declared.extend(self.visible.drain(visible..));
            if !(self.cursor.start_line() && self.cursor.take_word("or")) {
                self.visible.extend(declared);
                return Ok(kinds);
            }
        }
    }

    /// Returns what a variable means here: one value within its own round, and else a column.
    fn reference(&mut self, variable: Variable) -> Expression {
        let declaration = &mut self.format.variables[variable];
        declaration.is_used = true;
        let mut block = declaration.block;
        if !declaration.is_list && self.open_blocks.contains(&block) {
            return Expression::Current(variable);
        }
        while !self.open_blocks.contains(&block) {
            block = self.parents[block];
        }
        self.column(variable, block)
    }

    /// Returns the values that a variable has had in the current round of a block.
    fn column(&mut self, variable: Variable, block: usize) -> Expression {
        let columns = &mut self.format.columns;
        let is_same = |known: &Column| (known.variable, known.block) == (variable, block);
        let id = columns.iter().position(is_same).unwrap_or(columns.len());
        let column = Column {
            id,
            variable,
            block,
        };
        if id == columns.len() {
            columns.push(column);
        }
        Expression::Column(column)
    }

    fn check_order(&self, least: &Expression, greatest: &Expression, at: usize) -> Parsed<()> {
        match least.constant().zip(greatest.constant()) {
            Some((least, greatest)) if least > greatest => Err(self.cursor.error_at(
                at,
                format!("no number is from {least} to {greatest}; write the lesser first"),
            )),
            _ => Ok(()),
        }
    }
}
