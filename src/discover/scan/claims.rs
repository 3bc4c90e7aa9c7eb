//! An index of files by their owners, so that one source need not be held against every file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::name::Name;
use super::ownership::{Owner, Ownership};
use crate::problem::Rule;

/// Files are known by numbers that the caller gives.
#[derive(Default)]
pub struct Claims(HashMap<Key, Vec<usize>>);

/// Which sources a file may be for.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Any,
    Source(PathBuf),
    /// Those in or below this folder.
    Below(PathBuf),
    /// Those in or below this folder whose names start so.
    NamedBelow(PathBuf, Name),
    /// Those in or below this folder that have cases which are not named after them.
    UnnamedBelow(PathBuf),
}

impl Claims {
    /// With no owner, the file may be for any source. Returns the source that it is otherwise taken to be for.
    pub fn add(
        &mut self,
        file: usize,
        owner: Option<Owner>,
        ownership: &Ownership,
    ) -> Option<PathBuf> {
        let owner =
            owner.filter(|owner| owner.rule == Rule::Named || ownership.is_plain_home(&owner.home));
        let keys = match &owner {
            None => vec![Key::Any],
            Some(Owner {
                rule: Rule::Named,
                home,
                candidates,
                ..
            }) => {
                let mut keys = Vec::from_iter(candidates.iter().cloned().map(Key::Source));
                keys.push(Key::NamedBelow(
                    home.clone(),
                    Name::of_source(&candidates[0]),
                ));
                keys.push(Key::UnnamedBelow(home.clone()));
                keys
            }
            Some(owner) => vec![Key::Below(owner.home.clone())],
        };
        keys.into_iter()
            .for_each(|key| self.0.entry(key).or_default().push(file));
        Some(owner?.candidates[0].clone())
    }

    /// Lists the files that may be for a source, in order. By [`Ownership::relation`], each of the rest is
    /// another source's. With `has_unnamed`, those that are only named after another are listed too.
    pub fn on(&self, source: &Path, has_unnamed: bool) -> Vec<usize> {
        let name = Name::of_source(source);
        let mut keys = vec![Key::Any, Key::Source(source.to_owned())];
        for folder in source.ancestors().skip(1) {
            keys.push(Key::Below(folder.to_owned()));
            keys.extend(
                name.starts()
                    .map(|start| Key::NamedBelow(folder.to_owned(), start)),
            );
            keys.extend(has_unnamed.then(|| Key::UnnamedBelow(folder.to_owned())));
        }
        let mut files = Vec::from_iter(
            keys.iter()
                .flat_map(|key| self.0.get(key))
                .flatten()
                .copied(),
        );
        files.sort_unstable();
        files.dedup();
        files
    }
}
