//! What a solution is tried on.

use crate::content::Content;
use crate::corpus::{CaseRules, Contents};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a Content,
    /// An interactive problem need not have one.
    pub answer: Option<&'a Content>,
    pub rules: &'a CaseRules,
}

impl<'a> Trial<'a> {
    pub fn of(contents: &'a Contents, rules: &'a CaseRules) -> Self {
        Self {
            input: &contents.input,
            answer: contents.answer.as_ref(),
            rules,
        }
    }
}
