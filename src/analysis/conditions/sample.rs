//! Explains one counterexample by a sample of generated inputs. A condition is fitted to half of
//! them, and stated only if the other half bears it out.

use super::condition::{self, FailureCondition};
use super::extraction::FeatureSet;
use super::guess::{Commonality, Guess};
use super::isolation;
use super::output_mismatch::Mismatch;
use super::table::{Observed, Row, Table};
use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::verdict::Verdict;
use crate::judge::Trial;
use crate::problem::roles::Feature;

/// The second half must have this many failures that owe nothing to the counterexample.
const FEWEST_FAILURES: usize = 10;

/// One input's features, with what the solution did on it.
pub struct Observation {
    features: Vec<Feature>,
    observed: Observed,
    /// Whether it was drawn afresh. One that varies another shares its accidents.
    is_independent: bool,
}

impl Observation {
    pub fn of(harness: &Harness, run: &JudgedInput, is_independent: bool) -> Option<Self> {
        let extractor = harness.problem().roles.extractor.as_deref();
        let terms = extractor.map_or(FeatureSet::Plain, FeatureSet::Described);
        let (answer, verdict) = (run.contents.answer.as_ref(), run.judgement.verdict());
        let mut features = terms.of_input(&run.contents.input, run.input().len() as u64)?;
        features.extend(terms.of_answer(answer));
        let is_known = answer.is_some() || harness.checks_alone || verdict != Verdict::Ac;
        let observed = Observed {
            verdict: is_known.then_some(verdict),
            mismatch: Mismatch::of(&run.judgement, answer),
        };
        Some(Self {
            features,
            observed,
            is_independent,
        })
    }

    fn add_to(self, table: &mut Table) {
        let values = table.values(self.features);
        table.rows.push(Row {
            values,
            observed: self.observed,
            is_fresh: self.is_independent,
        });
    }
}

pub fn of_counterexample(
    harness: &Harness,
    found: &JudgedInput,
    mut others: Vec<Observation>,
) -> Vec<Commonality> {
    let failure = found.judgement.verdict();
    let mut findings = Vec::new();
    if isolation::applies_to(failure) {
        let trial = Trial::of(&found.contents, harness.rules());
        let Harness { pool, judge, .. } = harness;
        findings.extend(isolation::finding(pool, judge, "the counterexample", trial));
    }
    let Some(own) = Observation::of(harness, found, false) else {
        return findings;
    };
    let mut table = Table::default();
    let second_half = others.split_off(others.len() / 2);
    others
        .into_iter()
        .chain([own])
        .for_each(|one| one.add_to(&mut table));
    let (fitted, known) = (condition::best(&table, failure), table.rows.len());
    second_half
        .into_iter()
        .for_each(|one| one.add_to(&mut table));
    let is_borne_out = |condition: &FailureCondition| {
        let later = table.rows[known..].iter().filter(|row| row.is_fresh);
        fitted
            .as_ref()
            .is_some_and(|fitted| fitted.is_like(condition))
            && condition.counts(&table, later).failing >= FEWEST_FAILURES
    };
    let mut guess = Guess::new(&table, failure);
    guess.condition = guess.condition.filter(is_borne_out);
    findings.extend(guess.finding(&table));
    findings
}
