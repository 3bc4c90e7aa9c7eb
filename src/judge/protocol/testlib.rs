//! testlib, as Polygon uses it: the exit code is the verdict.

use bstr::ByteSlice;

use super::interface::{Decision, Protocol, Reply};
use crate::process::Status;

pub struct Testlib {
    pub is_assumed: bool,
}

impl Protocol for Testlib {
    /// These are a wrong answer, a wrong format, and an output that ends too soon.
    fn rejecting_exits(&self) -> &'static [i32] {
        &[1, 2, 8]
    }

    fn remark(&self, status: Status) -> Option<&'static str> {
        match status {
            Status::Exited(42 | 43) => Some("if it is Kattis's, give --protocol kattis"),
            Status::Exited(7) => Some("that gives points, and scores are not supported"),
            Status::Exited(1) | Status::Signalled(_) => {
                Some("if it rejects by failing, as oj's judges do, give --protocol oj")
            }
            _ => None,
        }
    }

    fn decide(&self, reply: &Reply) -> Result<Decision, &'static str> {
        let mut decision = Decision::by_exit(reply, self.accepting_exit());
        // `_pc(0)` exits as a right answer does, and only these words tell them apart.
        decision.is_accepted &= !reply.errors.contains_str("partially correct (");
        let has_low_score = matches!(reply.printed_number(), Some(0.0..1.0));
        if self.is_assumed && decision.is_accepted && has_low_score {
            return Err(
                "it exited with 0 but printed a low score; name its protocol, \
                 such as --protocol cms",
            );
        }
        Ok(decision)
    }
}
