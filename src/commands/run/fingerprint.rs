//! Tells one job from another, the same on every machine and in every checkout.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::files::read;
use crate::plan::{Problem, Solver};
use crate::runner::Entry;
use crate::toolchain::Key;

/// Of a larger file, this much of the start stands for it, with its size. Every shard reads them all.
const SAMPLED: u64 = 1 << 20;

pub fn of(entries: &[Entry], is_sanitized: bool) -> String {
    let mut key = Key::new("job").with([u8::from(is_sanitized)]);
    for group in entries.chunk_by(|left, right| std::ptr::eq(left.contest, right.contest)) {
        let suite = group[0].contest.suite;
        let cases: Vec<_> = group[0]
            .cases
            .par_iter()
            .map(|&index| case(suite, index))
            .collect();
        key = key.with(settings(suite)).with_all(cases);
        for entry in group {
            key = key
                .with(&*entry.entrant.name)
                .with(format!("{:?}", entry.entrant.expectation));
            if let Solver::File(path) = &entry.entrant.solver {
                key = key.with(program(suite, path));
            }
        }
    }
    key.finish()
}

fn case(suite: &Problem, index: usize) -> String {
    let (case, rules) = (&suite.cases[index], suite.rules.of(&suite.cases[index]));
    let rules = format!(
        "{:?}",
        (
            rules.comparison,
            &rules.checker_arguments,
            &rules.solution_arguments
        )
    );
    Key::new(&case.id)
        .with(&*case.group)
        .with(rules)
        .with(file(&case.input.path()))
        .with(file(&case.answer.path()))
        .finish()
}

fn settings(suite: &Problem) -> String {
    // A derived time limit depends on the machine, so it is the way of deriving it that counts.
    let rest = format!(
        "{:?}",
        (
            suite.limits,
            suite.derivation,
            suite.allowances,
            &suite.streams,
            suite.protocol
        )
    );
    let languages =
        (!suite.is_package).then(|| format!("{:?}", suite.toolchain.languages.custom()));
    Key::new(&suite.name)
        .with(rest)
        .with_all(languages)
        .with_all(suite.helpers.iter().map(|path| program(suite, path)))
        .finish()
}

/// Machine code is left out, since each machine may have built its own.
fn program(suite: &Problem, path: &Path) -> String {
    let sources = suite
        .toolchain
        .dependencies(path)
        .into_iter()
        .filter(|path| path.is_file() && !read::is_machine_code(path));
    let mut digests: Vec<_> = sources.map(|path| file(&path)).collect();
    digests.sort();
    Key::new("program").with_all(digests).finish()
}

fn file(path: &Path) -> String {
    let size = fs::metadata(path).map_or(0, |file| file.len());
    Key::new("file")
        .with(size.to_le_bytes())
        .with(read::head(path, SAMPLED))
        .finish()
}
