//! The keys that each table of a settings file may have.

use std::ops::Range;

use toml::de::DeTable;

use crate::base::text::{escape, phrase};

/// Many problems can share these, so `[defaults]` and the user's own file take them.
const SHARED: &str = "confine read time-limit memory-limit output-limit raw-input input-file output-file \
    compare ignore-case tolerance abs-tolerance rel-tolerance allow allowances language";
const OF_ONE_PROBLEM: &str = "solution command grader problem reference validator generator input-format \
    checker interactor interactive protocol score";

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Top,
    Defaults,
    Languages,
    Language,
    Allowance,
}

impl Table {
    fn keys(self) -> Vec<&'static str> {
        let lists: &[_] = match self {
            Self::Top => &[SHARED, OF_ONE_PROBLEM, "defaults"],
            Self::Defaults => &[SHARED],
            Self::Languages => &[],
            Self::Language => &["extensions compile flags run env allowance"],
            Self::Allowance => &["time memory"],
        };
        lists
            .iter()
            .flat_map(|list| list.split_whitespace())
            .collect()
    }

    /// Finds a key that does not belong, and returns its place with what to do about it.
    pub fn check(self, entries: &DeTable) -> Result<(), (Range<usize>, String)> {
        for (key, value) in entries {
            let inner = match (self, &**key.get_ref()) {
                (Self::Languages, _) => Self::Language,
                (_, name) if !self.keys().contains(&name) => {
                    return Err((key.span(), self.complaint(name)));
                }
                (_, "defaults") => Self::Defaults,
                (_, "language") => Self::Languages,
                (_, "allowance") => Self::Allowance,
                _ => continue,
            };
            value
                .get_ref()
                .as_table()
                .map_or(Ok(()), |entries| inner.check(entries))?;
        }
        Ok(())
    }

    fn complaint(self, key: &str) -> String {
        let is_of_top = Self::Top.keys().contains(&key);
        match (self, key) {
            (Self::Defaults, "defaults") => "all of these keys are defaults already; drop the word `defaults` here".to_owned(),
            (Self::Defaults, "flags") => "flags belong to a language; write `language.cpp.flags` here".to_owned(),
            (Self::Defaults, _) if is_of_top => "this key describes one problem, so it cannot be a default; write it at the top of that \
                 problem's casecheck.toml".to_owned(),
            // A key that is added at the end of a file falls into the last table.
            _ if is_of_top => format!("move `{key}` above the first [table], since it is no key of that table"),
            _ => format!(
                "unknown key `{}`; the nearest known key is `{}`",
                escape::shortened(key, 100),
                phrase::nearest(key, self.keys()).unwrap_or_default()
            ),
        }
    }
}
