//! The usual causes of a failure.

use std::fmt;

use regex::regex;

use crate::base::text::shell;
use crate::base::verdict::Verdict;
use crate::exec::toolchain::Program;
use crate::problem::Streams;

pub enum Hint {
    ExtraText,
    Flush,
    /// The source names this data file. The flags would give it the files that it names.
    OpensFile {
        name: String,
        flags: Vec<String>,
    },
    MissingReturn {
        place: String,
    },
    NoStdinFile,
    Recursion,
    Sanitize,
    Unstable,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExtraText => f.write_str(
                "the answer is there, among other text: send debug prints to standard error",
            ),
            Self::Flush => f.write_str(
                "both sides were waiting: flush the output after each query, and read each reply",
            ),
            Self::OpensFile { name, flags } => {
                let remedy = match &flags[..] {
                    [] => "a plain name and --input-file".to_owned(),
                    flags => flags.join(" "),
                };
                write!(
                    f,
                    "the source names the file {name}: use standard input and output, or {remedy}"
                )
            }
            Self::MissingReturn { place } => write!(
                f,
                "{place}: a function can end without its `return`, which may crash or loop when \
                 optimised"
            ),
            Self::NoStdinFile => f.write_str(
                "Windows has no /dev/stdin: read file 0, as in readFileSync(0), which judges take too",
            ),
            Self::Recursion => f.write_str(
                "Python stops at 1,000 nested calls: use a loop, or sys.setrecursionlimit",
            ),
            Self::Unstable => f.write_str(
                "unstable: it also passed this case, so look for chance, the order of a hash \
                 table, or memory that is read before it is set",
            ),
            Self::Sanitize => f.write_str("--sanitize shows the line at which it goes wrong"),
        }
    }
}

/// Guesses from a program's source, and from what it and its compiler printed.
pub fn for_failure(
    verdict: Verdict,
    errors: &str,
    program: &Program,
    streams: &Streams,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    let Some(origin) = &program.origin else {
        return hints;
    };
    // A file that is not there explains any failure, so the other guesses at a crash would mislead.
    let file_hint = if streams.uses_files() {
        None
    } else if cfg!(windows)
        && verdict == Verdict::Re
        && errors.contains("stdin")
        && origin.text.contains("/dev/stdin")
    {
        Some(Hint::NoStdinFile)
    } else {
        opened_file(&origin.text)
    };
    let is_explained = file_hint.is_some();
    hints.extend(file_hint);
    if !is_explained && verdict != Verdict::Wa {
        hints.extend(missing_return(&origin.compiler_output));
    }
    if errors.contains("RecursionError") {
        hints.push(Hint::Recursion);
    }
    if !is_explained && verdict == Verdict::Re && origin.can_be_sanitized && !program.is_sanitized {
        hints.push(Hint::Sanitize);
    }
    hints
}

fn missing_return(compiler_output: &str) -> Option<Hint> {
    let warning = regex!(r"(?m)^(.*:\d+):\d+: warning: .*\[-Wreturn-type\]");
    let place = warning.captures(compiler_output)?[1].to_owned();
    Some(Hint::MissingReturn { place })
}

/// Looks for the name of a data file outside the source's comments.
fn opened_file(source: &str) -> Option<Hint> {
    let file_pattern = regex!(r#"(?i)["'`]([^"'`\n]+\.(?:txt|inp?|out))["'`]"#);
    let is_comment = |line: &str| {
        ["//", "#", "/*", "*"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let lines: Vec<_> = source.lines().filter(|line| !is_comment(line)).collect();
    let code = lines.join("\n");
    let found = file_pattern.captures_iter(&code);
    let mut files: Vec<_> = found.map(|found| found[1].to_owned()).collect();
    if let Some(task) = task_name(&code) {
        files = vec![format!("{task}.in"), format!("{task}.out")];
    }
    let is_output = |file: &&String| file.to_ascii_lowercase().contains("out");
    let flags = [
        file_flag("--input-file", files.iter().find(|file| !is_output(file))),
        file_flag("--output-file", files.iter().find(is_output)),
    ];
    Some(Hint::OpensFile {
        name: files.first()?.clone(),
        flags: flags.into_iter().flatten().collect(),
    })
}

/// Finds the name that a helper such as `setIO("cow")` adds `.in` to. That helper may be in a header.
fn task_name(code: &str) -> Option<String> {
    let usual_call = regex!(r#"\b(?i:set_?io|Kattio)\(\s*"([\w-]+)"\s*\)"#);
    let other_naming = regex!(
        r#"(?:IO|_io|(?i:\bio|file|task|name|prob|problem|usaco))\s*[(=]?\s*["']([\w-]+)["']"#
    );
    let adds_extension = code.contains("\".in\"") || code.contains("'.in'");
    let other = || other_naming.captures(code).filter(|_| adds_extension);
    Some(usual_call.captures(code).or_else(other)?[1].to_owned())
}

/// The flags take only a plain name.
fn file_flag(flag: &str, file: Option<&String>) -> Option<String> {
    let name = file?.trim_start_matches("./");
    (!name.contains(['/', '\\'])).then(|| format!("{flag} {}", shell::quote(name)))
}
