//! Reads the fields of a row: their names, domains and adjectives.

use regex::regex;

use super::cursor::Parsed;
use super::{Parser, Position};
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::model::{Declaration, Domain, Field, Length, Row};
use crate::inputs::pattern::{Letters, Piece};
use crate::inputs::shapes::{self, Shape};
use crate::inputs::value::Value;

/// A variable's number must fit in a byte, so that the record of a large input is small.
const MOST_VARIABLES: usize = 250;

/// A later adjective must not be added here, since a stored description may use it as a name.
const KEYWORDS: &str =
    "in or and not where until lines cases distinct sorted increasing simple connected";

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

struct Name<'a> {
    text: &'a str,
    length: Option<Length>,
    start: usize,
}

impl<'a> Parser<'a> {
    /// The other kinds of this row have declared the variables from `first_variable` on.
    pub(super) fn row(&mut self, is_repeated: bool, first_variable: Variable) -> Parsed<Row> {
        let mut row = Row::default();
        if self.cursor.take("\"\"") {
            return Ok(row);
        }
        loop {
            let start = self.cursor.at;
            let earlier = row.fields.len();
            self.group(&mut row, is_repeated, first_variable)?;
            if let Some(complaint) = ambiguity(&row.fields, earlier) {
                return Err(self.cursor.error_at(start, complaint));
            }
            if self.cursor.take_word("where") {
                row.conditions
                    .extend(self.placed_condition(Position::InRow)?);
            }
            if !self.cursor.take(",") {
                return Ok(row);
            }
        }
    }

    /// Reads some names with their domain. Each list among them becomes a field of its own.
    fn group(&mut self, row: &mut Row, is_repeated: bool, first_variable: Variable) -> Parsed<()> {
        let names = self.names()?;
        let domain_start = self.cursor.at;
        let visible = self.visible.clone();
        let mut declared = Vec::new();
        let mut names = names.into_iter().peekable();
        while let Some(first) = names.next() {
            let mut together = vec![first];
            while let Some(next) =
                names.next_if(|next| next.length.is_none() && together[0].length.is_none())
            {
                together.push(next);
            }
            self.cursor.at = domain_start;
            let field = self.field(together, is_repeated, first_variable)?;
            declared.extend(field.variables.iter().copied());
            row.fields.push(field);
            self.visible.clone_from(&visible);
        }
        self.visible.extend(declared);
        Ok(())
    }

    /// A field that has no name, such as `"->"`, gets an empty one.
    fn names(&mut self) -> Parsed<Vec<Name<'a>>> {
        let arithmetic = regex!(r"\A(?:[-(]|[ \t]*(?:\.\.|[|+*/^%]|-[ \t]))");
        let mut names = Vec::new();
        loop {
            let text = self.cursor.peek_name();
            let start = self.cursor.at;
            if text.is_empty() || is_keyword(text) {
                break;
            }
            self.cursor.take(text);
            let mut length = None;
            if self.cursor.rest().starts_with('[') {
                self.cursor.take("[");
                length = Some(self.length()?);
                self.cursor.expect("]")?;
            }
            if arithmetic.is_match(self.cursor.rest()) {
                self.cursor.at = start;
                break;
            }
            names.push(Name {
                text,
                length,
                start,
            });
        }
        if names.is_empty() {
            names.push(Name {
                text: "",
                length: None,
                start: self.cursor.at,
            });
        }
        Ok(names)
    }

    fn field(&mut self, mut names: Vec<Name>, is_repeated: bool, first: Variable) -> Parsed<Field> {
        let start = self.cursor.at;
        let domain = self.domain()?;
        let text = self.cursor.since(start).to_owned();
        let is_text = match &domain {
            Domain::Numbers { .. } => false,
            Domain::Choice(values) => values[0].as_text().is_some(),
            Domain::Pattern(_) => true,
            Domain::Among(column) => self.format.variables[column.variable].is_text,
        };
        let variables = names.iter().map(|name| self.declare(name, is_text, first));
        let variables: Vec<_> = variables.collect::<Parsed<_>>()?;
        let length = names[0].length.take();
        let is_in_cases = variables.len() == 1 && self.open_blocks.len() > 1;
        let adjectives_start = self.cursor.at;
        let field = Field {
            id: self.format.field_count,
            spans_rows: length.is_none() && (is_repeated || is_in_cases),
            variables,
            length,
            domain,
            shapes: self.shapes(),
            text,
        };
        self.format.field_count += 1;
        match self.misfit(&field) {
            Some(complaint) => Err(self.cursor.error_at(adjectives_start, complaint)),
            None => Ok(field),
        }
    }

    /// Kinds of one row share the variables that have the same name.
    fn declare(&mut self, name: &Name, is_text: bool, first: Variable) -> Parsed<Variable> {
        let declaration = Declaration {
            name: name.text.to_owned(),
            block: self.current_block(),
            is_list: name.length.is_some(),
            is_text,
            is_used: false,
        };
        let variables = &mut self.format.variables;
        let is_namesake =
            |known: &Variable| !name.text.is_empty() && variables[*known].name == name.text;
        if self
            .visible
            .iter()
            .any(|known| *known >= first && is_namesake(known))
        {
            let complaint = format!("this line has two fields named `{}`; rename one", name.text);
            return Err(self.cursor.error_at(name.start, complaint));
        }
        let is_alike = |known: &Variable| {
            (variables[*known].is_list, variables[*known].is_text) == (declaration.is_list, is_text)
        };
        let shared = (first..variables.len()).find(|known| is_namesake(known) && is_alike(known));
        let variable = shared.unwrap_or(variables.len());
        if variable >= MOST_VARIABLES {
            return Err(self
                .cursor
                .error_at(name.start, "a description has 250 names at most"));
        }
        if shared.is_none() {
            variables.push(declaration);
        }
        self.visible.push(variable);
        Ok(variable)
    }

    fn domain(&mut self) -> Parsed<Domain> {
        let choice_pattern = regex!(r#"\A(?:["']|[^\s|,;"'\[]+[ \t]*\|)"#);
        let thousands = regex!(r"\A,0[0-9]{2}");
        // The names are declared afterwards, so that `x 1..x` is refused.
        let start = self.cursor.at;
        if self.cursor.take_word("in") {
            let name = self.cursor.peek_name();
            self.cursor.take(name);
            return match self.named(name, start)? {
                Expression::Column(column) => Ok(Domain::Among(column)),
                _ => Err(self
                    .cursor
                    .error_at(start, "`in` takes an earlier list or column")),
            };
        }
        if self.is_at_pattern() {
            return self.pattern();
        }
        if choice_pattern.is_match(self.cursor.peek()) {
            return self.choice();
        }
        let is_missing = self.cursor.is_at_line_end()
            || self.cursor.peek().starts_with(',')
            || is_keyword(self.cursor.peek_name());
        if is_missing {
            return Err(self
                .cursor
                .error("expected a domain after the names, such as 1..100, L|D or [a-z]{1,10}"));
        }
        self.last_decimals = 0;
        let least = self.bound()?;
        let greatest = if self.cursor.take("..") {
            self.bound()?
        } else {
            least.clone()
        };
        self.check_order(&least, &greatest, start)?;
        if thousands.is_match(self.cursor.rest()) {
            return Err(self
                .cursor
                .error("a comma separates fields; write a number as 100000, 100_000 or 1e5"));
        }
        Ok(Domain::Numbers {
            least,
            greatest,
            decimals: self.last_decimals,
        })
    }

    fn choice(&mut self) -> Parsed<Domain> {
        let mut words = Vec::new();
        loop {
            let is_part = |letter: char| !letter.is_whitespace() && !"|,;".contains(letter);
            let word = match self.cursor.quoted()? {
                Some(word) => word,
                None => self.cursor.take_while(is_part),
            };
            if word.is_empty() || word.contains(char::is_whitespace) {
                return Err(self
                    .cursor
                    .error("expected one word; give each word a field of its own"));
            }
            if !words.contains(&word) {
                words.push(word);
            }
            if !self.cursor.take("|") {
                break;
            }
        }
        let numbers: Option<_> = words
            .iter()
            .map(|word| Value::number(word.as_bytes(), 0))
            .collect();
        let texts = || words.iter().map(|&word| Value::text(word)).collect();
        Ok(Domain::Choice(numbers.unwrap_or_else(texts)))
    }

    fn is_at_pattern(&mut self) -> bool {
        regex!(r#"\A(?:"[^"\n]+")?\["#).is_match(self.cursor.peek())
    }

    fn pattern(&mut self) -> Parsed<Domain> {
        let once = |letters| Piece {
            letters: Letters::new(letters),
            shortest: Expression::integer(1),
            longest: Expression::integer(1),
        };
        let mut pieces = Vec::new();
        while self.cursor.rest().starts_with(['[', '"']) {
            if let Some(word) = self.cursor.quoted()? {
                pieces.extend(word.bytes().map(|letter| once(vec![letter])));
                continue;
            }
            let mut piece = once(self.letters()?);
            if self.cursor.rest().starts_with('{') {
                self.cursor.take("{");
                let start = self.cursor.at;
                piece.shortest = self.count()?;
                let has_range = self.cursor.take(",") || self.cursor.take("..");
                piece.longest = if has_range {
                    self.count()?
                } else {
                    piece.shortest.clone()
                };
                self.check_order(&piece.shortest, &piece.longest, start)?;
                self.cursor.expect("}")?;
            } else if self.cursor.rest().starts_with(['+', '*']) {
                return Err(self.cursor.error("give the lengths, as in [a-z]{1,100}"));
            }
            pieces.push(piece);
        }
        Ok(Domain::Pattern(pieces))
    }

    /// Reads a class such as `[a-z_]`, in which `\` makes the next letter plain.
    fn letters(&mut self) -> Parsed<Vec<u8>> {
        let class_pattern = regex!(r"\A\[((?:\\[ -~]|[ -\[^-~])+)\]");
        let part_pattern = regex!(r"\\?(.)(?:-\\?(.))?");
        let complaint =
            "expected ASCII letters and ranges up to `]`, as in [a-z0-9_]; put a plain `-` last";
        let class = class_pattern
            .captures(self.cursor.rest())
            .ok_or_else(|| self.cursor.error(complaint))?;
        // Among arrows, `^` is surely a letter. Elsewhere it may be meant as in a regular expression.
        if class[1].starts_with('^') && !class[1].contains(['v', 'V', '<', '>']) {
            return Err(self.cursor.error(
                "a class cannot be negated; list the letters that are allowed, or write \\^ for that letter",
            ));
        }
        let mut letters = Vec::new();
        for part in part_pattern.captures_iter(&class[1]) {
            let first = part[1].as_bytes()[0];
            let last = part
                .get(2)
                .map_or(first, |last| last.as_str().as_bytes()[0]);
            if last < first {
                return Err(self.cursor.error(complaint));
            }
            letters.extend(first..=last);
        }
        self.cursor.at += class[0].len();
        Ok(letters)
    }

    fn shapes(&mut self) -> Vec<&'static dyn Shape> {
        let mut words = Vec::new();
        while let Some(shape) = shapes::ALL
            .iter()
            .find(|shape| self.cursor.take_word(shape.adjective()))
        {
            words.push(shape.adjective());
        }
        shapes::ALL
            .into_iter()
            .filter(|shape| words.contains(&shape.adjective()))
            .collect()
    }

    /// Returns why the field's adjectives cannot apply to it, if they cannot.
    fn misfit(&self, field: &Field) -> Option<&'static str> {
        let is_lone = field.length.is_none() && !field.spans_rows && field.variables.len() == 1;
        if is_lone && field.has_shape() {
            return Some("this adjective needs a list, several names, or rows");
        }
        let is_of_row =
            |variable: &Variable| self.format.variables[*variable].block == self.current_block();
        let are_steady = |bounds: [&Expression; 2]| {
            !bounds
                .iter()
                .any(|bound| bound.variables().iter().any(is_of_row))
        };
        let is_edge = field.spans_rows
            && field.variables.len() == 2
            && field.domain.integers().is_some_and(are_steady);
        (field.is_graph() && !is_edge).then_some(
            "this adjective needs rows with a pair of names for integers, as in `n-1 lines: u v 1..n tree`",
        )
    }
}

/// Returns why nothing tells where a field before the last ends, if nothing does. The fields from
/// `newest` on have just been read.
fn ambiguity(fields: &[Field], newest: usize) -> Option<&'static str> {
    let is_spaced = |(place, field): (usize, &Field)| {
        let is_alone =
            place + 1 == fields.len() && field.variables.len() == 1 && field.length.is_none();
        field.domain.takes_spaces() && !is_alone
    };
    if fields
        .iter()
        .enumerate()
        .skip(newest.saturating_sub(1))
        .any(is_spaced)
    {
        return Some(
            "a word with spaces takes the rest of its line, so it must be one name, and last",
        );
    }
    let is_open = |field: &Field| matches!(field.length, Some(Length::Between(..)));
    let mut after_open = fields.iter().skip_while(|field| !is_open(field)).skip(1);
    after_open
        .any(|field| field.length.is_some() || field.domain.takes_spaces())
        .then_some("only single words can follow a list with no count; give that list a count")
}
