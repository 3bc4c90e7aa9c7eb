//! A package's submissions, and the verdicts that each must get.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobMatcher};
use regex::regex;

use super::files::SubmissionRule;
use super::programs;
use crate::base::files::{paths, read};
use crate::base::text::{decode, phrase, tokens};
use crate::base::verdict::Verdict::{self, Ac, Mle, Re, Tle, Wa};
use crate::discover::hidden_folder;
use crate::discover::package::description::{Omissions, Submission, is_code_of};
use crate::discover::package::yaml::{self, Section, Words};
use crate::exec::toolchain::{self, Constants, ProgramOverrides};
use crate::model::expectation::{ANY, Expectation, FAILURE, Part};
use crate::model::omission::{Concern, Omission, Reason};

/// These keys of a rule change no result.
const PASSIVE_KEYS: [&str; 2] = ["authors", "model_solution"];
const PART_KEYS: [&str; 5] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

const FOLDERS: [&str; 5] = [
    "accepted",
    "partially_accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];
const REMEDY: &str = "move it to a folder such as `accepted`";

/// What decides the meaning of the verdict folders.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub is_legacy: bool,
    pub is_scored: bool,
    /// Whether the groups give a verdict for the whole.
    pub has_overall: bool,
    /// Whether a case that passes may still earn less than it could.
    pub has_partial_cases: bool,
}

struct Rule {
    pattern: GlobMatcher,
    /// Its words are checked only where it applies, so one that is unused harms nothing.
    demands: SubmissionRule,
}

impl Rule {
    /// `submission` is a path below `submissions`. A rule for a folder holds for all that is in it.
    fn applies_to(&self, submission: &Path) -> bool {
        let mut places = submission.ancestors().take(2);
        places.any(|place| self.pattern.is_match(place))
    }
}

pub fn file_in(root: &Path) -> PathBuf {
    root.join("submissions").join("submissions.yaml")
}

/// Returns the submissions, each with the way in which its rules want it built.
pub fn read(
    root: &Path,
    dialect: Dialect,
    omissions: &mut Omissions,
) -> Result<Vec<(Submission, ProgramOverrides)>> {
    let folder = root.join("submissions");
    let file = file_in(root);
    let rules = read_rules(&file, omissions)?;
    let mut unmatched: Vec<_> = rules.iter().collect();
    let mut submissions = Vec::new();
    for kind in programs::all_in(&folder) {
        if !kind.is_dir() {
            omissions.no_expectation(&kind, "it lies in no folder that names a verdict", REMEDY);
        }
        let name = paths::lossless(kind.file_name().unwrap_or_default());
        for path in programs::all_in(&kind) {
            let inside = path.strip_prefix(&folder).unwrap_or(&path);
            unmatched.retain(|rule| !rule.applies_to(inside));
            let own_rules: Vec<_> = rules
                .iter()
                .filter(|rule| rule.applies_to(inside))
                .collect();
            match expectation(&name, dialect, &own_rules)? {
                None => {
                    let nearest = phrase::nearest(&name, FOLDERS).unwrap_or_default();
                    let cause = format!(
                        "{name}/ demands no verdict (the nearest folder that does is `{nearest}`)"
                    );
                    let remedy = format!("{REMEDY}, say what is `permitted` in submissions.yaml");
                    omissions.no_expectation(&path, &cause, &remedy)
                }
                Some(expectation) => {
                    submissions.push(submission(path, expectation, dialect, &own_rules))
                }
            }
        }
    }
    omissions.0.extend(hidden_folder::with_sources_in(&folder));
    for rule in unmatched {
        // A rule for a usual folder may stand before the folder has anything in it.
        let pattern = rule.pattern.glob().glob();
        if of_folder(pattern, dialect).is_none() {
            let fault = format!("has a rule for `{pattern}`, which matches no submission");
            let omission =
                Omission::new(Reason::SelectsNothing, &file, fault, "correct the pattern");
            omissions.add(Concern::Solutions, omission);
        }
    }
    for (Submission { path, .. }, _) in &submissions {
        if let Some(tag) = unchecked_tag(path) {
            omissions.unsupported(Concern::Solutions, path, &tag);
        }
    }
    Ok(submissions)
}

fn submission(
    path: PathBuf,
    expectation: Expectation,
    dialect: Dialect,
    rules: &[&Rule],
) -> (Submission, ProgramOverrides) {
    let nearest_first = || rules.iter().rev().map(|rule| &rule.demands);
    let by_default = if dialect.is_legacy {
        expectation.name == "accepted"
    } else {
        !expectation.permitted.contains(&Tle)
    };
    let language = nearest_first().find_map(|rule| rule.language.as_deref());
    let is_other_language = language
        .zip(toolchain::builtin_name(&path))
        .is_some_and(|(code, name)| !is_code_of(code, name));
    let obstacle = match language {
        Some("python2") => Some("it is Python 2"),
        _ => is_other_language
            .then_some("submissions.yaml states another language than its extension"),
    };
    let overrides = ProgramOverrides {
        entry: nearest_first()
            .find_map(|rule| rule.entrypoint.clone())
            .filter(|_| path.is_dir()),
        obstacle,
        ..ProgramOverrides::default()
    };
    let submission = Submission {
        path,
        expectation,
        sets_time_limit: nearest_first()
            .find_map(sets_time_limit)
            .unwrap_or(by_default),
    };
    (submission, overrides)
}

/// Returns `None` where the rule leaves that to the verdicts that it permits.
fn sets_time_limit(rule: &SubmissionRule) -> Option<bool> {
    let word = rule.use_for_time_limit.as_ref()?.to_lowercase();
    Some(["true", "yes", "lower"].contains(&&*word))
}

/// Some judges let a source say in a comment which verdicts it may get, as with `@EXPECTED_RESULTS@`.
/// One that allows the verdict of its folder demands nothing more.
fn unchecked_tag(submission: &Path) -> Option<String> {
    let folder = submission.parent()?.file_name()?;
    let own: &[_] = match &*folder.to_string_lossy() {
        "accepted" => &["CORRECT", "ACCEPTED"],
        "wrong_answer" => &["WRONG-ANSWER", "WRONG_ANSWER"],
        "time_limit_exceeded" => &["TIMELIMIT", "TIME_LIMIT_EXCEEDED"],
        "run_time_error" => &["RUN-ERROR", "RUN_TIME_ERROR"],
        _ => &[],
    };
    let in_file = |file: &PathBuf| {
        let text = decode::text(&read::head(file, 1 << 20));
        let tags = regex!("(@EXPECTED_[A-Z]+@)(.*)").captures_iter(&text);
        let mut tags = tags.map(|found| found.extract().1);
        let allows_own = |rest: &str| {
            rest.split([':', ',', ' ', '\r'])
                .any(|word| own.contains(&&*word.to_uppercase()))
        };
        let [tag, _] =
            tags.find(|[tag, rest]| *tag != "@EXPECTED_RESULTS@" || !allows_own(rest))?;
        Some(tag.to_owned())
    };
    [vec![submission.to_owned()], paths::children(submission)]
        .concat()
        .iter()
        .find_map(in_file)
}

/// The rules are sorted by pattern, so that of a folder comes before those of its files.
fn read_rules(file: &Path, omissions: &mut Omissions) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    let written: BTreeMap<String, Section<SubmissionRule>> =
        yaml::load_as_written(file, &Constants::default())?;
    for (pattern, Section(mut demands)) in written {
        demands
            .others
            .retain(|key, _| !PASSIVE_KEYS.contains(&key.as_str()));
        for (key, value) in &demands.others {
            // A map is a rule for some of the cases.
            let unknown = match value.as_object() {
                Some(rule) => rule
                    .keys()
                    .filter(|key| !PART_KEYS.contains(&key.as_str()))
                    .collect(),
                None => vec![key],
            };
            for key in unknown {
                omissions.unsupported(
                    Concern::Solutions,
                    file,
                    &format!("`{key}` under `{pattern}`"),
                );
            }
        }
        let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
            .literal_separator(true)
            .build()
            .context("submissions.yaml has a bad pattern")?;
        rules.push(Rule {
            pattern: glob.compile_matcher(),
            demands,
        });
    }
    Ok(rules)
}

/// Only a rule that is named exactly like the folder replaces what the folder means. All the others
/// must hold as well.
fn expectation(folder: &str, dialect: Dialect, rules: &[&Rule]) -> Result<Option<Expectation>> {
    let has_demands = rules.iter().any(|rule| rule.demands.is_about_results());
    let anything = || has_demands.then(|| Expectation::new(folder, &[], ANY));
    let Some(mut expectation) = of_folder(&folder.to_ascii_lowercase(), dialect).or_else(anything)
    else {
        return Ok(None);
    };
    let (replacing, adding): (Vec<&Rule>, Vec<&Rule>) = rules
        .iter()
        .partition(|rule| rule.pattern.glob().glob() == folder);
    for rule in replacing {
        if let Some(names) = &rule.demands.permitted {
            expectation.permitted = verdicts(names)?;
        }
        if let Some(names) = &rule.demands.required {
            expectation.required = verdicts(names)?;
        }
    }
    for rule in adding {
        if let Some(names) = &rule.demands.permitted {
            expectation.permitted = &expectation.permitted & &verdicts(names)?;
        }
        if let Some(names) = &rule.demands.required {
            expectation.require(verdicts(names)?);
        }
    }
    for Rule { demands, .. } in rules {
        // What a rule says of the verdicts itself takes the place of the folder's verdict for the whole.
        if demands.permitted.is_some() || demands.required.is_some() {
            expectation.overall.clear();
        }
        if demands.score.is_some() || demands.message.is_some() {
            expectation.parts.push(Part {
                score: demands.score.as_ref().map(bounds).transpose()?,
                message: demands.message.clone(),
                ..Part::default()
            });
        }
        for (pattern, value) in demands.others.iter().filter(|(_, value)| value.is_object()) {
            let rule = yaml::from_value(value.clone())
                .with_context(|| format!("in submissions.yaml, under `{pattern}`"))?;
            expectation.parts.push(part(pattern, &rule)?);
        }
    }
    Ok(Some(expectation))
}

fn part(pattern: &str, rule: &SubmissionRule) -> Result<Part> {
    let permitted = rule.permitted.as_ref().map(verdicts).transpose()?;
    let is_in_time = permitted
        .as_ref()
        .is_some_and(|verdicts| !verdicts.contains(&Tle));
    Ok(Part {
        pattern: pattern.trim_end_matches('/').to_owned(),
        sets_time_limit: sets_time_limit(rule).unwrap_or(is_in_time),
        permitted,
        required: rule
            .required
            .as_ref()
            .map(verdicts)
            .transpose()?
            .unwrap_or_default(),
        score: rule.score.as_ref().map(bounds).transpose()?,
        message: rule.message.clone(),
        ..Part::default()
    })
}

fn bounds(words: &Words) -> Result<[f64; 2]> {
    let numbers: Vec<_> = words.0.iter().map(tokens::number).collect();
    match numbers[..] {
        [Some(only)] => Ok([only, only]),
        [Some(low), Some(high)] if low <= high => Ok([low, high]),
        _ => bail!(
            "a `score` in submissions.yaml is `{}`; write a number, or [low, high]",
            words.0.join(" ")
        ),
    }
}

fn of_folder(name: &str, dialect: Dialect) -> Option<Expectation> {
    if name == "partially_accepted" {
        let mut expectation = Expectation {
            is_partial: true,
            overall: BTreeSet::from_iter((dialect.is_scored && dialect.has_overall).then_some(Ac)),
            ..Expectation::new(name, &[Ac], ANY)
        };
        // This holds even where the package states no full score.
        if !dialect.has_partial_cases {
            expectation.require(FAILURE.iter().copied().collect());
        }
        return Some(expectation);
    }
    let mut expectation = Expectation::of_folder(name)?;
    // The legacy format holds a folder against the verdict of the whole, which is mostly that of the
    // first failure, so later cases may get any.
    let (also, overall): (&[Verdict], &[Verdict]) = match name {
        _ if !dialect.is_legacy => (&[], &[]),
        "accepted" => (&[], &[]),
        "wrong_answer" if dialect.has_overall => (ANY, &[Wa]),
        "time_limit_exceeded" if dialect.has_overall => (ANY, &[Tle]),
        "run_time_error" if dialect.has_overall => (ANY, &[Re, Mle]),
        _ if dialect.is_scored => (ANY, &[]),
        "time_limit_exceeded" => (&[Wa], &[]),
        "run_time_error" => (ANY, &[]),
        _ => (&[], &[]),
    };
    expectation.permitted.extend(also);
    expectation.overall.extend(overall);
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
