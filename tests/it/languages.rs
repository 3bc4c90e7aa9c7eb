//! Each language, with files as people really save them.

use crate::harness::{Project, example};

fn judges_the_example(name: &str) {
    let project = Project::snake();
    project
        .file(name, example(&format!("accepted/{name}")))
        .run(&format!("cases/posted {name} -m 128"))
        .exits(0);
}

#[test]
fn go_runs_under_a_judges_memory_limit() {
    require!("go");
    judges_the_example("snake.go");
}

#[test]
fn java_works_in_cp949_in_a_package_and_under_any_name() {
    require!("javac");
    let project = Project::new();
    let source = "package 백준.gold;\r\n// 뱀\r\nclass Helper {}\r\npublic class BOJ_3190 {\r\n\
        public static void main(String[] a) { System.out.println(\"답\"); } }";
    project
        .case("1", "", "답")
        .file("뱀 문제.java", encoding_rs::EUC_KR.encode(source).0)
        .judge("'뱀 문제.java'")
        .verdicts("AC");
}

#[test]
fn java_has_the_limit_for_its_heap_and_its_stack() {
    require!("javac");
    let source = "class Main { static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        public static void main(String[] a) { var in = new java.util.Scanner(System.in);
        byte[] kept = new byte[in.nextInt() << 20], garbage;
        for (int i = 0; i < 5000; i++) garbage = new byte[100_000];
        System.out.println(depth(in.nextInt()) + kept[0]); } }";
    let project = Project::new();
    project
        .case("1", "60 1", "1")
        .case("2", "1 500000", "500000")
        .case("3", "200 1", "1")
        .file("a.java", source);
    project.judge("a.java -m 128").verdicts("AC AC MLE");
}

#[test]
fn node_reads_dev_stdin_recurses_and_runs_out_of_heap() {
    require!("node");
    let source = "const n = +require('fs').readFileSync('/dev/stdin', 'utf8'), all = [];
        const depth = (n) => n && 1 + depth(n - 1);
        while (n < 0) all.push({ n });
        console.log(depth(n));";
    let project = Project::new();
    project
        .case("1", "100000", "100000")
        .case("2", "-1", "")
        .file("a.js", source)
        .judge("a.js -m 128")
        .verdicts("AC MLE");
    project
        .file("a.js", "let let;")
        .judge("a.js")
        .verdicts("CE CE");
}

#[test]
fn python_works_in_any_encoding_with_its_modules() {
    require!("python3");
    let project = Project::new();
    let source = "import sys, helper  # 뱀\r\nprint(helper.twice(sys.stdin.buffer.readline()))";
    let utf16: Vec<u8> = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    project
        .case("1", "2\n", "4")
        .file("s/helper.py", "def twice(text): return 2 * int(text)");
    project
        .file("s/a.py", encoding_rs::EUC_KR.encode(source).0)
        .file("s/b.py", utf16)
        .file("s/c.py", "print(2 * int(open(0).read()))");
    project.judge("s/a.py s/b.py s/c.py").verdicts("AC AC AC");
    assert!(!project.path("s/__pycache__").exists());
    project
        .file("s/a.py", "print(1)\nprint(")
        .judge("s/a.py")
        .verdicts("CE")
        .says("\"s/a.py\", line 2");
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    require!("gcc");
    let source = "#include <stdio.h>
        int depth(int n) { volatile char frame[32]; frame[0] = 1; return n ? depth(n - 1) + frame[0] : 0; }
        int main(void) { volatile char big[20 << 20]; int n; scanf(\"%d\", &n);
        for (int i = 0; i < sizeof big; i += 4096) big[i] = 0; printf(\"%d\", depth(n) + big[0]); }";
    let project = Project::new();
    let run = project
        .case("1", "1000000", "1000000")
        .case("2", "-1", "")
        .file("a.c", source)
        .judge("a.c -m 128");
    assert!(
        ["AC RE", "AC MLE"].contains(&&*run.column("results", "verdict")),
        "{}",
        run.text()
    );
}

#[test]
fn static_cpp_has_exceptions_threads_and_the_maths_library() {
    require!("g++");
    let source = "#include <cmath>\n#include <iostream>\n#include <thread>\nthread_local double value;
        int main() { std::thread([] { try { std::cin >> value; throw std::exp(value); } catch (double e) { std::cout << e; } }).join(); }";
    let project = Project::new();
    (0..9).for_each(|number| _ = project.case(&number.to_string(), "1", "2.71828"));
    project
        .file("a.cpp", source)
        .run("a.cpp")
        .exits(0)
        .never_notes("fails-only-warm");
}

#[test]
fn cpp_in_a_c_file_is_built_as_cpp_and_said() {
    require!("gcc", "g++");
    let project = Project::new();
    project
        .case("1", "", "1")
        .file("a.c", "#include <cstdio>\nint main() { std::puts(\"1\"); }");
    project.file(
        "b.c",
        "#include <stdio.h>\nvoid set(int &x) { x = 1; }\nint main() { int x; set(x); printf(\"%d\", x); }",
    );
    project
        .judge("a.c b.c")
        .verdicts("AC AC")
        .says("a.c: it is C++")
        .says("b.c: it is C++");
}

#[test]
fn common_slips_get_a_hint_that_names_the_cause() {
    require!("g++", "python3");
    let project = Project::new();
    project.case("t/1", "7\n", "7\n").file("input.txt", "7\n");
    let forgetful =
        "#include <cstdio>\nint show(int n) { printf(\"%d\\n\", n); }\nint main() { show(7); }";
    project
        .file("a.cpp", forgetful)
        .run("t a.cpp -t 0.3 --output-limit 1")
        .exits(1)
        .says("a.cpp:2: a function can end without its `return`");
    project
        .file("b.py", "print('n =', 3)\nprint(7)")
        .run("t b.py")
        .exits(1)
        .says("debug prints");
    project
        .file("c.py", "print(open('input.txt').read())")
        .run("t c.py")
        .exits(1)
        .says("--input-file input.txt");
    project.run("t c.py --input-file input.txt").exits(0);
}

#[test]
fn the_sanitizers_point_at_the_line_and_ignore_leaks() {
    require!("gcc");
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { int n, *cells = calloc(4, sizeof n); scanf(\"%d\", &n);\n\
        int twice = n * 2;\nprintf(\"%d\", cells[n] + twice);\n}";
    let project = Project::new();
    project
        .case("1", "3", "6")
        .case("2", "4", "8")
        .case("3", "2000000000", "0")
        .file("a.c", source);
    let run = project.judge("a.c --sanitize -m 128").verdicts("AC RE RE");
    run.says("heap-buffer-overflow at a.c:5")
        .says("signed integer overflow")
        .says("4: int twice = n * 2;");
}

#[test]
fn a_java_source_without_main_is_one_compile_error() {
    require!("javac");
    let project = Project::new();
    project.case("t/1", "", "1").case("t/2", "", "1");
    for source in [
        "public class Main {}",
        "class Solution { int solve() { return 1; } }",
    ] {
        let run = project.file("Main.java", source).judge("t Main.java");
        run.verdicts("CE CE").says("there is no main method");
    }
}

#[test]
fn a_guess_between_two_classes_with_main_is_named() {
    require!("javac");
    let class = |name| format!("class {name} {{ public static void main(String[] a) {{}} }}\n");
    Project::new()
        .case("1", "", "")
        .file("a.java", class("Brute") + &class("Fast"))
        .run("a.java")
        .exits(0)
        .says("several classes have `main`, and Brute was run");
}

/// `source` prints twice its input, and takes the 2 from the file `other` if there is one.
#[track_caller]
fn doubles(name: &str, source: &str, other: Option<(&str, &str)>) {
    let project = Project::new();
    project
        .case("t/1", "21\n", "42")
        .case("t/2", "1\n", "3")
        .case("t/3", "x\n", "0");
    if let Some((name, text)) = other {
        project.file(&format!("my code/{name}"), text);
    }
    let path = format!("my code/{name}");
    let line = format!("t '{path}'");
    project
        .file(&path, source)
        .judge(&line)
        .verdicts("AC WA RE");
    assert_eq!(
        project.path("my code").read_dir().unwrap().count(),
        1 + other.iter().len()
    );
    project
        .file(&path, format!(") {source}"))
        .judge(&line)
        .verdicts("CE CE CE");
}

#[test]
fn csharp_is_built_in() {
    require!("mcs", "mono");
    let source = "class P { static void Main() { \
        System.Console.WriteLine(System.Numerics.BigInteger.Parse(System.Console.ReadLine()) * 2); } }";
    doubles("a.cs", source, None);
}

#[test]
fn ruby_is_built_in() {
    require!("ruby");
    doubles(
        "a.rb",
        "require_relative 'k'\nputs Integer(gets) * K\n",
        Some(("k.rb", "K = 2\n")),
    );
}

#[test]
fn pascal_is_built_in() {
    require!("fpc");
    let unit = "unit k; interface const two = 2; implementation end.";
    doubles(
        "a.pas",
        "uses k; var n: longint; begin readln(n); writeln(n * two) end.",
        Some(("k.pas", unit)),
    );
}

#[test]
fn php_is_built_in() {
    require!("php");
    let source = "<?php require __DIR__ . '/k.php'; echo new_int(fgets(STDIN)) * 2, \"\\n\";";
    let helper =
        "<?php function new_int($line) { return ctype_digit(trim($line)) ? $line : exit(1); }";
    let project = Project::new();
    project
        .case("t/1", "2\n", "4\n")
        .case("t/2", "x\n", "0\n")
        .file("k.php", helper);
    project
        .file("a.php", source)
        .judge("t a.php")
        .verdicts("AC RE");
    project
        .file("a.php", "<?php )")
        .judge("t a.php")
        .verdicts("CE CE");
}

#[test]
fn ruby_recurses_delphi_has_its_mode_and_csharp_has_pointers() {
    require!("ruby", "fpc", "mcs", "mono");
    let delphi = "function f(n: integer): integer; begin Result := n end; var n: integer; begin readln(n); writeln(f(n)) end.";
    Project::new()
        .case("t/1", "100000\n", "100000\n")
        .file("a.rb", "def f(n) n == 0 ? 0 : 1 + f(n - 1) end\nputs f(gets.to_i)")
        .file("b.dpr", delphi)
        .file("c.pas", format!("{{$APPTYPE CONSOLE}} {delphi}"))
        .file("d.cs", "class P { static unsafe void Main() { int n = 100000; int* p = &n; System.Console.WriteLine(*p); } }")
        .judge("t a.rb b.dpr c.pas d.cs")
        .verdicts("AC AC AC AC");
}

#[test]
fn haskell_is_built_in() {
    require!("ghc");
    let module = "module K where\ntwo :: Int\ntwo = 2\n";
    doubles(
        "a.hs",
        "import K\nmain = readLn >>= print . (* two)\n",
        Some(("K.hs", module)),
    );
}

#[test]
fn an_empty_compile_turns_off_the_built_in_one() {
    let project = Project::new();
    project.case("1", "", "no C#").file("a.cs", "no C#");
    project.file(
        "casecheck.toml",
        "[language.csharp]\nextensions = ['cs']\ncompile = []\nrun = 'cat {source}'",
    );
    project.judge("a.cs").verdicts("AC");
}
