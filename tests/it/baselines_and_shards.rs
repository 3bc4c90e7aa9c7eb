//! `--baseline`, `--shard` and `casecheck merge`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::harness::{GAME, Project, ROOT, Run};

#[test]
fn a_baseline_fails_only_on_what_is_new() {
    let project = Project::new();
    project
        .case("t/fixed", GAME, "7")
        .case("t/known", GAME, "7")
        .case("t/gone", GAME, "6")
        .case("t/spoilt", GAME, "6");
    project.run("t --json old.json").exits(1);
    project
        .file("t/fixed.out", "6")
        .remove("t/gone.in")
        .remove("t/gone.out");
    project
        .run("t --baseline old.json --fail-fast")
        .exits(0)
        .says("fixed: t/fixed")
        .says("vanished: t/gone");
    project
        .run("t --baseline old.json --skip known")
        .exits(0)
        .never_shows("t/known");
    project
        .file("t/spoilt.out", "8")
        .case("t/new", GAME, "9")
        .run("t --baseline old.json")
        .exits(1)
        .says("newly failing: t/new  t/spoilt");
    project
        .remove("t/known.out")
        .run("t/known.in --json bad.json")
        .exits(1);
    project.run("t/known.in --baseline bad.json").exits(1);
}

#[test]
fn a_version_1_report_opens_whole_and_a_later_version_is_refused() {
    let project = Project::new();
    let stored = std::fs::read_to_string(format!("{ROOT}/tests/data/report-v1.json")).unwrap();
    project.file("old.json", &stored);
    let mut whole: Value = serde_json::from_str(&stored).unwrap();
    whole.as_object_mut().unwrap().remove("shard");
    assert_eq!(project.judge("merge old.json").exits(1).json(), whole);
    project
        .case("t/1", GAME, "6")
        .run("t --baseline old.json")
        .exits(0)
        .says("vanished");
    project
        .file("new.json", r#"{"schema": 2, "results": "changed"}"#)
        .run("t --baseline new.json")
        .exits(2)
        .says("schema version 2");
    project
        .file("cut.json", &stored[..200])
        .run("t --baseline cut.json")
        .exits(2)
        .says("cut.json is not a report");
}

#[test]
fn merge_refuses_an_unsound_set() {
    let project = Project::new();
    (0..4).for_each(|number| _ = project.case(&format!("t/{number}"), GAME, "6"));
    for shard in [
        "1/2 --json a.json",
        "2/2 --json b.json",
        "5/5 --json empty.json",
    ] {
        project.run(&format!("t --shard {shard}")).exits(0);
    }
    project.run("merge b.json a.json").exits(0).says("4 passed");
    project.run("merge a.json").exits(2).says("2/2 is missing");
    project
        .run("merge a.json b.json a.json")
        .exits(2)
        .says("doubled");
    project.run("merge a.json b.json --json a.json").exits(2);
    project
        .file(
            "cut.json",
            project
                .read("b.json")
                .replacen('{', "{\"interrupted\":true,", 1),
        )
        .run("merge a.json cut.json")
        .exits(2)
        .says("interrupted");
    project.run("t --shard 2/2 -t 3 --json other.json").exits(0);
    project
        .run("merge a.json other.json")
        .exits(2)
        .says("another job");
    project
        .file("t/0.out", "7")
        .run("t --shard 1/2 --fail-fast --json a.json")
        .exits(1);
    project
        .run("merge a.json b.json")
        .exits(2)
        .says("another job");
    project.run("t --shard 2/2 --json b.json").exits(0);
    assert_eq!(
        project.judge("merge a.json b.json").exits(1).json()["complete"],
        false
    );
}

#[test]
fn a_baseline_cannot_excuse_the_cases_that_fail_fast_left_out() {
    let project = Project::new();
    project.case("t/1", GAME, "7").case("t/2", GAME, "6");
    project.run("t --json old.json").exits(1);
    project.file("t/2.out", "7");
    project
        .run("t --shard 1/1 --fail-fast --json a.json")
        .exits(1);
    project
        .run("merge a.json --baseline old.json")
        .exits(2)
        .says("give the shards that --baseline");
}

#[test]
fn shards_that_ran_against_a_baseline_merge_as_a_whole_run_does() {
    let project = Project::new();
    for name in ["fixed", "gone", "known"] {
        project.case(&format!("t/{name}"), "1", "2");
    }
    project
        .script("s/a", "cat")
        .script("s/run_time_error/b", "cat");
    project.run("t -s s --json old.json").exits(1);
    project
        .file("t/fixed.out", "1")
        .remove("t/gone.in")
        .remove("t/gone.out");
    for shard in [1, 2] {
        project
            .run(&format!(
                "t -s s --baseline old.json --shard {shard}/2 --json {shard}.json"
            ))
            .exits(0);
    }
    let whole = settled(project.judge("t -s s --baseline old.json").exits(0).json());
    for merge in [
        "merge 1.json 2.json",
        "merge 2.json 1.json --baseline old.json",
    ] {
        assert_eq!(settled(project.judge(merge).exits(0).json()), whole);
    }
}

#[test]
fn a_shard_is_read_from_the_environment_and_builds_only_its_share() {
    let project = Project::new();
    project
        .case("t/1", "1", "1")
        .script("a", "cat")
        .file("b.go", "");
    let shard = |index| {
        Run::of(
            project
                .command("t -s a -s b.go --shard auto")
                .env("PATH", "/bin/none")
                .envs([("CI_NODE_TOTAL", "2"), ("CI_NODE_INDEX", index)]),
        )
    };
    shard("1").says("shard 1/2").never_says("install");
    shard("2").exits(2).says("install Go");
}

/// A report without what differs from run to run.
fn settled(mut report: Value) -> Value {
    for result in report["results"].as_array_mut().unwrap() {
        ["cpu_ms", "wall_ms", "memory_kib"]
            .iter()
            .for_each(|figure| result[figure] = json!(null));
    }
    report
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(3190), failure_persistence: None, ..Config::default() })]

    #[test]
    fn merged_shards_equal_a_whole_run(problems in prop::collection::vec(prop::collection::vec(0..3_u8, 1..6), 1..5), shards in 1..5_usize) {
        let project = Project::new();
        project.script("s/accepted/a", "cat").script("s/wrong_answer/b", "tr 2 0");
        for (problem, cases) in problems.iter().enumerate() {
            project.file(&format!("p/{problem}/casecheck.toml"), "solution = '../../s'");
            for (case, value) in cases.iter().enumerate() {
                project.case(&format!("p/{problem}/{}", case * 4), value.to_string(), value.max(&u8::from(case == 4)).to_string());
            }
        }
        let files: Vec<_> = (1..=shards).rev().map(|shard| format!("{shard}.json")).collect();
        (1..=shards).for_each(|shard| _ = project.run(&format!("p --shard {shard}/{shards} --json {shard}.json")));
        let (whole, merged) = (project.judge("p"), project.judge(&format!("merge {}", files.join(" "))));
        prop_assert_eq!(whole.code, merged.code);
        prop_assert_eq!(settled(whole.json()), settled(merged.json()));
    }
}

#[test]
fn a_flag_that_repeats_a_default_makes_no_other_job() {
    let project = Project::new();
    project.case("t/1", "1", "1").case("t/2", "2", "2");
    project.run("t -c cat --shard 1/2 --json 1.json").exits(0);
    project
        .run("t -c cat --shard 2/2 --json 2.json -t 5 -m 1G")
        .exits(0);
    project.run("merge 1.json 2.json").exits(0);
}

#[test]
fn shards_of_jobs_that_differ_anywhere_in_a_file_are_refused() {
    let project = Project::new();
    let large = |last: &str| "0".repeat(2 << 20) + last;
    project
        .case("t/1", large("1"), "")
        .case("t/2", "", "")
        .script("c.sh", "true");
    let merged = |between: &dyn Fn()| {
        let job = "t -c './c.sh|cat 2>>log'";
        project
            .run(&format!("{job} --shard 1/2 --json 1.json"))
            .exits(0);
        between();
        project
            .run(&format!("{job} --shard 2/2 --json 2.json"))
            .exits(0);
        project.run("merge 1.json 2.json")
    };
    merged(&|| _ = project.file("log", "written")).exits(0);
    merged(&|| _ = project.script("c.sh", "true # edited")).exits(2);
    merged(&|| _ = project.file("t/1.in", large("2"))).exits(2);
}

#[cfg(unix)]
#[test]
fn the_report_of_an_earlier_run_does_not_outlive_one_that_is_killed() {
    let project = Project::new();
    project.case("t/1", "print 1", "1");
    let line = "t -s FIXTURE -t 60 --shard 1/1 --json 1.json";
    project.run(line).exits(0);
    project.run("merge 1.json").exits(0);
    let earlier = project.read("1.json");
    let mut child = project
        .case("t/1", "sleep", "1")
        .command(line)
        .spawn()
        .unwrap();
    crate::harness::eventually("the start", || project.read("1.json") != earlier);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_ne!(project.run("merge 1.json").code, Some(0));
}

#[test]
fn shards_of_a_package_that_were_built_with_other_flags_do_not_merge() {
    require!("gcc");
    let project = Project::new();
    project
        .file("p/problem.yaml", "limits: {time_limit: 2}")
        .case("p/data/secret/1", "", "1")
        .case("p/data/secret/2", "", "2")
        .file(
            "a.c",
            "#include <stdio.h>\nint main() { printf(\"%d\", V); }",
        );
    for number in [1, 2] {
        project.file(
            "p/casecheck.toml",
            format!("language.c.flags = '-DV={number}'"),
        );
        project
            .run(&format!("p a.c --shard {number}/2 --json {number}.json"))
            .exits(0);
    }
    project.run("merge 1.json 2.json").exits(2);
}

#[test]
fn a_baseline_excuses_only_the_same_failure_on_the_same_content() {
    let project = Project::new();
    project
        .case("t/1", "1\n", "1\n")
        .script("a", "echo 0")
        .script("b", "cat");
    project.run("t -s a -s b --json old.json").exits(1);
    let again = || project.run("t -s a --baseline old.json");
    again().exits(0).says("solutions no longer judged");
    project
        .remove("t/1.in")
        .remove("t/1.out")
        .case("t/renamed", "1\r\n", "1\r\n");
    again().exits(0);
    project.script("a", "exit 1");
    again().exits(1);
    project.script("a", "echo 0").case("t/1", "7\n", "7\n");
    again().exits(1);
}

#[test]
fn a_baseline_excuses_no_compile_error_and_no_lower_score() {
    require!("python3");
    let project = Project::new();
    project
        .file(
            "p/problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}",
        )
        .case("p/data/secret/1", "", "")
        .script(
            "p/output_validator/run",
            "cat > $3/score_multiplier.txt; exit 42",
        );
    for (before, now, code) in [
        ("(", "((", 1),
        ("print(0.9)", "print(0.1)", 1),
        ("print(0.5)", "print(0.6)", 0),
        ("print(0.5)", "print(0.5)", 0),
    ] {
        project
            .file("a.py", before)
            .run("p a.py --json old.json")
            .exits(1);
        project
            .file("a.py", now)
            .run("p a.py --baseline old.json")
            .exits(code);
    }
}

#[test]
fn a_case_that_takes_far_more_memory_is_pointed_out_and_passes() {
    require!("python3");
    let project = Project::new();
    project.case("t/1", "1\n", "").case("t/2", "100\n", "");
    project
        .file("a.py", "input()")
        .run("t a.py --json old.json")
        .exits(0);
    project.file("a.py", "a = b'x' * (int(input()) << 20)");
    let report = project
        .judge("t a.py --baseline old.json")
        .exits(0)
        .says("more memory")
        .json();
    let grown = report["baseline"]["grown"].as_array().unwrap().iter();
    let larger: Vec<_> = grown
        .filter(|growth| growth["resource"] == "memory_kib")
        .collect();
    assert!(matches!(larger[..], [only] if only["case"] == "t/2"));
}

#[test]
fn the_baseline_of_merge_replaces_those_of_the_shards() {
    let project = Project::new();
    project.tree("t/1 t/2").script("a", "cat");
    project.run("t a --json good.json").exits(0);
    project.file("t/2.out", "y\n");
    project.run("t a --json bad.json").exits(1);
    for shard in [1, 2] {
        let line = format!("t a --baseline bad.json --shard {shard}/2 --json {shard}.json");
        project.run(&line).exits(0);
    }
    project.run("merge 1.json 2.json").exits(0);
    project
        .run("merge 1.json 2.json --baseline good.json")
        .exits(1);
}

#[test]
fn a_baseline_does_not_excuse_a_verdict_that_was_permitted_then() {
    let project = crate::packages::kattis("problem_format_version: 2025-09");
    project.run("p --json old.json").exits(0);
    let rule = "wrong_answer/b: {secret: {permitted: [AC]}}";
    project.file("p/submissions/submissions.yaml", rule);
    project
        .run("p --baseline old.json --json new.json")
        .exits(1);
    project.run("p --baseline new.json").exits(0);
}

#[test]
fn a_failure_in_one_problem_excuses_none_in_another() {
    let project = Project::new();
    project.tree("easy/1 hard/1").case("easy/2", "7", "8");
    for folder in ["easy", "hard"] {
        project.file(&format!("{folder}/casecheck.toml"), "command = 'cat'");
    }
    project.run("--json old.json").exits(1);
    project
        .case("easy/3", "7", "8")
        .run("--baseline old.json")
        .exits(0);
    project
        .case("hard/2", "7", "8")
        .run("--baseline old.json")
        .exits(1);
}
