//! A package's submissions, and the verdicts that each must get.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobMatcher};

use super::programs;
use super::yaml::{self, Section, SubmissionRules, TimeLimitUse, Words};
use crate::expectation::{ANY, Expectation};
use crate::files::paths;
use crate::note::Note;
use crate::package::description::{Omissions, Submission};
use crate::verdict::Verdict::{self, Ac, Mle, Re, Tle, Wa};

/// These keys of a rule are left alone without a note.
const PASSIVE_KEYS: [&str; 4] = ["authors", "model_solution", "language", "score"];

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

pub fn read(root: &Path, dialect: Dialect, omissions: &mut Omissions) -> Result<Vec<Submission>> {
    let folder = root.join("submissions");
    let rules = read_rules(&folder.join("submissions.yaml"), omissions)?;
    let mut submissions = Vec::new();
    for kind in paths::children(&folder).iter().filter(|path| path.is_dir()) {
        let name = paths::lossless(kind.file_name().unwrap_or_default());
        for path in programs::all_in(kind) {
            let inside = path.strip_prefix(&folder).unwrap_or(&path);
            let applies =
                |rule: &&Rule| rule.pattern.is_match(&name) || rule.pattern.is_match(inside);
            let own_rules: Vec<_> = rules.iter().filter(applies).collect();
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
    Ok(submissions)
}

/// The rules are sorted by pattern, so that of a folder comes before those of its files.
fn read_rules(file: &Path, omissions: &mut Omissions) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for (pattern, Section(rule)) in yaml::load::<SubmissionRules>(file)? {
        for key in rule.others.into_keys() {
            if !PASSIVE_KEYS.contains(&key.as_str()) {
                omissions.of_submissions.push(Note::UncheckedSubmissionKey {
                    key,
                    pattern: pattern.clone(),
                });
            }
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

fn expectation(folder: &str, dialect: Dialect, rules: &[&Rule]) -> Result<Option<Expectation>> {
    let anything = || (!rules.is_empty()).then(|| Expectation::new(folder, &[], ANY));
    let Some(mut expectation) = of_folder(folder, dialect).or_else(anything) else {
        return Ok(None);
    };
    for rule in rules {
        if let Some(names) = &rule.permitted {
            let permitted = verdicts(names)?;
            expectation
                .required
                .retain(|verdict| permitted.contains(verdict));
            expectation.permitted = permitted;
        }
        if let Some(names) = &rule.required {
            expectation.required = verdicts(names)?;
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
