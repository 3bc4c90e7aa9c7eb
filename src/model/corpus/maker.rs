//! How an input or an answer is made, where a package lists it and does not store it.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub enum Maker {
    Text(String),
    Copy(PathBuf),
    Generator(Generation),
    /// This solution answers the case's input, unless its generator has written the answer too.
    Solution(PathBuf),
}

#[derive(Clone, Debug, Default)]
pub struct Generation {
    pub program: PathBuf,
    /// It is run with each of these lists of arguments in turn, until it ends well.
    pub attempts: Vec<Vec<String>>,
    /// If it writes a file of this name, that is the input, and not what it prints.
    pub input_file: Option<String>,
    pub answer_file: Option<String>,
    /// A file of this name would hold settings for the case, which come too late to be used.
    pub settings_file: Option<String>,
    /// The arguments that make a further test of its kind, with [`SEED`] for the new seed.
    pub reseeded: Option<Vec<String>>,
}

pub const SEED: &str = "{seed}";

/// A generator with arguments in which [`SEED`] stands for the seed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SeededGeneration {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub input_file: Option<String>,
}

impl Maker {
    pub fn reseeded(&self) -> Option<SeededGeneration> {
        let Self::Generator(generation) = self else {
            return None;
        };
        Some(SeededGeneration {
            program: generation.program.clone(),
            arguments: generation.reseeded.clone()?,
            input_file: generation.input_file.clone(),
        })
    }

    /// Whether the package spells the content out. An empty text only stands in for an answer.
    pub fn is_stated(&self) -> bool {
        matches!(self, Self::Copy(_)) || matches!(self, Self::Text(text) if !text.is_empty())
    }

    /// Returns the program or the file that it takes.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Text(_) => None,
            Self::Copy(path) | Self::Solution(path) => Some(path),
            Self::Generator(generation) => Some(&generation.program),
        }
    }
}

impl Generation {
    pub fn new(program: PathBuf, arguments: Vec<String>) -> Self {
        Self {
            program,
            attempts: vec![arguments],
            ..Self::default()
        }
    }
}
