//! Solutions that are run more than once on a case.

use crate::harness::Project;

/// The solution must echo `first`, and then `second`.
fn kattis(kind: &str, validator: &str) -> Project {
    let project = Project::new();
    project
        .file(
            "p/problem.yaml",
            format!("problem_format_version: 2025-09\ntype: {kind}"),
        )
        .file("p/data/secret/1.in", "first\n")
        .file("p/data/secret/1.ans", "")
        .script("p/output_validator/run", validator);
    project
}

const CHECK: &str = "read said; [ \"$said\" = $(cat $1) ] || exit 43
[ $said = first ] && echo second > $3/nextpass.in; exit 42";

#[test]
fn each_pass_is_judged_and_starts_with_no_files_of_the_one_before() {
    for (kind, opening) in [
        ("multi-pass", ""),
        ("[interactive, multi-pass]", "cat $1; "),
    ] {
        let project = kattis(kind, &format!("{opening}{CHECK}"));
        project
            .judge("p -c 'head -n 1' -c 'echo first' -c 'echo second'")
            .verdicts("AC WA WA")
            .says("pass 2");
        project.script(
            "remembers",
            "test -e seen && echo second || { touch seen; echo first; }",
        );
        project.judge("p remembers").verdicts("WA");
    }
}

#[test]
fn a_validator_that_asks_for_too_many_passes_is_at_fault() {
    kattis("multi-pass", "echo more > $3/nextpass.in; exit 42")
        .judge("p -c cat")
        .verdicts("JE")
        .says("validation_passes");
}

#[test]
fn polygons_second_run_reads_what_the_checker_or_the_interactor_made_of_the_first() {
    let project = Project::new();
    project
        .file("p/tests/01", "first\n")
        .file("p/tests/01.a", "second\n");
    let judge = |assets: &str| {
        let judging =
            "<judging run-count='2'><testset><test-count>1</test-count></testset></judging>";
        project.file(
            "p/problem.xml",
            format!(
                "<problem>{judging}<checker><source path='check'/></checker>{assets}</problem>"
            ),
        );
        project
            .judge("p -c 'head -n 1' -c 'echo first' -c 'echo second'")
            .verdicts("AC WA WA");
    };
    project.script("p/check", "cmp -s $1 $2 && echo second");
    judge("");
    project.script("p/check", "cmp $2 $3").script(
        "p/talk",
        "cat $1; read said; [ $said = first ] && echo second > $2",
    );
    judge("<interactor><source path='talk'/></interactor>");
}

#[test]
fn an_interactor_may_close_its_output_and_go_on_reading() {
    Project::new()
        .case("t/1", "", "")
        .script("judge", "echo 7; exec >&-; [ \"$(cat)\" = 7 ]")
        .judge("t --interactor judge -c 'tail -n 1' -t 1")
        .verdicts("AC");
}
