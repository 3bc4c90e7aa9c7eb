//! Gives each name of a sketch a domain.

use std::collections::BTreeSet;

use super::Closeness;
use super::refiner::{Place, Refiner};
use super::seen::Seen;
use super::sketch::Slot;
use super::words;
use crate::inputs::value::Value;

impl Refiner<'_> {
    pub fn find_domain(&mut self, at @ (line, place): Place, seen: &Seen) {
        let Slot {
            name,
            length,
            domain,
            ..
        } = self.slot(at).clone();
        if !domain.is_empty() {
            return;
        }
        let is_single = length.is_none() && self.sketch.lines[line].heading.is_empty();
        // The second end of an edge goes with the first, even if it never is the least in the samples.
        let before = self.sketch.lines[line].slots[..place].last();
        let alike = before.filter(|before| !is_single && self.is_bounded_by_name(before));
        let mut domains = self.of_words(self.slot(at), seen);
        domains.extend(self.by_names(at, is_single, seen));
        domains.extend(self.of_numbers(&name, seen));
        domains.sort_by_key(|domain| alike.is_none_or(|before| before.domain != *domain));
        let _ = domains
            .into_iter()
            .any(|domain| self.attempt(|sketch| sketch.lines[line].slots[place].domain = domain));
        if is_single && seen.integers().is_some() {
            self.earlier.push(name.clone());
        }
        if self.closeness >= Closeness::Loose {
            return;
        }
        if length.as_ref().is_some_and(|length| length.contains("..")) {
            let lengths = self.lengths(&seen.run_lengths).join("..");
            self.attempt(|sketch| sketch.lines[line].slots[place].length = Some(lengths));
        }
        if seen.range.is_none() {
            self.try_adjectives(at, &["balanced"]);
            for condition in words::digit_limits(&name, seen)
                .into_iter()
                .filter(|_| length.is_none())
            {
                self.try_conditions(line, [condition]);
            }
        } else if chance_of_primes(seen)
            < if self.closeness == Closeness::Near {
                0.1
            } else {
                0.02
            }
        {
            self.try_adjectives(at, &["prime"]);
        }
    }

    /// Lists the possible domains of a word, with the likeliest first.
    fn of_words(&self, Slot { name, length, .. }: &Slot, seen: &Seen) -> Vec<String> {
        let longest = seen.lengths.last().copied().unwrap_or(1);
        let may_be_word = seen.range.is_none() || (longest > 2 && seen.letters.len() <= 3);
        if self.sketch.counts_with(name) || !may_be_word {
            return Vec::new();
        }
        let class = words::class(seen);
        let mut domains = Vec::from_iter(
            words::pattern(seen, length.is_none() && self.closeness < Closeness::Loose)
                .filter(|_| seen.range.is_none()),
        );
        // The rows of a grid have few letters, and real words have more.
        domains.extend(words::choice(seen).filter(|_| seen.letters.len() > 4));
        domains.extend(
            self.earlier
                .iter()
                .rev()
                .map(|length| format!("{class}{{{length}}}")),
        );
        if seen.range.is_none() {
            domains.extend(words::choice(seen));
            let is_fixed = seen.lengths.len() == 1 && seen.count > 2;
            let lengths = if is_fixed {
                longest.to_string()
            } else {
                self.lengths(&seen.lengths).join(",")
            };
            domains.push(format!("{class}{{{lengths}}}"));
        }
        domains
    }

    fn by_names(&self, at @ (line, _): Place, is_single: bool, seen: &Seen) -> Vec<String> {
        let Slot { name, length, .. } = self.slot(at);
        let Some((least, _)) = seen
            .integers()
            .filter(|(_, greatest)| *greatest > Value::ONE && !self.sketch.counts_with(name))
        else {
            return Vec::new();
        };
        let own = &self.sketch.lines[line];
        let mut domains = Vec::new();
        let count = length.as_deref().or(own
            .heading
            .strip_suffix(" lines:")
            .filter(|_| own.slots.len() == 1));
        if count.is_some_and(|count| count.ends_with("-1")) && seen.count > 3 {
            domains.extend(["1..i", "0..i-1"].map(String::from));
        }
        // In rows, such numbers are mostly vertices or places, of which samples need not show the first.
        let is_index = self.closeness >= Closeness::Loose
            || (!is_single && (length.is_none() || *least <= Value::ONE));
        for bound in self
            .earlier
            .iter()
            .filter(|bound| !is_single || self.sketch.counts_with(bound))
        {
            match is_index {
                true => domains.extend([
                    format!("1..{bound}"),
                    format!("0..{bound}-1"),
                    format!("0..{bound}"),
                ]),
                false if *least < Value::ZERO => {}
                false => {
                    domains.extend([format!("{least}..{bound}-1"), format!("{least}..{bound}")])
                }
            }
        }
        domains
    }

    fn of_numbers(&self, name: &str, seen: &Seen) -> Vec<String> {
        let Some((least, greatest)) = &seen.range else {
            return Vec::new();
        };
        let is_count = self.sketch.counts_with(name);
        let is_binary = *least == Value::ZERO && *greatest == Value::ONE && seen.count > 3;
        let top = match least.magnitude().max(greatest.magnitude()) {
            _ if is_binary || (self.closeness == Closeness::Near && !is_count) => greatest.clone(),
            // A lone number from 1 to 10 would be too few inputs to search.
            most if self.sketch.slots().count() == 1 && seen.steps == 0 => {
                round_up(&(&most * &Value::Int(10)))
            }
            most if least == greatest => round_up(&(&most + &Value::ONE)),
            most => round_up(&most),
        };
        let counts_cases = self
            .sketch
            .lines
            .iter()
            .any(|line| line.heading == format!("{name} cases:"));
        let bottom = match least {
            _ if self.closeness < Closeness::Loose && !counts_cases => least.clone(),
            _ if *least < Value::ZERO => &Value::ZERO - &top,
            _ => Value::from(*least >= Value::ONE),
        };
        let written = |number: &Value| written(number, seen.decimals as u32);
        // A lone -1 among positive numbers stands for "none".
        let positive = seen.numbers().filter(|number| *number >= Value::ZERO).min();
        let marked = positive.filter(|positive| {
            bottom == Value::Int(-1) && *positive > Value::ZERO && seen.count > 3
        });
        let bottoms = marked
            .map(|positive| format!("-1|{}", written(&positive)))
            .into_iter()
            .chain([written(&bottom)]);
        bottoms
            .map(|bottom| format!("{bottom}..{}", written(&top)))
            .collect()
    }

    /// Returns the bounds of a length, of which these were seen.
    fn lengths(&self, seen: &BTreeSet<usize>) -> [String; 2] {
        let [least, most] =
            [seen.first(), seen.last()].map(|length| Value::from(*length.unwrap_or(&1)));
        let bounds = match self.closeness {
            Closeness::Near => [least, most],
            Closeness::Usual => [least, round_up(&most)],
            _ => [Value::ONE, round_up(&most)],
        };
        bounds.map(|bound| written(&bound, 0))
    }
}

/// Returns the least power of ten from 10 up that is no less.
fn round_up(number: &Value) -> Value {
    let ten = Value::Int(10);
    let digits = Value::from(number.to_big().to_string().len());
    let above = ten.power(&digits).unwrap_or_else(|| number.clone());
    let below = above
        .quotient(&ten)
        .filter(|below| below >= number && *below >= ten);
    below.unwrap_or(above)
}

/// Writes a large power of ten as `1e9`.
fn written(number: &Value, decimals: u32) -> String {
    let mut bytes = Vec::new();
    Value::of_steps(number.to_steps(decimals), decimals).write(decimals, &mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    match text.trim_end_matches('0') {
        digit @ ("1" | "-1") if text.len() > digit.len() + 3 => {
            format!("{digit}e{}", text.len() - digit.len())
        }
        _ => text.into_owned(),
    }
}

/// Estimates how often as many numbers of these sizes would all be prime.
fn chance_of_primes(seen: &Seen) -> f64 {
    let chance = |number: Value| match number {
        Value::Int(number @ 2..) => (1.0 / (number as f64).ln()).min(0.7),
        _ => 1.0,
    };
    seen.numbers().map(chance).product()
}
