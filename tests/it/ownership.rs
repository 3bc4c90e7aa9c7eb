//! Which cases a source gets when it is named without any.

use crate::harness::{Project, Run};

#[track_caller]
fn assert_takes(tree: &str, line: &str, cases: &str) {
    let run = Project::new().tree(tree).judge(line).exits(0);
    assert_eq!(run.column("results", "case"), cases, "{line} in {tree}");
}

#[test]
fn a_source_takes_the_cases_of_its_name_and_those_beside_it() {
    require!("python3");
    for (tree, line, cases) in [
        ("A.py B.py A1 A2 B1 B2", "A.py", "A1 A2"),
        ("A.py B.py A1 B1 big", "A.py", "A1 big"),
        ("A.py A_2.py B.py A1 A2 B1", "A_2.py", "A1 A2"),
        ("E1.py E2.py E1-1 E2-1", "E2.py", "E2-1"),
        ("sum.py max.py sum1 max1", "sum.py", "sum1"),
        ("A.py B.py tests/A/1 tests/B/a", "A.py", "tests/A/1"),
        ("s/A.py s/B.py tests/A1 tests/B1", "s/A.py", "tests/A1"),
        ("A.py A/1 B/1", "A.py", "A/1"),
        ("1.py 2.py 1/1 1/2 2/1", "2.py", "2/1"),
        ("A/A.py A/test/1 B/B.py B/test/1", "A/A.py", "A/test/1"),
        ("x/main.py x/test/1 yy/test/1", "x/main.py", "x/test/1"),
        (
            "one/src/main.py one/1 two/src/main.py two/1",
            "one/src/main.py",
            "one/1",
        ),
        ("A.py A1 tests/1", "A.py", "A1 tests/1"),
        ("main.py 1 cases/2 test/3", "main.py", "1 cases/2 test/3"),
        ("A_title.py A/1 B/1", "A_title.py", "A/1"),
        (
            "A/main.py A/test/1 tests/1",
            "A/main.py",
            "A/test/1 tests/1",
        ),
    ] {
        assert_takes(tree, line, cases);
    }
}

#[test]
fn a_case_stays_in_wherever_there_is_doubt() {
    require!("python3");
    for (tree, line, cases) in [
        ("a.py a b c", "a.py", "a b c"),
        (
            "A/main.py A/1 A/big/mk.py A/big/2",
            "A/main.py",
            "A/1 A/big/2",
        ),
        ("sol.py sample.py sol1 sample1", "sol.py", "sample1 sol1"),
        ("1.py 2.py 1 2", "1.py", "1 2"),
        (
            "main.py tree.py line.py line1 tree1",
            "main.py",
            "line1 tree1",
        ),
        ("fast.py slow.py fast1 slow1", "fast.py", "fast1 slow1"),
        ("a.py 1 more/gen.py more/2", "a.py", "1 more/2"),
        (
            "a.py tests/1 tests/old/b.py tests/old/2",
            "a.py",
            "tests/1 tests/old/2",
        ),
        ("a.py problem/main.py problem/1", "a.py", "problem/1"),
        (
            "mine/a.py mine/1 official/2",
            "mine/a.py",
            "mine/1 official/2",
        ),
        ("A.py B.py A1 B1", ". A.py", "A1 B1"),
        (
            "1000.py 1000/1 boj_1000/2 1001/3",
            "1000.py",
            "1000/1 boj_1000/2",
        ),
    ] {
        assert_takes(tree, line, cases);
    }
}

#[test]
fn a_generator_or_a_package_never_loses_a_case() {
    require!("python3");
    let project = Project::new();
    project
        .tree("a.py a1 b1")
        .file("b.py", "import random\nprint(random.random())\n");
    project.judge("a.py").verdicts("AC AC");

    let project = Project::new();
    project
        .tree("submissions/accepted/a.py submissions/accepted/b.py data/secret/a1 data/secret/b1")
        .file("problem.yaml", "limits: {time_limit: 2}");
    project.judge("submissions/accepted/a.py").verdicts("AC AC");
}

#[test]
fn other_problems_files_need_no_word() {
    require!("python3");
    let project = Project::new();
    project.tree("A.py B.py G.py A1 B1 B2").file("B3.out", "");
    let run = project.judge("A.py").exits(0).omits("");
    assert_eq!(run.json()["notes"], serde_json::json!([]));
    project.remove("B3.out");
    project.run("G.py").exits(2).says("G.py has no cases");
    let run = project.judge("A.py B.py A.py").exits(0);
    assert_eq!(run.column("results", "solution"), "A.py B.py B.py");
    assert_eq!(run.column("results", "case"), "A1 B1 B2");
}

#[test]
fn bless_and_stress_keep_to_the_sources_own_cases() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A.py B.py")
        .file("A1.in", "1\n")
        .file("B1.in", "words\n");
    project.run("A.py --bless").exits(0);
    assert!(project.path("A1.out").exists() && !project.path("B1.out").exists());

    project.file("A_slow.py", "print(min(int(input()), 5))\n");
    let line = "stress A.py --reference A_slow.py --input-format 'n 1..9'";
    project.run(line).exits(1).says("--save A/found");
    project.run(&format!("{line} --save A/found")).exits(1);
    project.judge("A.py").verdicts("WA AC");
    project.judge("B.py").verdicts("BAD");
    project.remove("B1.in").run(line).says("--save A/found");
}

#[test]
fn the_tests_that_cph_keeps_are_cases() {
    require!("python3");
    let saved = |answer: &str| {
        format!(
            r#"{{"name": "A", "timeLimit": 1500, "srcPath": "/elsewhere/A.py", "tests": [
                {{"id": 7, "input": "1", "output": "1"}}, {{"input": "2\n", "output": "{answer}"}}]}}"#
        )
    };
    let project = Project::new();
    project
        .tree("A.py B.py B1")
        .file(".cph/.A.py_0f.prob", saved("3"))
        .file(".cph/.B.py_1e.prob", r#"{"tests": []}"#);
    let run = project.judge("A.py").verdicts("AC WA");
    assert_eq!(run.column("results", "case"), ".cph/A.py/1 .cph/A.py/2");
    assert_eq!(run.column("solutions", "time_limit_ms"), "1500.0");
    run.says("using the defaults in .cph/.A.py_0f.prob");
    project.judge(". -c cat").verdicts("AC WA AC");
    project.run(". -s .").exits(1);
    project.judge("B.py").verdicts("AC");
    project.judge("").verdicts("AC AC WA");
    project.judge(". A.py").verdicts("AC WA AC");
    project
        .remove("B1.in")
        .remove("B1.out")
        .judge("")
        .verdicts("AC WA");

    project.file(".cph/.A.py_0f.prob", saved("2"));
    project.judge("A.py").verdicts("AC AC");
    project.file(".cph/.A.py_0f.prob", "{");
    project.run("A.py").exits(2).says(".cph/.A.py_0f.prob");
}

#[test]
fn saved_tests_are_for_every_try_at_their_problem() {
    require!("python3");
    let saved = r#"{"tests": [{"input": "2", "output": "2"}]}"#;
    let project = Project::new();
    project
        .tree("A.py A1 B.py B1")
        .file(".cph/.A.py_0f.prob", saved)
        .file("A_slow.py", "print(0)")
        .file("casecheck.toml", "time-limit = 3");
    project.judge("").exits(0);
    project
        .tree("A_dp.py")
        .file(".cph/.A.py_0f.prob", saved.replace("2\"}", "3\"}"));
    for line in ["A_dp.py", ". A_dp.py", ". B.py"] {
        project.judge(line).exits(1).says(".cph/A.py/1");
    }
    project.judge("B.py").exits(0);
    project.judge("").exits(1).says("2 failed");
    project.file(".cph/.A_dp.py_0f.prob", saved);
    project.judge("A_dp.py").exits(0);

    let project = Project::new();
    project
        .tree("sum.py sum_TLE.py")
        .file(".cph/.sum.py_0f.prob", saved);
    project.judge("").exits(0).omits("passed-over:sum_TLE.py");
    project.remove("sum_TLE.py").tree("sum_dp.py");
    project
        .judge("")
        .exits(2)
        .omits("unclear-solution:sum_dp.py");
}

#[test]
fn settings_beside_saved_tests_apply_to_them() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A.py")
        .file(
            ".cph/.A.py_0f.prob",
            r#"{"tests": [{"input": "2", "output": "2"}]}"#,
        )
        .file("casecheck.toml", "time-limit = 3");
    for line in ["", "A.py"] {
        let run = project.judge(line).exits(0);
        assert_eq!(run.column("solutions", "time_limit_ms"), "3000.0");
    }
    project
        .script("rejects", "exit 1")
        .file("casecheck.toml", "checker = 'rejects'");
    project.judge("").exits(1);
}

#[test]
fn an_unrelated_case_does_not_change_which_others_are_judged() {
    require!("python3");
    let project = Project::new();
    project.tree("dp.py greedy.py 1 dp-1 greedy-1");
    let run = project
        .judge("dp.py")
        .exits(2)
        .omits("unclear-owner:greedy-1.in");
    assert_eq!(run.column("results", "case"), "1 dp-1");
    let run = project
        .remove("1.in")
        .remove("1.out")
        .judge("dp.py")
        .exits(0);
    assert_eq!(run.column("results", "case"), "dp-1");
}

#[test]
fn an_imported_problem_remembers_its_title_and_that_it_is_interactive() {
    require!("python3");
    let project = Project::new();
    for (number, title, is_interactive) in [
        (1, "A. Double", false),
        (2, "A. Cube", false),
        (3, "B. Guess", true),
    ] {
        let problem = serde_json::json!({
            "name": title, "group": format!("Round {number}"), "url": format!("https://example.org/{number}/A"),
            "interactive": is_interactive, "tests": [{"input": number.to_string(), "output": number.to_string()}],
        });
        project.file(&format!("{number}.json"), problem.to_string());
    }
    project.run("import 1.json 2.json 3.json").exits(0);
    project.tree("A_Cube.py A_Double.py B.py");
    for (source, case) in [
        ("A_Cube.py", "Round-2-A/sample-1"),
        ("A_Double.py", "A/sample-1"),
    ] {
        assert_eq!(
            project.judge(source).exits(0).column("results", "case"),
            case
        );
    }
    project.judge("B.py").exits(2).omits("no-interactor:B");
    project.run("stress B.py --reference A_Cube.py").exits(2);
    project
        .judge("--allow no-interactor")
        .exits(0)
        .verdicts("AC AC");
}

#[test]
fn the_corpus_that_init_wrote_is_not_taken_for_the_cases_of_another_source() {
    require!("python3");
    let project = Project::snake();
    project.tree("least/main.py least/1");
    project.judge("least/main.py").exits(0).verdicts("AC");

    // The corpus has cases that are named after both of these.
    project.tree("wrong/apple_stays.py wrong/tail_moves_first.py");
    project
        .run("list wrong/apple_stays.py")
        .exits(0)
        .says("128 cases");
}

#[test]
fn a_source_may_be_a_solution_of_two_problems_of_one_folder() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py tests/1 tests/x/main.py tests/x/1");
    project.judge("").exits(0).verdicts("AC AC AC");
}

#[test]
fn a_named_source_gets_the_cases_whose_settings_name_it() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A.py B.py A1")
        .case("extra/B1", "1\n", "2\n")
        .file("extra/casecheck.toml", "solution = '../A.py'");
    project.judge("A.py").exits(1).verdicts("AC WA");
}

#[test]
fn a_search_starts_from_the_cases_below_nearer_limits_too() {
    require!("python3");
    Project::new()
        .tree("brute.py")
        .file("main.py", "n = int(input()); print(0 if n == 777 else n)")
        .case("tests/1", "1\n", "1\n")
        .case("tests/big/1", "777\n", "777\n")
        .file("tests/big/casecheck.toml", "time-limit = 3")
        .file(
            "casecheck.toml",
            "reference = 'brute.py'\ninput-format = 'n 1..1e9'",
        )
        .run("stress main.py --runs 40 --seed 1")
        .exits(1);
}

#[test]
fn a_named_source_gets_every_case_that_a_bare_run_gives_it() {
    require!("python3");
    let project = Project::new();
    project
        .tree("sum.py sum/1")
        .case("big/1", "1\n", "2\n")
        .file("sum/casecheck.toml", "time-limit = 2")
        .file("big/casecheck.toml", "time-limit = 3");
    project.judge("").verdicts("WA AC");
    project.judge("sum.py").verdicts("WA AC");
}

#[test]
fn a_source_gets_the_cases_above_its_folder_when_run_from_there() {
    require!("python3");
    let project = Project::new();
    project
        .tree("sol/main.py sol/1")
        .case("tests/2", "1\n", "2\n");
    Run::of(project.command("main.py").current_dir(project.path("sol"))).exits(1);
}

#[test]
fn a_source_whose_main_is_in_a_header_is_a_solution() {
    Project::new()
        .tree("first.py 1")
        .file("runner.h", "int main() { solve(); }")
        .file("second.cpp", "void solve() {}\n#include \"runner.h\"")
        .judge("list")
        .exits(2)
        .omits("unclear-solution:first.py");
}

#[test]
fn a_named_source_whose_only_cases_are_outside_the_default_folder_is_not_dropped() {
    let project = Project::new();
    project
        .file("mine/A.py", "print(input())")
        .file("B.py", "print(input())")
        .case("tests/B1", "1", "1")
        .case("A/1", "1", "1")
        .run("list mine/A.py B.py --allow outside-tests")
        .exits(2)
        .says("mine/A.py has no cases");
}

#[test]
fn an_input_alone_is_accounted_for_where_no_answers_are_needed() {
    for flags in ["--interactor tool.py", "--score max --checker tool.py"] {
        let project = Project::new();
        project
            .file("main.py", "print(input())")
            .file("tool.py", "")
            .case("tests/1", "1", "1")
            .file("2.in", "2");
        project
            .run(&format!("list main.py {flags}"))
            .exits(0)
            .says("2 cases");
        project
            .file("hacks/3.in", "3")
            .run(&format!("list main.py {flags}"))
            .exits(2)
            .says("outside-tests");
    }
}

#[test]
fn a_solution_among_further_cases_does_not_hide_them_from_the_source_above() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py secret/solution.py secret/1");
    project
        .judge("")
        .exits(2)
        .says("secret/solution.py takes cases");
    project.tree("samples/1");
    for line in ["", "main.py"] {
        project
            .judge(line)
            .exits(2)
            .omits("unclear-owner:secret/solution.py");
    }
    for line in [". main.py", "secret", "main.py --skip 'secret/*'"] {
        project.judge(line).exits(0).omits("");
    }
    project.file("secret/casecheck.toml", "");
    project.tree("B/main.py B/1 C/main.py C/1 sum/sum.py sum/1");
    for line in ["", "main.py"] {
        project.judge(line).exits(0).omits("");
    }
}

#[test]
fn a_script_or_a_namesake_does_not_take_cases_from_the_solution() {
    require!("python3");
    for (case, other, text) in [
        ("A/hack/2", "A/hack/hack.py", "print('x')"),
        ("A/jury/2", "A/jury/A.py", "print(input())"),
    ] {
        let project = Project::new();
        project.tree("A/A.py A/A1").tree(case).file(other, text);
        let omission = format!("unclear-owner:{other}");
        for line in ["A", "A/A.py"] {
            project.judge(line).exits(2).omits(&omission);
        }
    }
    let project = Project::new();
    project
        .tree("A/A.py A/A1 A/hack/big")
        .file("A/hack/big.py", "print('x')");
    project.judge("A").exits(2).omits("unclear-solution:A/A.py");
    project.judge("A/A.py").exits(0).says("2 passed");

    let project = Project::new();
    project.tree("A.py A1 big").file("big.py", "print('x')");
    project.judge("A.py").exits(2).omits("unclear-owner:big.py");
    project.case("big", "", "x\n").judge("").exits(0);
}

#[test]
fn the_tests_that_cph_kept_for_a_source_in_other_places_count_too() {
    require!("python3");
    let project = Project::new();
    project.tree("A.py");
    let here = project.path("A.py").canonicalize().unwrap();
    let save = |hash: &str, name: &str, place: &std::path::Path, tests: &[[&str; 2]]| {
        let test =
            |[input, output]: &[&str; 2]| serde_json::json!({"input": input, "output": output});
        let tests = Vec::from_iter(tests.iter().map(test));
        let saved = serde_json::json!({"name": name, "srcPath": place, "tests": tests});
        project.file(&format!(".cph/.A.py_{hash}.prob"), saved.to_string());
    };
    save("1", "Echo", "/old/A.py".as_ref(), &[["1", "1"], ["2", "3"]]);
    save("2", "Echo", "/new/A.py".as_ref(), &[]);
    project.judge("").verdicts("AC WA");
    // The answer that the editor shows here wins.
    save("0", "Echo", &here, &[["2", "2"]]);
    project.judge("").verdicts("AC AC");
    save("2", "Echo", "/new/A.py".as_ref(), &[["4", "5"]]);
    project.judge("").exits(1);
    save("2", "Next", "/new/A.py".as_ref(), &[["4", "5"]]);
    project.judge("").verdicts("AC AC");
    // The source is written again in another language.
    let saved = r#"{"name": "B", "tests": [{"input": "1", "output": "2"}]}"#;
    project.tree("B.py").file(".cph/.B.cpp_0f.prob", saved);
    project.judge("B.py").omits("").verdicts("WA");
}

#[test]
fn the_settings_that_are_kept_for_a_source_hold_for_all_its_cases() {
    require!("python3");
    let saved =
        r#"{"name": "A. Echo", "timeLimit": 1500, "tests": [{"input": "2", "output": "2"}]}"#;
    let limits = |project: &Project, line: &str| {
        let limits = project
            .judge(line)
            .exits(0)
            .column("solutions", "time_limit_ms");
        let mut limits = Vec::from_iter(limits.split(' '));
        limits.dedup();
        limits.join(" ")
    };
    for (source, import) in [
        ("A", None),
        ("A", Some("--into A")),
        ("echo", Some("--into first")),
        ("sum", Some("")),
    ] {
        let project = Project::new();
        project.tree(&format!("{source}.py {source}_big tests/{source}/1"));
        match import {
            None => _ = project.file(".cph/.A.py_0f.prob", saved),
            Some(flags) => {
                _ = project
                    .run_with_input(&format!("import - {flags}"), saved)
                    .exits(0)
            }
        }
        for cases in ["", ".", "tests"] {
            assert_eq!(
                limits(&project, &format!("{cases} {source}.py")),
                "1500.0",
                "{source} {cases}"
            );
        }
        assert_eq!(limits(&project, ""), "1500.0", "{source}");
        project.file("tests/casecheck.toml", "time-limit = 1");
        assert_eq!(limits(&project, &format!("tests {source}.py")), "1000.0");
    }

    let project = Project::new();
    project
        .tree("A.py A_dp.py B.py tests/1")
        .file(".cph/.A.py_0f.prob", saved);
    assert_eq!(limits(&project, "tests A_dp.py"), "1500.0");
    assert_eq!(limits(&project, "tests B.py"), "5000.0");
    project.file(".cph/.A.py_0f.prob", "{");
    project.run("tests A.py").exits(2).says(".A.py_0f.prob");

    let project = Project::new();
    project.tree("sum.py other.py other_big");
    project.run_with_input("import -", saved).exits(0);
    // Only the imported case has the imported limit, since either source may be the one for it.
    assert_eq!(limits(&project, "other.py"), "5000.0 1500.0");
}

#[test]
fn the_tests_of_cph_are_judged_or_left_out_wherever_it_keeps_them() {
    require!("python3");
    let saved = |place: &str| {
        let tests = [serde_json::json!({"input": "1", "output": "2"})];
        serde_json::json!({"name": "A", "srcPath": place, "tests": tests}).to_string()
    };
    for (source, place) in [
        ("round/A.py", "/work/round/A.py"),
        ("round/A.py", r"C:\work\round\A.py"),
        ("src/A.py", "/work/A.py"),
        ("done/A.py", "/work/A.py"),
        ("A_dp.py", "/work/A.py"),
    ] {
        let project = Project::new();
        project
            .tree(source)
            .file(".cph/.A.py_0f.prob", saved(place));
        for line in ["", source] {
            project.judge(line).omits("").verdicts("WA");
        }
    }
    let project = Project::new();
    let limited = saved("/work/a/main.py").replace("\"name\"", "\"timeLimit\":1500,\"name\"");
    project
        .tree("a/main.py a/tests/1")
        .file(".cph/.main.py_0f.prob", limited);
    let run = project.judge("a").exits(1);
    assert_eq!(run.column("solutions", "time_limit_ms"), "1500.0 1500.0");
    project.judge("a/tests").exits(0);
    for file in ["tests/.A.py_0f.prob", "A.py.prob"] {
        let project = Project::new();
        project.tree("A.py A1").file(file, saved("/work/A.py"));
        let run = project.judge("").exits(2);
        run.omits(&format!("unpaired-file:{file}"));
    }
}

#[test]
fn a_lone_label_does_not_make_a_subfolder_another_problem() {
    require!("python3");
    for folder in ["v2", "c", "2024"] {
        let project = Project::new();
        project.tree(&format!("main.py 1 {folder}/main.py {folder}/2"));
        for line in ["", "main.py"] {
            let run = project.judge(line).exits(2);
            run.omits(&format!("unclear-owner:{folder}/main.py"));
        }
    }
    for tree in [
        "main.py 1 A/main.py A/2 B/main.py B/3",
        "A.py A1 B/main.py B/2",
    ] {
        Project::new().tree(tree).judge("").exits(0).omits("");
    }
}

#[test]
fn a_folder_with_a_part_of_a_sources_label_is_no_other_problems() {
    require!("python3");
    for (source, other) in [("1900A", "A"), ("abc300_a", "a"), ("1000", "01000")] {
        Project::new()
            .tree(&format!("{source}.py {source}/1"))
            .case(&format!("{other}/2"), "1\n", "2\n")
            .run(&format!("{source}.py"))
            .exits(1);
    }
}

#[test]
fn a_source_gets_all_the_cases_in_its_folder_from_wherever_it_is_named() {
    require!("python3");
    for (here, source) in [("q", "../p/src/main.py"), ("p/src", "main.py")] {
        let project = Project::new();
        project
            .tree("p/src/main.py p/tests/1 q/main.py q/1")
            .case("p/extra/2", "1\n", "2\n");
        let mut command = project.command(source);
        let run = Run::of(command.current_dir(project.path(here)));
        run.exits(1).says("extra/2");
    }
}

#[test]
fn the_limits_that_cph_keeps_hold_where_it_keeps_no_test() {
    require!("python3");
    let saved = r#"{"name": "A", "tests": [], "timeLimit": 7000, "memoryLimit": 96}"#;
    let project = Project::new();
    project.tree("A.py A1").file(".cph/.A.py_ab.prob", saved);
    for line in ["list", "list A.py"] {
        project.run(line).exits(0).says("7 s, 96 MiB");
    }
}

#[test]
fn a_solution_that_is_called_test_is_judged_alone_and_counted_beside_another() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A/main.py A/1 A/test.py B/1")
        .file("B/test.py", "print(input() + '!')");
    let run = project.judge("").exits(1).verdicts("AC WA");
    run.omits("passed-over:A/test.py");
    for tester in [
        "import unittest; input()",
        "import subprocess; input()",
        "import sys; sys.stdin = open('1.in')",
    ] {
        project.file("A/test.py", tester).judge("A").omits("");
    }
}

#[cfg(unix)]
#[test]
fn a_script_that_reads_input_and_starts_no_other_program_may_be_the_solution() {
    require!("python3");
    let judge = |name: &str, text: &str| {
        let project = Project::new();
        project.tree("main.py tests/1").file(name, text).judge("")
    };
    for (name, text) in [
        ("solve.sh", "read -r a b\necho $((a + b))"),
        ("solutions/bob.sh", "while read x; do echo $x; done"),
        ("bob", "#!/usr/bin/env python3\nprint(input())"),
        ("bob", "#!/bin/bash\nread x; echo $x"),
    ] {
        judge(name, text).exits(2).says("unclear-solution");
    }
    for (name, text) in [
        ("new.sh", "read name\nmkdir $name"),
        ("each.sh", "while read x; do python3 main.py < $x; done"),
        ("go", "#!/bin/sh\n./a.out < input.txt"),
        ("go", "#!/usr/bin/python3\nimport os\nos.system(input())"),
    ] {
        judge(name, text).exits(0).omits("");
    }
}

#[test]
fn an_old_copy_of_the_solution_is_only_counted() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py main_old.py tests/1");
    project.judge("").exits(0).omits("passed-over:main_old.py");
    let run = project.tree("old.py").judge("").exits(0);
    run.omits("passed-over:main_old.py passed-over:old.py");
    let alone = Project::new();
    alone.tree("backup.py tests/1").judge("").verdicts("AC");
}

#[test]
fn two_tries_get_each_others_saved_tests_if_those_have_one_title() {
    require!("python3");
    let saved = |name: &str, answer: &str| {
        serde_json::json!({"name": name, "tests": [{"input": "1", "output": answer}]}).to_string()
    };
    let project = Project::new();
    project.tree("A.py A_dp.py");
    project.file(".cph/.A.py_0f.prob", saved("Echo", "1"));
    project.file(".cph/.A_dp.py_0f.prob", saved("Other", "2"));
    project.judge("A.py").verdicts("AC");
    project.file(".cph/.A_dp.py_0f.prob", saved("Echo", "2"));
    project.judge("A.py").verdicts("AC WA");
    project.judge("").verdicts("AC WA AC WA");
    project.file(".cph/.A_dp.py_0f.prob", saved("Local: A_dp", "2"));
    project
        .tree("A2.py")
        .file(".cph/.A2.py_0f.prob", saved("Local: A2", "3"));
    project.judge("A.py").verdicts("AC WA");
}

#[test]
fn naming_the_folder_of_cph_does_not_hide_the_tests_of_a_source_that_is_gone() {
    require!("python3");
    let saved = r#"{"tests": [{"input": "1", "output": "1"}]}"#;
    let project = Project::new();
    project.tree("A.py").file(".cph/.A.py_0f.prob", saved);
    project.judge(".cph").exits(0);
    let run = project.file(".cph/.B.py_0f.prob", saved).judge(".cph");
    run.exits(2).omits("no-solution:.cph/.B.py_0f.prob");
}

#[test]
fn a_main_source_with_words_added_is_another_try() {
    require!("python3");
    let project = Project::new();
    project
        .tree("main.py 1")
        .file("main_fast.py", "print(input(), 0)");
    project.judge("").verdicts("AC WA");
    let run = project.remove("main_fast.py").tree("main_B.py").judge("");
    run.exits(2).says("unclear-solution");
}

#[test]
fn the_limit_that_cph_fills_in_for_a_local_problem_does_not_outrank_the_defaults() {
    require!("python3");
    let project = Project::new();
    project.tree("A.py");
    project.file("casecheck.toml", "[defaults]\ntime-limit = 1");
    for (name, saved, used) in [
        ("Local: A", 3000, "1000.0"),
        ("Local: A", 2000, "2000.0"),
        ("A. Echo", 3000, "3000.0"),
    ] {
        let tests = [serde_json::json!({"input": "1", "output": "1"})];
        let saved = serde_json::json!({"name": name, "timeLimit": saved, "tests": tests});
        project.file(".cph/.A.py_0f.prob", saved.to_string());
        let run = project.judge("list").exits(0);
        assert_eq!(run.column("problems", "time_limit_ms"), used);
    }
}

#[test]
fn a_script_that_reads_input_as_it_is_loaded_is_no_module() {
    require!("python3");
    let project = Project::new();
    project.tree("1 math.py");
    project.file("sol.py", "import math\nprint(input())");
    project.judge("").exits(2).says("math.py");
    project.file("math.py", "def line():\n    return input()");
    project.judge("").exits(0).omits("");
}

#[test]
fn a_generator_is_counted_unless_its_name_says_what_it_is() {
    require!("python3");
    let project = Project::new();
    project
        .tree("1 sol.py")
        .file("gen_tree.py", "import random");
    project.file("treap.py", "import random");
    project.judge("").exits(0).omits("passed-over:treap.py");
}

#[test]
fn a_second_try_in_a_subfolder_is_named_where_cph_keeps_the_tests() {
    require!("python3");
    let saved = r#"{"tests": [{"input": "1", "output": "1"}]}"#;
    let project = Project::new();
    project
        .tree("A.py upsolve/A.py")
        .file(".cph/.A.py_0f.prob", saved);
    project
        .judge("")
        .exits(2)
        .omits("unclear-solution:upsolve/A.py");
}

#[test]
fn a_second_source_in_the_folder_of_one_problem_is_named_whatever_the_cases_are_called() {
    require!("python3");
    let project = Project::new();
    project.tree("ride/ride.py ride/ride ride/dp.py");
    project
        .judge("")
        .exits(2)
        .omits("unclear-solution:ride/dp.py");
    let others = Project::new();
    others.tree("all/ride.py all/ride all/gift.py");
    others.judge("").exits(0).omits("no-cases:all/gift.py");
}

#[test]
fn a_test_that_reads_a_file_is_counted_beside_a_solution() {
    require!("python3");
    let project = Project::new();
    project
        .tree("1 main.py")
        .file("test.py", "print(open('cow.in').read())");
    project.judge("").exits(0).omits("passed-over:test.py");
}

#[test]
fn a_second_try_is_known_in_camel_case_too() {
    require!("python3");
    let run = Project::new().tree("Ride.py ride RideFast.py").judge("");
    run.exits(2).omits("unclear-solution:RideFast.py");
    let run = Project::new().tree("B.py B1 BFSTree.py").judge("");
    run.exits(0).omits("no-cases:BFSTree.py");
}

#[test]
fn a_source_that_reads_input_and_may_get_main_from_a_header_is_counted() {
    let project = Project::new();
    project
        .tree("1 main.py")
        .file("dp.cpp", "#include <t.hpp>\nvoid solve() { cin >> n; }");
    project.file("tree.cpp", "#include <t.hpp>\nint depth();");
    project.judge("list").omits("passed-over:dp.cpp");
}

#[test]
fn a_pause_does_not_make_a_source_a_driver_of_tests() {
    let project = Project::new();
    project
        .tree("1 main.py")
        .file("test.c", r#"main() { scanf(""); system("PAUSE"); }"#);
    project.judge("list").omits("passed-over:test.c");
}

#[test]
fn a_source_that_is_called_a_validator_is_named_if_cases_have_its_name() {
    require!("python3");
    let run = Project::new()
        .tree("hello.py hello1 validator.py validator1")
        .judge("");
    run.exits(2).omits("unclear-solution:validator.py");
}

#[test]
fn the_settings_in_a_folder_of_cases_do_not_hide_the_source_above() {
    require!("python3");
    let project = Project::new();
    project.tree("main.py tests/sol.py tests/1");
    project.file("tests/casecheck.toml", "solution = 'sol.py'");
    project.judge("").exits(2).omits("hidden-solution:main.py");
    project.file(
        "tests/casecheck.toml",
        "solution = ['sol.py', '../main.py']",
    );
    project.judge("").exits(0).omits("");
}

#[test]
fn a_helper_that_is_also_called_a_solution_is_counted() {
    require!("python3");
    let run = Project::new()
        .tree("1 main.py judge.py JudgeSolution.py")
        .judge("");
    run.exits(0).omits("passed-over:JudgeSolution.py");
}

#[test]
fn the_reference_does_not_stand_in_for_a_solution_in_a_subfolder() {
    require!("python3");
    let project = Project::new();
    project.tree("ref.py alice/main.py tests/1");
    let run = project.judge("--reference ref.py").exits(2);
    run.omits("unclear-solution:alice/main.py");
    let run = project
        .file("casecheck.toml", "reference = 'ref.py'")
        .judge("");
    run.exits(2).omits("unclear-solution:alice/main.py");
}

#[test]
fn a_source_that_is_called_test_is_named_if_a_case_has_just_its_name() {
    require!("python3");
    let run = Project::new().tree("ride.py ride test.py test").judge("");
    run.exits(2).omits("unclear-solution:test.py");
}

#[test]
fn a_reference_that_is_judged_is_not_called_idle() {
    require!("python3");
    let project = Project::new();
    project.tree("ref.py tests/1");
    let run = project.run("--reference ref.py").exits(0);
    run.notes("reference-judged").never_notes("idle-flag");
}

#[test]
fn sources_of_any_names_share_the_saved_tests_of_one_judges_problem() {
    require!("python3");
    let saved = |url: &str, answer: &str| {
        let tests = serde_json::json!([{"input": "1", "output": answer}]);
        serde_json::json!({"name": "Echo", "url": url, "tests": tests}).to_string()
    };
    let project = Project::new();
    project.tree("dp.py greedy.py");
    project.file(".cph/.dp.py_0f.prob", saved("https://a.example/1", "1"));
    project.file(".cph/.greedy.py_0f.prob", saved("https://a.example/2", "2"));
    project.judge("dp.py").verdicts("AC");
    project.file(".cph/.greedy.py_0f.prob", saved("https://a.example/1", "2"));
    project.judge("dp.py").verdicts("AC WA");
}
