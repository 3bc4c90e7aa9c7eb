//! Searches for the simplest arrangement of lines and counts that all the samples fit.
//!
//! One sample suggests the arrangements, and the rest only rule them out.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::sketch::{Line, Sketch, Slot};
use crate::base::text::tokens;

const MOST_VISITS: usize = 5000;
const MOST_LINES: usize = 12;
const MOST_SINGLES: usize = 10;
const MOST_KINDS: usize = 6;

type Words<'a> = Vec<&'a [u8]>;

/// A part of an arrangement. Each name costs about ten, and anything unusual costs more.
#[derive(Clone, Default)]
struct State {
    sketch: Sketch,
    /// The number of lines of the guiding sample that it covers.
    done: usize,
    /// The names so far that may be counts, with their values in that sample.
    counts: Vec<(String, usize)>,
    is_in_cases: bool,
    cost: usize,
}

struct Search<'a> {
    samples: &'a [&'a [u8]],
    lines: Vec<Words<'a>>,
    best: Option<State>,
    visits: usize,
}

pub fn simplest(samples: &[&[u8]], guide: &[u8]) -> Option<Sketch> {
    let lines = guide.trim_ascii_end().lines();
    let mut search = Search {
        samples,
        lines: lines.map(|line| tokens::split(line).collect()).collect(),
        best: None,
        visits: 0,
    };
    search.visit(&State::default());
    Some(search.best?.sketch)
}

impl Search<'_> {
    fn visit(&mut self, state: &State) {
        self.visits += 1;
        if self.visits > MOST_VISITS || !self.is_best(state.cost) {
            return;
        }
        // Where the first case ends is not known, so it may end after any line.
        if state.done == self.lines.len() || state.is_in_cases {
            self.consider(state);
        }
        if state.done < self.lines.len() && state.sketch.lines.len() < MOST_LINES {
            let mut next = self.next_states(state);
            next.sort_by_key(|next| {
                (
                    next.done == state.done,
                    (next.cost - state.cost) * 10 / (next.done - state.done).max(1),
                )
            });
            next.iter().for_each(|next| self.visit(next));
        }
    }

    fn is_best(&self, cost: usize) -> bool {
        self.best.as_ref().is_none_or(|best| cost < best.cost)
    }

    fn consider(&mut self, state: &State) {
        // A number that has the first line to itself nearly always counts something.
        let is_idle = matches!(&state.sketch.lines[..], [first, _, ..]
            if first.slots.len() == 1 && !state.sketch.counts_with(&first.slots[0].name));
        let cost = state.cost + 12 * usize::from(is_idle);
        if self.is_best(cost) && state.sketch.fitted(self.samples).is_some() {
            self.best = Some(State {
                cost,
                ..state.clone()
            });
        }
    }

    fn next_states(&self, state: &State) -> Vec<State> {
        let rest = &self.lines[state.done..];
        let mut repeats = vec![(String::new(), 1, 0)];
        for (count, rows, cost) in counts(state) {
            if (1..=rest.len()).contains(&rows) {
                // `n+1` is common as a list's length but rare as a number of rows, so it costs more here.
                let cost = if count.ends_with("+1") {
                    cost + 20
                } else {
                    cost
                };
                repeats.push((format!("{count} lines:"), rows, cost));
            }
        }
        if !state.is_in_cases && rest.len() > 1 {
            let cost = if self.are_equally_long() { 100 } else { 25 };
            repeats.push((format!("1..{} lines:", rest.len() * 10), rest.len(), cost));
        }
        // A few last lines that are alike, and have words, mostly are one thing several times.
        let has_word = |row: &Words| row.iter().any(|word| !word.iter().any(u8::is_ascii_digit));
        if !state.is_in_cases
            && (2..=4).contains(&rest.len())
            && rest.iter().all(has_word)
            && rest.iter().any(|row| row.len() > 1)
        {
            repeats.push((format!("{} lines:", rest.len()), rest.len(), 15));
        }
        let mut states = Vec::new();
        for (heading, rows, cost) in repeats {
            for mut next in with_rows(state, &rest[..rows], rest.get(rows), &heading) {
                next.done += rows;
                next.cost += cost;
                states.push(next);
            }
        }
        for (heading, cost) in self.headings_of_cases(state) {
            let mut next = State {
                is_in_cases: true,
                cost: state.cost + cost,
                ..state.clone()
            };
            next.sketch.lines.push(Line {
                heading,
                ..Line::default()
            });
            states.push(next);
        }
        states
    }

    /// Several samples of one length suggest that the number of lines is fixed.
    fn are_equally_long(&self) -> bool {
        let is_alike = |sample: &&[u8]| sample.trim_ascii_end().lines().count() == self.lines.len();
        self.samples.len() > 1 && self.samples.iter().all(is_alike)
    }

    fn headings_of_cases(&self, state: &State) -> Vec<(String, usize)> {
        let last = &self.lines[self.lines.len() - 1];
        match state.sketch.lines.len() {
            _ if state.is_in_cases => Vec::new(),
            0 if !last.is_empty()
                && last.iter().all(|word| matches!(*word, b"0" | b"-1"))
                && self.lines.len() > 1 =>
            {
                vec![(
                    format!("cases until {}:", last.join(&b' ').to_str_lossy()),
                    4,
                )]
            }
            0 if self.are_equally_long() => vec![("cases:".to_owned(), 100)],
            0 => vec![("cases:".to_owned(), 28)],
            // The number of cases nearly always has its line to itself.
            1 => {
                let cost = if state.counts.len() == 1 { 7 } else { 40 };
                let heading = |(name, _): &(String, usize)| (format!("{name} cases:"), cost);
                state.counts.iter().map(heading).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Lists the usual ways to write a count, each with its value and its cost.
fn counts(state: &State) -> Vec<(String, usize, usize)> {
    let mut all = Vec::new();
    for (place, (name, value)) in state.counts.iter().enumerate() {
        // A name that counts something already is a little less likely to count the next thing.
        let reuse = usize::from(state.sketch.counts_with(name));
        all.push((name.clone(), *value, reuse));
        all.extend(
            value
                .checked_sub(1)
                .map(|less| (format!("{name}-1"), less, 3)),
        );
        all.push((format!("{name}+1"), value + 1, 7));
        all.push((format!("2*{name}"), 2 * value, 7));
        for (other, factor) in &state.counts[..place] {
            all.push((format!("{other}*{name}"), factor * value, 9));
        }
    }
    all
}

fn as_count(word: &[u8]) -> Option<usize> {
    word.to_str()
        .ok()?
        .parse::<u32>()
        .ok()
        .map(|count| count as usize)
}

/// Returns a state for each way in which these lines may be alike.
fn with_rows(
    state: &State,
    rows: &[Words],
    following: Option<&Words>,
    heading: &str,
) -> Vec<State> {
    let width = rows[0].len();
    let is_even = rows.iter().all(|row| row.len() == width);
    let with = |singles: usize, length: Option<String>, cost: usize| {
        let mut next = state.clone();
        let mut slots = new_singles(&state.sketch, &rows[0][..singles], heading);
        if heading.is_empty() {
            let known = slots
                .iter()
                .zip(&rows[0])
                .filter_map(|(slot, word)| Some((slot.name.clone(), as_count(word)?)));
            next.counts.extend(known);
        }
        let column = |place: usize| rows.iter().map(move |row| row[place]);
        let listed = rows.iter().flat_map(|row| &row[singles..]).copied();
        if (0..singles).map(column).any(is_mixed) || is_mixed(listed) {
            next.cost += 60;
        }
        if let Some(length) = length {
            let length = if length.is_empty() {
                slots[singles - 1].name.clone()
            } else {
                length
            };
            let name = state.sketch.new_name("abcdefg", &slots);
            slots.push(Slot {
                name,
                length: Some(length),
                ..Slot::default()
            });
        }
        next.cost += 10 * singles + cost;
        next.sketch.lines.push(Line {
            heading: heading.to_owned(),
            slots,
            ..Line::default()
        });
        next
    };
    let mut states = Vec::new();
    if is_even && (1..=MOST_SINGLES).contains(&width) {
        states.push(with(width, None, 0));
    }
    for (count, _, cost) in counts(state)
        .into_iter()
        .filter(|count| is_even && count.1 == width)
    {
        // Other agreements of a width with a count are mostly chance, as with three weighted edges.
        let is_matrix = heading.strip_suffix(" lines:").is_none_or(|height| {
            let place = |count: &str| state.counts.iter().position(|(name, _)| name == count);
            place(height)
                .zip(place(&count))
                .is_some_and(|(height, width)| height.abs_diff(width) == 1 || height + width == 0)
        });
        let is_of_pairs = rows.len() > 1 && width <= 2;
        states.push(with(
            0,
            Some(count),
            cost + if is_matrix && !is_of_pairs { 11 } else { 40 },
        ));
    }
    for singles in 1..=3 {
        let counts_rest = |row: &Words| {
            row.len() >= singles && as_count(row[singles - 1]) == Some(row.len() - singles)
        };
        if rows.iter().all(counts_rest) {
            // A first line seldom has a list, unless the next has one too.
            let is_header = state.done == 0
                && heading.is_empty()
                && following.is_some_and(|next| !counts_rest(next));
            states.push(with(
                singles,
                Some(String::new()),
                if is_header { 45 } else { 14 },
            ));
        }
    }
    states.extend(with_kinds(state, rows, heading));
    let longest = rows.iter().map(Vec::len).max().unwrap_or(0).max(1);
    // Lists of any length, in cases of any number, would fit every input.
    let is_uncounted = heading.contains("..")
        || state
            .sketch
            .lines
            .first()
            .is_some_and(|first| first.heading == "cases:");
    states.push(with(
        0,
        Some(format!("1..{}", longest * 10)),
        if is_uncounted { 110 } else { 65 },
    ));
    if let Some((mark, after)) = separator(rows).filter(|_| !is_even) {
        let mut next = with(0, Some(format!("0..{}", longest * 10)), 20);
        let last = &rows[0][width - after..];
        let mut slots = vec![Slot {
            domain: format!("\"{}\"", mark.to_str_lossy()),
            ..Slot::default()
        }];
        slots.extend(new_singles(&next.sketch, last, heading));
        next.sketch
            .lines
            .last_mut()
            .into_iter()
            .for_each(|line| line.slots.append(&mut slots));
        states.push(next);
    }
    states
}

/// Finds a mark such as `->` that every row has at one distance from its end, with the number of words after it.
fn separator<'w>(rows: &[Words<'w>]) -> Option<(&'w [u8], usize)> {
    (0..3).find_map(|after| {
        let word = |row: &Words<'w>| row.iter().rev().nth(after).copied();
        let mark = word(&rows[0]).filter(|mark| mark.iter().all(u8::is_ascii_punctuation))?;
        rows.iter()
            .all(|row| word(row) == Some(mark))
            .then_some((mark, after))
    })
}

/// Numbers and words are seldom values of one name.
fn is_mixed<'w>(mut words: impl Iterator<Item = &'w [u8]> + Clone) -> bool {
    let has_digit = |word: &[u8]| word.iter().any(u8::is_ascii_digit);
    words.clone().any(has_digit) && !words.all(has_digit)
}

fn new_singles(sketch: &Sketch, words: &[&[u8]], heading: &str) -> Vec<Slot> {
    let mut slots = Vec::new();
    for word in words {
        let letters = match (word.iter().any(u8::is_ascii_digit), heading) {
            (false, _) => "stw",
            (true, "") => "nmkqphr",
            (true, _) => "xyzwuvlr",
        };
        let name = sketch.new_name(letters, &slots);
        slots.push(Slot {
            name,
            ..Slot::default()
        });
    }
    slots
}

/// The first word of each row may say which kind it is, as with queries.
fn with_kinds(state: &State, rows: &[Words], heading: &str) -> Option<State> {
    let mut kinds = BTreeMap::new();
    for row in rows {
        let known: &Words = kinds.entry(*row.first()?).or_insert(row);
        if known.len() != row.len() || row.len() > MOST_SINGLES || kinds.len() > MOST_KINDS {
            return None;
        }
    }
    if kinds.values().all(|row| row.len() == rows[0].len()) {
        return None;
    }
    let mut next = state.clone();
    // Without a count, a line that is a count would pass for a kind of its own.
    next.cost += if heading.contains("..") { 80 } else { 0 };
    for (place, (word, row)) in kinds.into_iter().enumerate() {
        let mut slots = vec![Slot {
            domain: format!("\"{}\"", word.to_str_lossy()),
            ..Slot::default()
        }];
        slots.extend(new_singles(&next.sketch, &row[1..], heading));
        next.cost += 3 + 3 * slots.len();
        let heading = if place == 0 { heading } else { "or" };
        next.sketch.lines.push(Line {
            heading: heading.to_owned(),
            slots,
            ..Line::default()
        });
    }
    Some(next)
}
