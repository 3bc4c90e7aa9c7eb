//! Batch tasks of CMS and task-maker, in the layout of `task.yaml`.

mod generation;
mod subtasks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use serde::Deserialize;
use serde_json::Value;

use generation::{GenFile, InputSource, Line};
use subtasks::Subtask;

use super::description::{Package, Submission, file_name, parsed, refusal};
use super::listing::ListedTests;
use super::yaml::{self, Words};
use crate::base::files::{paths, read};
use crate::exec::toolchain;
use crate::model::compare::{Comparison, Mode};
use crate::model::config::{ProtocolName, Settings};
use crate::model::corpus::{Case, CaseRules, Generation, Maker};
use crate::model::expectation::{ANY, Expectation};
use crate::model::note::Note;
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::{Award, Group, Member, Points, Scheme, Total};

const MOST_TESTS: usize = 100_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    #[serde(alias = "timeout")]
    time_limit: Words,
    #[serde(alias = "memlimit")]
    memory_limit: Words,
    n_input: Option<usize>,
    infile: Option<String>,
    outfile: Option<String>,
    total_value: Option<f64>,
    output_only: bool,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
}

/// Other tools have a `task.yaml` too.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let mut files = ["task.yaml", "task.yaml.orig", "task.yml"]
        .iter()
        .map(|name| folder.join(name));
    let manifest = files.find(|file| file.is_file())?;
    let has_parts = || {
        ["input", "gen", "sol"]
            .iter()
            .any(|name| folder.join(name).is_dir())
    };
    let keys = [
        "n_input",
        "infile",
        "time_limit",
        "memory_limit",
        "memlimit",
    ];
    let has_keys = |text: String| keys.iter().any(|key| text.contains(key));
    (has_parts() && read::text(&manifest).is_ok_and(has_keys)).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let manifest: Manifest = yaml::load(path)?;
    let plan = generation::read(root)?;
    let is_stored = |index: &usize| input_path(root, *index).is_file();
    let count = match plan.lines.len() {
        0 => manifest
            .n_input
            .unwrap_or_else(|| (0..MOST_TESTS).take_while(is_stored).count()),
        count => count,
    };
    let count = Some(count)
        .filter(|count| *count <= MOST_TESTS)
        .context("it has over 100,000 tests")?;
    let subtasks = match (&manifest.score_type, &manifest.score_type_parameters) {
        (Some(name), Some(parameters)) => subtasks::of_score_type(name, parameters, count)?,
        _ if root.join("gen/cases.gen").exists() && plan.lines.is_empty() => None,
        _ => Some(subtasks::of_generation(
            &plan,
            count,
            manifest.total_value.unwrap_or(100.0),
        )?),
    };
    let subtasks = subtasks.filter(|_| !plan.has_dependencies);
    let submissions = submissions(root);
    let main = submissions
        .first()
        .filter(|first| first.expectation.must_pass());
    let listing = listing(
        root,
        &plan,
        count,
        subtasks.as_deref(),
        main.map(|main| &*main.path),
    );

    let mut package = Package::new(
        path,
        listing.into_tests(path, "get the whole task, with gen/ or input/"),
    );
    if subtasks.is_none() {
        let message = format!(
            "{} has no scores here, since its score type, `#STDEP` or gen/cases.gen is not \
             supported, so each case passes or fails",
            paths::name(root)
        );
        package.notes.push(Note::new("no-scores", message));
    }
    package.package_rules.runs_loose_scripts = true;
    for Submission { path, .. } in &submissions {
        if read::head(path, 1 << 20).contains_str("@check-") {
            package
                .omissions
                .unsupported(Concern::Solutions, path, "`@check-`");
        }
    }
    if main.is_none() && !submissions.is_empty() {
        let fault = "has no `solution` or `soluzione`, so none of its sources must pass";
        let omission = Omission::new(
            Reason::NoExpectation,
            &root.join("sol"),
            fault,
            "name the right one so",
        );
        package.omissions.add(Concern::Solutions, omission);
    }
    package.refusal = unsupported_kind(root, &manifest, count)
        .map(|kind| refusal(path, kind, "use CMS or task-maker"));
    package.settings = settings(root, &manifest)?;
    if package.settings.checker.is_none() {
        let is_named_so = |path: &PathBuf| {
            let stem = paths::lossless(path.file_stem().unwrap_or_default());
            ["check", "checker", "correttore"].contains(&&*stem)
        };
        let files = ["check", "cor"].map(|folder| paths::children(&root.join(folder)));
        for path in files.concat().into_iter().filter(is_named_so) {
            let remedy = "name it with --checker";
            let omission = Omission::new(
                Reason::UnusedSettings,
                &path,
                "is not used as the checker",
                remedy,
            );
            package.omissions.add(Concern::Verdicts, omission);
        }
    }
    package
        .validators
        .extend(program(root, &["gen/validator", "gen/valida"]));
    package.submissions = submissions;
    Ok(package)
}

fn unsupported_kind(root: &Path, manifest: &Manifest, count: usize) -> Option<&'static str> {
    if program(root, &["check/manager", "cor/manager"]).is_some() {
        Some("a communication task, with a manager")
    } else if program(root, &["check/controller", "cor/controller"]).is_some() {
        Some("an interactive task, with a controller")
    } else if manifest.output_only {
        Some("an output-only task")
    } else if count == 0 && root.join("gen/cases.gen").exists() {
        Some("a task whose tests are only in gen/cases.gen")
    } else {
        None
    }
}

fn settings(root: &Path, manifest: &Manifest) -> Result<Settings> {
    let file = |key, name: &Option<String>, usual| file_name(key, name.as_deref().unwrap_or(usual));
    let graders = sources_named(root, "sol/grader");
    Ok(Settings {
        time_limit: parsed("time_limit", manifest.time_limit.last())?,
        memory_limit: parsed("memory_limit", manifest.memory_limit.last())?,
        input_file: file("infile", &manifest.infile, "input.txt")?,
        output_file: file("outfile", &manifest.outfile, "output.txt")?,
        checker: program(root, &["check/checker", "cor/correttore"]),
        protocol: Some(ProtocolName::Cms),
        grader: (!graders.is_empty()).then_some(graders),
        ..Settings::default()
    })
}

/// Lists the sources whose path from the root is `stem` and an extension.
fn sources_named(root: &Path, stem: &str) -> Vec<PathBuf> {
    let bare = root.join(stem);
    let mut files = paths::children(bare.parent().unwrap_or(root));
    files.retain(|file| file.with_extension("") == bare && toolchain::is_in_builtin_language(file));
    files
}

/// A source is preferred, since a binary beside it may be stale or built for another machine.
fn program(root: &Path, stems: &[&str]) -> Option<PathBuf> {
    let mut sources = stems.iter().flat_map(|stem| sources_named(root, stem));
    let mut others = stems
        .iter()
        .flat_map(|stem| [root.join(stem), root.join(stem).with_extension("sh")]);
    sources
        .next()
        .or_else(|| others.find(|path| path.is_file()))
}

/// Only the official solutions must pass. One in C++ comes first, to give the answers.
fn submissions(root: &Path) -> Vec<Submission> {
    let mut submissions = Vec::new();
    for path in paths::children(&root.join("sol")) {
        let stem = paths::lossless(path.file_stem().unwrap_or_default());
        let is_header = ["h", "hpp", "md", "txt", ""].contains(&&*paths::extension(&path));
        if path.is_dir()
            || is_header
            || ["grader", "stub"].contains(&&*stem)
            || stem.starts_with("template")
        {
            continue;
        }
        let expectation = match &*stem {
            "solution" | "soluzione" => Expectation::new("the solution", &[], &[]),
            _ => Expectation::new("any", &[], ANY),
        };
        submissions.push(Submission::new(path, expectation));
    }
    submissions.sort_by_key(|submission| {
        (
            !submission.expectation.must_pass(),
            toolchain::builtin_name(&submission.path) != Some("cpp"),
        )
    });
    submissions
}

fn input_path(root: &Path, index: usize) -> PathBuf {
    root.join("input").join(format!("input{index}.txt"))
}

fn listing(
    root: &Path,
    plan: &GenFile,
    count: usize,
    subtasks: Option<&[Subtask]>,
    main: Option<&Path>,
) -> ListedTests {
    let mut general = CaseRules {
        comparison: Comparison {
            mode: Mode::TokensByLine,
            ..Comparison::default()
        },
        ..CaseRules::default()
    };
    general.validator_arguments.names_input = true;
    let mut listing = ListedTests {
        root: root.to_owned(),
        folder: root.join("input"),
        other_uses: &["gen", "att", "statement", "testo"],
        general: general.clone(),
        ..ListedTests::default()
    };
    let generator = program(root, &["gen/generator", "gen/generatore"]);
    let maker = |line: &Line| match &line.source {
        InputSource::Copy(path) => Some(Maker::Copy(path.clone())),
        InputSource::Arguments(words) => Some(Maker::Generator(Generation::new(
            generator.clone()?,
            words.clone(),
        ))),
    };
    let mut ids = Vec::new();
    for index in 0..count {
        let line = plan.lines.get(index);
        let answer = root.join("output").join(format!("output{index}.txt"));
        let case = Case::listed(&input_path(root, index), &answer, None);
        let case = case.or_made_by(
            line.and_then(maker),
            main.map(|main| Maker::Solution(main.to_owned())),
        );
        let mut rules = general.clone();
        rules.validator_arguments.for_all = vec![line.map_or(0, |line| line.subtask).to_string()];
        // A case may be in several subtasks, so where there are any, it earns a share of one point.
        let is_summed = |subtask: &&Subtask| subtask.total == Total::Sum;
        let points = subtasks.map(|all| {
            all.first()
                .filter(is_summed)
                .map_or(1.0, |only| only.points)
        });
        rules.points = points.map(|points| Points::new(points, Award::Partial));
        ids.push(case.id.clone());
        listing.add(case, rules);
    }
    listing.scheme = subtasks.map(|subtasks| scheme(subtasks, &ids));
    listing
}

fn scheme(subtasks: &[Subtask], ids: &[Arc<str>]) -> Scheme {
    let members = |subtask: &Subtask| {
        subtask
            .cases
            .iter()
            .map(|&index| Member::Case(ids[index].clone()))
            .collect()
    };
    let (members, full) = match subtasks {
        [only] if only.total == Total::Sum => {
            (members(only), only.points * only.cases.len() as f64)
        }
        _ => {
            let group = |(subtask, number): (&Subtask, usize)| {
                Member::Group(Group {
                    factor: Some(subtask.points),
                    ..Group::new(number.to_string(), subtask.total, members(subtask))
                })
            };
            let filled = || {
                subtasks
                    .iter()
                    .zip(1..)
                    .filter(|(subtask, _)| !subtask.cases.is_empty())
            };
            (
                filled().map(group).collect(),
                filled().map(|(subtask, _)| subtask.points).sum(),
            )
        }
    };
    Scheme {
        unjudged: Default::default(),
        root: Group::new("", Total::Sum, members),
        is_scored: true,
        full: Some(full),
    }
}
