//! The main uses with Windows' own tools, in folders with Hangul and spaces.

use crate::harness::{Project, Run, Watching, eventually, shown_input, zip};

const SUM_CPP: &str = "#include <bits/stdc++.h>\r\nint main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";
const SUM_PYTHON: &str = "print(sum(map(int, input().split())))";
const SUM_JAVA: &str = "public class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in);
    System.out.println(in.nextLong() + in.nextLong()); } }";

/// The second case has a wrong answer, so that no test passes by judging nothing.
fn sums() -> Project {
    let project = Project::within("홍 길동");
    project
        .case("예제 폴더/1", "1 2\r\n", "3\r\n")
        .case("예제 폴더/2", "2 2\n", "5\n");
    project
}

#[track_caller]
fn assert_sums(project: &Project, solution: &str) -> Run {
    let line = format!("'예제 폴더' {solution} --json -");
    let run = project.run_logged(&line).verdicts("AC WA");
    run.exits(1).says("expected 5, got 4")
}

#[test]
fn cpp_is_built_again_when_its_header_changes() {
    require!("g++");
    let project = sums();
    let source = SUM_CPP
        .replace("a + b", "ADD")
        .replace("\r\n", "\r\n#include \"add.h\"\r\n");
    project
        .file("내 풀이/합 1.cpp", source)
        .file("내 풀이/add.h", "#define ADD a + b");
    assert_sums(&project, r"'내 풀이\합 1.cpp'");
    project.file("내 풀이/add.h", "#define ADD a * b");
    project
        .judge("'예제 폴더' '내 풀이/합 1.cpp'")
        .verdicts("WA WA");
}

#[test]
fn cpp_that_does_not_compile_or_crashes_says_why() {
    require!("g++");
    let project = sums();
    project.file("합.cpp", "int main() {\n  oops;\n}");
    project.run("'예제 폴더' 합.cpp").exits(1).says("합.cpp:2:");
    project.file("합.cpp", "int main() { return *(volatile int *)0; }");
    project
        .judge("'예제 폴더' 합.cpp")
        .verdicts("RE RE")
        .says("access violation");
}

#[test]
fn c_has_a_deep_stack() {
    require!("gcc");
    let source = "#include <stdio.h>\nint deep(int n) { volatile char room[100]; room[0] = 1; return n ? deep(n - 1) + room[0] : 0; }
        int main(void) { printf(\"%d\\n\", deep(200000)); }";
    let project = Project::new();
    project.case("1", "", "200000").file("a.c", source);
    project.judge("a.c").verdicts("AC");
}

#[test]
fn python_finds_its_modules_and_reads_and_prints_hangul() {
    require!("python3");
    let project = sums();
    project
        .file("내 풀이/합.py", "import 더하기")
        .file("내 풀이/더하기.py", SUM_PYTHON);
    assert_sums(&project, "'내 풀이/합.py'");
    project
        .case("말/1", "안녕\n", "안녕!\n")
        .file("a.py", "print(input() + '!')");
    // Wine charges a solution with the CPU time that casecheck took to hash its files.
    project.judge("말 a.py --reuse -t 60").verdicts("AC");
    project.file("a.py", "1 / 0");
    project
        .judge("말 a.py --reuse -t 60")
        .verdicts("RE")
        .says("ZeroDivisionError");
}

#[test]
fn java_is_built_once_with_the_classes_beside_it() {
    require!("javac");
    let project = sums();
    let class = |value| format!("class Extra {{ static int value = {value}; }}");
    project
        .file(
            "내 풀이/Main.java",
            SUM_JAVA.replace("println(", "println(Extra.value + "),
        )
        .file("내 풀이/Extra.java", class(0));
    assert_sums(&project, "'내 풀이/Main.java'");
    assert_sums(&project, "'내 풀이/Main.java'").says("reusing the build");
    project.file("내 풀이/Extra.java", class(1));
    project
        .judge("'예제 폴더' '내 풀이/Main.java'")
        .verdicts("WA AC");
}

#[test]
fn javascript_reads_standard_input() {
    require!("node");
    let source = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(/\\s+/).map(Number); console.log(a + b)";
    assert_sums(sums().file("합.js", source), "합.js");
}

#[test]
fn a_checker_decides() {
    require!("g++", "python3");
    let project = sums();
    let in_python = "import sys\nsys.exit(open(sys.argv[2]).read().split() != ['4'])";
    let in_cpp = "#include <fstream>\nint main(int, char **v) { int n = 0; std::ifstream(v[2]) >> n; return n != 4; }";
    project
        .file("합.py", SUM_PYTHON)
        .file("채점 기.py", in_python)
        .file("채점 기.cpp", in_cpp);
    for checker in ["채점 기.py", "채점 기.cpp"] {
        let line = format!("'예제 폴더' 합.py --checker '{checker}'");
        project.judge(&line).verdicts("WA AC");
    }
}

#[test]
fn an_interactor_talks_and_notices_a_missing_flush() {
    require!("python3");
    let project = sums();
    let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nsys.exit(sys.stdin.readline() != '3\\n')";
    let silent =
        "import sys\nline = sys.stdin.readline()\nsys.stdout.write('3\\n')\nsys.stdin.readline()";
    project
        .file("대화.py", interactor)
        .file("합.py", SUM_PYTHON)
        .file("조용.py", silent);
    project
        .judge("'예제 폴더' 합.py --interactor 대화.py")
        .verdicts("AC WA");
    project
        .judge("'예제 폴더/1.in' 조용.py --interactor 대화.py -t 1")
        .verdicts("TLE")
        .says("flush");
}

#[test]
fn stress_finds_and_saves_a_small_counterexample() {
    require!("python3");
    let project = Project::within("홍 길동");
    project
        .file("맞음.py", "input(); print(min(map(int, input().split())))")
        .file("틀림.py", "input(); print(min(input().split()))");
    let run = project
        .run("stress 틀림.py --reference 맞음.py --input-format 'n 2..3; a[n] 9..10' --seed 1 --runs 99 --save '반례 모음'")
        .exits(1);
    assert!(
        ["2\n9 10\n", "2\n10 9\n"].contains(&&*shown_input(&run)),
        "{}",
        run.text()
    );
    project
        .judge("'반례 모음' 틀림.py 맞음.py")
        .verdicts("WA AC");
}

#[test]
fn a_zipped_package_is_judged_and_validated() {
    require!("python3");
    let entries = [
        ("합/problem.yaml", "limits: {time_limit: 9}"),
        ("합/data/secret/first.in", "1 2\n"),
        ("합/data/secret/first.ans", "3\n"),
        (
            "합/input_validators/v.py",
            "import sys\nsys.exit(42 if sys.stdin.buffer.read() == b'1 2\\n' else 43)",
        ),
        ("합/submissions/accepted/a.py", SUM_PYTHON),
        ("합/submissions/wrong_answer/b.py", "print(0)"),
    ];
    let project = Project::within("홍 길동");
    project.file("문제 묶음.zip", zip(&entries));
    project.judge("'문제 묶음.zip'").exits(0).verdicts("AC WA");
    project.run("validate '문제 묶음.zip'").exits(0);
}

#[test]
fn a_saved_source_or_case_is_judged_again() {
    require!("python3");
    let project = sums();
    project.file("합.py", SUM_PYTHON);
    let watching = Watching::start(&project, "'예제 폴더' 합.py --watch");
    assert!(watching.run(0).contains("1 passed, 1 failed"));
    project.file("예제 폴더/2.out", "4");
    eventually("a pass", || watching.log().contains("2 passed"));
    project.file("합.py", "print(7)");
    eventually("a failure", || watching.log().contains("got 7"));
}

#[test]
#[cfg(windows)]
fn a_backslash_in_flags_or_in_a_generators_line_parts_folders() {
    require!("g++", "python3");
    let project = sums();
    project
        .file("lib/sum.h", SUM_CPP)
        .file("a.cpp", "#include <sum.h>");
    assert_sums(&project, r"a.cpp --flags '-I.\lib'");
    Project::new()
        .file("tools/gen.py", "import sys; print(sys.argv[1], 1)")
        .file("a.py", SUM_PYTHON)
        .file("b.py", "print(0)")
        .run(r"stress b.py --reference a.py --generator 'tools\gen.py 8' --runs 1")
        .exits(1)
        .says("expected 9, got 0")
        .says(r#"--generator "tools\gen.py 8""#);
}

#[test]
#[cfg(windows)]
fn wildcards_are_expanded_and_stray_quotes_are_named() {
    require!("python3");
    let project = Project::new();
    project.tree("[x]/1 [x]/2 [x]/10 a.py b.py");
    project.judge("[x]/?.in *.PY").verdicts("AC AC AC AC");
    project.judge("[x] -s a*.py").verdicts("AC AC AC");
    project
        .run("[x] a.py *.cpp")
        .exits(2)
        .says("cannot find *.cpp");
    for line in [r#"[x] -c "'python" "a.py'""#, r#"'[x]" a.py'"#] {
        project.run(line).exits(2).notes("stray-quote");
    }
}

#[test]
#[cfg(windows)]
fn a_source_that_opens_dev_stdin_is_told_what_to_read() {
    require!("node");
    sums()
        .file("a.js", "require('fs').readFileSync('/dev/stdin')")
        .run("'예제 폴더/1.in' a.js")
        .exits(1)
        .says("readFileSync(0)");
}

#[test]
fn a_folder_of_cases_in_capitals_is_judged_once() {
    require!("python3");
    let project = Project::new();
    project.tree("Tests/1 main.py");
    project
        .judge("main.py")
        .verdicts("AC")
        .never_says("left out");
}

#[test]
fn a_backslash_in_double_quotes_in_the_settings_is_explained() {
    let project = sums();
    for path in [r"..\add.py", r"C:\Users\a.py"] {
        project.file("casecheck.toml", format!("solution = \"{path}\""));
        project.run("").exits(2).says("write a path with /");
    }
}

#[test]
#[cfg(windows)]
fn a_compiler_without_sanitizers_is_named_as_the_cause() {
    require!("gcc");
    sums()
        .file("a.c", "int main(void) {}")
        .run("'예제 폴더' a.c --sanitize")
        .says("has no sanitizers");
}

#[test]
#[cfg(windows)]
fn a_path_that_is_typed_in_other_capitals_means_the_same() {
    require!("python3");
    let project = Project::new();
    project
        .tree("A/Main.py A/1 B/Main.py B/1 wrong_answer/right.py")
        .file(
            "A/.cph/.Main.py_0f.prob",
            r#"{"tests": [{"input": "1", "output": "2"}]}"#,
        );
    project.judge(r"'a\main.py'").verdicts("WA AC");
    project.run("B -s WRONG_ANSWER").exits(1).says("not caught");
    let watching = Watching::start(&project, "b b/MAIN.py --watch");
    assert!(watching.run(0).contains("1 passed"));
    project.file("B/Main.py", "print(7)");
    eventually("a failure", || watching.log().contains("got 7"));
}
