//! What a search has tried, and whether that is enough for finding nothing to mean something.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::text::{escape, phrase, tokens};
use crate::model::note::{Note, Notes};
use crate::problem::roles::{Objection, Topic};

/// A search of fewer different inputs than this has shown too little.
pub const FEWEST_INPUTS: usize = 30;
/// The numbers of a larger input are not looked through, since its counts would pass for values.
const LARGEST_SCANNED: usize = 256;
const LONGEST_QUOTE: usize = 60;

/// What rules on the outputs of a search.
#[derive(Clone, Copy, PartialEq)]
pub enum Oracle {
    /// A reference's answers, or an interactor.
    Answers,
    CheckerAlone,
    /// Only crashes and broken limits can be found.
    Nothing,
}

/// Some inputs that the solution was run on.
#[derive(Default)]
pub struct Inputs {
    pub count: usize,
    largest: Vec<u8>,
    pub largest_number: Option<f64>,
}

#[derive(Default)]
pub struct SearchTally {
    /// The inputs on which the oracle ruled.
    pub judged: Inputs,
    /// How many of those differed.
    pub different: usize,
    /// The inputs that had no answer, on which only a crash or a broken limit could show.
    pub unanswered: Inputs,
    /// For each of the validators' objections, without its digits, a count and an example.
    refusals: BTreeMap<String, (usize, String)>,
    /// How often the reference was asked in vain, and why on the smallest such input.
    failures_of_reference: usize,
    smallest_failure: Option<(usize, String)>,
    /// Of the small inputs, how many it answered, and how many it crashed on.
    pub small_answers: usize,
    pub small_crashes: usize,
    pub has_answer_with_text: bool,
    /// Whether the checker has rejected one input's output for another input.
    pub checker_reads_input: bool,
}

impl Oracle {
    pub fn of(harness: &Harness) -> Self {
        if harness.references.is_some() || harness.problem().interactor.is_some() {
            Self::Answers
        } else if harness.checks_alone {
            Self::CheckerAlone
        } else {
            Self::Nothing
        }
    }
}

impl Inputs {
    pub fn add(&mut self, run: &JudgedInput) {
        let input = run.input();
        self.count += 1;
        if input.len() > self.largest.len() {
            self.largest = input.to_vec();
        }
        if input.len() <= LARGEST_SCANNED {
            let sizes = tokens::split(input)
                .filter_map(tokens::number)
                .map(f64::abs);
            self.largest_number = sizes.chain(self.largest_number).reduce(f64::max);
        }
    }

    /// Describes the largest of them, such as `1,001 values (n = 1,000)`.
    pub fn extent(&self, harness: &Harness) -> String {
        let values = phrase::counted(tokens::split(&self.largest).count(), "value");
        let extractor = harness.problem().roles.extractor.as_ref();
        let features = extractor.and_then(|extractor| extractor.features(&self.largest));
        let counts = features
            .into_iter()
            .flatten()
            .filter_map(|feature| match feature.topic {
                Topic::Size(name) => {
                    let name = name.strip_prefix("the largest ").unwrap_or(&name);
                    (!name.contains(' '))
                        .then(|| format!("{name} = {}", phrase::grouped(feature.value as u64)))
                }
                _ => None,
            });
        match Vec::from_iter(counts.take(3)).join(", ") {
            counts if counts.is_empty() => values,
            counts => format!("{values} ({counts})"),
        }
    }
}

impl SearchTally {
    pub fn add_refusal(&mut self, objection: &Objection) {
        let words = objection.to_string();
        let kind = words.replace(char::is_numeric, "");
        self.refusals.entry(kind).or_insert((0, words)).0 += 1;
    }

    pub fn add_failure_of_reference(&mut self, input: &[u8], origin: &str, objection: &Objection) {
        self.failures_of_reference += 1;
        let origin = match input.len() {
            ..=LONGEST_QUOTE => format!(
                "{origin}, `{}`",
                escape::visible(input.trim_ascii_end().replace("\n", " / "))
            ),
            _ => origin.to_owned(),
        };
        let what = match objection {
            Objection::Failure {
                verdict,
                reason,
                last_words,
            } => {
                let last = last_words.last().map(|words| format!(": {words}"));
                format!(
                    "got {verdict} on {origin} ({reason}{})",
                    last.unwrap_or_default()
                )
            }
            _ => format!("has no answer to {origin}: {objection}"),
        };
        let failures = self
            .smallest_failure
            .take()
            .into_iter()
            .chain([(input.len(), what)]);
        self.smallest_failure = failures.min();
    }

    /// Whether the reference has failed so often, and never answered, that going on is of no use.
    pub fn is_hopeless(&self) -> bool {
        self.judged.count == 0 && self.small_crashes >= 10 * FEWEST_INPUTS
    }

    pub fn add_notes(&self, notes: &Notes) {
        let mut refusals: Vec<_> = self.refusals.values().collect();
        refusals.sort();
        let commonest = refusals.into_iter().rev().take(3);
        let reasons: Vec<_> = commonest
            .map(|(count, words)| format!("{} as `{words}`", phrase::grouped(*count)))
            .collect();
        if !reasons.is_empty() {
            let message = format!("inputs were dropped: {}", reasons.join("; "));
            notes.add(Note::new("inputs-dropped", message));
        }
        if let Some((_, what)) = &self.smallest_failure {
            let inputs = phrase::counted(self.failures_of_reference, "input");
            let message =
                format!("the reference gave no answer to {inputs}; at the smallest, it {what}");
            let note = Note::new("unanswered-inputs", message);
            notes.add(note.with_help("a wrong answer to such an input would not be seen"));
        }
    }

    /// Fails, with the cause, if the search could not have found anything. It must have `needed`
    /// different inputs, unless `has_no_more` says that the description allows no others.
    pub fn check(
        &self,
        harness: &Harness,
        needed: usize,
        is_guess: bool,
        has_no_more: impl FnOnce() -> Result<bool>,
    ) -> Result<()> {
        let judged = phrase::counted(self.judged.count, "input");
        let is_short = self.different < needed
            && (self.different == 0 || self.failures_of_reference > 0 || !has_no_more()?);
        // A guess is expected to make inputs that the reference cannot take.
        let mostly_crashes = self.small_crashes > self.small_answers && !is_guess;
        if let Some((_, what)) = self
            .smallest_failure
            .as_ref()
            .filter(|_| is_short || mostly_crashes)
        {
            bail!(
                "the reference {what}, and answered only {judged}; fix it, or keep out inputs that the statement forbids"
            );
        }
        let refused: usize = self.refusals.values().map(|(count, _)| count).sum();
        if is_short && refused > self.different {
            bail!(
                "only {judged} of {} passed the validator, which is too few; make the input format say \
                 more of what the statement does, or add a valid case",
                phrase::grouped(refused + self.judged.count)
            );
        }
        if is_short && !is_guess && self.different < self.judged.count {
            bail!(
                "only {} of the {judged} differed, which is too few; a generator must use its last argument as its seed",
                self.different
            );
        }
        if is_short && is_guess {
            bail!(
                "the guess gave only {judged}, which is too few; give --input-format with the statement's bounds"
            );
        }
        if is_short {
            bail!(
                "the search judged only {judged}, which is too few; give a longer --duration, or, with `casecheck stress`, more --runs"
            );
        }
        if harness.references.is_some() && !self.has_answer_with_text {
            bail!(
                "neither the solution nor the reference printed anything, so nothing was compared; if they \
                 use files, name those with --input-file and --output-file"
            );
        }
        if harness.checks_alone && !self.checker_reads_input {
            bail!(
                "the checker accepts the output of one input for another, so alone it shows nothing; name a --reference"
            );
        }
        Ok(())
    }
}
