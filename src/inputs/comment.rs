//! Finds a description in the comments of a source.

use regex::regex;

use super::notation::{self, SyntaxError};

/// Each opening of a block comment, with its closing.
const BLOCKS: [(&str, &str); 5] = [
    ("/*", "*/"),
    ("(*", "*)"),
    ("{-", "-}"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
];
/// A description goes on for at most this many lines.
const MOST_LINES: usize = 100;

/// A description starts after `input-format:`, and takes as many of the comment's further lines as
/// can be read as one. Under another spelling, such as `Input format:`, the text may be prose, and
/// it is passed over if it cannot be read.
pub fn description_in(source: &str) -> Result<Option<String>, SyntaxError> {
    let label = regex!(r"(?i)^\W*input[-_ ]format[ \t]*:?");
    let comments = comments(source);
    for (start, comment) in comments.iter().enumerate() {
        let Some(found) = comment.and_then(|text| label.find(text)) else {
            continue;
        };
        let further = comments[start..]
            .iter()
            .map_while(|comment| *comment)
            .take(MOST_LINES);
        let lines: Vec<_> = further
            .map(|text| (label.is_match(text), label.replace(text, "")))
            .collect();
        let text = |count: usize| {
            let texts = lines[..count].iter().map(|(_, text)| text.trim());
            Vec::from_iter(texts.filter(|text| !text.is_empty())).join("\n")
        };
        let labelled = 1 + lines
            .iter()
            .rposition(|(has_label, _)| *has_label)
            .unwrap_or(0);
        let mut candidates = (labelled..=lines.len()).rev().map(text);
        match candidates.find(|text| notation::parse(text).is_ok()) {
            None if found.as_str().contains("input-format") => {
                let written = Some(text(labelled)).filter(|text| !text.is_empty());
                notation::parse(&written.unwrap_or_else(|| text(lines.len())))?;
            }
            None => {}
            found => return Ok(found),
        }
    }
    Ok(None)
}

/// Returns the text of each line's comment, if it has one.
fn comments(source: &str) -> Vec<Option<&str>> {
    let mark = regex!(r"(?:^|\s)(?://+!?|(?:#+|--|;;+|%)(?:\s|$))");
    let mut closing: Option<&str> = None;
    let comment = |line| {
        let mut text: &str = line;
        if closing.is_none() {
            let line_comment = mark.find(text).or_else(|| regex!(r"^\s*#").find(text));
            let code = &text[..line_comment.map_or(text.len(), |mark| mark.start())];
            let mut blocks = BLOCKS.iter().filter_map(|(opening, closing)| {
                Some((code.find(opening)? + opening.len(), *closing))
            });
            let Some((start, own)) = blocks.next() else {
                return Some(&text[line_comment?.end()..]);
            };
            (text, closing) = (&text[start..], Some(own));
        }
        if let Some((inside, _)) = text.split_once(closing?) {
            (text, closing) = (inside, None);
        }
        Some(text.trim_start_matches([' ', '\t', '*']))
    };
    source.lines().map(comment).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_description_as_people_write_comments() {
        for source in [
            "// input-format: n 1..9\n//   a[n] 1..5\n// By a greedy choice.\nint main() {}",
            "#include <set> // Input format: n 1..9\r\n// input-format a[n] 1..5\r\n#include <map>",
            "/*\n * input-format:\n *   n 1..9\n *   a[n] 1..5\n */\nint n;",
            "/* input-format: n 1..9 */\n/* input-format: a[n] 1..5 */",
            "\"\"\"\ninput-format: n 1..9\na[n] 1..5\n\"\"\"",
            "# Input format: a count, and the numbers\n\n# input-format: n 1..9\n# a[n] 1..5",
        ] {
            assert_eq!(
                description_in(source).ok().flatten().as_deref(),
                Some("n 1..9\na[n] 1..5"),
                "{source}"
            );
        }
        assert!(description_in("// input-format: n 1..9\n// input-format: a[m] 1..5").is_err());
        assert!(
            description_in("// Input format: a count\ninput_format = 1")
                .is_ok_and(|found| found.is_none())
        );
    }
}
