//! `--score`, under which outputs are better or worse.

use crate::harness::Project;

/// The score is the number that is printed. Like AtCoder's, the checker takes two arguments.
fn contest(objective: &str) -> Project {
    let project = Project::new();
    let checker = "[ $# = 2 ] || { echo 'Usage: vis <input> <output>' >&2; exit; }\n\
        grep -q '^[0-9]' $2 && echo \"Score = $(cat $2)\" || { echo 'no number'; echo 'Score = 0'; }";
    project
        .file(
            "casecheck.toml",
            format!("score = '{objective}'\nchecker = 'vis'"),
        )
        .script("vis", checker);
    for number in [10, 20, 40] {
        project.file(&format!("in/{number}.txt"), format!("{number}\n"));
    }
    project
}

#[test]
fn each_output_gets_a_score_and_a_rejected_one_fails() {
    let project = contest("min");
    let run = project.judge("-c cat").exits(0).says("score 70");
    assert_eq!(run.column("results", "score"), "10.0 20.0 40.0");
    project
        .judge("-c 'tr 2 x'")
        .verdicts("AC WA AC")
        .exits(1)
        .says("no number");
    project.judge("-c 'echo 0'").exits(0);
    project
        .judge("-c 'printf \"1\\nWA on turn 3\\n4 turns\"'")
        .verdicts("WA WA WA");
    project.run("validate --problem none").exits(0);
    project
        .script("vis", "echo fine")
        .judge("-c cat")
        .verdicts("JE JE JE");
    project
        .script("vis", "echo points 2.5 >&2; exit 7")
        .run("-c cat")
        .exits(0)
        .says("score 7.5");
    project
        .remove("casecheck.toml")
        .run("in -c cat --score max")
        .exits(2)
        .says("--checker");
}

#[test]
fn solutions_are_ranked_case_by_case() {
    let run = contest("max")
        .run("-c cat -c 'echo 20' --html page.html")
        .exits(0);
    let text = run.text().split_whitespace().collect::<Vec<_>>().join(" ");
    for line in [
        "cat 70 83.33% 2 of 3",
        "cat gained most in/40.txt (+100.00%)",
        "cat lost most in/10.txt (-50.00%)",
    ] {
        assert!(text.replace(':', "").contains(line), "{line} in {text}");
    }
}

#[test]
fn a_total_that_is_worse_than_the_baselines_fails_in_one_run_and_in_shards() {
    for (objective, body, code) in [
        ("max", "tr 4 3", 1),
        ("min", "tr 4 3", 0),
        ("max", "tr 14 33", 0),
        ("min", "tr 4 5", 1),
    ] {
        let project = contest(objective);
        project
            .script("a", "cat")
            .run("-s a --json old.json")
            .exits(0);
        project
            .script("a", body)
            .script("b", body)
            .file("in/99.txt", "99\n");
        project.run("-s a --baseline old.json").exits(code);
        project.run("-s b --baseline old.json").exits(code);
        for shard in [1, 2] {
            project
                .run(&format!(
                    "-s a --baseline old.json --shard {shard}/2 --json {shard}.json"
                ))
                .exits(0);
        }
        project.run("merge 1.json 2.json").exits(code);
    }
}

#[test]
fn neither_copies_of_a_case_nor_new_cases_hide_a_worse_total() {
    let project = contest("max");
    project
        .script("a", "cat")
        .run("-s a --json old.json")
        .exits(0);
    project
        .script("a", "tr 14 22")
        .file("in/1.txt", "10\n")
        .file("in/2.txt", "10\n");
    project.run("-s a --baseline old.json").exits(1);
    project
        .file("other/in/1.txt", "5\n")
        .run("other -s a --baseline old.json")
        .exits(1)
        .says("none of its cases");
}

#[test]
fn each_of_several_sets_of_inputs_is_judged() {
    contest("max")
        .file("in2/1.txt", "x\n")
        .file("inB/1.txt", "5\n")
        .file("inc/1.txt", "x\n")
        .judge("-c cat --allow unpaired-file")
        .verdicts("AC AC AC WA AC");
}

#[test]
fn every_input_in_a_set_is_scored_or_named() {
    let project = Project::new();
    project
        .file("in/1.txt", "1\n")
        .file("in_large/1.txt", "5\n")
        .file("inputs-x/1.txt", "7\n")
        .file("in/big", "9\n")
        .script("score", "echo Score = $(cat \"$2\")");
    project
        .judge(". -c cat --score max --checker score")
        .exits(2)
        .verdicts("AC AC AC")
        .omits("unpaired-file:in/big");
}

#[test]
fn the_baseline_of_merge_replaces_every_score_of_the_shards() {
    let project = contest("max");
    project.script("a", "tr 4 1");
    project.run("-s a --json low.json").exits(0);
    project.script("a", "tr 2 3");
    project
        .run("-s a --filter '*20*' --json high.json")
        .exits(0);
    project.script("a", "cat");
    for shard in [1, 2] {
        let line = format!("-s a --baseline low.json --shard {shard}/2 --json {shard}.json");
        project.run(&line).exits(0);
    }
    project.run("-s a --baseline high.json").exits(1);
    project
        .run("merge 1.json 2.json --baseline high.json")
        .exits(1);
}
