//! `casecheck list`.

use serde_json::json;

use crate::harness::Project;

#[test]
fn it_shows_what_a_run_would_judge_and_runs_nothing() {
    require!("python3");
    let project = Project::new();
    project
        .tree("B.py gen.py A1 A2 B1")
        .file("README.md", "")
        .file("casecheck.toml", "[defaults]\ntime-limit = 2");
    project.file("A.py", format!("open({:?}, 'w')", project.path("ran")));
    let run = project.judge("list A.py --skip A2 -e 1e-6").exits(0);
    let problem = json!({
        "name": ".", "settings": ["the defaults in casecheck.toml"], "time_limit_ms": 2000.0, "memory_limit_kib": 1 << 20,
        "judged_by": "comparing lines, absolute tolerance 1e-6, relative tolerance 1e-6",
        "solutions": [{"name": "A.py", "rule": "named-after"}], "helpers": [],
        "cases": [{"name": "A1", "input": "A1.in", "answer": "A1.out"}],
    });
    assert_eq!(run.json()["problems"], json!([problem]));
    assert_eq!(
        run.column("bystanders", "path"),
        "B1.in B.py gen.py README.md A2.in"
    );
    run.says("B1.in: a case of B.py");
    assert!(!project.path("ran").exists());
}

#[test]
fn it_shows_what_a_run_would_leave_out() {
    require!("python3");
    let project = Project::new();
    project.tree("a/main.py a/1 b/main.py");
    project.run("list").exits(0).says("b/main.py has no cases");
    project
        .judge("list --strict")
        .exits(2)
        .omits("no-cases:b/main.py");
}

#[test]
fn it_names_the_folders_that_are_skipped_and_calls_no_file_of_a_package_ordinary() {
    let project = Project::new();
    project.tree("data/secret/1").file("node_modules/a.js", "");
    project.file("problem.yaml", "").file(".timelimit", "1");
    project
        .run("list -c cat")
        .says(".timelimit: another file of the package")
        .says("node_modules: a folder that is not searched");
}
