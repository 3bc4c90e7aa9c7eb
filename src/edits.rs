//! Steps that make any problem's input smaller, knowing only that it has lines, tokens and counts.
//! Most are guesses, and the problem's validator turns down the wrong ones.

use std::ops::Range;

use bstr::ByteSlice;

use crate::lists::runs;
use crate::roles::{Shrinker, Steps};
use crate::text::tokens;

/// The line and the place in it.
type Place = (usize, usize);

/// Steps are listed for at most this many runs of a list, and this many numbers.
const MOST_RUNS: usize = 2000;
const MOST_NUMBERS: usize = 2000;

#[derive(Clone)]
enum Cut {
    Lines(Range<usize>),
    /// The same tokens of each of these lines.
    Tokens(Vec<usize>, Range<usize>),
    /// Characters of one token.
    Letters(Place, Range<usize>),
}

/// A cut, and numbers to replace.
struct Edit(Option<Cut>, Vec<(Place, i64)>);

pub struct Edits {
    lines: Vec<Vec<Vec<u8>>>,
    edits: Vec<Edit>,
}

/// This shrinks the input of any problem that has a validator.
pub struct TextShrinker;

impl Shrinker for TextShrinker {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        Box::new(Edits::of(input))
    }
}

impl Steps for Edits {
    fn count(&self) -> usize {
        self.len()
    }

    fn input(&self, index: usize) -> Vec<u8> {
        self.apply(index)
    }
}

impl Edits {
    pub fn of(input: &[u8]) -> Self {
        let lines = input
            .lines()
            .map(|line| tokens::split(line).map(<[u8]>::to_vec).collect())
            .collect();
        let mut edits = Self {
            lines,
            edits: Vec::new(),
        };
        edits.add_line_cuts();
        edits.add_token_cuts();
        edits.add_lower_numbers();
        edits
    }

    pub fn len(&self) -> usize {
        self.edits.len()
    }

    pub fn apply(&self, index: usize) -> Vec<u8> {
        let (Edit(cut, numbers), mut lines) = (&self.edits[index], self.lines.clone());
        numbers
            .iter()
            .for_each(|&((line, place), number)| lines[line][place] = number.to_string().into());
        match cut.clone() {
            Some(Cut::Lines(run)) => drop(lines.drain(run)),
            Some(Cut::Tokens(cut, run)) => cut
                .iter()
                .for_each(|&line| drop(lines[line].drain(run.clone()))),
            Some(Cut::Letters((line, place), run)) => drop(lines[line][place].drain(run)),
            None => {}
        }
        lines
            .iter()
            .flat_map(|line| [line.join(&b' '), b"\n".to_vec()])
            .flatten()
            .collect()
    }

    fn number(&self, (line, place): Place) -> Option<i64> {
        self.lines[line][place].to_str().ok()?.parse().ok()
    }

    fn numbers_in(&self, line: usize) -> impl Iterator<Item = (Place, i64)> {
        (0..self.lines[line].len())
            .filter_map(move |place| Some(((line, place), self.number((line, place))?)))
    }

    /// The numbers that may count something in `line`: those at the start of the first line, and of
    /// the nearest earlier lines that look like headings.
    fn counts_for(&self, line: usize) -> Vec<(Place, i64)> {
        let is_heading = |&above: &usize| {
            above + 1 == line || self.lines[above].len() != self.lines[above + 1].len()
        };
        let mut headings: Vec<_> = (0..line)
            .rev()
            .take(10_000)
            .filter(is_heading)
            .take(3)
            .chain([0])
            .collect();
        headings.dedup();
        headings
            .into_iter()
            .flat_map(|heading| self.numbers_in(heading).take(4))
            .collect()
    }

    /// The cut with each count lowered by each amount, and then alone.
    fn add_cut(&mut self, cut: &Cut, counts: &[(Place, i64)], amounts: &[usize]) {
        for &amount in amounts {
            self.edits.extend(
                lowered(counts, amount).map(|number| Edit(Some(cut.clone()), vec![number])),
            );
        }
        self.edits.push(Edit(Some(cut.clone()), Vec::new()));
    }

    fn add_line_cuts(&mut self) {
        // Runs start below the first line, which has the counts, and again within each block of
        // like lines.
        let mut start = 0;
        let blocks = self
            .lines
            .chunk_by(|left, right| left.len() == right.len())
            .map(|block| {
                start += block.len();
                start - block.len()..start
            });
        let blocks: Vec<_> = std::iter::once(1.min(self.lines.len())..self.lines.len())
            .chain(blocks)
            .collect();
        let within = |block: Range<usize>| {
            runs(block.len())
                .into_iter()
                .map(move |run| run.start + block.start..run.end + block.start)
        };
        let mut seen = std::collections::HashSet::new();
        for run in blocks
            .into_iter()
            .flat_map(within)
            .filter(|run| seen.insert(run.clone()))
            .take(MOST_RUNS)
        {
            let mut counts = self.counts_for(run.start);
            counts.retain(|((line, _), _)| *line < run.start);
            // An item may be one line, two lines, or the whole run, as one test of several is.
            let mut amounts = vec![run.len(), run.len().div_ceil(2), 1];
            amounts.dedup();
            self.add_cut(&Cut::Lines(run.clone()), &counts, &amounts);
            // A square grid loses a column with each row, and a tree a node with each edge.
            let both: Vec<_> = lowered(&counts, run.len())
                .filter(|((line, _), _)| *line == 0)
                .collect();
            self.edits
                .extend((both.len() > 1).then_some(Edit(Some(Cut::Lines(run)), both)));
        }
    }

    fn add_token_cuts(&mut self) {
        for line in 0..self.lines.len().min(200) {
            let width = self.lines[line].len();
            let mut counts = self.counts_for(line);
            counts.extend(self.numbers_in(line).take(1));
            let counting = |length: usize| -> Vec<_> {
                counts
                    .iter()
                    .copied()
                    .filter(|&(_, count)| (length as i64 - 2..=length as i64 + 1).contains(&count))
                    .collect()
            };
            // Parallel arrays and the rows of a grid share one count.
            let alike: Vec<_> = (line..self.lines.len())
                .filter(|&other| self.lines[other].len() == width)
                .collect();
            let is_first_of_several =
                alike.len() > 1 && (line < 2 || self.lines[line - 1].len() != width);
            for run in runs(width)
                .into_iter()
                .take(MOST_RUNS)
                .filter(|_| width > 1)
            {
                self.add_cut(
                    &Cut::Tokens(vec![line], run.clone()),
                    &counting(width),
                    &[run.len()],
                );
                if is_first_of_several {
                    self.add_cut(
                        &Cut::Tokens(alike.clone(), run.clone()),
                        &counting(width),
                        &[run.len()],
                    );
                }
            }
            for place in 0..width.min(4) {
                let length = self.lines[line][place].len();
                let is_word = self.number((line, place)).is_none() || length > 9;
                for run in runs(length)
                    .into_iter()
                    .take(MOST_RUNS)
                    .filter(|run| is_word && run.len() < length)
                {
                    self.add_cut(
                        &Cut::Letters((line, place), run.clone()),
                        &counting(length),
                        &[run.len()],
                    );
                }
            }
        }
    }

    fn add_lower_numbers(&mut self) {
        let numbers: Vec<_> = (0..self.lines.len())
            .flat_map(|line| self.numbers_in(line))
            .take(MOST_NUMBERS)
            .collect();
        for (place, number) in numbers {
            // Nearer and nearer to the number, so that a threshold is found in few steps.
            let distances = std::iter::successors(Some(number / 2), |distance| Some(distance / 2))
                .take_while(|&distance| distance != 0);
            let mut lower: Vec<_> = [0, number.signum()]
                .into_iter()
                .chain(distances.map(|distance| number - distance))
                .collect();
            lower.dedup();
            lower.retain(|lower| lower.unsigned_abs() < number.unsigned_abs());
            self.edits.extend(
                lower
                    .into_iter()
                    .map(|lower| Edit(None, vec![(place, lower)])),
            );
        }
    }
}

/// Those of the counts that can be lowered by `amount`, lowered.
fn lowered(counts: &[(Place, i64)], amount: usize) -> impl Iterator<Item = (Place, i64)> {
    counts
        .iter()
        .filter(move |(_, count)| *count >= amount as i64)
        .map(move |&(place, count)| (place, count - amount as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(input: &str) -> Vec<String> {
        let edits = Edits::of(input.as_bytes());
        (0..edits.len())
            .map(|index| String::from_utf8(edits.apply(index)).unwrap())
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
