//! What a passing run did not use, and must name.

use crate::harness::{GAME, Project};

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
        .file("built/CACHEDIR.TAG", "")
        .file("lib/Makefile.in", "");
    project
        .run("-s FIXTURE")
        .exits(0)
        .says("name it to judge it: extra, problems/B/tests\n");
    project.run("tests -s FIXTURE").exits(0).never_says("extra");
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
        "출력4.txt",
    ] {
        project()
            .file(&format!("tests/{name}"), "2\n")
            .file("tests/answer.py", "")
            .file("tests/beans.txt", "")
            .run("-s FIXTURE")
            .exits(0)
            .says(&format!("X.out: tests/{name}\n"));
    }
}

#[test]
fn a_solution_that_nearer_settings_hide_from_every_case_is_named() {
    let project = project();
    project
        .file("casecheck.toml", "command = 'exit 1'")
        .file("tests/casecheck.toml", "command = 'echo 1'");
    let note = "casecheck.toml names a solution that is not judged";
    project.run("").exits(0).says(note);
    project.run("tests").exits(0).never_says(note);
    project.run("-s FIXTURE").exits(0).never_says(note);
    project
        .case("own", "", "")
        .run("")
        .exits(1)
        .never_says(note);
}

#[test]
fn the_built_in_solver_names_a_source_that_lies_among_its_cases() {
    let project = Project::new();
    project.case("mine/1", GAME, "6\n").file("mine/a.py", "");
    project
        .run("mine")
        .exits(0)
        .says("name it to judge it: mine/a.py");
}

#[test]
fn a_flag_for_comparing_is_named_where_a_checker_decides() {
    let project = project();
    project.script("check", "cmp -s $2 $3");
    for flag in ["--compare exact", "-e 0.1", "--ignore-case"] {
        project
            .run(&format!("-s FIXTURE --checker check {flag}"))
            .exits(0)
            .says("the checker or the interactor decides");
    }
}

#[test]
fn a_language_whose_commands_never_read_the_source_is_named() {
    let project = project();
    project.file("a.x", "echo 1");
    let note = "`run` in [language.x] names neither";
    let table = |run| format!("[language.x]\nextensions = ['x']\nrun = '{run}'");
    project.file("casecheck.toml", table("echo 1"));
    project.run("a.x").exits(0).says(note);
    project.file("casecheck.toml", table("sh {source}"));
    project.run("a.x").exits(0).never_says(note);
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
