//! Names the known mistake that explains all of a solution's answers, or says nothing.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use crate::content::{self, Content};
use crate::corpus::CaseRules;
use crate::judge::{Judge, Judgement, Trial};
use crate::picture::Picture;
use crate::roles::{Effect, Mistake, Mistakes, Study};
use crate::runner::Pool;
use crate::schema::Diagnosis;
use crate::snake::{self, Instance, Snake};
use crate::text::tokens;
use crate::verdict::Verdict;

/// A longer list of suspects is no help.
const MOST_SUSPECTS: usize = 4;
/// Further inputs to tell suspects apart, and to confirm them. Each may cost a whole time limit
/// if the solution hangs, so then there are fewer.
const MOST_PROBES: usize = 40;
const MOST_SLOW_PROBES: usize = 4;

/// What a solution did on one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Conduct {
    /// The start of its output.
    Printed(Box<[u8]>),
    Crashed,
    Hung,
}

impl Conduct {
    pub fn printed(output: &Content) -> Option<Self> {
        Some(Self::Printed(output.head(64).ok()?.into()))
    }

    pub fn of(judgement: &Judgement) -> Option<Self> {
        match judgement.verdict {
            Verdict::Ac | Verdict::Wa => Self::printed(judgement.output.as_ref()?),
            Verdict::Re | Verdict::Mle => Some(Self::Crashed),
            Verdict::Tle | Verdict::Ole => Some(Self::Hung),
            Verdict::Ce | Verdict::Bad | Verdict::Je => None,
        }
    }

    fn is(&self, answer: &[u8]) -> bool {
        matches!(self, Self::Printed(output) if tokens::split(&content::without_bom(output)).eq(tokens::split(answer)))
    }

    fn fits(&self, effect: &Effect, instance: &Instance) -> bool {
        match effect {
            Effect::Harmless => self.is(&instance.answer()),
            Effect::Prints(answer) => self.is(answer),
            Effect::Dies => !matches!(self, Self::Printed(_)),
            Effect::Uncertain => *self == Self::Crashed || self.is(&instance.answer()),
            Effect::Undefined => !self.is(&instance.answer()),
        }
    }
}

pub struct Finding {
    pub suspects: Vec<Mistake>,
    /// The first suspect at work on the smallest failing input, with that input's name.
    pub picture: (String, Picture),
}

/// What is known so far.
struct Inquiry {
    suspects: Vec<usize>,
    /// Those that fitted only by predicting "anything but the right answer".
    vague: HashSet<usize>,
    seen: HashSet<Vec<u8>>,
    has_hung: bool,
}

impl Inquiry {
    fn weigh(&mut self, instance: &Instance, conduct: &Conduct) {
        self.has_hung |= *conduct == Conduct::Hung;
        self.suspects.retain(|&suspect| {
            let effect = instance.effect(suspect);
            if effect == Effect::Undefined {
                self.vague.insert(suspect);
            }
            conduct.fits(&effect, instance)
        });
    }
}

/// `observations` are named inputs with what the solution did on them, failures first for speed.
pub fn diagnose(
    pool: &Pool,
    judge: &Judge,
    observations: impl Iterator<Item = (String, Vec<u8>, Conduct)>,
) -> Result<Option<Finding>> {
    let mistakes = Snake.catalogue();
    let mut inquiry = Inquiry {
        suspects: (0..mistakes.len()).collect(),
        vague: HashSet::new(),
        seen: HashSet::new(),
        has_hung: false,
    };
    let mut smallest: Option<(String, Vec<u8>, Instance)> = None;
    for (name, input, conduct) in observations {
        let Some(instance) = snake::read(&input)
            .ok()
            .filter(|instance| instance.violation().is_none())
        else {
            continue;
        };
        inquiry.weigh(&instance, &conduct);
        if inquiry.suspects.is_empty() {
            return Ok(None);
        }
        if inquiry.seen.len() < 10_000 {
            inquiry.seen.insert(instance.input());
        }
        if !conduct.is(&instance.answer())
            && smallest
                .as_ref()
                .is_none_or(|(_, shortest, _)| input.len() < shortest.len())
        {
            smallest = Some((name, input, instance));
        }
    }
    let Some((name, _, instance)) = smallest else {
        return Ok(None);
    };
    probe(pool, judge, &mut inquiry)?;
    if inquiry
        .suspects
        .iter()
        .any(|suspect| !inquiry.vague.contains(suspect))
    {
        inquiry
            .suspects
            .retain(|suspect| !inquiry.vague.contains(suspect));
    }
    Ok((1..=MOST_SUSPECTS)
        .contains(&inquiry.suspects.len())
        .then(|| Finding {
            picture: (name, instance.turning_point(inquiry.suspects[0])),
            suspects: inquiry
                .suspects
                .iter()
                .map(|&suspect| mistakes[suspect])
                .collect(),
        }))
}

/// Tries the solution on bundled inputs that it has not seen: first those that part the suspects.
fn probe(pool: &Pool, judge: &Judge, inquiry: &mut Inquiry) -> Result<()> {
    let inputs = snake::corpus()
        .iter()
        .filter(|file| file.path.ends_with(".in") && !inquiry.seen.contains(file.content));
    let mut unseen: Vec<_> = inputs
        .filter_map(|file| snake::read(file.content).ok())
        .collect();
    for round in 0..MOST_PROBES {
        if inquiry.suspects.is_empty() || (inquiry.has_hung && round >= MOST_SLOW_PROBES) {
            break;
        }
        let promise = |instance: &Instance| {
            let effects: HashSet<_> = inquiry
                .suspects
                .iter()
                .map(|&suspect| instance.effect(suspect))
                .collect();
            // A suspect is tested both on where it should fail and on where it should not.
            (
                effects.len(),
                effects.contains(&Effect::Harmless) == (round % 2 == 1),
            )
        };
        let Some(best) = (0..unseen.len()).max_by_key(|&index| promise(&unseen[index])) else {
            break;
        };
        let instance = unseen.remove(best);
        // Neighbours in the corpus are alike, so the next choice starts elsewhere.
        let third = unseen.len() / 3;
        unseen.rotate_left(third);
        let (input, answer) = (
            Content::Memory(instance.input()),
            Content::Memory(instance.answer()),
        );
        let trial = Trial {
            input: &input,
            answer: Some(&answer),
            rules: &CaseRules::default(),
        };
        if let Some(conduct) = Conduct::of(&pool.with_worker(|worker| judge.judge(worker, &trial))?)
        {
            inquiry.weigh(&instance, &conduct);
        }
    }
    Ok(())
}

impl Finding {
    /// One sentence for each suspect, with its fix.
    pub fn diagnoses(&self, solution: &Arc<str>) -> Vec<Diagnosis> {
        let doubt = match self.suspects.len() {
            1 => String::new(),
            count => format!(", one of {count} mistakes that fit"),
        };
        self.suspects.iter().map(move |Mistake { name, behaviour, fix }| {
            Diagnosis { solution: solution.clone(), mistake: name.to_string(), message: format!("{solution} answers every case as a solver would that {behaviour}{doubt} (fix: {fix})") }
        }).collect()
    }
}
