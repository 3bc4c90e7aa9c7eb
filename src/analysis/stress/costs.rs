//! Shares the time of a search among inputs of each effort, and learns what the reference can take.

use std::time::Duration;

use crate::problem::roles::{Effort, SizeClass, Width};

/// An input costs nothing extra if it is compared within this many times the time of the cheapest.
const FREE_FACTOR: f64 = 1.5;
/// Each account may spend this share of the time beyond that, as if the search had begun earlier.
const SHARE: f64 = 0.02;
const HEAD_START: Duration = Duration::from_secs(3);
/// Small inputs that have shown nothing for this long are unlikely to, so later time is shared more freely.
const EARLY: Duration = Duration::from_secs(5);
const LATE_SHARE: f64 = 0.25;
/// A mean is believed after this many inputs.
const FEWEST_MEASURED: u32 = 10;
/// After this many draws in a row without a run, times its rank, an effort is tried whatever it costs.
const IDLE_DRAWS: usize = 64;

/// What became of the inputs of one effort.
#[derive(Clone, Copy, Default)]
struct Record {
    spent: Duration,
    compared: u32,
    spent_on_compared: Duration,
    dropped: u32,
    spent_on_dropped: Duration,
    answers: u32,
    time_outs: u32,
    slowest_answer: Duration,
}

/// The time limits of the reference.
#[derive(Clone, Copy)]
pub struct Patience {
    /// For an input that may be too much for a brute force.
    pub short: Duration,
    /// For one that it is likely to manage.
    pub long: Duration,
}

#[derive(Default)]
pub struct Costs {
    records: [[Record; Width::COUNT]; SizeClass::COUNT],
    /// The number of draws since the last new input.
    pub idle_draws: usize,
}

impl Costs {
    /// Whether an input of this effort is worth making, this far into the search. Each width of a
    /// small size has an account of its own, and each larger size has one.
    pub fn admits(&self, effort: Effort, elapsed: Duration) -> bool {
        let (size, width) = (effort.size as usize, effort.width as usize);
        let account = match effort.size.is_small() {
            true => &self.records[size][width..=width],
            false => &self.records[size][..],
        };
        let Some(free) = self.cheapest().map(|cheapest| FREE_FACTOR * cheapest) else {
            return true;
        };
        // A dropped input gets the same free time as a compared one, but its unused time is not credited.
        let extra = |record: &Record| {
            let of_dropped = record
                .spent_on_dropped
                .as_secs_f64()
                .min(free * f64::from(record.dropped));
            record.spent.as_secs_f64() - free * f64::from(record.compared) - of_dropped
        };
        let allowance = SHARE * (elapsed + HEAD_START).as_secs_f64()
            + LATE_SHARE * elapsed.saturating_sub(EARLY).as_secs_f64();
        effort == Effort::LEAST
            || self.idle_draws > IDLE_DRAWS * (size + width)
            || account.iter().map(extra).sum::<f64>() <= allowance
    }

    /// Returns the least mean time of an effort, in seconds.
    fn cheapest(&self) -> Option<f64> {
        let all = self.records.as_flattened().iter();
        let measured = all.filter(|record| record.compared >= FEWEST_MEASURED);
        let means =
            measured.map(|record| (record.spent_on_compared / record.compared).as_secs_f64());
        means.reduce(f64::min)
    }

    /// Returns the reference's time for an input, unless it has mostly timed out on as little
    /// effort or less.
    pub fn time_for_reference(&self, effort: Effort, patience: Patience) -> Option<Duration> {
        let (size, width) = (effort.size as usize, effort.width as usize);
        let below = self.records[..=size].iter().flat_map(|row| &row[..=width]);
        if below
            .skip(1)
            .any(|record| record.time_outs > record.answers)
        {
            return None;
        }
        let has_managed_large = self.records[SizeClass::UpTo30000 as usize]
            .iter()
            .any(|record| record.answers > 0);
        if effort.size == SizeClass::Full && has_managed_large {
            return Some(patience.long);
        }
        // The slowest answer to a tiny input shows what it takes to start.
        let least = &self.records[0][0];
        Some(match least.answers {
            0 => patience.long,
            _ => patience.short.max(3 * least.slowest_answer),
        })
    }

    pub fn has_tried(&self, size: SizeClass) -> bool {
        self.records[size as usize]
            .iter()
            .any(|record| !record.spent.is_zero())
    }

    pub fn add_answer(&mut self, effort: Effort, time: Duration) {
        let record = self.record(effort);
        record.answers += 1;
        record.slowest_answer = record.slowest_answer.max(time);
    }

    pub fn add_time_out(&mut self, effort: Effort) {
        self.record(effort).time_outs += 1;
    }

    pub fn add_dropped(&mut self, effort: Effort, time: Duration) {
        let record = self.record(effort);
        record.spent += time;
        record.spent_on_dropped += time;
        record.dropped += 1;
    }

    /// `time` is all that went into one input.
    pub fn add_input(&mut self, effort: Effort, time: Duration, was_compared: bool) {
        let record = self.record(effort);
        record.spent += time;
        if was_compared {
            record.compared += 1;
            record.spent_on_compared += time;
        }
    }

    fn record(&mut self, effort: Effort) -> &mut Record {
        &mut self.records[effort.size as usize][effort.width as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Patience = Patience {
        short: Duration::from_millis(100),
        long: Duration::from_secs(1),
    };

    fn effort(size: SizeClass, width: Width) -> Effort {
        Effort { size, width }
    }

    #[test]
    fn a_costly_size_waits_until_it_has_earned_its_time_or_nothing_else_is_left() {
        let (mut costs, large) = (Costs::default(), effort(SizeClass::UpTo3000, Width::Full));
        (0..20).for_each(|_| costs.add_input(Effort::LEAST, Duration::from_millis(1), true));
        costs.add_input(large, Duration::from_millis(500), true);
        let admits = |costs: &Costs, seconds| costs.admits(large, Duration::from_secs(seconds));
        assert_eq!([admits(&costs, 1), admits(&costs, 60)], [false, true]);
        costs.idle_draws = 1000;
        assert!(admits(&costs, 1));
    }

    #[test]
    fn inputs_that_a_validator_drops_do_not_starve_their_kind() {
        let (mut costs, wide) = (Costs::default(), effort(SizeClass::UpTo6, Width::Full));
        (0..20).for_each(|_| costs.add_input(Effort::LEAST, Duration::from_millis(10), true));
        (0..200).for_each(|_| costs.add_dropped(wide, Duration::from_millis(5)));
        assert!(costs.admits(wide, Duration::from_secs(1)));
    }

    #[test]
    fn a_time_out_spares_the_reference_only_what_is_as_hard_in_both_ways() {
        let mut costs = Costs::default();
        costs.add_time_out(Effort::LEAST);
        costs.add_time_out(effort(SizeClass::UpTo60, Width::UpTo300));
        let asks = |size, width| {
            costs
                .time_for_reference(effort(size, width), PATIENCE)
                .is_some()
        };
        assert!(asks(SizeClass::UpTo14, Width::Full) && asks(SizeClass::UpTo300, Width::UpTo10));
        assert!(!asks(SizeClass::UpTo60, Width::Full) && !asks(SizeClass::Full, Width::Full));
    }
}
