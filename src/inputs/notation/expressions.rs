//! Reads numbers, arithmetic and conditions.

use regex::regex;

use super::Parser;
use super::cursor::Parsed;
use crate::inputs::expression::{Aggregate, Expression, Function, Operator};
use crate::inputs::model::Condition;
use crate::inputs::value::{MOST_BITS, Value};

const DEEPEST_EXPRESSION: usize = 30;
const MOST_PARTS: usize = 200;
const MOST_DECIMALS: u32 = 15;

/// Each has its mark, its operator, and whether its sides change places.
const COMPARISONS: [(&str, Operator, bool); 10] = [
    ("<=", Operator::AtMost, false),
    (">=", Operator::AtMost, true),
    ("≤", Operator::AtMost, false),
    ("≥", Operator::AtMost, true),
    ("==", Operator::Equal, false),
    ("!=", Operator::Unequal, false),
    ("≠", Operator::Unequal, false),
    ("<", Operator::Less, false),
    (">", Operator::Less, true),
    ("=", Operator::Equal, false),
];

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Parsed<Condition> {
        let start = self.cursor.at;
        let expression = self.disjunction()?;
        Ok(Condition {
            expression: self.as_test(expression, start)?,
            text: self.cursor.since(start).to_owned(),
        })
    }

    /// Reads a single number, such as a bound.
    pub(super) fn bound(&mut self) -> Parsed<Expression> {
        let start = self.cursor.at;
        let bound = self.sum()?;
        if bound.is_list() || self.is_text(&bound) {
            return Err(self.cursor.error_at(
                start,
                "one number is needed here; of a list, take max(a), sum(a) or a[1], and of a word len(s)",
            ));
        }
        Ok(bound)
    }

    pub(super) fn count(&mut self) -> Parsed<Expression> {
        let start = self.cursor.at;
        let count = self.bound()?;
        if count
            .constant()
            .is_some_and(|count| count.as_count().is_none())
        {
            return Err(self
                .cursor
                .error_at(start, "a count is a whole number from 0 up"));
        }
        Ok(count)
    }

    /// `distinct(a)` is a number where it is compared, and else says that all differ.
    fn as_test(&self, expression: Expression, start: usize) -> Parsed<Expression> {
        use Operator::{And, AtMost, Equal, Less, Or, Unequal};
        match expression {
            Expression::Aggregate(aggregate) if aggregate.function == Function::Varieties => {
                Ok(Expression::Aggregate(Aggregate {
                    function: Function::AllDiffer,
                    ..aggregate
                }))
            }
            Expression::Binary(Less | AtMost | Equal | Unequal | And | Or, _)
            | Expression::Constant(_) => Ok(expression),
            _ => Err(self
                .cursor
                .error_at(start, "expected a comparison, such as `a != b`")),
        }
    }

    fn disjunction(&mut self) -> Parsed<Expression> {
        self.joined("or", Operator::Or, |parser| {
            parser.joined("and", Operator::And, Self::negation)
        })
    }

    fn joined(
        &mut self,
        word: &str,
        operator: Operator,
        part: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let start = self.cursor.at;
        let mut whole = part(self)?;
        while self.cursor.take_word(word) {
            let next_start = self.cursor.at;
            let next = part(self)?;
            let (left, right) = (self.as_test(whole, start)?, self.as_test(next, next_start)?);
            whole = self.checked(left, operator, right, start)?;
        }
        Ok(whole)
    }

    fn negation(&mut self) -> Parsed<Expression> {
        if !self.cursor.take_word("not") {
            return self.comparison();
        }
        let start = self.cursor.at;
        let negated = self.comparison()?;
        Ok(self
            .as_test(negated, start)?
            .join(Operator::Equal, Expression::integer(0)))
    }

    /// Comparisons may be chained, as in `1 <= a < b`.
    fn comparison(&mut self) -> Parsed<Expression> {
        let start = self.cursor.at;
        let mut left = self.tuple()?;
        let mut chain: Option<Expression> = None;
        while let Some(&(_, operator, is_turned)) =
            COMPARISONS.iter().find(|(mark, ..)| self.cursor.take(mark))
        {
            let right = self.tuple()?;
            let link = match is_turned {
                false => self.compared(&left, operator, &right, start)?,
                true => self.compared(&right, operator, &left, start)?,
            };
            chain = Some(match chain {
                Some(chain) => self.checked(chain, Operator::And, link, start)?,
                None => link,
            });
            left = right;
        }
        let lone = || left.pop().filter(|_| left.is_empty());
        chain
            .or_else(lone)
            .ok_or_else(|| self.cursor.error("expected `==` or `!=` after a pair"))
    }

    fn compared(
        &self,
        left: &[Expression],
        operator: Operator,
        right: &[Expression],
        start: usize,
    ) -> Parsed<Expression> {
        let error = |message| Err(self.cursor.error_at(start, message));
        let link = if operator == Operator::Equal {
            Operator::And
        } else {
            Operator::Or
        };
        let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
        if left.len() != right.len() || (left.len() > 1 && !is_equality) {
            return error("a pair is compared with another, by `==` or `!=`");
        }
        let mut whole: Option<Expression> = None;
        for (left, right) in left.iter().zip(right) {
            if self.is_text(left) != self.is_text(right) {
                return error(
                    "a word is compared with a number; put words in quotes, or take len(s)",
                );
            }
            let next = left.clone().join(operator, right.clone());
            whole = Some(match whole {
                Some(whole) => self.checked(whole, link, next, start)?,
                None => next,
            });
        }
        whole.map_or_else(|| error("expected a value"), Ok)
    }

    /// Reads `(a, b)`, or one value.
    fn tuple(&mut self) -> Parsed<Vec<Expression>> {
        if !opens_tuple(self.cursor.peek()) {
            return Ok(vec![self.sum()?]);
        }
        self.arguments()
    }

    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        self.cursor.expect("(")?;
        let mut arguments = vec![self.nested(Self::disjunction)?];
        while self.cursor.take(",") {
            arguments.push(self.nested(Self::disjunction)?);
        }
        self.cursor.expect(")")?;
        Ok(arguments)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Parsed<Expression>) -> Parsed<Expression> {
        if self.depth >= DEEPEST_EXPRESSION {
            return Err(self.cursor.error("this is nested too deeply; simplify it"));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn sum(&mut self) -> Parsed<Expression> {
        self.chain(
            &[("+", Operator::Add), ("-", Operator::Subtract)],
            Self::product,
        )
    }

    fn product(&mut self) -> Parsed<Expression> {
        use Operator::{Divide, Multiply, Remainder};
        let operators = [
            ("*", Multiply),
            ("×", Multiply),
            ("/", Divide),
            ("%", Remainder),
        ];
        self.chain(&operators, Self::factor)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        part: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let start = self.cursor.at;
        let mut whole = part(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(mark, _)| self.cursor.take(mark)) {
            let next = part(self)?;
            whole = self.checked(whole, operator, next, start)?;
        }
        Ok(whole)
    }

    fn factor(&mut self) -> Parsed<Expression> {
        let start = self.cursor.at;
        if self.cursor.take("-") || self.cursor.take("−") {
            let negated = self.nested(Self::factor)?;
            return self.checked(Expression::integer(0), Operator::Subtract, negated, start);
        }
        let base = self.indexed()?;
        if !self.cursor.take("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::factor)?;
        self.checked(base, Operator::Power, exponent, start)
    }

    /// Joins two numbers, unless the result is impossible or out of all proportion.
    fn checked(
        &self,
        left: Expression,
        operator: Operator,
        right: Expression,
        start: usize,
    ) -> Parsed<Expression> {
        let has_word = self.is_text(&left) || self.is_text(&right);
        let is_constant = left.constant().and(right.constant()).is_some();
        let whole = left.join(operator, right);
        let mut parts = 0;
        whole.any(&mut |_| {
            parts += 1;
            false
        });
        let message = match whole.constant() {
            _ if has_word => "a word has no arithmetic; take len(s) or count(s,\"a\")",
            _ if parts > MOST_PARTS => "this is too long; split it into several conditions",
            Some(value) if value.bits() > MOST_BITS => "a number has 100,000 digits at most",
            None if is_constant => {
                "this divides by zero, has a negative exponent, or has over 100,000 digits"
            }
            _ => return Ok(whole),
        };
        Err(self.cursor.error_at(start, message))
    }

    fn indexed(&mut self) -> Parsed<Expression> {
        let mut whole = self.atom()?;
        while self.cursor.rest().starts_with('[') {
            if !whole.is_list() && (!self.is_text(&whole) || whole.constant().is_some()) {
                return Err(self.cursor.error("only a list or a word has elements"));
            }
            if matches!(&whole, Expression::Index(sides) if !sides[0].is_list()) {
                return Err(self.cursor.error("this is one letter already"));
            }
            self.cursor.take("[");
            let index = self.nested(Self::bound)?;
            self.cursor.expect("]")?;
            whole = Expression::Index(Box::new([whole, index]));
        }
        Ok(whole)
    }

    fn atom(&mut self) -> Parsed<Expression> {
        if let Some(word) = self.cursor.quoted()? {
            return Ok(Expression::Constant(Value::text(word)));
        }
        if self.cursor.take("(") {
            let inner = self.nested(Self::disjunction)?;
            self.cursor.expect(")")?;
            return Ok(inner);
        }
        let name = self.cursor.peek_name();
        if name.is_empty() {
            return self.number();
        }
        let start = self.cursor.at;
        self.cursor.take(name);
        if self.cursor.rest().starts_with('(') {
            return self.call(name, start);
        }
        self.named(name, start)
    }

    pub(super) fn named(&mut self, name: &str, start: usize) -> Parsed<Expression> {
        let name_of = |variable: &usize| self.format.variables[*variable].name.as_str();
        if let Some(&variable) = self.visible.iter().rfind(|known| name_of(known) == name) {
            return Ok(self.reference(variable));
        }
        let mut known = self.visible.iter().map(name_of);
        let remedy = match known.find(|known| known.eq_ignore_ascii_case(name)) {
            Some(known) => format!("is `{known}` meant?"),
            None => "describe it first, or put it in quotes if it is a word".to_owned(),
        };
        Err(self.cursor.error_at(
            start,
            format!("no earlier field is named `{name}`; {remedy}"),
        ))
    }

    fn number(&mut self) -> Parsed<Expression> {
        let number_pattern = regex!(r"\A([0-9][0-9_]*)(?:\.([0-9]+))?(?:[eE]([-+]?[0-9]{1,6}))?");
        let start = self.cursor.at;
        let Some(found) = number_pattern.captures(self.cursor.rest()) else {
            return Err(self.cursor.error("expected a number or a name"));
        };
        self.cursor.at += found[0].len();
        let part = |index| found.get(index).map_or("", |part| part.as_str());
        let digits = format!("{}{}", part(1).replace('_', ""), part(2));
        let digits = Expression::Constant(
            digits
                .parse::<num_bigint::BigInt>()
                .unwrap_or_default()
                .into(),
        );
        let exponent = part(3).parse::<i64>().unwrap_or(0) - part(2).len() as i64;
        if exponent >= 0 {
            let (ten, exponent) = (Expression::integer(10), Expression::integer(exponent));
            let scale = self.checked(ten, Operator::Power, exponent, start)?;
            return self.checked(digits, Operator::Multiply, scale, start);
        }
        let decimals = exponent.unsigned_abs() as u32;
        if decimals > MOST_DECIMALS {
            return Err(self
                .cursor
                .error_at(start, "a real has 15 decimals at most"));
        }
        self.last_decimals = self.last_decimals.max(decimals);
        let real = found[0].replace('_', "").parse().unwrap_or_default();
        Ok(Expression::Constant(Value::Real(real)))
    }

    fn call(&mut self, name: &str, start: usize) -> Parsed<Expression> {
        let mut arguments = self.arguments()?;
        let is_text = self.is_text(&arguments[0]);
        let are_alike = arguments
            .iter()
            .all(|argument| self.is_text(argument) == is_text);
        let is_list = |variable: usize| self.format.variables[variable].is_list;
        let function = match (name, &arguments[..]) {
            ("len", [word]) if is_text && !word.variable().is_some_and(is_list) => {
                return Ok(Expression::Length(Box::new(arguments.remove(0))));
            }
            ("len", [list]) if list.is_list() => Function::Size,
            ("sum", _) | ("count", [_]) if are_alike && !is_text => Function::Sum,
            ("count", [_, wanted]) if are_alike && !wanted.is_list() => Function::Count,
            ("gcd", _) if are_alike && !is_text => Function::Gcd,
            ("min", _) if are_alike => Function::Least,
            ("max", _) if are_alike => Function::Greatest,
            ("distinct", _) => Function::Varieties,
            _ => {
                return Err(self.cursor.error_at(
                    start,
                    "the functions are len(s), sum(a), count(a,5), count(s,\"x\"), count(a>0), gcd(a), \
                     min(a), max(a) and distinct(a)",
                ));
            }
        };
        let id = self.format.aggregate_count;
        self.format.aggregate_count += 1;
        Ok(Expression::Aggregate(Aggregate {
            id,
            function,
            arguments,
        }))
    }

    pub(super) fn is_text(&self, expression: &Expression) -> bool {
        match expression {
            Expression::Constant(value) => value.as_text().is_some(),
            Expression::Index(sides) => self.is_text(&sides[0]),
            Expression::Aggregate(Aggregate {
                function: Function::Least | Function::Greatest,
                arguments,
                ..
            }) => self.is_text(&arguments[0]),
            _ => expression
                .variable()
                .is_some_and(|variable| self.format.variables[variable].is_text),
        }
    }
}

/// Whether a text opens with parentheses that hold a comma of their own.
fn opens_tuple(text: &str) -> bool {
    let mut depth = 0;
    let mut is_quoted = false;
    for letter in text.chars() {
        match letter {
            '"' if depth > 0 => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 1 => return true,
            _ => {}
        }
        if depth <= 0 {
            break;
        }
    }
    false
}
