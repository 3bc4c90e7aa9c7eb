//! Says why a program failed, from its source and from what it and its compiler printed.

use std::sync::LazyLock;

use regex::Regex;

use super::Judgement;
use crate::files::paths;
use crate::plan::Streams;
use crate::process::Execution;
use crate::schema::{Detail, Place};
use crate::text::escape;
use crate::text::patterns::pattern;
use crate::toolchain::{CompileError, Origin, Program};
use crate::verdict::Verdict;

const ERROR_LINES: usize = 10;

pub fn compile_failure(error: &CompileError) -> Judgement {
    let is_error = |line: &&str| line.contains("error") || line.contains("Error");
    let headline = error
        .output
        .lines()
        .find(is_error)
        .or_else(|| error.output.lines().rfind(|line| !line.trim().is_empty()));
    let headline = headline.unwrap_or("it does not compile");
    let mut judgement = Judgement::new(Verdict::Ce, escape::shortened(headline.trim(), 200));
    let detail = judgement.detail.get_or_insert_default();
    detail.add("compiler", escape::first_lines(error.output.as_bytes(), 30));
    detail.place = error
        .source
        .as_ref()
        .and_then(|name| place(name, headline).or_else(|| place(name, &error.output)));
    judgement
}

pub fn explain(
    detail: &mut Detail,
    verdict: Verdict,
    message: &mut Option<String>,
    program: &Program,
    run: &Execution,
    settings: &Streams,
) {
    let errors = String::from_utf8_lossy(&run.errors);
    let Some(origin) = &program.origin else {
        return detail.add("stderr", escape::last_lines(&run.errors, ERROR_LINES));
    };
    let (errors, name) = (origin.renamed(&errors), paths::name(&origin.path));
    let finding = sanitizer_finding(&errors).filter(|_| program.is_sanitized);
    // A JVM, node and the sanitizers name the cause first, and then list the whole stack.
    let cause = finding
        .map(|finding| finding.0)
        .or_else(|| errors.find("Exception in thread \""));
    match cause {
        Some(start) => detail.add(
            "stderr",
            escape::first_lines(&errors.as_bytes()[start..], 6),
        ),
        None => detail.add("stderr", escape::last_lines(errors.as_bytes(), ERROR_LINES)),
    }
    if verdict == Verdict::Re {
        detail.place = place(&name, &errors[cause.unwrap_or(0)..]);
    }
    if let Some((_, finding)) = finding {
        let at = detail
            .place
            .as_ref()
            .map(|place| format!(" at {}:{}", place.file, place.line))
            .unwrap_or_default();
        *message = Some(format!(
            "sanitizer: {}{at}",
            escape::shortened(finding, 160)
        ));
        let line = detail.place.as_ref().and_then(|place| {
            Some((
                place.line,
                origin.text.lines().nth(place.line.checked_sub(1)?)?,
            ))
        });
        detail.add(
            "source",
            line.map(|(number, line)| format!("{number}: {}", escape::shortened(line.trim(), 160)))
                .into_iter()
                .collect(),
        );
    }
    detail.hints.extend(causes(
        verdict,
        &errors,
        origin,
        program.is_sanitized,
        settings,
    ));
}

fn causes(
    verdict: Verdict,
    errors: &str,
    origin: &Origin,
    is_sanitized: bool,
    settings: &Streams,
) -> Vec<String> {
    static NO_RETURN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(.*:\d+):\d+: warning: .*\[-Wreturn-type\]"));
    let mut hints = Vec::new();
    if settings.input_file.is_none() && settings.output_file.is_none() {
        hints.extend(file_hint(&origin.text));
    }
    if let Some(warning) = NO_RETURN
        .captures(&origin.compiler_output)
        .filter(|_| hints.is_empty() && verdict != Verdict::Wa)
    {
        hints.push(format!(
            "{}: a function can end without its `return`, which may crash or loop when optimised",
            &warning[1]
        ));
    }
    if errors.contains("RecursionError") {
        hints.push(
            "Python stops at 1,000 nested calls: use a loop, or sys.setrecursionlimit".to_owned(),
        );
    }
    if verdict == Verdict::Re
        && origin.can_be_sanitized
        && !is_sanitized
        && !hints.iter().any(|hint| hint.contains("-file"))
    {
        hints.push("--sanitize shows the line at which it goes wrong".to_owned());
    }
    hints
}

/// For a source that names a data file outside its comments.
fn file_hint(source: &str) -> Option<String> {
    static FILE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?i)["'`]([^"'`\n]+\.(?:txt|inp?|out))["'`]"#));
    let code = source.lines().filter(|line| {
        !["//", "#", "/*", "*"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    });
    let paths: Vec<_> = code
        .flat_map(|line| FILE.captures_iter(line))
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect();
    let is_output = |path: &&&str| path.to_ascii_lowercase().contains("out");
    let flag = |flag: &str, path: Option<&&str>| {
        let name = path?.trim_start_matches("./");
        (!name.contains(['/', '\\'])).then(|| format!("--{flag}-file {}", shell_words::quote(name)))
    };
    let flags = [
        flag("input", paths.iter().find(|path| !is_output(path))),
        flag("output", paths.iter().find(is_output)),
    ];
    let flags: Vec<_> = flags.into_iter().flatten().collect();
    let remedy = if flags.is_empty() {
        "a plain name and --input-file".to_owned()
    } else {
        flags.join(" ")
    };
    Some(format!(
        "the source names the file {}: use standard input and output, or {remedy}",
        paths.first()?
    ))
}

/// Where a sanitizer's report starts, and what it found.
fn sanitizer_finding(errors: &str) -> Option<(usize, &str)> {
    static FINDING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^.*?(?:runtime error: (.*)|(Assertion .* failed)|AddressSanitizer: (attempting [^:\n]*?|[\w-]+)(?: on |:| \(|$))",
        )
    });
    let found = FINDING.captures(errors)?;
    Some((
        found.get_match().start(),
        found.iter().skip(1).flatten().next()?.as_str(),
    ))
}

/// The line of the source `name` that a message points at. Python lists the innermost call last.
fn place(name: &str, message: &str) -> Option<Place> {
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
