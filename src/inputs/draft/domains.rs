//! Gives each name of a sketch a domain.
//!
//! Samples never show bounds, so it stays close to their values. A narrow domain finds fewer bugs,
//! but a wide one makes invalid inputs, on which a right solution fails.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::sketch::{Sketch, Slot};
use crate::inputs::read;
use crate::inputs::value::Value;

/// Of each name, this many different words are looked at.
const MOST_WORDS: usize = 100;

/// What the samples show of one name.
#[derive(Clone, Default)]
struct Seen<'a> {
    count: usize,
    words: BTreeSet<&'a [u8]>,
    letters: BTreeSet<u8>,
    lengths: BTreeSet<usize>,
    /// The least and the greatest, unless some word is no number.
    range: Option<(Value, Value)>,
    decimals: usize,
}

impl<'a> Seen<'a> {
    fn add(&mut self, word: &'a [u8]) {
        let decimals = word
            .find_byte(b'.')
            .map_or(0, |point| word.len() - point - 1);
        let number = Value::number(word, decimals as u32).filter(|_| decimals <= 15);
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
}

struct Refiner<'a> {
    sketch: Sketch,
    samples: &'a [&'a [u8]],
    /// The single integers so far, which later bounds and lengths may go by.
    earlier: Vec<String>,
}

pub fn refine(sketch: Sketch, samples: &[&[u8]]) -> Option<Sketch> {
    let format = sketch.fitted(&[])?;
    let fields = format.field_of_each_variable();
    let mut seen = vec![Seen::default(); fields.len()];
    for sample in samples {
        let record = read::record(&format, sample).ok()?;
        for index in 0..record.len() {
            let variable = record.variable(index);
            seen[variable].add(record.word(sample, index, fields[variable]));
        }
    }
    let mut refiner = Refiner {
        sketch,
        samples,
        earlier: Vec::new(),
    };
    let mut seen = seen.iter();
    for line in 0..refiner.sketch.lines.len() {
        for slot in 0..refiner.sketch.lines[line].slots.len() {
            refiner.refine_slot(line, slot, seen.next()?);
        }
        refiner.find_pair(line);
    }
    Some(refiner.sketch)
}

impl Refiner<'_> {
    /// Keeps a change if the samples still fit.
    fn attempt(&mut self, change: impl FnOnce(&mut Sketch)) -> bool {
        let mut changed = self.sketch.clone();
        change(&mut changed);
        let fits = changed.fitted(self.samples).is_some();
        if fits {
            self.sketch = changed;
        }
        fits
    }

    fn refine_slot(&mut self, line: usize, place: usize, seen: &Seen) {
        let Slot {
            name,
            length,
            domain,
            ..
        } = self.sketch.lines[line].slots[place].clone();
        if !domain.is_empty() {
            return;
        }
        let is_single = length.is_none() && self.sketch.lines[line].heading.is_empty();
        // The second end of an edge goes with the first, even if it never is the least in the samples.
        let before = self.sketch.lines[line].slots[..place].last();
        let alike = before.filter(|before| !is_single && self.is_bounded_by_name(before));
        let mut domains = self.domains(&name, is_single, seen);
        domains.sort_by_key(|domain| alike.is_none_or(|before| before.domain != *domain));
        for domain in domains {
            if self.attempt(|sketch| sketch.lines[line].slots[place].domain = domain) {
                break;
            }
        }
        if is_single && seen.range.is_some() && seen.decimals == 0 {
            self.earlier.push(name);
        }
        let is_bounded = self.is_bounded_by_name(&self.sketch.lines[line].slots[place]);
        let adjectives = [
            ("increasing", 6),
            ("sorted", 6),
            ("distinct", if is_bounded { 4 } else { 12 }),
        ];
        for (adjective, evidence) in adjectives {
            if length.is_some()
                && seen.count >= evidence
                && seen.words.len() > 2
                && self.attempt(|sketch| sketch.lines[line].slots[place].adjectives = adjective)
            {
                break;
            }
        }
    }

    fn is_bounded_by_name(&self, slot: &Slot) -> bool {
        let greatest = slot
            .domain
            .split_once("..")
            .map(|(_, greatest)| greatest.trim_end_matches("-1"));
        self.earlier
            .iter()
            .any(|name| Some(name.as_str()) == greatest)
    }

    /// Lists the domains that a name may have, with the likeliest first.
    fn domains(&self, name: &str, is_single: bool, seen: &Seen) -> Vec<String> {
        let is_count = self.sketch.counts_with(name);
        let mut domains = Vec::new();
        let longest = seen.lengths.last().copied().unwrap_or(1);
        if !is_count && (seen.range.is_none() || (longest > 2 && seen.letters.len() <= 3)) {
            domains.extend(
                self.earlier
                    .iter()
                    .rev()
                    .map(|length| format!("{}{{{length}}}", class(seen))),
            );
        }
        let Some((least, greatest)) = &seen.range else {
            domains.extend(choice(seen));
            let is_fixed = seen.lengths.len() == 1 && seen.count > 2;
            let lengths = if is_fixed {
                longest.to_string()
            } else {
                format!("1,{}", round_up(&longest.into()))
            };
            domains.push(format!("{}{{{lengths}}}", class(seen)));
            return domains;
        };
        let bounds = self
            .earlier
            .iter()
            .filter(|bound| !is_count && (!is_single || self.sketch.counts_with(bound)));
        for bound in bounds.filter(|_| seen.decimals == 0 && *greatest > Value::ONE) {
            domains.extend([
                format!("1..{bound}"),
                format!("0..{bound}-1"),
                format!("0..{bound}"),
            ]);
        }
        let is_binary = *least == Value::ZERO && *greatest == Value::ONE && seen.count > 3;
        let top = if is_binary {
            "1".to_owned()
        } else {
            round_up(&least.magnitude().max(greatest.magnitude()))
        };
        let bottom = match least {
            _ if *least < Value::ZERO => format!("-{top}"),
            _ if *least < Value::ONE => "0".to_owned(),
            _ => "1".to_owned(),
        };
        domains.push(match seen.decimals {
            0 => format!("{bottom}..{top}"),
            decimals => format!("{bottom}..{:.decimals$}", top.parse::<f64>().unwrap_or(1.0)),
        });
        domains
    }

    /// Two neighbours in a row that go up to the same name are an edge or a range.
    fn find_pair(&mut self, line: usize) {
        let own = &self.sketch.lines[line];
        let is_pair = |pair: &[Slot]| {
            pair[0].domain == pair[1].domain
                && self.is_bounded_by_name(&pair[0])
                && pair.iter().all(|slot| slot.length.is_none())
        };
        let Some(first) = own
            .slots
            .windows(2)
            .position(is_pair)
            .filter(|_| !own.heading.is_empty())
        else {
            return;
        };
        let [one, other] = [first, first + 1].map(|place| own.slots[place].name.clone());
        self.sketch.lines[line].slots[first].is_paired = true;
        let kind = ["tree", "simple connected", "simple"]
            .into_iter()
            .find(|adjectives| {
                self.attempt(|sketch| sketch.lines[line].slots[first + 1].adjectives = adjectives)
            });
        let relations: &[_] = match kind {
            Some("tree") => &[],
            Some(_) => &["<"],
            None => &["<", "<=", "!="],
        };
        let _ = relations.iter().any(|relation| {
            self.attempt(|sketch| {
                sketch.lines[line].condition = format!("where {one} {relation} {other}")
            })
        });
    }
}

/// Returns the least power of ten from 10 up that is no less.
fn round_up(number: &Value) -> String {
    let whole = number.to_big();
    let below = if Value::from(whole.clone()) < *number {
        whole
    } else {
        whole - 1
    };
    match below.to_string().trim_start_matches('-').len() {
        zeros @ ..=3 => format!("1{}", "0".repeat(zeros)),
        zeros => format!("1e{zeros}"),
    }
}

/// A few words that come again and again are all that there are.
fn choice(seen: &Seen) -> Option<String> {
    let is_plain =
        seen.letters.iter().all(u8::is_ascii_alphabetic) || seen.lengths.last() == Some(&1);
    let words: Vec<_> = seen
        .words
        .iter()
        .map(|word| format!("\"{}\"", word.to_str_lossy()))
        .collect();
    (is_plain && words.len() <= 5 && seen.count > words.len() + 1).then(|| words.join("|"))
}

/// Several letters of a kind stand for the whole kind.
fn class(seen: &Seen) -> String {
    let mut class = String::new();
    let mut others = seen.letters.clone();
    for (first, last, evidence) in [(b'a', b'z', 4), (b'A', b'Z', 7), (b'0', b'9', 4)] {
        if seen.letters.range(first..=last).count() >= evidence {
            class += &format!("{}-{}", char::from(first), char::from(last));
            others.retain(|letter| !(first..=last).contains(letter));
        }
    }
    for letter in others {
        class.extend(b"\\]-^".contains(&letter).then_some('\\'));
        class.push(letter.into());
    }
    format!("[{class}]")
}
