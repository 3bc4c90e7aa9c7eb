//! `--reuse`: the passes that one solution has had before, and that cannot have changed.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::content::Content;
use crate::corpus::Case;
use crate::judge::{Feedback, Judge, JudgedCase, Judgement, Ruling, Steadiness};
use crate::limits::Usage;
use crate::process::{Execution, Worker};
use crate::toolchain::{self, Cache, Key};
use crate::verdict::Verdict;

/// A pass is kept only if it used at most these shares of the limits, so that another run would pass too.
const TIME_SHARE: f64 = 0.5;
const MEMORY_SHARE: f64 = 0.8;

pub struct Memory {
    /// This is a hash of all that counts for every case.
    key: String,
    /// The key is the id of the case.
    passes: Mutex<BTreeMap<Arc<str>, Pass>>,
    has_news: Mutex<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Pass {
    /// This is a hash of the case's files and rules.
    case: String,
    wall: Duration,
    cpu: Option<Duration>,
    memory: Option<u64>,
    score: Option<f64>,
    /// The referee said this.
    words: String,
}

impl Memory {
    /// Gives nothing if some program has dependencies that cannot be known.
    pub fn open(judge: &Judge) -> Option<Self> {
        let key = key_of_job(judge)?;
        let stored = Cache::open().ok()?.recall(&key).unwrap_or_default();
        Some(Self {
            key,
            passes: Mutex::new(serde_json::from_slice(&stored).unwrap_or_default()),
            has_news: Mutex::new(false),
        })
    }

    pub fn judge_case<'c>(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        case: &'c Case,
    ) -> Result<JudgedCase<'c>> {
        let key = key_of_case(judge, case);
        let known = self.passes.lock().get(&case.id).cloned();
        if let Some(pass) = known.filter(|pass| Some(&pass.case) == key.as_ref()) {
            return Ok(JudgedCase {
                case,
                contents: None,
                judgement: pass.into_judgement(),
            });
        }
        let judged = judge.judge_case(worker, case)?;
        // A file that was saved meanwhile may not be the one that passed.
        let is_fit = |key: &String| {
            is_comfortable(judge, &judged.judgement)
                && key_of_case(judge, case).as_ref() == Some(key)
        };
        if let Some(key) = key.filter(is_fit) {
            self.passes
                .lock()
                .insert(case.id.clone(), Pass::new(key, &judged.judgement));
            *self.has_news.lock() = true;
        }
        Ok(judged)
    }

    /// Stores the new passes, unless a program was saved while they ran.
    pub fn save(&self, judge: &Judge) -> Result<()> {
        if *self.has_news.lock() && key_of_job(judge).as_ref() == Some(&self.key) {
            Cache::open()?.remember(&self.key, &serde_json::to_vec(&*self.passes.lock())?)?;
        }
        Ok(())
    }
}

impl Pass {
    fn new(case: String, judgement: &Judgement) -> Self {
        let Usage { wall, cpu, memory } = judgement.usage();
        Self {
            case,
            wall,
            cpu,
            memory,
            score: judgement.ruling.score,
            words: judgement.ruling.feedback.referees_words().to_owned(),
        }
    }

    fn into_judgement(self) -> Judgement {
        let Self {
            wall,
            cpu,
            memory,
            score,
            words,
            ..
        } = self;
        let ruling = Ruling {
            score,
            ..Ruling::new(Verdict::Ac, Feedback::Checker(words))
        };
        let execution = Execution {
            usage: Usage { wall, cpu, memory },
            ..Execution::in_process(Content::default(), wall)
        };
        Judgement {
            is_reused: true,
            ..Judgement::new(ruling, Some(execution))
        }
    }
}

/// A pass that comes with a note must give that note again, so it is not kept.
fn is_comfortable(judge: &Judge, judgement: &Judgement) -> bool {
    let Usage { wall, cpu, memory } = judgement.usage();
    let is_log_unread = judgement.conversation.is_some() && judge.referees.checkers.is_empty();
    let is_silent = judgement.output().and_then(Content::in_memory) == Some(&[]);
    judgement.verdict() == Verdict::Ac
        && (is_silent || !is_log_unread)
        && judgement.steadiness == Steadiness::Steady
        && !matches!(judgement.ruling.feedback, Feedback::LooseMatch)
        && cpu.is_some_and(|cpu| cpu <= judge.limits.time.mul_f64(TIME_SHARE))
        && wall <= judge.limits.time
        && memory.is_some_and(|memory| memory as f64 <= judge.limits.memory as f64 * MEMORY_SHARE)
}

fn key_of_job(judge: &Judge) -> Option<String> {
    let problem = judge.task.problem;
    let settings = (
        judge.limits,
        judge.options.is_cold,
        &problem.streams,
        problem.protocol,
        &problem.judging,
    );
    let mut key = Key::new("passes")
        .with(toolchain::digest_of_large(&std::env::current_exe().ok()?)?)
        .with(&*problem.name)
        .with(format!(
            "{settings:?} {:?} {:?}",
            problem.checker, problem.interactor
        ))
        .with(judge.program()?.digest(judge.limits)?);
    for referee in judge
        .referees
        .checkers
        .iter()
        .chain(&judge.referees.interactor)
    {
        key = key.with(referee.program.digest(referee.limits)?);
    }
    Some(key.finish())
}

fn key_of_case(judge: &Judge, case: &Case) -> Option<String> {
    let rules = judge.task.problem.rules.of(case);
    let mut files: Vec<PathBuf> = vec![case.input.location()];
    files.extend(case.has_answer.then(|| case.answer.location()));
    let mut key = Key::new("case").with(format!("{rules:?}"));
    for entry in rules
        .files
        .iter()
        .flat_map(|folder| WalkDir::new(folder).follow_links(true).sort_by_file_name())
    {
        let path = entry.ok()?.into_path();
        key = key.with(path.as_os_str().as_encoded_bytes());
        files.extend(Some(path).filter(|path| !path.is_dir()));
    }
    for file in files {
        // Opening a pipe would block.
        let opened = file.is_file().then(|| File::open(&file).ok())??;
        key = key.with_stream(opened).ok()?;
    }
    Some(key.finish())
}
