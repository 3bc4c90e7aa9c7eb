//! A valid input with the record of its parts.

use std::sync::Arc;

use super::edit::{Edit, Removal};
use crate::inputs::expression::Variable;
use crate::inputs::model::Format;
use crate::inputs::read;
use crate::inputs::record::{self, InputRecord};
use crate::inputs::shapes::{Forest, MOST_VERTICES};
use crate::inputs::value::Value;

pub struct RecordedInput {
    pub format: Arc<Format>,
    pub input: Arc<[u8]>,
    pub record: InputRecord,
    /// For each variable, whether the number of some rows, elements or letters depends on it.
    pub is_count: Vec<bool>,
}

impl RecordedInput {
    pub fn new(format: Arc<Format>, input: Arc<[u8]>) -> Option<Self> {
        let variables = 0..format.variables.len();
        Some(Self {
            record: read::record(&format, &input).ok()?,
            is_count: variables
                .map(|variable| format.counts_with(variable))
                .collect(),
            format,
            input,
        })
    }

    /// Returns the values of a variable with their indices, from the index `first` on.
    pub fn values(&self, variable: Variable, first: usize) -> impl Iterator<Item = (usize, Value)> {
        let field = self.format.field_of_each_variable()[variable];
        let is_text = self.format.variables[variable].is_text;
        let indices = (first..self.record.len())
            .filter(move |&index| self.record.variable(index) == variable);
        indices.map(move |index| {
            let word = self.record.word(&self.input, index, field);
            (index, record::value_of(word, &field.domain, is_text))
        })
    }

    /// Works out which vertices a contraction merges.
    pub fn contraction(&self, edit: &Edit) -> Option<Removal> {
        let Edit::Contract {
            count,
            run,
            variable,
            rows,
            keeps_last,
        } = edit
        else {
            return None;
        };
        let field = self.format.field_of_each_variable()[*variable];
        let least = field.domain.integers()?[0].constant()?;
        let (_, vertices) = self.values(self.record.variable(*count), *count).next()?;
        let vertices = vertices
            .as_count()
            .filter(|vertices| *vertices <= MOST_VERTICES / 10)?;
        let first = self.record.runs[*run].first as usize;
        let ends = |variable| {
            self.values(variable, first)
                .map(|(_, end)| (&end - least).as_count())
        };
        let mut forest = Forest::new(vertices);
        for (one, other) in ends(*variable)
            .zip(ends(*field.variables.get(1)?))
            .take(rows.end)
            .skip(rows.start)
        {
            forest.join(one?, other?);
        }
        Some(Removal::merging(forest, vertices, *keeps_last))
    }
}
