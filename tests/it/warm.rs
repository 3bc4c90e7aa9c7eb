//! Warm starts must behave as cold ones, or be found out.

use crate::harness::{Project, Run, eventually};

fn with_cases(count: usize, input: &str, answer: &str) -> Project {
    let project = Project::new();
    (0..count).for_each(|number| _ = project.case(&format!("t/{number}"), input, answer));
    project
}

/// Fails unless some cases were forked, and every one of those passed as it was.
#[track_caller]
fn assert_passes_warm(project: &Project, solution: &str) {
    project
        .run_logged(&format!("t {solution}"))
        .exits(0)
        .says("forked=true")
        .never_says("again cold");
}

/// These are Python and C for "my parent is a copy of me".
const IS_WARM_PYTHON: &str =
    "import os\nis_warm = 'server.py' in open('/proc/self/cmdline').read()\n";
const IS_WARM_C: &str = "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>
    int is_warm(void) { char path[64], mine[4096] = {0}, parents[4096] = {0}; sprintf(path, \"/proc/%d/exe\", getppid());
    readlink(path, parents, 4095); readlink(\"/proc/self/exe\", mine, 4095); return !strcmp(mine, parents); }\n";

#[test]
fn a_disagreement_leaves_the_cold_verdict_and_a_note() {
    require!("gcc", "python3", "pypy3");
    let project = with_cases(20, "", "0");
    project.file(
        "a.c",
        format!("{IS_WARM_C}int main(void) {{ printf(\"%d\", is_warm()); }}"),
    );
    project.file("a.py", format!("{IS_WARM_PYTHON}print(int(is_warm))"));
    for solution in ["a.c", "a.py"] {
        project
            .run(&format!("t {solution}"))
            .exits(0)
            .notes("fails-only-warm");
        project
            .run(&format!("t {solution} --cold"))
            .exits(0)
            .never_notes("fails-only-warm");
    }
    project
        .file("t/casecheck.toml", "language.python.run = 'pypy3 {source}'")
        .run("t a.py")
        .exits(0)
        .says("warm start");
}

#[test]
fn the_stub_survives_any_global_and_carries_nothing_over() {
    require!("g++");
    let source = "extern \"C\" int printf(const char *, ...);
        int read, write, time, fork, close, wait4, kill, syscall, dup2, recvmsg, runs;
        struct Early { Early() { printf(\"early %d \", ++runs); } } early;
        int main() { printf(\"%d\", ++read + time + fork); }";
    assert_passes_warm(
        with_cases(250, "", "early 1 1").file("a.cpp", source),
        "a.cpp",
    );
}

#[test]
fn a_python_child_behaves_as_the_script_would() {
    require!("python3");
    let source = "import atexit, io, os, sys, threading
from sys import stdin
facts = [__name__, sys.argv == [__file__], sys.path[0] == os.path.dirname(__file__), sys.modules['__main__'].stdin is stdin]
print(*facts, stdin.seekable(), os.fstat(0).st_size, stdin.readline().strip(), sorted(os.listdir('/proc/self/fd')))
print(sorted(name for name in globals() if name.startswith('__')), flush=True)
late = open(1, 'w', closefd=False)
late.write('never closed')
atexit.register(print, 'at exit')
threading.Timer(0.01, print, ['thread']).start()
exit()";
    let project = with_cases(20, "뱀\n", "");
    project.file("a.py", source);
    let script = project.path("a.py").canonicalize().unwrap();
    let cold = Run::of(
        project
            .program("python3")
            .arg(script)
            .stdin(std::fs::File::open(project.path("t/0.in")).unwrap()),
    )
    .exits(0);
    (0..20).for_each(|number| _ = project.file(&format!("t/{number}.out"), &cold.stdout));
    assert_passes_warm(&project, "a.py");
}

#[test]
fn python_still_does_what_only_its_ending_does() {
    require!("python3");
    let project = with_cases(20, "", "1");
    for source in [
        "import sys\nprint(1)\nsys.exit(0)",
        "out = open(1, 'w')\nout.write('1')",
        "import sys\nsys.stdout = open(1, 'w')\nprint(1)",
        "class Late:\n  def __del__(self): print(1)\nlate = Late()",
        "def late():\n  try: yield\n  finally: print(1)\nkept = late()\nnext(kept)",
        "import atexit\natexit.register(print, 1)",
        "import threading\nthreading.Timer(0.01, print, [1]).start()",
    ] {
        assert_passes_warm(project.file("a.py", source), "a.py");
    }
}

#[test]
fn java_shares_classes_once_they_are_archived_and_keeps_its_collector() {
    require!("javac");
    let project = with_cases(2, "", "Copy");
    project.file(
        "a.java",
        "class Main { public static void main(String[] a) { System.out.println(java.lang
        .management.ManagementFactory.getGarbageCollectorMXBeans().get(0).getName()); } }",
    );
    let shares = |flags: &str| {
        let run = project.run_logged(&format!("t a.java -j 1 {flags}"));
        let run = run.exits(0).never_says("again cold");
        run.stderr.contains("-XX:SharedArchiveFile=/")
    };
    // The archive is made at the lowest priority, so busy polling would starve it.
    eventually("the archive", || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        shares("")
    });
    assert!(!shares("--cold"));
}

#[test]
fn what_a_start_costs_is_measured_on_the_program_itself() {
    require!("python3");
    let project = with_cases(32, "", "");
    // Compiling this takes far longer than running it.
    let table = "if 0: table = [".to_owned() + &"(1, a),".repeat(40_000) + "]\n";
    let work = "import time\nend = time.process_time() + float(open(0).read() or 0)\nwhile time.process_time() < end: pass";
    project.file("a.py", table + work);
    let cold = project.judge("t/0.in a.py").exits(0);
    let start = cold.json()["results"][0]["cpu_ms"].as_f64().unwrap() / 1e3;
    // Warm, the last case is well within the limit, and with its start it is not.
    let limit = 2.0 * start;
    project.file("t/31.in", (1.4 * start).to_string());
    project
        .run_logged(&format!("t a.py -j 1 -t {limit:.3}"))
        .says("forked=true")
        .says("NearLimit");
}

#[test]
fn a_failure_that_comes_by_chance_stands() {
    require!("python3");
    let project = with_cases(32, "", "1");
    let mark = project.outside("mark");
    // The last case fails the first time only.
    project.file("t/31.in", "flip").file("a.py", format!("import os\nfails = open(0).read() and not os.path.exists({mark:?})\nif fails: open({mark:?}, 'w')\nprint(0 if fails else 1)"));
    project
        .run("t a.py -j 1 --confine=false")
        .exits(1)
        .says("31 passed, 1 failed")
        .says("unstable");
}

#[test]
fn an_old_python_starts_warm_too() {
    require!("python3.8");
    let project = with_cases(20, "", "1");
    project
        .file(
            "t/casecheck.toml",
            "language.python.run = 'python3.8 {source}'",
        )
        .file("a.py", "import math\nprint(1)");
    assert_passes_warm(&project, "a.py");
}

#[test]
fn a_solution_that_spoils_its_input_spoils_no_later_one() {
    require!("python3");
    let source = "import fcntl, os\nprint(open(0, closefd=False).read())\nos.write(0, b'more')\n\
                  fcntl.fcntl(0, fcntl.F_SETFL, os.O_APPEND * (os.fstat(0).st_size < 7))";
    let project = Project::new();
    for (name, text) in [("1", "a long one\n"), ("2", "b\n"), ("3", "c\n")] {
        project.case(&format!("t/{name}"), text, text);
    }
    project.file("a.py", source).run("t a.py -j 1").exits(0);
}

#[test]
fn only_a_module_of_the_users_keeps_the_standard_ones_from_being_preloaded() {
    require!("python3");
    let project = with_cases(20, "", "False");
    let source = "import sys\nprint('heapq' in sys.modules)\nimport heapq";
    project.file("a.py", source).file("array.c", "");
    project.run("t a.py -j 1").notes("fails-only-warm");
    project.file("array.py", "");
    assert_passes_warm(&project, "a.py -j 1");
}

#[test]
fn python_without_buffers_passes_warm() {
    require!("python3");
    let project = with_cases(20, "1", "1");
    project.file("a.py", "print(input())").file(
        "casecheck.toml",
        "language.python.run = 'python3 -u {source}'",
    );
    assert_passes_warm(&project, "a.py");
}

#[test]
fn the_time_that_a_server_takes_to_start_is_not_taken_for_sleep() {
    require!("python3");
    let project = with_cases(20, "", "");
    let slow_start =
        format!("{IS_WARM_PYTHON}import time\nwhile is_warm and time.process_time() < 2.5: pass");
    project
        .file("a.py", "")
        .file("site/sitecustomize.py", slow_start)
        .file("casecheck.toml", "language.python.env.PYTHONPATH = 'site'");
    assert_passes_warm(&project, "a.py -j 1 -t 0.4");
}

#[test]
fn python_meets_sixteen_hash_seeds_and_forks_read_as_a_cold_start_does() {
    require!("python3");
    let project = Project::new();
    project.file("a.py", "print(1)");
    (0..64).for_each(|number| _ = project.case(&format!("t/{number}"), "1 ".repeat(9000), "1"));
    let run = project.run_logged("t a.py -j 1").exits(0);
    let starts: Vec<_> = run
        .stderr
        .lines()
        .filter(|line| line.contains("running a.py"))
        .collect();
    let cold = |part: &[&str]| {
        part.iter()
            .filter(|line| line.contains("forked=false"))
            .count()
    };
    assert_eq!([cold(&starts[..32]), cold(&starts[32..])], [8, 8]);

    project.file("a.py", "import sys\nprint(len(sys.stdin.buffer.read1()))");
    project.run("t a.py --bless=all").exits(0);
    project
        .run_logged("t a.py")
        .exits(0)
        .never_says("again cold");
}
