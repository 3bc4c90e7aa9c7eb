//! The HTML report, in a real browser.

use crate::harness::{Project, Run};

/// The page after its script has run, without the script and its data.
fn rendered(project: &Project) -> String {
    let mut chromium = project.program("chromium");
    chromium.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom".split(' '));
    // Chromium refuses to start its sandbox as root.
    chromium.args(
        (Run::of(project.program("id").arg("-u")).stdout.trim() == "0").then_some("--no-sandbox"),
    );
    chromium.arg(format!(
        "--user-data-dir={}",
        project.outside("browser").display()
    ));
    let page = Run::of(chromium.arg(format!("file://{}", project.path("report.html").display())))
        .exits(0)
        .stdout;
    page.split_once("<script").unwrap().0.to_owned()
}

#[test]
fn shows_the_table_the_diff_and_a_replay() {
    require!("chromium");
    let project = Project::snake();
    project
        .run("cases/samples -c 'echo 9' --html report.html")
        .exits(1);
    let page = rendered(&project);
    for part in [
        "1 passed, 2 failed",
        ">21</mark>",
        "type=\"range\"",
        "second 21: hits the left wall",
        ">cases/samples/3</td>",
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(!project.read("report.html").contains("://"));
}

#[test]
fn names_and_output_stay_text() {
    require!("chromium");
    let project = crate::reports::hostile();
    project.run("t -s s --html report.html").exits(1);
    let page = rendered(&project);
    assert!(
        page.contains("&lt;img src=x")
            && page.contains("&lt;/script&gt;&lt;b&gt;")
            && !page.contains("<img"),
        "{page}"
    );
}

#[test]
fn the_table_of_cases_comes_before_the_failures_and_the_wrong_output_is_not_green() {
    let project = Project::new();
    project.case("t/1", "a\n", "b\n");
    project.run("t -c cat --html page.html").exits(1);
    let page = project.read("page.html");
    assert!(page.find("id=\"matrix\"").unwrap() < page.find("id=\"failures\"").unwrap());
    assert!(page.contains(".actual { color: var(--bad); }"));
}
