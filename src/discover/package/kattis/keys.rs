//! Finds the keys that no version of the format has.

use std::collections::HashSet;
use std::path::Path;

use regex::regex;
use serde_json::{Map, Value};
use walkdir::WalkDir;

use super::files::GROUP_FILES;
use crate::base::files::paths;
use crate::base::text::{escape, phrase};
use crate::discover::package::description::Omissions;
use crate::discover::package::yaml;
use crate::exec::toolchain::Constants;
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

/// Gives each key once, however many files have it. One that may be meant to change a result is an
/// omission too. A file that cannot be read is left to whatever uses it.
pub fn unknown(
    manifest: &Path,
    written: &Value,
    data: &Path,
    omissions: &mut Omissions,
) -> Vec<UnknownKey> {
    let mut sections = vec![
        (manifest.to_owned(), written.clone(), OF_PROBLEM),
        (manifest.to_owned(), written["limits"].clone(), OF_LIMITS),
    ];
    let entries = WalkDir::new(data).follow_links(true).sort_by_file_name();
    for file in entries.into_iter().flatten().map(|entry| entry.into_path()) {
        if describes_tests(&file) {
            let keys = yaml::load_as_written(&file, &Constants::default()).unwrap_or_default();
            sections.push((file, keys, OF_TESTS));
        }
    }

    let mut seen = HashSet::new();
    let mut unknown = Vec::new();
    for (file, keys, known) in sections {
        for key in keys.as_object().into_iter().flat_map(Map::keys) {
            let nearest = phrase::nearest(key, known.split_whitespace()).unwrap_or_default();
            if nearest != key && seen.insert(key.clone()) {
                let shown = escape::shortened(key, 100);
                let concern = concern(key, nearest, known);
                unknown.push(UnknownKey {
                    file: paths::name(&file),
                    complaint: format!("the unknown key `{shown}` has no effect; the nearest known key is `{nearest}`"),
                    is_harmless: concern.is_none(),
                });
                if let Some(concern) = concern {
                    let fault = format!("has the unknown key `{shown}`, which has no effect");
                    let remedy = format!("correct it (the nearest known key is `{nearest}`)");
                    omissions.add(
                        concern,
                        Omission::new(Reason::UnknownKey, &file, fault, &remedy),
                    );
                }
            }
        }
    }
    unknown
}

/// Returns which results an unknown key may be meant to change. Judges add keys of their own to the
/// top of `problem.yaml`, such as a difficulty, so there it must resemble one that has an effect.
fn concern(key: &str, nearest: &str, known: &str) -> Option<Concern> {
    let has_effect_pattern = regex!(
        "(?i)time|mem|limit|valid|toler|float|sensitive|check|interact|pass|scor|grad|compar|type|version|const|language"
    );
    let is_slip = strsim::osa_distance(&escape::shortened(key, 100), nearest) <= 2;
    let has_effect =
        has_effect_pattern.is_match(key) || (is_slip && has_effect_pattern.is_match(nearest));
    if known == OF_PROBLEM && !has_effect {
        None
    } else if nearest.starts_with("input_validator") || nearest.starts_with("answer_validator") {
        Some(Concern::Everything)
    } else {
        Some(Concern::Verdicts)
    }
}

fn describes_tests(file: &Path) -> bool {
    let is_of_group = GROUP_FILES.iter().any(|name| file.ends_with(name));
    is_of_group || (paths::extension(file) == "yaml" && file.with_extension("in").exists())
}
