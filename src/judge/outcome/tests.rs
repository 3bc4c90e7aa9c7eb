use super::baseline::Baseline;
use super::decision::{Outcome, decide};
use super::record::{Ending, RunRecord};
use crate::base::exit::ExitStatus::{Broken, Failed, Interrupted, Passed};
use crate::model::expectation::Expectation;
use crate::model::schema::{CaseResult, Requirement, Share, SolutionEntry};

/// Plans three cases for one solution in `folder`. `results` is like `1:AC 2:WA`.
fn record(folder: &str, results: &str) -> RunRecord {
    let result = |text: &str| {
        let (case, verdict) = text.split_once(':').unwrap();
        CaseResult {
            digest: None,
            baseline_score: None,
            problem: "p".into(),
            solution: "s".into(),
            case: case.into(),
            verdict: serde_json::from_value(verdict.into()).unwrap(),
            // The outcome must not take a result's word for this.
            expected: true,
            message: None,
            score: None,
            messages: Box::default(),
            reused: false,
            cpu_ms: None,
            wall_ms: None,
            memory_kib: None,
            detail: None,
        }
    };
    let entry = SolutionEntry {
        problem: "p".into(),
        solution: "s".into(),
        cases: 3,
        expectation: Expectation::of_folder(folder),
        requirement: Some(Requirement::Met),
        ..SolutionEntry::default()
    };
    RunRecord {
        solutions: vec![entry],
        results: results.split_whitespace().map(result).collect(),
        ..RunRecord::default()
    }
}

fn against(folder: &str, before: &str, now: RunRecord) -> Outcome {
    let baseline = Baseline::of(decide(record(folder, before), None).report());
    decide(now, Some(&baseline))
}

#[test]
fn a_run_passes_only_with_every_planned_result_as_expected() {
    use Ending::{FailedFast, Finished};
    for (folder, results, ending, status) in [
        ("", "3:AC 1:AC 2:AC", Finished, Passed),
        ("", "1:AC 2:WA 3:AC", Finished, Failed),
        ("", "", Finished, Broken),
        ("", "1:AC 2:AC", Finished, Broken),
        ("", "1:AC 2:AC 1:AC", Finished, Broken),
        ("", "1:AC 2:AC 3:AC 4:AC", Finished, Broken),
        ("", "1:WA", FailedFast, Failed),
        ("", "1:AC", FailedFast, Broken),
        ("", "1:AC 2:AC 3:AC", Ending::Interrupted, Interrupted),
        ("wrong_answer", "1:AC 2:WA 3:AC", Finished, Passed),
        ("wrong_answer", "1:AC 2:AC 3:AC", Finished, Failed),
        ("wrong_answer", "1:RE 2:WA 3:AC", Finished, Failed),
        ("wrong_answer", "2:WA", Finished, Broken),
        ("rejected", "1:CE 2:CE 3:CE", Finished, Failed),
        ("rejected", "1:WA 2:BAD 3:AC", Finished, Failed),
    ] {
        let outcome = decide(
            RunRecord {
                ending,
                ..record(folder, results)
            },
            None,
        );
        assert_eq!(outcome.status(), status, "{folder} {results} {ending:?}");
        assert_eq!(outcome.report().ok, status == Passed);
    }
}

#[test]
fn a_baseline_excuses_only_the_same_failures() {
    for (folder, before, now, status) in [
        ("", "1:WA 2:AC 3:AC", "1:WA 2:AC 3:AC", Passed),
        ("", "1:WA 2:AC 3:AC", "1:TLE 2:AC 3:AC", Failed),
        ("", "1:CE 2:CE 3:CE", "1:CE 2:CE 3:CE", Failed),
        ("", "1:WA 2:AC 3:AC", "1:WA 2:WA 3:AC", Failed),
        ("", "1:WA 2:WA 3:WA", "1:CE 2:CE 3:CE", Failed),
        ("", "1:BAD 2:AC 3:AC", "1:BAD 2:AC 3:AC", Failed),
        ("", "1:JE 2:AC 3:AC", "1:WA 2:AC 3:AC", Failed),
        ("", "1:WA 2:WA 3:WA", "1:WA", Broken),
        ("wrong_answer", "1:AC 2:AC 3:AC", "1:AC 2:AC 3:AC", Passed),
        ("wrong_answer", "1:WA 2:AC 3:AC", "1:AC 2:AC 3:AC", Failed),
    ] {
        assert_eq!(
            against(folder, before, record(folder, now)).status(),
            status,
            "{before} then {now}"
        );
    }
}

#[test]
fn a_shard_answers_for_its_own_share() {
    for (index, results, status) in [
        (1, "1:AC 3:AC", Passed),
        (1, "1:AC", Broken),
        (2, "2:AC", Passed),
        (2, "", Broken),
    ] {
        let shard = Some(Share {
            index,
            count: 2,
            fingerprint: String::new(),
        });
        let outcome = decide(
            RunRecord {
                shard,
                ..record("wrong_answer", results)
            },
            None,
        );
        assert_eq!(outcome.status(), status, "{index} {results}");
        assert_eq!(
            outcome.report().solutions[0].requirement,
            Some(Requirement::Unsettled)
        );
    }
}

#[test]
fn nothing_passes_without_a_plan_or_with_an_error() {
    assert_eq!(decide(RunRecord::default(), None).status(), Broken);
    let mut stranger = record("", "1:AC 2:AC 3:AC 4:AC");
    stranger.results[3].solution = "other".into();
    assert_eq!(decide(stranger, None).status(), Broken);
    let mut late = decide(record("", "1:AC 2:AC 3:AC"), None);
    late.add_error("the disk is full".to_owned());
    assert!(late.status() == Broken && !late.report().ok);
}
