//! Polygon packages.

mod testset;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use regex::regex;

use xml::{Asset, Judging, ProblemXml, Testset};

use super::description::{MissingProgram, Omissions, Package, Submission, file_name};
use crate::base::files::{paths, read};
use crate::base::verdict::Verdict::{Mle, Tle, Wa};
use crate::exec::toolchain::{self, ProgramOverrides};
use crate::model::config::{Language, ProtocolName, Settings, Size};
use crate::model::expectation::{ANY, Expectation, FAILURE, Part, WRONG_FORMAT};
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Passes;

const KEYS: &str = "testset time-limit memory-limit test-count input-path-pattern answer-path-pattern \
    output-path-pattern tests test groups checker interactor validators validator solutions solution";

/// Other tools have a `problem.xml` too. One that is damaged may be Polygon's, so it counts.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join("problem.xml");
    let is_foreign = || read::text(&manifest).is_ok_and(|text| xml::is_foreign(&text));
    (manifest.symlink_metadata().is_ok() && !is_foreign()).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let manifest = xml::parse(&read::text(path)?)?;
    let mut omissions = Omissions::default();
    let testset = main_testset(path, &manifest.judging, &mut omissions)?;
    omissions.unknown_keys(path, manifest.keys.iter().map(String::as_str), KEYS);
    for group in testset.groups.iter().filter(|own| own.points > Some(0.0)) {
        if testset
            .tests
            .iter()
            .all(|test| test.group.as_ref() != Some(&group.name))
        {
            omissions.group_without_tests(path, &group.name);
        }
    }
    let mut needed = manifest.solutions.iter().chain(&manifest.validators);
    if needed.any(|asset| asset.source.is_none()) {
        bail!(
            "a <solution> or a <validator> has no <source path=\"…\">; add one, or remove the element"
        );
    }
    let submissions = submissions(root, &manifest.solutions, &mut omissions)?;
    // Where the interactor alone gives the verdict, nothing reads an answer.
    let needs_answers = manifest.interactor.is_none() || manifest.checker.is_some();
    let main = submissions
        .first()
        .filter(|first| first.expectation.name == "main" && needs_answers);
    let mut listing = testset::listing(root, &manifest, testset, main.map(|main| &*main.path))?;
    let mut probes = Vec::new();
    for asset in manifest.checker.iter().chain(&manifest.validators) {
        probes.extend(testset::probes(root, asset, &mut listing, &mut omissions)?);
    }
    for file in paths::children(&root.join("files/tests/validator-tests")) {
        if !listing.rules.contains_key(&file) {
            let fault = "is not tried, since problem.xml gives it no verdict";
            let omission = Omission::new(Reason::OutsideTests, &file, fault, "list it there");
            omissions.add(Concern::Validation, omission);
        }
    }

    let mut package = Package::new(
        path,
        listing.into_tests(path, "get the full package, or correct <test-count>"),
    );
    package.tests.folder = testset::folder_of_inputs(root, &testset.input_path_pattern);
    let mut find = |key, asset: &Option<Asset>| match program(root, asset.as_ref()?) {
        Ok(path) => Some(path),
        Err(reason) => {
            package.missing.push(MissingProgram { key, reason });
            None
        }
    };
    let graders: Vec<_> = manifest
        .graders
        .iter()
        .map(|file| root.join(file))
        .collect();
    package.settings = Settings {
        checker: find("checker", &manifest.checker),
        interactor: find("interactor", &manifest.interactor),
        grader: (!graders.is_empty()).then_some(graders),
        ..settings(root, &manifest.judging, testset)?
    };
    for asset in manifest.programs() {
        if let Some(path) = source(root, asset) {
            *package.overrides_of(&path) = overrides(&asset.kind);
        }
    }
    package.judging.passes = passes(&manifest)?;
    package.judging.gives_input_once = true;
    package.validators = manifest
        .validators
        .iter()
        .filter_map(|asset| source(root, asset))
        .collect();
    let makers = testset
        .tests
        .iter()
        .flat_map(|test| testset::generation(root, &manifest, test));
    package
        .seeded_generators
        .extend(makers.flat_map(|maker| maker.reseeded()));
    let executables = manifest
        .executables
        .iter()
        .flat_map(|own| source(root, own));
    for path in executables.filter(|path| !path.exists()) {
        let stem = path.file_stem().and_then(|stem| stem.to_str());
        let mut commands = testset.tests.iter().flat_map(|test| &test.command);
        if commands.any(|command| command.split_whitespace().next() == stem) {
            let omission = Omission::new(
                Reason::UnmadeTest,
                &path,
                "is a generator that is missing",
                "get the whole package",
            );
            omissions.add(Concern::Helpers, omission);
        }
    }
    package.probes = probes;
    package.submissions = submissions;
    package.omissions = omissions;
    Ok(package)
}

fn passes(manifest: &ProblemXml) -> Result<Passes> {
    let lists_second_run = manifest
        .interactor
        .iter()
        .any(|asset| asset.runs.iter().any(|run| run == "2"));
    Ok(match manifest.judging.run_count.as_deref() {
        None if manifest.is_tagged_run_twice => Passes::Two { talks_twice: true },
        None | Some("1") => Passes::One,
        Some("2") => Passes::Two {
            talks_twice: lists_second_run,
        },
        Some(count) => bail!("a run-count of {count} is not supported; use the judge's own tools"),
    })
}

fn main_testset<'a>(
    manifest: &Path,
    judging: &'a Judging,
    omissions: &mut Omissions,
) -> Result<&'a Testset> {
    let mut main = None;
    for testset in &judging.testsets {
        match testset.name.as_deref() {
            None | Some("tests") if main.is_none() => main = Some(testset),
            _ if testset.test_count.unwrap_or(0) == 0 && testset.tests.is_empty() => {}
            name => {
                let name = name.unwrap_or("tests");
                let fault = format!("has the testset `{name}`, and only one, `tests`, is judged");
                let omission = Omission::new(
                    Reason::OutsideTests,
                    manifest,
                    fault,
                    "move its tests there",
                );
                omissions.add(Concern::Everything, omission);
            }
        }
    }
    main.context("it has no testset named `tests`")
}

fn settings(root: &Path, judging: &Judging, testset: &Testset) -> Result<Settings> {
    let time = testset
        .time_limit
        .map(|milliseconds| format!("{milliseconds}ms").parse());
    let headers = format!("-I{}", root.join("files").display());
    let cpp = Language::with_flags(&["-std=gnu++20", &headers]);
    Ok(Settings {
        input_file: file_name("input-file", &judging.input_file)?,
        output_file: file_name("output-file", &judging.output_file)?,
        time_limit: time
            .transpose()
            .map_err(|remedy| anyhow!("<time-limit>: {remedy}"))?,
        memory_limit: testset.memory_limit.map(|bytes| Size(bytes.min(1 << 40))),
        protocol: Some(ProtocolName::Testlib),
        language: BTreeMap::from([("cpp".to_owned(), cpp)]).into(),
        ..Settings::default()
    })
}

fn source(root: &Path, asset: &Asset) -> Option<PathBuf> {
    Some(root.join(asset.source.as_ref()?))
}

/// The error says why the program is not there.
fn program(root: &Path, asset: &Asset) -> Result<PathBuf, String> {
    let places = asset.source.iter().chain(&asset.copy);
    let found = places
        .map(|place| root.join(place))
        .find(|path| path.is_file());
    found.ok_or_else(|| match source(root, asset) {
        Some(path) => format!("{} is missing", paths::name(&path)),
        None => "names no source for it".to_owned(),
    })
}

/// The main solution comes first, so that it is the reference.
fn submissions(
    root: &Path,
    solutions: &[Asset],
    omissions: &mut Omissions,
) -> Result<Vec<Submission>> {
    let (main, others): (Vec<_>, Vec<_>) = solutions
        .iter()
        .partition(|solution| solution.tag == "main");
    let mut submissions: Vec<Submission> = Vec::new();
    for solution in main.into_iter().chain(others) {
        let Some(path) = source(root, solution) else {
            continue;
        };
        let tag = &solution.tag;
        let Some(mut expectation) = of_tag(tag) else {
            if tag == "do-not-run" {
                let omission = Omission::new(
                    Reason::PassedOver,
                    &path,
                    "is tagged `do-not-run`",
                    "name it",
                );
                omissions.add(Concern::Solutions, omission);
            } else {
                let cause = format!("its tag `{tag}` demands no verdict");
                omissions.no_expectation(&path, &cause, "give it another tag");
            }
            continue;
        };
        add_extra_tags(&mut expectation, solution)?;
        let earlier = submissions.iter().find(|known| known.path == path);
        match earlier.map(|known| &known.expectation) {
            None => submissions.push(Submission::new(path, expectation)),
            Some(known)
                if known.permitted == expectation.permitted
                    && known.required == expectation.required => {}
            Some(known) => bail!(
                "{} is tagged both `{}` and `{tag}`; keep one",
                paths::name(&path),
                known.name
            ),
        }
    }
    let is_listed = |path: &PathBuf| {
        solutions
            .iter()
            .any(|listed| source(root, listed).as_ref() == Some(path))
    };
    for path in toolchain::files_below(&root.join("solutions")) {
        if toolchain::is_in_builtin_language(&path) && !is_listed(&path) {
            omissions.no_expectation(&path, "problem.xml does not list it", "list it with a tag");
        }
    }
    Ok(submissions)
}

/// An extra tag holds for one group, in place of the solution's own.
fn add_extra_tags(expectation: &mut Expectation, solution: &Asset) -> Result<()> {
    for extra in solution
        .extra_tags
        .iter()
        .filter(|extra| extra.testset.as_deref().is_none_or(|name| name == "tests"))
    {
        let of_part = match &*extra.tag {
            "do-not-run" | "failed" => Expectation::new("", &[], ANY),
            tag => of_tag(tag)
                .with_context(|| format!("the extra tag `{tag}` is unknown; correct it"))?,
        };
        expectation.parts.push(Part {
            pattern: globset::escape(extra.group.as_deref().unwrap_or_default()),
            permitted: Some(of_part.permitted),
            replaces: true,
            required: of_part.required,
            message: of_part.parts.into_iter().find_map(|part| part.message),
            ..Part::default()
        });
    }
    Ok(())
}

/// Reads a source's `type`, such as `cpp.g++17` or `python.pypy3-64`.
fn overrides(kind: &str) -> ProgramOverrides {
    let standard = match kind {
        "cpp.g++" | "cpp.g++0x" | "cpp.ms" => Some("gnu++11".to_owned()),
        "cpp.ms2017" => Some("gnu++17".to_owned()),
        "c.gcc11" => Some("gnu11".to_owned()),
        // Older compilers know C++23 only as 2b.
        _ => regex!(r"^cpp\..*\+\+(11|14|17|20|23)")
            .captures(kind)
            .map(|found| format!("gnu++{}", found[1].replace("23", "2b"))),
    };
    let is_old_python = kind.starts_with("python.2") || kind.starts_with("python.pypy2");
    ProgramOverrides {
        c_flags: Vec::from_iter(standard.map(|standard| format!("-std={standard}"))),
        // Polygon gives Free Pascal that mode too.
        is_delphi: kind.starts_with("pas."),
        prefers_pypy: kind.contains("pypy"),
        obstacle: is_old_python.then_some("it is Python 2"),
        ..ProgramOverrides::default()
    }
}

fn of_tag(tag: &str) -> Option<Expectation> {
    let (required, also): (&[_], &[_]) = match tag {
        "main" | "accepted" => (&[], &[]),
        "wrong-answer" | "presentation-error" => (&[Wa], &[]),
        "time-limit-exceeded" => (&[Tle], &[]),
        "memory-limit-exceeded" => (&[Mle], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Tle, Mle], &[]),
        "time-limit-exceeded-or-accepted" => (&[], &[Tle]),
        "rejected" => (FAILURE, &[]),
        _ => return None,
    };
    let wrong_format = Part {
        message: Some(WRONG_FORMAT.to_owned()),
        ..Part::default()
    };
    Some(Expectation {
        parts: Vec::from_iter((tag == "presentation-error").then_some(wrong_format)),
        ..Expectation::new(tag, required, also)
    })
}
