use super::{Closeness, Draft};

/// `|` parts the samples, and `/` their lines.
fn drafted(samples: &str, closeness: Closeness) -> String {
    let samples: Vec<_> = samples
        .split('|')
        .map(|sample| sample.replace('/', "\n"))
        .collect();
    let samples: Vec<_> = samples.iter().map(String::as_bytes).collect();
    Draft::of(&samples)
        .and_then(|draft| draft.description(closeness))
        .unwrap_or_default()
}

#[test]
fn a_draft_claims_no_more_than_the_samples_show() {
    #[rustfmt::skip]
    let table = [
        ("3/5 20 7|4/9 8 30 8", "n 3..10; a[n] 5..100"),
        ("4/1 2/2 3/2 4", "n 4..10; n-1 lines: x y 1..n tree"),
        ("2 3/.#./##.", "n 2..10, m 3..10; n lines: s [#.]{m}"),
        ("2/3/7 -2 5/1/40", "n 1..10; n cases:; m 1..10; a[m] -2..100"),
        ("4 3/1 3 50/3 2 9/1 2 7", "n 4..10, m 3..10; m lines: x y 1..n simple, z 7..100"),
        ("3/1 50/2/1 70", r#"n 3..10; n lines: "1", x 50..100; or "2""#),
        ("2 5/13 4/0 0", "cases until 0 0:; n 2..100, m 4..10"),
        ("2/BR/RB|3/BBR/RRB", "n 2..10; s [BR]{n}; t [BR]{n}"),
        ("3 7|10 25|4 4", "n 3..10, m 4..100 where n <= m"),
        ("4 3/0 1/2 1/2 3", "n 4..10, m 3..10; m lines: x y 0..n-1 tree"),
        ("hello", "s [a-z]{5,10}"),
        ("23:00|00:59", r#"n [0-2][0-9]":"[0-5][0-9] where n[1] != "2" or n[2] <= "3""#),
        ("AB-12345|XY-9", r#"n [A-Z]{2}"-"[0-9]{1,5}"#),
        ("5/1 2 1 4", "n 5..10; a[n-1] 1..i"),
        ("5/3 1 2 3/2 0 4/1 0/1 0/1 1", "n 5..10; n lines: x 1..10, a[x] 0..n-1 tree"),
        ("3/0 5 7/5 0 2/7 2 0", "n 3..10; n lines: a[n] 0..10 symmetric where i != j or a == 0"),
        ("5/-1 3 9 -1 40", "n 5..10; a[n] -1|3..100"),
        ("3/-> A/-> B/A B -> C", r#"n 3..10; n lines: a[0..10] [AB]{1,10}, "->", s [ABC]{1}"#),
        ("(())()|()", "s [()]{2,10} balanced"),
        ("101 5|7919 3|997 8", "n 101..1e4 prime, m 3..10 where n > m"),
    ];
    for (samples, expected) in table {
        assert_eq!(drafted(samples, Closeness::Usual), expected);
    }
}

#[test]
fn a_draft_is_nearer_or_looser_on_request() {
    for (closeness, expected) in [
        (
            Closeness::Near,
            "n 3..10; a[n] 2..n; m 5..20, k 9..40 where m < k",
        ),
        (Closeness::Loose, "n 1..10; a[n] 1..n; m 1..100, k 1..100"),
        (
            Closeness::Unbounded,
            "n 1..10; a[n] 1..1e18; m 1..100, k 1..100",
        ),
    ] {
        assert_eq!(drafted("3/2 3 2/5 9|4/4 2 4 3/20 40", closeness), expected);
    }
}
