//! Reads numbers, arithmetic and conditions.

use regex::regex;

use super::Parser;
use super::cursor::Parsed;
use super::references::NO_PLACE;
use crate::inputs::expression::{Aggregate, Expression, Function, Operator};
use crate::inputs::model::Condition;
use crate::inputs::value::{MOST_BITS, MOST_DECIMALS, Value};

const DEEPEST_EXPRESSION: usize = 30;
const MOST_PARTS: usize = 200;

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
        self.check_places(expression.conjuncts(), start)?;
        Ok(Condition {
            expression: self.as_test(expression, start)?,
            text: self.cursor.since(start).to_owned(),
        })
    }

    /// Reads a single number, such as a bound.
    pub(super) fn bound(&mut self) -> Parsed<Expression> {
        let start = self.cursor.at;
        let bound = self.index()?;
        match bound.is_list() && !self.is_in_list {
            true => Err(self.cursor.error_at(start, NO_PLACE)),
            false => Ok(bound),
        }
    }

    /// Reads a number that may depend on the place in a list.
    pub(super) fn index(&mut self) -> Parsed<Expression> {
        let start = self.cursor.at;
        let bound = self.sum()?;
        if bound.has_bare_list() || self.is_text(&bound) {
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

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        self.cursor.expect("(")?;
        let mut arguments = vec![self.nested(Self::disjunction)?];
        while self.cursor.take(",") {
            arguments.push(self.nested(Self::disjunction)?);
        }
        self.cursor.expect(")")?;
        Ok(arguments)
    }

    pub(super) fn nested(
        &mut self,
        read: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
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

    pub(super) fn atom(&mut self) -> Parsed<Expression> {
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

    pub(super) fn is_text(&self, expression: &Expression) -> bool {
        match expression {
            Expression::Constant(value) => value.as_text().is_some(),
            Expression::Element(sides) => self.is_text(&sides[0]),
            Expression::Letter(_) => true,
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
pub(super) fn opens_tuple(text: &str) -> bool {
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
