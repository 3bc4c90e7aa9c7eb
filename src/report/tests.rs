use serde_json::{Value, json};

use super::{github, junit, overview};
use crate::model::schema::Report;

/// Returns a report of one solution on one case, with `result` and `top` laid over it.
fn report(result: Value, top: Value) -> Report {
    let with = |mut own: Value, more: Value| {
        let more = more.as_object().unwrap().clone();
        own.as_object_mut().unwrap().extend(more);
        own
    };
    let passed = usize::from(result.get("verdict").is_none());
    let own =
        json!({"problem": "p", "solution": "a.py", "case": "1", "verdict": "AC", "expected": true});
    let whole = json!({
        "schema": 1, "ok": true, "complete": true, "errors": [], "results": [with(own, result)],
        "summary": {"total": 1, "passed": passed, "failed": 1 - passed},
        "solutions": [{"problem": "p", "solution": "a.py", "cases": 1, "filtered": false}],
    });
    serde_json::from_value(with(whole, top)).unwrap()
}

#[test]
fn every_format_shows_what_fails_a_run_and_nothing_else() {
    let result =
        |verdict, expected| report(json!({"verdict": verdict, "expected": expected}), json!({}));
    let run = |top| report(json!({}), top);
    let omission = |allowed| json!({"omissions": [{"reason": "archive", "path": "z", "message": "", "allowed": allowed}]});
    // After the totals come JUnit's failures and errors, and GitHub's annotations.
    for (report, totals, counts) in [
        (run(json!({})), "0 failed", [0, 0, 0]),
        (result("WA", false), "1 failed (1 WA)", [1, 0, 1]),
        (result("WA", true), "0 unexpected", [0, 0, 0]),
        (result("JE", false), "1 failed (1 JE)", [0, 1, 1]),
        (run(json!({"errors": ["no"]})), "1 error", [0, 1, 1]),
        (run(omission(false)), "(1 archive)", [0, 1, 1]),
        (run(omission(true)), "(1 archive)", [0, 0, 0]),
    ] {
        let mut xml = Vec::new();
        junit::write(&mut xml, &report).unwrap();
        let count = |tag| str::from_utf8(&xml).unwrap().matches(tag).count();
        let annotations = github::annotate_run(&report).lines().count();
        assert_eq!([count("<failure"), count("<error"), annotations], counts);
        assert!(overview::totals(&report).ends_with(totals), "{totals}");
    }
}
