//! Tells a folder's solutions from the other programs that people keep beside them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::name::Name;
use crate::files::{paths, read};
use crate::text::patterns;
use crate::toolchain::{self, Languages};

/// Cases are kept in folders of these names, whichever problem they are of.
const FOLDERS_OF_CASES: [&str; 13] = [
    "cases",
    "test",
    "tests",
    "testcases",
    "testdata",
    "data",
    "sample",
    "samples",
    "examples",
    "in",
    "input",
    "inputs",
    "found",
];

/// A project keeps its programs in these, and its cases beside them.
const FOLDERS_OF_SOURCES: [&str; 2] = ["src/bin", "src"];

pub fn is_folder_of_cases(name: &OsStr) -> bool {
    FOLDERS_OF_CASES
        .iter()
        .any(|usual| name.eq_ignore_ascii_case(usual))
}

/// Gives the folder that a source's cases would lie in or below.
pub fn home(source: &Path) -> &Path {
    let folder = source.parent().unwrap_or(source);
    let inner = FOLDERS_OF_SOURCES
        .iter()
        .find(|inner| folder.ends_with(inner));
    let depth = inner.map_or(0, |inner| inner.split('/').count());
    folder.ancestors().nth(depth).unwrap_or(folder)
}

/// Finds the folder in `base` that has a source's name, or the label that starts it: `A` is the
/// folder of `A_slow.py` too.
pub fn folder_named_for(source: &Path, base: &Path) -> Option<PathBuf> {
    let name = Name::of_source(source);
    let mut folders = paths::children(base);
    folders.retain(|folder| {
        let own = Name::of_folder(folder);
        (own == name || (own.is_label() && own.is_start_of(&name))) && folder.is_dir()
    });
    folders
        .into_iter()
        .max_by_key(|folder| folder.as_os_str().len())
}

fn all_at_home(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let mut files = paths::children(folder);
    for inner in FOLDERS_OF_SOURCES {
        files.extend(paths::children(&folder.join(inner)));
    }
    files.retain(|file| languages.knows(file) && file.is_file());
    files
}

/// Lists the sources whose home is `folder`, but for those with the name of a helper.
pub fn named_like_solutions(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let mut files = all_at_home(folder, languages);
    files.retain(|file| !has_helpers_name(file));
    files
}

/// Lists the programs of a folder that only a guess keeps from being among its `candidates`.
pub fn passed_over(folder: &Path, candidates: &[PathBuf]) -> Vec<PathBuf> {
    let is_variant = |file: &Path| {
        let mut names = candidates.iter().map(|source| Name::of_source(source));
        names.any(|name| name.is_start_of(&Name::of_source(file)))
    };
    let mut files = all_at_home(folder, &Languages::default());
    files.retain(|file| {
        let is_plain_helper = helper_words(file).first() == Some(&true)
            || (has_helpers_name(file) && is_variant(file));
        let is_program = || has_solutions_name(file) || can_run(file, &text_of(file));
        !candidates.contains(file) && !is_plain_helper && is_program()
    });
    files
}

/// Lists the sources of a folder that may be solutions, by their names and their text.
pub fn candidates(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let files = named_like_solutions(folder, languages);
    let texts: Vec<_> = files.iter().map(|file| text_of(file)).collect();
    let mut candidates = Vec::new();
    for (file, text) in files.iter().zip(&texts) {
        if can_run(file, text) && !is_generator(text) {
            candidates.push(file.clone());
        }
    }
    let modules: Vec<_> = texts.iter().flat_map(|text| imported(text)).collect();
    candidates.retain(|file| !is_module(file, &modules) || text_of(file).contains("__main__"));
    candidates
}

/// Whether a source is a solution beyond fair doubt, so that cases may be left to it.
pub fn is_surely_solution(file: &Path) -> bool {
    let text = text_of(file);
    let is_named_for_cases = file.file_stem().is_some_and(is_folder_of_cases);
    let has_marks = reads_input(&text) || has_solutions_name(file);
    has_marks && can_run(file, &text) && !is_generator(&text) && !is_named_for_cases
}

pub fn has_solutions_name(file: &Path) -> bool {
    let name = Name::of_source(file);
    let is_usual = |usual: &&str| name == Name::of(usual.as_ref());
    name.is_label()
        || name == Name::of_folder(home(file))
        || ["main", "sol", "solution"].iter().any(is_usual)
}

fn text_of(file: &Path) -> String {
    read::text(file).unwrap_or_default()
}

/// A problem may have such a word in its title, as `slow_leak/slow_leak.py` has.
fn has_helpers_name(file: &Path) -> bool {
    let words = helper_words(file);
    let is_title = words.contains(&false) && Name::of_source(file) == Name::of_folder(home(file));
    words.contains(&true) && !is_title
}

/// Says of each word of a file's name whether it names a helper.
fn helper_words(file: &Path) -> Vec<bool> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| patterns::pattern("[A-Z]?[a-z]+|[A-Z]+"));
    static HELPER: LazyLock<Regex> = LazyLock::new(|| {
        patterns::pattern(
            "(?xi)^(?: gen|generat(?:e|or)|(?:test|case|data|rand)gen|gen(?:test|case|data)s?
              | check(?:er)?|chk|spj|judge|scorer|interactor|grader
              | val|validat(?:e|or)|verif(?:y|ier)
              | brute?|bruteforce|bf|naive|slow|stupid|dumb
              | stress|test(?:s|er|ing)?|template|conftest )$",
        )
    });
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    WORD.find_iter(&stem)
        .map(|word| HELPER.is_match(word.as_str()))
        .collect()
}

/// A source without `main`, in a language that needs one, is a part of another program.
fn can_run(file: &Path, text: &str) -> bool {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| patterns::pattern(r"\b[mM]ain\b\s*[(<]"));
    let language = toolchain::builtin_name(file).unwrap_or_default();
    let needs_main = ["c", "cpp", "go", "java", "kotlin", "rust"].contains(&language);
    !needs_main || MAIN.is_match(text)
}

fn is_generator(text: &str) -> bool {
    static CHANCE: LazyLock<Regex> =
        LazyLock::new(|| patterns::pattern(r"(?i)\b(?:s?rand|mt19937|registerGen)"));
    CHANCE.is_match(text) && !reads_input(text)
}

fn reads_input(text: &str) -> bool {
    static READING: LazyLock<Regex> = LazyLock::new(|| {
        patterns::pattern(
            r"(?i)\bcin\b|scan|\binput\b|stdin|system\.in|read|\bf?get[cs]|getline|open\(0|\binteract\b",
        )
    });
    READING.is_match(text)
}

/// Lists the names that a script imports.
fn imported(text: &str) -> Vec<&str> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        patterns::pattern(
            r#"(?m)^\s*(?:from|import)\s+(\w+)|["']\./(\w+)|require_relative\s*["'](\w+)"#,
        )
    });
    let found = IMPORT.captures_iter(text);
    found
        .filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str()))
        .collect()
}

fn is_module(file: &Path, imported: &[&str]) -> bool {
    let language = toolchain::builtin_name(file).unwrap_or_default();
    let stem = file.file_stem().unwrap_or_default();
    ["python", "javascript", "ruby"].contains(&language)
        && imported.iter().any(|name| stem == *name)
}
