//! What the samples show of each name.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::inputs::model::Format;
use crate::inputs::read;
use crate::inputs::record::Site;
use crate::inputs::value::{MOST_DECIMALS, Value};

/// Of each name, this many different words are looked at.
const MOST_WORDS: usize = 100;

#[derive(Clone, Default)]
pub struct Seen<'a> {
    pub count: usize,
    pub words: BTreeSet<&'a [u8]>,
    pub letters: BTreeSet<u8>,
    pub lengths: BTreeSet<usize>,
    /// The lengths of its lists, or else of its runs of rows.
    pub run_lengths: BTreeSet<usize>,
    /// The number of its values that follow another in their run.
    pub steps: usize,
    /// The least and the greatest, unless some word is no number.
    pub range: Option<(Value, Value)>,
    pub decimals: usize,
}

/// Returns one for each variable.
pub fn in_samples<'a>(format: &Format, samples: &[&'a [u8]]) -> Option<Vec<Seen<'a>>> {
    let fields = format.field_of_each_variable();
    let mut seen = vec![Seen::default(); fields.len()];
    for sample in samples {
        let record = read::record(format, sample).ok()?;
        for index in 0..record.len() {
            let variable = record.variable(index);
            seen[variable].add(record.word(sample, index, fields[variable]));
        }
        for (variable, (seen, field)) in seen.iter_mut().zip(&fields).enumerate() {
            let site = match field.length {
                Some(_) => Site::Field(field.id as u16),
                None => Site::Block(format.variables[variable].block as u16),
            };
            for run in record.runs.iter().filter(|run| run.site == site) {
                seen.run_lengths.insert(run.length as usize);
                seen.steps += (run.length as usize).saturating_sub(1);
            }
        }
    }
    Some(seen)
}

impl<'a> Seen<'a> {
    fn add(&mut self, word: &'a [u8]) {
        let decimals = word
            .find_byte(b'.')
            .map_or(0, |point| word.len() - point - 1);
        let number =
            Value::number(word, decimals as u32).filter(|_| decimals <= MOST_DECIMALS as usize);
        self.range = match (self.range.take(), number) {
            (Some((least, greatest)), Some(number)) => {
                Some((least.min(number.clone()), greatest.max(number)))
            }
            (None, Some(number)) if self.count == 0 => Some((number.clone(), number)),
            _ => None,
        };
        self.decimals = self.decimals.max(decimals);
        self.count += 1;
        self.letters.extend(word);
        self.lengths.insert(word.len());
        if self.words.len() < MOST_WORDS {
            self.words.insert(word);
        }
    }

    /// Returns the least and the greatest, if all its words are integers.
    pub fn integers(&self) -> Option<&(Value, Value)> {
        self.range.as_ref().filter(|_| self.decimals == 0)
    }

    pub fn numbers(&self) -> impl Iterator<Item = Value> {
        self.words.iter().filter_map(|word| Value::number(word, 0))
    }
}
