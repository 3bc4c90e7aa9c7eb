//! Finds the hypothesis that fits all that a solution has done, and tests it on further inputs.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::behaviour::Behaviour;
use super::hypothesis::{Hypothesis, Observation};
use crate::analysis::harness::Harness;
use crate::base::cancel::Cancelled;
use crate::base::content::Content;
use crate::model::corpus::Contents;
use crate::problem::roles::{Mistakes, ParsedInput, Prediction};

/// A hypothesis is tested in at least the first this many rounds of inputs, and at most in the second.
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 20;
/// The next inputs are chosen to tell this many hypotheses apart.
const PANEL: usize = 16;
/// Each mistake must have changed the output on this many inputs.
const FEWEST_EFFECTS: usize = 2;
/// A constant output fits many hypotheses, so one must predict this many different answers.
const FEWEST_ANSWERS: usize = 4;

pub struct HypothesisSearch<'a> {
    mistakes: &'a dyn Mistakes,
    harness: &'a Harness<'a>,
    observations: Vec<Observation>,
    /// An input is taken out when it is tried. They are made only once there is a hypothesis to test.
    probes: Vec<Option<Box<dyn ParsedInput>>>,
    /// The predictions of some mistakes for each probe that was left.
    forecasts: HashMap<Vec<usize>, Rc<[Option<Prediction>]>>,
    rounds: usize,
}

impl<'a> HypothesisSearch<'a> {
    pub fn new(
        mistakes: &'a dyn Mistakes,
        harness: &'a Harness,
        mut observations: Vec<Observation>,
    ) -> Self {
        // Most hypotheses fall at the first few inputs, so those should be quick.
        observations.sort_by_cached_key(|observation| {
            (
                observation.parsed.answer().len(),
                observation.parsed.input().len(),
            )
        });
        Self {
            mistakes,
            harness,
            observations,
            probes: Vec::new(),
            forecasts: HashMap::new(),
            rounds: 0,
        }
    }

    /// Two mistakes are supposed only when no single one will do.
    pub fn conclude(mut self) -> Result<Option<Hypothesis>> {
        let count = self.mistakes.count();
        let singles = (0..count).map(|only| vec![only]);
        if let Some(hypothesis) = self.test(singles)? {
            return Ok(Some(hypothesis));
        }
        let pairs = (0..count).flat_map(|second| (0..second).map(move |first| vec![first, second]));
        self.test(pairs)
    }

    fn test(&mut self, candidates: impl Iterator<Item = Vec<usize>>) -> Result<Option<Hypothesis>> {
        let mut hypotheses = Vec::new();
        for mut hypothesis in candidates.map(Hypothesis::new) {
            if self
                .observations
                .iter()
                .all(|observation| hypothesis.weigh(observation))
            {
                hypotheses.push(hypothesis);
            }
        }
        // A hypothesis that has only just come to the fore has not been tested.
        let (mut leader, mut rounds_in_lead) = (Vec::new(), 0);
        for round in 0.. {
            hypotheses.sort_by_key(Hypothesis::rank);
            let Some(first) = hypotheses.first() else {
                break;
            };
            if first.mistakes != leader {
                (leader, rounds_in_lead) = (first.mistakes.clone(), 0);
            }
            self.make_probes();
            let rival = self.separating_probe(&hypotheses);
            let open = self.halving_probe(&hypotheses);
            let is_over = round == MOST_ROUNDS || self.harness.pool.cancel.is_requested();
            let is_tested = rounds_in_lead >= FEWEST_ROUNDS && open.is_none();
            if rival.is_none() && (is_tested || (is_over && rounds_in_lead > 0)) {
                return Ok(Some(first.clone()).filter(|hypothesis| self.is_confirmed(hypothesis)));
            }
            if is_over {
                break;
            }
            let chosen = [rival, open, self.exposing_probe(first), None];
            let observations = self.try_probes(chosen)?;
            rounds_in_lead += usize::from(!observations.is_empty());
            for observation in observations {
                hypotheses.retain_mut(|hypothesis| hypothesis.weigh(&observation));
                self.observations.push(observation);
            }
        }
        Ok(None)
    }

    fn is_confirmed(&self, hypothesis: &Hypothesis) -> bool {
        let is_shown = |&mistake: &usize| {
            let mut exposures = self
                .observations
                .iter()
                .filter(|seen| hypothesis.shows(mistake, &*seen.parsed));
            exposures.nth(FEWEST_EFFECTS - 1).is_some()
        };
        let predicted: HashSet<_> = self
            .observations
            .iter()
            .filter_map(|seen| hypothesis.predicted(seen))
            .collect();
        predicted.len() >= FEWEST_ANSWERS && hypothesis.mistakes.iter().all(is_shown)
    }

    fn make_probes(&mut self) {
        if self.probes.is_empty() {
            let mut seen: HashSet<_> = self
                .observations
                .iter()
                .map(|seen| seen.parsed.input())
                .collect();
            let probes = self.mistakes.probes().into_iter();
            self.probes = probes
                .map(|probe| seen.insert(probe.input()).then_some(probe))
                .collect();
        }
    }

    /// Lists the probes that are left. Neighbours are alike, so each round starts elsewhere.
    fn unused(&self) -> impl Iterator<Item = (usize, &dyn ParsedInput)> {
        let count = self.probes.len();
        let start = self.rounds * 263;
        let indices = (start..start + count).map(move |index| index % count);
        indices.filter_map(|index| Some((index, self.probes[index].as_deref()?)))
    }

    fn forecast(&mut self, hypothesis: &Hypothesis) -> Rc<[Option<Prediction>]> {
        let predict = |probe: &Option<Box<dyn ParsedInput>>| {
            Some(probe.as_ref()?.predict(&hypothesis.mistakes))
        };
        let known = self.forecasts.entry(hypothesis.mistakes.clone());
        known
            .or_insert_with(|| self.probes.iter().map(predict).collect())
            .clone()
    }

    /// Finds the input on which the first hypothesis, if it is right, refutes the most of the others.
    fn separating_probe(&mut self, hypotheses: &[Hypothesis]) -> Option<usize> {
        let (leader, rivals) = hypotheses.split_first()?;
        let own = self.forecast(leader);
        let panel = rivals.iter().step_by(rivals.len() / PANEL + 1);
        let panel: Vec<_> = panel.map(|rival| (rival, self.forecast(rival))).collect();
        let refuted = |(index, parsed): (usize, &dyn ParsedInput)| {
            let expected = leader.expects(own[index].as_ref()?, parsed)?;
            let is_refuted = |(rival, forecast): &&(&Hypothesis, Rc<[Option<Prediction>]>)| {
                let mut prediction = forecast[index].iter();
                prediction.any(|prediction| rival.forbids(&expected, prediction, parsed))
            };
            Some((panel.iter().filter(is_refuted).count(), index))
        };
        let counts = self.unused().filter_map(refuted);
        let (count, index) = counts.max_by_key(|(count, _)| *count)?;
        (count > 0).then_some(index)
    }

    /// Finds the input that halves what is not known of a limit. A known mistake with a round number
    /// leads only while no limit nearby fits better, so the rivals' limits count too.
    fn halving_probe(&mut self, hypotheses: &[Hypothesis]) -> Option<usize> {
        for hypothesis in hypotheses.iter().take(PANEL / 2) {
            let forecast = self.forecast(hypothesis);
            let open = |(index, _): (usize, _)| {
                Some((hypothesis.open_load(forecast[index].as_ref()?)?, index))
            };
            let mut loads: Vec<_> = self.unused().filter_map(open).collect();
            loads.sort_unstable();
            if let Some(&(_, index)) = loads.get(loads.len() / 2) {
                return Some(index);
            }
        }
        None
    }

    /// Finds an input on which a mistake of the hypothesis shows. Its mistakes take turns.
    fn exposing_probe(&self, hypothesis: &Hypothesis) -> Option<usize> {
        let mistake = hypothesis.mistakes[self.rounds % hypothesis.mistakes.len()];
        let (index, _) = self
            .unused()
            .find(|(_, parsed)| hypothesis.shows(mistake, *parsed))?;
        Some(index)
    }

    /// Any input stands in for one that is not chosen, since a hypothesis must also hold where nothing
    /// was expected of it.
    fn try_probes(&mut self, chosen: [Option<usize>; 4]) -> Result<Vec<Observation>> {
        let mut inputs = Vec::new();
        for index in chosen {
            let any = || Some(self.unused().next()?.0);
            let index = index
                .filter(|&index| self.probes[index].is_some())
                .or_else(any);
            inputs.extend(index.and_then(|index| self.probes[index].take()));
        }
        self.rounds += 1;
        let cases = Vec::from_iter(
            inputs
                .iter()
                .map(|parsed| [parsed.input(), parsed.answer()]),
        );
        let harness = self.harness;
        let behaviours = harness.pool.map(cases.len(), |worker, index| {
            let [input, answer] = cases[index].clone().map(Content::Memory);
            let run = harness.run(
                worker,
                Contents {
                    input,
                    answer: Some(answer),
                },
            )?;
            Ok(Behaviour::of(&run.judgement))
        });
        let behaviours = match behaviours {
            Err(error) if error.is::<Cancelled>() => Vec::new(),
            behaviours => behaviours?,
        };
        let observation = |(parsed, behaviour): (_, Option<_>)| {
            Some(Observation {
                parsed,
                behaviour: behaviour?,
            })
        };
        Ok(inputs
            .into_iter()
            .zip(behaviours)
            .filter_map(observation)
            .collect())
    }
}
