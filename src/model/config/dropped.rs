//! Finds the keys of a settings file whose loss could turn a failure into a pass.

use super::Settings;
use crate::model::compare::Mode;

impl Settings {
    /// Names a key that would make judging stricter than it is under `merged`. `stated` is the part of
    /// `merged` that is no mere default.
    pub fn stricter_key(&self, stated: &Self, merged: &Self) -> Option<&'static str> {
        let is_open = merged.compare.is_none() && !merged.has_tolerance();
        let yields = !stated.has_tolerance() && merged.has_tolerance();
        first([
            ("checker", self.checker.is_some()),
            ("interactor", self.interactor.is_some()),
            ("interactive", self.interactive == Some(true)),
            ("compare", self.compare == Some(Mode::Exact) && is_open),
            (
                "compare",
                is_replaced(self.compare, stated.compare, merged.compare),
            ),
            (
                "ignore-case",
                is_replaced(self.ignore_case, stated.ignore_case, merged.ignore_case),
            ),
            (
                "tolerance",
                yields && (self.has_tolerance() || self.compare == Some(Mode::Exact)),
            ),
            (
                "raw-input",
                self.raw_input == Some(true) && merged.raw_input.is_none(),
            ),
            ("grader", self.grader.is_some() && merged.grader.is_none()),
            (
                "input-file",
                self.input_file.is_some() && merged.input_file.is_none(),
            ),
            (
                "output-file",
                self.output_file.is_some() && merged.output_file.is_none(),
            ),
        ])
    }

    /// Names a key that checks inputs or answers, and that `merged` lacks.
    pub fn checking_key(&self, merged: &Self) -> Option<&'static str> {
        first([
            (
                "reference",
                self.reference.is_some() && merged.reference.is_none(),
            ),
            (
                "validator",
                self.validator.is_some() && merged.validator.is_none(),
            ),
            (
                "input-format",
                self.input_format.is_some() && merged.input_format.is_none(),
            ),
        ])
    }
}

/// Whether a default with another value takes the place of `own`.
fn is_replaced<T: PartialEq>(own: Option<T>, stated: Option<T>, merged: Option<T>) -> bool {
    own.is_some() && stated.is_none() && merged.is_some() && own != merged
}

fn first<const N: usize>(keys: [(&'static str, bool); N]) -> Option<&'static str> {
    keys.into_iter()
        .find_map(|(key, is_lost)| is_lost.then_some(key))
}
