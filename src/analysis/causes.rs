//! Looks for the cause of one solution's failures, once all its cases have run.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::conditions::{self, Mismatch, Observed};
use crate::analysis::known_mistakes::{self, Behaviour, Conclusion, ObservedRun};
use crate::base::content::Content;
use crate::base::text::tokens;
use crate::base::verdict::Verdict;
use crate::judge::runner::Pool;
use crate::judge::{Feedback, Judgement};
use crate::judge::{Judge, JudgedCase};
use crate::model::corpus::Case;
use crate::model::schema::{CaseResult, Pattern};
use crate::problem::roles::ParsedInput;
use bstr::ByteSlice;
use regex::bytes::regex;

/// What is kept of a failure, in order to explain it.
pub struct FailedCase {
    verdict: Verdict,
    behaviour: Option<Behaviour>,
    mismatch: Option<Mismatch>,
    /// Where the output has the answer's shape and other values, this is the number of its words.
    words_in_shape: Option<usize>,
}

impl FailedCase {
    pub fn of(
        JudgedCase {
            contents,
            judgement,
            ..
        }: &JudgedCase,
    ) -> Self {
        let answer = contents
            .as_ref()
            .and_then(|contents| contents.answer.as_ref());
        Self {
            verdict: judgement.verdict(),
            behaviour: Behaviour::of(judgement),
            mismatch: Mismatch::of(judgement, answer),
            words_in_shape: words_in_shape(judgement, answer),
        }
    }
}

/// Another right answer has as many words on each line, and is not the opposite of a yes or a no.
fn words_in_shape(judgement: &Judgement, answer: Option<&Content>) -> Option<usize> {
    let Feedback::Difference(difference) = &judgement.ruling.feedback else {
        return None;
    };
    let shape = |content: &Content| {
        let lines = content.in_memory()?.trim_ascii_end().lines();
        Some(Vec::from_iter(
            lines.map(|line| tokens::split(line).count()),
        ))
    };
    let (wanted, got) = difference.tokens();
    let is_decision = regex!(r"(?i-u)^(?:yes|no|(?:im)?possible|true|false|-1)$");
    let is_other_value = !wanted.eq_ignore_ascii_case(got)
        && !is_decision.is_match(wanted)
        && !is_decision.is_match(got)
        && !wanted.contains(&b'.');
    let own = shape(judgement.output()?)?;
    (is_other_value && own == shape(answer?)?).then(|| own.iter().sum())
}

pub struct CauseSearch<'a> {
    pub pool: &'a Pool,
    pub judge: &'a Judge<'a>,
    pub solution: &'a Arc<str>,
    /// Failures and passes are indices into the problem's cases.
    pub failures: &'a BTreeMap<usize, FailedCase>,
    pub passes: &'a [usize],
}

impl CauseSearch<'_> {
    /// Whether the failures may be right answers. A single value is doubted only if nothing explains it.
    pub fn may_need_checker(&self, is_explained: bool) -> bool {
        let problem = self.judge.task.problem;
        let is_alike =
            |failure: &FailedCase| failure.words_in_shape > Some(usize::from(is_explained));
        !problem.kind.is_snake()
            && problem.package_root.is_none()
            && self.failures.values().any(is_alike)
    }

    pub fn has_anything_to_explain(&self) -> bool {
        let mut failures = self.failures.values();
        failures.any(|failure| !failure.verdict.is_void())
            && self.judge.program().is_some()
            && !self.pool.cancel.is_requested()
    }

    fn case(&self, index: usize) -> &Case {
        &self.judge.task.problem.cases[index]
    }

    /// Reads the input of a failure, if it is this solution's and the problem's mistakes are known.
    pub fn parsed(&self, result: &CaseResult) -> Option<Box<dyn ParsedInput>> {
        let problem = self.judge.task.problem;
        let is_own = result.solution == *self.solution && result.problem == problem.name;
        let input = result.detail.as_ref()?.replay.as_ref().filter(|_| is_own)?;
        problem.roles.mistakes.as_ref()?.parse(input.as_bytes())
    }

    pub fn diagnosis(&self) -> Option<Conclusion> {
        let observation = |&index: &usize| {
            let contents = self.case(index).open().ok()?;
            let behaviour = match self.failures.get(&index) {
                Some(failure) => failure.behaviour.clone()?,
                None => Behaviour::printed(&contents.answer?)?,
            };
            let input = contents.input.in_memory()?.to_vec();
            Some(ObservedRun { input, behaviour })
        };
        let observations = self
            .failures
            .keys()
            .chain(self.passes)
            .filter_map(observation);
        // A diagnosis is a courtesy, so its own failure is no error of the run.
        known_mistakes::diagnose(self.pool, self.judge, observations).ok()?
    }

    /// Beside a diagnosis, a pattern that fits only loosely would add nothing.
    pub fn patterns(&self, is_diagnosed: bool) -> Vec<Pattern> {
        let failures = self
            .failures
            .iter()
            .filter(|(_, failure)| !failure.verdict.is_void());
        let failures = failures.map(|(&index, failure)| {
            let observed = Observed {
                verdict: Some(failure.verdict),
                mismatch: failure.mismatch.clone(),
            };
            (self.case(index), observed)
        });
        let passes = self
            .passes
            .iter()
            .map(|&index| (self.case(index), Observed::PASSED));
        let cases: Vec<_> = failures.chain(passes).collect();
        let mut findings = conditions::find(self.pool, self.judge, &cases);
        findings.retain(|finding| !(is_diagnosed && finding.is_loose));
        let solution = self.solution;
        let pattern = |finding: conditions::Commonality| Pattern {
            solution: solution.clone(),
            message: format!("{solution} {}.", finding.words),
        };
        findings.into_iter().map(pattern).collect()
    }
}
