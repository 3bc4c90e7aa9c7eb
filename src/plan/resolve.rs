//! Turns a problem's layers of settings and its cases into a `Problem`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use rayon::slice::ParallelSliceMut;

use super::casting::{Cast, Casting};
use super::gather::Found;
use super::layers::Layers;
use super::problem::{Allowances, Problem, Rules, Streams};
use super::request::{Purpose, Request};
use super::{locator, parts, unused};
use crate::config::{Bound, FileName, Settings};
use crate::content::Form;
use crate::corpus::{self, Case, CaseRules};
use crate::expectation::Part;
use crate::files::paths;
use crate::limits::Limits;
use crate::note::{Note, Notes};
use crate::package::{Judging, NewCases, Package, Passes, UnknownKey};
use crate::toolchain::{Languages, Toolchain};

pub fn resolve(
    mut layers: Layers,
    found: Found,
    request: &Request,
    notes: &Notes,
) -> Result<Problem> {
    let Found {
        mut cases,
        scopes,
        own_folder,
        full_folders,
        ..
    } = found;
    cases.par_sort_unstable_by(|left, right| corpus::natural(&left.id, &right.id));
    let selected: Vec<_> = (0..cases.len())
        .filter(|&index| request.filter.admits(&cases[index].id))
        .collect();
    // In a package, some case that is left out may be the one that catches a submission.
    let is_whole = |package: &Package| {
        scopes
            .iter()
            .any(|scope| package.tests.folder.starts_with(scope))
    };
    let is_partial = layers
        .package
        .as_ref()
        .is_some_and(|package| !is_whole(package));
    let mut scheme = None;
    let mut probes = Vec::new();
    if let Some(package) = &mut layers.package {
        match request.purpose {
            Purpose::Judge | Purpose::Bless if !is_partial => {
                scheme = package.tests.conventions.scheme(&cases)?
            }
            Purpose::Validate if !is_partial => probes = std::mem::take(&mut package.probes),
            _ => {}
        }
    }
    let tried = probes.iter().map(|probe| &probe.case);
    let rules = rules(&mut layers, cases.iter().chain(tried), request.purpose)?;
    let mut toolchain = toolchain(&layers)?;
    let judging = judging(&layers);
    // A checker with several passes leaves files for the next, so it cannot be run a second time.
    toolchain.starts_helpers_cold = request.is_cold || judging.passes != Passes::One;
    let package = layers.package.as_ref();
    let unknown_keys = package.map_or_else(Vec::new, |package| package.unknown_keys.clone());
    if let Some(package) = package {
        notes.add_all(&package.omissions.always);
    }
    // `validate` makes findings of them.
    if request.purpose != Purpose::Validate {
        for UnknownKey { file, complaint } in unknown_keys.clone() {
            notes.add(Note::UnknownKey { file, complaint });
        }
    }

    let casting = Casting {
        layers: &layers,
        toolchain: &toolchain,
        cases: &cases,
        full_folders: &full_folders,
        purpose: request.purpose,
        notes,
    };
    // A problem whose cases are all filtered out runs no program, so it may lack them.
    let is_filtered_out = selected.is_empty() && !cases.is_empty();
    let Cast {
        roles,
        mut solutions,
    } = if is_filtered_out {
        Cast::default()
    } else {
        casting.cast()?
    };

    for expectation in solutions
        .iter_mut()
        .flat_map(|solution| &mut solution.expectation)
    {
        parts::place(expectation, &cases, &rules, scheme.as_ref())?;
        let is_idle = |part: &&Part| {
            !part.pattern.is_empty() && part.cases.is_empty() && part.groups.is_empty()
        };
        for part in expectation
            .parts
            .iter()
            .filter(is_idle)
            .filter(|_| !is_partial)
        {
            notes.add(Note::IdleRule(part.pattern.clone()));
        }
    }

    let settings = &layers.merged;
    let mut helpers: Vec<_> = settings.helpers().map(|(_, path)| path.clone()).collect();
    helpers.extend(
        judging
            .further_checkers
            .iter()
            .chain(&toolchain.customs.included)
            .cloned(),
    );
    note_wide_tolerance(settings, notes);
    unused::note_flags(&layers, request.purpose, notes);
    unused::note_blind_languages(settings, notes);
    unused::note_lower_tolerance(layers.flags, rules.general.comparison.tolerance, notes);
    let file_name = |name: &Option<FileName>| name.as_ref().map(|name| name.0.clone());
    Ok(Problem {
        name: layers.name.as_str().into(),
        package_root: package
            .and_then(|package| package.manifest.parent())
            .map(Into::into),
        provenance: layers.provenance.clone(),
        unnamed_checker: unused::checker(&layers, &cases),
        cases,
        selected,
        scope: match &scopes[..] {
            [only] if only.starts_with(&layers.folder) => paths::name(only),
            _ => layers.name.clone(),
        },
        is_partial,
        new_cases: new_cases(&layers, own_folder),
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
        allowances: Allowances {
            for_slow_languages: settings.allowances.unwrap_or(false),
            is_time_exact: layers.flags.time_limit.is_some(),
            is_memory_exact: layers.flags.memory_limit.is_some(),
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
        generator_arguments: settings.generator_arguments.clone(),
        solutions,
        helpers,
        toolchain,
        profile: request.profile,
        probes,
        unknown_keys,
        allowed: layers.allowed.clone(),
    })
}

fn note_wide_tolerance(settings: &Settings, notes: &Notes) {
    let bounds = [settings.abs_tolerance, settings.rel_tolerance];
    for Bound(bound) in bounds.into_iter().flatten().filter(|bound| bound.0 >= 1.0) {
        notes.add(Note::WideTolerance(bound.to_string()));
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
    cases: impl Iterator<Item = &'c Case>,
    purpose: Purpose,
) -> Result<Rules> {
    let with_settings = |rules: CaseRules| CaseRules {
        comparison: layers.merged.comparison(rules.comparison),
        ..rules
    };
    let mut by_case = HashMap::new();
    let mut general = CaseRules::default();
    if let Some(Package { tests, .. }) = &mut layers.package {
        for case in cases {
            let rules = tests.conventions.rules(&case.input.path())?;
            by_case.insert(case.id.clone(), with_settings(rules));
        }
        // An input that is no case yet gets the rules that it would have once saved. Only stress
        // depends on them, so a fault in them stops no other command.
        let new_input = tests.new_cases.folder.join("new.in");
        general = match tests.conventions.rules(&new_input) {
            Ok(rules) => rules,
            Err(error) if purpose == Purpose::Stress => return Err(error),
            Err(_) => CaseRules::default(),
        };
    }
    Ok(Rules {
        by_case,
        general: with_settings(general),
    })
}

fn new_cases(layers: &Layers, own_folder: Option<PathBuf>) -> NewCases {
    if let Some(package) = &layers.package {
        return package.tests.new_cases.clone();
    }
    // In a bare folder, the next run looks for its cases in `cases`.
    let is_bare = layers.name == "." && !locator::is_described(&layers.folder);
    let folder = match own_folder {
        Some(folder) => folder,
        None if is_bare => layers.folder.join("cases"),
        None => layers.folder.clone(),
    };
    NewCases {
        folder: folder.join("found"),
        answer_extension: "out",
    }
}
