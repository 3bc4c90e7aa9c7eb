//! The cases and the subtasks that a task lists, in `gen/GEN` or in `gen/cases.gen`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::corpus::{INPUT, Maker, ValidatorCall};

#[derive(Default)]
pub struct TestPlan {
    /// How each input is made. It is `None` for an input that is only stored.
    pub inputs: Vec<Option<Maker>>,
    pub subtasks: Vec<Subtask>,
    /// Those that `cases.gen` defines, whether or not a subtask gets them.
    pub defined_validators: BTreeSet<PathBuf>,
    /// A validator's argument counts the subtasks from 0 in `cases.gen`, and from 1 in `GEN`.
    pub counts_from_zero: bool,
}

#[derive(Default)]
pub struct Subtask {
    pub name: Option<String>,
    pub points: f64,
    /// The index of its first case. The rest follow, up to the next subtask.
    pub start: usize,
    /// It includes the cases of the subtasks with these names, or with `*` of all.
    pub dependencies: Vec<String>,
    pub validator: Option<Validator>,
}

#[derive(Clone)]
pub struct Validator {
    pub path: PathBuf,
    /// These may be the variables `$INPUT`, `$ST_NUM` and `$ST_NAME`. An empty list means `$INPUT
    /// $ST_NUM`.
    pub arguments: Vec<String>,
}

impl TestPlan {
    pub fn open_subtask(&mut self, points: f64, validator: Option<Validator>) -> &mut Subtask {
        self.subtasks.push_mut(Subtask {
            points,
            start: self.inputs.len(),
            validator,
            ..Subtask::default()
        })
    }

    pub fn last_subtask(&mut self) -> Result<&mut Subtask> {
        self.subtasks
            .last_mut()
            .context("it comes before the first subtask; move it into one")
    }

    /// Lists the cases of a subtask, with those of all that it depends on.
    pub fn cases_of(&self, subtask: usize) -> Result<Vec<usize>> {
        let mut included = BTreeSet::new();
        let mut waiting = vec![subtask];
        while let Some(next) = waiting.pop() {
            if !included.insert(next) {
                continue;
            }
            for name in &self.subtasks[next].dependencies {
                let is_meant = |&other: &usize| {
                    name == "*" || self.subtasks[other].name.as_ref() == Some(name)
                };
                let meant: Vec<_> = (0..self.subtasks.len()).filter(is_meant).collect();
                meant.first().with_context(|| {
                    format!("STDEP names `{name}`, which no subtask is called; correct it")
                })?;
                waiting.extend(meant);
            }
        }
        let own = |index: usize| {
            let end = self
                .subtasks
                .get(index + 1)
                .map_or(self.inputs.len(), |next| next.start);
            self.subtasks[index].start..end
        };
        Ok(included.into_iter().flat_map(own).collect())
    }

    /// Returns how a subtask has one of its cases validated.
    pub fn validation(&self, subtask: usize, case: usize) -> Result<Option<ValidatorCall>> {
        let Subtask {
            name, validator, ..
        } = &self.subtasks[subtask];
        let Some(Validator { path, arguments }) = validator else {
            return Ok(None);
        };
        let value = |variable: &str| {
            let value = match variable.trim_start_matches('$') {
                "INPUT" => Some(INPUT.to_owned()),
                "ST_NUM" => Some((subtask + usize::from(!self.counts_from_zero)).to_string()),
                "ST_NAME" => name.clone(),
                _ => None,
            };
            value.with_context(|| format!("a validator takes `{variable}`, which has no value; use $INPUT, $ST_NUM or $ST_NAME"))
        };
        let arguments = match &arguments[..] {
            [] => vec![value("INPUT")?, value("ST_NUM")?],
            named => named
                .iter()
                .map(|variable| value(variable))
                .collect::<Result<_>>()?,
        };
        let numbers = [("TM_SUBTASK", subtask), ("TM_TESTCASE", case)];
        let mut variables =
            Vec::from(numbers.map(|(key, number)| (key.to_owned(), number.to_string())));
        variables.extend(
            name.clone()
                .map(|name| ("TM_SUBTASK_NAME".to_owned(), name)),
        );
        Ok(Some(ValidatorCall {
            validator: path.clone(),
            arguments,
            variables,
        }))
    }

    /// Lists the generators and the validators.
    pub fn programs(&self) -> BTreeSet<&Path> {
        let generators = self.inputs.iter().filter_map(|maker| match maker {
            Some(Maker::Generator(generation)) => Some(&*generation.program),
            _ => None,
        });
        generators.chain(self.validators()).collect()
    }

    pub fn validators(&self) -> BTreeSet<&Path> {
        let all = self.subtasks.iter().flat_map(|subtask| &subtask.validator);
        all.map(|validator| &*validator.path).collect()
    }
}
