//! JUnit XML, as Jenkins's schema has it and within GitLab's limit of 30 MB.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::failure;
use super::overview::{self, Uncaught};
use crate::base::text::escape::{self, visible, visible_lines};
use crate::base::text::phrase::counted;
use crate::model::schema::{CaseResult, Report};

/// The bytes that are left for each part of the report.
struct Room {
    diffs: usize,
    failing: usize,
    passing: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Failure,
    Error,
    Skipped,
}

struct Test {
    name: String,
    seconds: f64,
    trouble: Option<Trouble>,
}

struct Trouble {
    kind: Kind,
    type_name: String,
    message: String,
    text: String,
}

impl Test {
    /// Makes a test that stands for something other than a case. Without a kind, it passes.
    fn remark(name: &str, kind: Option<Kind>, message: &str) -> Self {
        let trouble = kind.map(|kind| Trouble {
            kind,
            type_name: "casecheck".to_owned(),
            message: escape::shortened(message, 200),
            text: visible_lines(message),
        });
        Self {
            name: name.to_owned(),
            seconds: 0.0,
            trouble,
        }
    }
}

struct Suite {
    name: String,
    class: String,
    tests: Vec<Test>,
}

pub fn write(writer: &mut dyn Write, report: &Report) -> io::Result<()> {
    let suites = suites(report);
    let mut document = Vec::new();
    let mut xml = Writer::new_with_indent(&mut document as &mut dyn Write, ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = xml
        .create_element("testsuites")
        .with_attribute(("name", "casecheck"));
    let counts = totals(suites.iter().flat_map(|suite| &suite.tests));
    root.with_attributes(borrowed(&counts))
        .write_inner_content(|xml| suites.iter().try_for_each(|suite| write_suite(xml, suite)))?;
    writeln!(writer, "{}", defused(&String::from_utf8_lossy(&document)))
}

/// Spells the marks of a CI log's commands with character references, which mean the same in XML.
fn defused(xml: &str) -> String {
    xml.replace("##[", "##&#91;").replace("::", "&#58;:")
}

fn suites(report: &Report) -> Vec<Suite> {
    let mut room = Room {
        diffs: 4_000_000,
        failing: 8_000_000,
        passing: 14_000_000,
    };
    let mut suites = Vec::new();
    for (entry, results) in report.solutions.iter().zip(overview::by_solution(report)) {
        let class = visible(&*entry.solution);
        let mut failing_left_out = 0;
        let mut passing_left_out = 0;
        let mut tests = Vec::new();
        for result in results {
            match test(result, &class, &mut room) {
                Some(test) => tests.push(test),
                None if result.expected => passing_left_out += 1,
                None => failing_left_out += 1,
            }
        }
        let problem = visible(&*entry.problem);
        for (count, adjective, kind) in [
            (failing_left_out, "failing", Some(Kind::Failure)),
            (passing_left_out, "passing", None),
        ] {
            let name = format!(
                "{problem}: {}, left out for size",
                counted(count, &format!("more {adjective} case"))
            );
            tests.extend((count > 0).then(|| Test::remark(&name, kind, &name)));
        }
        if let Some(uncaught) = Uncaught::of(entry) {
            let name = format!("{problem}: expected verdict");
            tests.push(Test::remark(
                &name,
                Some(Kind::Failure),
                &uncaught.complaint,
            ));
        }
        suites.push(Suite {
            name: format!("{problem}: {class}"),
            class,
            tests,
        });
    }
    let errors =
        report.errors.iter().zip(1..).map(|(error, number)| {
            Test::remark(&format!("error {number}"), Some(Kind::Error), error)
        });
    let omissions = report.omissions.iter().map(|omission| {
        let kind = if omission.allowed {
            Kind::Skipped
        } else {
            Kind::Error
        };
        let name = format!("{}: {}", omission.reason, visible_lines(&omission.path));
        Test::remark(&name, Some(kind), &omission.message)
    });
    let cause = (!report.complete).then(|| overview::incompleteness(report));
    let incomplete = cause.map(|cause| Test::remark("incomplete", Some(Kind::Error), cause));
    suites.push(Suite {
        name: "casecheck".into(),
        class: "casecheck".into(),
        tests: errors.chain(omissions).chain(incomplete).collect(),
    });
    suites.retain(|suite| !suite.tests.is_empty());
    suites
}

/// Returns `None` if there is no room left for it.
fn test(result: &CaseResult, class: &str, room: &mut Room) -> Option<Test> {
    let name = visible(&*result.case);
    let seconds = result.time().unwrap_or_default().as_secs_f64();
    if result.expected {
        spend(&mut room.passing, &[&name, class])?;
        return Some(Test {
            name,
            seconds,
            trouble: None,
        });
    }
    let message = format!("{}: {}", result.verdict, visible(failure::message(result)));
    spend(
        &mut room.failing,
        &[&name, class, &message, &message, &" ".repeat(64)],
    )?;
    let mut text = failure::as_text(result);
    if spend(&mut room.diffs, &[&text]).is_none() {
        text.clone_from(&message);
    }
    let trouble = Trouble {
        kind: if result.verdict.is_void() {
            Kind::Error
        } else {
            Kind::Failure
        },
        type_name: result.verdict.to_string(),
        message,
        text,
    };
    Some(Test {
        name,
        seconds,
        trouble: Some(trouble),
    })
}

/// Takes the size of an element with these texts out of `room`, or gives `None` if it does not fit.
fn spend(room: &mut usize, texts: &[&str]) -> Option<()> {
    let sizes = texts
        .iter()
        .map(|text| defused(&quick_xml::escape::escape(*text)).len());
    *room = room.checked_sub(64 + sizes.sum::<usize>())?;
    Some(())
}

fn totals<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> [(&'static str, String); 4] {
    let troubles = tests.clone().flat_map(|test| &test.trouble);
    let count = |kind| troubles.clone().filter(|own| own.kind == kind).count();
    let seconds = tests.clone().fold(0.0, |sum, test| sum + test.seconds);
    [
        ("tests", tests.clone().count().to_string()),
        ("failures", count(Kind::Failure).to_string()),
        ("errors", count(Kind::Error).to_string()),
        ("time", format!("{seconds:.3}")),
    ]
}

fn borrowed<'a>(
    attributes: &'a [(&'static str, String)],
) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes
        .iter()
        .map(|(name, value)| (*name, value.as_str()))
}

fn write_suite(xml: &mut Writer<&mut dyn Write>, suite: &Suite) -> io::Result<()> {
    let counts = totals(suite.tests.iter());
    let element = xml
        .create_element("testsuite")
        .with_attribute(("name", suite.name.as_str()))
        .with_attributes(borrowed(&counts));
    let Suite { class, tests, .. } = suite;
    let inner = |xml: &mut Writer<_>| {
        tests
            .iter()
            .try_for_each(|test| write_test(xml, class, test))
    };
    element.write_inner_content(inner).map(drop)
}

fn write_test(xml: &mut Writer<&mut dyn Write>, class: &str, test: &Test) -> io::Result<()> {
    let seconds = format!("{:.3}", test.seconds);
    let element = xml.create_element("testcase").with_attributes([
        ("classname", class),
        ("name", &test.name),
        ("time", &seconds),
    ]);
    let Some(trouble) = &test.trouble else {
        return element.write_empty().map(drop);
    };
    let inner = |xml: &mut Writer<_>| {
        let element = xml.create_element(match trouble.kind {
            Kind::Failure => "failure",
            Kind::Error => "error",
            Kind::Skipped => "skipped",
        });
        element
            .with_attributes([("type", &*trouble.type_name), ("message", &trouble.message)])
            .write_text_content(BytesText::new(&trouble.text))
            .map(drop)
    };
    element.write_inner_content(inner).map(drop)
}
