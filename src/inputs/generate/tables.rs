//! Fixes the values of a row that follow from the other rows: in a symmetric table, or in lists of neighbours.

use super::sampler::Sampler;
use super::shares::Loop;
use crate::inputs::expression::Expression;
use crate::inputs::model::{Field, Length};
use crate::inputs::value::Value;

impl Sampler<'_> {
    /// Starts a table of this many rows, in this much room.
    pub fn begin_table(&mut self, field: &Field, rows: usize, room: usize) -> Option<()> {
        let table = match field.lists_neighbours() {
            true => self.neighbour_lists(field, rows, room)?,
            false => Vec::new(),
        };
        if let Some(Length::Exact(Expression::Current(length))) = field.length
            && self.block.variables.contains(&length)
        {
            self.strategies[length].planned = table.iter().map(|row| row.len().into()).collect();
        }
        self.strategies[field.variables[0]].table = table;
        Some(())
    }

    /// Returns the first values of the current row, which are not to be drawn.
    pub fn fixed_values(&self, field: &Field) -> Vec<Value> {
        let (table, row) = (&self.strategies[field.variables[0]].table, self.row());
        match field.lists_neighbours() {
            true => table.get(row).cloned().unwrap_or_default(),
            false => table
                .iter()
                .take(row)
                .filter_map(|earlier| earlier.get(row).cloned())
                .collect(),
        }
    }

    pub(super) fn mirror_letters(&self, word: &mut [u8]) {
        let fixed = self
            .field
            .filter(|field| field.is_table() && field.length.is_none())
            .map(|field| self.fixed_values(field));
        for (letter, fixed) in word.iter_mut().zip(fixed.unwrap_or_default()) {
            *letter = fixed.as_count().map_or(*letter, |fixed| fixed as u8);
        }
    }

    /// Keeps the row that was written, in place of any earlier attempt at it.
    pub fn add_row(&mut self, field: &Field, values: Vec<Value>) {
        if field.is_table() && !field.lists_neighbours() {
            let row = self.row();
            let table = &mut self.strategies[field.variables[0]].table;
            table.truncate(row);
            table.push(values);
        }
    }

    fn row(&self) -> usize {
        self.frames
            .iter()
            .rfind(|frame| frame.block != Loop::LIST)
            .map_or(0, |frame| frame.done)
    }
}
