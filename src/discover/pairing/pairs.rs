//! Applies the layouts to the files of a folder.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::group::{InputFolder, oddity};
use super::layout::{self, LAYOUTS, Layout, answer_folder};
use super::listing::{File, FolderEntries};
use crate::model::corpus::{Blob, Case, Place};

pub struct Paired<'a> {
    pub cases: Vec<Case>,
    /// The files that are in no pair.
    pub free: Vec<&'a File>,
    /// Whether each layout paired anything.
    pub used_layouts: Vec<bool>,
}

pub fn pair(listing: &FolderEntries) -> Paired<'_> {
    let mut pairing = Pairing::new(listing);
    let used_layouts = LAYOUTS.iter().map(|layout| pairing.apply(layout)).collect();
    let files = listing.files.iter().zip(pairing.roles);
    Paired {
        cases: pairing.cases,
        free: files
            .filter(|(_, role)| *role == Role::Free)
            .map(|(file, _)| file)
            .collect(),
        used_layouts,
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
    group: InputFolder,
    files: &'a [File],
    index: Index<'a>,
    roles: Vec<Role>,
    cases: Vec<Case>,
}

impl<'a> Pairing<'a> {
    fn new(folder: &'a FolderEntries) -> Self {
        let files = &folder.files;
        Self {
            group: InputFolder::of(&folder.path),
            files,
            index: Index::of(files),
            roles: vec![Role::Free; files.len()],
            cases: Vec::with_capacity(files.len() / 2),
        }
    }

    /// Returns whether the layout paired anything.
    fn apply(&mut self, layout: &Layout) -> bool {
        let apart = answer_folder(layout, self.group.place.folder())
            .and_then(|path| FolderEntries::of(&path).ok());
        if apart.is_none() && !layout.folders.is_empty() {
            return false;
        }
        let apart_index = apart.as_ref().map(|folder| Index::of(&folder.files));
        let answers_in = match &apart {
            Some(folder) => Place::of(&folder.path),
            None => self.group.place.clone(),
        };
        let pattern = layout::NamePattern::new(layout.input);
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

fn ambiguity(file: &Blob, one: &Blob, other: &Blob) -> Arc<String> {
    let mut rivals = [one.name(), other.name()];
    rivals.sort();
    format!(
        "{} can be paired in two ways, with {}; rename or remove one",
        file.name(),
        rivals.join(" or ")
    )
    .into()
}
