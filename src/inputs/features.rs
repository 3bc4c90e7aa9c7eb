//! What can be said of a valid input in the names of its description.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::{BTreeSet, HashSet};

use super::expression::Variable;
use super::model::{Domain, Field, Format, Length};
use super::read;
use super::record::{InputRecord, Site};
use crate::base::text::escape;
use crate::base::text::tokens::number;
use crate::problem::roles::Feature;

/// Of a variable with more different words than this, no single word is a topic.
const MOST_CHOICES: usize = 8;

struct Extraction<'a> {
    format: &'a Format,
    input: &'a [u8],
    record: InputRecord,
    features: Vec<Feature>,
}

pub fn features(format: &Format, input: &[u8]) -> Option<Vec<Feature>> {
    let mut survey = Extraction {
        format,
        input,
        record: read::record(format, input).ok()?,
        features: Vec::new(),
    };
    let fields = format.field_of_each_variable();
    for (variable, field) in fields.iter().enumerate() {
        survey.add_variable(variable, field);
    }
    for field in format.fields() {
        if let [left, right] = field.variables[..] {
            survey.add_pair(left, right, field);
        }
    }
    Some(survey.features)
}

impl<'a> Extraction<'a> {
    /// Returns the words of a variable, each with its index in the record.
    fn words(&self, variable: Variable, field: &Field) -> Vec<(usize, &'a [u8])> {
        let indices =
            (0..self.record.len()).filter(|&index| self.record.variable(index) == variable);
        indices
            .map(|index| (index, self.record.word(self.input, index, field)))
            .collect()
    }

    fn add_variable(&mut self, variable: Variable, field: &Field) {
        let declaration = &self.format.variables[variable];
        let name = &declaration.name;
        let words = self.words(variable, field);
        let is_single = declaration.block == self.format.root.id && !declaration.is_list;
        if matches!(field.domain, Domain::Choice(_)) {
            self.add_choices(name, &words, is_single);
        } else if declaration.is_text {
            let lengths = words.iter().map(|(_, word)| word.len() as f64);
            self.add_numbers(
                &format!("length of {name}"),
                lengths.collect(),
                is_single,
                true,
            );
        } else {
            let numbers = words.iter().filter_map(|(_, word)| number(word));
            let is_size = self.format.counts_with(variable);
            self.add_numbers(name, numbers.collect(), is_single, is_size);
        }
        if let Some(Length::Between(..)) = field.length {
            self.features.push(Feature::size(
                format!("the number of values in {name}"),
                words.len() as f64,
            ));
        }
        if !is_single {
            let site = match declaration.is_list {
                true => Site::Field(field.id as u16),
                false => Site::Block(declaration.block as u16),
            };
            self.add_runs(name, &words, site);
        }
    }

    fn add_numbers(&mut self, name: &str, numbers: Vec<f64>, is_single: bool, is_size: bool) {
        let feature = |name: String, value| match is_size {
            true => Feature::size(name, value),
            false => Feature::number(name, value),
        };
        if let ([value], true) = (&numbers[..], is_single) {
            let name = if name.contains(' ') {
                format!("the {name}")
            } else {
                name.to_owned()
            };
            let (odd, even) = (format!("{name} is odd"), format!("{name} is even"));
            self.features
                .push(Feature::property(value.abs() % 2.0 == 1.0, odd, even));
            return self.features.push(feature(name, *value));
        }
        let all = || numbers.iter().copied();
        let Some((least, most)) = all().reduce(f64::min).zip(all().reduce(f64::max)) else {
            return;
        };
        let some = |what: &str, holds| {
            Feature::property(
                holds,
                format!("some {name} is {what}"),
                format!("no {name} is {what}"),
            )
        };
        if !is_size {
            self.features
                .extend([some("negative", least < 0.0), some("positive", most > 0.0)]);
        }
        self.features.extend([
            some("0", all().any(|number| number == 0.0)),
            feature(format!("the largest {name}"), most),
            feature(format!("the smallest {name}"), least),
        ]);
        self.features
            .extend(is_size.then(|| Feature::size(format!("the sum of {name}"), all().sum())));
    }

    fn add_choices(&mut self, name: &str, words: &[(usize, &[u8])], is_single: bool) {
        let choices: BTreeSet<_> = words.iter().map(|(_, word)| *word).collect();
        for choice in choices.into_iter().take(MOST_CHOICES) {
            let choice = escape::shortened(choice, 20);
            let (so, otherwise) = match is_single {
                true => (
                    format!("{name} is {choice}"),
                    format!("{name} is not {choice}"),
                ),
                false => (
                    format!("some {name} is {choice}"),
                    format!("no {name} is {choice}"),
                ),
            };
            self.features.push(Feature::property(true, so, otherwise));
        }
    }

    /// In an input of several tests, each has a run of its own.
    fn add_runs(&mut self, name: &str, words: &[(usize, &[u8])], site: Site) {
        let runs = self.record.runs.iter().filter(|run| run.site == site);
        let starts: Vec<_> = runs.map(|run| run.first as usize).collect();
        let runs = || {
            let runs = words.chunk_by(|(before, _), (index, _)| {
                let next = starts.partition_point(|start| start <= before);
                starts.get(next).is_none_or(|start| start > index)
            });
            runs.filter(|run| run.len() > 1)
        };
        let repeats = |run: &[(usize, &[u8])]| {
            let mut seen = HashSet::new();
            !run.iter().all(|(_, word)| seen.insert(*word))
        };
        let is_constant = |run: &[(usize, &[u8])]| run.iter().all(|(_, word)| *word == run[0].1);
        let is_sorted =
            |run: &[(usize, &[u8])]| run.is_sorted_by_key(|(_, word)| (number(word), *word));
        let property = |holds, so: &str, otherwise: &str| {
            Feature::property(holds, format!("{name} {so}"), format!("{name} {otherwise}"))
        };
        self.features.extend([
            property(
                runs().any(repeats),
                "has equal values",
                "has no equal values",
            ),
            property(
                runs().any(is_constant),
                "has one value throughout",
                "has different values",
            ),
            property(runs().all(is_sorted), "is sorted", "is not sorted"),
        ]);
    }

    /// Two variables of one field, such as the ends of an edge, are alike enough to be compared.
    fn add_pair(&mut self, left: Variable, right: Variable, field: &Field) {
        let numbers = |variable| {
            self.words(variable, field)
                .into_iter()
                .map(|(_, word)| number(word))
        };
        let orders: HashSet<_> = numbers(left)
            .zip(numbers(right))
            .filter_map(|(left, right)| left?.partial_cmp(&right?))
            .collect();
        let [left, right] = [left, right].map(|variable| &self.format.variables[variable]);
        for (order, sign) in [(Less, "<"), (Equal, "="), (Greater, ">")] {
            let relation = format!("{} {sign} {}", left.name, right.name);
            let (so, otherwise) = match left.block == self.format.root.id {
                true => (relation.clone(), format!("it is not so that {relation}")),
                false => (
                    format!("some line has {relation}"),
                    format!("no line has {relation}"),
                ),
            };
            self.features
                .push(Feature::property(orders.contains(&order), so, otherwise));
        }
    }
}
