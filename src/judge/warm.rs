//! Decides when a warm start can be trusted. It runs nothing itself.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::limits::{Limits, MIB, Usage};
use crate::verdict::Verdict;

/// Before any fork, this many runs are cold, each with a hash seed and an address layout of its
/// own.
const COLD_RUNS: usize = 6;
/// Once this many warm failures of one kind have been confirmed cold, the rest are believed.
const CONFIRMATIONS: usize = 3;
const MOST_LOST_SERVERS: usize = 5;
/// A forked child is not charged for its start, which costs less than these.
const START_TIME: Duration = Duration::from_millis(40);
const START_MEMORY: u64 = 8 * MIB;

/// What is known of one solution's warm starts.
#[derive(Default)]
pub struct WarmPolicy {
    has_given_up: bool,
    runs: usize,
    lost_servers: usize,
    confirmed: BTreeMap<Verdict, usize>,
}

/// Why a warm run is repeated cold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    NearLimit,
    UnconfirmedFailure,
}

impl WarmPolicy {
    /// Says whether the next run is to start warm. `forks` tells whether that would be a fork.
    pub fn starts_warm(&mut self, forks: bool) -> bool {
        self.runs += 1;
        !self.has_given_up && (self.runs > COLD_RUNS || !forks)
    }

    pub fn lose_server(&mut self) {
        self.lost_servers += 1;
        self.has_given_up |= self.lost_servers > MOST_LOST_SERVERS;
    }

    /// Gives nothing if a warm run with this result can be believed.
    pub fn doubt(&self, verdict: Verdict, usage: Usage, limits: Limits) -> Option<Doubt> {
        let is_near_time = usage
            .cpu
            .is_some_and(|cpu| cpu + START_TIME > limits.time.mul_f64(0.8));
        let is_near_memory = usage
            .memory
            .is_some_and(|memory| memory + START_MEMORY > limits.memory / 10 * 9);
        if verdict == Verdict::Mle || is_near_time || is_near_memory {
            return Some(Doubt::NearLimit);
        }
        let is_blameless = matches!(verdict, Verdict::Ac | Verdict::Bad);
        let is_confirmed = self.confirmed.get(&verdict) >= Some(&CONFIRMATIONS);
        (!is_blameless && !is_confirmed).then_some(Doubt::UnconfirmedFailure)
    }

    /// Learns from a cold repeat, and says whether it shows that warm starts behave differently.
    pub fn disagrees(&mut self, doubt: Doubt, warm: Verdict, cold: Verdict) -> bool {
        let disagrees = doubt == Doubt::UnconfirmedFailure && warm != cold;
        // Near a limit, a warm start saves nothing that is worth a second run.
        self.has_given_up |= disagrees || doubt == Doubt::NearLimit;
        if warm == cold {
            *self.confirmed.entry(warm).or_default() += 1;
        }
        disagrees
    }
}

#[cfg(test)]
mod tests {
    use super::Doubt::{NearLimit, UnconfirmedFailure};
    use super::*;
    use crate::verdict::Verdict::{Ac, Bad, Mle, Re, Tle, Wa};

    fn doubt(
        policy: &WarmPolicy,
        verdict: Verdict,
        milliseconds: u64,
        mebibytes: u64,
    ) -> Option<Doubt> {
        let limits = Limits {
            time: Duration::from_secs(1),
            memory: 100 * MIB,
            output: MIB,
        };
        let usage = Usage {
            wall: Duration::ZERO,
            cpu: Some(Duration::from_millis(milliseconds)),
            memory: Some(mebibytes * MIB),
        };
        policy.doubt(verdict, usage, limits)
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
            policy.disagrees(UnconfirmedFailure, Wa, Wa);
        }
        assert_eq!(doubt(&policy, Wa, 1, 1), None);
        assert_eq!(doubt(&policy, Re, 1, 1), Some(UnconfirmedFailure));
    }

    #[test]
    fn a_cold_repeat_may_end_the_warm_starts() {
        for (doubt, warm, cold, disagrees, stays_warm) in [
            (UnconfirmedFailure, Wa, Wa, false, true),
            (UnconfirmedFailure, Wa, Ac, true, false),
            (UnconfirmedFailure, Wa, Re, true, false),
            (NearLimit, Ac, Ac, false, false),
            (NearLimit, Ac, Tle, false, false),
        ] {
            let mut policy = WarmPolicy::default();
            assert_eq!(policy.disagrees(doubt, warm, cold), disagrees);
            assert_eq!(policy.starts_warm(false), stays_warm, "{warm} {cold}");
        }
    }

    #[test]
    fn forks_begin_after_six_runs_and_end_after_six_lost_servers() {
        let mut policy = WarmPolicy::default();
        assert!((0..6).all(|_| !policy.starts_warm(true)));
        for _ in 0..6 {
            assert!(policy.starts_warm(true));
            policy.lose_server();
        }
        assert!(!policy.starts_warm(true));
    }
}
