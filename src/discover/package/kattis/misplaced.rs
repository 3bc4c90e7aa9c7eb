//! Finds the programs and the settings files of a Kattis package that lie where the format does not look.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::regex;
use walkdir::WalkDir;

use crate::base::files::{paths, read};
use crate::discover::misnamed;
use crate::discover::package::description::Omissions;
use crate::exec::toolchain;
use crate::model::omission::{Concern, Omission, Reason};

pub fn find(root: &Path, omissions: &mut Omissions) {
    let mut leave_out = |path: &Path, concern, remedy: &str| {
        let omission = Omission::new(Reason::UnusedSettings, path, "is not used", remedy);
        omissions.add(concern, omission);
    };
    folders(root, &mut leave_out);
    programs(root, &mut leave_out);
    settings(root, &mut leave_out);
}

fn folders(root: &Path, mut leave_out: impl FnMut(&Path, Concern, &str)) {
    let slips = [
        ("output_checker", "output_validator", Concern::Verdicts),
        ("validators", "input_validators", Concern::Validation),
        ("input_validator", "input_validators", Concern::Validation),
        ("answer_validator", "answer_validators", Concern::Validation),
    ];
    let like_submissions = regex!(
        r"(?i)^(?:sols?|solutions|submissions?[-_]?(?:old|new|\d*)|accepted|wrong_answer|jury|src)$"
    );
    for folder in paths::children(root) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let (right, concern) = match slips.iter().find(|(slip, ..)| *slip == name) {
            Some(&(_, right, concern)) => (right, concern),
            None if name != "submissions" && like_submissions.is_match(&name) => {
                ("submissions", Concern::Solutions)
            }
            None => continue,
        };
        if toolchain::files_below(&folder)
            .iter()
            .any(|file| toolchain::is_in_builtin_language(file))
        {
            let remedy = format!("move its programs to {right}");
            leave_out(&folder, concern, &remedy);
        }
    }
}

fn programs(root: &Path, mut leave_out: impl FnMut(&Path, Concern, &str)) {
    for file in paths::children(root)
        .iter()
        .filter(|file| toolchain::is_in_builtin_language(file))
    {
        let (right, concern) = match &*file.file_stem().unwrap_or_default().to_string_lossy() {
            "check" | "checker" | "interactor" | "output_validator" => {
                ("output_validator", Concern::Verdicts)
            }
            "validate" | "validator" | "input_validator" => {
                ("input_validators", Concern::Validation)
            }
            _ => continue,
        };
        let remedy = format!("move it into {right}");
        leave_out(file, concern, &remedy);
    }
}

fn settings(root: &Path, mut leave_out: impl FnMut(&Path, Concern, &str)) {
    let entries = WalkDir::new(root)
        .min_depth(1)
        .max_depth(3)
        .sort_by_file_name();
    let entries = entries
        .into_iter()
        .filter_entry(|entry| !paths::is_hidden(entry.path()) && entry.file_name() != "data");
    for entry in entries.flatten() {
        let file = entry.path();
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let is_like = |name: &str| strsim::osa_distance(&stem, name) <= 1;
        if !["yaml", "yml"].contains(&&*paths::extension(file)) {
            continue;
        }
        for (name, concern) in [
            ("submissions", Concern::Solutions),
            ("generators", Concern::Everything),
        ] {
            let right = format!("{name}/{name}.yaml");
            if is_like(name) && !file.ends_with(&right) {
                leave_out(file, concern, &format!("make it {right}"));
            }
        }
        // A generator may copy such a file into `data`. One that has a namesake there may be left over.
        let is_of_group = (is_like("testdata") || is_like("test_group"))
            && !file.starts_with(root.join("generators"));
        let has_namesake = || root.join("data").join(entry.file_name()).exists();
        let sets_checks = || read::text(file).is_ok_and(|text| text.contains("validator"));
        if is_of_group && (!has_namesake() || sets_checks()) {
            leave_out(file, Concern::Everything, "move it into data");
        }
    }
}

/// Finds the settings in `data` that are for no case and no group. `inputs` are those of the cases, stored or not.
pub fn find_in_data(data: &Path, inputs: &BTreeSet<PathBuf>, omissions: &mut Omissions) {
    let entries = WalkDir::new(data).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| paths::extension(entry.path()) != "files");
    for entry in entries.flatten() {
        let (file, extension) = (entry.path(), paths::extension(entry.path()));
        if !["yaml", "yml"].contains(&&*extension) || paths::is_hidden(file) {
            continue;
        }
        let input = file.with_extension("in");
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
