//! `casecheck import`.

use crate::harness::{GAME, Project};

#[test]
fn a_post_becomes_cases_in_any_encoding() {
    let post = "반례 모음입니다\r\n\r\n1)\r\n4\r\n1\r\n1 2\r\n1\r\n2 D\r\n답: 6\r\n\r\n2)\r\n5\r\n0\r\n2\r\n5 D\r\n8 L\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{post}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        post.into(),
        utf16,
        encoding_rs::EUC_KR.encode(post).0.into_owned(),
    ] {
        let project = Project::new();
        project
            .file("post.txt", saved)
            .run("import post.txt --into mine")
            .exits(0)
            .says("answer 6 (posted)")
            .says("2 cases written");
        assert_eq!(
            ["mine/post-1.in", "mine/post-2.out"].map(|name| project.read(name)),
            [GAME, "5\n"]
        );
    }
}

#[test]
fn skips_what_is_there_and_overwrites_nothing() {
    let project = Project::new();
    project
        .case("mine/old", GAME.replace('\n', "\r\n"), "6")
        .file("mine/post-1.out", "kept");
    project
        .run_with_input("import - --into mine", format!("{GAME}\n2\n0\n1\n1 L\n"))
        .exits(0)
        .says("1 case written to mine, 1 already there");
    assert_eq!(
        ["mine/post-1.out", "mine/post-2.out"].map(|name| project.read(name)),
        ["kept", "2\n"]
    );
}

#[test]
fn a_broken_game_or_a_wrong_answer_is_reported_and_not_written() {
    let project = Project::new();
    project.file(
        "post.txt",
        format!("try\n{GAME}-> 7\nand\n2\n0\n1\n0 D\nand\n2\n0\n1\n1 L\n"),
    );
    let run = project
        .run("import post.txt --into mine")
        .exits(1)
        .says("post.txt:7: the posted answer is 7, but the right one is 6");
    run.says("post.txt:12:1: `0`: X must be at least 1");
    assert_eq!(project.path("mine").read_dir().unwrap().count(), 2);
    project
        .file("prose.txt", "no games here")
        .run("import prose.txt")
        .exits(2);
}

#[test]
fn a_saved_problem_brings_its_limits() {
    let project = Project::new();
    let saved = r#"{"name": "A", "timeLimit": 1500, "memoryLimit": 256, "input": {"type": "stdin"},
        "tests": [{"id": 1, "input": "print 3", "output": "3\n"}, {"input": "print 4\n", "output": "5"}]}"#;
    project
        .file(".cph/.a.cpp_0.prob", saved)
        .run("import .cph/.a.cpp_0.prob --into t")
        .exits(0);
    assert_eq!(
        project
            .judge("t -s FIXTURE")
            .verdicts("AC WA")
            .column("solutions", "time_limit_ms"),
        "1500.0"
    );
    project
        .file("cut.json", &saved[..80])
        .run("import cut.json")
        .exits(2)
        .says("line 1");
}

#[test]
fn another_answer_to_a_known_input_and_a_checker_are_reported() {
    let project = Project::new();
    project.case("t/old", "1 2\r\n", "3 \r\n").file(
        "a.prob",
        r#"{"customCheckerPath": "c.py", "tests": [{"input": "1 2", "output": "3"}]}"#,
    );
    let import = || project.run("import a.prob --into t");
    import()
        .exits(0)
        .says("1 already there")
        .says("customCheckerPath, c.py");
    project.file("t/old.out", "4");
    import()
        .exits(1)
        .says("t/old has this input with another answer");
    assert_eq!(project.read("t/old.out"), "4");
}

#[test]
fn the_settings_that_a_folders_cases_have_are_not_hidden() {
    let project = Project::new();
    project
        .case("t/1", "1", "1")
        .file("casecheck.toml", "compare = 'exact'");
    project.file(
        "a.json",
        r#"{"timeLimit": 1000, "tests": [{"input": "2", "output": "2"}]}"#,
    );
    project
        .run("import a.json --into t")
        .exits(0)
        .notes("kept-settings");
    assert!(!project.path("t/casecheck.toml").exists());
    project
        .run("import a.json --into new")
        .exits(0)
        .notes("hidden-settings");
}

#[test]
fn any_problems_samples_can_be_pasted() {
    let project = Project::snake();
    let paste = |line: &str, text: &str| project.run_with_input(line, text);
    paste(
        "import - --into A",
        "예제 입력 1\nprint 1\n예제 출력 1\n1\n",
    )
    .exits(0);
    paste("import - --into A", "Input\nprint 2\nOutput\n3\n").exits(0);
    project.judge("A -s FIXTURE").verdicts("AC WA");
    // These numbers are a Snake game too, whose answer is 5.
    paste("import - --into B", "Input\n5\n0\n0\nOutput\n7\n").exits(0);
    assert_eq!(project.read("B/post-1.out"), "7\n");
    paste(
        "import - --into K",
        "Input\nWords.\nSample Input 1\tSample Output 1\n1\n2\n",
    )
    .exits(2)
    .says("side by side");
    paste("import -", "Input\nx\nOutput\ny\n")
        .exits(2)
        .says("is for Snake");
    paste("import - --into C", &format!("Input\n{GAME}Output\n7\n"))
        .exits(1)
        .says("the right one is 6");
}

fn saved(name: &str, input: &str) -> String {
    format!(
        r#"{{"name": "{name}", "group": "Round 2", "tests": [{{"input": "{input}", "output": "1"}}]}}"#
    )
}

#[test]
fn two_problems_never_share_a_folder() {
    let project = Project::new();
    project
        .file("a.json", saved("A. One", "1"))
        .file("b.json", saved("B - Two", "1"))
        .file("old.json", saved("A. Old", "2"))
        .file("c.txt", "Input\n3\nOutput\n3\n");
    project.run("import a.json --into t").exits(0);
    project
        .run("import b.json --into t")
        .exits(2)
        .says("t holds another problem, A. One");
    project.file("t/casecheck.toml", "problem = 'none'");
    project
        .run("import old.json --into t")
        .exits(2)
        .says("samples of another problem");
    project
        .run("import a.json --into t")
        .exits(0)
        .says("1 already there");

    for _ in 0..2 {
        project
            .run("import a.json b.json old.json c.txt --into all")
            .exits(0);
        assert_eq!(
            project.judge("all -s FIXTURE").column("results", "case"),
            "all/A/sample-1 all/B/sample-1 all/Round-2-A/sample-1 all/c/c-1"
        );
    }
    project.run("import a.json absent.json").exits(2);
    assert!(!project.path("A").exists());
}

#[test]
fn a_cph_folder_gives_a_folder_for_each_source() {
    let project = Project::new();
    for name in ["sum", "B"] {
        let text = format!(
            r#"{{"name": "Local", "srcPath": "c:\\x\\{name}.py", "tests": [{{"input": "{name}", "output": "1"}}]}}"#
        );
        project.file(&format!(".cph/.{name}.py_0.prob"), text);
    }
    project.run("import .cph").exits(0);
    assert_eq!(
        ["sum/sample-1.in", "B/sample-1.in"].map(|name| project.read(name)),
        ["sum\n", "B\n"]
    );
}

#[test]
fn an_answer_that_a_case_lacks_is_added_to_it() {
    let project = Project::new();
    project.file("A/1.in", "1 2\n");
    project
        .run_with_input("import - --into A", "Input\n1 2\nOutput\n3\n")
        .exits(0);
    assert_eq!(project.read("A/1.out"), "3\n");
}

#[test]
fn no_problem_gets_a_folder_that_every_source_would_take_for_its_own() {
    let project = Project::new();
    let samples = "Input\n1\nOutput\n1\n";
    project
        .file("examples.txt", samples)
        .file("other.txt", samples);
    project
        .run("import examples.txt other.txt")
        .exits(0)
        .says("examples-problem");
}

#[test]
fn any_line_end_gives_the_same_sample() {
    for end in ["\n", "\r\n", "\r"] {
        let project = Project::new();
        project.file(
            "a.txt",
            "Sample Input\n1\nSample Output\n2\n".replace('\n', end),
        );
        project.run("import a.txt --into t").exits(0);
        assert_eq!(project.read("t/a-1.out"), "2\n");
    }
}
