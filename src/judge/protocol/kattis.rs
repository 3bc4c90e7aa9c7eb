//! Kattis: a program exits with 42 to accept and with 43 to reject.

use super::interface::{Decision, Protocol, Reply, TrialFiles, Validity};
use crate::base::files::read;
use crate::base::text::tokens;
use crate::exec::process::Status;
use crate::model::corpus::CaseRules;
use crate::model::scoring::Claim;

pub struct Kattis;

impl Protocol for Kattis {
    fn checker_arguments(&self, files: &TrialFiles, rules: &CaseRules) -> Vec<String> {
        let mut arguments = vec![
            files.input.clone(),
            files.answer.clone(),
            files.feedback_folder.clone(),
        ];
        arguments.extend_from_slice(&rules.checker_arguments);
        arguments
    }

    fn pipes_output(&self) -> bool {
        true
    }

    fn interactor_arguments(&self, files: &TrialFiles, rules: &CaseRules) -> Vec<String> {
        self.checker_arguments(files, rules)
    }

    fn accepting_exit(&self) -> i32 {
        42
    }

    fn rejecting_exits(&self) -> &'static [i32] {
        &[43]
    }

    fn remark(&self, status: Status) -> Option<&'static str> {
        (status == Status::SUCCESS)
            .then_some("Kattis's protocol wants 42 or 43, and --protocol names another")
    }

    fn decide(&self, reply: &Reply) -> Result<Decision, &'static str> {
        let number = |name| {
            let file = reply.feedback_folder.map(|folder| folder.join(name));
            let Some(file) = file.filter(|file| file.exists()) else {
                return Ok(None);
            };
            let number = tokens::number(read::head(&file, 256).trim_ascii());
            number.map(Some).ok_or("its score is no number")
        };
        let claim = match (number("score.txt")?, number("score_multiplier.txt")?) {
            (Some(_), Some(_)) => return Err("it wrote both score.txt and score_multiplier.txt"),
            (points, share) => points.map(Claim::Points).or(share.map(Claim::Share)),
        };
        Ok(Decision {
            claim,
            ..Decision::by_exit(reply, self.accepting_exit())
        })
    }

    fn validity(&self, status: Status) -> Validity {
        match status {
            Status::Exited(42) => Validity::Valid,
            Status::SUCCESS => Validity::Doubtful(
                "exited with 0, where Kattis's protocol wants 42 \
                 (for testlib's, give --protocol testlib)",
            ),
            _ => Validity::Invalid,
        }
    }
}
