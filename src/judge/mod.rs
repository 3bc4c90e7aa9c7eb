//! Judging: from a solution and an input to a ruling, and from all the rulings to the outcome of a run.
//!
//! `batch`, `interactive` and `passes` run a solution, and `precedence` and the referees rule on
//! that. `runner` does so for every case in parallel, and `outcome` decides the exit code.

mod batch;
pub mod bless;
pub mod by_hand;
mod conversation;
pub mod digest;
mod folder;
pub mod generated_tests;
mod generators;
pub mod group_grader;
mod helper;
mod interactive;
mod multi_pass;
mod notes;
pub mod outcome;
mod precedence;
mod programs;
mod protocol;
mod referee;
mod referees;
pub mod reference;
mod refusal;
mod relay;
pub mod remade_tests;
mod repeats;
mod ruling;
pub mod runner;
mod setup;
mod solution_judge;
mod task;
pub mod time_limit;
mod trial;
mod warm;

pub use folder::copy_tree;
pub use generators::{drop_idle_generators, generator};
pub use programs::{ValidatorProgram, reference, validators};
pub use referees::Referees;
pub use ruling::{Feedback, Judgement, Ruling, Steadiness};
pub use solution_judge::{Judge, JudgeOptions, JudgedCase};
pub use task::Task;
pub use trial::Trial;
