//! The machine's trouble is never the solution's.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use crate::harness::{CASECHECK, Project, Run, eventually, fixture, send_signal};

const PRINTS_ONE: &str = "#include <stdio.h>\nint main(void) { puts(\"1\"); }";

/// Runs a shell script, in which `casecheck` is the program, with a small disk of its own at
/// `folder`. Returns `None` where this user may not mount one.
fn with_disk(project: &Project, folder: &str, options: &str, script: &str) -> Option<Run> {
    let isolated = |line: &str| {
        Run::of(
            project
                .program("unshare")
                .args(["--map-root-user", "--mount", "sh", "-c", line]),
        )
    };
    let folder = project.outside(folder);
    std::fs::create_dir_all(&folder).unwrap();
    let mount = format!("mount -t tmpfs -o {options} none '{}'", folder.display());
    if isolated(&mount).code != Some(0) {
        assert!(
            std::env::var_os("CASECHECK_REQUIRE_TOOLS").is_none(),
            "cannot {mount}"
        );
        let _ = writeln!(std::io::stderr(), "SKIPPED: cannot {mount}");
        return None;
    }
    Some(isolated(&format!(
        "{mount}; casecheck() {{ '{CASECHECK}' \"$@\"; }}; {script}"
    )))
}

#[test]
fn a_full_temporary_folder_is_named_and_nothing_of_it_is_kept() {
    require!("gcc", "unshare");
    let project = Project::new();
    project.case("t/1", "", "1").file("a.c", PRINTS_ONE);
    let fill = "cat /dev/zero > $TMPDIR/ballast 2> /dev/null";
    for arguments in [
        "a.c",
        "--output-file out -c 'echo 1 > out; true'",
        "--output-file out -c 'echo 1 > out; true' --bless=all --problem none",
        "-c 'seq 100000'",
    ] {
        let Some(run) = with_disk(
            &project,
            "tmp",
            "size=1m",
            &format!("{fill}; casecheck t {arguments}"),
        ) else {
            return;
        };
        run.exits(2).says(&format!(
            "temporary folder {}",
            project.outside("tmp").display()
        ));
    }
    assert_eq!(project.read("t/1.out"), "1");
    project.run_logged("t a.c").exits(0).says("-static");
}

#[test]
fn a_cache_that_is_full_or_runs_nothing_is_named() {
    require!("gcc", "unshare");
    let project = Project::new();
    project.case("t/1", "", "1").file("a.c", PRINTS_ONE);
    for options in ["noexec", "size=200k"] {
        let Some(run) = with_disk(&project, "cache", options, "casecheck t a.c") else {
            return;
        };
        run.exits(2)
            .says(&format!("cache in {}", project.outside("cache").display()));
    }
}

#[test]
fn a_cache_that_is_deleted_during_a_run_is_named() {
    require!("gcc", "javac");
    let project = Project::new();
    project.case("t/1", "", "1").case("t/2", "", "1");
    project.file(
        "a.c",
        "#include <stdlib.h>\nint main(void) { system(\"rm -r $CASECHECK_CACHE_DIR; echo 1\"); }",
    );
    project.file("a.java", "class Main { public static void main(String[] a) throws Exception {
        new ProcessBuilder(\"sh\", \"-c\", \"rm -r $CASECHECK_CACHE_DIR; echo 1\").inheritIO().start().waitFor(); } }");
    for solution in ["a.c", "a.java"] {
        project
            .judge(&format!("t {solution} -j 1 --confine=false"))
            .exits(2)
            .verdicts("AC")
            .says("removed from the cache");
    }
}

#[test]
fn a_shells_limit_is_lifted_or_else_named() {
    require!("gcc");
    let project = Project::new();
    project.case("t/1", "", "1").file("a.c", "#include <stdio.h>\nint main(void) { volatile char big[1 << 26]; big[0] = 1; printf(\"%d\", big[0]); }");
    let run = |limit: &str| {
        Run::of(
            project
                .program("sh")
                .args(["-c", &format!("ulimit {limit}; '{CASECHECK}' t a.c")]),
        )
    };
    run("-Ss 8192").exits(0);
    run("-s 8192").exits(1).says("hard limit on the stack");
}

#[test]
fn a_run_that_was_suspended_gets_the_usual_verdicts() {
    for (rest, verdict) in [("seq 100000", "AC"), ("sleep 2; seq 100000", "TLE")] {
        let project = Project::new();
        let numbers: String = (1..=100_000).map(|number| format!("{number}\n")).collect();
        project.case("1", "", numbers);
        let line = format!("touch begun; until [ -e stopped ]; do sleep 0.05; done; {rest}");
        let mut command = project.command("-t 0.3 -j 1 --json - -c");
        let child = command
            .arg(line)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the case", || project.path("begun").exists());
        send_signal("STOP", &child);
        project.file("stopped", "");
        std::thread::sleep(Duration::from_secs(3));
        send_signal("CONT", &child);
        Run::from(child.wait_with_output().unwrap()).verdicts(verdict);
    }
}

#[test]
fn a_program_that_waits_for_a_core_is_not_asleep() {
    require!("taskset", "nice", "timeout");
    let project = Project::new();
    project.case("1", "spin 60", "");
    // At the lowest priority, it gets a seventieth of the core that it shares.
    let core = "taskset -c $(taskset -cp $$ | tr -c '0-9' ' ' | awk '{ print $NF }')";
    let line = format!(
        "{core} timeout 2 sh -c 'while :; do :; done' & sleep 0.1
        {core} '{CASECHECK}' -j 1 -t 0.2 -c \"exec nice -n 19 '{}'\"; code=$?; wait; exit $code",
        fixture()
    );
    Run::of(project.program("sh").args(["-c", &line])).exits(0);
}

#[test]
fn an_inherited_variable_changes_no_verdict() {
    require!("javac", "python3.14", "node");
    let project = Project::new();
    project.case("t/1", "", "1").file(
        "t/casecheck.toml",
        "language.python.run = 'python3.14 {source}'",
    );
    project.file(
        "a.java",
        "class Main { public static void main(String[] a) { System.out.println(1); } }",
    );
    project
        .file("a.py", "print(1)")
        .file("hog.py", "[0] * 10**15")
        .file("a.js", "console.log(1)");
    let mut command = project.command("t a.java a.py a.js hog.py -c 'python3.14 hog.py' --json -");
    command.envs([
        ("FORCE_COLOR", "1"),
        ("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"),
        ("_JAVA_OPTIONS", "-verbose:class"),
        ("PYTHONIOENCODING", "utf-16"),
        ("NODE_OPTIONS", "--require=absent"),
    ]);
    Run::of(&mut command).verdicts("AC AC AC MLE MLE");
}

#[test]
fn a_relative_search_path_means_what_it_does_by_hand() {
    require!("python3", "gcc");
    let project = Project::new();
    project
        .case("t/1", "", "1")
        .file("lib/k.py", "print(1)")
        .file("lib/k.h", PRINTS_ONE);
    project
        .file("s/a.py", "from lib import k")
        .file("s/a.c", "#include <k.h>")
        .file("s/old.py", b"from lib import k # \xb9\xec");
    Run::of(
        project
            .command("t s/a.py s/old.py s/a.c")
            .env("PYTHONPATH", ".")
            .env("CPATH", "lib"),
    )
    .exits(0);
    project
        .file(
            "casecheck.toml",
            "language.python.env = { PYTHONPATH = '.' }",
        )
        .run("t s/a.py s/old.py")
        .exits(0);
}
