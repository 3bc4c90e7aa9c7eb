//! How the results of a problem's cases are put together, whichever format says so.

use std::collections::BTreeMap;
use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::objective::Objective;
use crate::base::verdict::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    pub root: Group,
    /// Without scores, the groups give only a verdict for the whole.
    pub is_scored: bool,
    #[serde(default)]
    pub objective: Objective,
    /// The best score, if there is one.
    pub full: Option<f64>,
    /// The cases that are not in the job, each with the most that it could earn.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unjudged: BTreeMap<Arc<str>, f64>,
    /// Whether the cases of a group whose needs are not met count as failed, whatever they got.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fails_blocked_cases: bool,
    /// What the package's grader has answered so far.
    #[serde(skip)]
    pub gradings: BTreeMap<Question, Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: f64,
}

/// A run of a package's grader. It reads a line such as `WA 0.0` for each member of a group.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub arguments: Vec<String>,
    pub lines: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// They are taken in this order.
    pub members: Vec<Member>,
    pub total: Total,
    /// The total is multiplied by this.
    pub factor: Option<f64>,
    /// The package promises that its score is no lower and no higher than these.
    pub least: Option<f64>,
    pub most: Option<f64>,
    pub verdict: VerdictRule,
    pub stop: Stop,
    /// Whether one accepted member makes the group accepted.
    pub needs_only_one: bool,
    /// Whether only the last member counts, as where the first is the samples.
    pub takes_last: bool,
    /// It earns nothing unless these earlier groups are accepted.
    pub needs: Vec<String>,
    /// Where the package's grader gives its mark, these are the arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grader: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Member {
    Case(Arc<str>),
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Total {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group earns these points if it is accepted.
    AllOrNothing(f64),
    Product,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// The member after which the rest of a group no longer counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    #[default]
    Never,
    AtFailure,
    /// A failure that earns nothing.
    AtZero,
}

impl Group {
    pub fn new(name: impl Into<String>, total: Total, members: Vec<Member>) -> Self {
        let stop = match total {
            Total::AllOrNothing(_) => Stop::AtFailure,
            Total::Min | Total::Product => Stop::AtZero,
            _ => Stop::Never,
        };
        Self {
            name: name.into(),
            members,
            total,
            stop,
            ..Self::default()
        }
    }

    /// Lists this group and all those below it.
    pub fn with_subgroups(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                groups.extend(group.with_subgroups());
            }
        }
        groups
    }
}

impl Member {
    pub fn cases(&self) -> Vec<Arc<str>> {
        match self {
            Self::Case(id) => vec![id.clone()],
            Self::Group(group) => group.members.iter().flat_map(Self::cases).collect(),
        }
    }
}
