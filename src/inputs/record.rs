//! Where the parts of a valid input are, in a few bytes for each.

use super::expression::Variable;
use super::model::{Domain, Field};
use super::scanner;
use super::value::Value;

#[derive(Default)]
pub struct InputRecord {
    /// The offset and the variable of each value, in order.
    starts: Vec<u32>,
    variables: Vec<u8>,
    /// The repeats and the lists, in the order of their starts.
    pub runs: Vec<Run>,
    /// The kind of each line that has several.
    pub kinds: Vec<u16>,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub site: Site,
    pub length: u32,
    /// The index of its first value.
    pub first: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    Block(u16),
    Field(u16),
}

impl InputRecord {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn push(&mut self, variable: Variable, start: usize) {
        self.starts.push(start as u32);
        self.variables.push(variable as u8);
    }

    /// Returns the index of the new run, whose length is to be set when it ends.
    pub fn open_run(&mut self, site: Site) -> usize {
        let first = self.len() as u32;
        self.runs.push(Run {
            site,
            length: 0,
            first,
        });
        self.runs.len() - 1
    }

    pub fn truncate(&mut self, values: usize, runs: usize) {
        self.starts.truncate(values);
        self.variables.truncate(values);
        self.runs.truncate(runs);
    }

    pub fn start(&self, index: usize) -> usize {
        self.starts[index] as usize
    }

    pub fn variable(&self, index: usize) -> Variable {
        self.variables[index].into()
    }

    /// Returns the bytes of a value of this field, from the input that was recorded.
    pub fn word<'t>(&self, input: &'t [u8], index: usize, field: &Field) -> &'t [u8] {
        let rest = &input[self.start(index)..];
        let is_end = if field.domain.takes_spaces() {
            scanner::ends_line
        } else {
            scanner::ends_word
        };
        &rest[..rest
            .iter()
            .position(|&byte| is_end(byte))
            .unwrap_or(rest.len())]
    }
}

/// Returns the value of a word that is known to be valid. `is_text` is said of its variable.
pub fn value_of(word: &[u8], domain: &Domain, is_text: bool) -> Value {
    let decimals = if word.contains(&b'.') {
        u32::MAX
    } else {
        domain.decimals()
    };
    let number = (!is_text).then(|| Value::number(word, decimals));
    number.flatten().unwrap_or_else(|| Value::text(word))
}
