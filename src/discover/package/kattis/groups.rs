//! What holds for each case of a Kattis package.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::data::is_of_probes;
use super::files::InputValidatorWords;
use super::scores::{Scores, Style, nearest};
use super::settings::GroupSettingsReader;
use crate::base::files::paths;
use crate::discover::package::description::{Conventions, child_towards, outside_tests};
use crate::model::compare::{Comparison, Mode};
use crate::model::config::Bound;
use crate::model::corpus::{Case, CaseRules};
use crate::model::omission::{Omission, Reason};
use crate::model::scoring::Scheme;

pub struct Groups {
    pub settings: GroupSettingsReader,
    /// The problem's own arguments, which come before those of a group.
    pub checker_arguments: Vec<String>,
    pub has_own_checker: bool,
    pub style: Style,
    /// The number of cases in and below each folder.
    pub counts: HashMap<PathBuf, usize>,
}

impl Conventions for Groups {
    /// The other folders of `data` hold inputs that are invalid on purpose, among other things.
    fn holds(&self, file: &Path) -> bool {
        let is_of_tests = |child: PathBuf| {
            child == file || is_named(&child, "sample") || is_named(&child, "secret")
        };
        child_towards(&self.settings.data, file).is_some_and(is_of_tests)
            && !self.is_attachment(file)
            && !self.is_misnamed(file)
    }

    fn leaves_out(&self, input: &Path) -> Option<Omission> {
        const OTHER_USES: [&str; 6] = [
            "attachments",
            "generators",
            "include",
            "statement",
            "problem_statement",
            "testing_tool_test",
        ];
        let data = &self.settings.data;
        let place = child_towards(data, input).or_else(|| child_towards(data.parent()?, input))?;
        let has_other_use = OTHER_USES.iter().any(|name| is_named(&place, name));
        if has_other_use || is_of_probes(&place) || self.is_attachment(input) {
            return None;
        }
        if !self.is_misnamed(input) {
            return Some(outside_tests(&place));
        }
        Some(Omission::new(
            Reason::OutsideTests,
            input,
            "is no part of the package, since the format does not allow its name",
            "name it with ASCII letters, digits and `_.-`",
        ))
    }

    fn rules(&mut self, input: &Path) -> Result<CaseRules> {
        let all = self.settings.of_case(input)?;
        let own_arguments = all.iter().find_map(|own| {
            own.output_validator_args
                .as_ref()
                .or(own.output_validator_flags.as_ref())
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

        let for_validators = all.iter().find_map(|own| {
            own.input_validator_args
                .as_ref()
                .or(own.input_validator_flags.as_ref())
        });
        Ok(CaseRules {
            comparison,
            checker_arguments,
            validator_arguments: for_validators
                .map(InputValidatorWords::arguments)
                .unwrap_or_default(),
            answer_validator_arguments: nearest(&all, |own| &own.answer_validator_args)
                .map(InputValidatorWords::arguments)
                .unwrap_or_default(),
            solution_arguments: nearest(&all, |own| &own.args)
                .cloned()
                .unwrap_or_default()
                .0,
            files: Some(input.with_extension("files")).filter(|folder| folder.is_dir()),
            points: self.scores().points(input)?,
            label: self.scores().name_of(&input.with_extension("")),
        })
    }

    fn scheme(&mut self, cases: &[Case]) -> Result<Option<Scheme>> {
        self.scores().scheme(cases)
    }
}

impl Groups {
    fn scores(&mut self) -> Scores<'_> {
        Scores {
            style: self.style,
            settings: &mut self.settings,
            counts: &self.counts,
        }
    }

    /// Whether a file is among those that a case gives to the solution.
    fn is_attachment(&self, file: &Path) -> bool {
        let inside = file.strip_prefix(&self.settings.data).into_iter();
        inside
            .flat_map(Path::ancestors)
            .any(|folder| paths::extension(folder) == "files")
    }

    fn is_misnamed(&self, file: &Path) -> bool {
        let mut parts = file.strip_prefix(&self.settings.data).into_iter().flatten();
        parts.any(|part| !is_legal_name(part.as_ref()))
    }
}

/// A file of any other name is no part of a package.
fn is_legal_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_legal = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    !matches!(name, [b'.' | b'-', ..]) && name.iter().all(is_legal)
}

/// A package that was made on Windows or macOS may spell its folders with capitals.
pub fn is_named(folder: &Path, name: &str) -> bool {
    folder
        .file_name()
        .is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Returns the comparison that Kattis's default output validator makes with these flags.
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
