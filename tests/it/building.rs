//! The build cache.

use std::process::Stdio;

use crate::harness::{Project, Run};

fn prints(value: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\\n\", {value}); }}\n")
}

/// Puts a wrapper that logs each start before the real compiler, and returns the PATH with it.
fn logging(project: &Project, compiler: &str) -> String {
    let (real, log) = (which::which(compiler).unwrap(), project.path("log"));
    project.file("log", "").script(
        &format!("bin/{compiler}"),
        &format!(
            "echo \"$@\" >> '{}'; exec '{}' \"$@\"",
            log.display(),
            real.display()
        ),
    );
    format!(
        "{}:{}",
        project.path("bin").display(),
        std::env::var("PATH").unwrap()
    )
}

#[test]
fn the_verdict_follows_every_edit() {
    require!("gcc");
    let project = Project::new();
    project.case("t/1", "", "1");
    let with_header = format!("#include \"lib/a.h\"\n{}", prints("VALUE"));
    for (file, content, verdict) in [
        ("main.c", prints("1"), "AC"),
        ("main.c", prints("2"), "WA"),
        ("main.c", prints("1"), "AC"),
        ("main.c", prints("1 +"), "CE"),
        ("main.c", with_header, "CE"),
        ("lib/a.h", "#include \"b.h\"".into(), "CE"),
        ("lib/b.h", "#define VALUE 1".into(), "AC"),
        ("lib/b.h", "#define VALUE 2".into(), "WA"),
        (
            "main.c",
            format!(
                "#define NAME \"lib/b.h\"\n#include NAME\n{}",
                prints("VALUE")
            ),
            "WA",
        ),
        ("lib/b.h", "#define VALUE 1".into(), "AC"),
        (
            "main.c",
            format!("#include <b.h>\n{}", prints("VALUE + EXTRA")),
            "CE",
        ),
        (
            "casecheck.toml",
            "language.c.flags = '-I lib -DEXTRA=0'".into(),
            "AC",
        ),
        ("lib/b.h", "#define VALUE 0".into(), "WA"),
        (
            "casecheck.toml",
            "language.c.flags = '-Ilib -DEXTRA=1'".into(),
            "AC",
        ),
    ] {
        project
            .file(file, content)
            .judge("t main.c")
            .verdicts(verdict);
    }
}

#[test]
fn a_rust_module_counts_as_an_include() {
    let project = Project::new();
    project.case("t/1", "", "1").file(
        "a b.rs",
        "mod part; fn main() { println!(\"{}\", part::VALUE) }",
    );
    project
        .file("part.rs", "pub const VALUE: u8 = 1;")
        .judge("t 'a b.rs'")
        .verdicts("AC");
    project
        .file("part.rs", "pub const VALUE: u8 = 2;")
        .judge("t 'a b.rs'")
        .verdicts("WA");
}

#[test]
fn a_source_is_built_once_until_the_compiler_changes() {
    require!("gcc");
    let project = Project::new();
    (0..100).for_each(|number| _ = project.case(&format!("t/{number}"), "", "1"));
    let path = logging(
        project.file("a.c", prints("1")).file("b.c", prints("1")),
        "gcc",
    );
    let run = || Run::of(project.command("t a.c b.c").env("PATH", &path)).exits(0);
    run();
    assert_eq!(project.read("log").matches("Main.c").count(), 1);
    project.file("log", "");
    run();
    assert_eq!(project.read("log"), "");
    project.file("bin/gcc", project.read("bin/gcc") + "# another version\n");
    run();
    assert_eq!(project.read("log").matches("Main.c").count(), 1);
}

#[test]
fn the_log_shows_each_command_and_each_decision_of_the_cache() {
    require!("gcc");
    let project = Project::new();
    project.case("t/1", "", "1").file("a\x1b.c", prints("1"));
    project
        .run_logged("t a\x1b.c")
        .exits(0)
        .says("since it is not in the cache")
        .says("-std=gnu99")
        .never_shows("\x1b");
    project
        .run_logged("t a\x1b.c")
        .says("reusing the build")
        .says("status=Exited(0)")
        .never_shows("-std=gnu99");
    assert_eq!(project.run("t a\x1b.c").stderr, "");
}

#[test]
fn concurrent_runs_share_a_cache_and_leave_the_folder_alone() {
    require!("gcc");
    let project = Project::new();
    project.case("t/1", "", "1").file("src/main.c", prints("1"));
    let runs: Vec<_> = (0..4)
        .map(|_| {
            project
                .command("t src/main.c")
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(
        runs.into_iter()
            .all(|mut run| run.wait().unwrap().success())
    );
    assert_eq!(project.path("src").read_dir().unwrap().count(), 1);
    project.assert_no_temporary_files();
}

#[test]
fn any_name_compiles_and_runs() {
    require!("gcc", "python3");
    let project = Project::new();
    project.case("t/1", "", "1");
    let folder = "뱀 '\"$(x)\\ {source}\u{2005}[1]";
    project.file(&format!("{folder}/-v.h"), "#define VALUE 1");
    for (name, source) in [
        ("-a @b.c", format!("#include \"-v.h\"\n{}", prints("VALUE"))),
        ("{program}.py", "print(1)".into()),
    ] {
        let path = format!("{folder}/{name}");
        Run::of(project.file(&path, source).command("t").arg(&path)).exits(0);
    }
}

#[test]
fn a_compile_error_is_shown_once_and_stops_nobody_else() {
    require!("gcc");
    let project = Project::new();
    project
        .case("t/1", "", "1")
        .case("t/2", "", "1")
        .file("bad.c", prints("oops"))
        .file("good.c", prints("1"));
    let run = project
        .judge("t bad.c good.c")
        .exits(1)
        .verdicts("CE CE AC AC")
        .says("bad.c:2:")
        .never_shows("Main.c")
        .says("slowest case");
    assert_eq!(run.stderr.matches("compiler\n").count(), 1);
}

#[test]
fn a_missing_or_broken_compiler_is_exit_2() {
    let project = Project::new();
    project.case("t/1", "", "1").file("main.go", "");
    Run::of(
        project
            .command("t main.go")
            .env("PATH", project.path("bin")),
    )
    .exits(2)
    .says("install Go");
    project.script("bin/go", "exec /no/such/go");
    Run::of(
        project
            .command("t main.go")
            .env("PATH", project.path("bin")),
    )
    .exits(2)
    .says("does not work");
}

#[test]
fn settings_add_a_language() {
    let project = Project::new();
    project.case("t/1", "3", "3").file("echo.shell", "cat");
    project.file(
        "t/casecheck.toml",
        "[language.shell]\nextensions = ['shell']\ncompile = 'sh -n {source}'\nrun = ['sh', '{source}']",
    );
    project
        .judge("t echo.shell")
        .verdicts("AC")
        .says("sh for shell");
    project
        .file("echo.shell", "if")
        .judge("t echo.shell")
        .verdicts("CE");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "the header is built only on an idle core, so CI runs this alone with --ignored"]
fn the_standard_header_is_precompiled_for_later_builds() {
    require!("g++");
    let project = Project::new();
    let path = logging(project.case("t/1", "", "1"), "g++");
    let run = |value| {
        project.file(
            "main.cpp",
            format!(
                "// a comment\n#include <bits/stdc++.h>\nint main() {{ std::cout << {value}; }}"
            ),
        );
        Run::of(project.command("t main.cpp").env("PATH", &path))
    };
    run(1).exits(0);
    let is_header = |entry: &std::path::PathBuf| {
        entry.join("all.hpp").exists() && !entry.to_string_lossy().contains("draft-")
    };
    let header = || {
        project
            .outside("cache/casecheck-builds")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .find(is_header)
    };
    crate::harness::eventually("the precompiled header", || header().is_some());
    run(2).exits(1);
    assert!(
        project
            .read("log")
            .contains(&format!("-I{}", header().unwrap().display()))
    );
}

#[test]
fn our_own_standard_header_serves_a_library_without_one() {
    require!("clang++");
    let project = Project::new();
    project.case("t/1", "", "1").file(
        "main.cpp",
        "#include <bits/stdc++.h>\nint main() { std::cout << std::set<int>{7}.size(); }",
    );
    project.file(
        "t/casecheck.toml",
        "language.cpp.compile = 'clang++ -stdlib=libc++ -std=c++17 {source} -o {program}'",
    );
    project.judge("t main.cpp").verdicts("AC");
}

/// Makes the compiler of this name the one on PATH, and returns that PATH.
#[cfg(target_os = "linux")]
fn standing_in(project: &Project, name: &str, compiler: &str) -> String {
    let real = which::which(compiler).unwrap();
    project.script(
        &format!("bin/{name}"),
        &format!("exec '{}' \"$@\"", real.display()),
    );
    let rest = std::env::var("PATH").unwrap();
    format!("{}:{rest}", project.path("bin").display())
}

#[cfg(target_os = "linux")]
#[test]
fn old_style_c_builds_under_a_new_compiler() {
    require!("x86_64-conda-linux-gnu-gcc");
    let project = Project::new();
    project.case("t/1", "", "1").file(
        "a.c",
        "#include <stdlib.h>\nint order(int *a, int *b) { return *a - *b; }\n\
         main() { int a[] = {2, 1}; qsort(a, 2, sizeof(int), order); printf(\"%d\", a[0]); }",
    );
    let path = standing_in(&project, "gcc", "x86_64-conda-linux-gnu-gcc");
    Run::of(project.command("t a.c").env("PATH", path)).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_work_where_a_static_program_has_none() {
    require!("x86_64-conda-linux-gnu-g++");
    let project = Project::new();
    project.case("t/1", "", "1").file(
        "a.cpp",
        "#include <cstdio>\n#include <thread>\n\
         int main() { std::thread work([] { std::puts(\"1\"); }); work.join(); }",
    );
    let path = standing_in(&project, "g++", "x86_64-conda-linux-gnu-g++");
    Run::of(project.command("t a.cpp").env("PATH", path)).exits(0);
}
