//! Applies the layouts to the files of a walk.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteVec;
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::blob::Blob;
use super::case::Case;
use super::found::{Corpus, DESCRIPTIONS, Unreadable};
use super::layout::{self, Captures, LAYOUTS, Layout, Lone, has_likely_answer};
use super::walk::{self, File, Folder, Oddity};
use crate::files::{paths, read};

/// A folder that holds inputs, with what the ids of its cases are made from.
#[derive(Clone)]
struct Group {
    folder: Arc<PathBuf>,
    name: Arc<str>,
}

impl Group {
    fn of(folder: &Path) -> Self {
        Self {
            folder: Arc::new(folder.to_owned()),
            name: paths::name(folder).into(),
        }
    }

    /// Makes a case that has no answer yet.
    fn case(&self, input: &File, has_twin: bool) -> Case {
        let name = input
            .name
            .to_str()
            .map_or_else(|| paths::lossless(&input.name).into(), Cow::Borrowed);
        // `1.in` and `1.IN` need different ids.
        let is_dropped = |end: &str| end == "in" || (end.eq_ignore_ascii_case("in") && !has_twin);
        let stem = match name.rsplit_once('.') {
            Some((stem, end)) if !stem.is_empty() && is_dropped(end) => stem,
            _ => &name,
        };
        let id = match &*self.name {
            "." => stem.into(),
            folder => [folder.trim_end_matches('/'), "/", stem].concat().into(),
        };
        let blob = Blob::new(&self.folder, input.name.clone());
        Case {
            id,
            group: self.name.clone(),
            defect: oddity(&blob, input),
            answer: blob.clone(),
            input: blob,
            has_answer: false,
        }
    }
}

/// A file that no pair took.
struct Leftover {
    group: Group,
    file: File,
}

pub fn pair(folders: Vec<Folder>, corpus: &mut Corpus) {
    let mut used_layouts = [false; LAYOUTS.len()];
    let mut taken_apart = HashSet::new();
    let mut leftovers = Vec::new();
    for folder in folders {
        let mut pairing = Pairing::new(&folder);
        for (layout, is_used) in LAYOUTS.iter().zip(&mut used_layouts) {
            *is_used |= pairing.apply(layout, &mut taken_apart);
        }
        let Pairing {
            cases,
            roles,
            group,
            ..
        } = pairing;
        if corpus.cases.is_empty() {
            corpus.cases = cases;
        } else {
            corpus.cases.extend(cases);
        }
        if !roles.contains(&Role::Free) {
            corpus.full_folders.insert(folder.path);
        }
        let free = folder
            .files
            .into_iter()
            .zip(roles)
            .filter(|(_, role)| *role == Role::Free);
        leftovers.extend(free.map(|(file, _)| Leftover {
            group: group.clone(),
            file,
        }));
    }
    for leftover in leftovers {
        if !taken_apart.contains(&leftover.group.folder.join(&*leftover.file.name)) {
            account_for(leftover, &used_layouts, corpus);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Free,
    /// The file belongs to the case with this index.
    Input(u32),
    Answer(u32),
}

struct Pairing<'a> {
    group: Group,
    files: &'a [File],
    index: Index<'a>,
    roles: Vec<Role>,
    cases: Vec<Case>,
}

impl<'a> Pairing<'a> {
    fn new(folder: &'a Folder) -> Self {
        let files = &folder.files;
        Self {
            group: Group::of(&folder.path),
            files,
            index: Index::of(files),
            roles: vec![Role::Free; files.len()],
            cases: Vec::with_capacity(files.len() / 2),
        }
    }

    /// Says whether the layout paired anything.
    fn apply(&mut self, layout: &Layout, taken_apart: &mut HashSet<PathBuf>) -> bool {
        let apart = answer_folder(layout, &self.group.folder)
            .and_then(|path| walk::walk(&path, 1, &mut Corpus::default()).pop());
        if apart.is_none() && !layout.folders.is_empty() {
            return false;
        }
        let apart_index = apart.as_ref().map(|folder| Index::of(&folder.files));
        let answers_in = match &apart {
            Some(folder) => Arc::new(folder.path.clone()),
            None => self.group.folder.clone(),
        };
        let pattern = layout::Pattern::new(layout.input);
        let mut is_used = false;
        for (position, input) in self.files.iter().enumerate() {
            let name = input.name.as_encoded_bytes();
            let is_open = self.roles[position] == Role::Free || apart.is_some();
            let Some(captures) = is_open.then(|| pattern.capture(name)).flatten() else {
                continue;
            };
            let index = apart_index.as_ref().unwrap_or(&self.index);
            let find = |pattern: &&str| {
                index.find(
                    &layout::fill(pattern, name, &captures),
                    self.index.has_twin(name),
                )
            };
            let Some((found, rival)) = layout.answers.iter().find_map(find) else {
                continue;
            };
            is_used = true;
            let answer = &index.files[found];
            let mut case = self.group.case(input, self.index.has_twin(name));
            case.answer = Blob::new(&answers_in, answer.name.clone());
            case.has_answer = true;
            if apart.is_some() {
                taken_apart.insert(case.answer.path());
            }
            case.defect = case.defect.take().or_else(|| oddity(&case.answer, answer));
            if let Some(rival) = rival {
                let rival = Blob::new(&answers_in, index.files[rival].name.clone());
                case.defect = Some(ambiguity(&case.input, &case.answer, &rival));
            }
            self.add(case, position, apart.is_none().then_some(found));
        }
        is_used
    }

    fn add(&mut self, mut case: Case, input: usize, answer: Option<usize>) {
        if let Role::Input(earlier) = self.roles[input] {
            let earlier = &mut self.cases[earlier as usize];
            earlier.defect = Some(ambiguity(&case.input, &earlier.answer, &case.answer));
            return;
        }
        if let Some(answer) = answer {
            if let Role::Answer(earlier) = self.roles[answer] {
                let earlier = &mut self.cases[earlier as usize];
                case.defect = Some(ambiguity(&case.answer, &earlier.input, &case.input));
                earlier.defect.clone_from(&case.defect);
            }
            self.roles[answer] = Role::Answer(self.cases.len() as u32);
        }
        self.roles[input] = Role::Input(self.cases.len() as u32);
        self.cases.push(case);
    }
}

/// Finds a folder's files by name, in any letter case.
struct Index<'a> {
    files: &'a [File],
    first: HashMap<Cow<'a, [u8]>, u32>,
    /// This lists all the files of each name that several share.
    twins: HashMap<Vec<u8>, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(files: &'a [File]) -> Self {
        let mut index = Self {
            files,
            first: HashMap::with_capacity(files.len()),
            twins: HashMap::new(),
        };
        for (position, file) in files.iter().enumerate() {
            let name = file.name.as_encoded_bytes();
            let first = *index.first.entry(folded(name)).or_insert(position as u32) as usize;
            if first != position {
                index
                    .twins
                    .entry(folded(name).into_owned())
                    .or_insert_with(|| vec![first])
                    .push(position);
            }
        }
        index
    }

    fn has_twin(&self, name: &[u8]) -> bool {
        !self.twins.is_empty() && self.twins.contains_key(&*folded(name))
    }

    /// Finds the file of this name, and another that fits as well. With `exactly`, letter case
    /// counts.
    fn find(&self, name: &[u8], exactly: bool) -> Option<(usize, Option<usize>)> {
        let only = [*self.first.get(&*folded(name))? as usize];
        let all = if self.has_twin(name) {
            &self.twins[&*folded(name)][..]
        } else {
            &only
        };
        match all
            .iter()
            .find(|&&position| self.files[position].name.as_encoded_bytes() == name)
        {
            Some(&exact) => Some((exact, None)),
            None => (!exactly).then(|| (all[0], all.get(1).copied())),
        }
    }
}

fn folded(name: &[u8]) -> Cow<'_, [u8]> {
    if name.iter().any(u8::is_ascii_uppercase) {
        Cow::Owned(name.to_ascii_lowercase())
    } else {
        Cow::Borrowed(name)
    }
}

/// Finds where a layout that keeps them apart has the answers to the inputs in `folder`.
fn answer_folder(layout: &Layout, folder: &Path) -> Option<PathBuf> {
    let name = folder.file_name()?;
    let (_, wanted) = layout
        .folders
        .iter()
        .find(|(inputs, _)| name.eq_ignore_ascii_case(inputs))?;
    let is_wanted = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    Some(
        paths::children(folder.parent()?)
            .into_iter()
            .find(is_wanted)
            .unwrap_or_else(|| folder.with_file_name(wanted)),
    )
}

fn oddity(blob: &Blob, file: &File) -> Option<Box<str>> {
    let oddity = file.oddity?;
    Some(format!("{} is {oddity}; replace or remove it", blob.name()).into())
}

fn ambiguity(file: &Blob, one: &Blob, other: &Blob) -> Box<str> {
    let mut rivals = [one.name(), other.name()];
    rivals.sort();
    format!(
        "{} can be paired in two ways, with {}; rename or remove one",
        file.name(),
        rivals.join(" or ")
    )
    .into()
}

/// Makes a file without a partner a case with no answer, an orphan, a stray or nothing.
fn account_for(Leftover { group, file }: Leftover, used_layouts: &[bool], corpus: &mut Corpus) {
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
    } else if layout::is_like_answer(&path) && !read::is_machine_code(&path) {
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
