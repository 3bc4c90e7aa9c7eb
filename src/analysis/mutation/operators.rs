//! The small mistakes that people make, for each kind of expression and statement.

use std::collections::HashSet;
use std::ops::Range;

use regex::regex;

use super::tokens::{Kind, Tokens};
use super::{Form, Language, Mutation};

/// Names that are easily written for each other.
const SIBLINGS: [[&str; 2]; 8] = [
    ["i", "j"],
    ["n", "m"],
    ["N", "M"],
    ["l", "r"],
    ["x", "y"],
    ["u", "v"],
    ["h", "w"],
    ["H", "W"],
];
const OPPOSITES: [[&str; 2]; 6] = [
    ["min", "max"],
    ["lower_bound", "upper_bound"],
    ["bisect_left", "bisect_right"],
    ["floor", "ceil"],
    ["any", "all"],
    ["front", "back"],
];
/// A name is put for its sibling only if it is among this many tokens before.
const NEARBY: usize = 150;
/// Each of these takes a build, so there are at most this many of each kind.
const MOST_DECLARATIONS: usize = 2;

pub struct Change {
    pub to: String,
    pub form: Form,
    pub needs_size: bool,
}

fn change(to: impl Into<String>, form: Form) -> Change {
    Change {
        to: to.into(),
        form,
        needs_size: false,
    }
}

fn of_size(to: String, form: Form) -> Change {
    Change {
        to,
        form,
        needs_size: true,
    }
}

fn other_of(pairs: &[[&'static str; 2]], name: &str) -> Option<&'static str> {
    pairs.iter().find_map(|&[one, other]| {
        (one == name)
            .then_some(other)
            .or((other == name).then_some(one))
    })
}

pub struct Operators<'a> {
    tokens: &'a Tokens<'a>,
    language: Language,
    /// The name of the 32-bit integer, which a macro may have taken.
    int: &'static str,
    /// Java refuses to read a variable that may not have been set, so no assignment to these is dropped.
    set_later: HashSet<&'a str>,
}

impl<'a> Operators<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        let is_bare = |&index: &usize| {
            tokens.language == Language::Java
                && matches!(tokens.text(index + 1), ";" | ",")
                && (tokens.is(index - 1, Kind::Word)
                    || matches!(tokens.text(index - 1), "," | "]" | ">"))
        };
        Self {
            tokens,
            language: tokens.language,
            int: if regex!(r"#\s*define\s+int\s").is_match(tokens.source) {
                "signed"
            } else {
                "int"
            },
            set_later: (1..tokens.len())
                .filter(is_bare)
                .map(|index| tokens.text(index))
                .collect(),
        }
    }

    /// Writes a value as an integer of this many bits would hold it.
    fn overflowing(&self, value: &str, bits: u32) -> String {
        match self.language {
            Language::Python => format!("(({value} + 2**{0}) % 2**{bits} - 2**{0})", bits - 1),
            _ => format!("({})({value})", self.int),
        }
    }

    fn statement(&self, text: &str) -> String {
        match (self.language, text) {
            (Language::Python, "") => "pass".to_owned(),
            (Language::Python, _) => text.to_owned(),
            _ => format!("{text};"),
        }
    }

    /// Returns the sibling of an operand that is one name, if that is in use here.
    fn sibling(&self, operand: &Range<usize>) -> Option<&'static str> {
        let sibling = other_of(&SIBLINGS, self.tokens.written(operand))?;
        (operand.start.saturating_sub(NEARBY)..operand.start)
            .any(|index| self.tokens.text(index) == sibling)
            .then_some(sibling)
    }

    /// Replaces a condition with `false` and with `true`.
    pub fn of_condition(&self) -> Vec<Change> {
        let truths = match self.language {
            Language::C => ["0", "1"],
            Language::Python => ["False", "True"],
            _ => ["false", "true"],
        };
        truths.map(|truth| change(truth, Form::Condition)).into()
    }

    pub fn of_jump(&self, jump: &str) -> Vec<Change> {
        let other = if jump == "break" { "continue" } else { "break" };
        ["", other]
            .map(|text| change(self.statement(text), Form::Statement))
            .into()
    }

    /// A call or a step is forgotten, such as the one that clears the state of the last test.
    pub fn of_effect(&self, effect: &Range<usize>) -> Vec<Change> {
        let is_for_streams =
            regex!(r"scanf|print|puts|sync_with_stdio|\btie\b|flush|close|^(?:super|this|main)\(")
                .is_match(self.tokens.written(effect));
        Vec::from_iter((!is_for_streams).then(|| change(self.statement(""), Form::Statement)))
    }

    pub fn of_assignment(&self, target: &Range<usize>, value: &Range<usize>) -> Vec<Change> {
        let tokens = self.tokens;
        let (sign, left, right) = (
            tokens.text(target.end),
            tokens.written(target),
            tokens.written(value),
        );
        // `Node *next = …` declares a pointer.
        if tokens
            .outermost(target.clone())
            .skip(1)
            .any(|index| matches!(tokens.text(index), "*" | "&" | "&&"))
        {
            return Vec::new();
        }
        let with = |sign| {
            change(
                self.statement(&format!("{left} {sign} {right}")),
                Form::Statement,
            )
        };
        let mut changes = Vec::from_iter(
            (sign != "=" || !self.set_later.contains(left))
                .then(|| change(self.statement(""), Form::Statement)),
        );
        let is_single = !tokens
            .outermost(value.clone())
            .any(|index| tokens.text(index) == ",");
        if matches!(sign, "+=" | "-=" | "*=" | "|=") && is_single {
            changes.push(with("="));
        }
        if matches!(sign, "+=" | "*=") && is_single {
            let whole = self.overflowing(&format!("{left} {} ({right})", &sign[..1]), 32);
            changes.push(of_size(
                self.statement(&format!("{left} = {whole}")),
                Form::Statement,
            ));
        }
        changes
    }

    pub fn of_loop_end(&self, end: &Range<usize>) -> Vec<Change> {
        let text = self.tokens.written(end);
        ["-", "+"]
            .map(|sign| change(format!("{text} {sign} 1"), Form::Value))
            .into()
    }

    pub fn of_index(&self, index: &Range<usize>) -> Vec<Change> {
        Vec::from_iter(
            self.sibling(index)
                .map(|sibling| change(sibling, Form::Value)),
        )
    }

    pub fn of_call(&self, function: &Range<usize>, arguments: &Range<usize>) -> Vec<Change> {
        let tokens = self.tokens;
        let (whole, name, arguments_text) = (
            tokens.written(function),
            tokens.text(function.end - 1),
            tokens.written(arguments),
        );
        if let Some(opposite) = other_of(&OPPOSITES, name)
            .filter(|_| name != "all" || self.language == Language::Python)
        {
            return vec![change(
                format!(
                    "{}{opposite}({arguments_text})",
                    &whole[..whole.len() - name.len()]
                ),
                Form::Value,
            )];
        }
        let first = tokens
            .outermost(arguments.clone())
            .find(|&index| tokens.text(index) == ",")
            .unwrap_or(arguments.end);
        let first = tokens.written(&(arguments.start..first));
        match name {
            "abs" | "llabs" | "fabs" | "sorted" | "reversed" | "set"
                if !first.is_empty()
                    && (name.ends_with("abs") || self.language == Language::Python) =>
            {
                vec![change(format!("({first})"), Form::Value)]
            }
            _ => Vec::new(),
        }
    }

    /// A number is off by one, or a large one has a digit too few.
    pub fn of_number(&self, index: usize) -> Vec<Change> {
        let text = self.tokens.text(index).replace(['_', '\''], "");
        if let Some(parts) = regex!(r"^(\d)[eE]\+?(\d\d?)$").captures(&text) {
            let exponent: u32 = parts[2].parse().unwrap_or(0);
            let smaller = if exponent > 10 {
                9
            } else {
                exponent.saturating_sub(1)
            };
            return vec![of_size(format!("{}e{smaller}", &parts[1]), Form::Value)];
        }
        let Some(parts) = regex!(r"^(0|[1-9]\d{0,17})([uUlL]*)$").captures(&text) else {
            return Vec::new();
        };
        let (number, suffix): (i64, _) = (parts[1].parse().unwrap_or(0), &parts[2]);
        let near = [number + 1, number - 1]
            .into_iter()
            .filter(|near| *near >= 0);
        let mut changes: Vec<_> = near
            .map(|near| change(format!("{near}{suffix}"), Form::Value))
            .collect();
        if number >= 100 {
            let shorter = if number > 10_000_000_000 {
                1_000_000_000
            } else {
                number / 10
            };
            changes.push(of_size(format!("{shorter}{suffix}"), Form::Value));
        }
        changes
    }

    pub fn of_binary(&self, first: &Range<usize>, second: &Range<usize>) -> Vec<Change> {
        let tokens = self.tokens;
        let (left, sign, right) = (
            tokens.written(first),
            tokens.text(first.end),
            tokens.written(second),
        );
        let (whole, is_python) = (
            tokens.written(&(first.start..second.end)),
            self.language == Language::Python,
        );
        let with = |sign: &str| change(format!("{left} {sign} {right}"), Form::Value);
        let has_text = (first.start..second.end)
            .any(|index| tokens.is(index, Kind::Text) && tokens.text(index).len() > 4);
        let is_declaration = regex!(r"^(?:int|long|char|double|auto|void|ll|bool|const)$")
            .is_match(left)
            || tokens.text(second.end) == "=";
        // A step by a constant overflows only where its operand nearly has.
        let is_step = tokens.is(second.start, Kind::Number) && second.len() == 1;
        let mut changes = match sign {
            "&&" | "||" | "and" | "or" => {
                return [left, right]
                    .map(|side| change(side, Form::Condition))
                    .into();
            }
            "<" | ">" => vec![with(&format!("{sign}="))],
            "<=" | ">=" => vec![with(&sign[..1]), with("==")],
            "==" if !has_text => vec![with("<="), with(">=")],
            "!=" if !has_text => vec![with("<"), with(">")],
            _ if has_text || is_declaration => return Vec::new(),
            "+" | "-" => vec![
                change(left, Form::Value),
                with(if sign == "+" { "-" } else { "+" }),
            ],
            "%" | "&" => vec![change(left, Form::Value)],
            "|" | "^" => vec![with(if sign == "|" { "^" } else { "|" })],
            "//" => vec![
                change(format!("int({left} / {right})"), Form::Value),
                change(format!("(-(-({left}) // {right}))"), Form::Value),
            ],
            _ => Vec::new(),
        };
        if matches!(sign, "<" | "<=" | ">" | ">=" | "==") {
            changes.extend(
                self.sibling(second)
                    .map(|sibling| change(format!("{left} {sign} {sibling}"), Form::Value)),
            );
        }
        let is_of_list = is_python && (left.starts_with('[') || right.starts_with('['));
        if !is_of_list
            && (sign == "*"
                || (sign == "+" && !is_step)
                || (sign == "<<" && tokens.is(first.start, Kind::Number)))
        {
            let value = if sign == "<<" && is_python {
                &format!("({whole})")
            } else {
                whole
            };
            changes.push(of_size(self.overflowing(value, 32), Form::Value));
            changes.extend(
                (is_python && sign == "*")
                    .then(|| of_size(self.overflowing(value, 64), Form::Value)),
            );
        }
        if matches!(self.language, Language::C | Language::Cpp)
            && matches!(sign, "*" | "/")
            && !is_step
        {
            changes.push(of_size(
                format!("(long long)((double)({left}) {sign} {right})"),
                Form::Converted,
            ));
        }
        changes
    }
}

/// A type is too narrow, or an array too short.
pub fn of_declarations(source: &str, language: Language) -> Vec<Mutation> {
    let wide = regex!(
        r"(?m)^\s*(?:typedef\s+|using\s+\w+\s*=\s*|#\s*define\s+\w+\s+)(long long(?: int)?|int64_t)\b"
    );
    let size = regex!(
        r"(?m)^[ \t]*(?:#\s*define\s+\w+\s+\(?|(?:\w+ +)*(?:const|constexpr|final) [\w ]+= *|(?:\w+ +)+\w+\[)([1-9]\d{2,6}|[1-9]e[3-6])\b"
    );
    let mutation = |found: regex::Captures, to: fn(&str) -> String| {
        let site = found.get(1)?;
        Some(Mutation {
            span: site.range(),
            to: to(site.as_str()),
            form: Form::Declaration,
            needs_size: true,
            statement_line: 0,
        })
    };
    let halved = |size: &str| (size.parse::<f64>().unwrap_or(0.0) as u64 / 2).to_string();
    let narrowed = wide
        .captures_iter(source)
        .filter_map(|found| mutation(found, |_| "signed".to_owned()));
    let shortened = size
        .captures_iter(source)
        .filter_map(|found| mutation(found, halved));
    let all = narrowed
        .take(MOST_DECLARATIONS)
        .chain(shortened.take(MOST_DECLARATIONS));
    all.filter(|_| language != Language::Python).collect()
}
