//! Finds the samples in a piece of any problem's statement, by the labels above them.

use regex::regex;

pub struct Sample {
    /// Its label is on this line.
    pub line: usize,
    pub input: String,
    pub answer: Option<String>,
    /// The answer was cut off at this line, where an explanation seems to start.
    pub prose: Option<usize>,
}

struct Label<'a> {
    /// Counted from 0.
    index: usize,
    is_input: bool,
    /// Whether it has a number or a word such as `sample`, as a heading of the statement has not.
    is_qualified: bool,
    /// The rest of its line.
    rest: &'a str,
}

pub fn find(text: &str) -> Vec<Sample> {
    let text = text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ");
    let lines: Vec<_> = text.lines().collect();
    let labels = labels(&lines);
    let mut samples: Vec<Sample> = Vec::new();
    for (position, label) in labels.iter().enumerate() {
        let end = labels
            .get(position + 1)
            .map_or(lines.len(), |next| next.index);
        let block = &lines[label.index + 1..end];
        if label.is_input {
            samples.push(Sample {
                line: label.index + 1,
                input: joined(label.rest, block),
                answer: None,
                prose: None,
            });
        } else if let Some(sample) = samples.last_mut().filter(|last| last.answer.is_none()) {
            let block = &block[..block
                .iter()
                .position(|line| is_heading(line))
                .unwrap_or(block.len())];
            let prose = start_of_prose(block);
            let answer = joined(label.rest, &block[..prose.unwrap_or(block.len())]);
            sample.answer = Some(answer).filter(|answer| !answer.is_empty());
            sample.prose = prose.map(|offset| label.index + offset + 2);
        }
    }
    samples
}

/// A whole statement also has `Input` and `Output` above its description, and those are left out.
fn labels<'a>(lines: &[&'a str]) -> Vec<Label<'a>> {
    let examples = regex!(r"(?i)^\W*(?:examples?|samples?|sample tests?|예제|примеры?)[\W\d]*$");
    let numbered = lines.iter().enumerate();
    let mut labels: Vec<_> = numbered
        .filter_map(|(index, line)| label(index, line))
        .collect();
    if labels
        .iter()
        .any(|label| label.is_input && label.rest.is_empty())
    {
        labels.retain(|label| label.rest.is_empty());
    }
    let is_qualified = |is_input| {
        let mut of_kind = labels.iter().filter(|label| label.is_input == is_input);
        of_kind.any(|label| label.is_qualified)
    };
    if is_qualified(true) && is_qualified(false) {
        labels.retain(|label| label.is_qualified);
    } else if let Some(start) = lines.iter().position(|line| examples.is_match(line)) {
        labels.retain(|label| label.index > start);
    }
    labels
}

fn label(index: usize, line: &str) -> Option<Label<'_>> {
    let label = regex!(
        r"(?xi)^[\s\#*]*
              (?<before>(?:sample|example|test|예제|样例)\s*\#?\d*\s*)?(?:expected\s+)?
              (?:(?<input>input|입력|入力|输入|входные\ данные)|output|출력|出力|输出|выходные\ данные)
              (?<after>\s*(?:예시|例|样例)?\s*\#?\d+|\s*(?:예시|例|样例))?
              (?:\s*\([^)]*\))?[\s*]*(?:copy|복사|скопировать)?\s*
              (?:[:：][\s*]*(?<rest>.*))?$"
    );
    let found = label.captures(line)?;
    Some(Label {
        index,
        is_input: found.name("input").is_some(),
        is_qualified: found.name("before").or(found.name("after")).is_some(),
        rest: found.name("rest").map_or("", |rest| rest.as_str()),
    })
}

fn is_heading(line: &str) -> bool {
    let heading = regex!(
        r"(?xi)^[\s\#*]*
              (?:notes?|explanation|hints?|constraints|scoring|subtasks|problem\ credits
                |(?:example|sample)(?:\ explanation)?|힌트|노트|출처|알고리즘\ 분류|примечание)
              [\s\d\#*]*(?:$|:)"
    );
    heading.is_match(line)
}

/// Some judges explain an answer right below it. With no empty line between, it takes a longer
/// sentence to tell.
fn start_of_prose(block: &[&str]) -> Option<usize> {
    let is_sentence = |line: &str, fewest_words| {
        let words = line
            .split_whitespace()
            .filter(|word| word.contains(char::is_alphabetic));
        let line = line.trim_end();
        line.contains('。')
            || line.ends_with("다.")
            || (words.count() >= fewest_words && line.ends_with(['.', ':']))
    };
    let first = block.iter().position(|line| is_sentence(line, 3))?;
    let follows_answer = block[..first].iter().any(|line| !is_framing(line));
    let is_apart = || is_framing(block[first - 1]) || is_sentence(block[first], 6);
    (follows_answer && is_apart()).then_some(first)
}

/// Finds the line above a table that has inputs and answers side by side. A copy of such a table
/// does not show where the one ends and the other starts.
pub fn side_by_side(text: &str) -> Option<usize> {
    let headings =
        regex!(r"(?i)^\W*(?:sample|standard) input[\s\d]+(?:sample|standard) output[\s\d]*$");
    let index = text.lines().position(|line| headings.is_match(line))?;
    Some(index + 1)
}

/// Whether a line round a block may be only a part of the page, such as its button for copying.
fn is_framing(line: &str) -> bool {
    ["", "Copy", "복사"].contains(&line.trim()) || line.starts_with("```")
}

fn joined(first: &str, block: &[&str]) -> String {
    let lines: Vec<_> = std::iter::once(&first).chain(block).collect();
    let start = lines.iter().position(|line| !is_framing(line));
    let end = lines
        .iter()
        .rposition(|line| !line.trim().is_empty() && !line.starts_with("```"));
    let kept = start
        .zip(end)
        .map_or(&[][..], |(start, end)| &lines[start..=end]);
    kept.iter().flat_map(|line| [line, "\n"]).collect()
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
                "Input|1|Output|3|Every substring of this length has one cow.",
                "1|=3|",
            ),
            ("Input|1|Output|3|It is possible.", "1|=3|It is possible.|"),
            ("The input is a number.|3", ""),
        ] {
            let show = |sample: Sample| {
                format!("{}={}", sample.input, sample.answer.unwrap_or("?".into()))
            };
            let found: Vec<_> = find(&text.replace('|', "\r\n"))
                .into_iter()
                .map(show)
                .collect();
            assert_eq!(found.join(" ").replace('\n', "|"), samples);
        }
    }
}
