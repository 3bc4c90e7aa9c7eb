//! One or two mistakes that a solution may have, and how they have stood up so far.

use super::behaviour::{Behaviour, Fit};
use crate::base::text::phrase;
use crate::problem::roles::{Effect, ParsedInput, Prediction};

/// Two vague mistakes fit almost anything, so a pair's loose fits may exceed its exact answers by
/// only this much.
const MOST_SLACK: usize = 16;

/// What a solution did on one input.
pub struct Observation {
    pub parsed: Box<dyn ParsedInput>,
    pub behaviour: Behaviour,
}

#[derive(Clone)]
pub struct Hypothesis {
    pub mistakes: Vec<usize>,
    /// If one of them is a limit, the greatest load under which the solution was right.
    largest_right: i64,
    /// The least load under which it has failed.
    least_wrong: i64,
    loose_fits: usize,
    /// The number of answers that it predicted exactly.
    exact_answers: usize,
}

impl Hypothesis {
    pub fn new(mistakes: Vec<usize>) -> Self {
        Self {
            mistakes,
            largest_right: Prediction::NO_LOAD,
            least_wrong: i64::MAX,
            loose_fits: 0,
            exact_answers: 0,
        }
    }

    /// Adds an observation, and returns whether the hypothesis still holds.
    pub fn weigh(&mut self, Observation { parsed, behaviour }: &Observation) -> bool {
        let prediction = parsed.predict(&self.mistakes);
        let fit = behaviour.fit(&prediction, &**parsed);
        let has_printed = matches!(behaviour, Behaviour::Printed(_));
        self.loose_fits += usize::from(fit != Fit::Exact);
        self.exact_answers += usize::from(fit == Fit::Exact && has_printed);
        match (&prediction.loads[..], fit) {
            ([], Fit::None) | ([_, _, ..], _) => return false,
            ([load], Fit::None) => self.least_wrong = self.least_wrong.min(*load),
            // A crash may be the limit's doing as well, so it shows nothing about that.
            ([load], Fit::Exact) if has_printed => {
                self.largest_right = self.largest_right.max(*load)
            }
            _ => {}
        }
        let is_too_vague =
            self.mistakes.len() > 1 && self.loose_fits > self.exact_answers + MOST_SLACK;
        self.largest_right < self.least_wrong && !is_too_vague
    }

    /// The hypothesis that says the most comes first, and then the plainest.
    pub fn rank(&self) -> (usize, usize) {
        (self.loose_fits, self.mistakes.iter().sum())
    }

    /// Returns the solution's output if the hypothesis predicted it exactly, and any limit applies
    /// to the input.
    pub fn predicted<'a>(
        &self,
        Observation { parsed, behaviour }: &'a Observation,
    ) -> Option<&'a [u8]> {
        let Behaviour::Printed(output) = behaviour else {
            return None;
        };
        let prediction = parsed.predict(&self.mistakes);
        let is_exact = behaviour.fit(&prediction, &**parsed) == Fit::Exact;
        (is_exact && !prediction.loads.contains(&Prediction::NO_LOAD)).then_some(output)
    }

    /// Returns the load, if it is not known whether the solution bears it.
    pub fn open_load(&self, prediction: &Prediction) -> Option<i64> {
        let load = *prediction.loads.first()?;
        (self.largest_right < load && load < self.least_wrong).then_some(load)
    }

    /// Whether a solution that did this would refute the hypothesis.
    pub fn forbids(
        &self,
        behaviour: &Behaviour,
        prediction: &Prediction,
        parsed: &dyn ParsedInput,
    ) -> bool {
        let fit = behaviour.fit(prediction, parsed);
        match prediction.loads.first() {
            Some(&load) if load >= self.least_wrong => fit == Fit::Exact,
            Some(&load) if load > self.largest_right => false,
            _ => fit == Fit::None,
        }
    }

    /// Returns what the solution most likely does, unless the limit leaves that open.
    pub fn expects(&self, prediction: &Prediction, parsed: &dyn ParsedInput) -> Option<Behaviour> {
        let is_broken = prediction
            .loads
            .iter()
            .any(|&load| load >= self.least_wrong);
        Some(match &prediction.effect {
            _ if self.open_load(prediction).is_some() => return None,
            Effect::Harmless if !is_broken => Behaviour::Printed(parsed.answer().into()),
            Effect::Prints(answer) if !is_broken => Behaviour::Printed(answer[..].into()),
            _ => Behaviour::Crashed,
        })
    }

    /// Whether the solution would do otherwise on this input, if it lacked one of the mistakes.
    pub fn shows(&self, mistake: usize, parsed: &dyn ParsedInput) -> bool {
        let mut others = self.mistakes.clone();
        others.retain(|&other| other != mistake);
        let (with, without) = (parsed.predict(&self.mistakes), parsed.predict(&others));
        let is_broken = with.loads.iter().any(|&load| load >= self.least_wrong);
        if without.loads.len() < with.loads.len() {
            is_broken
        } else {
            !is_broken && with.effect != without.effect
        }
    }

    /// Returns how much the limit allows, as closely as that is known.
    pub fn room(&self) -> String {
        let (least, most) = (self.largest_right, self.least_wrong.saturating_sub(1));
        if least == most {
            phrase::grouped(least)
        } else if most.saturating_sub(least) <= (least / 10).max(2) {
            format!("about {}", phrase::grouped(phrase::roundest(least..=most)))
        } else {
            format!("{} to {}", phrase::grouped(least), phrase::grouped(most))
        }
    }
}
