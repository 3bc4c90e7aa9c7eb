//! Decides who fills each of a problem's roles, and which solutions are run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::layers::{Layers, SnakesPart};
use super::problem::{Provider, Roles, Solution, Solver};
use super::request::Purpose;
use super::{assumption, describing, solutions, unused};
use crate::corpus::Case;
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::roles::Reference;
use crate::snake::{Snake, SureGames};
use crate::text::shell;
use crate::toolchain::Toolchain;

pub struct Casting<'a> {
    pub layers: &'a Layers<'a>,
    pub toolchain: &'a Toolchain,
    pub cases: &'a [Case],
    /// These are known to hold no files but cases.
    pub full_folders: &'a [PathBuf],
    pub purpose: Purpose,
    pub notes: &'a Notes,
}

#[derive(Default)]
pub struct Cast {
    pub roles: Roles,
    pub solutions: Vec<Solution>,
}

impl Casting<'_> {
    pub fn cast(&self) -> Result<Cast> {
        // `validate` tries only the solutions on the command line, which it takes for wrong ones.
        let wants_named = self.purpose != Purpose::Validate || self.layers.flags.names_solutions();
        let named = if wants_named {
            solutions::named(self.layers, self.toolchain, self.notes)?
        } else {
            Vec::new()
        };
        let roles = self.roles(&named)?;
        let solutions = match self.purpose {
            Purpose::Judge | Purpose::Bless if named.is_empty() => self.unnamed_solutions()?,
            Purpose::Validate => {
                self.check_assumption(
                    "nothing describes their problem; give --input-format, --reference or --validator, or --problem none",
                )?;
                named
            }
            _ => named,
        };
        if let (Purpose::Stress, Some(Solver::File(reference))) =
            (self.purpose, roles.references.first())
            && solutions
                .iter()
                .any(|solution| solution.solver.is(reference))
        {
            self.notes.add(Note::OwnReference(paths::name(reference)));
        }
        Ok(Cast { roles, solutions })
    }

    fn roles(&self, named: &[Solution]) -> Result<Roles> {
        let package = self
            .layers
            .package
            .as_ref()
            .filter(|_| self.purpose.checks_inputs());
        let (of_inputs, of_answers) = package
            .map(|package| (&package.validators[..], &package.answer_validators[..]))
            .unwrap_or_default();
        // A validator that the user names replaces all those of a package.
        let validators = match &self.layers.merged.validator {
            Some(path) => vec![path.clone()],
            None => self.runnable(of_inputs),
        };
        let answer_validators = if self.purpose == Purpose::Validate {
            self.runnable(of_answers)
        } else {
            Vec::new()
        };
        let omissions = package
            .map(|package| &package.omissions.of_validators[..])
            .unwrap_or_default();
        self.notes.add_all(omissions);
        let mut roles = Roles {
            references: self.references(named),
            lacks_validators: !omissions.is_empty()
                || validators != of_inputs
                || answer_validators != of_answers,
            validators: validators.into_iter().map(Provider::Program).collect(),
            answer_validators,
            generator: self.layers.merged.generator.clone().map(Provider::Program),
            ..Roles::default()
        };
        if self.purpose == Purpose::Bless {
            roles.stand_in = self.stand_in(&roles.references, named)?;
        }
        if self.purpose.checks_inputs() {
            describing::fill_roles(&mut roles, self.layers, self.cases, self.purpose)?;
        } else {
            describing::fill_roles_of_run(&mut roles, self.layers);
        }
        if self.layers.snakes_part() != SnakesPart::Aside {
            if roles.validators.is_empty() {
                roles.validators.push(Provider::Builtin(Arc::new(Snake)));
            }
            roles
                .generator
                .get_or_insert_with(|| Provider::Builtin(Arc::new(Snake)));
            roles.shrinker.get_or_insert_with(|| Arc::new(Snake));
            roles.formatter = Some(Arc::new(Snake));
            roles.surveyor = Some(Arc::new(Snake));
            roles.mistakes = Some(Arc::new(Snake));
        }
        Ok(roles)
    }

    fn references(&self, named: &[Solution]) -> Vec<Solver> {
        if let Some(path) = &self.layers.merged.reference {
            return vec![Solver::File(path.clone())];
        }
        let mut references = Vec::new();
        if self.layers.snakes_part() != SnakesPart::Aside {
            references.push(Solver::Builtin(self.snake_as_reference(named)));
        }
        // The other commands leave it to a run of the submissions to check a package's answers.
        if matches!(self.purpose, Purpose::Bless | Purpose::Stress) {
            references.extend(
                self.accepted_submission(named)
                    .map(|path| Solver::File(path.to_owned())),
            );
        }
        references
    }

    /// Snake must not write its answers into the cases of another problem.
    fn snake_as_reference(&self, named: &[Solution]) -> Arc<dyn Reference> {
        let is_at_risk =
            self.purpose == Purpose::Bless && self.layers.snakes_part() == SnakesPart::Assumed;
        let is_in_doubt = || {
            assumption::first_refusal(self.cases).is_some()
                || (!named.is_empty() && !assumption::has_sure_game(self.cases))
        };
        if is_at_risk && is_in_doubt() {
            Arc::new(SureGames)
        } else {
            Arc::new(Snake)
        }
    }

    /// Finds the solution whose answers `--bless` may write, and fails if nobody's can be written.
    fn stand_in(&self, references: &[Solver], named: &[Solution]) -> Result<Option<Solver>> {
        if self.layers.merged.interactor.is_some() {
            bail!(
                "--bless cannot work with an interactor, since a conversation is no answer; \
                 drop one of them"
            );
        }
        let has_program = references
            .iter()
            .any(|solver| matches!(solver, Solver::File(_)));
        let remedy = "name exactly one solution, or a --reference";
        match (self.layers.snakes_part(), named) {
            _ if has_program => Ok(None),
            (SnakesPart::Chosen, _) => Ok(None),
            (_, [only])
                if only
                    .expectation
                    .as_ref()
                    .is_some_and(|expected| !expected.must_pass()) =>
            {
                bail!(
                    "--bless will not write the answers of {}, which is meant to fail; name a --reference",
                    only.name
                )
            }
            (_, [only]) => Ok(Some(only.solver.clone())),
            (SnakesPart::Assumed, _) => self
                .check_assumption(&format!(
                    "--bless needs to know whose answers to write; {remedy}"
                ))
                .map(|()| None),
            (SnakesPart::Aside, _) => {
                bail!("--bless needs to know whose answers to write; {remedy}")
            }
        }
    }

    /// Finds the package's first submission that must pass and that can be built here. `stress`
    /// would learn nothing from comparing a solution with itself, so it takes another if it can.
    fn accepted_submission(&self, named: &[Solution]) -> Option<&Path> {
        let submissions = self.layers.submissions().iter();
        let accepted = submissions.filter(|submission| submission.expectation.must_pass());
        let mut usable = accepted
            .map(|submission| submission.path.as_path())
            .filter(|path| self.toolchain.obstacle(path).is_none());
        let is_tested = |path: &Path| {
            self.purpose == Purpose::Stress && named.iter().any(|solution| solution.solver.is(path))
        };
        let other = usable.clone().find(|path| !is_tested(path));
        let chosen = other.or_else(|| usable.next())?;
        self.notes.add(Note::ImplicitReference(paths::name(chosen)));
        Some(chosen)
    }

    fn runnable(&self, of_package: &[PathBuf]) -> Vec<PathBuf> {
        let mut validators = Vec::new();
        for path in of_package {
            // One that is missing is kept, so that building it fails.
            match self.toolchain.obstacle(path).filter(|_| path.exists()) {
                Some(reason) => self.notes.add(Note::SkippedValidator {
                    name: paths::name(path),
                    reason,
                }),
                None => validators.push(path.clone()),
            }
        }
        validators
    }

    /// Where none is named, a run judges a package's submissions, the built-in solver or the
    /// reference.
    fn unnamed_solutions(&self) -> Result<Vec<Solution>> {
        let Layers { name, merged, .. } = self.layers;
        if merged.names_solutions() {
            bail!("the settings of {name} list no solution; name one, or remove the empty list");
        }
        let submissions = solutions::submissions(self.layers, self.toolchain, self.notes);
        if !submissions.is_empty() {
            return Ok(submissions);
        }
        let solver = match (self.layers.snakes_part(), &merged.reference) {
            (SnakesPart::Aside, Some(reference)) => {
                self.notes.add(Note::ReferenceJudged(name.clone()));
                Solver::File(reference.clone())
            }
            (SnakesPart::Aside, None) => {
                bail!("{name} has no solution to judge; name a source, or use -s or -c")
            }
            _ if !self.layers.submissions().is_empty() => {
                bail!(
                    "none of the submissions of {name} can be built here; install their language, \
                       or name a solution"
                )
            }
            _ => {
                self.check_assumption(&format!(
                    "no solution is named for them; name a source, as in \
                     `casecheck {} main.cpp`, or use -s or -c",
                    shell::quote(name)
                ))?;
                Solver::Builtin(Arc::new(Snake))
            }
        };
        unused::note_sources(self.layers, self.cases, self.full_folders, self.notes);
        Ok(vec![Solution::new(solver, None)])
    }

    /// Fails if Snake was only assumed, and the cases are not its games. `lack` says what they need.
    fn check_assumption(&self, lack: &str) -> Result<()> {
        if self.layers.snakes_part() != SnakesPart::Assumed {
            return Ok(());
        }
        assumption::check(self.cases, || {
            format!("{} holds cases, but {lack}", self.layers.name)
        })
    }
}
