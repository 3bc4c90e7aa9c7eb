//! A problem as Competitive Companion sends it, and as cph stores it in a `.prob` file.

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use crate::config::{FileName, Size, Time};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedProblem {
    pub tests: Vec<Test>,
    #[serde(default)]
    pub interactive: bool,
    pub custom_checker_path: Option<String>,
    /// This is in milliseconds.
    time_limit: Option<f64>,
    /// This is in MiB.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
pub struct Test {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

impl SavedProblem {
    /// Gives nothing if the text is no JSON object.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        if !text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
        {
            return Ok(None);
        }
        let problem: Self = serde_json::from_str(text)
            .context("it is not a problem from Competitive Companion or cph; save it again")?;
        if problem.tests.is_empty() {
            bail!("the problem has no tests; add some, and save it again");
        }
        Ok(Some(problem))
    }

    /// Writes its limits and files as a settings file.
    pub fn settings(&self) -> Result<String> {
        fn line<T: std::str::FromStr<Err = &'static str>>(
            key: &str,
            value: Option<String>,
        ) -> Result<String> {
            let Some(value) = value else {
                return Ok(String::new());
            };
            value
                .parse::<T>()
                .map_err(|remedy| anyhow!("the problem's {key} is `{value}`; {remedy}"))?;
            Ok(format!("{key} = {}\n", toml::Value::String(value)))
        }
        let limit = |limit: Option<f64>, unit| {
            limit
                .filter(|limit| *limit > 0.0)
                .map(|limit| format!("{limit}{unit}"))
        };
        let file =
            |stream: &Option<Stream>| stream.as_ref().and_then(|stream| stream.file_name.clone());
        let lines = [
            "problem = \"none\"\n".to_owned(),
            line::<Time>("time-limit", limit(self.time_limit, "ms"))?,
            line::<Size>("memory-limit", limit(self.memory_limit, "M"))?,
            line::<FileName>("input-file", file(&self.input))?,
            line::<FileName>("output-file", file(&self.output))?,
        ];
        Ok(lines.concat())
    }
}
