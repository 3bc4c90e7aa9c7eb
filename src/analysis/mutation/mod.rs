//! Makes mutants of a source: copies with one small mistake each. This runs nothing.
//!
//! Contest code is full of macros, which a grammar of the language would misread. So `walk` reads only
//! the expressions and statements that it recognises, and the compiler drops whatever it got wrong.

mod operators;
mod schema;
mod tokens;
mod walk;

use std::ops::Range;
use std::path::Path;

pub use schema::{REACHED_MARK, SELECTOR_FILE, Schema};

use crate::exec::toolchain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
}

impl Language {
    pub fn of(source: &Path) -> Option<Self> {
        match toolchain::builtin_name(source)? {
            "c" => Some(Self::C),
            "cpp" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "python" => Some(Self::Python),
            _ => None,
        }
    }
}

/// A change to one part of one line.
#[derive(Clone, Debug)]
pub struct Mutation {
    /// The bytes of the source that it replaces.
    pub span: Range<usize>,
    pub to: String,
    pub form: Form,
    /// Whether it may matter only on a large input, as an overflow or a short array does.
    pub needs_size: bool,
    /// Its statement starts on this line, from 1.
    pub statement_line: usize,
}

/// What a mutation replaces, which decides how it is switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Statement,
    Condition,
    Value,
    /// A value that has another type than the one that it replaces.
    Converted,
    /// A type or a constant, which takes a build of its own.
    Declaration,
}

impl Mutation {
    pub fn line(&self, source: &str) -> usize {
        source[..self.span.start].matches('\n').count() + 1
    }

    pub fn column(&self, source: &str) -> usize {
        self.span.start
            - source[..self.span.start]
                .rfind('\n')
                .map_or(0, |end| end + 1)
            + 1
    }

    pub fn applied_to(&self, source: &str) -> String {
        [
            &source[..self.span.start],
            &self.to,
            &source[self.span.end..],
        ]
        .concat()
    }
}

/// Lists the mutations of a source, in the order of their places.
pub fn find(source: &str, language: Language) -> Vec<Mutation> {
    let mut found = walk::mutations(&tokens::Tokens::of(source, language));
    found.extend(operators::of_declarations(source, language));
    found.sort_by_key(|one| (one.span.start, std::cmp::Reverse(one.span.end), one.form));
    let mut seen = std::collections::HashSet::new();
    found.retain(|one| {
        one.to != source[one.span.clone()] && seen.insert((one.span.clone(), one.to.clone()))
    });
    found
}

#[cfg(test)]
mod tests;
