//! A `[defaults]` table, and the user's own file: the keys that many problems can share.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, de};

use super::choices::Allowed;
use super::language::LanguageTables;
use super::one_or_more;
use super::units::{Bound, FileName, Size, Time};
use crate::model::compare::Mode;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Defaults {
    pub confine: Option<bool>,
    #[serde(default, deserialize_with = "one_or_more::deserialize")]
    pub read: Option<Vec<PathBuf>>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub raw_input: Option<bool>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<Bound>,
    pub abs_tolerance: Option<Bound>,
    pub rel_tolerance: Option<Bound>,
    #[serde(default, deserialize_with = "one_or_more::deserialize")]
    pub allow: Option<Vec<Allowed>>,
    pub allowances: Option<bool>,
    #[serde(default)]
    pub language: LanguageTables,

    // These are known only so that each can be refused with its reason.
    #[serde(default, deserialize_with = "refuse_key_of_problem")]
    #[serde(rename = "solution", alias = "command", alias = "grader")]
    #[serde(alias = "problem", alias = "reference")]
    #[serde(alias = "validator", alias = "generator", alias = "input-format")]
    #[serde(
        alias = "checker",
        alias = "interactor",
        alias = "interactive",
        alias = "protocol"
    )]
    _key_of_problem: (),
    #[serde(default, deserialize_with = "refuse_heading", rename = "defaults")]
    _heading: (),
    #[serde(default, deserialize_with = "refuse_flags", rename = "flags")]
    _flags: (),
}

fn refuse_key_of_problem<'de, D: Deserializer<'de>>(_: D) -> Result<(), D::Error> {
    Err(de::Error::custom(
        "this key describes one problem, so it cannot be a default; write it at the top of that \
         problem's casecheck.toml",
    ))
}

fn refuse_heading<'de, D: Deserializer<'de>>(_: D) -> Result<(), D::Error> {
    Err(de::Error::custom(
        "all of these keys are defaults already; drop the word `defaults` here",
    ))
}

fn refuse_flags<'de, D: Deserializer<'de>>(_: D) -> Result<(), D::Error> {
    Err(de::Error::custom(
        "flags belong to a language; write `language.cpp.flags` here",
    ))
}
