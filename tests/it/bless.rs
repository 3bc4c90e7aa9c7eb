//! `--bless`.

use crate::harness::{GAME, Project, fixture};

#[test]
fn snake_writes_the_answers_to_games_whatever_solution_is_named() {
    let project = Project::new();
    project
        .file("1.in", GAME)
        .case("2", GAME, "7")
        .case("3", GAME, "6 ");
    let run = project
        .judge("--bless -c 'echo 7'")
        .exits(1)
        .verdicts("AC WA")
        .says("wrote: 1.out");
    assert_eq!(run.json()["blessed"], serde_json::json!(["1.out"]));
    project.judge("--bless=all").exits(0).verdicts("AC AC");
    assert_eq!(
        ["1.out", "2.out", "3.out"].map(|name| project.read(name)),
        ["6\n", "6\n", "6 "]
    );
}

#[test]
fn one_solution_writes_other_answers_but_never_from_a_failed_run() {
    let project = Project::new();
    project
        .file("1.in", "print 1")
        .file("2.in", "print 2\nexit 1")
        .file("3.in", "print 3\nspin");
    project
        .run("--bless -s FIXTURE -c cat")
        .exits(2)
        .says("exactly one solution");
    project
        .judge("--bless -s FIXTURE -t 0.2")
        .exits(1)
        .verdicts("BAD TLE")
        .says("the run got RE")
        .says("the run got TLE");
    assert_eq!(project.read("1.out"), "1\n");
    assert!(!project.path("2.out").exists() && !project.path("3.out").exists());
}

#[test]
fn the_reference_outranks_the_solution() {
    let project = Project::new();
    project
        .file("in/1.txt", "")
        .script("reference", "echo right");
    project
        .run("--bless --reference reference -c 'echo wrong'")
        .exits(0)
        .says("1 answer written")
        .says("1 answer written");
    assert_eq!(project.read("out/1.txt"), "right\n");
}

#[test]
fn refuses_what_would_do_harm() {
    let project = Project::new();
    let program = std::fs::read(fixture()).unwrap();
    project
        .case("a", GAME, &program)
        .judge("--bless=all")
        .exits(1)
        .verdicts("BAD")
        .says("a.out is a compiled program");
    assert!(std::fs::read(project.path("a.out")).unwrap() == program);
    project.run("--bless --watch").exits(2);
    project
        .run("--bless --interactor FIXTURE -c cat")
        .exits(2)
        .says("interactor");
}

#[test]
fn a_source_that_does_not_compile_says_why_it_wrote_no_answer() {
    require!("gcc");
    let project = Project::new();
    project
        .file("t/1.in", "1")
        .file("a.c", "int main() { return nowhere; }");
    project
        .run("t a.c --bless")
        .exits(1)
        .says("the run got CE (a.c:1:");
}

#[test]
fn snake_writes_no_answer_to_an_input_that_only_resembles_a_game() {
    let project = Project::new();
    project.script("multiply", "read a; read b; read c; echo $((a * b * c))");
    project
        .file("t/1.in", "5\n0\n0\n")
        .file("t/2.in", "2\n3\n4\n");
    project.run("t --bless").exits(2).says("whose answers");
    for paths in ["t", "t/1.in", "t games"] {
        project.file("games/1.in", GAME);
        project.run(&format!("{paths} multiply --bless"));
        assert_eq!(project.read("t/1.out"), "0\n");
        project.remove("t/1.out");
    }
    assert_eq!(project.read("games/1.out"), "6\n");
}

#[test]
fn an_answer_is_not_replaced_by_one_that_is_plainly_bad() {
    let project = Project::new();
    project
        .case("t/1", "1", "1")
        .script("check", "grep -q 1 $2");
    project.script("s/wrong_answer/a", "echo 7");
    project
        .run("t --bless=all -s s")
        .exits(2)
        .says("meant to fail");
    project
        .run("t --bless=all -c true")
        .exits(1)
        .says("nothing is printed for any case");
    let run = project.run("t --bless=all -c 'echo 7' --checker check --protocol testlib");
    run.exits(1).says("the checker rejects");
    assert_eq!(project.read("t/1.out"), "1");
}

#[test]
fn an_empty_answer_is_written_only_by_a_program_that_prints_for_some_case() {
    let project = Project::new();
    project
        .file("t/1.in", "\n")
        .script("mute", "true")
        .script("copy", "cat");
    project
        .run("t --bless --reference mute")
        .exits(1)
        .notes("answer-not-written");
    assert!(!project.path("t/1.out").exists());
    project
        .file("t/2.in", "x\n")
        .run("t --bless --reference copy")
        .exits(0);
    assert_eq!(
        [project.read("t/1.out"), project.read("t/2.out")],
        ["\n", "x\n"]
    );
    project
        .case("t/1", "\n", "old\n")
        .run("t --bless=all --reference copy")
        .says("the new one is empty");
}
