//! Compiles the regular expressions that are written in the source.

/// Compiles a pattern that matches text.
pub fn pattern(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the pattern is fixed and valid")
}

/// Compiles a pattern that matches any bytes, and in which `^` and `$` match at each line.
pub fn byte_pattern(pattern: &str) -> regex::bytes::Regex {
    regex::bytes::Regex::new(&format!("(?m-u){pattern}")).expect("the pattern is fixed and valid")
}
