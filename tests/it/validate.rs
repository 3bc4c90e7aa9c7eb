//! `casecheck validate`.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::harness::{GAME, Project, Run};

fn findings(run: &Run) -> Vec<String> {
    let describe = |finding: &serde_json::Value| {
        let place: String = ["line", "column"]
            .iter()
            .filter_map(|key| Some(format!(":{}", finding[key].as_u64()?)))
            .collect();
        format!(
            "{} {}{place}",
            finding["rule"].as_str().unwrap(),
            finding["path"].as_str().unwrap()
        )
    };
    run.json()["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn the_bundled_corpus_is_clean_and_the_samples_are_weak() {
    let project = Project::snake();
    project
        .run("validate --strict")
        .exits(0)
        .says("0 warnings")
        .never_notes("unreached-bounds");
    project
        .run("validate cases/samples")
        .exits(0)
        .says("it is weak")
        .says("(apple-stays)")
        .says("N = 100");
    project.run("validate cases/samples --strict").exits(1);
    project
        .run("validate cases/samples --strict --allow uncaught-mistake")
        .exits(0);
    project
        .run("validate cases/samples -v")
        .says("never-hits-itself is caught by cases/samples/3");
}

#[test]
fn finds_broken_files_and_wrong_answers() {
    let project = Project::new();
    project
        .case("a", GAME, "6\n")
        .case("b", GAME, "6\n")
        .case("c", GAME, "7\n")
        .file("d.in", "2\n0\n1\n1 L\n")
        .file("e.out", "1\n");
    project
        .case("f", "101\n0\n1\n1 L\n", "2\n")
        .case("g", "3\n0\n1\n1 l\r\n", "2");
    let run = project
        .judge("validate --allow uncaught-mistake")
        .exits(1)
        .says("1 │-7")
        .says("lower-case letters, CRLF");
    let expected = [
        "missing-input e.out",
        "wrong-answer c.out:1",
        "missing-answer d.in",
        "invalid-input f.in:1:1",
        "format g.in:4:3",
        "format g.out:1:2",
        "duplicate-input b.in",
        "conflicting-answers c.out",
    ];
    assert_eq!(findings(&run), expected);
}

#[cfg(target_os = "linux")]
#[test]
fn finds_names_that_clash() {
    let project = Project::new();
    project.case("A", "1\n", "1\n").case("a", "2\n", "2\n");
    assert_eq!(
        findings(&project.judge("validate --problem none").exits(0)),
        ["name-clash a.in"]
    );
}

#[test]
fn fix_tidies_a_game_and_keeps_links_and_permissions() {
    let project = Project::new();
    project
        .file("real.txt", "\u{feff}4 \r\n\r\n1\r\n1\u{a0}2\r\n1\r\n2\td")
        .file("t/1.out", " 6\r\n\r\n");
    symlink("../real.txt", project.path("t/1.in")).unwrap();
    std::fs::set_permissions(project.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    project
        .run("validate t --fix --strict --allow uncaught-mistake")
        .exits(0)
        .says("fixed t/1.in");
    assert_eq!(
        [project.read("real.txt"), project.read("t/1.out")],
        [GAME, "6\n"]
    );
    assert!(project.path("t/1.in").is_symlink());
    assert_eq!(
        project
            .path("real.txt")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn fix_changes_no_meaning_outside_snake() {
    let project = Project::new();
    let (saved, binary) = ("\u{feff}a\u{a0}l \r\n\r\nb", "\0\r\n");
    project.case("1", saved, "x\r\n").case("2", binary, "\n");
    for flags in ["--compare exact", "--raw-input"] {
        project
            .run(&format!("validate --problem none --fix {flags}"))
            .never_says("fixed");
    }
    project
        .run("validate --problem none --fix")
        .says("non-breaking spaces, trailing spaces")
        .notes("not-checked")
        .says("wrong-answer needs");
    assert_eq!(
        [
            project.read("1.in"),
            project.read("1.out"),
            project.read("2.in")
        ],
        ["a\u{a0}l \n\nb\n", "x\n", binary]
    );
}

#[test]
fn another_problem_brings_its_reference_validator_and_wrong_solutions() {
    let project = Project::new();
    project
        .case("t/1", "1\n", "2\n")
        .case("t/2", "2\n", "5\n")
        .case("t/3", "-1\n", "-2\n");
    project.run("validate t").exits(2).says("--reference");
    project.script("twice", "read n; echo $((2 * n))").script(
        "positive",
        "read n; [ $n -gt 0 ] || { echo too low >&2; exit 3; }",
    );
    let run = project
        .judge("validate t --reference twice --validator positive")
        .exits(1)
        .says("too low");
    assert_eq!(
        findings(&run),
        ["wrong-answer t/2.out:1", "invalid-input t/3.in"]
    );
    project
        .script("kattis", "exit 42")
        .run("validate t --validator kattis")
        .exits(2)
        .says("--protocol kattis");
    project
        .run("validate t --validator kattis --protocol kattis")
        .exits(0);
    project
        .script("crash", "exit 1")
        .run("validate t --reference crash")
        .exits(2)
        .says("the reference got RE");

    project
        .script("wrong/two", "echo 2")
        .script("wrong/zero", "echo 0")
        .script("wrong/accepted/fine", "echo 2");
    let run = project
        .judge("validate t/1.in --problem none -s wrong -v")
        .says("catches 1 of 2")
        .says("wrong/zero is caught by t/1");
    assert_eq!(findings(&run), ["uncaught-mistake wrong/two"]);
}

#[test]
fn a_validator_is_told_that_lines_end_as_on_linux() {
    require!("g++");
    let project = Project::new();
    project.case("t/1", "1\n", "1\n").file(
        "v.cpp",
        "int main() {\n#ifndef FOR_LINUX\nreturn 3;\n#endif\n}",
    );
    project.run("validate t --validator v.cpp").exits(0);
}

#[test]
fn files_from_old_systems_are_judged_as_clean_ones_and_mended_at_once() {
    let project = Project::new();
    project
        .case("t/1", "a\rb\r", "a\rb\r")
        .case("t/2", "a\r\nb\r\n\x1a", "a\r\nb\x1a");
    project.case("t/3", "a\nb\r", "a\r\r\nb\n");
    project
        .judge("t -c 'sed -n -e 1p -e 2p -e 3q'")
        .verdicts("AC AC AC");
    project.judge(r#"t -c "printf 'a b'""#).verdicts("WA WA WA");
    let validate = "validate t --problem none --strict --allow duplicate-input";
    project.run(validate).exits(1).says("lone CRs").says("0x1A");
    project.run(&format!("{validate} --fix")).exits(0);
    for file in ["1.in", "1.out", "2.in", "2.out", "3.in", "3.out"] {
        assert_eq!(project.read(&format!("t/{file}")), "a\nb\n");
    }
    project
        .case("game/1", format!("{GAME}\x1a"), "6")
        .run("game")
        .exits(0);
}

#[test]
fn a_checker_is_tried_on_outputs_that_cannot_be_right() {
    let project = Project::new();
    project
        .case("t/1", "1\n", "1 2\n")
        .case("t/2", "2\n", "3 4\n");
    project.script("strict", "cmp -s $2 $3").script(
        "sloppy",
        "read a rest < $2; read b rest < $3; [ \"$a\" = \"$b\" ]",
    );
    project.script("brittle", "grep -q 40000 $2 && kill -9 $$; cmp -s $2 $3");
    let rules = |checker| {
        findings(
            &project
                .run(&format!("validate t --checker {checker} --json -"))
                .exits(0),
        )
    };
    assert_eq!(rules("strict"), [""; 0]);
    assert_eq!(rules("sloppy"), ["checker-accepts-junk sloppy"; 4]);
    assert_eq!(rules("brittle"), ["checker-crashes brittle"; 2]);
}

#[test]
fn a_package_is_held_against_its_own_submissions() {
    require!("python3");
    let project = Project::new();
    project
        .file(
            "P/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 0.4}",
        )
        .file("P/data/secret/1.in", "1\n")
        .file("P/data/secret/1.ans", "1\n")
        .file("P/submissions/accepted/a.py", "print(input())")
        .file("P/submissions/wrong_answer/caught.py", "print(2)")
        .file("P/submissions/wrong_answer/missed.py", "print(1)")
        .file(
            "P/submissions/time_limit_exceeded/narrow.py",
            "import time\nwhile time.process_time() < 0.45: pass\nprint(1)",
        );
    let run = project
        .run("validate P --json -")
        .exits(0)
        .says("allows time limits from")
        .says("2 of 3 wrong solutions");
    let expected = [
        "no-validator P",
        "time-margin P/submissions/time_limit_exceeded/narrow.py",
        "uncaught-mistake P/submissions/wrong_answer/missed.py",
    ];
    assert_eq!(findings(&run), expected);
    project
        .file("P/submissions/accepted/b.py", "print(3)")
        .run("validate P")
        .exits(1)
        .says("accepted-fails");
    project
        .file("P/data/secret/1.ans", "5\n")
        .run("validate P")
        .exits(1)
        .says("wrong-answer");
}

#[test]
fn the_solutions_that_the_settings_expect_something_of_are_tried() {
    let project = Project::new();
    project
        .tree("1")
        .file(
            "casecheck.toml",
            "solution = 's'\nreference = 's/accepted/ok'",
        )
        .script("s/accepted/ok", "cat")
        .script("s/accepted/bad", "echo 0")
        .script("s/wrong_answer/missed", "cat");
    let run = project.run("validate --json -").exits(1);
    let expected = [
        "accepted-fails s/accepted/bad",
        "uncaught-mistake s/wrong_answer/missed",
    ];
    assert_eq!(findings(&run), expected);
    let run = project.run("validate . s/accepted/bad --json -").exits(1);
    assert_eq!(findings(&run), expected[..1]);
}
