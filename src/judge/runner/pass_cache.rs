//! `--reuse`: the passes that one solution has had before, and that cannot have changed.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::base::content::Content;
use crate::base::limits::Usage;
use crate::base::verdict::Verdict;
use crate::exec::cache::{Cache, Key};
use crate::exec::process::{Execution, Lane, Worker};
use crate::exec::toolchain::{self, Program};
use crate::judge::{Feedback, Judge, JudgedCase, Judgement, Ruling, Steadiness, digest};
use crate::model::corpus::Case;

/// A pass that a failure has cancelled is believed again after this many passes in a row.
const PASSES_AFTER_FAILURE: usize = 10;

/// A pass is kept only if it used at most these shares of the limits, so that another run would pass too.
const TIME_SHARE: f64 = 0.5;
const MEMORY_SHARE: f64 = 0.8;

/// The key is the id of the case.
type PassesByCase = BTreeMap<Arc<str>, Pass>;

/// Every run has one, since a failure cancels a pass even without `--reuse`.
pub struct PassCache {
    /// The passes of this solution on this problem are stored under this key.
    place: String,
    /// A hash of all that counts for every case. There is none unless passes are reused.
    job: Option<String>,
    /// A hash of the solution alone.
    program: OnceLock<String>,
    stored: OnceLock<PassesByCase>,
    news: Mutex<PassesByCase>,
    /// The passes that this run has cancelled.
    failures: Mutex<PassesByCase>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Pass {
    /// A hash of the job and the case.
    key: String,
    program: String,
    /// Whether the same program has since failed this case.
    is_cancelled: bool,
    wall: Duration,
    cpu: Option<Duration>,
    memory: Option<u64>,
    score: Option<f64>,
    /// The referee said this.
    words: String,
}

impl PassCache {
    pub fn new(judge: &Judge, solution: &Program, reuses: bool) -> Self {
        let folder = judge.task.problem.folder.as_os_str().as_encoded_bytes();
        Self {
            place: Key::new("passes")
                .with(folder)
                .with(&*judge.task.problem.name)
                .with(&solution.name)
                .finish(),
            job: reuses.then(|| key_of_job(judge)).flatten(),
            program: OnceLock::new(),
            stored: OnceLock::new(),
            news: Mutex::default(),
            failures: Mutex::default(),
        }
    }

    /// Whether some cases may not have to run.
    pub fn may_skip_cases(&self) -> bool {
        self.job.is_some() && !self.stored().is_empty()
    }

    fn stored(&self) -> &PassesByCase {
        self.stored.get_or_init(|| self.recall())
    }

    fn recall(&self) -> PassesByCase {
        let text = Cache::open()
            .ok()
            .and_then(|cache| cache.recall(&self.place));
        serde_json::from_slice(&text.unwrap_or_default()).unwrap_or_default()
    }

    fn program(&self, judge: &Judge) -> &String {
        self.program
            .get_or_init(|| judge.program().map(Program::digest).unwrap_or_default())
    }

    pub fn judge_case<'c>(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        case: &'c Case,
    ) -> Result<JudgedCase<'c>> {
        let key_now = || {
            Some(
                Key::new(self.job.as_ref()?)
                    .with(digest::of_case(judge.task.problem, case))
                    .finish(),
            )
        };
        let key = key_now();
        let known = key
            .as_ref()
            .and_then(|key| self.stored().get(&case.id).filter(|pass| pass.key == *key));
        if let Some(pass) = known.filter(|pass| !pass.is_cancelled) {
            return Ok(JudgedCase {
                case,
                contents: None,
                judgement: pass.clone().into_judgement(),
            });
        }
        let mut judged = judge.judge_case(worker, case)?;
        for _ in (1..PASSES_AFTER_FAILURE).filter(|_| known.is_some()) {
            if judged.judgement.verdict() == Verdict::Ac {
                worker.restart(Lane::Solution);
                judged = judge.judge_case(worker, case)?;
            }
        }
        // A file that was saved meanwhile may not be the one that passed.
        let is_fit = |key: &String| {
            is_comfortable(judge, &judged.judgement) && key_now().as_ref() == Some(key)
        };
        if let Some(key) = key.filter(is_fit) {
            let pass = Pass::new(key, self.program(judge).clone(), &judged.judgement);
            self.news.lock().insert(case.id.clone(), pass);
        } else if !matches!(judged.judgement.verdict(), Verdict::Ac | Verdict::Bad) {
            self.cancel(judge, case)?;
        }
        Ok(judged)
    }

    fn cancel(&self, judge: &Judge, case: &Case) -> Result<()> {
        let stored = self.stored().get(&case.id);
        let Some(pass) = stored.filter(|pass| pass.program == *self.program(judge)) else {
            return Ok(());
        };
        let cancelled = Pass {
            is_cancelled: true,
            ..pass.clone()
        };
        let mut failures = self.failures.lock();
        failures.insert(case.id.clone(), cancelled);
        // The run may yet be killed, so the first are stored at once, and the rest ever more seldom.
        if failures.len().is_power_of_two() {
            self.store(failures.clone())
        } else {
            Ok(())
        }
    }

    /// Stores what is new. A pass is dropped if a program was saved while it ran.
    pub fn save(&self, judge: &Judge) -> Result<()> {
        let mut news = std::mem::take(&mut *self.news.lock());
        if !news.is_empty() && key_of_job(judge) != self.job {
            news.clear();
        }
        news.append(&mut self.failures.lock());
        if news.is_empty() {
            Ok(())
        } else {
            self.store(news)
        }
    }

    /// Another run may have stored more meanwhile.
    fn store(&self, news: PassesByCase) -> Result<()> {
        let mut passes = self.recall();
        passes.extend(news);
        Cache::open()?.remember(&self.place, &serde_json::to_vec(&passes)?)
    }
}

impl Pass {
    fn new(key: String, program: String, judgement: &Judgement) -> Self {
        let Usage { wall, cpu, memory } = judgement.usage();
        Self {
            key,
            program,
            is_cancelled: false,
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
    let key = Key::new(&digest::of_judge(judge)?)
        .with(toolchain::digest::of_file(&std::env::current_exe().ok()?)?)
        .with(digest::of_problem(judge.task.problem))
        .with(format!("{:?} {}", judge.limits, judge.options.is_cold));
    Some(key.finish())
}
