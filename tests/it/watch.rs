//! `--watch`.

use std::fs;

use crate::harness::{CASECHECK, Project, Run, Watching, assert_stopped, eventually, fixture};

#[test]
fn runs_again_on_each_change_and_takes_failures_first() {
    require!("gcc");
    let project = Project::new();
    project
        .case("t/1", "", "1")
        .case("t/2", "", "2")
        .file("lib/value.h", "#define VALUE 1");
    project.file(
        "a.c",
        "#include <stdio.h>\n#include \"lib/value.h\"\nint main(void) { printf(\"%d\", VALUE); }",
    );
    let watching = Watching::start(&project, "t a.c --watch --fail-fast --json t/report.json");
    assert!(watching.run(0).contains("1 passed, 1 failed"));
    project.file("lib/value.h~", "#define VALUE 3");
    fs::rename(project.path("lib/value.h~"), project.path("lib/value.h")).unwrap();
    assert!(watching.run(1).contains("expected 2, got 3"));
    project.file("t/2.out", "3");
    assert!(watching.run(2).contains("expected 1, got 3"));
    project.file("a.c", "oops");
    assert!(watching.run(3).contains("CE"));
}

#[test]
fn a_change_cancels_the_run_under_way() {
    let project = Project::new();
    let heartbeat = project.outside("heartbeat");
    project.case("t/1", format!("heartbeat {}", heartbeat.display()), "1");
    let watching = Watching::start(
        &project,
        &format!("t -s '{}' --watch --confine=false -t 100", fixture()),
    );
    eventually("the first run", || heartbeat.exists());
    project.file("t/1.in", "print 1");
    assert!(watching.run(0).contains("1 passed"));
    assert_stopped(&heartbeat);
}

#[test]
fn follows_every_form_of_import() {
    require!("python3");
    let project = Project::new();
    let modules = ["k.py", "lib/m.py", "lib/n.py", "far/o.py", "added/p.py"];
    modules
        .iter()
        .for_each(|module| _ = project.file(module, "v = 1"));
    project.file("casecheck.toml", "language.python.env.PYTHONPATH = 'far'");
    project.case("t/1", "", "4").file(
        "a.py",
        "import os, sys, k; import o\nfrom lib import (\n    m,\n    n as other,\n)\n\
         sys.path.append(os.path.join(os.path.dirname(__file__), 'added')); import p\nprint(k.v + m.v + other.v + o.v + p.v - 1)",
    );
    let watching = Watching::start(&project, "t a.py --watch");
    assert!(watching.run(0).contains("1 passed"));
    for (index, module) in modules.iter().enumerate() {
        project.file(module, "v = 2");
        assert!(
            watching
                .run(index + 1)
                .contains(&format!("got {}", index + 5))
        );
    }
}

#[test]
fn follows_what_the_compiler_read() {
    require!("javac");
    let project = Project::new();
    let class = |value| format!("class K {{ static int k = {value}; }}");
    project.file(
        "casecheck.toml",
        "language.java.flags = ['-sourcepath', 'lib']",
    );
    project
        .case("t/1", "", "1")
        .file("lib/K.java", class(1))
        .file(
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.print(K.k); } }",
        );
    let watching = Watching::start(&project, "t Main.java --watch");
    assert!(watching.run(0).contains("1 passed"));
    project.file("lib/K.java", class(2));
    assert!(watching.run(1).contains("expected 1, got 2"));
}

#[test]
fn a_terminal_is_cleared_before_each_further_run() {
    require!("python3");
    let driver = r#"
import os, pty, signal, sys
signal.alarm(90)
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[1], [sys.argv[1], "t", "-c", "cat", "--watch", "--color", "never"])
def run():
    text = b""
    while b"watching" not in text:
        text += os.read(terminal, 4096)
    return b"\x1b[2J" in text
first = run()
open("t/1.out", "w").write("2")
print(first, run())
os.kill(child, 2)
"#;
    let project = Project::new();
    project.case("t/1", "1", "1");
    let mut command = project.program("python3");
    command.args(["-c", driver, CASECHECK]).env("TERM", "xterm");
    Run::of(&mut command).exits(0).says("False True");
}

#[test]
fn the_tests_of_cph_are_watched_from_their_first_appearance() {
    require!("python3");
    let project = Project::new();
    project.tree("A.py A1");
    let watching = Watching::start(&project, "A.py --watch");
    assert!(watching.run(0).contains("1 passed, 0 failed"));
    for (answer, totals) in [("2", "1 passed, 1 failed"), ("1", "2 passed")] {
        let saved = format!(r#"{{"tests": [{{"input": "1", "output": "{answer}"}}]}}"#);
        project.file(".cph/.A.py_0.prob", saved);
        eventually(totals, || watching.log().contains(totals));
    }
}

#[cfg(unix)]
#[test]
fn follows_links_new_settings_and_folders_that_are_replaced() {
    require!("python3");
    let edits: [fn(&Project); 4] = [
        |project| _ = project.file("tests/casecheck.toml", "compare = 'exact'"),
        |project| _ = project.file("../real", "2\n"),
        |project| _ = project.case("2", "", "2\n"),
        |project| {
            project.file("new/a.py", "print(0)");
            std::fs::rename(project.path("s"), project.outside("old")).unwrap();
            std::fs::rename(project.path("new"), project.path("s")).unwrap();
        },
    ];
    for edit in edits {
        let project = Project::new();
        project
            .file("tests/1.in", "")
            .file("../real", "1\n")
            .file("s/a.py", "print('1 ')");
        std::os::unix::fs::symlink(project.path("../real"), project.path("tests/1.out")).unwrap();
        let watching = Watching::start(&project, "s/a.py --watch");
        assert!(watching.run(0).contains("0 failed"));
        edit(&project);
        eventually("a failure", || watching.log().contains("1 failed"));
    }
}

#[test]
fn cases_that_are_tagged_as_a_cache_are_watched() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A.py tests/big/1")
        .file("tests/big/CACHEDIR.TAG", "");
    let watching = Watching::start(&project, "tests A.py --watch");
    assert!(watching.run(0).contains("0 failed"));
    project.file("tests/big/1.out", "other\n");
    eventually("a failure", || watching.log().contains("1 failed"));
}
