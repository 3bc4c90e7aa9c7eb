//! What may differ from one case of a problem to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::model::compare::Comparison;
use crate::model::scoring::Points;

#[derive(Clone, Debug, Default)]
pub struct CaseRules {
    pub comparison: Comparison,
    pub checker_arguments: Vec<String>,
    pub validator_arguments: ValidatorArguments,
    pub answer_validator_arguments: ValidatorArguments,
    pub solution_arguments: Vec<String>,
    /// The solution finds this folder's files in its own folder.
    pub files: Option<PathBuf>,
    pub points: Option<Points>,
    /// A package's rules for submissions call the case by this, or by a folder above it.
    pub label: String,
}

#[derive(Clone, Debug, Default)]
pub struct ValidatorArguments {
    pub for_all: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
    /// Where there are any, these are all the runs of the package's validators.
    pub calls: Vec<ValidatorCall>,
}

/// Among a validator's arguments, this stands for the path of the input.
pub const INPUT: &str = "{input}";

#[derive(Clone, Debug, Default)]
pub struct ValidatorCall {
    pub validator: PathBuf,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
}

impl ValidatorArguments {
    /// A package may name a validator with its extension or without.
    pub fn of(&self, validator: &Path) -> &[String] {
        let names = [validator.file_name(), validator.file_stem()];
        let own = names
            .into_iter()
            .find_map(|name| self.by_name.get(name?.to_str()?));
        own.unwrap_or(&self.for_all)
    }
}
