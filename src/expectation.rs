//! What a solution is meant to get, as the name of its folder or a package declares it.

use std::collections::BTreeSet;

use crate::schema::StoredExpectation;
use crate::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};

/// A solution that ran can earn any of these verdicts.
pub const ANY: &[Verdict] = &[Ac, Wa, Tle, Mle, Ole, Re];
pub const FAILURE: &[Verdict] = &[Wa, Tle, Mle, Ole, Re];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    pub name: String,
    /// Every case must get one of these.
    pub permitted: BTreeSet<Verdict>,
    /// Some case must get one of these, unless there are none.
    pub required: BTreeSet<Verdict>,
    /// Where several rules hold together, the same goes for each of these.
    pub also_required: Vec<BTreeSet<Verdict>>,
}

impl Expectation {
    /// Some case must get a `required` verdict; the others may pass, or get one of `also`.
    pub fn new(name: &str, required: &[Verdict], also: &[Verdict]) -> Self {
        Self {
            name: name.to_owned(),
            permitted: [&[Ac], required, also].concat().into_iter().collect(),
            required: required.iter().copied().collect(),
            also_required: Vec::new(),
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

    pub fn must_pass(&self) -> bool {
        self.permitted.iter().eq([&Ac])
    }
}

impl From<&Expectation> for StoredExpectation {
    fn from(expectation: &Expectation) -> Self {
        let Expectation {
            name,
            permitted,
            required,
            also_required,
        } = expectation.clone();
        Self {
            name,
            permitted,
            required,
            also_required,
        }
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
