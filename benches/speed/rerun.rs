//! A repository of many problems, judged again with `--reuse` after one edit.

use std::fs;
use std::time::{Instant, SystemTime};

use crate::data::{self, workplace};
use crate::race::{Contender, casecheck, peak_mebibytes, race, succeed};

const PROBLEMS: usize = 300;
const CASES: usize = 20;
const SOLUTION: &str = "#include <stdio.h>
#include <time.h>
int main(void) {
    int number;
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 50;) {}
    if (scanf(\"%d\", &number) == 1) printf(\"%d\\n\", number);
}";

pub fn measure() {
    _ = fs::remove_dir_all(workplace("repository"));
    // The comment makes each source new to the cache.
    let edit = |problem: usize| {
        let text = format!("{SOLUTION}\n// {problem} {:?}\n", SystemTime::now());
        data::write(&format!("repository/{problem}/main.c"), text);
    };
    for problem in 0..PROBLEMS {
        edit(problem);
        for case in 0..CASES {
            for extension in ["in", "out"] {
                data::write(
                    &format!("repository/{problem}/{case}.{extension}"),
                    format!("{case}\n"),
                );
            }
        }
    }
    let judge = || casecheck(&["repository", "--reuse"]);
    let started = Instant::now();
    succeed(&mut judge());
    let first = started.elapsed();
    let reused = (PROBLEMS - 1) * CASES;
    let rerun = Contender::new("after one edit", judge())
        .printing(format!("{},{:03} reused", reused / 1000, reused % 1000))
        .after(move || edit(7));
    let title = format!("{PROBLEMS} problems of {CASES} cases that take 20 ms, with --reuse");
    let again = race(&title, 3, vec![rerun])[0];
    println!(
        "  that is {:.3} of the first run's {:.1} s\n  peak memory {} MiB",
        again.div_duration_f64(first),
        first.as_secs_f64(),
        peak_mebibytes(&judge())
    );
}
