//! A folder of solved problems, with no settings files.

use crate::harness::{GAME, Project, Run};

fn pairs(run: &Run) -> String {
    let (cases, solutions) = (
        run.column("results", "case"),
        run.column("results", "solution"),
    );
    let pairs = solutions.split(' ').zip(cases.split(' '));
    let pairs: Vec<_> = pairs
        .map(|(solution, case)| format!("{solution}={case}"))
        .collect();
    pairs.join(" ")
}

#[test]
fn a_folder_with_cases_and_one_source_is_a_problem() {
    require!("python3");
    for (tree, line, judged) in [
        (
            "boj/1/main.py boj/1/test/1 boj/2/x.py boj/2/1",
            "boj",
            "boj/1/main.py=boj/1/test/1 boj/2/x.py=boj/2/1",
        ),
        ("main.py test/1", "", "main.py=test/1"),
        (
            "slow_leak/slow_leak.py slow_leak/1",
            "",
            "slow_leak/slow_leak.py=slow_leak/1",
        ),
        ("p/main.py p/test/1", "p/test", "p/main.py=p/test/1"),
        ("p/src/main.py p/big/1", "p", "p/src/main.py=p/big/1"),
        ("A.py B.py A1 B1", "", "A.py=A1 B.py=B1"),
        (
            "main.py sol.py sol2.py 1",
            "",
            "main.py=1 sol.py=1 sol2.py=1",
        ),
        (
            "solutions/A.py solutions/B.py tests/A1 tests/B1",
            "",
            "solutions/A.py=tests/A1 solutions/B.py=tests/B1",
        ),
        (
            "main.py gen.py BruteForce.py checker.py main_slow.py 1",
            "",
            "main.py=1",
        ),
    ] {
        let run = Project::new().tree(tree).judge(line).exits(0);
        assert_eq!(pairs(&run), judged, "{tree}");
    }
}

#[test]
fn a_module_a_part_and_a_maker_of_inputs_are_no_solutions() {
    require!("python3");
    let project = Project::new();
    project
        .tree("1")
        .file("a.py", "import lib\nlib.echo()\n")
        .file("lib.py", "def echo(): print(input())\n")
        .file("tree.cpp", "int depth() { return 1; }\n")
        .file("big.py", "import random\nprint(random.random())\n");
    project.tree("a_test.py test.py").file("run.sh", "");
    project.file("utils.py", "def gcd(a, b): pass\n");
    project.file("run.py", "import os\nos.system('python3 a.py')\n");
    let run = project.judge("").exits(0);
    let run = run.omits("passed-over:a_test.py passed-over:big.py passed-over:test.py");
    assert_eq!(pairs(&run), "a.py=1");
    project.file("lib.py", "if __name__ == '__main__': print(input())\n");
    project.run("").exits(2).says("any of a.py, lib.py");
}

#[test]
fn what_is_unclear_is_named_and_the_rest_is_judged() {
    require!("python3");
    let project = Project::new();
    project.tree("tool.py boj/tool.py boj/1/a.py boj/1/1 boj/2/a.py boj/2/b.py boj/2/1");
    project.tree("boj/3/test/1 boj/4/a.py");
    let run = project
        .judge("boj")
        .exits(2)
        .says("could be any of boj/2/a.py, boj/2/b.py")
        .omits("unclear-solution:boj/2/a.py no-solution:boj/3/test no-cases:boj/4/a.py no-cases:boj/tool.py");
    assert_eq!(pairs(&run), "boj/1/a.py=boj/1/1");
}

#[test]
fn a_script_among_the_cases_does_not_stand_in_for_the_source_above() {
    require!("python3");
    for (tree, both) in [
        (
            "B/main.py B/tests/solve.py B/tests/1",
            "B/main.py, B/tests/solve.py",
        ),
        ("main.py 1 data/std.py data/2", "data/std.py, main.py"),
        ("A.py A/editorial.py A/1", "A/editorial.py"),
        (
            "B/main.py B/tests/big/solve.py B/tests/big/1",
            "B/tests/big/solve.py",
        ),
        (
            "check_permutation.py make_answers.py 1",
            "check_permutation.py",
        ),
    ] {
        Project::new()
            .tree(tree)
            .run(".")
            .exits(2)
            .says("could be any of")
            .says(both);
    }
}

#[test]
fn a_source_that_lacks_main_is_named_if_it_is_called_like_a_solution() {
    require!("python3");
    let project = Project::new();
    project.tree("a.py 1").file("main.cpp", "int mian() {}");
    project.run("").exits(2).says("any of a.py, main.cpp");
}

#[test]
fn neither_the_reference_nor_snake_stands_in_for_a_source() {
    require!("python3");
    let project = Project::new();
    project
        .tree("a/main.py a/ok.py a/tests/1")
        .file("a/casecheck.toml", "reference = 'ok.py'");
    assert_eq!(pairs(&project.judge(".")), "a/main.py=a/tests/1");
    let project = Project::snake();
    project.file("build.rs", "fn main() {}").run("").exits(0);
    project.tree("main.py");
    for line in ["", ".", "cases", "cases/samples", "cases/samples/1.in"] {
        project
            .run(&format!("{line} --fail-fast"))
            .exits(1)
            .says("main.py");
    }
    project.remove("main.py").tree("slow.py");
    project.judge("").exits(2).omits("unclear-solution:slow.py");
}

#[test]
fn snake_is_one_problem_among_the_others() {
    require!("python3");
    let project = Project::new();
    project
        .case("boj/3190/1", GAME, "6\n")
        .tree("boj/1000/main.py boj/1000/1");
    let run = project.judge("boj").exits(0);
    assert_eq!(
        pairs(&run),
        "builtin=boj/3190/1 boj/1000/main.py=boj/1000/1"
    );
    project.file("boj/3190/main.py", "print(7)\n");
    project.judge("boj").exits(1).verdicts("AC WA");
}

#[test]
fn a_solution_in_a_language_that_is_unknown_or_missing_is_left_out() {
    require!("python3");
    let project = Project::new();
    project
        .tree("a/main.py a/1 b/1 c/1")
        .file("a/main.swift", "")
        .file("b/main.xyz", "")
        .file("c/main.x", "");
    project.file(
        "c/casecheck.toml",
        "[language.x]\nextensions = ['x']\nrun = 'no-such-tool {source}'",
    );
    let run = project.judge("").exits(2).verdicts("AC");
    run.omits("unknown-language:a/main.swift unknown-language:b/main.xyz not-installed:c/main.x");
    project
        .run("--allow unknown-language --allow not-installed")
        .exits(0)
        .says("3 left out");
}

#[test]
fn thirty_problems_open_with_a_line_or_two() {
    require!("python3");
    let project = Project::new();
    project.file("casecheck.toml", "[defaults]\nmemory-limit = 256");
    for number in 1000..1030 {
        project.tree(&format!("boj/{number}/main.py boj/{number}/test/1"));
        if number % 2 == 0 {
            project.file(&format!("boj/{number}/casecheck.toml"), "time-limit = 2");
        }
    }
    let run = project.run("boj").exits(0);
    assert_eq!(run.stdout.matches("using").count(), 1);
    run.says("30 solutions in 30 problems: 30 passed")
        .never_says("note");
}

#[test]
fn cases_that_several_problems_link_to_are_judged_for_each() {
    require!("python3");
    let project = Project::new();
    project.tree("a/main.py a/tests/gen.py a/tests/big/1 b/main.py shared/2 c/main.py d/main.py");
    for (target, link) in [
        ("../a/tests", "b/tests"),
        ("../shared", "c/data"),
        ("../shared", "d/data"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    let judged =
        "a/main.py=a/tests/big/1 b/main.py=b/tests/big/1 c/main.py=c/data/2 d/main.py=d/data/2";
    assert_eq!(pairs(&project.judge(". --strict").exits(0)), judged);
}

#[test]
fn a_source_that_may_have_cases_is_never_passed_over() {
    require!("python3");
    for (tree, omission) in [
        ("sum.py sum_dp.py sum1", "unclear-solution:sum_dp.py"),
        (
            "two_sum.py TwoSum.py two_sum/1",
            "unclear-solution:TwoSum.py",
        ),
        (
            "z.py template.py z1 template1",
            "unclear-solution:template.py",
        ),
        (
            "robot.py robot_test.py robot/1 robot_test/1",
            "unclear-solution:robot_test.py",
        ),
    ] {
        Project::new().tree(tree).judge("").exits(2).omits(omission);
    }
    let project = Project::new();
    project
        .tree("main.py tests/1 B/main.py B/tests/1")
        .file("casecheck.toml", "solution = 'main.py'");
    project
        .judge("")
        .exits(2)
        .omits("hidden-solution:B/main.py");
    project
        .file("B/casecheck.toml", "")
        .file("B/CMakeCache.txt", "");
    assert_eq!(
        pairs(&project.judge("").exits(0)),
        "main.py=tests/1 B/main.py=B/tests/1"
    );
    Project::snake()
        .tree("python/main.py")
        .judge("--strict")
        .exits(2)
        .omits("no-cases:python/main.py");
}

#[test]
fn a_projects_tests_and_build_files_are_no_solutions() {
    require!("python3");
    let project = Project::new();
    project
        .tree("main.py tests/1")
        .file("build.gradle.kts", "")
        .file("tests/test_main.py", "");
    project.file("tests/test_parsing.py", "def test_empty(): pass");
    project.judge("--strict").exits(0).verdicts("AC");
}

#[test]
fn the_folders_of_cargo_compete_and_atcoder_tools_work_as_they_are() {
    require!("rustc", "python3");
    let project = Project::new();
    let suite = |matching| {
        format!(
            "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch: {matching}\n\ncases:\n  - name: sample1\n    in: |\n      3\n    out: |\n      0.333\n\nextend: []\n"
        )
    };
    project.file("c/src/bin/a.rs", "fn main() { println!(\"0.3333\") }");
    project
        .file("c/testcases/a.yml", suite("Lines"))
        .judge("c")
        .verdicts("WA");
    project.file(
        "c/testcases/a.yml",
        suite("{Checker: {cmd: 'grep -q 333 $ACTUAL_OUTPUT', shell: Bash}}"),
    );
    project.judge("c").verdicts("AC");
    project.file(
        "c/testcases/a.yml",
        suite("{Float: {relative_error: ~, absolute_error: 1e-3}}"),
    );
    let run = project.judge("c/src/bin/a.rs").exits(0);
    assert_eq!(run.column("solutions", "time_limit_ms"), "2500.0");
    project
        .file("c/testcases/a/in/big.txt", "3\n")
        .file("c/testcases/a/out/big.txt", "0.333\n")
        .case("c/tests/a/1", "3\n", "0.333\n");
    for line in [
        "c",
        "c/src/bin/a.rs",
        "c/testcases/a c/src/bin/a.rs",
        "c/tests c/src/bin/a.rs",
    ] {
        let run = project.judge(line).exits(0);
        let limits = run.column("solutions", "time_limit_ms");
        assert!(limits.split(' ').all(|limit| limit == "2500.0"), "{limits}");
    }
    let extended = |more: &str| {
        project.file(
            "c/testcases/a.yml",
            format!("{}extend: [{more}]\n", suite("Lines")),
        );
        project.run("list c/src/bin/a.rs")
    };
    extended("{type: Text, path: ./a}, {type: Text, path: ./absent}").exits(0);
    for more in ["{type: Text, path: ../tests}", "{type: SystemTestCases}"] {
        extended(more).exits(2).says("has an `extend`");
    }
    let own_limit = suite("Lines").replace("    out:", "    timelimit: 1ms\n    out:");
    project
        .file("c/testcases/a.yml", own_limit)
        .judge("c/src/bin/a.rs")
        .omits("unsupported:c/testcases/a.yml");
    project
        .remove("c/testcases/a.yml")
        .file("c/testcases/b.yml", suite("Lines"))
        .judge("c")
        .omits("no-solution:c/testcases/b.yml");
    project.file("c/src/bin/b/main.rs", "fn main() { println!(\"0.333\") }");
    project.judge("c/src/bin/b/main.rs").verdicts("AC");
    let empty = Project::new();
    empty
        .file("src/bin/a.rs", "fn main() {}")
        .file("testcases/a.yml", "type: Batch\ncases: []\n");
    let run = empty.run("").exits(2);
    run.says("no case in ., which holds src/bin/a.rs, testcases/a.yml\n");

    let metadata = r#"{"judge": {"judge_type": "decimal", "error_type": "absolute", "diff": 1e-3}, "sample_in_pattern": "in_*.txt", "timeout_ms": 1500}"#;
    project
        .file("A/in_1.txt", "3\n")
        .file("A/out_1.txt", "0.333\n")
        .file("A/main.py", "print(1 / 3)");
    let run = project
        .file("A/metadata.json", metadata)
        .judge("A/main.py")
        .exits(0);
    assert_eq!(run.column("solutions", "time_limit_ms"), "1500.0");
    let damaged = project.file("A/metadata.json", format!("{metadata},"));
    damaged.run("A/main.py").exits(2).says("not valid JSON");
}

#[test]
fn an_environment_or_a_build_among_problems_hides_none() {
    require!("python3");
    let project = Project::new();
    project.tree(
        "r/A/main.py r/A/1 r/bin/activate_this.py r/lib/2 B/src/main.py B/tests/1 build/tests/1",
    );
    for mark in "r/pyvenv.cfg B/CMakeLists.txt B/CMakeCache.txt B/CMakeFiles/x build/CMakeCache.txt build/CMakeFiles/x".split(' ') {
        project.file(mark, "");
    }
    assert_eq!(
        pairs(&project.judge("--strict").exits(0)),
        "B/src/main.py=B/tests/1 r/A/main.py=r/A/1"
    );
}

#[test]
fn what_lies_one_folder_above_its_place_in_a_package_is_counted() {
    require!("python3");
    let project = Project::new();
    project
        .tree("main.py p/submissions/accepted/a.py")
        .file("p/problem.yaml", "name: x")
        .file("p/submissions.yaml", "").file("p/generators/generators.yml", "").file("p/submissions/submission.yaml", "").tree("p/mine.py")
        .file("p/data/secret/1.in", "x\n")
        .file("p/data/secret/1.ans", "x\n")
        .judge("")
        .exits(2)
        .omits("unused-settings:p/generators/generators.yml unused-settings:p/submissions.yaml unused-settings:p/submissions/submission.yaml no-cases:main.py passed-over:p/mine.py");
}

#[test]
fn a_new_problem_does_not_get_the_cases_of_the_only_other_one() {
    Project::new()
        .tree("a/main.py a/test/1 c/main.py")
        .run("c/main.py")
        .exits(2)
        .says("c/main.py has no cases");
}

#[test]
fn the_scratch_file_of_an_editor_is_no_solution() {
    require!("python3");
    let run = Project::new()
        .tree("main.py tempCodeRunnerFile.py 1")
        .judge("--strict")
        .exits(0);
    assert_eq!(pairs(&run), "main.py=1");
}

#[test]
fn settings_in_the_default_folder_hide_no_source_from_the_totals() {
    require!("python3");
    Project::new()
        .tree("main.py tests/1")
        .file("tests/casecheck.toml", "command = 'cat'")
        .judge("--strict")
        .exits(2)
        .omits("no-cases:main.py");
}

#[test]
fn a_randomised_solution_may_read_through_a_module() {
    require!("python3");
    Project::new()
        .tree("A.py A1")
        .file("quick.py", "def line(): return input()")
        .file(
            "A_dp.py",
            "import random\nfrom quick import line\nprint(line(), random.random())",
        )
        .judge("")
        .exits(1);
}

#[test]
fn a_second_solution_in_a_subfolder_of_the_problem_is_named() {
    require!("python3");
    for (tree, second) in [
        ("p/main.py p/tests/1", "p/again/main.py"),
        ("p/main.py p/tests/1", "p/solutions/ac/dp.py"),
        ("p/main.py p/tests/1", "p/python/dp.py"),
        ("p/main.py p/tests/1", "p/v2/main.py"),
        ("p/main.py p/tests/1", "p/c/main.py"),
        ("A.py B.py A1 B1", "mine/A.py"),
    ] {
        let project = Project::new();
        project.tree(tree).tree(second);
        let omission = format!("unclear-solution:{second}");
        project.judge("").exits(2).omits(&omission);
    }
    for other in ["lib/main.py", "graphs/flow.py"] {
        let project = Project::new();
        project.tree("main.py tests/1").tree(other);
        let omission = format!("no-cases:{other}");
        project.judge("").exits(0).omits(&omission);
    }
}

#[test]
fn a_source_that_a_package_does_not_take_is_left_out() {
    require!("python3");
    Project::new()
        .tree("sol/solution.py sol/template_sum.py sol/accepted/dp.py")
        .file("task.yaml", "time_limit: 1\ninfile: ''\noutfile: ''")
        .file("input/input0.txt", "x\n")
        .file("output/output0.txt", "x\n")
        .judge("")
        .exits(2)
        .omits("hidden-solution:sol/accepted/dp.py");
    let project = Project::new();
    project
        .file("problem.yaml", "limits: {time_limit: 2, code: 1}")
        .file("data/secret/1.in", "x\n")
        .file("data/secret/1.ans", "x\n")
        .tree("submissions/accepted/a.py");
    project.judge("").exits(0);
    project
        .file(
            "submissions/accepted/a.py",
            format!("print('x') {}", "#".repeat(1024)),
        )
        .judge("")
        .exits(2)
        .omits("unsupported:submissions/accepted/a.py");
}

#[test]
fn a_source_beside_the_solved_folder_of_its_name_is_not_one_without_cases() {
    require!("python3");
    let project = Project::new();
    project.tree("A.py A/model.py A/1");
    project
        .judge("")
        .exits(2)
        .omits("unclear-solution:A/model.py");
    project.file("A/casecheck.toml", "solution = 'model.py'");
    project.judge("").exits(2).omits("hidden-solution:A.py");
}

#[test]
fn two_rounds_with_one_letter_keep_their_cases() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A.py A1")
        .file("round900/A.py", "print(2)")
        .case("round900/A1", "1\n", "2\n");
    project.judge("").exits(0).verdicts("AC AC");
    for line in ["A.py", "round900/A.py", "round900"] {
        project.judge(line).exits(0).verdicts("AC");
    }
    // A jury's folder is no other round.
    project.tree("secret/A.py secret/A2").judge("").exits(2);
}

#[test]
fn the_tests_of_cph_do_not_make_a_second_try_another_problem() {
    require!("python3");
    let saved = r#"{"name": "Local: main", "tests": [{"input": "0", "output": "0"}]}"#;
    let project = Project::new();
    project
        .tree("main.py python/main.py")
        .file(".cph/.main.py_0f.prob", saved)
        .file("python/.cph/.main.py_1f.prob", saved);
    project.judge("").exits(0);
    let run = project.tree("tests/1").judge("").exits(2);
    run.omits("unclear-solution:python/main.py");
}

#[test]
fn a_source_called_program_is_a_solution_and_a_bare_header_is_no_case() {
    require!("python3");
    let project = Project::new();
    project
        .tree("Main.py heap.py sum/Program.py sum/test/1")
        .file("sum/atcoder/dsu", "#include <atcoder/dsu.hpp>")
        .file("sum/atcoder/all", "#include <atcoder/dsu>");
    let run = project.judge("").exits(0);
    assert_eq!(pairs(&run), "sum/Program.py=sum/test/1");
}

#[test]
fn a_source_without_main_is_not_passed_over_where_names_say_that_it_solves() {
    require!("python3", "g++");
    for (tree, code, finding) in [
        ("sum.py 1", 1, "CE"),
        ("A.py A1 sum1", 2, "unclear-solution"),
    ] {
        let project = Project::new();
        project.tree(tree).file("sum.cpp", "int mian() {}");
        project.run("").exits(code).says(finding);
    }
}

#[test]
fn a_source_that_is_called_like_a_solution_is_never_taken_for_a_part_or_a_helper() {
    require!("python3", "g++");
    let copy = "#include <cstdio>\nint main() { printf(\"%c\\n\", getchar()); }";
    for (solution, other, code) in [("aaa.cpp", "main.cpp", 2), ("main.cpp", "main2.cpp", 1)] {
        let project = Project::new();
        project.tree("1").file(solution, copy).file(other, "");
        project.run("list").says(other).never_shows("a part of");
        project.run("").exits(code);
    }
    Project::new()
        .tree("A.py A1 B1")
        .file(
            "B.py",
            "import random, elsewhere\nprint(random.choice(elsewhere.data))",
        )
        .judge("")
        .exits(2)
        .omits("unclear-solution:B.py");
}

#[test]
fn a_source_with_the_number_of_a_solved_problem_may_be_another_try() {
    require!("python3");
    let project = Project::new();
    project.tree("1000.py 1000/1 boj1000.py boj1001.py");
    let run = project.judge("").exits(2);
    run.omits("unclear-solution:boj1000.py no-cases:boj1001.py");
}
