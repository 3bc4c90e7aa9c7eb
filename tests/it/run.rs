//! The main job with the built-in solver, and `init` and `solve`.

use crate::harness::{GAME, Project, Run};

#[test]
fn the_bundled_corpus_passes_and_a_spoilt_answer_does_not() {
    let project = Project::snake();
    project
        .run("")
        .exits(0)
        .says("builtin: 1")
        .says(" 0 failed")
        .never_shows("cases/samples");
    project.file("cases/samples/2.out", "22\n");
    project
        .run("")
        .exits(1)
        .says("WA  cases/samples/2")
        .says("1 │-22")
        .says("1 │+21")
        .says("1 failed (1 WA)");
}

#[test]
fn init_never_overwrites_or_mispairs() {
    let project = Project::new();
    project
        .file("cases/samples/1.in", GAME)
        .run("init")
        .exits(0)
        .notes("kept-cases");
    assert_eq!(project.read("cases/samples/1.in"), GAME);
    assert!(!project.path("cases/samples/1.out").exists());
    project.run("init").exits(0).says("wrote 0 files");
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let project = Project::new();
    project.case("1", GAME, "7\n");
    let is_coloured = |line, variables: &[&str]| {
        Run::of(
            project
                .command(line)
                .envs(variables.iter().map(|name| (name, "1"))),
        )
        .exits(1)
        .text()
        .contains('\x1b')
    };
    assert!(!is_coloured("", &[]) && !is_coloured("--color never", &["CLICOLOR_FORCE"]));
    assert!(is_coloured("", &["CLICOLOR_FORCE"]) && is_coloured("--color always", &["NO_COLOR"]));
    assert!(!is_coloured("", &["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_order_is_natural_at_any_number_of_jobs() {
    let project = Project::new();
    let names: Vec<_> = (1..=300).map(|number| format!("t/{number}")).collect();
    names
        .iter()
        .for_each(|name| _ = project.case(name, GAME, if name.ends_with('7') { "0" } else { "6" }));
    for jobs in [1, 7] {
        assert_eq!(
            project
                .judge(&format!("t -j {jobs}"))
                .exits(1)
                .column("results", "case"),
            names.join(" ")
        );
        let stopped = project
            .judge(&format!("t -j {jobs} --fail-fast"))
            .exits(1)
            .verdicts("AC AC AC AC AC AC WA");
        assert_eq!(stopped.json()["complete"], false);
    }
    let shown = project.run("t").says("30 in t").stdout;
    assert_eq!(shown.matches("- expected").count(), 5);
    project.run("t -v").says("t/297");
}

#[test]
fn the_json_has_the_documented_shape() {
    let project = Project::new();
    let json = project
        .case("t/a", GAME, "6")
        .case("t/b", GAME, "7")
        .judge("./t/../t")
        .exits(1)
        .json();
    assert_eq!(
        (&json["schema"], &json["ok"], &json["complete"]),
        (&1.into(), &false.into(), &true.into())
    );
    assert_eq!(
        json["summary"],
        serde_json::json!({ "total": 2, "passed": 1, "failed": 1 })
    );
    let result = &json["results"][1];
    let fields = ["problem", "solution", "case", "verdict", "message"]
        .map(|field| result[field].as_str().unwrap());
    assert_eq!(
        fields,
        ["t", "builtin", "t/b", "WA", "line 1: expected 7, got 6"]
    );
    assert!(
        result["expected"] == false && result["cpu_ms"].is_null() && result["memory_kib"].is_null()
    );
}

#[test]
fn a_faulty_case_is_bad_and_the_run_goes_on() {
    let project = Project::new();
    project
        .case("1", GAME, "6")
        .file("2.in", GAME)
        .case("3", "4\n0\n1\n0 D\n", "4")
        .file("4.out", "1");
    let run = project.judge("").exits(2).verdicts("AC BAD BAD");
    run.says("write 2.out")
        .says("3.in:4:1: `0`: X must be at least 1")
        .omits("unpaired-file:4.out");
}

#[test]
fn nothing_to_judge_is_exit_2() {
    let project = Project::new();
    project.run("").exits(2).says("such as 1.in and 1.out");
    project.run("help stress").exits(2).says("COMMAND --help");
    project
        .case("cases/1", GAME, "6")
        .file("notes.txt", "")
        .file("src/main.cpp", "");
    project.run("notes.txt").exits(2).says("-s").says("-c");
    project.run("src").exits(2).says("which holds src/main.cpp");
    project
        .run("main.cpp")
        .exits(2)
        .says("cannot find main.cpp");
    project
        .run("-q validate")
        .exits(2)
        .says("`casecheck validate …`");
    project
        .run("valdiate")
        .exits(2)
        .says("`casecheck validate …`");
    project.run("--filter nothing").exits(2).says("`cases/1`");
    project
        .remove("src/main.cpp")
        .case("other/1", "1 2", "3")
        .run("other")
        .exits(2)
        .says("other holds cases, but no solution")
        .never_says("Snake")
        .says("-s or -c");
}

#[test]
fn the_usual_folders_are_judged_and_cases_elsewhere_are_left_out() {
    let project = Project::new();
    project
        .case("tests/1", GAME, "6")
        .case("elsewhere/1", GAME, "7");
    project
        .judge("")
        .exits(2)
        .verdicts("AC")
        .omits("outside-tests:elsewhere");
    project.judge("tests").exits(0);
    project.judge(".").exits(1).verdicts("WA AC");
    project
        .case("data/1", GAME, "7")
        .judge("")
        .verdicts("WA AC");
}

#[test]
fn selects_by_file_and_by_name() {
    let project = Project::new();
    project
        .case("t/a/1", GAME, "6")
        .case("t/a/2", GAME, "6")
        .case("t/b/1", GAME, "6");
    let cases = |line| project.judge(line).exits(0).column("results", "case");
    assert_eq!(cases("t/a/2.in t/a/2.out"), "t/a/2");
    assert_eq!(cases("t t/a"), "t/a/1 t/a/2 t/b/1");
    assert_eq!(cases("t --filter 1 --skip 'b/*'"), "t/a/1");
}

#[test]
fn inputs_that_differ_only_by_their_extension_are_both_judged() {
    let project = Project::new();
    project.case("t/1", GAME, "6").case("u/1", GAME, "6");
    project.file("t/1", GAME).file("t/1.a", "7");
    let run = project.judge("t u").exits(1).verdicts("WA AC AC");
    assert_eq!(run.column("results", "case"), "t/1 t/1.in u/1");
}

#[test]
fn hidden_folders_are_skipped_and_listed() {
    let project = Project::new();
    project
        .case("t/1", GAME, "6")
        .case("t/.old/1", GAME, "7")
        .run("t")
        .exits(0)
        .never_shows(".old");
    project.judge("t").exits(0).omits("hidden-folder:t/.old");
    project.run("t --strict").exits(2).says("t/.old");
    project.run("t --strict --allow hidden-folder").exits(0);
}

#[cfg(unix)]
#[test]
fn links_loops_and_pipes_neither_hang_nor_hide() {
    use std::os::unix::fs::symlink;
    let project = Project::new();
    project
        .case("real/1", GAME, "7")
        .file("t/broken.out", "6")
        .file("t/pipe.out", "6");
    for (target, link) in [
        ("../real", "t/linked"),
        (".", "t/loop"),
        ("gone", "t/broken.in"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    Run::of(project.program("mkfifo").arg("t/pipe.in")).exits(0);
    project
        .judge("t")
        .exits(1)
        .verdicts("BAD WA BAD")
        .says("a link to nothing")
        .says("a pipe");
    symlink("gone", project.path("t/secret")).unwrap();
    project.run("t").exits(2).says("cannot list t/secret");
}

#[cfg(unix)]
#[test]
fn control_characters_never_reach_the_terminal() {
    let project = Project::new();
    project
        .case("a\x1b[2Jb", format!("{GAME}\x07"), "6")
        .case("c", GAME, b"\x1b]0;x\x07\xff\0");
    let run = project
        .run("-v --json -")
        .exits(1)
        .says(r"a\x1b[2Jb")
        .says(r"\xff\x00");
    assert!(
        !run.text()
            .contains(|character: char| character.is_control() && character != '\n')
    );
}

#[test]
fn a_closed_pipe_keeps_the_failure() {
    let project = Project::new();
    project.case("1", GAME, "7");
    for line in ["", "--json -"] {
        let (_, closed) = std::io::pipe().unwrap();
        Run::of(project.command(line).stdout(closed))
            .exits(1)
            .never_shows("panicked");
    }
}

#[test]
fn solve_prints_the_answer_or_the_place_of_the_fault() {
    let project = Project::new();
    assert_eq!(project.run_with_input("solve", GAME).exits(0).stdout, "6\n");
    project
        .file("bad.txt", "4\n1\n1 1\n1\n2 D\n")
        .run("solve bad.txt")
        .exits(1)
        .says("bad.txt:3:1: `1 1`");
    project.run("solve missing.txt").exits(2);
}

#[test]
fn the_trace_folds_and_crops() {
    let project = Project::new();
    let run = project
        .run_with_input("solve --trace", "100\n1\n1 50\n1\n99 D\n")
        .exits(0)
        .never_shows("\x1b");
    let run = run
        .says("second 49: moves to (1, 50), eats an apple and grows to 2")
        .says("straight on for 49 seconds");
    let run = run
        .says("turns right to face down")
        .says("second 199: hits the bottom wall at (101, 100)")
        .says("answer: 199");
    assert!(run.stdout.lines().count() < 90 && run.stdout.lines().all(|line| line.len() < 80));
}

#[test]
fn the_help_fits_a_screen_and_leads_to_every_flag() {
    let project = Project::new();
    assert!(
        project
            .run("--help")
            .exits(0)
            .says("Examples:")
            .stdout
            .lines()
            .count()
            <= 40
    );
    project
        .run("run --help")
        .exits(0)
        .says("--shard")
        .says("--junit")
        .says("--color")
        .says("--quiet")
        .says("\nLimits:\n");
    project
        .run("solve --help")
        .says("--time-limit")
        .never_says("--checker");
    project
        .run_with_input("solve --checker none.py", GAME)
        .exits(2);
    project
        .run("completions bash")
        .exits(0)
        .says("--time-limit");
}

#[test]
fn an_answer_in_another_encoding_is_named_as_the_cause() {
    Project::new()
        .case("1", "print 가\n", b"\xb0\xa1\n")
        .run("-s FIXTURE")
        .exits(1)
        .says("the answer is not UTF-8");
}

#[test]
#[cfg(unix)]
fn a_byte_order_mark_is_forgiven_in_an_answer_and_not_in_an_output() {
    let project = Project::new();
    project
        .case("t/1", "", b"\xff\xfe1\0\n\0")
        .case("t/2", "", "1\n");
    project.judge("t -c 'echo 1'").verdicts("AC AC");
    for marked in [&b"\xef\xbb\xbf1\n"[..], b"\xfe\xff\x001"] {
        project.file("marked", marked);
        project
            .judge("t -c 'cat marked'")
            .verdicts("WA WA")
            .says("byte-order mark");
    }
}
