//! Kattis and Polygon packages.

use crate::harness::{Project, Run};

/// The answer is the input.
pub fn kattis(manifest: &str) -> Project {
    let project = Project::new();
    project
        .file("p/problem.yaml", manifest)
        .script("p/submissions/accepted/a", "cat")
        .script("p/submissions/wrong_answer/b", "echo yes");
    for (case, text) in [("sample/1", "Yes\n"), ("secret/group/1", "1.5\n")] {
        project
            .file(&format!("p/data/{case}.in"), text)
            .file(&format!("p/data/{case}.ans"), text);
    }
    project
        .file("p/data/invalid_input/1.in", "")
        .file("p/attachments/1.in", "")
        .file("p/data/sample/1.out", "shown");
    project
}

#[test]
fn a_package_judges_its_own_submissions_or_the_users() {
    let project = kattis("name: Echo\n");
    project
        .file("p/submissions/accepted/c.ml", "")
        .script("p/submissions/slow/d", "cat");
    let run =
        project.judge("p").exits(2).verdicts("AC AC AC WA").omits(
            "unknown-language:p/submissions/accepted/c.ml no-expectation:p/submissions/slow/d",
        );
    assert_eq!(
        run.notes("derived-time-limit")
            .column("solutions", "time_limit_ms"),
        "1000.0 1000.0"
    );
    let run = project.script("mine", "cat").judge("p mine").exits(0);
    assert_eq!(
        run.verdicts("AC AC").column("solutions", "time_limit_ms"),
        "1000.0"
    );
    project
        .run("p/data/sample --allow unknown-language --allow no-expectation")
        .exits(0)
        .notes("unsettled");
    project
        .judge("p/data/sample/1.in -c 'echo YES'")
        .verdicts("AC");
}

#[test]
fn bless_writes_a_packages_answers_as_its_format_names_them() {
    let project = kattis("");
    project
        .file("p/data/secret/new.in", "7\n")
        .run("p --bless")
        .exits(0);
    assert_eq!(project.read("p/data/secret/new.ans"), "7\n");
    project
        .script("gen", "echo 8")
        .run("stress p/submissions/wrong_answer/b --generator gen --runs 2 --save p/data/secret")
        .exits(1);
    assert_eq!(project.read("p/data/secret/stress-1.ans"), "7\n");
}

#[test]
fn a_submission_can_be_named_wherever_it_is_and_whatever_it_is_made_of() {
    require!("python3");
    let project = kattis("");
    project
        .file("p/submissions/accepted/m/main.py", "import part")
        .file("p/submissions/accepted/m/part.py", "print(input())");
    project
        .judge("p -s p/submissions/accepted/m")
        .verdicts("AC AC");
    project
        .judge("p -s p/submissions/accepted")
        .verdicts("AC AC AC AC");
    project
        .run("p p/submissions/accepted/m")
        .exits(2)
        .says("-s");
    Run::of(
        project
            .command("./a")
            .current_dir(project.path("p/submissions/accepted")),
    )
    .exits(0)
    .says("2 passed");
    project
        .script("p/output_validators/v", "exit 43")
        .judge("p")
        .omits("unused-settings:p/output_validators/v");
}

#[test]
fn comparison_flags_come_from_the_nearest_group_and_yield_to_the_users() {
    let project = kattis("validator_flags: case_sensitive\n");
    let close = "-c 'sed s/1.5/1.52/'";
    project.file(
        "p/data/secret/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1",
    );
    project
        .judge(&format!("p {close} -c 'echo yes'"))
        .verdicts("AC AC WA WA");
    project
        .judge(&format!("p {close} --compare exact"))
        .verdicts("AC WA");
    project
        .judge(&format!("p {close} -e 0.001"))
        .verdicts("AC WA");
    project.file(
        "p/data/secret/group/1.yaml",
        "output_validator_args: [float_absolute_tolerance, '1e-3']",
    );
    project.judge(&format!("p {close}")).verdicts("AC WA");
    project
        .file(
            "p/data/sample/testdata.yaml",
            "output_validator_flags: fuzzy",
        )
        .run("p")
        .exits(2)
        .says("`fuzzy`");
}

#[test]
fn the_new_format_brings_limits_arguments_files_and_expectations() {
    let project = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 0.5}\n");
    project
        .file("p/data/secret/group/1.yaml", "args: [extra.txt]")
        .file("p/data/secret/group/1.files/extra.txt", "1.5");
    let run = project
        .judge("p -s p/submissions/accepted/a")
        .verdicts("AC AC");
    assert_eq!(run.column("solutions", "time_limit_ms"), "500.0");
    project
        .script("reader", "cat $1 < /dev/null")
        .judge("p reader -c 'sh reader' -c './reader \"$@\" | cat'")
        .verdicts("WA AC WA AC WA AC");
    project
        .script("p/submissions/wrong_answer/mixed", "grep -q Yes && echo no")
        .run("p")
        .exits(1);
    project
        .file(
            "p/submissions/submissions.yaml",
            "wrong_answer:\n  permitted: [AC, WA, RTE]",
        )
        .run("p")
        .exits(0);
}

#[test]
fn an_interactive_case_brings_its_files_too() {
    let project =
        kattis("problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 5}");
    project
        .script(
            "p/output_validator/run",
            "read said; [ $said = hello ] && exit 42; exit 43",
        )
        .file("p/data/sample/1.files/word", "hello\n");
    project.judge("p/data/sample -c 'cat word'").verdicts("AC");
}

#[test]
fn a_packages_programs_are_built_and_given_their_arguments() {
    require!("g++");
    let project = kattis("validation: custom\nvalidator_flags: lenient\nlimits: {time_limit: 1}\n");
    project.run("p").exits(2).says("needs its checker");
    project.file(
        "p/output_validators/v/check.cpp",
        "#include \"part.h\"\nint main(int n, char **) { return verdict(n); }",
    );
    project
        .file("p/output_validators/v/part.h", "int verdict(int);")
        .file(
            "p/output_validators/v/part.cpp",
            "int verdict(int n) { return n == 5 ? 42 : 43; }",
        );
    project.judge("p -c 'echo anything'").verdicts("AC AC");

    project
        .file("p/input_validators/v/build", "cp template run")
        .file(
            "p/input_validators/v/template",
            "#!/bin/sh\ngrep -q $1 && exit 42; exit 43",
        );
    project
        .file("p/input_validators/grammar.viva", "")
        .file("p/data/testdata.yaml", "input_validator_flags: es");
    let run = project
        .judge("validate p --allow checker-accepts-empty --allow checker-accepts-junk")
        .exits(2)
        .omits("unsupported:p/input_validators/grammar.viva");
    assert_eq!(run.column("findings", "path"), "p/data/secret/group/1.in");
}

#[test]
fn what_is_not_supported_is_said_by_name() {
    kattis("problem_format_version: 2025-09\ntype: [submit-answer]")
        .run("p")
        .exits(2)
        .says("submit-answer");
    kattis("problem_format_version: 2023-07-draft\ntype: interactive")
        .run("p")
        .exits(2)
        .says("needs its interactor");
    kattis("problem_format_version: 2099-01")
        .run("p")
        .exits(2)
        .says("2099-01");
    kattis("type: scoring")
        .file("p/data/testdata.yaml", "grading: custom")
        .run("p")
        .exits(2)
        .says("exactly one program into graders/");
    kattis("name: [")
        .run("p")
        .exits(2)
        .says("problem.yaml is not valid YAML");
}

#[test]
fn a_polygon_package_brings_its_tests_checker_and_solutions() {
    let manifest = r#"<problem><judging input-file="in.txt" output-file=""><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        </testset></judging><assets><checker><source path="files/check"/></checker>
        <validators><validator><source path="files/valid"/></validator></validators>
        <solutions><solution tag="wrong-answer"><source path="solutions/b"/></solution>
        <solution tag="main"><source path="solutions/a"/></solution></solutions></assets></problem>"#;
    let project = Project::new();
    project
        .file("p/problem.xml", manifest)
        .file("p/tests/01", "1\r\n")
        .file("p/tests/01.a", "1\r\n")
        .file("p/statements/example.01", "");
    project
        .script("p/solutions/a", "cat in.txt")
        .script("p/solutions/b", "echo 1")
        .script("p/files/valid", "grep -q 1");
    project.run("p").exits(2).says("p/files/check is missing");
    project
        .script("p/files/check", "cmp $2 $3")
        .run("p")
        .exits(2)
        .says("tests that are missing: p/tests/02");
    let run = project
        .file("p/tests/02", "2\n")
        .file("p/tests/02.a", "2\n")
        .judge("p")
        .exits(0)
        .verdicts("AC AC AC WA");
    assert_eq!(run.column("solutions", "time_limit_ms"), "1500.0 1500.0");
    assert_eq!(
        project
            .judge("validate p --allow format")
            .exits(1)
            .column("findings", "path"),
        "p/tests/02"
    );
    project
        .case("p/tests/added", "3", "4")
        .judge("p -s p/solutions/a")
        .verdicts("AC AC WA");
}

#[test]
fn a_polygon_package_that_was_written_by_hand_is_judged_whole() {
    let project = Project::new();
    project.file("p/data/01", "1").file("p/data/01.a", "1");
    project.script("p/right", "cat").script("p/wrong", "echo 2");
    let run = |arguments: &str, rest: &str| {
        let judging = "<judging><testset><test-count>1</test-count>\
            <input-path-pattern>data/%02d</input-path-pattern>\
            <answer-path-pattern>data/%02d.a</answer-path-pattern></testset></judging>";
        project
            .file(
                "p/problem.xml",
                format!("<problem>{judging}{rest}</problem>"),
            )
            .run(arguments)
    };
    let solution = |tag, path| format!("<solution tag='{tag}'><source path='{path}'/></solution>");
    let listed = |solutions: &str| format!("<assets><solutions>{solutions}</solutions></assets>");
    let main = solution("main", "right");

    run("p", &listed(&(solution("accepted", "right") + &main))).exits(0);
    run("p", &(listed(&main) + &solution("accepted", "wrong"))).exits(1);
    run(
        "p/data --allow no-expectation",
        &listed(&solution("wrong-answer", "right")),
    )
    .exits(1)
    .says("not caught");
    run("p", &listed(&(solution("rejected", "right") + &main)))
        .exits(2)
        .says("keep one");
    run("p", &(listed(&main) + "</problem><problem>"))
        .exits(2)
        .says("not valid XML");
}

#[test]
fn yaml_that_is_loosely_written_is_read() {
    let manifests = [
        "[]",
        "limits: []\nconstants: []",
        "limits:",
        "limits: {time_multiplier: '2', time_multipliers: []}",
    ];
    let project = kattis("");
    project.file("p/data/testdata.yaml", "[]").file(
        "p/submissions/submissions.yaml",
        "accepted: []\nwrong_answer:\nother/*: {permitted: [MLE]}",
    );
    for manifest in manifests {
        project
            .file("p/problem.yaml", manifest)
            .run("p --allow selects-nothing")
            .exits(0);
    }
    project
        .file("p/problem.yaml", "name: A\nlimits: [1]")
        .run("p")
        .exits(2)
        .says("line 2");
}

#[test]
fn a_fault_in_one_group_does_not_stop_a_run_of_another() {
    let project = kattis("");
    project.file("p/data/secret/testdata.yaml", "output_validator_flags: foo");
    project.run("p/data/sample").exits(0);
    project.run("p").exits(2).says("foo");
}

#[test]
fn every_case_of_a_package_is_judged_or_named() {
    for case in ["p/data/Secret/9", "p/data/9"] {
        kattis("").case(case, "1", "2").run("p -c cat").exits(1);
    }
    let project = kattis("");
    project
        .case("p/data/extra/1", "1", "2")
        .case("p/data/bad/1", "1", "2");
    project.case("p/data/sample/1.files/own", "1", "2");
    project.case("p/data/secret/n=5", "1", "2");
    for line in ["p -c cat", "validate p"] {
        let left_out = "outside-tests:p/data/bad outside-tests:p/data/extra outside-tests:p/data/secret/n=5.in";
        project.judge(line).exits(2).omits(left_out);
    }
    project
        .judge("p/data/sample p/attachments -c cat")
        .exits(2)
        .omits("selects-nothing:p/attachments");
}

#[test]
fn what_cannot_be_judged_as_what_it_is_is_refused_by_name() {
    let project = Project::new();
    project
        .file("k/problem.yaml", "")
        .case("k/data/sample/1", "1\n", "1\n")
        .script("k/data/generator.sh", "");
    project
        .file("c/task.yaml", "n_input: 1")
        .file("c/input/input0.txt", "1\n")
        .file("c/output/output0.txt", "1\n")
        .script("c/check/manager", "");
    project
        .file("d/init.yml", "test_cases:\n- {in: 1.in, out: 1.out}")
        .case("d/1", "1\n", "1\n");
    for (package, cause, omission) in [
        ("k", "generator.sh", "no-data:k/data/secret"),
        ("c", "manager", "unsupported:c/task.yaml"),
        ("d", "DMOJ", "unread-format:d/init.yml"),
    ] {
        let run = project.judge(&format!("{package} -c cat"));
        run.exits(2).omits(omission).says(cause);
        project.run(&format!("validate {package}")).exits(2);
    }
    project.run("validate c --allow unsupported").exits(0);
    project.run("k/data/sample -c cat").exits(0);
    project.run("d -c cat --problem none").exits(0);
}

#[test]
fn a_manifest_that_cannot_be_read_is_an_error_and_an_unused_one_is_named() {
    let project = Project::new();
    project.case("p/tests/1", "1", "1");
    for damaged in ["", "<problem><names>", "\0\0"] {
        project
            .file("p/problem.xml", damaged)
            .run("p -c cat")
            .exits(2);
    }
    let run = project.file("p/problem.xml", "<fps/>").run("p -c cat");
    run.exits(2).says("--allow unread-format");
    project.remove("p/problem.xml").file("p/problem.yaml", "");
    project
        .judge("p -c cat")
        .exits(2)
        .omits("no-data:p/problem.yaml");

    for file in ["problem.yaml", ".timelimit", "data/secret/testdata.yaml"] {
        let project = kattis("");
        let link = project
            .file(&format!("p/{file}"), "")
            .path(&format!("p/{file}"));
        std::fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink("nothing", link).unwrap();
        project.run("p -c cat").exits(2).says(file);
    }
}

#[test]
fn an_unknown_key_is_named_with_the_nearest() {
    let project = kattis("validator_flag: case_sensitive\nlimits: {memroy: 5}");
    project.remove("p/data/invalid_input/1.in");
    project.file(
        "p/data/secret/testdata.yaml",
        "output_validator_flag: x\nrange: -.inf",
    );
    for line in ["p -c cat", "validate p"] {
        let run = project.run(line).exits(2);
        let run = run.says("`validator_flags`").says("`memory`");
        run.says("`output_validator_flags`").never_shows("`range`");
    }
    project
        .run("validate p --strict --allow unknown-key --allow no-validator")
        .exits(0);
    kattis("difficulty: 3\nauther: me")
        .run("p")
        .exits(0)
        .says("`auther`");
}

#[test]
fn what_could_change_a_verdict_and_has_no_effect_is_named() {
    let project = kattis("languages: [cpp]");
    project.script("p/static_validator/v", "exit 43");
    project.file("p/domjudge-problem.ini", "special_compare = 'float'");
    project.file("mine.py", "print(input())");
    project
        .judge("p mine.py")
        .exits(2)
        .omits("unsupported:mine.py unsupported:p unsupported:p/domjudge-problem.ini");
}

#[test]
fn all_the_rules_for_a_submission_hold_together() {
    let project = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 1}");
    let run = |rules: &str| {
        project
            .file("p/submissions/submissions.yaml", rules)
            .run("p")
    };
    let crashes = "wrong_answer: {permitted: [AC, WA, RTE]}\n'*/b': {required: [RTE]}";
    run(crashes).exits(1).says("must get WA and some MLE or RE");
    run("'*/b': {permitted: [WA]}\nwrong_answer/b: {permitted: [AC, WA]}").exits(1);
    project.script("p/submissions/wrong_answer/b", "grep -q Yes && echo no");
    run(crashes).exits(0);

    project.remove("p/submissions/wrong_answer/b");
    project.script(
        "p/submissions/accepted/a",
        "echo yes # @EXPECTED_RESULTS@: WRONG-ANSWER",
    );
    run("accepted/*: {permitted: [AC, WA]}")
        .exits(2)
        .says("@EXPECTED_RESULTS@");
    run("accepted: {permitted: [AC, WA], speed: high}\nacepted/*: {}")
        .exits(2)
        .says("`speed`")
        .says("`acepted/*`, which matches no submission");
}

#[test]
fn stress_does_not_compare_a_submission_with_itself_unawares() {
    let project = kattis("");
    project.script("gen", "echo 8");
    let run = || project.run("stress p/submissions/accepted/a --generator gen --runs 2");
    run().exits(2).says("no other accepted submission");
    project.script("p/submissions/accepted/z", "sed s/8/9/");
    run().exits(1).says("those of p/submissions/accepted/z");
}

#[test]
fn programs_are_built_with_included_files_constants_and_their_entry_point() {
    require!("g++", "python3");
    let project = kattis(
        "problem_format_version: 2025-09\nlimits: {time_limit: 5}\nconstants: {word: 'Yes'}",
    );
    project
        .remove("p/submissions/accepted/a")
        .remove("p/submissions/wrong_answer/b")
        .file(
            "p/include/cpp/main.cpp",
            "#include <cstdio>\nconst char *word();\nint main() { puts(word()); }",
        )
        .file(
            "p/submissions/accepted/a.cpp",
            "const char *word() { return \"{{word}}\"; }",
        )
        .file("p/submissions/accepted/b/main.py", "print('no')")
        .file(
            "p/submissions/accepted/b/start.py",
            "print(open('word').read())",
        )
        .file("p/submissions/accepted/b/word", "Yes")
        .file(
            "p/submissions/accepted/c.py",
            "#!/usr/bin/env python2\nprint 'Yes'",
        )
        .file(
            "p/submissions/submissions.yaml",
            "accepted/b: {entrypoint: start.py}",
        );
    project
        .judge("p/data/sample")
        .exits(2)
        .verdicts("AC AC")
        .says("Python 2");
}

#[test]
fn python_in_a_kattis_package_is_pypy() {
    require!("pypy3");
    let project = kattis("");
    project.file(
        "mine.py",
        "import sys\nprint(input() if sys.implementation.name == 'pypy' else 'no')",
    );
    project.judge("p mine.py").verdicts("AC AC");
}

#[test]
fn every_output_validator_of_a_legacy_package_must_accept() {
    let project = kattis("validation: custom");
    project
        .script("p/output_validators/a", "exit 42")
        .script("p/output_validators/b", "grep -q Yes && exit 42; exit 43");
    project.judge("p -c cat").verdicts("AC WA");
}

#[test]
fn validate_runs_answer_validators_grammars_and_the_packages_own_tests() {
    require!("pyctd");
    let project = kattis("problem_format_version: 2025-09");
    project
        .remove("p/data/sample/1.out")
        .file(
            "p/input_validators/v.ctd",
            "REGEX(\"[A-Za-z0-9.]+\") NEWLINE",
        )
        .script("p/answer_validators/v", "grep -q bad && exit 43; exit 42");
    let rules = |code| {
        project
            .judge("validate p")
            .exits(code)
            .column("findings", "rule")
    };
    assert_eq!(rules(0), "");
    project.file("p/data/invalid_input/2.in", "valid\n");
    assert_eq!(rules(1), "failed-self-test");
    project
        .remove("p/data/invalid_input/2.in")
        .file("p/data/secret/2.in", "bad\n")
        .file("p/data/secret/2.ans", "bad\n");
    assert_eq!(rules(1), "invalid-answer");
    project
        .file("p/data/secret/2.in", "a b\n")
        .file("p/data/secret/2.ans", "a b\n");
    assert_eq!(rules(1), "invalid-input");
}

#[test]
fn a_legacy_folder_names_the_first_failure() {
    let project = kattis("");
    project.script("p/submissions/wrong_answer/b", "grep -q Yes && echo no");
    project.run("p").exits(0);
    project.script("p/submissions/run_time_error/c", "grep -q Yes && echo no");
    project
        .run("p")
        .exits(1)
        .says("as a whole must be MLE or RE, and is WA");
}

#[test]
fn a_folder_above_a_package_gives_it_no_secret_cases() {
    let project = kattis("name: Echo\n");
    project
        .remove("p/data/secret/group/1.in")
        .remove("p/data/secret/group/1.ans")
        .file("secret/readme", "");
    std::fs::rename(project.path("p"), project.path("secret/p")).unwrap();
    project
        .run("secret/p -c cat")
        .says("data/secret holds no case");
}

#[test]
fn naming_the_folder_of_submissions_keeps_what_the_package_demands() {
    let project = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    project.script("p/submissions/rejected/c", "echo no").file(
        "p/submissions/submissions.yaml",
        "rejected/c: {required: [TLE]}",
    );
    project.run("p").exits(1);
    project
        .run("p -s p/submissions")
        .exits(1)
        .says("rejected/c");
}

#[test]
fn naming_the_folder_of_submissions_derives_the_limit_and_drops_no_source() {
    require!("python3");
    let project = kattis("");
    project
        .file("p/submissions/accepted/m/main.py", "import part")
        .file("p/submissions/accepted/m/part.py", "print(input())")
        .script("p/submissions/unlisted", "echo no");
    project
        .judge("p -s p/submissions")
        .exits(1)
        .verdicts("AC AC AC AC WA WA AC WA")
        .notes("derived-time-limit");
    project
        .run("p -s p/submissions/accepted")
        .notes("derived-time-limit");
}

#[test]
fn an_invalid_output_must_be_rejected_and_not_break_the_checker() {
    let project = kattis("problem_format_version: 2025-09");
    project
        .remove("p/data/invalid_input/1.in")
        .remove("p/data/sample/1.out")
        .file("p/data/invalid_output/1.in", "1\n")
        .file("p/data/invalid_output/1.ans", "1\n")
        .file("p/data/invalid_output/1.out", "odd\n");
    let validate = |exit_on_odd| {
        let checker = format!(
            "out=$(cat); [ \"$out\" = odd ] && exit {exit_on_odd}; [ \"$out\" = \"$(cat $2)\" ] && exit 42; exit 43"
        );
        project
            .script("p/output_validator/run", &checker)
            .run("validate p")
    };
    validate(43).exits(0);
    validate(1).exits(1).says("breaks the checker");
}

#[test]
fn a_submission_is_judged_whatever_its_name_and_whatever_the_settings_add() {
    for name in ["accepted/a+b", "accepted/풀이", "Accepted/w"] {
        kattis("")
            .script(&format!("p/submissions/{name}"), "echo no")
            .run("p")
            .exits(1);
    }
    let project = kattis("");
    project
        .file("p/casecheck.toml", "command = 'cat'")
        .script("p/submissions/accepted/a", "echo no");
    project.judge("p").verdicts("WA WA AC WA AC AC");
}

#[test]
fn an_included_driver_may_lie_in_a_folder() {
    require!("python3");
    Project::new()
        .file("p/problem.yaml", "limits: {time_limit: 5}")
        .case("p/data/secret/1", "", "1 driver\n")
        .file("p/include/python3/inner/main.py", "import os, runpy\nprint(runpy.run_path(os.path.dirname(__file__) + '/../a.py')['n'], 'driver')")
        .file("p/submissions/accepted/a.py", "n = 1")
        .judge("p")
        .verdicts("AC");
}
