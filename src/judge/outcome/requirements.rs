//! What a solution's results must come to as a whole: verdicts that must occur, and scores.

use std::collections::{BTreeSet, HashMap};

use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::model::expectation::{self, Expectation, Part};
use crate::model::schema::{self, CaseResult, GroupResult, SolutionEntry};
use crate::model::scoring::{self, Group, Mark, Objective, Question, Scheme, Standing};

/// One solution's results so far.
pub struct SolutionResults<'a> {
    pub entry: &'a SolutionEntry,
    results: &'a [&'a CaseResult],
    /// `None` unless all the problem's cases are in the job.
    scheme: Option<&'a Scheme>,
    pub standing: Standing,
    /// With only some of the cases, the most that the solution could still score, and the full score.
    ceiling: Option<(f64, f64)>,
}

/// Returns what the package's grader must be asked next about a solution's results.
pub fn open_question(
    entry: &SolutionEntry,
    results: &[&CaseResult],
    scheme: &Scheme,
) -> Option<Question> {
    SolutionResults::new(entry, results, Some(scheme))
        .standing
        .open_question
}

impl<'a> SolutionResults<'a> {
    pub fn new(
        entry: &'a SolutionEntry,
        results: &'a [&'a CaseResult],
        scheme: Option<&'a Scheme>,
    ) -> Self {
        let mark = |result: &CaseResult| Mark {
            verdict: result.verdict,
            score: result.score.unwrap_or(0.0),
        };
        let marks = || {
            results
                .iter()
                .map(|result| (&*result.case, mark(result)))
                .collect::<HashMap<_, _>>()
        };
        let whole = scheme.filter(|_| !entry.filtered);
        // Where the least score is the best, no part of the cases can show that it is out of reach.
        let partial = scheme.filter(|scheme| {
            entry.filtered && scheme.is_scored && scheme.root.least != scheme.full
        });
        Self {
            entry,
            results,
            scheme: whole,
            standing: whole
                .map(|scheme| Standing::of(scheme, &marks()))
                .unwrap_or_default(),
            ceiling: partial.and_then(|scheme| scoring::ceiling(scheme, &marks()).zip(scheme.full)),
        }
    }

    pub fn is_scored(&self) -> bool {
        self.scheme.is_some_and(|scheme| scheme.is_scored)
    }

    /// Under `--score min`, a rejected output would lower the total, so there is none.
    pub fn score(&self) -> Option<f64> {
        if let Some(objective) = self.entry.objective {
            let rejected = (objective == Objective::Max).then_some(0.0);
            let total = self
                .results
                .iter()
                .map(|result| result.score.or(rejected))
                .sum();
            return if self.results.len() == self.entry.cases {
                total
            } else {
                None
            };
        }
        Some(self.standing.overall.filter(|_| self.is_scored())?.score)
    }

    /// Says that the score is worse than in the baseline, where it was `before`. Under `--score`, the
    /// cases that both have scored are compared.
    pub fn loss_since(&self, before: Option<f64>) -> Option<String> {
        let is_meant_to_pass = self.entry.expectation.iter().all(Expectation::must_pass);
        let (objective, (now, before)) = match self.entry.objective {
            Some(objective) if self.results.len() == self.entry.cases => {
                let totals = schema::totals_beside_baseline(self.results);
                if totals.is_none()
                    && before.is_some()
                    && self.results.iter().any(|result| result.score.is_some())
                {
                    return Some("the baseline has none of its cases; make a new one".to_owned());
                }
                (objective, totals?)
            }
            _ => (self.scheme?.objective, self.score().zip(before)?),
        };
        (is_meant_to_pass && objective.is_worse(now, before)).then(|| {
            format!(
                "it scores {}, which is worse than the baseline's {}",
                phrase::score(now),
                phrase::score(before)
            )
        })
    }

    /// Lists the groups that hold cases and have a mark.
    pub fn groups(&self) -> Vec<GroupResult> {
        let scheme = self.scheme.filter(|scheme| scheme.is_scored);
        let groups = scheme
            .map(|scheme| scheme.root.with_subgroups())
            .unwrap_or_default();
        let mut results = Vec::new();
        for group in groups.into_iter().skip(1) {
            let has_cases = group
                .members
                .iter()
                .any(|member| matches!(member, scoring::Member::Case(_)));
            if let Some(mark) = self.standing.groups.get(&group.name).filter(|_| has_cases) {
                results.push(GroupResult {
                    name: group.name.clone(),
                    verdict: mark.verdict,
                    score: mark.score,
                });
            }
        }
        results
    }

    /// Whether each verdict and each message that must occur has done so.
    pub fn has_all_occurrences(&self) -> bool {
        self.entry.expectation.iter().all(|expectation| {
            let mut parts = expectation.parts.iter();
            self.has_required_verdicts(expectation)
                && parts.all(|part| self.absences(part).is_empty())
        })
    }

    pub fn has_required_verdicts(&self, expectation: &Expectation) -> bool {
        let is_met = |verdicts: &BTreeSet<Verdict>| {
            self.results
                .iter()
                .any(|result| verdicts.contains(&result.verdict))
        };
        expectation.demands().all(is_met)
    }

    /// Returns what is not met, or not yet known to be, besides the required verdicts of the whole.
    pub fn shortfalls(&self) -> Vec<String> {
        let mut shortfalls = self.scores_out_of_range();
        if shortfalls.is_empty() {
            shortfalls.extend(self.lack_of_full_score());
        }
        let Some(expectation) = &self.entry.expectation else {
            return shortfalls;
        };
        // Of a part of the cases, the first failure is the best guess.
        let mut verdicts = self.results.iter().map(|result| result.verdict);
        let guess = verdicts
            .find(|&verdict| verdict != Verdict::Ac)
            .unwrap_or(Verdict::Ac);
        let overall = self.standing.overall.map_or(guess, |mark| mark.verdict);
        if !expectation.overall.is_empty() && !expectation.overall.contains(&overall) {
            let wanted = expectation::either(&expectation.overall);
            shortfalls.push(format!(
                "its verdict as a whole must be {wanted}, and is {overall}"
            ));
        }
        let has_full_score = self
            .score()
            .zip(self.full())
            .is_some_and(|(score, full)| scoring::is_same(score, full));
        if expectation.is_partial && has_full_score {
            shortfalls.push("it must not get the full score, and does".to_owned());
        }
        for part in &expectation.parts {
            shortfalls.extend(self.absences(part));
            shortfalls.extend(self.wrong_scores(part));
        }
        shortfalls
    }

    fn scores_out_of_range(&self) -> Vec<String> {
        let scheme = self.scheme.filter(|scheme| scheme.is_scored);
        let groups = scheme
            .iter()
            .flat_map(|scheme| scheme.root.with_subgroups());
        let complaint = |group: &Group| {
            let score = self.standing.groups.get(&group.name)?.score;
            let allowed = score
                .max(group.least.unwrap_or(f64::MIN))
                .min(group.most.unwrap_or(f64::MAX));
            (!scoring::is_same(score, allowed)).then(|| {
                format!(
                    "data/{} scores {}, which is outside its range; correct the package's scores",
                    group.name,
                    phrase::score(score)
                )
            })
        };
        groups.filter_map(complaint).collect()
    }

    fn full(&self) -> Option<f64> {
        self.scheme?.full
    }

    /// A failing case is reported for itself, so this is about the cases that pass in part.
    pub fn lack_of_full_score(&self) -> Option<String> {
        let at_most = self.ceiling.filter(|(most, full)| most < full);
        let is_held_to_it = self.entry.expectation.iter().all(|expectation| {
            expectation.must_pass() && expectation.parts.iter().all(|part| part.score.is_none())
        });
        let has_passed = self
            .results
            .iter()
            .all(|result| result.verdict == Verdict::Ac);
        let overall = self
            .standing
            .overall
            .map_or(Verdict::Ac, |mark| mark.verdict);
        if is_held_to_it && has_passed && overall != Verdict::Ac {
            return Some(format!(
                "it passes each case, but the grader gives the whole {overall}"
            ));
        }
        let (score, full) = self.score().zip(self.full()).or(at_most)?;
        (is_held_to_it && has_passed && !scoring::is_same(score, full)).then(|| {
            format!(
                "it must get the full score of {}, and gets {}{}",
                phrase::score(full),
                if at_most.is_some() { "at most " } else { "" },
                phrase::score(score)
            )
        })
    }

    fn absences(&self, part: &Part) -> Vec<String> {
        let covered = || {
            self.results
                .iter()
                .filter(|result| part.covers(&result.case))
        };
        let some_case = match part.pattern.as_str() {
            "" => "some case".to_owned(),
            pattern => format!("some case of {pattern}"),
        };
        let mut absences = Vec::new();
        let required = || covered().filter(|result| part.required.contains(&result.verdict));
        let earn_part = required().all(|result| result.score > Some(0.0));
        if !part.required.is_empty() && required().next().is_none() {
            absences.push(format!(
                "{some_case} must get {}, and none does",
                expectation::either(&part.required)
            ));
        } else if part.earns_part.is_some_and(|wanted| wanted != earn_part) {
            absences.push(match earn_part {
                true => format!("{some_case} must earn nothing, and each earns a part"),
                false => format!("{some_case} earns nothing, and each must earn a part"),
            });
        }
        if let Some(message) = &part.message
            && !covered().any(|result| result.messages.contains(message))
        {
            absences.push(format!(
                "the checker must say `{message}` on {some_case}, and never does"
            ));
        }
        absences
    }

    fn wrong_scores(&self, part: &Part) -> Vec<String> {
        let Some([low, high]) = part.score else {
            return Vec::new();
        };
        let of_group = |name: &String| {
            (
                format!(" in {name}"),
                self.standing.groups.get(name).map(|mark| mark.score),
            )
        };
        let scores = match (part.pattern.as_str(), &part.groups[..]) {
            ("", _) => vec![(String::new(), self.score())],
            (pattern, []) => vec![(format!(" in {pattern}"), None)],
            (_, groups) => groups.iter().map(of_group).collect(),
        };
        let is_within = |score: f64| scoring::is_same(score, score.clamp(low, high));
        let mut wanted = phrase::score(low);
        if low != high {
            wanted += &format!(" to {}", phrase::score(high));
        }
        let wrong = scores
            .into_iter()
            .filter(|(_, score)| !score.is_some_and(is_within));
        let complaint = |(place, score): (String, Option<f64>)| {
            let found = score.map_or_else(|| "not known".to_owned(), phrase::score);
            format!("its score{place} must be {wanted}, and is {found}")
        };
        wrong.map(complaint).collect()
    }
}
