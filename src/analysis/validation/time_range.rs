//! The time limits that a package's submissions allow.

use std::time::Duration;

use super::finding::Finding;
use crate::base::text::phrase::duration;
use crate::model::config::Warning;
use crate::problem::Margins;

/// Where a format has no margin, a slow submission is timed up to this many times the limit.
pub const USUAL_OVERRUN: f64 = 2.0;

/// A submission, with its time on its slowest case.
pub struct Timed {
    pub name: String,
    pub time: Duration,
}

pub struct TimeRange {
    pub scope: String,
    pub limit: Duration,
    pub margins: Option<Margins>,
    pub slowest_accepted: Timed,
    /// The quickest of those that must get TLE.
    pub quickest_too_slow: Option<Timed>,
}

impl TimeRange {
    pub fn words(&self) -> String {
        let Self {
            scope,
            limit,
            slowest_accepted: accepted,
            ..
        } = self;
        let overrun = limit.mul_f64(
            self.margins
                .map_or(USUAL_OVERRUN, |margins| margins.too_slow),
        );
        let upper = match &self.quickest_too_slow {
            Some(slow) if slow.time >= overrun => {
                format!(" up to at least {} ({})", duration(overrun), slow.name)
            }
            Some(slow) => format!(" and below {} ({})", duration(slow.time), slow.name),
            None => " up".to_owned(),
        };
        let safe = self.margins.map(|margins| {
            let least = accepted.time.mul_f64(margins.accepted);
            match self
                .quickest_too_slow
                .as_ref()
                .filter(|slow| slow.time < overrun)
                .map(|slow| slow.time.div_f64(margins.too_slow))
            {
                Some(most) if most < least => ", and none keeps the format's margins".to_owned(),
                Some(most) => format!(
                    ", or with the format's margins from {} to {}",
                    duration(least),
                    duration(most)
                ),
                None => format!(", or with the format's margins from {}", duration(least)),
            }
        });
        let upper = upper + &safe.unwrap_or_default();
        format!(
            "{scope} allows time limits from {} ({}){upper}; its own is {}",
            duration(accepted.time),
            accepted.name,
            duration(*limit)
        )
    }

    /// Without margins, it warns only of a submission on the wrong side of the limit.
    pub fn findings(&self) -> Vec<Finding> {
        let Margins { accepted, too_slow } = self.margins.unwrap_or(Margins {
            accepted: 1.0,
            too_slow: 1.0,
        });
        let warning = |Timed { name, time }: &Timed, rule: String| {
            let message = format!(
                "it takes {}, but {rule}; change the limit of {}, the cases or the submission",
                duration(*time),
                duration(self.limit)
            );
            Finding::warning(Warning::TimeMargin, name.clone(), message)
        };
        let (most, least) = (self.limit.div_f64(accepted), self.limit.mul_f64(too_slow));
        let slow = Some(&self.slowest_accepted).filter(|own| own.time > most);
        let quick = self
            .quickest_too_slow
            .as_ref()
            .filter(|own| own.time < least);
        let slow = slow.map(|own| {
            warning(
                own,
                format!(
                    "an accepted submission should take at most {}",
                    duration(most)
                ),
            )
        });
        let quick = quick.map(|own| {
            warning(
                own,
                format!(
                    "one that is too slow should take at least {}",
                    duration(least)
                ),
            )
        });
        slow.into_iter().chain(quick).collect()
    }
}
