//! The settings that are one of a few words.

use std::str::FromStr;

use clap::ValueEnum;
use serde::Deserialize;

use crate::base::text::{escape, phrase};
use crate::model::omission::{Omission, Reason};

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
    NoValidator,
    UncaughtMistake,
    CheckerRejectsAnswer,
    CheckerAcceptsEmpty,
    CheckerAcceptsJunk,
    CheckerCrashes,
    TimeMargin,
    UnknownKey,
}

/// A value of `allow`: the reason of an omission, or a warning of `validate`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Allowed(String);

impl Allowed {
    pub fn is(&self, value: impl ValueEnum) -> bool {
        name(&value) == self.0
    }

    /// Allows each omission whose reason is in `list`.
    pub fn apply<'a>(list: &[Self], omissions: impl IntoIterator<Item = &'a mut Omission>) {
        for omission in omissions {
            if list.iter().any(|allowed| allowed.is(omission.reason)) {
                omission.allow();
            }
        }
    }
}

fn name(value: &impl ValueEnum) -> String {
    let value = value.to_possible_value().unwrap_or_default();
    value.get_name().to_owned()
}

impl FromStr for Allowed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut known: Vec<_> = Reason::value_variants().iter().map(name).collect();
        known.extend(Warning::value_variants().iter().map(name));
        match phrase::nearest(text, known.iter().map(String::as_str)).unwrap_or_default() {
            nearest if nearest == text => Ok(Self(text.to_owned())),
            nearest => Err(format!(
                "`{}` is no reason of an omission and no warning; the nearest is `{nearest}`",
                escape::shortened(text, 100)
            )),
        }
    }
}

impl TryFrom<String> for Allowed {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
