//! Finds the samples in a piece of any problem's statement, by the labels above them.

use regex::regex;

use super::ending::{self, Style};
use super::labels::{self, Label, is_fence};

pub struct Sample {
    /// Its label is on this line.
    pub line: usize,
    number: Option<u32>,
    pub input: String,
    pub answer: Option<String>,
    /// Why it must not be stored: a line, and what is wrong with it.
    pub doubt: Option<(usize, &'static str)>,
}

const UNCLOSED: &str = "this block is never closed; add a line ``` below it";
const UNCLEAR_END: &str = "this line may be a part of the answer or of the text after it; \
    put a line ``` above the answer and another below it";
const NO_INPUT: &str =
    "this answer has no input of its own; label each, as in `Input 1` and `Output 1`";
const DESCRIPTION: &str = "this reads like the description of the input; paste only the samples";

pub fn find(text: &str) -> Vec<Sample> {
    let text = text.replace('\u{a0}', " ");
    let mut lines: Vec<_> = text.lines().collect();
    let labels = labels::find(&lines);
    end_with_comment(&mut lines, &labels);
    let mut style = Style::of(&text);
    let mut samples: Vec<Sample> = Vec::new();
    for (position, label) in labels.iter().enumerate() {
        let end = labels
            .get(position + 1)
            .map_or(lines.len(), |next| next.index);
        style.is_markdown = lines[label.index].starts_with('#');
        let block = [&[label.rest], &lines[label.index + 1..end]].concat();
        let content = content(label, &block, style);
        let doubt = content
            .as_ref()
            .err()
            .map(|&(offset, why)| (label.index + offset + 1, why));
        let line = label.index + 1;
        let is_its = |sample: &&mut Sample| {
            sample.answer.is_none()
                && sample
                    .number
                    .zip(label.number)
                    .is_none_or(|(own, other)| own == other)
        };
        if label.is_input {
            samples.push(Sample {
                line,
                number: label.number,
                input: content.unwrap_or_default(),
                answer: None,
                doubt,
            });
        } else if let Some(sample) = samples.iter_mut().rev().find(is_its) {
            // A paste that ends with the label has no answer, and an empty line is an empty one.
            let is_cut_off = label.index + 1 == lines.len() && label.rest.is_empty();
            sample.answer = (!is_cut_off).then(|| content.unwrap_or_default());
            sample.doubt = sample.doubt.or(doubt);
        } else if let Some(last) = samples.last_mut() {
            last.doubt = last.doubt.or(Some((line, NO_INPUT)));
        }
    }
    samples
}

/// A statement that is kept in a comment of a source ends with that comment.
fn end_with_comment(lines: &mut Vec<&str>, labels: &[Label]) {
    let Some((first, last)) = labels.first().zip(labels.last()) else {
        return;
    };
    let is_in_comment = lines[..first.index].iter().any(|line| line.contains("/*"));
    let closes = |&index: &usize| is_in_comment && lines[index].trim_end().ends_with("*/");
    if let Some(end) = (last.index + 1..lines.len()).find(closes) {
        lines.truncate(end + 1);
        lines[end] = lines[end]
            .trim_end()
            .trim_end_matches('/')
            .trim_end_matches(['*', ' ']);
    }
}

/// `block` starts with the rest of the label's line. The error has the index of a line in it.
fn content(label: &Label, block: &[&str], style: Style) -> Result<String, (usize, &'static str)> {
    // A page's button for copying is pasted along with the block.
    let is_framing = |line: &&str| ["", "Copy", "복사", "复制"].contains(&line.trim());
    let start = block
        .iter()
        .position(|line| !is_framing(line))
        .unwrap_or(block.len());
    let mut lines = &block[start..];
    if let [fence, inside @ ..] = lines
        && is_fence(fence)
    {
        let end = inside
            .iter()
            .position(|line| is_fence(line))
            .ok_or((start, UNCLOSED))?;
        let indent = &fence[..fence.len() - fence.trim_start().len()];
        return Ok(inside[..end]
            .iter()
            .flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"])
            .collect());
    }
    // A fence here closes a block that holds the labels too.
    // USACO's older statements describe the output between the two samples.
    lines = &lines[..lines
        .iter()
        .position(|line| {
            is_fence(line) || regex!("^(?:OUTPUT FORMAT|INPUT DETAILS)").is_match(line)
        })
        .unwrap_or(lines.len())];
    if !label.is_input {
        lines =
            &lines[..ending::length(lines, style).map_err(|index| (start + index, UNCLEAR_END))?];
    } else if !label.is_qualified && lines.first().is_some_and(|line| describes_input(line)) {
        return Err((start, DESCRIPTION));
    }
    let end = lines
        .iter()
        .rposition(|line| !line.trim().is_empty())
        .map_or(0, |last| last + 1);
    Ok(lines[..end].iter().flat_map(|line| [line, "\n"]).collect())
}

fn describes_input(line: &str) -> bool {
    regex!(r"(?i)\b(?:line|input)\b.*\b(?:contains?|consists?|given|integers?)\b|주어진다")
        .is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_ways_in_which_judges_label_samples() {
        for (text, samples) in [
            ("Input|1 2|Output|3", "1 2|=3|"),
            ("Input: 1 2|Output: 3|Input: 4", "1 2|=3| 4|=?"),
            (
                "Input|Two numbers.|Output|Their sum.|Examples|InputCopy|1 2|OutputCopy|3|\
                 input|Copy|4 5|output|Copy|9|Note|It is easy.",
                "1 2|=3| 4 5|=9|",
            ),
            (
                "입력|두 수|출력|합|예제 입력 1 복사|1 2||예제 출력 1 |  3||4|힌트|없음",
                "1 2|=  3||4|",
            ),
            (
                "Sample Input 1Copy|Copy|1|Sample Output 1Copy|Copy|Yes||One is an odd number.|\
                 Sample Input 2|2|Sample Output 2|No",
                "1|=Yes| 2|=No|",
            ),
            (
                "SAMPLE INPUT (file a.in):|1|SAMPLE OUTPUT:|He is at home.||He is at work.|SCORING:|x",
                "1|=He is at home.||He is at work.|",
            ),
            (
                "### Input|```|1|```|**Output:**|```text|Output: 2|```",
                "1|=Output: 2|",
            ),
            (
                "INPUT FORMAT:|A cow.|SAMPLE INPUT:|1|SAMPLE OUTPUT:|3|Every substring has one cow.",
                "1|=3|",
            ),
            ("Input|1|Output|3|It is possible.", "!5"),
            ("Input|1|Output|3||1 + 2 = 3", "!6"),
            ("Input|1|Output|Book|Note|Pen", "!5"),
            (
                "Input|1|Output|```|Book|Note|Input|```|Text.",
                "1|=Book|Note|Input|",
            ),
            ("Input|1|Output|```|Book", "!4"),
            (
                "Input|1|Output|Case 1:|It is 3.||Case 2:|It is 7.",
                "1|=Case 1:|It is 3.||Case 2:|It is 7.|",
            ),
            ("Input|1|Output|Case 1: 3||In that case it is clear.", "!6"),
            ("Input 1|1|Input 2|2|Output 2|4|Output 1||", "1|= 2|=4|"),
            ("Input 1|1|Output 2|4", "!3"),
            (
                "SAMPLE INPUT|1|OUTPUT FORMAT|A line.|SAMPLE OUTPUT|3",
                "1|=3|",
            ),
            ("/*|Input|1|Output|3 */|int main() {}", "1|=3|"),
            ("Input|1|Output|3|*/", "!5"),
            (
                "Example 1:|Input: 1|Output: 3||Example 2:|Input:|5|Output:|6|Output: 7",
                "1|=3| 5|=6|Output: 7|",
            ),
            (
                "Input|1|Output|2|Sample Input 2|3|Output for the Sample Input 2|4",
                "1|=2| 3|=4|",
            ),
            (
                "**Example 1:**|```|Input: 1|Output: 2|Explanation: so.|```|Text",
                "1|=2|",
            ),
            (
                "输入输出样例|输入 #1复制||20|输出 #1复制||50|说明/提示|1",
                "20|=50|",
            ),
            (
                "Input|The first line contains n.|Output|Print it.|Input|1|Output|1",
                "!2 1|=1|",
            ),
            ("The input is a number.|3", ""),
        ] {
            let show = |sample: Sample| match sample.doubt {
                Some((line, _)) => format!("!{line}"),
                None => format!("{}={}", sample.input, sample.answer.unwrap_or("?".into())),
            };
            let found: Vec<_> = find(&text.replace('|', "\r\n"))
                .into_iter()
                .map(show)
                .collect();
            assert_eq!(found.join(" ").replace('\n', "|"), samples, "{text}");
        }
    }
}
