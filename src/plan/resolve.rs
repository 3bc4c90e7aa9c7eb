//! Turns a group of cases and their layers of settings into a `Problem`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::slice::ParallelSliceMut;

use super::gather::{Choice, Group, Key};
use super::layers::Layers;
use super::problem::{Allowances, Kind, Origin, Problem, Rules, Solution, Solver, Streams};
use super::provenance::Provenance;
use super::request::Request;
use super::scope::Scope;
use super::solutions::{self, Solutions};
use super::{parts, roles, unused};
use crate::config::{Allowed, Bound, FileName, Settings};
use crate::content::Form;
use crate::corpus::{self, Case, CaseRules};
use crate::files::paths;
use crate::limits::Limits;
use crate::note::{Note, Notes};
use crate::omission::{Concern, Omission, Reason};
use crate::package::{Judging, NewCases, Package, Passes, Submission};
use crate::scan::Rule;
use crate::text::{phrase, shell};
use crate::toolchain::{Languages, Toolchain};

pub struct Resolver<'a> {
    pub scope: &'a Scope,
    pub flags: &'a Settings,
    pub request: &'a Request,
    pub notes: &'a Notes,
}

impl Resolver<'_> {
    pub fn resolve(&self, key: &Key, mut group: Group) -> Result<Problem> {
        let Self {
            scope,
            flags,
            request,
            notes,
        } = *self;
        let name = paths::name(&key.folder);
        let mut layers = Layers::read(&name, &key.files, flags, &scope.locator)?;
        let mut omissions = Vec::new();
        let mut errors = Vec::new();
        let mut cases = std::mem::take(&mut group.cases);
        match &layers.package {
            Some(package) => {
                cases = self.cases_of(key, package, group.unused, &mut omissions, &mut errors)
            }
            None => omissions.extend(group.unused.into_iter().map(|(_, omission)| omission)),
        }
        corpus::make_ids_unique(&mut cases);
        cases.par_sort_unstable_by(|left, right| corpus::natural(&left.id, &right.id));
        let is_pointed_at =
            |case: &Case| layers.package.is_none() || self.reaches(key, &case.input.path());
        let is_selected = |&index: &usize| {
            is_pointed_at(&cases[index]) && request.filter.admits(&cases[index].id)
        };
        let selected: Vec<_> = (0..cases.len()).filter(is_selected).collect();
        if cases.is_empty() && errors.is_empty() {
            omissions.push(Omission::new(
                Reason::NoData,
                &key.folder,
                "has no case to judge here",
                "add some",
            ));
        }

        let is_whole = layers.package.as_ref().is_some_and(|package| {
            scope
                .roots
                .iter()
                .any(|root| root.reaches(&package.tests.folder))
        });
        let probes = layers
            .package
            .as_mut()
            .filter(|_| is_whole)
            .map(|package| std::mem::take(&mut package.probes))
            .unwrap_or_default();
        let rules = rules(
            &mut layers,
            &cases,
            &selected,
            probes.iter().map(|probe| &probe.case),
        )?;
        let mut scheme = match layers
            .package
            .as_mut()
            .map(|package| package.tests.conventions.scheme(&cases))
        {
            Some(Err(error)) if selected.len() == cases.len() => return Err(error),
            scheme => scheme.and_then(Result::ok).flatten(),
        };
        if let Some(scheme) = scheme.as_mut().filter(|scheme| scheme.is_scored) {
            let unjudged = (0..cases.len()).filter(|index| selected.binary_search(index).is_err());
            let best = |index: usize| {
                Some((
                    cases[index].id.clone(),
                    rules.of(&cases[index]).points?.best(),
                ))
            };
            scheme.unjudged = unjudged.filter_map(best).collect();
        }
        let mut toolchain = toolchain(&layers)?;
        let judging = judging(&layers);
        // A checker with several passes leaves files for the next, so it cannot be run a second time.
        toolchain.starts_helpers_cold = request.is_cold || judging.passes != Passes::One;

        let refusal = self.refusal(key, &layers);
        if let Some(package) = &layers.package {
            let matters = |omission: &&Omission| {
                omission.concern != Concern::Solutions || !flags.names_solutions()
            };
            omissions.extend(package.omissions.0.iter().filter(matters).cloned());
        }
        let kind = roles::kind(&layers, &cases);
        let origin = match (&flags.input_format, &key.files.own_settings) {
            (None, Some(file)) => format!("input-format in {}", paths::name(file)),
            _ => "--input-format".to_owned(),
        };
        let roles = roles::fill(&layers, &kind, &toolchain, origin, &mut omissions)?;
        let settings = &layers.merged;
        let package = layers.package.as_ref();
        let submissions = package.map_or(&[][..], |package| &package.submissions);
        let file_name = |name: &Option<FileName>| name.as_ref().map(|name| name.0.clone());
        let mut helpers: Vec<_> = settings.helpers().map(|(_, path)| path.clone()).collect();
        helpers.extend(
            judging
                .further_checkers
                .iter()
                .chain(&toolchain.customs.included)
                .cloned(),
        );
        let mut problem = Problem {
            name: name.as_str().into(),
            folder: key.folder.clone(),
            package_root: package
                .and_then(|package| package.manifest.parent())
                .map(Into::into),
            provenance: layers.provenance.clone(),
            kind,
            unnamed_checker: unused::checker(settings, &key.folder, &cases),
            cases,
            selected,
            scope: match &scope.roots[..] {
                [only] if only.path.starts_with(&key.folder) => paths::name(&only.path),
                _ => name,
            },
            new_cases: package.map_or_else(
                || NewCases {
                    folder: key.folder.join("found"),
                    answer_extension: "out",
                },
                |package| package.tests.new_cases.clone(),
            ),
            rules,
            scheme,
            limits: Limits {
                time: settings
                    .time_limit
                    .map_or(Limits::DEFAULT.time, |time| time.0),
                memory: settings
                    .memory_limit
                    .map_or(Limits::DEFAULT.memory, |size| size.0),
                output: settings
                    .output_limit
                    .map_or(Limits::DEFAULT.output, |size| size.0),
            },
            derivation: package
                .and_then(|package| package.derivation)
                .filter(|_| settings.time_limit.is_none()),
            timed: Vec::new(),
            allowances: Allowances {
                for_slow_languages: settings.allowances.unwrap_or(false),
                is_time_exact: flags.time_limit.is_some(),
                is_memory_exact: flags.memory_limit.is_some(),
            },
            streams: Streams {
                form: if settings.raw_input == Some(true) {
                    Form::Raw
                } else {
                    Form::Plain
                },
                input_file: file_name(&settings.input_file),
                output_file: file_name(&settings.output_file),
                limits_errors: judging.limits_errors,
            },
            judging,
            checker: settings.checker.clone(),
            interactor: settings.interactor.clone(),
            protocol: settings.protocol,
            roles,
            bounds: None,
            generator_arguments: settings.generator_arguments.clone(),
            solutions: Vec::new(),
            accepted: submissions
                .iter()
                .filter(|own| own.expectation.must_pass())
                .map(|own| own.path.clone())
                .collect(),
            helpers,
            toolchain,
            profile: request.profile,
            probes,
            unknown_keys: package.map_or_else(Vec::new, |package| package.unknown_keys.clone()),
            refusal,
            omissions,
            errors,
            allowed: layers.allowed.clone(),
        };
        // A problem whose cases are all left out by the user runs no program, so it may lack them.
        let is_skipped = request
            .filter
            .skipped
            .matches(&format!("{}/*", problem.name));
        if problem.selected.is_empty() && (!problem.cases.is_empty() || is_skipped) {
            let has_cases = problem
                .cases
                .iter()
                .any(|case| self.reaches(key, &case.input.path()));
            problem
                .omissions
                .retain(|omission| omission.reason == Reason::NoData && !has_cases && !is_skipped);
            return Ok(problem);
        }
        match problem.refusal.clone() {
            Some(refusal) => problem
                .omissions
                .retain_mut(|_| refusal.concern != Concern::Everything),
            None => {
                self.add_solutions(&mut problem, key, group.rule, &layers)?;
                add_timed(&mut problem, submissions)?;
                problem.omissions.extend(unused::settings(
                    &key.files,
                    &layers,
                    flags,
                    &scope.locator,
                ));
            }
        }
        problem.omissions.extend(problem.refusal.clone());
        Allowed::apply(&problem.allowed, &mut problem.omissions);
        notes.add_all(package.map_or(&[], |package| &package.notes));
        note_wide_tolerance(settings, notes);
        unused::note_settings(&problem, settings, flags, notes);
        Ok(problem)
    }

    /// Whether the user points at this file of a package, and no nearer settings make it another problem's.
    fn reaches(&self, key: &Key, file: &Path) -> bool {
        let is_own = || self.scope.files_for(file.parent().unwrap_or(file)) == key.files;
        self.scope.roots.iter().any(|root| root.reaches(file)) && is_own()
    }

    /// Returns all the cases of a package, whichever of them are pointed at.
    fn cases_of(
        &self,
        key: &Key,
        package: &Package,
        unused: Vec<(std::path::PathBuf, Omission)>,
        omissions: &mut Vec<Omission>,
        errors: &mut Vec<String>,
    ) -> Vec<Case> {
        let tests = &package.tests;
        let probes = package.probes.iter().map(|probe| &probe.case);
        let listed: HashSet<_> = tests
            .listed
            .iter()
            .chain(probes)
            .flat_map(|case| [case.input.path(), case.answer.path()])
            .collect();
        let is_wanted =
            |file: &Path| self.reaches(key, file) && self.request.filter.admits(&paths::name(file));
        let mut cases = tests.listed.clone();
        let root = package.manifest.parent().unwrap_or(&key.folder);
        for case in self.scope.scan.cases_below(root) {
            let input = case.input.path();
            let is_nested =
                || self.scope.files_for(case.input.folder()).manifest != key.files.manifest;
            if listed.contains(&input) || is_nested() {
                continue;
            }
            if tests.conventions.holds(&input) {
                cases.push(case.clone());
                cases
                    .last_mut()
                    .into_iter()
                    .for_each(|case| case.expect_answer_in(tests.new_cases.answer_extension));
            } else if is_wanted(&input) && (case.has_answer || input.starts_with(&tests.folder)) {
                omissions.extend(tests.conventions.leaves_out(&input));
            }
        }
        // A sample of an interactive problem may have an answer and no input.
        let counts = |file: &Path| {
            tests.conventions.holds(file)
                && !listed.contains(file)
                && !file.with_extension("interaction").exists()
        };
        omissions.extend(
            unused
                .into_iter()
                .filter(|(file, _)| counts(file) && is_wanted(file))
                .map(|(_, omission)| omission),
        );
        let empty = tests
            .empty
            .iter()
            .filter(|(folder, _)| is_wanted(&folder.join("*")));
        omissions.extend(empty.map(|(_, omission)| omission.clone()));
        let absent: Vec<_> = tests
            .absent
            .inputs
            .iter()
            .filter(|input| self.reaches(key, input))
            .map(|input| paths::name(input))
            .collect();
        if !absent.is_empty() {
            let listing = paths::name(&tests.absent.listed_in);
            errors.push(format!(
                "{listing} lists tests that are missing: {}; {}",
                phrase::listed(absent),
                tests.absent.remedy
            ));
        }
        cases
    }

    /// Says why the problem cannot be judged as what it is.
    fn refusal(
        &self,
        key: &Key,
        Layers {
            merged, package, ..
        }: &Layers,
    ) -> Option<Omission> {
        let is_plain = merged.problem.is_some() || merged.checker.is_some();
        let unread = key
            .files
            .manifest
            .as_ref()
            .and_then(|manifest| manifest.unread.clone())
            .filter(|_| !is_plain);
        let lacks_interactor = (merged.interactive == Some(true) && merged.interactor.is_none())
            .then(|| {
                let fault = "is an interactive problem, and has no interactor";
                Omission::new(
                    Reason::NoInteractor,
                    &key.folder,
                    fault,
                    "name one with --interactor",
                )
                .concerning(Concern::Verdicts)
            });
        unread
            .or_else(|| package.as_ref()?.refusal.clone())
            .or(lacks_interactor)
    }

    fn add_solutions(
        &self,
        problem: &mut Problem,
        key: &Key,
        rule: Option<Rule>,
        layers: &Layers,
    ) -> Result<()> {
        let package = layers.package.as_ref();
        let mut solutions = Solutions {
            toolchain: &problem.toolchain,
            submissions: package.map_or(&[], |package| &package.submissions),
            list: Vec::new(),
            omissions: Vec::new(),
        };
        let mut add_from =
            |solutions: &mut Solutions, file: &Path, is_inherited: bool| -> Result<()> {
                let own = &self.scope.locator.read(file)?.own;
                let named = Settings {
                    solution: own.solution.clone(),
                    command: own.command.clone(),
                    ..Settings::default()
                };
                problem
                    .provenance
                    .extend(is_inherited.then(|| Provenance::of(file, &named)));
                match named.names_solutions() {
                    true => {
                        solutions.add_named(&named, file.parent().unwrap_or(file), Origin::Settings)
                    }
                    false => Ok(()),
                }
            };
        match &key.choice {
            Choice::Among(sources) => {
                let origin = Origin::Flags(rule);
                solutions.list.extend(
                    sources
                        .iter()
                        .map(|path| Solution::new(Solver::File(path.clone()), origin)),
                );
            }
            Choice::Stated if self.flags.names_solutions() => {
                solutions.add_named(self.flags, &self.scope.here, Origin::Flags(None))?
            }
            Choice::Stated => {
                solutions.add_submissions();
                key.files
                    .own_settings
                    .iter()
                    .try_for_each(|file| add_from(&mut solutions, file, false))?;
            }
            Choice::Inherited(file) => add_from(&mut solutions, file, true)?,
            Choice::Found {
                candidates,
                is_settled: true,
            } => {
                let origin = Origin::Found(rule.unwrap_or(Rule::Beside));
                candidates
                    .iter()
                    .for_each(|path| solutions.offer(path, origin, None));
            }
            Choice::Found { candidates, .. } => solutions
                .omissions
                .push(solutions::unclear(&problem.cases, candidates)),
        }
        let (list, omissions) = solutions.finish(package.map_or(&[], |package| &package.languages));
        let is_open = list.is_empty() && omissions.is_empty() && !problem.cases.is_empty();
        problem.solutions = list;
        problem.omissions.extend(omissions);
        if is_open {
            self.add_stand_in(problem, key);
        }
        let is_of_package = |solution: &Solution| solution.origin == Origin::Package;
        let must_pass = |solution: &Solution| {
            solution
                .expectation
                .as_ref()
                .is_none_or(|expected| expected.must_pass())
        };
        if problem.solutions.iter().any(is_of_package) && !problem.solutions.iter().any(must_pass) {
            let message = format!(
                "{}: none of these submissions must pass every case, so nothing shows that \
                 the problem can be solved",
                problem.name
            );
            self.notes.add(Note::new("none-must-pass", message));
        }
        for expectation in problem
            .solutions
            .iter_mut()
            .flat_map(|solution| &mut solution.expectation)
        {
            for pattern in parts::place(
                expectation,
                &problem.cases,
                &problem.rules,
                problem.scheme.as_ref(),
            )? {
                let fault = format!("has a rule for `{pattern}`, which matches no case or group");
                let omission = Omission::new(
                    Reason::SelectsNothing,
                    &key.folder,
                    fault,
                    "correct the pattern",
                );
                problem
                    .omissions
                    .push(omission.concerning(Concern::Solutions));
            }
        }
        Ok(())
    }

    /// Where there is no source at all, the built-in solver or the reference is judged.
    fn add_stand_in(&self, problem: &mut Problem, key: &Key) {
        let stand_in = match problem.kind {
            Kind::Snake => Some(Solver::Builtin(Arc::new(crate::snake::Snake))),
            _ => problem.roles.reference.clone(),
        };
        if let Some(solver) = stand_in {
            return problem
                .solutions
                .push(Solution::new(solver, Origin::StandIn));
        }
        let folders = problem.selected_cases().map(|case| case.input.folder());
        let folders: BTreeSet<_> = folders
            .map(|folder| {
                if key.files.describe_problem() {
                    &key.folder
                } else {
                    folder
                }
            })
            .collect();
        let lack = |folder: &Path| {
            let remedy = format!(
                "name a source, as in `casecheck {} main.cpp`, use -s or -c",
                shell::quote(&paths::name(folder))
            );
            let mut omission = Omission::new(
                Reason::NoSolution,
                folder,
                "holds cases, but no solution to judge",
                &remedy,
            );
            omission.message += problem.kind.fault_as_game();
            omission.concerning(Concern::Solutions)
        };
        let omissions: Vec<_> = folders.into_iter().map(lack).collect();
        problem.omissions.extend(omissions);
    }
}

/// A derived time limit comes from the package's own submissions, whichever solutions are judged.
fn add_timed(problem: &mut Problem, submissions: &[Submission]) -> Result<()> {
    let is_timed = |own: &Submission| {
        own.sets_time_limit
            || own
                .expectation
                .parts
                .iter()
                .any(|part| part.sets_time_limit)
    };
    if problem.derivation.is_none() {
        return Ok(());
    }
    for own in solutions::usable(submissions, &problem.toolchain, is_timed) {
        let mut expectation = own.expectation.clone();
        parts::place(
            &mut expectation,
            &problem.cases,
            &problem.rules,
            problem.scheme.as_ref(),
        )?;
        let solution = Solution::new(Solver::File(own.path.clone()), Origin::Package);
        problem.timed.push(Solution {
            expectation: Some(expectation),
            sets_time_limit: own.sets_time_limit,
            ..solution
        });
    }
    if problem.timed.is_empty() && submissions.iter().any(is_timed) {
        let fault = "states no time limit, and none of the submissions that it follows from can be built here";
        let omission = Omission::new(
            Reason::NotInstalled,
            &problem.folder,
            fault,
            "give one with -t",
        );
        problem
            .omissions
            .push(omission.concerning(Concern::Verdicts));
    }
    Ok(())
}

fn note_wide_tolerance(settings: &Settings, notes: &Notes) {
    let bounds = [settings.abs_tolerance, settings.rel_tolerance];
    for Bound(bound) in bounds.into_iter().flatten().filter(|bound| bound.0 >= 1.0) {
        let message = format!("a tolerance of {bound} lets numbers pass that are far off");
        notes.add(
            Note::new("wide-tolerance", message)
                .with_help("was a minus sign left out, as in 1e-6?"),
        );
    }
}

/// A checker that the user names replaces all those of a package.
fn judging(layers: &Layers) -> Judging {
    let Some(package) = &layers.package else {
        return Judging::default();
    };
    let mut judging = package.judging.clone();
    if layers.merged.checker != package.settings.checker {
        judging.further_checkers.clear();
    }
    judging
}

fn toolchain(layers: &Layers) -> Result<Toolchain> {
    let settings = &layers.merged;
    let flags = settings.flags.iter().flat_map(|words| words.0.clone());
    Toolchain::new(
        Languages::new(&settings.language)?,
        flags.collect(),
        settings.grader.clone().unwrap_or_default(),
        layers
            .package
            .as_ref()
            .map(|package| package.customs.clone())
            .unwrap_or_default(),
    )
}

/// A package's own way of comparing lies below what the user says about comparing.
fn rules<'c>(
    layers: &mut Layers,
    cases: &'c [Case],
    selected: &[usize],
    probes: impl Iterator<Item = &'c Case>,
) -> Result<Rules> {
    let with_settings = |rules: CaseRules| CaseRules {
        comparison: layers.merged.comparison(rules.comparison),
        ..rules
    };
    let mut by_case = HashMap::new();
    let mut general = CaseRules::default();
    if let Some(Package { tests, .. }) = &mut layers.package {
        for (index, case) in cases.iter().chain(probes).enumerate() {
            // A fault in one group does not stop a run of another.
            let rules = match tests.conventions.rules(&case.input.path()) {
                Err(error) if selected.binary_search(&index).is_ok() => return Err(error),
                rules => rules.unwrap_or_default(),
            };
            by_case.insert(case.id.clone(), with_settings(rules));
        }
        // An input that is no case yet gets the rules that it would have once saved.
        general = tests
            .conventions
            .rules(&tests.new_cases.folder.join("new.in"))
            .unwrap_or_default();
    }
    Ok(Rules {
        by_case,
        general: with_settings(general),
    })
}
