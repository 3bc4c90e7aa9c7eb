//! Compares what the scan found in a package with what its format lists.

use std::collections::HashSet;
use std::path::Path;

use super::gather::{CaseGroup, ProblemKey};
use super::scope::Scope;
use crate::base::files::paths;
use crate::base::text::phrase;
use crate::discover::package::Package;
use crate::discover::package_strays;
use crate::model::corpus::Filter;
use crate::model::omission::Omission;

/// Whether the user points at this file of a package, and it lies in no package within that.
pub fn is_pointed_at(scope: &Scope, key: &ProblemKey, file: &Path) -> bool {
    scope.reaches(file) && scope.files_for(file.parent().unwrap_or(file)) == key.files
}

/// Returns all the cases of a package, and what is wrong among those that are pointed at. `unused` are
/// the files in it that look like cases.
pub fn find(
    scope: &Scope,
    key: &ProblemKey,
    filter: &Filter,
    package: &Package,
    unused: Vec<Omission>,
) -> CaseGroup {
    let tests = &package.tests;
    let listed: HashSet<_> = tests
        .listed
        .iter()
        .flat_map(|case| [case.input.path(), case.answer.path()])
        .collect();
    let is_wanted = |file: &Path| is_pointed_at(scope, key, file) && filter.admits_file(file);
    let mut found = CaseGroup {
        cases: tests.listed.clone(),
        ..CaseGroup::default()
    };
    for case in scope.scan.cases_below(package.root()) {
        let input = case.input.path();
        if listed.contains(&input)
            || scope.files_for(case.input.folder()).manifest != key.files.manifest
        {
            continue;
        }
        if tests.conventions.holds(&input) {
            let mut case = case.clone();
            case.expect_answer_in(tests.new_cases.answer_extension);
            found.cases.push(case);
        } else if is_wanted(&input) && (case.has_answer || input.starts_with(&tests.folder)) {
            found.omissions.extend(tests.conventions.leaves_out(&input));
        }
    }
    let unlisted = package_strays::unlisted_cases(package, scope.scan.cases_below(package.root()));
    found
        .omissions
        .extend(unlisted.into_iter().filter(|own| is_wanted(&own.file)));
    let saved = scope.saved_in_packages.iter();
    for saved in saved.filter(|own| is_wanted(&own.place().join("*"))) {
        found.omissions.extend(saved.beyond(&found.cases));
    }
    for omission in unused {
        let file = &omission.file;
        // A sample of an interactive problem may have an answer and no input.
        let has_use = listed.contains(file) || file.with_extension("interaction").exists();
        let counts = tests.conventions.holds(file)
            || (tests.conventions.leaves_out(file).is_some()
                && !package_strays::is_among_programs(package.root(), file));
        if counts && !has_use && is_wanted(file) {
            found.omissions.push(omission);
        }
    }
    let empty = tests
        .empty
        .iter()
        .filter(|(folder, _)| is_wanted(&folder.join("*")));
    found
        .omissions
        .extend(empty.map(|(_, omission)| omission.clone()));
    let absent = tests
        .absent
        .inputs
        .iter()
        .filter(|input| is_pointed_at(scope, key, input));
    let absent = phrase::listed(absent.map(|input| paths::name(input)));
    if !absent.is_empty() {
        let listing = paths::name(&tests.absent.listed_in);
        found.errors.push(format!(
            "{listing} lists tests that are missing: {absent}; {}",
            tests.absent.remedy
        ));
    }
    found
}
