//! `--reuse` saves runs, and changes no verdict.

use std::fs::File;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::{Project, Run};

fn reused(run: &Run) -> usize {
    run.column("results", "reused").matches("true").count()
}

/// Each file has a right text and a wrong one, mostly of the same length.
#[rustfmt::skip]
const FILES: &[(&str, [&str; 2])] = &[
    ("c/main.c", ["#include <stdio.h>\n#include \"k.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * K + 0 + EXTRA); }",
                  "#include <stdio.h>\n#include \"k.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * K + 1 + EXTRA); }"]),
    ("c/k.h", ["#define K 2", "#define K 3"]),
    ("c/casecheck.toml", ["solution = 'main.c'\nlanguage.c.flags = '-DEXTRA=0'", "solution = 'main.c'\nlanguage.c.flags = '-DEXTRA=1'"]),
    ("c/1.in", ["4\n", "5\n"]),
    ("c/1.out", ["8\n", "9\n"]),
    ("c/2.in", ["1\n", "2\n"]),
    ("c/2.out", ["2\n", "3\n"]),
    ("py/main.py", ["from lib import k\nprint(int(input()) * k.K + 0.0)", "from lib import k\nprint(int(input()) * k.K + 1.0)"]),
    ("py/lib/k.py", ["K = 2", "K = 3"]),
    ("py/casecheck.toml", ["solution = 'main.py'\ntolerance = 1e-6", "solution = 'main.py'\nignore-case = true"]),
    ("py/1.in", ["4\n", "5\n"]),
    ("py/1.out", ["8\n", "9\n"]),
    ("checked/main.py", ["print(input())", "print(0*input())"]),
    ("checked/check.py", ["import sys, rule\nsys.exit(open(sys.argv[2]).read() != rule.WANTED)", "import sys, rule\nsys.exit(open(sys.argv[2]).read() != rule.WANTED*2)"]),
    ("checked/rule.py", ["WANTED = 'x\\n'", "WANTED = 'y\\n'"]),
    ("checked/casecheck.toml", ["solution = 'main.py'\nchecker = 'check.py'", "solution = 'main.py'\ncompare = 'exact'"]),
    ("checked/1.in", ["x\n", "y\n"]),
    ("checked/1.out", ["any\n", "all\n"]),
];

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn verdicts_are_the_same_with_it_and_without_after_random_edits() {
    require!("gcc", "python3");
    let project = Project::new();
    // An edit keeps the file's time, so only its content can give it away.
    let save = |name: &str, text: &str| {
        let name = format!("all/{name}");
        let file = File::options()
            .append(true)
            .open(project.file(&name, text).path(&name));
        file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    for (name, [right, _]) in FILES {
        save(name, right);
    }
    assert_eq!(reused(&project.judge("all --reuse").exits(0)), 0);
    assert_eq!(
        reused(&project.judge("all --reuse").exits(0).says("4 reused")),
        4
    );
    assert_eq!(reused(&project.judge("all")), 0);

    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut files: Vec<_> = FILES.iter().collect();
    files.extend(FILES.sample(&mut random, 8));
    let (mut failures, mut savings) = (0, 0);
    for (name, [right, wrong]) in files {
        save(name, wrong);
        let (other, texts) = FILES.choose(&mut random).unwrap();
        if other != name && random.random_bool(0.3) {
            save(other, texts[1]);
        }
        let (with, without) = (project.judge("all --reuse"), project.judge("all"));
        assert_eq!(
            with.column("results", "verdict"),
            without.column("results", "verdict"),
            "{name}, {other}"
        );
        failures += usize::from(with.code == Some(1));
        savings += reused(&with);
        save(name, right);
        save(other, texts[0]);
    }
    assert!(failures >= 20 && savings >= 50, "{failures} {savings}");
}

#[test]
fn failures_close_calls_and_unconfined_runs_always_run_again() {
    require!("python3", "node");
    let project = Project::new();
    project.tree("t/1").script("run", "cat");
    let again = |line: &str| {
        project.run(&format!("t --reuse {line}"));
        reused(&project.judge(&format!("t --reuse {line}")))
    };
    for (name, source, count) in [
        (
            "a.py",
            "import sys, os.path as p\nprint(open('/dev/stdin').read())".to_owned(),
            1,
        ),
        (
            "a.js",
            "console.log(require('fs').readFileSync(0, 'utf8'))".into(),
            1,
        ),
        ("a.py", "print('y')".into(), 0),
    ] {
        project.file(name, &source);
        assert_eq!(again(name), count, "{source}");
    }
    assert_eq!(again("-c cat"), 0);
    assert_eq!(again("-s run"), 1);
    assert_eq!(again("-s run --confine=false"), 0);
    project.file(
        "a.py",
        "import time\nwhile time.process_time() < 0.6: pass\nprint('x')",
    );
    assert_eq!(again("a.py -t 1"), 0);
    assert_eq!(again("a.py -t 4"), 1);
}

#[test]
fn a_file_that_is_reached_in_a_roundabout_way_counts_too() {
    require!("python3", "node", "gcc");
    let wrapped = "from lib import (\n    g,  # one\n    h,\n)\nprint(h.X)";
    let from_file = "#include <stdio.h>\nint main() { putchar(fgetc(fopen(DATA, \"r\"))); }";
    for (line, source, edited) in [
        ("a.py", wrapped, "lib/h.py"),
        ("a.py", "from lib import *\nprint(h.X)", "lib/h.py"),
        ("a.py", "print(__import__('l' + 'ib.h').h.X)", "lib/h.py"),
        ("a.js", "console.log(require('./lib'))", "lib/m.js"),
        ("a.js", "console.log(require('./link'))", "lib/m.js"),
        ("a.js", "console.log(require('./lib/m.js'))", "package.json"),
        (
            "a.c --read word.txt --flags \"'-DDATA=\\\"WORD\\\"'\"",
            from_file,
            "word.txt",
        ),
    ] {
        let project = Project::new();
        project
            .tree("t/1")
            .file(line.split(' ').next().unwrap(), source)
            .file("lib/__init__.py", "__all__ = ['h']")
            .file("lib/g.py", "")
            .file("lib/h.py", "X = 'x'")
            .file("lib/package.json", r#"{"main": "m.js"}"#)
            .file("lib/m.js", "module.exports = 'x'")
            .file("lib/n.js", "module.exports = require('./m')")
            .file("package.json", "{}")
            .file("word.txt", "x");
        std::os::unix::fs::symlink("lib/n.js", project.path("link.js")).unwrap();
        let line = format!(
            "t --reuse {}",
            line.replace("WORD", project.path("word.txt").to_str().unwrap())
        );
        project.run(&line).exits(0);
        project
            .file(edited, r#"{"type": "module"}"#)
            .run(&line)
            .exits(1);
    }
}

#[test]
fn of_a_search_path_only_the_modules_that_are_named_count() {
    require!("python3");
    let project = Project::new();
    project
        .tree("t/1")
        .file("a.py", "import k\nprint(k.X)")
        .file("far/k.py", "X = 'x'")
        .file("far/other.py", "import subprocess")
        .file("casecheck.toml", "language.python.env.PYTHONPATH = 'far'");
    project.run("t a.py --reuse").exits(0);
    project.run("t a.py --reuse").says("1 reused");
    project.file("far/k.py", "X = 'y'");
    project.run("t a.py --reuse").exits(1);
}

#[test]
fn a_module_that_is_installed_later_counts() {
    require!("python3");
    let project = Project::new();
    project.tree("t/1").file(
        "a.py",
        "try: import atcoder\nexcept ImportError: print('x')",
    );
    let venv = ["-m", "venv", "--without-pip", "env"];
    Run::of(project.program("python3").args(venv)).exits(0);
    project.file(
        "casecheck.toml",
        "language.python.run = 'env/bin/python {source}'",
    );
    project.run("t a.py --reuse").exits(0);
    project.run("t a.py --reuse").says("1 reused");
    let version = std::fs::read_dir(project.path("env/lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    std::fs::write(version.path().join("site-packages/atcoder.py"), "").unwrap();
    project.run("t a.py --reuse").exits(1).says("WA");
}

#[test]
fn a_failure_in_any_run_cancels_the_pass_of_the_same_program() {
    require!("python3");
    let project = Project::new();
    project.tree("t/1").file("a.py", "print('x ')");
    project.run("t a.py --reuse").exits(0);
    project.file("a.py", "print('y')").run("t a.py").exits(1);
    project
        .file("a.py", "print('x ')")
        .run("t a.py --reuse")
        .says("1 reused");
    project.run("t a.py --compare exact").exits(1);
    let run = project
        .run_logged("t a.py --reuse")
        .exits(0)
        .never_shows("1 reused");
    assert_eq!(run.stderr.matches("running a.py").count(), 10);
    project.run("t a.py --reuse").says("1 reused");
}

#[test]
fn a_pass_that_has_a_note_gives_it_again() {
    require!("python3");
    let project = Project::new();
    project
        .tree("t/1")
        .file("a.py", "")
        .file("talk.py", "import sys\nopen(sys.argv[2], 'w').write('log')");
    for _ in 0..2 {
        project
            .run("t a.py --interactor talk.py --protocol testlib --reuse")
            .notes("unread-log");
    }
}
