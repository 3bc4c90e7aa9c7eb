//! Which number of a post is the answer to which game.

use std::ops::Range;

use super::labels::{self, Claim};
use super::lines::{Line, Shape};

#[derive(Debug)]
pub struct PostedAnswer {
    pub line: usize,
    pub text: String,
}

type Answer = Option<PostedAnswer>;

/// An answer further from its game than this many lines is about something else.
const REACH: usize = 8;

pub fn find(lines: &[Line], games: &[Range<usize>]) -> Vec<Answer> {
    let starts = [0].into_iter().chain(games.iter().map(|game| game.end));
    let ends = games.iter().map(|game| game.start).chain([lines.len()]);
    // The text before the first game, between games, and after the last.
    let mut gaps: Vec<_> = starts
        .zip(ends)
        .map(|(start, end)| &lines[start..end])
        .collect();
    let is_numbering = |(index, gap): (usize, &&[Line])| {
        gap.last()
            .is_some_and(|line| line.text == (index + 1).to_string())
    };
    if gaps[..games.len()].iter().enumerate().all(is_numbering) {
        gaps[..games.len()]
            .iter_mut()
            .for_each(|gap| *gap = &gap[..gap.len() - 1]);
    }
    let before = |gap: &[Line]| stated(&gap[gap.len().saturating_sub(2)..]);
    let after = |gap: &[Line]| stated(&gap[..gap.len().min(REACH)]).or_else(|| bare(gap.first()));
    if before(gaps[0]).is_some() && after(gaps[games.len()]).is_none() {
        return gaps[..games.len()].iter().map(|gap| before(gap)).collect();
    }
    let answer = |index: usize| match gaps[index]
        .last()
        .and_then(|line| labels::input_number(&line.text))
    {
        Some(number) => numbered(&gaps[index + 1..], number).or_else(|| after(gaps[index + 1])),
        None => after(gaps[index + 1]),
    };
    (0..games.len()).map(answer).collect()
}

fn bare(line: Option<&Line>) -> Answer {
    line.filter(|line| line.shape == Shape::Number)
        .map(|line| PostedAnswer {
            line: line.number,
            text: line.text.clone(),
        })
}

/// Returns the answer under the heading `예제 출력 2`, which may come after further games.
fn numbered(gaps: &[&[Line]], number: &str) -> Answer {
    let mut pairs = gaps.iter().take(REACH).flat_map(|gap| gap.windows(2));
    let is_heading = |line: &Line| {
        labels::claims(&line.text).any(|claim| claim.is_output && claim.number == Some(number))
    };
    pairs.find_map(|pair| bare(Some(&pair[1])).filter(|_| is_heading(&pair[0])))
}

/// Returns the first number that is called the answer, or failing that the output.
fn stated(gap: &[Line]) -> Answer {
    let claims = gap.iter().enumerate().flat_map(|(index, line)| {
        labels::claims(&line.text).filter_map(
            move |Claim {
                      is_output,
                      number,
                      is_heading,
                  }| {
                let below = bare(gap.get(index + 1)).filter(|_| is_heading);
                Some((
                    is_output,
                    below.or_else(|| {
                        Some(PostedAnswer {
                            line: line.number,
                            text: number?.to_owned(),
                        })
                    })?,
                ))
            },
        )
    });
    claims
        .min_by_key(|&(is_output, _)| is_output)
        .map(|(_, answer)| answer)
}
