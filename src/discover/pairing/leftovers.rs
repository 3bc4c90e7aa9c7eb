//! Sorts the files that no pair took. A file is ordinary only where something shows that it is.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};
use regex::regex;

use super::group::InputFolder;
use super::layout::{self, LAYOUTS, Layout, Lone, is_folder_of_answers, is_folder_of_cases};
use super::listing::{File, Oddity};
use super::ordinary::{is_ordinary, is_scratch};
use crate::base::files::{paths, read};
use crate::model::corpus::{Blob, Case};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leftover {
    /// An answer without an input.
    Orphan,
    /// A file that looks like an input or an answer, in no layout that is known.
    Unpaired,
    /// A link to nothing, which may have been a folder.
    BrokenLink,
    /// A link that Git has checked out as a file with its target's path.
    LinkAsText,
    /// Text of which nothing is known.
    Unknown,
    Ordinary,
}

pub struct Leftovers<'a> {
    folder: &'a Path,
    /// The layouts by which a lone file is taken for a part of a case here, the likeliest first.
    layouts: Vec<&'static Layout>,
    sources: &'a [PathBuf],
    is_for_cases: bool,
    /// Whether the folder's name says that each of its files is an input or an answer.
    is_half_of_layout: bool,
}

impl<'a> Leftovers<'a> {
    pub fn new(folder: &'a Path, used_layouts: &[bool], sources: &'a [PathBuf]) -> Self {
        let has_pairs = used_layouts.contains(&true);
        let is_convincing = |&(layout, &is_used): &(&Layout, &bool)| {
            is_used || layout.lone == Lone::Certain || (layout.lone == Lone::Likely && !has_pairs)
        };
        let mut layouts: Vec<_> = LAYOUTS
            .iter()
            .zip(used_layouts)
            .filter(is_convincing)
            .collect();
        layouts.sort_by_key(|&(layout, &is_used)| (!is_used, layout.folders.is_empty()));
        Self {
            folder,
            layouts: layouts.into_iter().map(|(layout, _)| layout).collect(),
            sources,
            is_for_cases: has_pairs
                || folder.ancestors().take(2).any(is_folder_of_cases)
                || layout::input_folder(folder).is_some(),
            is_half_of_layout: is_folder_of_answers(folder)
                || LAYOUTS
                    .iter()
                    .any(|layout| layout::answer_folder(layout, folder).is_some()),
        }
    }

    /// An input without an answer is added to `cases`.
    pub fn sort(
        &self,
        files: Vec<(PathBuf, &File)>,
        cases: &mut Vec<Case>,
    ) -> Vec<(PathBuf, Leftover)> {
        if files.is_empty() {
            return Vec::new();
        }
        let group = InputFolder::of(self.folder);
        let mut rest = Vec::new();
        for (path, file) in files {
            match self.answer_for(&path, file) {
                Some(answer) => cases.push(Case {
                    answer: Blob::at(&answer),
                    ..group.case(file, false)
                }),
                None => rest.push((path, file)),
            }
        }
        let of_sources: HashSet<_> = self
            .sources
            .iter()
            .map(|path| path.with_extension(""))
            .collect();
        let by_stem: HashMap<_, _> = cases
            .iter()
            .map(|case| (case.input.path().with_extension(""), case))
            .filter(|(stem, case)| !case.has_answer || !of_sources.contains(stem))
            .collect();
        let sorted = |(path, file): (PathBuf, &File)| {
            let stems =
                std::iter::successors(Some(path.clone()), |path| Some(path.with_extension("")));
            let namesake = stems.take(3).find_map(|stem| by_stem.get(&stem).copied());
            let kind = self.kind_of(&path, file, namesake);
            (path, kind)
        };
        rest.into_iter().map(sorted).collect()
    }

    /// Returns where the answer belongs, if the file is an input.
    fn answer_for(&self, path: &Path, file: &File) -> Option<PathBuf> {
        let name = file.name.as_encoded_bytes();
        let by_layout = |layout: &&Layout| {
            let captures = layout::capture(layout.input, name)?;
            let folder = match layout.folders {
                [] => self.folder.to_owned(),
                _ => layout::answer_folder(layout, self.folder)?,
            };
            let answer = layout::fill(layout.answers.last()?, name, &captures);
            Some(folder.join(answer.into_path_buf_lossy()))
        };
        self.layouts
            .iter()
            .find_map(by_layout)
            .filter(|_| !is_ordinary(path))
    }

    /// `namesake` is the case whose name the file has, apart from the extension.
    fn kind_of(&self, path: &Path, file: &File, namesake: Option<&Case>) -> Leftover {
        let name = file.name.as_encoded_bytes();
        let has_number = name.iter().any(u8::is_ascii_digit);
        let is_answer = |layout: &&Layout| {
            (layout.folders.is_empty() || layout::input_folder(self.folder).is_some())
                && layout
                    .answers
                    .iter()
                    .any(|pattern| layout::capture(pattern, name).is_some())
        };
        let is_input = |layout: &Layout| {
            layout.lone == Lone::Likely
                && layout.folders.is_empty()
                && layout::capture(layout.input, name).is_some()
        };
        // An editor may have saved a case as a document.
        let may_hold_case = match &*paths::extension(path) {
            "rtf" => true,
            "md" | "html" | "doc" | "docx" if self.is_for_cases => {
                has_number || has_answer_beside(path)
            }
            "md" | "html" | "doc" | "docx" | "log" => {
                has_number && namesake.is_none() && has_answer_beside(path)
            }
            _ => is_structured(path),
        };
        if file.oddity == Some(Oddity::BrokenLink)
            && path.extension().is_none()
            && !name.starts_with(b".")
        {
            Leftover::BrokenLink
        } else if may_hold_case && (self.is_half_of_layout || has_word_for_case(path)) {
            Leftover::Unpaired
        } else if is_ordinary(path) || has_lost(path) || is_program(path) {
            Leftover::Ordinary
        } else if is_link_as_text(path) {
            Leftover::LinkAsText
        } else if !self.sources.is_empty() && is_scratch(path) {
            Leftover::Unknown
        } else if self.layouts.iter().any(is_answer) && (self.is_for_cases || has_number) {
            Leftover::Orphan
        } else if namesake.is_some_and(|case| repeats_answer(path, case)) {
            Leftover::Ordinary
        } else if LAYOUTS.iter().any(is_input) || is_like_answer(path, has_number) {
            Leftover::Unpaired
        } else if let Some(case) = namesake {
            // An `.out` may be only a solution's saved output, and this file the true answer.
            match case.has_answer && paths::extension(&case.answer.path()) == "ans" {
                true => Leftover::Ordinary,
                false => Leftover::Unpaired,
            }
        } else if self.is_half_of_layout
            || self.is_for_cases && has_number && self.sources.is_empty()
        {
            Leftover::Unpaired
        } else if paths::is_hidden(path) || !is_text(path) {
            Leftover::Ordinary
        } else {
            Leftover::Unknown
        }
    }
}

pub fn is_structured(path: &Path) -> bool {
    ["json", "xml", "yaml", "yml", "toml"].contains(&&*paths::extension(path))
}

fn is_program(path: &Path) -> bool {
    let start = read::head(path, 8);
    read::starts_as_machine_code(&start)
        || start.starts_with(b"#!")
        || start.starts_with(b"#include")
        || start.starts_with(b"!<arch>")
}

fn is_link_as_text(path: &Path) -> bool {
    path.extension().is_none() && {
        let text = read::head(path, 256);
        let target = text.to_path_lossy();
        target.file_name().is_some()
            && target.is_relative()
            && path.with_file_name(&*target).is_dir()
    }
}

/// Text in UTF-16 has zero bytes too, and starts with a byte-order mark.
fn is_text(path: &Path) -> bool {
    let start = read::head(path, 1024);
    !start.contains(&0) || start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff")
}

/// Whether a file has the words of a case's answer, so that it does not matter which of the two is meant.
fn repeats_answer(path: &Path, case: &Case) -> bool {
    match (read::document(path), read::document(&case.answer.path())) {
        (Ok(own), Ok(answer)) => own.fields().eq(answer.fields()),
        _ => false,
    }
}

/// Whether it is an `.out` beside an `.ans`.
fn has_lost(path: &Path) -> bool {
    has_counterpart(path, &["out", "OUT"], &["ans", "ANS"])
}

/// Whether it is named like an input, and another file like its answer.
fn has_answer_beside(path: &Path) -> bool {
    let answers = ["output", "out", "answer", "ans", "expected"];
    has_counterpart(path, &["input", "in"], &answers)
}

/// Whether a file lies beside this one whose name has one of `others` in place of one of `words`.
fn has_counterpart(path: &Path, words: &[&str], others: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut splits = words.iter().flat_map(|word| name.rsplit_once(word));
    splits.any(|(before, after)| {
        let is_there = |other: &&str| {
            path.with_file_name([before, other, after].concat())
                .exists()
        };
        others.iter().any(is_there)
    })
}

/// Whether a name says that the file is an input or an answer, as `1.input.json` does.
fn has_word_for_case(path: &Path) -> bool {
    let word = regex!(
        r"(?i)(?:^|[^a-z])(?:input|in|stdin|expected|answer|ans)[^a-z]|\d[-_.]out(?:put)?\."
    );
    word.is_match(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Whether a file that fits no layout is named as people name an answer, such as `1.expected`
/// or `1_out.txt`, or a list of tests.
fn is_like_answer(path: &Path, has_number: bool) -> bool {
    let answer = regex!(
        r"(?ix) (?:^|[^a-z]) (?:(?:expected|correct)(?:out|output)?|exp|answer|ans|stdout|출력|정답|(output|out))
                (?:[^a-z.][^.]*)? (?:\.txt)?$
            | \.(?: ok|sol|a|right|ref|golden )$ | \d\.diff$
            | (?:^|[^a-z]) (?: tests|(?:test)?cases|samples|examples ) (?:\.txt|\.[ct]sv|\.jsonl)?$"
    );
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    answer
        .captures(&name)
        .is_some_and(|found| has_number || found.get(1).is_none())
}
