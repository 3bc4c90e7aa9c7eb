//! Finds the programs and the settings files of a Kattis package that lie where the format does not look.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use regex::regex;
use walkdir::{DirEntry, WalkDir};

use super::data::is_of_probes;
use super::files::GROUP_FILES;
use super::programs::{ANSWER_VALIDATORS, INPUT_VALIDATORS, all_in, output_validators};
use crate::base::files::{paths, read};
use crate::discover::package::description::{Omissions, Package, child_towards, is_grammar};
use crate::discover::package::{DOMJUDGE_FILE, KATTIS_FILE, TIME_LIMIT_FILE};
use crate::discover::{misnamed, pairing, scan};
use crate::exec::toolchain;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::{Demand, Passes, Probe};

pub fn find(root: &Path, omissions: &mut Omissions) {
    let mut leave_out = |path: &Path, concern, remedy: &str| {
        let omission = Omission::new(Reason::UnusedSettings, path, "is not used", remedy);
        omissions.add(concern, omission);
    };
    programs(root, &mut leave_out);
    included(root, &mut leave_out);
    let files = files_near_top(root);
    namesakes(root, &files, &mut leave_out);
    group_settings(root, &files, &mut leave_out);
}

/// Lists the files in the first three levels, apart from those of hidden folders and of other packages.
fn files_near_top(root: &Path) -> Vec<PathBuf> {
    let is_own = |entry: &DirEntry| {
        let is_apart = || paths::is_hidden(entry.path()) || entry.path().join(KATTIS_FILE).exists();
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_apart()
    };
    let entries = WalkDir::new(root).max_depth(3).sort_by_file_name();
    let entries = entries.into_iter().filter_entry(is_own).flatten();
    entries
        .map(DirEntry::into_path)
        .filter(|path| path.is_file())
        .collect()
}

/// Goes by the names of the folders and the sources at the top of the package, and of the folders in `data`.
fn programs(root: &Path, mut leave_out: impl FnMut(&Path, Concern, &str)) {
    let kinds = [
        (
            regex!(r"(?i)^(?:output[-_ ]?(?:check|valid).*|check(?:ers?)?|compare|interactors?)$"),
            "output_validator",
            Concern::Verdicts,
        ),
        (
            regex!(r"(?i)^answer[-_ ]?valid"),
            "answer_validators",
            Concern::Validation,
        ),
        (
            regex!(r"(?i)^validate$|validator"),
            "input_validators",
            Concern::Validation,
        ),
        (
            regex!(
                r"(?i)^(?:sols?|solutions|submissions?[-_]?(?:old|new|\d*)|accepted|wrong_answer|jury|src)$"
            ),
            "submissions",
            Concern::Solutions,
        ),
    ];
    let referees = output_validators(root);
    let is_read = |path: &Path| {
        let folders = [
            INPUT_VALIDATORS,
            ANSWER_VALIDATORS,
            &["submissions", "static_validator"],
        ];
        folders.concat().iter().any(|name| path == root.join(name))
            || referees.iter().any(|own| own.starts_with(path))
    };
    let mut in_data = paths::children(&root.join("data"));
    in_data.retain(|path| path.is_dir());
    for path in [paths::children(root), in_data].concat() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let Some(&(_, mut right, mut concern)) = kinds.iter().find(|kind| kind.0.is_match(&name))
        else {
            continue;
        };
        // A folder `validators` may hold those of outputs too.
        let is_for_outputs = |inner: &PathBuf| {
            paths::lossless(inner.file_name().unwrap_or_default()).starts_with("output")
        };
        if concern == Concern::Validation && paths::children(&path).iter().any(is_for_outputs) {
            (right, concern) = ("input_validators and output_validator", Concern::Everything);
        }
        // The sources that a package does not use are accounted for one by one.
        let is_candidate = path.is_dir() || concern != Concern::Solutions;
        let has_program = || {
            toolchain::files_below(&path).iter().any(|file| {
                toolchain::is_in_builtin_language(file)
                    || is_grammar(file)
                    || (path.is_dir() && (scan::is_source(file) || read::is_script(file)))
            })
        };
        if is_candidate && paths::extension(&path) != "disabled" && !is_read(&path) && has_program()
        {
            leave_out(&path, concern, &format!("move it into {right}"));
        }
    }
}

/// Finds the sources in `include` that no solution in their language gets.
fn included(root: &Path, mut leave_out: impl FnMut(&Path, Concern, &str)) {
    for path in paths::children(&root.join("include")) {
        let files = toolchain::files_below(&path);
        let languages = files.iter().flat_map(|file| toolchain::builtin_name(file));
        let codes = Vec::from_iter(languages.map(toolchain::folder_of_included));
        let mut read = codes.iter().chain(&["default", "python2"]);
        if let Some(code) = codes
            .first()
            .filter(|_| !read.any(|own| path.ends_with(own)))
        {
            let remedy = format!("move its sources into include/{code}");
            leave_out(&path, Concern::Verdicts, &remedy);
        }
    }
}

/// Finds the graders of a package in which no group asks for one.
pub fn find_graders(root: &Path, omissions: &mut Omissions) {
    for grader in all_in(&root.join("graders")) {
        let fault = "is not used, since no group says `grading: custom`";
        let remedy = "add that line to data/testdata.yaml";
        let omission = Omission::new(Reason::UnusedSettings, &grader, fault, remedy);
        omissions.add(Concern::Verdicts, omission);
    }
}

/// Finds the files that have a name like that of one of the package's own, and are not in its place.
fn namesakes(root: &Path, files: &[PathBuf], mut leave_out: impl FnMut(&Path, Concern, &str)) {
    let kinds = [
        (
            regex!(r"(?i)^\.?time[-_]?limit(?:\.txt)?$"),
            TIME_LIMIT_FILE,
            Concern::Verdicts,
        ),
        (
            regex!(r"(?i)^domjudge[-_]?problem\.ini"),
            DOMJUDGE_FILE,
            Concern::Verdicts,
        ),
        (
            regex!(r"(?i)^(?:submis+ions?|expectations?)\.ya?ml$"),
            "submissions/submissions.yaml",
            Concern::Solutions,
        ),
        (
            regex!(r"(?i)^gen(?:e?rat[eo]rs?)?\.ya?ml$"),
            "generators/generators.yaml",
            Concern::Everything,
        ),
    ];
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_yaml = ["yaml", "yml"].contains(&&*paths::extension(file));
        // No other file beside the submissions is read.
        let is_beside_submissions = is_yaml
            && file.parent() == Some(&root.join("submissions"))
            && !paths::is_hidden(file)
            && !is_for_group(file);
        let by_name = kinds.iter().find(|(pattern, right, _)| {
            pattern.is_match(&name) || (is_yaml && is_slip_for(file, right))
        });
        if let Some(&(_, right, concern)) = by_name.or(is_beside_submissions.then_some(&kinds[2]))
            && *file != root.join(right)
            && !file.with_extension("in").exists()
        {
            leave_out(file, concern, &format!("make it the package's {right}"));
        }
    }
}

/// Whether a file that is not hidden has the stem of `right`, with at most one letter wrong.
fn is_slip_for(file: &Path, right: &str) -> bool {
    let [own, right] =
        [file, Path::new(right)].map(|path| path.file_stem().unwrap_or_default().to_string_lossy());
    !paths::is_hidden(file) && strsim::osa_distance(&own, &right) <= 1
}

fn is_for_group(file: &Path) -> bool {
    ["yaml", "yml"].contains(&&*paths::extension(file))
        && GROUP_FILES.iter().any(|right| is_slip_for(file, right))
}

/// Finds the settings for a group of tests that lie outside `data`.
fn group_settings(root: &Path, files: &[PathBuf], mut leave_out: impl FnMut(&Path, Concern, &str)) {
    // A generator may copy such a file into `data`. One that has a namesake there may be left over.
    let [data, generators] = ["data", "generators"].map(|name| root.join(name));
    for file in files {
        let is_of_group =
            is_for_group(file) && !file.starts_with(&data) && !file.starts_with(&generators);
        let has_namesake = || data.join(file.file_name().unwrap_or_default()).exists();
        let sets_checks = || read::text(file).is_ok_and(|text| text.contains("validator"));
        if is_of_group && (!has_namesake() || sets_checks()) {
            leave_out(file, Concern::Everything, "move it into data");
        }
    }
}

/// Finds the settings and the dialogues in `data` that are for no case and no group. `inputs` are those of the cases, stored or not.
pub fn find_in_data(data: &Path, inputs: &BTreeSet<PathBuf>, omissions: &mut Omissions) {
    let entries = WalkDir::new(data).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| paths::extension(entry.path()) != "files");
    for entry in entries.flatten() {
        let (file, extension) = (entry.path(), paths::extension(entry.path()));
        let input = file.with_extension("in");
        // Only a sample may be a dialogue alone.
        if extension == "interaction"
            && file.starts_with(data.join("secret"))
            && !inputs.contains(&input)
        {
            let omission = Omission::new(Reason::UnpairedFile, file, "has no input", "add one");
            omissions.add(Concern::Everything, omission);
        }
        if !["yaml", "yml"].contains(&&*extension) || paths::is_hidden(file) {
            continue;
        }
        let is_of_case = extension == "yaml" && (inputs.contains(&input) || input.exists());
        // A misnamed file of a group has an omission of its own.
        let is_of_group = file.ends_with("testdata.yaml")
            || file.ends_with("test_group.yaml")
            || misnamed::right_name(entry.file_name()).is_some();
        let has_effect =
            || read::text(file).is_ok_and(|text| regex!(r"(?:args|_flags) *:").is_match(&text));
        if !is_of_case && !is_of_group && has_effect() {
            let fault = "is not used, since it is named after no case";
            let remedy = "name it X.yaml beside X.in, or test_group.yaml for its folder";
            omissions.add(
                Concern::Everything,
                Omission::new(Reason::UnusedSettings, file, fault, remedy),
            );
        }
    }
}

/// Finds the files among the tests of the validators that are a part of none.
pub fn find_among_probes(data: &Path, probes: &[Probe], omissions: &mut Omissions) {
    let inputs = BTreeSet::from_iter(probes.iter().map(|probe| probe.case.input.path()));
    let mut folders = paths::children(data);
    folders.retain(|folder| is_of_probes(folder));
    for file in folders.iter().flat_map(|own| toolchain::files_below(own)) {
        if !inputs.contains(&file.with_extension("in")) && !pairing::is_ordinary(&file) {
            let fault = "is a part of no complete test, so it is not tried";
            let remedy = "name an input X.in, and add X.ans and X.out for a test of an output";
            let omission = Omission::new(Reason::UnpairedFile, &file, fault, remedy);
            omissions.add(Concern::Validation, omission);
        }
    }
}

/// Finds the tests of an output validator that reads no single output.
pub fn find_idle_probes(data: &Path, package: &Package, omissions: &mut Omissions) {
    let is_interactive =
        package.settings.interactor.is_some() && package.settings.checker.is_none();
    if !is_interactive && package.judging.passes == Passes::One {
        return;
    }
    let of_outputs = package
        .probes
        .iter()
        .filter(|own| matches!(own.demand, Demand::Accepted(_) | Demand::Rejected(_)));
    let folders = of_outputs.filter_map(|own| child_towards(data, &own.case.input.path()));
    for folder in BTreeSet::from_iter(folders.filter(|own| is_of_probes(own))) {
        let fault = "is not tried, since the problem is interactive or has several passes";
        let omission = Omission::new(Reason::OutsideTests, &folder, fault, "remove it");
        omissions.add(Concern::Validation, omission);
    }
}

/// Finds the groups in `secret` that have no case. `counts` has the folders with cases.
pub fn find_empty_groups(
    secret: &Path,
    counts: &HashMap<PathBuf, usize>,
    omissions: &mut Omissions,
) {
    for group in paths::children(secret) {
        let is_group =
            || group.is_dir() && paths::extension(&group) != "files" && !scan::is_passed_by(&group);
        if !counts.contains_key(&group) && is_group() {
            let (fault, remedy) = ("is a group with no case", "add its cases, remove it");
            let omission = Omission::new(Reason::NoData, &group, fault, remedy);
            omissions.add(Concern::Everything, omission);
        }
    }
}
