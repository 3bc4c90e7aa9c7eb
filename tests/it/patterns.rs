//! What the failures of a solution have in common, on problems other than Snake.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::Project;

const READ: &str = "n = int(input())\na = list(map(int, input().split()))\n";
const FORMAT: &str = "--input-format 'n 1..2000; a[n] 1..1e9'";

fn line(numbers: &[u64]) -> String {
    let words: Vec<_> = numbers.iter().map(u64::to_string).collect();
    format!("{}\n{}\n", numbers.len(), words.join(" "))
}

/// Each case asks for the sum of a list, of one of these lengths.
fn sums(lengths: impl IntoIterator<Item = usize>) -> Project {
    let project = Project::new();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (index, length) in lengths.into_iter().enumerate() {
        let most = [10, 1000, 1_000_000_000][index % 3];
        let numbers: Vec<u64> = (0..length).map(|_| random.random_range(1..=most)).collect();
        let sum: u64 = numbers.iter().sum();
        project.case(
            &format!("cases/{index}"),
            line(&numbers),
            format!("{sum}\n"),
        );
    }
    project.file("ok.py", format!("{READ}print(sum(a))"));
    project
}

fn patterns(project: &Project, body: &str, flags: &str) -> String {
    project.file("a.py", format!("{READ}{body}"));
    let report = project
        .judge(&format!("cases a.py {flags}"))
        .exits(1)
        .json();
    let all = report["patterns"].as_array().into_iter().flatten();
    let messages: Vec<_> = all
        .map(|pattern| pattern["message"].as_str().unwrap())
        .collect();
    messages.join("\n")
}

#[track_caller]
fn assert_has(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "no `{phrase}` in `{text}`");
}

const LENGTHS: [usize; 18] = [
    1, 1, 1, 1, 3, 4, 5, 8, 20, 50, 400, 1000, 1000, 1500, 1600, 1999, 2000, 2000,
];

#[test]
fn each_verdict_gets_its_own_condition_in_the_best_names_there_are() {
    require!("python3");
    let project = sums(LENGTHS);
    let body = "assert n <= 1000\nprint(sum(a) + (n == 1))";
    let plain = patterns(&project, body, "");
    assert_has(
        &plain,
        "a.py gets RE only when the input's first number is over 1,000: on 5 of 5",
    );
    assert_has(
        &plain,
        "a.py gets WA only when the input's first number is 1:",
    );
    let described = patterns(&project, body, &format!("{FORMAT} --reference ok.py"));
    assert_has(&described, "RE only when n > 1,000:");
    assert_has(&described, "WA only when n = 1:");
}

#[test]
fn an_overflow_is_known_by_what_it_prints() {
    require!("python3");
    let found = patterns(
        &sums(LENGTHS),
        "print((sum(a) + 2**31) % 2**32 - 2**31)",
        "",
    );
    assert_has(
        &found,
        "only when the answer is 2³¹ or more, and it prints that modulo 2³²",
    );
}

#[test]
fn fresh_inputs_tell_the_cause_from_what_only_goes_with_it() {
    require!("python3");
    // The one failure is also the longest list.
    let project = sums([2, 2, 2, 30]);
    assert_eq!(patterns(&project, "print(sum(set(a)))", FORMAT), "");
    let found = patterns(
        &project,
        "print(sum(set(a)))",
        &format!("{FORMAT} --reference ok.py"),
    );
    assert_has(&found, "gets WA only when a has equal values");
}

#[test]
fn a_guess_that_fresh_inputs_refute_is_not_shown() {
    require!("python3");
    let project = sums(LENGTHS);
    let body = "print(sum(a) + (n > 1000 or (n not in (1, 3, 4, 5, 8, 20, 50, 400, 1000) and hash(tuple(a)) % 2)))";
    assert_has(&patterns(&project, body, FORMAT), "only when n > 1,000");
    let tested = patterns(&project, body, &format!("{FORMAT} --reference ok.py"));
    assert!(!tested.contains("n > 1,000"), "{tested}");
}

#[test]
fn failures_that_fall_at_random_have_no_condition() {
    require!("python3");
    let project = sums((0..24).map(|index| 2 + index * index));
    for salt in 0..8 {
        let body = format!(
            "import random\nrandom.seed(sum(a) + {salt})\nprint(sum(a) * (random.random() < 0.7))"
        );
        let found = patterns(&project, &body, FORMAT);
        assert!(!found.contains("only when"), "{found}");
    }
}

#[test]
fn of_several_tests_the_failing_one_is_named_and_tried_alone() {
    require!("python3");
    let project = Project::new();
    project
        .case(
            "cases/1",
            "4\n2\n1 2\n1\n5\n3\n1 7 9\n2\n3 4\n",
            "2\n1\n3\n2\n",
        )
        .case("cases/2", "2\n3\n4 5 6\n1\n8\n", "3\n1\n");
    let solution = |start: &str, count: &str| {
        format!(
            "seen = set()\nfor _ in range(int(input())):\n  input()\n  a = input().split()\n  {start}\n  new = set(a) - seen\n  seen |= new\n  print({count})"
        )
    };
    for flags in ["", "--input-format 't 1..9; t cases: n 1..9; a[n] 1..9'"] {
        let run = |source| {
            project
                .file("a.py", source)
                .run(&format!("cases a.py {flags}"))
        };
        run(solution("pass", "len(new)"))
            .says("a.py fails test 3 of 4 in cases/1 (from line 6: `3 / 1 7 9`), but passes it alone. So state is left over");
        run(solution("seen = set()", "len(new) // (a[0] != '3')"))
            .says("fails test 4 of 4 in cases/1 (from line 8: `2 / 3 4`), and fails it alone too");
    }
}

#[test]
fn lines_that_are_not_tests_are_not_taken_for_them() {
    require!("python3");
    Project::new()
        .case("cases/1", "4\n1\n10\n2\n3\n", "1\n2\n3\n10\n")
        .file(
            "a.py",
            "print(*sorted(input() for _ in range(int(input()))), sep='\\n')",
        )
        .run("cases a.py")
        .exits(1)
        .never_says("fails test");
}

#[test]
fn a_run_that_passes_starts_no_generator_and_no_reference() {
    require!("python3");
    let project = sums([1, 2]);
    let marker = project.outside("marker");
    project
        .file("gen.py", format!("open({marker:?}, 'w')\nprint('1\\n1')"))
        .file("a.py", format!("{READ}print(sum(a))"));
    let line = "cases a.py --generator gen.py --reference ok.py --confine=false";
    project.run(line).exits(0);
    assert!(!marker.exists());
    project.file("a.py", "print(0)").run(line).exits(1);
    assert!(marker.exists());
}

#[test]
fn debug_text_is_not_taken_for_the_answer() {
    require!("python3");
    let found = patterns(&sums(LENGTHS), "print(1, 0, 0)\nprint(sum(a) + 1)", "");
    assert!(!found.contains("in place of"), "{found}");
}

#[test]
fn a_missing_modulus_is_seen_among_numbers_that_are_too_long_to_read() {
    require!("python3");
    let project = Project::new();
    for (power, answer) in [(40, 511_620_083), (70, 270_016_253), (200, 499_445_072)] {
        project.case(
            &format!("cases/{power}"),
            format!("{power}\n1\n"),
            format!("{answer}\n"),
        );
    }
    assert_has(
        &patterns(&project, "print(2**n)", ""),
        "right modulo 1,000,000,007",
    );
}

#[test]
fn a_helper_that_hangs_is_stopped_and_the_cases_speak_for_themselves() {
    require!("python3");
    let project = sums(LENGTHS);
    let marker = project.outside("marker");
    project.file(
        "gen.py",
        format!("import time\ntime.sleep(8)\nopen({marker:?}, 'w')"),
    );
    let found = patterns(
        &project,
        "assert n <= 1000\nprint(sum(a))",
        "--generator gen.py",
    );
    assert_has(&found, "is over 1,000");
    assert!(!marker.exists());
}

#[test]
fn a_reference_that_fails_the_cases_refutes_nothing() {
    require!("python3");
    let project = sums(LENGTHS);
    project.file("ok.py", format!("{READ}print(sum(a) + 1)"));
    let flags = format!("{FORMAT} --reference ok.py");
    let found = patterns(&project, "print(sum(a) * (n <= 1000))", &flags);
    assert_has(&found, "WA only when n > 1,000:");
}

#[test]
fn two_stored_failures_state_no_condition() {
    require!("python3");
    let project = sums((1..=40).map(|length| length * 10));
    assert_eq!(patterns(&project, "assert n <= 380\nprint(sum(a))", ""), "");
}
