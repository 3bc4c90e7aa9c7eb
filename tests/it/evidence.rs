//! What `stress` needs in order to start, and in order to pass.

use crate::harness::{Project, shown_input};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
const NO_SEVEN: &str = "input()\nprint(sum(int(a) for a in input().split() if a != '7'))\n";
const LIST: &str = "--input-format 'n 1..2e5; a[n] 1..1e9' --seed 1";

#[test]
fn the_description_and_the_brute_force_are_found_beside_the_source() {
    require!("python3", "g++");
    let project = Project::new();
    let source = "/* input-format: n 1..9 */\r\n// input-format: a[n] 1..99\r\n#include <cstdio>\nint main() { int n, a, s = 0; \
        for (scanf(\"%d\", &n); n-- && scanf(\"%d\", &a);) s += a == 7 ? 0 : a; printf(\"%d\\n\", s); }";
    project.file("A.cpp", source).file("brute.py", SUM);
    let run = project.run("stress A.cpp").exits(1);
    assert!(
        run.text().starts_with(
            " using the input-format `n 1..9; a[n] 1..99`, brute.py as the reference\n"
        ),
        "{}",
        run.text()
    );
    assert_eq!(shown_input(&run), "1\n7\n");

    project.file("B.py", SUM);
    project
        .run("stress A.cpp --runs 40")
        .exits(2)
        .says("brute.py is not used, since it may be for B.py");
    project
        .run("stress A.cpp --runs 40 --allow unclear-owner")
        .exits(0)
        .says("no output was checked");
    project
        .file("A_slow.py", SUM)
        .file("A_gen.py", "print('2\\n7 1')");
    project
        .run("stress A.cpp")
        .exits(1)
        .says("A_slow.py as the reference, A_gen.py as the generator");
    project
        .file("A.cpp", "// input-format: n 1..m")
        .run("stress A.cpp")
        .exits(2)
        .says("the input-format in A.cpp");
}

#[test]
fn a_search_that_could_find_nothing_does_not_pass() {
    let project = Project::new();
    project
        .script("mute", "true")
        .script("silent", ":")
        .script("a", "cat")
        .script("copy", "cat")
        .script("other", "cat -");
    let search = |line: &str| project.run(&format!("stress {line} --runs 50 --seed 1"));
    search("mute --reference silent --input-format 'n 1..99'")
        .exits(2)
        .says("printed anything");
    search("a --reference copy --input-format 'n 1..99'")
        .exits(2)
        .says("is the same program");
    search("a --reference other --input-format 'n 1..2'")
        .exits(0)
        .says("in 2 inputs");
    project.script("brittle", "read n; [ $((n % 4)) = 0 ] && echo $n");
    search("a --reference brittle --input-format 'n 1..999'")
        .exits(2)
        .says("the reference got RE");
}

#[test]
fn a_checker_alone_counts_only_if_it_reads_the_input() {
    let project = Project::new();
    project
        .script("halves", "read n; echo $((n / 2)) $((n / 2))")
        .script("parts", "read n; echo 0 $n")
        .script("adds", "read n < $1; read a b < $2; [ $((a + b)) = $n ]")
        .script("compares", "cmp -s $2 $3 && ! grep -q junk $2");
    let search = |line: &str| {
        project.run(&format!(
            "stress {line} --protocol oj --input-format 'n 1..999' --runs 60"
        ))
    };
    assert_eq!(
        shown_input(&search("halves --checker adds").exits(1).notes("no-answer")),
        "1\n"
    );
    search("parts --checker adds")
        .exits(0)
        .says("by the checker alone");
    search("halves --checker compares")
        .exits(2)
        .says("name a --reference");
}

#[test]
fn a_crash_is_found_at_sizes_that_the_reference_cannot_take() {
    require!("python3");
    let project = Project::new();
    project
        .file("a.py", "n = int(input())\nassert n <= 500\nprint(sum(map(int, input().split())))\n")
        .file("b.py", "import time\nif int(input()) > 20: time.sleep(600)\nprint(sum(map(int, input().split())))\n");
    let run = project
        .run(&format!("stress a.py --reference b.py {LIST} --runs 5"))
        .exits(1);
    assert!(shown_input(&run.says(" RE ")).starts_with("501\n"));
    project.file("a.py", SUM);
    project
        .run(&format!("stress a.py --reference b.py {LIST} --runs 100"))
        .exits(0)
        .says("looked only for crashes")
        .notes("unanswered-inputs");
}

#[test]
fn the_duration_stops_a_helper_but_lets_the_solution_time_out() {
    let project = Project::new();
    project
        .script("gen", "sleep 600")
        .script("right", "cat")
        .script("hangs", "while :; do :; done");
    project
        .run("stress right --generator gen --duration 0.2")
        .exits(2)
        .says("too few");
    project
        .run("stress hangs --reference right --input-format 'n 1' --duration 0.2 -t 1.5")
        .exits(1)
        .says(" TLE ");
}

#[test]
fn a_validator_takes_arguments() {
    let project = Project::new();
    project
        .script("right", "cat")
        .script("a", "read n; echo $((n % 50))")
        .script("at-most", "[ $(cat) -le $1 ]");
    let search = |most| {
        project.run(&format!("stress a --reference right --validator 'at-most {most}' --input-format 'n 45..55' --runs 400 --seed 1"))
    };
    search(49).exits(0);
    search(50).exits(1);
}

#[test]
fn a_packages_accepted_submissions_meet_new_seeds_of_its_generators() {
    require!("python3");
    let project = Project::new();
    project
        .file("p/problem.yaml", "name: Sum\n")
        .file(
            "p/generators/generators.yaml",
            "data:\n  secret:\n    data:\n      one: gen.py {seed}\n",
        )
        .file(
            "p/generators/gen.py",
            "import sys\nprint(1)\nprint(int(sys.argv[1]) % 50)\n",
        )
        .file("p/submissions/accepted/a.py", SUM)
        .file("p/submissions/accepted/b.py", NO_SEVEN)
        .file("p/submissions/wrong_answer/c.py", "print(-1)");
    let run = project
        .run("stress p --seed 1")
        .exits(1)
        .says("b.py fails the input of `p/generators/gen.py 7`");
    run.never_shows("c.py");
}

#[test]
fn related_numbers_shrink_together() {
    let project = Project::new();
    project.script("right", "echo 0").script(
        "a",
        "read a b; read c; echo $((b == a + 1 && c == a - 1 && c > 4))",
    );
    project.file("big.txt", "626 627\n625\n");
    let run = project
        .run("stress a --reference right --input-format 'a b 1..1e9; c 1..1e9' --from big.txt");
    assert_eq!(shown_input(&run.exits(1)), "6 7\n5\n");
}

#[test]
fn a_counterexample_is_explained_as_in_a_run() {
    require!("python3");
    let project = Project::new();
    let search = |solution: &str, format: &str| {
        project
            .file("a.py", solution)
            .run(&format!("stress a.py --reference ok.py {format}"))
            .exits(1)
    };
    project.file("ok.py", SUM);
    search("input()\nprint(sum(set(map(int, input().split()))))", LIST)
        .says("gets WA only when a has equal values")
        .says("its first wrong number is too low");
    search(
        "input()\nprint(sum(map(int, input().split())) % 2**32)",
        LIST,
    )
    .says("prints that modulo 2³²");
    let at_random = "import random\ninput()\ns = sum(map(int, input().split()))\nrandom.seed(s)\nprint(s + (random.random() < 0.3) * random.randint(1, 99))";
    search(at_random, LIST).never_says("only when");
    project.file("ok.py", "for _ in range(int(input())): print(input())");
    search(
        "most = 0\nfor _ in range(int(input())):\n most = max(most, int(input()))\n print(most)",
        "--input-format 't 1..9; t cases:; x 1..9' --seed 1",
    )
    .says("but passes it alone");
}

#[test]
fn several_solutions_share_what_lies_beside_any_of_them() {
    require!("python3");
    let project = Project::new();
    let search = |solutions: &str| project.run(&format!("stress {solutions} {LIST} --runs 200"));
    project
        .file("A.py", format!("{SUM}pass"))
        .file("B.py", NO_SEVEN)
        .file("B_brute.py", SUM);
    search("A.py B.py").exits(1).says("B.py fails");
    project.file("A_brute.py", format!("# The same.\n{SUM}pass"));
    search("A.py B.py")
        .exits(2)
        .says("search one problem at a time");
    search("A.py").exits(2).says("is the same program");
}

#[test]
fn every_input_of_a_tiny_description_is_compared() {
    let project = Project::new();
    project
        .script("right", "cat")
        .script("a", "read n; echo $((n % 40))");
    for seed in 1..=5 {
        project
            .run(&format!(
                "stress a --reference right --input-format 'n 1..40' --runs 3000 --seed {seed} -j 1"
            ))
            .exits(1);
    }
}

#[test]
fn a_folder_is_searched_as_the_one_problem_that_a_run_would_judge() {
    require!("python3");
    let project = Project::new();
    let search = |line: &str| project.run(&format!("stress {line} --runs 50"));
    project
        .case("r/p/samples/1", "1\n", "1\n")
        .file("r/p/main.py", "print(int(input()) % 77)");
    search("r/p").exits(2).says("knows nothing of");
    project
        .file("r/p/brute.py", "print(input())")
        .file("r/p/gen.py", "import sys; print(int(sys.argv[1]) % 70)");
    search("r/p").exits(0);
    project.file("r/p/main.ml", "");
    search("r/p").exits(2).says("unknown-language");
    project
        .remove("r/p/main.ml")
        .case("r/p/tests/1", "77\n", "77\n");
    search("r/p").exits(1).says("r/p/tests/1");
    project
        .file("r/q/casecheck.toml", "command = 'cat'")
        .case("r/q/1", "1\n", "1\n");
    search("r").exits(2).says("works on one problem");
    project.file(
        "r/q/casecheck.toml",
        "command = 'echo 1'\nreference = '../p/brute.py'\ninput-format = 'n 1..2'",
    );
    search("r/q").exits(1).says("expected 2, got 1");
}

#[test]
fn a_search_of_a_folder_passes_over_no_source_and_no_stored_case() {
    require!("python3");
    let search = "stress p --input-format 'n 1..1000' --runs 200";
    let project = Project::new();
    project
        .tree("p/A.py p/B.py")
        .case("p/A1", "1\n", "1\n")
        .file("p/A_brute.py", "print(int(input()))");
    project.run(search).exits(2).says("p/B.py is not searched");
    project.run(&format!("{search} --allow no-cases")).exits(0);
    let cases = crate::harness::zip(&[("2.in", "1\n"), ("2.out", "2\n")]);
    project
        .remove("p/B.py")
        .file("p/tests.zip", cases)
        .run(search)
        .exits(2)
        .says("--allow archive");
}

#[test]
fn a_brute_force_may_be_spelt_out() {
    require!("python3");
    for name in ["BruteForce.py", "A_brute_force.py"] {
        Project::new()
            .file("A.py", NO_SEVEN)
            .file(name, SUM)
            .run("stress A.py --input-format 'n 1..9; a[n] 1..9'")
            .exits(1);
    }
}

#[test]
fn a_search_of_a_source_tries_every_case_that_a_run_would() {
    require!("python3");
    for case in ["a/hacks/1", "a/1", "a/old/deep/1", "tests/a/1"] {
        let project = Project::new();
        project
            .file(
                "a/main.py",
                "n = int(input())\nprint(0 if n == 73519 else n)",
            )
            .tree("a/brute.py")
            .case("a/samples/1", "1\n", "1\n")
            .case(case, "73519\n", "73519\n");
        let search = "--input-format 'n 1..1e5' --runs 100 --seed 1";
        project.run(&format!("stress a/main.py {search}")).exits(1);
        let mut inside = project.command(&format!("stress main.py {search}"));
        if case.starts_with("a/") {
            crate::harness::Run::of(inside.current_dir(project.path("a"))).exits(1);
        }
    }
}

#[test]
fn a_search_of_a_source_names_the_cases_that_it_does_not_try() {
    require!("python3");
    for (first, second, reason) in [
        ("tests", "old", "outside-tests"),
        ("x", "y", "unclear-owner"),
    ] {
        let project = Project::new();
        project
            .tree("main.py")
            .file("brute.py", "print(int(input()))");
        for folder in [first, second] {
            project.case(&format!("{folder}/1"), "1\n", "1\n");
            if reason == "unclear-owner" {
                project.file(&format!("{folder}/casecheck.toml"), "time-limit = 2");
            }
        }
        let search = "stress main.py --input-format 'n 1..1000' --runs 200";
        project.run(search).exits(2).says(reason);
        project.run(&format!("{search} --allow {reason}")).exits(0);
    }
}

#[test]
fn a_search_of_a_source_leaves_out_what_a_run_would() {
    require!("python3");
    let search = "stress main.py --reference brute.py --input-format 'n 1..1000' --runs 100";
    for has_cases in [true, false] {
        let project = Project::new();
        project
            .tree("main.py")
            .file("brute.py", "print(int(input()))");
        if has_cases {
            project.case("tests/1", "1\n", "1\n");
        }
        project.run(search).exits(0);
        project
            .file("casecheck.toml.txt", "")
            .run(search)
            .exits(2)
            .says("--allow unused-settings");
        project
            .remove("casecheck.toml.txt")
            .file(".gitmodules", "path = private\n");
        std::fs::create_dir(project.path("private")).unwrap();
        project.run(search).exits(2).says("--allow submodule");
        project.remove(".gitmodules");
        std::os::unix::fs::symlink("nowhere", project.path("secret")).unwrap();
        project.run(search).exits(2).says("cannot list secret");
    }
}

#[test]
fn a_search_that_checks_no_output_does_not_pass_beside_a_brute_force() {
    require!("python3");
    let project = Project::new();
    project.file("src/main.py", "print(0)");
    let line = "stress src/main.py --input-format 'n 1..99' --runs 40";
    for name in [
        "std.py",
        "stupid.py",
        "brute_main.py",
        "naive2.py",
        "sol_brute.py",
        "tools/brute.py",
        "brute/main.py",
    ] {
        let run = project.tree(name).run(line);
        run.exits(2).says(&format!("{name} is not used"));
        project.remove(name);
    }
    project.tree("stress/brute.py").run(line).exits(1);
    project.remove("stress/brute.py");
    project.tree("brute.py").run(line).exits(1);
}

#[test]
fn a_stored_input_without_an_answer_is_judged_by_the_reference() {
    let project = Project::new();
    project
        .file("tests/1.in", "1000\n")
        .script("wrong", "sed s/1000/1/")
        .script("ok", "cat");
    let stress = |bound: usize| {
        project.run(&format!(
            "stress -s wrong --reference ok --input-format 'n 1..{bound}' --runs 40 --seed 1"
        ))
    };
    stress(99).exits(1).says("tests/1");
    stress(1_000_000).exits(1).says("counterexample");
    project.remove("tests/1.in").file("input.txt", "1000\n");
    stress(99).exits(0);
}
