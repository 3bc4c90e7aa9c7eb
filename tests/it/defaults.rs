//! `[defaults]`, the user's own file, `--flags` and `~`.

use crate::harness::{GAME, Project, Run};

const PRINTS_MARK: &str = "#include <stdio.h>\nint main() { printf(\"%d\\n\", MARK); }";

fn with_users_file(project: &Project, settings: &str, line: &str) -> Run {
    let file = project.outside("config.toml");
    std::fs::write(&file, settings).unwrap();
    Run::of(project.command(line).env("CASECHECK_CONFIG", file))
}

#[test]
fn defaults_reach_every_problem_below_and_yield_to_its_own_keys() {
    let project = Project::new();
    project.file("casecheck.toml", "[defaults]\nignore-case = true");
    for (name, more) in [("a", ""), ("b", "ignore-case = false")] {
        let settings = format!("command = 'echo yes'\n{more}");
        project.file(&format!("{name}/casecheck.toml"), settings);
        project.case(&format!("{name}/1"), "", "YES");
    }
    project
        .judge("")
        .verdicts("AC WA")
        .says("the defaults in casecheck.toml");
    project.judge("a").verdicts("AC");
    project.judge("a --ignore-case=false").verdicts("WA");
}

#[test]
fn nearer_defaults_outrank_farther_ones_and_those_the_users_file() {
    let project = Project::new();
    project.case("p/1", "", "1.05");
    let judge = || with_users_file(&project, "tolerance = 0.1", "p -c 'echo 1' --json -");
    judge().verdicts("AC").says("config.toml");
    project.file("casecheck.toml", "[defaults]\ntolerance = 0.001");
    judge().verdicts("WA");
    project.file("p/casecheck.toml", "[defaults]\ntolerance = 0.1");
    judge().verdicts("AC");
    project
        .judge("p -c 'echo 1' --compare exact")
        .verdicts("WA");
}

#[test]
fn a_file_of_defaults_alone_describes_no_problem() {
    let project = Project::new();
    project
        .file("casecheck.toml", "[defaults]\ntime-limit = 3")
        .case("test/1", GAME, "6")
        .case("old/1", GAME, "0");
    project.judge("").verdicts("AC");
}

#[test]
fn defaults_never_loosen_a_packages_way_of_comparing() {
    let project = Project::new();
    project
        .file("casecheck.toml", "[defaults]\ntolerance = 0.1")
        .file("p/problem.yaml", "name: p")
        .file("p/data/secret/1.in", "")
        .file("p/data/secret/1.ans", "1.05");
    project.judge("p -c 'echo 1'").verdicts("WA");
}

#[test]
fn a_key_that_is_no_default_is_refused_with_its_place() {
    let project = Project::new();
    project.case("1", GAME, "6");
    for (table, message) in [
        ("solution = 'a.py'", "describes one problem"),
        ("flags = '-O3'", "language.cpp.flags"),
        ("timelimit = 1", "the nearest known key is `time-limit`"),
    ] {
        project.file("casecheck.toml", format!("[defaults]\n{table}"));
        project
            .run("")
            .exits(2)
            .says("casecheck.toml:2:")
            .says(message);
    }
    project.remove("casecheck.toml");
    with_users_file(&project, "[defaults]\ntime-limit = 1", "")
        .exits(2)
        .says("drop the word `defaults`");
    Run::of(project.command("").env("CASECHECK_CONFIG", "absent.toml"))
        .exits(2)
        .says("absent.toml");
}

#[test]
fn the_users_file_is_found_in_the_systems_settings_folder() {
    for name in ["config.toml", "casecheck.toml"] {
        let project = Project::new();
        project
            .case("1", "", "YES")
            .file(&format!(".settings/casecheck/{name}"), "ignore-case = true");
        let mut command = project.command("1.in -c 'echo yes'");
        command.env("XDG_CONFIG_HOME", project.path(".settings"));
        Run::of(&mut command).exits(1);
        Run::of(command.env_remove("CASECHECK_CONFIG")).exits(0);
    }
}

#[test]
fn compiler_flags_come_from_the_defaults_and_then_from_the_command_line() {
    require!("gcc");
    let project = Project::new();
    project
        .file(
            "casecheck.toml",
            "[defaults.language.c]\nflags = '-include lib/mark.h'",
        )
        .file("lib/mark.h", "#ifndef MARK\n#define MARK 1\n#endif")
        .file("p/casecheck.toml", "solution = 'a.c'")
        .file("p/a.c", PRINTS_MARK)
        .case("p/1", "", "1");
    project.judge("p").verdicts("AC");
    project.judge("p --flags '-DMARK=2 -O0'").verdicts("WA");
    project.judge("p").verdicts("AC");
    project
        .judge("p -c 'echo 1' --flags -DMARK=2")
        .notes("idle-flag");
}

#[test]
fn limits_and_languages_are_inherited_and_a_way_of_comparing_is_not() {
    let project = Project::new();
    let outer =
        "time-limit = 2\nignore-case = true\n[language.x]\nextensions = ['x']\nrun = 'sh {source}'";
    project
        .file("casecheck.toml", outer)
        .file("p/casecheck.toml", "memory-limit = 512")
        .file("p/a.x", "echo yes")
        .case("p/1", "", "YES");
    let run = project.judge("p").verdicts("WA");
    assert_eq!(run.column("solutions", "time_limit_ms"), "2000.0");
    project
        .file("casecheck.toml", "checker = 'check'")
        .judge("p -c 'echo YES'")
        .exits(2)
        .omits("unused-settings:casecheck.toml");
}

#[test]
fn a_tilde_is_the_home_folder_in_flags_and_in_settings() {
    require!("gcc");
    let project = Project::new();
    project
        .file(".home/lib/mark.h", "#define MARK 1")
        .file(".home/a.c", format!("#include <mark.h>\n{PRINTS_MARK}"))
        .file(
            "casecheck.toml",
            "solution = '~/a.c'\nlanguage.c.flags = '-I~/lib'",
        )
        .case("1", "", "1");
    let mut command = project.command("--json=~/report.json");
    Run::of(command.env("HOME", project.path(".home"))).exits(0);
    assert!(project.read(".home/report.json").contains("\"AC\""));
}

#[test]
fn nearer_defaults_outrank_the_own_keys_of_a_file_further_up() {
    let project = Project::new();
    project
        .case("r/A/1", "", "1.05")
        .file("casecheck.toml", "tolerance = 0.1\ncommand = 'echo 1'");
    project
        .file("r/casecheck.toml", "[defaults]\ntime-limit = 3")
        .judge("")
        .verdicts("AC");
    project
        .file("r/casecheck.toml", "[defaults]\ntolerance = 0.001")
        .judge("")
        .verdicts("WA");
}

#[test]
fn a_stated_tolerance_replaces_both_bounds_of_a_lower_one() {
    let project = Project::new();
    project
        .case("t/1", "1000.0001", "1000.0")
        .file("casecheck.toml", "[defaults]\ntolerance = 1e-6");
    project.run("t -c cat").exits(0);
    project.run("t -c cat --abs-tolerance 1e-9").exits(1);
    project.file("t/casecheck.toml", "abs-tolerance = 1e-9");
    project.run("t -c cat").exits(1);
    project
        .file("p/problem.yaml", "validator_flags: float_tolerance 1e-6")
        .case("p/data/secret/1", "1000.0001", "1000.0");
    project.run("p -c cat").exits(0);
    project.run("p -c cat --abs-tolerance 1e-9").exits(1);
}

#[test]
fn what_another_tool_keeps_comes_after_the_users_keys_and_before_defaults() {
    require!("python3", "rustc");
    let saved = r#"{"name": "A", "timeLimit": 1500, "tests": [{"input": "2", "output": "2"}]}"#;
    let metadata = r#"{"sample_in_pattern": "in_*.txt", "timeout_ms": 1500}"#;
    let suite = "type: Batch\ntimelimit: 1s 500ms\ncases: [{in: '1', out: ''}]\n";
    let checked = format!("{suite}match: {{Checker: {{cmd: 'true'}}}}");
    let rust = ("c/src/bin/a.rs", "fn main() {}");
    for (tree, files) in [
        ("c/A.py c/A1", vec![("c/.cph/.A.py_0f.prob", saved)]),
        ("c/main.py c/1", vec![("c/metadata.json", metadata)]),
        ("", vec![rust, ("c/testcases/a.yml", suite)]),
        ("", vec![rust, ("c/testcases/a.yml", &checked)]),
    ] {
        let project = Project::new();
        project.tree(tree);
        for (name, text) in files {
            project.file(name, text);
        }
        for (settings, limit) in [
            ("time-limit = 1", "1000.0"),
            ("[defaults]\ntime-limit = 9", "1500.0"),
        ] {
            let run = project.file("casecheck.toml", settings).judge("c").exits(0);
            let limits = run.column("solutions", "time_limit_ms");
            assert!(
                limits.split(' ').all(|own| own == limit),
                "{tree} {settings}: {limits}"
            );
        }
    }
}
