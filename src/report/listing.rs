//! What a run would judge, as `casecheck list` shows it and writes it.

use std::sync::Arc;

use serde::Serialize;

use crate::base::files::paths;
use crate::base::text::phrase;
use crate::discover::plan::Plan;
use crate::model::compare::{Comparison, Mode};
use crate::model::corpus::Case;
use crate::model::omission::Omission;
use crate::model::schema;
use crate::problem::{Origin, Problem, Rule, Solution};

#[derive(Default, Serialize)]
pub struct Listing {
    pub schema: u32,
    /// Whether a run could pass: there is no error, and every omission is allowed.
    pub ok: bool,
    pub errors: Vec<String>,
    pub omissions: Vec<Omission>,
    pub problems: Vec<ListedProblem>,
    pub bystanders: Vec<Bystander>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ListedProblem {
    pub name: Arc<str>,
    /// The files that its settings come from.
    pub settings: Vec<String>,
    /// `None` where the limit is derived from a package's submissions.
    pub time_limit_ms: Option<f32>,
    pub memory_limit_kib: u64,
    /// How an output is judged, in words.
    pub judged_by: String,
    pub solutions: Vec<ListedSolution>,
    pub helpers: Vec<String>,
    pub cases: Vec<ListedCase>,
}

#[derive(Serialize)]
pub struct ListedSolution {
    pub name: Arc<str>,
    pub rule: &'static str,
    #[serde(skip)]
    pub explanation: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expectation: Option<String>,
}

#[derive(Serialize)]
pub struct ListedCase {
    pub name: Arc<str>,
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Serialize)]
pub struct Bystander {
    pub path: String,
    pub why: String,
}

impl Listing {
    /// Adds the problems that a run would judge, and all else that the plan met.
    pub fn add(&mut self, plan: &Plan) {
        let mut add_bystander = |path, why: &str| {
            self.bystanders.push(Bystander {
                path,
                why: why.to_owned(),
            })
        };
        for (path, why) in &plan.bystanders {
            add_bystander(paths::name(path), why);
        }
        for problem in &plan.problems {
            for (index, case) in problem.cases.iter().enumerate() {
                if problem.selected.binary_search(&index).is_err() {
                    add_bystander(case.input.name(), "a case that is not selected");
                }
            }
        }
        self.problems
            .extend(plan.selected_problems().map(ListedProblem::of));
    }
}

impl ListedProblem {
    fn of(problem: &Problem) -> Self {
        let case = |case: &Case| ListedCase {
            name: case.id.clone(),
            input: case.input.name(),
            answer: case.has_answer.then(|| case.answer.name()),
        };
        Self {
            name: problem.name.clone(),
            settings: problem
                .provenance
                .iter()
                .map(|file| file.place.clone())
                .collect(),
            time_limit_ms: problem
                .timed
                .is_empty()
                .then(|| schema::milliseconds(problem.limits.time)),
            memory_limit_kib: problem.limits.memory >> 10,
            judged_by: match problem.interactor.as_ref().or(problem.checker.as_ref()) {
                Some(referee) => paths::name(referee),
                None => comparison(problem.rules.general.comparison),
            },
            solutions: problem.solutions.iter().map(ListedSolution::of).collect(),
            helpers: problem
                .helpers
                .iter()
                .map(|path| paths::name(path))
                .collect(),
            cases: problem.selected_cases().map(case).collect(),
        }
    }
}

fn comparison(comparison: Comparison) -> String {
    let mode = match comparison.mode {
        Mode::Lines => "comparing lines",
        Mode::Tokens => "comparing tokens",
        Mode::TokensByLine => "comparing the tokens of each line",
        Mode::Exact => "comparing exactly",
    };
    let tolerance = comparison.tolerance;
    let terms = [
        Some(mode.to_owned()),
        comparison
            .ignore_case
            .then(|| "in any letter case".to_owned()),
        tolerance
            .absolute
            .map(|bound| format!("absolute tolerance {bound:e}")),
        tolerance
            .relative
            .map(|bound| format!("relative tolerance {bound:e}")),
    ];
    phrase::listed(terms.into_iter().flatten())
}

impl ListedSolution {
    fn of(solution: &Solution) -> Self {
        let (rule, explanation) = match solution.origin {
            Origin::Flags(None) => ("command-line", "the command line names it"),
            Origin::Settings => ("settings", "the settings name it"),
            Origin::Package => ("package", "it is a submission of the package"),
            Origin::StandIn => ("stand-in", "there is no source to judge"),
            Origin::Found(rule) | Origin::Flags(Some(rule)) => match rule {
                Rule::Named => ("named-after", "cases are named after it"),
                Rule::Beside => ("beside", "the cases lie beside it"),
                Rule::Below => ("below", "it is the nearest source above the cases"),
            },
        };
        Self {
            name: solution.name.clone(),
            rule,
            explanation,
            expectation: solution
                .expectation
                .as_ref()
                .map(|expected| expected.name.clone()),
        }
    }
}
