use std::collections::HashMap;

use super::*;

/// `results` is like `AC:1 ? WA:0`, for the cases 0, 1 and 2. The outcome is the mark of the whole
/// and then the cases that are needless.
fn outcome(change: impl Fn(&mut Group), total: Total, results: &str) -> String {
    let ids = ["0", "1", "2"];
    let mut root = Group::new("", total, ids.map(|id| Member::Case(id.into())).into());
    change(&mut root);
    let mark = |text: &str| {
        let (verdict, score) = text.split_once(':')?;
        Some(Mark {
            verdict: serde_json::from_value(verdict.into()).unwrap(),
            score: score.parse().unwrap(),
        })
    };
    let known = ids.into_iter().zip(results.split(' '));
    let cases: HashMap<_, _> = known
        .filter_map(|(id, text)| Some((id, mark(text)?)))
        .collect();
    let scheme = Scheme {
        root,
        is_scored: true,
        full: None,
        ..Scheme::default()
    };
    let standing = Standing::of(&scheme, &cases);
    let overall = standing
        .overall
        .map(|mark| format!("{}:{}", mark.verdict, mark.score));
    format!(
        "{} {}",
        overall.unwrap_or("?".into()),
        standing.needless.join(",")
    )
}

#[test]
fn each_total_has_its_score_and_knows_what_can_no_longer_change_it() {
    for (total, results, expected) in [
        (Total::Sum, "AC:1 WA:0 AC:2", "WA:3 "),
        (Total::Sum, "AC:1 WA:0 ?", "? "),
        (Total::Average, "AC:1 AC:2 AC:6", "AC:3 "),
        (Total::Max, "AC:1 TLE:0 AC:2", "TLE:2 "),
        (Total::Min, "AC:4 WA:2 AC:4", "WA:2 "),
        (Total::Min, "AC:4 WA:0 ?", "WA:0 2"),
        (Total::Product, "AC:1 WA:0.5 WA:0.5", "WA:0.25 "),
        (Total::AllOrNothing(7.0), "AC:0 AC:0 AC:0", "AC:7 "),
        (Total::AllOrNothing(7.0), "? RE:0 ?", "? 2"),
    ] {
        assert_eq!(outcome(|_| {}, total, results), expected, "{total:?}");
    }
}

#[test]
fn a_groups_rules_choose_its_verdict_but_hide_no_fault_of_the_checker() {
    let of = |change: fn(&mut Group), results| outcome(change, Total::Sum, results);
    assert_eq!(
        of(
            |group| group.verdict = VerdictRule::WorstError,
            "WA:0 RE:0 TLE:0"
        ),
        "RE:0 "
    );
    assert_eq!(
        of(|group| group.needs_only_one = true, "WA:0 AC:1 TLE:0"),
        "AC:1 "
    );
    assert_eq!(
        of(|group| group.takes_last = true, "WA:5 WA:5 AC:1"),
        "AC:1 "
    );
    assert_eq!(
        of(
            |group| group.verdict = VerdictRule::AlwaysAccept,
            "WA:0 JE:0 AC:1"
        ),
        "JE:1 "
    );
}

#[test]
fn a_case_is_not_moot_while_another_group_counts_it() {
    let subtasks = |root: &mut Group| {
        let subtask = |name, cases: &[Member]| Group::new(name, Total::Min, cases.to_vec());
        let all = subtask("all", &root.members);
        let last = subtask("last", &root.members[2..]);
        root.members = vec![Member::Group(all), Member::Group(last)];
    };
    assert_eq!(outcome(subtasks, Total::Sum, "WA:0 ? ?"), "? 1");
}

#[test]
fn a_referee_may_name_only_the_scores_that_the_case_has() {
    use Award::*;
    for (award, is_accepted, claim, settled) in [
        (
            Bounded,
            true,
            Some(Claim::Share(0.5)),
            Some((true, Some(5.0))),
        ),
        (Bounded, true, Some(Claim::Points(11.0)), None),
        (Bounded, false, Some(Claim::Points(1.0)), None),
        (Nothing, true, Some(Claim::Points(1.0)), None),
        (Ignored, true, Some(Claim::Points(1.0)), Some((true, None))),
        (Demanded, true, None, None),
        (Demanded, true, Some(Claim::Share(1.0)), None),
        (Demanded, false, None, Some((false, None))),
        (
            Partial,
            true,
            Some(Claim::Points(9.0)),
            Some((false, Some(9.0))),
        ),
        (
            Percent,
            true,
            Some(Claim::Points(100.0)),
            Some((true, Some(10.0))),
        ),
        (
            Percent,
            true,
            Some(Claim::Points(10.0)),
            Some((false, Some(1.0))),
        ),
    ] {
        let found = Points::new(10.0, award).settle(is_accepted, claim);
        assert_eq!(found.ok(), settled, "{award:?} with {claim:?}");
    }
}
