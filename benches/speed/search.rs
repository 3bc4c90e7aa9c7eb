//! How many inputs `stress` tries, where starting programs is most of the work.

use std::process::Command;

use crate::data::{self, EXAMPLES, PYTHON};
use crate::race::{Contender, casecheck, peak_mebibytes, race};

const INPUTS: &str = "300";
const GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 9)
print(n)
print(*[random.randint(1, 99) for _ in range(n)])";
const VALIDATOR: &str = "assert int(input()) == len(input().split())";
const SOLUTION: &str = "input()\nprint(sum(map(int, input().split())))";
const CHECKER: &str = "import sys
output, answer = (open(name).read().split() for name in sys.argv[2:4])
sys.exit(output != answer)";

pub fn with_python_helpers() {
    let programs = [
        ("generator", GENERATOR),
        ("validator", VALIDATOR),
        ("reference", SOLUTION),
        ("checker", CHECKER),
    ];
    let mut search = casecheck(&[
        "stress",
        &data::write("sum/a.py", SOLUTION),
        "--runs",
        INPUTS,
    ]);
    for (role, text) in programs {
        search
            .arg(format!("--{role}"))
            .arg(data::write(&format!("sum/{role}.py"), text));
    }
    let steps = format!(
        "set -e; cd sum; for seed in $(seq {INPUTS}); do
            $0 generator.py $seed > in; $0 validator.py < in; $0 reference.py < in > answer
            $0 a.py < in > out; $0 checker.py in out answer
        done; rm in out answer"
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &steps, PYTHON]);
    let memory = peak_mebibytes(&search);
    let contenders = vec![
        Contender::new("shell loop", shell),
        Contender::new("casecheck stress", search).printing(format!("in {INPUTS} inputs")),
    ];
    race(
        &format!("{INPUTS} inputs, with five programs in Python"),
        3,
        contenders,
    );
    println!("  peak memory {memory} MiB");
}

pub fn in_a_kept_jvm() {
    let source = format!("{EXAMPLES}/Snake.java");
    let search = |flags: &[&str], games: &str| {
        let arguments = [&["stress", &source, "--seed", "1", "--runs", games], flags].concat();
        Contender::new(
            &format!("{games} games {}", flags.concat()),
            casecheck(&arguments),
        )
    };
    race(
        "stress in Java: a JVM for each game, against twenty times the games in a kept one",
        3,
        vec![search(&["--cold"], "200"), search(&[], "4000")],
    );
}
