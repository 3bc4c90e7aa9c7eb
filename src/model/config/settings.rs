//! A problem's settings, from flags, from `casecheck.toml` or from a package.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::choices::{Allowed, ProblemChoice, ProtocolName};
use super::language::LanguageTables;
use super::one_or_more;
use super::units::{Bound, FileName, Size, Time, Words};
use crate::base::files::paths;
use crate::base::limits::Limits;
use crate::base::text::shell;
use crate::model::compare::{Comparison, Mode, Tolerance};
use crate::model::scoring::Objective;

/// One layer of settings. An unset key is `None`, so that layers can be laid over each other.
/// `docs/settings.md` says what each key means.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    #[serde(deserialize_with = "one_or_more::deserialize")]
    pub solution: Option<Vec<PathBuf>>,
    #[serde(deserialize_with = "one_or_more::deserialize")]
    pub command: Option<Vec<String>>,
    #[serde(deserialize_with = "one_or_more::deserialize")]
    pub grader: Option<Vec<PathBuf>>,
    #[serde(skip)]
    pub flags: Vec<Words>,

    pub confine: Option<bool>,
    #[serde(deserialize_with = "one_or_more::deserialize")]
    pub read: Option<Vec<PathBuf>>,

    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub allowances: Option<bool>,

    pub raw_input: Option<bool>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,

    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<Bound>,
    pub abs_tolerance: Option<Bound>,
    pub rel_tolerance: Option<Bound>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub interactive: Option<bool>,
    pub protocol: Option<ProtocolName>,
    pub score: Option<Objective>,

    pub problem: Option<ProblemChoice>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    /// The words that followed the generator's path.
    #[serde(skip)]
    pub generator_arguments: Vec<String>,
    /// The same for the validator.
    #[serde(skip)]
    pub validator_arguments: Vec<String>,
    pub input_format: Option<String>,

    #[serde(deserialize_with = "one_or_more::deserialize")]
    pub allow: Option<Vec<Allowed>>,
    pub language: LanguageTables,
    /// A layer of its own, since a package's settings outrank it.
    pub defaults: Option<Box<Self>>,
}

impl Settings {
    /// Lists the files and the folders that are named as solutions.
    pub fn solutions(&self) -> &[PathBuf] {
        self.solution.as_deref().unwrap_or_default()
    }

    /// Whether a source is named as a solution, by itself or by its folder.
    pub fn names(&self, source: &Path) -> bool {
        self.solutions().iter().any(|own| source.starts_with(own))
    }

    pub fn names_solutions(&self) -> bool {
        self.solution.is_some() || self.command.is_some()
    }

    /// A nearer file that only sets limits or ways of comparing is meant for a part of the same problem.
    pub fn is_for_part(&self) -> bool {
        self.problem.is_none()
            && self.interactive.is_none()
            && !self.names_solutions()
            && self.helpers().next().is_none()
    }

    /// Returns these settings, with whatever they leave unset taken from `lower`.
    pub fn over(self, lower: Self) -> Self {
        let (solution, command) = match self.names_solutions() {
            true => (self.solution, self.command),
            false => (lower.solution, lower.command),
        };
        // Either bound lets a number pass, so one from below would loosen the one that is stated.
        let states_tolerance = self
            .tolerance
            .or(self.abs_tolerance)
            .or(self.rel_tolerance)
            .is_some();
        let (tolerance, abs_tolerance, rel_tolerance) = match states_tolerance {
            true => (self.tolerance, self.abs_tolerance, self.rel_tolerance),
            false => (lower.tolerance, lower.abs_tolerance, lower.rel_tolerance),
        };
        Self {
            solution,
            command,
            flags: [lower.flags, self.flags].concat(),
            confine: self.confine.or(lower.confine),
            read: [lower.read, self.read]
                .into_iter()
                .flatten()
                .reduce(|lower, own| [lower, own].concat()),
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            raw_input: self.raw_input.or(lower.raw_input),
            input_file: self.input_file.or(lower.input_file),
            output_file: self.output_file.or(lower.output_file),
            compare: self.compare.or(lower.compare),
            ignore_case: self.ignore_case.or(lower
                .ignore_case
                .filter(|_| self.compare != Some(Mode::Exact))),
            // `tolerance` is short for the other two.
            tolerance: None,
            abs_tolerance: abs_tolerance.or(tolerance),
            rel_tolerance: rel_tolerance.or(tolerance),
            problem: self.problem.or(lower.problem),
            reference: self.reference.or(lower.reference),
            validator_arguments: if self.validator.is_some() {
                self.validator_arguments
            } else {
                lower.validator_arguments
            },
            validator: self.validator.or(lower.validator),
            generator_arguments: if self.generator.is_some() {
                self.generator_arguments
            } else {
                lower.generator_arguments
            },
            generator: self.generator.or(lower.generator),
            input_format: self.input_format.or(lower.input_format),
            checker: self.checker.or(lower.checker),
            interactor: self.interactor.or(lower.interactor),
            interactive: self.interactive.or(lower.interactive),
            grader: self.grader.or(lower.grader),
            protocol: self.protocol.or(lower.protocol),
            score: self.score.or(lower.score),
            allow: self.allow.or(lower.allow),
            allowances: self.allowances.or(lower.allowances),
            language: self.language.over(lower.language),
            defaults: None,
        }
    }

    /// Does what `over` does, but leaves out the defaults that would conflict with these settings.
    pub fn over_defaults(self, mut defaults: Self) -> Self {
        if self.compare == Some(Mode::Exact) {
            defaults.forget_comparing();
        }
        if self.has_tolerance() {
            defaults.compare.take_if(|mode| *mode == Mode::Exact);
        }
        if self.interactor.is_some() {
            defaults.forget_files();
        }
        self.over(defaults)
    }

    /// Returns the keys that a nearer settings file inherits, if there are any: the limits and the languages.
    pub fn inheritable(&self) -> Option<Self> {
        let has_limit =
            self.time_limit.is_some() || self.memory_limit.or(self.output_limit).is_some();
        (has_limit || self.allowances.is_some() || !self.language.0.is_empty()).then(|| Self {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            allowances: self.allowances,
            language: self.language.clone(),
            ..Self::default()
        })
    }

    pub fn forget_comparing(&mut self) {
        self.compare = None;
        self.ignore_case = None;
        self.tolerance = None;
        self.abs_tolerance = None;
        self.rel_tolerance = None;
    }

    pub fn forget_files(&mut self) {
        self.input_file = None;
        self.output_file = None;
    }

    pub fn limits(&self) -> Limits {
        let usual = Limits::DEFAULT;
        Limits {
            time: self.time_limit.map_or(usual.time, |time| time.0),
            memory: self.memory_limit.map_or(usual.memory, |size| size.0),
            output: self.output_limit.map_or(usual.output, |size| size.0),
        }
    }

    pub fn has_tolerance(&self) -> bool {
        self.comparison(Comparison::default()).tolerance.is_set()
    }

    /// Lists the programs that describe the problem, each with its key.
    pub fn helpers(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let roles = [
            ("reference", &self.reference),
            ("validator", &self.validator),
            ("generator", &self.generator),
            ("checker", &self.checker),
            ("interactor", &self.interactor),
        ];
        let graders = self.grader.iter().flatten().map(|path| ("grader", path));
        roles
            .into_iter()
            .filter_map(|(key, path)| Some((key, path.as_ref()?)))
            .chain(graders)
    }

    /// Returns `lower`, with whatever these settings say about comparing in its place.
    pub fn comparison(&self, mut lower: Comparison) -> Comparison {
        // To compare exactly is to forgive nothing that a lower layer would.
        if self.compare == Some(Mode::Exact) {
            lower = Comparison::default();
        }
        let bound = |own: Option<Bound>| own.or(self.tolerance).map(|bound| bound.0);
        let own = Tolerance {
            absolute: bound(self.abs_tolerance),
            relative: bound(self.rel_tolerance),
        };
        Comparison {
            mode: self.compare.unwrap_or(lower.mode),
            ignore_case: self.ignore_case.unwrap_or(lower.ignore_case),
            tolerance: if own.is_set() { own } else { lower.tolerance },
            keeps_bom: lower.keeps_bom && self.compare.is_none(),
        }
    }

    /// Where no file has the name of the generator or the validator, all but its first word are arguments.
    fn split_arguments(&mut self, folder: &Path) {
        for (program, arguments) in [
            (&mut self.generator, &mut self.generator_arguments),
            (&mut self.validator, &mut self.validator_arguments),
        ] {
            let line = program
                .as_ref()
                .filter(|path| !paths::from_folder(folder, path).exists());
            let words = line.and_then(|line| shell::split(line.to_str()?).ok());
            if let Some([path, rest @ ..]) = words.as_deref().filter(|words| words.len() > 1) {
                (*program, *arguments) = (Some(path.into()), rest.to_vec());
            }
        }
    }

    /// Makes every path absolute, taking it as relative to `folder`.
    pub fn anchor(&mut self, folder: &Path) {
        self.split_arguments(folder);
        let roles = [
            &mut self.reference,
            &mut self.validator,
            &mut self.generator,
            &mut self.checker,
            &mut self.interactor,
        ];
        for path in roles
            .into_iter()
            .flatten()
            .chain(self.solution.iter_mut().flatten())
            .chain(self.grader.iter_mut().flatten())
            .chain(self.read.iter_mut().flatten())
        {
            *path = paths::from_folder(folder, path);
        }
    }
}
