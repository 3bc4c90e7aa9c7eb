//! How many inputs `stress` tries, where starting programs is most of the work.

use std::process::Command;

use crate::data::{self, EXAMPLES, PYTHON};
use crate::race::{Contender, casecheck, peak_mebibytes, race, succeed};

const INPUTS: &str = "300";
const GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 9)
print(n)
print(*[random.randint(1, 99) for _ in range(n)])";
const VALIDATOR: &str = "assert int(input()) == len(input().split())";
const SOLUTION: &str = "input()\nprint(sum(map(int, input().split())))";
const REFERENCE: &str = "input()\nprint(sum(int(word) for word in input().split()))";
const CHECKER: &str = "import sys
output, answer = (open(name).read().split() for name in sys.argv[2:4])
sys.exit(output != answer)";

pub fn with_python_helpers() {
    let programs = [
        ("generator", GENERATOR),
        ("validator", VALIDATOR),
        ("reference", REFERENCE),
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

const FAST: &str = r#"#include <cstdio>
#include <algorithm>
int main() { int n; long long a, run = 0, best = -2e18; scanf("%d", &n);
    while (n-- && scanf("%lld", &a)) run = std::max(run + a, a), best = std::max(best, run);
    printf("%lld\n", best); }"#;
const BRUTE_FORCES: [(&str, &str); 2] = [
    (
        "brute.py",
        "n = int(input())\na = list(map(int, input().split()))\nprint(max(sum(a[i:j + 1]) for j in range(n) for i in range(j + 1)))",
    ),
    (
        "brute.cpp",
        r#"#include <cstdio>
#include <algorithm>
long long a[200000];
int main() { int n; long long best = -2e18; scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", a + i);
    for (int i = 0; i < n; i++) for (int j = i; j < n; j++) {
        long long sum = 0; for (int k = i; k <= j; k++) sum += a[k];
        best = std::max(best, sum); }
    printf("%lld\n", best); }"#,
    ),
];

/// Compares the inputs that a cubic brute force answers under a statement's bounds and under tiny ones.
pub fn under_wide_bounds() {
    println!("stress for 5 s: inputs compared under the statement's bounds, against tiny bounds");
    let solution = data::write("subarray/a.cpp", FAST);
    for (name, text) in BRUTE_FORCES {
        let reference = data::write(&format!("subarray/{name}"), text);
        let count = |format: &str, seed: &str| -> f64 {
            let mut search = casecheck(&[
                "stress",
                &solution,
                "--reference",
                &reference,
                "--duration",
                "5",
            ]);
            let printed = succeed(search.args(["--input-format", format, "--seed", seed]));
            let (_, rest) = printed.split_once("no counterexample in ").unwrap();
            rest.split(' ')
                .next()
                .unwrap()
                .replace(',', "")
                .parse()
                .unwrap()
        };
        let formats = ["n 1..8; a[n] -9..9", "n 1..2e5; a[n] -1e9..1e9"];
        let rounds = ["1", "2", "3"].map(|seed| formats.map(|format| count(format, seed)));
        let [tiny, wide] =
            [0, 1].map(|side| rounds.iter().map(|round| round[side]).sum::<f64>() / 3.0);
        println!(
            "  {name:<10} {wide:.0} against {tiny:.0}: {:.2}",
            wide / tiny
        );
    }
}
