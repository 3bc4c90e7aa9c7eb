use proptest::prelude::*;

use super::comparison::{Comparison, ComparisonResult};
use super::explain::DifferenceReport;
use super::mode::Mode;
use super::tolerance::Tolerance;
use crate::base::content::{Content, Form};
use crate::base::testing::seeded;
use crate::base::text::tokens;
use crate::model::schema::{Row, Side};

const LINES: Comparison = Comparison {
    mode: Mode::Lines,
    ignore_case: false,
    tolerance: Tolerance {
        absolute: None,
        relative: None,
    },
    keeps_bom: false,
};
const TOKENS: Comparison = Comparison {
    mode: Mode::Tokens,
    ..LINES
};
const EXACT: Comparison = Comparison {
    mode: Mode::Exact,
    ..LINES
};

fn within(bound: f64) -> Comparison {
    Comparison {
        tolerance: Tolerance::both(bound),
        ..LINES
    }
}

fn explained(
    comparison: Comparison,
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
) -> Option<DifferenceReport> {
    let (expected, actual) = (
        Content::Memory(expected.as_ref().into()),
        Content::Memory(actual.as_ref().into()),
    );
    let ComparisonResult::Differs(difference) = comparison.compare(&expected, &actual).unwrap()
    else {
        return None;
    };
    Some(comparison.explain(&difference, &expected, &actual).unwrap())
}

fn message(expected: &str, actual: &str) -> String {
    explained(LINES, expected, actual).unwrap().message
}

fn passes(comparison: Comparison, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> bool {
    explained(comparison, expected, actual).is_none()
}

/// Returns the diff as text, with emphasis in brackets.
fn drawn(
    comparison: Comparison,
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
) -> Vec<String> {
    let draw = |row: &Row| {
        let bracketed = |(index, part): (usize, &String)| {
            if index % 2 == 1 {
                format!("[{part}]")
            } else {
                part.clone()
            }
        };
        let text: String = row.parts.iter().enumerate().map(bracketed).collect();
        let note = row
            .note
            .as_ref()
            .map(|note| format!(" ({note})"))
            .unwrap_or_default();
        match (row.side, row.line) {
            (Side::Expected, Some(line)) => format!("{line}-{text}{note}"),
            (Side::Actual, Some(line)) => format!("{line}+{text}{note}"),
            (_, Some(line)) => format!("{line} {text}"),
            _ => text,
        }
    };
    explained(comparison, expected, actual)
        .unwrap()
        .diff
        .iter()
        .map(draw)
        .collect()
}

#[test]
fn lines_forgives_line_ends_and_exact_does_not() {
    for (expected, actual) in [
        ("1\n2\n", "1\r\n2\r\n"),
        ("1\r\n2\r\n", "1\n2\n"),
        ("5 3 1\n6 4 2\n", "5 3 1 \n6 4 2 "),
        ("5 3 1\n6 4 2\n", "5 3 1\n6 4 2\n\n \n"),
        ("\u{feff}1\n", "1\n"),
    ] {
        assert!(passes(LINES, expected, actual), "{actual:?}");
        assert!(!passes(EXACT, expected, actual), "{actual:?}");
    }
    assert!(passes(LINES, b"\xff\xfe1\0\r\0\n\0", "1\n"));
}

#[test]
fn other_spacing_fails_and_is_named() {
    for (expected, actual) in [
        ("1 1 2\n", "1\n1\n2\n"),
        ("3\n", "\n3\n"),
        ("1 2\n", "1  2\n"),
        ("1\n", " 1\n"),
    ] {
        assert!(message(expected, actual).contains("only spacing differs"));
        assert!(passes(TOKENS, expected, actual));
    }
}

#[test]
fn letter_case_counts_unless_ignored() {
    assert!(message("YES", "Yes").contains("--ignore-case"));
    assert!(passes(
        Comparison {
            ignore_case: true,
            ..LINES
        },
        "YES",
        "Yes"
    ));
}

#[test]
fn tolerance_takes_finite_numbers_only() {
    for (bound, expected, actual, accepted) in [
        (1e-6, "0.5", "nan", false),
        (1e-6, "0.5", "-nan", false),
        (0.5, "inf", "inf", true),
        (0.5, "nan", "nan", true),
        (0.5, "inf", "-inf", false),
        (0.5, "inf", "0", false),
        (0.5, "1e999", "2e999", false),
        (1e-6, "0.100000000", "0.100001000", true),
        (1e-6, "0.100000000", "0.100001001", false),
        (1e-6, "1000000", "1000000.9", true),
        (0.0, "9007199254740993", "9007199254740992", false),
    ] {
        assert_eq!(
            passes(within(bound), expected, actual),
            accepted,
            "{expected} and {actual}"
        );
    }
}

#[test]
fn a_failure_that_a_tolerance_would_forgive_says_so() {
    assert!(message("0.3333333", "0.33333333333").contains("--tolerance 1e-6"));
    assert!(!message("1000001", "1000000").contains("--tolerance"));
}

#[test]
fn only_the_tokens_outside_the_tolerance_are_marked() {
    let diff = drawn(within(0.01), "1.0 2.0 3.0", "1.001 2.5 3.001");
    assert_eq!(
        diff,
        [
            "1-1.0 [2.0] 3.0",
            "1+1.001 [2.5] 3.001 (off by 5.00e-1, relative 2.50e-1)"
        ]
    );
}

#[test]
fn a_long_token_is_not_its_two_halves() {
    let half = "7".repeat(1 << 16);
    assert!(!passes(TOKENS, format!("{half}7"), format!("{half} 7")));
    assert!(!passes(within(1.0), format!("{half}7"), format!("{half}8")));
    assert!(passes(TOKENS, format!("{half} 7"), format!("{half}\n7")));
}

#[test]
fn invisible_differences_are_drawn() {
    assert_eq!(
        drawn(LINES, "1\n", b"1\xff\0\x1b[m\n"),
        ["1-[1]", r"1+[1\xff\x00\x1b[m]"]
    );
    assert_eq!(drawn(EXACT, "1\n", "1 \r\n"), [r"1-1[\n]", r"1+1[·\r\n]"]);
    assert_eq!(drawn(EXACT, "1\n", "1"), [r"1-1[\n]", "1+1"]);
    assert_eq!(drawn(LINES, "3\n", "\n3\n"), ["1+ (blank line)", "1 3"]);
}

#[test]
fn equally_long_outputs_are_shown_line_against_line() {
    let diff = drawn(LINES, "YES\nNO\nYES\n", "NO\nYES\nYES\n");
    assert_eq!(diff, ["1-[YES]", "1+[NO]", "2-[NO]", "2+[YES]", "3 YES"]);
}

#[test]
fn one_wrong_line_of_many_gives_a_short_diff() {
    let expected: String = (1..=100_000).map(|line| format!("{line}\n")).collect();
    let diff = drawn(LINES, &expected, expected.replace("\n70000\n", "\nx\n"));
    assert_eq!(diff.len(), 8);
    assert_eq!(
        [&diff[0], &diff[4], &diff[7]],
        [
            "… 69,997 matching lines",
            "70000+[x]",
            "… 29,998 more lines"
        ]
    );
}

#[test]
fn one_wrong_number_of_a_long_line_gives_a_window() {
    let expected: String = (1..=100_000).map(|number| format!("{number} ")).collect();
    let actual = expected.replace(" 50000 ", " 7 ");
    let message = explained(LINES, &expected, &actual).unwrap().message;
    assert_eq!(message, "line 1, token 50,000: expected 50000, got 7");
    let diff = drawn(LINES, &expected, &actual);
    assert!(
        diff[1].contains("49999 [7] 50001") && diff[1].len() < 160,
        "{diff:?}"
    );
}

fn text() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(&b"11a  \t\r\n\n\xec"[..]), 0..9)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn each_mode_equals_its_plain_definition(expected in text(), actual in text()) {
        let lines = |text: &[u8]| -> Vec<Vec<u8>> {
            text.trim_ascii_end().split(|&byte| byte == b'\n').map(|line| line.trim_ascii_end().to_vec()).collect()
        };
        prop_assert_eq!(passes(EXACT, &expected, &actual), expected == actual);
        let plain = Content::Memory(expected.clone()).copy(Form::Plain).unwrap();
        let same_lines = [&expected, plain.in_memory().unwrap()].iter().any(|answer| lines(answer) == lines(&actual));
        prop_assert_eq!(passes(LINES, &expected, &actual), same_lines);
        let same_tokens = tokens::split(&expected).eq(tokens::split(&actual));
        prop_assert_eq!(passes(TOKENS, &expected, &actual), same_tokens);
    }

    #[test]
    fn what_is_accepted_quickly_is_accepted_by_the_scanner(
        pieces in prop::collection::vec(("(1{130})?[1a]{0,9}", "[ \n\t\r]{0,2}", "[ \n\t\r1]{0,2}", 0..4), 0..6),
        cuts: [prop::sample::Index; 2],
    ) {
        let (mut expected, mut actual) = (String::new(), String::new());
        for (word, gap, other_gap, draw) in &pieces {
            expected.extend([&**word, gap]);
            actual.extend([&**word, if *draw == 0 { other_gap } else { gap }]);
        }
        let texts = [expected, actual];
        let in_two_reads = |side: usize| {
            let (start, rest) = texts[side].as_bytes().split_at(cuts[side].index(texts[side].len() + 1));
            Box::new(std::io::Read::chain(start, rest))
        };
        let [expected, actual] = texts.clone().map(|text| Content::Memory(text.into()));
        for comparison in [LINES, TOKENS, EXACT] {
            let is_quick = super::quick::surely_matches(in_two_reads(0), in_two_reads(1), comparison.mode).unwrap();
            let is_scanned = matches!(comparison.scan(&expected, &actual).unwrap(), ComparisonResult::Matches);
            prop_assert_eq!(is_quick, is_scanned);
        }
    }

    #[test]
    fn every_failure_shows_a_changed_row(expected in text(), actual in text()) {
        for comparison in [LINES, TOKENS, EXACT] {
            if let Some(explanation) = explained(comparison, &expected, &actual) {
                prop_assert!(explanation.diff.iter().any(|row| matches!(row.side, Side::Expected | Side::Actual)));
            }
        }
    }
}
