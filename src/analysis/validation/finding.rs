//! One thing that is wrong with a corpus, as `validate --json` writes it.

use clap::ValueEnum;
use serde::Serialize;

use crate::base::text::escape;
use crate::base::verdict::Level;
use crate::model::config::Warning;
use crate::model::schema::Row;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: String,
    pub level: Level,
    pub path: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Row>,
    #[serde(skip)]
    pub warning: Option<Warning>,
}

impl Finding {
    pub fn error(rule: &str, path: String, message: String) -> Self {
        Self {
            rule: rule.to_owned(),
            level: Level::Error,
            path,
            message,
            line: None,
            column: None,
            diff: Vec::new(),
            warning: None,
        }
    }

    pub(super) fn warning(warning: Warning, path: String, message: String) -> Self {
        let value = warning.to_possible_value().unwrap_or_default();
        Self {
            level: Level::Warning,
            warning: Some(warning),
            ..Self::error(value.get_name(), path, message)
        }
    }

    pub(super) fn at(self, line: usize, column: usize) -> Self {
        Self {
            line: Some(line),
            column: Some(column),
            ..self
        }
    }

    /// Returns the path with the line and the column, where they apply.
    pub fn place(&self) -> String {
        let mut place = escape::visible(&self.path);
        for number in self.line.into_iter().chain(self.column) {
            place += &format!(":{number}");
        }
        place
    }
}
