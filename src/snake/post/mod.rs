//! Finds games, and the answers posted with them, in a forum or blog post.

mod answers;
mod labels;
mod lines;

use std::ops::Range;

use answers::PostedAnswer;
use lines::{Line, Shape};

use super::parse::parse;
use crate::problem::roles::Fault;

#[derive(Debug)]
pub struct Posted {
    /// The game starts at this line of the post.
    pub line: usize,
    /// The valid input in its tidy form, or a fault that is placed in the post.
    pub input: Result<Vec<u8>, Fault>,
    pub answer: Option<PostedAnswer>,
}

pub fn find_games(post: &str) -> Vec<Posted> {
    let lines = lines::split(post);
    let games = locate(&lines);
    let answers = answers::find(&lines, &games);
    let posted = |(game, answer): (&Range<usize>, _)| Posted {
        line: lines[game.start].number,
        input: read(&lines[game.clone()]),
        answer,
    };
    games.iter().zip(answers).map(posted).collect()
}

/// Goes by the shape of the lines and not by the counts, so that a wrong count is reported.
fn locate(lines: &[Line]) -> Vec<Range<usize>> {
    let shape = |index: usize| lines.get(index).map_or(Shape::Prose, |line| line.shape);
    let mut games: Vec<Range<usize>> = Vec::new();
    for count in (0..lines.len()).filter(|&index| shape(index) == Shape::Number) {
        let floor = games.last().map_or(0, |game| game.end);
        let turns = (count + 1..)
            .take_while(|&index| shape(index) == Shape::Turn)
            .count();
        if turns == 0 && (lines[count].text != "0" || count < floor) {
            continue;
        }
        let apples = (floor..count)
            .rev()
            .take_while(|&index| shape(index) == Shape::Pair)
            .count();
        let header = (floor..count - apples)
            .rev()
            .take(2)
            .take_while(|&index| shape(index) == Shape::Number)
            .count();
        let mut start = count - apples - header;
        if header == 1 && start > floor && lines[start - 1].labelled_number().is_some() {
            start -= 1;
        }
        // Only agreeing counts tell a game without turns from other numbers.
        let is_turnless_game = || {
            let opens_a_game = shape(count + 1) == Shape::Number && shape(count + 2) == Shape::Turn;
            header == 2
                && lines[start].text.parse().is_ok_and(|size: u32| size > 1)
                && lines[start + 1].text == apples.to_string()
                && !opens_a_game
        };
        if turns > 0 || is_turnless_game() {
            games.push(start..count + 1 + turns);
        }
    }
    games
}

fn read(lines: &[Line]) -> Result<Vec<u8>, Fault> {
    let texts: Vec<_> = lines
        .iter()
        .map(|line| line.labelled_number().unwrap_or(&line.text))
        .collect();
    match parse(texts.join("\n").as_bytes()) {
        Ok((game, None)) => Ok(game.to_bytes()),
        Ok((_, Some(fault))) | Err(fault) => Err(Fault {
            line: lines[fault.line - 1].number,
            ..fault
        }),
    }
}
