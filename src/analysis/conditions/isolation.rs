//! Finds the test that fails in an input of several, and whether it passes alone.
//!
//! Nothing says which part of the answer is whose. But the output for the first few tests is the start
//! of that for all, so the first test at which it goes wrong can be found by halving.

use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::regex;

use super::guess::Commonality;
use super::{extraction, plain};
use crate::base::content::Content;
use crate::base::text::{escape, phrase, tokens};
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::inputs::draft::Closeness;
use crate::inputs::guessing;
use crate::judge::runner::Pool;
use crate::judge::{Judge, Trial};
use crate::model::compare::{Comparison, Mode};
use crate::model::corpus::CaseRules;
use crate::problem::roles::{FeatureExtractor, TestSplit};
use crate::problem::{Passes, Problem};

/// Trying tests alone is stopped after this long.
const TIME: Duration = Duration::from_millis(1500);
/// A test of up to this many bytes is quoted.
const LONGEST_QUOTE: usize = 60;

type Words = Vec<Vec<u8>>;

struct Search<'a> {
    judge: &'a Judge<'a>,
    name: &'a str,
    rules: &'a CaseRules,
    input: &'a [u8],
    answer: &'a Words,
    series: TestSplit,
}

/// The first test at which the output goes wrong.
struct Culprit {
    test: usize,
    /// The tests before it take this many words of the answer.
    words_before: usize,
    /// What was printed for it. There is nothing if the solution crashed.
    printed: Option<Words>,
}

/// Whether a test that fails in this way can be found by its output.
pub fn applies_to(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Wa | Verdict::Re)
}

/// Says which test fails in the input of this name.
pub fn finding(pool: &Pool, judge: &Judge, name: &str, trial: Trial) -> Option<Commonality> {
    let isolate = |worker: &mut _| isolate(worker, judge, name, trial);
    Some(Commonality {
        words: pool.for_at_most(TIME).with_worker(isolate)?,
        is_loose: false,
    })
}

fn isolate(worker: &mut Worker, judge: &Judge, name: &str, trial: Trial) -> Option<String> {
    let problem = judge.task.problem;
    if !problem.has_one_answer() || problem.judging.passes != Passes::One {
        return None;
    }
    let mut input = extraction::whole(trial.input)?;
    // Any test may come to stand before another.
    input.extend((!input.ends_with(b"\n")).then_some(b'\n'));
    let answer = words(&extraction::whole(trial.answer?)?);
    if answer.len() < 2 {
        return None;
    }
    let mut all = ways_to_split(problem, &input).into_iter();
    all.find_map(|series| {
        let search = Search {
            judge,
            name,
            rules: trial.rules,
            input: &input,
            answer: &answer,
            series,
        };
        search.account(worker).ok()?
    })
}

fn ways_to_split(problem: &Problem, input: &[u8]) -> Vec<TestSplit> {
    match problem.roles.extractor.as_deref() {
        Some(extractor) if extractor.features(input).is_some() => {
            Vec::from_iter(extractor.series(input))
        }
        _ => {
            let guessed = guessing::guess_format(&problem.cases, Closeness::Loose)
                .and_then(|guess| guess.series(input));
            guessed.into_iter().chain(plain::series(input)).collect()
        }
    }
}

impl Search<'_> {
    fn account(&self, worker: &mut Worker) -> Result<Option<String>> {
        if !(2..=self.answer.len()).contains(&self.series.len()) {
            return Ok(None);
        }
        let Some(culprit) = self.culprit(worker)? else {
            return Ok(None);
        };
        let alone = self.run(worker, &[culprit.test])?;
        let outcome = match &alone {
            _ if alone == culprit.printed && self.stands_apart(worker, &culprit)? => {
                "and fails it alone too"
            }
            Some(alone) if self.is_right(alone, culprit.words_before)? => {
                "but passes it alone. So state is left over from the tests before: a value that is not \
                 reset, input that is left unread, or an array that has filled up"
            }
            _ => return Ok(None),
        };
        Ok(Some(format!(
            "fails test {} of {} in {} ({}), {outcome}",
            phrase::grouped(culprit.test + 1),
            phrase::grouped(self.series.len()),
            self.name,
            self.place(culprit.test)
        )))
    }

    /// The split may be only a guess, so this returns `None` unless each output is the start of the next.
    fn culprit(&self, worker: &mut Worker) -> Result<Option<Culprit>> {
        let tests: Vec<_> = (0..self.series.len()).collect();
        let all = self.run(worker, &tests)?;
        let (mut right, mut before) = (0, Words::new());
        let (mut wrong, mut with) = (tests.len(), all.clone());
        while wrong - right > 1 {
            let middle = (right + wrong) / 2;
            match self.run(worker, &tests[..middle])? {
                Some(printed) if self.is_right(&printed, 0)? => (right, before) = (middle, printed),
                printed => (wrong, with) = (middle, printed),
            }
        }
        let is_start = match (&with, &all) {
            // A wrong answer may lead to a crash in a later test.
            (Some(with), all) => {
                let goes_on = all.as_ref().is_none_or(|all| all.starts_with(with));
                with.starts_with(&before) && goes_on && !self.is_right(with, 0)?
            }
            (None, all) => all.is_none(),
        };
        Ok((is_start && before.len() >= right).then(|| Culprit {
            test: right,
            words_before: before.len(),
            printed: with.map(|with| with[before.len()..].to_vec()),
        }))
    }

    /// Whether the order of it and another test makes no difference, as it would to lines of one list.
    fn stands_apart(&self, worker: &mut Worker, culprit: &Culprit) -> Result<bool> {
        let other = usize::from(culprit.test == 0);
        let Some(of_other) = self.run(worker, &[other])? else {
            return Ok(false);
        };
        let Some(own) = &culprit.printed else {
            return Ok(true);
        };
        let in_order =
            self.run(worker, &[culprit.test, other])? == Some([&own[..], &of_other].concat());
        Ok(in_order
            && self.run(worker, &[other, culprit.test])? == Some([&of_other[..], own].concat()))
    }

    /// Returns `None` if it does not end well.
    fn run(&self, worker: &mut Worker, tests: &[usize]) -> Result<Option<Words>> {
        let input = Content::Memory(self.series.only(self.input, tests));
        let judgement = self.judge.run(worker, &input, self.rules)?;
        let output = judgement
            .output()
            .filter(|_| judgement.verdict() == Verdict::Ac);
        Ok(output
            .and_then(extraction::whole)
            .map(|output| words(&output)))
    }

    /// Whether the answer goes on with these words, after this many of its own.
    fn is_right(&self, printed: &Words, skipped: usize) -> Result<bool> {
        let Some(expected) = self.answer.get(skipped..skipped + printed.len()) else {
            return Ok(false);
        };
        let comparison = Comparison {
            mode: Mode::Tokens,
            ..self.rules.comparison
        };
        let text = |words: &[Vec<u8>]| Content::Memory(words.join(&b' '));
        Ok(!printed.is_empty() && comparison.accepts(&text(expected), &text(printed))?)
    }

    fn place(&self, test: usize) -> String {
        let line = self.input[..self.series.bounds[test]].lines().count() + 1;
        let start = format!("from line {}", phrase::grouped(line));
        let text = self.series.test(self.input, test);
        if text.len() > LONGEST_QUOTE {
            return start;
        }
        let lines: Vec<_> = text.trim_ascii().lines().map(escape::visible).collect();
        format!("{start}: `{}`", lines.join(" / "))
    }
}

/// Labels such as `Case #2:` are dropped, since a test has another number when it is alone.
fn words(text: &[u8]) -> Words {
    let label = regex!(r"(?im-u)^(?:(?:case|test|scenario) #?|#)[0-9]+:?");
    tokens::split(&label.replace_all(text, &b""[..]))
        .map(Vec::from)
        .collect()
}
