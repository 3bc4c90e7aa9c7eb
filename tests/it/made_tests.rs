//! Tests that a package lists and does not store.

use crate::harness::Project;

fn bapctools(secret: &str) -> Project {
    let project = Project::new();
    project
        .file("p/problem.yaml", "limits: {time_limit: 5}")
        .file(
            "p/generators/generators.yaml",
            format!("data:\n  secret:\n    data: {secret}"),
        )
        .script("p/generators/g", "echo $1")
        .script("p/submissions/accepted/a", "cat");
    project
}

#[test]
fn bapctools_tests_are_made_once_and_again_when_their_makers_change() {
    let project = bapctools(
        "[{small: g 1}, {big: {generate: 'g {count}', count: 2}}, {own: {in: '7', ans: '1'}}]",
    );
    let generator_runs = |line: &str| {
        project
            .run_logged(line)
            .stderr
            .matches("running p/generators/g")
            .count()
    };
    assert_eq!(generator_runs("p -c cat"), 2);
    let run = project.judge("p -c 'echo 1'").verdicts("AC AC WA AC");
    assert_eq!(
        run.column("results", "case"),
        "p/data/secret/1-small p/data/secret/2-big-1 p/data/secret/3-big-2 p/data/secret/4-own"
    );
    project.judge("p -c cat").verdicts("AC AC AC WA");
    assert_eq!(
        generator_runs("p -c cat"),
        if cfg!(target_os = "linux") { 0 } else { 2 }
    );
    assert_eq!(generator_runs("p -c cat --confine=false"), 2);
    assert!(!project.path("p/data").exists());

    project.script("p/generators/g", "echo 2");
    project.judge("p -c 'echo 2'").verdicts("AC AC AC WA");
    project.script("p/submissions/accepted/a", "echo 3");
    project.judge("p -c 'echo 3'").verdicts("AC AC AC WA");
}

#[test]
fn a_top_folder_includes_from_those_that_bapctools_makes_before_it() {
    let project = bapctools("");
    project.file(
        "p/generators/generators.yaml",
        "data:\n  secret: {include: [one]}\n  sample: {data: {one: g 1}}",
    );
    project.judge("p").exits(0).verdicts("AC AC");
}

#[test]
fn a_maker_that_fails_ends_the_run() {
    let project = bapctools("[{small: g 1}]");
    project.script("p/submissions/accepted/a", "exit 1");
    project
        .run("p -c cat")
        .exits(2)
        .says("the solution p/submissions/accepted/a, which gives the answers, failed");
    project.script("p/generators/g", "echo 1 > 1.txt");
    project.run("p -c cat").exits(2).says("printed nothing");
    project.script("p/generators/g", "echo 1; echo sorry >&2; exit 3");
    project
        .run("p -c cat")
        .exits(2)
        .says("1-small")
        .says("sorry");
    project
        .remove("p/generators/g")
        .run("p -c cat")
        .exits(2)
        .says("generators/g");
}

#[test]
fn shards_agree_on_made_tests() {
    let project = bapctools("[{seeded: {generate: 'g {seed}', count: 4}}]");
    for index in 1..=2 {
        let mut command = project.command(&format!("p --shard {index}/2 --json {index}.json"));
        command.env(
            "CASECHECK_CACHE_DIR",
            project.outside(&format!("cache{index}")),
        );
        crate::harness::Run::of(&mut command).exits(0);
    }
    project.run("merge 1.json 2.json").exits(0).says("4 passed");
}

#[test]
fn polygon_tests_come_from_their_commands_and_the_main_solution() {
    let project = Project::new();
    project
        .file(
            "p/problem.xml",
            "<problem><judging><testset><test-count>2</test-count>\
             <tests><test method='manual'/><test method='generated' cmd='gen 5 6'/></tests></testset></judging>\
             <executable><source path='files/gen'/></executable>\
             <solution tag='main'><source path='main'/></solution></problem>",
        )
        .file("p/tests/01", "1\n")
        .script("p/files/gen", "echo $2")
        .script("p/main", "cat");
    project.judge("p -c 'echo 6'").verdicts("WA AC");
    assert!(!project.path("p/tests/01.a").exists());
}

#[test]
fn a_cms_task_is_made_from_gen_and_built_with_its_grader() {
    require!("g++");
    let project = Project::new();
    project
        .file("p/task.yaml", "time_limit: 5\ninfile: ''\noutfile: ''")
        .file("p/gen/GEN", "#ST: 30\n#COPY: gen/one.txt\n2\n#ST: 70\n3 # the largest\n")
        .file("p/gen/one.txt", "1\n")
        .script("p/gen/generator", "echo $1")
        .file("p/sol/grader.cpp", "#include <cstdio>\nint f(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }")
        .file("p/sol/solution.cpp", "int f(int n) { return n; }")
        .file("p/sol/weak.cpp", "int f(int n) { return n % 3; }");
    let run = project.judge("p").exits(0).verdicts("AC AC AC AC AC WA");
    assert_eq!(run.column("solutions", "score"), "100.0 30.0");
}

#[test]
fn a_library_checker_problem_is_made_with_its_parameters() {
    require!("g++");
    let project = Project::new();
    project
        .file("common/testlib.h", "#include <cstdio>")
        .file(
            "p/info.toml",
            "timelimit = 5.0\nchecker = 'check'\n[[tests]]\nname = 'example.in'\nnumber = 1\n\
             [[tests]]\nname = 'random.cpp'\nnumber = 2\n[params]\nMOST = 7",
        )
        .script("p/check", "cmp $2 $3")
        .file("p/gen/example_00.in", "0\n")
        .file("p/gen/random.cpp", "#include \"testlib.h\"\n#include \"../params.h\"\nint main(int, char **words) { printf(\"%lld%s\\n\", MOST, words[1]); }")
        .file("p/sol/correct.cpp", "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }");
    project.judge("p -c 'echo 71'").verdicts("WA WA AC");
    assert!(!project.path("p/params.h").exists());
    for (name, input) in [
        ("example_00", "0\n"),
        ("random_00", "70\n"),
        ("random_01", "71\n"),
    ] {
        project.file(&format!("p/in/{name}.in"), input);
    }
    project.judge("p -c cat").exits(0).omits("");
    project
        .tree("p/sol/other.py")
        .judge("p")
        .omits("no-expectation:p/sol/other.py");
}

#[test]
fn a_test_is_made_again_when_a_file_that_its_generator_reads_changes() {
    let project = bapctools("[{one: g}]");
    project
        .script(
            "p/generators/g",
            "sh $(dirname $0)/../lib/inner.sh $(dirname $0)",
        )
        .script("p/lib/inner.sh", "cat $1/n.txt");
    for number in ["1", "2"] {
        project.file("p/generators/n.txt", number);
        project
            .judge(&format!("p -c 'echo {number}'"))
            .verdicts("AC");
    }
}

#[test]
fn a_case_with_a_slip_in_its_key_is_missing() {
    for slip in ["{genrate: g 2}", "{genrate: g 2, count: 2}"] {
        let project = bapctools(&format!("{{one: g 1, two: {slip}}}"));
        project.run("p -c cat").exits(2).says("p/data/secret/two");
    }
}

#[test]
fn a_solution_that_must_time_out_in_library_checker_may_run_out_of_memory() {
    require!("g++");
    Project::new()
        .file("common/testlib.h", "")
        .file(
            "p/info.toml",
            "timelimit = 5.0\nchecker = 'check'\n[[tests]]\nname = 'a.in'\nnumber = 1\n\
             [[solutions]]\nname = 'hog.cpp'\nexpect = 'TLE'",
        )
        .script("p/check", "cmp $2 $3")
        .file("p/gen/a_00.in", "0\n")
        .file("p/sol/correct.cpp", "int main() {}")
        .file(
            "p/sol/hog.cpp",
            "volatile char all[1 << 27];\nint main() { for (auto &one : all) one = 1; }",
        )
        .judge("p -m 32")
        .exits(0)
        .verdicts("AC MLE");
}

#[test]
fn an_answer_is_made_again_when_a_file_of_its_case_is_renamed() {
    let project = bapctools("[]");
    project
        .file(
            "p/generators/generators.yaml",
            "solution: /submissions/accepted/a\ndata:\n  secret:\n    data: {one: g 1}",
        )
        .file("p/problem.yaml", "problem_format_version: 2025-09")
        .script("p/submissions/accepted/a", "ls *.txt");
    for name in ["a.txt", "b.txt"] {
        let file = format!("p/data/secret/one.files/{name}");
        project
            .file(&file, "same")
            .judge(&format!("p -c 'echo {name}'"))
            .verdicts("AC");
        project.remove(&file);
    }
}

#[test]
fn a_stored_test_and_the_other_that_its_rule_makes_are_both_judged() {
    let project = bapctools("{same: g 1, n-9: g 9, own: {in: '3', ans: '4'}}");
    for (name, text) in [("same", "1\r\n"), ("n-2", "2\n"), ("own", "3\n")] {
        project.file(&format!("p/data/secret/{name}.in"), text);
        project.file(&format!("p/data/secret/{name}.ans"), text);
    }
    let run = project.judge("p -c 'tr 9 0'").verdicts("AC WA AC WA AC");
    assert_eq!(
        run.notes("remade-tests")
            .column("results", "case")
            .replace("p/data/secret/", ""),
        "n-2 n-2 (remade) own own (remade) same"
    );
    project.file("p/data/secret/same.ans", "0\n");
    project
        .judge("p/data/secret/same.in -c 'echo 0'")
        .verdicts("AC WA");
    project.file("p/data/secret/same.ans", "1\n");
    project.script("p/generators/g", "echo sorry >&2; exit 1");
    project
        .judge("p -c cat")
        .verdicts("AC AC AC")
        .omits("unmade-test:p")
        .exits(2)
        .says("sorry");
    project.run("p -c cat --allow unmade-test").exits(0);
}

#[test]
fn a_failure_names_a_file_that_can_be_opened_and_passed_back() {
    let project = bapctools("{one: g 1, two: g 2}");
    let report = project.judge("p -c 'echo 1'").verdicts("AC WA").json();
    let input = report["results"][1]["detail"]["input"]["title"]
        .as_str()
        .unwrap();
    assert_eq!(project.read(input), "2\n");
    let again = project.judge(&format!("'{input}' -c 'echo 1'")).exits(1);
    assert_eq!(again.column("results", "case"), "p/data/secret/two");
}

#[test]
fn a_line_is_split_like_a_shells_and_a_cases_settings_travel_with_it() {
    let project = bapctools("");
    project
        .file("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}")
        .file("p/generators/x.in", "A\n")
        .file("p/generators/x.yaml", "output_validator_args: [case_sensitive]")
        .file(
            "p/generators/generators.yaml",
            "data:\n  sample: {data: {x: {copy: x}}}\n  secret: {include: [x], data: {y: 'g \"# b\" c'}}",
        );
    project.judge("p -c 'echo a'").verdicts("WA WA WA");
    project.judge("p -c 'echo \"# b\"'").verdicts("WA WA AC");
}

#[test]
fn a_generator_keeps_its_name_and_python_2_is_refused() {
    require!("gcc", "python3");
    let project = bapctools("{one: v.c}");
    let source = "#include <stdio.h>\n#include <string.h>\n\
        int main(int n, char **words) { puts(strstr(words[0], \"/generators/\") ? \"yes\" : \"no\"); }";
    project
        .file("p/generators/v.c", source)
        .judge("p -c 'echo yes'")
        .verdicts("AC");
    bapctools("{one: g.py}")
        .file("p/generators/g.py", "#!/usr/bin/env python2\nprint(7 / 2)")
        .run("p -c cat")
        .exits(2)
        .says("Python 2");
}
