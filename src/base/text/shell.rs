//! Reads and writes command lines as the system's users type them.

use std::borrow::Cow;

use regex::{Captures, regex};

/// Splits a line at spaces and quotes. On Windows a backslash parts folders, so there it escapes
/// only a quote, a space or another backslash.
pub fn split(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    let backslash = regex!(r#"'[^']*'|"(?:\\.|[^"\\])*"|\\[\\"' ]|(?<in_path>\\)"#);
    if !cfg!(windows) {
        return shell_words::split(line);
    }
    let doubled = |found: &Captures| match found.name("in_path") {
        Some(_) => r"\\".to_owned(),
        None => found[0].to_owned(),
    };
    shell_words::split(&backslash.replace_all(line, doubled))
}

/// Writes a word so that it can be pasted into the system's shell. cmd.exe knows only double quotes.
pub fn quote(word: &str) -> Cow<'_, str> {
    let before_quote = regex!(r#"(\\*)""#);
    if !cfg!(windows) {
        return shell_words::quote(word);
    }
    let is_plain = |letter: char| letter.is_alphanumeric() || r"_-./\:".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    // A Windows program halves the backslashes that stand before a quote.
    let inner = before_quote.replace_all(word, r#"$1$1\""#);
    let last_backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{inner}{last_backslashes}\"").into()
}

pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words
        .into_iter()
        .map(|word| quote(word.as_ref()).into_owned());
    Vec::from_iter(quoted).join(" ")
}

/// Lists the words of a line, except for operators and the files that it plainly writes.
pub fn words_read(line: &str) -> Vec<String> {
    let token_pattern =
        regex!(r#"(?s)(?<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|<>()`'"])+)|>[&|]?|\S|\n"#);
    let mut words = Vec::new();
    let (mut is_redirected, mut is_teed) = (false, false);
    for token in token_pattern.captures_iter(line) {
        let Some(word) = token.name("word") else {
            is_redirected = token[0].starts_with('>');
            is_teed &= is_redirected;
            continue;
        };
        let word = split(word.as_str()).unwrap_or_default().concat();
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
