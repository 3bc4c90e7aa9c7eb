//! What a solution is meant to get, as the name of its folder or a package declares it.

use std::collections::BTreeSet;
use std::ops::Not;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use globset::GlobBuilder;
use serde::{Deserialize, Serialize};

use crate::base::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};

/// A solution that ran can earn any of these verdicts.
pub const ANY: &[Verdict] = &[Ac, Wa, Tle, Mle, Ole, Re];
pub const FAILURE: &[Verdict] = &[Wa, Tle, Mle, Ole, Re];

/// A checker's message starts so where testlib's verdict is a presentation error.
pub const WRONG_FORMAT: &str = "wrong output format";

/// Reports store it in this form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub name: String,
    /// Every case must get one of these.
    pub permitted: BTreeSet<Verdict>,
    /// Some case must get one of these, unless there are none.
    pub required: BTreeSet<Verdict>,
    /// Where several rules hold together, the same goes for each of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_required: Vec<BTreeSet<Verdict>>,
    /// The verdict that the groups give the whole must be one of these, unless there are none.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub overall: BTreeSet<Verdict>,
    /// Whether it must not get the full score.
    #[serde(default, rename = "partial", skip_serializing_if = "Not::not")]
    pub is_partial: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

/// A further rule, for some of the cases or for all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// A glob on the labels of cases, or empty for all of them.
    pub pattern: String,
    /// The pattern matches these cases and these groups.
    pub cases: BTreeSet<Arc<str>>,
    pub groups: Vec<String>,
    pub permitted: Option<BTreeSet<Verdict>>,
    /// Whether `permitted` holds in place of what is permitted for the whole.
    pub replaces: bool,
    pub required: BTreeSet<Verdict>,
    /// Whether the cases with a required verdict must all earn a part of their points, or one of them nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earns_part: Option<bool>,
    /// The lowest score and the highest.
    pub score: Option<[f64; 2]>,
    /// The referee's message on some case must hold this text.
    pub message: Option<String>,
    /// Whether a derived time limit must leave these cases enough time.
    #[serde(skip)]
    pub sets_time_limit: bool,
}

impl Part {
    pub fn covers(&self, case: &str) -> bool {
        self.pattern.is_empty() || self.cases.contains(case)
    }
}

/// Joins verdicts as in "WA or TLE".
pub fn either(verdicts: &BTreeSet<Verdict>) -> String {
    let names: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    names.join(" or ")
}

impl Expectation {
    /// Some case must get a `required` verdict; the others may pass, or get one of `also`.
    pub fn new(name: &str, required: &[Verdict], also: &[Verdict]) -> Self {
        Self {
            name: name.to_owned(),
            permitted: [&[Ac], required, also].concat().into_iter().collect(),
            required: required.iter().copied().collect(),
            ..Self::default()
        }
    }

    pub fn of_folder(name: &str) -> Option<Self> {
        let required: &[Verdict] = match name {
            "accepted" => &[],
            "wrong_answer" => &[Wa],
            "time_limit_exceeded" => &[Tle],
            "run_time_error" => &[Re, Mle],
            "brute_force" => &[Tle, Re, Mle],
            "rejected" => FAILURE,
            _ => return None,
        };
        Some(Self::new(name, required, &[]))
    }

    /// Adds a demand that some case get one of these verdicts.
    pub fn require(&mut self, verdicts: BTreeSet<Verdict>) {
        if self.required.is_empty() {
            self.required = verdicts;
        } else if !verdicts.is_empty() && !self.required.is_subset(&verdicts) {
            self.also_required.push(verdicts);
        }
    }

    /// Finds the cases and the groups of each part that has none yet, and returns the patterns that match
    /// nothing. `cases` holds each case's name and label. A pattern matches a label, or a folder above it.
    pub fn place<'a>(
        &mut self,
        cases: impl Iterator<Item = (&'a Arc<str>, &'a str)> + Clone,
        groups: &[&String],
    ) -> Result<Vec<String>> {
        let mut idle = Vec::new();
        for part in self
            .parts
            .iter_mut()
            .filter(|part| !part.pattern.is_empty() && part.cases.is_empty())
        {
            let glob = GlobBuilder::new(&part.pattern.replace(' ', ""))
                .literal_separator(true)
                .empty_alternates(true)
                .build();
            let glob =
                glob.with_context(|| format!("a rule has the bad pattern `{}`", part.pattern))?;
            let pattern = glob.compile_matcher();
            let is_meant = |(_, label): &(_, &str)| {
                Path::new(&label.replace(' ', ""))
                    .ancestors()
                    .any(|above| pattern.is_match(above))
            };
            part.cases = cases
                .clone()
                .filter(is_meant)
                .map(|(id, _)| id.clone())
                .collect();
            part.groups = groups
                .iter()
                .copied()
                .filter(|name| pattern.is_match(name))
                .cloned()
                .collect();
            if part.cases.is_empty() && part.groups.is_empty() {
                idle.push(part.pattern.clone());
            }
        }
        Ok(idle)
    }

    /// Returns what holds of a package's submission that the user names. Each of its failures is shown as
    /// any solution's is, and a demand for a failure, a score or a message still holds.
    pub fn when_named(&self) -> Option<Self> {
        let has_demand = |part: &Part| part.score.is_some() || part.message.is_some();
        (self.demands_failure() || self.parts.iter().any(has_demand)).then(|| Self {
            permitted: [Ac].into(),
            parts: Vec::from_iter(self.parts.iter().map(|part| Part {
                permitted: None,
                replaces: false,
                ..part.clone()
            })),
            ..self.clone()
        })
    }

    /// Whether some case, of the whole or of a part, must get another verdict than AC.
    pub fn demands_failure(&self) -> bool {
        let mut all = self
            .demands()
            .chain(self.parts.iter().map(|part| &part.required));
        all.any(|verdicts| !verdicts.is_empty() && !verdicts.contains(&Ac))
    }

    pub fn must_pass(&self) -> bool {
        self.permitted.iter().eq([&Ac]) && !self.parts.iter().any(|part| part.replaces)
    }

    pub fn demands_anything(&self) -> bool {
        self.permitted.len() < ANY.len() || !self.required.is_empty() || !self.parts.is_empty()
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        let parts = || self.parts.iter().filter(|part| part.covers(case));
        let is_replaced = parts().any(|part| part.replaces);
        let mut of_parts = parts().flat_map(|part| &part.permitted);
        (is_replaced || self.permitted.contains(&verdict))
            && of_parts.all(|set| set.contains(&verdict))
    }

    /// For each of these sets, some case must get one of its verdicts.
    pub fn demands(&self) -> impl Iterator<Item = &BTreeSet<Verdict>> {
        let all = std::iter::once(&self.required).chain(&self.also_required);
        all.filter(|verdicts| !verdicts.is_empty())
    }

    pub fn messages(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().flat_map(|part| &part.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_folder_permits_a_fault_of_the_build_the_case_or_the_checker() {
        for name in [
            "accepted",
            "wrong_answer",
            "time_limit_exceeded",
            "run_time_error",
            "rejected",
        ] {
            let permitted = Expectation::of_folder(name).unwrap().permitted;
            assert!(
                [Verdict::Ce, Verdict::Bad, Verdict::Je]
                    .iter()
                    .all(|verdict| !permitted.contains(verdict))
            );
        }
    }
}
