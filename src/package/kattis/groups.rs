//! The settings of test groups and of single cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::yaml::{self, GroupSettings, InputValidatorWords};
use crate::compare::{Comparison, Mode};
use crate::config::Bound;
use crate::corpus::{CaseRules, ValidatorArguments};
use crate::files::paths;
use crate::package::description::{Conventions, child_towards};

pub struct Groups {
    pub data: PathBuf,
    /// These are the problem's own, and come before those of a group.
    pub checker_arguments: Vec<String>,
    pub has_own_checker: bool,
    /// This holds each settings file that has been read.
    pub settings: HashMap<PathBuf, GroupSettings>,
}

impl Conventions for Groups {
    /// The other folders of `data` hold inputs that are invalid on purpose, among other things.
    fn holds(&self, file: &Path) -> bool {
        let is_of_tests = |child: PathBuf| {
            child == file || is_named(&child, "sample") || is_named(&child, "secret")
        };
        child_towards(&self.data, file).is_some_and(is_of_tests) && !self.is_attachment(file)
    }

    fn leaves_out(&self, input: &Path) -> Option<PathBuf> {
        let place = child_towards(&self.data, input);
        let place = place.or_else(|| child_towards(self.data.parent()?, input));
        place.filter(|_| !self.is_attachment(input))
    }

    fn rules(&mut self, input: &Path) -> Result<CaseRules> {
        let files = self.read_settings(input)?;
        let nearest_first = || files.iter().map(|file| &self.settings[file]);

        let own_arguments = nearest_first().find_map(|settings| {
            settings
                .output_validator_args
                .as_ref()
                .or(settings.output_validator_flags.as_ref())
        });
        let mut checker_arguments = self.checker_arguments.clone();
        checker_arguments.extend(own_arguments.cloned().unwrap_or_default().0);
        let flags = if self.has_own_checker {
            &[]
        } else {
            &checker_arguments[..]
        };
        let comparison = default_validator(flags).with_context(|| {
            format!("in the output validator's flags for {}", paths::name(input))
        })?;

        let for_validators = nearest_first().find_map(|settings| {
            settings
                .input_validator_args
                .as_ref()
                .or(settings.input_validator_flags.as_ref())
        });
        let for_solution = nearest_first().find_map(|settings| settings.args.clone());
        Ok(CaseRules {
            comparison,
            checker_arguments,
            validator_arguments: for_validators.map(validator_arguments).unwrap_or_default(),
            solution_arguments: for_solution.unwrap_or_default().0,
            files: Some(input.with_extension("files")).filter(|folder| folder.is_dir()),
            ..CaseRules::default()
        })
    }
}

impl Groups {
    /// Whether a file is among those that a case gives to the solution.
    fn is_attachment(&self, file: &Path) -> bool {
        let inside = file.strip_prefix(&self.data).into_iter();
        inside
            .flat_map(Path::ancestors)
            .any(|folder| paths::extension(folder) == "files")
    }

    /// Reads the files that may hold settings for an input, and lists them with the nearest first.
    fn read_settings(&mut self, input: &Path) -> Result<Vec<PathBuf>> {
        let mut files = vec![input.with_extension("yaml")];
        let folders = input.ancestors().skip(1);
        for folder in folders.take_while(|folder| folder.starts_with(&self.data)) {
            files.extend([folder.join("test_group.yaml"), folder.join("testdata.yaml")]);
        }
        for file in &files {
            if !self.settings.contains_key(file) {
                self.settings.insert(file.clone(), yaml::load(file)?);
            }
        }
        Ok(files)
    }
}

/// A package that was made on Windows or macOS may spell its folders with capitals.
pub fn is_named(folder: &Path, name: &str) -> bool {
    folder
        .file_name()
        .is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn validator_arguments(words: &InputValidatorWords) -> ValidatorArguments {
    let mut arguments = ValidatorArguments::default();
    match words {
        InputValidatorWords::ForAll(words) => arguments.for_all = words.0.clone(),
        InputValidatorWords::ByName(named) => {
            for (name, words) in named {
                arguments.by_name.insert(name.clone(), words.0.clone());
            }
        }
    }
    arguments
}

/// Gives the comparison that Kattis's default output validator makes with these flags.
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
                "the default validator has no flag `{flag}`; remove it, \
                 or add the package's own validator"
            ),
        }
    }
    Ok(comparison)
}
