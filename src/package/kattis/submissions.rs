//! A package's submissions, and the verdicts that each must get.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use globset::{GlobBuilder, GlobMatcher};

use super::programs;
use super::yaml::{self, Section, SubmissionRules, TimeLimitUse, Words};
use crate::expectation::{ANY, Expectation};
use crate::files::{paths, read};
use crate::note::Note;
use crate::package::description::{Omissions, Submission};
use crate::verdict::Verdict::{self, Ac, Mle, Re, Tle, Wa};

/// These keys of a rule are left alone without a note.
const PASSIVE_KEYS: [&str; 2] = ["authors", "model_solution"];

/// What decides the meaning of the verdict folders.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub is_legacy: bool,
    pub is_scored: bool,
}

struct Rule {
    pattern: GlobMatcher,
    /// The verdicts are checked only where the rule applies, so one that is unused harms nothing.
    permitted: Option<Words>,
    required: Option<Words>,
    sets_time_limit: Option<bool>,
}

impl Rule {
    /// `submission` is a path below `submissions`. A rule for a folder holds for all that is in it.
    fn applies_to(&self, submission: &Path) -> bool {
        let mut places = submission.ancestors().take(2);
        places.any(|place| self.pattern.is_match(place))
    }
}

pub fn read(root: &Path, dialect: Dialect, omissions: &mut Omissions) -> Result<Vec<Submission>> {
    let folder = root.join("submissions");
    let rules = read_rules(&folder.join("submissions.yaml"), omissions)?;
    let mut unmatched: Vec<_> = rules.iter().collect();
    let mut submissions = Vec::new();
    for kind in programs::all_in(&folder) {
        if !kind.is_dir() {
            omissions.skip(
                &kind,
                "it lies in no folder that names a verdict".to_owned(),
            );
        }
        let name = paths::lossless(kind.file_name().unwrap_or_default());
        for path in programs::all_in(&kind) {
            let inside = path.strip_prefix(&folder).unwrap_or(&path);
            unmatched.retain(|rule| !rule.applies_to(inside));
            let own_rules: Vec<_> = rules
                .iter()
                .filter(|rule| rule.applies_to(inside))
                .collect();
            let Some(expectation) = expectation(&name, dialect, &own_rules)? else {
                omissions.skip(&path, format!("{name}/ demands no verdict"));
                continue;
            };
            let by_default = if dialect.is_legacy {
                name == "accepted"
            } else {
                !expectation.permitted.contains(&Tle)
            };
            let by_rule = own_rules.iter().rev().find_map(|rule| rule.sets_time_limit);
            submissions.push(Submission {
                path,
                expectation,
                sets_time_limit: by_rule.unwrap_or(by_default),
            });
        }
    }
    for rule in unmatched {
        let pattern = rule.pattern.glob().to_string();
        omissions
            .of_submissions
            .push(Note::UnmatchedPattern(pattern));
    }
    omissions
        .of_submissions
        .extend(own_declarations(&submissions));
    Ok(submissions)
}

/// DOMjudge lets a source say in a comment which verdicts it may get.
fn own_declarations(submissions: &[Submission]) -> Option<Note> {
    let declares = |file: &Path| read::head(file, 1 << 20).contains_str("@EXPECTED_RESULTS@");
    let mut names = Vec::new();
    for Submission { path, .. } in submissions {
        if declares(path) || paths::children(path).iter().any(|file| declares(file)) {
            names.push(paths::name(path));
        }
    }
    (!names.is_empty()).then_some(Note::UncheckedDeclaration(names))
}

/// The rules are sorted by pattern, so that of a folder comes before those of its files.
fn read_rules(file: &Path, omissions: &mut Omissions) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for (pattern, Section(rule)) in yaml::load::<SubmissionRules>(file)? {
        let mut unchecked: Vec<_> = rule.others.into_keys().collect();
        unchecked.retain(|key| !PASSIVE_KEYS.contains(&key.as_str()));
        if let Some(TimeLimitUse::Other(_)) = rule.use_for_time_limit {
            unchecked.push("use_for_time_limit".to_owned());
        }
        for key in unchecked {
            omissions.of_submissions.push(Note::UncheckedSubmissionKey {
                key,
                pattern: pattern.clone(),
            });
        }
        let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
            .literal_separator(true)
            .build()
            .context("submissions.yaml has a bad pattern")?;
        rules.push(Rule {
            pattern: glob.compile_matcher(),
            permitted: rule.permitted,
            required: rule.required,
            sets_time_limit: match rule.use_for_time_limit {
                Some(TimeLimitUse::Switch(is_used)) => Some(is_used),
                _ => None,
            },
        });
    }
    Ok(rules)
}

/// Only a rule that is named exactly like the folder replaces what the folder means. All the others
/// must hold as well.
fn expectation(folder: &str, dialect: Dialect, rules: &[&Rule]) -> Result<Option<Expectation>> {
    let anything = || (!rules.is_empty()).then(|| Expectation::new(folder, &[], ANY));
    let Some(mut expectation) = of_folder(folder, dialect).or_else(anything) else {
        return Ok(None);
    };
    let (replacing, adding): (Vec<&Rule>, Vec<&Rule>) = rules
        .iter()
        .partition(|rule| rule.pattern.glob().glob() == folder);
    for rule in replacing {
        if let Some(names) = &rule.permitted {
            expectation.permitted = verdicts(names)?;
        }
        if let Some(names) = &rule.required {
            expectation.required = verdicts(names)?;
        }
    }
    for rule in adding {
        if let Some(names) = &rule.permitted {
            expectation.permitted = &expectation.permitted & &verdicts(names)?;
        }
        if let Some(names) = &rule.required {
            expectation.require(verdicts(names)?);
        }
    }
    Ok(Some(expectation))
}

fn of_folder(name: &str, dialect: Dialect) -> Option<Expectation> {
    if name == "partially_accepted" {
        return Some(Expectation::new(name, &[], ANY));
    }
    let mut expectation = Expectation::of_folder(name)?;
    let also: &[Verdict] = match name {
        _ if !dialect.is_legacy => &[],
        "accepted" => &[],
        // A group's verdict there is that of its first failure, so later cases may get any.
        _ if dialect.is_scored => ANY,
        "time_limit_exceeded" => &[Wa],
        "run_time_error" => ANY,
        _ => &[],
    };
    expectation.permitted.extend(also);
    Some(expectation)
}

fn verdicts(names: &Words) -> Result<BTreeSet<Verdict>> {
    let mut verdicts = BTreeSet::new();
    for name in &names.0 {
        let meaning: &[Verdict] = match name.as_str() {
            "AC" => &[Ac],
            "WA" => &[Wa],
            "TLE" => &[Tle],
            "RTE" => &[Re, Mle],
            _ => bail!("submissions.yaml names the verdict `{name}`; use AC, WA, TLE or RTE"),
        };
        verdicts.extend(meaning);
    }
    Ok(verdicts)
}
