//! Finds the statements and the expressions of a source, and offers each to the `operators`.

use std::ops::Range;

use super::operators::{Change, Operators};
use super::tokens::{Kind, Tokens};
use super::{Language, Mutation};

/// The longest span that is mutated, in bytes.
const LONGEST_SITE: usize = 160;
/// The deepest nesting that is walked.
const DEEPEST: usize = 60;

const KEYWORDS: &str = "if else for while do switch case default return break continue goto throw try catch \
    and or not xor";
const PYTHON_KEYWORDS: &str = "if elif else for while def class return break continue pass raise try except finally \
    and or not in is lambda import from as with del global nonlocal yield assert";
const ASSIGNMENTS: &str = "= += -= *= /= //= %= &= |= ^= <<= >>=";

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

/// Returns the index of the token that ends the statement.
fn end_of_statement(tokens: &Tokens, start: usize, limit: usize) -> usize {
    let mut rest = tokens.outermost(start..limit);
    rest.find(|&index| matches!(tokens.text(index), ";" | "\n"))
        .unwrap_or(limit)
}

struct Walk<'a> {
    tokens: &'a Tokens<'a>,
    operators: Operators<'a>,
    is_python: bool,
    depth: usize,
    statement_line: usize,
    found: Vec<Mutation>,
}

pub fn mutations(tokens: &Tokens) -> Vec<Mutation> {
    let is_python = tokens.language == Language::Python;
    let mut walk = Walk {
        tokens,
        operators: Operators::new(tokens),
        is_python,
        depth: 0,
        statement_line: 0,
        found: Vec::new(),
    };
    match is_python {
        true => walk.code(0..tokens.len(), true),
        false => walk.declarations(0..tokens.len()),
    }
    walk.found
}

impl Walk<'_> {
    fn add(&mut self, site: Range<usize>, changes: Vec<Change>) {
        let text = self.tokens.written(&site);
        if text.is_empty() || text.len() > LONGEST_SITE || text.contains('\n') {
            return;
        }
        let (span, statement_line) = (self.tokens.span(&site), self.statement_line);
        let mutation = |Change {
                            to,
                            form,
                            needs_size,
                        }| Mutation {
            span: span.clone(),
            to,
            form,
            needs_size,
            statement_line,
        };
        self.found.extend(changes.into_iter().map(mutation));
    }

    /// Looks for the bodies of functions, at the top of a file or in a class.
    fn declarations(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let mut header = Vec::new();
        for index in tokens.outermost(range) {
            match (tokens.text(index), tokens.closer(index)) {
                (";", _) => header.clear(),
                ("{", Some(closer)) if self.depth < DEEPEST => {
                    let mut last_words = header.iter().rev().take_while(|word| **word != "(");
                    self.depth += 1;
                    if header.contains(&"record")
                        || last_words
                            .any(|word| is_among(word, "class struct union namespace interface"))
                    {
                        self.declarations(index + 1..closer);
                    } else if header.contains(&"(")
                        && !header.iter().any(|word| word.starts_with("conste"))
                    {
                        self.code(index + 1..closer, true);
                    }
                    self.depth -= 1;
                    header.clear();
                }
                (text, _) => header.push(text),
            }
        }
    }

    /// Walks a block of statements, or else what stands in brackets.
    fn code(&mut self, range: Range<usize>, is_block: bool) {
        let tokens = self.tokens;
        let (mut at, mut is_at_start) = (range.start, is_block);
        self.depth += 1;
        while at < range.end && self.depth < DEEPEST {
            if is_at_start && is_block {
                self.statement_line = tokens.line(at);
            }
            let is_statement = is_at_start && is_block;
            (at, is_at_start) = match self.keyword(at, range.end, is_statement) {
                Some(next) => next,
                None => match self.expression(at, 0) {
                    Some(end) => (end, is_statement && self.statement(at..end, range.end)),
                    None => {
                        self.inside(at);
                        let is_end =
                            is_among(tokens.text(at), "; { : else do") || tokens.text(at) == "\n";
                        (tokens.after(at), is_end)
                    }
                },
            };
        }
        self.depth -= 1;
    }

    fn inside(&mut self, opener: usize) {
        if let Some(closer) = self
            .tokens
            .closer(opener)
            .filter(|_| self.tokens.text(opener) != "<")
        {
            self.code(
                opener + 1..closer,
                self.tokens.text(opener) == "{" && !self.is_python,
            );
        }
    }

    /// Returns the tokens of the statement that starts here. In C and Java, its `;` is among them.
    fn whole_statement(&self, start: usize, limit: usize) -> Option<Range<usize>> {
        let end = end_of_statement(self.tokens, start, limit);
        (self.is_python || end < limit).then(|| start..end + usize::from(!self.is_python))
    }

    /// Handles a keyword. Returns where to go on, and whether a statement starts there.
    fn keyword(&mut self, at: usize, limit: usize, is_statement: bool) -> Option<(usize, bool)> {
        let tokens = self.tokens;
        let rest = || at..end_of_statement(tokens, at, limit);
        match tokens.text(at) {
            "if" | "elif" if self.is_python => {
                let end = self.expression(at + 1, 0)?;
                self.add(at + 1..end, self.operators.of_condition());
                Some((end, false))
            }
            word @ ("if" | "while" | "for" | "switch")
                if !self.is_python && tokens.text(at + 1) == "(" =>
            {
                let inner = at + 2..tokens.closer(at + 1)?;
                self.inside(at + 1);
                if word == "if"
                    && !tokens
                        .outermost(inner.clone())
                        .any(|index| matches!(tokens.text(index), ";" | "="))
                {
                    self.add(inner.clone(), self.operators.of_condition());
                }
                Some((inner.end + 1, true))
            }
            jump @ ("break" | "continue") if is_statement => {
                self.add(
                    self.whole_statement(at, limit)?,
                    self.operators.of_jump(jump),
                );
                None
            }
            "case" if !self.is_python => Some((
                tokens
                    .outermost(at..limit)
                    .find(|&index| matches!(tokens.text(index), ":" | "->"))?,
                false,
            )),
            "struct" | "class" if !self.is_python && is_statement => {
                self.declarations(rest());
                Some((rest().end, false))
            }
            "assert" | "static_assert" | "constexpr" | "typedef" | "using" | "enum" | "import"
                if is_statement =>
            {
                Some((rest().end, false))
            }
            // A constant may be the size of an array, which must be known to the compiler.
            "const" | "static" if is_statement && !self.is_python => {
                let mut value = rest().skip_while(|&index| tokens.text(index) != "=");
                let is_computed = value.any(|index| {
                    tokens.is(index, Kind::Word) && tokens.text(index).contains(char::is_lowercase)
                });
                (!is_computed).then(|| (rest().end, false))
            }
            _ => None,
        }
    }

    /// Handles the expression with which a statement starts. Returns whether another statement starts after
    /// it, as one does after a macro such as `rep(i, n)`.
    fn statement(&mut self, first: Range<usize>, limit: usize) -> bool {
        let tokens = self.tokens;
        let next = tokens.text(first.end);
        let is_call = tokens.text(first.end - 1) == ")";
        if !self.is_python && is_call && (next == "{" || tokens.is(first.end, Kind::Word)) {
            self.last_argument(first.start + 1);
            return true;
        }
        let Some(whole) = self.whole_statement(first.start, limit) else {
            return false;
        };
        let is_step = [first.start, first.end - 1]
            .iter()
            .any(|&index| matches!(tokens.text(index), "++" | "--"));
        let end = end_of_statement(self.tokens, first.start, limit);
        if is_among(next, ASSIGNMENTS) {
            self.add(
                whole,
                self.operators.of_assignment(&first, &(first.end + 1..end)),
            );
        } else if first.end == end && (is_call || is_step) {
            self.add(whole, self.operators.of_effect(&first));
        }
        false
    }

    /// Handles the end of a loop that is written as a call.
    fn last_argument(&mut self, opener: usize) {
        let tokens = self.tokens;
        let Some(closer) = tokens.closer(opener).filter(|_| tokens.text(opener) == "(") else {
            return;
        };
        let commas: Vec<_> = tokens
            .outermost(opener + 1..closer)
            .filter(|&index| tokens.text(index) == ",")
            .collect();
        let argument = match commas[..] {
            [] => opener + 1..closer,
            [first, second] if self.is_python => first + 1..second,
            [.., last] => last + 1..closer,
        };
        self.add(argument.clone(), self.operators.of_loop_end(&argument));
    }

    /// Reads an expression whose operators bind more tightly than `outer`, and returns where it ends.
    fn expression(&mut self, start: usize, outer: u8) -> Option<usize> {
        let tokens = self.tokens;
        let mut end = match tokens.text(start) {
            "not" if self.is_python && tokens.text(start + 1) != "not" => {
                self.expression(start + 1, 3)?
            }
            _ => self.operand(start)?,
        };
        while let Some(precedence) = self
            .precedence(end)
            .filter(|precedence| *precedence > outer)
        {
            let has_two_words = matches!(
                (tokens.text(end), tokens.text(end + 1)),
                ("not", "in") | ("is", "not")
            );
            let second = end + 1 + usize::from(has_two_words);
            let Some(whole) = self.expression(second, precedence) else {
                break;
            };
            self.add(
                start..whole,
                self.operators.of_binary(&(start..end), &(second..whole)),
            );
            end = whole;
        }
        Some(end)
    }

    fn precedence(&self, operator: usize) -> Option<u8> {
        let levels: &[&str] = match self.is_python {
            true => &[
                "or",
                "and",
                "",
                "< <= > >= == != in is not",
                "|",
                "^",
                "&",
                "<< >>",
                "+ -",
                "* / // %",
                "**",
            ],
            false => &[
                "|| or",
                "&& and",
                "|",
                "^ xor",
                "&",
                "== !=",
                "< <= > >= instanceof",
                "<< >> >>>",
                "+ -",
                "* / %",
            ],
        };
        let level = levels
            .iter()
            .position(|level| is_among(self.tokens.text(operator), level))?;
        Some(level as u8 + 1)
    }

    fn is_name(&self, index: usize) -> bool {
        let keywords = if self.is_python {
            PYTHON_KEYWORDS
        } else {
            KEYWORDS
        };
        self.tokens.is(index, Kind::Word) && !is_among(self.tokens.text(index), keywords)
    }

    /// Whether a group such as `(long long)` converts what follows it.
    fn is_cast(&self, opener: usize) -> bool {
        let tokens = self.tokens;
        let Some(closer) = tokens
            .closer(opener)
            .filter(|_| !self.is_python && tokens.text(opener) == "(")
        else {
            return false;
        };
        let is_type = (opener + 1..closer)
            .all(|index| self.is_name(index) || matches!(tokens.text(index), "*" | "::"));
        is_type
            && (self.is_name(closer + 1)
                || tokens.is(closer + 1, Kind::Number)
                || tokens.text(closer + 1) == "(")
    }

    /// Reads a name, a literal or a group, with the operators before and after it.
    fn operand(&mut self, start: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut first = start;
        while is_among(tokens.text(first), "- + ! ~ * & ++ -- :: new sizeof") || self.is_cast(first)
        {
            first = tokens.after(first);
        }
        let is_group =
            tokens.closer(first).is_some() && (tokens.text(first) == "(" || self.is_python);
        if is_group {
            self.inside(first);
        } else if tokens.is(first, Kind::Number) {
            self.add(first..first + 1, self.operators.of_number(first));
        } else if !self.is_name(first) && !tokens.is(first, Kind::Text) {
            return None;
        }
        // In `int a[100]`, the size is the compiler's to know.
        let is_declared = !self.is_python && start > 0 && self.is_name(start - 1);
        let mut end = tokens.after(first);
        loop {
            match (tokens.text(end), tokens.closer(end)) {
                ("." | "->" | "::", _) if tokens.is(end + 1, Kind::Word) => end += 1,
                ("++" | "--", _) if !self.is_name(end + 1) => {}
                ("<", Some(_)) => {}
                ("[", Some(_)) if is_declared => {}
                ("[", Some(closer)) => {
                    self.inside(end);
                    self.add(end + 1..closer, self.operators.of_index(&(end + 1..closer)));
                }
                ("(", Some(closer)) => {
                    self.inside(end);
                    self.add(
                        first..closer + 1,
                        self.operators.of_call(&(first..end), &(end + 1..closer)),
                    );
                    if self.is_python && tokens.text(end - 1) == "range" {
                        self.last_argument(end);
                    }
                }
                _ => return Some(end),
            }
            end = tokens.after(end);
        }
    }
}
