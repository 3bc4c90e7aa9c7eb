use super::condition;
use super::table::{Observed, Row, Table};
use crate::base::verdict::Verdict::{Ac, Wa};
use crate::problem::roles::Feature;

type Fails = fn(u32) -> bool;

#[test]
fn a_condition_is_reported_only_if_chance_would_not_give_it() {
    let table: [(u32, Fails, Option<&str>); 6] = [
        (40, |n| n > 30, Some("n > 30")),
        (40, |n| n < 6, Some("n < 6")),
        (40, |n| n % 2 == 1, Some("n is odd")),
        (40, |n| n % 2 == 1 && n > 20, Some("n > 20 and n is odd")),
        (40, |n| [1, 12, 27, 40].contains(&n), None),
        (4, |n| n > 2, None),
    ];
    for (count, fails, expected) in table {
        let mut table = Table::default();
        for n in 1..=count {
            let parity = Feature::property(n % 2 == 1, "n is odd", "n is even");
            let values = table.values(vec![Feature::size("n", n.into()), parity]);
            let mut observed = Observed::PASSED;
            observed.verdict = Some(if fails(n) { Wa } else { Ac });
            table.rows.push(Row {
                values,
                observed,
                is_fresh: false,
            });
        }
        let best = condition::best(&table, Wa);
        let told =
            best.filter(|best| best.is_significant(&table, best.counts(&table, table.rows.iter())));
        assert_eq!(told.map(|told| told.words(&table)).as_deref(), expected);
    }
}
