//! The settings files of a package, as far as casecheck reads them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::base::files::read;
use crate::discover::package::DOMJUDGE_FILE;
use crate::discover::package::yaml::{Section, Words};
use crate::model::corpus::ValidatorArguments;

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    pub problem_format_version: Words,
    #[serde(rename = "type")]
    pub kind: Words,
    pub validation: Words,
    pub validator_flags: Words,
    pub languages: Words,
    #[serde(alias = "scoring")]
    pub grading: Section<Grading>,
    pub limits: Section<StatedLimits>,
    /// Each is a text, or a map of variants.
    pub constants: Section<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Grading {
    pub objective: Words,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StatedLimits {
    pub validation_time: Words,
    pub validation_passes: Words,
    pub time_limit: Words,
    pub memory: Words,
    pub output: Words,
    pub code: Words,
    pub time_multiplier: Words,
    pub time_safety_margin: Words,
    pub time_multipliers: Section<Multipliers>,
    pub time_resolution: Words,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Multipliers {
    pub ac_to_time_limit: Words,
    pub time_limit_to_tle: Words,
}

pub const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// `test_group.yaml`, the older `testdata.yaml`, or the file of a single case.
#[derive(Default, Deserialize)]
pub struct GroupSettings {
    pub output_validator_args: Option<Words>,
    pub output_validator_flags: Option<Words>,
    pub input_validator_args: Option<InputValidatorWords>,
    pub input_validator_flags: Option<InputValidatorWords>,
    pub answer_validator_args: Option<InputValidatorWords>,
    pub args: Option<Words>,

    pub on_reject: Option<Words>,
    pub grading: Option<Words>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Words>,
    pub reject_score: Option<Words>,
    pub range: Option<Words>,

    pub max_score: Option<Words>,
    pub score_aggregation: Option<Words>,
    pub require_pass: Option<Words>,
    pub static_validation_score: Option<Words>,
    /// Only drafts of the newer format have this.
    pub scoring: Option<Value>,
}

impl GroupSettings {
    pub fn states_score(&self) -> bool {
        self.max_score.is_some() || self.accept_score.is_some()
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum InputValidatorWords {
    /// The legacy format names one validator so.
    OfOne {
        name: String,
        flags: Words,
    },
    ByName(BTreeMap<String, Words>),
    ForAll(Words),
}

impl InputValidatorWords {
    pub fn arguments(&self) -> ValidatorArguments {
        let mut arguments = ValidatorArguments::default();
        match self {
            Self::OfOne { name, flags } => {
                arguments.by_name = [(name.clone(), flags.0.clone())].into()
            }
            Self::ForAll(words) => arguments.for_all = words.0.clone(),
            Self::ByName(named) => {
                for (name, words) in named {
                    arguments.by_name.insert(name.clone(), words.0.clone());
                }
            }
        }
        arguments
    }
}

/// A rule of `submissions.yaml`.
#[derive(Clone, Default, Deserialize)]
pub struct SubmissionRule {
    pub permitted: Option<Words>,
    pub required: Option<Words>,
    pub score: Option<Words>,
    pub message: Option<String>,
    pub use_for_time_limit: Option<String>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    /// Among these are the rules for some of the cases.
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
}

impl SubmissionRule {
    pub fn is_about_results(&self) -> bool {
        self.permitted.is_some()
            || self.required.is_some()
            || self.score.is_some()
            || self.message.is_some()
            || self.others.values().any(Value::is_object)
    }
}

/// Lists the keys of DOMjudge's file that have a value, each with that.
pub fn domjudge_settings(root: &Path) -> Result<Vec<(String, String)>> {
    let text = read::text_if_there(&root.join(DOMJUDGE_FILE))?.unwrap_or_default();
    let lines = text.lines().filter(|line| !line.starts_with([';', '#']));
    let bare = |text: &str| text.trim().trim_matches(['\'', '"']).to_owned();
    let settings = lines.filter_map(|line| line.split_once(['=', ':']));
    Ok(settings
        .map(|(key, value)| (bare(key), bare(value)))
        .filter(|(_, value)| !value.is_empty())
        .collect())
}
