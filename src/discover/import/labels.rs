//! Finds the lines of a statement that stand above the inputs and the answers of its samples.

use regex::regex;

pub struct Label<'a> {
    /// Counted from 0.
    pub index: usize,
    pub is_input: bool,
    pub number: Option<u32>,
    /// Whether it has a number or a word such as `sample`, as a heading of the statement has not.
    pub is_qualified: bool,
    /// The rest of its line.
    pub rest: &'a str,
}

pub fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// A whole statement also has `Input` and `Output` above its description, and those are left out.
pub fn find<'a>(lines: &[&'a str]) -> Vec<Label<'a>> {
    let mut labels = outside_blocks(lines);
    let examples = regex!(
        r"(?i)^\W*(?:examples?|samples?|sample tests?|예제|(?:输入输出)?样例|примеры?)[\W\d]*$"
    );
    let headings = || (0..lines.len()).filter(|&index| examples.is_match(lines[index]));
    let leads_to_input = |&heading: &usize| {
        let next = labels.iter().find(|label| label.index > heading);
        next.is_some_and(|label| {
            label.is_input
                && lines[heading + 1..label.index]
                    .iter()
                    .all(|line| line.trim().is_empty() || is_fence(line))
        })
    };
    let qualified = labels
        .iter()
        .find(|label| label.is_input && label.is_qualified)
        .map(|label| label.index);
    let start = qualified
        .into_iter()
        .chain(headings().find(leads_to_input))
        .min();
    // A pair that comes earlier is a sample too, unless it describes the input.
    let first_sample = labels.windows(2).find(|pair| {
        let block = [&[pair[0].rest], &lines[pair[0].index + 1..pair[1].index]].concat();
        pair[0].is_input && !pair[1].is_input && is_numbers(&block)
    });
    let start = start
        .or_else(|| headings().next())
        .map(|start| start.min(first_sample.map_or(start, |pair| pair[0].index)));
    labels.retain(|label| label.index >= start.unwrap_or(0));
    without_content(labels)
}

fn is_numbers(block: &[&str]) -> bool {
    let text = block.concat();
    text.contains(|letter: char| letter.is_ascii_digit()) && !text.contains(char::is_alphabetic)
}

/// A fenced block below a label is all content. Any other may hold labels, as LeetCode's do.
fn outside_blocks<'a>(lines: &[&'a str]) -> Vec<Label<'a>> {
    let mut labels: Vec<Label> = Vec::new();
    let (mut follows_label, mut is_in_block) = (false, false);
    for (index, line) in lines.iter().enumerate() {
        if is_in_block || (follows_label && is_fence(line)) {
            is_in_block ^= is_fence(line);
            follows_label = false;
        } else if let Some(label) = label(index, line) {
            follows_label = label.rest.is_empty();
            labels.push(label);
        } else {
            follows_label &= line.trim().is_empty();
        }
    }
    labels
}

/// Drops what only looks like a label, such as the line `Output: 2` within an answer.
fn without_content(labels: Vec<Label>) -> Vec<Label> {
    let has_bare = labels.iter().any(|label| label.rest.is_empty());
    let is_label = |position: usize| {
        let label = &labels[position];
        let before = position.checked_sub(1).map(|before| &labels[before]);
        let after = labels.get(position + 1);
        match label.is_input {
            _ if label.rest.is_empty() || label.is_qualified => true,
            true => {
                !has_bare
                    || (before.is_none_or(|before| !before.is_input)
                        && after.is_some_and(|after| !after.is_input))
            }
            false => {
                before.is_some_and(|before| before.is_input)
                    && after.is_none_or(|after| after.is_input || !after.rest.is_empty())
            }
        }
    };
    let kept: Vec<_> = (0..labels.len()).map(is_label).collect();
    labels
        .into_iter()
        .zip(kept)
        .filter_map(|(label, is_kept)| is_kept.then_some(label))
        .collect()
}

fn label(index: usize, line: &str) -> Option<Label<'_>> {
    let label = regex!(
        r"(?xi)^[\s\#*【]*
              (?<marks>(?:sample|example|test|예제|样例)\s*\#?\d*\s*)?(?:expected\s+)?
              (?:(?<input>input|입력|入力|输入|входные\ данные)|output|출력|出力|输出|выходные\ данные)
              (?<more>\s+for\s+(?:the\s+)?sample(?:\s+input)?)?
              (?<after>\s*(?:예시|例|样例)?\s*\#?\d+|\s*(?:예시|例|样例))?
              (?:\s*\([^)]*\))?[\s*】]*(?:copy|복사|复制|скопировать)?\s*
              (?:[:：][\s*]*(?<rest>.*))?$"
    );
    let found = label.captures(line)?;
    let qualifiers: String = ["marks", "more", "after"]
        .iter()
        .filter_map(|name| found.name(name))
        .map(|part| part.as_str())
        .collect();
    Some(Label {
        index,
        is_input: found.name("input").is_some(),
        number: regex!("[0-9]+")
            .find(&qualifiers)
            .and_then(|number| number.as_str().parse().ok()),
        is_qualified: !qualifiers.is_empty(),
        rest: found.name("rest").map_or("", |rest| rest.as_str()),
    })
}

/// Finds the line above a table that has inputs and answers side by side. A copy of such a table
/// does not show where the one ends and the other starts.
pub fn side_by_side(text: &str) -> Option<usize> {
    let headings =
        regex!(r"(?i)^\W*(?:sample|standard) input[\s\d]+(?:sample|standard) output[\s\d]*$");
    let index = text.lines().position(|line| headings.is_match(line))?;
    Some(index + 1)
}
