//! Polygon packages.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use roxmltree::{Document, Node};

use super::{Package, Submission, missing};
use crate::config::{FileName, Protocol, Size};
use crate::corpus::Case;
use crate::expectation::{Expectation, FAILURE};
use crate::files::{paths, read};
use crate::verdict::Verdict::{Mle, Re, Tle, Wa};

const MOST_TESTS: u64 = 100_000;

pub fn read(root: &Path, package: &mut Package) -> Result<()> {
    let text = read::text(&package.manifest)?;
    let document = Document::parse(&text).context("it is not valid XML")?;
    let named = |name: &'static str| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    let judging = named("judging").next().context("it has no <judging>")?;
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        bail!(
            "multi-pass (run-twice) problems are not supported, so nothing is judged; use the judge's own tools"
        );
    }
    let file = |name, standard| {
        let file = judging
            .attribute(name)
            .filter(|file| !file.is_empty() && *file != standard);
        file.map(|file| {
            file.parse::<FileName>()
                .map_err(|remedy| anyhow!("{name} is `{file}`; {remedy}"))
        })
        .transpose()
    };
    package.settings.input_file = file("input-file", "stdin")?;
    package.settings.output_file = file("output-file", "stdout")?;
    package.settings.protocol = Some(Protocol::Testlib);
    package.add_flags(
        "cpp",
        [
            "-std=gnu++20".to_owned(),
            format!("-I{}", root.join("files").display()),
        ],
    );

    let (tests, others): (Vec<_>, Vec<_>) = judging
        .children()
        .filter(|node| node.has_tag_name("testset"))
        .partition(|testset| testset.attribute("name").is_none_or(|name| name == "tests"));
    read_tests(
        root,
        *tests.first().context("it has no testset named `tests`")?,
        package,
    )?;
    let others = others
        .iter()
        .filter_map(|testset| testset.attribute("name"));
    package
        .notes
        .extend(others.map(|name| format!("the testset `{name}` is not judged, only `tests`")));
    if named("test").any(|test| test.has_attribute("points")) {
        package
            .notes
            .push("scores are not supported: each case is judged as pass or fail".to_owned());
    }

    let source = |node: Node| Some(root.join(child(node, "source")?.attribute("path")?));
    let lack = |path: &Path| format!("{} is missing", paths::name(path));
    for (key, setting) in [
        ("checker", &mut package.settings.checker),
        ("interactor", &mut package.settings.interactor),
    ] {
        let Some(node) = named(key).next() else {
            continue;
        };
        let copy = child(node, "copy")
            .and_then(|copy| copy.attribute("path"))
            .map(|path| root.join(path));
        *setting = source(node)
            .into_iter()
            .chain(copy)
            .find(|path| path.is_file());
        if setting.is_none() {
            let what = source(node)
                .map_or_else(|| "names no source for it".to_owned(), |path| lack(&path));
            package.missing.push(missing(key, &what));
        }
    }
    package.validators = named("validator").filter_map(source).collect();
    for (solution, path) in
        named("solution").filter_map(|solution| Some((solution, source(solution)?)))
    {
        let tag = solution.attribute("tag").unwrap_or_default();
        let Some(expectation) = of_tag(tag) else {
            package.submission_notes.push(format!(
                "skipped {}: its tag `{tag}` demands no verdict",
                paths::name(&path)
            ));
            continue;
        };
        let place = if tag == "main" {
            0
        } else {
            package.submissions.len()
        };
        package.submissions.insert(
            place,
            Submission {
                path,
                expectation,
                sets_time_limit: false,
            },
        );
    }
    Ok(())
}

fn child<'a, 'b>(node: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn read_tests(root: &Path, testset: Node, package: &mut Package) -> Result<()> {
    let field = |name| {
        child(testset, name)
            .and_then(|node| node.text())
            .map(str::trim)
    };
    let number = |name| {
        let number = |text: &str| {
            text.parse::<u64>()
                .with_context(|| format!("<{name}> is `{text}`; write a whole number"))
        };
        field(name).map(number).transpose()
    };
    let time = number("time-limit")?.map(|milliseconds| format!("{milliseconds}ms").parse());
    package.settings.time_limit = time
        .transpose()
        .map_err(|remedy| anyhow!("<time-limit>: {remedy}"))?;
    package.settings.memory_limit = number("memory-limit")?.map(|bytes| Size(bytes.min(1 << 40)));
    let count = number("test-count")?
        .filter(|count| *count <= MOST_TESTS)
        .context("<test-count> is missing, or over 100,000")?;
    let path = |name, usual, test| numbered(root, field(name).unwrap_or(usual), test);
    let (mut cases, mut absent) = (Vec::new(), Vec::new());
    // Tests beyond the count are judged too, rather than left out unseen.
    for test in 1..=MOST_TESTS {
        let input = path("input-path-pattern", "tests/%02d", test)?;
        if input.is_file() {
            cases.push(Case::listed(
                &input,
                &path("answer-path-pattern", "tests/%02d.a", test)?,
                None,
            ));
        } else if test <= count {
            absent.push(input);
        } else {
            break;
        }
    }
    package.listed = Some((cases, absent));
    Ok(())
}

/// Fills a pattern such as `tests/%02d`.
fn numbered(root: &Path, pattern: &str, test: u64) -> Result<PathBuf> {
    let filled = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() {
            0
        } else {
            width.parse::<u8>().ok()?
        });
        Some(paths::absolute(
            &root.join(format!("{before}{test:0width$}{after}")),
        ))
    };
    filled().with_context(|| format!("the pattern `{pattern}` is not like tests/%02d"))
}

fn of_tag(tag: &str) -> Option<Expectation> {
    let (required, also): (&[_], &[_]) = match tag {
        "main" | "accepted" => (&[], &[]),
        "wrong-answer" | "presentation-error" => (&[Wa], &[]),
        "time-limit-exceeded" => (&[Tle], &[]),
        // A judge that refuses an allocation sees a crash.
        "memory-limit-exceeded" => (&[Mle, Re], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Tle, Mle], &[]),
        "time-limit-exceeded-or-accepted" => (&[], &[Tle]),
        "rejected" => (FAILURE, &[]),
        _ => return None,
    };
    Some(Expectation::new(tag, required, also))
}
