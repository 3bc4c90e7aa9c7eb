//! `--grader`: solutions that are functions.

use crate::harness::Project;

const GRADER: &str = "#include <cstdio>\n#include <twice.h>\n\
    int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n) + EXTRA); }\n";

fn project() -> Project {
    let project = Project::new();
    project
        .case("t/1", "21\n", "42\n")
        .file("g/grader.cpp", GRADER)
        .file("g/twice.h", "int twice(int);\n#define EXTRA 0\n")
        .file(
            "a.cpp",
            "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n",
        );
    project
}

#[test]
fn each_solution_gets_the_grader_of_its_language() {
    require!("g++", "javac", "python3");
    let project = project();
    let java =
        |factor| format!("class Twice {{ static int of(int n) {{ return {factor} * n; }} }}");
    project
        .file(
            "g/Main.java",
            "public class Main { public static void main(String[] a) { \
             System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }",
        )
        .file(
            "g/grader.py",
            "import sys\nfrom twice import of\nprint(of(int(input())))\n",
        )
        // These are right, and must not be run in a wrong solution's place.
        .file("g/Twice.java", java(2))
        .file("g/twice.py", "def of(n): return 2 * n\n")
        .file("twice.py", "def of(n): return 2 * n\n")
        .file("b.py", "def of(n): return n\n")
        .file("b.java", java(1))
        .file(
            "casecheck.toml",
            "grader = ['g/grader.cpp', 'g/Main.java', 'g/grader.py']",
        );
    project
        .judge("t a.cpp g/Twice.java b.java twice.py b.py")
        .verdicts("AC AC WA AC WA");
}

#[test]
fn a_change_to_the_grader_or_its_header_is_seen_and_its_errors_have_its_name() {
    require!("g++");
    let project = project();
    let judge = || project.judge("t a.cpp --grader g/grader.cpp");
    judge().verdicts("AC");
    project.file("g/twice.h", "int twice(int);\n#define EXTRA 1\n");
    judge().verdicts("WA");
    project.file("g/grader.cpp", GRADER.replace("EXTRA", "absent"));
    judge().verdicts("CE").says("g/grader.cpp:3");
}

#[test]
fn a_grader_that_would_not_run_the_solution_never_passes() {
    require!("g++", "python3");
    let project = project();
    project
        .file("own.cpp", format!("#include \"a.cpp\"\n{GRADER}"))
        .file("b.cpp", "")
        .file("g.py", "print(42)\n")
        .file("a.py", "");
    project
        .run("t b.cpp --grader own.cpp")
        .exits(2)
        .says("includes a.cpp");
    project
        .run("t a.py --grader g.py")
        .exits(1)
        .says("never imported the solution");
    project
        .run("t a.py --grader g/grader.cpp")
        .exits(1)
        .notes("no-grader");
    project
        .run("t a.py --grader absent.py")
        .exits(2)
        .says("is no file");
}

#[test]
fn two_sources_that_only_link_together_get_a_hint() {
    require!("g++");
    let project = Project::new();
    project
        .case("t/1", "", "")
        .file("main.cpp", "int zero();\nint main() { return zero(); }\n")
        .file("util.cpp", "int zero() { return 0; }\n");
    project
        .run("t main.cpp util.cpp")
        .exits(1)
        .says("has it, give --grader util.cpp")
        .says("calls it, give --grader main.cpp");
    project.run("t main.cpp --grader util.cpp").exits(0);
}
