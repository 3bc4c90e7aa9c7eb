//! Finds the place in a source that a compiler or a runtime points at.

use regex::regex;

use crate::base::text::escape;
use crate::model::schema::Place;

/// What a sanitizer or a runtime says has gone wrong.
#[derive(Clone, Copy)]
pub struct SourceFinding<'a> {
    /// Its report starts at this byte of standard error.
    pub start: usize,
    pub words: &'a str,
}

pub fn sanitizer_finding(errors: &str) -> Option<SourceFinding<'_>> {
    let finding = regex!(
        r"(?m)^.*?(?:runtime error: (.*)|(Assertion .* failed)|AddressSanitizer: (attempting [^:\n]*?|[\w-]+)(?: on |:| \(|$))"
    );
    let found = finding.captures(errors)?;
    Some(SourceFinding {
        start: found.get_match().start(),
        words: found.iter().skip(1).flatten().next()?.as_str(),
    })
}

/// Finds the line in which a runtime names the error that ended the program. One error may have led
/// to another, so the last counts.
pub fn last_error(errors: &str) -> Option<SourceFinding<'_>> {
    let error = regex!(
        r#"(?mx)^(?: Exception\ in\ thread\ "[^"\n]*"\ (.*)
          | ((?:[\w.]*(?:Error|Exception)|StopIteration)(?:\ \[\w+\])?(?::\ .*)?)\r?$
          | ((?:panic|fatal\ error):\ .*)
          | thread\ '.*panicked\ at\ .*\n(.*)
          | terminate\ called\ after\ throwing\ an\ instance\ of\ '(.*)'
          | .*(Assertion\ .*\ failed)
          | .*:\d+:in\ .*?:\ (.*\ \(\w+Error\)) )"#
    );
    let found = error.captures_iter(errors).last()?;
    Some(SourceFinding {
        start: found.get_match().start(),
        words: found.iter().skip(1).flatten().next()?.as_str().trim_end(),
    })
}

/// Finds the line of the source `name` that a message points at. Python lists the innermost call
/// last.
pub fn place(name: &str, message: &str) -> Option<Place> {
    let line_after = |(at, _): (usize, &str)| {
        let rest = &message[at + name.len()..];
        let digits = rest
            .strip_prefix(':')
            .or_else(|| rest.strip_prefix("\", line "))?;
        digits
            .split(|character: char| !character.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let mut lines = message.match_indices(name).filter_map(line_after);
    let line = if message.contains("\", line ") {
        lines.last()
    } else {
        lines.next()
    }?;
    Some(Place {
        file: name.to_owned(),
        line,
    })
}

/// Lists a compiler's first warnings. Nearly every `scanf` gets one for its result, so those are
/// left out.
pub fn warnings(compiler_output: &str) -> Vec<String> {
    const MOST: usize = 4;
    let warning = regex!(r"(?i)^warning: |: warning\b|\) warning: ");
    let is_noise = |line: &str| line.contains("-Wunused-result") || line.ends_with(" emitted");
    let lines = compiler_output.lines();
    let warnings = lines.filter(|line| warning.is_match(line) && !is_noise(line));
    warnings
        .take(MOST)
        .map(|line| escape::shortened(line, 200))
        .collect()
}

pub fn numbered_line(source: &str, number: usize) -> Option<String> {
    let line = source.lines().nth(number.checked_sub(1)?)?;
    Some(format!("{number}: {}", escape::shortened(line.trim(), 160)))
}
