//! Each key and each file of a package is applied, or named as left out.

use crate::harness::{ECHO, Project, Run, zip};

const MANIFEST: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

fn package() -> Project {
    let project = Project::new();
    project
        .file("P/problem.yaml", MANIFEST)
        .tree("P/data/secret/1")
        .script("P/input_validators/v", "exit 42")
        .script("P/generators/g", "echo $1")
        .script("P/submissions/accepted/a", "cat");
    project
}

/// Holds that a command passes without the file, and that with it the file is left out.
fn assert_left_out(command: &str, file: &str, text: &str, reason: &str) {
    let project = package();
    project.run(command).exits(0);
    let run = project.file(file, text).judge(command).exits(2);
    run.omits(&format!("{reason}:{file}"));
}

#[test]
fn a_key_whose_first_value_is_lost_is_named() {
    for (file, text) in [
        (
            "P/problem.yaml",
            "limits: {memory: 8}\nlimits: {time_limit: 5}",
        ),
        ("P/data/secret/test_group.yaml", "args: [a]\nargs: [b]"),
        ("P/domjudge-problem.ini", "timelimit=1\ntimelimit=5"),
        (
            "P/submissions/submissions.yaml",
            "accepted/a: {required: [WA]}\naccepted/a: {authors: A}",
        ),
        (
            "P/generators/generators.yaml",
            "data: {secret: {data: {1: g 1, 1: g 2}}}",
        ),
    ] {
        assert_left_out("P", file, text, "unused-settings");
    }
    let harmless = format!("{MANIFEST}source: A\nsource: B");
    package().file("P/problem.yaml", harmless).run("P").exits(0);
}

#[test]
fn what_generators_yaml_says_and_no_rule_takes_up_is_named() {
    let file = "P/generators/generators.yaml";
    for (text, reason) in [
        ("data: {secret: {data: {a: g 1}, b: g 2}}", "unknown-key"),
        ("secret: {data: {a: g 1}}", "unknown-key"),
        (
            "data: {secret: {data: {a: {generate: g 1, cuont: 2}}}}",
            "unknown-key",
        ),
        (
            "data: {secret: {test_group.yaml: {arsg: [a]}}}",
            "unknown-key",
        ),
        ("data: {secret: {data: [g 1]}}", "outside-tests"),
        ("data: {secret: {include: sample}}", "outside-tests"),
        ("data: {a: g 1}", "outside-tests"),
    ] {
        assert_left_out("P", file, text, reason);
    }
    let with_match = "data: {secret: {data: {a: {generate: g 1, match: '^9'}}}}";
    assert_left_out("validate P", file, with_match, "unsupported");
}

#[test]
fn a_slip_in_the_key_of_a_limit_is_named_in_any_file() {
    assert_left_out(
        "P",
        "P/domjudge-problem.ini",
        "time_limit = 1",
        "unknown-key",
    );
    let nested = "limits: {time_limit: 5, time_multipliers: {ac_to_limit: 1}}";
    assert_left_out("P", "P/problem.yaml", nested, "unknown-key");
    let task = |manifest: &str| {
        let project = Project::new();
        project
            .file("task.yaml", format!("infile: ''\noutfile: ''\n{manifest}"))
            .file("input/input0.txt", "1\n")
            .file("output/output0.txt", "1\n");
        project.judge("-c cat")
    };
    task("score_mode: max\ntoken_mode: disabled").exits(0);
    task("timelimit: 1").exits(2).omits("unknown-key:task.yaml");
    let twice = task("time_limit: 1\ntime_limit: 5");
    twice.exits(2).says("duplicate field");
}

#[test]
fn a_limit_at_the_top_of_the_manifest_is_sent_to_limits() {
    let project = package();
    project.file("P/problem.yaml", format!("{MANIFEST}memory_limit: 8"));
    project.run("P").exits(2).says("`limits`");
}

#[test]
fn a_check_of_a_cms_solution_is_never_passed_over() {
    let project = Project::new();
    project
        .file("task.yaml", "time_limit: 5\ninfile: ''\noutfile: ''")
        .file("gen/GEN", "#ST: 100\n#STNAME: all\n1\n")
        .script("gen/generator", "echo $1")
        .script("sol/solution", "cat");
    for (comment, code) in [("", 0), ("@check_accepted: *", 1), ("@check-accepted:", 2)] {
        project.script("sol/template_dp", &format!("echo 2 # {comment}"));
        project.run("").exits(code);
        project.run("validate").exits(code);
    }
}

#[test]
fn a_submission_in_another_language_than_is_stated_is_named() {
    require!("python3");
    let project = package();
    project.file("P/submissions/accepted/b.py", ECHO);
    let with = |language: &str| {
        let rule = format!("accepted/b.py: {{language: {language}}}");
        project
            .file("P/submissions/submissions.yaml", rule)
            .judge("P")
    };
    with("python3").exits(0);
    with("cpp")
        .exits(2)
        .omits("unsupported:P/submissions/accepted/b.py");
}

#[test]
fn arguments_for_a_validator_that_is_not_there_are_named() {
    let project = package();
    for (text, code) in [
        ("input_validator_args: {v: [a]}", 0),
        ("input_validator_args: {check: [a]}", 2),
        ("input_validator_flags: {name: check, flags: a}", 2),
        ("answer_validator_args: {v: [a]}", 2),
    ] {
        project.file("P/data/secret/1.yaml", text);
        project.run("validate P").exits(code);
        project.run("P").exits(0);
    }
}

#[test]
fn a_misnamed_file_or_folder_is_named() {
    for file in [
        "P/timelimit",
        "P/.time_limit",
        "P/submissions/expectations.yaml",
        "P/expectations.yaml",
        "P/subissions.yaml",
        "P/generators/generatros.yaml",
        "P/data/.timelimit",
        "P/data/generators.yaml",
        "P/data/domjudge-problem.ini",
    ] {
        assert_left_out("P", file, "1", "unused-settings");
    }
    let project = package();
    project
        .tree("P/data/secret/gen")
        .file("P/data/secret/gen.yaml", "hint: a");
    project.run("P").exits(0);
    for folder in [
        "P/validator",
        "P/data/input_validators",
        "P/input-validators",
        "P/answer_validator",
    ] {
        let project = package();
        project.script(&format!("{folder}/x"), "exit 43");
        let run = project.judge("validate P").exits(2);
        run.omits(&format!("unused-settings:{folder}"));
    }
}

#[test]
fn every_test_of_the_validators_is_tried_or_named() {
    for file in ["P/data/invalid_input/1.txt", "P/data/invalid_output/1.in"] {
        assert_left_out("validate P", file, "1\n", "unpaired-file");
    }
    package()
        .remove("P/input_validators/v")
        .file("P/data/invalid_input/1.in", "1\n")
        .run("validate P")
        .exits(1)
        .says("failed-self-test");
}

#[test]
fn an_archive_of_a_package_is_ordinary_only_if_all_of_it_lies_beside() {
    require!("tar");
    let project = package();
    Run::of(project.program("tar").args(["cf", "P.tar", "P"])).exits(0);
    project.judge(".").exits(0).omits("");
    project.file("P/submissions/accepted/b.py", "print(0)");
    Run::of(project.program("tar").args(["cf", "P.tar", "P"])).exits(0);
    project.remove("P/submissions/accepted/b.py");
    project.judge(".").exits(2).omits("archive:P.tar");
}

#[test]
fn validate_tries_the_accepted_submissions_whatever_solutions_are_named() {
    let project = package();
    project
        .script("P/submissions/accepted/b", "echo 0")
        .script("wrong", "echo 0");
    for named in ["wrong", "P/submissions", "P/submissions/accepted/b"] {
        let run = project.run(&format!("validate P -s {named}"));
        run.exits(1).says("accepted-fails");
    }
}

#[test]
fn all_that_problem_xml_lists_is_used_or_named() {
    let with = |testsets: &str, assets: &str, command: &str| {
        let project = Project::new();
        let manifest = format!(
            "<problem><judging><testset><test-count>1</test-count>{testsets}</testset></judging>\
             <solution tag='main'><source path='copy'/></solution>{assets}</problem>"
        );
        project
            .file("problem.xml", manifest)
            .file("tests/01", "1\n")
            .file("tests/01.a", "1\n")
            .script("copy", "cat");
        project.run(command)
    };
    with("", "", "validate").exits(0);
    with("<test/><test/>", "", "").exits(2).says("tests/02");
    let second = "</testset><testset><test-count>1</test-count>";
    with(second, "", "").exits(2).says("outside-tests");
    with("<timelimit>1</timelimit>", "", "")
        .exits(2)
        .says("unknown-key");
    with("", "<assets><scorer/></assets>", "")
        .exits(2)
        .says("unknown-key");
    let with_tests = "<validator><source path='copy'/><testset><test verdict='invalid'/>\
        <input-path-pattern>own/%d</input-path-pattern></testset></validator>";
    let with_tag =
        "<solution tag='accepted'><source path='other'/><extra-tag tag='acepted'/></solution>";
    for (assets, cause) in [
        ("<solution tag='accepted'/>", "<source"),
        ("<validator/>", "<source"),
        (with_tests, "no-data"),
        (with_tag, "`acepted`"),
    ] {
        with("", assets, "validate").exits(2).says(cause);
    }
}

#[test]
fn a_wrong_submission_that_is_named_passes_neither_way() {
    let project = package();
    let line = "P P/submissions/accepted/a P/submissions/wrong_answer/w";
    for (body, finding) in [("cat", "not caught"), ("echo 0", "1 WA")] {
        project.script("P/submissions/wrong_answer/w", body);
        project.run(line).exits(1).says(finding);
    }
    project
        .run("validate P P/submissions/wrong_answer/w --strict")
        .exits(0);
}

#[test]
fn a_checker_or_a_validator_that_no_format_would_find_is_named() {
    require!("python3");
    for (file, command) in [
        ("checker.py", "run"),
        ("check/compare.py", "run"),
        ("gen/val.py", "validate"),
        ("gen/validatore.py", "validate"),
    ] {
        let project = Project::new();
        project
            .file("task.yaml", "time_limit: 5\ninfile: ''\noutfile: ''")
            .file("input/input0.txt", "1\n")
            .file("output/output0.txt", "1\n")
            .tree("sol/solution.py att/checker.py");
        project.run(command).exits(0);
        let run = project.tree(file).judge(command).exits(2);
        run.omits(&format!("unused-settings:{file}"));
        let role = if command == "run" {
            "checker"
        } else {
            "validator"
        };
        project.file("casecheck.toml", format!("{role} = '{file}'"));
        project.judge(command).omits("");
    }
}

#[test]
fn a_folder_of_several_programs_is_named() {
    require!("python3");
    for (folder, command) in [
        ("P/submissions/accepted/bob", "P"),
        (
            "P/submissions/accepted/bob",
            "P -s P/submissions/accepted/bob",
        ),
        ("P/input_validators/more", "validate P"),
        ("P/output_validator", "P"),
    ] {
        let project = package();
        project
            .file(&format!("{folder}/validate.py"), "import part")
            .file(&format!("{folder}/part.py"), ECHO);
        project.judge(command).omits("");
        let run = project
            .file(&format!("{folder}/dp.py"), ECHO)
            .judge(command);
        run.exits(2).omits(&format!("unclear-solution:{folder}"));
    }
}

#[test]
fn a_program_starts_at_the_script_that_no_other_imports() {
    require!("python3");
    package()
        .file("P/input_validators/w/bounds.py", "VALID = 42")
        .file(
            "P/input_validators/w/validate.py",
            "from bounds import VALID\nexit(VALID)",
        )
        .run("validate P")
        .exits(0);
}

#[test]
fn what_lies_among_a_packages_submissions_and_groups_is_not_taken_for_a_document() {
    let group = "P/data/secret/large";
    let project = package();
    project.file(&format!("{group}/test_group.yaml"), "args: [a]");
    project
        .judge("P")
        .exits(2)
        .omits(&format!("no-data:{group}"));
    assert_left_out(
        "P",
        "P/submissions/accepted/b.txt",
        ECHO,
        "unknown-language",
    );
    package()
        .file("P/submissions.zip", zip(&[("accepted/b.py", ECHO)]))
        .file("P/submissions/accepted/idea.txt", "Sort them.")
        .judge("P")
        .omits("archive:P/submissions.zip");
    let misspelt = package()
        .script("P/submissions/runtime_error/c", "exit 1")
        .run("P");
    misspelt.exits(2).says("`run_time_error`");
}

#[test]
fn a_lone_file_among_the_tests_and_a_link_that_became_text_are_named() {
    for (file, text, reason) in [
        ("P/data/secret/large", "../../generators", "unknown-file"),
        ("P/answer_validators", "input_validators", "unknown-file"),
        ("P/data/secret/big.dvc", "outs: []", "unknown-file"),
        ("P/data/secret/more.zip.gpg", "\0", "archive"),
    ] {
        assert_left_out("validate P", file, text, reason);
    }
    let nested = format!("{MANIFEST}grading: {{validator_flags: case_sensitive}}");
    assert_left_out("P", "P/problem.yaml", &nested, "unknown-key");
}

#[test]
fn a_grader_an_included_source_and_a_second_validator_that_are_not_used_are_named() {
    for file in ["P/graders/g.py", "P/include/main.py"] {
        assert_left_out("P", file, ECHO, "unused-settings");
    }
    let project = package();
    project.tree("P/include/python3/a.py P/include/default/b.py P/include/py/c.py");
    project.judge("P").omits("unused-settings:P/include/py");
    let strict = "validate P --strict --allow time-margin";
    assert_left_out(strict, "P/generators/validate.py", ECHO, "passed-over");
}

#[test]
fn validate_holds_a_wrong_submission_to_the_groups_that_it_must_pass() {
    let project = package();
    let rule = "wrong_answer/w: {sample: {permitted: [AC]}}";
    project
        .case("P/data/sample/1", "0\n", "0\n")
        .file("P/submissions/submissions.yaml", rule)
        .script("P/submissions/wrong_answer/w", "echo 0");
    project.run("validate P").exits(0);
    project.script("P/submissions/wrong_answer/w", "echo 1");
    let run = project.run("validate P").exits(1);
    run.says("accepted-fails").says("sample/1");
}

#[test]
fn validate_checks_a_samples_output_and_every_file_of_a_checkers_test() {
    for (file, text) in [
        ("sample/1.out", "2\n"),
        ("valid_output/1.in", "bad\n"),
        ("invalid_output/1.in", "bad\n"),
        ("invalid_output/1.ans", "bad\n"),
    ] {
        let project = package();
        for folder in ["input_validators", "answer_validators"] {
            project.script(&format!("P/{folder}/v"), "grep -q bad && exit 43; exit 42");
        }
        for (folder, output) in [("sample", 1), ("valid_output", 1), ("invalid_output", 2)] {
            project
                .case(&format!("P/data/{folder}/1"), "1\n", format!("{output}\n"))
                .file(&format!("P/data/{folder}/1.ans"), "1\n");
        }
        project.run("validate P").exits(0);
        project.file(&format!("P/data/{file}"), text);
        project.run("validate P").exits(1).says("failed-self-test");
    }
}

#[test]
fn a_package_that_cmake_has_built_in_is_still_judged() {
    package()
        .file("P/CMakeCache.txt", "")
        .file("P/CMakeFiles/log", "")
        .judge(".")
        .verdicts("AC");
}

#[test]
fn polygon_gives_no_standard_input_beside_an_input_file() {
    let manifest = "<problem><judging input-file='a.in'><testset><test-count>1</test-count></testset></judging></problem>";
    let project = Project::new();
    project
        .file("problem.xml", manifest)
        .file("tests/01", "1\n")
        .file("tests/01.a", "1\n")
        .script("of_file", "cat a.in")
        .script("of_stream", "cat");
    project.judge("-s of_file -s of_stream").verdicts("AC WA");
}

#[test]
fn a_stored_test_of_the_validators_does_not_hide_its_rule() {
    let project = package();
    let rules = "data: {invalid_input: {data: {big: {in: fine}}}}";
    project
        .script("P/input_validators/v", "grep -q bad && exit 43; exit 42")
        .file("P/data/invalid_input/big.in", "bad\n")
        .file("P/generators/generators.yaml", rules);
    project.run("validate P").exits(1).says("failed-self-test");
}

#[test]
fn of_two_files_for_one_purpose_the_unused_one_is_named_unless_it_is_a_copy() {
    require!("python3");
    let task = || {
        let project = Project::new();
        project
            .file("task.yaml", "time_limit: 5\ninfile: ''\noutfile: ''")
            .file("gen/cases.gen", ": SUBTASK 100\n: COPY gen/1.txt\n")
            .file("gen/1.txt", "1\n")
            .file("check/checker.py", "print(1)")
            .tree("sol/solution.py");
        project
    };
    for (file, other, harmless) in [
        ("cor/correttore.py", "print(0)", "print(1)\r\n"),
        ("gen/GEN", "#ST: 100\n7", "# tm-allow-delete\n7"),
    ] {
        let run = task().file(file, other).judge("").exits(2);
        run.omits(&format!("unused-settings:{file}"));
        task().file(file, harmless).run("").exits(0);
    }
    let project = package();
    project
        .file("P/data/test_group.yaml", "input_validator_args: ['9']")
        .file("P/data/testdata.yaml", "input_validator_flags: '5'");
    let run = project.judge("validate P").exits(2);
    run.omits("unused-settings:P/data/testdata.yaml");
}

#[test]
fn a_solution_among_a_packages_tests_is_named() {
    assert_left_out("P", "P/data/secret/sol.py", ECHO, "hidden-solution");
}

#[test]
fn validate_leaves_out_what_a_run_of_the_package_would() {
    let misspelt = MANIFEST.replace("time_limit: 5", "time_limit: 5, memroy: 8");
    for (file, text, reason) in [
        ("P/checker.py", ECHO, "unused-settings"),
        ("P/graders/g.py", ECHO, "unused-settings"),
        ("P/AC/dp.py", ECHO, "hidden-solution"),
        ("P/problem.yaml", &misspelt, "unknown-key"),
    ] {
        assert_left_out("validate P", file, text, reason);
    }
}

#[test]
fn the_settings_of_another_format_in_a_package_are_named() {
    let polygon =
        "<problem><judging><testset><test-count>1</test-count></testset></judging></problem>";
    assert_left_out("P", "P/problem.xml", polygon, "unused-settings");
    for file in ["problem.yaml", ".timelimit", "domjudge-problem.ini"] {
        let project = Project::new();
        project
            .file("problem.xml", polygon)
            .file("tests/01", "1\n")
            .file("tests/01.a", "1\n");
        let run = project.file(file, "").judge("-c cat").exits(2);
        run.omits(&format!("unused-settings:{file}"));
    }
}

#[test]
fn a_groups_settings_in_generators_yaml_outrank_a_stored_file_of_the_other_name() {
    let rules = "data: {secret: {testdata.yaml: {output_validator_flags: space_change_sensitive}}}";
    package()
        .file("P/generators/generators.yaml", rules)
        .file(
            "P/data/secret/test_group.yaml",
            "output_validator_flags: case_sensitive",
        )
        .judge("P -c 'echo \" x\"'")
        .verdicts("WA");
}

#[test]
fn domjudges_older_comment_for_expected_verdicts_is_named() {
    let project = package();
    project.script(
        "P/submissions/accepted/a",
        "cat # @EXPECTED_SCORE@: WRONG-ANSWER",
    );
    project
        .judge("P")
        .omits("unsupported:P/submissions/accepted/a");
}

#[test]
fn a_checker_in_a_folder_of_validators_is_named() {
    let file = "P/validators/out/check.py";
    assert_left_out("P", file, ECHO, "unused-settings");
}

#[test]
fn a_search_of_a_package_takes_in_the_submission_that_gives_the_answers() {
    let (project, search) = searched_package();
    project.run(search).exits(0);
    project.script(
        "P/submissions/accepted/a",
        "read n; [ $n != 99 ] && echo $n",
    );
    project.run(search).exits(1).says("accepted/a fails");
}

#[test]
fn a_rule_that_demands_nothing_gives_a_submission_no_expectation() {
    let project = package();
    project.script("P/submissions/acepted/b", "echo 0");
    let rules = "P/submissions/submissions.yaml";
    let run = project
        .file(rules, "'*': {authors: Kim}")
        .judge("P")
        .exits(2);
    run.omits("no-expectation:P/submissions/acepted/b");
    project
        .file(rules, "acepted: {permitted: [AC, WA]}")
        .judge("P")
        .exits(0);
}

#[test]
fn a_stored_key_that_the_settings_in_generators_yaml_hide_is_named() {
    let project = package();
    let rules = "data: {secret: {test_group.yaml: {input_validator_args: [a]}}}";
    let stored = "P/data/secret/test_group.yaml";
    project.file("P/generators/generators.yaml", rules);
    project
        .file(stored, "input_validator_args: [old]")
        .judge("P -c cat")
        .exits(0);
    project.file(stored, "output_validator_args: [case_sensitive]");
    let run = project.judge("P -c cat").exits(2);
    run.omits(&format!("unused-settings:{stored}"));
}

#[test]
fn an_input_among_the_generators_that_no_rule_copies_is_counted() {
    let project = package();
    project.tree("P/generators/m/1 P/generators/m/2");
    let rules = "data: {secret: {data: {m: {copy: m/1}}}}";
    let run = project
        .file("P/generators/generators.yaml", rules)
        .judge("P");
    run.exits(0).omits("passed-over:P/generators/m/2.in");
}

#[test]
fn generators_without_a_manifest_are_named() {
    let project = package();
    project.file("Q/generators/generators.yaml", "data: {}");
    let run = project.judge(".").exits(2);
    run.omits("no-data:Q/generators/generators.yaml");
}

#[test]
fn validate_fails_an_accepted_submission_that_has_to_be_stopped() {
    let project = package();
    project.script("P/submissions/accepted/b", "while :; do :; done");
    let run = project.run("validate P -t 0.5").exits(1);
    run.says("accepted-fails").never_says("allows time limits");
}

#[test]
fn any_comment_with_expected_results_is_named_unless_it_repeats_the_folder() {
    let (project, file) = (package(), "P/submissions/accepted/a");
    project.script(file, "cat # @EXPECTED_RESULTS@: CORRECT");
    project.judge("P").exits(0).omits("");
    project.script(file, "cat # @EXPECTED_GRADES@ WA AC");
    project.judge("P").omits(&format!("unsupported:{file}"));
}

#[test]
fn a_limit_in_other_settings_is_named_where_a_package_states_none() {
    for (file, text) in [
        ("P/limits.json", r#"{"time_limit": 0.2}"#),
        ("contest.yaml", "time_limit: 0.2"),
    ] {
        let project = package();
        project.file(file, text).judge("P").exits(0);
        let run = project.file("P/problem.yaml", "").judge("P").exits(2);
        run.omits(&format!("unused-settings:{file}"));
    }
}

#[test]
fn the_time_limit_in_a_contests_list_comes_after_the_packages_own() {
    for (file, text) in [
        (
            "problems.yaml",
            "- {id: O, time_limit: 1}\n- {id: P, time_limit: 2}",
        ),
        (
            "problemset.yaml",
            "problems: [{short-name: P, timelimit: 2}]",
        ),
    ] {
        let project = package();
        let run = project.file(file, text).judge("P").exits(2);
        run.omits(&format!("unused-settings:{file}"));
        let run = project.file("P/problem.yaml", "").judge("list P").exits(0);
        assert_eq!(run.column("problems", "time_limit_ms"), "2000.0");
    }
}

#[test]
fn a_search_of_a_package_names_a_submission_that_may_be_an_accepted_one() {
    let (project, search) = searched_package();
    project.script("P/submissions/c", "echo 0");
    project.run(search).exits(2).says("--allow no-expectation");
}

#[test]
fn a_misplaced_checker_is_known_by_its_folder() {
    for (file, folder) in [
        ("P/validators/output/c.py", "P/validators"),
        ("P/validators/output_validator.py", "P/validators"),
        ("P/compare/run.py", "P/compare"),
    ] {
        let run = package().file(file, ECHO).judge("P").exits(2);
        run.omits(&format!("unused-settings:{folder}"));
    }
}

#[test]
fn a_hidden_folder_of_submissions_is_counted() {
    let file = "P/submissions/.old/b.py";
    let run = package().file(file, ECHO).judge("P").exits(0);
    run.omits("hidden-folder:P/submissions/.old");
}

#[test]
fn a_case_among_the_generators_is_counted_where_nothing_lists_the_tests() {
    let project = package();
    let run = project.tree("P/generators/m/1").judge("P").exits(0);
    run.omits("passed-over:P/generators/m/1.in");
    let run = project.run("P/generators/m -c cat").exits(2);
    run.says("holds none of its package's tests");
}

#[test]
fn a_package_whose_submissions_are_all_wrong_has_nothing_to_check_its_answers() {
    let project = package();
    project.remove("P/submissions/accepted/a");
    project.script("P/submissions/wrong_answer/w", "echo 0");
    project.judge("P").exits(2).omits("no-expectation:P");
    project.judge("P -c cat").exits(0);
}

#[test]
fn a_group_of_polygon_with_points_and_no_test_is_named() {
    let manifest = "<problem><judging><testset><test-count>1</test-count><tests><test group='1'/></tests>\
        <groups><group name='1' points='30'/><group name='2' points='70'/></groups></testset></judging></problem>";
    let project = Project::new();
    project.file("tests/01", "1\n").file("tests/01.a", "1\n");
    let run = project.file("problem.xml", manifest).judge("-c cat");
    run.exits(2).omits("no-data:problem.xml");
}

/// Returns a package with two accepted submissions, and the line that searches it.
fn searched_package() -> (Project, &'static str) {
    let project = package();
    project.case("P/data/secret/1", "1\n", "1\n");
    project.script("P/submissions/accepted/b", "exec cat");
    (
        project,
        "stress P --input-format 'n 1..99' --runs 200 --seed 1",
    )
}

#[test]
fn a_search_of_a_package_heeds_the_allowance_for_a_submission_that_cannot_run() {
    let (project, search) = searched_package();
    project.file("P/submissions/accepted/c.zig", "");
    project.run(search).exits(2).says("accepted/c.zig");
    let allowed = format!("{search} --allow unknown-language");
    project.run(&allowed).exits(0);
}

#[test]
fn a_solution_in_a_packages_settings_does_not_keep_its_submissions_from_being_searched() {
    let (project, search) = searched_package();
    project.script("P/mine", "cat -");
    project.file("P/casecheck.toml", "solution = 'mine'");
    project.run(search).exits(0);
    project.script(
        "P/submissions/accepted/b",
        "read n; [ $n != 99 ] && echo $n",
    );
    project.run(search).exits(1).says("accepted/b fails");
}

#[test]
fn a_search_of_a_package_names_a_group_that_compares_more_strictly() {
    let (project, search) = searched_package();
    let tolerance = |bound| format!("output_validator_args: [float_tolerance, '{bound}']");
    project.case("P/data/secret/g/1", "2\n", "2\n");
    project.file("P/data/secret/test_group.yaml", tolerance(0.1));
    project.file("P/data/secret/g/test_group.yaml", tolerance(0.2));
    project.run(search).exits(0);
    project.file("P/data/secret/g/test_group.yaml", tolerance(0.01));
    project.run(search).exits(2).says("--allow unused-settings");
}

#[test]
fn a_validator_that_is_named_is_held_to_the_packages_invalid_inputs() {
    let project = package();
    project.file("P/data/invalid_input/1.in", "bad\n");
    project.script("lax", "exit 42");
    project.script("strict", "grep -q bad && exit 43; exit 42");
    project.run("validate P --validator strict").exits(0);
    let run = project.run("validate P --validator lax").exits(1);
    run.says("failed-self-test");
}

#[test]
fn scores_in_a_package_that_is_not_scored_are_named() {
    let project = package();
    project.file("P/data/secret/test_group.yaml", "max_score: 60");
    let run = project.judge("P").exits(2);
    run.omits("unused-settings:P/problem.yaml");
}

#[test]
fn an_unknown_word_for_the_kind_of_a_problem_is_named() {
    for line in ["type: interactve", "validation: default case_sensitive"] {
        let manifest = format!("{MANIFEST}{line}");
        assert_left_out("P", "P/problem.yaml", &manifest, "unknown-key");
    }
}

#[test]
fn a_comment_may_allow_the_verdict_of_its_folder_in_lower_case() {
    let project = package();
    project.script(
        "P/submissions/accepted/b",
        "cat # @EXPECTED_RESULTS@: correct",
    );
    project.judge("P").exits(0);
}

#[test]
fn a_problem_that_a_contest_lists_and_lacks_is_named() {
    assert_left_out(".", "problems.yaml", "- id: P\n- id: Q", "no-data");
    assert_left_out(".", "contest.yaml", "tasks: [Q]", "no-data");
    assert_left_out(".", "problems.json", r#"[{"id": "Q"}]"#, "no-data");
    let of_polygon = r#"<problem index="q" url="https://example.org/p/Q"/>"#;
    assert_left_out(".", "contest.xml", of_polygon, "no-data");
    let project = package();
    project.file("problems.yaml", "- id: P\n- id: Q");
    project.judge("P").exits(0);
    let run = project.file("Q/README.md", "").judge(".").exits(2);
    run.omits("no-data:problems.yaml");
}

#[test]
fn a_strict_validation_fails_a_package_without_a_validator() {
    let project = package();
    project.run("validate P --strict").exits(0);
    project.remove("P/input_validators/v");
    project.run("validate P").exits(0);
    project
        .run("validate P --strict")
        .exits(1)
        .says("no-validator");
}

#[test]
fn a_group_without_cases_is_named() {
    for name in [".gitkeep", "gen.py", "README.md"] {
        let run = package()
            .file(&format!("P/data/secret/big/{name}"), "")
            .judge("P");
        run.exits(2).omits("no-data:P/data/secret/big");
    }
}

#[test]
fn a_secret_dialogue_without_an_input_is_named() {
    assert_left_out("P", "P/data/secret/2.interaction", ">1", "unpaired-file");
}

#[test]
fn an_output_that_a_rule_copies_must_pass_in_the_legacy_format_too() {
    let project = package();
    project.file("P/problem.yaml", "").file("P/.timelimit", "5");
    project.file(
        "P/generators/generators.yaml",
        "data: {secret: {data: {u: {copy: x}}}}",
    );
    project
        .case("P/generators/x", "7\n", "7\n")
        .run("validate P")
        .exits(0);
    let run = project.file("P/generators/x.out", "9\n").run("validate P");
    run.exits(1).says("failed-self-test");
}

#[test]
fn a_contests_list_gives_its_limits_to_a_folder_of_problems_and_must_be_valid() {
    let project = Project::new();
    project
        .file("problems/P/problem.yaml", "")
        .tree("problems/P/data/secret/1");
    project.file(
        "problems.yaml",
        "- {id: P, time_limit: 2, memory_limit: 96}",
    );
    project.run("list . -c cat").exits(0).says("2 s, 96 MiB");
    project.file("problems.yaml", "- id: P\n- id: Q");
    for line in [". -c cat", "problems -c cat"] {
        project.judge(line).exits(2).omits("no-data:problems.yaml");
    }
    project.file("contest.yaml", "time_limit: 1");
    project
        .judge("problems/P -c cat")
        .omits("unused-settings:contest.yaml");
    project.file("problems.yaml", "- id: P\n  name: One: two");
    for line in [". -c cat", "problems/P -c cat"] {
        project
            .run(line)
            .exits(2)
            .says("problems.yaml is not a valid");
    }
}

#[test]
fn a_way_of_comparing_beside_a_package_with_a_checker_is_named() {
    let project = package();
    project
        .file("P/casecheck.toml", "compare = 'exact'")
        .judge("P")
        .exits(0);
    project.script("P/output_validator/v", "exit 42");
    project
        .judge("P")
        .exits(2)
        .omits("unused-settings:P/casecheck.toml");
}

#[test]
fn a_test_of_a_validator_that_polygon_does_not_list_is_named() {
    let manifest =
        "<problem><judging><testset><test-count>1</test-count></testset></judging></problem>";
    let project = Project::new();
    project
        .file("tests/01", "1\n")
        .file("tests/01.a", "1\n")
        .file("problem.xml", manifest);
    project.file("files/tests/validator-tests/01", "0\n");
    project.judge("-c cat").exits(0);
    let run = project.judge("validate -c cat").exits(2);
    run.omits("outside-tests:files/tests/validator-tests/01");
}

#[test]
fn a_misplaced_validator_is_named_in_any_language() {
    for (file, named) in [
        ("P/input_validator/n.ctd", "P/input_validator"),
        ("P/input_validator/n.scala", "P/input_validator"),
        ("P/validate.ctd", "P/validate.ctd"),
    ] {
        let run = package().file(file, "EOF").judge("validate P").exits(2);
        run.omits(&format!("unused-settings:{named}"));
    }
    let strict = "validate P --strict";
    assert_left_out(strict, "P/generators/n.ctd", "EOF", "passed-over");
}

#[test]
fn a_program_that_may_be_a_checker_is_counted() {
    assert_left_out("P", "P/spj.py", ECHO, "unused-settings");
    for file in ["P/judge.py", "P/verify.py"] {
        assert_left_out("P --strict", file, ECHO, "passed-over");
    }
}

#[test]
fn a_second_program_in_a_submissions_folder_is_named_in_any_language() {
    require!("python3");
    for (file, text) in [
        ("b.hs", "main = interact id"),
        ("b.pas", "begin end."),
        ("b.cs", "class B { static void Main() {} }"),
        ("b.scala", "@main def b = ()"),
    ] {
        let folder = "P/submissions/accepted/bob";
        let project = package();
        project.file(&format!("{folder}/main.py"), ECHO);
        project.file(&format!("{folder}/{file}"), text);
        let run = project.judge("P").exits(2);
        run.omits(&format!("unclear-solution:{folder}"));
    }
}

#[test]
fn a_search_of_a_package_names_a_solution_of_its_settings_that_cannot_run() {
    let (project, search) = searched_package();
    project.script("P/mine/a", "cat -");
    project.file("P/casecheck.toml", "solution = 'mine'");
    project.file("P/submissions/wrong_answer/c.zig", "");
    project.run(search).exits(0);
    project.file("P/mine/b.zig", "");
    project.run(search).exits(2).says("mine/b.zig");
}

#[test]
fn a_flag_that_the_default_grader_lacks_is_named() {
    let file = "P/data/secret/testdata.yaml";
    assert_left_out("P", file, "grader_flags: first_error mni", "unknown-key");
}

#[test]
fn a_rule_for_a_message_holds_for_a_submission_that_is_named() {
    let project = package();
    let line = "P P/submissions/accepted/a";
    project.run(line).exits(0);
    let rules = "accepted/a: {message: hello}";
    project.file("P/submissions/submissions.yaml", rules);
    project.run(line).exits(1).says("hello");
}

#[test]
fn an_input_without_an_answer_outside_a_packages_tests_is_counted() {
    for file in ["P/manual/1.in", "P/big.in"] {
        assert_left_out("P --strict", file, "7\n", "passed-over");
    }
    let project = package();
    project.file("P/attachments/1.in", "7\n");
    project.judge("P --strict").exits(0);
}

#[test]
fn tests_of_outputs_that_cannot_be_tried_are_named() {
    for kind in ["multi-pass", "interactive"] {
        let project = package();
        project.file("P/problem.yaml", format!("{MANIFEST}type: {kind}"));
        project.script("P/output_validator/v", "exit 42");
        for extension in ["in", "ans", "out"] {
            project.file(&format!("P/data/invalid_output/1.{extension}"), "7\n");
        }
        let run = project.judge("validate P").exits(2);
        run.omits("outside-tests:P/data/invalid_output");
    }
}

#[test]
fn a_search_of_a_package_names_a_generator_that_makes_nothing() {
    let (project, _) = searched_package();
    let rules = "data: {secret: {data: {a: 'g {seed}', b: 'h {seed}'}}}";
    project.file("P/generators/generators.yaml", rules);
    project.tree("P/data/secret/a P/data/secret/b");
    project.script("P/generators/h", "echo 1$1");
    let search = "stress P --runs 60 --seed 1";
    project.run(search).exits(0);
    project.script("P/generators/h", "exit 1");
    project
        .run(search)
        .exits(2)
        .says("generators/h gave nothing");
    project
        .run(&format!("{search} --allow unmade-test"))
        .exits(0);
}

#[test]
fn a_missing_generator_of_polygon_is_named_where_helpers_count() {
    let manifest = "<problem><judging><testset><test-count>1</test-count>\
        <tests><test method='generated' cmd='big 3'/></tests></testset></judging>\
        <files><executables><executable><source path='files/big.py'/></executable></executables></files></problem>";
    let project = Project::new();
    project
        .file("problem.xml", manifest)
        .file("tests/01", "1\n")
        .file("tests/01.a", "1\n");
    project.judge("-c cat").exits(0);
    let run = project.judge("validate -c cat").exits(2);
    run.omits("unmade-test:files/big.py");
}

#[test]
fn an_output_beside_a_case_outside_the_tests_does_not_hide_it() {
    let project = package();
    for extension in ["in", "ans", "out"] {
        project.file(&format!("P/data/extra/1.{extension}"), "7\n");
    }
    for command in ["P", "validate P"] {
        let run = project.judge(command).exits(2);
        run.omits("outside-tests:P/data/extra");
    }
}

#[test]
fn a_search_of_a_package_names_one_command_of_a_generator_that_makes_nothing() {
    let (project, _) = searched_package();
    let rules = "data: {secret: {data: {a: 'g {seed}', b: 'g {seed} big'}}}";
    project.file("P/generators/generators.yaml", rules);
    project.tree("P/data/secret/a P/data/secret/b");
    let search = "stress P --runs 60 --seed 1";
    project.run(search).exits(0);
    project.script("P/generators/g", "[ $2 ] || echo $1");
    project.run(search).exits(2).says(" big`");
}
