//! Steps that make any problem's input smaller, knowing only that it has lines, tokens and counts.
//! Most are guesses, and the problem's validator turns down the wrong ones.

use std::collections::HashSet;
use std::ops::Range;

use bstr::ByteSlice;

use crate::base::text::tokens;
use crate::inputs::ranges::runs;
use crate::problem::roles::{Shrinker, Steps};

/// Where a token is.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    token: usize,
}

#[derive(Clone, Copy)]
struct Number {
    place: Place,
    value: i64,
}

/// Steps are listed for at most this many runs of a list, and this many numbers.
const MOST_RUNS: usize = 2000;
const MOST_NUMBERS: usize = 2000;

#[derive(Clone)]
enum Cut {
    Lines(Range<usize>),
    /// The same tokens go from each of these lines.
    Tokens(Vec<usize>, Range<usize>),
    /// These characters go from one token.
    Letters(Place, Range<usize>),
}

struct Edit {
    cut: Option<Cut>,
    /// These take the places of the numbers that are there.
    numbers: Vec<Number>,
}

/// This shrinks the input of any problem that has a validator.
pub struct TextShrinker;

impl Shrinker for TextShrinker {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        let split = |line| tokens::split(line).map(<[u8]>::to_vec).collect();
        let mut edits = Edits {
            lines: input.lines().map(split).collect(),
            edits: Vec::new(),
        };
        edits.add_line_cuts();
        edits.add_token_cuts();
        edits.add_lower_numbers();
        Box::new(edits)
    }
}

struct Edits {
    /// Each line is a list of tokens.
    lines: Vec<Vec<Vec<u8>>>,
    edits: Vec<Edit>,
}

impl Steps for Edits {
    fn count(&self) -> usize {
        self.edits.len()
    }

    fn input(&self, index: usize) -> Option<Vec<u8>> {
        let Edit { cut, numbers } = &self.edits[index];
        let mut lines = self.lines.clone();
        for Number { place, value } in numbers {
            lines[place.line][place.token] = value.to_string().into();
        }
        match cut.clone() {
            Some(Cut::Lines(run)) => drop(lines.drain(run)),
            Some(Cut::Tokens(cut_lines, run)) => {
                for line in cut_lines {
                    lines[line].drain(run.clone());
                }
            }
            Some(Cut::Letters(place, run)) => drop(lines[place.line][place.token].drain(run)),
            None => {}
        }
        let mut input = Vec::new();
        for line in lines {
            input.extend(line.join(&b' '));
            input.push(b'\n');
        }
        Some(input)
    }
}

impl Edits {
    fn number_at(&self, place: Place) -> Option<Number> {
        let value = self.lines[place.line][place.token]
            .to_str()
            .ok()?
            .parse()
            .ok()?;
        Some(Number { place, value })
    }

    fn numbers_in(&self, line: usize) -> impl Iterator<Item = Number> {
        (0..self.lines[line].len()).filter_map(move |token| self.number_at(Place { line, token }))
    }

    /// Returns the numbers that may count something in `line`. They are at the start of the first
    /// line, or of the nearest earlier lines that look like headings.
    fn counts_for(&self, line: usize) -> Vec<Number> {
        let is_heading = |&above: &usize| {
            above + 1 == line || self.lines[above].len() != self.lines[above + 1].len()
        };
        let mut headings: Vec<_> = (0..line)
            .rev()
            .take(10_000)
            .filter(is_heading)
            .take(3)
            .collect();
        headings.push(0);
        headings.dedup();
        headings
            .into_iter()
            .flat_map(|heading| self.numbers_in(heading).take(4))
            .collect()
    }

    /// Adds the cut with each count lowered by each amount, and then the cut alone.
    fn add_cut(&mut self, cut: &Cut, counts: &[Number], amounts: &[usize]) {
        let edit = |numbers| Edit {
            cut: Some(cut.clone()),
            numbers,
        };
        for &amount in amounts {
            self.edits
                .extend(lowered(counts, amount).map(|count| edit(vec![count])));
        }
        self.edits.push(edit(Vec::new()));
    }

    /// Runs start below the first line, which has the counts, and again within each block of like
    /// lines.
    fn line_runs(&self) -> Vec<Range<usize>> {
        let below_first = 1.min(self.lines.len())..self.lines.len();
        let mut blocks = vec![below_first];
        let mut start = 0;
        for block in self.lines.chunk_by(|left, right| left.len() == right.len()) {
            blocks.push(start..start + block.len());
            start += block.len();
        }
        let within = |block: Range<usize>| {
            let runs = runs(block.len());
            runs.map(move |run| block.start + run.start..block.start + run.end)
        };
        let mut seen = HashSet::new();
        blocks
            .into_iter()
            .flat_map(within)
            .filter(|run| seen.insert(run.clone()))
            .take(MOST_RUNS)
            .collect()
    }

    fn add_line_cuts(&mut self) {
        for run in self.line_runs() {
            let mut counts = self.counts_for(run.start);
            counts.retain(|count| count.place.line < run.start);
            // An item may be one line, two lines, or the whole run, as one test of several is.
            let mut amounts = vec![run.len(), run.len().div_ceil(2), 1];
            amounts.dedup();
            self.add_cut(&Cut::Lines(run.clone()), &counts, &amounts);
            // A square grid loses a column with each row, and a tree a node with each edge.
            let numbers: Vec<_> = lowered(&counts, run.len())
                .filter(|count| count.place.line == 0)
                .collect();
            if numbers.len() > 1 {
                self.edits.push(Edit {
                    cut: Some(Cut::Lines(run)),
                    numbers,
                });
            }
        }
    }

    fn add_token_cuts(&mut self) {
        for line in 0..self.lines.len().min(200) {
            let mut counts = self.counts_for(line);
            counts.extend(self.numbers_in(line).take(1));
            let width = self.lines[line].len();
            if width > 1 {
                self.add_cuts_of_line(line, &near(&counts, width));
            }
            for token in 0..width.min(4) {
                self.add_cuts_of_word(Place { line, token }, &counts);
            }
        }
    }

    fn add_cuts_of_line(&mut self, line: usize, counts: &[Number]) {
        let width = self.lines[line].len();
        // Parallel arrays and the rows of a grid share one count.
        let alike: Vec<_> = (line..self.lines.len())
            .filter(|&other| self.lines[other].len() == width)
            .collect();
        let is_first_of_several =
            alike.len() > 1 && (line < 2 || self.lines[line - 1].len() != width);
        for run in runs(width).take(MOST_RUNS) {
            self.add_cut(&Cut::Tokens(vec![line], run.clone()), counts, &[run.len()]);
            if is_first_of_several {
                self.add_cut(
                    &Cut::Tokens(alike.clone(), run.clone()),
                    counts,
                    &[run.len()],
                );
            }
        }
    }

    fn add_cuts_of_word(&mut self, place: Place, counts: &[Number]) {
        let length = self.lines[place.line][place.token].len();
        // A long run of digits is more likely a string than a number.
        if self.number_at(place).is_some() && length <= 9 {
            return;
        }
        let mut counts = near(counts, length);
        // A word such as 0000000010 is not its own count.
        counts.retain(|count| (count.place.line, count.place.token) != (place.line, place.token));
        for run in runs(length).take(MOST_RUNS) {
            if run.len() < length {
                self.add_cut(&Cut::Letters(place, run.clone()), &counts, &[run.len()]);
            }
        }
    }

    fn add_lower_numbers(&mut self) {
        let numbers: Vec<_> = (0..self.lines.len())
            .flat_map(|line| self.numbers_in(line))
            .take(MOST_NUMBERS)
            .collect();
        for Number { place, value } in numbers {
            // They come nearer and nearer to the number, so that a threshold is found in few steps.
            let mut lower = vec![0, value.signum()];
            let mut distance = value / 2;
            while distance != 0 {
                lower.push(value - distance);
                distance /= 2;
            }
            lower.dedup();
            lower.retain(|lower| lower.unsigned_abs() < value.unsigned_abs());
            for value in lower {
                self.edits.push(Edit {
                    cut: None,
                    numbers: vec![Number { place, value }],
                });
            }
        }
    }
}

/// Keeps those of the counts that are about `length`, and so may be what counts it.
fn near(counts: &[Number], length: usize) -> Vec<Number> {
    let likely = length as i64 - 2..=length as i64 + 1;
    counts
        .iter()
        .copied()
        .filter(|count| likely.contains(&count.value))
        .collect()
}

/// Lowers those of the counts that can be lowered by `amount`.
fn lowered(counts: &[Number], amount: usize) -> impl Iterator<Item = Number> {
    let amount = amount as i64;
    let large_enough = counts.iter().filter(move |count| count.value >= amount);
    large_enough.map(move |count| Number {
        value: count.value - amount,
        ..*count
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(input: &str) -> Vec<String> {
        let edits = TextShrinker.steps(input.as_bytes());
        (0..edits.count())
            .map(|index| String::from_utf8(edits.input(index).unwrap()).unwrap())
            .collect()
    }

    #[test]
    fn keeps_counts_in_step_with_what_they_count() {
        for (input, smaller) in [
            ("3\n5 6 7\n", "2\n5 7\n"),
            ("3 9\n5 6 7\n1 2 3\n", "1 9\n7\n3\n"),
            ("3 5 6 7\n", "2 5 6\n"),
            ("4 2\n1 2\n3 4\n", "4 1\n3 4\n"),
            ("2\n2\n8 9\n3\n5 6 7\n", "1\n3\n5 6 7\n"),
            ("4\nabcd\n", "2\nad\n"),
            ("100\n", "50\n"),
        ] {
            assert!(steps(input).contains(&smaller.to_owned()), "{input:?}");
        }
    }

    #[test]
    fn no_step_is_longer_or_the_same() {
        for input in [
            "",
            "\n\n",
            "0000000010\n",
            "3\n-5 0 1\nx y\n",
            "-9223372036854775808 9223372036854775807\n2\n",
        ] {
            assert!(
                steps(input)
                    .iter()
                    .all(|step| step.len() <= input.len() && step != input),
                "{input:?}"
            );
        }
    }
}
