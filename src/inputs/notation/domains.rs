//! Reads the domain of a field: ranges of numbers, a choice of words, or a pattern.

use regex::regex;

use super::Parser;
use super::cursor::Parsed;
use super::fields::is_keyword;
use crate::inputs::expression::Expression;
use crate::inputs::model::Domain;
use crate::inputs::pattern::{Letters, Piece};
use crate::inputs::value::Value;

impl Parser<'_> {
    pub(super) fn domain(&mut self) -> Parsed<Domain> {
        let choice_pattern = regex!(r#"\A(?:["']|[^\s|,;"'\[]+[ \t]*\|)"#);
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
        if choice_pattern.is_match(self.cursor.peek()) && !self.is_at_union() {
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
        self.numbers()
    }

    /// Whether the alternatives that come next are numbers and ranges to work out, and no words.
    fn is_at_union(&self) -> bool {
        let all = regex!(r#"\A(?:(?:"[^"\n]*"|'[^'\n]*'|[^\s|,;]+)[ \t]*\|[ \t]*)*[^\s|,;]*"#);
        let worked_out = regex!(
            r#"\A[^"']*[\w)\]]\.\.[-−\w(]|\A-?[\d.*]+(?:[eE]\d+(?:\z|[-+*])|(?:\^|<<|\*\*)\d)"#
        );
        let text = all
            .find(self.cursor.rest())
            .map_or("", |found| found.as_str());
        let alternatives = || text.split('|').map(str::trim);
        let is_of_number = |alternative: &str| {
            let name = regex!(r"\A-?(\w+)").captures(alternative);
            let variable = name.and_then(|name| self.visible_variable(&name[1]));
            variable.is_some_and(|variable| !self.format.variables[variable].is_text)
        };
        let is_integer = |alternative: &str| alternative.parse::<i64>().is_ok();
        alternatives().any(|alternative| worked_out.is_match(alternative))
            || (alternatives().any(is_of_number)
                && alternatives().any(is_integer)
                && alternatives().all(|one| is_of_number(one) || is_integer(one)))
    }

    /// Of several ranges, the last that has two bounds is the main one.
    fn numbers(&mut self) -> Parsed<Domain> {
        let start = self.cursor.at;
        self.last_decimals = 0;
        let mut ranges = vec![self.range()?];
        while self.cursor.take("|") {
            ranges.push(self.range()?);
        }
        if regex!(r"\A,0[0-9]{2}").is_match(self.cursor.rest()) {
            return Err(self
                .cursor
                .error("a comma separates fields; write a number as 100000, 100_000 or 1e5"));
        }
        let of_numbers = (0..ranges.len()).filter(|&place| !self.is_text(&ranges[place][0]));
        let main = of_numbers.max_by_key(|&place| ranges[place][0] != ranges[place][1]);
        let [least, greatest] = ranges.remove(main.ok_or_else(|| {
            self.cursor
                .error_at(start, "expected a range, such as 1..100")
        })?);
        Ok(Domain::Numbers {
            least,
            greatest,
            decimals: self.last_decimals,
            others: ranges,
        })
    }

    fn range(&mut self) -> Parsed<[Expression; 2]> {
        let start = self.cursor.at;
        if let Some(word) = self.cursor.quoted()? {
            self.check_word(word, start)?;
            return Ok([(); 2].map(|()| Expression::Constant(Value::text(word))));
        }
        let least = self.bound()?;
        if !self.cursor.take("..") {
            // `1-x` may be meant, but `1-100` and `1-n` of a count are not.
            let is_dashed = regex!(r"\A\d+ *- *\w").is_match(self.cursor.since(start));
            let is_of_row =
                |variable: &usize| self.rows() == Some(self.format.variables[*variable].block);
            let is_negative = match least.constant() {
                Some(difference) => *difference < Value::ZERO,
                None => {
                    self.cursor.since(start).starts_with("1-")
                        && !least.variables().iter().any(is_of_row)
                }
            };
            if is_dashed && is_negative {
                return Err(self.cursor.error_at(start, "this would be one number, a difference; write a range as 1..100, or a difference in parentheses"));
            }
            return Ok([least.clone(), least]);
        }
        let greatest = self.bound()?;
        self.check_order(&least, &greatest, start)?;
        Ok([least, greatest])
    }

    fn check_word(&self, word: &str, start: usize) -> Parsed<()> {
        match word.is_empty() || word.contains(char::is_whitespace) {
            true => Err(self.cursor.error_at(
                start,
                "expected one word; give each word a field of its own",
            )),
            false => Ok(()),
        }
    }

    fn choice(&mut self) -> Parsed<Domain> {
        let mut words = Vec::new();
        loop {
            let is_part = |letter: char| !letter.is_whitespace() && !"|,;".contains(letter);
            let start = self.cursor.at;
            let word = match self.cursor.quoted()? {
                Some(word) => word,
                None => self.cursor.take_while(is_part),
            };
            self.check_word(word, start)?;
            let follows_letter = words
                .last()
                .is_some_and(|last: &&str| last.contains(char::is_alphanumeric));
            if regex!(r"\A(?:a-z|A-Z|[01]-9)\z|\A\w+\.\.\.\w").is_match(self.cursor.since(start))
                || (follows_letter
                    && regex!(r"\A(?:\.\.\.?|…)\z").is_match(self.cursor.since(start)))
            {
                return Err(self.cursor.error_at(start, "this would be a word; write a range as 1..9 or [a-z], or put the word in quotes"));
            }
            if regex!(r#"\A[^"']*(?:[(\[{]\w|\w[)\]}])"#).is_match(self.cursor.since(start)) {
                return Err(self.cursor.error_at(start, "these brackets would be a part of a word; write a choice as L|R and letters as [LR]{n}, or put the word in quotes"));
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
            if let Some(marks) = regex!(r"\A([-:/._@=&~#%!]+)\[").captures(self.cursor.rest()) {
                pieces.extend(marks[1].bytes().map(|mark| once(vec![mark])));
                self.cursor.at += marks[1].len();
            }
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
        if regex!(r"\A\w(?:(?:, ?|\|)\w)+\z|\w\.\.[-\w]|\A-?\d+(?:, *-?[\w^*]+|-\d\d+|-[a-zA-Z])\z")
            .is_match(&class[1])
        {
            return Err(self.cursor.error("these would be the letters of a word; write numbers as 1..100, and letters with nothing between them, as in [LR] or [a-z]"));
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
}
