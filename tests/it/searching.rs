//! The quick starts of `stress`: warm helpers, and a JVM that is kept.

use crate::harness::{Project, Run, shown_input};

const FORMAT: &str = "--input-format 'n 1..1000' --seed 1";

fn starts(run: &Run, program: &str, how: &str) -> usize {
    let is_start =
        |line: &&str| line.contains(&format!("running {program} ")) && line.contains(how);
    run.text().lines().filter(is_start).count()
}

#[test]
fn generators_validators_references_and_checkers_start_warm_with_their_arguments() {
    require!("python3", "gcc", "rustc");
    let project = Project::new();
    project
        .file("gen.py", "import sys\nprint(int(sys.argv[2]) % 100, sys.argv[1])")
        .file("gen.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **a) { printf(\"%ld %s\\n\", atol(a[2]) % 100, a[1]); }")
        .file("gen.rs", "fn main() { let a: Vec<_> = std::env::args().collect(); println!(\"{} {}\", a[2].parse::<u64>().unwrap() % 100, a[1]); }")
        .file("valid.py", "assert input().endswith(' 뱀')")
        .file("check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())")
        .file("ok.py", "print(input())")
        .file("a.py", "print(input().replace('47', '0'))");
    for generator in ["gen.py", "gen.c", "gen.rs"] {
        let line = format!(
            "stress a.py --generator '{generator} 뱀' --validator valid.py --checker check.py --reference ok.py --seed 1 -j 1"
        );
        let warm = project
            .run_logged(&format!("{line} --runs 100"))
            .exits(1)
            .says("47 뱀");
        for program in [generator, "valid.py", "check.py", "ok.py", "a.py"] {
            assert!(starts(&warm, program, "forked=true") > 30, "{program}");
        }
        let cold = project.run_logged(&format!("{line} --cold --runs 5"));
        assert_eq!(cold.text().matches("forked=true").count(), 0);
    }
}

#[test]
fn a_helper_that_fails_only_warm_is_judged_cold() {
    require!("python3");
    Project::new()
        .tree("t/1 t/2 a.py")
        .file("check.py", "import sys\nassert '_ast' not in sys.modules\nsys.exit(open(sys.argv[2]).read() != 'x\\n')")
        .run("t a.py --checker check.py")
        .exits(0);
}

/// `body` has the input as `n`, and is to print it.
fn java(body: &str) -> String {
    format!(
        "import java.io.*; import java.util.*;
        public class Main {{
            static long sum;
            public static void main(String[] arguments) throws Exception {{
                int n = Integer.parseInt(new BufferedReader(new FileReader(FileDescriptor.in)).readLine());
                PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
                {body}
            }}
        }}"
    )
}

#[test]
fn a_kept_jvm_has_fresh_classes_and_minds_exits_threads_and_descriptors() {
    require!("python3", "javac");
    let project = Project::new();
    project.tree("ok.py");
    for body in [
        "sum += n; out.println(sum); out.close();",
        "try { System.out.println(n); System.exit(0); } finally { System.out.println(0); }",
        "new Thread(null, () -> { out.println(n); out.flush(); }, \"deep\", 1 << 26).start();",
    ] {
        project.file("Main.java", java(body));
        let run = project
            .run_logged(&format!(
                "stress Main.java --reference ok.py {FORMAT} --runs 150 -j 1"
            ))
            .exits(0);
        assert!(starts(&run, "Main.java", "kept=true") > 30, "{body}");
        // On a busy machine a kept run may be too slow to be believed.
        assert!(
            (1..=4).contains(&starts(&run, "Main.java", "kept=false")),
            "{body}"
        );
    }
    project.case("t/1", "1\n", "1\n").case("t/2", "2\n", "2\n");
    project
        .run_logged("t Main.java -j 1")
        .exits(0)
        .never_shows("kept=true");
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn a_kept_jvm_hides_no_failure_and_makes_up_none() {
    require!("python3", "javac");
    let project = Project::new();
    project.tree("ok.py");
    let search = |line: &str, body: &str| {
        project.file("Main.java", java(body));
        project.run(&format!("stress {line} {FORMAT} -t 0.5"))
    };
    for (body, verdict) in [
        (
            "try { out.println(n); if (n > 9) System.exit(0); } finally { out.flush(); }",
            " WA ",
        ),
        ("System.out.println(n); System.exit(n > 9 ? 3 : 0);", " RE "),
        ("System.out.println(n); while (n == 10) sum++;", " TLE "),
    ] {
        let run = search("Main.java --reference ok.py --runs 2000", body)
            .exits(1)
            .says(verdict);
        assert_eq!(shown_input(&run), "10\n");
    }
    // A property outlives a run in a kept JVM.
    let only_alone = "System.out.println(System.setProperty(\"seen\", \"\") == null ? n : 0);";
    search("Main.java --reference ok.py --runs 15", only_alone).exits(0);
    search("ok.py --reference Main.java --runs 15", only_alone).exits(0);
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn kotlin_runs_under_a_judges_memory_limit_and_is_kept_too() {
    require!("python3", "kotlinc");
    let project = Project::new();
    project
        .tree("ok.py")
        .file("a.kt", "var sum = 0\nfun main() { sum += readln().toInt(); println(sum); kotlin.system.exitProcess(0) }");
    let run = project
        .run_logged(&format!(
            "stress a.kt --reference ok.py {FORMAT} --runs 100 -j 1 -m 128"
        ))
        .exits(0);
    assert!((1..=4).contains(&starts(&run, "a.kt", "kept=false")));
}
