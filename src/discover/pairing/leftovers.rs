//! Sorts the files that no pair took into those that look like parts of cases, and ordinary ones.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bstr::ByteVec;
use regex::regex;

use super::group::InputFolder;
use super::layout::{
    self, LAYOUTS, Layout, Lone, is_folder_of_answers, is_folder_of_cases, may_be_part_of_case,
};
use super::listing::{File, Oddity};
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
    /// Text that may be an input or an answer, though its name does not say so.
    Data,
    Ordinary,
}

/// What a file shares its name with, apart from the extension.
#[derive(Clone, Copy)]
enum Attachment {
    Case,
    LoneInput,
    Source,
}

pub struct Leftovers<'a> {
    folder: &'a Path,
    /// The layouts by which a lone file is taken for a part of a case here, the likeliest first.
    layouts: Vec<&'static Layout>,
    sources: &'a [PathBuf],
    is_for_cases: bool,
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
        let of_case = |case: &Case| {
            (
                case.input.path(),
                if case.has_answer {
                    Attachment::Case
                } else {
                    Attachment::LoneInput
                },
            )
        };
        let sources = self
            .sources
            .iter()
            .map(|path| (path.clone(), Attachment::Source));
        let stems: HashMap<_, _> = sources
            .chain(cases.iter().map(of_case))
            .map(|(path, kind)| (path.with_extension(""), kind))
            .collect();
        let attachment = |path: &Path| {
            let mut own =
                std::iter::successors(Some(path.to_owned()), |path| Some(path.with_extension("")))
                    .take(3);
            own.find_map(|stem| stems.get(&stem).copied())
        };
        let mut sharers = HashMap::<_, usize>::new();
        for (path, _) in rest.iter().filter(|(path, _)| !is_ordinary(path)) {
            *sharers.entry(path.with_extension("")).or_default() += 1;
        }
        let sorted = |(path, file): (PathBuf, &File)| {
            let has_partner = sharers.get(&path.with_extension("")) > Some(&1);
            let kind = self.kind_of(&path, file, attachment(&path), has_partner);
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

    /// Whether a file is named or placed as answers are. The `.out` that was paired in its place may be
    /// only a solution's saved output.
    fn may_be_true_answer(&self, path: &Path, attachment: Option<Attachment>) -> bool {
        let of_answers = [
            "diff", "ok", "sol", "a", "correct", "right", "ref", "golden",
        ];
        let has_answers_extension = of_answers.contains(&&*paths::extension(path));
        let is_text = || is_data(path, false) || may_be_part_of_case(path);
        match attachment {
            Some(Attachment::Case) => has_answers_extension,
            Some(Attachment::LoneInput) => has_answers_extension || is_data(path, false),
            _ => is_folder_of_answers(self.folder) && is_text(),
        }
    }

    /// A file has a partner if another leftover has its name.
    fn kind_of(
        &self,
        path: &Path,
        file: &File,
        attachment: Option<Attachment>,
        has_partner: bool,
    ) -> Leftover {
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
        if file.oddity == Some(Oddity::BrokenLink)
            && path.extension().is_none()
            && !name.starts_with(b".")
        {
            Leftover::BrokenLink
        } else if self.is_for_cases && is_structured(path) && has_likely_answer(path) {
            Leftover::Unpaired
        } else if is_ordinary(path) || read::is_machine_code(path) {
            Leftover::Ordinary
        } else if self.may_be_true_answer(path, attachment) {
            Leftover::Unpaired
        } else if has_lost(path)
            || (!self.sources.is_empty() && is_scratch(path) && !has_likely_answer(path))
        {
            Leftover::Ordinary
        } else if self.layouts.iter().any(is_answer) && (self.is_for_cases || has_number) {
            Leftover::Orphan
        } else if LAYOUTS.iter().any(is_input)
            || has_likely_answer(path)
            || attachment.is_none() && has_likely_input(path)
            || is_like_answer(path, has_number)
        {
            Leftover::Unpaired
        } else if attachment.is_some() || !is_data(path, has_partner) {
            Leftover::Ordinary
        } else if self.is_for_cases && has_number
            || LAYOUTS
                .iter()
                .any(|layout| layout::answer_folder(layout, self.folder).is_some())
        {
            Leftover::Unpaired
        } else {
            Leftover::Data
        }
    }
}

/// Whether a file is a document, an image, a settings file, or what an editor or a build leaves.
pub fn is_ordinary(path: &Path) -> bool {
    let name_pattern = regex::bytes::regex!(
        r"(?xi-u) ^\. [^.]* $ | ~$ | ^\#.*\#$ | Zone\.Identifier$
            | ^(?: readme|license|notes?|docs|todo|statement|editorial|cmakelists|makefile|manifest|configure|requirements|constraints )
              (?: [-_.\d].* )? $
            | ^(?: a|nohup|gmon|coverage )\.out$
            | \.(?: h|hpp|pc|cmake )\.in$
            | \.(?: md|rst|html?|tex|pdf|docx?|typ|png|jpe?g|gif|svg|webp|bmp|json|ya?ml|toml|xml|ini|cfg|lock|mod|sum
                  | log|h|hpp|hh|o|obj|d|hi|ppu|so|dll|exe|pdb|ilk|class|jar|pyc|gch|iml|ipynb|css|stackdump
                  | bak|orig|swp|tmp|desc|hint|interaction|statement|download|prob )$"
    );
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_of_tex = || paths::extension(path) == "out" && path.with_extension("tex").exists();
    name_pattern.is_match(name) || is_of_tex()
}

fn is_structured(path: &Path) -> bool {
    ["json", "xml", "yaml", "yml"].contains(&&*paths::extension(path))
}

/// Whether a file has one of the names under which people paste an input for a source, or catch its output.
pub fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    ["input.txt", "output.txt", "in.txt", "out.txt"]
        .iter()
        .any(|usual| name.eq_ignore_ascii_case(usual))
}

/// Whether a file is text that may be an input or an answer.
fn is_data(path: &Path, has_partner: bool) -> bool {
    let usual = "txt dat data a i sol res result input output stdin test tst ok ref correct golden";
    let extension = paths::extension(path);
    let is_usual = extension.is_empty() || usual.split(' ').any(|usual| usual == extension);
    let start = read::head(path, 1024);
    (is_usual || has_partner)
        && !start.starts_with(b"#!")
        && !start.starts_with(b"!<arch>")
        && (is_usual || !start.contains(&0))
}

/// Whether it is an `.out` beside an `.ans`.
fn has_lost(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let words = [
        ("out", "ans"),
        ("out", "ANS"),
        ("OUT", "ANS"),
        ("OUT", "ans"),
    ];
    words.iter().any(|(out, ans)| {
        let parts = name.rsplit_once(out);
        parts.is_some_and(|(before, after)| {
            path.with_file_name([before, ans, after].concat()).exists()
        })
    })
}

/// Whether a file that fits no layout has another beside it that is named like its answer.
fn has_likely_answer(path: &Path) -> bool {
    let input_word = regex!(r"(?i)(?:^|[^a-z])(input|inp|stdin|in|i|dat|q)(?:$|[^a-z])");
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(word) = input_word.captures(&name).and_then(|found| found.get(1)) else {
        return false;
    };
    let (before, after) = (&name[..word.start()], &name[word.end()..]);
    [
        "output", "stdout", "out", "o", "answer", "ans", "a", "sol", "res", "result", "correct",
    ]
    .iter()
    .flat_map(|word| [word.to_string(), word.to_uppercase()])
    .any(|word| {
        path.with_file_name(format!("{before}{word}{after}"))
            .is_file()
    })
}

/// Whether a file is named as the output for another beside it: `outA.txt` for `inA.txt`, and
/// `big_out.txt` for `big.txt`.
fn has_likely_input(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let inputs = [
        regex!("out|ans").replace_all(&name, "in"),
        regex!(r"(?i)[-_ ]?out(?:put)?(\.txt|)$").replace(&name, "$1"),
    ];
    inputs
        .iter()
        .any(|input| *input != name && path.with_file_name(&**input).is_file())
}

/// Whether a file that fits no layout is named as people name an answer, such as `1.expected`
/// or `1_out.txt`.
fn is_like_answer(path: &Path, has_number: bool) -> bool {
    let answer = regex!(
        r"(?ix) (?:^|[^a-z]) (?:(?:expected|correct)(?:out|output)?|exp|answer|ans|stdout|출력|정답|(output|out))
          (?:[^a-z.][^.]*)? (?:\.txt)?$ | (?: : | __ )tests$"
    );
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    answer
        .captures(&name)
        .is_some_and(|found| has_number || found.get(1).is_none())
}
