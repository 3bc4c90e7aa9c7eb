//! Picks the one problem that `stress` or `solve` works on: the nearest of those that a run of the
//! solution would judge.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::gather::{CaseGroup, Choice, ProblemKey};
use super::locator::ProblemFiles;
use super::request::Request;
use super::scope::{Reach, Scope};
use super::{Draft, Plan};
use crate::discover::scan;
use crate::model::config::{ProblemChoice, Settings};
use crate::model::corpus::Case;
use crate::model::note::Notes;
use crate::model::omission::{Omission, Reason};
use crate::problem::ProblemKind;
use crate::snake;

impl Plan {
    /// `case` is the one to start from, and `save` the folder that a new one is to be written to.
    pub fn near(
        case: Option<&Path>,
        save: Option<&Path>,
        request: &Request,
        notes: &Notes,
    ) -> Result<Self> {
        let flags = request.anchored_flags();
        let mut of_first = flags.clone();
        of_first.solution = flags.solutions().first().map(|first| vec![first.clone()]);
        let source = flags.solutions().first().filter(|path| path.is_file());
        let beside_case = case.and_then(Path::parent);
        let described = beside_case
            .map(|folder| Scope::default().files_for(folder))
            .filter(|files| files.describe_problem());
        let paths = Vec::from_iter(described.and_then(|files| files.folder.clone()));
        let mut draft = Draft::of(&paths, of_first)?;
        let own_folder = source.and_then(|source| folder_for_new_cases(&draft, source));
        let Draft {
            scope, gathered, ..
        } = &mut draft;
        let groups = std::mem::take(&mut gathered.groups).into_iter().collect();
        let (key, mut group) = nearest(scope, &flags, groups);
        let is_elsewhere = |case: &&Path| {
            !key.files.describe_problem()
                && !group.cases.iter().any(|own| own.input.path() == *case)
        };
        let beside = case
            .filter(is_elsewhere)
            .and(beside_case)
            .map(scan::cases_in);
        group.cases = beside
            .filter(|cases| !cases.is_empty())
            .unwrap_or(group.cases);
        let known: HashSet<_> = group.cases.iter().map(|case| case.input.path()).collect();
        let saved = save.map(scan::cases_below).unwrap_or_default();
        match &key.files.manifest {
            Some(package) => scope.add_root(&package.root, Reach::AllBelow)?,
            None => {
                let is_new = |case: &&Case| !known.contains(&case.input.path());
                group.cases.extend(saved.iter().filter(is_new).cloned());
            }
        }

        // In a bare folder, the next run looks for its cases in `cases`.
        let is_bare = key.folder == scope.here && !key.files.describe_problem_in(&scope.here);
        let usual = key.folder.join(if is_bare { "cases" } else { "" });
        let home = source.map(|source| scan::home(source)).filter(|home| {
            let is_beside = |case: &Case| case.input.folder().starts_with(home);
            *home != scope.here && group.cases.iter().any(is_beside)
        });
        let folder = own_folder.or(home.map(Path::to_owned)).unwrap_or(usual);
        gathered.groups.insert(key, group);
        gathered.sources_without_cases.clear();
        draft.flags = flags.clone();
        let mut plan = draft.finish(request, notes)?;
        for problem in &mut plan.problems {
            // Snake must not save a game among the cases of another problem.
            let is_assumed = problem.kind.is_snake() && flags.problem.is_none();
            if let Some(unknown) = snake::unless_games(&saved).filter(|_| is_assumed) {
                problem.kind = ProblemKind::Unknown(unknown);
            }
            if problem.package_root.is_none() {
                problem.new_cases.folder = folder.join("found");
            }
        }
        Ok(plan)
    }
}

/// Where other sources have cases too, a source's new cases go into a folder of its name.
fn folder_for_new_cases(draft: &Draft, source: &Path) -> Option<PathBuf> {
    let mut roots = draft.scope.roots.iter();
    let has_others = !draft.gathered.others.is_empty()
        || roots.any(|root| matches!(root.reach, Reach::TestsOf(_)));
    let own = draft.survey.ownership.folder_named_after(source);
    own.or_else(|| Some(scan::home(source).join(source.file_stem()?)).filter(|_| has_others))
}

/// The solution's own cases come before any others, and then those that have settings. All the groups
/// under the same settings are joined, and the others are left out.
fn nearest(
    scope: &Scope,
    flags: &Settings,
    groups: Vec<(ProblemKey, CaseGroup)>,
) -> (ProblemKey, CaseGroup) {
    let is_builtin = |own: &Settings| own.problem == Some(ProblemChoice::Builtin);
    let is_snakes = |files: &ProblemFiles| scope.locator.states(files, is_builtin);
    // The corpus that `init` wrote may lie beside the cases, or the description, of another problem.
    let has_other_cases = groups.iter().any(|(key, group)| {
        !key.files.describe_problem()
            && (group.rule.is_some() || flags.problem.is_some())
            && snake::unless_games(&group.cases).is_some()
    });
    let is_other = !is_builtin(flags) && (flags.input_format.is_some() || has_other_cases);
    let groups: Vec<_> = groups
        .into_iter()
        .filter(|(key, _)| !(is_other && is_snakes(&key.files)))
        .collect();
    let rank = |(key, group): &&(ProblemKey, CaseGroup)| {
        (
            group.rule.is_none(),
            !key.files.describe_problem(),
            group.rule,
        )
    };
    let Some((best, _)) = groups.iter().min_by_key(rank) else {
        let source = flags.solutions().first();
        let beside = scope.files_for(source.and_then(|path| path.parent()).unwrap_or(&scope.here));
        let mut files = if beside.describe_problem() {
            beside
        } else {
            scope.files_for(&scope.here)
        };
        if is_other && is_snakes(&files) {
            files = Rc::new(ProblemFiles {
                own_settings: None,
                ..(*files).clone()
            });
        }
        let folder = files
            .folder
            .clone()
            .filter(|_| files.describe_problem())
            .unwrap_or(scope.here.clone());
        let choice = Choice::Stated;
        let key = ProblemKey {
            folder,
            files,
            choice,
        };
        return (key, CaseGroup::default());
    };
    let is_part = |files: &ProblemFiles| {
        let is_best = |file: &PathBuf| best.files.own_settings.as_ref() == Some(file);
        let mut nearer = files.settings.iter().take_while(|file| !is_best(file));
        files.settings.iter().any(is_best)
            && nearer.all(|file| {
                scope
                    .locator
                    .read(file)
                    .is_ok_and(|file| file.own.is_for_part())
            })
    };
    let is_alike = |(key, group): &&(ProblemKey, CaseGroup)| {
        (key.files.own_settings == best.files.own_settings
            || is_part(&key.files)
            || !key.files.describe_problem() && group.rule.is_some())
            && key.files.manifest == best.files.manifest
    };
    let (alike, others): (Vec<_>, Vec<_>) = groups.iter().partition(is_alike);
    let cases = alike
        .iter()
        .flat_map(|(_, group)| group.cases.clone())
        .collect();
    let left_out = |(key, _): &(ProblemKey, CaseGroup)| {
        let fault = "has other settings, so its cases are not used here, though a run would judge the solution on them";
        Omission::new(
            Reason::UnclearOwner,
            &key.folder,
            fault,
            "give the cases the same settings",
        )
    };
    let omissions = others
        .into_iter()
        .filter(|(key, group)| !group.cases.is_empty() || key.files.manifest.is_some())
        .map(left_out)
        .chain(alike.iter().flat_map(|(_, group)| group.omissions.clone()))
        .collect();
    let mut key = best.clone();
    if flags.names_solutions() {
        key.choice = Choice::Stated;
    }
    let group = CaseGroup {
        cases,
        omissions,
        ..CaseGroup::default()
    };
    (key, group)
}

/// Finds the settings file that describes the problem in a folder.
pub fn settings_file(folder: &Path) -> Option<PathBuf> {
    let mut scope = Scope::default();
    scope.locator.trusted.push(folder.to_owned());
    scope.files_for(folder).own_settings.clone()
}
