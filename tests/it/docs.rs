//! Runs the commands in the manual's `console` blocks, and holds them to the output that is shown.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::harness::{CASECHECK, Project, ROOT, Run};

fn pages() -> Vec<(String, String)> {
    let docs = Path::new(ROOT)
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages
        .map(|path| {
            (
                path.to_string_lossy().into_owned(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

/// Without times, sizes and spacing, which differ from run to run.
fn steady(line: &str) -> String {
    let line = Regex::new(r"[\d.]+ (ms|s|MiB)\b")
        .unwrap()
        .replace_all(line, "#");
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Reads from a command's shown output how it must end. One that shows nothing must pass.
fn exit_code_of(shown: &str) -> i32 {
    let matches = |pattern| Regex::new(pattern).unwrap().is_match(shown);
    let has_failed = matches(
        r"failed \([^)]*\)( in|$|, [1-9])| fails |WA +(possible )?counterexample|no case catches",
    );
    if matches(r"(?m)^(error: | left out )") {
        2
    } else {
        i32::from(has_failed)
    }
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn every_command_does_what_the_page_shows() {
    require!("g++", "python3");
    let path = format!(
        "{}:{}",
        Path::new(CASECHECK).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut count = 0;
    for (name, page) in pages() {
        // Each page starts in a fresh copy of the checkout's cases and examples.
        let project = Project::snake();
        Run::of(
            project
                .program("cp")
                .args(["-R", &format!("{ROOT}/examples"), "."]),
        )
        .exits(0);
        let blocks = page
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("\n```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let run = Run::of(
                project
                    .program("sh")
                    .args(["-c", command])
                    .env("PATH", &path),
            );
            assert_eq!(
                run.code,
                Some(exit_code_of(shown)),
                "{name}: `{command}`\n{}",
                run.text()
            );
            let printed: Vec<_> = run.text().lines().map(steady).collect();
            for line in shown
                .lines()
                .map(steady)
                .filter(|line| !line.is_empty() && line != "...")
            {
                assert!(
                    printed.contains(&line),
                    "{name}: `{command}` does not print `{line}`\n{}",
                    run.text()
                );
            }
            count += 1;
        }
    }
    assert!(count > 15);
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^)#:]+)[)#]").unwrap();
    for (name, page) in pages() {
        for target in link.captures_iter(&page) {
            assert!(
                Path::new(&name).with_file_name(&target[1]).exists(),
                "{name}: {}",
                &target[1]
            );
        }
    }
}
