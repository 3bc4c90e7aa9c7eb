//! Runs mutants on inputs. They are changes to a source, or else the known mistakes of a built-in problem.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::build::{self, Build, Source};
use super::report::{MutantReport, Status};
use crate::analysis::harness::Harness;
use crate::analysis::mutation::{self, Language, REACHED_MARK, SELECTOR_FILE};
use crate::base::content::Content;
use crate::base::files::paths;
use crate::base::limits::Limits;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::exec::toolchain;
use crate::judge::{Judgement, Trial};
use crate::problem::Solver;
use crate::problem::roles::Mistakes;

/// A mutant is stopped once it has taken this many times as long as the original, and this much more.
const SLOWDOWN: u32 = 5;
const GRACE: Duration = Duration::from_millis(60);
const SPARE_OUTPUT: u64 = 1 << 16;

pub struct Mutant {
    pub report: MutantReport,
    pub needs_size: bool,
    /// The index of its build, and its number there.
    selector: (usize, usize),
}

pub struct Mutants<'a> {
    pub list: Vec<Mutant>,
    pub source: Option<String>,
    builds: Vec<Build<'a>>,
    mistakes: Option<&'a dyn Mistakes>,
    /// Whether the original has failed in a warm start.
    needs_cold_starts: AtomicBool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MutantResult {
    Passes,
    Wrong,
    /// It ran far longer or printed far more than the original, which may still be within the limits.
    Stopped,
}

/// What the original does on one input.
pub struct OriginalRun {
    pub time: Duration,
    limits: Limits,
    /// By their numbers in the schema, the mutants whose places it reaches, if that is known.
    reached: Option<Vec<usize>>,
}

impl<'a> Mutants<'a> {
    pub fn of(harness: &Harness<'a>) -> Result<Self> {
        let mut mutants = Self {
            list: Vec::new(),
            source: None,
            builds: Vec::new(),
            mistakes: None,
            needs_cold_starts: false.into(),
        };
        let roles = &harness.problem().roles;
        let Some(Solver::File(path)) = &roles.reference else {
            mutants.mistakes = roles.mistakes.as_deref();
            for (index, mistake) in roles
                .mistakes
                .iter()
                .flat_map(|known| known.catalogue())
                .enumerate()
            {
                mutants.add((0, 0), mistake.name, mistake.behaviour, false, (0, index));
            }
            return Ok(mutants);
        };
        let origin = harness
            .judge
            .program()
            .and_then(|program| program.origin.as_ref());
        let Some((origin, language)) =
            origin.and_then(|origin| Some((origin, Language::of(&origin.path)?)))
        else {
            bail!(unsupported(path));
        };
        let text = &origin.text;
        let language = if origin.is_misnamed {
            Language::Cpp
        } else {
            language
        };
        let source = Source {
            path,
            main_file: &origin.path,
            text,
            language,
        };
        mutants.source = Some(paths::name(if path.is_file() {
            path
        } else {
            &origin.path
        }));
        mutants.builds = build::build_all(
            &harness.pool,
            harness.judge.task,
            &source,
            mutation::find(text, language),
        )?;
        let compiling = match language {
            Language::Python => harness
                .pool
                .with_worker(|worker| mutants.compiling(worker, harness))?,
            _ => None,
        };
        let mut all = Vec::new();
        for (build, Build { mutations, .. }) in mutants.builds.iter().enumerate() {
            all.extend(
                mutations
                    .iter()
                    .cloned()
                    .zip((1..).map(|number| (build, number))),
            );
        }
        all.retain(|(_, (_, number))| {
            compiling
                .as_ref()
                .is_none_or(|numbers| numbers.contains(number))
        });
        all.sort_by_key(|(one, _)| one.span.start);
        for (one, selector) in all {
            mutants.add(
                (one.line(text), one.column(text)),
                text[one.span.clone()].to_owned(),
                one.to,
                one.needs_size,
                selector,
            );
        }
        if mutants.list.is_empty() {
            bail!(
                "{} has nothing that a mutant could change; name the source that has the solution's code",
                paths::name(path)
            );
        }
        Ok(mutants)
    }

    fn add(
        &mut self,
        (line, column): (usize, usize),
        from: String,
        to: String,
        needs_size: bool,
        selector: (usize, usize),
    ) {
        let report = MutantReport {
            line,
            column,
            from,
            to,
            status: Status::Undecided,
            input: None,
        };
        self.list.push(Mutant {
            report,
            needs_size,
            selector,
        });
    }

    fn compiling(&self, worker: &mut Worker, harness: &Harness) -> Result<Option<Vec<usize>>> {
        let input = Content::default();
        let trial = Trial {
            extra_file: Some((SELECTOR_FILE, "-1")),
            ..Trial::unanswered(&input, harness.rules())
        };
        named_mutants(
            &self.builds[0]
                .judge
                .judge_once(worker, trial, Limits::HELPER, true)?,
        )
        .map(Some)
    }

    fn run(
        &self,
        worker: &mut Worker,
        (build, number): (usize, usize),
        trial: Trial,
        limits: Limits,
        is_cold: bool,
    ) -> Result<Judgement> {
        let trial = Trial {
            extra_file: Some((SELECTOR_FILE, &number.to_string())),
            ..trial
        };
        self.builds[build].judge.judge_once(
            worker,
            trial,
            limits,
            is_cold || self.needs_cold_starts.load(Relaxed),
        )
    }

    /// The inner error is the verdict of the original, if it does not pass.
    pub fn run_original(
        &self,
        worker: &mut Worker,
        trial: Trial,
    ) -> Result<Result<OriginalRun, Verdict>> {
        let Some(schema) = self.builds.first() else {
            return Ok(Ok(OriginalRun {
                time: Duration::ZERO,
                limits: Limits::HELPER,
                reached: None,
            }));
        };
        let (unchanged, generous) = (
            (0, schema.mutations.len() + 1),
            schema.judge.limits.at_least(Limits::HELPER),
        );
        let mut original = self.run(worker, unchanged, trial, generous, false)?;
        if original.verdict() != Verdict::Ac && original.verdict() != Verdict::Tle {
            original = self.run(worker, unchanged, trial, generous, true)?;
            self.needs_cold_starts
                .fetch_or(original.verdict() == Verdict::Ac, Relaxed);
        }
        if original.verdict() != Verdict::Ac {
            return Ok(Err(original.verdict()));
        }
        let printed = original.output().map_or(Ok(0), Content::size)?;
        let limits = Limits {
            time: original.usage().wall * SLOWDOWN + GRACE,
            output: 2 * printed + SPARE_OUTPUT,
            memory: schema
                .judge
                .limits
                .memory
                .max(2 * original.usage().memory.unwrap_or(0)),
        };
        let traced = self.run(
            worker,
            (0, 0),
            trial,
            Limits {
                time: limits.time,
                ..generous
            },
            false,
        )?;
        let reached = (traced.verdict() == Verdict::Ac)
            .then(|| named_mutants(&traced))
            .transpose()?;
        let usage = original.usage();
        Ok(Ok(OriginalRun {
            time: usage.time(),
            limits,
            reached,
        }))
    }

    /// Returns `None` if the input does not reach the mutant's change.
    pub fn try_on(
        &self,
        worker: &mut Worker,
        mutant: usize,
        trial: Trial,
        baseline: &OriginalRun,
    ) -> Result<Option<MutantResult>> {
        let selector @ (build, number) = self.list[mutant].selector;
        if let Some(mistakes) = self.mistakes {
            let parsed = trial
                .input
                .in_memory()
                .and_then(|input| mistakes.parse(input));
            return Ok(parsed.map(|parsed| {
                if parsed.effect(number).is_sure_failure() {
                    MutantResult::Wrong
                } else {
                    MutantResult::Passes
                }
            }));
        }
        let Build {
            is_schema, judge, ..
        } = &self.builds[build];
        if *is_schema
            && baseline
                .reached
                .as_ref()
                .is_some_and(|reached| reached.binary_search(&number).is_err())
        {
            return Ok(None);
        }
        // Only the schema has a JVM that is kept, and a new one takes long to start.
        let start = if *is_schema
            || judge
                .program()
                .is_some_and(|program| !program.runs_on_jvm())
        {
            0
        } else {
            20
        };
        let limits = Limits {
            time: baseline.limits.time + GRACE * start,
            ..baseline.limits
        };
        Ok(Some(
            match self.run(worker, selector, trial, limits, false)?.verdict() {
                Verdict::Wa | Verdict::Re => MutantResult::Wrong,
                Verdict::Tle | Verdict::Mle | Verdict::Ole => MutantResult::Stopped,
                _ => MutantResult::Passes,
            },
        ))
    }

    /// Whether a mutant fails as a solution would be run: cold, and under the problem's own limits.
    pub fn really_fails(&self, worker: &mut Worker, mutant: usize, trial: Trial) -> Result<bool> {
        let selector @ (build, _) = self.list[mutant].selector;
        let Some(Build { judge, .. }) = self.builds.get(build) else {
            return Ok(true);
        };
        let verdict = self
            .run(worker, selector, trial, judge.limits, true)?
            .verdict();
        if matches!(verdict, Verdict::Wa | Verdict::Re) {
            return Ok(true);
        }
        // The original may be a brute force, which breaks the limits too.
        let unchanged = (0, self.builds[0].mutations.len() + 1);
        let half = Limits {
            time: judge.limits.time / 2,
            ..judge.limits
        };
        Ok(verdict != Verdict::Ac
            && !verdict.is_void()
            && self.run(worker, unchanged, trial, half, true)?.verdict() == Verdict::Ac)
    }
}

pub fn unsupported(path: &Path) -> String {
    let language = toolchain::builtin_name(path).unwrap_or("no known language");
    format!(
        "{} is in {language}, and mutants can be made only of C, C++, Python and Java; name a right solution in one of those with --reference",
        paths::name(path)
    )
}

/// Returns the numbers that a schema has printed, in order.
fn named_mutants(run: &Judgement) -> Result<Vec<usize>> {
    let all = run
        .execution
        .as_ref()
        .and_then(|run| run.all_errors.as_ref());
    let errors = all
        .map(|errors| errors.head(1 << 24))
        .transpose()?
        .unwrap_or_default();
    let number = |part: &[u8]| part.lines().next()?.to_str().ok()?.parse().ok();
    let mut numbers: Vec<_> = errors
        .split_str(REACHED_MARK)
        .skip(1)
        .filter_map(number)
        .collect();
    numbers.sort_unstable();
    Ok(numbers)
}
