//! The settings that are one of a few words.

use clap::ValueEnum;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ProblemChoice {
    #[serde(rename = "snake")]
    #[value(name = "snake")]
    Builtin,
    None,
}

/// How a checker, an interactor or a validator is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ProtocolName {
    #[default]
    Testlib,
    Kattis,
    Cms,
    Oj,
}

/// The rules of `validate` that can be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Warning {
    DuplicateInput,
    Format,
    NameClash,
    UncaughtMistake,
    CheckerRejectsAnswer,
    CheckerAcceptsEmpty,
    UnknownKey,
}
