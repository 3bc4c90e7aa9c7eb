//! Splits a source into tokens, and pairs its brackets.

use std::ops::Range;

use regex::regex;

use super::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Mark,
}

struct Token {
    kind: Kind,
    span: Range<usize>,
    line: usize,
    /// Of an opening bracket, or the `<` of a template, the index of the token that closes it.
    closer: Option<usize>,
}

/// Comments and preprocessor lines are left out. In Python, a line break ends each statement.
pub struct Tokens<'a> {
    pub source: &'a str,
    pub language: Language,
    list: Vec<Token>,
}

/// The arguments of a template have at most this many tokens.
const LONGEST_TEMPLATE: usize = 80;

impl<'a> Tokens<'a> {
    pub fn of(source: &'a str, language: Language) -> Self {
        let pattern = match language {
            Language::Python => regex!(
                r#"(?x) (?<skip> \#.* | \\\r?\n )
                | (?<text> [rbfuRBFU]{0,2} (?: """(?s:\\.|[^\\])*?""" | '{3}(?s:\\.|[^\\])*?'{3} | "(?s:\\.|[^"\\\n])*" | '(?s:\\.|[^'\\\n])*' ) )
                | (?<number> \.?[0-9] (?: [eE][-+] | [\w.] )* ) | (?<word> \w+ )
                | (?: \*\* | // | << | >> | [-+*/%&|^<>=!:] )=? | \n | \S"#
            ),
            _ => regex!(
                r#"(?x) (?<skip> //.* | /\*(?s:.*?)\*/ | \#(?:.*\\\r?\n)*.* )
                | (?<text> R"\w*\((?s:.*?)\)\w*" | """(?s:.*?)""" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
                | (?<number> \.?[0-9] (?: [eE][-+] | [\w.'] )* ) | (?<word> [\w$]+ )
                | -> | :: | \+\+ | -- | && | \|\| | <=> | (?: << | >>>? | [-+*/%&|^<>=!] )=? | \S"#
            ),
        };
        let mut tokens = Self {
            source,
            language,
            list: Vec::new(),
        };
        let (mut open, mut line, mut counted) = (Vec::new(), 1, 0);
        for found in pattern
            .captures_iter(source)
            .filter(|found| found.name("skip").is_none())
        {
            let span = found.get_match().range();
            line += source[counted..span.start].matches('\n').count();
            counted = span.start;
            let kinds = [
                ("text", Kind::Text),
                ("number", Kind::Number),
                ("word", Kind::Word),
            ];
            let kind = kinds
                .into_iter()
                .find(|(name, _)| found.name(name).is_some())
                .map_or(Kind::Mark, |(_, kind)| kind);
            let index = tokens.list.len();
            match &source[span.clone()] {
                "\n" if !open.is_empty() => continue,
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" if let Some(opener) = open.pop() => {
                    tokens.list[opener].closer = Some(index)
                }
                _ => {}
            }
            tokens.list.push(Token {
                kind,
                span,
                line,
                closer: None,
            });
        }
        for index in (1..tokens.len()).filter(|_| language != Language::Python) {
            if tokens.text(index) == "<" && tokens.is(index - 1, Kind::Word) {
                tokens.list[index].closer = tokens.end_of_template(index);
            }
        }
        tokens
    }

    /// A `<` opens a template if only what a type is made of comes before its `>`.
    fn end_of_template(&self, opener: usize) -> Option<usize> {
        let (mut depth, mut index) = (1_usize, opener + 1);
        while index < self.len().min(opener + LONGEST_TEMPLATE) {
            match self.text(index) {
                "<" => depth += 1,
                closers @ (">" | ">>" | ">>>") if closers.len() >= depth => return Some(index),
                closers @ (">" | ">>") => depth -= closers.len(),
                "(" | "[" => index = self.closer(index)?,
                "::" | "," | "*" | "&" | "." | "+" | "-" | "<<" => {}
                "?" if self.language == Language::Java => {}
                "and" | "or" => return None,
                _ if self.is(index, Kind::Word) || self.is(index, Kind::Number) => {}
                _ => return None,
            }
            index += 1;
        }
        None
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Past the end, and before the start, a token is empty.
    pub fn text(&self, index: usize) -> &'a str {
        self.list
            .get(index)
            .map_or("", |token| &self.source[token.span.clone()])
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.list.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn closer(&self, index: usize) -> Option<usize> {
        self.list.get(index)?.closer
    }

    /// Returns the index after a token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.closer(index).unwrap_or(index) + 1
    }

    /// Lists the tokens of a range that are in no group within it.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < range.end)
    }

    pub fn line(&self, index: usize) -> usize {
        self.list.get(index).map_or(0, |token| token.line)
    }

    /// Returns the bytes of some tokens, of which there is at least one.
    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.list[tokens.start].span.start..self.list[tokens.end - 1].span.end
    }

    pub fn written(&self, tokens: &Range<usize>) -> &'a str {
        if tokens.is_empty() {
            ""
        } else {
            &self.source[self.span(tokens)]
        }
    }
}
