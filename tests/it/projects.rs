//! Sources that are parts of a project, and what a compile error says.

use crate::harness::{Project, Run};

fn project() -> Project {
    let project = Project::new();
    project.case("t/1", "", "1");
    project
}

#[test]
fn java_finds_its_siblings_and_other_packages() {
    require!("javac");
    let project = project();
    let main = "package boj.gold; import util.*;\n\
        public class Main { public static void main(String[] a) { System.out.println(Near.K * Far.k()); } }";
    let far =
        |k| format!("package util; public class Far {{ public static int k() {{ return {k}; }} }}");
    project
        .file("src/boj/gold/Main.java", main)
        .file(
            "src/boj/gold/Near.java",
            "package boj.gold; class Near { static int K = 1; }",
        )
        .file("src/boj/gold/Broken.java", "not Java")
        .file("src/util/Far.java", far(1));
    project.judge("t src/boj/gold/Main.java").verdicts("AC");
    project.file("src/util/Far.java", far(2));
    project.judge("t src/boj/gold/Main.java").verdicts("WA");
    assert!(!project.path("src/util/Far.class").exists());
}

#[test]
fn relative_search_paths_start_from_the_current_folder() {
    require!("javac", "gcc", "python3");
    let project = project();
    project
        .file("lib/Base.java", "public class Base { static int k = 1; }")
        .file("Main.java", "public class Main extends Base { public static void main(String[] a) { System.out.println(k); } }")
        .file("lib/k.h", "#define K 1\n")
        .file("a.c", "#include <stdio.h>\n#include <k.h>\nint main() { printf(\"%d\", K); }")
        .file("lib/k.py", "K = 1")
        .file("a.py", "import k\nprint(k.K)");
    Run::of(project.program("javac").arg("lib/Base.java")).exits(0);
    project.remove("lib/Base.java");
    let mut command = project.command("t Main.java a.c a.py --json -");
    command.envs(["CLASSPATH", "CPATH", "PYTHONPATH"].map(|name| (name, "lib")));
    Run::of(&mut command).verdicts("AC AC AC");
}

#[test]
fn go_builds_with_its_module_its_siblings_and_its_embedded_files() {
    require!("go");
    let project = project();
    let main =
        "package main\nimport (\"fmt\"; \"mine/lib\")\nfunc main() { fmt.Println(lib.K * near) }\n";
    project
        .file("go.mod", "module mine\ngo 1.18\n")
        .file("lib/k.go", "package lib\nconst K = 1\n")
        .file("a/main.go", main)
        .file("a/near.go", "package main\nconst near = 1\n");
    project.judge("t a/main.go").verdicts("AC");
    project.file("lib/k.go", "package lib\nconst K = 2\n");
    project.judge("t a/main.go").verdicts("WA");

    let embedding = "package main\nimport (_ \"embed\"; \"fmt\")\n//go:embed k.txt\nvar k string\nfunc main() { fmt.Println(k) }\n";
    project.file("a/other.go", embedding).file("a/k.txt", "1");
    project.judge("t a/other.go a/main.go").verdicts("AC WA");
}

#[test]
fn cargo_builds_a_binary_with_its_dependencies_and_misses_no_change() {
    require!("cargo");
    let project = project();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    project
        .file(
            "p/Cargo.toml",
            package("p") + "[dependencies]\nk = { path = '../k' }\n",
        )
        .file("p/src/bin/a.rs", "fn main() { println!(\"{}\", k::K) }")
        .file("p/src/bin/b.rs", "fn main() { nothing }")
        .file("k/Cargo.toml", package("k"))
        .file("older.rs", "pub const K: u8 = 2;")
        .file("k/src/lib.rs", "pub const K: u8 = 1;");
    project
        .judge("t p/src/bin/a.rs p/src/bin/b.rs")
        .verdicts("AC CE")
        .says("nothing");
    std::fs::rename(project.path("older.rs"), project.path("k/src/lib.rs")).unwrap();
    project.judge("t p/src/bin/a.rs").verdicts("WA");
    assert!(!project.path("p/target").exists());
    project
        .remove("k/Cargo.toml")
        .run("t p/src/bin/a.rs")
        .exits(2)
        .says("Cargo");
}

#[test]
fn a_compile_error_that_a_newer_standard_cures_names_the_flag() {
    require!("g++");
    let project = project();
    for (body, flag) in [
        (
            "std::set<int> s{1}; std::printf(\"%d\", s.contains(1));",
            "-std=gnu++20",
        ),
        (
            "std::printf(\"%d\", std::string(\"ab\").contains('a'));",
            "-std=gnu++23",
        ),
    ] {
        let source = format!(
            "#include <cstdio>\n#include <set>\n#include <string>\nint main() {{ {body} }}\n"
        );
        project.file("a.cpp", source);
        project
            .run("t a.cpp")
            .exits(1)
            .says(&format!("--flags {flag},"));
        project.run(&format!("t a.cpp --flags {flag}")).exits(0);
    }
    project.file("a.cpp", "int main() { return absent; }");
    project.run("t a.cpp").exits(1).never_says("standard");
}

#[test]
fn a_pypy_shebang_is_obeyed_unless_the_settings_choose() {
    require!("pypy3");
    let project = project();
    project.file(
        "a.py",
        "#!/usr/bin/env pypy3\nimport sys\nprint(int(sys.implementation.name == 'pypy'))\n",
    );
    project.run("t a.py").exits(0).never_says("note");
    project.file(
        "casecheck.toml",
        "[defaults]\nlanguage.python.run = 'python3 {source}'",
    );
    project.run("t a.py").exits(1).notes("unused-interpreter");
}
