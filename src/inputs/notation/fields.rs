//! Reads the fields of a row: their names and adjectives.

use regex::regex;

use super::cursor::Parsed;
use super::{Parser, Position};
use crate::inputs::expression::{Expression, Operator, Variable};
use crate::inputs::model::{Declaration, Domain, Field, Length, Row};
use crate::inputs::shapes::{self, ItemKind, Property, Shape};
use crate::inputs::value::Value;

/// A variable's number must fit in a byte, so that the record of a large input is small.
const MOST_VARIABLES: usize = 250;

/// A later adjective must not be added here, since a stored description may use it as a name.
const KEYWORDS: &str =
    "in or and not where until lines cases distinct sorted increasing simple connected";

pub(super) fn is_keyword(word: &str) -> bool {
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
        if self.cursor.take("\"\"") || self.cursor.take_lone_word("blank") {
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
        self.is_in_list = names[0].length.is_some();
        let domain = self.domain()?;
        self.is_in_list = false;
        let text = self.cursor.since(start).to_owned();
        let is_text = match &domain {
            Domain::Numbers { .. } => false,
            Domain::Choice(values) => values[0].as_text().is_some(),
            Domain::Pattern(_) => true,
            Domain::Among(column) => self.format.variables[column.variable].is_text,
        };
        let is_signed = is_signed(&domain);
        let variables = names
            .iter()
            .map(|name| self.declare(name, is_text, is_signed, first));
        let variables: Vec<_> = variables.collect::<Parsed<_>>()?;
        let length = names[0].length.take();
        let is_in_cases = variables.len() == 1 && self.open_blocks.len() > 1;
        let adjectives_start = self.cursor.at;
        let adjectives = self.adjectives();
        let is_of_table = |shape: &&dyn Shape| match shape.item_kind() {
            ItemKind::Any => false,
            ItemKind::Edge => length.is_some(),
            ItemKind::Row => true,
        };
        let named = shapes::ALL
            .into_iter()
            .filter(|shape| adjectives.contains(&shape.adjective()));
        let (table_shapes, shapes) = named.partition(is_of_table);
        let mut properties = Property::ALL
            .into_iter()
            .filter(|property| adjectives.contains(&property.adjective()));
        if let Some(complaint) = properties
            .clone()
            .find_map(|property| property.misfit(&domain))
        {
            return Err(self.cursor.error_at(adjectives_start, complaint));
        }
        let field = Field {
            table_shapes,
            property: properties.next(),
            id: self.format.field_count,
            has_moving_bounds: domain.has_bound(if length.is_some() {
                Expression::is_list
            } else {
                Expression::varies_by_row
            }),
            spans_rows: length.is_none() && (is_repeated || is_in_cases),
            variables,
            length,
            domain,
            shapes,
            text,
        };
        self.format.field_count += 1;
        match self.misfit(&field) {
            Some(complaint) => Err(self.cursor.error_at(adjectives_start, complaint)),
            None => Ok(field),
        }
    }

    /// Kinds of one row share the variables that have the same name.
    fn declare(
        &mut self,
        name: &Name,
        is_text: bool,
        is_signed: bool,
        first: Variable,
    ) -> Parsed<Variable> {
        if let Some(list) = name
            .text
            .strip_suffix("_i")
            .filter(|_| name.length.is_none() && self.rows().is_none())
        {
            let complaint = format!(
                "this would be one value; write n of them as `{list}[n]`, or under `n lines:`"
            );
            return Err(self.cursor.error_at(name.start, complaint));
        }
        let declaration = Declaration {
            name: name.text.to_owned(),
            block: self.current_block(),
            is_list: name.length.is_some(),
            is_text,
            is_signed,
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
        variables[variable].is_signed |= is_signed;
        self.visible.push(variable);
        Ok(variable)
    }

    fn adjectives(&mut self) -> Vec<&'static str> {
        std::iter::from_fn(|| {
            shapes::adjectives().find(|adjective| self.cursor.take_word(adjective))
        })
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
                .any(|bound| bound.varies_by_row() || bound.variables().iter().any(is_of_row))
        };
        let has_vertices = !field.has_moving_bounds
            && field.domain.other_ranges().is_empty()
            && field.domain.integers().is_some_and(are_steady);
        let is_in_rows = self.rows().is_some();
        if (field.is_graph() && !(has_vertices && field.spans_rows && field.variables.len() == 2))
            || (field.lists_neighbours() && !(has_vertices && is_in_rows))
        {
            return Some(
                "this adjective needs rows with a pair of names for integers, as in `n-1 lines: u v 1..n tree`, \
                 or with a list of neighbours, as in `n lines: k 1..n-1, a[k] 1..n tree`",
            );
        }
        let is_word = matches!(field.domain, Domain::Pattern(_)) && field.variables.len() == 1;
        (field.is_table() && !(is_in_rows && (field.length.is_some() || is_word))).then_some(
            "this adjective needs rows with a list or a word, as in `n lines: d[n] 0..9 symmetric`",
        )
    }
}

fn is_signed(domain: &Domain) -> bool {
    let is_negative = |bound: &Expression| match bound {
        Expression::Binary(Operator::Subtract, sides) => sides[0] == Expression::integer(0),
        _ => bound.constant().is_some_and(|bound| *bound < Value::ZERO),
    };
    domain.has_bound(is_negative)
        || matches!(domain, Domain::Choice(values) if values.iter().any(|value| *value < Value::ZERO))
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
