//! Report files, JUnit, and GitHub Actions.

use crate::harness::{GAME, Project, Run};

/// A case and a solution whose names and output try to act wherever they are shown.
pub fn hostile() -> Project {
    let project = Project::new();
    project
        .case(
            "t/a,b:%0A\n::error::<img src=x onerror=alert(1)>|`##[error]",
            "::warning::x",
            "1",
        )
        .case("t/ok", "ok", "ok");
    project.script("s", r#"read word; [ "$word" = ok ] && echo ok || printf '::add-mask::1\n x ##[group]\r::error::\0\377\33]]>\357\277\276</pre></script><b>[a](b)\n' | tee /dev/stderr"#);
    project
}

#[test]
fn a_report_replaces_only_its_own_kind() {
    let project = Project::new();
    project
        .case("t/1", GAME, "6")
        .file("main.cpp", "int main() {}")
        .file("other.json", "{}")
        .file("empty", "");
    for flag in ["--json", "--junit", "--html"] {
        for target in ["main.cpp", "other.json", "t", "no/such/folder"] {
            project
                .run(&format!("t -c 'touch ran' {flag} {target}"))
                .exits(2);
        }
        project
            .file("empty", "")
            .run(&format!("t -c 'echo 6' {flag} empty"))
            .exits(0);
        project.run(&format!("t -c 'echo 6' {flag} empty")).exits(0);
    }
    assert!(project.read("main.cpp") == "int main() {}" && !project.path("ran").exists());
    project.remove("main.cpp");
    project.run("t --json same --junit ./same").exits(2);
    project.run("t --json - --junit -").exits(2);
    project.run("t --json old.json").exits(0);
    project
        .run("t --json old.json --baseline old.json")
        .exits(2);
    project.run("t --json /dev/null").exits(0);
}

#[test]
fn a_run_that_cannot_start_leaves_no_stale_pass() {
    let project = Project::new();
    project
        .case("t/1", GAME, "6")
        .run("t --json report.json")
        .exits(0);
    project.run("gone --json report.json").exits(2);
    let report: serde_json::Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert!(report["ok"] == false && report["errors"][0].as_str().unwrap().contains("gone"));
}

#[test]
fn junit_is_well_formed_whatever_is_printed() {
    let project = hostile();
    project
        .file("t/unanswered.in", "")
        .run("t -s s --junit report.xml")
        .exits(1);
    let xml = project.read("report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let counts = ["tests", "failures", "errors"]
        .map(|name| document.root_element().attribute(name).unwrap());
    assert_eq!(counts, ["3", "1", "1"]);
    let failure = document
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert!(failure.text().unwrap().contains(r"\x00\xff\x1b]]>\u{fffe}"));
}

/// The lines that GitHub's runner would obey.
fn commands(log: &str) -> Vec<&str> {
    let mut resume = None;
    let is_command = |line: &&str| match (&resume, line.strip_prefix("::stop-commands::")) {
        (Some(token), _) => {
            resume = (line != token).then(|| String::clone(token));
            false
        }
        (None, Some(token)) => {
            resume = Some(format!("::{token}::"));
            false
        }
        (None, None) => line.trim_start().starts_with("::") || line.contains("##["),
    };
    log.split(['\n', '\r']).filter(is_command).collect()
}

fn on_github(project: &Project, line: &str) -> Run {
    Run::of(
        project
            .command(line)
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", project.path("summary.md")),
    )
}

#[test]
fn on_github_only_our_own_annotations_are_commands() {
    let project = hostile();
    for line in [
        "t -s s",
        "t -s s -v --filter 'a*'",
        "t -s s --json -",
        "t -s s --junit -",
    ] {
        let run = on_github(&project, line).exits(1);
        let obeyed = [commands(&run.stdout), commands(&run.stderr)].concat();
        assert!(
            obeyed.len() == 1 && obeyed[0].starts_with("::error file=t/a%2Cb%3A%250A"),
            "{obeyed:?}"
        );
    }
    on_github(&project, "t -s s --json -").json();
    let summary = project.read("summary.md");
    assert!(
        summary.contains("1 passed, 1 failed")
            && !["<img", "<b>", "[a]", "`", "</script>"]
                .iter()
                .any(|markup| summary.contains(markup))
    );
}

#[test]
fn annotations_are_few_and_point_at_the_line() {
    require!("python3");
    let project = Project::new();
    (0..30).for_each(|number| _ = project.case(&format!("t/{number}"), GAME, "7\n"));
    assert_eq!(commands(&on_github(&project, "t").stdout).len(), 10);
    on_github(project.file("a.py", "\n\n1 / 0"), "t/1.in a.py").says("::error file=a.py,line=3,");
    let run = on_github(&project, "validate t")
        .says("::error file=t/0.out,line=1,title=wrong-answer::")
        .says("::warning file=t/1.in");
    assert_eq!(commands(&run.stdout).len(), 20);
}

#[test]
fn findings_and_a_runs_report_never_replace_each_other() {
    let project = Project::new();
    project.case("t/1", GAME, "6\n");
    for line in ["t --json run.json", "validate t --json findings.json"].repeat(2) {
        project.run(line).exits(0);
    }
    project
        .run("validate t --json run.json")
        .exits(2)
        .says("left alone");
    project
        .run("t --json findings.json")
        .exits(2)
        .says("left alone");
}
