//! How the notation writes what statements and programs write otherwise.

use regex::regex;

/// Returns advice for a line of a description that has a mistake, if it has a foreign spelling.
pub fn advice(line: &str) -> Option<&'static str> {
    let line = regex!(r#""[^"]*"|\[[^\]]*\]"#).replace_all(line, "[]");
    let (fields, _) = line.split_once("where").unwrap_or((&line, ""));
    let table = [
        (
            regex!(r"\w *<< *\w|\*\*|[⁰¹²³⁴-⁹]|\^\{"),
            &*line,
            "Write a power as 2^30",
        ),
        (
            regex!(r"[≤≥]|[<>]=?|\\le|∈"),
            fields,
            "Write bounds after the name, as in `n 1..100`, and other conditions after `where`",
        ),
        (
            regex!(r"_\{?1.*(?:\.\.\.|…|dots)"),
            &*line,
            "Write a list as `a[n] 1..100`",
        ),
        (
            regex!(r"\.\.\.|[…~–]| to "),
            &*line,
            "Write a range as 1..100",
        ),
        (
            regex!(r"[·⋅]|\\(?:cdot|times)|\d ?x ?10"),
            &*line,
            "Write a product as 2*10^5",
        ),
        (regex!(r"&&|\|\|"), &*line, "Write `and` and `or`"),
        (
            regex!(r"(?:^|[ (<=])\|[^|]+\|"),
            &*line,
            "Write abs(x) for a number, and len(s) for a word",
        ),
        (
            regex!(r"\[\][^ ,;{\[]|[^ \w\]}]\[\]|[^ \w)]\|-?\d+\.\."),
            fields,
            "Put plain letters in quotes, as in [0-9]\":00\" or \"?\"|1..9",
        ),
    ];
    table
        .into_iter()
        .find(|(pattern, text, _)| pattern.is_match(text))
        .map(|(.., advice)| advice)
}
