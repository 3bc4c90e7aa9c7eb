//! What solutions do on Unix to escape, and what users do to stop a run.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::harness::{CASECHECK, Project, Run, assert_stopped, eventually, send_signal};

#[test]
fn ignoring_sigterm_does_not_help() {
    let project = Project::new();
    project
        .case("1", "", "")
        .judge("-t 0.2 -c \"trap '' TERM; while :; do :; done\" -c 'sleep 100; :'")
        .verdicts("TLE TLE");
}

#[cfg(target_os = "linux")]
#[test]
fn neither_a_new_session_nor_killing_the_parent_leaves_a_descendant() {
    for (ending, verdict) in [
        ("true", "AC"),
        ("kill -9 $PPID; sleep 50", "RE"),
        ("kill -STOP $PPID", "TLE"),
    ] {
        let project = Project::new();
        let start = format!(
            "(setsid '{}' 'heartbeat beat' &); until [ -s beat ]; do sleep 0.01; done",
            crate::harness::fixture()
        );
        project.case("1", "", "");
        Run::of(
            project
                .command("-t 0.5 --json - -c")
                .arg(format!("{start}; {ending}")),
        )
        .verdicts(verdict);
        assert_stopped(&project.path("beat"));
    }
}

#[test]
fn an_interrupt_sums_up_and_leaves_nothing() {
    for signal in ["INT", "TERM"] {
        let project = Project::new();
        let heartbeat = project.outside("heartbeat");
        project.case("t/0", "print 1", "1");
        (1..50).for_each(|number| {
            _ = project.case(
                &format!("t/{number}"),
                format!("flood 1\nheartbeat {}", heartbeat.display()),
                "",
            )
        });
        let mut command =
            project.command("t -s FIXTURE --confine=false -j 1 -t 60 --json - --junit report.xml");
        let child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the second case", || heartbeat.exists());
        send_signal(signal, &child);
        let run = Run::from(child.wait_with_output().unwrap())
            .exits(130)
            .verdicts("AC")
            .says("interrupted");
        assert_eq!(
            (&run.json()["complete"], &run.json()["ok"]),
            (&false.into(), &false.into())
        );
        assert!(project.read("report.xml").contains("incomplete"));
        assert_stopped(&heartbeat);
        project.assert_no_temporary_files();
    }
}

#[test]
fn a_solution_cannot_spoil_its_case() {
    let project = Project::new();
    project
        .case("1", "1\n", "1\n")
        .run("-c 'cat; echo spoilt > /dev/stdin; echo spoilt >&0; true'")
        .exits(0);
    assert_eq!(project.read("1.in"), "1\n");
}

#[test]
fn input_arrives_as_a_judge_would_send_it() {
    let project = Project::new();
    project
        .case("1", "\u{feff}a\r\n", "2")
        .case("2", b"\xff\xfea\0\r\0\n\0", "2");
    project
        .judge("-c 'wc -c' --compare tokens")
        .verdicts("AC AC");
    project
        .judge("-c 'wc -c' --compare tokens --raw-input")
        .verdicts("WA WA");
}

#[test]
fn files_stand_in_for_the_streams_in_a_folder_of_the_runs_own() {
    let project = Project::new();
    project.case("t/1", "5\n", "5\n").file("out.txt", "5\n");
    project
        .judge("t --input-file in.txt --output-file out.txt -c 'cp in.txt out.txt' -c cat")
        .verdicts("AC WA")
        .says("did not write out.txt");
    project
        .judge("t --output-file out.txt --output-limit 1 -c 'yes > out.txt'")
        .verdicts("OLE");
    project
        .run("t --input-file ../in.txt -c cat")
        .exits(2)
        .says("plain file name");
    assert!(!project.path("in.txt").exists());
}

#[test]
fn one_case_shows_both_streams_uncut() {
    let project = Project::new();
    project
        .file("1.in", "")
        .run("-c 'echo shown'")
        .exits(1)
        .says("BAD")
        .says("│ shown");
    project
        .run("-v -c 'seq 5000; seq 100000 130000 >&2'")
        .says("\n2500\n")
        .says("\n115000\n");
}

#[test]
fn a_program_that_cannot_start_is_the_jobs_error() {
    let project = Project::new();
    project
        .case("1", "", "")
        .script("good", "true")
        .script("bad", "")
        .file("bad", "#!/no/such/interpreter\n");
    project
        .judge("-s bad -s good")
        .exits(2)
        .verdicts("AC")
        .says("cannot run bad");
}

#[cfg(target_os = "linux")]
#[test]
fn the_runner_stays_small_whatever_is_printed() {
    let project = Project::new();
    (0..4).for_each(|number| {
        _ = project.case(&format!("t/{number}"), "flood 60\nflood-errors 60", "1")
    });
    // The last case reports the peak of the runner, which is above its launcher and the keeper.
    let peak = "up() { cut -d' ' -f4 /proc/$1/stat; }; \
        grep VmHWM /proc/$(up $(up $PPID))/status | tr -dc 0-9 >&2; exit 1";
    project.script(
        "wrapper",
        &format!(
            "read order || {{ sleep 2; {peak}; }}; exec '{}' \"$order\"",
            crate::harness::fixture()
        ),
    );
    let run = project
        .case("t/9", "", "")
        .judge("t -s wrapper --read FIXTURE -j 4")
        .verdicts("WA WA WA WA RE");
    let kibibytes: u64 = run.json()["results"][4]["detail"]["excerpts"][0]["lines"][0]
        .as_str()
        .unwrap()
        .parse()
        .unwrap();
    assert!(kibibytes < 50 << 10, "{kibibytes} KiB");
}

#[test]
fn a_child_that_the_shell_started_is_left_alone() {
    require!("bash");
    let project = Project::new();
    project.case("1", "", "");
    // The second reader is an orphan by the time that the report comes.
    for reader in ["cat > log", "sleep 0.1; (cat <&0 > log &)"] {
        let line = format!("exec '{CASECHECK}' -c 'sleep 0.5' --json >({reader})");
        Run::of(project.file("log", "").program("bash").args(["-c", &line])).exits(0);
        eventually("the report", || project.read("log").contains("\"AC\""));
    }
}

/// Starts a run whose last case beats for a minute. The cases before it make its start a warm one.
fn start_beating(project: &Project, command: &mut Command) -> (Child, PathBuf) {
    let heartbeat = project.outside("heartbeat");
    (0..9).for_each(|number| _ = project.case(&format!("t/{number}"), "exit 0", ""));
    project.case("t/9", format!("heartbeat {}", heartbeat.display()), "");
    project.file("a.rs", include_str!("../programs/fixture.rs"));
    let child = command.stdout(Stdio::null()).spawn().unwrap();
    eventually("the last case", || heartbeat.exists());
    (child, heartbeat)
}

#[test]
fn nothing_outlives_a_run_that_is_killed() {
    for solution in ["-s FIXTURE", "a.rs"] {
        let project = Project::new();
        let (mut child, heartbeat) = start_beating(
            &project,
            &mut project.command(&format!("t {solution} -j 1 -t 60 --confine=false")),
        );
        // The folder of a run that is still going stays.
        project.run("t/0.in -s FIXTURE").exits(0);
        assert_eq!(project.outside("tmp").read_dir().unwrap().count(), 1);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_stopped(&heartbeat);
        project.run("t/0.in -s FIXTURE").exits(0);
        project.assert_no_temporary_files();
    }
}

#[test]
fn a_run_under_nohup_survives_a_hangup() {
    let project = Project::new();
    project.case("1", "", "");
    let line = "touch begun; until [ -e done ]; do sleep 0.01; done";
    let mut child = project
        .program("nohup")
        .args([CASECHECK, "-c", line])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the case", || project.path("begun").exists());
    send_signal("HUP", &child);
    project.file("done", "");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_shell_line_finds_its_own_files_beside_the_runs() {
    let project = Project::new();
    project
        .case("here/t/1", "5\n", "5\n")
        .file("here/in.txt", "mine");
    project
        .script("here/a.out", "cat in.txt")
        .script("bin/b", "cat in.txt");
    Run::of(
        project
            .command("t --input-file in.txt -c ./a.out -c 'sh ../bin/b'")
            .current_dir(project.path("here")),
    )
    .exits(0);
    assert_eq!(project.read("here/in.txt"), "mine");
    assert!(project.path("bin/b").exists());
}
