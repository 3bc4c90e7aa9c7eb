//! `casecheck stress`, and diagnoses.

use crate::harness::{GAME, Project, Run, example, shown_input};

#[test]
fn finds_shrinks_names_and_saves_the_same_game_at_any_jobs() {
    require!("g++");
    let project = Project::new();
    project.file("a.cpp", example("wrong_answer/tail_moves_first.cpp"));
    let run = project
        .run("stress a.cpp --seed 5 -j 1")
        .exits(1)
        .says("moving the tail before")
        .says("casecheck stress --save cases/found a.cpp --seed 5");
    let game = shown_input(&run);
    assert_eq!(game.lines().count(), 9);
    project
        .file("found/stress-1.in", GAME)
        .run("stress a.cpp --seed 5 -j 5 --save found")
        .exits(1)
        .says("found/stress-2.in");
    assert_eq!(
        [
            "found/stress-1.in",
            "found/stress-2.in",
            "found/stress-2.out"
        ]
        .map(|name| project.read(name)),
        [GAME, &game, "4\n"]
    );
}

#[test]
fn a_right_solution_survives() {
    require!("gcc");
    Project::new()
        .file("a.c", example("accepted/array.c"))
        .run("stress a.c --runs 500")
        .exits(0)
        .says("seed")
        .says("500 inputs");
}

#[test]
fn shrinks_a_known_failure_a_crash_and_a_time_out() {
    require!("python3");
    let project = Project::snake();
    project
        .file("a.py", example("wrong_answer/apple_stays.py"))
        .file("b.py", example("run_time_error/reads_past_turns.py"));
    let run = project
        .run("stress a.py --from cases/posted/long-walk-on-35")
        .exits(1)
        .says("leaves eaten apples");
    assert!(shown_input(&run).lines().count() <= 12, "{}", run.text());
    project
        .run("stress a.py --from cases/samples/1.in")
        .exits(0)
        .says("passes");
    assert_eq!(
        shown_input(
            &project
                .run("stress b.py --seed 1")
                .says("RE")
                .says("crashes when it outlives the last turn")
        )
        .lines()
        .count(),
        4
    );
    assert_eq!(
        shown_input(
            &project
                .run("stress -c 'while :; do :; done' -t 0.05 --seed 1")
                .exits(1)
                .says("TLE")
        ),
        "2\n0\n1\n1 D\n"
    );
}

#[test]
fn a_failure_that_does_not_repeat_is_unstable() {
    let project = Project::new();
    let line = format!(
        "if mkdir once 2>/dev/null; then echo 0; else '{}' solve; fi",
        crate::harness::CASECHECK
    );
    Run::of(project.command("stress -j 1 -c").arg(line))
        .exits(1)
        .says("unstable")
        .says("--sanitize");
}

/// The sum of a list, and a solution that leaves out any 7.
fn summing() -> Project {
    let project = Project::new();
    project.file("gen.py", "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(3, 30)\nprint(n)\nprint(*random.choices(range(20), k=n))");
    project.file(
        "valid.py",
        "n = int(input())\nassert 0 < n == len(input().split())",
    );
    project.file("right.py", "input()\nprint(sum(map(int, input().split())))");
    project.file(
        "wrong.py",
        "input()\nprint(sum(int(word) for word in input().split() if word != '7'))",
    );
    project
}

#[test]
fn any_problem_shrinks_through_its_validator() {
    require!("python3");
    let project = summing();
    let line = "stress wrong.py --generator gen.py --reference right.py --seed 1";
    assert_eq!(
        shown_input(
            &project
                .run(&format!("{line} --validator valid.py"))
                .exits(1)
        ),
        "1\n7\n"
    );
    let sizes = ["3", "40"]
        .map(|runs| shown_input(&project.run(&format!("{line} --runs {runs}")).exits(1)).len());
    assert!(sizes[1] < sizes[0], "{sizes:?}");
    project
        .script("lenient", "exit 0")
        .run(&format!(
            "{line} --runs 9 --checker lenient --protocol testlib"
        ))
        .exits(0);
    project
        .run(&format!("{line} --runs 9 --checker lenient"))
        .exits(2)
        .says("accepts junk");
}

#[test]
fn a_failing_generator_or_reference_is_not_the_solutions_fault() {
    require!("python3");
    let project = summing();
    project
        .script("crash", "exit 4")
        .script("junk", "echo 2; echo 1");
    project
        .run("stress wrong.py --generator crash --reference right.py")
        .exits(2)
        .says("the generator crash failed");
    project
        .run("stress wrong.py --generator gen.py --reference crash")
        .exits(2)
        .says("the reference got RE");
    project
        .run("stress wrong.py --generator junk --reference right.py --validator valid.py")
        .exits(2)
        .says("is invalid");

    project
        .run("stress wrong.py --generator gen.py --runs 40 --allow unclear-owner")
        .exits(0)
        .says("no output was checked");
    project
        .remove("gen.py")
        .run("stress wrong.py --reference right.py")
        .exits(2)
        .says("--generator");
}

#[test]
fn a_diagnosis_names_one_mistake_or_none() {
    require!("python3");
    let project = Project::snake();
    let right = example("accepted/snake.py");
    let mistakes = |cases: &str, source: String| {
        project
            .file("a.py", source)
            .judge(&format!("{cases} a.py"))
            .exits(1)
            .column("diagnoses", "mistake")
    };
    assert_eq!(
        mistakes("cases", example("wrong_answer/apple_stays.py")),
        "apple-stays"
    );
    // This one case fits several mistakes, so further games must tell them apart.
    assert_eq!(
        mistakes(
            "cases/posted/tail-on-a-square.in",
            right.replace("head in body", "head in list(body)[:-1]")
        ),
        "tail-moves-first"
    );
    assert_eq!(
        mistakes(
            "cases/samples",
            right.replace("return second", "return second - 1")
        ),
        "fatal-second-uncounted"
    );
    assert_eq!(mistakes("cases/samples/1.in", "print(8)".into()), "");
    assert_eq!(
        mistakes("cases/samples/1.in", "raise ValueError".into()),
        ""
    );
    assert_eq!(
        mistakes(
            "cases",
            right.replace("return second", "return second + (size == 10)")
        ),
        ""
    );
}

#[test]
fn the_built_in_generator_is_not_blamed_for_what_a_validator_refuses() {
    let project = Project::new();
    project.script("small", "read n; [ $n -le 3 ]");
    project
        .run("stress -c 'echo 0' --problem snake --validator small --seed 1 --runs 5")
        .exits(1);
}

#[test]
fn no_game_is_offered_beside_the_cases_of_another_problem() {
    let refuses = |project: &Project, line: &str| {
        let run = project.run(line).exits(2);
        run.says("describe the input with --input-format")
            .never_says("seed");
    };
    for (solution, case) in [
        ("wrong", "1"),
        ("wrong", "test/1"),
        ("tree/wrong", "tree/samples/1"),
    ] {
        let project = Project::new();
        project
            .script(solution, "echo 0")
            .case(case, "3\n1 2\n2 3\n", "2");
        refuses(&project, &format!("stress {solution}"));
        project
            .run(&format!("stress {solution} --problem snake"))
            .exits(1);
    }
    let project = Project::snake();
    project
        .script("tree/wrong", "echo 0")
        .script("src/wrong", "echo 0");
    project.case("tree/1", "3\n1 2\n2 3\n", "2");
    refuses(&project, "stress tree/wrong");
    refuses(&project, "stress src/wrong --save tree");
    project
        .run("stress src/wrong --allow outside-tests")
        .exits(1);
}
