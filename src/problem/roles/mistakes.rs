//! What is known of how solutions go wrong, and so of what a strong corpus holds.

use crate::base::styled::Picture;

/// A mistake goes by its index. The known ones come first, and then their variations, with the
/// plainest first.
pub trait Mistakes: Send + Sync {
    /// Lists the known mistakes, which a corpus should catch.
    fn catalogue(&self) -> Vec<Mistake>;

    /// Counts the mistakes with their variations.
    fn count(&self) -> usize;

    /// If the mistake is a limit, `room` is how much it allows.
    fn describe(&self, mistake: usize, room: &str) -> Mistake;

    /// Lists the statement's bounds. [`ParsedInput::reaches`] names one by its index here.
    fn bounds(&self) -> Vec<&'static str>;

    /// Returns `None` unless the input is valid.
    fn parse(&self, input: &[u8]) -> Option<Box<dyn ParsedInput>>;

    /// Returns inputs that tell the mistakes apart.
    fn probes(&self) -> Vec<Box<dyn ParsedInput>>;
}

/// One input that has been read, and on which mistakes can be tried.
pub trait ParsedInput {
    /// Returns the input as the judge would write it.
    fn input(&self) -> Vec<u8>;

    fn answer(&self) -> Vec<u8>;

    fn reaches(&self, bound: usize) -> bool;

    /// Returns what a solution does that has these mistakes, of which there are two at most.
    fn predict(&self, mistakes: &[usize]) -> Prediction;

    fn effect(&self, mistake: usize) -> Effect {
        self.predict(&[mistake]).effect
    }

    /// Returns what should happen at the moment at which this mistake first matters, if it does.
    fn turning_point(&self, mistake: usize) -> Option<String>;

    /// Draws how it should end.
    fn ending(&self) -> Picture;
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub name: String,
    /// What can be seen of it, and completes "a solver that …".
    pub behaviour: String,
    /// Different faults give the same answers. These complete "that can come from …".
    pub causes: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub effect: Effect,
    /// Whether it may crash instead, since it goes out of bounds.
    pub may_crash: bool,
    /// For each mistake that is a limit, the input needs this much room. `effect` holds if it has it.
    pub loads: Vec<i64>,
}

impl Prediction {
    /// The load where a limit does not apply.
    pub const NO_LOAD: i64 = i64::MIN;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Harmless,
    Prints(Vec<u8>),
    /// It crashes or hangs.
    Dies,
    /// It fails, in a way that depends on the program.
    Undefined,
}

impl Effect {
    pub fn is_sure_failure(&self) -> bool {
        *self != Self::Harmless
    }
}
