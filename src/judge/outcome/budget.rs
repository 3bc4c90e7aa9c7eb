//! Bounds the size of a report.

use std::collections::HashMap;

use crate::base::verdict::Verdict;
use crate::model::schema::{CaseResult, EntryNames};

/// Of each solution's unexpected failures, this many keep their detail.
const UNEXPECTED_IN_DETAIL: usize = 200;
const EXPECTED_IN_DETAIL: usize = 20;

#[derive(Default)]
pub struct DetailBudget {
    /// By the solution, and by whether the failure is expected.
    spent: HashMap<(EntryNames, bool), usize>,
}

impl DetailBudget {
    /// Drops the result's detail if enough of its kind have kept theirs.
    pub fn apply(&mut self, result: &mut CaseResult) {
        if result.detail.is_none() {
            return;
        }
        let allowed = match result.verdict {
            // Every case of a source that does not compile has the same to say.
            Verdict::Ce => 1,
            _ if result.expected => EXPECTED_IN_DETAIL,
            _ => UNEXPECTED_IN_DETAIL,
        };
        let kind = (result.entry_names(), result.expected);
        let spent = self.spent.entry(kind).or_default();
        *spent += 1;
        if *spent > allowed {
            result.detail = None;
        }
    }
}
