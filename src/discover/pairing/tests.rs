use std::path::Path;

use super::{Folder, Leftover};
use crate::base::files::{atomic, paths};
use crate::model::corpus::Case;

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
        .filter(|(_, kind)| ![Leftover::Ordinary, Leftover::Unknown].contains(kind))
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
            "1.in 1.out README.md 1.in~ .DS_Store ._1.in 1.in.download 1.png Makefile.in a.py a.py.1 output.txt"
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
