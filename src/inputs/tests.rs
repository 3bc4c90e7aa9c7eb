use std::collections::HashSet;

use super::{InputFormat, notation, read};
use crate::problem::roles::Description;

const EXAMPLES: [&str; 32] = [
    "N 2..100; K 0..100; K lines: r c 1..N distinct where (r,c) != (1,1); L 1..100; L lines: X 1..10000 increasing, C L|D",
    "N 1..1e6; a[N] 1..N distinct",
    "N M 1..12; N lines: s [.#]{M}",
    "T 1..1e4; T cases:; n 1..2e5; a[n] -1e9..1e9; where sum(n) <= 2e5",
    "T 1..1000; T lines: N 1..1e6, x[N] 1..1e6; where sum(N) <= 1e6",
    "n 2..1e5, m 0..1e5; n-1 lines: u v 1..n tree; m lines: a b 1..n where a != b",
    "N 2..100, M N-1..N*(N-1)/2; M lines: a b 1..N simple connected, c 1..1000",
    "N Q 1..5e5; a[N] 0..1e9; Q lines: t 0, p 0..N-1, x 0..1e9; or t 1, l 0..N-1, r l+1..N",
    "cases until 0 0:; w h 1..50; h lines: a[w] 0..1",
    "t 1..1e4; t lines: s [ABC]{1,1e6} where count(s,\"C\") == 1; where sum(len(s)) <= 1e6",
    "n 1..15, m 0..1000; m lines: a b 1..n, p 0..1.000000 where a != b",
    "n 1..4e5; n lines: a[0..5] [A-Z]{1,5}, \"->\", c [A-Z]{1,5}",
    "S 1..100 ; S lines: y [a-z]{1,7} distinct ; 3 lines: p [a-z ]{1,100}",
    "1..100 lines: a b -10^30..10^30 sorted",
    "n q 1..50; a[n] 1..100 increasing; q lines: x in a",
    "n m 2..30; n lines: s [.#SE]{m}; where count(s,\"S\") == 1 and count(s,\"E\") == 1",
    "n 1..100, k n..1e4; a[n] 1..1e4 where sum(a) == k",
    "n m 1..1e5 where n*m <= 1e5; n lines: a[m] 0..9",
    "a b c 1..1e9 where a + b == c and a % 2 == 1",
    "p q r 2..1e6 distinct; w [A-Z][a-z]{0,5}\"-\"[0-9]{2}",
    "n 2..1e5; a[n] b[n] 1..1e9; where a <= b; where gcd(a) == 1 or n < 3",
    "n 100..1e5 where n >= 500; s [ab]{n}",
    "T 1..10; T cases:; n 1..20, m 0..n*(n-1)/2; m lines: u v 0..n-1 simple where u < v",
    "n 1..26; n lines: c [a-z] distinct, k 0..3, x[k] 1..3 distinct",
    "T 1..100; T cases:; n 1..50; a[n] 0..n; where sum(a) <= n",
    "q 1..99; q lines: t 0, x 1..99 where x > 50; or t 1, x 1..99 where x < 9",
    "n 1..40; n lines: s [01]{n} symmetric where s[i] == '0'",
    "n 2..99; s [()\\[\\]]{n} balanced",
    "n 2..50; n lines: k 0..n-1, a[k] 1..n simple dag sorted",
    "n 1..99; a[n] 2..100 distinct prime",
    "q 1..99; q lines: e on|off, p 1..9 where e == 'on' or p <= before((2*(e == 'on') - 1)*p)",
    "n 1..99; n lines: x y 1..4; where distinct((x,y))",
];

fn format(text: &str) -> InputFormat {
    InputFormat::parse(text).unwrap_or_else(|mistake| panic!("{mistake}"))
}

/// In the input, `/` stands for a line break.
fn fault(text: &str, input: &str) -> String {
    let format = notation::parse(text).unwrap_or_else(|mistake| panic!("{mistake}"));
    let input = input.replace('/', "\n");
    let fault = read::fault(&format, input.as_bytes());
    // Numbers that are far from the end of the input are read in a quicker way.
    let padded = read::fault(&format, format!("{input}{:30}", "").as_bytes());
    assert_eq!(fault.is_some(), padded.is_some(), "{text} on {input:?}");
    fault.map(|fault| fault.to_string()).unwrap_or_default()
}

#[test]
fn takes_what_a_description_allows() {
    for (text, input) in [
        (EXAMPLES[0], "4/1/1 2/1/2 D/"),
        (EXAMPLES[0], "4 \r/0\r/1\r/2\tD\r/\r/\x1a"),
        (EXAMPLES[7], "2 2/5 6/1 0 2/0 1 7"),
        (EXAMPLES[8], "2 1/0 1/1 2/1/0/0 0/"),
        (EXAMPLES[10], "2 2/1 2 0.5/2 1 1"),
        (EXAMPLES[11], "2/-> A/A B -> C"),
        (EXAMPLES[12], "1/a/a a/ a/b"),
        ("n 0..5; a[n] 1..9; x 1..9", "0//7"),
        ("n 0..5; a[n] 1..9; x 1..9", "0/7"),
        (
            "x -10^40..10^40 where x % 2 == 1",
            "-1234567890123456789012345678901234567891",
        ),
        ("p[3] 0..1.0 where sum(p) == 1", "0.1 0.2 0.7"),
        ("s [a-z]{1,9} where distinct(s) and s[1] == \"a\"", "abc"),
        (
            "a[3] 1..9 where distinct(a) == 2 and count(a > 1) == 1",
            "1 1 5",
        ),
        (EXAMPLES[24], "2/1/1/1/1"),
        ("n 1..9; i 1..9; a[2] 1..i", "1/7/7 7"),
        (
            "n 1..9; a[3] 0|n, b 1|1e9, c \"?\"|1..9",
            "4/0 4 0 1000000000 ?",
        ),
        ("r 1-0|0-1, b 01|10", "1-0 01"),
        ("blank 1..9", "3"),
        (r"s [^v<>]{2}, t [\^a]", "^v ^"),
    ] {
        assert_eq!(fault(text, input), "", "{text} on {input:?}");
    }
}

#[test]
fn names_the_place_and_the_rule_that_is_broken() {
    for (text, input, expected) in [
        (
            EXAMPLES[0],
            "4/1/1 1/1/2 D",
            "3:1: `where (r,c) != (1,1)` does not hold",
        ),
        (
            EXAMPLES[0],
            "4/1/1 5/1/2 D",
            "3:3: expected `c 1..N` (1..4), found `5`",
        ),
        (
            EXAMPLES[0],
            "4/0/2/2 D/2 L",
            "5:1: `X` = 2 equals the one before",
        ),
        (EXAMPLES[0], "4/0/1/2 d", "4:3: expected `C L|D`, found `d`"),
        (
            EXAMPLES[0],
            "4/0/1/2 D/3 D",
            "5:1: expected the end of the input",
        ),
        (EXAMPLES[0], "04", "1:1: expected `N 2..100`"),
        (
            "a[2] 0..9; b[1] 0..9 where a < b",
            "1 5/2",
            "2:1: `where a < b`",
        ),
        ("a[3] -9..9", "-0 1 2", "1:1: expected `a"),
        ("a[3] -9..9", "1 - 2", "1:3: expected `a"),
        ("a[3] -9..99", "1 2x 2", "1:3: expected `a"),
        (
            "a[3] 0..1e18",
            "1 9999999999999999999 2",
            "1:3: expected `a",
        ),
        (EXAMPLES[1], "3/1 2 1", "2:5: `a` = 1 has come before"),
        (
            EXAMPLES[1],
            "3/1 2",
            "2:4: expected `a 1..N`, found the end of the line (value 3 of 3)",
        ),
        (EXAMPLES[1], "1/1 1", "2:3: expected the end of the line"),
        (EXAMPLES[2], "1 2/.", "2:1: expected `s [.#]{M}`"),
        (
            "T 1..9; T cases:; n 1..9; where sum(n) <= 9",
            "2/5/5",
            "3:1: `where sum(n) <= 9`",
        ),
        (
            EXAMPLES[5],
            "3 0/1 2/2 1",
            "3:1: `u v` = 2 1 closes a cycle",
        ),
        (
            EXAMPLES[6],
            "4 3/1 2 1/2 3 1/1 3 1",
            "4:1: `a b` leaves some vertex",
        ),
        (
            EXAMPLES[6],
            "3 2/1 2 1/2 1 1",
            "3:1: `a b` = 2 1 repeats an edge",
        ),
        (
            EXAMPLES[7],
            "2 1/5 6/1 1 1",
            "3:5: expected `r l+1..N` (2..2)",
        ),
        (EXAMPLES[8], "1 1/0", "3:1: the closing line"),
        (EXAMPLES[10], "2 1/1 2 0.1234567", "2:5: expected `p"),
        (EXAMPLES[14], "1 1/5/6", "3:1: expected `x in a`"),
        (EXAMPLES[19], "2 3 5/Ab-1", "2:1: expected `w"),
        (EXAMPLES[24], "2/1/0/2/2 1", "5:1: `where sum(a) <= n`"),
        (
            "n 0..1e18; n lines: a[0] 1..9",
            "1000000000000000000",
            "expected more",
        ),
    ] {
        let fault = fault(text, input);
        assert!(fault.contains(expected), "{text} on {input:?}: {fault}");
    }
}

#[test]
fn a_condition_is_about_the_rows_or_cases_that_it_makes_sense_of() {
    let two_cases = "2/2/1 1/2/1 1";
    for (lines, input, is_valid) in [
        (
            "n 1..9; a[n] 1..9; where sum(n) <= 3; where sum(a) <= n",
            two_cases,
            false,
        ),
        (
            "n 1..9; a[n] 1..9; where sum(n) <= 4; where sum(a) <= n",
            two_cases,
            true,
        ),
        ("n 1..9 where sum(n) <= 3; a[n] 1..9", two_cases, false),
        ("n 1..9; where sum(n) == 4; a[n] 1..9", two_cases, true),
        ("n 1..9; a[n] 1..9; where sum(a) <= 3", two_cases, false),
        ("n 1..9; a[n] 1..9 where sum(a) <= 3", two_cases, true),
        (
            "n 1..9; n lines: x 1..9 where distinct(x)",
            "1/2/4/4",
            false,
        ),
        (
            "n 1..9; n lines: x 1..9 where distinct(x)",
            "2/1/4/1/4",
            true,
        ),
        (
            "a[1] 0..9; where sum(a) <= 9 and min(a) < 9",
            "2/5/5",
            false,
        ),
        (
            "a[1] 0..9; where sum(a) <= 9 and min(a) < 9",
            "2/0/9",
            false,
        ),
        ("a[1] 0..9; where sum(a) <= 9 and min(a) < 9", "2/1/8", true),
        ("a[2] 1..9; where min(a) < 5", "2/1 1/6 9", false),
        ("a[2] 1..9; where gcd(a) <= 1", "2/1 1/6 9", false),
        ("a[2] -9..9; where sum(a) <= 3", "2/-9 -9/6 9", false),
        ("a[2] -9..9; where sum(abs(a)) <= 3", "2/-1 -1/1 1", false),
        (
            "a[1] 1..9; b[1] 1..9; where sum(a) <= sum(b)",
            "2/1/9/2/1",
            false,
        ),
        ("1 lines: s [.S]; where count(s,'S') == 1", "2/S/S", true),
        ("1 lines: s [.S]; where count(s,'S') == 1", "2/S/.", false),
    ] {
        let fault = fault(&format!("T 1..9; T cases:; {lines}"), input);
        assert_eq!(fault.is_empty(), is_valid, "{lines} on {input}: {fault}");
    }
}

#[test]
fn a_mistake_gets_a_caret_and_a_remedy() {
    for (marked, expected) in [
        ("n 1..9; a[§N] 1..9", "is `n` meant?"),
        ("n §9..1", "the lesser first"),
        ("n 1..9 §a 1..9", "separate fields with `,`"),
        ("n§", "expected a domain"),
        ("n 1..9; a[n] 1..9 §tree", "pair of names"),
        ("s [a-z]§+", "give the lengths"),
        ("1..9 lines: a 1..9; §b 1..9", "nothing can follow"),
        ("a[3] 1..9; x 1..§a", "take max(a)"),
        ("c L|D where §c == 1", "put words in quotes"),
        ("x 1..§10^10^10", "100,000 digits"),
        (
            "2 cases:; n 1..9; a[n] 1..9; where §sum(n) < 9 and sum(a) < n",
            "a `where` of its own",
        ),
        ("s §[^a]{1,5}", "cannot be negated"),
        ("n 1..100§,000", "100_000"),
        ("x 1..§1/0", "divides by zero"),
        ("x 1..1§<<30", "2^30"),
        ("x 0|1§<<30", "2^30"),
        ("x 1..10§⁵", "2^30"),
        ("1 §≤ n ≤ 100", "as in `n 1..100`"),
        ("n 1..9; §a_i 1..9", "`a[n]`"),
        ("a[3] 1..9 where §a_i > 1", "`a[i]`"),
        ("n §1-100", "1..100"),
        ("n 1..9; x §1-n", "1..100"),
        ("n §[1,100]", "1..100"),
        ("c a|b|§...|z", "[a-z]"),
        ("x §y|1..9", "put it in quotes"),
        ("n 1..5; s §(a|b){n}", "[LR]{n}"),
        ("s §[L,R]{5}", "nothing between"),
        ("x 1..§i", "no list here"),
        ("x 1..9 where §before(x) < 9", "`q lines:`"),
        ("s [ab]{2} §balanced", "a pair of brackets"),
        ("d[3] 0..9 §symmetric", "needs rows"),
    ] {
        let (before, _) = marked.split_once('§').unwrap();
        let mistake = notation::parse(&marked.replace('§', ""))
            .err()
            .unwrap()
            .to_string();
        let caret = format!("\n  {}^", " ".repeat(before.len()));
        assert!(
            mistake.contains(expected) && mistake.ends_with(&caret),
            "{marked}: {mistake}"
        );
    }
}

#[test]
fn what_is_generated_or_shrunk_is_valid() {
    for text in EXAMPLES {
        let format = format(text);
        let mut different = HashSet::new();
        for index in (0..59).filter(|index| *index != 47) {
            let input = format
                .input(7, index, None)
                .unwrap_or_else(|| panic!("{text} at {index}"));
            assert!(format.fits(&input), "{text} at {index}");
            assert!(
                format
                    .input(7, index, Some(&input))
                    .is_some_and(|changed| format.fits(&changed))
            );
            let steps = format.smaller(&input).unwrap();
            for step in (0..steps.count()).step_by(steps.count() / 10 + 1) {
                assert!(
                    steps
                        .input(step)
                        .is_none_or(|smaller| format.fits(&smaller) && smaller != input)
                );
            }
            different.insert(input);
        }
        assert!(different.len() > 20, "{text} gives {}", different.len());
    }
}

#[test]
fn the_largest_inputs_reach_the_bounds() {
    for (text, start) in [
        ("n 2..1000; n-1 lines: u v 1..n tree", "1000\n"),
        (
            "T 1..50; T cases:; n 1..900; a[n] 1..9; where sum(n) <= 1000",
            "1\n900\n",
        ),
        (EXAMPLES[6], "100 4950\n"),
        ("n 1..1000; a[n] 1..300 distinct", "300\n"),
    ] {
        let format = format(text);
        assert!(
            format
                .largest(0, 1)
                .unwrap()
                .unwrap()
                .starts_with(start.as_bytes()),
            "{text}"
        );
        for shape in 0..format.shapes().len() {
            assert!(format.fits(&format.largest(shape, 1).unwrap().unwrap()));
        }
    }
}

#[test]
fn counts_that_share_a_limit_each_get_their_turn_to_be_large() {
    let grids = "n m 1..100; n lines: s [.#]{m}";
    let lists = "n m 1..900; a[n] 1..9; b[m] 1..9";
    for (text, starts) in [
        (
            format!("{grids}; where n*m <= 100"),
            &["100 1\n", "1 100\n", "10 10\n"][..],
        ),
        (
            format!("{lists}; where n+m <= 900"),
            &["899 1\n", "1 899\n", "450 450\n"],
        ),
        (
            format!("T 1..50; T cases:; {grids}; where sum(n*m) <= 400"),
            &["1\n100 4\n", "50\n"],
        ),
        (
            format!("T 1..50; T cases:; {lists}; where sum(n)+sum(m) <= 900"),
            &["1\n1 899\n", "50\n"],
        ),
        (
            "n 1..800; n lines: s [a-z]{1,800} distinct; where sum(len(s)) <= 800".into(),
            &["1\n", "200\n"],
        ),
    ] {
        let format = format(&text);
        let shapes = 0..format.shapes().len();
        let inputs: Vec<_> = shapes
            .filter_map(|shape| format.largest(shape, 1).unwrap())
            .collect();
        for start in starts {
            let is_made = inputs
                .iter()
                .any(|input| input.starts_with(start.as_bytes()));
            assert!(is_made, "{text} never starts with {start:?}");
        }
    }
}

#[test]
fn a_description_that_cannot_be_met_is_refused() {
    for (text, expected) in [
        ("n 5..9; a[n] 1..3 distinct", "no input was found"),
        ("a b 1..9 where a < b and b < a", "no input was found"),
        ("n 1e9..1e10; a[n] 1..9", "over the limit"),
    ] {
        let error = format(text).check_satisfiable().unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

type Rows = Vec<Vec<Vec<u8>>>;

fn number(word: &[u8]) -> i64 {
    str::from_utf8(word).unwrap().parse().unwrap()
}

/// Whether two vertices of a graph have three edges or more.
fn has_two_forks(rows: &Rows) -> bool {
    let mut degrees = [0; 400];
    for end in rows[1..].iter().flat_map(|edge| &edge[..2]) {
        degrees[number(end) as usize] += 1;
    }
    degrees.iter().filter(|&&degree| degree >= 3).count() >= 2
}

/// Each bug comes with the number of words and letters in the smallest input that shows it.
#[test]
fn planted_bugs_shrink_to_their_smallest_inputs() {
    type Bug = fn(&Rows) -> bool;
    let bugs: [(&str, Bug, usize); 7] = [
        ("n 2..300; n-1 lines: u v 1..n tree", has_two_forks, 11),
        (
            "n 2..60, m n-1..n*(n-1)/2; m lines: u v 1..n simple connected",
            has_two_forks,
            12,
        ),
        (
            "n 1..300; a[n] 1..1e9",
            |rows| rows[1].iter().map(|word| number(word)).sum::<i64>() >= 1 << 31,
            4,
        ),
        (
            "n 1..300; a[n] 1..n distinct",
            |rows| {
                rows[1].windows(3).any(|run| {
                    number(&run[0]) > number(&run[2]) && number(&run[1]) > number(&run[0])
                })
            },
            4,
        ),
        (
            "n 1..300; s [a-c]{n}",
            |rows| {
                rows[1][0]
                    .windows(3)
                    .any(|run| run[0] == run[2] && run[0] != run[1])
            },
            4,
        ),
        (
            "n m 1..30; n lines: s [.#]{m}",
            |rows| {
                rows[1..].windows(2).any(|pair| {
                    (1..pair[0][0].len())
                        .any(|at| pair[0][0][at] == b'#' && pair[1][0][at - 1] == b'#')
                })
            },
            6,
        ),
        (
            "T 1..50; T cases:; n 1..50; a[n] -9..9",
            |rows| {
                rows[2..].iter().step_by(2).any(|row| {
                    row.windows(2)
                        .any(|pair| number(&pair[0]) < 0 && pair[0] == pair[1])
                })
            },
            4,
        ),
    ];
    for (text, bug, smallest) in bugs {
        let format = format(text);
        let rows = |input: &[u8]| -> Rows {
            let lines = input.trim_ascii_end().split(|&byte| byte == b'\n');
            lines
                .map(|line| {
                    line.split(|&byte| byte == b' ')
                        .map(<[u8]>::to_vec)
                        .collect()
                })
                .collect()
        };
        let middling = (0..200).filter_map(|seed| format.input(seed, 40, None));
        for mut input in middling
            .filter(|input| input.len() > 60 && bug(&rows(input)))
            .take(4)
        {
            loop {
                let steps = format.smaller(&input).unwrap();
                let mut smaller = (0..steps.count()).filter_map(|step| steps.input(step));
                let Some(smaller) = smaller.find(|smaller| bug(&rows(smaller))) else {
                    break;
                };
                input = smaller;
            }
            let size_of = |word: &Vec<u8>| {
                if word[word.len() - 1].is_ascii_digit() {
                    1
                } else {
                    word.len()
                }
            };
            let size: usize = rows(&input).iter().flatten().map(size_of).sum();
            assert!(
                (smallest..=smallest + 2).contains(&size),
                "{text}:\n{}",
                String::from_utf8_lossy(&input)
            );
        }
    }
}

#[test]
fn a_kind_of_row_that_does_not_fit_leaves_no_trace() {
    let text = r#"n 1..9; n lines: x 1..9 distinct, "a"; or y 1..9, "b""#;
    assert_eq!(fault(text, "2/1 b/1 a"), "");
    assert!(fault(text, "2/1 a/1 a").starts_with("3:1: `x` = 1 has come before"));
}

#[test]
fn nested_repeats_of_nothing_come_to_an_end() {
    let text = "n m 1..1e6; n cases:; m lines: a[0] 1..9";
    assert!(fault(text, "1000000 1000000").contains("expected more of"));
}

#[test]
fn a_line_that_may_be_empty_must_be_there() {
    for text in ["2 lines: s [a-z]{0,5}", "2 lines: a[0..5] [a-z]"] {
        assert!(
            !format(text).fits(b"a\n") && format(text).fits(b"a\n\n"),
            "{text}"
        );
    }
    assert!(format("n 0..9; a[n] 1..9; blank").fits(b"0\n"));
}

#[test]
fn a_large_input_that_chance_cannot_meet_is_given_up() {
    let involution = format("n 1e5; a[n] 1..n distinct where a[a[i]] == i");
    assert_eq!(involution.input(1, 60, None), None);
}
