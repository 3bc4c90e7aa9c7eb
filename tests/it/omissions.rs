//! What a run finds and does not use decides its exit code.

use crate::harness::{ECHO, Project, Run, zip};

fn project() -> Project {
    let project = Project::new();
    project.case("tests/1", "print 1\n", "1\n");
    project
}

#[test]
fn cases_in_any_folder_beside_the_default_one_are_named() {
    let project = project();
    project
        .case("problems/B/tests/1", "print 1\n", "2\n")
        .case("extra/1", "print 1\n", "2\n")
        .case("built/1", "print 1\n", "2\n")
        .file("built/CACHEDIR.TAG", "# created by cargo")
        .file("lib/Makefile.in", "");
    project
        .judge("-s FIXTURE")
        .exits(2)
        .omits("outside-tests:extra outside-tests:problems/B/tests");
    project
        .run("tests -s FIXTURE")
        .exits(0)
        .never_shows("extra");
}

#[test]
fn a_file_that_is_named_like_an_answer_is_used_or_named() {
    for name in [
        "1.expected",
        "1.diff",
        "expected.txt",
        "4_ans.txt",
        "ans4.txt",
        "stdout",
        "A.py__tests",
        "../4_out.txt",
        "출력4.txt",
    ] {
        project()
            .file(&format!("tests/{name}"), "2\n")
            .file("tests/answer.py", "")
            .file("tests/beans.txt", "")
            .judge("-s FIXTURE")
            .exits(2)
            .omits(&format!("unpaired-file:tests/{name}").replace("tests/../", ""));
    }
}

#[test]
fn a_solution_that_nearer_settings_hide_from_every_case_is_named() {
    let project = project();
    project
        .file("casecheck.toml", "command = 'exit 1'")
        .file("tests/casecheck.toml", "command = 'echo 1'");
    project
        .judge("")
        .exits(2)
        .omits("hidden-solution:casecheck.toml");
    project.judge("tests").exits(0);
    project.judge("-s FIXTURE").exits(0);
    project.case("own", "", "").judge("").exits(1).omits("");
}

#[test]
fn a_flag_for_comparing_is_named_where_a_checker_decides() {
    let project = project();
    project.script("check", "cmp -s $2 $3");
    project
        .judge("-s FIXTURE --checker check --compare exact")
        .exits(2)
        .omits("unused-settings:--compare");
    for flag in ["-e 0.1", "--ignore-case"] {
        project
            .run(&format!("-s FIXTURE --checker check {flag}"))
            .exits(0)
            .notes("referee-decides");
    }
}

#[test]
fn a_language_whose_commands_never_read_the_source_is_named() {
    let project = project();
    project.file("a.x", "echo 1");
    let table = |run| format!("[language.x]\nextensions = ['x']\nrun = '{run}'");
    project.file("casecheck.toml", table("echo 1"));
    project.run("a.x").exits(0).notes("run-without-source");
    project.file("casecheck.toml", table("sh {source}"));
    project
        .run("a.x")
        .exits(0)
        .never_notes("run-without-source");
}

#[test]
fn a_folder_that_cannot_be_listed_counts_where_paths_overlap() {
    let project = Project::new();
    project.tree("t/a/1");
    std::os::unix::fs::symlink("nowhere", project.path("t/secret")).unwrap();
    project
        .run("t/a t -c cat")
        .exits(2)
        .says("cannot list t/secret");
}

#[test]
fn an_omission_reaches_every_report_and_survives_a_merge() {
    let project = project();
    project.file("tests/2.dat", "").case("tests/.old/1", "", "");
    let line = "tests -c 'echo 1'";
    let mut command = project.command(&format!("{line} --junit r.xml --html r.html"));
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", project.path("r.md"));
    let run = Run::of(&mut command)
        .exits(2)
        .says("::error file=tests/2.dat");
    run.says("2 left out (1 unpaired-file, 1 hidden-folder)");
    for report in ["r.xml", "r.html", "r.md"] {
        assert!(
            project.read(report).contains("--allow unpaired-file"),
            "{report}"
        );
    }
    for shard in [1, 2] {
        project
            .run(&format!("{line} --shard {shard}/2 --json {shard}.json"))
            .exits(2);
    }
    let both = "unpaired-file:tests/2.dat hidden-folder:tests/.old";
    for command in [line, "merge 1.json 2.json", "validate tests --problem none"] {
        for (flags, code) in [
            ("", 2),
            ("--allow unpaired-file", 0),
            ("--allow unpaired-file --strict", 2),
            ("--allow unpaired-file --strict --allow hidden-folder", 0),
        ] {
            project
                .judge(&format!("{command} {flags}"))
                .exits(code)
                .omits(both);
        }
    }
    project
        .file("casecheck.toml", "allow = 'unpaired-file'")
        .run(line)
        .exits(0);
    project
        .run(&format!("{line} --allow unpaired"))
        .exits(2)
        .says("`unpaired-file`");
}

#[test]
fn a_path_or_a_pattern_that_selects_nothing_is_left_out_and_what_is_skipped_is_not() {
    let project = project();
    project
        .file("empty/README.md", "")
        .file("tests/old/2.out", "");
    let judge = |line: &str| project.judge(&format!("{line} -c 'echo 1'"));
    judge("tests/1.in empty")
        .exits(2)
        .omits("selects-nothing:empty");
    judge("tests --filter 1 --filter 7")
        .exits(2)
        .omits("selects-nothing:--filter 7");
    judge("tests --skip 'old/*' --skip 7").exits(0).omits("");
    judge("tests --skip '*'")
        .exits(2)
        .omits("selects-nothing:--skip");
}

#[test]
fn an_archive_is_left_out_unless_it_is_seen_to_hold_no_case() {
    require!("tar", "gzip");
    let project = project();
    project
        .case("x/2", "", "")
        .file("y/statement.pdf", "")
        .file("tests/3.7z", "");
    let line =
        "tar czf tests/more.tar.gz x && tar czf tests/docs.tgz y && gzip < x/2.in > tests/4.in.gz";
    Run::of(project.program("sh").args(["-c", line])).exits(0);
    let run = project.judge("tests -c 'echo 1'").exits(2);
    run.omits("archive:tests/3.7z archive:tests/4.in.gz archive:tests/more.tar.gz");
}

#[test]
fn a_format_that_is_not_read_is_refused_by_name() {
    for (format, file, text) in [
        ("TPS", "problem.json", r#"{"code": "sum", "time_limit": 1}"#),
        ("rbx", "problem.rbx.yml", "name: sum"),
        ("Rime", "PROBLEM", "problem(time_limit=1.0)"),
        ("tcframe", "spec.cpp", "#include <tcframe/spec.hpp>"),
        ("sinol", "config.yml", "sinol_task_id: sum"),
        ("ejudge", "problem.cfg", "[problem]"),
        ("ejudge", "conf/serve.cfg", "[problem]"),
        ("Terry", "task.yaml", "max_score: 100"),
        ("task-maker", "task.toml", "time_limit = 1"),
    ] {
        let project = project();
        project.file(file, text).file("managers/checker", "");
        for line in ["", "tests -c 'echo 1'", "validate"] {
            project
                .judge(line)
                .exits(2)
                .omits(&format!("unread-format:{file}"))
                .says(format);
        }
        project.run("tests -c 'echo 1' --problem none").exits(0);
    }
    project()
        .file("config.yml", "title: blog")
        .run("-c 'echo 1'")
        .exits(0);
}

#[test]
fn links_that_meet_again_are_walked_once_for_each_problem() {
    require!("python3");
    let project = Project::new();
    let link =
        |target: &str, name: &str| std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    project.tree("d30/1 p/main.py q/main.py");
    for depth in 0..30 {
        project.file(&format!("d{depth}/README"), "");
        for name in ["a", "b"] {
            link(&format!("../d{}", depth + 1), &format!("d{depth}/{name}"));
        }
    }
    project.judge("d0 -c cat").verdicts("AC");
    link("../d29", "p/tests");
    link("../d29", "q/tests");
    let run = project.judge("p q").verdicts("AC AC");
    assert_eq!(run.column("results", "solution"), "p/main.py q/main.py");
}

fn package() -> Project {
    let project = Project::new();
    project
        .file("P/problem.yaml", "limits: {time_limit: 5}")
        .tree("P/data/secret/1 P/data/secret/big/1 P/submissions/accepted/a.py");
    project
}

#[test]
fn settings_within_a_package_do_not_part_it() {
    require!("python3");
    let project = package();
    project
        .tree("P/submissions/wrong_answer/w.py")
        .file("P/data/secret/big/casecheck.toml", "time-limit = 3");
    project
        .judge("P")
        .exits(2)
        .omits("unused-settings:P/data/secret/big/casecheck.toml");
    project
        .run("P --allow unused-settings")
        .exits(1)
        .says("not caught");
}

#[test]
fn programs_that_a_package_misplaces_are_named() {
    require!("python3");
    for (file, command, omission) in [
        (
            "P/submission/accepted/b.py",
            "run",
            "unused-settings:P/submission",
        ),
        (
            "P/input_validator/v.py",
            "validate",
            "unused-settings:P/input_validator",
        ),
        ("P/solutions/main.py", "run", "unused-settings:P/solutions"),
        ("P.py", "run", "hidden-solution:P.py"),
        ("P/main.py", "run", "hidden-solution:P/main.py"),
        ("P/jury/b.py", "run", "unused-settings:P/jury"),
        ("P/AC/alice.py", "run", "hidden-solution:P/AC/alice.py"),
        (
            "P/testers/main.py",
            "run",
            "hidden-solution:P/testers/main.py",
        ),
        (
            "P/old/wrong_answer/dp.py",
            "run",
            "hidden-solution:P/old/wrong_answer/dp.py",
        ),
        ("P/misc/plot.py", "--strict", "passed-over:P/misc/plot.py"),
        ("P/checker.py", "run", "unused-settings:P/checker.py"),
        (
            "P/validator.py",
            "validate P",
            "unused-settings:P/validator.py",
        ),
        (
            "P/solution/main.py",
            "run",
            "hidden-solution:P/solution/main.py",
        ),
        (
            "P/submissions/accepted/b.py.txt",
            "run",
            "unknown-language:P/submissions/accepted/b.py.txt",
        ),
    ] {
        package()
            .file(file, ECHO)
            .judge(command)
            .exits(2)
            .omits(omission);
    }
    Project::new()
        .file("task.yaml", "time_limit: 5\ninfile: ''\noutfile: ''")
        .file("input/input0.txt", "1\n")
        .file("output/output0.txt", "1\n")
        .tree("sol/solution.py cor/checker.py")
        .judge("")
        .exits(2)
        .omits("unused-settings:cor/checker.py");
}

#[test]
fn what_library_checkers_manifest_does_not_list_is_named() {
    let project = Project::new();
    let manifest =
        "timelimit = 1\n[[tests]]\nname = 'a.in'\nnumber = 1\n[[solution]]\nname = 'naive.cpp'";
    project
        .file("L/info.toml", manifest)
        .file("common/testlib.h", "");
    for name in [
        "gen/a_00.in",
        "gen/a_01.in",
        "gen/big.cpp",
        "checker.cpp",
        "verifier.cpp",
        "sol/correct.cpp",
        "sol/naive.cpp",
    ] {
        project.file(&format!("L/{name}"), "");
    }
    let harmless = "\n[[solutions]]\nname = 'correct.cpp'\nwrong = false\nnumber = 1";
    project.file("L/info.toml", format!("{manifest}{harmless}"));
    let run = project.judge("list L").exits(2);
    let run = run.never_shows("`wrong`").never_shows("`number`");
    run.says("`solution`")
        .says("sol/naive.cpp")
        .says("gen/big.cpp is not judged")
        .says("gen/a_01.in is not judged");
}

#[test]
fn a_source_whose_cases_the_settings_give_to_another_is_named() {
    require!("python3");
    Project::new()
        .tree("A.py B.py A1 B1")
        .file("casecheck.toml", "solution = 'A.py'")
        .judge("")
        .exits(2)
        .omits("hidden-solution:B.py");
}

#[test]
fn a_named_source_that_the_filter_leaves_no_case_is_named() {
    require!("python3");
    let project = Project::new();
    project.tree("A.py B.py A1 B1");
    project
        .judge("A.py B.py --filter 'A*'")
        .exits(2)
        .omits("selects-nothing:B.py");
    project.judge("--filter 'A*'").exits(0).omits("");
}

#[test]
fn a_strict_setting_that_nearer_limits_hide_is_named() {
    for key in ["compare = 'exact'", "output-file = 'o'", "checker = 'c'"] {
        let project = project();
        project
            .file("casecheck.toml", key)
            .file("tests/casecheck.toml", "time-limit = 3");
        project
            .judge("list -s FIXTURE")
            .exits(2)
            .omits("unused-settings:casecheck.toml");
        project
            .file("tests/casecheck.toml", key)
            .judge("list -s FIXTURE")
            .omits("");
    }
}

#[test]
fn a_true_answer_is_never_passed_over_for_a_saved_output() {
    for (files, ignored) in [
        ("input/1.txt output/1.txt", "expected/1.txt"),
        ("in/1.txt out/1.txt", "ans/1.txt"),
        ("sum.in sum.out", "sum.ok"),
        ("tests/1.in tests/1.out", "tests/1.sol"),
        ("tests/1.in tests/1.out", "expected/1.out"),
        ("input.txt output.txt", "correct.txt"),
        ("tests/1.in tests/1.out 2.in", "2.res"),
        ("tests/1.in tests/1.out 2.in", "answers/2.out"),
        ("1.in 1.out", "A.py__tests"),
    ] {
        let project = Project::new();
        for file in files.split(' ') {
            project.file(file, "1\n");
        }
        project.run("-c cat").exits(0);
        project
            .file(ignored, "2\n")
            .judge("-c cat")
            .exits(2)
            .omits(&format!("unpaired-file:{ignored}"));
    }
}

#[test]
fn one_unknown_file_is_passed_over_and_two_are_not() {
    for pair in [
        ["entrada/1.txt", "saida/1.txt"],
        ["more/entrada1.txt", "more/saida1.txt"],
        ["case7/entrada.txt", "case7/saida.txt"],
        ["data.txt", "res.txt"],
        ["frage", "deep/er/antwort.csv"],
    ] {
        let project = Project::new();
        let [input, answer] = pair.map(|name| format!("p/{name}"));
        project
            .case("p/1", "print 1\n", "1\n")
            .file("p/docs/words1000.txt", "")
            .file("p/build/link.txt", "")
            .file("p/main.vcxproj", "")
            .file("p/picture.raw", "\0")
            .file(&input, "print 1\n");
        project.run("p -s FIXTURE").exits(0);
        project
            .file(&answer, "2\n")
            .judge("p -s FIXTURE")
            .exits(2)
            .says("2 left out (2 unknown-file)")
            .says(&input)
            .says(&answer);
    }
}

#[test]
fn unknown_files_of_different_problems_are_no_pair() {
    require!("python3");
    let project = Project::new();
    project.tree("r/A.py r/B.py r/A1 r/B1 p/main.py p/1 q/main.py q/1");
    for name in ["r/A.txt", "r/B.txt", "p/hints.txt", "q/hints.txt"] {
        project.file(name, "1\n");
    }
    project.judge("").exits(0);
    project.file("r/A.res", "2\n").file("q/input.txt", "1\n");
    project.judge("").exits(2).omits(
        "unknown-file:q/hints.txt unknown-file:q/input.txt unknown-file:r/A.res unknown-file:r/A.txt unknown-file:r/B.txt",
    );
}

#[test]
fn a_second_output_of_a_case_must_agree_with_its_answer() {
    let project = project();
    project
        .file("tests/1.want", "1\r\n")
        .run("tests -s FIXTURE")
        .exits(0);
    project
        .file("tests/1.want", "2\n")
        .judge("tests -s FIXTURE")
        .exits(2)
        .omits("unpaired-file:tests/1.want");
    project
        .file("tests/1.ans", "1\n")
        .run("tests -s FIXTURE")
        .exits(0);
}

#[test]
fn tests_in_a_format_of_the_users_own_are_named() {
    for (name, text) in [
        ("more.yaml", "- input: |\n    5\n  output: 6\n"),
        ("more.toml", "[[case]]\nin = '5'\nexpected = '6'\n"),
        (
            "more.xml",
            "<case><input>5</input><answer>6</answer></case>",
        ),
        ("cases.csv", "5,6\n"),
    ] {
        project()
            .file("about.yaml", "input: stdin\noutput: stdout\n")
            .file(name, text)
            .judge("-s FIXTURE")
            .exits(2)
            .omits(&format!("unpaired-file:{name}"));
    }
}

#[test]
fn a_report_is_no_list_of_tests() {
    let project = project();
    project
        .run("-c 'echo 2' --json r.json --junit r.xml")
        .exits(1);
    project.run("list -s FIXTURE --json l.json").exits(0);
    project.run("-s FIXTURE").exits(0);
}

#[test]
fn an_answer_beside_the_default_folder_counts_in_any_subfolder() {
    project()
        .file("old/2.out", "")
        .judge("-s FIXTURE")
        .exits(2)
        .omits("unpaired-file:old/2.out");
}

#[test]
fn a_saved_problem_is_named_unless_its_tests_are_cases() {
    let project = project();
    let problem =
        |input: &str| format!(r#"{{"name":"A","tests":[{{"input":"{input}","output":"1"}}]}}"#);
    project
        .file("problem.json", problem("print 1"))
        .run(". -s FIXTURE")
        .exits(0);
    project
        .file("problem.json", problem("print 2"))
        .judge(". -s FIXTURE")
        .exits(2)
        .omits("unpaired-file:problem.json");
    for other in [
        problem("print\\n1"),
        problem("print 1").replace("\"1\"", "\"2\""),
    ] {
        let run = project.file("problem.json", other).judge(". -s FIXTURE");
        run.exits(2).omits("unpaired-file:problem.json");
    }
}

#[test]
fn a_wrong_try_beside_the_solution_is_counted_and_a_reference_is_not() {
    require!("python3");
    let project = Project::new();
    project
        .case("tests/1", "1\n", "1\n")
        .file("ok.py", ECHO)
        .file("brute.py", ECHO)
        .file("wa.py", "print(int(input()) + 1)");
    project.judge("").exits(0).omits("passed-over:wa.py");
    project.run("--strict").exits(2);
    project
        .file("main.ipynb", "{}")
        .run("")
        .exits(2)
        .says("main.ipynb");
}

#[test]
fn settings_beside_a_solution_that_miss_some_of_its_cases_are_named() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A/main.py A/1 big/1")
        .file("A/casecheck.toml", "time-limit = 3");
    project
        .judge("big A/main.py")
        .exits(2)
        .omits("unused-settings:A/casecheck.toml");
    project.run("A big A/main.py").exits(2);
    project.file("casecheck.toml", "time-limit = 4");
    project.run("big A/main.py").exits(2);
    project
        .file("big/casecheck.toml", "time-limit = 3")
        .run("big A/main.py")
        .exits(0);

    let project = Project::new();
    project
        .tree("main.py tests/1")
        .file("casecheck.toml", "compare = 'exact'")
        .file("tests/casecheck.toml", "solution = '../main.py'");
    project
        .judge(".")
        .exits(2)
        .omits("unused-settings:casecheck.toml");
}

#[test]
fn the_mark_of_a_download_under_wsl_is_ordinary() {
    project()
        .file("tests/1.in:Zone.Identifier", "[ZoneTransfer]")
        .file("tests/1.out:Zone.Identifier", "[ZoneTransfer]")
        .run("-s FIXTURE")
        .exits(0);
}

#[test]
fn a_pair_among_the_cases_is_named_whatever_it_is_called() {
    for (input, answer) in [
        ("big.txt", "big_out.txt"),
        ("q", "r"),
        ("../inA.txt", "../outA.txt"),
        ("../input.in", "../output.out"),
        ("../input.txt", "../expectedOutput.txt"),
        ("../sample.txt", "../sample_output.txt"),
        ("../myin.txt", "../myout.txt"),
        ("input2.json", "output2.json"),
    ] {
        project()
            .file("tests/gen.py", "")
            .file("main.py", ECHO)
            .file(&format!("tests/{input}"), "5\n")
            .file(&format!("tests/{answer}"), "11\n")
            .judge("-s FIXTURE")
            .exits(2)
            .says(if answer.ends_with("json") {
                input
            } else {
                answer.trim_start_matches("../")
            });
    }
}

#[test]
fn a_submodule_of_cases_must_be_checked_out() {
    let project = project();
    project.file(
        ".gitmodules",
        "[submodule \"a\"]\r\n\tpath = tests/secret\r\n[submodule \"b\"]\r\n\tpath = library\r\n",
    );
    for empty in ["tests/secret", "tests/found", "library"] {
        std::fs::create_dir(project.path(empty)).unwrap();
    }
    for paths in ["", ".", "tests"] {
        project
            .judge(&format!("{paths} -s FIXTURE"))
            .exits(2)
            .omits("submodule:tests/secret");
    }
}

#[test]
fn a_source_with_a_wrong_extension_among_solutions_is_named() {
    require!("python3");
    Project::new()
        .tree("t/1 s/a.py")
        .file("s/b.py.txt", "print(0)")
        .file("s/c", "#!/bin/sh\necho 0")
        .judge("t -s s")
        .exits(2)
        .omits("unknown-language:s/b.py.txt unknown-language:s/c");
}

#[test]
fn a_json_schema_is_no_list_of_tests() {
    let schema = r#"{"$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {"input": {}, "output": {}}}"#;
    let project = Project::new();
    project.tree("1").file("case.schema.json", schema);
    project.judge(". -c cat").exits(0).omits("");
}

#[test]
fn one_unknown_file_in_a_folder_of_cases_is_named() {
    let project = Project::new();
    project
        .tree("tests/1")
        .file("tests/edge.test", "1\n---\n2\n");
    project
        .judge("-c cat")
        .exits(2)
        .omits("unknown-file:tests/edge.test");
}

#[test]
fn text_of_any_name_among_solutions_is_named() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 subs/alice.py");
    for name in ["README.md", "notes.txt", "input.txt", "01", "01.a"] {
        project.file(&format!("subs/{name}"), "x\n");
    }
    project.judge("tests subs -s subs").omits("");
    for name in ["bob/hw1.ipynb", "carl.txt", "dan"] {
        project.file(&format!("subs/{name}"), "print(0)");
    }
    project.remove("subs/01").remove("subs/01.a");
    project.judge("tests -s subs").exits(2).omits(
        "unknown-language:subs/bob/hw1.ipynb unknown-language:subs/carl.txt unknown-language:subs/dan",
    );
}

#[test]
fn settings_and_cases_that_a_package_misplaces_are_named() {
    require!("python3");
    for (file, reason) in [
        ("P/testdata.yaml", "unused-settings"),
        ("P/submissions/test_group.yaml", "unused-settings"),
        ("P/submissions/accepted/submissions.yaml", "unused-settings"),
        ("P/data/secret/1.yml", "unused-settings"),
        ("P/data/secret/01.yaml", "unused-settings"),
        ("P/data/secret.yaml", "unused-settings"),
        ("P/more.rar", "archive"),
        ("P/more/1.ans", "unpaired-file"),
    ] {
        let project = package();
        let run = project.file(file, "args: [a]").judge("").exits(2);
        run.omits(&format!("{reason}:{file}"));
    }
    package()
        .tree("P/generators/big.py P/problem_statement/main.py P/attachments/main.py")
        .file("P/generators/testdata.yaml", "{}")
        .file("P/attachments/tool.rar", "")
        .tree("P/submissions/accepted/old.disabled/main.py")
        .file("P/data/testdata.yaml", "on_reject: continue")
        .file("P/testdata.yaml", "on_reject: continue")
        .judge("--strict")
        .exits(0);
}

#[test]
fn the_tests_that_cph_keeps_in_a_package_are_left_out_unless_it_has_them() {
    require!("python3");
    let project = package();
    let file = "P/submissions/accepted/.cph/.a.py_0f.prob";
    let saved = |input: &str| {
        format!(r#"{{"name": "a", "tests": [{{"input": "{input}", "output": "y"}}]}}"#)
    };
    for line in [
        "",
        "P",
        "P/submissions/accepted/a.py",
        "P P/submissions/accepted/a.py",
    ] {
        project
            .file(file, saved("x"))
            .judge(line)
            .exits(0)
            .verdicts("AC AC");
        let run = project.file(file, saved("z")).judge(line).exits(2);
        run.omits(&format!("outside-tests:{file}"));
    }
}

#[test]
fn a_case_beside_a_source_does_not_excuse_the_package_of_its_name() {
    require!("python3");
    let project = package();
    let run = project.tree("P.py P1").judge("").exits(2);
    run.omits("hidden-solution:P.py");
}

#[test]
fn an_answer_is_not_taken_for_a_build_or_a_document_by_its_name() {
    require!("python3");
    for file in ["a.out", "tests/2.in.rtf"] {
        let project = Project::new();
        project.tree("main.py 1").file(file, "6\n");
        let run = project.judge(".").exits(2);
        run.omits(&format!("unpaired-file:{file}"));
    }
}

#[test]
fn a_solution_that_polygon_does_not_run_is_only_counted() {
    require!("python3");
    let manifest = "<problem><judging><testset name='tests'><time-limit>5000</time-limit>\
        <test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern>\
        <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test method='manual'/></tests></testset></judging>\
        <assets><solutions><solution tag='main'><source path='solutions/a.py'/></solution>\
        <solution tag='do-not-run'><source path='solutions/b.py'/></solution></solutions></assets></problem>";
    Project::new()
        .tree("solutions/a.py solutions/b.py")
        .file("problem.xml", manifest)
        .file("tests/01", "x\n")
        .file("tests/01.a", "x\n")
        .judge("")
        .exits(0)
        .omits("passed-over:solutions/b.py");
}

#[test]
fn the_limits_of_a_judge_are_not_dropped_for_want_of_a_manifest_that_is_read() {
    require!("python3");
    for (file, text, reason) in [
        ("p/domjudge-problem.ini", "timelimit=1", "unused-settings"),
        ("p/problem.conf", "n_tests 1\ntime_limit 1", "unread-format"),
    ] {
        let project = Project::new();
        project.tree("a.py p/data/secret/1").file(file, text);
        let run = project.judge("p a.py").exits(2);
        run.omits(&format!("{reason}:{file}"));
    }
}

#[test]
fn limits_above_a_repository_are_named_however_its_cases_are() {
    require!("python3");
    let project = Project::new();
    project
        .tree("p/main.py p/tests/1")
        .file("p/.git", "")
        .file("casecheck.toml", "[defaults]\ntime-limit = 3");
    for line in ["", "p", "p/tests", "p/main.py", "p/tests/1.in p/main.py"] {
        let run = project.judge(line).exits(2);
        run.omits("unused-settings:casecheck.toml");
    }
}

#[test]
fn tests_in_json_are_named_in_any_form_and_counted_in_a_hidden_folder() {
    let lists = r#"{"inputs": ["2"], "outputs": ["3"]}"#;
    for (file, text, omission) in [
        ("tests/io.json", lists, "unpaired-file:tests/io.json"),
        ("tests/2.out.json", "[3]", "unpaired-file:tests/2.out.json"),
        ("tests/input2.md", "3", "unpaired-file:tests/input2.md"),
        ("main.editor", lists, "unpaired-file:main.editor"),
        (".cph/main.prob", lists, "hidden-folder:.cph"),
        (".tool/A.json", lists, "hidden-folder:.tool"),
    ] {
        let run = project().file(file, text).judge("-s FIXTURE --strict");
        run.exits(2).omits(omission);
    }
}

#[test]
fn a_file_is_told_by_its_content_where_its_name_misleads() {
    require!("python3");
    let cases = zip(&[("2.in", "1\n"), ("2.out", "2\n")]);
    let settings = zip(&[("casecheck.toml", "time-limit = 1")]);
    let one = Vec::from("1\n");
    for (files, omissions) in [
        (
            vec![("2.i", &one), ("2.o", &one)],
            "unknown-file:2.i unknown-file:2.o",
        ),
        (vec![("download", &cases)], "archive:download"),
        (vec![("A.zip", &settings)], "archive:A.zip"),
        (
            vec![("main.xyz", &ECHO.into())],
            "unknown-language:main.xyz",
        ),
        (
            vec![("main.map", &one), ("문제.txt", &one), ("풀이.txt", &one)],
            "",
        ),
    ] {
        let project = Project::new();
        for (name, content) in files {
            project.file(name, content);
        }
        project.tree("main.py 1").judge("").omits(omissions);
    }
}

#[test]
fn nearer_settings_for_the_same_solution_do_not_drop_a_check_in_silence() {
    require!("python3");
    let project = Project::new();
    project
        .tree("main.py tests/1 tests/big/2")
        .file("casecheck.toml", "compare = 'exact'")
        .file("tests/big/casecheck.toml", "reference = '../../brute.py'")
        .tree("brute.py");
    for line in ["", "main.py"] {
        let run = project.judge(line).exits(2);
        run.omits("unused-settings:casecheck.toml");
    }
    project.tree("tests/big/big.py").remove("main.py");
    project.run("tests/big").exits(0);
}

#[test]
fn limits_in_a_file_that_is_not_read_are_named() {
    let with = |file: &str, text: &str| {
        let project = Project::new();
        project
            .file("casecheck.toml", "time-limit = 5")
            .file("p/input/input0.txt", "1\n")
            .file("p/output/output0.txt", "1\n");
        project.file(file, text).judge("-c cat")
    };
    for (file, text, reason) in [
        ("p.yaml", "time_limit: 1", "unused-settings"),
        ("p/.timelimit", "1", "unused-settings"),
        ("p/problem.xml.polygon", "<problem/>", "unused-settings"),
        ("p/config.yaml", "type: default\ntime: 1s", "unread-format"),
        ("casecheck.local.toml", "time-limit = 1", "unused-settings"),
        (
            "casecheck.json",
            r#"{"compare": "exact"}"#,
            "unused-settings",
        ),
        (".github/casecheck.toml", "", "unused-settings"),
        (".casecheck/config.toml", "", "unused-settings"),
        (".ci/linux/casecheck.toml", "", "unused-settings"),
        (
            "ci/casecheck.toml",
            "[defaults]\ntime-limit = 1",
            "unused-settings",
        ),
    ] {
        with(file, text).exits(2).omits(&format!("{reason}:{file}"));
    }
    with("casecheck (1).toml", "time-limit = 5").exits(0);
    with("casecheck.json", r#"{"schema": 1, "time_limit_ms": 5}"#).exits(0);
}

#[test]
fn a_key_that_does_not_reach_the_cases_is_named_unless_they_have_their_own() {
    require!("python3");
    for (file, text, repository, lines) in [
        (
            "src/casecheck.toml",
            "[defaults]\nmemory-limit = 64",
            "",
            ["", "tests src/main.py"],
        ),
        (
            "src/casecheck.toml",
            "[defaults.language.python]\nrun = ['python3', '{source}']",
            "",
            ["", "tests -s src"],
        ),
        (
            "casecheck.toml",
            "memory-limit = 64",
            "tests/.git/HEAD",
            ["", ". -c cat"],
        ),
        (
            "casecheck.toml",
            "compare = 'exact'",
            "",
            ["", "tests src/main.py"],
        ),
    ] {
        let project = Project::new();
        let nearer = "time-limit = 9\nreference = '../src/main.py'";
        project.tree("src/main.py tests/1").file(file, text);
        project.file("tests/casecheck.toml", nearer);
        if !repository.is_empty() {
            project.file(repository, "");
        }
        for line in lines {
            let run = project.judge(line).exits(2);
            run.omits(&format!("unused-settings:{file}"));
        }
        project.file(
            "tests/casecheck.toml",
            format!("{nearer}\n{text}")
                .replace("[defaults]", "")
                .replace("defaults.", ""),
        );
        project.run("tests src/main.py").exits(0);
    }
}

#[test]
fn a_submodule_among_the_solutions_that_is_not_checked_out_is_named() {
    require!("python3");
    let project = Project::new();
    project
        .tree("subs/lee/main.py tests/1")
        .file(".gitmodules", "[submodule \"kim\"]\npath = subs/kim");
    std::fs::create_dir(project.path("subs/kim")).unwrap();
    let run = project.judge("tests -s subs").exits(2);
    run.omits("submodule:subs/kim");
}

#[test]
fn a_grader_an_input_file_and_an_interpreters_flags_are_not_dropped_in_silence() {
    require!("python3");
    for key in [
        "grader = 'grader.py'",
        "input-file = 'a.txt'",
        "language.python.flags = '-W error'",
    ] {
        let project = Project::new();
        project
            .tree("main.py grader.py tests/1")
            .file("casecheck.toml", key)
            .file("tests/casecheck.toml", "time-limit = 9");
        let run = project.judge("").exits(2);
        run.omits("unused-settings:casecheck.toml");
    }
}

#[test]
fn inputs_in_an_archive_of_their_own_and_tests_under_longer_keys_are_named() {
    let run = project()
        .file("input.zip", zip(&[("2.txt", "1\n")]))
        .judge("-c cat");
    run.exits(2).omits("archive:input.zip");
    for (input, answer) in [
        ("test_input", "test_output"),
        ("inputData", "outputData"),
        ("sampleIn", "sampleOut"),
        ("input", "expected-output"),
    ] {
        let tests = format!(r#"[{{"{input}": "7", "{answer}": "8"}}]"#);
        let run = project().file("tests/more.json", tests).judge("-c cat");
        run.exits(2).omits("unpaired-file:tests/more.json");
    }
}

#[test]
fn a_pair_of_scratch_files_is_a_case_and_one_of_them_is_ordinary() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py tests/1").file("in.txt", "1\n");
    project.judge("").exits(0).verdicts("AC");
    project.file("out.txt", "2\n").judge("").verdicts("WA AC");
    project.remove("in.txt").judge("").exits(0).verdicts("AC");
}

#[test]
fn the_files_of_a_ci_system_are_ordinary() {
    let project = Project::new();
    project.tree("tests/1");
    for file in [
        "Jenkinsfile",
        "CODEOWNERS",
        "slurm-12.out",
        "p.dsp",
        "p.dsw",
    ] {
        project.file(file, "text\n");
    }
    project.judge(". -c cat").exits(0).omits("");
}

#[test]
fn a_built_program_among_the_solutions_is_counted_unless_its_source_is_there() {
    require!("python3");
    let project = Project::new();
    project.tree("s/alice.py tests/1");
    for name in ["s/alice", "s/bob.exe", "only/bob"] {
        project.file(name, b"\x7fELF\x02\x01\x01\0");
    }
    let run = project.judge("tests -s s").exits(0);
    run.omits("passed-over:s/bob.exe");
    project.run("tests -s s -s only").exits(2).says("no source");
}

#[test]
fn cases_that_are_tagged_as_a_cache_are_judged() {
    let project = Project::new();
    project.tree("tests/1").case("tests/big/2", "1\n", "2\n");
    project.file("tests/big/CACHEDIR.TAG", "");
    project.judge("-c cat").verdicts("AC WA");
}

#[test]
fn the_files_in_and_out_are_a_case_and_one_of_them_is_ordinary() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py tests/1").file("in", "1\n");
    project.judge("").exits(0).verdicts("AC");
    project
        .file("out", "1\n")
        .judge("")
        .exits(0)
        .verdicts("AC AC");
    project.remove("in").judge("").exits(0).verdicts("AC");
}

#[test]
fn text_beside_an_output_that_may_have_been_caught_may_be_the_answer() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py").file("gold.txt", "2\n");
    project.file("input.txt", "1\n").file("output.txt", "1\n");
    project.judge("").exits(2).omits("unknown-file:gold.txt");
}

#[test]
fn a_case_that_is_saved_as_a_pair_of_logs_or_documents_is_named() {
    for (input, answer) in [
        ("input2.log", "output2.log"),
        ("2.in.md", "2.ans.md"),
        ("tests/input.md", "tests/output.md"),
    ] {
        let project = Project::new();
        project.tree("tests/1").file(input, "1\n");
        project.judge(". -c cat").exits(0).omits("");
        let run = project.file(answer, "2\n").judge(". -c cat").exits(2);
        run.omits(&format!("unpaired-file:{input}"));
    }
}

#[test]
fn a_zip_that_is_named_like_data_or_a_second_download_is_an_archive() {
    let cases = zip(&[("2.in", "1\n"), ("2.out", "2\n")]);
    for name in ["data.bin", "tests.zip.1"] {
        let run = project().file(name, &cases).judge(". -c cat");
        run.exits(2).omits(&format!("archive:{name}"));
    }
}

#[test]
fn a_pattern_that_the_shell_expands_after_the_flag_for_solutions_drops_none() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 s/a/main.py s/a/1 s/b/main.py s/b/1 s/c/main.py s/c/1 mine.py");
    let run = project.judge("tests -s s/a s/b").exits(2);
    run.omits("hidden-solution:s/b/main.py");
    let run = project.judge("s/b s/c mine.py").exits(2);
    run.omits("hidden-solution:s/b/main.py hidden-solution:s/c/main.py");
    for line in [
        "tests -s s",
        "s/b mine.py",
        "tests s/b mine.py",
        "s/b s/c -c cat",
        "s/b s/c",
    ] {
        project.judge(line).exits(0).omits("");
    }
}

#[test]
fn a_folder_among_the_solutions_that_holds_none_is_counted() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 s/alice/main.py s/tests/2");
    project
        .file("s/bob/main.pdf", "")
        .file("s/docs/task.pdf", "");
    project
        .judge("tests -s s")
        .exits(0)
        .omits("passed-over:s/bob/main.pdf");
}

#[test]
fn a_solution_that_is_packed_or_saved_as_text_is_told_its_own_remedy() {
    require!("python3");
    let project = Project::new();
    project
        .tree("tests/1 s/alice.py")
        .file("s/bob.py.txt", ECHO);
    project.file("s/kim.zip", zip(&[("main.py", ECHO)]));
    let run = project.run("tests -s s").exits(2);
    run.says("unpack it")
        .says("give it the extension of its language");
}

#[test]
fn a_scratch_input_whose_output_file_is_empty_is_no_case_beside_others() {
    require!("python3");
    let project = Project::new();
    project
        .tree("main.py")
        .file("input.txt", "5\n")
        .file("output.txt", "");
    project.judge("").verdicts("WA");
    project.tree("tests/1").judge("").exits(0).verdicts("AC");
}

#[test]
fn a_limit_in_another_judges_settings_is_named_unless_one_of_its_kind_is_given() {
    for (file, text) in [
        ("tests/config.yaml", "time: 200ms\nmemory: 256m"),
        ("problem.conf", "time_limit 1"),
        ("tests/config.yml", "1.in:\n  timeLimit: 200"),
        ("grade.properties", "time_limit=1"),
        ("problem.json", r#"{"memoryLimit": "64"}"#),
    ] {
        let project = Project::new();
        project.tree("tests/1").file(file, text);
        for line in [". -c cat", "tests -c cat", "-c cat"] {
            let run = project.judge(line).exits(2);
            run.omits(&format!("unused-settings:{file}"));
        }
        project.judge(". -c cat -t 5 -m 256").exits(0);
        let limits_memory = text.contains("memory");
        project
            .judge(". -c cat -t 5")
            .exits(if limits_memory { 2 } else { 0 });
    }
}

#[test]
fn tests_under_longer_tags_of_xml_are_named() {
    let tests = "<item><test_input>7</test_input><test_output>8</test_output></item>";
    let run = project().file("fps.xml", tests).judge(". -c cat");
    run.exits(2).omits("unpaired-file:fps.xml");
}

#[test]
fn a_solution_that_is_handed_in_as_a_document_is_counted() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 s/alice.py");
    project
        .file("s/alice.py.bak", ECHO)
        .file("s/bob.py.rtf", ECHO);
    let run = project.judge("tests -s s").exits(0);
    run.omits("passed-over:s/bob.py.rtf");
    for name in ["s/alice.pdf", "s/statement.pdf", "s/carol.docx"] {
        project.file(name, "");
    }
    let run = project.judge("tests -s s").exits(0);
    run.omits("passed-over:s/bob.py.rtf passed-over:s/carol.docx");
}

#[test]
fn the_sources_of_students_below_a_solved_problem_may_be_its_solutions() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 sol.py students/bob/hw1.py subs/kim.py");
    let run = project.judge("").exits(2);
    run.omits("unclear-solution:students/bob/hw1.py unclear-solution:subs/kim.py");
}

#[test]
fn an_expected_output_is_the_answer_and_not_the_output_beside_it() {
    require!("python3");
    let project = Project::new();
    project
        .tree("main.py")
        .file("input.txt", "1\n")
        .file("output.txt", "1\n");
    let run = project.file("expected_output.txt", "2\n").judge("");
    run.omits("").verdicts("WA");
}

#[test]
fn validate_names_a_validator_that_lies_beside_the_cases_and_is_not_used() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py tests/1").file("validator.py", "");
    project.judge("").exits(0).omits("");
    let run = project.judge("validate --reference main.py").exits(2);
    run.omits("unused-settings:validator.py");
    project.judge("validate --validator validator.py").exits(0);
    project.remove("validator.py").file("validators/v.py", "");
    let run = project.judge("validate --reference main.py").exits(2);
    run.omits("unused-settings:validators/v.py");
}

#[test]
fn a_search_of_a_folder_of_solutions_names_those_that_it_cannot_run() {
    let project = Project::new();
    project.script("subs/a", "cat").script("right", "exec cat");
    let search = "--reference ./right --input-format 'n 1..99' --runs 60";
    project.run(&format!("stress -s subs {search}")).exits(0);
    project.file("subs/b.zig", "");
    for solutions in ["-s subs", "subs"] {
        let line = format!("stress {solutions} {search}");
        project.run(&line).exits(2).says("subs/b.zig");
        project
            .run(&format!("{line} --allow unknown-language"))
            .exits(0);
    }
    project.file("casecheck.toml", "solution = 'subs'");
    project
        .run(&format!("stress {search}"))
        .exits(2)
        .says("subs/b.zig");
}

#[test]
fn one_folder_with_cases_among_named_solutions_is_not_taken_for_cases_alone() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 subs/alice.py subs/bob/main.py subs/bob/1");
    for line in ["tests -s subs/alice.py subs/bob", "subs/alice.py subs/bob"] {
        let run = project.judge(line).exits(2);
        run.omits("hidden-solution:subs/bob/main.py");
    }
    project.tree("mine.py sum/main.py sum/1");
    project.judge("sum mine.py").exits(0);
}

#[test]
fn a_folder_without_a_solution_and_an_editors_copy_are_counted_among_single_files() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 s/alice.py");
    project.file("s/alice.py~", ECHO).file("s/bob.py~", ECHO);
    let run = project.file("s/carl/text.html", ECHO).judge("tests -s s");
    run.exits(0)
        .omits("passed-over:s/bob.py~ passed-over:s/carl");
}

#[test]
fn what_nano_and_windows_leave_among_solutions_is_ordinary() {
    require!("python3");
    let project = Project::new();
    project.tree("tests/1 s/alice.py");
    project.file("s/alice.py.save", ECHO);
    project.file("s/Thumbs.db", b"\xd0\xcf\x11\xe0\0");
    project.judge("tests -s s --strict").exits(0);
    let run = project.file("s/bob.py.save", ECHO).judge("tests -s s");
    run.omits("passed-over:s/bob.py.save");
}
