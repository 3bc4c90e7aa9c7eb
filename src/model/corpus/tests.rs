use std::path::Path;

use proptest::prelude::*;

use super::case::Case;
use super::folder::Folder;
use super::leftovers::Leftover;
use super::order::natural;
use super::select::{Filter, Shard};
use crate::base::files::{atomic, paths};
use crate::base::testing::seeded;

/// Each case as `input=answer`, `input=?answer` if that is missing, or `input!` if it is defective.
fn paired(files: &str) -> String {
    let root = tempfile::tempdir().unwrap();
    for file in files.split(' ') {
        atomic::create(&root.path().join(file), |_| Ok(())).unwrap();
    }
    let (mut cases, mut leftovers) = (Vec::new(), Vec::new());
    let mut waiting = vec![root.path().to_owned()];
    while let Some(path) = waiting.pop() {
        let folder = Folder::list(&path, |file| paths::extension(file) == "py").unwrap();
        cases.extend(folder.cases);
        leftovers.extend(folder.leftovers);
        waiting.extend(folder.subfolders.into_iter().map(|(path, _)| path));
    }
    let short = |path: &Path| {
        path.strip_prefix(root.path())
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    let describe = |case: &Case| match (short(&case.input.path()), short(&case.answer.path())) {
        (input, _) if case.defect.is_some() => format!("{input}!"),
        (input, answer) => format!("{input}={}{answer}", if case.has_answer { "" } else { "?" }),
    };
    let mut found: Vec<_> = cases.iter().map(describe).collect();
    for (path, kind) in leftovers
        .iter()
        .filter(|(_, kind)| *kind != Leftover::Ordinary)
    {
        found.push(format!("{kind:?}:{}", short(path)));
    }
    found.sort();
    found.join(" ")
}

#[test]
fn pairs_every_layout() {
    for pair in [
        "1.in=1.out",
        "deep/er/x.in=deep/er/x.ans",
        "A.IN=A.out",
        "01/TASK.INP=01/task.OUT",
        "tests/01=tests/01.a",
        "input/input0.txt=output/output0.txt",
        "t.in.2b=t.out.2b",
        "t.dummy.in.1=t.dummy.out.1",
        "I.1=O.1",
        "in/x.txt=out/x.txt",
        "input1.txt=output1.txt",
        "case/input.txt=case/output.txt",
        "1.input.txt=1.output.txt",
        "in/1.in=out/1.out",
        "in1=out1",
        "in2=ans2",
        "A.in1=A.ans1",
        "in_1.txt=out_1.txt",
        "in/in_1.txt=out/out_1.txt",
        "x.in=x.diff",
        "main.1.inp=main.1.oac",
    ] {
        assert_eq!(paired(&pair.replace('=', " ")), pair);
    }
}

#[test]
fn ignores_what_is_no_case() {
    assert_eq!(
        paired(
            "1.in 1.out README.md a.out 1.in~ .DS_Store ._1.in 1.in.download 1.png Makefile.in a.py a.py.1 output.txt"
        ),
        "1.in=1.out"
    );
}

#[test]
fn ans_wins_over_out() {
    assert_eq!(paired("1.in 1.out 1.ANS"), "1.in=1.ANS");
}

#[test]
fn accounts_for_every_file_without_a_partner() {
    assert_eq!(
        paired("1.in 1.out 2.in 3.out input.txt"),
        "1.in=1.out 2.in=?2.out Orphan:3.out Unpaired:input.txt"
    );
    assert_eq!(
        paired("1.in 1.out q2.txt a2.txt"),
        "1.in=1.out Unpaired:a2.txt Unpaired:q2.txt"
    );
    assert_eq!(paired("01 01.a 02"), "01=01.a 02=?02.a");
    assert_eq!(paired("in1 ans1 out1 in2"), "in1=ans1 in2=?out2");
    assert_eq!(paired("1.in 1.out fix.diff"), "1.in=1.out");
    assert_eq!(
        paired("a/input.txt a/output.txt b/input.txt"),
        "a/input.txt=a/output.txt b/input.txt=?b/output.txt"
    );
    assert_eq!(
        paired("in/1.in in/2.in out/1.out out/3.out"),
        "Orphan:out/3.out in/1.in=out/1.out in/2.in=?out/2.out"
    );
}

#[test]
fn two_ways_to_pair_are_a_defect() {
    assert_eq!(
        paired("in/1.in in/1.out out/1.out"),
        "Orphan:out/1.out in/1.in!"
    );
    assert_eq!(paired("1.in 1.inp 1.out"), "1.in! 1.inp!");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_differ_in_case_keep_their_own_answers() {
    assert_eq!(paired("a.in A.in a.out"), "A.in=?A.out a.in=a.out");
    assert_eq!(paired("a.in A.in a.out A.out"), "A.in=A.out a.in=a.out");
}

#[test]
fn no_two_cases_share_an_id() {
    let root = tempfile::tempdir().unwrap();
    for file in ["1", "1.a", "1.in", "1.in.in", "2.in", "a", "a.in"] {
        atomic::create(&root.path().join(file), |_| Ok(())).unwrap();
    }
    let cases = Folder::list(root.path(), |_| false).unwrap().cases;
    let mut ids: Vec<_> = cases
        .iter()
        .filter_map(|case| case.id.rsplit('/').next())
        .collect();
    ids.sort_unstable();
    assert_eq!(ids, ["1", "1.in", "1.in.in", "2", "a"]);
}

#[test]
fn orders_numbers_by_value() {
    let sorted = ["01", "1", "1/2", "1-a", "1a", "2", "10", "a2b", "a10", "b"];
    let mut names = sorted;
    names.reverse();
    names.sort_by(|left, right| natural(left, right));
    assert_eq!(names, sorted);
}

#[test]
fn a_glob_matches_any_trailing_part() {
    let filter = |wanted: &str| {
        Filter::new(&[wanted.parse().unwrap()], &["*-big".parse().unwrap()]).unwrap()
    };
    assert!(
        ["ring", "posted/*", "*/ring", "cases/posted/ring"]
            .iter()
            .all(|glob| filter(glob).admits("cases/posted/ring"))
    );
    assert!(!filter("ing").admits("cases/posted/ring") && !filter("*").admits("cases/ring-big"));
}

#[test]
fn reads_the_shard_of_each_ci_system() {
    let detect = |variables: &str| {
        let value = |name: &str| {
            variables.split(' ').find_map(|pair| {
                pair.replace("~", "SLURM_ARRAY_TASK_")
                    .strip_prefix(&format!("{name}="))
                    .map(String::from)
            })
        };
        Shard::detect(value).map(|shard| shard.to_string()).ok()
    };
    for (variables, shard) in [
        ("CI_NODE_TOTAL=1", Some("1/1")),
        ("CI_NODE_INDEX=2 CI_NODE_TOTAL=3", Some("2/3")),
        ("CIRCLE_NODE_INDEX=0 CIRCLE_NODE_TOTAL=3", Some("1/3")),
        (
            "BUILDKITE_PARALLEL_JOB=2 BUILDKITE_PARALLEL_JOB_COUNT=3",
            Some("3/3"),
        ),
        ("~ID=7 ~MIN=3 ~MAX=7 ~STEP=2 ~COUNT=3", Some("3/3")),
        ("~ID=1 ~MIN=1 ~MAX=7 ~COUNT=3", None),
        ("CI_NODE_INDEX=2", None),
    ] {
        assert_eq!(detect(variables).as_deref(), shard, "{variables}");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn natural_order_is_total(mut names in prop::collection::vec("[01a/-]{0,5}", 3)) {
        names.sort_by(|left, right| natural(left, right));
        prop_assert!(natural(&names[0], &names[2]).is_le());
        prop_assert_eq!(natural(&names[0], &names[1]).is_eq(), names[0] == names[1]);
    }

    #[test]
    fn shards_are_balanced_and_cover_each_run_once(cases in prop::collection::vec(0..9_usize, 1..30), count in 1..6_usize) {
        let shares: Vec<_> = (1..=count).map(|index| Shard { index, count }.share(&cases)).collect();
        let sizes: Vec<_> = shares.iter().map(|share| share.concat().len()).collect();
        prop_assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1);
        for (solution, &total) in cases.iter().enumerate() {
            let mut all: Vec<_> = shares.iter().flat_map(|share| share[solution].clone()).collect();
            all.sort_unstable();
            prop_assert!(all.into_iter().eq(0..total));
        }
    }
}
