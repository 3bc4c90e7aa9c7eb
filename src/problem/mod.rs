//! The built-in problem, as the rest of the program sees it.

mod snake;

use std::fmt;

use crate::picture::Picture;

pub const BUILTIN: &dyn Problem = &snake::Snake;

pub trait Problem: Sync {
    fn name(&self) -> &'static str;

    /// The size in bytes past which `read` refuses an input unseen.
    fn largest_input(&self) -> usize;

    /// Reads any input whose meaning is plain, even past the statement's bounds.
    fn read(&self, input: &[u8]) -> Result<Box<dyn Instance>, Fault>;

    /// The `index`th valid input of a seed's series. The early ones are small.
    fn generate(&self, seed: u64, index: u64) -> Vec<u8>;

    /// The catalogue of known mistakes. Other methods name one by its index here.
    fn mistakes(&self) -> Vec<Mistake>;

    /// The statement's bounds, in the order of [`Instance::reaches`].
    fn bounds(&self) -> Vec<&'static str>;

    /// The inputs in a pasted post.
    fn find_in_post(&self, post: &str) -> Vec<Posted>;

    /// The bundled corpus: relative paths with their contents.
    fn corpus(&self) -> &'static [(&'static str, &'static [u8])];

    /// JavaScript that defines `drawReplay(element, data)` for the data of [`Instance::replay`].
    fn replay_script(&self) -> &'static str;
}

/// One input that has been read.
pub trait Instance {
    fn answer(&self) -> Vec<u8>;

    /// The first of the statement's constraints that it breaks.
    fn violation(&self) -> Option<&Fault>;

    /// The same input as the judge would write it.
    fn tidy(&self) -> Vec<u8>;

    fn reaches(&self, bound: usize) -> bool;

    /// What a solver with this mistake does. Only valid inputs have a meaningful effect.
    fn effect(&self, mistake: usize) -> Effect;

    /// Valid inputs that are one step smaller, the boldest steps first.
    fn smaller(&self) -> Vec<Vec<u8>>;

    /// How the answer comes about, from start to end.
    fn trace(&self) -> Picture;

    /// The moment at which this mistake first matters.
    fn turning_point(&self, mistake: usize) -> Picture;

    fn replay(&self) -> serde_json::Value;
}

#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    pub name: &'static str,
    /// Completes "a solver that …".
    pub behaviour: &'static str,
    pub fix: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Harmless,
    Prints(Vec<u8>),
    /// It crashes or hangs.
    Dies,
    /// It fails, in a way that depends on the program.
    Undefined,
    /// It may crash or not, by the order of its steps.
    Uncertain,
}

impl Effect {
    pub fn is_sure_failure(&self) -> bool {
        !matches!(self, Self::Harmless | Self::Uncertain)
    }
}

/// A rule that an input breaks, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}

#[derive(Debug)]
pub struct Posted {
    /// The line of the post at which it starts.
    pub line: usize,
    /// The valid input in its tidy form, or a fault placed in the post.
    pub input: Result<Vec<u8>, Fault>,
    /// The posted answer, with its line.
    pub answer: Option<(usize, String)>,
}
