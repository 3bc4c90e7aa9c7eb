//! `validate` and `stress` with a description of the input, given or guessed.

use crate::harness::{Project, shown_input};

const LIST: &str = "--input-format 'n 1..2000; a[n] 1..1e9'";
const RIGHT: &str = r#""$(dirname "$0")/right""#;

/// The sum of a list, and solutions that each get it wrong in their own way.
fn summing() -> Project {
    let project = Project::new();
    let summing = |term: &str| {
        format!(r#"awk 'NR == 2 {{ for (i = 1; i <= NF; i++) s += {term}; printf "%.0f\n", s }}'"#)
    };
    project
        .script("right", &summing("$i"))
        .script("also", &summing("1 * $i"))
        .script("no7", &summing("($i == 7 ? 0 : $i)"))
        .script("no7or9", &summing("($i == 7 || $i == 9 ? 0 : $i)"))
        .script("first3", &summing("(i > 3 ? 0 : $i)"))
        .case("test/1", "2\n30 4\n", "34\n");
    project
}

#[test]
fn validate_names_the_place_and_the_bounds_that_no_case_reaches() {
    let project = summing();
    project.case("test/2", "1\r\n1\r\n", "1");
    project
        .run(&format!("validate test {LIST}"))
        .exits(0)
        .says("n = 2000")
        .says("a = 1e9")
        .never_shows("n = 1,");
    project.case("test/3", "3\n5 0 5\n", "10");
    let run = project
        .judge(&format!("validate test --allow format {LIST}"))
        .exits(1);
    let fields = ["rule", "path", "line", "column"].map(|field| run.column("findings", field));
    assert_eq!(fields, ["invalid-input", "test/3.in", "2", "3"]);
    let search = || project.run(&format!("stress also --reference right {LIST} --runs 40"));
    search().exits(0);
    project.case("test/3", "3\n5 0\n", "5");
    search().exits(2).says("test/3.in:2:4: expected `a 1..1e9`");
}

#[test]
fn a_bad_description_is_refused_wherever_it_is_written() {
    let project = summing();
    project.file(
        "test/casecheck.toml",
        "input-format = '''\n# A list\nn 1..9\na[m] 1..9\n'''",
    );
    project
        .run("validate test")
        .exits(2)
        .says("  a[m] 1..9\n    ^")
        .says("test/casecheck.toml");
    project.remove("test/casecheck.toml").remove("test/1.in");
    project
        .run("stress no7 --reference right --input-format 'n 5..9; a[n] 1..3 distinct'")
        .exits(2)
        .says("no input was found");
}

#[test]
fn the_smallest_counterexample_is_the_same_at_any_jobs_and_is_kept() {
    let project = summing();
    for jobs in [1, 4] {
        let run = project
            .run(&format!(
                "stress first3 --reference right {LIST} --seed 3 -j {jobs}"
            ))
            .exits(1);
        assert_eq!(shown_input(&run), "4\n1 1 1 1\n");
        let text = run.text();
        let (_, kept) = text.split_once("kept as ").unwrap();
        assert_eq!(project.read(kept.lines().next().unwrap()), "4\n1 1 1 1\n");
    }
    project
        .run(&format!("stress also --reference right {LIST} --runs 100"))
        .exits(0)
        .says("no counterexample in");
}

#[test]
fn a_guess_from_the_cases_is_shown_and_searched_with() {
    let project = summing();
    let run = project
        .run("stress no7 --reference right --seed 1")
        .exits(1)
        .says("--input-format 'n 2..10; a[n] 4..100'")
        .says("this input may be invalid")
        .never_shows("no7 fails");
    assert_eq!(shown_input(&run), "2\n4 7\n");
    project.script(
        "picky",
        &format!("read n; [ $n != 2 ] && (echo $n; cat) | {RIGHT}"),
    );
    let run = project
        .run("stress no7 --reference picky --seed 1")
        .exits(1);
    assert!(shown_input(&run).starts_with("3\n"));
    // A validator vouches for its inputs, so the guess may go below the cases.
    project.script("any", "true");
    let run = project
        .run("stress no7 --reference right --validator any --seed 1")
        .exits(1)
        .never_shows("may be invalid");
    assert_eq!(shown_input(&run), "1\n7\n");
}

#[test]
fn a_validator_filters_what_the_description_makes() {
    let project = summing();
    project.script("even", "read n; [ $((n % 2)) = 0 ]");
    let run = project
        .run(&format!(
            "stress no7 --reference right --validator even {LIST} --seed 1"
        ))
        .exits(1);
    assert!(shown_input(&run).starts_with("2\n"), "{}", run.text());
    project.script("never", "exit 1");
    project
        .run(&format!(
            "stress no7 --reference right --validator never {LIST} --runs 20"
        ))
        .exits(2)
        .says("passed the validator");
}

#[test]
fn a_slow_reference_only_ends_the_large_inputs() {
    let project = summing();
    project.script(
        "brute",
        &format!("read n; while [ $n -gt 300 ]; do :; done; (echo $n; cat) | {RIGHT}"),
    );
    project
        .run(&format!(
            "stress also --reference brute {LIST} --runs 100 --seed 1"
        ))
        .exits(0)
        .notes("unanswered-inputs");
}

#[test]
fn a_corpus_gains_one_case_for_each_solution_that_it_lets_pass() {
    let project = summing();
    let line = format!("stress no7 no7or9 first3 --reference right {LIST} --seed 1 --save test");
    project
        .run(&line)
        .exits(1)
        .says("no7or9 fails the new test/stress-1.in");
    project
        .run(&line)
        .exits(1)
        .says("first3 fails test/stress-2");
    assert_eq!(project.read("test/stress-1.in"), "1\n7\n");
    assert_eq!(project.read("test/stress-2.out"), "4\n");
    assert!(!project.path("test/stress-3.in").exists());
}

#[test]
fn a_case_that_the_reference_fails_too_fails_the_search() {
    let project = summing();
    project.case("test/2", "1\n5\n", "6\n");
    project
        .run(&format!("stress also --reference right {LIST} --runs 5"))
        .exits(1)
        .says("the reference fails it too");
    project
        .run(&format!(
            "stress also --reference right {LIST} --from test/2"
        ))
        .exits(2)
        .says("fix the reference or that answer");
}

#[test]
fn a_large_case_shrinks_and_is_not_poured_out() {
    let project = summing();
    project.file("big.txt", format!("1999\n{}7\n", "123456 ".repeat(1998)));
    let run = project
        .run(&format!(
            "stress no7 --reference right {LIST} --from big.txt"
        ))
        .exits(1);
    assert_eq!(shown_input(&run), "1\n7\n");
    project.remove("test/1.in");
    let run = project
        .run("stress first3 --reference right --input-format 'n 3000; a[n] 1'")
        .exits(1);
    assert!(run.text().len() < 2000, "{}", run.text());
}

#[test]
fn largest_needs_no_reference_and_names_the_shape_that_is_slow() {
    let project = summing();
    project
        .run(&format!("stress right --largest {LIST}"))
        .exits(0)
        .says("within the limits");
    project.script(
        "slow",
        "read n; read a; case $a in '1 1 1 1 1 1 1 1 1 1 1 1 '*) while :; do :; done; esac",
    );
    project
        .run(&format!("stress slow --largest -t 0.2 {LIST}"))
        .exits(1)
        .says("TLE least values");
    project
        .run("stress right --largest --problem none")
        .exits(2)
        .says("give --input-format");
}

#[test]
fn a_generator_takes_arguments_and_one_that_ignores_its_seed_clears_nothing() {
    let project = summing();
    project.script("gen", "echo 1; echo $1");
    project
        .run("stress no7 --reference right --generator 'gen 7' --runs 1")
        .exits(1);
    project
        .run("stress no7 --reference right --generator 'gen 8' --runs 50")
        .exits(2)
        .says("only 1 of the 50 inputs differed")
        .never_says("no counterexample");
}

#[test]
fn a_tree_shrinks_with_only_a_generator_and_a_validator() {
    require!("python3");
    let generator = "import random, sys
random.seed(sys.argv[1])
print(24)
labels = random.sample(range(1, 25), 24)
for v in range(1, 24): print(labels[random.randrange(v)], labels[v])";
    let validator = "awk 'NR == 1 { n = $1; next } {
        a = $1; b = $2
        if (NF != 2 || a < 1 || b < 1 || a > n || b > n) bad = 1
        while (a in up) a = up[a]
        while (b in up) b = up[b]
        if (a == b) bad = 1; else up[a] = b
    } END { exit bad || NR != n }'";
    let has_two_forks = "awk 'NR > 1 { for (i = 1; i < 3; i++) if (++degree[$i] == 3) forks++ }
        END { print (forks > 1) }'";
    let project = Project::new();
    project
        .file("gen.py", generator)
        .script("valid", validator)
        .script("forks", has_two_forks);
    let run = project
        .run("stress -c 'echo 0' --reference forks --generator gen.py --validator valid --seed 1")
        .exits(1);
    assert!(shown_input(&run).starts_with("6\n"), "{}", run.text());
}

#[test]
fn a_reference_that_cannot_be_trusted_is_named() {
    let project = summing();
    project
        .case("test/2", "1\n7\n", "7\n")
        .script("mute", "true")
        .script("fickle", "echo $$");
    let stress = |reference| format!("stress right --reference {reference} {LIST} --seed 1");
    project
        .run(&stress("no7"))
        .exits(1)
        .notes("doubtful-reference")
        .says("test/2");
    project.run(&stress("mute")).exits(1).notes("empty-answer");
    project
        .run(&(stress("fickle") + " --save found"))
        .exits(2)
        .says("the reference gives different answers");
    assert!(!project.path("found").exists());
}

#[test]
fn a_search_that_finds_nothing_says_why_inputs_were_dropped() {
    let project = summing();
    project.script("brittle", "read n; [ $n -lt 4 ] || kill -SEGV $$");
    project
        .run(&format!(
            "stress first3 --reference right --validator brittle {LIST} --runs 60 --seed 1"
        ))
        .exits(0)
        .notes("inputs-dropped")
        .says("SIGSEGV");
}

#[test]
fn a_search_that_finds_nothing_does_not_excuse_a_case_that_the_reference_cannot_answer() {
    Project::new()
        .case("test/1", "777777\n", "777777\n")
        .script("slow", "read n; [ $n -lt 100 ] && echo $n")
        .script("a", "read n; echo $((n % 1000))")
        .script("nine", "echo 9")
        .run("stress a --reference slow --generator nine --runs 5")
        .exits(1)
        .says("the reference cannot answer it");
}

#[test]
fn a_checker_is_given_junk_even_if_the_first_input_is_refused() {
    for validator in ["[ $(cat) != 1 ]", "[ $(cat) = 1 ]"] {
        Project::new()
            .script("right", "cat")
            .script("a", "echo 0")
            .script("check", "true")
            .script("valid", validator)
            .run("stress a --reference right --checker check --validator valid --input-format 'n 1..2' --runs 50 --seed 1")
            .exits(2)
            .says("accepts junk");
    }
}

#[test]
fn odd_descriptions_are_searched_or_refused_without_a_panic() {
    let project = Project::new();
    project
        .script("right", "cat")
        .script("a", "sed '/^2 [0-9] [0-9]/d;/^1 [2-9]$/d'");
    let search = |text: &str| {
        project.run(&format!(
            "stress a --reference right --input-format '{text}' --seed 1 --runs 300"
        ))
    };
    search("n 5..9; q 3..9; q lines: t 1, u 1..n; or t 2, u v 1..n").exits(1);
    search("n 2..9; q 1..9; q lines: t 1, u 1..n; or t 2, u v 1..n").exits(1);
    search("x 1..2.0^2000").exits(2);
}
