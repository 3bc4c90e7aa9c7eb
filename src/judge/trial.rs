//! What a solution is tried on.

use std::path::Path;

use crate::base::content::Content;
use crate::model::corpus::{CaseRules, Contents};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a Content,
    /// An interactive problem need not have one.
    pub answer: Option<&'a Content>,
    pub rules: &'a CaseRules,
    /// The referee writes its feedback here, where that must last from one pass to the next.
    pub kept_feedback: Option<&'a Path>,
    /// The name and the text of a file that the solution finds in its working folder.
    pub extra_file: Option<(&'a str, &'a str)>,
}

impl<'a> Trial<'a> {
    pub fn unanswered(input: &'a Content, rules: &'a CaseRules) -> Self {
        Self {
            input,
            answer: None,
            rules,
            kept_feedback: None,
            extra_file: None,
        }
    }

    pub fn of(contents: &'a Contents, rules: &'a CaseRules) -> Self {
        Self {
            input: &contents.input,
            answer: contents.answer.as_ref(),
            rules,
            kept_feedback: None,
            extra_file: None,
        }
    }

    /// Whether its test has no points of its own, though a referee may name some.
    pub fn has_unknown_worth(self) -> bool {
        self.rules
            .points
            .is_some_and(|points| points.has_unknown_worth())
    }
}
