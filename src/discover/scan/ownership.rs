//! Says which sources a file belongs to, where no settings file does.
//!
//! This is pure. It goes by the sources and the described folders alone, so no case can change whose
//! another is. `docs/ownership.md` states the rules for users.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::regex;

use super::name::{MAIN_NAMES, Name};
use super::sources::{self, Source, SourceRole};
use crate::discover::pairing::{self, is_folder_of_cases};
use crate::problem::Rule;

#[derive(Default)]
pub struct Ownership {
    homes: HashMap<PathBuf, Home>,
    /// The folders that a settings file or a manifest describes.
    described: HashSet<PathBuf>,
    /// The folders of packages and of imported problems, each with the names that its title gives a source.
    whole_problems: HashMap<PathBuf, Vec<String>>,
    /// Each of those names, with the folder that holds the problem.
    titles: HashSet<(PathBuf, String)>,
    /// The solutions that read no input, and may only have written a case.
    reading_nothing: HashSet<PathBuf>,
    /// All the folders that are known to exist.
    folders: HashSet<PathBuf>,
    /// How many subfolders with a judge's label each folder has.
    labels: HashMap<PathBuf, usize>,
}

/// The solutions that count as lying in one folder.
struct Home {
    /// Each name with the sources of that name and of its variants: `A.cpp`, `A.py` and `A_dp.cpp`.
    families: BTreeMap<Name, Arc<[PathBuf]>>,
    all: Arc<[PathBuf]>,
    by_joined_name: HashMap<String, Name>,
    /// The families that are called `main`, or the like.
    mains: BTreeSet<Name>,
    /// Whether several sources are named like the problems of a contest.
    is_contest: bool,
    /// Whether some source is plainly a solution, by its name.
    has_solutions_name: bool,
    reads_input: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Owner {
    pub home: PathBuf,
    pub candidates: Arc<[PathBuf]>,
    /// Whether the candidates all solve one problem. Otherwise the rules do not say which is meant.
    pub is_settled: bool,
    pub rule: Rule,
}

/// What a file is to one source.
#[derive(Clone, Debug, PartialEq)]
pub enum Relation {
    Own(Rule),
    /// Nothing says that it is another's.
    Open,
    /// It is named after this source, as `greedy-1.in` may be only because it breaks `greedy.py`.
    NamedAfter(PathBuf),
    /// It belongs to this source, or to the problem in this folder.
    Of(PathBuf),
}

impl Relation {
    pub fn rule(&self) -> Option<Rule> {
        match self {
            Self::Own(rule) => Some(*rule),
            _ => None,
        }
    }

    /// Returns the source or the folder that the file belongs to instead.
    pub fn other(&self) -> Option<&PathBuf> {
        match self {
            Self::NamedAfter(other) | Self::Of(other) => Some(other),
            _ => None,
        }
    }
}

impl Home {
    fn new(folder: &Path, solutions: &[&Source]) -> Self {
        let names: BTreeSet<_> = solutions.iter().map(|source| &source.name).collect();
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for Source { name, path, .. } in solutions {
            let base = name.starts().find(|base| {
                names.contains(base) && (name.is_variant_of(base) || name.extends_main(base))
            });
            families
                .entry(base.unwrap_or_default())
                .or_default()
                .push(path.clone());
        }
        let labels = families.keys().filter(|name| name.is_label()).count();
        // Without a `main`, `sol1` and `sol2` may solve two problems.
        let has_main = families.keys().any(|name| name.is_main_of(folder));
        let is_numbered = |name: &Name| {
            MAIN_NAMES
                .iter()
                .any(|main| name.is_variant_of(&Name::of(main)))
        };
        let mains: BTreeSet<_> = families
            .keys()
            .filter(|name| name.is_main_of(folder) || (has_main && is_numbered(name)))
            .cloned()
            .collect();
        Self {
            all: solutions.iter().map(|source| source.path.clone()).collect(),
            by_joined_name: families
                .keys()
                .map(|name| (name.joined(), name.clone()))
                .collect(),
            is_contest: labels > 1,
            has_solutions_name: labels + mains.len() > 0,
            reads_input: solutions.iter().any(|source| source.reads_input),
            families: families
                .into_iter()
                .map(|(name, sources)| (name, sources.into()))
                .collect(),
            mains,
        }
    }

    /// Finds the families that a file or a folder is named after. `A/` is named after `A_title.py` too.
    fn namesakes(&self, name: &Name, is_folder: bool) -> BTreeSet<Name> {
        let mut starts = name.starts().rev();
        let longest =
            starts.find(|start| self.families.contains_key(start) && start.is_start_of(name));
        if longest.is_some() || !(is_folder && name.is_label()) {
            return longest.into_iter().collect();
        }
        let later = self.families.range(name..).map(|(later, _)| later);
        later
            .take_while(|later| name.is_start_of(later))
            .cloned()
            .collect()
    }

    fn is_one_problem<'a>(&self, mut families: impl ExactSizeIterator<Item = &'a Name>) -> bool {
        families.len() == 1 || families.all(|name| self.mains.contains(name))
    }
}

impl Ownership {
    pub fn add_folder(&mut self, folder: PathBuf) {
        let parent = folder.parent().filter(|_| has_label(&folder));
        let parent = parent.map(Path::to_owned);
        if self.folders.insert(folder)
            && let Some(parent) = parent
        {
            *self.labels.entry(parent).or_default() += 1;
        }
    }

    /// Whether a folder is one of several problems that have a judge's labels. Alone, `c` or `2024` may
    /// hold another try at the problem above it.
    fn is_one_of_several(&self, folder: &Path) -> bool {
        if !has_label(folder) {
            return false;
        }
        let parent = folder.parent().unwrap_or(folder);
        let name = Name::of_folder(folder);
        let is_other = |own: &Name| own.is_label() && !own.may_own(&name);
        let mut sources = self
            .homes
            .get(parent)
            .into_iter()
            .flat_map(|home| home.families.keys());
        self.labels.get(parent) > Some(&1) || sources.any(is_other)
    }

    pub fn add_sources(&mut self, folder: &Path, sources: &[Source]) {
        let solutions: Vec<_> = sources
            .iter()
            .filter(|source| source.role == SourceRole::Solution)
            .collect();
        let reading_nothing = solutions.iter().filter(|source| source.reads_nothing);
        self.reading_nothing
            .extend(reading_nothing.map(|source| source.path.clone()));
        if !solutions.is_empty() {
            self.homes
                .insert(folder.to_owned(), Home::new(folder, &solutions));
        }
    }

    /// `title` is that of an imported problem.
    pub fn add_description(&mut self, folder: &Path, title: Option<Name>, is_package: bool) {
        self.described.insert(folder.to_owned());
        if is_package || title.is_some() {
            let titles = title.as_ref().map(Name::as_titles).unwrap_or_default();
            let parent = folder.parent().unwrap_or(folder);
            self.titles.extend(
                titles
                    .iter()
                    .map(|title| (parent.to_owned(), title.clone())),
            );
            self.whole_problems.insert(folder.to_owned(), titles);
        }
    }

    pub fn is_solution(&self, source: &Path) -> bool {
        let home = self.homes.get(sources::home(source));
        home.is_some_and(|home| home.all.iter().any(|own| own == source))
    }

    pub fn has_sources_above(&self, folder: &Path) -> bool {
        folder
            .ancestors()
            .any(|above| self.homes.contains_key(above))
    }

    pub fn owner(&self, file: &Path) -> Option<Owner> {
        let mut homes = file
            .ancestors()
            .skip(1)
            .filter_map(|folder| self.homes.get_key_value(folder));
        let (inner_folder, inner_home) = homes.next()?;
        let inner = self.claim(inner_folder, inner_home, file)?;
        let Some((outer, outer_home)) = homes
            .next()
            .and_then(|(folder, home)| Some((self.claim(folder, home, file)?, home)))
        else {
            return Some(inner);
        };
        // A script among the cases may only have written their answers, so it must not hide the
        // source that they are kept for.
        let is_kept_for_outer = match outer.rule {
            _ if inner.rule == Rule::Named
                && is_in_other_contest(&inner.candidates[0], &outer.home) =>
            {
                false
            }
            Rule::Below => !outer_home.mains.is_empty() && !inner_home.has_solutions_name,
            _ => outer_home.has_solutions_name || inner_folder.parent() == Some(&outer.home),
        };
        if !is_kept_for_outer {
            return Some(inner);
        }
        let candidates = BTreeSet::from_iter(outer.candidates.iter().chain(&*inner.candidates));
        let is_settled = outer.is_settled
            && inner.is_settled
            && (candidates.len() == outer.candidates.len() || !inner_home.mains.is_empty());
        Some(Owner {
            candidates: candidates.into_iter().cloned().collect(),
            is_settled,
            ..outer
        })
    }

    /// Returns the sources at home in `folder` that the file is for.
    fn claim(&self, folder: &Path, home: &Home, file: &Path) -> Option<Owner> {
        let mut way: Vec<_> = file
            .ancestors()
            .take_while(|step| *step != folder)
            .collect();
        way.reverse();
        let owner = |candidates, is_settled, rule| Owner {
            home: folder.to_owned(),
            candidates,
            is_settled,
            rule,
        };
        let mut is_in_one_problem = false;
        for step in &way {
            let mut names = self.namesakes(home, step, *step != file);
            // In a folder with settings, `greedy-1.in` only says which wrong solution it was made for.
            names.retain(|name| name.is_label() || !is_in_one_problem);
            is_in_one_problem |= self.described.contains(*step);
            if names.is_empty() {
                continue;
            }
            // Outside a contest, `main` is a candidate for every case of its folder.
            names.extend(home.mains.iter().filter(|_| !home.is_contest).cloned());
            let sources = names
                .iter()
                .flat_map(|name| home.families[name].iter().cloned());
            return Some(owner(
                sources.collect(),
                home.is_one_problem(names.iter()),
                Rule::Named,
            ));
        }
        let (_, folders) = way.split_last()?;
        // Only `main` reaches into what may be the folder of a problem that has no source yet.
        let is_problem = |step: &&Path| {
            let holds_tests = || {
                !self.described.contains(*step)
                    && folders
                        .iter()
                        .any(|inner| inner.parent() == Some(step) && is_folder_of_cases(inner))
            };
            self.whole_problems.contains_key(*step)
                || (home.mains.is_empty() && (Name::of_folder(step).is_label() || holds_tests()))
        };
        let rule = if folders.first().is_none_or(|top| is_folder_of_cases(top)) {
            Rule::Beside
        } else if (home.has_solutions_name || home.reads_input) && !folders.iter().any(is_problem) {
            Rule::Below
        } else {
            return None;
        };
        Some(owner(
            home.all.clone(),
            home.is_one_problem(home.families.keys()),
            rule,
        ))
    }

    /// Of two imported problems with one letter, each goes to the source that has its title.
    fn namesakes(&self, home: &Home, step: &Path, is_folder: bool) -> BTreeSet<Name> {
        let name = Name::of_folder(step);
        let mut names = home.namesakes(&name, is_folder);
        // Even a small number is a name where a folder beside the source has just that name.
        let is_beside = |source: &PathBuf| step.parent() == Some(sources::home(source));
        let same = home
            .families
            .get(&name)
            .filter(|_| is_folder && home.families.len() > 1);
        names.extend(
            same.filter(|sources| sources.iter().any(is_beside))
                .map(|_| name),
        );
        if let Some((titles, parent)) = self.whole_problems.get(step).zip(step.parent()) {
            names.retain(|name| {
                !self.titles.contains(&(parent.to_owned(), name.joined()))
                    || *name == Name::of_folder(step)
            });
            names.extend(
                titles
                    .iter()
                    .flat_map(|title| home.by_joined_name.get(title))
                    .cloned(),
            );
        }
        names
    }

    /// A case that is left out wrongly may be the one that fails, so every doubt keeps it.
    pub fn relation(&self, source: &Path, file: &Path) -> Relation {
        let (name, home) = (Name::of_source(source), sources::home(source));
        // Where the cases lie in a folder that is not below the source, they may still have its name.
        let shared = file
            .ancestors()
            .find(|folder| home.starts_with(folder))
            .unwrap_or(home);
        let owner = self.owner(file).or_else(|| {
            let by_name = self.claim(shared, self.homes.get(home)?, file);
            by_name.filter(|owner| owner.rule == Rule::Named)
        });
        let other_problem = self.other_problem(source, shared, file).map(Relation::Of);
        let Some(Owner {
            home: owners_home,
            candidates,
            rule,
            ..
        }) = owner
        else {
            return other_problem.unwrap_or(Relation::Open);
        };
        let other = &candidates[0];
        let others_name = Name::of_source(other);
        if candidates.iter().any(|own| own == source) {
            return Relation::Own(rule);
        }
        let is_above = home.starts_with(&owners_home);
        let is_sure = || self.is_plain_home(&owners_home) || !owners_home.starts_with(home);
        match rule {
            Rule::Named if is_in_other_contest(source, &owners_home) => Relation::Of(other.clone()),
            Rule::Named if is_above && others_name.is_start_of(&name) => Relation::Own(rule),
            Rule::Named if is_above && !(others_name.is_label() && name.is_label()) => {
                Relation::NamedAfter(other.clone())
            }
            Rule::Named => Relation::Of(other.clone()),
            _ if !is_above && is_sure() => Relation::Of(other.clone()),
            _ => other_problem.unwrap_or(Relation::Open),
        }
    }

    /// Lists the folders above a source whose problem it may solve too, as `python/A.py` may that of `A.cpp`.
    pub fn problems_above<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = &'a Path> {
        let is_apart = |step: &Path| {
            self.is_one_of_several(step)
                || pairing::is_ordinary_folder(step)
                || pairing::is_library(step)
        };
        let steps = || source.path.ancestors().skip(1);
        let reached = steps()
            .take_while(move |step| !is_apart(step))
            .filter_map(Path::parent);
        let is_alike = move |folder: &Path, home: &Home| {
            let mut way = steps().take_while(|step| *step != folder);
            let is_offered =
                source.name.is_main_of(folder) || way.any(sources::is_folder_of_solutions);
            home.families.contains_key(&source.name)
                || (is_offered && home.is_one_problem(home.families.keys()))
        };
        reached.filter(move |folder| {
            source.role == SourceRole::Solution
                && !is_in_other_contest(&source.path, folder)
                && self
                    .homes
                    .get(*folder)
                    .is_some_and(|home| is_alike(folder, home))
        })
    }

    /// Finds the folder of a solution that a case may be for, though it belongs to another source: the
    /// jury's solution, or the script that wrote it. Returns that folder, and the other source.
    pub fn doubt<'a>(
        &self,
        file: &'a Path,
        has_input: impl Fn() -> bool,
    ) -> Option<(&'a Path, PathBuf)> {
        let Owner {
            home,
            candidates,
            rule,
            ..
        } = self.owner(file)?;
        let (source, name) = (&candidates[0], Name::of_source(&candidates[0]));
        let is_script = !name.is_label()
            && candidates
                .iter()
                .all(|own| self.reading_nothing.contains(own))
            && has_input();
        let is_named = rule == Rule::Named || name.joined() == Name::of_folder(&home).joined();
        if is_named && !is_script {
            return None;
        }
        let steps = file.ancestors().skip_while(|step| *step != home);
        for step in steps {
            let is_rival = |own: &Home| match step == home {
                true => is_script && rule == Rule::Named && own.reads_input,
                false => {
                    own.is_one_problem(own.families.keys())
                        && (own.has_solutions_name || own.reads_input)
                        && !own.all.contains(source)
                }
            };
            if self.homes.get(step).is_some_and(is_rival) {
                return Some((step, source.clone()));
            }
            if self.is_one_of_several(step) || self.described.contains(step) {
                break;
            }
        }
        None
    }

    /// Whether names show that the sources at home in a folder are solutions.
    pub(super) fn is_plain_home(&self, folder: &Path) -> bool {
        self.homes
            .get(folder)
            .is_some_and(|home| home.has_solutions_name)
            || Name::of_folder(folder).is_label()
    }

    /// Finds the folder of another problem on the way from `shared`, which holds the source too, to a file.
    fn other_problem(&self, source: &Path, shared: &Path, file: &Path) -> Option<PathBuf> {
        let folders = || {
            file.ancestors()
                .skip(1)
                .take_while(|step| *step != shared && step.starts_with(shared))
        };
        let top = folders().last()?;
        let is_below_source = shared == sources::home(source);
        let is_whole = |step: &&Path| {
            self.whole_problems.contains_key(*step)
                || (!is_below_source && self.described.contains(*step))
        };
        if let Some(whole) = folders().find(is_whole) {
            return Some(whole.to_owned());
        }
        // A problem that has no source yet is known by its similarity to the source's own folder.
        let leading = source
            .ancestors()
            .skip(1)
            .find(|step| step.parent() == Some(shared) && !is_below_source);
        let own = leading
            .map(Path::to_owned)
            .or_else(|| self.folder_named_after(source))?;
        let has_like_subfolder = folders().any(|step| {
            step != top
                && is_folder_of_cases(step)
                && step.file_name().is_some_and(|name| {
                    self.folders.contains(&own.join(name))
                        || self.folders.contains(&sources::home(source).join(name))
                            && !is_below_source
                })
        });
        let is_alike = (Name::of_folder(&own).is_label() && Name::of_folder(top).is_label())
            || (self.described.contains(&own) && self.described.contains(top))
            || has_like_subfolder;
        let [own_name, name] = [&own, top].map(Name::of_folder);
        let is_namesake = name.contains(&own_name) || own_name.contains(&name);
        (is_alike && !is_namesake && !is_folder_of_cases(top)).then(|| top.to_owned())
    }

    /// Finds the folder beside a source that has its name, or the label that starts it: `A` for `A_slow.py`.
    pub fn folder_named_after(&self, source: &Path) -> Option<PathBuf> {
        let stem = source.file_stem()?.to_str()?;
        let ends = stem
            .rmatch_indices(['_', '-', '.', ' '])
            .map(|(end, _)| &stem[..end]);
        let names = [stem]
            .into_iter()
            .chain(ends.filter(|start| Name::of(start).is_label()));
        let spellings =
            names.flat_map(|name| [name.to_owned(), name.to_uppercase(), name.to_lowercase()]);
        let mut folders = spellings.map(|name| sources::home(source).join(name));
        folders.find(|folder| self.folders.contains(folder))
    }
}

fn has_label(folder: &Path) -> bool {
    Name::of_folder(folder).is_label() && !sources::is_folder_of_solutions(folder)
}

/// Whether a source with a judge's letter lies in a contest's folder below `top`, as `round900/A.py` does.
fn is_in_other_contest(source: &Path, top: &Path) -> bool {
    let way = sources::home(source)
        .strip_prefix(top)
        .unwrap_or(Path::new(""));
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    regex!(r"^[A-Za-z]\d?(?:[_. -]|$)").is_match(&stem)
        && regex!(r"(?i)round|contest|\d{3}").is_match(&way.to_string_lossy())
}
