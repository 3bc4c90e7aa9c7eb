//! The settings of test groups and of single cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{read_yaml, words};
use crate::compare::{Comparison, Mode};
use crate::config::Bound;
use crate::corpus::Case;
use crate::files::paths;
use crate::package::CaseRules;

#[derive(Debug)]
pub struct Groups {
    data: PathBuf,
    /// The problem's own, which come before a group's.
    checker_arguments: Vec<String>,
    files: HashMap<PathBuf, Value>,
}

impl Groups {
    pub fn new(data: PathBuf, checker_arguments: Vec<String>) -> Self {
        Self {
            data,
            checker_arguments,
            files: HashMap::new(),
        }
    }

    /// The other folders of `data` hold inputs that are invalid on purpose.
    pub fn holds(&self, input: &Path) -> bool {
        let Ok(inside) = input.strip_prefix(&self.data) else {
            return false;
        };
        (inside.starts_with("sample") || inside.starts_with("secret"))
            && !inside
                .ancestors()
                .any(|folder| paths::extension(folder) == "files")
    }

    pub fn rules(&mut self, case: &Case, has_own_checker: bool) -> Result<CaseRules> {
        let input = case.input.path();
        let groups = case
            .input
            .folder()
            .ancestors()
            .take_while(|folder| folder.starts_with(&self.data));
        let group_files = groups
            .flat_map(|folder| ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)));
        let nearest_first: Vec<_> = [input.with_extension("yaml")]
            .into_iter()
            .chain(group_files)
            .collect();
        for path in &nearest_first {
            if !self.files.contains_key(path) {
                self.files.insert(
                    path.clone(),
                    if path.is_file() {
                        read_yaml(path)?
                    } else {
                        Value::Null
                    },
                );
            }
        }
        let setting = |keys: &[&str]| {
            let mut values = nearest_first
                .iter()
                .flat_map(|path| keys.iter().map(|key| &self.files[path][key]));
            values
                .find(|value| !value.is_null())
                .unwrap_or(&Value::Null)
        };
        let own_arguments = words(setting(&[
            "output_validator_args",
            "output_validator_flags",
        ]));
        let checker_arguments = [self.checker_arguments.clone(), own_arguments].concat();
        let flags = if has_own_checker {
            &[]
        } else {
            &checker_arguments[..]
        };
        Ok(CaseRules {
            comparison: default_validator(flags)
                .with_context(|| format!("in the output validator's flags for {}", case.id))?,
            validator_arguments: match setting(&["input_validator_args", "input_validator_flags"]) {
                Value::Object(named) => named
                    .iter()
                    .map(|(name, arguments)| (name.clone(), words(arguments)))
                    .collect(),
                for_all => [(String::new(), words(for_all))].into(),
            },
            solution_arguments: words(setting(&["args"])),
            files: Some(input.with_extension("files")).filter(|folder| folder.is_dir()),
            checker_arguments,
        })
    }
}

/// The comparison that Kattis's default output validator makes with these flags.
fn default_validator(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        keeps_bom: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut bound = || -> Result<_> {
            let bound = flags.next().and_then(|text| text.parse::<Bound>().ok());
            Ok(Some(
                bound
                    .with_context(|| format!("{flag} must be followed by a number from 0 up"))?
                    .0,
            ))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = Mode::Exact,
            "float_absolute_tolerance" => comparison.tolerance.absolute = bound()?,
            "float_relative_tolerance" => comparison.tolerance.relative = bound()?,
            "float_tolerance" => {
                comparison.tolerance.absolute = bound()?;
                comparison.tolerance.relative = comparison.tolerance.absolute;
            }
            _ => bail!(
                "the default validator has no flag `{flag}`; remove it, or add the package's own validator"
            ),
        }
    }
    Ok(comparison)
}
