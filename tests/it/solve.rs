//! `casecheck solve` with a solution, and what a run says of a solution besides its verdicts.

use crate::harness::{GAME, Project};

#[test]
fn the_streams_are_the_solutions_own_but_for_one_line() {
    require!("python3");
    let project = Project::new();
    project.file("A/casecheck.toml", "time-limit = 3").file("any name", "b\r\n").file(
        "A.py",
        "import sys\nsys.stdout.write(sys.stdin.read() + '\\x1b[1m')\nsys.stderr.write('log')\n",
    );
    let run = project.run_with_input("solve A.py", "a\n").exits(0);
    assert_eq!(run.stdout, "a\n\x1b[1m");
    assert!(run.stderr.starts_with("log\n A.py: "), "{}", run.stderr);
    assert_eq!(run.stderr.lines().count(), 2);
    run.says(" of 3 s, ").says(" of 1024 MiB");
    for line in [
        "solve A.py 'any name'",
        "solve 'any name' A.py",
        "solve -c cat 'any name'",
    ] {
        assert!(project.run(line).exits(0).stdout.starts_with("b\n"));
    }
}

#[test]
fn a_run_that_ends_badly_is_exit_1_and_keeps_its_output() {
    require!("python3");
    let project = Project::new();
    project
        .file("crash.py", "print(1)\nprint(1 / 0)\n")
        .file("loop.py", "print(1, flush=True)\nwhile True: pass\n")
        .file("broken.py", "print(\n");
    let run = project
        .run("solve crash.py")
        .exits(1)
        .says("ZeroDivision")
        .says(" RE ");
    assert_eq!(run.stdout, "1\n");
    assert_eq!(
        project
            .run("solve loop.py -t 0.2")
            .exits(1)
            .says(" TLE ")
            .stdout,
        "1\n"
    );
    assert_eq!(
        project
            .run("solve broken.py")
            .exits(1)
            .says("SyntaxError")
            .stdout,
        ""
    );
    project
        .run("solve crash.py absent")
        .exits(2)
        .says("cannot read absent");
    project
        .run("solve absent.py")
        .exits(2)
        .says("does not exist");
    project
        .run("solve crash.py loop.py")
        .exits(2)
        .says("one solution");
}

#[test]
fn a_game_that_is_marked_executable_is_still_a_game() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    project.file("game", GAME);
    std::fs::set_permissions(project.path("game"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(project.run("solve game").exits(0).stdout, "6\n");
}

#[test]
fn a_passing_run_closes_with_its_margins() {
    require!("python3");
    let project = Project::new();
    project
        .case("t/1", "0\n", "")
        .case("t/2", "20000000\n", "")
        .case("t/3", "0\n", "");
    project.file("a.py", "sum(range(int(input())))\n");
    let run = project.run("t a.py -t 20 -m 256").exits(0);
    run.says("slowest case t/2, ")
        .says(" of 20 s; peak memory ")
        .says(" of 256 MiB\n a.py: 3 passed");
    project.file("t/3.out", "1");
    project.run("t a.py").exits(1).never_says("slowest");
}

#[test]
fn a_broken_limit_keeps_its_verdict_where_there_is_no_answer() {
    let project = Project::new();
    project.file("t/1.in", "");
    project
        .judge("t -t 0.1 -c 'while :; do :; done'")
        .exits(1)
        .verdicts("TLE");
    project.judge("t -c false").exits(1).verdicts("BAD");
}

#[test]
fn a_failure_shows_the_warnings_and_the_files_of_a_usaco_helper() {
    require!("g++");
    let source = r#"#include <cstdio>
#include <string>
void setIO(std::string name = "") { if (name.size()) freopen((name + ".in").c_str(), "r", stdin); }
int main() { setIO("cow"); int n = 0, unused; scanf("%d", &n); printf("%d\n", n); }
"#;
    let project = Project::new();
    project.case("t/1", "1\n", "1\n").file("a.cpp", source);
    project
        .run("t a.cpp")
        .exits(1)
        .says("--input-file cow.in --output-file cow.out")
        .says("a.cpp:4:39: warning: unused variable");
    project.file(
        "b.cpp",
        source.replace("stdin)", "stdin), freopen(\"x\", \"w\", stdout)"),
    );
    project
        .run("solve b.cpp")
        .exits(0)
        .says("--input-file cow.in");
    project
        .run("t a.cpp --input-file cow.in")
        .exits(0)
        .never_says("warning");
}

#[cfg(unix)]
#[test]
fn on_a_terminal_a_solution_can_be_talked_to() {
    require!("python3");
    let player = "import os, pty, sys\npid, tty = pty.fork()\nif pid == 0: os.execv(sys.argv[1], ['casecheck', 'solve', 'a.py'])\n\
        def until(text, seen=bytearray()):\n    while text not in seen: seen += os.read(tty, 99)\n\
        until(b'? 7'); os.write(tty, b'6\\n'); until(b'! 42'); until(b'MiB')\nsys.exit(os.waitpid(pid, 0)[1])";
    let project = Project::new();
    project.file(
        "a.py",
        "print('? 7', flush=True)\nprint('!', 7 * int(input()))",
    );
    let mut command = project.program("timeout");
    crate::harness::Run::of(command.args([
        "60",
        "python3",
        "-c",
        player,
        crate::harness::CASECHECK,
    ]))
    .exits(0);
}
