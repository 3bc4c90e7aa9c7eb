//! Problems of Library Checker, whose tests are all made from `info.toml`.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::description::{MissingProgram, Package, Submission};
use super::listing::ListedTests;
use crate::base::files::{paths, read};
use crate::base::limits::MIB;
use crate::base::verdict::Verdict::{self, Mle, Re, Tle, Wa};
use crate::exec::cache::{Cache, Key};
use crate::exec::toolchain;
use crate::model::config::{Language, ProtocolName, Settings, Size};
use crate::model::corpus::{Case, CaseRules, Generation, Maker};
use crate::model::corpus::{SEED, SeededGeneration};
use crate::model::expectation::Expectation;
use crate::model::omission::{Concern, Omission, Reason};

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    tests: Vec<Test>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
    checker: Option<PathBuf>,
    verifier: Option<PathBuf>,
    #[serde(flatten)]
    others: toml::Table,
}

#[derive(Deserialize)]
struct Test {
    name: PathBuf,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: PathBuf,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
    #[serde(flatten)]
    others: toml::Table,
}

/// Other tools have an `info.toml` too.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join("info.toml");
    let is_own = |text: String| text.contains("[[tests]]") && folder.join("gen").is_dir();
    (manifest.is_file() && read::text(&manifest).is_ok_and(is_own)).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let info: Info = toml::from_str(&read::text(path)?)?;
    let correct = root.join("sol/correct.cpp");
    let mut listing = ListedTests {
        root: root.to_owned(),
        folder: root.join("in"),
        other_uses: &["gen"],
        ..ListedTests::default()
    };
    for test in &info.tests {
        for index in 0..test.number {
            add_case(&mut listing, test, index, &correct);
        }
    }
    let mut package = Package::new(path, listing.into_tests(path, "get the whole problem"));
    let checker = root.join(info.checker.as_deref().unwrap_or(Path::new("checker.cpp")));
    if !checker.is_file() {
        let reason = format!("{} is missing", paths::name(&checker));
        package.missing.push(MissingProgram {
            key: "checker",
            reason,
        });
    }
    package.settings = Settings {
        time_limit: Some(
            info.timelimit
                .to_string()
                .parse()
                .map_err(|remedy| anyhow!("timelimit: {remedy}"))?,
        ),
        output_limit: Some(Size(1024 * MIB)),
        checker: Some(checker).filter(|path| path.is_file()),
        // Any end of the checker but 0 is a wrong answer there.
        protocol: Some(ProtocolName::Oj),
        language: BTreeMap::from([("cpp".to_owned(), cpp(root, &info.params)?)]).into(),
        ..Settings::default()
    };
    let verifier = info
        .verifier
        .as_deref()
        .unwrap_or(Path::new("verifier.cpp"));
    package.validators.push(root.join(verifier));
    package.submissions.push(Submission::new(
        correct.clone(),
        Expectation::new("correct", &[], &[]),
    ));
    for solution in &info.solutions {
        let path = root.join("sol").join(&solution.name);
        if solution.function {
            package
                .overrides_of(&path)
                .graders
                .push(root.join("grader/grader.cpp"));
        }
        if path != correct {
            package
                .submissions
                .push(Submission::new(path, expectation(solution)?));
        }
    }
    let programs = info
        .tests
        .iter()
        .filter(|test| paths::extension(&test.name) != "in");
    package
        .seeded_generators
        .extend(programs.map(|test| SeededGeneration {
            program: root.join("gen").join(&test.name),
            arguments: vec![SEED.to_owned()],
            input_file: None,
        }));
    add_unused(&mut package, &info);
    Ok(package)
}

/// Names the keys that the format lacks, and the solutions, generators and stored inputs that it does not list.
fn add_unused(package: &mut Package, info: &Info) {
    let (root, manifest) = (package.root().to_owned(), package.manifest.clone());
    let of_solutions = info.solutions.iter().flat_map(|own| &own.others);
    for (key, value) in info.others.iter().chain(of_solutions) {
        let is_off = value.as_bool() == Some(false);
        if !is_off && !["title", "forum", "source", "number"].contains(&key.as_str()) {
            let fault = format!("has the unknown key `{key}`");
            let omission = Omission::new(Reason::UnknownKey, &manifest, fault, "correct it");
            package.omissions.add(Concern::Verdicts, omission);
        }
    }
    for path in paths::children(&root.join("sol")) {
        let is_listed = package.submissions.iter().any(|own| own.path == path);
        if toolchain::is_in_builtin_language(&path) && !is_listed {
            package.omissions.no_expectation(
                &path,
                "info.toml does not list it",
                "list it under [[solutions]]",
            );
        }
    }
    let copied = package.tests.listed.iter().flat_map(Case::sources);
    let listed = info
        .tests
        .iter()
        .map(|test| root.join("gen").join(&test.name));
    let used: HashSet<_> = copied.map(Path::to_owned).chain(listed).collect();
    for path in paths::children(&root.join("gen")) {
        if ["in", "cpp"].contains(&&*paths::extension(&path)) && !used.contains(&path) {
            let fault = "is not judged, since info.toml does not count it";
            let omission = Omission::new(
                Reason::OutsideTests,
                &path,
                fault,
                "count it under [[tests]]",
            );
            package.omissions.add(Concern::Everything, omission);
        }
    }
}

fn add_case(listing: &mut ListedTests, test: &Test, index: u16, correct: &Path) {
    let root = listing.root.clone();
    let name = format!(
        "{}_{index:02}",
        paths::lossless(test.name.file_stem().unwrap_or_default())
    );
    let input = match paths::extension(&test.name).as_str() {
        "in" => Maker::Copy(root.join("gen").join(format!("{name}.in"))),
        _ => Maker::Generator(Generation::new(
            root.join("gen").join(&test.name),
            vec![index.to_string()],
        )),
    };
    let files = [
        root.join("in").join(format!("{name}.in")),
        root.join("out").join(format!("{name}.out")),
    ];
    let case = Case::listed(&files[0], &files[1], None).with_short_id();
    let author = listing.author(Some(&input), Some(correct));
    listing.add(case.with_rule(Some(input), author), CaseRules::default());
}

/// The repository's tool writes `params.h` into the problem. Here it lies in the cache, where both
/// `params.h` and `../params.h` find it.
fn cpp(root: &Path, params: &toml::Table) -> Result<Language> {
    let mut header = String::new();
    for (key, value) in params {
        header += &match value {
            toml::Value::Integer(number) => format!("#define {key} (long long){number}\n"),
            toml::Value::Float(number) => format!("#define {key} {number:?}\n"),
            toml::Value::String(text) => format!("#define {key} \"{text}\"\n"),
            _ => bail!("`{key}` under [params] is neither a number nor a string"),
        };
    }
    let folder =
        Cache::open()?.find_or_make(&Key::new("params").with(&header).finish(), |folder| {
            fs::create_dir(folder.join("below"))?;
            Ok(fs::write(folder.join("params.h"), header)?)
        })?;
    let mut commons = root.ancestors().map(|above| above.join("common"));
    let common = commons.find(|common| common.join("testlib.h").is_file());
    let common = common
        .context("no folder above it has `common/testlib.h`; keep the problem in its repository")?;
    let flags =
        [folder.join("below"), folder, common].map(|folder| format!("-I{}", folder.display()));
    Ok(Language::with_flags(&flags.each_ref().map(String::as_str)))
}

fn expectation(solution: &Solution) -> Result<Expectation> {
    let (name, required): (_, &[Verdict]) = match solution.expect.as_deref() {
        None | Some("AC") => ("accepted", &[]),
        Some("WA") => ("WA", &[Wa]),
        Some("RE") => ("RE", &[Re, Mle]),
        // The repository's tool has no memory limit, so there a solution that hoards memory times out.
        Some("TLE") => ("TLE", &[Tle, Mle]),
        Some(other) => bail!("`expect` is `{other}`; use WA, RE or TLE"),
    };
    let allowed = [
        (solution.allow_wa, Wa),
        (solution.allow_re, Re),
        (solution.allow_re, Mle),
        (solution.allow_tle, Tle),
    ];
    let also: Vec<_> = allowed
        .into_iter()
        .filter_map(|(is_allowed, verdict)| is_allowed.then_some(verdict))
        .collect();
    Ok(Expectation::new(name, required, &also))
}
