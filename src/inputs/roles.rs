//! A description in each of the roles.

use std::io;
use std::sync::Arc;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::bounds::Reached;
use super::draft::{Closeness, Draft};
use super::generate::{self, GenerationError, GenerationProfile, InputGenerator};
use super::model::Format;
use super::notation::{self, SyntaxError};
use super::{features, multi_test, read, shrink};
use crate::base::content::Content;
use crate::base::text::phrase;
use crate::exec::process::Worker;
use crate::model::corpus::CaseRules;
use crate::problem::roles::{
    Description, Draw, Effort, Fault, Feature, FeatureExtractor, Generator, Objection, Shrinker,
    Steps, TestSplit, Trust, Validator,
};

/// The indices of an input of each size, with narrow and with wide numbers.
const TRIAL_INDICES: [u64; 6] = [0, 10, 28, 34, 47, 60];

const TOO_LARGE: &str = "is over the limit of 64 MiB, or of 20,000,000 values in one list; lower its \
    counts, or add the statement's limit on their sum, as in `where sum(n) <= 2e5`";

pub struct InputFormat {
    format: Arc<Format>,
    generator: InputGenerator,
    reached: Mutex<Reached>,
    /// If it was drafted from samples, this is its text.
    guess: Option<String>,
    /// The part of a draft that is nearest to the samples, whose inputs are the likeliest to be valid.
    near: Option<Box<Self>>,
}

impl InputFormat {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let format = notation::parse(text)?;
        Ok(Self {
            generator: InputGenerator::new(&format),
            reached: Reached::new(&format).into(),
            format: Arc::new(format),
            guess: None,
            near: None,
        })
    }

    pub fn drafted(draft: &Draft, closeness: Closeness) -> Option<Self> {
        let text = draft.description(closeness)?;
        let near = (closeness == Closeness::Usual).then(|| Self::drafted(draft, Closeness::Near));
        Some(Self {
            guess: Some(text.clone()),
            near: near.flatten().map(Box::new),
            ..Self::parse(&text).ok()?
        })
    }

    /// Returns the input with this index in a seed's series, unless none was found.
    pub fn input(&self, seed: u64, index: u64, model: Option<&[u8]>) -> Option<Vec<u8>> {
        self.generator.draw(&self.format, seed, index, model).ok()
    }

    #[cfg(any(test, fuzzing))]
    pub fn fits(&self, input: &[u8]) -> bool {
        read::fault(&self.format, input).is_none()
    }

    /// Returns `None` if the input does not fit.
    pub fn smaller(&self, input: &[u8]) -> Option<Box<dyn Steps>> {
        let near = self.near.as_ref().and_then(|near| near.smaller(input));
        near.or_else(|| Some(Box::new(shrink::edits(&self.format, input)?)))
    }

    fn check(&self, input: &Content) -> io::Result<Option<Objection>> {
        Ok(
            match read::check(&self.format, Box::new(input.decoded()?))? {
                Ok(reached) => {
                    self.reached.lock().add(&reached);
                    None
                }
                Err(fault) => Some(Objection::Fault {
                    read_as: "the input format",
                    fault,
                }),
            },
        )
    }
}

impl Validator for InputFormat {
    fn objection(
        &self,
        _: &mut Worker,
        input: &Content,
        _: &CaseRules,
    ) -> Result<Option<Objection>> {
        Ok(self.check(input)?)
    }
}

impl Generator for InputFormat {
    fn generate(&self, _: &mut Worker, draw: Draw) -> Result<Option<Content>> {
        let format = self
            .near
            .as_deref()
            .filter(|_| draw.stays_near)
            .unwrap_or(self);
        Ok(format
            .input(draw.seed, draw.index, draw.model)
            .map(Content::Memory))
    }

    fn origin(&self, seed: u64, index: u64) -> String {
        format!("input {} of seed {seed}", phrase::grouped(index + 1))
    }

    fn trust(&self) -> Trust {
        if self.guess.is_some() {
            Trust::Guessed
        } else {
            Trust::Filtered
        }
    }

    fn effort(&self, index: u64) -> Effort {
        generate::effort(index)
    }
}

impl Shrinker for InputFormat {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        self.smaller(input).unwrap_or_else(|| Box::new(Vec::new()))
    }
}

impl FeatureExtractor for InputFormat {
    fn features(&self, input: &[u8]) -> Option<Vec<Feature>> {
        features::features(&self.format, input)
    }

    fn series(&self, input: &[u8]) -> Option<TestSplit> {
        multi_test::series(&self.format, input)
    }
}

impl Description for InputFormat {
    fn guess(&self) -> Option<&str> {
        self.guess.as_deref()
    }

    fn layout_fault(&self, input: &Content) -> io::Result<Option<Fault>> {
        read::layout_fault(&self.format, Box::new(input.decoded()?))
    }

    fn check_satisfiable(&self) -> Result<()> {
        let mut part = String::new();
        for index in TRIAL_INDICES {
            match self.generator.draw(&self.format, 0, index, None) {
                Ok(_) => return Ok(()),
                Err(GenerationError::TooLarge) if index == 0 => {
                    bail!("even a small input of this format {TOO_LARGE}")
                }
                Err(GenerationError::Stuck(stuck)) if index == 0 => part = stuck,
                Err(_) => {}
            }
        }
        bail!(
            "no input was found that the input format allows: nothing met `{part}`; correct it, or \
             add a case that fits, from which others can be made"
        )
    }

    fn unreached_bounds(&self) -> Vec<String> {
        self.reached.lock().missing(&self.format)
    }

    fn bounds_missed_by(&self, input: &Content) -> io::Result<Option<Vec<String>>> {
        let reached = read::check(&self.format, Box::new(input.decoded()?))?;
        Ok(reached.ok().map(|reached| reached.missing(&self.format)))
    }

    fn shapes(&self) -> Vec<String> {
        GenerationProfile::extremes(&self.format)
            .into_iter()
            .map(|(name, _)| name)
            .collect()
    }

    fn largest(&self, shape: usize, seed: u64) -> Result<Option<Vec<u8>>> {
        let (_, profile) = GenerationProfile::extremes(&self.format)[shape];
        match self.generator.with_profile(&self.format, seed, profile) {
            Ok(input) => Ok(Some(input)),
            Err(GenerationError::Stuck(_)) => Ok(None),
            Err(GenerationError::TooLarge) => bail!("the largest input of this format {TOO_LARGE}"),
        }
    }
}
