//! When a warm start can be trusted.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use super::Judgement;
use crate::limits::{Limits, MIB};
use crate::toolchain::WarmStart;
use crate::verdict::Verdict;

/// Before any fork, this many runs are cold, each with a hash seed and an address layout of its own.
const COLD_RUNS: usize = 6;
/// Once this many warm failures of one kind have been confirmed cold, the rest are believed.
const CONFIRMATIONS: usize = 3;
const MOST_LOST_SERVERS: usize = 5;
/// More than a start can cost that a forked child is not charged for.
const START_TIME: Duration = Duration::from_millis(40);
const START_MEMORY: u64 = 8 * MIB;

pub struct Warmth(Mutex<State>);

#[derive(Default)]
struct State {
    is_cold: bool,
    runs: usize,
    lost_servers: usize,
    confirmed: BTreeMap<Verdict, usize>,
    /// The warm verdict and the cold one.
    disagreement: Option<(Verdict, Verdict)>,
}

impl State {
    fn lose_server(&mut self) {
        self.lost_servers += 1;
        self.is_cold |= self.lost_servers > MOST_LOST_SERVERS;
    }
}

impl Warmth {
    pub fn new(is_cold: bool) -> Self {
        Self(Mutex::new(State {
            is_cold,
            ..State::default()
        }))
    }

    /// `attempt` runs the case once, warm if it is given a start.
    pub fn judge(
        &self,
        start: Option<&WarmStart>,
        limits: Limits,
        mut attempt: impl FnMut(Option<&WarmStart>) -> Result<Judgement>,
    ) -> Result<Judgement> {
        let starts_warm = start.is_some_and(|start| {
            let mut state = self.0.lock();
            state.runs += 1;
            !state.is_cold && (state.runs > COLD_RUNS || !start.forks)
        });
        if !starts_warm {
            return attempt(None);
        }
        // A server that cannot start, or that died, says nothing about the solution.
        let Some(warm) = attempt(start).ok().filter(|warm| warm.usage.cpu.is_some()) else {
            self.0.lock().lose_server();
            return attempt(None);
        };
        let is_near_limit = warm.verdict == Verdict::Mle
            || warm
                .usage
                .cpu
                .is_some_and(|cpu| cpu + START_TIME > limits.time.mul_f64(0.8))
            || warm
                .usage
                .memory
                .is_some_and(|memory| memory + START_MEMORY > limits.memory / 10 * 9);
        let is_believed = |state: &State| {
            state
                .confirmed
                .get(&warm.verdict)
                .is_some_and(|&count| count >= CONFIRMATIONS)
        };
        let is_innocent = matches!(warm.verdict, Verdict::Ac | Verdict::Bad);
        if !is_near_limit && (is_innocent || is_believed(&self.0.lock())) {
            return Ok(warm);
        }
        let mut cold = attempt(None)?;
        let mut state = self.0.lock();
        // Near a limit, a warm start saves nothing worth a second run.
        state.is_cold |= is_near_limit;
        if cold.verdict == warm.verdict {
            *state.confirmed.entry(warm.verdict).or_default() += 1;
        } else if !is_near_limit {
            (state.is_cold, state.disagreement) = (true, Some((warm.verdict, cold.verdict)));
            cold.failed_only_warm = cold.verdict == Verdict::Ac;
        }
        Ok(cold)
    }

    pub fn note(&self) -> Option<String> {
        let (warm, cold) = self.0.lock().disagreement?;
        Some(format!(
            "a case got {warm} from a warm start and {cold} from a cold one. The cold verdict stands, and later cases \
             ran cold. If the solution is not deterministic, try --cold or --sanitize"
        ))
    }
}
