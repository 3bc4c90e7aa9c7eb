//! `casecheck.toml`, and many problems in one run.

use crate::harness::{GAME, Project, Run};

#[test]
fn a_flag_outranks_the_nearest_file_key_by_key() {
    let project = Project::new();
    project.file("casecheck.toml", "command = 'false'").file(
        "p/casecheck.toml",
        "command = 'cat said'\nignore-case = true\ncompare = 'tokens'",
    );
    project
        .case("p/deep/1", "", "YES NO")
        .file("p/said", "yes\nno");
    project
        .judge("p/deep")
        .verdicts("AC")
        .says("using p/casecheck.toml, which names command `cat said`");
    project.judge("p --ignore-case=false").verdicts("WA");
    project.judge("p -c 'cat p/said'").verdicts("AC");
}

#[test]
fn a_fault_in_the_file_is_placed_and_explained() {
    let project = Project::new();
    project.case("1", GAME, "6");
    for (settings, message) in [
        (
            "\u{feff}# note\r\ntime_limt = 1",
            "casecheck.toml:2:1: unknown key `time_limt`; the nearest known key is `time-limit`",
        ),
        (
            "# saved with CR\rtime_limt = 1",
            "casecheck.toml:2:1: unknown key",
        ),
        ("json = 'out.json'", "unknown key `json`"),
        ("memory-limit = 'lots'", "1:16: write a size"),
        (
            "[language.cpp]\nflag = []",
            "2:1: unknown key `flag`; the nearest known key is `flags`",
        ),
        ("[language.cxx]\nflags = []", "needs `extensions` and `run`"),
        ("allow = ['duplicate']", "`duplicate-input`"),
        ("solution = []", "list no solution"),
        ("tolerance = 1e-6\ncompare = 'exact'", "allows no tolerance"),
    ] {
        project
            .file("casecheck.toml", settings)
            .run("")
            .exits(2)
            .says(message);
    }
}

#[test]
fn the_search_stops_at_a_repository_and_at_a_strangers_file() {
    let project = Project::new();
    project
        .file("casecheck.toml", "command = 'false'")
        .case("t/1", GAME, "6")
        .case("repo/t/1", GAME, "6")
        .file("repo/.git", "");
    project.judge("t").verdicts("RE");
    project.judge("repo/t").verdicts("AC");
    // Only root can give a file away.
    if std::os::unix::fs::chown(project.path("casecheck.toml"), Some(54321), None).is_ok() {
        project
            .judge("t")
            .verdicts("AC")
            .says("another user owns it");
    }
}

#[test]
fn allowances_extend_the_files_limits_and_not_a_flags() {
    require!("python3");
    let project = Project::new();
    project
        .case("1", "", "")
        .file("a.py", "")
        .file("casecheck.toml", "time-limit = 1\nallowances = true");
    assert_eq!(
        project
            .judge("a.py -c true")
            .column("solutions", "time_limit_ms"),
        "5000.0 1000.0"
    );
    assert_eq!(
        project
            .judge("a.py -t 2")
            .column("solutions", "time_limit_ms"),
        "2000.0"
    );
}

#[test]
fn snake_steps_aside_for_another_problem() {
    let project = Project::new();
    project
        .case("1", GAME, "other")
        .script("reference", "echo other");
    assert_eq!(
        project
            .judge("--reference reference")
            .exits(0)
            .column("results", "solution"),
        "reference"
    );
    assert_eq!(
        project
            .judge("--reference reference --problem snake")
            .exits(1)
            .column("results", "solution"),
        "builtin"
    );
    project
        .run("--problem none")
        .exits(2)
        .says("no solution to judge");
}

#[test]
fn a_broken_problem_does_not_stop_the_rest() {
    let project = Project::new();
    for (name, settings) in [
        ("10", "command = 'cat'"),
        ("2", "solution = 'a.sh'"),
        ("3", "oops"),
        ("4", "solution = 'gone.c'"),
    ] {
        project
            .case(&format!("problems/{name}/tests/1"), "5", "5")
            .file(&format!("problems/{name}/casecheck.toml"), settings);
    }
    project
        .script("problems/2/a.sh", "echo 6")
        .file("problems/5/casecheck.toml", "command = 'cat'");
    let run = project
        .judge("problems")
        .exits(2)
        .verdicts("WA AC")
        .says("problems/3/casecheck.toml:1")
        .says("gone.c does not exist");
    assert_eq!(
        run.says("problems/5 has no case")
            .column("results", "problem"),
        "problems/2 problems/10"
    );
    project.run("problems/10/casecheck.toml").exits(0);
    Run::of(project.command("").current_dir(project.path("problems/10"))).exits(0);
}

#[test]
fn tolerances_come_from_flags() {
    let project = Project::new();
    project.case("1", "", "1000 0.001");
    for (flags, verdict) in [
        ("", "WA"),
        ("-e 1e-3", "AC"),
        ("--abs-tolerance 1e-3", "WA"),
        ("--rel-tolerance 1e-3", "WA"),
    ] {
        project
            .judge(&format!("-c 'echo 1000.5 0.0015' {flags}"))
            .verdicts(verdict);
    }
}

#[test]
fn a_huge_settings_file_gets_a_short_message() {
    let project = Project::new();
    project.case("t/1", "", "");
    let word = "k".repeat(500_000);
    for (settings, message) in [
        (format!("{word} = 1"), "unknown key"),
        (format!("compare = '{word}'"), "casecheck.toml:1:11"),
        (
            format!("allow = [{}]", "1,".repeat(600_000)),
            "limit of 1 MiB",
        ),
    ] {
        let run = project.file("t/casecheck.toml", settings).run("t -c cat");
        assert!(run.exits(2).says(message).text().len() < 1000);
    }
}

#[test]
fn the_builtin_solver_never_stands_in_for_the_solution_of_a_farther_file() {
    let project = Project::snake();
    project.script("wrong", "echo 0");
    for settings in ["solution = 'wrong'", "command = './wrong'"] {
        project.file("casecheck.toml", settings);
        for line in ["", "cases/samples"] {
            project
                .run(line)
                .exits(1)
                .says("which names")
                .never_says("builtin");
        }
    }
    project
        .file("casecheck.toml", "solutoin = 'wrong'")
        .run("cases")
        .exits(2);
    project
        .file("casecheck.toml", "time-limit = 1")
        .run("cases")
        .exits(0);
}

#[test]
fn a_link_to_the_cases_of_a_problem_keeps_its_settings() {
    let project = Project::new();
    project
        .case("p/t/1", "1 \n", "1\n")
        .file("p/casecheck.toml", "compare = 'exact'");
    std::os::unix::fs::symlink("p/t", project.path("tests")).unwrap();
    project.judge("-c cat").verdicts("WA");
    project.judge("tests/1.in -c cat").verdicts("WA");
}

#[test]
fn what_is_named_almost_right_is_left_out() {
    let project = Project::new();
    project.case("tests/1", "", "").case("samples/1", "", "");
    for name in [
        "2.input",
        "2.output",
        "i3",
        "o3",
        "4.DAT",
        "4.SOL",
        "casecheck.toml.txt",
    ] {
        project.file(&format!("tests/{name}"), "");
    }
    let run = project.judge("-c cat").exits(2).verdicts("AC AC");
    let unpaired = "2.input 2.output 4.DAT 4.SOL i3 o3".split(' ');
    let unpaired: String = unpaired
        .map(|name| format!(" unpaired-file:tests/{name}"))
        .collect();
    run.omits(&format!(
        "unused-settings:tests/casecheck.toml.txt{unpaired}"
    ));
}

#[test]
fn a_key_that_has_slipped_under_a_table_is_sent_above_it() {
    Project::new()
        .case("1", GAME, "6\n")
        .file("casecheck.toml", "[language.python]\ntime-limit = 1\n")
        .run("")
        .exits(2)
        .says("move `time-limit` above the first [table]");
}

#[test]
fn limits_that_stop_short_of_the_cases_are_left_out() {
    require!("python3");
    let limits = "[defaults]\ntime-limit = 2";
    let project = Project::new();
    project
        .tree("A/main.py A/1 B/main.py B/1")
        .file("casecheck.toml", limits)
        .file("B/.git", "gitdir: ../.git/modules/B");
    project
        .judge("")
        .exits(2)
        .omits("unused-settings:casecheck.toml");
    project.file("B/casecheck.toml", limits).judge("").exits(0);
    Project::new()
        .tree("tests/1 all/x/main.py")
        .file("all/casecheck.toml", limits)
        .judge("tests -s all")
        .exits(2)
        .omits("unused-settings:all/casecheck.toml");
}

#[test]
fn a_key_that_a_subfolders_limits_would_drop_is_left_out() {
    let project = |key: &str| {
        let project = Project::new();
        project
            .case("p/t/big/1", "1\n", "1\n")
            .script("p/ok", "cat")
            .file(
                "casecheck.toml",
                "[defaults]\ntolerance = 0.1\nignore-case = true\ncompare = 'tokens'",
            )
            .file("p/casecheck.toml", key)
            .file("p/t/big/casecheck.toml", "time-limit = 9");
        project
    };
    for key in [
        "tolerance = 1e-9",
        "ignore-case = false",
        "compare = 'lines'",
        "raw-input = true",
    ] {
        project(key)
            .judge("p -c cat")
            .exits(2)
            .omits("unused-settings:p/casecheck.toml");
    }
    let helped = project("reference = 'ok'");
    helped.run("p -c cat").exits(0);
    for line in ["validate p/t", "stress -c cat --runs 50"] {
        helped
            .run(&format!("{line} --input-format 'n 1..99'"))
            .exits(2)
            .says("p/casecheck.toml has `reference`");
    }
}

#[test]
fn a_strict_key_that_no_case_gets_is_left_out() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A/main.py A/1")
        .file("A/casecheck.toml", "solution = 'main.py'")
        .file("casecheck.toml", "compare = 'exact'");
    project
        .judge("")
        .exits(2)
        .omits("unused-settings:casecheck.toml");
    project.tree("main.py 1").judge("").exits(0);
}

#[test]
fn comparing_exactly_forgives_no_letter_case_that_the_settings_would() {
    let project = Project::new();
    project
        .case("1", "yes\n", "YES\n")
        .file("casecheck.toml", "ignore-case = true");
    project.run("-c cat").exits(0);
    project.run("-c cat --compare exact").exits(1);
}
