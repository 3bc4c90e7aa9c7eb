//! What one solution's results come to under a scheme. Some results may not be known.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::scheme::{Group, Mark, Member, Question, Scheme, Stop, Total, VerdictRule};
use crate::base::verdict::Verdict::{self, Ac, Bad, Ce, Je, Mle, Ole, Re, Tle, Wa};

/// Kattis ranks verdicts so, with the worst first.
const BY_SEVERITY: [Verdict; 8] = [Ce, Je, Bad, Re, Mle, Tle, Ole, Wa];

#[derive(Default)]
pub struct Standing {
    /// The mark of the whole, once it is known.
    pub overall: Option<Mark>,
    pub groups: HashMap<String, Mark>,
    /// The cases whose results cannot change a mark.
    pub needless: Vec<Arc<str>>,
    /// The cases of the groups whose needs are not met, each with the need and its verdict.
    pub blocked: HashMap<Arc<str>, (String, Verdict)>,
    /// The grader's answer to this is needed next.
    pub open_question: Option<Question>,
    /// The cases that count in some group. In CMS, a case may be in several.
    counted: HashSet<Arc<str>>,
}

impl Standing {
    pub fn of(scheme: &Scheme, cases: &HashMap<&str, Mark>) -> Self {
        let mut standing = Self::default();
        standing.overall = standing.grade(scheme, &scheme.root, cases);
        standing
            .needless
            .retain(|id| !standing.counted.contains(id));
        standing
    }

    fn grade(
        &mut self,
        scheme: &Scheme,
        group: &Group,
        cases: &HashMap<&str, Mark>,
    ) -> Option<Mark> {
        let needed: Vec<_> = group
            .needs
            .iter()
            .map(|name| self.groups.get(name).copied())
            .collect();
        let failure = needed
            .iter()
            .zip(&group.needs)
            .find_map(|(mark, name)| Some((mark.filter(|mark| mark.verdict != Ac)?, name)));
        let marks = self.members(scheme, group, cases, failure.is_some());
        let mark = match failure {
            _ if needed.contains(&None) => return None,
            Some((failure, name)) => {
                let cases = group.members.iter().flat_map(Member::cases);
                self.blocked
                    .extend(cases.map(|id| (id, (name.clone(), failure.verdict))));
                Mark {
                    score: 0.0,
                    ..failure
                }
            }
            None => self.graded(scheme, group, &marks?)?,
        };
        self.groups.insert(group.name.clone(), mark);
        Some(mark)
    }

    /// No grader is asked about an empty group, or one in which a solution got no fair trial.
    fn graded(&mut self, scheme: &Scheme, group: &Group, marks: &[Mark]) -> Option<Mark> {
        let usual = combined(group, marks);
        let is_asked = !marks.is_empty() && ![Ce, Je, Bad].contains(&usual.verdict);
        let Some(arguments) = group.grader.clone().filter(|_| is_asked) else {
            return Some(usual);
        };
        let line = |mark: &Mark| match mark.verdict {
            Re | Mle | Ole => format!("RTE {}\n", mark.score),
            verdict => format!("{verdict} {}\n", mark.score),
        };
        let question = Question {
            arguments,
            lines: marks.iter().map(line).collect(),
        };
        let answer = scheme.gradings.get(&question).copied();
        if answer.is_none() {
            self.open_question = Some(question);
        }
        answer
    }

    /// Returns the marks of the members that count, if all of them are known.
    fn members(
        &mut self,
        scheme: &Scheme,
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
                Member::Group(inner) => self.grade(scheme, inner, cases),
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
        let marks: Option<Vec<_>> = marks.collect();
        let mark = combined(group, &marks.filter(|_| group.grader.is_none())?);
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
