//! Snake, problem 3190 of Baekjoon Online Judge. `docs/snake.md` has the rules.

mod board;
mod bundle;
mod features;
mod game;
mod generate;
mod instance;
mod mistakes;
mod parse;
mod post;
mod probes;
mod recognition;
mod roles;
mod shrink;
mod simulate;
mod solve;
mod trace;

pub use bundle::{BundledFile, REPLAY_SCRIPT, corpus};
pub use generate::generate;
pub use instance::{has_line_like_turn, read};
pub use post::{Posted, find_games};
pub use recognition::unless_games;
pub use roles::{DESCRIPTION, Snake, SureGames};

#[cfg(test)]
mod tests;
