//! Chooses the cases for a source that was named without any.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::ownership::{self, Name, Rivals};
use super::request::Purpose;
use super::search::Search;
use super::{cph, locator};
use crate::config::Settings;
use crate::corpus::{self, Corpus};
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::text::phrase;

pub struct Choice {
    pub searches: Vec<Search>,
    /// Whether these are just the cases of the default folder.
    pub is_default: bool,
}

/// Lists the solutions, if the name and the place of each can say which problem it is for.
pub fn telling_sources(flags: &Settings, purpose: Purpose) -> Vec<&PathBuf> {
    let solutions = flags.solution.as_deref().unwrap_or_default();
    let is_telling = |solution: &PathBuf| {
        let is_any_build = ["a.out", "a.exe"]
            .iter()
            .any(|name| solution.ends_with(name));
        solution.is_file() && !is_any_build
    };
    // `validate` is about the cases, and takes its solutions for wrong ones.
    let are_telling =
        purpose != Purpose::Validate && flags.command.is_none() && solutions.iter().all(is_telling);
    let mut seen = BTreeSet::new();
    let distinct = solutions.iter().filter(|solution| seen.insert(*solution));
    distinct.filter(|_| are_telling).collect()
}

/// `defaults` are the searches of the default folders.
pub fn choose(source: &Path, defaults: &[Search], notes: &Notes) -> Result<Choice> {
    let here = std::env::current_dir()?;
    let further = near(source, &here, defaults);
    let from_cph = cph::search(source, notes)?;
    let has_more = !further.is_empty() || from_cph.is_some();
    let mut searches = [defaults, &further].concat();

    let inputs: Vec<_> = searches.iter().flat_map(Search::inputs).collect();
    let mut rivals = Rivals::new(source, &here, &inputs);
    let owners: Vec<_> = inputs
        .iter()
        .flat_map(|input| rivals.owner(input))
        .collect();
    let left_out = owners.len();
    let unwritten = corpus::sorted_names(&rivals.of_unwritten_sources(&inputs));
    if !unwritten.is_empty() {
        notes.add(Note::UnclaimedCases {
            cases: unwritten,
            stem: paths::lossless(source.file_stem().unwrap_or_default()),
        });
    }
    let owners = Vec::from_iter(BTreeSet::from_iter(owners));
    let has_none = left_out == inputs.len() && from_cph.is_none();
    // With no cases of its own, a source may be a new try at the one problem that is here.
    let is_new_try = has_none && owners.len() == 1 && !rivals.is_peer_of(&owners[0]);
    if is_new_try || (left_out == 0 && !has_more) {
        return Ok(Choice {
            searches,
            is_default: !has_more,
        });
    }

    let name = paths::name(source);
    let owners = corpus::sorted_names(&owners);
    if has_none {
        let stem = paths::lossless(source.file_stem().unwrap_or_default());
        bail!(
            "{name} has no cases, since those here belong to {}; put {stem}1.in and {stem}1.out \
             beside it, or name a folder of cases",
            phrase::listed(owners)
        );
    }
    for search in &mut searches {
        search.corpus.retain(|file| rivals.owner(file).is_none());
    }
    searches.retain(|search| !search.is_empty());
    searches.extend(from_cph);
    let cases = searches.iter().flat_map(|search| &search.corpus.cases);
    let mut taken: Vec<_> = cases.map(|case| case.id.to_string()).collect();
    taken.sort_by(|left, right| corpus::natural(left, right));
    notes.add(Note::ChosenCases {
        source: name,
        taken: phrase::listed(taken),
        left_out,
        owners,
    });
    Ok(Choice {
        searches,
        is_default: false,
    })
}

/// Finds the cases that have the source's name or lie beside it, and that `defaults` lack.
fn near(source: &Path, here: &Path, defaults: &[Search]) -> Vec<Search> {
    let home = ownership::home(source);
    // Whoever has gone down from the source to some cases means those.
    if here != home && here.starts_with(home) && !defaults[0].is_empty() {
        return Vec::new();
    }
    let name = Name::of_source(source);
    let is_outside = |folder: &Path| {
        !defaults.iter().any(|search| {
            folder.starts_with(&search.scope) || paths::is_same(folder, &search.scope)
        })
    };
    let mut bases = vec![home, here];
    bases.dedup();
    let mut searches = Vec::new();
    for base in bases.into_iter().filter(|base| is_outside(base)) {
        // A default folder with settings is a whole problem, and what lies round it is no part of it.
        let is_beside =
            base == home && (base != here || !locator::is_described(&defaults[0].scope));
        let is_namesake = |path: &Path| name.is_start_of(&Name::of_folder(path));
        let own = ownership::folder_named_for(source, base);
        for folder in paths::children(base) {
            let is_usual = folder
                .file_name()
                .is_some_and(ownership::is_folder_of_cases);
            let is_own = Some(&folder) == own.as_ref() || (is_beside && is_usual);
            if is_own && is_outside(&folder) && folder.is_dir() {
                searches.push(Search::below(folder));
            }
        }
        // An input without an answer that merely lies beside a source is a scratch file.
        let mut cases = Corpus::within(base).cases;
        cases.retain(|case| is_namesake(&case.input.path()) || (is_beside && case.has_answer));
        searches.push(Search::of_cases(base.to_owned(), cases));
    }
    searches.retain(|search| !search.is_empty());
    searches
}
