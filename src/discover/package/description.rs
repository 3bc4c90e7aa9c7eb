//! What a package says, whatever its format.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow};

use crate::base::files::paths;
use crate::exec::toolchain::{self, PackageBuildRules, ProgramOverrides};
use crate::model::config::{FileName, Settings};
use crate::model::corpus::SeededGeneration;
use crate::model::corpus::{Case, CaseRules};
use crate::model::expectation::Expectation;
use crate::model::note::Note;
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::Scheme;
use crate::problem::{Derivation, NewCases, PackageJudging, Probe, UnknownKey};

pub struct Package {
    pub manifest: PathBuf,
    /// The package's settings, which the user's override.
    pub settings: Settings,
    pub tests: Tests,
    /// It declares these programs and does not hold them.
    pub missing: Vec<MissingProgram>,
    /// Why no solution can be judged on it. It can still be validated.
    pub refusal: Option<Omission>,
    pub judging: PackageJudging,
    pub package_rules: PackageBuildRules,
    pub validators: Vec<PathBuf>,
    pub answer_validators: Vec<PathBuf>,
    pub seeded_generators: BTreeSet<SeededGeneration>,
    pub probes: Vec<Probe>,
    pub submissions: Vec<Submission>,
    /// If it states no time limit, this is how one follows from the accepted submissions.
    pub derivation: Option<Derivation>,
    /// The codes of the languages that a solution may be in. With none, any will do.
    pub languages: Vec<String>,
    /// The most KiB that a source may have.
    pub code_limit: Option<u64>,
    pub omissions: Omissions,
    pub notes: Vec<Note>,
    pub unknown_keys: Vec<UnknownKey>,
}

impl Package {
    /// Returns the omission for a source that the judge would not accept for submission.
    pub fn forbids(&self, source: &Path) -> Option<Omission> {
        let facts = source.metadata().ok().filter(|facts| facts.is_file());
        let kib = facts.map_or(0, |facts| facts.len().div_ceil(1024));
        let Some(limit) = self.code_limit.filter(|&limit| kib > limit) else {
            return self.forbidden_language(source);
        };
        let fault = format!("is longer than the {limit} KiB of the package's `limits.code`");
        Some(Omission::new(
            Reason::Unsupported,
            source,
            fault,
            "shorten it",
        ))
    }

    fn forbidden_language(&self, source: &Path) -> Option<Omission> {
        let codes = &self.languages;
        let name = toolchain::builtin_name(source).filter(|_| !codes.is_empty())?;
        let fault = format!("is in {name}, which the package's `languages` does not list");
        (!codes.iter().any(|code| is_code_of(code, name)))
            .then(|| Omission::new(Reason::Unsupported, source, fault, "use one that it lists"))
    }

    pub(super) fn new(manifest: &Path, tests: Tests) -> Self {
        Self {
            manifest: manifest.to_owned(),
            settings: Settings::default(),
            tests,
            missing: Vec::new(),
            refusal: None,
            judging: PackageJudging::default(),
            package_rules: PackageBuildRules::default(),
            validators: Vec::new(),
            answer_validators: Vec::new(),
            seeded_generators: BTreeSet::new(),
            probes: Vec::new(),
            submissions: Vec::new(),
            derivation: None,
            languages: Vec::new(),
            code_limit: None,
            omissions: Omissions::default(),
            notes: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }

    pub fn root(&self) -> &Path {
        self.manifest.parent().unwrap_or(&self.manifest)
    }

    pub(super) fn overrides_of(&mut self, program: &Path) -> &mut ProgramOverrides {
        self.package_rules
            .overrides
            .entry(program.to_owned())
            .or_default()
    }
}

/// Whether a package's code for a language, such as `python3`, stands for this built-in one.
pub fn is_code_of(code: &str, language: &str) -> bool {
    code == language || (["cpp", "python"].contains(&language) && code.starts_with(language))
}

/// Says that no solution can be judged on the package of this manifest.
pub fn refusal(manifest: &Path, kind: &str, remedy: &str) -> Omission {
    let fault = format!("describes {kind}, which is not supported, so it is not judged");
    Omission::new(Reason::Unsupported, manifest, fault, remedy).concerning(Concern::Verdicts)
}

pub struct Tests {
    /// A run that reaches this folder has all the cases.
    pub folder: PathBuf,
    pub new_cases: NewCases,
    /// The manifest lists these, so no layout need find them.
    pub listed: Vec<Case>,
    pub absent: Absent,
    /// Why the tests in this folder, which are the ones that count, are not there.
    pub empty: Option<(PathBuf, Omission)>,
    pub conventions: Box<dyn Conventions>,
}

/// Inputs that a package lists, and that are not there.
pub struct Absent {
    pub inputs: Vec<PathBuf>,
    pub listed_in: PathBuf,
    pub remedy: &'static str,
}

/// What a format says about the files that a walk finds in a package.
pub trait Conventions: Send + Sync {
    /// Whether a file belongs to a case that is to be judged.
    fn holds(&self, file: &Path) -> bool;

    /// Returns why a case that it does not hold is left out, unless that is put to another use.
    fn leaves_out(&self, input: &Path) -> Option<Omission>;

    fn rules(&mut self, input: &Path) -> Result<CaseRules>;

    /// `cases` are all that it has.
    fn scheme(&mut self, cases: &[Case]) -> Result<Option<Scheme>>;
}

/// Says that the cases in `place` are not among those of the package.
pub fn outside_tests(place: &Path) -> Omission {
    let fault = "is no part of the package's tests, so it is not judged or checked";
    // BAPCtools once kept invalid inputs there.
    let remedy = match place.ends_with("data/bad") {
        true => "name it invalid_input if its inputs are meant to be invalid",
        false => "move it among them",
    };
    Omission::new(Reason::OutsideTests, place, fault, remedy)
}

/// Reads the value of a limit, if there is one.
pub fn parsed<T: FromStr<Err = &'static str>>(key: &str, text: Option<&str>) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|remedy| anyhow!("{key} is `{text}`; {remedy}"))
    };
    text.map(parse).transpose()
}

/// Returns `None` where a standard stream is meant.
pub fn file_name(key: &str, name: &str) -> Result<Option<FileName>> {
    parsed(
        key,
        Some(name).filter(|name| !["", "stdin", "stdout"].contains(name)),
    )
}

/// Returns the child of `folder` that `path` lies in or is, if `path` is below `folder`.
pub fn child_towards(folder: &Path, path: &Path) -> Option<PathBuf> {
    Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?))
}

pub struct MissingProgram {
    /// The setting with this key can stand in for it.
    pub key: &'static str,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub path: PathBuf,
    pub expectation: Expectation,
    pub sets_time_limit: bool,
}

impl Submission {
    pub(super) fn new(path: PathBuf, expectation: Expectation) -> Self {
        Self {
            path,
            expectation,
            sets_time_limit: false,
        }
    }
}

/// What a package offers or asks for that is not used.
#[derive(Default)]
pub struct Omissions(pub Vec<Omission>);

impl Omissions {
    pub(super) fn add(&mut self, concern: Concern, omission: Omission) {
        self.0.push(omission.concerning(concern));
    }

    /// Says that `file` has `what`, which could change a result and has no effect here.
    pub(super) fn unsupported(&mut self, concern: Concern, file: &Path, what: &str) {
        let fault = format!("has {what}, which is not supported");
        let remedy = "check that with the format's own tools";
        self.add(
            concern,
            Omission::new(Reason::Unsupported, file, fault, remedy),
        );
    }

    pub(super) fn group_without_tests(&mut self, manifest: &Path, group: &str) {
        let fault = format!("is of a package whose group `{group}` has points and no test");
        let omission = Omission::new(Reason::NoData, manifest, fault, "add its tests, remove it");
        self.add(Concern::Everything, omission);
    }

    pub(super) fn no_expectation(&mut self, submission: &Path, cause: &str, remedy: &str) {
        let fault = format!("is not judged, since {cause}");
        let omission = Omission::new(Reason::NoExpectation, submission, fault, remedy);
        self.add(Concern::Solutions, omission);
    }
}

/// Whether a file describes valid inputs for checktestdata or VIVA.
pub fn is_grammar(file: &Path) -> bool {
    ["ctd", "viva"].contains(&&*paths::extension(file))
}
