#![no_main]

use std::sync::LazyLock;

use casecheck::fuzzing;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("game") => fuzzing::game,
        Ok("post") => fuzzing::post,
        Ok("compare") => fuzzing::compare,
        Ok("format") => fuzzing::format,
        _ => panic!("the target must be game, post, compare or format"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
