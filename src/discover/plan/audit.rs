//! Compares the problems with all that the scan found, so that whatever is unused becomes an omission.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::gather::{Choice, Gathered, ProblemKey};
use super::layers::Layers;
use super::scope::{Reach, Root, Scope};
use super::survey::Survey;
use super::unjudged;
use crate::base::files::mounts::original;
use crate::base::files::{paths, read};
use crate::base::text::phrase;
use crate::discover::{bystanders, rival_folders, scan};
use crate::model::config::{Allowed, Settings};
use crate::model::corpus::Filter;
use crate::model::omission::{Omission, Reason};
use crate::problem::{Origin, Problem};

pub struct Audit<'a> {
    pub scope: &'a Scope,
    pub survey: &'a Survey,
    pub flags: &'a Settings,
    pub filter: &'a Filter,
    /// There is one for each problem, broken or not.
    pub keys: &'a [ProblemKey],
    pub problems: &'a [Problem],
}

impl Audit<'_> {
    /// Returns the omissions that belong to no single problem, and each other file with what it was
    /// taken for.
    pub fn settle(&self, gathered: Gathered) -> (Vec<Omission>, Vec<(PathBuf, String)>) {
        let programs: HashSet<_> = self.problems.iter().flat_map(Problem::programs).collect();
        let judged: BTreeSet<_> = self
            .problems
            .iter()
            .flat_map(Problem::case_folders)
            .collect();
        let mut omissions = gathered.omissions;
        // To be judged on some of its cases does not make up for the others.
        let found = self.keys.iter().flat_map(|key| key.choice.candidates());
        let found: HashSet<_> = found.collect();
        omissions.retain(|Omission { file, reason, .. }| {
            !programs.contains(file) || (*reason == Reason::HiddenSolution && found.contains(file))
        });
        if !self.flags.names_solutions() {
            omissions.extend(unjudged::find(
                self.scope,
                self.survey,
                self.keys,
                self.problems,
                &omissions,
            ));
        } else {
            omissions.extend(self.replaced_solutions());
        }
        omissions.extend(self.doubtful_cases(gathered.others.keys()));
        omissions.retain(|omission| self.passes_filter(omission, &judged));
        omissions.extend(self.unused_settings(&judged));
        // A problem that is broken may hold the very cases that a path or a pattern asks for.
        if self.problems.len() == self.keys.len() {
            omissions.extend(self.idle_paths());
            omissions.extend(self.idle_patterns());
            omissions.extend(self.idle_sources());
        }
        let manifests = self
            .keys
            .iter()
            .flat_map(|key| &key.files.manifest)
            .map(|manifest| &manifest.file);
        let settings = self
            .keys
            .iter()
            .flat_map(|key| &key.files.settings)
            .chain(manifests);
        let omitted = omissions
            .iter()
            .map(|omission| &omission.file)
            .chain(settings);
        let mut bystanders = Vec::from_iter(
            gathered
                .others
                .into_iter()
                .map(|(file, owner)| (file, format!("a case of {owner}"))),
        );
        bystanders.extend(gathered.bystanders);
        bystanders.extend(self.bystanders(&programs.iter().chain(omitted).collect()));
        (self.allow(omissions), bystanders)
    }

    /// Finds the cases in a problem's folder that its solution does not get, since they belong to
    /// another source. `others` are those that no named source gets.
    fn doubtful_cases<'a>(&self, others: impl Iterator<Item = &'a PathBuf>) -> Vec<Omission> {
        let (mut homes, mut files) = (HashMap::new(), Vec::from_iter(others.cloned()));
        for problem in self.problems {
            for solution in &problem.solutions {
                if let Origin::Found(_) | Origin::Flags(Some(_)) = solution.origin {
                    for own in solution.solver.files() {
                        homes.insert(scan::home(&own).to_owned(), problem);
                    }
                    files.extend(problem.cases.first().map(|case| case.input.path()));
                }
            }
        }
        // Above many problems, a source without cases is only a scratch file.
        let is_only_problem = self.problems.len() == 1 && !self.flags.names_solutions();
        let left_out = |file: &PathBuf| {
            let has_input = || !read::head(file, 16).trim_ascii().is_empty();
            let (folder, owner) = self.survey.ownership.doubt(file, has_input)?;
            let fault = format!(
                "takes cases that may be for another solution in {}",
                paths::name(folder)
            );
            let remedy = "name both the cases and the solution, give another problem a folder with a casecheck.toml";
            let omission = Omission::new(Reason::UnclearOwner, &owner, fault, remedy);
            let is_meant = match homes.get(folder) {
                Some(problem) => !self.is_linked_from(problem, file),
                None => is_only_problem && self.scope.reaches(folder),
            };
            is_meant.then(|| omission.at(file.clone()))
        };
        files.iter().filter_map(left_out).collect()
    }

    fn replaced_solutions(&self) -> Vec<Omission> {
        let (scope, solutions) = (self.scope, self.flags.solutions());
        let is_named = |root: &&Root| {
            scope.is_named
                && root.reach == Reach::AllBelow
                && scope.files_for(&root.path).manifest.is_none()
        };
        let folders = scope.roots.iter().filter(is_named).map(|root| &*root.path);
        rival_folders::replaced_solutions(&scope.scan, folders, solutions)
    }

    /// Whether a problem has the folder of this file by another path.
    fn is_linked_from(&self, problem: &Problem, file: &Path) -> bool {
        let real = |folder: &Path| self.scope.scan.get(folder).map(|own| &own.real);
        let folder = file.parent().unwrap_or(file);
        let mut own = problem.case_folders().into_iter();
        own.any(|own| own != folder && real(own).is_some() && real(own) == real(folder))
    }

    /// An archive has no names for a pattern to match, so it counts wherever a case beside it is judged.
    fn passes_filter(&self, omission: &Omission, judged: &BTreeSet<&Path>) -> bool {
        let file = &omission.file;
        let folder = file.parent().unwrap_or(file);
        let is_by_judged = || {
            judged
                .range(folder..)
                .next()
                .is_some_and(|cases| cases.starts_with(folder))
        };
        let inside = file.join("*");
        let is_skipped = [file, &inside]
            .iter()
            .any(|path| self.filter.skipped.matches(&paths::name(path)));
        let has_no_names = matches!(omission.reason, Reason::Archive | Reason::HiddenSolution);
        !is_skipped
            && (self.filter.admits_file(file)
                || self.filter.admits_file(&inside)
                || (has_no_names && is_by_judged()))
    }

    /// A misnamed settings file matters to the cases and the solutions below it, and wherever every problem is looked for.
    fn unused_settings(&self, judged: &BTreeSet<&Path>) -> Vec<Omission> {
        let scope = self.scope;
        let is_searching = !self.flags.names_solutions() && self.filter.wanted.is_empty();
        let searched = scope
            .scan
            .all()
            .map(|(folder, _)| folder)
            .filter(|folder| is_searching && scope.reaches(folder));
        let named = scope
            .roots
            .iter()
            .map(|root| &root.path)
            .filter(|_| scope.is_named);
        let judged_problems = self
            .problems
            .iter()
            .filter(|own| own.cases.is_empty() || !own.selected.is_empty());
        let sources = judged_problems
            .flat_map(|own| &own.solutions)
            .flat_map(|own| own.solver.files());
        let of_sources =
            BTreeSet::from_iter(sources.flat_map(|file| Some(file.parent()?.to_owned())));
        let mut omissions = Vec::new();
        for folder in searched
            .chain(named)
            .chain(&of_sources)
            .map(PathBuf::as_path)
            .chain(judged.iter().copied())
        {
            let unused = scope.locator.unused_above(folder, &scope.scan).into_iter();
            let unused = unused.filter(|unused| !self.filter.skipped.matches(&unused.path));
            omissions.extend(unused.map(|unused| unused.at(folder.join("*"))));
        }
        omissions
    }

    fn idle_paths(&self) -> Vec<Omission> {
        let scope = self.scope;
        let has_cases = |root: &Root| match scope.files_for(&root.path).package() {
            Some(package) if package.root != root.path => {
                let own = self
                    .problems
                    .iter()
                    .filter(|problem| problem.package_root.as_ref() == Some(&package.root));
                own.flat_map(|problem| &problem.cases)
                    .any(|case| root.reaches(&case.input.path()))
            }
            _ => {
                scope.has_cases_below(&root.path)
                    || self
                        .keys
                        .iter()
                        .any(|key| key.folder.starts_with(original(&root.path)))
            }
        };
        let named = scope
            .roots
            .iter()
            .filter(|root| scope.is_named && !matches!(root.reach, Reach::TestsOf(_)));
        let remedy = "name cases by their folder, and solutions with -s";
        let idle = |root: &Root| {
            let (fault, remedy) = match scope.files_for(&root.path).package() {
                Some(_) if scope.has_cases_below(&root.path) => (
                    "holds none of its package's tests",
                    "move its cases among them",
                ),
                _ => ("holds no case to judge", remedy),
            };
            Omission::new(Reason::SelectsNothing, &root.path, fault, remedy).at(root.path.join("*"))
        };
        named.filter(|root| !has_cases(root)).map(idle).collect()
    }

    /// Finds the named sources whose cases the filter leaves out, while others are judged.
    fn idle_sources(&self) -> Vec<Omission> {
        let solutions = self.problems.iter().flat_map(|problem| &problem.solutions);
        let judged: HashSet<_> = solutions
            .flat_map(|solution| solution.solver.files())
            .collect();
        let named = self.keys.iter().flat_map(|key| match &key.choice {
            Choice::Among(sources) => &sources[..],
            _ => &[],
        });
        let fault = "has no case that --filter and --skip leave";
        let remedy = "drop it, correct the pattern";
        let idle = |source: &PathBuf| Omission::new(Reason::SelectsNothing, source, fault, remedy);
        named
            .filter(|source| !judged.is_empty() && !judged.contains(*source))
            .map(idle)
            .collect()
    }

    fn idle_patterns(&self) -> Vec<Omission> {
        let Some(example) = self
            .problems
            .iter()
            .find_map(|problem| problem.cases.first())
        else {
            return Vec::new();
        };
        let selected = || {
            self.problems
                .iter()
                .flat_map(Problem::selected_cases)
                .map(|case| &*case.id)
        };
        let mut flags: Vec<_> = self
            .filter
            .wanted
            .idle(selected())
            .iter()
            .map(|pattern| format!("--filter {pattern}"))
            .collect();
        if flags.is_empty() && !self.filter.skipped.is_empty() && selected().next().is_none() {
            flags.push("--skip".to_owned());
        }
        let remedy = format!(
            "correct it (a pattern matches a name such as `{}`, or a trailing part of one)",
            example.id
        );
        let idle = |flag| {
            Omission::of_name(Reason::SelectsNothing, flag, "leaves no case", &remedy)
                .at(self.scope.here.join("*"))
        };
        flags.into_iter().map(idle).collect()
    }

    fn allow(&self, omissions: Vec<Omission>) -> Vec<Omission> {
        let mut allowed_by_files = BTreeMap::new();
        let allow = |mut omission: Omission| {
            let file = &omission.file;
            let files = self.scope.files_for(file.parent().unwrap_or(file));
            let allowed = allowed_by_files.entry(files).or_insert_with_key(|files| {
                let layers = Layers::with_package(None, files, self.flags, &self.scope.locator);
                layers.map(|layers| layers.allowed).unwrap_or_default()
            });
            Allowed::apply(allowed, [&mut omission]);
            omission
        };
        omissions.into_iter().map(allow).collect()
    }

    fn bystanders(&self, accounted: &HashSet<&PathBuf>) -> Vec<(PathBuf, String)> {
        let sources = self.survey.homes.values().flatten();
        let is_in_package = |folder: &Path| self.scope.files_for(folder).package().is_some();
        let mut all = bystanders::list(&self.scope.scan, sources, is_in_package);
        all.retain(|(file, _)| !accounted.contains(file) && self.scope.reaches(file));
        Vec::from_iter(
            all.into_iter()
                .map(|(file, kind)| (file.clone(), kind.to_owned())),
        )
    }

    /// Returns the message for a run that found no case.
    pub fn nothing_found(&self) -> String {
        let is_listed = |root: &&Root| !matches!(root.reach, Reach::TestsOf(_));
        let root = self.scope.roots.iter().rfind(is_listed);
        let root = root.map_or(&self.scope.here, |root| &root.path);
        let seen = self.bystanders(&HashSet::new());
        let seen = BTreeSet::from_iter(seen.iter().map(|(file, _)| paths::name(file)));
        let seen = phrase::listed(seen);
        format!(
            "no case in {}, which holds {}\n  a case is a pair of files such as 1.in and 1.out; name their folder\n  \
             `casecheck import` makes cases of a statement's samples",
            paths::name(root),
            if seen.is_empty() { "no files" } else { &seen },
        )
    }
}
