//! `problem.xml`, as far as casecheck reads it.
//!
//! A program is found wherever its element stands. A mapping by fixed paths would pass over a
//! misplaced interactor or solution, and the package would be judged without it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use roxmltree::{Document, Node, ParsingOptions};

pub struct Manifest {
    pub judging: Judging,
    pub checker: Option<Asset>,
    pub interactor: Option<Asset>,
    pub validators: Vec<Asset>,
    pub solutions: Vec<Asset>,
    pub is_tagged_run_twice: bool,
    pub has_extra_tags: bool,
    pub has_graders: bool,
}

pub struct Judging {
    pub run_count: Option<String>,
    pub input_file: String,
    pub output_file: String,
    pub testsets: Vec<Testset>,
}

pub struct Testset {
    pub name: Option<String>,
    /// This is in milliseconds.
    pub time_limit: Option<u64>,
    /// This is in bytes.
    pub memory_limit: Option<u64>,
    pub test_count: Option<u64>,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    pub tests: Vec<Test>,
}

pub struct Test {
    pub group: Option<String>,
    pub has_points: bool,
}

pub struct Asset {
    pub tag: String,
    pub source: Option<PathBuf>,
    pub copy: Option<PathBuf>,
}

/// Whether a text is a whole XML document, and of another kind.
pub fn is_foreign(text: &str) -> bool {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    !text.contains("<judging") && Document::parse_with_options(text, options).is_ok()
}

pub fn parse(text: &str) -> Result<Manifest> {
    let document = Document::parse(text).context("it is not valid XML; get the package again")?;
    let all = |name| elements(document.root(), name);
    Ok(Manifest {
        judging: judging(all("judging").next().context("it has no <judging>")?)?,
        checker: all("checker").next().map(asset),
        interactor: all("interactor").next().map(asset),
        validators: all("validator").map(asset).collect(),
        solutions: all("solution").map(asset).collect(),
        is_tagged_run_twice: all("tag").any(|tag| tag.attribute("value") == Some("run-twice")),
        has_extra_tags: all("extra-tag").next().is_some(),
        has_graders: all("asset").any(|asset| asset.attribute("name") == Some("solution")),
    })
}

fn judging(node: Node) -> Result<Judging> {
    let testsets = node
        .children()
        .filter(|child| child.has_tag_name("testset"));
    Ok(Judging {
        run_count: attribute(node, "run-count"),
        input_file: attribute(node, "input-file").unwrap_or_default(),
        output_file: attribute(node, "output-file").unwrap_or_default(),
        testsets: testsets.map(testset).collect::<Result<_>>()?,
    })
}

fn testset(node: Node) -> Result<Testset> {
    let field = |name| child(node, name)?.text().map(str::trim);
    let number = |name| {
        let parse = |text: &str| {
            text.parse()
                .with_context(|| format!("<{name}> is `{text}`; write a whole number"))
        };
        field(name).map(parse).transpose()
    };
    let test = |node: Node| Test {
        group: attribute(node, "group"),
        has_points: node.has_attribute("points"),
    };
    Ok(Testset {
        name: attribute(node, "name"),
        time_limit: number("time-limit")?,
        memory_limit: number("memory-limit")?,
        test_count: number("test-count")?,
        input_path_pattern: field("input-path-pattern")
            .unwrap_or("tests/%02d")
            .to_owned(),
        answer_path_pattern: field("answer-path-pattern")
            .unwrap_or("tests/%02d.a")
            .to_owned(),
        tests: elements(node, "test").map(test).collect(),
    })
}

fn asset(node: Node) -> Asset {
    let path = |name| child(node, name)?.attribute("path").map(PathBuf::from);
    Asset {
        tag: attribute(node, "tag").unwrap_or_default(),
        source: path("source"),
        copy: path("copy"),
    }
}

fn elements<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants()
        .filter(move |inner| inner.has_tag_name(name))
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn attribute(node: Node, name: &str) -> Option<String> {
    node.attribute(name).map(String::from)
}
