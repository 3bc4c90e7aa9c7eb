//! Turns a group of cases and their layers of settings into a `Problem`.

use std::collections::HashMap;

use anyhow::Result;
use rayon::slice::ParallelSliceMut;

use super::gather::{CaseGroup, ProblemKey};
use super::layers::Layers;
use super::package_cases;
use super::request::Request;
use super::scope::Scope;
use super::{roles, solutions, unused};
use crate::base::content::Form;
use crate::base::files::paths;
use crate::discover::conventions;
use crate::discover::package::Package;
use crate::exec::toolchain::{Boundary, Languages, Toolchain};
use crate::model::config::{Allowed, FileName, Settings};
use crate::model::corpus::{self, Case, CaseRules};
use crate::model::note::Notes;
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::{Award, Points, Scheme};
use crate::problem::{
    Allowances, NewCases, PackageJudging, Passes, Problem, Roles, Rules, Streams,
};

pub struct Resolver<'a> {
    pub scope: &'a Scope,
    pub flags: &'a Settings,
    pub request: &'a Request,
    pub notes: &'a Notes,
}

impl Resolver<'_> {
    pub fn resolve(&self, key: &ProblemKey, group: CaseGroup) -> Result<Problem> {
        let Self {
            scope,
            flags,
            request,
            notes,
        } = *self;
        let mut layers =
            Layers::read(&paths::name(&key.folder), &key.files, flags, &scope.locator)?;
        let rule = group.rule;
        let group = match &layers.package {
            Some(package) => {
                package_cases::find(scope, key, &request.filter, package, group.omissions)
            }
            None => group,
        };
        let mut problem = self.problem(key, &mut layers, group)?;
        let is_skipped = request
            .filter
            .skipped
            .matches(&format!("{}/*", problem.name));
        // A problem with no selected case runs no program, so it may lack them.
        if problem.selected.is_empty() && (is_skipped || !problem.cases.is_empty()) {
            problem.omissions.retain(|_| !is_skipped);
        } else if let Some(refusal) = &problem.refusal {
            problem
                .omissions
                .retain(|_| refusal.reason != Reason::UnreadFormat);
            problem.omissions.push(refusal.clone());
        } else {
            if problem.cases.is_empty() && problem.errors.is_empty() {
                let omission = Omission::new(
                    Reason::NoData,
                    &key.folder,
                    "has no case to judge here",
                    "add some",
                );
                problem.omissions.push(omission);
            }
            roles::fill(&mut problem, &layers, flags, &key.files)?;
            solutions::fill(&mut problem, key, rule, &layers, flags, scope)?;
            unused::account_for(&mut problem, &key.files, &layers, flags, scope);
            unused::note(&problem, &layers, flags, notes);
        }
        let is_package = problem.package_root.is_some();
        let folder = problem.package_root.as_ref().unwrap_or(&problem.folder);
        let has_programs = is_package || !problem.programs().is_empty();
        let boundary = Boundary::new(
            &layers.merged,
            folder,
            is_package,
            has_programs.then_some(&problem.cases[..]),
            scope.case_folders.clone(),
            notes,
        )?;
        problem.toolchain.boundary = boundary.into();
        Allowed::apply(&problem.allowed, &mut problem.omissions);
        Ok(problem)
    }

    /// Makes a problem that has no roles and no solutions yet.
    fn problem(&self, key: &ProblemKey, layers: &mut Layers, group: CaseGroup) -> Result<Problem> {
        let (scope, flags, request) = (self.scope, self.flags, self.request);
        let mut cases = group.cases;
        corpus::make_ids_unique(&mut cases);
        cases.par_sort_unstable_by(|left, right| corpus::natural(&left.id, &right.id));
        let is_pointed_at = |case: &Case| {
            layers.package.is_none() || package_cases::is_pointed_at(scope, key, &case.input.path())
        };
        let is_selected = |&index: &usize| {
            is_pointed_at(&cases[index]) && request.filter.admits(&cases[index].id)
        };
        let selected: Vec<_> = (0..cases.len()).filter(is_selected).collect();
        let whole = layers
            .package
            .as_mut()
            .filter(|package| scope.reaches(&package.tests.folder));
        let probes = whole
            .map(|package| std::mem::take(&mut package.probes))
            .unwrap_or_default();
        let rules = rules(
            layers,
            &cases,
            &selected,
            probes.iter().map(|probe| &probe.case),
        )?;
        let scheme = scheme(layers, &cases, &selected, &rules)?;
        let mut toolchain = toolchain(layers)?;
        let judging = judging(layers);
        // A checker with several passes leaves files for the next, so it cannot be run a second time.
        toolchain.starts_helpers_cold = request.is_cold || judging.passes != Passes::One;

        let settings = &layers.merged;
        let package = layers.package.as_ref();
        let file_name = |name: &Option<FileName>| name.as_ref().map(|name| name.0.clone());
        let mut helpers: Vec<_> = settings.helpers().map(|(_, path)| path.clone()).collect();
        helpers.extend(
            judging
                .further_checkers
                .iter()
                .chain(&judging.group_grader)
                .chain(&toolchain.package_rules.included)
                .cloned(),
        );
        let found = NewCases {
            folder: key.folder.join("found"),
            answer_extension: "out",
        };
        Ok(Problem {
            name: paths::name(&key.folder).into(),
            folder: key.folder.clone(),
            package_root: package.map(|package| package.root().to_owned()),
            provenance: layers.provenance.clone(),
            kind: roles::kind(layers, &cases),
            unnamed_checker: conventions::unnamed_checker(settings, &key.folder, &cases),
            cases,
            selected,
            scope: paths::name(match &scope.roots[..] {
                [only] if only.path.starts_with(&key.folder) => &only.path,
                _ => &key.folder,
            }),
            new_cases: package.map_or(found, |package| package.tests.new_cases.clone()),
            rules,
            scheme: scheme.filter(|_| settings.score.is_none()),
            objective: settings.score,
            limits: settings.limits(),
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
                gives_input_once: judging.gives_input_once,
                limits_errors: judging.limits_errors,
            },
            judging,
            checker: settings.checker.clone(),
            interactor: settings.interactor.clone(),
            protocol: settings.protocol,
            roles: Roles::default(),
            generator_arguments: settings.generator_arguments.clone(),
            validator_arguments: settings.validator_arguments.clone(),
            solutions: Vec::new(),
            submissions: Vec::new(),
            accepted: Vec::new(),
            helpers,
            toolchain,
            profile: request.profile,
            probes,
            unknown_keys: package.map_or_else(Vec::new, |package| package.unknown_keys.clone()),
            refusal: refusal(key, layers),
            omissions: group.omissions,
            errors: group.errors,
            allowed: layers.allowed.clone(),
        })
    }
}

/// Returns why no solution can be judged on the problem, such as an unread format.
fn refusal(key: &ProblemKey, layers: &Layers) -> Option<Omission> {
    let (merged, package) = (&layers.merged, &layers.package);
    let is_plain = merged.problem.is_some() || merged.checker.is_some();
    let unread = key
        .files
        .manifest
        .as_ref()
        .and_then(|manifest| manifest.unread.clone());
    let lacks_interactor =
        (merged.interactive == Some(true) && merged.interactor.is_none()).then(|| {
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
        .filter(|_| !is_plain)
        .or_else(|| package.as_ref()?.refusal.clone())
        .or(lacks_interactor)
}

/// A fault in the scores does not stop a run of only some of the cases.
fn scheme(
    layers: &mut Layers,
    cases: &[Case],
    selected: &[usize],
    rules: &Rules,
) -> Result<Option<Scheme>> {
    let mut scheme = match layers
        .package
        .as_mut()
        .map(|package| package.tests.conventions.scheme(cases))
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
    Ok(scheme)
}

/// A checker that the user names replaces all those of a package.
fn judging(layers: &Layers) -> PackageJudging {
    let Some(package) = &layers.package else {
        return PackageJudging::default();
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
            .map(|package| package.package_rules.clone())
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
        points: layers
            .merged
            .score
            .map(|_| Points::new(0.0, Award::Demanded))
            .or(rules.points),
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
