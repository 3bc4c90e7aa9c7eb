//! Judges a solution that talks to an interactor, or that is run more than once on a case.

use std::path::Path;

use anyhow::Result;

use super::batch::{self, BatchRun};
use super::interactive;
use super::referee::NEXT_PASS;
use super::referees::Referees;
use super::ruling::{Feedback, Judgement, Ruling};
use super::setup::Setup;
use super::trial::Trial;
use crate::base::content::Content;
use crate::base::files::temporary;
use crate::base::verdict::Verdict;
use crate::exec::process::{self, Worker};
use crate::model::note::{Note, Notes};
use crate::problem::Passes;

#[derive(Clone, Copy)]
pub struct MultiPass<'a> {
    pub passes: Passes,
    pub referees: &'a Referees,
    pub notes: &'a Notes,
    /// Without this, the last output is not checked, since it is to become the answer.
    pub is_checked: bool,
}

impl MultiPass<'_> {
    pub fn judge(self, worker: &mut Worker, setup: Setup, trial: Trial) -> Result<Judgement> {
        match self.passes {
            Passes::One => self.last_pass(worker, setup, trial, true),
            Passes::Two { talks_twice } => self.twice(worker, setup, trial, talks_twice),
            Passes::UpTo(most) => self.while_asked(worker, setup, trial, most),
        }
    }

    /// The ruling is AC if the run ended well. Its output is then the interactor's log, if it talked.
    fn run(
        self,
        worker: &mut Worker,
        setup: Setup,
        trial: Trial,
        may_talk: bool,
    ) -> Result<Judgement> {
        if let Some(interactor) = self.referees.interactor.as_ref().filter(|_| may_talk) {
            return interactive::judge(worker, setup, interactor, trial);
        }
        let BatchRun { execution, failure } = batch::run(worker, setup, trial)?;
        let ruling = failure.map_or(Ruling::ACCEPTED, Ruling::from);
        Ok(Judgement::new(ruling, Some(execution)))
    }

    fn last_pass(
        self,
        worker: &mut Worker,
        setup: Setup,
        trial: Trial,
        may_talk: bool,
    ) -> Result<Judgement> {
        let mut judgement = self.run(worker, setup, trial, may_talk)?;
        let is_open = judgement.verdict() == Verdict::Ac && self.is_checked;
        let Some(output) = judgement.output().filter(|_| is_open) else {
            return Ok(judgement);
        };
        if judgement.conversation.is_none() || !self.referees.checkers.is_empty() {
            judgement.ruling = self.referees.check(worker, trial, output)?;
        } else if judgement.ruling.score.is_some() && trial.has_unknown_worth() {
            let message = "the interactor failed: it names points, and the test has none to compare them with; give the test its points";
            judgement.ruling = Ruling::new(Verdict::Je, Feedback::Interactor(message.to_owned()));
        } else if !output.head(1)?.is_empty() {
            let message = "the interactor writes a log that nothing reads";
            self.notes.add(
                Note::new("unread-log", message)
                    .with_help("if it leaves the verdict to a checker, name that with --checker"),
            );
        }
        Ok(judgement)
    }

    /// In Polygon, the second input is the interactor's log, or else what the checker prints.
    fn twice(
        self,
        worker: &mut Worker,
        setup: Setup,
        trial: Trial,
        talks_twice: bool,
    ) -> Result<Judgement> {
        let mut first = self.run(worker, setup, trial, true)?.in_pass(1, None);
        let Some(output) = first.output().filter(|_| first.verdict() == Verdict::Ac) else {
            return Ok(first);
        };
        let printed;
        let input = if self.referees.interactor.is_some() {
            output
        } else {
            let ruling;
            (ruling, printed) = self.referees.check_and_print(worker, trial, output)?;
            if ruling.verdict != Verdict::Ac {
                first.ruling = ruling;
                return Ok(first);
            }
            &printed
        };
        let second = self.last_pass(worker, setup, Trial { input, ..trial }, talks_twice)?;
        Ok(second.in_pass(2, Some(&first)))
    }

    /// In Kattis, the validator asks for another pass by leaving its input in the feedback folder.
    fn while_asked(
        self,
        worker: &mut Worker,
        setup: Setup,
        trial: Trial,
        most: usize,
    ) -> Result<Judgement> {
        let kept = temporary::folder()?;
        let feedback = process::plain_path(kept.inner.path());
        let mut next: Option<Content> = None;
        let mut earlier: Option<Judgement> = None;
        let mut number = 1;
        loop {
            let trial = Trial {
                input: next.as_ref().unwrap_or(trial.input),
                kept_feedback: Some(&feedback),
                ..trial
            };
            let mut judgement = self
                .last_pass(worker, setup, trial, true)?
                .in_pass(number, earlier.as_ref());
            next = take_next_input(&feedback)?;
            if next.is_none() || judgement.verdict() != Verdict::Ac {
                return Ok(judgement);
            }
            if number >= most {
                let complaint = format!(
                    "the validator asks for more than {most} passes; raise limits.validation_passes"
                );
                judgement.ruling = Ruling::new(Verdict::Je, Feedback::Checker(complaint));
                return Ok(judgement);
            }
            earlier = Some(judgement);
            number += 1;
        }
    }
}

fn take_next_input(feedback: &Path) -> Result<Option<Content>> {
    let path = feedback.join(NEXT_PASS);
    if !path.is_file() {
        return Ok(None);
    }
    let input = Content::collect(std::fs::File::open(&path)?)?;
    std::fs::remove_file(path)?;
    Ok(Some(input))
}
