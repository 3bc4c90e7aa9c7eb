//! What one solution's results come to under a scheme. Some results may not be known.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::scheme::{Group, Member, Scheme, Stop, Total, VerdictRule};
use crate::base::verdict::Verdict::{self, Ac, Bad, Ce, Je, Mle, Ole, Re, Tle, Wa};

/// Kattis ranks verdicts so, with the worst first.
const BY_SEVERITY: [Verdict; 8] = [Ce, Je, Bad, Re, Mle, Tle, Ole, Wa];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: f64,
}

#[derive(Default)]
pub struct Standing {
    /// The mark of the whole, once it is known.
    pub overall: Option<Mark>,
    pub groups: HashMap<String, Mark>,
    /// The cases whose results cannot change a mark.
    pub needless: Vec<Arc<str>>,
    /// The cases that count in some group. In CMS, a case may be in several.
    counted: HashSet<Arc<str>>,
}

impl Standing {
    pub fn of(scheme: &Scheme, cases: &HashMap<&str, Mark>) -> Self {
        let mut standing = Self::default();
        standing.overall = standing.grade(&scheme.root, cases);
        standing
            .needless
            .retain(|id| !standing.counted.contains(id));
        standing
    }

    fn grade(&mut self, group: &Group, cases: &HashMap<&str, Mark>) -> Option<Mark> {
        let needed: Vec<_> = group
            .needs
            .iter()
            .map(|name| self.groups.get(name).copied())
            .collect();
        let failure = needed.iter().flatten().find(|mark| mark.verdict != Ac);
        let marks = self.members(group, cases, failure.is_some());
        let mark = match failure {
            _ if needed.contains(&None) => return None,
            Some(&failure) => Mark {
                score: 0.0,
                ..failure
            },
            None => combined(group, &marks?),
        };
        self.groups.insert(group.name.clone(), mark);
        Some(mark)
    }

    /// Returns the marks of the members that count, if all of them are known.
    fn members(
        &mut self,
        group: &Group,
        cases: &HashMap<&str, Mark>,
        mut is_over: bool,
    ) -> Option<Vec<Mark>> {
        let mut marks = Vec::new();
        for member in &group.members {
            if is_over {
                self.needless.extend(member.cases());
                continue;
            }
            let mark = match member {
                Member::Case(id) => {
                    self.counted.insert(id.clone());
                    cases.get(&**id).copied()
                }
                Member::Group(inner) => self.grade(inner, cases),
            };
            is_over = mark.is_some_and(|mark| match group.stop {
                Stop::Never => false,
                Stop::AtFailure => mark.verdict != Ac,
                Stop::AtZero => mark.verdict != Ac && mark.score == 0.0,
            });
            marks.push(mark);
        }
        marks.into_iter().collect()
    }
}

/// Returns the most that a solution with these marks could score, if every case of the job has one.
pub fn ceiling(scheme: &Scheme, cases: &HashMap<&str, Mark>) -> Option<f64> {
    fn best(group: &Group, of_case: &impl Fn(&str) -> Option<Mark>) -> Option<Mark> {
        let marks = group.members.iter().map(|member| match member {
            Member::Case(id) => of_case(id),
            Member::Group(inner) => best(inner, of_case),
        });
        let mark = combined(group, &marks.collect::<Option<Vec<_>>>()?);
        let score = mark.score.min(group.most.unwrap_or(f64::MAX));
        Some(Mark { score, ..mark })
    }
    let unjudged = |id: &str| {
        scheme
            .unjudged
            .get(id)
            .map(|&score| Mark { verdict: Ac, score })
    };
    Some(
        best(&scheme.root, &|id| {
            cases.get(id).copied().or_else(|| unjudged(id))
        })?
        .score,
    )
}

fn combined(group: &Group, all: &[Mark]) -> Mark {
    let marks = if group.takes_last {
        &all[all.len().saturating_sub(1)..]
    } else {
        all
    };
    let has = |marks: &[Mark], verdict| marks.iter().any(|mark| mark.verdict == verdict);
    // No rule of a group may hide that a solution got no fair trial.
    let void = [Ce, Je, Bad].into_iter().find(|&verdict| has(all, verdict));
    let failure = match group.verdict {
        _ if group.needs_only_one && has(marks, Ac) => None,
        VerdictRule::AlwaysAccept => None,
        VerdictRule::FirstError => marks
            .iter()
            .map(|mark| mark.verdict)
            .find(|&verdict| verdict != Ac),
        VerdictRule::WorstError => BY_SEVERITY.into_iter().find(|&verdict| has(marks, verdict)),
    };
    let verdict = void.or(failure).unwrap_or(Ac);
    let scores = marks.iter().map(|mark| mark.score);
    let score = match group.total {
        Total::AllOrNothing(points) if verdict == Ac => points,
        Total::AllOrNothing(_) => 0.0,
        _ if marks.is_empty() => 0.0,
        Total::Sum => scores.sum(),
        Total::Average => scores.sum::<f64>() / marks.len() as f64,
        Total::Min => scores.fold(f64::INFINITY, f64::min),
        Total::Max => scores.fold(f64::NEG_INFINITY, f64::max),
        Total::Product => scores.product(),
    };
    // Three thirds of 100 are to be 100.
    Mark {
        verdict,
        score: (score * group.factor.unwrap_or(1.0) * 1e9).round() / 1e9,
    }
}
