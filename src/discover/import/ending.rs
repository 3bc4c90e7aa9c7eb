//! Tells where a pasted answer ends and the statement goes on, or that this cannot be told.

use regex::regex;

/// What the whole statement shows of its judge.
#[derive(Clone, Copy)]
pub struct Style {
    /// AtCoder and USACO explain an answer right below it, and their answers are no sentences.
    explains_below: bool,
    /// Whether the labels are headings of Markdown.
    pub is_markdown: bool,
}

impl Style {
    pub fn of(text: &str) -> Self {
        let marks = regex!(
            r"(?m)^(?:Sample Output \d+\s*Copy|出力例|Input is given from Standard Input|The input is given from Standard Input|INPUT FORMAT)"
        );
        Self {
            explains_below: marks.is_match(text),
            is_markdown: false,
        }
    }
}

/// Returns the number of lines that are the answer. The error is the index of a line that may or may not be.
pub fn length(block: &[&str], style: Style) -> Result<usize, usize> {
    let is_text = |line: &&str| !line.trim().is_empty();
    for (index, line) in block.iter().enumerate() {
        if is_section(line) || (style.is_markdown && regex!(r"^#{2,6} ").is_match(line)) {
            return before_prose(&block[..index], style);
        }
        let Some(rest) = after_plain_heading(line).filter(|_| index > 0) else {
            continue;
        };
        let mut following = std::iter::once(rest).chain(block[index + 1..].iter().copied());
        return match following.find(is_text) {
            Some(next) if is_prose(next) || next.contains(" = ") => {
                before_prose(&block[..index], style)
            }
            _ => Err(index),
        };
    }
    before_prose(block, style)
}

/// No answer has a line like these.
fn is_section(line: &str) -> bool {
    regex!(
        r"(?xi)^[\s\#*【]*
          (?:(?:sample\s+|example\s+)?explanations?\s*(?:\d*\s*\**[:：]|(?:for|of)\s+(?:the\s+)?(?:sample|example|test))
            |problem\ credits|(?-i:SCORING:|OUTPUT\ DETAILS)
            |(?:(?:example|sample)\s*\#?\d+|sample\ explanation|힌트|노트|출처|알고리즘\ 분류|примечание
               |说明(?:/提示)?|提示|(?:输入输出)?样例\s*\d*\s*(?:解释|说明)?|数据范围.*)[\s\d\#*:：】]*$)"
    )
    .is_match(line)
}

/// Returns the rest of a line that starts with a heading which could also be a word of an answer.
fn after_plain_heading(line: &str) -> Option<&str> {
    let heading = regex!(
        r"(?i)^[\s#*]*(?:notes?|explanation|hints?|constraints|scoring|subtasks|source|example|sample)[\s\d#*]*(?:$|:(.*))"
    );
    Some(
        heading
            .captures(line)?
            .get(1)
            .map_or("", |rest| rest.as_str()),
    )
}

fn before_prose(block: &[&str], style: Style) -> Result<usize, usize> {
    let Some(first) = block.first() else {
        return Ok(0);
    };
    let is_foreign = |line: &str| {
        let has_other_kind = |kind: fn(char) -> bool| line.contains(kind) && !first.contains(kind);
        let is_code = regex!(r#"\*/$|^\s*(?:"""|'''|#include)"#).is_match(line.trim_end());
        is_prose(line)
            || is_code
            || has_other_kind(|letter| !letter.is_ascii() || "=$".contains(letter))
    };
    // A line is surely of the answer if it starts as the first does, or stands below a bare `Case 2:`.
    let is_title = |line: &str| {
        regex!(r"(?i)^(?:case|scenario|test|data ?set)\b[^:\d]*\d+:?\s*$").is_match(line)
    };
    let is_of_answer = |index: usize| {
        block[index].split_whitespace().next() == first.split_whitespace().next()
            || is_title(block[index - 1])
    };
    match (1..block.len()).find(|&index| is_foreign(block[index]) && !is_of_answer(index)) {
        None => Ok(block.len()),
        Some(index) if style.explains_below && !is_prose(first) => {
            // What stands between an empty line and the sentence may be either.
            let mut between = block[..index]
                .iter()
                .enumerate()
                .skip_while(|(_, line)| !line.trim().is_empty());
            between
                .find(|(_, line)| !line.trim().is_empty())
                .map_or(Ok(index), |(index, _)| Err(index))
        }
        Some(index) => Err(index),
    }
}

fn is_prose(line: &str) -> bool {
    let line = line.trim();
    let words = regex!(r"\b\p{L}*\p{Ll}{2}\b").find_iter(line).count();
    let ends_clause = line.ends_with(['.', ':', ','])
        && line.contains(' ')
        && line.contains(char::is_alphanumeric);
    line.contains(['。', '，', '：']) || ends_clause || words >= 5
}
