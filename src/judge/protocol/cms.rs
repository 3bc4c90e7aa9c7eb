//! CMS: a checker always exits with 0, and prints a score from 0 to 1.

use super::interface::{Decision, Protocol, Reply, TrialFiles};
use crate::model::corpus::CaseRules;
use crate::model::scoring::Claim;

pub struct Cms;

impl Protocol for Cms {
    fn checker_arguments(&self, files: &TrialFiles, _rules: &CaseRules) -> Vec<String> {
        vec![
            files.input.clone(),
            files.answer.clone(),
            files.output.clone(),
        ]
    }

    fn rejecting_exits(&self) -> &'static [i32] {
        &[]
    }

    fn decide(&self, reply: &Reply) -> Result<Decision, &'static str> {
        let Some(score @ 0.0..=1.0) = reply.printed_number() else {
            return Err("it printed no score from 0 to 1");
        };
        let said = String::from_utf8_lossy(reply.errors.trim_ascii());
        // CMS shows a stock message in the contestant's language.
        let message = match said.strip_prefix("translate:") {
            Some(stock) => format!("the checker says: {stock}"),
            None => said.into_owned(),
        };
        Ok(Decision {
            is_accepted: score == 1.0,
            claim: Some(Claim::Share(score)),
            message,
        })
    }
}
