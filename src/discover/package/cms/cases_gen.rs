//! task-maker's `gen/cases.gen`, which may name several generators and validators.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use regex::regex;

use super::plan::{TestPlan, Validator};
use crate::base::text::tokens;
use crate::model::corpus::{Generation, Maker};

/// The generators or the validators, each with its path and the names of its arguments.
#[derive(Default)]
struct Programs {
    by_name: HashMap<String, (PathBuf, Vec<String>)>,
    /// It is the one called `default`, or else the first.
    default: Option<String>,
}

#[derive(Default)]
struct Reader {
    root: PathBuf,
    plan: TestPlan,
    generators: Programs,
    validators: Programs,
    current_generator: Option<String>,
    /// Those of the whole task come first, and then those of the current subtask.
    constraints: Vec<String>,
    constraints_of_task: usize,
}

pub fn read(root: &Path, text: &str) -> Result<TestPlan> {
    let mut reader = Reader {
        root: root.to_owned(),
        ..Reader::default()
    };
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim();
        reader
            .add(line)
            .with_context(|| format!("gen/cases.gen:{number}"))?;
    }
    Ok(TestPlan {
        counts_from_zero: true,
        ..reader.plan
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim())
}

impl Programs {
    fn define(&mut self, root: &Path, name: &str, definition: &str) -> Result<()> {
        let (path, arguments) = first_word(definition);
        self.by_name.insert(
            name.to_owned(),
            (root.join(path), shell_words::split(arguments)?),
        );
        if self.default.is_none() || name == "default" {
            self.default = Some(name.to_owned());
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Result<(PathBuf, Vec<String>)> {
        let program = self.by_name.get(name).cloned();
        program.with_context(|| format!("no program is called `{name}`; define it with GEN or VAL"))
    }
}

impl Reader {
    fn add(&mut self, line: &str) -> Result<()> {
        let Some((command, rest)) = line.strip_prefix(':').map(first_word) else {
            let generator = self
                .current_generator
                .clone()
                .unwrap_or_else(|| "default".into());
            return if line.is_empty() {
                Ok(())
            } else {
                self.add_case(&generator, line)
            };
        };
        match (command, first_word(rest)) {
            ("GEN", (name, "")) => self.current_generator = Some(name.to_owned()),
            ("GEN", (name, definition)) => self.generators.define(&self.root, name, definition)?,
            ("VAL", (name, "")) => {
                if self.plan.last_subtask()?.start < self.plan.inputs.len() {
                    bail!(
                        "a validator is chosen for a whole subtask; move this line above its cases"
                    );
                }
                self.plan.last_subtask()?.validator = Some(self.validator(name)?)
            }
            ("VAL", (name, definition)) => {
                self.validators.define(&self.root, name, definition)?;
                let defined = self.validator(name)?.path;
                self.plan.defined_validators.insert(defined);
            }
            ("RUN", (name, arguments)) => self.add_case(name, arguments)?,
            ("SUBTASK", (points, name)) => self.open_subtask(points, name)?,
            ("STDEP", _) => {
                let names = rest.split_whitespace().map(String::from);
                self.plan.last_subtask()?.dependencies.extend(names);
            }
            ("COPY", _) => {
                self.plan.last_subtask()?;
                self.plan
                    .inputs
                    .push(Some(Maker::Copy(self.root.join(rest))));
            }
            ("CONSTRAINT", _) => self.constraints.push(rest.to_owned()),
            _ => bail!(
                "unknown command `{command}`; use GEN, VAL, RUN, SUBTASK, STDEP, COPY or CONSTRAINT"
            ),
        }
        Ok(())
    }

    fn validator(&self, name: &str) -> Result<Validator> {
        let (path, arguments) = self.validators.named(name)?;
        Ok(Validator { path, arguments })
    }

    fn open_subtask(&mut self, points: &str, name: &str) -> Result<()> {
        if self.plan.subtasks.is_empty() {
            self.constraints_of_task = self.constraints.len();
        }
        self.constraints.truncate(self.constraints_of_task);
        self.current_generator.clone_from(&self.generators.default);
        let points = tokens::number(points).context("write a number after SUBTASK")?;
        let validator = self
            .validators
            .default
            .as_ref()
            .map(|name| self.validator(name));
        self.plan.open_subtask(points, validator.transpose()?).name =
            Some(name.replace([' ', '\t'], "")).filter(|name| !name.is_empty());
        Ok(())
    }

    fn add_case(&mut self, generator: &str, arguments: &str) -> Result<()> {
        self.plan.last_subtask()?;
        let (program, names) = self.generators.named(generator)?;
        let arguments = shell_words::split(arguments)?;
        let value = |operand: &str| match operand.strip_prefix('$') {
            Some("ST_NUM") => Some(self.plan.subtasks.len() as i64 - 1),
            Some(name) => arguments
                .get(names.iter().position(|own| own == name)?)?
                .parse()
                .ok(),
            None => operand.parse().ok(),
        };
        if let Some(broken) = self.constraints.iter().find(|chain| !holds(chain, value)) {
            bail!("its arguments break the constraint `{broken}`; correct one of the two");
        }
        self.plan
            .inputs
            .push(Some(Maker::Generator(Generation::new(program, arguments))));
        Ok(())
    }
}

/// Checks a chain such as `1 <= $N < 10`, as far as its operands have values.
fn holds(chain: &str, value: impl Fn(&str) -> Option<i64>) -> bool {
    let operators = regex!("[<>]=?|=");
    let operands: Vec<_> = operators
        .split(chain)
        .map(|operand| value(operand.trim()))
        .collect();
    operators
        .find_iter(chain)
        .zip(operands.windows(2))
        .all(|(operator, pair)| {
            pair[0].zip(pair[1]).is_none_or(|(left, right)| {
                let sign = ['<', '=', '>'][(left.cmp(&right) as isize + 1) as usize];
                operator.as_str().contains(sign)
            })
        })
}
