//! Scores, what is expected of them, and `--lazy`.

use crate::harness::Project;

/// The answer is the input, which is 1 and 2 in the group `a`, and 3 and 4 in `b`.
fn kattis(manifest: &str, settings: &str, groups: [&str; 2]) -> Project {
    let project = Project::new();
    project.file(
        "p/problem.yaml",
        format!("type: scoring\nlimits: {{time_limit: 5}}\n{manifest}"),
    );
    for (group, text, numbers) in [("a", groups[0], [1, 2]), ("b", groups[1], [3, 4])] {
        project.file(&format!("p/data/secret/{group}/{settings}"), text);
        for number in numbers {
            for extension in ["in", "ans"] {
                project.file(
                    &format!("p/data/secret/{group}/{number}.{extension}"),
                    format!("{number}\n"),
                );
            }
        }
    }
    project.script("p/submissions/accepted/all", "cat");
    project
}

fn legacy() -> Project {
    let project = kattis(
        "",
        "testdata.yaml",
        [
            "accept_score: 30\nrange: 0 30\ngrader_flags: min",
            "accept_score: 35\nrange: 0 70",
        ],
    );
    project.file(
        "p/data/testdata.yaml",
        "range: 0 100\non_reject: continue\ngrader_flags: always_accept",
    );
    project.script("p/submissions/partially_accepted/most", "sed s/4/0/");
    project
}

fn newer() -> Project {
    kattis(
        "problem_format_version: 2025-09",
        "test_group.yaml",
        [
            "max_score: 30",
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a",
        ],
    )
}

#[test]
fn scores_are_the_same_in_every_report_and_after_a_merge() {
    let project = legacy();
    let whole = project.judge("p --html page.html").exits(0).says("score");
    assert_eq!(whole.column("solutions", "score"), "100.0 65.0");
    assert_eq!(
        whole.json()["solutions"][1]["groups"][1],
        serde_json::json!({"name": "secret/b", "verdict": "AC", "score": 35.0})
    );
    assert!(project.read("page.html").contains("\"65\""));

    project.run("p --shard 1/2 --json 1.json").exits(0);
    project.run("p --shard 2/2 --json 2.json").exits(0);
    let merged = project.judge("merge 1.json 2.json").exits(0);
    assert_eq!(merged.json()["solutions"], whole.json()["solutions"]);
    assert_eq!(
        project
            .judge("p/data/secret/a")
            .column("solutions", "score"),
        "null null"
    );
}

#[test]
fn an_accepted_solution_has_the_full_score_and_a_partial_one_has_not() {
    let project = legacy();
    project
        .script("p/submissions/partially_accepted/most", "cat")
        .run("p")
        .exits(1)
        .says("some case must get AC and some WA");
    newer()
        .script("p/submissions/partially_accepted/most", "cat")
        .run("p")
        .exits(1)
        .says("must not get the full score");
    project
        .script("p/submissions/partially_accepted/most", "echo 0")
        .run("p")
        .exits(1);
    project.remove("p/submissions/partially_accepted/most");
    project
        .file("p/data/secret/b/testdata.yaml", "accept_score: 34")
        .run("p")
        .exits(1)
        .says("full score of 100, and gets 98");
}

#[test]
fn a_partial_solution_falls_short_where_no_full_score_is_stated() {
    let without_range = legacy();
    without_range.file(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: always_accept",
    );
    for group in ["a", "b"] {
        without_range.remove(&format!("p/data/secret/{group}/testdata.yaml"));
    }
    let pass_fail = Project::new();
    pass_fail
        .file("p/problem.yaml", "limits: {time_limit: 5}")
        .script("p/submissions/accepted/all", "cat");
    for number in ["1", "4"] {
        for extension in ["in", "ans"] {
            pass_fail.file(&format!("p/data/secret/{number}.{extension}"), number);
        }
    }
    for project in [without_range, pass_fail] {
        for (line, code) in [("sed s/1/0/", 0), ("cat", 1), ("echo 0", 1)] {
            project.script("p/submissions/partially_accepted/most", line);
            project.run("p").exits(code);
        }
    }
}

#[test]
fn the_newer_format_scores_by_groups_their_needs_and_the_validators_word() {
    let project = newer();
    let run = project.judge("p -c cat -c 'sed s/4/0/' -c 'sed s/1/0/'");
    assert_eq!(run.column("solutions", "score"), "100.0 65.0 0.0");

    let award = |line: &str| {
        project.script(
            "p/output_validator/run",
            &format!("grep -q 4 && {line}; exit 42"),
        );
        project.judge("p").exits(1)
    };
    let run = award("echo 0.5 > $3/score_multiplier.txt").verdicts("AC AC AC AC");
    assert_eq!(run.column("solutions", "score"), "82.5");
    project.script(
        "p/output_validator/run",
        "grep -q 4 && echo 36 > $3/score.txt; exit 42",
    );
    project.judge("p").verdicts("AC AC AC JE");
}

#[test]
fn a_submission_is_held_to_its_score_its_message_and_its_rules_for_groups() {
    let project = newer();
    project
        .script(
            "p/output_validator/run",
            "cmp -s - $2 && exit 42; echo too small > $3/judgemessage.txt; exit 43",
        )
        .script("p/submissions/wrong_answer/most", "sed s/4/0/");
    for (rule, code) in [
        ("score: 65", 0),
        ("score: [66, 100]", 1),
        ("message: small", 0),
        ("message: large", 1),
        ("secret/a: {permitted: [AC], score: 30}", 0),
        ("secret/b: {permitted: [AC]}", 1),
        ("secret/a: {required: [WA]}", 1),
        ("secret/b: {score: 70}", 1),
    ] {
        project.file(
            "p/submissions/submissions.yaml",
            format!("wrong_answer/most:\n  {rule}"),
        );
        project.run("p").exits(code);
        project.run("p --lazy").exits(code);
    }
}

#[test]
fn polygon_has_points_policies_dependencies_and_extra_tags() {
    let project = Project::new();
    for number in 1..=4 {
        project.file(&format!("p/tests/0{number}"), format!("{number}\n"));
    }
    project
        .script("p/main", "cat")
        .script("p/most", "sed s/4/0/")
        .script(
            "p/check",
            "grep -q half $2 && { echo points 10 >&2; exit 7; }; cmp $2 $3",
        );
    let describe = |extra_group: &str| {
        let manifest = format!(
            "<problem><judging><testset><test-count>4</test-count><tests>\
             <test group='1' points='10'/><test group='1' points='20'/><test group='2' points='30'/><test group='2' points='40'/></tests>\
             <groups><group name='1' points-policy='complete-group'/>\
             <group name='2' points-policy='each-test'><dependency group='1'/></group></groups></testset></judging>\
             <checker><source path='check'/></checker><solution tag='main'><source path='main'/></solution>\
             <solution tag='accepted'><source path='most'/><extra-tag group='{extra_group}' tag='wrong-answer'/></solution></problem>"
        );
        project.file("p/problem.xml", manifest)
    };
    assert_eq!(
        describe("2")
            .judge("p")
            .exits(0)
            .column("solutions", "score"),
        "100.0 60.0"
    );
    describe("1").run("p").exits(1);
    let run = project
        .judge("p -c 'sed s/2/0/' -c 'sed s/4/half/'")
        .exits(1);
    assert_eq!(run.column("solutions", "score"), "0.0 70.0");
}

#[test]
fn lazy_stops_a_solution_that_is_settled_and_keeps_its_score() {
    let project = Project::new();
    for number in 1..=40 {
        project.case(&format!("t/{number}"), "1", "1");
    }
    project
        .script("s/accepted/a", "cat")
        .script("s/wrong_answer/b", "echo 2");
    let run = project.judge("t -s s --lazy -j 1").exits(0).notes("lazy");
    assert_eq!(run.json()["summary"]["passed"], 40);
    assert!(run.json()["summary"]["failed"].as_u64() < Some(40));
    project.run("t -c 'echo 2' --lazy").exits(1);
    project
        .script("s/wrong_answer/b", "cat")
        .run("t -s s --lazy")
        .exits(1);

    let run = newer().judge("p -c 'sed s/1/0/' -c 'sed s/3/0/' --lazy -j 1");
    assert_eq!(run.column("solutions", "score"), "0.0 65.0");
}

#[test]
fn a_score_outside_its_groups_range_is_the_packages_fault() {
    legacy()
        .file(
            "p/data/secret/a/testdata.yaml",
            "accept_score: 15\nrange: 0 10",
        )
        .run("p")
        .exits(1)
        .says("data/secret/a scores 30");
    newer()
        .file("p/data/secret/a/test_group.yaml", "max_score: 50")
        .run("p")
        .exits(1)
        .says("data/secret scores 120");
}

#[test]
fn a_rule_for_groups_that_checks_nothing_is_named() {
    newer()
        .file(
            "p/submissions/submissions.yaml",
            "accepted: {secret/c: {permitted: [AC]}, secret/a: {permited: [WA]}}",
        )
        .run("p")
        .exits(2)
        .says("`secret/c`, which matches no case")
        .says("`permited`");
}

/// `test` and `referee` are elements of the manifest, and the referee's program is `judge`.
fn polygon_with_one_test(test: &str, referee: &str, judge: &str) -> Project {
    let project = Project::new();
    let manifest = format!(
        "<problem><judging><testset><test-count>1</test-count><tests>{test}</tests></testset></judging>\
         <{referee}><source path='judge'/></{referee}></problem>"
    );
    project
        .file("p/problem.xml", manifest)
        .file("p/tests/01", "1\n")
        .file("p/tests/01.a", "jury\n")
        .script("p/judge", judge);
    project
}

#[test]
fn points_from_an_interactor_excuse_nothing() {
    polygon_with_one_test(
        "<test points='10'/>",
        "interactor",
        "echo points 10 >&2; exit 7",
    )
    .judge("p -t 0.3 -c true -c 'while :; do :; done'")
    .verdicts("AC TLE");
    polygon_with_one_test("<test/>", "interactor", "echo points 0 >&2; exit 7")
        .judge("p -c true")
        .verdicts("JE");
}

#[test]
fn a_checker_that_breaks_on_the_jurys_answer_is_at_fault() {
    let judge = "grep -q jury $2 && exit 3; echo points 5 >&2; exit 7";
    polygon_with_one_test("<test/>", "checker", judge)
        .judge("p -c cat")
        .verdicts("JE");
}

#[test]
fn a_part_of_the_cases_fails_a_solution_that_can_no_longer_get_the_full_score() {
    let project = Project::new();
    project
        .file(
            "p/problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}",
        )
        .tree("p/data/sample/1 p/data/secret/1 p/data/secret/2")
        .script(
            "p/output_validator/run",
            "cat > $3/score_multiplier.txt; exit 42",
        );
    for cases in [
        "p",
        "p/data/secret",
        "p/data/secret/1.in",
        "p --filter secret/2",
    ] {
        project.run(&format!("{cases} -c 'echo 1'")).exits(0);
        project
            .run(&format!("{cases} -c 'echo 0.5'"))
            .exits(1)
            .says("full score");
    }
}

#[test]
fn a_custom_grader_gives_the_groups_their_marks() {
    let project = kattis(
        "",
        "testdata.yaml",
        ["grading: custom\ngrader_flags: '7'", "accept_score: 2"],
    );
    project.run("p").exits(2).says("graders/");
    project.script("p/graders/g", "echo AC $(($1 * $(grep -c AC)))");
    assert_eq!(
        project.judge("p").exits(0).column("solutions", "score"),
        "18.0"
    );
    project
        .judge("p --shard 1/2")
        .omits("unsupported:p/graders/g");
    project
        .script("p/graders/g", "echo WA 0")
        .run("p")
        .exits(1)
        .says("gives the whole WA");
    project
        .script("p/graders/g", "echo fine")
        .run("p")
        .exits(2)
        .says("`fine`");
}

#[test]
fn no_case_behind_a_failed_requirement_is_accepted() {
    newer().judge("p -c 'sed s/1/0/'").verdicts("WA AC WA WA");
}

#[test]
fn testlibs_partial_codes_are_no_fault_and_points_beyond_a_tests_are() {
    for (checker, verdict) in [
        ("echo 'partially correct (50)' >&2; exit 50", "WA"),
        ("echo 'partially correct (7)' >&2; exit 7", "WA"),
        ("echo 'points 10' >&2; exit 7", "AC"),
        ("echo 'points 11' >&2; exit 7", "JE"),
        ("exit 50", "JE"),
    ] {
        polygon_with_one_test("<test points='10'/>", "checker", checker)
            .judge("p -c cat")
            .verdicts(verdict);
    }
}

#[test]
fn a_polygon_tag_needs_its_own_verdict() {
    let project = polygon_with_one_test("<test/>", "checker", "exit $(cat $2)");
    let manifest = project.read("p/problem.xml");
    for (tag, solution, code) in [
        ("presentation-error", "echo 2", 0),
        ("presentation-error", "echo 1", 1),
        ("memory-limit-exceeded", "exit 1", 1),
    ] {
        let listed = format!("<solution tag='{tag}'><source path='s'/></solution></problem>");
        project.file("p/problem.xml", manifest.replace("</problem>", &listed));
        project
            .script("p/s", solution)
            .run("p --allow no-expectation")
            .exits(code);
    }
}
