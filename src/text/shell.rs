//! Reads a shell line well enough to tell which files it may use.

use std::sync::LazyLock;

use regex::Regex;

use super::patterns;

/// Lists the words of a line, but for operators and the files that it plainly writes.
pub fn words_read(line: &str) -> Vec<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        patterns::pattern(
            r#"(?s)(?<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|<>()`'"])+)|>[&|]?|\S|\n"#,
        )
    });
    let mut words = Vec::new();
    let (mut is_redirected, mut is_teed) = (false, false);
    for token in TOKEN.captures_iter(line) {
        let Some(word) = token.name("word") else {
            is_redirected = token[0].starts_with('>');
            is_teed &= is_redirected;
            continue;
        };
        let word = shell_words::split(word.as_str())
            .unwrap_or_default()
            .concat();
        is_teed |= word == "tee";
        if !is_redirected && !is_teed {
            // A quoted word may be a line itself, as after `sh -c`.
            if word.len() < line.len() && word.contains([' ', ';', '|']) {
                words.extend(words_read(&word));
            }
            words.push(word);
        }
        is_redirected = false;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_words_at_operators_and_leaves_out_what_is_written() {
        assert_eq!(
            words_read("./a<in;(b 'c.py'|tee log)&&sh -c './d e' >>out"),
            ["./a", "in", "b", "c.py", "sh", "-c", "./d", "e", "./d e"]
        );
    }
}
