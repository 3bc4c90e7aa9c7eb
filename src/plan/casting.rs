//! Decides who fills each of a problem's roles, and which solutions are run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::layers::Layers;
use super::problem::{Provider, Roles, Solution, Solver};
use super::request::Purpose;
use super::solutions;
use crate::config::ProblemChoice;
use crate::corpus::Case;
use crate::edits::TextShrinker;
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::snake::{self, Snake};
use crate::toolchain::Toolchain;

pub struct Casting<'a> {
    pub layers: &'a Layers<'a>,
    pub toolchain: &'a Toolchain,
    pub cases: &'a [Case],
    pub purpose: Purpose,
    pub notes: &'a Notes,
}

#[derive(Default)]
pub struct Cast {
    pub roles: Roles,
    pub solutions: Vec<Solution>,
}

/// Whether Snake fills the roles that are left open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SnakesPart {
    Chosen,
    /// Nothing describes another problem, so the cases are taken for games.
    Assumed,
    Aside,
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
                    "describe the problem with --reference and --validator, or give --problem none",
                )?;
                named
            }
            _ => named,
        };
        Ok(Cast { roles, solutions })
    }

    fn snakes_part(&self) -> SnakesPart {
        let settings = &self.layers.merged;
        let is_described = self.layers.package.is_some() || settings.helpers().next().is_some();
        match settings.problem {
            Some(ProblemChoice::Builtin) => SnakesPart::Chosen,
            None if !is_described => SnakesPart::Assumed,
            _ => SnakesPart::Aside,
        }
    }

    fn roles(&self, named: &[Solution]) -> Result<Roles> {
        let mut roles = Roles {
            references: self.references(),
            validators: self
                .validators()
                .into_iter()
                .map(Provider::Program)
                .collect(),
            generator: self.layers.merged.generator.clone().map(Provider::Program),
            ..Roles::default()
        };
        if self.purpose == Purpose::Bless {
            roles.stand_in = self.stand_in(&roles.references, named)?;
        }
        if self.snakes_part() != SnakesPart::Aside {
            if roles.validators.is_empty() {
                roles.validators.push(Provider::Builtin(Arc::new(Snake)));
            }
            roles
                .generator
                .get_or_insert_with(|| Provider::Builtin(Arc::new(Snake)));
            roles.shrinker = Some(Arc::new(Snake));
            roles.formatter = Some(Arc::new(Snake));
            roles.mistakes = Some(Arc::new(Snake));
        } else if !roles.validators.is_empty() {
            // Most of its steps are guesses, so it is no use without a validator.
            roles.shrinker = Some(Arc::new(TextShrinker));
        }
        Ok(roles)
    }

    fn references(&self) -> Vec<Solver> {
        if let Some(path) = &self.layers.merged.reference {
            return vec![Solver::File(path.clone())];
        }
        let mut references = Vec::new();
        if self.snakes_part() != SnakesPart::Aside {
            references.push(Solver::Builtin(Arc::new(Snake)));
        }
        // The other commands leave it to a run of the submissions to check a package's answers.
        if matches!(self.purpose, Purpose::Bless | Purpose::Stress) {
            references.extend(
                self.accepted_submission()
                    .map(|path| Solver::File(path.to_owned())),
            );
        }
        references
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
        match (self.snakes_part(), named) {
            _ if has_program => Ok(None),
            (SnakesPart::Chosen, _) => Ok(None),
            (_, [only]) => Ok(Some(only.solver.clone())),
            (SnakesPart::Assumed, _) => self
                .check_assumption(&format!("for --bless, {remedy}"))
                .map(|()| None),
            (SnakesPart::Aside, _) => {
                bail!("--bless needs to know whose answers to write; {remedy}")
            }
        }
    }

    /// Finds the package's first submission that must pass and that can be built here.
    fn accepted_submission(&self) -> Option<&Path> {
        let accepted = self
            .layers
            .submissions()
            .iter()
            .filter(|submission| submission.expectation.must_pass());
        accepted
            .map(|submission| submission.path.as_path())
            .find(|path| self.toolchain.obstacle(path).is_none())
    }

    /// A validator that the user names replaces all those of a package.
    fn validators(&self) -> Vec<PathBuf> {
        if let Some(path) = &self.layers.merged.validator {
            return vec![path.clone()];
        }
        let are_run = matches!(self.purpose, Purpose::Validate | Purpose::Stress);
        let Some(package) = self.layers.package.as_ref().filter(|_| are_run) else {
            return Vec::new();
        };
        self.notes.add_all(&package.omissions.of_validators);
        let mut validators = Vec::new();
        for path in &package.validators {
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
        let solver = match (self.snakes_part(), &merged.reference) {
            (SnakesPart::Aside, Some(reference)) => Solver::File(reference.clone()),
            (SnakesPart::Aside, None) => {
                bail!("{name} has no solution to judge; name a source, or use -s or -c")
            }
            _ => {
                self.check_assumption(
                    "name your own solution with -s or -c, or give --problem snake to see each \
                     refusal",
                )?;
                Solver::Builtin(Arc::new(Snake))
            }
        };
        Ok(vec![Solution::new(solver, None)])
    }

    /// Fails if Snake was only assumed, and it can read none of the inputs.
    fn check_assumption(&self, remedy: &str) -> Result<()> {
        if self.snakes_part() != SnakesPart::Assumed {
            return Ok(());
        }
        let mut first_refusal = None;
        for case in self.cases {
            let Ok(contents) = case.open() else { continue };
            match snake::read_content(&contents.input)? {
                Ok(_) => return Ok(()),
                Err(fault) => {
                    first_refusal =
                        first_refusal.or_else(|| Some(format!("{}:{fault}", case.input.name())))
                }
            }
        }
        match first_refusal {
            Some(refusal) => bail!(
                "no input in {} is a Snake game; {remedy}\n  the first: {refusal}",
                self.layers.name
            ),
            None => Ok(()),
        }
    }
}
