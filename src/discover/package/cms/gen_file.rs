//! `gen/GEN`, which has a line for each case and opens each subtask.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::plan::{TestPlan, Validator};
use crate::base::text::tokens;
use crate::model::corpus::{Generation, Maker};

pub struct GenFile<'a> {
    pub root: &'a Path,
    pub generator: Option<&'a Path>,
    pub validator: Option<&'a Validator>,
    /// To task-maker, `# ST: 10` is a comment. To CMS it opens a subtask.
    pub is_of_task_maker: bool,
}

impl GenFile<'_> {
    pub fn read(&self, text: &str) -> Result<TestPlan> {
        let mut plan = TestPlan::default();
        for (line, number) in text.lines().zip(1..) {
            self.add(line, &mut plan)
                .with_context(|| format!("gen/GEN:{number}"))?;
        }
        Ok(plan)
    }

    /// Quotes mean nothing in a line, and a second `#` starts a comment after a directive.
    fn add(&self, line: &str, plan: &mut TestPlan) -> Result<()> {
        let mut parts = line.split('#');
        let words = |text: &str| {
            text.split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let arguments = words(parts.next().unwrap_or_default());
        if !arguments.is_empty() {
            let generation = |program: &Path| Generation::new(program.to_owned(), arguments);
            plan.inputs
                .push(self.generator.map(generation).map(Maker::Generator));
            return Ok(());
        }
        let comment = parts.next().unwrap_or_default();
        let Some((directive, value)) = comment.split_once(':') else {
            let copied = comment.trim().strip_prefix("COPY ");
            if copied.is_some_and(|file| self.root.join(file.trim()).is_file()) {
                bail!("without a colon this is a comment, and no test; write `#COPY:`");
            }
            return Ok(());
        };
        match if self.is_of_task_maker {
            directive
        } else {
            directive.trim_start()
        } {
            "COPY" => plan
                .inputs
                .push(Some(Maker::Copy(self.root.join(value.trim())))),
            "ST" if plan.subtasks.is_empty() && !plan.inputs.is_empty() => {
                bail!("a case comes before the first `#ST:`; move it into a subtask")
            }
            "ST" => {
                let points = tokens::number(value.trim()).context("write a number after `ST:`")?;
                plan.open_subtask(points, self.validator.cloned());
            }
            "STNAME" => plan.last_subtask()?.name = Some(value.trim().to_owned()),
            "STDEP" => plan.last_subtask()?.dependencies.extend(words(value)),
            _ => {}
        }
        Ok(())
    }
}
