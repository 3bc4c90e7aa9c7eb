//! Holds the problems against all that was found, so that nothing is left out in silence.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::gather::{Choice, Gathered, Key};
use super::layers::Layers;
use super::problem::{Origin, Problem};
use super::resolve::Resolver;
use super::scope::{Reach, Scope};
use super::sources::{Survey, original};
use crate::config::Allowed;
use crate::corpus;
use crate::files::paths;
use crate::note::Note;
use crate::omission::{Concern, Omission, Reason};
use crate::scan::Role;
use crate::text::phrase;

pub struct Accounts<'a> {
    pub resolver: &'a Resolver<'a>,
    pub survey: &'a Survey,
    /// There is one for each problem, broken or not.
    pub keys: &'a [Key],
}

/// An omission with the file that it is about.
type Placed = (PathBuf, Omission);

impl Accounts<'_> {
    /// Returns the omissions that are of no one problem, and the bystanders.
    pub fn settle(
        &self,
        problems: &[Problem],
        has_errors: bool,
        gathered: Gathered,
    ) -> (Vec<Omission>, Vec<(PathBuf, String)>) {
        let Resolver {
            scope,
            flags,
            request,
            ..
        } = self.resolver;
        let programs: HashSet<_> = problems.iter().flat_map(Problem::programs).collect();
        let mut placed = gathered.omissions;
        placed.retain(|(file, _)| !programs.contains(file));
        if !flags.names_solutions() {
            placed.extend(
                self.unjudged_sources(problems)
                    .into_iter()
                    .chain(self.hidden_solutions())
                    .map(|(file, omission)| (file, omission.concerning(Concern::Solutions))),
            );
        }
        let folders_of = |problem: &'_ Problem| -> Vec<PathBuf> {
            let selected: Vec<_> = problem.selected_cases().collect();
            selected
                .chunk_by(|left, right| left.was_found_with(right))
                .map(|cases| cases[0].input.folder().to_owned())
                .collect()
        };
        let judged: BTreeSet<_> = problems.iter().flat_map(folders_of).collect();
        let is_wanted = |(file, omission): &Placed| {
            let name = &omission.path;
            let spellings = [
                name.clone(),
                format!("{name}/*"),
                paths::name(&file.with_extension("")),
            ];
            let folder = file.parent().unwrap_or(file);
            let is_near_judged = judged
                .range(folder.to_owned()..)
                .next()
                .is_some_and(|case| case.starts_with(folder));
            let filter = &request.filter;
            let may_pass = filter.wanted.is_empty()
                || spellings.iter().any(|name| filter.wanted.matches(name))
                || (is_near_judged
                    && matches!(omission.reason, Reason::Archive | Reason::HiddenSolution));
            may_pass && !spellings.iter().any(|name| filter.skipped.matches(name))
        };
        placed.retain(is_wanted);

        // A misnamed settings file matters to the cases below it, and where every problem is looked for.
        let is_searching = !flags.names_solutions() && request.filter.wanted.is_empty();
        let searched = scope
            .scan
            .all()
            .map(|(folder, _)| folder)
            .filter(|folder| is_searching && self.is_pointed_at(&folder.join("*")));
        for folder in judged
            .iter()
            .chain(searched)
            .chain(scope.roots.iter().map(|root| &root.path))
        {
            scope.files_for(folder);
            let unused = scope.locator.unused_above(folder).into_iter();
            placed.extend(
                unused
                    .filter(|unused| !request.filter.skipped.matches(&unused.path))
                    .map(|unused| (folder.join("*"), unused)),
            );
        }
        placed.extend(self.idle_paths(problems, has_errors));

        let bystanders = self.bystanders(&programs, &placed, gathered.others);
        let mut allowed_by_files = BTreeMap::new();
        let allow = |(file, mut omission): Placed| {
            let files = scope.files_for(file.parent().unwrap_or(&file));
            let allowed = allowed_by_files.entry(files).or_insert_with_key(|files| {
                let layers = Layers::with_package(None, files, flags, &scope.locator);
                layers.map(|layers| layers.allowed).unwrap_or_default()
            });
            Allowed::apply(allowed, [&mut omission]);
            omission
        };
        (placed.into_iter().map(allow).collect(), bystanders)
    }

    fn is_pointed_at(&self, file: &Path) -> bool {
        self.resolver
            .scope
            .roots
            .iter()
            .any(|root| root.reaches(file))
    }

    /// Lists the sources that have no cases, and those that the built-in solver or the reference would stand in for.
    fn unjudged_sources(&self, problems: &[Problem]) -> Vec<Placed> {
        let scope = self.resolver.scope;
        let candidates = |key: &'_ Key| match &key.choice {
            Choice::Found { candidates, .. } => candidates.to_vec(),
            _ => Vec::new(),
        };
        let mut accounted: HashSet<_> = self.keys.iter().flat_map(candidates).collect();
        let is_repository = scope.is_named || !accounted.is_empty();
        accounted.extend(problems.iter().flat_map(Problem::programs));
        let mut placed = Vec::new();
        let stands_in = |problem: &&Problem| {
            problem
                .solutions
                .iter()
                .any(|solution| solution.origin == Origin::StandIn)
        };
        for problem in problems.iter().filter(stands_in) {
            let folder = &problem.folder;
            let mut homes = BTreeSet::from_iter(folder.parent());
            for cases in problem
                .cases
                .chunk_by(|left, right| left.was_found_with(right))
            {
                homes.extend(
                    cases[0]
                        .input
                        .folder()
                        .ancestors()
                        .take_while(|above| original(above).starts_with(folder)),
                );
            }
            for (home, sources) in homes
                .into_iter()
                .flat_map(|home| self.survey.homes.get_key_value(home))
            {
                for source in sources {
                    let is_doubtful =
                        source.role == Role::Doubtful && source.path.parent() == Some(home);
                    if (source.role == Role::Solution || is_doubtful)
                        && accounted.insert(source.path.clone())
                    {
                        let fault = format!(
                            "may be the solution for {}, and is not judged",
                            problem.name
                        );
                        let omission = Omission::new(
                            Reason::UnclearSolution,
                            &source.path,
                            fault,
                            "name the solution",
                        );
                        placed.push((source.path.clone(), omission));
                    }
                }
            }
        }
        for (home, sources) in self.survey.homes.iter().filter(|_| is_repository) {
            let files = scope.files_for(home);
            let own = files
                .own_settings
                .iter()
                .flat_map(|file| scope.locator.read(file));
            let is_replaced =
                files.manifest.is_some() || own.into_iter().any(|file| file.own.names_solutions());
            for source in sources
                .iter()
                .filter(|source| source.role == Role::Solution && !is_replaced)
            {
                if self.is_pointed_at(&source.path) && accounted.insert(source.path.clone()) {
                    let omission =
                        Omission::new(Reason::NoCases, &source.path, "has no cases", "add some");
                    placed.push((source.path.clone(), omission));
                }
            }
        }
        placed
    }

    /// Lists the settings files that name a solution which every case has another for.
    fn hidden_solutions(&self) -> Vec<Placed> {
        let locator = &self.resolver.scope.locator;
        let named_in = |file: &PathBuf| {
            let Ok(file) = locator.read(file) else {
                return Vec::new();
            };
            let sources = file
                .own
                .solution
                .iter()
                .flatten()
                .map(|path| paths::name(path));
            sources
                .chain(file.own.command.iter().flatten().cloned())
                .collect()
        };
        let used = |key: &Key| match &key.choice {
            Choice::Inherited(file) => named_in(file),
            Choice::Found { candidates, .. } => corpus::sorted_names(candidates),
            _ => key.files.own_settings.iter().flat_map(named_in).collect(),
        };
        let judged: HashSet<_> = self.keys.iter().flat_map(used).collect();
        let files: BTreeSet<_> = self
            .keys
            .iter()
            .flat_map(|key| &key.files.settings)
            .collect();
        let mut placed = Vec::new();
        for file in files.into_iter().filter(|file| self.is_pointed_at(file)) {
            for hidden in named_in(file)
                .into_iter()
                .filter(|name| !judged.contains(name))
            {
                let fault = format!(
                    "names `{hidden}`, which is not judged, since every case has a nearer solution"
                );
                let remedy = "name it in the nearer settings too";
                placed.push((
                    file.clone(),
                    Omission::new(Reason::HiddenSolution, file, fault, remedy),
                ));
            }
        }
        placed
    }

    /// Lists the PATHs and the patterns that select no case.
    fn idle_paths(&self, problems: &[Problem], has_errors: bool) -> Vec<Placed> {
        let Resolver {
            scope,
            request,
            notes,
            ..
        } = self.resolver;
        let mut placed = Vec::new();
        for root in scope
            .roots
            .iter()
            .filter(|root| scope.is_named && !matches!(root.reach, Reach::TestsOf(_)))
        {
            let has_cases = match &scope.files_for(&root.path).manifest {
                Some(package) if package.root != root.path && package.unread.is_none() => {
                    let mut own = problems
                        .iter()
                        .filter(|problem| problem.package_root.as_ref() == Some(&package.root));
                    has_errors
                        || own.any(|problem| {
                            problem
                                .cases
                                .iter()
                                .any(|case| root.reaches(&case.input.path()))
                        })
                }
                _ => {
                    scope.has_cases_below(&root.path)
                        || self
                            .keys
                            .iter()
                            .any(|key| key.folder.starts_with(original(&root.path)))
                }
            };
            if !has_cases {
                let remedy = "name cases by their folder, and solutions with -s";
                let omission = Omission::new(
                    Reason::SelectsNothing,
                    &root.path,
                    "holds no case to judge",
                    remedy,
                );
                placed.push((root.path.join("*"), omission));
            }
        }
        // A problem that is broken may hold the very cases that a pattern asks for.
        let names = || {
            problems
                .iter()
                .flat_map(|problem| &problem.cases)
                .map(|case| &*case.id)
        };
        let Some(example) = names().next().filter(|_| !has_errors) else {
            return placed;
        };
        let remedy = format!("make it match a name such as `{example}`, or a trailing part of one");
        let mut idle = |name: String, fault| {
            placed.push((
                scope.here.join("*"),
                Omission::of_name(Reason::SelectsNothing, name, fault, &remedy),
            ));
        };
        let pointed_at = problems
            .iter()
            .flat_map(Problem::selected_cases)
            .map(|case| &*case.id);
        for pattern in request.filter.wanted.idle(pointed_at) {
            idle(format!("--filter {pattern}"), "selects no case");
        }
        if request.filter.wanted.is_empty()
            && !request.filter.skipped.is_empty()
            && problems.iter().all(|problem| problem.selected.is_empty())
        {
            idle("--skip".to_owned(), "leaves no case");
        }
        for pattern in request.filter.skipped.idle(names()) {
            let message = format!("--skip {pattern} matches no case");
            notes.add(Note::new("idle-skip", message));
        }
        placed
    }

    fn bystanders(
        &self,
        programs: &HashSet<PathBuf>,
        omitted: &[Placed],
        others: BTreeMap<PathBuf, String>,
    ) -> Vec<(PathBuf, String)> {
        let scope = self.resolver.scope;
        let omitted: HashSet<_> = omitted.iter().map(|(file, _)| file).collect();
        let roles: HashMap<_, _> = self
            .survey
            .homes
            .values()
            .flatten()
            .map(|source| (&source.path, source.role))
            .collect();
        let of_others = others
            .into_iter()
            .map(|(file, owner)| (file, format!("a case of {owner}")));
        let mut bystanders: Vec<_> = of_others.collect();
        for (_, scanned) in scope.scan.all() {
            let sources = scanned
                .folder
                .sources
                .iter()
                .map(|file| match roles.get(file) {
                    Some(Role::Helper) => (file, "a helper"),
                    Some(Role::Doubtful) => {
                        (file, "a brute force, a test or a part of another program")
                    }
                    _ => (file, "another source"),
                });
            let leftovers = scanned
                .folder
                .leftovers
                .iter()
                .map(|(file, _)| (file, "an ordinary file"));
            for (file, kind) in sources.chain(leftovers) {
                if !programs.contains(file) && !omitted.contains(file) && self.is_pointed_at(file) {
                    bystanders.push((file.clone(), kind.to_owned()));
                }
            }
        }
        bystanders
    }
}

pub fn nothing_found(scope: &Scope) -> String {
    let root = scope.roots.last().map_or(&scope.here, |root| &root.path);
    let folders = scope.scan.below(root).map(|(_, scanned)| &scanned.folder);
    let files = folders.flat_map(|folder| {
        folder
            .sources
            .iter()
            .chain(folder.leftovers.iter().map(|(file, _)| file))
    });
    let seen = phrase::listed(files.take(100).map(|file| paths::name(file)));
    format!(
        "no case in {}\n  seen: {}\n  looked for: {}\n  \
         Name solutions with -s or -c, and cases by their folder. \
         `casecheck import` makes cases of a statement's samples, and `casecheck init` writes Snake's.",
        paths::name(root),
        if seen.is_empty() { "no files" } else { &seen },
        corpus::looked_for(),
    )
}
