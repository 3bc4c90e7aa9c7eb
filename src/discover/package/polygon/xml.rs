//! `problem.xml`, as far as casecheck reads it.
//!
//! A program is found wherever its element stands. A mapping by fixed paths would pass over a
//! misplaced interactor or solution, and the package would be judged without it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use roxmltree::{Document, Node, ParsingOptions};

use crate::base::text::tokens;

pub struct ProblemXml {
    pub judging: Judging,
    pub checker: Option<Asset>,
    pub interactor: Option<Asset>,
    pub validators: Vec<Asset>,
    pub solutions: Vec<Asset>,
    /// The generators are among these.
    pub executables: Vec<Asset>,
    /// The resources that are built with each solution.
    pub graders: Vec<PathBuf>,
    pub is_tagged_run_twice: bool,
    /// The names of the elements directly within `<judging>`, `<testset>` and `<assets>`.
    pub keys: Vec<String>,
}

impl ProblemXml {
    pub fn programs(&self) -> impl Iterator<Item = &Asset> {
        let referees = self.checker.iter().chain(&self.interactor);
        referees
            .chain(&self.validators)
            .chain(&self.solutions)
            .chain(&self.executables)
    }
}

pub struct Judging {
    pub run_count: Option<String>,
    pub has_percent_points: bool,
    pub input_file: String,
    pub output_file: String,
    pub testsets: Vec<Testset>,
}

pub struct Testset {
    pub name: Option<String>,
    /// In milliseconds.
    pub time_limit: Option<u64>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub test_count: Option<u64>,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    /// Only the tests of a checker have outputs.
    pub output_path_pattern: String,
    pub tests: Vec<Test>,
    pub groups: Vec<TestGroup>,
}

#[derive(Default)]
pub struct Test {
    pub group: Option<String>,
    pub points: Option<f64>,
    pub command: Option<String>,
    /// The generator writes many tests, and this one to the file of this name.
    pub from_file: Option<String>,
    /// Only the tests of a checker or a validator have these two.
    pub verdict: Option<String>,
    pub testset: Option<String>,
}

pub struct TestGroup {
    pub name: String,
    pub points: Option<f64>,
    pub is_all_or_nothing: bool,
    pub dependencies: Vec<String>,
}

pub struct Asset {
    pub tag: String,
    pub extra_tags: Vec<ExtraTag>,
    pub source: Option<PathBuf>,
    /// The source's compiler.
    pub kind: String,
    pub copy: Option<PathBuf>,
    pub testset: Option<Testset>,
    /// An interactor takes part in the runs of these numbers.
    pub runs: Vec<String>,
}

pub struct ExtraTag {
    pub tag: String,
    pub group: Option<String>,
    pub testset: Option<String>,
}

/// Whether a text is a whole XML document, and of another kind.
pub fn is_foreign(text: &str) -> bool {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    !text.contains("<judging") && Document::parse_with_options(text, options).is_ok()
}

pub fn parse(text: &str) -> Result<ProblemXml> {
    let document = Document::parse(text).context("it is not valid XML; get the package again")?;
    let all = |name| elements(document.root(), name);
    let assets = |name| all(name).map(asset).collect::<Result<Vec<_>>>();
    let is_for_solutions = |file: &Node| {
        elements(*file, "asset").any(|asset| asset.attribute("name") == Some("solution"))
    };
    Ok(ProblemXml {
        judging: judging(all("judging").next().context("it has no <judging>")?)?,
        checker: assets("checker")?.into_iter().next(),
        interactor: assets("interactor")?.into_iter().next(),
        validators: assets("validator")?,
        solutions: assets("solution")?,
        executables: assets("executable")?,
        graders: all("file")
            .filter(is_for_solutions)
            .filter_map(|file| file.attribute("path").map(PathBuf::from))
            .collect(),
        is_tagged_run_twice: all("tag").any(|tag| tag.attribute("value") == Some("run-twice")),
        keys: ["judging", "testset", "assets"]
            .into_iter()
            .flat_map(all)
            .flat_map(|node| node.children().filter(Node::is_element))
            .map(|node| node.tag_name().name().to_owned())
            .collect(),
    })
}

fn judging(node: Node) -> Result<Judging> {
    let testsets = node
        .children()
        .filter(|child| child.has_tag_name("testset"));
    Ok(Judging {
        run_count: attribute(node, "run-count"),
        has_percent_points: node.attribute("treat-points-from-checker-as-percent") == Some("true"),
        input_file: attribute(node, "input-file").unwrap_or_default(),
        output_file: attribute(node, "output-file").unwrap_or_default(),
        testsets: testsets.map(testset).collect::<Result<_>>()?,
    })
}

fn testset(node: Node) -> Result<Testset> {
    let field = |name| child(node, name)?.text().map(str::trim);
    let pattern = |name, usual| field(name).unwrap_or(usual).to_owned();
    let number = |name| {
        let parse = |text: &str| {
            text.parse()
                .with_context(|| format!("<{name}> is `{text}`; write a whole number"))
        };
        field(name).map(parse).transpose()
    };
    Ok(Testset {
        name: attribute(node, "name"),
        time_limit: number("time-limit")?,
        memory_limit: number("memory-limit")?,
        test_count: number("test-count")?,
        input_path_pattern: pattern("input-path-pattern", "tests/%02d"),
        answer_path_pattern: pattern("answer-path-pattern", "tests/%02d.a"),
        output_path_pattern: pattern("output-path-pattern", "tests/%02d.o"),
        tests: elements(node, "test").map(test).collect::<Result<_>>()?,
        groups: elements(node, "group").map(group).collect::<Result<_>>()?,
    })
}

fn test(node: Node) -> Result<Test> {
    let named = |name| attribute(node, name).filter(|text| !text.is_empty());
    Ok(Test {
        group: named("group"),
        points: points(node)?,
        command: named("cmd"),
        from_file: named("from-file"),
        verdict: named("verdict"),
        testset: named("testset"),
    })
}

fn group(node: Node) -> Result<TestGroup> {
    Ok(TestGroup {
        name: attribute(node, "name").unwrap_or_default(),
        points: points(node)?,
        is_all_or_nothing: node.attribute("points-policy") == Some("complete-group"),
        dependencies: elements(node, "dependency")
            .filter_map(|needed| attribute(needed, "group"))
            .collect(),
    })
}

fn points(node: Node) -> Result<Option<f64>> {
    let parse = |text: &str| {
        let points = tokens::number(text);
        points.with_context(|| format!("`points` is `{text}`; write a number"))
    };
    node.attribute("points").map(parse).transpose()
}

fn asset(node: Node) -> Result<Asset> {
    let path = |name| child(node, name)?.attribute("path").map(PathBuf::from);
    let extra_tag = |node| ExtraTag {
        tag: attribute(node, "tag").unwrap_or_default(),
        group: attribute(node, "group"),
        testset: attribute(node, "testset"),
    };
    Ok(Asset {
        tag: attribute(node, "tag").unwrap_or_default(),
        extra_tags: elements(node, "extra-tag").map(extra_tag).collect(),
        source: path("source"),
        kind: child(node, "source")
            .and_then(|source| attribute(source, "type"))
            .unwrap_or_default(),
        copy: path("copy"),
        testset: child(node, "testset").map(testset).transpose()?,
        runs: elements(node, "run")
            .filter_map(|run| Some(run.text()?.trim().to_owned()))
            .collect(),
    })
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
