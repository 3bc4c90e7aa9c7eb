//! Decides when a warm start can be trusted. It runs nothing itself.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::limits::{Limits, MIB, Usage};
use crate::base::verdict::Verdict;

/// Once this many warm failures of one kind have been confirmed cold, the rest are believed.
const CONFIRMATIONS: usize = 3;
const MOST_LOST_SERVERS: usize = 5;
const MOST_USELESS_KEPT_RUNS: usize = 5;
/// Code that a kept JVM has compiled may be this many times quicker than in a new one.
const KEPT_SPEEDUP: u32 = 20;
/// Reading an input of this many bytes takes no time to speak of, even in a new JVM.
const SMALL_INPUT: u64 = 4096;
/// A start is taken to cost at least this, since a short cold run may end before it has imported
/// all that a server has.
const LEAST_START: StartCost = StartCost {
    time: Duration::from_millis(40),
    memory: 8 * MIB,
};

/// What a warm run is not charged for, at most.
#[derive(Clone, Copy)]
struct StartCost {
    time: Duration,
    memory: u64,
}

/// What is known of one solution's warm starts.
#[derive(Default)]
pub struct WarmPolicy {
    has_given_up: bool,
    runs: usize,
    /// There will be this many runs, if that is known.
    expected_runs: usize,
    /// No larger input has had a JVM of its own.
    largest_input: u64,
    lost_servers: usize,
    /// The number of runs in a kept JVM that were of no use.
    useless_kept_runs: usize,
    confirmed: BTreeMap<Verdict, usize>,
    /// Every cold run includes a start, so the cheapest one shows what a start can cost.
    start: Option<StartCost>,
}

/// Why a warm run is repeated cold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    NearLimit,
    UnconfirmedFailure,
}

impl WarmPolicy {
    pub fn expect(&mut self, runs: usize) {
        self.expected_runs = runs;
    }

    /// Returns whether the next run is to start warm. `cold_runs` of them must not: these are
    /// spread evenly over the expected runs, or else come first.
    pub fn starts_warm(&mut self, cold_runs: usize) -> bool {
        let (index, count) = (self.runs, self.expected_runs.max(cold_runs));
        self.runs += 1;
        let is_cold = index < count && (index * cold_runs) % count < cold_runs;
        !self.has_given_up && self.start.is_some() && !is_cold
    }

    pub fn measure_cold(&mut self, usage: Usage) {
        let Some((time, memory)) = usage.cpu.zip(usage.memory) else {
            return;
        };
        let known = self.start.unwrap_or(StartCost { time, memory });
        self.start = Some(StartCost {
            time: time.min(known.time).max(LEAST_START.time),
            memory: memory.min(known.memory).max(LEAST_START.memory),
        });
    }

    /// Returns whether an input of this size is to be tried in a kept JVM. The first run shows what
    /// a start costs, and a new JVM shows what each larger size does.
    pub fn keeps(&mut self, size: u64) -> bool {
        let is_larger = size > SMALL_INPUT.max(self.largest_input + self.largest_input / 16);
        if is_larger {
            self.largest_input = size;
        }
        !is_larger && self.start.is_some() && self.useless_kept_runs <= MOST_USELESS_KEPT_RUNS
    }

    /// Whether a pass in a kept JVM is so far from the limits that a new one would pass too.
    pub fn believes_kept(&self, usage: Usage, limits: Limits) -> bool {
        let cpu = usage.cpu.map(|cpu| cpu * KEPT_SPEEDUP);
        self.doubt(Verdict::Ac, Usage { cpu, ..usage }, limits)
            .is_none()
    }

    pub fn distrust_kept(&mut self) {
        self.useless_kept_runs += 1;
    }

    pub fn lose_server(&mut self) {
        self.lost_servers += 1;
        self.has_given_up |= self.lost_servers > MOST_LOST_SERVERS;
    }

    /// Returns `None` if a warm run with this result can be believed.
    pub fn doubt(&self, verdict: Verdict, usage: Usage, limits: Limits) -> Option<Doubt> {
        let start = self.start.unwrap_or(LEAST_START);
        let is_near_time = usage
            .cpu
            .is_some_and(|cpu| cpu + start.time > limits.time.mul_f64(0.8));
        let is_near_memory = usage
            .memory
            .is_some_and(|memory| memory + start.memory > limits.memory / 10 * 9);
        if verdict == Verdict::Mle || is_near_time || is_near_memory {
            return Some(Doubt::NearLimit);
        }
        let is_blameless = matches!(verdict, Verdict::Ac | Verdict::Bad);
        let is_confirmed = self.confirmed.get(&verdict) >= Some(&CONFIRMATIONS);
        (!is_blameless && !is_confirmed).then_some(Doubt::UnconfirmedFailure)
    }

    /// Learns from the cold repeat of a warm run.
    pub fn learn(&mut self, doubt: Doubt, warm: Verdict, cold: Verdict) {
        // Near a limit, a warm start saves nothing that is worth a second run.
        self.has_given_up |= warm != cold || doubt == Doubt::NearLimit;
        if warm == cold {
            *self.confirmed.entry(warm).or_default() += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::Doubt::{NearLimit, UnconfirmedFailure};
    use super::*;
    use crate::base::verdict::Verdict::{Ac, Bad, Mle, Re, Tle, Wa};

    const LIMITS: Limits = Limits {
        time: Duration::from_secs(1),
        memory: 100 * MIB,
        output: MIB,
    };

    fn usage(milliseconds: u64, mebibytes: u64) -> Usage {
        Usage {
            wall: Duration::ZERO,
            cpu: Some(Duration::from_millis(milliseconds)),
            memory: Some(mebibytes * MIB),
        }
    }

    fn doubt(
        policy: &WarmPolicy,
        verdict: Verdict,
        milliseconds: u64,
        mebibytes: u64,
    ) -> Option<Doubt> {
        policy.doubt(verdict, usage(milliseconds, mebibytes), LIMITS)
    }

    /// A policy that has seen one quick cold run.
    fn measured() -> WarmPolicy {
        let mut policy = WarmPolicy::default();
        policy.measure_cold(usage(1, 1));
        policy
    }

    #[test]
    fn no_warm_pass_is_believed_that_a_cold_start_would_take_past_a_limit() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut believed = 0;
        for _ in 0..10_000 {
            let mut draw = || (random.random_range(0..900), random.random_range(0..90));
            let (start_time, start_memory) = draw();
            let mut policy = WarmPolicy::default();
            assert!(!policy.starts_warm(0));
            for (time, memory) in [draw(), draw(), draw()] {
                policy.measure_cold(usage(start_time + time, start_memory + memory));
            }
            let (time, memory) = draw();
            if doubt(&policy, Ac, time, memory).is_none() {
                believed += 1;
                assert!(start_time + time <= 1000 && start_memory + memory <= 100);
            }
        }
        assert!(believed > 100, "{believed}");
    }

    #[test]
    fn only_a_pass_well_within_the_limits_is_believed_at_once() {
        for (verdict, milliseconds, mebibytes, expected) in [
            (Ac, 750, 82, None),
            (Bad, 1, 1, None),
            (Ac, 770, 1, Some(NearLimit)),
            (Ac, 1, 83, Some(NearLimit)),
            (Mle, 1, 1, Some(NearLimit)),
            (Tle, 1500, 1, Some(NearLimit)),
            (Wa, 1, 1, Some(UnconfirmedFailure)),
            (Re, 1, 1, Some(UnconfirmedFailure)),
        ] {
            let found = doubt(&WarmPolicy::default(), verdict, milliseconds, mebibytes);
            assert_eq!(found, expected, "{verdict} {milliseconds} {mebibytes}");
        }
    }

    #[test]
    fn a_failure_is_believed_after_three_of_its_own_kind() {
        let mut policy = WarmPolicy::default();
        for _ in 0..3 {
            assert_eq!(doubt(&policy, Wa, 1, 1), Some(UnconfirmedFailure));
            policy.learn(UnconfirmedFailure, Wa, Wa);
        }
        assert_eq!(doubt(&policy, Wa, 1, 1), None);
        assert_eq!(doubt(&policy, Re, 1, 1), Some(UnconfirmedFailure));
    }

    #[test]
    fn a_cold_repeat_may_end_the_warm_starts() {
        for (doubt, warm, cold, stays_warm) in [
            (UnconfirmedFailure, Wa, Wa, true),
            (UnconfirmedFailure, Wa, Ac, false),
            (UnconfirmedFailure, Wa, Re, false),
            (NearLimit, Ac, Ac, false),
            (NearLimit, Ac, Tle, false),
        ] {
            let mut policy = measured();
            policy.learn(doubt, warm, cold);
            assert_eq!(policy.starts_warm(0), stays_warm, "{warm} {cold}");
        }
    }

    #[test]
    fn the_cold_runs_are_spread_over_the_expected_ones() {
        for count in [1, 15, 16, 17, 40, 1000] {
            let mut policy = measured();
            policy.expect(count);
            let cold: Vec<_> = (0..count).filter(|_| !policy.starts_warm(16)).collect();
            assert_eq!(cold.len(), count.min(16));
            assert!(cold[cold.len() - 1] >= count * 7 / 8, "{cold:?}");
        }
    }

    #[test]
    fn forks_begin_after_six_runs_and_end_after_six_lost_servers() {
        let mut policy = measured();
        assert!((0..6).all(|_| !policy.starts_warm(6)));
        for _ in 0..6 {
            assert!(policy.starts_warm(6));
            policy.lose_server();
        }
        assert!(!policy.starts_warm(6));
    }
}
