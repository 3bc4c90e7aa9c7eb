//! The ways in which inputs and answers are named.

use std::ops::Range;
use std::path::{Path, PathBuf};

use regex::regex;

use crate::base::files::paths;

/// How surely a file with an input's name is a case, when it has no answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lone {
    /// It always is.
    Certain,
    /// It is if other files of its folder are paired in this way, or none are in any.
    Likely,
    /// It is only if other files of its folder are paired in this way.
    Possible,
}

/// In patterns, `*` is any text, `#` is a digit and then any letters or digits, and case is
/// ignored.
pub struct Layout {
    /// The names of the inputs' folder and of the answers' folder beside it, if they are apart.
    pub folders: &'static [(&'static str, &'static str)],
    pub input: &'static str,
    /// The first that exists is the answer. A missing one is written under the last.
    pub answers: &'static [&'static str],
    pub lone: Lone,
}

const APART: &[(&str, &str)] = &[("in", "out"), ("input", "output"), ("inputs", "outputs")];

const fn together(input: &'static str, answers: &'static [&'static str], lone: Lone) -> Layout {
    Layout {
        folders: &[],
        input,
        answers,
        lone,
    }
}

const fn apart(input: &'static str, answers: &'static [&'static str], lone: Lone) -> Layout {
    Layout {
        folders: APART,
        ..together(input, answers, lone)
    }
}

pub const LAYOUTS: &[Layout] = &[
    together("*.in", &["*.ans", "*.out"], Lone::Certain),
    together("*.inp", &["*.ans", "*.oac", "*.out"], Lone::Certain),
    together("*.in", &["*.diff"], Lone::Possible),
    together("*.in#", &["*.ans#", "*.out#"], Lone::Possible),
    together("*.in.#", &["*.out.#"], Lone::Certain),
    together("*.in.txt", &["*.ans.txt", "*.out.txt"], Lone::Certain),
    together("input*.txt", &["expected_output*.txt"], Lone::Possible),
    together("*input*.txt", &["*output*.txt"], Lone::Likely),
    together("in.txt", &["ans.txt", "out.txt"], Lone::Possible),
    together("in", &["ans", "out"], Lone::Possible),
    together("in#.txt", &["ans#.txt", "out#.txt"], Lone::Likely),
    together("in_#.txt", &["ans_#.txt", "out_#.txt"], Lone::Likely),
    together("in#", &["ans#", "out#"], Lone::Possible),
    together("i.#", &["o.#"], Lone::Likely),
    together("#", &["#.a"], Lone::Possible),
    apart("*.in", &["*.ans", "*.out"], Lone::Certain),
    apart("*input*.txt", &["*output*.txt"], Lone::Likely),
    apart("in#.txt", &["out#.txt"], Lone::Likely),
    apart("in_#.txt", &["out_#.txt"], Lone::Likely),
    apart("*.txt", &["*.txt"], Lone::Likely),
    apart("*input#", &["*output#"], Lone::Possible),
    apart("*#", &["*#"], Lone::Possible),
];

/// Finds where a layout that keeps them apart has the answers to the inputs in `folder`.
pub fn answer_folder(layout: &Layout, folder: &Path) -> Option<PathBuf> {
    let (name, mark) = split_mark(folder)?;
    let (_, answers) = layout
        .folders
        .iter()
        .find(|(inputs, _)| name.eq_ignore_ascii_case(inputs))?;
    let wanted = format!("{answers}{mark}");
    Some(sibling(folder, &wanted).unwrap_or_else(|| folder.with_file_name(wanted)))
}

/// Finds the folder of inputs whose answers `folder` holds, if there is one.
pub fn input_folder(folder: &Path) -> Option<PathBuf> {
    let (name, mark) = split_mark(folder)?;
    let (inputs, _) = APART
        .iter()
        .find(|(_, answers)| name.eq_ignore_ascii_case(answers))?;
    sibling(folder, &format!("{inputs}{mark}"))
}

/// Splits a folder's name such as `in2` or `outB`, which is one of several sets, into its word and its mark.
/// `in_large` is such a name only beside a plain folder of inputs.
fn split_mark(folder: &Path) -> Option<(&str, &str)> {
    let name = folder.file_name()?.to_str()?;
    let is_beside_inputs = || {
        APART
            .iter()
            .any(|(inputs, _)| folder.with_file_name(inputs).is_dir())
    };
    let marked = regex!(r"^(?:in|out)(?:([A-Z]|[0-9]+)|(?:puts?)?([-_].+))$").captures(name);
    let mark =
        marked.and_then(|found| found.get(1).or(found.get(2).filter(|_| is_beside_inputs())));
    Some(name.split_at(mark.map_or(name.len(), |mark| mark.start())))
}

fn sibling(folder: &Path, wanted: &str) -> Option<PathBuf> {
    let is_wanted = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    paths::children(folder.parent()?)
        .into_iter()
        .find(is_wanted)
}

/// Whether a file has the name of an input or an answer in some layout.
pub fn may_be_part_of_case(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_in = |folder: &str| {
        path.parent()
            .and_then(Path::file_name)
            .is_some_and(|parent| parent.eq_ignore_ascii_case(folder))
    };
    LAYOUTS.iter().any(|layout| {
        (layout.folders.is_empty()
            || layout
                .folders
                .iter()
                .any(|(inputs, answers)| is_in(inputs) || is_in(answers)))
            && layout
                .answers
                .iter()
                .chain([&layout.input])
                .any(|pattern| capture(pattern, name).is_some())
    })
}

/// The parts of a name that a pattern's wildcards stand for. No pattern has more than two.
pub type Captures = [Range<usize>; 2];

pub struct NamePattern {
    bytes: &'static [u8],
    wildcards: usize,
}

impl NamePattern {
    pub fn new(pattern: &'static str) -> Self {
        Self {
            bytes: pattern.as_bytes(),
            wildcards: pattern.matches(['*', '#']).count(),
        }
    }

    pub fn capture(&self, name: &[u8]) -> Option<Captures> {
        let mut captures = Captures::default();
        matches(self.bytes, name, &mut captures[..self.wildcards]).then_some(captures)
    }
}

pub fn capture(pattern: &'static str, name: &[u8]) -> Option<Captures> {
    NamePattern::new(pattern).capture(name)
}

/// Works from the end, where most names are ruled out at once.
fn matches(pattern: &[u8], name: &[u8], captures: &mut [Range<usize>]) -> bool {
    match (pattern, name) {
        ([], _) => name.is_empty(),
        ([rest @ .., wildcard @ (b'*' | b'#')], _) => {
            let Some((capture, earlier)) = captures.split_last_mut() else {
                return false;
            };
            let fits = |part: &[u8]| {
                *wildcard == b'*'
                    || (part.first().is_some_and(u8::is_ascii_digit)
                        && part.iter().all(u8::is_ascii_alphanumeric))
            };
            let start = (0..=name.len())
                .find(|&start| matches(rest, &name[..start], earlier) && fits(&name[start..]));
            start.map(|start| *capture = start..name.len()).is_some()
        }
        ([rest @ .., wanted], [before @ .., last]) => {
            last.eq_ignore_ascii_case(wanted) && matches(rest, before, captures)
        }
        (_, []) => false,
    }
}

/// Returns `pattern` with its wildcards filled from `name`, and in capitals if the name's own pattern is.
pub fn fill(pattern: &str, name: &[u8], captures: &Captures) -> Vec<u8> {
    let is_literal = |index: &usize| !captures.iter().any(|capture| capture.contains(index));
    let is_upper_case = (0..name.len())
        .rev()
        .filter(is_literal)
        .map(|index| name[index])
        .find(u8::is_ascii_alphabetic);
    let is_upper_case = is_upper_case.is_some_and(|letter| letter.is_ascii_uppercase());
    let mut parts = captures.iter().map(|capture| &name[capture.clone()]);
    let mut filled = Vec::with_capacity(name.len() + 2);
    for byte in pattern.bytes() {
        match byte {
            b'*' | b'#' => filled.extend_from_slice(parts.next().unwrap_or_default()),
            _ => filled.push(if is_upper_case {
                byte.to_ascii_uppercase()
            } else {
                byte
            }),
        }
    }
    filled
}

/// `import` writes here unless it is given a folder.
pub const IMPORTED_FOLDER: &str = "cases/imported";

/// Cases are kept in folders of these names, whichever problem they are of.
const DEFAULT_FOLDERS: [&str; 5] = ["cases", "test", "tests", "testcases", "data"];
const OTHER_FOLDERS: &str = "testdata sample samples examples in input inputs found";

/// Whether a folder, or a zip, has one of the usual names for a folder of cases.
pub fn is_folder_of_cases(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_named = |usual: &str| {
        name.eq_ignore_ascii_case(usual) || name.eq_ignore_ascii_case(format!("{usual}.zip"))
    };
    DEFAULT_FOLDERS
        .into_iter()
        .chain(OTHER_FOLDERS.split(' '))
        .any(is_named)
}

/// Returns the folder above a folder of cases, and any other as it is.
pub fn folder_of_problem(folder: &Path) -> &Path {
    let above = folder.parent().filter(|_| is_folder_of_cases(folder));
    above.unwrap_or(folder)
}

/// Whether a folder has a name for the right answers that no layout reads.
pub fn is_folder_of_answers(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let usual = "expected expected_output expected_outputs ans answer answers correct stdout";
    usual
        .split(' ')
        .any(|usual| name.eq_ignore_ascii_case(usual))
}

/// Where no cases are named, they are first looked for in these.
pub fn default_folders(here: &Path) -> impl Iterator<Item = PathBuf> {
    DEFAULT_FOLDERS.iter().map(|name| here.join(name))
}
