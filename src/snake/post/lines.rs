//! Cuts a post into lines, and tells those that may belong to a game from prose.

use regex::regex;

use super::labels::claims;
use crate::snake::parse::is_blank;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Number,
    Pair,
    Turn,
    Prose,
}

pub struct Line {
    /// Its line in the post.
    pub number: usize,
    pub text: String,
    pub shape: Shape,
}

impl Line {
    /// Returns the number of `input: 6` or `1) 6`, which may be the first line of a game.
    pub fn labelled_number(&self) -> Option<&str> {
        Some(
            regex!(r"(?:[:)\]] ?|\. )([0-9]+)$")
                .captures(&self.text)?
                .get(1)?
                .as_str(),
        )
    }
}

/// Drops blank lines, code fences and quotation marks, and evens out the spacing.
pub fn split(post: &str) -> Vec<Line> {
    let game_on_one_line = regex!(r"((?:[0-9]+[ /]+){3,})((?:[0-9]+ [LDld](?-u:\b)[ /]*)+)");
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(post.replace("\r\n", "\n").split(['\n', '\r'])) {
        let words: Vec<_> = line
            .split(is_blank)
            .filter(|word| !word.is_empty())
            .collect();
        let line = words.join(" ");
        let mut rest = 0;
        for game in game_on_one_line.captures_iter(&line) {
            let whole = game.get_match();
            push(&mut lines, number, &line[rest..whole.start()]);
            unfold(&game[1], &game[2])
                .iter()
                .for_each(|text| push(&mut lines, number, text));
            rest = whole.end();
        }
        push(&mut lines, number, &line[rest..]);
    }
    lines
}

/// Returns the lines of a game whose line breaks were lost, from its three or more counts and its turns.
fn unfold(numbers: &str, turns: &str) -> Vec<String> {
    let words = |text| {
        str::split(text, [' ', '/'])
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
    };
    let (numbers, turns) = (words(numbers), words(turns));
    let last = numbers.len() - 1;
    let header = numbers[..2]
        .chunks(1)
        .chain(numbers[2..last].chunks(2))
        .chain([&numbers[last..]]);
    header
        .chain(turns.chunks(2))
        .map(|words| words.join(" "))
        .collect()
}

fn push(lines: &mut Vec<Line>, number: usize, text: &str) {
    // Data, then perhaps a remark that is set off from it.
    let data_pattern = regex!(
        r"^(?:(-?[0-9]+ [A-Za-z])(?: |$)|(-?[0-9]+ -?[0-9]+)|(-?[0-9]+)) ?((?://|#|<-|←).*)?"
    );
    let text = text.trim_start_matches(['>', ' ']);
    let text = if text.starts_with("```") {
        ""
    } else {
        text.trim_matches(['`', '*', ' '])
    };
    let mut add = |text: &str, shape| {
        lines.push(Line {
            number,
            text: text.to_owned(),
            shape,
        })
    };
    let data = data_pattern.captures(text).and_then(|data| {
        let shapes = [Shape::Turn, Shape::Pair, Shape::Number];
        let (shape, found) = (1..)
            .zip(shapes)
            .find_map(|(group, shape)| Some((shape, data.get(group)?)))?;
        let is_alone = data.get_match().end() == text.len();
        let is_real_turn = shape == Shape::Turn && found.as_str().ends_with(['L', 'D']);
        (is_alone || is_real_turn).then_some((shape, found))
    });
    match data {
        Some((shape, found)) => {
            add(found.as_str(), shape);
            // What follows a turn may be the answer, but would also cut the list of turns in two.
            let remark = text[found.end()..].trim();
            if shape == Shape::Turn && claims(remark).any(|claim| claim.number.is_some()) {
                add(remark, Shape::Prose);
            }
        }
        None if text.is_empty() => {}
        None => add(text, Shape::Prose),
    }
}
