//! What came of each mutant, as `strengthen --json` writes it.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct StrengthReport {
    /// The source that was mutated, unless the mutants are the problem's known mistakes.
    pub source: Option<String>,
    /// The inputs of the cases that were written.
    pub added: Vec<String>,
    pub mutants: Vec<MutantReport>,
    /// The number of mutants that only the added cases catch.
    #[serde(skip)]
    pub newly_caught: usize,
    /// The number of generated inputs on which mutants were tried.
    #[serde(skip)]
    pub inputs: usize,
}

#[derive(Clone, Serialize)]
pub struct MutantReport {
    /// A known mistake has the line 0, its name as `from`, and its behaviour as `to`.
    pub line: usize,
    /// Where `from` starts in its line, in bytes from 1.
    pub column: usize,
    pub from: String,
    pub to: String,
    pub status: Status,
    /// A valid input on which an uncaught mutant is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Caught,
    Uncaught,
    Undecided,
}

impl StrengthReport {
    pub fn count(&self, status: Status) -> usize {
        self.mutants
            .iter()
            .filter(|mutant| mutant.status == status)
            .count()
    }

    /// Lists the uncaught mutants of each line, with the one that has the shortest input first.
    pub fn uncaught_by_line(&self) -> Vec<Vec<&MutantReport>> {
        let mut uncaught: Vec<_> = self
            .mutants
            .iter()
            .filter(|mutant| mutant.status == Status::Uncaught)
            .collect();
        uncaught.sort_by_key(|mutant| (mutant.line, mutant.input.as_ref().map(String::len)));
        uncaught
            .chunk_by(|one, other| one.line == other.line && one.line > 0)
            .map(<[_]>::to_vec)
            .collect()
    }
}
