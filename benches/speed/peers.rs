//! The other runners, installed beside the benchmark's data.

use std::process::Command;

use crate::data::{count_cases, workplace};
use crate::race::{Contender, succeed};

pub fn both(folder: &str, program: &str) -> [Contender; 2] {
    let cases = count_cases(folder);
    [
        toster(folder, program).printing(format!("{cases} correct")),
        oj(folder, program).printing(format!("{cases} cases")),
    ]
}

fn toster(folder: &str, program: &str) -> Contender {
    let path = workplace("toster/bin/toster");
    if !path.exists() {
        // Its build writes a helper into XDG_BIN_HOME.
        let mut install = Command::new("cargo");
        succeed(
            install
                .args(["install", "toster@1.2.2", "--root", "toster"])
                .env("XDG_BIN_HOME", workplace("toster/bin")),
        );
    }
    let mut command = Command::new(path);
    command.args(["--io", folder, program]);
    Contender::new("toster", command)
}

fn oj(folder: &str, program: &str) -> Contender {
    if !workplace("oj/bin/oj").exists() {
        succeed(Command::new("python3").args(["-m", "venv", "oj"]));
        succeed(Command::new(workplace("oj/bin/pip")).args([
            "install",
            "online-judge-tools==11.5.1",
            "setuptools<80",
        ]));
    }
    // It looks for updates at each start, unless it has no network.
    let mut command = Command::new("unshare");
    let jobs = rayon::current_num_threads().to_string();
    command.args([
        "-rn",
        "oj/bin/oj",
        "test",
        "--ignore-spaces",
        "-j",
        &jobs,
        "-d",
        folder,
        "-c",
        program,
    ]);
    Contender::new("oj", command)
}
