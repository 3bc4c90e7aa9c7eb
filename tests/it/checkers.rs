//! Checkers and interactors.

use crate::harness::Project;

/// Any output as long as the answer is right.
fn project() -> Project {
    let project = Project::new();
    project
        .case("t/1", "yes\n", "abc\n")
        .case("t/2", "no\n", "abc\n");
    project.script(
        "testlib",
        "[ $(wc -c < $2) = $(wc -c < $3) ] || { echo wrong length >&2; exit 1; }",
    );
    project.script(
        "kattis",
        "[ $(wc -c) = $(wc -c < $2) ] && exit 42; echo wrong length > $3judgemessage.txt; exit 43",
    );
    project.script(
        "cms",
        "[ $(wc -c < $3) = $(wc -c < $2) ] && echo 1.0 || { echo 0.5; echo wrong length >&2; }",
    );
    project
}

#[test]
fn each_protocol_gives_its_verdict_and_message() {
    let project = project();
    for protocol in ["testlib", "kattis", "cms"] {
        project
            .judge(&format!(
                "t -c cat --checker {protocol} --protocol {protocol}"
            ))
            .verdicts("AC WA")
            .says("wrong length");
    }
}

#[test]
fn a_checker_in_another_protocol_passes_nothing() {
    let project = project();
    project
        .run("t -c cat --checker cms")
        .exits(2)
        .says("accepts junk");
    project
        .judge("t -c cat --checker kattis")
        .verdicts("JE JE")
        .says("--protocol kattis");
    project
        .judge("t -c cat --checker testlib --protocol kattis")
        .verdicts("JE JE");
    // This one takes the junk for the answer, and fails on it.
    project
        .script("strict", "grep -q junk $2 && exit 3; echo 0")
        .judge("t -c cat --checker strict")
        .verdicts("JE JE")
        .says("--protocol cms");
}

#[test]
fn a_checker_that_breaks_is_je() {
    require!("python3");
    let project = project();
    project
        .file("trace.py", "int('x')")
        .script("killed", "kill -9 $$")
        .script("fail", "exit 3")
        .script("points", "exit 7");
    for checker in ["trace.py", "killed", "fail", "points"] {
        project
            .judge(&format!("t/1.in -c cat --checker {checker}"))
            .exits(1)
            .verdicts("JE");
    }
    project
        .script("hang", "sleep 100")
        .judge("t/1.in -c cat --checker hang --protocol testlib")
        .verdicts("JE")
        .says("did not end");
    project
        .file("broken.py", "(")
        .run("t -c cat --checker broken.py")
        .exits(2)
        .says("the checker broken.py does not compile");
}

#[test]
fn validate_warns_of_a_careless_checker() {
    let project = project();
    project.script("empty", "[ ! -s $2 ]");
    let rules = project
        .judge("validate t/1.in --checker empty")
        .exits(0)
        .column("findings", "rule");
    assert_eq!(rules, "checker-rejects-answer checker-accepts-empty");
}

/// The solution must say twice each number that it hears.
fn interactive() -> Project {
    let project = Project::new();
    let talk = |yes, no| {
        format!(
            "read n < $1; echo $n; read reply; [ \"$reply\" = $((2 * n)) ] && exit {yes}; echo not twice >&2; exit {no}"
        )
    };
    project
        .file("t/1.in", "4\n")
        .script("testlib", &talk(0, 1))
        .script("kattis", &talk(42, 43));
    project
}

#[test]
fn an_interactor_rules_in_the_right_order() {
    let project = interactive();
    for protocol in ["testlib", "kattis"] {
        let solutions = [
            "read n; echo $((2 * n))",
            "read n; echo 7; sleep 50",
            "read n; echo 7; read more; exit 1",
            "exit 1",
            "true",
            "read n; echo 8; read more; exit 1",
            "while :; do :; done",
        ];
        let commands = solutions.map(|line| format!("-c '{line}'")).join(" ");
        let run = project.judge(&format!(
            "t --interactor {protocol} --protocol {protocol} -t 0.3 -j 1 {commands}"
        ));
        run.verdicts("AC WA WA RE WA RE TLE")
            .says("not twice")
            .says("interactor < 4")
            .says("solution   > 7");
    }
}

#[test]
fn neither_side_can_hang_the_run() {
    require!("python3");
    let project = interactive();
    project.file(
        "unflushed.py",
        "import sys\nprint(2 * int(sys.stdin.readline()))\nsys.stdin.readline()",
    );
    project
        .judge("t --interactor testlib -t 0.3 unflushed.py")
        .verdicts("TLE")
        .says("flush");
    project
        .script("echo", "cat; exit 1")
        .judge("t --interactor echo -t 0.3 -c 'seq 1000000'")
        .verdicts("TLE");
    project
        .script("stuck", "sleep 100")
        .judge("t --interactor stuck -t 0.1 -c true")
        .verdicts("JE");
    project
        .script("crash", "exit 9")
        .judge("t --interactor crash -c cat")
        .verdicts("JE");
}

#[test]
fn a_checker_reads_the_log_of_a_testlib_interactor() {
    let project = interactive();
    project
        .script("logger", "read reply; echo $reply > $2")
        .script("checker", "grep -q 8 $2");
    project
        .judge("t --interactor logger --checker checker -c 'echo 8' -c 'echo 9'")
        .verdicts("AC WA");
}

#[test]
fn the_output_limit_holds_in_a_conversation() {
    let project = Project::new();
    project
        .file("t/1.in", "")
        .script("drain", "cat > /dev/null")
        .script("deaf", "exit 0");
    for interactor in ["drain", "deaf"] {
        project.judge(&format!("t --interactor {interactor} --protocol testlib --output-limit 1 -c 'yes | head -c 20000000' -c 'yes | head -c 1000000'")).verdicts("OLE AC");
    }
}

#[test]
fn a_solution_that_runs_ahead_of_the_interactor_times_out() {
    let project = Project::new();
    project
        .file("t/1.in", "")
        .script(
            "slow",
            "while read query; do sleep 0.02; echo no; done; exit 1",
        )
        .script("hung", "sleep 60");
    project
        .judge("t --interactor slow -t 0.2 -c 'yes ?' -c 'yes ? | head -n 20000; sleep 60'")
        .verdicts("TLE TLE");
    project
        .judge("t --interactor hung -t 0.2 -c 'echo ?; read reply'")
        .verdicts("JE");
}

#[test]
fn an_oj_judge_rejects_in_any_way() {
    require!("python3");
    let project = Project::new();
    project.case("t/1", "", "1").file(
        "judge.py",
        "import sys\nassert open(sys.argv[2]).read() == '1\\n', 'not one'",
    );
    project
        .script("abort", "grep -q 1 $2 || kill -ABRT $$")
        .script("code", "grep -q 1 $2 || exit 77");
    let run = |judge: &str| project.judge(&format!("t -c 'echo 1' -c 'echo 2' --checker {judge}"));
    run("judge.py").verdicts("AC JE").says("--protocol oj");
    run("judge.py --protocol oj")
        .verdicts("AC WA")
        .says("not one");
    run("abort --protocol oj").verdicts("AC WA");
    run("code --protocol oj").verdicts("AC WA");
}

#[test]
fn a_partly_correct_output_is_not_accepted() {
    let project = Project::new();
    project
        .case("t/1", "", "1")
        .script("part", "echo 'partially correct (0) half' >&2");
    for role in ["--checker", "--interactor"] {
        project
            .judge(&format!("t -c 'echo 1' {role} part --protocol testlib"))
            .verdicts("WA")
            .says("partially correct");
    }
}

#[test]
fn a_tolerance_is_exact_for_long_numbers_and_named_where_it_is_loose() {
    let project = Project::new();
    let long = "1234567890".repeat(4);
    project.case("t/1", format!("{long}121"), format!("{long}120"));
    project.case("t/2", format!("{long}.5"), format!("{long}.4"));
    project.case("t/3", format!("{long}.0000001"), format!("{long}0e-1"));
    let run = project.judge("t -c cat --abs-tolerance 1e-6");
    run.verdicts("WA WA AC").never_notes("wrong-integer-passed");
    let run = project.judge("t -c cat -e 1e-6");
    run.verdicts("AC AC AC").notes("wrong-integer-passed");
    project.run("t/2.in -c cat -e 1e-6").never_says("note");
    project
        .run("t/2.in -c cat -e 1e6")
        .exits(0)
        .notes("wide-tolerance");
}

#[test]
fn a_program_that_is_there_and_is_not_used_is_named() {
    let project = Project::new();
    project
        .case("t/1", "1", "1")
        .file("t/checker.cpp", "")
        .script("gen", "echo 1");
    project
        .run("t -c cat")
        .exits(0)
        .never_notes("unnamed-checker");
    project
        .run("t -c true")
        .exits(1)
        .notes("unnamed-checker")
        .says("--checker t/checker.cpp");
    project
        .run("t -c cat --generator gen")
        .exits(0)
        .says("`casecheck stress`");
    project
        .run("t -c cat --validator gen")
        .exits(2)
        .says("--validator");
}

#[test]
fn a_verdict_that_may_be_more_lenient_than_meant_gets_a_note() {
    let project = Project::new();
    project
        .case("t/1", "1", "1.05")
        .file("t/casecheck.toml", "tolerance = 0.1");
    project.script("talk", "cat > $2");
    project
        .run("t -c 'echo 7' --interactor talk --protocol testlib")
        .notes("unread-log");
}

#[test]
fn a_referee_that_only_says_no_is_not_taken_to_accept() {
    let project = project();
    project
        .script("worded", "grep -q junk $2 && exit 3; echo WA")
        .script(
            "talker",
            "grep -q junk && exit 1; echo 'Wrong answer on query 1' >&2",
        )
        .script(
            "chatty",
            "grep -q junk && exit 1; echo 'wrong guess' >&2; echo 'was fine' >&2",
        );
    for referee in ["--checker worded", "--interactor talker"] {
        project
            .judge(&format!("t -c true {referee}"))
            .verdicts("JE JE")
            .says("exit with 1");
    }
    project.run("t -c true --interactor chatty").exits(0);
}

#[test]
fn an_interactor_that_accepts_junk_is_refused() {
    let project = project();
    project.script("idle", "true");
    project
        .run("t -c true --interactor idle")
        .exits(2)
        .says("accepts junk");
    project
        .run("t -c true --interactor idle --protocol testlib")
        .exits(0);
}
