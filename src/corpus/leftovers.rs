//! Accounts for the files that no pair took.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteVec;
use regex::Regex;

use super::blob::Blob;
use super::found::{Corpus, DESCRIPTIONS, Unreadable};
use super::group::Group;
use super::layout::{self, Captures, LAYOUTS, Layout, Lone, answer_folder};
use super::walk::{File, Oddity};
use crate::files::{paths, read};
use crate::text::patterns;

pub struct Leftover {
    pub group: Group,
    pub file: File,
}

/// Makes a file without a partner a case with no answer, an orphan, a stray or nothing.
pub fn account_for(Leftover { group, file }: Leftover, used_layouts: &[bool], corpus: &mut Corpus) {
    let folder = group.folder.as_path();
    let name = file.name.as_encoded_bytes();
    let path = folder.join(&*file.name);
    let is_convincing = |&(layout, &is_used): &(&Layout, &bool)| {
        is_used
            || layout.lone == Lone::Certain
            || (layout.lone == Lone::Likely && !used_layouts.contains(&true))
    };
    let as_input = |layout: &Layout| -> Option<(Option<PathBuf>, Captures)> {
        let apart = answer_folder(layout, folder);
        (apart.is_some() || layout.folders.is_empty())
            .then_some((apart, layout::capture(layout.input, name)?))
    };
    let is_answer = |layout: &Layout| {
        let is_for_answers = |(_, answers): &(_, &str)| {
            folder
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case(answers))
        };
        (layout.folders.is_empty() || layout.folders.iter().any(is_for_answers))
            && layout
                .answers
                .iter()
                .any(|pattern| layout::capture(pattern, name).is_some())
    };
    let mut convincing: Vec<_> = LAYOUTS
        .iter()
        .zip(used_layouts)
        .filter(is_convincing)
        .collect();
    convincing.sort_by_key(|&(layout, &is_used)| (!is_used, layout.folders.is_empty()));
    if let Some((layout, (apart, captures))) = convincing
        .iter()
        .find_map(|(layout, _)| Some((layout, as_input(layout)?)))
    {
        let mut case = group.case(&file, false);
        let answer = layout::fill(layout.answers[layout.answers.len() - 1], name, &captures)
            .into_path_buf_lossy();
        case.answer = Blob::at(&apart.as_deref().unwrap_or(folder).join(answer));
        corpus.cases.push(case);
    } else if paths::extension(&path) == "diff" && path.with_extension("in").exists() {
        // It may be the true answer, and the `.out` that was taken only a solution's output.
        corpus.unknown_answers.push(path);
    } else if convincing.iter().any(|(layout, _)| is_answer(layout)) {
        if !is_spare(&path, &file.name) {
            corpus.orphans.push(path);
        }
    } else if LAYOUTS
        .iter()
        .any(|layout| layout.lone == Lone::Likely && as_input(layout).is_some())
    {
        corpus.strays.push(path);
    } else if file.oddity == Some(Oddity::BrokenLink) && path.extension().is_none() {
        corpus.unreadable.push(Unreadable {
            path,
            reason: format!("it is {}", Oddity::BrokenLink),
        });
    } else if DESCRIPTIONS
        .iter()
        .any(|description| *file.name == **description)
    {
        corpus.descriptions.push(path);
    } else if paths::extension(&path) == "zip" && file.oddity.is_none() {
        corpus.zips.push(path);
    } else if has_likely_answer(&path) {
        corpus.unknown_pairs.push(path);
    } else if is_like_answer(&path) && !read::is_machine_code(&path) {
        corpus.unknown_answers.push(path);
    } else if corpus.others.len() < 100 {
        corpus.others.push(paths::name(&path));
    }
}

/// Whether a file is a compiled program, or an `.out` that lost to an `.ans`.
fn is_spare(path: &Path, name: &OsStr) -> bool {
    let has_input = ["in", "IN", "inp", "INP"]
        .iter()
        .any(|extension| path.with_extension(extension).exists());
    let name = name.to_string_lossy();
    let has_lost = name
        .rsplit_once("out")
        .is_some_and(|(before, after)| path.with_file_name(format!("{before}ans{after}")).exists());
    name == "a.out" || has_input || has_lost || read::is_machine_code(path)
}

/// Whether a file that fits no layout has another beside it that is named like its answer.
fn has_likely_answer(path: &Path) -> bool {
    static INPUT_WORD: LazyLock<Regex> =
        LazyLock::new(|| patterns::pattern(r"(?i)(?:^|[^a-z])(input|in|i|dat)(?:$|[^a-z])"));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(word) = INPUT_WORD.captures(&name).and_then(|found| found.get(1)) else {
        return false;
    };
    let (before, after) = (&name[..word.start()], &name[word.end()..]);
    // A package's `1.in.statement` is only there to be shown.
    if [".statement", ".download", ".tex"].contains(&after) {
        return false;
    }
    ["output", "out", "o", "answer", "ans", "sol", "res"]
        .iter()
        .flat_map(|word| [word.to_string(), word.to_uppercase()])
        .any(|word| {
            path.with_file_name(format!("{before}{word}{after}"))
                .is_file()
        })
}

/// Whether a file that fits no layout is named as people name an answer, such as `1.expected`.
fn is_like_answer(path: &Path) -> bool {
    static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
        let word = "expected|exp|answer|ans|stdout|출력|정답";
        patterns::pattern(&format!(
            r"(?i)(?:^|[^a-z])(?:{word})(?:[^a-z.][^.]*)?(?:\.txt)?$"
        ))
    });
    ANSWER.is_match(&path.file_name().unwrap_or_default().to_string_lossy())
}
