//! Lists the steps that make a valid input smaller.
//!
//! Each step leaves fewer values, or as many with the first that differs being simpler, so no series
//! of steps is endless.

mod edit;
mod parsed;
mod rewrite;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use edit::{Change, Edit, Others};
use parsed::RecordedInput;

use super::expression::Variable;
use super::model::{Domain, Field, Format, Length};
use super::read;
use super::record::Site;
use super::value::Value;
use crate::inputs::ranges;
use crate::problem::roles::Steps;

/// Of a large input, only the boldest steps are listed. All are once it has become small.
const MOST_CUTS: usize = 40_000;
const MOST_VALUES: usize = 2000;
const MOST_GAPS: usize = 6;

pub struct Edits {
    parsed: RecordedInput,
    edits: Vec<Edit>,
}

impl Steps for Edits {
    fn count(&self) -> usize {
        self.edits.len()
    }

    fn input(&self, index: usize) -> Option<Vec<u8>> {
        let input = rewrite::rewrite(&self.parsed, &self.edits[index])?;
        let is_new = *input != *self.parsed.input;
        (is_new && read::fault(&self.parsed.format, &input).is_none()).then_some(input)
    }
}

/// Returns `None` if the input does not fit the description.
pub fn edits(format: &Arc<Format>, input: &[u8]) -> Option<Edits> {
    let parsed = RecordedInput::new(format.clone(), input.into())?;
    let mut cuts = Cuts {
        parsed: &parsed,
        found: Vec::new(),
    };
    cuts.add_all();
    // Cuts from the start come first, since they find in a few steps how much is needed at all. The
    // sort is stable, so of equal cuts the earlier in the input comes first.
    cuts.found.sort_by_key(|(size, edit)| {
        let is_from_start = matches!(edit, Edit::Cut { places, .. } | Edit::Drop { places, .. } if places.start == 0);
        (*size == 0, !is_from_start, std::cmp::Reverse(*size))
    });
    // A cut that removes no value only lowers a bound, which a shift does in fewer steps.
    let removing = cuts.found.partition_point(|(size, _)| *size > 0);
    let mut edits: Vec<_> = cuts.found.into_iter().map(|(_, edit)| edit).collect();
    edits.splice(removing..removing, shifts(&parsed));
    edits.extend(changes(&parsed));
    Some(Edits { parsed, edits })
}

/// Collects the steps that remove something, each with a guess at how many values that is.
struct Cuts<'a> {
    parsed: &'a RecordedInput,
    found: Vec<(usize, Edit)>,
}

impl Cuts<'_> {
    fn add_all(&mut self) {
        let format = &self.parsed.format;
        for variable in 0..format.variables.len() {
            self.add_of_variable(variable);
        }
        let is_open = |length: &Length| matches!(length, Length::Between(..));
        for repeat in format.root.repeats() {
            let site = Site::Block(repeat.body.id as u16);
            if is_open(&repeat.count) {
                self.add_drops(site, repeat.body.variables.len());
            }
            for field in repeat.body.fields().filter(|field| field.is_like_edge()) {
                self.add_contractions(site, field);
            }
        }
        for field in format
            .fields()
            .filter(|field| field.length.as_ref().is_some_and(is_open))
        {
            self.add_drops(Site::Field(field.id as u16), 1);
        }
    }

    fn add_of_variable(&mut self, variable: Variable) {
        let RecordedInput {
            format,
            is_count,
            record,
            ..
        } = self.parsed;
        let declaration = &format.variables[variable];
        let mut treatments = Vec::new();
        if format.bounds_with(variable) && !declaration.is_list {
            treatments.extend([Others::Forgotten, Others::Renumbered]);
        }
        if is_count[variable] && !declaration.is_list {
            treatments.push(Others::Stay);
        }
        if treatments.is_empty() && !declaration.is_text {
            return;
        }
        let values: Vec<_> = self.parsed.values(variable, 0).take(MOST_VALUES).collect();
        for (place, (index, value)) in values.iter().enumerate() {
            let most = MOST_CUTS / 10 / values.len();
            if let Some(word) = value.as_text() {
                self.add_shortenings(*index, word.len(), most);
                continue;
            }
            let Some(count) = value.as_count().filter(|count| *count <= u32::MAX as usize) else {
                continue;
            };
            let end = values
                .get(place + 1)
                .map_or(record.len(), |(next, _)| *next);
            let span = if is_count[variable] { end - index } else { 1 };
            // A bound that counts nothing may be huge, and most of its places unused.
            let most = if is_count[variable] || count <= ranges::SHORT_LIST {
                most
            } else {
                most.min(64)
            };
            for places in ranges::runs(count).take(most) {
                let size = span * places.len() / count;
                let raised =
                    (places.len() == 1 && count <= ranges::SHORT_LIST && is_count[variable])
                        .then_some(Others::Raised);
                for others in treatments.iter().copied().chain(raised) {
                    let size = if others == Others::Raised { 0 } else { size };
                    self.found.push((
                        size,
                        Edit::Cut {
                            count: *index,
                            places: places.clone(),
                            others,
                        },
                    ));
                }
            }
        }
    }

    fn add_shortenings(&mut self, value: usize, length: usize, most: usize) {
        for places in ranges::runs(length).take(most) {
            for everywhere in [true, false] {
                let change = Change::Shorten(places.clone());
                self.found.push((
                    places.len() / 4,
                    Edit::Change {
                        value,
                        change,
                        everywhere,
                    },
                ));
            }
        }
    }

    /// Returns the runs of a site with their indices, each with the parts to try without.
    fn parts(&self, site: Site) -> Vec<(usize, Range<usize>)> {
        let all = self.parsed.record.runs.iter().enumerate();
        let runs: Vec<_> = all
            .filter(|(_, run)| run.site == site)
            .take(MOST_VALUES)
            .collect();
        let most = MOST_CUTS / 10 / runs.len().max(1);
        let parts = runs.iter().flat_map(|&(index, run)| {
            ranges::runs(run.length as usize)
                .take(most)
                .map(move |places| (index, places))
        });
        parts.collect()
    }

    fn add_drops(&mut self, site: Site, width: usize) {
        for (run, places) in self.parts(site) {
            self.found
                .push((places.len() * width, Edit::Drop { run, places }));
        }
    }

    fn add_contractions(&mut self, site: Site, field: &Field) {
        let bound = field
            .domain
            .integers()
            .map(|[_, greatest]| greatest.variables());
        let Some(&[vertices]) = bound.as_deref() else {
            return;
        };
        let record = &self.parsed.record;
        let mut count_of_run = (usize::MAX, None);
        for (run, rows) in self.parts(site) {
            if count_of_run.0 != run {
                let mut before = (0..record.runs[run].first as usize).rev();
                count_of_run = (
                    run,
                    before.find(|&index| record.variable(index) == vertices),
                );
            }
            let Some(count) = count_of_run.1 else {
                continue;
            };
            for keeps_last in [false, true] {
                let (variable, rows) = (field.variables[0], rows.clone());
                self.found.push((
                    rows.len() * 2,
                    Edit::Contract {
                        count,
                        run,
                        variable,
                        rows,
                        keeps_last,
                    },
                ));
            }
        }
    }
}

/// Lists the steps that close the gaps between the integers, the widest first. `5 625 626` becomes `5 6 7`.
fn shifts(parsed: &RecordedInput) -> Vec<Edit> {
    let variables = (0..parsed.is_count.len()).filter(|&variable| !parsed.is_count[variable]);
    let values = variables.flat_map(|variable| parsed.values(variable, 0).take(MOST_VALUES));
    let positive = values.filter_map(|(_, value)| match value {
        Value::Int(number @ 1..) => Some(number),
        _ => None,
    });
    let numbers = Vec::from_iter(BTreeSet::from_iter(positive.chain([0])));
    // The largest number alone is lowered by a change.
    let pairs = numbers[..numbers.len() - 1].windows(2);
    let mut gaps: Vec<_> = pairs.map(|pair| (pair[1] - pair[0], pair[1])).collect();
    gaps.sort_by(|left, right| right.cmp(left));
    let closings = gaps.into_iter().take(MOST_GAPS).flat_map(|(gap, from)| {
        let amounts = (0..).map(move |halvings| (gap - 1) >> halvings);
        let amounts = [gap].into_iter().chain(amounts.take_while(|&by| by > 0));
        amounts.map(move |by| Edit::Shift { from, by })
    });
    closings.collect()
}

/// Lists the steps that simplify values: first of whole variables, and then one by one.
fn changes(parsed: &RecordedInput) -> Vec<Edit> {
    let RecordedInput {
        format,
        input,
        record,
        ..
    } = parsed;
    let fields = format.field_of_each_variable();
    let mut edits = Vec::new();
    for (variable, field) in fields.iter().enumerate() {
        let all = match field.domain {
            Domain::Pattern(_) => vec![Change::Relabel(0..usize::MAX, 0)],
            _ => vec![Change::Lower(0), Change::Lower(1), Change::Negate],
        };
        edits.extend(
            all.into_iter()
                .map(|change| Edit::ChangeAll { variable, change }),
        );
    }
    let listed = 0..record.len().min(MOST_VALUES);
    let word_at = |index| record.word(input, index, fields[record.variable(index)]);
    let mut repeats = HashMap::new();
    let mut letters = [None; 256];
    for index in listed.clone() {
        *repeats.entry(word_at(index)).or_insert(0) += 1;
        if let Domain::Pattern(_) = fields[record.variable(index)].domain {
            for &letter in word_at(index) {
                letters[usize::from(letter)] = Some((letter, record.variable(index)));
            }
        }
    }
    for (letter, variable) in letters.into_iter().flatten() {
        edits.extend((0..3).map(|rank| Edit::ChangeAll {
            variable,
            change: Change::Replace(letter, rank),
        }));
    }
    for value in listed {
        let word = word_at(value);
        let is_repeated = repeats.remove(word).is_some_and(|count| count > 1);
        for everywhere in [true, false]
            .into_iter()
            .filter(|everywhere| is_repeated || !everywhere)
        {
            let changes = changes_of(word, &fields[record.variable(value)].domain);
            edits.extend(changes.into_iter().map(|change| Edit::Change {
                value,
                change,
                everywhere,
            }));
        }
    }
    edits
}

fn changes_of(word: &[u8], domain: &Domain) -> Vec<Change> {
    if let Domain::Pattern(_) = domain {
        let parts = ranges::runs(word.len())
            .filter(|places| places.len().is_power_of_two() || places.len() == word.len());
        return parts
            .take(200)
            .flat_map(|places| [0, 1].map(|rank| Change::Relabel(places.clone(), rank)))
            .collect();
    }
    // They come nearer and nearer to the value, so that a threshold is found in few steps.
    let decimals = domain.decimals();
    let bits = Value::number(word, decimals).map_or(4, |number| number.to_steps(decimals).bits());
    let halvings = (0..bits.min(70)).chain(bits.checked_sub(1).filter(|last| *last >= 70));
    let negation = word.starts_with(b"-").then_some(Change::Negate);
    halvings.map(Change::Lower).chain(negation).collect()
}
