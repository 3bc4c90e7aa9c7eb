//! `casecheck strengthen`.

use serde_json::Value;

use crate::harness::{Project, Run};

const FORMAT: &str = "--input-format 'n 1..3000; a[n] -1e9..1e9'";

/// Each prints the largest sum of a run of neighbours.
const SOURCES: [(&str, &str); 4] = [
    (
        "ok.cpp",
        "#include <algorithm>
#include <cstdio>
#include <string>
#define rep(i, n) for (int i = 0; i < (n); i++)
typedef long long ll;
const int N = 3005;
ll a[N];
template <class T> T unused(T x, const std::string &s) { return x + (s + s).size(); }
int main() {
    int n; scanf(\"%d\", &n);
    std::string name = \"a\"; name = name + name;
    rep(i, n) scanf(\"%lld\", &a[i]);
    ll best = a[0], run = 0;
    rep(i, n) {
        run += a[i];
        best = std::max(best, run);
        if (run < 0) run = 0;
    }
    printf(\"%lld\\n\", best);
}",
    ),
    (
        "ok.c",
        "#include <stdio.h>
int main(void) {
    int n; long long x, best = -2000000000, run = 0;
    scanf(\"%d\", &n);
    while (n-- > 0) {
        scanf(\"%lld\", &x);
        run += x;
        if (run > best) best = run;
        if (run < 0) run = 0;
    }
    printf(\"%lld\\n\", best);
}",
    ),
    (
        "ok.py",
        "n = int(input())
a = list(map(int, input().split()))
best, run = a[0], 0
for i in range(n):
    run += a[i]
    best = max(best, run)
    if run < 0:
        run = 0
print(best)
",
    ),
    (
        "Main.java",
        "import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = Integer.parseInt(in.next());
        long best = Long.MIN_VALUE, run = 0, x;
        for (int i = 0; i < n; i++) {
            x = Long.parseLong(in.next());
            run += x;
            best = Math.max(best, run);
            if (run < 0) run = 0;
        }
        System.out.println(\"\" + best);
    }
}",
    ),
];

fn project(name: &str, source: &str) -> Project {
    let project = Project::new();
    project
        .file(name, source)
        .case("tests/1", "3\n1 2 3\n", "6\n");
    project
}

fn uncaught(run: &Run) -> Vec<Value> {
    let all = run.json()["mutants"].as_array().unwrap().clone();
    all.into_iter()
        .filter(|mutant| mutant["status"] == "uncaught")
        .collect()
}

/// Builds a reported mutant from its line and its change alone, and holds it to what was said of it.
fn finds_the_gap_and_closes_it((name, source): (&str, &str)) {
    let project = project(name, source);
    // Each run of a mutant in Java starts a JVM.
    let is_slow = name.ends_with(".java");
    let duration = if is_slow { 30 } else { 8 };
    let command = format!("strengthen tests --reference {name} {FORMAT} --duration {duration}");
    let found = uncaught(&project.run(&format!("{command} --json -")).exits(1));
    let mutant = found
        .iter()
        .find(|mutant| mutant["from"] == "run < 0" && mutant["to"] != "run <= 0")
        .unwrap();
    let (line, [from, to, input]) = (
        mutant["line"].as_u64().unwrap() as usize,
        ["from", "to", "input"].map(|key| mutant[key].as_str().unwrap()),
    );
    assert!(
        source.lines().nth(line - 1).unwrap().contains(from)
            && found.iter().all(|mutant| mutant["to"] != "run <= 0")
    );
    let mutated = format!("mutant/{name}");
    project
        .file(&mutated, source.replace(from, to))
        .run(&format!("tests {mutated}"))
        .exits(0);
    project
        .file("shown/1.in", input)
        .run(&format!("shown --bless -s {name}"))
        .exits(0);
    project.run(&format!("shown {mutated}")).exits(1);
    if is_slow {
        return;
    }

    let saved = project
        .run(&format!("{command} --save tests --cases 12 --json -"))
        .exits(0);
    assert!((3..=12).contains(&saved.json()["added"].as_array().unwrap().len()));
    project.run(&format!("tests {mutated}")).exits(1);
    project
        .run(&format!(
            "validate tests --reference {name} {FORMAT} --strict"
        ))
        .exits(0)
        .never_shows("n = 3000");
}

#[test]
#[ignore = "slow"]
fn in_cpp() {
    require!("g++");
    finds_the_gap_and_closes_it(SOURCES[0]);
}

#[test]
#[ignore = "slow"]
fn in_the_other_languages() {
    require!("gcc", "python3", "javac");
    SOURCES[1..]
        .iter()
        .copied()
        .for_each(finds_the_gap_and_closes_it);
}

#[test]
fn builds_a_corpus_from_nothing_and_then_adds_next_to_nothing() {
    require!("gcc");
    let project = Project::new();
    project.file("ok.c", SOURCES[1].1);
    let added = |folder: &str| {
        let run = project.run(&format!("strengthen {folder} --reference ok.c {FORMAT} --save {folder} --json - --duration 5")).exits(0);
        let names = run.json()["added"].as_array().unwrap().clone();
        Vec::from_iter(names.iter().map(|name| name.as_str().unwrap().to_owned()))
    };
    let first = added("tests");
    for purpose in ["full-size-", "bound-", "catches-line-"] {
        assert!(
            first
                .iter()
                .any(|name| name.starts_with(&format!("tests/{purpose}"))),
            "{first:?}"
        );
    }
    let before = project.read(&first[0]);
    assert!(added("tests").len() <= 2);
    assert_eq!(project.read(&first[0]), before);
}

#[test]
fn refuses_what_it_could_prove_nothing_with() {
    require!("python3");
    let project = project("ok.py", SOURCES[2].1);
    project
        .file("ok.rs", "fn main() {}")
        .file("wrong.py", "print(1 + 1)")
        .file("idle.py", "def unused(x):\n    return x + 1\nprint('6')");
    for (flags, cause) in [
        (format!("--reference ok.rs {FORMAT}"), "is in rust"),
        (
            format!("--reference idle.py {FORMAT} --duration 8"),
            "no mutant failed",
        ),
        (FORMAT.to_owned(), "needs a right solution"),
        ("--reference ok.py".to_owned(), "--input-format 'n 3..10"),
        (
            format!("--reference wrong.py {FORMAT}"),
            "the reference gets WA on tests/1",
        ),
    ] {
        project
            .run(&format!("strengthen tests {flags}"))
            .exits(2)
            .says(cause);
    }
}

#[test]
fn snakes_known_mistakes_serve_as_its_mutants() {
    let project = Project::snake();
    let mut command = project.command("strengthen cases/samples --duration 2");
    Run::of(command.env("GITHUB_ACTIONS", "true"))
        .exits(1)
        .says("::error")
        .says("no case catches a solver that");
    project
        .run("strengthen cases --duration 2")
        .exits(0)
        .says("82 caught");
}

#[test]
fn code_before_the_first_include_and_a_huge_count_of_cases_are_fine() {
    require!("gcc");
    let source = "/* a */\nint f(int x) { return x + 1; }\n/* b */\n#include <stdio.h>\n\
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }";
    Project::new()
        .case("t/1", "1\n", "2\n")
        .file("ok.c", source)
        .run("strengthen t --reference ok.c --input-format 'n 1..100' --duration 5 --save t --cases 99999999999999")
        .exits(0)
        .says("0 uncaught");
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn a_few_inputs_are_no_evidence() {
    require!("python3");
    // Many mutants change nothing, and the ones that sleep longer are still within the time limit.
    let source =
        "import time\nn = int(input())\ntime.sleep(0.1)\nif n > 1 and n < 0:\n    time.sleep(3)\n"
            .to_owned()
            + &"unused = n + 1\n".repeat(6)
            + "print('x' * (n > 0))";
    Project::new()
        .case("t/1", "1\n", "x\n")
        .file("ok.py", source)
        .run("strengthen t --reference ok.py --input-format 'n 2..1e6' --duration 10 -j 2")
        .exits(2)
        .says("give a longer --duration");
}
