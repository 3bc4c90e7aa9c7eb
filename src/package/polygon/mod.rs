//! Polygon packages.

mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use xml::{Asset, Judging, Manifest, Testset};

use super::description::{
    Absent, Conventions, MissingProgram, NewCases, Omissions, Package, Submission, Tests,
    child_towards,
};
use crate::config::{FileName, Language, ProtocolName, Settings, Size};
use crate::corpus::Case;
use crate::expectation::{Expectation, FAILURE};
use crate::files::{paths, read};
use crate::note::Feature;
use crate::verdict::Verdict::{Mle, Re, Tle, Wa};

const MOST_TESTS: u64 = 100_000;

/// Other tools have a `problem.xml` too. One that is damaged may be Polygon's, so it counts.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join("problem.xml");
    let is_foreign = || read::text(&manifest).is_ok_and(|text| xml::is_foreign(&text));
    (manifest.symlink_metadata().is_ok() && !is_foreign()).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let Manifest {
        judging,
        checker,
        interactor,
        validators,
        solutions,
        is_tagged_run_twice,
        has_extra_tags,
        has_graders,
    } = xml::parse(&read::text(path)?)?;
    if judging
        .run_count
        .as_ref()
        .map_or(is_tagged_run_twice, |count| count != "1")
    {
        bail!(
            "multi-pass (run-twice) problems are not supported, so nothing is judged; \
             use the judge's own tools"
        );
    }
    let mut omissions = Omissions::default();
    let testset = main_testset(root, &judging, &mut omissions)?;
    if has_extra_tags {
        omissions.ignore(root, "<extra-tags> of a solution");
    }
    if has_graders {
        omissions.ignore(
            root,
            "a grader, which is a resource that is built with solutions,",
        );
    }

    let mut missing = Vec::new();
    let mut find = |key, asset: &Option<Asset>| match program(root, asset.as_ref()?) {
        Ok(path) => Some(path),
        Err(reason) => {
            missing.push(MissingProgram { key, reason });
            None
        }
    };
    let settings = Settings {
        checker: find("checker", &checker),
        interactor: find("interactor", &interactor),
        ..settings(root, &judging, testset)?
    };
    Ok(Package {
        manifest: path.to_owned(),
        settings,
        tests: tests(root, path, testset)?,
        missing,
        validators: validators
            .iter()
            .filter_map(|asset| source(root, asset))
            .collect(),
        submissions: submissions(root, &solutions, &mut omissions)?,
        derivation: None,
        unknown_keys: Vec::new(),
        omissions,
    })
}

fn main_testset<'a>(
    root: &Path,
    judging: &'a Judging,
    omissions: &mut Omissions,
) -> Result<&'a Testset> {
    let mut main = None;
    for testset in &judging.testsets {
        match testset.name.as_deref() {
            None | Some("tests") => main = main.or(Some(testset)),
            Some(name) => omissions.lack(root, Feature::Testset(name.to_owned())),
        }
        if testset.tests.iter().any(|test| test.has_points) {
            omissions.lack(root, Feature::Scores);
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
        input_file: file_name("input-file", &judging.input_file, "stdin")?,
        output_file: file_name("output-file", &judging.output_file, "stdout")?,
        time_limit: time
            .transpose()
            .map_err(|remedy| anyhow!("<time-limit>: {remedy}"))?,
        memory_limit: testset.memory_limit.map(|bytes| Size(bytes.min(1 << 40))),
        protocol: Some(ProtocolName::Testlib),
        language: BTreeMap::from([("cpp".to_owned(), cpp)]).into(),
        ..Settings::default()
    })
}

/// Gives nothing where the standard stream is meant.
fn file_name(key: &str, name: &str, stream: &str) -> Result<Option<FileName>> {
    if name.is_empty() || name == stream {
        return Ok(None);
    }
    name.parse()
        .map(Some)
        .map_err(|remedy| anyhow!("{key} is `{name}`; {remedy}"))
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
        let Some(expectation) = of_tag(tag) else {
            omissions.skip(&path, format!("its tag `{tag}` demands no verdict"));
            continue;
        };
        let earlier = submissions.iter().find(|known| known.path == path);
        match earlier.map(|known| &known.expectation) {
            None => submissions.push(Submission {
                path,
                expectation,
                sets_time_limit: false,
            }),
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
    Ok(submissions)
}

struct TestFolder(PathBuf);

impl Conventions for TestFolder {
    fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.0)
    }

    fn leaves_out(&self, input: &Path) -> Option<PathBuf> {
        child_towards(self.0.parent()?, input)
    }
}

fn tests(root: &Path, manifest: &Path, testset: &Testset) -> Result<Tests> {
    let count = testset
        .test_count
        .filter(|count| *count <= MOST_TESTS)
        .context("<test-count> is missing, or over 100,000")?;
    let mut listed = Vec::new();
    let mut absent = Vec::new();
    // Tests beyond the count are judged too, rather than left out unseen.
    for (index, test) in (1..=MOST_TESTS).enumerate() {
        let input = numbered(root, &testset.input_path_pattern, test)?;
        if input.is_file() {
            let answer = numbered(root, &testset.answer_path_pattern, test)?;
            let group = testset
                .tests
                .get(index)
                .and_then(|test| test.group.as_deref());
            listed.push(Case::listed(&input, &answer, group));
        } else if test <= count {
            absent.push(input);
        } else {
            break;
        }
    }
    let usual = root.join("tests");
    Ok(Tests {
        folder: folder_of_inputs(root, &testset.input_path_pattern),
        new_cases: NewCases {
            folder: usual.clone(),
            answer_extension: "out",
        },
        conventions: Box::new(TestFolder(usual)),
        listed,
        absent: Absent {
            inputs: absent,
            listed_in: manifest.to_owned(),
            remedy: "get the full package, or correct <test-count>",
        },
    })
}

/// Gives the last folder of a pattern that comes before its number.
fn folder_of_inputs(root: &Path, pattern: &str) -> PathBuf {
    let before_number = pattern.split('%').next().unwrap_or_default();
    let (folder, _) = before_number.rsplit_once('/').unwrap_or_default();
    paths::absolute(&root.join(folder))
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
