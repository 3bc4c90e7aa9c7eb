//! online-judge-tools: a judge accepts with 0, and rejects in any other way.

use super::interface::Protocol;

pub struct Oj;

impl Protocol for Oj {
    fn rejecting_exits(&self) -> &'static [i32] {
        &[]
    }

    /// Most of them reject by a failed assertion.
    fn rejects_by_failing(&self) -> bool {
        true
    }
}
