//! JUnit XML, as Jenkins's schema has it and within GitLab's limit of 30 MB.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{CaseResult, Report, plain};
use crate::text::escape::{self, visible, visible_lines};
use crate::text::phrase::counted;

/// Bytes for the failures' diffs, for the failing cases, and for the passing ones.
const ROOM: [usize; 3] = [4_000_000, 8_000_000, 14_000_000];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Failure,
    Error,
}

struct Test {
    name: String,
    seconds: f64,
    /// The kind, its type, the message and the text.
    problem: Option<(Kind, String, String, String)>,
}

impl Test {
    fn remark(name: &str, kind: Option<Kind>, message: &str) -> Self {
        let problem = kind.map(|kind| {
            (
                kind,
                "casecheck".to_owned(),
                escape::shortened(message, 200),
                visible_lines(message),
            )
        });
        Self {
            name: name.to_owned(),
            seconds: 0.0,
            problem,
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
    let mut xml = Writer::new_with_indent(writer, ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = xml
        .create_element("testsuites")
        .with_attribute(("name", "casecheck"));
    let counts = totals(suites.iter().flat_map(|suite| &suite.tests));
    root.with_attributes(borrowed(&counts))
        .write_inner_content(|xml| suites.iter().try_for_each(|suite| write_suite(xml, suite)))?;
    xml.into_inner().write_all(b"\n")
}

fn suites(report: &Report) -> Vec<Suite> {
    let mut room = ROOM;
    let mut suites = Vec::new();
    for (entry, results) in report.solutions.iter().zip(report.by_solution()) {
        let class = visible(&*entry.solution);
        let mut left_out = [0, 0];
        let mut tests = Vec::new();
        for result in results {
            match test(result, &class, &mut room) {
                Some(test) => tests.push(test),
                None => left_out[usize::from(result.expected)] += 1,
            }
        }
        let problem = visible(&*entry.problem);
        for (count, adjective, kind) in [
            (left_out[0], "failing", Some(Kind::Failure)),
            (left_out[1], "passing", None),
        ] {
            let name = format!(
                "{problem}: {}, left out for size",
                counted(count, &format!("more {adjective} case"))
            );
            tests.extend((count > 0).then(|| Test::remark(&name, kind, &name)));
        }
        let unmet = report
            .unmet()
            .filter(|(unmet, _)| std::ptr::eq(*unmet, entry));
        tests.extend(unmet.map(|(_, complaint)| {
            Test::remark(
                &format!("{problem}: expected verdict"),
                Some(Kind::Failure),
                &complaint,
            )
        }));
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
    let incomplete = (!report.complete).then(|| {
        Test::remark(
            "incomplete",
            Some(Kind::Error),
            plain::incompleteness(report),
        )
    });
    suites.push(Suite {
        name: "casecheck".into(),
        class: "casecheck".into(),
        tests: errors.chain(incomplete).collect(),
    });
    suites.retain(|suite| !suite.tests.is_empty());
    suites
}

/// Nothing if there is no room left for it.
fn test(result: &CaseResult, class: &str, room: &mut [usize; 3]) -> Option<Test> {
    let mut spend = |pot: usize, texts: &[&str]| {
        let size = 64
            + texts
                .iter()
                .map(|text| quick_xml::escape::escape(*text).len())
                .sum::<usize>();
        room[pot].checked_sub(size).map(|left| room[pot] = left)
    };
    let (name, seconds) = (
        visible(&*result.case),
        result.time().unwrap_or_default().as_secs_f64(),
    );
    if result.expected {
        return spend(2, &[&name, class]).map(|()| Test {
            name,
            seconds,
            problem: None,
        });
    }
    let message = format!("{}: {}", result.verdict, visible(result.message()));
    spend(1, &[&name, class, &message, &message, &" ".repeat(64)])?;
    let text = Some(plain::detail(result))
        .filter(|text| spend(0, &[text]).is_some())
        .unwrap_or_else(|| message.clone());
    let kind = if result.verdict.is_void() {
        Kind::Error
    } else {
        Kind::Failure
    };
    Some(Test {
        name,
        seconds,
        problem: Some((kind, result.verdict.to_string(), message, text)),
    })
}

fn totals<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> [(&'static str, String); 4] {
    let count = |kind| {
        tests
            .clone()
            .filter(|test| {
                test.problem
                    .as_ref()
                    .is_some_and(|problem| problem.0 == kind)
            })
            .count()
            .to_string()
    };
    let seconds = tests.clone().fold(0.0, |sum, test| sum + test.seconds);
    [
        ("tests", tests.clone().count().to_string()),
        ("failures", count(Kind::Failure)),
        ("errors", count(Kind::Error)),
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
    element
        .write_inner_content(|xml| {
            suite
                .tests
                .iter()
                .try_for_each(|test| write_test(xml, &suite.class, test))
        })
        .map(drop)
}

fn write_test(xml: &mut Writer<&mut dyn Write>, class: &str, test: &Test) -> io::Result<()> {
    let seconds = format!("{:.3}", test.seconds);
    let element = xml.create_element("testcase").with_attributes([
        ("classname", class),
        ("name", &test.name),
        ("time", &seconds),
    ]);
    let Some((kind, name, message, text)) = &test.problem else {
        return element.write_empty().map(drop);
    };
    let inner = |xml: &mut Writer<_>| {
        let element = xml.create_element(if *kind == Kind::Error {
            "error"
        } else {
            "failure"
        });
        element
            .with_attributes([("type", name.as_str()), ("message", message)])
            .write_text_content(BytesText::new(text))
            .map(drop)
    };
    element.write_inner_content(inner).map(drop)
}
