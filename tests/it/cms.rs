//! Tasks of CMS and task-maker.

use crate::harness::Project;

/// Each input is the arguments of its line, and so is its answer.
fn task(manifest: &str, plan: (&str, &str)) -> Project {
    let project = Project::new();
    project
        .file("p/task.yaml.orig", format!("time_limit: 5\n{manifest}"))
        .file(&format!("p/gen/{}", plan.0), plan.1)
        .script("p/gen/generator", "echo \"$@\"")
        .script("p/sol/solution.sh", "cat");
    project
}

const THREE: (&str, &str) = (
    "GEN",
    "#ST: 20 # easy\n#STNAME: small\n1\n2\n# ST: 5\n#ST: 30\n#STNAME: mid\n#STDEP: small\n3\n#ST: 50\n#STNAME: big\n4\n",
);

fn score(project: &Project, command: &str) -> String {
    project
        .judge(&format!("p -c '{command}'"))
        .column("solutions", "score")
}

#[test]
fn subtasks_include_those_that_they_depend_on_under_each_score_type() {
    assert_eq!(score(&task("", THREE), "tr 1 0"), "50.0");
    assert_eq!(score(&task("score_type: sum", THREE), "tr 1 0"), "80.0");
    assert_eq!(
        score(&task("", ("GEN", "#ST: 100\n1\n'2\n")), "tr 1 0"),
        "50.0"
    );
    task("score_type: GroupThreshold", THREE)
        .judge("p")
        .exits(2)
        .omits("unsupported:p/task.yaml.orig");
}

#[test]
fn the_manifest_of_cms_may_give_the_subtasks_in_any_form() {
    let project = task("", THREE);
    project.remove("p/task.yaml.orig");
    for parameters in [
        "[[40, 1], [60, 3]]",
        "[[40, '000'], [60, '00[1-3]']]",
        "[{max_score: 40, testcases: ['000']}, {max_score: 60, testcases: ['001', '003']}]",
    ] {
        let keys = "infile: ''\noutfile: ''\nn_input: 4\nscore_type: GroupMin";
        project.file(
            "p/task.yaml",
            format!("{keys}\nscore_type_parameters: {parameters}"),
        );
        assert_eq!(score(&project, "tr 1 0"), "60.0", "{parameters}");
    }
}

#[test]
fn a_solution_is_held_to_its_checks() {
    let project = task("", THREE);
    project.script(
        "p/check/checker",
        "cmp -s $2 $3 && echo 1 || sed s/9/0.5/ $3",
    );
    for (digit, checks, code) in [
        (0, "accepted: big\n# @check-wrong-answer: small mid", 0),
        (0, "zero: *", 1),
        (0, "accepted: mid", 1),
        (0, "partial-score: small", 1),
        (9, "partial-score: s*", 0),
        (9, "wrong-answer: small", 1),
        (0, "accepted: huge", 2),
        (0, "slow: big", 2),
    ] {
        project.script(
            "p/sol/other.sh",
            &format!("# @check-{checks}\ntr 1 {digit}"),
        );
        assert_eq!(project.run("p").code, Some(code), "{checks}");
    }
}

#[test]
fn cases_gen_names_generators_validators_and_constraints() {
    let plan = ": GEN default gen/generator N\n: GEN given gen/given\n: VAL default gen/v\n\
        : VAL named gen/w $ST_NAME $INPUT\n: CONSTRAINT 1 <= $N < 9\n\
        : SUBTASK 40 one\n1 # the least\n: RUN given 'a b'\n: SUBTASK 60 t wo\n: VAL named\n3\n";
    let project = task("", ("cases.gen", plan));
    project
        .file("p/gen/limiti.yaml", "2\n")
        .script("p/gen/given", "[ \"$1\" = 'a b' ] && cat limiti.yaml")
        .script(
            "p/gen/v",
            "[ $2$TM_SUBTASK$TM_SUBTASK_NAME = 00one ] && [ $(cat $1) = $((TM_TESTCASE + 1)) ]",
        )
        .script("p/gen/w", "[ $1$(cat $2) = two3 ]");
    assert_eq!(score(&project, "tr 2 0"), "60.0");
    project.run("validate p").exits(0);
    project
        .script("p/gen/w", "exit 1")
        .run("validate p")
        .exits(1)
        .says("input2.txt");
    project
        .file("p/gen/cases.gen", format!("{plan}9\n"))
        .run("p")
        .exits(2)
        .says("cases.gen:12");
    let late = project.file("p/gen/cases.gen", format!("{plan}: VAL default\n"));
    late.run("list p").exits(2).says("above its cases");
}

#[test]
fn a_source_is_built_with_eval_and_reads_only_its_file() {
    require!("gcc");
    let project = task("infile: in.txt", ("GEN", "1\n"));
    let source = "#include <stdio.h>\nint main() {\n#if defined EVAL && !defined ONLINE_JUDGE\n\
        freopen(\"in.txt\", \"r\", stdin);\n#endif\nputchar(getchar()); }";
    project
        .script("p/sol/solution.sh", "cat in.txt")
        .file("a.c", source);
    project.judge("p a.c -c cat").verdicts("AC WA");
}

#[test]
fn nothing_that_decides_a_task_is_passed_over_in_silence() {
    let project = Project::new();
    project
        .file("p/task.yaml", "n_input: 1\ninfile: ''\noutfile: ''")
        .file("p/input/input0.txt", "1\n")
        .file("p/output/output0.txt", "1\n")
        .file("p/sol/other.sh", "#!/bin/sh\ncat");
    project
        .judge("p")
        .verdicts("AC")
        .exits(2)
        .omits("no-expectation:p passed-over:p/sol/other.sh");
    project
        .file("p/check/checker", "#!/bin/sh\necho 0")
        .judge("p -c cat")
        .verdicts("WA");
    project
        .file("p/check/manager", "")
        .run("p -c cat")
        .exits(2)
        .says("manager");
}

#[test]
fn a_solution_in_the_folder_of_another_format_is_named() {
    task("", THREE)
        .file("p/solutions/solution.py", "print(input())")
        .judge("p")
        .exits(2)
        .omits("hidden-solution:p/solutions/solution.py");
}

#[test]
fn a_solution_whose_checks_accept_every_subtask_is_searched() {
    let project = task("", THREE);
    let checked = "# @check-accepted: *\nread n; echo $((n % 50))";
    project.script("p/sol/b.sh", checked);
    let run = project.run("stress p --input-format 'n 1..99' --runs 200 --seed 1");
    run.exits(1).says("b.sh fails");
}

#[test]
fn the_answer_beside_a_copied_input_is_used() {
    let project = task("", ("GEN", "#COPY: gen/7.in\n"));
    project
        .case("p/gen/7", "7\n", "7\n")
        .judge("p")
        .verdicts("AC");
    project.file("p/gen/7.out", "8\n").judge("p").verdicts("WA");
}

#[test]
fn a_solution_that_may_get_any_verdict_is_counted() {
    let project = task("", THREE);
    let run = project.script("p/sol/correct.sh", "echo 0").judge("p");
    run.exits(0).omits("passed-over:p/sol/correct.sh");
}

#[test]
fn a_task_without_its_manifest_is_named() {
    let project = task("", THREE);
    let run = project.file("q/gen/GEN", "1\n").judge(".");
    run.exits(2).omits("unused-settings:q/gen/GEN");
}

#[test]
fn a_limit_under_both_of_its_names_is_an_error_that_has_both() {
    let run = task("timeout: 1", THREE).run("p");
    run.exits(2).says("both `time_limit` and `timeout`");
}

#[test]
fn a_subtask_with_points_and_no_test_is_named() {
    let run = task("", ("GEN", "#ST: 30\n1\n#ST: 70\n#2\n")).judge("p");
    run.exits(2).omits("no-data:p/task.yaml.orig");
}

#[test]
fn a_solution_whose_checks_accept_every_subtask_gives_the_answers_for_want_of_another() {
    let project = task("", THREE);
    project.remove("p/sol/solution.sh");
    project.script("p/sol/full.sh", "# @check-accepted: *\ncat");
    project.judge("p").exits(0).verdicts("AC AC AC AC");
}

#[test]
fn a_validator_that_is_named_is_told_each_subtask() {
    let project = task("", THREE);
    project.script("p/gen/validator", "exit 0");
    project.script("v", "[ $2 != 2 ]");
    project.run("validate p").exits(0);
    project.run("validate p --validator v").exits(1);
}

#[test]
fn keys_that_cms_would_not_use_for_its_cases_are_named() {
    let project = task("", ("GEN", "1\n2\n3\n4\n"));
    project.remove("p/task.yaml.orig");
    for (key, omissions) in [
        ("n_input: 4", ""),
        ("n_input: 5", "unused-settings:p/task.yaml"),
        ("score_type_parameters: 25", "unused-settings:p/task.yaml"),
    ] {
        project.file("p/task.yaml", format!("infile: ''\noutfile: ''\n{key}"));
        project.judge("list p").omits(omissions);
    }
}

#[test]
fn a_copy_without_its_colon_is_an_error() {
    let project = task("", ("GEN", "1\n#COPY gen/edge.txt\n"));
    project.file("p/gen/edge.txt", "5\n");
    project.run("p").exits(2).says("gen/GEN:2");
}

#[test]
fn validate_says_that_no_case_catches_a_solution_whose_checks_demand_a_failure() {
    let project = task("", THREE);
    project.script("p/gen/validator", "exit 0");
    project.script("p/sol/wa.sh", "# @check-wrong-answer: big\ntr 4 0");
    project.run("validate p --strict").exits(0);
    project.script("p/sol/wa.sh", "# @check-wrong-answer: big\ncat");
    project
        .run("validate p --strict")
        .exits(1)
        .says("uncaught-mistake");
}

#[test]
fn a_validator_that_no_subtask_gets_is_named() {
    let plan = ":GEN default gen/generator\n:VAL default gen/v\n:SUBTASK 100\n:VAL small gen/w\n";
    let project = task("", ("cases.gen", &format!("{plan}1\n")));
    project.script("p/gen/v", "exit 0");
    project.script("p/gen/w", "exit 1");
    let run = project.judge("validate p").exits(2);
    run.omits("unused-settings:p/gen/w");
    project.run("p").exits(0);
    project.file(
        "p/gen/cases.gen",
        format!("{plan}:VAL small\n1\n:SUBTASK 0\n2\n"),
    );
    project.judge("validate p").exits(1).omits("");
}
