//! Reads what refers to the input's values: names, `i` and `j`, elements and functions.

use super::Parser;
use super::cursor::Parsed;
use super::expressions::opens_tuple;
use crate::inputs::expression::{Aggregate, Expression, Function, Variable};
use crate::inputs::model::RunningTotal;

pub const NO_PLACE: &str =
    "there is no list here to count along; use `i` as in `p[n] 1..i` or `a[i] != a[i-1]`";

const FUNCTIONS: &str = "the functions are len(s), sum(a), count(a,5), count(s,\"x\"), count(a>0), gcd(a), \
    min(a), max(a), abs(x), distinct(a), distinct((x,y)) and before(x)";

impl Parser<'_> {
    pub(super) fn named(&mut self, name: &str, start: usize) -> Parsed<Expression> {
        if let Some(variable) = self.visible_variable(name) {
            return Ok(self.reference(variable));
        }
        match (name, self.rows()) {
            ("i", Some(block)) => return Ok(Expression::Row(block)),
            ("i", None) | ("j", Some(_)) => return Ok(Expression::Place),
            _ => {}
        }
        let mut known = self
            .visible
            .iter()
            .map(|variable| self.format.variables[*variable].name.as_str());
        let subscripted = name
            .rsplit_once('_')
            .filter(|(list, _)| self.visible_variable(list).is_some());
        let remedy = match (
            known.find(|known| known.eq_ignore_ascii_case(name)),
            subscripted,
        ) {
            (Some(known), _) => format!("is `{known}` meant?"),
            (_, Some((list, index))) => format!(
                "write an element as `{list}[{}]`",
                if index.is_empty() { "i" } else { index }
            ),
            _ => "describe it first, or put it in quotes if it is a word".to_owned(),
        };
        Err(self.cursor.error_at(
            start,
            format!("no earlier field is named `{name}`; {remedy}"),
        ))
    }

    pub(super) fn visible_variable(&self, name: &str) -> Option<Variable> {
        self.visible
            .iter()
            .copied()
            .rfind(|known| self.format.variables[*known].name == name)
    }

    /// Fails if one of these counts places, and has no list or word to count them along.
    pub(super) fn check_places<'e>(
        &self,
        parts: impl IntoIterator<Item = &'e Expression>,
        start: usize,
    ) -> Parsed<()> {
        let has_extent = &mut |part: &Expression| match part {
            Expression::Element(sides) | Expression::Letter(sides) => sides[1].is_list(),
            _ => false,
        };
        match parts
            .into_iter()
            .all(|part| !part.is_list() || part.has_bare_list() || part.any(has_extent))
        {
            true => Ok(()),
            false => Err(self.cursor.error_at(start, NO_PLACE)),
        }
    }

    pub(super) fn indexed(&mut self) -> Parsed<Expression> {
        let mut whole = self.atom()?;
        while self.cursor.rest().starts_with('[') {
            if let Expression::Current(variable) = whole
                && !self.is_text(&whole)
                && self.rows() == Some(self.format.variables[variable].block)
            {
                whole = self.column(variable, self.parents[self.current_block()]);
            }
            let is_word = self.is_text(&whole) && whole.constant().is_none();
            let select = match whole {
                Expression::Letter(_) => {
                    return Err(self.cursor.error("this is one letter already"));
                }
                _ if whole.has_bare_list() => Expression::Element,
                _ if is_word => Expression::Letter,
                _ => return Err(self.cursor.error("only a list or a word has elements")),
            };
            self.cursor.take("[");
            let index = self.nested(Self::index)?;
            self.cursor.expect("]")?;
            whole = select(Box::new([whole, index]));
        }
        Ok(whole)
    }

    pub(super) fn call(&mut self, name: &str, start: usize) -> Parsed<Expression> {
        let mut arguments = match name {
            "before" => return self.running_total(start),
            "distinct" if opens_tuple(self.cursor.rest()[1..].trim_start()) => {
                self.cursor.expect("(")?;
                let tuple = Expression::Tuple(self.arguments()?);
                self.cursor.expect(")")?;
                vec![tuple]
            }
            _ => self.arguments()?,
        };
        let is_text = self.is_text(&arguments[0]);
        let are_alike = arguments
            .iter()
            .all(|argument| self.is_text(argument) == is_text);
        let is_list = |variable: usize| self.format.variables[variable].is_list;
        let function = match (name, &arguments[..]) {
            ("len", [word]) if is_text && !word.variable().is_some_and(is_list) => {
                return Ok(Expression::Length(Box::new(arguments.remove(0))));
            }
            ("abs", [_]) if !is_text => {
                return Ok(Expression::Magnitude(Box::new(arguments.remove(0))));
            }
            ("len", [list]) if list.is_list() => Function::Size,
            ("sum", _) | ("count", [_]) if are_alike && !is_text => Function::Sum,
            ("count", [_, wanted]) if are_alike && !wanted.is_list() => Function::Count,
            ("gcd", _) if are_alike && !is_text => Function::Gcd,
            ("min", _) if are_alike => Function::Least,
            ("max", _) if are_alike => Function::Greatest,
            ("distinct", _) => Function::Varieties,
            _ => return Err(self.cursor.error_at(start, FUNCTIONS)),
        };
        self.check_places(&arguments, start)?;
        let id = self.format.aggregate_count;
        self.format.aggregate_count += 1;
        Ok(Expression::Aggregate(Aggregate {
            id,
            function,
            arguments,
        }))
    }

    /// Within `before`, the names of the earlier kinds of this row are known too.
    fn running_total(&mut self, start: usize) -> Parsed<Expression> {
        let Some(block) = self.rows() else {
            return Err(self.cursor.error_at(
                start,
                "`before` sums over earlier rows, so it needs a heading such as `q lines:`",
            ));
        };
        let visible = self.visible.len();
        let variables = &self.format.variables;
        self.visible
            .extend((0..variables.len()).filter(|&variable| variables[variable].block == block));
        let arguments = self.arguments();
        self.visible.truncate(visible);
        match <[_; 1]>::try_from(arguments?) {
            Ok([term]) if !term.is_list() && !self.is_text(&term) => {
                self.format
                    .running_totals
                    .push(RunningTotal { block, term });
                Ok(Expression::Before(self.format.running_totals.len() - 1))
            }
            _ => Err(self.cursor.error_at(
                start,
                "`before` takes one number or comparison for each row, as in before(t == 1)",
            )),
        }
    }
}
