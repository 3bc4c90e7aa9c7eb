//! Batch tasks of CMS and task-maker, in the layout of `task.yaml`.

mod cases_gen;
mod gen_file;
mod plan;
mod scores;
mod solutions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use regex::regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use gen_file::GenFile;
use plan::{TestPlan, Validator};
use scores::ScoredSubtask;

use super::description::{Package, file_name, parsed, refusal};
use super::listing::ListedTests;
use super::yaml::{self, Document, Words};
use crate::base::files::{paths, read};
use crate::base::verdict::Verdict::Ac;
use crate::exec::toolchain;
use crate::model::compare::{Comparison, Mode};
use crate::model::config::{Language, ProtocolName, Settings};
use crate::model::corpus::{Case, CaseRules, INPUT};
use crate::model::expectation::FAILURE;
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::{Award, Points, Total};
use std::sync::Arc;

const MOST_TESTS: usize = 100_000;
/// task-maker gives generators and validators these files of `gen`.
const GIVEN_FILES: [&str; 2] = ["limiti.yaml", "constraints.yaml"];
/// The keys that are read, and those that resemble them and change no verdict.
const KEYS: &str = "time_limit timeout memory_limit memlimit n_input infile outfile total_value \
    output_only output_only_testcases score_type score_type_parameters score_mode score_precision \
    primary_language allowed_languages token_gen_time name title";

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
    output_only_testcases: Words,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    /// Whether it is `task.yaml.orig`, which only task-maker reads.
    #[serde(skip)]
    is_of_task_maker: bool,
}

/// Other tools have a `task.yaml` too. task-maker writes it from `task.yaml.orig`, so it may be stale.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let mut files = ["task.yaml.orig", "task.yaml", "task.yml"]
        .iter()
        .map(|name| folder.join(name));
    files
        .find(|file| file.is_file())
        .filter(|file| is_manifest_of(file, folder))
}

pub fn is_manifest_of(manifest: &Path, folder: &Path) -> bool {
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
    has_parts() && read::text(manifest).is_ok_and(has_keys)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let written = Document::read(path).value;
    for [key, older] in [["time_limit", "timeout"], ["memory_limit", "memlimit"]] {
        if written.get(key).and(written.get(older)).is_some() {
            bail!("it has both `{key}` and `{older}`; keep one");
        }
    }
    let manifest = Manifest {
        is_of_task_maker: paths::extension(path) == "orig",
        ..yaml::load(path)?
    };
    let (plan, usual_total) = plan(root, &manifest)?;
    let total = manifest
        .score_type
        .as_deref()
        .map_or(Some(usual_total), scores::total);
    let subtasks = match (total, &manifest.score_type_parameters) {
        (None, _) => Vec::new(),
        (Some(total), Some(parameters)) if manifest.overrides_scores() => {
            let mut subtasks = scores::of_parameters(parameters, total, plan.inputs.len())
                .context(
                    "score_type_parameters do not fit score_type and the cases; correct them",
                )?;
            for (subtask, listed) in subtasks.iter_mut().zip(&plan.subtasks) {
                subtask.name = listed.name.clone().unwrap_or(subtask.name.clone());
            }
            subtasks
        }
        (Some(total), _) => scores::of_plan(&plan, total)?,
    };
    let mut submissions = solutions::find(root);
    let ids = ids(root, plan.inputs.len());
    for submission in &mut submissions {
        let expectation = &mut submission.expectation;
        expectation.parts = solutions::checks(&submission.path, &subtasks, &ids)?;
        if !expectation.parts.is_empty() && !expectation.must_pass() {
            "its checks say".clone_into(&mut expectation.name);
            if ids
                .iter()
                .all(|id| !FAILURE.iter().any(|&own| expectation.permits(id, own)))
            {
                expectation.permitted = [Ac].into();
            }
        }
    }
    let main = submissions.iter().find(|own| own.expectation.must_pass());
    let listing = listing(root, &plan, &subtasks, main.map(|main| &*main.path))?;

    let remedy = "get the whole task, with gen/ or input/";
    let mut package = Package::new(path, listing.into_tests(path, remedy));
    package.settings = settings(root, &manifest)?;
    package.package_rules.runs_loose_scripts = true;
    package.judging.gives_input_once = true;
    package.validators = plan.validators().into_iter().map(Path::to_owned).collect();
    let given = GIVEN_FILES.iter().map(|name| root.join("gen").join(name));
    for program in plan.programs() {
        package.overrides_of(program).given_files =
            given.clone().filter(|file| file.is_file()).collect();
    }
    package.submissions = submissions;
    package.refusal =
        unsupported_kind(root, &manifest).map(|kind| refusal(path, &kind, "use CMS or task-maker"));
    let keys = written.as_object().into_iter().flat_map(Map::keys);
    package
        .omissions
        .unknown_keys(path, keys.map(String::as_str), KEYS);
    if let Some((fault, remedy)) = manifest.idle_key(root, plan.inputs.len()) {
        let omission = Omission::new(Reason::UnusedSettings, path, fault, remedy);
        package.omissions.add(Concern::Verdicts, omission);
    }
    for idle in plan
        .defined_validators
        .iter()
        .filter(|own| !package.validators.contains(own))
    {
        let fault = "is a validator that no subtask of gen/cases.gen gets";
        let remedy = "choose it with `:VAL NAME` in a subtask, remove its definition";
        let omission = Omission::new(Reason::UnusedSettings, idle, fault, remedy);
        package.omissions.add(Concern::Validation, omission);
    }
    add_omissions(root, &subtasks, &mut package);
    Ok(package)
}

impl Manifest {
    /// CMS takes its scores from the manifest only where that has all of these keys.
    fn overrides_scores(&self) -> bool {
        !self.is_of_task_maker && self.score_type.is_some() && self.n_input.is_some()
    }

    /// Returns the fault and the remedy of a key that has no effect on a task that lists `count` cases.
    fn idle_key(&self, root: &Path, count: usize) -> Option<(&'static str, &'static str)> {
        if self.is_of_task_maker || self.overrides_scores() {
            None
        } else if self.score_type_parameters.is_some() {
            let fault = "has `score_type_parameters`, which are not used alone";
            Some((fault, "add `score_type` and `n_input`"))
        } else {
            let fault = "has an `n_input` of more cases than the task has";
            let mut unlisted = count..self.n_input?;
            let is_short = unlisted.any(|index| !input_path(root, index).is_file());
            is_short.then_some((fault, "add them, correct it"))
        }
    }
}

/// Also returns how a subtask is scored where the manifest does not say.
fn plan(root: &Path, manifest: &Manifest) -> Result<(TestPlan, Total)> {
    let generator = program(root, &["gen/generator", "gen/generatore"]);
    let validator = program(root, &["gen/validator", "gen/valida"]).map(|path| Validator {
        path,
        arguments: Vec::new(),
    });
    let cases_gen = read::text_if_there(&root.join("gen/cases.gen"))?;
    let is_of_task_maker = manifest.is_of_task_maker || cases_gen.is_some();
    let mut plan = match cases_gen {
        Some(text) => cases_gen::read(root, &text)?,
        None => GenFile {
            root,
            generator: generator.as_deref(),
            validator: validator.as_ref(),
            is_of_task_maker,
        }
        .read(&read::text_if_there(&root.join("gen/GEN"))?.unwrap_or_default())?,
    };
    let is_stored = |index: &usize| input_path(root, *index).is_file();
    let count = match (plan.inputs.len(), manifest.n_input.unwrap_or(0)) {
        (0, stated) => stated.max((0..=MOST_TESTS).take_while(is_stored).count()),
        (listed, stated) if manifest.overrides_scores() => listed.max(stated),
        (listed, _) => listed,
    };
    if count > MOST_TESTS {
        bail!("it has over 100,000 tests");
    }
    let is_summed = plan.subtasks.len() <= usize::from(is_of_task_maker);
    if plan.subtasks.is_empty() {
        plan.open_subtask(manifest.total_value.unwrap_or(100.0), validator)
            .start = 0;
    }
    plan.inputs.resize(count, None);
    Ok((
        plan,
        if is_summed {
            Total::Average
        } else {
            Total::Min
        },
    ))
}

/// Lists the files that are named like a list of tests.
pub fn lists_of_tests(root: &Path) -> Vec<PathBuf> {
    let mut lists = paths::children(&root.join("gen"));
    lists.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        regex!(r"(?i)^(?:gen|cases\.gen)(?:\.txt)?$").is_match(&name)
            && file.is_file()
            && !read::is_machine_code(file)
            && !read::is_script(file)
    });
    lists
}

/// Lists those that are not read. task-maker marks the `GEN` that it writes from `cases.gen`.
fn unused_lists(root: &Path) -> Vec<PathBuf> {
    let mut lists = lists_of_tests(root);
    let used = ["gen/cases.gen", "gen/GEN"].map(|name| root.join(name));
    let used = used.into_iter().find(|file| file.is_file());
    let is_written =
        |file: &Path| read::text(file).is_ok_and(|text| text.contains("tm-allow-delete"));
    lists.retain(|file| Some(file) != used.as_ref() && !is_written(file));
    lists
}

fn add_omissions(root: &Path, subtasks: &[ScoredSubtask], package: &mut Package) {
    for list in unused_lists(root) {
        let remedy = "keep one list of tests, as gen/cases.gen or gen/GEN";
        let omission = Omission::new(Reason::UnusedSettings, &list, "is not used", remedy);
        package.omissions.add(Concern::Everything, omission);
    }
    for own in package
        .submissions
        .iter()
        .filter(|own| !own.expectation.demands_anything())
    {
        let remedy = "add a comment such as `@check-accepted: *`";
        let omission = Omission::new(Reason::PassedOver, &own.path, "may get any verdict", remedy);
        package.omissions.add(Concern::Solutions, omission);
    }
    for subtask in subtasks
        .iter()
        .filter(|own| own.cases.is_empty() && own.points > 0.0)
    {
        package
            .omissions
            .group_without_tests(&package.manifest, &subtask.name);
    }
}

fn unsupported_kind(root: &Path, manifest: &Manifest) -> Option<String> {
    let kind = if program(root, &["check/manager", "cor/manager"]).is_some() {
        "a communication task, with a manager"
    } else if program(root, &["check/controller", "cor/controller"]).is_some() {
        "an interactive task, with a controller"
    } else if manifest.output_only || !manifest.output_only_testcases.0.is_empty() {
        "an output-only task"
    } else {
        let unknown = manifest
            .score_type
            .as_ref()
            .filter(|name| scores::total(name).is_none());
        return unknown.map(|name| format!("a task of the score type {name}"));
    };
    Some(kind.to_owned())
}

fn settings(root: &Path, manifest: &Manifest) -> Result<Settings> {
    let file = |key, name: &Option<String>, of_cms| {
        let usual = if manifest.is_of_task_maker {
            ""
        } else {
            of_cms
        };
        file_name(key, name.as_deref().unwrap_or(usual))
    };
    let graders = sources_named(root, "sol/grader");
    let flags: [(_, &[_]); 4] = [
        ("c", &["-std=gnu11", "-DEVAL", "-UONLINE_JUDGE"]),
        ("cpp", &["-std=gnu++20", "-DEVAL", "-UONLINE_JUDGE"]),
        ("pascal", &["-dEVAL", "-uONLINE_JUDGE"]),
        ("rust", &["--cfg", "EVAL"]),
    ];
    Ok(Settings {
        time_limit: parsed("time_limit", manifest.time_limit.last())?,
        memory_limit: parsed("memory_limit", manifest.memory_limit.last())?,
        input_file: file("infile", &manifest.infile, "input.txt")?,
        output_file: file("outfile", &manifest.outfile, "output.txt")?,
        checker: program(root, &["check/checker", "cor/correttore"]),
        protocol: Some(ProtocolName::Cms),
        grader: (!graders.is_empty()).then_some(graders),
        language: BTreeMap::from(
            flags.map(|(name, flags)| (name.to_owned(), Language::with_flags(flags))),
        )
        .into(),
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

fn input_path(root: &Path, index: usize) -> PathBuf {
    root.join("input").join(format!("input{index}.txt"))
}

fn ids(root: &Path, count: usize) -> Vec<Arc<str>> {
    (0..count)
        .map(|index| paths::name(&input_path(root, index)).into())
        .collect()
}

fn listing(
    root: &Path,
    plan: &TestPlan,
    subtasks: &[ScoredSubtask],
    main: Option<&Path>,
) -> Result<ListedTests> {
    let mut general = CaseRules {
        comparison: Comparison {
            mode: Mode::TokensByLine,
            ..Comparison::default()
        },
        ..CaseRules::default()
    };
    general.validator_arguments.for_all = vec![INPUT.to_owned(), "0".to_owned()];
    let mut listing = ListedTests {
        root: root.to_owned(),
        folder: root.join("input"),
        other_uses: &["gen", "att", "statement", "testo"],
        general: general.clone(),
        scheme: Some(scores::scheme(subtasks, &ids(root, plan.inputs.len()))),
        ..ListedTests::default()
    };
    // A case may be in several subtasks, so where there are any, it earns a share of one point.
    let points = scores::points_of_case(subtasks).unwrap_or(1.0);
    general.points = Some(Points::new(points, Award::Partial));
    let mut rules = vec![general; plan.inputs.len()];
    for subtask in 0..plan.subtasks.len() {
        for case in plan.cases_of(subtask)? {
            rules[case]
                .validator_arguments
                .calls
                .extend(plan.validation(subtask, case)?);
        }
    }
    for (index, (input, rules)) in plan.inputs.iter().zip(rules).enumerate() {
        let answer = root.join("output").join(format!("output{index}.txt"));
        let case = Case::listed(&input_path(root, index), &answer, None);
        let author = listing.author(input.as_ref(), main);
        listing.add(case.with_rule(input.clone(), author), rules);
    }
    Ok(listing)
}
