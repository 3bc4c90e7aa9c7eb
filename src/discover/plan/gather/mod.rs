//! Sorts what is pointed at into problems, and accounts for what is in none.

mod named;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::items::{self, Item, ItemKind};
use super::locator::ProblemFiles;
use super::scope::{Reach, Scope};
use super::survey::Survey;
use crate::base::files::mounts::original;
use crate::discover::pairing;
use crate::discover::scan::{Name, Owner};
use crate::discover::source_settings::SourceSettings;
use crate::model::config::Settings;
use crate::model::corpus::Case;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Rule;

/// What the cases of one problem share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProblemKey {
    /// The problem is named after this folder.
    pub folder: PathBuf,
    pub files: Rc<ProblemFiles>,
    pub choice: Choice,
}

/// Where the solutions of a problem come from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// The flags, the problem's own settings or its package, if any of them names one.
    Stated,
    /// The solutions on the command line that the cases are for.
    Among(Vec<PathBuf>),
    /// A settings file further up.
    Inherited(PathBuf),
    /// The rules of ownership.
    Found {
        candidates: Arc<[PathBuf]>,
        is_settled: bool,
    },
}

impl Choice {
    pub fn candidates(&self) -> &[PathBuf] {
        match self {
            Self::Found { candidates, .. } => candidates,
            _ => &[],
        }
    }
}

#[derive(Clone, Default)]
pub struct CaseGroup {
    /// A package lists its own.
    pub cases: Vec<Case>,
    /// The strongest rule by which a case is its sources'.
    pub rule: Option<Rule>,
    /// What is left out with them. In a package, its format says which of these matter.
    pub omissions: Vec<Omission>,
    pub errors: Vec<String>,
}

#[derive(Default)]
pub struct Gathered {
    pub groups: BTreeMap<ProblemKey, CaseGroup>,
    pub omissions: Vec<Omission>,
    /// The cases that are not for the named solutions, each with whose it is.
    pub others: BTreeMap<PathBuf, String>,
    pub bystanders: Vec<(PathBuf, String)>,
    pub errors: Vec<String>,
    /// An error for each named source that has none. A search makes its own.
    pub sources_without_cases: Vec<String>,
}

struct Gatherer<'a> {
    scope: &'a Scope,
    survey: &'a Survey,
    flags: &'a Settings,
    source_settings: SourceSettings,
    gathered: Gathered,
}

pub fn gather(scope: &Scope, survey: &Survey, flags: &Settings) -> Gathered {
    let mut gatherer = Gatherer {
        scope,
        survey,
        flags,
        source_settings: SourceSettings::default(),
        gathered: Gathered::default(),
    };
    let splits = |folder: &Path| {
        survey.ownership.has_sources_above(&original(folder))
            || scope.has_default_folder && folder == scope.here
            || (flags.names_solutions() && !survey.homes.is_empty())
    };
    let mut items = items::list(scope, splits, &mut gatherer.gathered.errors);
    // A scratch input is a case only where there is no other.
    let is_case = |item: &Item| item.is_case() && !gatherer.is_scratch(item);
    if items.iter().any(is_case) {
        let scratch = Vec::from_iter(items.extract_if(.., |item| gatherer.is_scratch(item)));
        let lone = |item: Item| (item.file, "an input without an answer".to_owned());
        gatherer
            .gathered
            .bystanders
            .extend(scratch.into_iter().map(lone));
    }
    match &scope.sources_with_own_cases(flags)[..] {
        [] if flags.names_solutions() => gatherer.add_for_all(&items),
        [] => gatherer.add_by_owner(&items),
        sources => gatherer.add_for_sources(&items, sources),
    }
    let mut gathered = gatherer.gathered;
    gathered.errors.extend(gatherer.source_settings.errors);
    gathered
}

impl Gatherer<'_> {
    /// Whether it is an input without an answer that merely lies beside a source, as `input.txt` does.
    fn is_scratch(&self, item: &Item) -> bool {
        let ItemKind::Cases([case]) = item.kind else {
            return false;
        };
        let folder = case.input.folder();
        let has_sources = self
            .scope
            .scan
            .get(folder)
            .is_some_and(|own| !own.folder.sources.is_empty());
        let is_incidental = item.root.reach == Reach::FolderAlone
            || (self.scope.has_default_folder && folder == self.scope.here);
        let is_named = || {
            self.survey
                .ownership
                .owner(&item.file)
                .is_some_and(|owner| owner.rule == Rule::Named)
        };
        let is_pasted = has_sources && pairing::is_scratch(&item.file);
        let is_lone = || is_incidental && !is_named() && self.needs_answers(item);
        !matches!(item.root.reach, Reach::Inputs(_))
            && match case.has_answer {
                true => {
                    is_pasted
                        && case
                            .answer
                            .path()
                            .metadata()
                            .is_ok_and(|own| own.len() == 0)
                }
                false => is_pasted || is_lone(),
            }
    }

    /// With an interactor or a score, an input alone is a case.
    fn needs_answers(&self, item: &Item) -> bool {
        let needs_none = |own: &Settings| own.interactor.is_some() || own.score.is_some();
        !needs_none(self.flags) && !self.scope.locator.states(&item.files, needs_none)
    }

    /// Whether it is a case or a problem below the current folder, and outside the default folders such as `tests`.
    fn is_outside_default(&self, item: &Item) -> bool {
        let top = item
            .file
            .ancestors()
            .skip(1)
            .find(|step| step.parent() == Some(&self.scope.here));
        self.scope.has_default_folder
            && !item.is_unused()
            && item.root.path == self.scope.here
            && top.is_some_and(|top| !pairing::is_folder_of_cases(top))
    }

    /// Whether it lies outside the default folders, and has no source and no settings of its own.
    fn is_stray(&self, item: &Item) -> bool {
        let here = &self.scope.here;
        let is_described = item
            .files
            .folder
            .as_ref()
            .is_some_and(|folder| !here.starts_with(folder));
        let is_owned = || {
            self.survey
                .ownership
                .owner(&item.file)
                .is_some_and(|owner| owner.rule == Rule::Named || !here.starts_with(&owner.home))
        };
        self.is_outside_default(item) && !is_described && !is_owned()
    }

    fn leave_outside(&mut self, item: &Item) {
        let is_case = match item.kind {
            _ if item.is_in_default => false,
            ItemKind::Cases(cases) => {
                cases.iter().any(|case| case.has_answer) || !self.needs_answers(item)
            }
            _ => item.files.manifest.is_some(),
        };
        if let Some(folder) = item.file.parent().filter(|_| is_case) {
            let fault = "holds cases outside the default folder, and nothing says whose they are";
            let omission = Omission::new(
                Reason::OutsideTests,
                folder,
                fault,
                "name the folders to judge",
            );
            self.gathered.omissions.push(omission);
        }
    }

    /// The solutions on the command line are for every case that is pointed at.
    fn add_for_all(&mut self, items: &[Item]) {
        for item in items {
            match &item.root.reach {
                Reach::TestsOf(sources) if !sources.is_empty() => {
                    self.add(item, Choice::Among(sources.clone()), None, None)
                }
                _ if self.is_outside_default(item) => self.leave_outside(item),
                _ => self.add(item, Choice::Stated, None, None),
            }
        }
    }

    fn add_by_owner(&mut self, items: &[Item]) {
        let names_solutions = |file: &&PathBuf| self.scope.locator.names_solutions(file);
        let owners: Vec<_> = items
            .iter()
            .map(|item| self.survey.ownership.owner(&original(&item.file)))
            .collect();
        // Cases that lie apart from any source may be linked from the folders of several.
        let scan = &self.scope.scan;
        let real_file = |item: &Item| {
            Some(
                scan.get(item.file.parent()?)?
                    .real
                    .join(item.file.file_name()?),
            )
        };
        let owned = items
            .iter()
            .zip(&owners)
            .filter(|(_, owner)| owner.is_some());
        let owned: HashSet<_> = owned
            .map(|(item, _)| real_file(item))
            .filter(Option::is_some)
            .collect();
        for (item, owner) in items.iter().zip(owners) {
            if let Reach::TestsOf(sources) = &item.root.reach {
                let (own, others) = sources.split_at(1);
                let ownership = &self.survey.ownership;
                let others = others.iter().filter(|other| ownership.is_solution(other));
                let found = Choice::Found {
                    candidates: own.iter().chain(others).cloned().collect(),
                    is_settled: true,
                };
                self.add(item, found, Some(Rule::Named), None);
                continue;
            }
            if self.is_stray(item) {
                self.leave_outside(item);
                continue;
            }
            let is_package = item.files.package().is_some();
            let naming = item.files.settings.iter().find(names_solutions);
            let is_nearer =
                |owner: &&Owner| naming.is_none_or(|file| !original(file).starts_with(&owner.home));
            let nearer = owner.as_ref().filter(is_nearer);
            match nearer {
                _ if is_package
                    || (naming.is_some() && naming == item.files.own_settings.as_ref()) =>
                {
                    let has_own_cases = |owner: &&Owner| match owner.rule {
                        Rule::Named if is_package => true,
                        Rule::Named if Name::of_source(&owner.candidates[0]).is_label() => {
                            item.is_case()
                        }
                        _ => !is_package && item.is_case() && nearer.is_some(),
                    };
                    let is_judged = |owner: &&Owner| {
                        owner
                            .candidates
                            .iter()
                            .any(|source| self.is_stated_for(item, source))
                    };
                    let hidden = owner
                        .iter()
                        .filter(has_own_cases)
                        .find(|owner| !is_judged(owner));
                    for source in hidden.iter().flat_map(|owner| owner.candidates.iter()) {
                        self.leave_hidden(source);
                    }
                    self.add(item, Choice::Stated, None, None);
                }
                // A settings file further up yields to a source that is nearer to the case.
                Some(Owner {
                    candidates,
                    is_settled,
                    rule,
                    home,
                }) => {
                    let found = Choice::Found {
                        candidates: candidates.clone(),
                        is_settled: *is_settled,
                    };
                    self.add(item, found, Some(*rule), Some(home));
                }
                None if naming.is_none() && owned.contains(&real_file(item)) => {}
                None => self.add(
                    item,
                    naming.cloned().map_or(Choice::Stated, Choice::Inherited),
                    None,
                    None,
                ),
            }
        }
    }

    fn leave_hidden(&mut self, source: &Path) {
        let fault = "has cases of its own, and is not judged, since their settings or their package name other solutions";
        let omission = Omission::new(
            Reason::HiddenSolution,
            source,
            fault,
            "name it, give its cases a casecheck.toml that names it",
        );
        self.gathered
            .omissions
            .push(omission.concerning(Concern::Solutions));
    }

    /// Whether the item's own settings name the source as a solution.
    fn is_stated_for(&self, item: &Item, source: &Path) -> bool {
        let locator = &self.scope.locator;
        locator.states(&item.files, |own| own.names(source))
    }

    /// The settings that are kept for a source's problem hold for its other cases too, after their own.
    fn files_for(&mut self, item: &Item, choice: &Choice) -> Rc<ProblemFiles> {
        let sources = match choice {
            _ if item.files.manifest.is_some() || matches!(item.root.reach, Reach::TestsOf(_)) => {
                &[]
            }
            Choice::Stated => self.flags.solutions(),
            Choice::Among(sources) => sources,
            _ => choice.candidates(),
        };
        let kept = |source: &PathBuf| self.source_settings.folder_for(source, &self.scope.scan);
        match sources.iter().find_map(kept) {
            Some(folder) => Rc::new(
                item.files
                    .with_kept(&self.scope.files_for(&folder), &folder),
            ),
            None => item.files.clone(),
        }
    }

    /// `home` is the folder of the sources that the item belongs to.
    fn add(&mut self, item: &Item, choice: Choice, rule: Option<Rule>, home: Option<&Path>) {
        let is_package = item.files.manifest.is_some();
        if let (ItemKind::Unused(omission), false) = (&item.kind, is_package) {
            return self.gathered.omissions.push(omission.clone());
        }
        let top = home.map_or_else(|| original(&item.root.path), Path::to_owned);
        let is_deeper = |folder: &PathBuf| {
            folder.starts_with(&top) || (item.files.describe_problem() && home.is_none())
        };
        let folder = item
            .files
            .folder
            .as_deref()
            .map(original)
            .filter(is_deeper)
            .unwrap_or(top);
        let key = ProblemKey {
            folder,
            files: self.files_for(item, &choice),
            choice,
        };
        let group = self.gathered.groups.entry(key).or_default();
        group.rule = group.rule.into_iter().chain(rule).min();
        match &item.kind {
            ItemKind::Cases(cases) => group.cases.extend_from_slice(cases),
            ItemKind::Unused(omission) => group.omissions.push(omission.clone()),
            ItemKind::Problem => {}
        }
    }
}
