//! Solutions that are filed under the verdict that they must get.

use crate::harness::Project;

fn project() -> Project {
    let project = Project::new();
    project
        .case("t/1", "1", "1")
        .case("t/2", "2", "2")
        .script("s/accepted/a", "cat")
        .script("s/wrong_answer/b", "echo 1");
    project
}

#[test]
fn each_folder_demands_its_verdict() {
    let project = project();
    project
        .script("s/run_time_error/c", "exit 1")
        .script("s/time_limit_exceeded/d", "sleep 50")
        .script("s/rejected/e", "exit 1");
    let run = project
        .judge("t -s s -t 0.1 --fail-fast")
        .exits(0)
        .says("ok, as wrong_answer")
        .never_says("- expected");
    assert!(!run.column("results", "expected").contains("false"));
    project
        .script("s/wrong_answer/f", "exit 1")
        .run("t -s s/wrong_answer")
        .exits(1)
        .says("RE");
    // Named alone, a file is simply a solution.
    project.run("t -s s/wrong_answer/b").exits(1);
}

#[test]
fn a_wrong_solution_that_passes_fails_the_run_unless_cases_were_left_out() {
    let project = project();
    project.run("t -s s --filter 1").exits(0).notes("unsettled");
    project
        .run("t -s s --shard 1/2")
        .exits(0)
        .notes("unsettled");
    project
        .remove("t/2.in")
        .remove("t/2.out")
        .run("t -s s")
        .exits(1)
        .says("some case must get WA, and none does");
}

#[test]
fn no_folder_excuses_a_compile_error_or_a_bad_case() {
    require!("python3");
    let project = project();
    project
        .file("s/rejected/c.py", "print(")
        .judge("t -s s/rejected")
        .exits(1)
        .verdicts("CE CE");
    project
        .file("t/3.in", "")
        .judge("t -s s/wrong_answer")
        .exits(1)
        .verdicts("AC WA BAD");
}

#[test]
fn a_folder_that_is_almost_a_verdicts_is_named() {
    for folder in ["wrong-answer", "WA", "Time_Limit_Exceeded"] {
        let project = Project::new();
        project.tree("t/1").script(&format!("s/{folder}/a"), "cat");
        project.script(&format!("s/{folder}/b"), "cat");
        let run = project.judge("t -s s").exits(2);
        run.omits(&format!("no-expectation:s/{folder}"));
    }
}
