//! A cached build equals a fresh one.

use std::fs;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::{Project, Run, eventually};

const PRINTS_K: &str = "#include <stdio.h>\nint k(void);\nint main(void) { printf(\"%d\", k()); }";

fn shell(project: &Project, line: &str) {
    Run::of(project.program("sh").args(["-c", line])).exits(0);
}

/// Makes a library whose function `k` gives this value.
fn archive(project: &Project, path: &str, value: u32) {
    project.file("k.c", format!("int k(void) {{ return {value}; }}"));
    let line = format!("mkdir -p $(dirname {path}) && gcc -c k.c && ar rc {path} k.o");
    shell(project, &line);
}

/// The solution prints 1, and is not built again, until `change` is made.
#[track_caller]
fn assert_follows(project: &Project, solution: &str, change: impl FnOnce()) {
    let line = format!("t {solution}");
    project.case("t/1", "", "1").judge(&line).verdicts("AC");
    project.run_logged(&line).exits(0).says("reusing the build");
    change();
    project.judge(&line).verdicts("WA");
}

#[test]
fn a_header_in_a_folder_that_a_flag_names_counts() {
    require!("gcc");
    let project = Project::new();
    let source = "#include <stdio.h>\n#include <k.h>\nint main(void) { printf(\"%d\", K); }";
    project.file(
        "casecheck.toml",
        "language.c.flags = ['-I{source-folder}/lib']",
    );
    project
        .file("a/a.c", source)
        .file("a/lib/k.h", "#define K 1");
    project
        .file("b/a.c", source)
        .file("b/lib/k.h", "#define K 2");
    assert_follows(&project, "a/a.c", || {
        project.judge("t b/a.c").verdicts("WA");
        project.file("a/lib/k.h", "#define K 3");
    });
}

#[test]
fn a_forced_include_is_that_of_each_source() {
    require!("gcc");
    let project = Project::new();
    let source = "int main(void) { printf(\"%d\", K); }";
    project.file("casecheck.toml", "language.c.flags = '-include k.h'");
    project.file("a/a.c", source).file("a/k.h", "#define K 1");
    project.file("b/a.c", source).file("b/k.h", "#define K 2");
    project.case("t/1", "", "1").judge("t a/a.c").verdicts("AC");
    project.judge("t b/a.c").verdicts("WA");
}

#[test]
fn a_library_counts_and_so_does_one_that_comes_to_hide_it() {
    require!("gcc", "ar");
    let project = Project::new();
    project.file("a.c", PRINTS_K).file("first/.keep", "");
    project.file(
        "casecheck.toml",
        "language.c.flags = '-pipe -Lfirst -L lib -lk'",
    );
    archive(&project, "lib/libk.a", 1);
    // Older files are known by their times rather than their contents.
    std::thread::sleep(Duration::from_millis(2100));
    assert_follows(&project, "a.c", || archive(&project, "lib/libk.a", 2));
    archive(&project, "lib/libk.a", 1);
    assert_follows(&project, "a.c", || archive(&project, "first/libk.a", 2));
}

#[test]
fn a_variable_that_the_compiler_reads_counts() {
    require!("gcc", "ar");
    let project = Project::new();
    project.case("t/1", "", "1").file("a.c", PRINTS_K);
    project.file("casecheck.toml", "language.c.flags = '-lk'");
    project.file("b.rs", "fn main() { print!(\"{}\", env!(\"K\")) }");
    for (value, code) in [(1, 0), (2, 1)] {
        archive(&project, &format!("{value}/libk.a"), value);
        for (solution, name) in [("a.c", "LIBRARY_PATH"), ("b.rs", "K")] {
            Run::of(
                project
                    .command("t")
                    .arg(solution)
                    .env(name, value.to_string()),
            )
            .exits(code);
        }
    }
}

#[test]
fn a_class_on_the_source_path_counts() {
    require!("javac");
    let project = Project::new();
    let class =
        |value| format!("package util; public class K {{ public static int k = {value}; }}");
    project.file(
        "casecheck.toml",
        "language.java.flags = ['-sourcepath', '.']",
    );
    project.file("util/K.java", class(1)).file(
        "Main.java",
        "class Main { public static void main(String[] a) { System.out.print(util.K.k); } }",
    );
    assert_follows(&project, "Main.java", || {
        _ = project.file("util/K.java", class(2))
    });
    let run = project
        .file("util/K.java", class(1) + "}")
        .run("t Main.java");
    run.exits(1).says("K.java:1: error").never_shows("[parsing");
}

#[test]
fn a_crate_counts() {
    let project = Project::new();
    let make = |value| {
        project.file("k.rs", format!("pub const K: u8 = {value};"));
        shell(&project, "rustc --crate-type lib --out-dir lib k.rs");
    };
    make(1);
    project.file(
        "casecheck.toml",
        "language.rust.flags = '-L lib --extern k'",
    );
    project.file("a.rs", "fn main() { print!(\"{}\", k::K) }");
    assert_follows(&project, "a.rs", || make(2));
}

#[test]
fn go_is_cached_only_with_the_standard_library_alone() {
    require!("go");
    let project = Project::new();
    project.case("t/1", "", "1");
    project.file(
        "plain.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Print(1) }",
    );
    project.run("t plain.go").exits(0);
    project.run_logged("t plain.go").says("reusing the build");
    project.file(
        "a.go",
        "package main\nimport (\"fmt\"; \"k\")\nfunc main() { fmt.Print(k.K) }",
    );
    for (value, code) in [(1, 0), (2, 1)] {
        project.file("go/src/k/k.go", format!("package k\nconst K = {value}"));
        let mut command = project.command("t a.go");
        Run::of(
            command
                .env("GO111MODULE", "off")
                .env("GOPATH", project.path("go")),
        )
        .exits(code);
    }
}

#[test]
fn what_cannot_be_known_is_built_again() {
    require!("gcc");
    let project = Project::new();
    let value = project.path("value").display().to_string();
    project.case("t/1", "", "1").file("a.own", "");
    project.file(
        "casecheck.toml",
        format!(
            "[language.own]\nextensions = ['own']\nrun = 'cat {{program}}'\n\
             compile = ['sh', '-c', 'cp {value} $0', '{{program}}']"
        ),
    );
    project.file(
        "b.c",
        format!(
            "__asm__(\".data; k: .incbin \\\"{value}\\\"; .text\"); extern char k;\n\
             int main(void) {{ putchar(k); }}"
        ),
    );
    for (value, verdicts) in [("1", "AC AC"), ("2", "WA WA")] {
        project
            .file("value", value)
            .judge("t a.own b.c")
            .verdicts(verdicts);
    }
}

#[test]
fn the_precompiled_header_follows_what_went_into_it() {
    require!("g++");
    let project = Project::new();
    let header = |value| format!("#include <cstdio>\nconst int K = {value};");
    let source =
        |text| format!("#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", K); }} // {text}");
    project.file("casecheck.toml", "language.cpp.flags = '-Ilib'");
    project
        .file("lib/bits/stdc++.h", header(1))
        .file("a.cpp", source(1));
    project.case("t/1", "", "1").run("t a.cpp").exits(0);
    let mut edits = 2..;
    eventually("a build with the precompiled header", || {
        project.file("a.cpp", source(edits.next().unwrap()));
        let cache = format!("\"-I{}", project.outside("cache").display());
        project
            .run_logged("t a.cpp")
            .exits(0)
            .stderr
            .contains(&cache)
    });
    project
        .file("lib/bits/stdc++.h", header(2))
        .judge("t a.cpp")
        .verdicts("WA");
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn after_any_edits_a_cached_build_prints_what_a_fresh_one_does() {
    require!("gcc", "ar");
    let project = Project::new();
    project.file(
        "casecheck.toml",
        "language.c.flags = '-I{source-folder}/near -Ifar -L{source-folder}/near -Lfar -lk'",
    );
    let source = "#include <stdio.h>\n#include \"a.h\"\nint k(void);\n\
                  int main(void) { printf(\"%d-%d-%d\", A, B, k()); }";
    project
        .case("t/1", "", "none")
        .file("p/main.c", source)
        .file("q/main.c", source);
    let place = |folder: &str, name: &str, value: u32| {
        let path = format!("{folder}/{name}");
        match name {
            "a.h" => _ = project.file(&path, format!("#include <b.h>\n#define A {value}")),
            "b.h" => _ = project.file(&path, format!("#define B {value}")),
            _ => archive(&project, &path, value),
        }
    };
    let names = ["a.h", "b.h", "libk.a"];
    names.iter().for_each(|name| place("far", name, 0));
    let mut random = ChaCha8Rng::seed_from_u64(13);
    for step in 0..12 {
        let folder = ["far", "p", "p/near", "q/near"][random.random_range(0..4)];
        let name = names[random.random_range(0..3)];
        if folder != "far" && random.random_bool(0.3) {
            let _ = fs::remove_file(project.path(&format!("{folder}/{name}")));
        } else {
            place(folder, name, random.random_range(0..3));
        }
        let printed = |cache: &str| {
            let mut command = project.command("t p/main.c q/main.c --json -");
            let run = Run::of(command.env("CASECHECK_CACHE_DIR", project.outside(cache)));
            run.verdicts("WA WA").column("results", "message")
        };
        let fresh = printed(&format!("fresh-{step}"));
        assert!(fresh.contains("got "), "{fresh}");
        assert_eq!(printed("cache"), fresh, "at step {step}");
    }
}

#[test]
fn a_variable_that_a_wrapper_reads_counts() {
    require!("gcc");
    let project = Project::new();
    let real = which::which("gcc").unwrap();
    project.script(
        "bin/gcc",
        &format!("exec '{}' $CFLAGS \"$@\"", real.display()),
    );
    project
        .case("t/1", "", "1")
        .file("a.c", "main() { printf(\"%d\", K); return 0; }");
    let path = format!(
        "{}:{}",
        project.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    for (flags, code) in [("-DK=1", 0), ("-DK=2", 1)] {
        Run::of(
            project
                .command("t a.c")
                .env("PATH", &path)
                .env("CFLAGS", flags),
        )
        .exits(code);
    }
}
