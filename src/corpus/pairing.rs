//! Applies the layouts to the files of a walk.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteVec;
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::layout::{self, Captures, LAYOUTS, Layout, Lone};
use super::walk::{self, File, Folder, Oddity};
use super::{Case, Corpus, DESCRIPTIONS};
use crate::files::{paths, read};

/// A folder with a file that no pair took.
type Leftover = (Arc<Path>, File);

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
            cases, roles, path, ..
        } = pairing;
        if corpus.cases.is_empty() {
            corpus.cases = cases;
        } else {
            corpus.cases.extend(cases);
        }
        let free = folder
            .files
            .into_iter()
            .zip(roles)
            .filter(|(_, role)| *role == Role::Free);
        leftovers.extend(free.map(|(file, _)| (path.clone(), file)));
    }
    leftovers.retain(|(folder, file)| {
        taken_apart.is_empty() || !taken_apart.contains(&folder.join(&*file.name))
    });
    leftovers
        .into_iter()
        .for_each(|leftover| account_for(leftover, &used_layouts, corpus));
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Free,
    /// Of the case with this index.
    Input(u32),
    Answer(u32),
}

struct Pairing<'a> {
    path: Arc<Path>,
    prefix: String,
    files: &'a [File],
    index: Index<'a>,
    roles: Vec<Role>,
    cases: Vec<Case>,
}

impl<'a> Pairing<'a> {
    fn new(folder: &'a Folder) -> Self {
        let (path, files) = (folder.path.as_path().into(), &folder.files[..]);
        let roles = vec![Role::Free; files.len()];
        Self {
            path,
            prefix: prefix(&folder.path),
            files,
            index: Index::of(files),
            roles,
            cases: Vec::with_capacity(files.len() / 2),
        }
    }

    /// Says whether the layout paired anything.
    fn apply(&mut self, layout: &Layout, taken_apart: &mut HashSet<PathBuf>) -> bool {
        let apart = answer_folder(layout, &self.path)
            .and_then(|path| walk::walk(&path, 1, &mut Corpus::default()).pop());
        if apart.is_none() && !layout.folders.is_empty() {
            return false;
        }
        let apart_index = apart.as_ref().map(|folder| Index::of(&folder.files));
        let (pattern, mut is_used) = (layout::Pattern::new(layout.input), false);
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
            let mut case = new_case(&self.path, &self.prefix, input, self.index.has_twin(name));
            (case.answer, case.has_answer) = (answer.name.clone(), true);
            if let Some(folder) = &apart {
                case.answer = folder.path.join(&*answer.name).into_os_string().into();
                taken_apart.insert(case.answer_path());
            }
            case.defect = case
                .defect
                .take()
                .or_else(|| oddity(|| case.answer_path(), answer));
            if let Some(rival) = rival {
                let rival = case.answer_path().with_file_name(&*index.files[rival].name);
                case.defect = Some(ambiguity(&case.input_path(), &case.answer_path(), &rival));
            }
            self.add(case, position, apart.is_none().then_some(found));
        }
        is_used
    }

    fn add(&mut self, mut case: Case, input: usize, answer: Option<usize>) {
        if let Role::Input(earlier) = self.roles[input] {
            let earlier = &mut self.cases[earlier as usize];
            earlier.defect = Some(ambiguity(
                &case.input_path(),
                &earlier.answer_path(),
                &case.answer_path(),
            ));
            return;
        }
        if let Some(answer) = answer {
            if let Role::Answer(earlier) = self.roles[answer] {
                let earlier = &mut self.cases[earlier as usize];
                case.defect = Some(ambiguity(
                    &case.answer_path(),
                    &earlier.input_path(),
                    &case.input_path(),
                ));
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
    /// All the files of each name that several share.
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

    /// The file of this name, and another that fits as well. With `exactly`, letter case counts.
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

/// Where a layout that keeps them apart has the answers to the inputs in `folder`.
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

/// What the names of a folder's cases start with.
fn prefix(folder: &Path) -> String {
    match paths::name(folder) {
        name if name == "." => String::new(),
        name => name.trim_end_matches('/').to_owned() + "/",
    }
}

fn new_case(folder: &Arc<Path>, prefix: &str, input: &File, has_twin: bool) -> Case {
    let name = input
        .name
        .to_str()
        .map_or_else(|| paths::lossless(&input.name).into(), Cow::Borrowed);
    let stem = match name.rsplit_once('.') {
        // `1.in` and `1.IN` need different names.
        Some((stem, end))
            if !stem.is_empty()
                && (end == "in" || (end.eq_ignore_ascii_case("in") && !has_twin)) =>
        {
            stem
        }
        _ => &name,
    };
    Case {
        name: [prefix, stem].concat().into(),
        folder: folder.clone(),
        input: input.name.clone(),
        answer: input.name.clone(),
        has_answer: false,
        defect: oddity(|| folder.join(&*input.name), input),
    }
}

fn oddity(path: impl FnOnce() -> PathBuf, file: &File) -> Option<Box<str>> {
    file.oddity
        .map(|oddity| format!("{} is {oddity}; replace or remove it", paths::name(&path())).into())
}

fn ambiguity(file: &Path, one: &Path, other: &Path) -> Box<str> {
    let mut rivals = [paths::name(one), paths::name(other)];
    rivals.sort();
    format!(
        "{} can be paired in two ways, with {}; rename or remove one",
        paths::name(file),
        rivals.join(" or ")
    )
    .into()
}

/// Makes a file without a partner a case with no answer, an orphan, a stray or nothing.
fn account_for((folder, file): Leftover, used_layouts: &[bool], corpus: &mut Corpus) {
    let name = file.name.as_encoded_bytes();
    let path = folder.join(&*file.name);
    let is_convincing = |&(layout, &is_used): &(&Layout, &bool)| {
        is_used
            || layout.lone == Lone::Certain
            || (layout.lone == Lone::Likely && !used_layouts.contains(&true))
    };
    let as_input = |layout: &Layout| -> Option<(Option<PathBuf>, Captures)> {
        let apart = answer_folder(layout, &folder);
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
        let mut case = new_case(&folder, &prefix(&folder), &file, false);
        let answer = layout::fill(layout.answers[layout.answers.len() - 1], name, &captures)
            .into_path_buf_lossy();
        case.answer = apart
            .unwrap_or_default()
            .join(answer)
            .into_os_string()
            .into();
        corpus.cases.push(case);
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
        corpus
            .unreadable
            .push((path, format!("it is {}", Oddity::BrokenLink)));
    } else if DESCRIPTIONS
        .iter()
        .any(|description| *file.name == **description)
    {
        corpus.descriptions.push(path);
    } else if corpus.others.len() < 100 {
        corpus.others.push(paths::name(&path));
    }
}

/// A compiled program, or an `.out` that lost to an `.ans`.
fn is_spare(path: &Path, name: &OsStr) -> bool {
    name == "a.out"
        || ["in", "IN", "inp", "INP"]
            .iter()
            .any(|extension| path.with_extension(extension).exists())
        || read::is_machine_code(path)
}
