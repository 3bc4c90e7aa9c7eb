//! Says which solutions are for which searches. One command line may make several such pairs.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::Sorted;
use super::request::Purpose;
use super::search::{self, Search};
use super::{choosing, cph};
use crate::config::Settings;
use crate::note::Notes;

/// Some searches, with the flags that name the solutions for their cases.
pub struct Assignment {
    pub searches: Vec<Search>,
    pub flags: Settings,
}

impl Assignment {
    fn of_source(source: &Path, searches: Vec<Search>, flags: &Settings) -> Self {
        let flags = Settings {
            solution: Some(vec![source.to_owned()]),
            ..flags.clone()
        };
        Self { searches, flags }
    }

    /// Gives a source the tests that cph has for it, if there are any.
    pub fn of_cph(source: &Path, flags: &Settings, notes: &Notes) -> Result<Option<Self>> {
        let search = cph::search(source, notes)?;
        Ok(search.map(|search| Self::of_source(source, vec![search], flags)))
    }
}

/// Where sources are named and cases are not, each source may get cases of its own. `watched`
/// gains the places where more of them may appear.
pub fn assign(
    Sorted {
        searches,
        is_default,
        ..
    }: Sorted,
    flags: Settings,
    purpose: Purpose,
    watched: &mut Vec<PathBuf>,
    notes: &Notes,
) -> Result<Vec<Assignment>> {
    if !is_default {
        return Ok(vec![Assignment { searches, flags }]);
    }
    let sources = choosing::telling_sources(&flags, purpose);
    if sources.is_empty() {
        search::refuse_several(&searches)?;
    }
    let default_folder = searches[0].scope.clone();
    let mut assignments = Vec::new();
    let mut are_all_default = true;
    for source in sources {
        let choice = choosing::choose(source, &searches, notes)?;
        are_all_default &= choice.is_default;
        watched.push(cph::store_of(source));
        assignments.push(Assignment::of_source(source, choice.searches, &flags));
    }
    if are_all_default {
        assignments = vec![Assignment { searches, flags }];
    }
    let judged: Vec<_> = assignments.iter().flat_map(|each| &each.searches).collect();
    search::note_cases_beside(&default_folder, &judged, notes)?;
    Ok(assignments)
}
