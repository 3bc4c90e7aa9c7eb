//! Kattis: a program exits with 42 to accept and with 43 to reject.

use super::interface::{Protocol, TrialFiles, Validity};
use crate::corpus::CaseRules;
use crate::process::Status;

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
