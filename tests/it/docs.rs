//! Runs the commands in the manual's `console` blocks, and holds them to the output that is shown.
//!
//! A block that is marked `file=NAME` is saved first. In an output, `...` stands for some lines and `…` for
//! some text.

use std::fs;
use std::path::{Path, PathBuf};

use regex::{Regex, regex};

use crate::harness::{CASECHECK, Project, ROOT, Run};

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let entries = Path::new(ROOT).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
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
    let failure = regex!(
        r"failed \([^)]*\)( in|$|, [1-9])| fails |WA +(possible )?counterexample|no case catches|not caught|error\["
    );
    match regex!(r"(?m)^(error: | left out )").is_match(shown) {
        true => 2,
        false => i32::from(failure.is_match(shown)),
    }
}

/// Returns how many commands the page has. `CASECHECK_INSTALLED` names another binary to run them with.
fn follow(page: &Path, project: &Project) -> usize {
    let binary = std::env::var("CASECHECK_INSTALLED").unwrap_or(CASECHECK.to_owned());
    let folder = Path::new(&binary).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let (text, mut count) = (fs::read_to_string(page).unwrap(), 0);
    for block in regex!(r"(?ms)^```(.*?)(\n.*?)^```").captures_iter(&text) {
        if let Some((_, name)) = block[1].split_once(" file=") {
            project.file(name, &block[2][1..]);
        }
        for step in block[2]
            .split("\n$ ")
            .skip(1)
            .filter(|_| &block[1] == "console")
        {
            let (command, shown) = step.trim_end().split_once('\n').unwrap_or((step, ""));
            let run = Run::of(
                project
                    .program("sh")
                    .args(["-c", command])
                    .env("PATH", &path),
            );
            let context = format!("{}: `{command}`\n{}", page.display(), run.text());
            assert_eq!(run.code, Some(exit_code_of(shown)), "{context}");
            let printed: Vec<_> = run.text().lines().map(steady).collect();
            for line in shown
                .lines()
                .map(steady)
                .filter(|line| !line.is_empty() && line != "...")
            {
                let pattern =
                    Regex::new(&format!("^{}$", regex::escape(&line).replace('…', ".*"))).unwrap();
                assert!(
                    printed.iter().any(|own| pattern.is_match(own)),
                    "no `{line}` in {context}"
                );
            }
            count += 1;
        }
    }
    count
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn every_command_does_what_the_page_shows() {
    require!("g++", "python3");
    let in_checkout = |page: PathBuf| {
        let project = Project::snake();
        Run::of(
            project
                .program("cp")
                .args(["-R", &format!("{ROOT}/examples"), "."]),
        )
        .exits(0);
        follow(&page, &project)
    };
    assert!(pages_in("docs").into_iter().map(in_checkout).sum::<usize>() > 15);
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn the_readme_and_each_guide_can_be_followed_in_an_empty_folder() {
    require!("g++", "python3");
    for page in pages_in("docs/guides")
        .into_iter()
        .chain([Path::new(ROOT).join("README.md")])
    {
        assert!(follow(&page, &Project::new()) > 3, "{page:?}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        regex!(r"[^\w -]")
            .replace_all(heading, "")
            .to_lowercase()
            .replace(' ', "-")
    };
    for page in ["", "docs", "docs/guides"].into_iter().flat_map(pages_in) {
        let text = fs::read_to_string(&page).unwrap();
        for link in regex!(r"\]\(([^)#:]*)(?:#([^)]+))?\)").captures_iter(&text) {
            let target = match &link[1] {
                "" => page.clone(),
                path => page.with_file_name(path),
            };
            let is_found = match link.get(2) {
                None => target.exists(),
                Some(wanted) => {
                    let text = fs::read_to_string(&target).unwrap_or_default();
                    let mut headings = text.lines().filter_map(|line| line.strip_prefix("## "));
                    headings.any(|heading| anchor(heading) == wanted.as_str())
                }
            };
            assert!(is_found, "{}: {}", page.display(), &link[0]);
        }
    }
}
