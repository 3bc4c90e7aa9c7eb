//! Finds the keys that no version of the format has, and those that a file has twice.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use regex::regex;
use serde_json::{Map, Value};
use walkdir::WalkDir;

use super::files::GROUP_FILES;
use super::{files, generator_keys, generators, submissions};
use crate::base::files::paths;
use crate::base::text::escape;
use crate::discover::package::description::Omissions;
use crate::discover::package::yaml::{Document, Words};
use crate::discover::package::{DOMJUDGE_FILE, keys};
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::UnknownKey;

const OF_PROBLEM: &str = "problem_format_version type name uuid version credits author source \
    source_url license rights_owner embargo_until limits keywords languages allow_file_writing \
    constants validation validator_flags grading scoring libraries";
const OF_LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes generator_time visualizer_time";
const OF_TESTS: &str = "args input_validator_args input_validator_flags output_validator_args \
    output_validator_flags answer_validator_args static_validator_args input_visualizer_args \
    output_visualizer_args on_reject grading grader_flags accept_score reject_score range scoring \
    max_score score_aggregation static_validation_score require_pass full_feedback hint description";
/// The words that may follow `type` or `validation`.
const KINDS: &str = "pass-fail scoring multi-pass interactive submit-answer default custom score";
/// The words that the default grader takes.
const GRADER_FLAGS: &str = "sum avg min max worst_error no_errors first_error always_accept \
    accept_if_any_accepted ignore_sample";
const OF_GRADING: &str = "objective show_test_data_groups";
const OF_MULTIPLIERS: &str = "ac_to_time_limit time_limit_to_tle";
const OF_DOMJUDGE: &str = "timelimit special_compare special_compare_args special_run name probid \
    externalid short-name points color allow_submit allow_judge";

/// Gives each key once, however many files have it. One that may be meant to change a result is an
/// omission too, and so is one that is repeated.
pub fn unknown(root: &Path, manifest: &Path, omissions: &mut Omissions) -> Vec<UnknownKey> {
    let mut read = |file: &Path| {
        let document = Document::read(file);
        for key in &document.repeated_keys {
            if file != manifest || keys::may_have_effect(key, key) {
                omissions.repeated_key(file, key);
            }
        }
        document.value
    };
    let written = read(manifest);
    let limits = &written["limits"];
    let mut sections = vec![
        (manifest.to_owned(), written.clone(), OF_PROBLEM),
        (manifest.to_owned(), limits.clone(), OF_LIMITS),
        (
            manifest.to_owned(),
            limits["time_multipliers"].clone(),
            OF_MULTIPLIERS,
        ),
    ];
    let mut overruled = Vec::new();
    let entries = WalkDir::new(root.join("data")).follow_links(true);
    let entries = entries.sort_by_file_name().into_iter().flatten();
    for file in entries.map(|entry| entry.into_path()) {
        if describes_tests(&file) {
            sections.push((file.clone(), read(&file), OF_TESTS));
            overruled.extend(overruled_key(&file).map(|key| (file, key)));
        }
    }
    read(&submissions::file_in(root));
    let listing = generators::file_in(root);
    for settings in generator_keys::check(&listing, &read(&listing), omissions) {
        sections.push((listing.clone(), settings, OF_TESTS));
    }
    for (file, key) in overruled {
        let fault = format!("has `{key}`, which {} overrules", GROUP_FILES[0]);
        let omission = Omission::new(Reason::UnusedSettings, &file, fault, "join the two files");
        omissions.add(Concern::Everything, omission);
    }
    let mut check_words = |file: &Path, section: &Value, key: &str, known| {
        for word in Words::from(section[key].clone()).0 {
            if let Some(nearest) = keys::nearest_other(&word, known) {
                let [word, nearest] = [&word, nearest].map(|own| format!("{key}: {own}"));
                omissions.unknown_key(Concern::Verdicts, file, &word, &nearest);
            }
        }
    };
    check_words(manifest, &written, "type", KINDS);
    check_words(manifest, &written, "validation", KINDS);
    if !sections
        .iter()
        .any(|(_, own, _)| own["grading"] == "custom")
    {
        for (file, section, _) in &sections {
            check_words(file, section, "grader_flags", GRADER_FLAGS);
        }
    }
    let of_grading = ["grading", "scoring"].map(|name| written[name].as_object());
    let names = of_grading.into_iter().flatten().flat_map(Map::keys);
    omissions.unknown_keys(manifest, names.map(String::as_str), OF_GRADING);
    let of_domjudge = files::domjudge_settings(root).unwrap_or_default();
    let names = of_domjudge.iter().map(|(key, _)| key.as_str());
    omissions.unknown_keys(&root.join(DOMJUDGE_FILE), names, OF_DOMJUDGE);
    let last = HashMap::<_, _>::from_iter(of_domjudge.iter().cloned());
    for (key, value) in &of_domjudge {
        if last[key] != *value && keys::may_have_effect(key, key) {
            omissions.repeated_key(&root.join(DOMJUDGE_FILE), key);
        }
    }

    let mut seen = HashSet::new();
    let mut unknown = Vec::new();
    for (file, keys, known) in sections {
        for key in keys.as_object().into_iter().flat_map(Map::keys) {
            let nearest = keys::nearest_other(key, known).filter(|_| seen.insert(key.clone()));
            let Some(nearest) = nearest else {
                continue;
            };
            let is_limit = known == OF_PROBLEM && regex!("(?i)^(?:time|mem)").is_match(key);
            let nearest = if is_limit { "limits" } else { nearest };
            let shown = escape::shortened(key, 100);
            let is_harmless = known == OF_PROBLEM && !keys::may_have_effect(key, nearest);
            unknown.push(UnknownKey {
                file: paths::name(&file),
                complaint: format!(
                    "the unknown key `{shown}` has no effect; the nearest known key is `{nearest}`"
                ),
                is_harmless,
            });
            if !is_harmless {
                omissions.unknown_key(concern(nearest), &file, key, nearest);
            }
        }
    }
    unknown
}

/// Finds a key of a group's older file that its newer file has with another value, under either of its names.
fn overruled_key(file: &Path) -> Option<String> {
    let [newer, older] = GROUP_FILES;
    let newer =
        Some(file.with_file_name(newer)).filter(|own| file.ends_with(older) && own.exists())?;
    let (own, newer) = (Document::read(file).value, Document::read(&newer).value);
    let (key, _) = own.as_object()?.iter().find(|&(key, value)| {
        let names = [key.clone(), key.replace("_flags", "_args")];
        let mut others = names.iter().flat_map(|name| newer.get(name));
        others.any(|other| other != value)
    })?;
    Some(escape::shortened(key, 100))
}

/// Returns which results a slip in this key may change.
fn concern(key: &str) -> Concern {
    match key.starts_with("input_validator") || key.starts_with("answer_validator") {
        true => Concern::Everything,
        false => Concern::Verdicts,
    }
}

fn describes_tests(file: &Path) -> bool {
    let is_of_group = GROUP_FILES.iter().any(|name| file.ends_with(name));
    is_of_group || (paths::extension(file) == "yaml" && file.with_extension("in").exists())
}
