//! The main screens, whole. `INSTA_UPDATE=always cargo test snapshots` accepts a change to them.

use crate::harness::{GAME, Project};

/// What differs from run to run, or from machine to machine.
const VARYING: [(&str, &str); 8] = [
    (r" *\d[\d,.]* m?s\b", " [time]"),
    (r" *\d[\d,.]* MiB *", " [memory] "),
    (r"(?m) +$", ""),
    (r"slowest case tests/\d", "slowest case [case]"),
    (
        r"slowest case +memory +outcome",
        "slowest case  memory  outcome",
    ),
    (
        r"on [\d,]+ of [\d,]+ such inputs, and on none of [\d,]+",
        "on [n] of [n] such inputs, and on none of [n]",
    ),
    (r"\S+/cache/\S+", "[file in the cache]"),
    (r" note .*\[(not-confined|unused-interpreter)\]\n", ""),
];

#[track_caller]
fn screen(name: &str, project: &Project, line: &str) {
    let run = project.run(line);
    let shown = format!(
        "$ casecheck {line}\n{}[exit {}]",
        run.text(),
        run.code.unwrap()
    );
    insta::with_settings!({filters => VARYING, omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, shown);
    });
}

/// Two cases of the sum of a list, with a right solution.
fn sums() -> Project {
    let project = Project::new();
    project
        .case("tests/1", "2\n1 2\n", "3\n")
        .case("tests/2", "3\n5 5 5\n", "15\n")
        .file("ok.py", "input()\nprint(sum(map(int, input().split())))\n");
    project
}

#[test]
fn a_run() {
    require!("python3");
    let project = sums();
    screen("pass", &project, "ok.py");
    project.file(
        "wa.py",
        "input()\nprint(sum(set(map(int, input().split()))))\n",
    );
    screen("wrong_answer", &project, "wa.py");
    project.file(
        "re.py",
        "print(3) if input() == '2' else exit('too many')\n",
    );
    screen("runtime_error", &project, "re.py");
    screen("several_solutions", &project, "ok.py wa.py re.py -q");
}

#[test]
fn what_is_left_out() {
    require!("python3");
    let project = sums();
    project
        .file("tests/3.in", "1\n4\n")
        .file("tests/4.out", "4\n");
    screen("omission", &project, "");
    screen("list", &project, "list");
}

#[test]
fn a_failure_of_snake() {
    require!("python3");
    let project = Project::new();
    project
        .case("tests/1", GAME, "6\n")
        .file("main.py", "print(5)\n");
    screen("snake", &project, "main.py");
    project.file("game", GAME);
    screen("trace", &project, "solve --trace game");
}

#[test]
fn a_validation() {
    let project = sums();
    project
        .case("tests/3", "2\n1 200\n", "201\n")
        .case("tests/4", "2\n1 2\n", "3\n");
    screen(
        "validate",
        &project,
        "validate tests --input-format 'n 1..3; a[n] 1..9'",
    );
}

#[test]
fn a_search() {
    require!("python3");
    let project = sums();
    project.file(
        "wa.py",
        "input()\nprint(sum(map(int, input().split())) % 16)\n",
    );
    screen(
        "stress",
        &project,
        "stress wa.py --reference ok.py --input-format 'n 1..3; a[n] 1..9' --seed 1",
    );
    project.file("right.py", "# input-format: n 1..2; a[n] 1..3\ninput()\nprint(sum(int(a) for a in input().split()))\n").file("right_brute.py", project.read("ok.py"));
    screen("stress_finds_nothing", &project, "stress right.py --seed 1");
}

#[test]
fn a_package() {
    require!("python3");
    let project = Project::new();
    project
        .file("problem.yaml", "name: Echo\n")
        .file("data/secret/1.in", "x\n")
        .file("data/secret/1.ans", "x\n")
        .tree("submissions/accepted/a.py submissions/wrong_answer/b.py");
    screen("package", &project, "");
}

#[test]
fn the_help() {
    screen("help", &Project::new(), "--help");
    screen("unknown_flag", &Project::new(), "--time-limt 1");
}
