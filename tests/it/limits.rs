//! Verdicts, time-outs and tree kill. These need no shell or compiler, so they run on every system.

use crate::harness::{Project, ROOT, Run, assert_stopped};

/// Judges the fixture on each list of orders, cold as an executable and, where it can, warm as a
/// source.
fn judge(cases: &[(&str, &str)], flags: &str, verdicts: &str) -> Run {
    let project = Project::new();
    for (number, (orders, answer)) in cases.iter().enumerate() {
        project.case(&format!("t/{number}"), orders.replace("; ", "\n"), answer);
    }
    let cold = project
        .judge(&format!("t -s FIXTURE {flags}"))
        .verdicts(verdicts);
    if cfg!(target_os = "linux") {
        // The first runs of a solution are always cold.
        (0..6).for_each(|number| _ = project.case(&format!("t/-{number}"), "", ""));
        let warm = project.run_logged(&format!(
            "t -s '{ROOT}/tests/programs/fixture.rs' {flags} --json -"
        ));
        warm.verdicts(&format!("AC AC AC AC AC AC {verdicts}"))
            .says("forked=true")
            .never_notes("fails-only-warm");
    }
    project.assert_no_temporary_files();
    cold
}

#[test]
fn gives_each_plain_verdict() {
    let cases = [
        ("print 1", "1\r\n"),
        ("print 1", "2"),
        ("print 1; warn oh no; exit 3", "1"),
        ("print 1; abort", "1"),
    ];
    judge(&cases, "", "AC WA RE RE")
        .exits(1)
        .says("exit code 3")
        .says("│ oh no");
}

#[test]
fn time_is_cpu_time_with_a_backstop() {
    let cases = [
        ("sleep 1500; print 1", "1"),
        ("print 1; sleep", "1"),
        ("print 1; spin", "1"),
    ];
    let run = judge(&cases, "-t 1 -j 2", "AC TLE TLE");
    // Wine does not report the CPU time of a child, which is what tells sleep from work.
    if !cfg!(windows) {
        run.says("sleeping or waiting");
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not report the CPU time of a child")]
fn a_verdict_does_not_depend_on_the_number_of_jobs() {
    judge(
        &[("spin 380; print 1", "1"); 8],
        "-t 0.5 -j 8",
        "AC AC AC AC AC AC AC AC",
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not report the CPU time of a child")]
fn a_narrow_time_out_is_run_again_alone() {
    for (jobs, verdicts) in [(2, "AC AC"), (1, "TLE AC")] {
        let project = Project::new();
        let [marker, done] = ["marker", "done"].map(|name| project.outside(name));
        // The first case is just too slow once. Then it says whether the second case has ended.
        let first = format!("spin-once {}\nexists {}", marker.display(), done.display());
        let second = format!("sleep 2000\ntouch {}", done.display());
        project.case("t/1", first, "true").case("t/2", second, "");
        project
            .judge(&format!("t -s FIXTURE --confine=false -t 1 -j {jobs}"))
            .verdicts(verdicts);
    }
}

#[test]
fn large_streams_pass_and_endless_output_does_not() {
    let (large, unread) = (
        "1234567\n".repeat(7 << 17),
        format!("print 1; exit 0; {}", "x".repeat(5 << 20)),
    );
    // Pipes are slow under Wine.
    let noisy = format!(
        "flood-errors {}; print 1",
        if cfg!(windows) { 5 } else { 100 }
    );
    let cases = [
        ("flood 7", &*large),
        (&*unread, "1"),
        (&*noisy, "1"),
        ("flood", "1"),
    ];
    judge(&cases, "--output-limit 8 -t 60", "AC AC AC OLE");
}

#[test]
fn each_run_has_a_clean_folder() {
    judge(
        &[("count-files; touch litter", "0"); 4],
        "-j 1",
        "AC AC AC AC",
    );
}

#[test]
fn no_child_outlives_any_verdict() {
    for (ending, limit, verdict) in [
        ("print 1", 20, "AC"),
        ("exit 1", 20, "RE"),
        ("sleep", 5, "TLE"),
    ] {
        let project = Project::new();
        let heartbeat = project.outside("heartbeat");
        let orders = format!(
            "child heartbeat {0}\nwait-for {0}\n{ending}\n",
            heartbeat.display()
        );
        project
            .case("1", orders, "1")
            .judge(&format!("-s FIXTURE --confine=false -t {limit}"))
            .verdicts(verdict);
        assert_stopped(&heartbeat);
    }
}

#[test]
fn a_shell_line_runs_where_it_was_typed() {
    let project = Project::new();
    let line = if cfg!(windows) {
        "type \"an answer.txt\""
    } else {
        "cat 'an answer.txt'"
    };
    project.case("t/1", "", "7").file("an answer.txt", "7");
    Run::of(project.command("t -c").arg(line)).exits(0);
}

#[cfg(unix)]
#[test]
fn memory_is_the_solutions_own_peak() {
    let streamed = format!("print 1; drain; {}", "x".repeat(100 << 20));
    let cases = [
        ("allocate 40; print 1", "1"),
        (&*streamed, "1"),
        ("allocate 70; print 1", "1"),
        ("allocate", "1"),
    ];
    let json = judge(&cases, "-m 64", "AC AC MLE MLE").json();
    let mebibytes = |index: usize| json["results"][index]["memory_kib"].as_u64().unwrap() >> 10;
    assert!(
        (40..46).contains(&mebibytes(0)) && mebibytes(1) < 5 && mebibytes(3) < 1024,
        "{json}"
    );
}

#[cfg(unix)]
#[test]
fn a_childs_time_and_memory_count() {
    judge(&[("child spin; sleep", "")], "-t 0.3", "TLE").says("of CPU time");
    judge(&[("child allocate; sleep", "")], "-m 64", "MLE");
}
