//! The ways in which checkers, interactors and validators are called, and in which they answer.

mod cms;
mod interface;
mod kattis;
mod oj;
pub mod score_line;
mod testlib;

pub use interface::{Decision, Protocol, Reply, TrialFiles, Validity};

use crate::model::config::ProtocolName;

pub fn named(name: ProtocolName) -> &'static dyn Protocol {
    match name {
        ProtocolName::Testlib => &testlib::Testlib { is_assumed: false },
        ProtocolName::Kattis => &kattis::Kattis,
        ProtocolName::Cms => &cms::Cms,
        ProtocolName::Oj => &oj::Oj,
    }
}

/// A checker whose protocol nobody named is read as testlib's, but with suspicion.
pub fn assumed() -> &'static dyn Protocol {
    &testlib::Testlib { is_assumed: true }
}
