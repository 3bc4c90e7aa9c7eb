//! Runs the custom grader of a Kattis package, which turns the marks of a group's members into its own.

use anyhow::{Context, Result, bail};

use super::helper;
use super::outcome::{self, RunRecord};
use super::runner::Pool;
use crate::base::text::{escape, tokens};
use crate::base::verdict::Verdict;
use crate::exec::process::{self, Lane, Worker};
use crate::exec::toolchain::{Profile, Program};
use crate::model::config::Allowed;
use crate::model::omission::{Omission, Reason};
use crate::model::schema;
use crate::model::scoring::{Mark, Question};
use crate::problem::Problem;

/// Stores in the problem's scheme each answer of the grader that the record's results need.
pub fn grade(pool: &Pool, problem: &Problem, record: &mut RunRecord) -> Result<()> {
    let (Some(path), Some(scheme)) = (
        &problem.judging.group_grader,
        record.schemes.get_mut(&problem.name),
    ) else {
        return Ok(());
    };
    if record.shard.is_some() {
        let fault = "is not run on shards, so there are no scores";
        let mut omission = [Omission::new(
            Reason::Unsupported,
            path,
            fault,
            "judge its problem without --shard",
        )];
        Allowed::apply(&problem.allowed, &mut omission);
        record.omissions.extend(omission);
        return Ok(());
    }
    let results = schema::group_results(&record.solutions, &record.results);
    let entries = record.solutions.iter().zip(results);
    pool.with_worker(|worker| {
        let grader = helper::build(worker, &problem.toolchain, "grader", path, Profile::Judge)?;
        for (entry, results) in entries.filter(|(entry, _)| entry.problem == problem.name) {
            while let Some(question) = outcome::open_question(entry, &results, scheme) {
                let mark = ask(worker, problem, &grader, &question).with_context(|| {
                    format!(
                        "the grader {} failed on the results of {}",
                        grader.name, entry.solution
                    )
                })?;
                scheme.gradings.insert(question, mark);
            }
        }
        Ok(())
    })
}

fn ask(
    worker: &mut Worker,
    problem: &Problem,
    grader: &Program,
    question: &Question,
) -> Result<Mark> {
    let limits = problem.judging.helper_limits;
    let folder = worker.clean_folder(Lane::Helper)?;
    let input = process::input_file(|file| file.write_all(question.lines.as_bytes()))?;
    let run = helper::run_under(worker, grader, &question.arguments, &folder, input, limits)?;
    if let Some(reason) = helper::breakdown(&run, &[0], limits) {
        bail!(helper::with_last_words(reason, &run));
    }
    let printed = run.output.head(200)?;
    let mark = || {
        let [verdict, score] = tokens::split(&printed).collect::<Vec<_>>()[..] else {
            return None;
        };
        let verdict = match verdict {
            b"AC" => Verdict::Ac,
            b"WA" => Verdict::Wa,
            b"TLE" => Verdict::Tle,
            b"RTE" => Verdict::Re,
            b"MLE" => Verdict::Mle,
            b"OLE" => Verdict::Ole,
            _ => return None,
        };
        Some(Mark {
            verdict,
            score: tokens::number(score)?,
        })
    };
    mark().with_context(|| {
        format!(
            "it printed `{}`, and not a line such as `AC 10`",
            escape::visible(printed.trim_ascii())
        )
    })
}
