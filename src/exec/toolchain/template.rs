//! A command with `{name}` placeholders.

use std::ffi::{OsStr, OsString};

#[derive(Clone, Debug, Default)]
pub struct Template {
    pub arguments: Vec<String>,
    /// What the placeholders stand for. A later value replaces an earlier one.
    values: Vec<(&'static str, OsString)>,
}

impl Template {
    pub fn new<T: ToString>(arguments: impl IntoIterator<Item = T>) -> Self {
        Self {
            arguments: arguments
                .into_iter()
                .map(|argument| argument.to_string())
                .collect(),
            values: Vec::new(),
        }
    }

    pub fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.values.push((name, value.as_ref().to_owned()));
        self
    }

    pub fn expand(&self) -> Vec<OsString> {
        self.arguments
            .iter()
            .map(|argument| self.fill(argument))
            .collect()
    }

    /// Works in one pass, so that braces in a file's name are never taken for a placeholder.
    pub fn fill(&self, text: &str) -> OsString {
        let mut pieces = text.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let value = |(name, rest)| {
                Some((
                    &self.values.iter().rfind(|(known, _)| *known == name)?.1,
                    rest,
                ))
            };
            match piece.split_once('}').and_then(value) {
                Some((value, rest)) => filled.extend([value.as_os_str(), OsStr::new(rest)]),
                None => filled.push(format!("{{{piece}")),
            }
        }
        filled
    }
}
