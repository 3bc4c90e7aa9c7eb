//! What a failing run leaves on a screen of 80 columns and 30 lines.

use crate::harness::{Project, Run, example};

/// Returns the last screen, after checking that no line of the run is too wide.
fn screen(project: &Project, line: &str) -> String {
    let run = Run::of(project.command(line).env("COLUMNS", "80")).exits(1);
    let lines: Vec<_> = run.stdout.lines().collect();
    for line in &lines {
        assert!(line.chars().count() <= 80, "`{line}` in:\n{}", run.stdout);
    }
    lines[lines.len().saturating_sub(29)..].join("\n")
}

#[track_caller]
fn assert_shows(screen: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(screen.contains(phrase), "no `{phrase}` in:\n{screen}");
    }
}

#[test]
fn the_last_screen_has_the_smallest_failure_its_explanation_and_the_totals() {
    require!("python3");
    let project = Project::snake();
    project.file("a.py", example("wrong_answer/apple_stays.py"));
    let screen = screen(&project, "cases a.py");
    assert_shows(
        &screen,
        &[
            "44 in cases/counterexamples, 2 in cases/edge, 3 in cases/posted",
            "WA  cases/counterexamples/apple-stays ",
            "│ 5 D",
            "1 │+6",
            "It should end in second 7",
            "hint  a.py behaves like",
            "79 passed, 49 failed",
        ],
    );
    let (_, closing) = screen.split_once("-v lists them all").unwrap();
    assert!(!closing.contains("more line"), "{screen}");
    let listed = project.run("cases a.py -v").stdout;
    assert_eq!(
        listed.matches("  line 1: expected").count()
            - listed.matches("     line 1: expected").count(),
        48
    );
}

#[test]
fn a_long_diff_and_long_errors_give_way_and_the_difference_stays_in_view() {
    require!("python3");
    let project = Project::new();
    let row = |last: u32| format!("{}{last}\n", "123456 ".repeat(12));
    project
        .case("cases/1", "1\n".repeat(12), row(777).repeat(40))
        .file(
            "a.py",
            format!(
                "import sys\nprint({:?} * 40)\nprint('some debug text\\n' * 50, file=sys.stderr)",
                row(888)
            ),
        );
    assert_shows(
        &screen(&project, "cases a.py"),
        &["WA  cases/1", "123456 777", "123456 888", "debug text"],
    );
}

#[test]
fn the_wrong_output_is_red_and_the_answer_green() {
    require!("python3");
    Project::new()
        .case("cases/1", "wrong\n", "right\n")
        .tree("a.py")
        .run("cases a.py --color always")
        .says("\x1b[32mright")
        .says("\x1b[31mwrong");
}

#[test]
fn a_crash_shows_its_error_line() {
    require!("node", "python3");
    let project = Project::new();
    project.tree("cases/1");
    project.file(
        "a.js",
        "const deep = (n) => (n ? deep(n - 1) : null.x);\ndeep(20);\n",
    );
    assert_shows(
        &screen(&project, "cases a.js"),
        &["exit code 1: TypeError: Cannot read", "│ TypeError"],
    );
    project
        .file("a.py", "[][0]")
        .run("cases a.py -q")
        .says("cases/1  exit code 1: IndexError");
}

#[test]
fn a_source_that_does_not_compile_has_its_reason_among_many_failures() {
    require!("gcc", "python3");
    Project::snake()
        .file("all/a.c", "int main() { return missing; }")
        .file("all/b.py", "print(0)")
        .run("cases -s all -q")
        .says("all/a.c  1:21: error: ");
}

#[test]
fn other_text_is_quoted_whole_and_suspected_only_where_it_is_plain() {
    require!("python3");
    let project = Project::new();
    project.case("cases/1", "x\n", "9\n");
    let run = |source: &str| project.file("a.py", source).run("cases a.py").exits(1);
    run("print('time:', 9)")
        .says("expected `9`, got `time: 9`")
        .says("among other text");
    run("print(1, 2)\nprint(9)").says("among other text");
    run("print(*range(200))").never_says("other text");
    run("for i in range(200): print(i)").never_says("other text");
}

#[test]
fn blessing_alone_closes_with_what_it_wrote() {
    Project::new()
        .file("cases/1.in", crate::harness::GAME)
        .run("cases --bless")
        .exits(0)
        .says(" --bless: 1 answer written")
        .never_says("no solution");
}

#[test]
fn the_closing_failure_is_shown_once_and_says_only_what_is_so() {
    let project = Project::new();
    project
        .case("t/large", "1 2 3\n", "1 2\n3 4\n")
        .case("t/small", "1\n", "1 2\n3 4\n");
    let run = project
        .run("t -c 'printf \"1\\n2\\n9\\n9\"'")
        .says("expected 3")
        .never_says("the spacing differs");
    assert_eq!(run.text().matches("WA  t/small").count(), 1);
    run.never_says("if several answers are right");
    project
        .run("t -c 'printf \"2 1\\n4 3\"'")
        .says("if several answers are right");
    project.case("u/1", "", "1.0\n");
    project
        .run("u -c 'echo 1.0001'")
        .says("the numbers are close");
    project
        .run("u -c 'echo 1.0001' --tolerance 1e-6")
        .never_says("the numbers are close");
}

#[test]
fn a_wrong_submission_that_only_crashes_shows_its_crash() {
    Project::new()
        .file("p/problem.yaml", "limits: {time_limit: 5}")
        .case("p/data/secret/1", "1\n", "1\n")
        .script("p/submissions/wrong_answer/a", "echo broken >&2; exit 3")
        .run("p --allow no-expectation")
        .exits(1)
        .says("broken");
}

#[test]
fn the_checker_in_the_help_works() {
    require!("python3");
    let project = Project::new();
    let help = project.run("run --help").text();
    let example = help.lines().skip_while(|line| line.trim() != "import sys");
    project
        .file(
            "check.py",
            Vec::from_iter(example.map(|line| &line[2..])).join("\n"),
        )
        .case("t/1", "10\n", "5 5\n");
    project
        .judge("t --checker check.py -c 'echo 3 7' -c 'echo 3 8' -c 'echo x'")
        .verdicts("AC WA WA");
}

#[test]
fn an_extra_or_a_missing_last_line_is_the_only_one_that_is_marked() {
    let project = Project::new();
    project.case("t/1", "", "1\n2\n3\n4\n5\n");
    for (last, row) in [(6, "6 │+6"), (4, "5 │-5")] {
        let text = project.run(&format!("t -c 'seq {last}'")).exits(1).text();
        let is_marked = |line: &&str| line.contains("│+") || line.contains("│-");
        assert_eq!(
            Vec::from_iter(text.lines().filter(is_marked).map(str::trim)),
            [row]
        );
    }
}
