//! testlib, as Polygon uses it: the exit code is the verdict.

use bstr::ByteSlice;
use regex::bytes::regex;

use super::interface::{Decision, Protocol, Reply};
use crate::exec::process::Status;
use crate::model::expectation::WRONG_FORMAT;
use crate::model::scoring::Claim;

const POINTS_EXIT: i32 = 7;

pub struct Testlib {
    pub is_assumed: bool,
}

impl Protocol for Testlib {
    /// A wrong answer, a wrong format, and an output that ends too soon.
    fn rejecting_exits(&self) -> &'static [i32] {
        &[1, 2, 8]
    }

    fn scoring_exits(&self, errors: &[u8], has_points: bool) -> Vec<i32> {
        match partial_score(errors) {
            // The code is added to a base, which depends on how testlib was built.
            Some(score) => [0, 16, 50]
                .map(|base| (base + i32::from(score)) % 256)
                .into(),
            None => Vec::from_iter(has_points.then_some(POINTS_EXIT)),
        }
    }

    fn remark(&self, status: Status) -> Option<&'static str> {
        match status {
            Status::Exited(42 | 43) => Some("if it is Kattis's, give --protocol kattis"),
            Status::Exited(POINTS_EXIT) => {
                Some("that gives points, which only the tests of a Polygon package have")
            }
            Status::Exited(1) | Status::Signalled(_) => {
                Some("if it rejects by failing, as oj's judges do, give --protocol oj")
            }
            _ => None,
        }
    }

    fn decide(&self, reply: &Reply) -> Result<Decision, &'static str> {
        let mut decision = Decision::by_exit(reply, self.accepting_exit());
        // `_pc(0)` exits as a right answer does, and only its words tell them apart.
        if let Some(percent) = partial_score(reply.errors) {
            decision.is_accepted = false;
            decision.claim = Some(Claim::Share(f64::from(percent.min(100)) / 100.0));
        } else if reply.status == Status::Exited(POINTS_EXIT) {
            decision.is_accepted = true;
            decision.claim = Some(Claim::Points(
                points(reply).ok_or("it gave points, and no number")?,
            ));
        } else if matches!(reply.status, Status::Exited(2 | 8))
            && !decision.message.starts_with(WRONG_FORMAT)
        {
            decision.message = format!("{WRONG_FORMAT} {}", decision.message)
                .trim_end()
                .to_owned();
        }
        let has_low_score = matches!(reply.printed_number(), Some(0.0..1.0));
        if self.is_assumed && decision.is_accepted && has_low_score {
            return Err(
                "it exited with 0 but printed a low score; name its protocol, \
                 such as --protocol cms",
            );
        }
        if self.is_assumed && decision.is_accepted && ends_in_rejection(reply) {
            return Err(
                "it exited with 0, but its words are a rejection; make it exit with 1 to reject, \
                 or give --protocol testlib if only the exit code counts",
            );
        }
        Ok(decision)
    }
}

/// Reads the argument of `_pc`.
fn partial_score(errors: &[u8]) -> Option<u16> {
    let words = regex!(r"(?-u)partially correct \((\d+)\)");
    words.captures(errors)?[1].to_str().ok()?.parse().ok()
}

fn points(reply: &Reply) -> Option<f64> {
    let points = regex!(r"(?m-u)^points ([0-9.]+)");
    points.captures(reply.errors)?[1]
        .to_str()
        .ok()?
        .parse()
        .ok()
}

/// A referee that was written for a shell loop prints its verdict, and always exits with 0.
fn ends_in_rejection(reply: &Reply) -> bool {
    let rejection = regex!(
        r"(?m-u)(?i-u)^\W*(?:(?:wa|wrong answer|incorrect|rejected)\b|(?:wrong|fail|failed|false)\W*$)"
    );
    [reply.printed, reply.errors]
        .into_iter()
        .filter_map(|text| text.trim_ascii().lines().next_back())
        .any(|line| rejection.is_match(line))
}
