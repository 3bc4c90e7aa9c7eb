//! The local files that a source depends on. It errs towards too many: one missed is a stale build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::cache::Key;
use super::languages::Family;
use super::source::Source;
use crate::files::{paths, read};
use crate::text::patterns::byte_pattern;

/// Past this many files, a source is simply built every time.
const MOST_FILES: usize = 5000;

const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
pub const SEARCH_FLAGS: [&str; 5] = ["-I", "-iquote", "-isystem", "-idirafter", "-include"];

pub struct Includes {
    /// Every place where one may be, whether or not a file is there now.
    pub paths: BTreeSet<PathBuf>,
    /// A hash of those that exist, unless they cannot all be known, as after `#include MACRO`.
    pub digest: Option<String>,
}

/// `arguments` are the compiler's: they may name more folders to search, and files to compile or link.
pub fn find(source: &Source, arguments: &[String]) -> Includes {
    let named = arguments.iter().skip(1).map(|argument| {
        Path::new(
            SEARCH_FLAGS
                .iter()
                .find_map(|flag| argument.strip_prefix(flag))
                .unwrap_or(argument),
        )
        .to_owned()
    });
    let inherited = SEARCH_VARIABLES.iter().filter_map(std::env::var_os);
    let inherited = inherited.flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    let (folders, mut pending): (Vec<_>, Vec<_>) = named
        .chain(inherited)
        .filter(|path| path.is_absolute())
        .partition(|path| path.is_dir());

    let mut is_known = true;
    let mut follow = |file: &Path, text: &[u8], pending: &mut Vec<PathBuf>| {
        let beside = [
            file.parent().unwrap_or(file),
            source.folder(),
            &file.with_extension(""),
        ]
        .map(Path::to_owned);
        let names = references(source.family, text);
        is_known &= names.is_some();
        for name in names.into_iter().flatten() {
            pending.extend(
                beside
                    .iter()
                    .chain(&folders)
                    .map(|folder| paths::absolute(&folder.join(&name))),
            );
        }
    };
    for file in source.companions.iter().chain([source]) {
        follow(&file.path, &file.text, &mut pending);
    }
    let (mut paths, mut key, mut count) = (BTreeSet::new(), Key::new("includes"), 0);
    while let Some(path) = pending.pop().filter(|_| count <= MOST_FILES) {
        if !paths.insert(path.clone()) || !path.is_file() {
            continue;
        }
        count += 1;
        match read::document(&path) {
            Ok(text) => {
                follow(&path, &text, &mut pending);
                key = key.with(path.as_os_str().as_encoded_bytes()).with(text);
            }
            Err(_) => count = MOST_FILES + 1,
        }
    }
    Includes {
        paths,
        digest: (is_known && count <= MOST_FILES).then(|| key.finish()),
    }
}

/// The relative paths that a text may refer to. Nothing if it computes one.
fn references(family: Family, text: &[u8]) -> Option<Vec<String>> {
    static C: LazyLock<Regex> = LazyLock::new(|| {
        byte_pattern(
            r#"(?:#|%:)[ \t]*(?:include_next|include|import|embed)\b[ \t]*(?:["<]([^">\n]+))?|__has_include\s*\(\s*["<]([^">\n]+)"#,
        )
    });
    static RUST: LazyLock<Regex> = LazyLock::new(|| {
        byte_pattern(
            r#"\bmod\s+(\w+)\s*[;{]|(?:\bpath\s*=|\binclude(?:_str|_bytes)?!\s*\()\s*r?#*"([^"]+)|\binclude\w*!"#,
        )
    });
    static PYTHON: LazyLock<Regex> =
        LazyLock::new(|| byte_pattern(r"^\s*(?:from|import)\s+([\w.]+)"));
    static JAVASCRIPT: LazyLock<Regex> =
        LazyLock::new(|| byte_pattern(r#"["'](\.\.?/[^"'\n]+)["']"#));
    let (references, endings): (&Regex, &[&str]) = match family {
        Family::C | Family::Cpp => (&C, &[""]),
        Family::Rust => (&RUST, &["", ".rs", "/mod.rs"]),
        Family::Python => (&PYTHON, &[".py", "/__init__.py"]),
        Family::JavaScript => (&JAVASCRIPT, &["", ".js"]),
        _ => return Some(Vec::new()),
    };
    let mut names = Vec::new();
    for reference in references.captures_iter(text) {
        let name = reference
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_bytes()
            .to_str_lossy();
        let name = if family == Family::Python {
            name.trim_start_matches('.').replace('.', "/")
        } else {
            name.into()
        };
        names.extend(endings.iter().map(|ending| format!("{name}{ending}")));
    }
    // The files of modules within an inline Rust module lie in folders that this does not follow.
    static NESTED: LazyLock<Regex> =
        LazyLock::new(|| byte_pattern(r"\bmod\s+\w+\s*\{(?s:.*)\bmod\s+\w+\s*;"));
    (family != Family::Rust || !NESTED.is_match(text)).then_some(names)
}
