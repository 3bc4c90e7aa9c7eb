//! Snake in each of the roles.

use std::io;

use anyhow::Result;

use super::instance::{self, BOUNDS, Instance};
use super::mistakes::{CANDIDATES, CATALOGUE};
use super::{generate, probes};
use crate::base::content::Content;
use crate::base::text::phrase;
use crate::exec::process::Worker;
use crate::model::corpus::CaseRules;
use crate::problem::roles::{
    Draw, Fault, Feature, FeatureExtractor, Formatter, Generator, Mistake, Mistakes, Objection,
    ParsedInput, Reference, Shrinker, Steps, Trust, Validator,
};

/// What the statement does, in the notation for inputs.
pub const DESCRIPTION: &str = "N 2..100; K 0..100; K lines: r c 1..N distinct where (r,c) != (1,1); \
    L 1..100; L lines: X 1..10000 increasing, C L|D";

pub struct Snake;

fn objection(fault: Fault) -> Objection {
    Objection::Fault {
        read_as: "a Snake game",
        fault,
    }
}

impl Reference for Snake {
    fn answer(
        &self,
        _: &mut Worker,
        input: &Content,
        _: &CaseRules,
    ) -> Result<Result<Content, Objection>> {
        let game = instance::read_content(input)?;
        Ok(game
            .map(|game| Content::Memory(game.answer()))
            .map_err(objection))
    }
}

/// Snake as a reference that answers only games with a turn, for inputs that may be of any problem.
pub struct SureGames;

impl Reference for SureGames {
    fn answer(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Result<Content, Objection>> {
        if instance::read_content(input)?.is_ok_and(|game| !game.has_turn()) {
            return Ok(Err(objection(Fault {
                line: 1,
                column: 1,
                message: "it has no turn, so it may be of another problem; --problem snake takes \
                          it for a game"
                    .to_owned(),
            })));
        }
        Snake.answer(worker, input, rules)
    }
}

impl Validator for Snake {
    fn objection(
        &self,
        _: &mut Worker,
        input: &Content,
        _: &CaseRules,
    ) -> Result<Option<Objection>> {
        let fault = match instance::read_content(input)? {
            Ok(game) => game.violation().cloned(),
            Err(fault) => Some(fault),
        };
        Ok(fault.map(objection))
    }
}

impl Generator for Snake {
    fn generate(&self, _: &mut Worker, draw: Draw) -> Result<Option<Content>> {
        let game = generate::generate(draw.seed, draw.index);
        Ok(Some(Content::Memory(game.to_bytes())))
    }

    fn origin(&self, seed: u64, index: u64) -> String {
        format!("game {} of seed {seed}", phrase::grouped(index + 1))
    }

    fn trust(&self) -> Trust {
        Trust::Unchecked
    }
}

impl Shrinker for Snake {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        let smaller = instance::read(input).map(|game| game.smaller());
        Box::new(smaller.unwrap_or_default())
    }
}

impl Formatter for Snake {
    fn tidy(&self, input: &Content) -> io::Result<Option<Vec<u8>>> {
        Ok(instance::read_content(input)?.ok().map(|game| game.input()))
    }
}

impl FeatureExtractor for Snake {
    fn features(&self, input: &[u8]) -> Option<Vec<Feature>> {
        let game = instance::read(input).ok()?;
        game.violation().is_none().then(|| game.features())
    }
}

impl Mistakes for Snake {
    fn catalogue(&self) -> Vec<Mistake> {
        let known = &CANDIDATES[..CATALOGUE.len()];
        known
            .iter()
            .map(|candidate| candidate.describe(""))
            .collect()
    }

    fn count(&self) -> usize {
        CANDIDATES.len()
    }

    fn describe(&self, mistake: usize, room: &str) -> Mistake {
        CANDIDATES[mistake].describe(room)
    }

    fn bounds(&self) -> Vec<&'static str> {
        BOUNDS.iter().map(|&(name, _)| name).collect()
    }

    fn parse(&self, input: &[u8]) -> Option<Box<dyn ParsedInput>> {
        let game = instance::read(input).ok()?;
        game.violation().is_none().then(|| Box::new(game) as _)
    }

    fn probes(&self) -> Vec<Box<dyn ParsedInput>> {
        let games = probes::games().into_iter();
        games
            .map(|game| Box::new(Instance::valid(game)) as _)
            .collect()
    }
}
