use proptest::prelude::*;

use super::order::natural;
use super::select::{Filter, Shard};
use crate::base::testing::seeded;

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
