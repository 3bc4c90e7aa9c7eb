//! Kattis packages, in the legacy format and in 2025-09 with its drafts.

mod data;
mod files;
mod generator_keys;
mod generators;
mod groups;
mod keys;
mod misplaced;
mod programs;
mod scores;
mod settings;
mod submissions;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;

use files::{GroupSettings, ProblemYaml, StatedLimits};
use groups::Groups;
use programs::{ANSWER_VALIDATORS, INPUT_VALIDATORS};
use scores::Style;
use submissions::Dialect;

use super::description::{
    Absent, MissingProgram, Omissions, Package, Tests, child_towards, parsed, refusal,
};
use super::yaml::{self, Words};
use super::{DOMJUDGE_FILE, KATTIS_FILE, TIME_LIMIT_FILE, contest};
use crate::base::files::{paths, read};
use crate::base::limits::{Limits, MIB};
use crate::exec::toolchain::{self, Constants, PackageBuildRules};
use crate::model::config::{Language, ProtocolName, Settings, Size, Time};
use crate::model::corpus::Maker;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Margins;
use crate::problem::{Derivation, NewCases, PackageJudging, Passes};

const NEWER_VERSIONS: [&str; 4] = ["2023-07-draft", "2023-07", "2025-09", "draft"];

pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join(KATTIS_FILE);
    let has_tests = || folder.join("data").is_dir() || generators::file_in(folder).exists();
    (manifest.symlink_metadata().is_ok() && has_tests()).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let written: Value = yaml::load_as_written(path, &Constants::default())?;
    // Only the parser knows the line of a value that is of the wrong type.
    let manifest: ProblemYaml = yaml::from_value(written)
        .or_else(|error| yaml::load::<ProblemYaml>(path).and(Err(error)))?;
    let is_legacy = is_legacy(&manifest)?;
    let mut omissions = omissions(root)?;
    let constants = constants(&manifest);
    let folder = root.join("data");
    let has_no_answers = declares(&manifest, "interactive") || declares(&manifest, "multi-pass");
    let generators = generators::read(
        root,
        &constants,
        main_solution(root).as_deref(),
        has_no_answers,
    )?;
    let data = data::gather(&folder, &generators.rules, is_legacy);
    misplaced::find_in_data(&folder, &data.inputs, &mut omissions);
    misplaced::find_among_probes(&folder, &data.probes, &mut omissions);
    let has_secret = data.inputs.iter().any(|input| {
        child_towards(&folder, input)
            .is_some_and(|top| top == *input || groups::is_named(&top, "secret"))
    });

    let counts = data.counts();
    // A group that `generators.yaml` lists may be stored under another number.
    if has_secret && generators.rules.is_empty() {
        misplaced::find_empty_groups(&folder.join("secret"), &counts, &mut omissions);
    }

    let mut group_settings = settings::GroupSettingsReader {
        data: folder.clone(),
        constants: constants.clone(),
        given: generators.settings,
        read: HashMap::new(),
    };
    group_settings.find_lost_keys(&mut omissions);
    let all_settings = all_settings(&data.inputs, &mut group_settings);
    let is_custom = |own: &Arc<GroupSettings>| own.grading.iter().any(|words| words.has("custom"));
    let group_grader = all_settings
        .iter()
        .any(is_custom)
        .then(|| programs::grader(root))
        .transpose()?;
    if group_grader.is_none() {
        misplaced::find_graders(root, &mut omissions);
    }
    if !is_scored(&manifest) && all_settings.iter().any(|own| own.states_score()) {
        let fault = "does not say `type: scoring`, so the scores of its groups are not used";
        let omission = Omission::new(Reason::UnusedSettings, path, fault, "add that line");
        omissions.add(Concern::Verdicts, omission);
    }
    let style = style(
        &manifest,
        is_legacy || group_grader.is_some(),
        &all_settings,
    )
    .unwrap_or_else(|lack| {
        omissions.unsupported(Concern::Verdicts, root, lack);
        Style::None
    });
    let scores_by_verdict = matches!(
        style,
        Style::Legacy {
            has_custom_scores: false,
            ..
        }
    );
    let dialect = Dialect {
        is_legacy,
        is_scored: is_scored(&manifest),
        has_overall: is_legacy && style != Style::None,
        has_partial_cases: is_scored(&manifest) && !scores_by_verdict,
    };
    programs::check_names(root, &data.inputs, &mut group_settings, &mut omissions);
    let referees = referees(root, &manifest, is_legacy, &mut omissions);
    let groups = Groups {
        settings: group_settings,
        checker_arguments: manifest.validator_flags.0.clone(),
        has_own_checker: referees.is_some(),
        style,
        counts,
    };
    let tests = Tests {
        new_cases: NewCases {
            folder: folder.join("secret"),
            answer_extension: "ans",
        },
        folder: folder.clone(),
        listed: data.listed,
        absent: Absent {
            inputs: data.absent,
            listed_in: generators::file_in(root),
            remedy: "correct their keys there, or get the whole package",
        },
        empty: (!has_secret).then(|| (folder.join("secret"), lack_of_secret(root))),
        conventions: Box::new(groups),
    };

    let limits = &manifest.limits.0;
    let mut package = Package::new(path, tests);
    let makers = generators
        .rules
        .iter()
        .filter(|rule| {
            !rule
                .input_path
                .ancestors()
                .take_while(|above| *above != root)
                .any(data::is_of_probes)
        })
        .flat_map(|rule| &rule.input);
    package
        .seeded_generators
        .extend(makers.flat_map(Maker::reseeded));
    package.unknown_keys = keys::unknown(root, path, &mut omissions);
    package.settings = settings(root, limits, &mut omissions)?;
    package.derivation = package
        .settings
        .time_limit
        .is_none()
        .then(|| derivation(limits, dialect));
    package.judging = judging(&manifest, margins(limits, dialect))?;
    package.judging.group_grader = group_grader;
    package.package_rules = PackageBuildRules {
        overrides: generators.overrides,
        ..package_rules(root, constants)
    };
    if let Some(programs) = referees {
        add_referees(&mut package, programs, &manifest, is_legacy);
    }
    package.validators = programs::validators(root, INPUT_VALIDATORS, &mut omissions);
    package.answer_validators = programs::validators(root, ANSWER_VALIDATORS, &mut omissions);
    package.probes = data.probes;
    misplaced::find_idle_probes(&folder, &package, &mut omissions);
    for (submission, overrides) in submissions::read(root, dialect, &mut omissions)? {
        *package.overrides_of(&submission.path) = overrides;
        package.submissions.push(submission);
    }
    package.refusal = declares(&manifest, "submit-answer")
        .then(|| refusal(path, "a submit-answer problem", "use the judge's own tools"));
    if !manifest.languages.has("all") {
        package.languages.clone_from(&manifest.languages.0);
    }
    package.code_limit = limits.code.last().and_then(|size| size.parse().ok());
    package.omissions = omissions;
    Ok(package)
}

/// BAPCtools takes an accepted submission where its file names none. One in C++ is the quickest.
fn main_solution(root: &Path) -> Option<PathBuf> {
    let accepted = programs::all_in(&root.join("submissions").join("accepted"));
    let rank = |path: &PathBuf| match toolchain::builtin_name(path) {
        Some("cpp" | "c") => 0,
        Some("python") => 1,
        Some(_) => 2,
        None => 3,
    };
    accepted.into_iter().min_by_key(rank)
}

fn lack_of_secret(root: &Path) -> Omission {
    let mut files = ["data", "generators"]
        .iter()
        .flat_map(|folder| paths::children(&root.join(folder)));
    let remedy = match files.find(|file| paths::extension(file) == "sh") {
        Some(script) => format!("run the shell script {} first", paths::name(&script)),
        None => "get the whole package, name data/sample".to_owned(),
    };
    Omission::new(
        Reason::NoData,
        &root.join("data/secret"),
        "holds no case",
        &remedy,
    )
}

/// Returns `None` where the default validator decides.
fn referees(
    root: &Path,
    manifest: &ProblemYaml,
    is_legacy: bool,
    omissions: &mut Omissions,
) -> Option<Vec<PathBuf>> {
    let is_declared = ["interactive", "multi-pass", "custom"]
        .iter()
        .any(|word| declares(manifest, word))
        || (!is_legacy && root.join("output_validator").exists());
    let found = programs::output_validators(root);
    if is_legacy && !is_declared && !found.is_empty() {
        let fault = "is not used, since problem.yaml does not say `validation: custom`";
        // BAPCtools once kept validators of answers there.
        let remedy = "add that line, move it into answer_validators if it only checks answers";
        let omission = Omission::new(Reason::UnusedSettings, &found[0], fault, remedy);
        omissions.add(Concern::Verdicts, omission);
        return None;
    }
    (is_declared || !found.is_empty()).then_some(found)
}

fn add_referees(
    package: &mut Package,
    mut programs: Vec<PathBuf>,
    manifest: &ProblemYaml,
    is_legacy: bool,
) {
    let is_interactive = declares(manifest, "interactive");
    let (key, setting) = if is_interactive {
        ("interactor", &mut package.settings.interactor)
    } else {
        ("checker", &mut package.settings.checker)
    };
    if programs.is_empty() || (is_interactive && programs.len() > 1) {
        let folder = if is_legacy {
            "output_validators/"
        } else {
            "output_validator/"
        };
        let fault = if programs.is_empty() {
            "is missing or empty"
        } else {
            "has several programs"
        };
        return package.missing.push(MissingProgram {
            key,
            reason: format!("{folder} {fault}"),
        });
    }
    *setting = Some(programs.remove(0));
    package.judging.further_checkers = programs;
}

fn judging(manifest: &ProblemYaml, margins: Margins) -> Result<PackageJudging> {
    let limits = &manifest.limits.0;
    let time: Option<Time> = parsed("limits.validation_time", limits.validation_time.last())?;
    let most = limits
        .validation_passes
        .last()
        .and_then(|text| text.parse().ok());
    Ok(PackageJudging {
        margins: Some(margins),
        passes: if declares(manifest, "multi-pass") {
            Passes::UpTo(most.unwrap_or(2))
        } else {
            Passes::One
        },
        helper_limits: Limits {
            time: time.map_or(Duration::from_secs(60), |time| time.0),
            ..Limits::HELPER
        },
        validates_raw: true,
        limits_errors: true,
        ..PackageJudging::default()
    })
}

fn constants(manifest: &ProblemYaml) -> Constants {
    let mut constants = BTreeMap::new();
    for (name, value) in manifest.constants.0.clone() {
        let variants = value
            .as_object()
            .cloned()
            .unwrap_or_else(|| [("value".to_owned(), value)].into_iter().collect());
        for (variant, text) in variants
            .iter()
            .filter_map(|(variant, text)| Some((variant, text.as_str()?)))
        {
            constants.insert(format!("{name}.{variant}"), text.to_owned());
            if variant == "value" {
                constants.insert(name.clone(), text.to_owned());
            }
        }
    }
    Constants(constants)
}

fn package_rules(root: &Path, constants: Constants) -> PackageBuildRules {
    // BAPCtools, unlike the format, leaves submissions as they are, as a contestant's would be.
    let is_of_bapctools = generators::file_in(root).exists();
    let mut constants_in = paths::children(root);
    constants_in.retain(|folder| !(is_of_bapctools && folder.ends_with("submissions")));
    PackageBuildRules {
        constants,
        constants_in,
        included: Some(root.join("include")).filter(|folder| folder.is_dir()),
        prefers_pypy: true,
        ..PackageBuildRules::default()
    }
}

fn is_scored(manifest: &ProblemYaml) -> bool {
    declares(manifest, "scoring") || declares(manifest, "score")
}

/// Lists the settings of every group. A file that cannot be read is left to the cases that need it.
fn all_settings(
    inputs: &BTreeSet<PathBuf>,
    settings: &mut settings::GroupSettingsReader,
) -> Vec<Arc<GroupSettings>> {
    let folders: BTreeSet<_> = inputs.iter().flat_map(|input| input.parent()).collect();
    let readable = folders
        .into_iter()
        .flat_map(|folder| settings.inherited_by(folder));
    readable.flatten().collect()
}

/// The error names what keeps the groups from being graded here.
fn style(
    manifest: &ProblemYaml,
    is_legacy: bool,
    all: &[Arc<GroupSettings>],
) -> Result<Style, &'static str> {
    let has_legacy_keys = all
        .iter()
        .any(|own| own.accept_score.is_some() || own.grader_flags.is_some());
    if is_legacy || (has_legacy_keys && is_scored(manifest)) {
        Ok(Style::Legacy {
            is_scored: is_scored(manifest),
            has_custom_scores: manifest.validation.has("score"),
            minimises: manifest.grading.0.objective.has("min"),
        })
    } else if !is_scored(manifest) {
        Ok(Style::None)
    } else if all.iter().any(|own| own.scoring.is_some()) {
        Err("the key `scoring` of the format's drafts")
    } else if all.iter().any(|own| own.static_validation_score.is_some()) {
        Err("a score for static validation")
    } else {
        Ok(Style::Newer)
    }
}

/// Lists what the package asks for as a whole, and does not get.
fn omissions(root: &Path) -> Result<Omissions> {
    let mut omissions = Omissions::default();
    if root.join("static_validator").exists() {
        omissions.unsupported(Concern::Verdicts, root, "static_validator/");
    }
    misplaced::find(root, &mut omissions);
    for key in ["special_compare", "special_compare_args", "special_run"] {
        if domjudge_setting(root, key)?.is_some() {
            let file = root.join(DOMJUDGE_FILE);
            omissions.unsupported(Concern::Verdicts, &file, &format!("`{key}`"));
        }
    }
    Ok(omissions)
}

/// The legacy format says under `validation` some of what the newer one says under `type`.
fn declares(manifest: &ProblemYaml, word: &str) -> bool {
    manifest.kind.has(word) || manifest.validation.has(word)
}

fn is_legacy(manifest: &ProblemYaml) -> Result<bool> {
    let version = manifest.problem_format_version.last().unwrap_or("legacy");
    let is_legacy = version.starts_with("legacy");
    if !is_legacy && !NEWER_VERSIONS.contains(&version) {
        bail!("problem_format_version {version} is not supported; legacy and 2025-09 are");
    }
    Ok(is_legacy)
}

fn settings(root: &Path, limits: &StatedLimits, omissions: &mut Omissions) -> Result<Settings> {
    let listed = contest::entries_for(root)?;
    let of_contest = listed.iter().find_map(|own| own.memory_limit.as_deref());
    let memory = parsed("limits.memory", limits.memory.last().or(of_contest))?;
    Ok(Settings {
        time_limit: time_limit(root, limits, listed, omissions)?,
        memory_limit: memory.or(Some(Size(2048 * MIB))),
        output_limit: parsed("limits.output", limits.output.last())?.or(Some(Size(8 * MIB))),
        protocol: Some(ProtocolName::Kattis),
        language: BTreeMap::from([
            ("c".to_owned(), Language::with_flags(&["-std=gnu17"])),
            // C++23, by the name that older compilers know too.
            ("cpp".to_owned(), Language::with_flags(&["-std=gnu++2b"])),
        ])
        .into(),
        ..Settings::default()
    })
}

/// DOMjudge and BAPCtools keep the time limit in files of their own. The first that states one decides.
fn time_limit(
    root: &Path,
    limits: &StatedLimits,
    listed: Vec<contest::Entry>,
    omissions: &mut Omissions,
) -> Result<Option<Time>> {
    let places = [
        (KATTIS_FILE, limits.time_limit.last().map(String::from)),
        (
            TIME_LIMIT_FILE,
            read::text_if_there(&root.join(TIME_LIMIT_FILE))?,
        ),
        (DOMJUDGE_FILE, domjudge_setting(root, "timelimit")?),
    ];
    let own = places
        .into_iter()
        .filter_map(|(name, text)| Some((root.join(name), text?)));
    let of_contest = listed
        .into_iter()
        .filter_map(|own| Some((own.file, own.time_limit?)));
    let mut stated = own.chain(of_contest);
    let Some((first, text)) = stated.next() else {
        return Ok(None);
    };
    let first = paths::name(&first);
    let limit: Option<Time> = parsed(&format!("the time limit in {first}"), Some(text.trim()))?;
    for (file, text) in stated {
        if text
            .trim()
            .parse()
            .is_ok_and(|Time(own)| limit.is_some_and(|Time(limit)| own < limit))
        {
            let fault = format!("has a lower time limit than {first}, which decides");
            let remedy = "give both the same limit";
            let omission = Omission::new(Reason::UnusedSettings, &file, fault, remedy);
            omissions.add(Concern::Verdicts, omission);
        }
    }
    Ok(limit)
}

fn domjudge_setting(root: &Path, key: &str) -> Result<Option<String>> {
    let mut settings = files::domjudge_settings(root)?.into_iter();
    Ok(settings.rfind(|own| own.0 == key).map(|(_, value)| value))
}

fn positive(words: &Words) -> Option<f64> {
    let number: f64 = words.last()?.parse().ok()?;
    (number.is_finite() && number > 0.0).then_some(number)
}

fn margins(limits: &StatedLimits, dialect: Dialect) -> Margins {
    let too_slow = match dialect.is_legacy {
        true => positive(&limits.time_safety_margin).unwrap_or(2.0),
        false => positive(&limits.time_multipliers.0.time_limit_to_tle).unwrap_or(1.5),
    };
    Margins {
        accepted: derivation(limits, dialect).factor.clamp(1.0, 100.0),
        too_slow: too_slow.clamp(1.0, 10.0),
    }
}

fn derivation(limits: &StatedLimits, dialect: Dialect) -> Derivation {
    if dialect.is_legacy {
        return Derivation {
            factor: positive(&limits.time_multiplier).unwrap_or(5.0),
            resolution: 1.0,
        };
    }
    let factor = &limits.time_multipliers.0.ac_to_time_limit;
    Derivation {
        factor: positive(factor).unwrap_or(2.0),
        resolution: positive(&limits.time_resolution).unwrap_or(1.0),
    }
}
