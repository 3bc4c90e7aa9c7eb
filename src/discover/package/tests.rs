use super::{manifest_in, read};
use crate::base::files::atomic;

/// Reads a package whose files are `name=text`, and lists its limits, submissions and omissions.
fn describe(files: &str) -> String {
    let root = tempfile::tempdir().unwrap();
    for file in files.split('|') {
        let (name, text) = file.split_once('=').unwrap_or((file, ""));
        atomic::create(&root.path().join(name), |new| {
            new.write_all(text.as_bytes())
        })
        .unwrap();
    }
    let package = read(&manifest_in(root.path()).unwrap().file).unwrap();
    let limits = package.settings.limits();
    let mut words = vec![format!("{:?} {}M", limits.time, limits.memory >> 20)];
    words.extend(
        package
            .submissions
            .into_iter()
            .map(|own| own.expectation.name),
    );
    let omissions = package.omissions.0.iter().chain(&package.refusal);
    words.extend(omissions.map(|omission| format!("!{}", omission.reason)));
    words.join(", ")
}

#[test]
fn each_reader_gives_the_limits_and_what_it_cannot_apply() {
    let kattis = |rest| format!("data/secret/1.in|problem.yaml={rest}");
    let cms = |rest| format!("input/input0.txt|task.yaml=time_limit: 1.5\n{rest}");
    let polygon = "problem.xml=<problem><judging><testset name='tests'><time-limit>250</time-limit>\
        <memory-limit>67108864</memory-limit><test-count>0</test-count><input-path-pattern>t/%d</input-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern></testset></judging></problem>";
    for (files, description) in [
        (kattis("limits: {time_limit: 2, memory: 64}"), "2s 64M"),
        (kattis("|.timelimit=0.5"), "500ms 2048M"),
        (kattis("limits: {time_limit: 2}|.timelimit=3"), "2s 2048M"),
        (
            kattis("limits: {time_limit: 2}|.timelimit=1"),
            "2s 2048M, !unused-settings",
        ),
        (kattis("limits: {timelimit: 2}"), "5s 2048M, !unknown-key"),
        (kattis("type: submit-answer"), "5s 2048M, !unsupported"),
        (kattis("|submissions/accepted/a.c"), "5s 2048M, accepted"),
        (kattis("|submissions/x/a.c"), "5s 2048M, !no-expectation"),
        (cms("|sol/solution.c"), "1.5s 1024M, the solution"),
        (cms("output_only: true"), "1.5s 1024M, !unsupported"),
        (polygon.to_owned(), "250ms 64M"),
    ] {
        assert_eq!(describe(&files), description, "{files}");
    }
}
