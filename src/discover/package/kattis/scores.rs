//! What the groups of a Kattis package make of its results, in the legacy way and in the newer one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::files::GroupSettings;
use super::settings::GroupSettingsReader;
use crate::base::files::paths;
use crate::base::text::tokens;
use crate::discover::package::description::child_towards;
use crate::discover::package::yaml::Words;
use crate::model::corpus::Case;
use crate::model::scoring::{
    Award, Group, Member, Objective, Points, Scheme, Stop, Total, VerdictRule,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// The cases are simply judged one by one.
    None,
    Legacy {
        is_scored: bool,
        /// Whether the output validator names each score.
        has_custom_scores: bool,
        minimises: bool,
    },
    Newer,
}

pub struct Scores<'a> {
    pub style: Style,
    pub settings: &'a mut GroupSettingsReader,
    /// The number of cases in and below each folder.
    pub counts: &'a HashMap<PathBuf, usize>,
}

/// A group of the newer format.
struct Worth {
    /// `None` if it is unbounded.
    most: Option<f64>,
    total: Total,
}

impl Scores<'_> {
    pub fn points(&mut self, input: &Path) -> Result<Option<Points>> {
        match self.style {
            Style::Legacy {
                is_scored: true,
                has_custom_scores,
                ..
            } => {
                let all = self.settings.of_case(input)?;
                Ok(Some(Points {
                    accepted: number(nearest(&all, |own| &own.accept_score))?.unwrap_or(1.0),
                    rejected: number(nearest(&all, |own| &own.reject_score))?.unwrap_or(0.0),
                    award: if has_custom_scores {
                        Award::Demanded
                    } else {
                        Award::Nothing
                    },
                }))
            }
            Style::Newer => self.newer_points(input).map(Some),
            _ => Ok(None),
        }
    }

    pub fn scheme(&mut self, cases: &[Case]) -> Result<Option<Scheme>> {
        let data = self.settings.data.clone();
        let cases: Vec<_> = cases.iter().collect();
        Ok(match self.style {
            Style::None => None,
            Style::Legacy {
                is_scored,
                minimises,
                ..
            } => {
                let all = self.settings.inherited_by(&data)?;
                let range = nearest(&all, |own| &own.range)
                    .map(|range| &range.0[..])
                    .unwrap_or_default();
                let best = if minimises {
                    range.first()
                } else {
                    range.last()
                };
                let full = best.and_then(tokens::number);
                Some(Scheme {
                    root: self.legacy_group(&data, &cases)?,
                    is_scored,
                    objective: if minimises {
                        Objective::Min
                    } else {
                        Objective::Max
                    },
                    full,
                    ..Scheme::default()
                })
            }
            Style::Newer => Some(self.newer_scheme(&cases)?),
        })
    }

    pub fn name_of(&self, folder: &Path) -> String {
        let inside = folder.strip_prefix(&self.settings.data).unwrap_or(folder);
        inside
            .iter()
            .map(paths::lossless)
            .collect::<Vec<_>>()
            .join("/")
    }

    /// Its members go by the bytes of their names, as in problemtools.
    fn legacy_group(&mut self, folder: &Path, cases: &[&Case]) -> Result<Group> {
        let mut members = Vec::new();
        for (child, inside) in by_child(folder, cases) {
            members.push(match inside[..] {
                [only] if only.input.path() == child => Member::Case(only.id.clone()),
                _ => Member::Group(self.legacy_group(&child, &inside)?),
            });
        }
        let all = self.settings.inherited_by(folder)?;
        let mut group = Group::new(self.name_of(folder), Total::Sum, members);
        let goes_on =
            nearest(&all, |own| &own.on_reject).is_some_and(|words| words.has("continue"));
        group.stop = if goes_on {
            Stop::Never
        } else {
            Stop::AtFailure
        };
        if let Some([least, most]) = nearest(&all, |own| &own.range).map(|range| &range.0[..]) {
            (group.least, group.most) = (tokens::number(least), tokens::number(most));
        }
        group.verdict = VerdictRule::WorstError;
        let flags = nearest(&all, |own| &own.grader_flags)
            .cloned()
            .unwrap_or_default()
            .0;
        if nearest(&all, |own| &own.grading).is_some_and(|words| words.has("custom")) {
            group.grader = Some(flags);
            return Ok(group);
        }
        for flag in flags {
            match flag.as_str() {
                "sum" => group.total = Total::Sum,
                "avg" => group.total = Total::Average,
                "min" => group.total = Total::Min,
                "max" => group.total = Total::Max,
                "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstError,
                "first_error" => group.verdict = VerdictRule::FirstError,
                "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
                "accept_if_any_accepted" => group.needs_only_one = true,
                "ignore_sample" => group.takes_last = group.name.is_empty(),
                _ => {}
            }
        }
        Ok(group)
    }

    fn secret(&self) -> PathBuf {
        self.settings.data.join("secret")
    }

    /// Returns the folder of the group that a secret case is in, which may be `secret` itself.
    fn group_of(&mut self, input: &Path) -> Result<Option<PathBuf>> {
        let secret = self.secret();
        let Some(child) = child_towards(&secret, input) else {
            return Ok(None);
        };
        let is_group = child != input && self.settings.of_folder(&child)?.is_some();
        Ok(Some(if is_group { child } else { secret }))
    }

    fn worth(&mut self, folder: &Path) -> Result<Worth> {
        let own = self.settings.of_folder(folder)?.unwrap_or_default();
        let is_secret = folder == self.secret();
        let most = match &own.max_score {
            Some(words) if words.has("unbounded") => None,
            stated => number(stated.as_ref())?.or(is_secret.then_some(100.0)),
        };
        let usual = if is_secret { "sum" } else { "pass-fail" };
        let total = match (
            own.score_aggregation
                .as_ref()
                .and_then(Words::last)
                .unwrap_or(usual),
            most,
        ) {
            ("sum", _) => Total::Sum,
            ("min", _) => Total::Min,
            ("pass-fail", Some(most)) => Total::AllOrNothing(most),
            ("pass-fail", None) => bail!(
                "{} is pass-fail, so give it a max_score",
                paths::name(folder)
            ),
            (other, _) => bail!(
                "{} has the score_aggregation `{other}`; use pass-fail, sum or min",
                paths::name(folder)
            ),
        };
        Ok(Worth { most, total })
    }

    fn newer_points(&mut self, input: &Path) -> Result<Points> {
        let Some(folder) = self.group_of(input)? else {
            return Ok(Points::new(0.0, Award::Ignored));
        };
        let count = self.counts.get(&folder).copied().unwrap_or(1);
        let Worth { most, total } = self.worth(&folder)?;
        Ok(match (total, most) {
            (Total::AllOrNothing(_), _) => Points::new(0.0, Award::Nothing),
            (_, None) => Points::new(0.0, Award::Demanded),
            (Total::Sum, Some(most)) => Points::new(most / count as f64, Award::Bounded),
            (_, Some(most)) => Points::new(most, Award::Bounded),
        })
    }

    fn newer_scheme(&mut self, cases: &[&Case]) -> Result<Scheme> {
        let mut by_group: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for case in cases {
            let group = self.group_of(&case.input.path())?;
            by_group
                .entry(group)
                .or_default()
                .push(Member::Case(case.id.clone()));
        }
        let samples = by_group.remove(&None).unwrap_or_default();
        let secret = self.secret();
        let only_samples = HashSet::from(["sample".to_owned()]);
        let mut earlier = only_samples.clone();
        let mut members = by_group.remove(&Some(secret.clone())).unwrap_or_default();
        for (folder, cases) in by_group {
            let group = self.newer_group(&folder.unwrap_or_default(), cases, &earlier)?;
            earlier.insert(group.name.clone());
            members.push(Member::Group(group));
        }
        let parts = [
            Group::new("sample", Total::AllOrNothing(0.0), samples),
            self.newer_group(&secret, members, &only_samples)?,
        ];
        Ok(Scheme {
            root: Group {
                takes_last: true,
                ..Group::new("", Total::Sum, parts.map(Member::Group).into())
            },
            is_scored: true,
            full: self.worth(&secret)?.most,
            fails_blocked_cases: true,
            ..Scheme::default()
        })
    }

    fn newer_group(
        &mut self,
        folder: &Path,
        members: Vec<Member>,
        earlier: &HashSet<String>,
    ) -> Result<Group> {
        let own = self.settings.of_folder(folder)?.unwrap_or_default();
        let needs = own.require_pass.clone().unwrap_or_default().0;
        if let Some(unknown) = needs.iter().find(|name| !earlier.contains(*name)) {
            bail!(
                "{} requires `{unknown}`, which is no earlier group; correct require_pass",
                paths::name(folder)
            );
        }
        let Worth { most, total } = self.worth(folder)?;
        Ok(Group {
            needs,
            most,
            ..Group::new(self.name_of(folder), total, members)
        })
    }
}

fn by_child<'c>(folder: &Path, cases: &[&'c Case]) -> BTreeMap<PathBuf, Vec<&'c Case>> {
    let mut children: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &case in cases {
        if let Some(child) = child_towards(folder, &case.input.path()) {
            children.entry(child).or_default().push(case);
        }
    }
    children
}

/// Keys are inherited one by one.
pub fn nearest<T>(
    all: &[Arc<GroupSettings>],
    key: impl Fn(&GroupSettings) -> &Option<T>,
) -> Option<&T> {
    all.iter().find_map(|settings| key(settings).as_ref())
}

fn number(words: Option<&Words>) -> Result<Option<f64>> {
    let parse = |text| {
        tokens::number(text).with_context(|| format!("a group's score is `{text}`; write a number"))
    };
    words.and_then(Words::last).map(parse).transpose()
}
