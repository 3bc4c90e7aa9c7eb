//! Rules on an output: by a checker in its protocol, or else by comparing.

use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::{Judgement, Trial, helper};
use crate::config::ProtocolName;
use crate::content::{Content, Form};
use crate::corpus::Contents;
use crate::files::read;
use crate::limits::Limits;
use crate::plan::Problem;
use crate::process::{self, Execution, Lane, Status, Worker};
use crate::text::{escape, patterns, phrase};
use crate::toolchain::Program;
use crate::verdict::Verdict;

const JUNK: &[u8] = b"-7340033 casecheck-junk\n-7340033 ?\n";
const FEEDBACK: &str = "feedback";

/// A problem's checker and interactor, built.
#[derive(Default)]
pub struct Referees {
    pub(super) checker: Option<Program>,
    pub(super) interactor: Option<Program>,
}

pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
}

impl From<Ruling> for Judgement {
    fn from(Ruling { verdict, message }: Ruling) -> Self {
        let lines = escape::first_lines(message.as_bytes(), 12);
        let mut judgement = Self::new(
            verdict,
            lines.first().filter(|_| verdict != Verdict::Ac).cloned(),
        );
        if let Some(detail) = judgement.detail.as_mut().filter(|_| lines.len() > 1) {
            detail.add("message", lines[1..].to_vec());
        }
        judgement
    }
}

impl Referees {
    pub fn build(suite: &Problem, worker: &mut Worker) -> Result<Self> {
        let mut build = |role, path: Option<&Path>| {
            path.map(|path| helper::build(worker, &suite.toolchain, role, path))
                .transpose()
        };
        let (checker, interactor) = (suite.checker.as_deref(), suite.interactor.as_deref());
        let referees = Self {
            checker: build("checker", checker)?,
            interactor: build("interactor", interactor)?,
        };
        let mut answered = suite
            .cases
            .iter()
            .enumerate()
            .filter(|_| referees.checker.is_some());
        let first = answered.find_map(|(index, case)| {
            case.open()
                .ok()
                .and_then(|Contents { input, answer }| Some((index, input, answer?)))
        });
        if let Some((index, input, answer)) = first {
            referees.try_junk(
                worker,
                suite,
                &Trial {
                    input: &input,
                    answer: Some(&answer),
                    rules: suite.rules.of(&suite.cases[index]),
                },
            )?;
        }
        Ok(referees)
    }

    /// Where the protocol is only assumed, fails if the checker accepts junk: a CMS checker always exits with 0.
    pub fn try_junk(&self, worker: &mut Worker, suite: &Problem, trial: &Trial) -> Result<()> {
        let (Some(checker), None, Some(answer)) = (&self.checker, suite.protocol, trial.answer)
        else {
            return Ok(());
        };
        if self.interactor.is_none()
            && consult(
                checker,
                worker,
                suite,
                trial,
                answer,
                &Content::Memory(JUNK.into()),
            )?
            .0 == Status::SUCCESS
        {
            bail!(
                "the checker {} accepts junk when it is read as testlib's, so it would pass everything; \
                 name its protocol with --protocol cms, kattis or testlib",
                checker.name
            );
        }
        Ok(())
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn rule(
        &self,
        worker: &mut Worker,
        suite: &Problem,
        trial: &Trial,
        answer: &Content,
        output: &Content,
    ) -> Result<Judgement> {
        if let Some(checker) = &self.checker {
            let mut judgement =
                Judgement::from(consult(checker, worker, suite, trial, answer, output)?.1);
            if let Some(detail) = &mut judgement.detail {
                detail.quote("output", output)?;
                detail.quote("answer", answer)?;
            }
            return Ok(judgement);
        }
        let comparison = &trial.rules.comparison;
        let Some(difference) = comparison.first_difference(answer, output)? else {
            return Ok(Judgement::new(Verdict::Ac, None));
        };
        let explanation = comparison.explain(&difference, answer, output)?;
        let mut judgement = Judgement::new(Verdict::Wa, explanation.message);
        let detail = judgement.detail.get_or_insert_default();
        (detail.diff, detail.hints) = (explanation.diff, explanation.hint.into_iter().collect());
        Ok(judgement)
    }
}

/// Copies of a trial's files, and a folder for feedback, as arguments for a checker or an interactor.
pub struct Papers {
    pub input: String,
    pub answer: String,
    pub output: String,
    pub feedback: String,
}

impl Papers {
    pub fn write(folder: &Path, suite: &Problem, trial: &Trial, answer: &Content) -> Result<Self> {
        let form = suite.streams.form;
        trial
            .input
            .write(&mut File::create(folder.join("input"))?, form)?;
        answer.write(&mut File::create(folder.join("answer"))?, form)?;
        fs::create_dir(folder.join(FEEDBACK))?;
        let path = |name| folder.join(name).to_string_lossy().into_owned();
        let feedback = format!("{}{MAIN_SEPARATOR}", path(FEEDBACK));
        Ok(Self {
            input: path("input"),
            answer: path("answer"),
            output: path("output"),
            feedback,
        })
    }
}

fn consult(
    checker: &Program,
    worker: &mut Worker,
    suite: &Problem,
    trial: &Trial,
    answer: &Content,
    output: &Content,
) -> Result<(Status, Ruling)> {
    let folder = worker.clean_folder(Lane::Helper)?;
    let Papers {
        input,
        answer,
        output: output_path,
        feedback,
    } = Papers::write(&folder, suite, trial, answer)?;
    output.write(&mut File::create(&output_path)?, Form::Raw)?;
    let (arguments, standard_input) = match suite.protocol.unwrap_or_default() {
        ProtocolName::Testlib => (vec![input, output_path, answer], process::no_input()?),
        ProtocolName::Cms => (vec![input, answer, output_path], process::no_input()?),
        ProtocolName::Kattis => (
            [
                vec![input, answer, feedback],
                trial.rules.checker_arguments.clone(),
            ]
            .concat(),
            File::open(output_path)?,
        ),
    };
    let execution = helper::run(worker, checker, arguments, &folder, standard_input)?;
    Ok((
        execution.status,
        ruling("checker", suite.protocol, &execution, &folder)?,
    ))
}

/// What a checker or an interactor that ran in `folder` has said.
pub fn ruling(
    role: &str,
    named: Option<ProtocolName>,
    run: &Execution,
    folder: &Path,
) -> Result<Ruling> {
    let protocol = named.unwrap_or_default();
    let printed = run.output.head(1 << 12)?;
    let feedback = |name| read::head(&folder.join(FEEDBACK).join(name), 1 << 12);
    let said = [
        feedback("judgemessage.txt"),
        feedback("teammessage.txt"),
        run.errors.clone(),
        printed.clone(),
    ];
    let said = said
        .iter()
        .map(|text| text.trim().to_str_lossy())
        .find(|text| !text.is_empty())
        .unwrap_or_default()
        .into_owned();
    let fault = |reason: String| Ruling {
        verdict: Verdict::Je,
        message: format!("the {role} failed: {reason}"),
    };
    let exits: &[i32] = match protocol {
        // 8 is an output that ends too soon.
        ProtocolName::Testlib => &[0, 1, 2, 8],
        ProtocolName::Kattis => &[42, 43],
        ProtocolName::Cms => &[0],
    };
    let remark = match (protocol, run.status) {
        (ProtocolName::Testlib, Status::Exited(42 | 43)) => {
            "; if it is Kattis's, give --protocol kattis"
        }
        (ProtocolName::Testlib, Status::Exited(7)) => {
            "; that gives points, and scores are not supported"
        }
        (ProtocolName::Kattis, Status::SUCCESS) => {
            "; Kattis's protocol wants 42 or 43, and --protocol names another"
        }
        _ => "",
    };
    if let Some(reason) = breakdown(run, exits) {
        let (first, rest) = reason.split_once('\n').unwrap_or((&reason, &said));
        return Ok(fault(format!("{first}{remark}\n{rest}")));
    }
    let score = printed
        .lines()
        .next()
        .and_then(|line| line.to_str().ok()?.trim().parse::<f64>().ok());
    let is_accepted = match (protocol, score) {
        (ProtocolName::Cms, Some(score @ 0.0..=1.0)) => score == 1.0,
        (ProtocolName::Cms, _) => return Ok(fault("it printed no score from 0 to 1".to_owned())),
        (_, Some(0.0..1.0)) if named.is_none() && run.status == Status::SUCCESS => {
            return Ok(fault(
                "it exited with 0 but printed a low score; name its protocol, such as --protocol cms".to_owned(),
            ));
        }
        _ => run.status == Status::Exited(exits[0]),
    };
    let message = match said.strip_prefix("translate:") {
        _ if said.is_empty() => format!("the {role} rejected the output"),
        _ if protocol == ProtocolName::Cms && run.errors.trim().is_empty() => {
            format!("the {role} gave the score {said}")
        }
        Some(stock) => format!("the {role} says: {stock}"),
        None => said,
    };
    Ok(Ruling {
        verdict: if is_accepted {
            Verdict::Ac
        } else {
            Verdict::Wa
        },
        message,
    })
}

/// Why a helper's run means nothing, unless it ended with one of `exits`. Its last words follow.
pub fn breakdown(run: &Execution, exits: &[i32]) -> Option<String> {
    // Python, the JVM and node exit with 1 after an uncaught exception, and Go with 2.
    static TRACE: LazyLock<Regex> = LazyLock::new(|| {
        let traces = r#"^(?:Traceback \(most recent call last\)|Exception in thread "|goroutine \d+ \[|\s+at .+:\d+:\d+\)?$|\S+:\d+:in [`'])"#;
        patterns::byte_pattern(traces)
    });
    let reason = match (run.stop, run.status) {
        (None, Status::Exited(1 | 2)) if TRACE.is_match(&run.errors) => {
            "it ended in an uncaught exception".to_owned()
        }
        (None, Status::Exited(code)) if exits.contains(&code) => return None,
        (None, status) => process::describe_status(status),
        (Some(process::Stop::Wall { .. }), _) => {
            format!("it did not end within {}", phrase::duration(run.usage.wall))
        }
        _ => super::precedence::failure(run, Limits::HELPER)
            .map(|(_, reason)| reason)
            .unwrap_or_default(),
    };
    Some(
        [vec![reason], escape::last_lines(&run.errors, 8)]
            .concat()
            .join("\n"),
    )
}
