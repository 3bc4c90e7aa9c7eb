//! The baselines: the least that any runner must do, as a loop in C.

use std::process::Command;
use std::sync::LazyLock;

use crate::data::{count_cases, workplace};
use crate::race::{Contender, succeed};

/// Lists the folder and reads both files of each pair.
pub fn reading(folder: &str) -> Contender {
    starting("least-work read loop", folder, &[])
}

/// Starts the program on each input, and reads what it prints and the answer.
pub fn starting(name: &str, folder: &str, program: &[&str]) -> Contender {
    static BUILT: LazyLock<()> = LazyLock::new(|| {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/bare.c");
        succeed(Command::new("gcc").args(["-O2", "-pthread", source, "-o", "bare"]));
    });
    LazyLock::force(&BUILT);
    let mut command = Command::new(workplace("bare"));
    command.arg(folder).args(program);
    Contender::new(name, command).printing(format!("{} cases", count_cases(folder)))
}
