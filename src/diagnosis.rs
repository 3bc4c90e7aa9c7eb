//! Names the known mistake that explains all of a solution's answers, or says nothing.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use crate::content::{self, Content};
use crate::corpus::Contents;
use crate::judge::{Feedback, Judge, Judgement, Trial};
use crate::picture::Picture;
use crate::roles::{Effect, Mistake, Mistakes, Study};
use crate::runner::Pool;
use crate::schema::Diagnosis;
use crate::text::tokens;
use crate::verdict::Verdict;

/// A longer list of suspects is no help.
const MOST_SUSPECTS: usize = 4;
/// Up to this many further inputs tell the suspects apart and confirm them.
const MOST_PROBES: usize = 40;
/// If the solution hangs, each may cost a whole time limit, so then there are fewer.
const MOST_SLOW_PROBES: usize = 4;
const MOST_REMEMBERED_INPUTS: usize = 10_000;

/// What a solution did on one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    /// This holds the start of its output.
    Printed(Box<[u8]>),
    Crashed,
    Hung,
}

impl Behaviour {
    pub fn printed(output: &Content) -> Option<Self> {
        Some(Self::Printed(output.head(64).ok()?.into()))
    }

    pub fn of(judgement: &Judgement) -> Option<Self> {
        match (judgement.verdict(), &judgement.ruling.feedback) {
            // It wrote no output file, which no mistake about the problem explains.
            (Verdict::Wa, Feedback::Failure(_)) => None,
            (Verdict::Ac | Verdict::Wa, _) => Self::printed(judgement.output()?),
            (Verdict::Re | Verdict::Mle, _) => Some(Self::Crashed),
            (Verdict::Tle | Verdict::Ole, _) => Some(Self::Hung),
            (Verdict::Ce | Verdict::Bad | Verdict::Je, _) => None,
        }
    }

    fn prints(&self, answer: &[u8]) -> bool {
        let Self::Printed(output) = self else {
            return false;
        };
        tokens::split(&content::without_bom(output)).eq(tokens::split(answer))
    }

    fn fits(&self, effect: &Effect, study: &dyn Study) -> bool {
        match effect {
            Effect::Harmless => self.prints(&study.answer()),
            Effect::Prints(answer) => self.prints(answer),
            Effect::Dies => !matches!(self, Self::Printed(_)),
            Effect::Uncertain => *self == Self::Crashed || self.prints(&study.answer()),
            Effect::Undefined => !self.prints(&study.answer()),
        }
    }
}

pub struct Observation {
    pub name: String,
    pub input: Vec<u8>,
    pub behaviour: Behaviour,
}

pub struct Finding {
    pub suspects: Vec<Mistake>,
    /// This names the smallest failing input.
    pub case: String,
    /// This shows the first suspect at work on that input.
    pub picture: Picture,
}

impl Finding {
    /// Gives one sentence for each suspect, with its fix.
    pub fn diagnoses(&self, solution: &Arc<str>) -> Vec<Diagnosis> {
        let doubt = match self.suspects.len() {
            1 => String::new(),
            count => format!(", one of {count} mistakes that fit"),
        };
        let diagnosis = |Mistake {
                             name,
                             behaviour,
                             fix,
                         }: &Mistake| Diagnosis {
            solution: solution.clone(),
            mistake: name.to_string(),
            message: format!(
                "{solution} answers every case as a solver would that {behaviour}{doubt} \
                 (fix: {fix})"
            ),
        };
        self.suspects.iter().map(diagnosis).collect()
    }
}

/// It is quickest if the failures come first among the `observations`.
pub fn diagnose(
    pool: &Pool,
    judge: &Judge,
    observations: impl IntoIterator<Item = Observation>,
) -> Result<Option<Finding>> {
    let problem = judge.task.problem;
    let Some(mistakes) = problem
        .roles
        .mistakes
        .as_deref()
        .filter(|_| problem.has_one_answer())
    else {
        return Ok(None);
    };
    let catalogue = mistakes.catalogue();
    let mut inquiry = Inquiry {
        suspects: (0..catalogue.len()).collect(),
        ..Inquiry::default()
    };
    let mut smallest: Option<(Observation, Box<dyn Study>)> = None;
    for observation in observations {
        let Some(study) = mistakes.study(&observation.input) else {
            continue;
        };
        inquiry.weigh(&*study, &observation.behaviour);
        if inquiry.suspects.is_empty() {
            return Ok(None);
        }
        let is_smaller = smallest
            .as_ref()
            .is_none_or(|(known, _)| observation.input.len() < known.input.len());
        if is_smaller && !observation.behaviour.prints(&study.answer()) {
            smallest = Some((observation, study));
        }
    }
    let Some((observation, study)) = smallest else {
        return Ok(None);
    };
    inquiry.probe(pool, judge, mistakes)?;
    let suspects = inquiry.conclude();
    Ok((1..=MOST_SUSPECTS)
        .contains(&suspects.len())
        .then(|| Finding {
            case: observation.name,
            picture: study.turning_point(suspects[0]),
            suspects: suspects.iter().map(|&suspect| catalogue[suspect]).collect(),
        }))
}

/// What is known so far.
#[derive(Default)]
struct Inquiry {
    suspects: Vec<usize>,
    /// These fitted only by predicting anything but the right answer.
    vague: HashSet<usize>,
    seen_inputs: HashSet<Vec<u8>>,
    has_hung: bool,
}

impl Inquiry {
    fn weigh(&mut self, study: &dyn Study, behaviour: &Behaviour) {
        self.has_hung |= *behaviour == Behaviour::Hung;
        if self.seen_inputs.len() < MOST_REMEMBERED_INPUTS {
            self.seen_inputs.insert(study.input());
        }
        self.suspects.retain(|&suspect| {
            let effect = study.effect(suspect);
            if effect == Effect::Undefined {
                self.vague.insert(suspect);
            }
            behaviour.fits(&effect, study)
        });
    }

    /// Tries the solution on inputs that it has not seen, and first on those that part the
    /// suspects.
    fn probe(&mut self, pool: &Pool, judge: &Judge, mistakes: &dyn Mistakes) -> Result<()> {
        let mut inputs = mistakes.probes();
        inputs.retain(|input| !self.seen_inputs.contains(*input));
        let mut unseen: Vec<_> = inputs
            .iter()
            .filter_map(|input| mistakes.study(input))
            .collect();
        for round in 0..MOST_PROBES {
            if self.suspects.is_empty() || (self.has_hung && round >= MOST_SLOW_PROBES) {
                break;
            }
            let promise = |&index: &usize| {
                let effects: HashSet<_> = self
                    .suspects
                    .iter()
                    .map(|&suspect| unseen[index].effect(suspect))
                    .collect();
                // A suspect is tested both where it should fail and where it should not, by turns.
                (
                    effects.len(),
                    effects.contains(&Effect::Harmless) == (round % 2 == 1),
                )
            };
            let Some(best) = (0..unseen.len()).max_by_key(promise) else {
                break;
            };
            let study = unseen.remove(best);
            // Neighbours among the probes are alike, so the next choice starts elsewhere.
            let third = unseen.len() / 3;
            unseen.rotate_left(third);

            let contents = Contents {
                input: Content::Memory(study.input()),
                answer: Some(Content::Memory(study.answer())),
            };
            let trial = Trial::of(&contents, &judge.task.problem.rules.general);
            let judgement = pool.with_worker(|worker| judge.judge(worker, trial))?;
            if let Some(behaviour) = Behaviour::of(&judgement) {
                self.weigh(&*study, &behaviour);
            }
        }
        Ok(())
    }

    /// Gives the suspects that are left. A vague one is kept only if there is no other.
    fn conclude(mut self) -> Vec<usize> {
        let is_precise = |suspect: &usize| !self.vague.contains(suspect);
        if self.suspects.iter().any(is_precise) {
            self.suspects.retain(is_precise);
        }
        self.suspects
    }
}
