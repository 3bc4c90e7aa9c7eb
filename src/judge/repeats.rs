//! Runs a case again where one run does not settle its verdict.

use anyhow::Result;
use parking_lot::Mutex;
use tracing::debug;

use super::precedence;
use super::ruling::{Judgement, Steadiness};
use super::setup::Setup;
use super::warm::WarmPolicy;
use crate::base::content::Content;
use crate::base::verdict::Verdict;
use crate::exec::process::{Lane, Worker};
use crate::exec::toolchain::WarmStart;
use crate::model::note::{Note, Notes};

/// A failure belongs to warm starts alone if this many more of them fail, and as many cold ones
/// pass. A solution that fails by chance does that once in 2,000 times at most.
const ROUNDS: usize = 5;
/// A narrow time-out is put down to the other workers if the case passes this often without them.
const PASSES_ALONE: usize = 2;

/// Forks share their server's address layout and hash seed, so this many cases are run cold.
const ADDRESS_LAYOUTS: usize = 6;
const HASH_SEEDS: usize = 16;

/// One case that is to be judged.
pub struct Repeats<'a, Attempt> {
    /// Makes one run of the solution, with its ruling.
    pub attempt: Attempt,
    pub cold: Setup<'a>,
    /// Without this, every start is cold.
    pub warm: Option<&'a WarmStart>,
    /// Tried first. Only its passes count.
    pub kept: Option<&'a WarmStart>,
    pub policy: &'a Mutex<WarmPolicy>,
    pub notes: &'a Notes,
}

impl<Attempt: Fn(&mut Worker, Setup) -> Result<Judgement>> Repeats<'_, Attempt> {
    pub fn settle(&self, worker: &mut Worker, input: &Content) -> Result<Judgement> {
        if self.kept.is_none() || !self.policy.lock().keeps(input.size()?) {
            return self.settle_in_own_process(worker);
        }
        let setup = Setup {
            warm: self.kept,
            ..self.cold
        };
        let kept = self.run(worker, setup).ok();
        let Some(kept) = kept.filter(|kept| kept.usage().cpu.is_some()) else {
            self.policy.lock().distrust_kept();
            return self.settle_in_own_process(worker);
        };
        if kept.verdict() == Verdict::Ac
            && self
                .policy
                .lock()
                .believes_kept(kept.usage(), self.cold.limits)
        {
            return Ok(kept);
        }
        let own = self.settle_in_own_process(worker)?;
        if own.verdict() == Verdict::Ac {
            self.policy.lock().distrust_kept();
        }
        Ok(own)
    }

    fn settle_in_own_process(&self, worker: &mut Worker) -> Result<Judgement> {
        let cold_runs = |start: &WarmStart| match start.serving {
            Some(_) if self.cold.program.has_hash_seed => HASH_SEEDS,
            Some(_) => ADDRESS_LAYOUTS,
            None => 0,
        };
        let start = self
            .warm
            .filter(|start| self.policy.lock().starts_warm(cold_runs(start)));
        let judgement = match start {
            Some(_) => self.warm_if_trusted(worker)?,
            None => self.run_cold(worker)?,
        };
        if worker.has_neighbours() && !self.cold.is_hurried && precedence::is_near_miss(&judgement)
        {
            return worker.alone(|worker| self.settle_near_miss(worker));
        }
        Ok(judgement)
    }

    fn name(&self) -> &str {
        &self.cold.program.name
    }

    fn run(&self, worker: &mut Worker, setup: Setup) -> Result<Judgement> {
        let judgement = (self.attempt)(worker, setup)?;
        if judgement
            .execution
            .as_ref()
            .is_some_and(|run| run.was_unwatched)
        {
            debug!(
                "running {} again, since casecheck was suspended",
                self.name()
            );
            return (self.attempt)(worker, setup);
        }
        Ok(judgement)
    }

    fn run_cold(&self, worker: &mut Worker) -> Result<Judgement> {
        let judgement = self.run(worker, self.cold)?;
        self.policy.lock().measure_cold(judgement.usage());
        Ok(judgement)
    }

    /// A server that cannot start, or that died, says nothing about the solution.
    fn run_warm(&self, worker: &mut Worker) -> Option<Judgement> {
        match self.run(
            worker,
            Setup {
                warm: self.warm,
                ..self.cold
            },
        ) {
            Ok(warm) if warm.usage().cpu.is_some() => Some(warm),
            lost => {
                let error = lost.err().map(|error| format!("{error:#}"));
                debug!(
                    ?error,
                    "running {} again cold, since its server was lost",
                    self.name()
                );
                self.policy.lock().lose_server();
                None
            }
        }
    }

    fn warm_if_trusted(&self, worker: &mut Worker) -> Result<Judgement> {
        let Some(warm) = self.run_warm(worker) else {
            return self.run_cold(worker);
        };
        if self.cold.is_hurried && warm.verdict() == Verdict::Tle {
            return Ok(warm);
        }
        let doubt = self
            .policy
            .lock()
            .doubt(warm.verdict(), warm.usage(), self.cold.limits);
        let Some(doubt) = doubt else { return Ok(warm) };
        debug!(?doubt, warm = %warm.verdict(), "running {} again cold", self.name());
        let cold = self.run_cold(worker)?;
        self.policy
            .lock()
            .learn(doubt, warm.verdict(), cold.verdict());
        if warm.verdict() != Verdict::Ac && cold.verdict() == Verdict::Ac {
            return self.arbitrate(worker, warm, cold);
        }
        Ok(cold)
    }

    /// Finds out whether a failure that a cold start did not repeat comes of the warm start, or of
    /// chance.
    fn arbitrate(
        &self,
        worker: &mut Worker,
        warm: Judgement,
        cold: Judgement,
    ) -> Result<Judgement> {
        let with = |steadiness, judgement| Judgement {
            steadiness,
            ..judgement
        };
        for _ in 0..ROUNDS {
            // The children of one server share a hash seed, and would all fail alike.
            worker.restart(Lane::Solution);
            if self
                .run_warm(worker)
                .is_some_and(|again| again.verdict() == Verdict::Ac)
            {
                return Ok(with(Steadiness::Unstable, warm));
            }
            let again = self.run_cold(worker)?;
            if again.verdict() != Verdict::Ac {
                return Ok(with(Steadiness::Unstable, again));
            }
        }
        let message = format!(
            "{}: a case got {} from a warm start and AC from a cold one, time after time. \
             The cold verdict stands, and later cases ran cold",
            self.name(),
            warm.verdict()
        );
        self.notes
            .add(Note::new("fails-only-warm", message).with_help("--cold starts all so"));
        Ok(with(Steadiness::FailsOnlyWarm, cold))
    }

    /// Runs while nothing else does, so that a verdict does not depend on `--jobs`.
    fn settle_near_miss(&self, worker: &mut Worker) -> Result<Judgement> {
        debug!(
            "running {} again alone, since it only just timed out",
            self.name()
        );
        let mut judgement = self.run_cold(worker)?;
        for _ in 1..PASSES_ALONE {
            if judgement.verdict() == Verdict::Ac {
                judgement = self.run_cold(worker)?;
            }
        }
        if judgement.verdict() == Verdict::Ac {
            let message = format!(
                "{}: a case timed out while others ran, and passed twice alone; it is close \
                 to the limit, or its time varies",
                self.name()
            );
            self.notes.add(Note::new("passed-alone", message));
        }
        Ok(judgement)
    }
}
