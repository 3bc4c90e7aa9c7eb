//! One problem, with everything about it decided. It is the same for every command.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::package::{Derivation, NewCases, PackageJudging, Probe, UnknownKey};
use super::roles::{
    Description, FeatureExtractor, Formatter, Generator, Mistakes, Shrinker, Validator,
};
use super::solution::{Origin, Solution, Solver};
use crate::base::content::Form;
use crate::base::limits::Limits;
use crate::exec::toolchain::{Profile, Program, Toolchain};
use crate::model::config::{Allowed, ProtocolName, Provenance};
use crate::model::corpus::{Case, CaseRules, SeededGeneration};
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::{Objective, Scheme};

pub struct Problem {
    pub name: Arc<str>,
    pub folder: PathBuf,
    pub kind: ProblemKind,
    /// Its folder, if it is a package.
    pub package_root: Option<PathBuf>,
    /// Which files were used, and which programs they name.
    pub provenance: Vec<Provenance>,

    /// In natural order, but for those that are added later.
    pub cases: Vec<Case>,
    /// The indices of the cases that are pointed at and pass the filter.
    pub selected: Vec<usize>,
    /// The name of the part of it that the user pointed at.
    pub scope: String,
    pub new_cases: NewCases,
    pub rules: Rules,
    /// How the results are put together, in a package.
    pub scheme: Option<Scheme>,
    /// Where this is set, outputs are better or worse, and the checker gives each a score.
    pub objective: Option<Objective>,

    pub limits: Limits,
    /// If this is set, the time limit is only a default, and the real one is to be derived.
    pub derivation: Option<Derivation>,
    /// The submissions that it is derived from.
    pub timed: Vec<Solution>,
    pub allowances: Allowances,
    pub streams: Streams,

    pub judging: PackageJudging,
    pub checker: Option<PathBuf>,
    /// A file that is named like a checker, and that no setting names.
    pub unnamed_checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// Without one, testlib's is assumed.
    pub protocol: Option<ProtocolName>,
    pub roles: Roles,
    pub generator_arguments: Vec<String>,
    pub validator_arguments: Vec<String>,
    pub solutions: Vec<Solution>,
    /// All the submissions of a package, judged or not.
    pub submissions: Vec<PathBuf>,
    /// Those of them that must pass.
    pub accepted: Vec<PathBuf>,
    /// All the programs that the settings name beside the solutions.
    pub helpers: Vec<PathBuf>,
    pub toolchain: Toolchain,
    pub profile: Profile,
    /// For `validate`, these are the package's tests of its own validators and checker.
    pub probes: Vec<Probe>,
    pub unknown_keys: Vec<UnknownKey>,
    /// Why no solution can be judged on it. This is among the omissions too.
    pub refusal: Option<Omission>,
    pub omissions: Vec<Omission>,
    /// Faults that still let the rest of it run.
    pub errors: Vec<String>,
    pub allowed: Vec<Allowed>,
}

pub enum ProblemKind {
    Snake,
    /// Nothing describes the problem, and its cases may be games.
    AssumedSnake,
    /// Nothing describes the problem, and its cases are no games. The text may show one that was meant to be.
    Unknown(String),
    Other,
}

impl ProblemKind {
    pub fn is_snake(&self) -> bool {
        matches!(self, Self::Snake | Self::AssumedSnake)
    }

    /// Returns a line for the end of a message, or nothing.
    pub fn fault_as_game(&self) -> &str {
        match self {
            Self::Unknown(fault) => fault,
            _ => "",
        }
    }
}

impl Problem {
    pub fn selected_cases(&self) -> impl Iterator<Item = &Case> {
        self.selected.iter().map(|&index| &self.cases[index])
    }

    /// Adds a selected case that is judged like the one at `index`, and counts towards no score.
    pub fn add_beside(&mut self, index: usize, case: Case) {
        let like = &self.cases[index];
        let rules = self.rules.of(like).clone();
        self.rules.by_case.insert(case.id.clone(), rules);
        let solutions = self.solutions.iter_mut().chain(&mut self.timed);
        let expectations = solutions.flat_map(|solution| &mut solution.expectation);
        for part in expectations.flat_map(|expectation| &mut expectation.parts) {
            if part.cases.contains(&like.id) {
                part.cases.insert(case.id.clone());
            }
        }
        self.selected.push(self.cases.len());
        self.cases.push(case);
    }

    /// Finds the cases and the groups that each rule is about. A rule that is about none checks nothing.
    pub fn place_expectations(&mut self) -> Result<()> {
        let groups = self
            .scheme
            .iter()
            .flat_map(|scheme| scheme.root.with_subgroups())
            .skip(1);
        let groups = Vec::from_iter(groups.map(|group| &group.name));
        let labels = self
            .cases
            .iter()
            .map(|case| (&case.id, &*self.rules.of(case).label));
        for expectation in self
            .timed
            .iter_mut()
            .flat_map(|solution| &mut solution.expectation)
        {
            expectation.place(labels.clone(), &groups)?;
        }
        for expectation in self
            .solutions
            .iter_mut()
            .flat_map(|solution| &mut solution.expectation)
        {
            for pattern in expectation.place(labels.clone(), &groups)? {
                let fault = format!("has a rule for `{pattern}`, which matches no case or group");
                let omission = Omission::new(
                    Reason::SelectsNothing,
                    &self.folder,
                    fault,
                    "correct the pattern",
                );
                self.omissions.push(omission.concerning(Concern::Solutions));
            }
        }
        Ok(())
    }

    /// Lists the folders of the selected cases.
    pub fn case_folders(&self) -> BTreeSet<&Path> {
        let together = self
            .selected
            .chunk_by(|&left, &right| self.cases[left].was_found_with(&self.cases[right]));
        together
            .map(|indices| self.cases[indices[0]].input.folder())
            .collect()
    }

    /// Lists the files of its solutions and of the programs that help to judge them.
    pub fn programs(&self) -> Vec<PathBuf> {
        let solutions = self
            .solutions
            .iter()
            .chain(&self.timed)
            .flat_map(|solution| solution.solver.files());
        solutions.chain(self.helpers.iter().cloned()).collect()
    }

    /// Whether its reference is judged, for want of a solution.
    pub fn judges_reference(&self) -> bool {
        let is_reference = |own: &Solution| matches!(own.solver, Solver::File(_));
        matches!(&self.solutions[..], [only] if only.origin == Origin::StandIn && is_reference(only))
    }

    /// Lists the solutions that the command line names.
    pub fn solutions_from_flags(&self) -> impl Iterator<Item = &Solution> {
        self.solutions
            .iter()
            .filter(|solution| matches!(solution.origin, Origin::Flags(_)))
    }

    /// Finds the package's first submission that must pass and can be built here. It is one of `others`
    /// only if there is no other.
    pub fn accepted_submission(&self, others: &[Solution]) -> Option<&PathBuf> {
        let usable = self
            .accepted
            .iter()
            .filter(|path| self.toolchain.obstacle(path).is_none());
        usable.min_by_key(|path| others.iter().any(|other| other.solver.is(path)))
    }

    /// Names the first case whose rules may refuse an output that those of a generated input accept.
    pub fn stricter_case(&self) -> Option<Omission> {
        let general = &self.rules.general;
        let is_stricter = |own: &CaseRules| match self.has_one_answer() {
            true => !own.comparison.is_as_lenient_as(&general.comparison),
            false => own.checker_arguments != general.checker_arguments,
        };
        let mut cases = self.cases.iter();
        let case = cases.find(|case| is_stricter(self.rules.of(case)))?;
        Some(Omission::new(
            Reason::UnusedSettings,
            &case.input.path(),
            "has arguments for its output validator that generated inputs do not get",
            "give them to all of data/secret",
        ))
    }

    pub fn needs_answers(&self) -> bool {
        self.interactor.is_none() && self.objective.is_none()
    }

    /// Whether an output is right exactly if it matches the answer.
    pub fn has_one_answer(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }
}

pub struct Rules {
    /// A package may give each case rules of its own.
    pub by_case: HashMap<Arc<str>, CaseRules>,
    /// The rules of every other case, and of generated inputs.
    pub general: CaseRules,
}

impl Rules {
    pub fn of(&self, case: &Case) -> &CaseRules {
        self.by_case.get(&case.id).unwrap_or(&self.general)
    }
}

/// When a program gets more than the problem's limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowances {
    pub for_slow_languages: bool,
    /// A limit that a flag gave is never extended.
    pub is_time_exact: bool,
    pub is_memory_exact: bool,
}

impl Allowances {
    pub fn apply(self, mut limits: Limits, program: &Program) -> Limits {
        let is_allowed = self.for_slow_languages || program.is_sanitized;
        if is_allowed && !self.is_time_exact {
            limits.time = program.allowance.extend_time(limits.time);
        }
        if is_allowed && !self.is_memory_exact {
            limits.memory = program.allowance.extend_memory(limits.memory);
        }
        limits
    }
}

/// How a solution gets its input and gives its output.
#[derive(Clone, Debug, PartialEq)]
pub struct Streams {
    pub form: Form,
    pub input_file: Option<String>,
    /// Whether standard input is empty where there is an input file.
    pub gives_input_once: bool,
    pub output_file: Option<String>,
    /// Whether standard error counts towards the output limit.
    pub limits_errors: bool,
}

impl Streams {
    pub fn uses_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }
}

/// Who fills each role.
#[derive(Default)]
pub struct Roles {
    pub reference: Option<Solver>,
    pub validators: Vec<Provider<dyn Validator>>,
    pub answer_validators: Vec<PathBuf>,
    /// Whether some of the package's validators cannot be run.
    pub lacks_validators: bool,
    pub generator: Option<Provider<dyn Generator>>,
    /// A package's own ways to make a test from a new seed.
    pub seeded_generators: Vec<SeededGeneration>,
    pub description: Option<Arc<dyn Description>>,
    /// The bounds of the statement, where code and no description fills the other roles.
    pub bounds: Option<&'static str>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub formatter: Option<Arc<dyn Formatter>>,
    pub extractor: Option<Arc<dyn FeatureExtractor>>,
    pub mistakes: Option<Arc<dyn Mistakes>>,
}

impl Roles {
    pub fn has_validator_program(&self) -> bool {
        self.validators
            .iter()
            .any(|provider| matches!(provider, Provider::Program(_)))
    }
}

pub enum Provider<Role: ?Sized> {
    Builtin(Arc<Role>),
    /// A program that is not built yet.
    Program(PathBuf),
}
