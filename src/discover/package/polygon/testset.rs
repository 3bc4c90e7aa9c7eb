//! The tests of a Polygon package: where each comes from, and what it is worth.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::xml::{Asset, ProblemXml, Test, Testset};
use crate::base::files::paths;
use crate::discover::package::description::Omissions;
use crate::discover::package::listing::ListedTests;
use crate::model::corpus::SEED;
use crate::model::corpus::{Case, CaseRules, Generation, Maker};
use crate::model::omission::{Concern, Omission, Reason};
use crate::model::scoring::{Award, Group, Member, Points, Scheme, Total};
use crate::problem::{Demand, Probe};

const MOST_TESTS: u64 = 100_000;

/// `author` makes the answers that are not stored.
pub fn listing(
    root: &Path,
    manifest: &ProblemXml,
    testset: &Testset,
    author: Option<&Path>,
) -> Result<ListedTests> {
    let count = testset.test_count.filter(|count| *count <= MOST_TESTS);
    let count = count.context("<test-count> is missing, or over 100,000")?;
    let mut listing = ListedTests {
        root: root.to_owned(),
        folder: root.join("tests"),
        other_uses: &["files", "statements", "statement-sections", "stresses"],
        ..ListedTests::default()
    };
    let award = if manifest.judging.has_percent_points {
        Award::Percent
    } else {
        Award::Partial
    };
    let undescribed = Test::default();
    let mut ids = Vec::new();
    // Tests beyond the count are judged too, rather than left out unseen.
    for (index, number) in (1..=MOST_TESTS).enumerate() {
        let input = numbered(root, &testset.input_path_pattern, number)?;
        if number > count && index >= testset.tests.len() && !input.is_file() {
            break;
        }
        let test = testset.tests.get(index).unwrap_or(&undescribed);
        let answer = numbered(root, &testset.answer_path_pattern, number)?;
        let case = Case::listed(&input, &answer, test.group.as_deref());
        let case = case.or_made_by(
            generation(root, manifest, test),
            author.map(|path| Maker::Solution(path.to_owned())),
        );
        let rules = CaseRules {
            points: Some(Points::new(test.points.unwrap_or(0.0), award)),
            ..validator_rules(test)
        };
        ids.push((case.id.clone(), test));
        listing.add(case, rules);
    }
    listing.scheme = scheme(testset, &ids)?;
    Ok(listing)
}

/// testlib's validators learn from these arguments which bounds to hold an input to.
fn validator_rules(test: &Test) -> CaseRules {
    let mut rules = CaseRules::default();
    let arguments = &mut rules.validator_arguments.for_all;
    arguments.extend([
        "--testset".to_owned(),
        test.testset.clone().unwrap_or_else(|| "tests".to_owned()),
    ]);
    if let Some(group) = &test.group {
        arguments.extend(["--group".to_owned(), group.clone()]);
        rules.label.clone_from(group);
    }
    rules
}

/// testlib seeds itself from the arguments, so they are passed exactly, and one more gives another test.
pub fn generation(root: &Path, manifest: &ProblemXml, test: &Test) -> Option<Maker> {
    let command = test.command.as_deref()?;
    let mut words: Vec<_> = command.split_whitespace().map(String::from).collect();
    if command.contains('"') {
        words = shell_words::split(command).ok()?;
    }
    let (name, arguments) = words.split_first()?;
    let is_named =
        |source: &&PathBuf| source.file_stem() == Some(name.as_ref()) || source.ends_with(name);
    let source = manifest
        .executables
        .iter()
        .flat_map(|asset| &asset.source)
        .find(is_named)?;
    let program = Some(root.join(source)).filter(|path| path.is_file())?;
    Some(Maker::Generator(Generation {
        input_file: test.from_file.clone(),
        reseeded: Some([arguments, &[SEED.to_owned()]].concat()),
        ..Generation::new(program, arguments.to_vec())
    }))
}

fn scheme(testset: &Testset, tests: &[(Arc<str>, &Test)]) -> Result<Option<Scheme>> {
    let has_points = tests.iter().any(|(_, test)| test.points.is_some())
        || testset.groups.iter().any(|group| group.points.is_some());
    if !has_points {
        return Ok(None);
    }
    // The groups keep the order of their first tests, after the tests that are in none.
    let mut names = Vec::new();
    let mut by_group: HashMap<_, (Vec<Member>, f64)> = HashMap::new();
    for (id, test) in tests {
        let (cases, points) = by_group.entry(test.group.as_ref()).or_insert_with(|| {
            names.extend(&test.group);
            Default::default()
        });
        cases.push(Member::Case(id.clone()));
        *points += test.points.unwrap_or(0.0);
    }
    let declared: HashMap<_, _> = testset
        .groups
        .iter()
        .rev()
        .map(|group| (&group.name, group))
        .collect();
    let (mut members, mut full) = by_group.remove(&None).unwrap_or_default();
    let mut waiting = Vec::new();
    for name in names {
        let (cases, mut points) = by_group[&Some(name)].clone();
        let mut total = Total::Sum;
        if let Some(group) = declared.get(name).filter(|group| group.is_all_or_nothing) {
            points = group.points.filter(|own| *own > 0.0).unwrap_or(points);
            total = Total::AllOrNothing(points);
        }
        full += points;
        let needs = declared
            .get(name)
            .into_iter()
            .flat_map(|group| &group.dependencies);
        waiting.push(Group {
            needs: needs
                .filter(|needed| by_group.contains_key(&Some(needed)))
                .cloned()
                .collect(),
            ..Group::new(name, total, cases)
        });
    }
    // A group is graded after those that it needs.
    let mut placed = HashSet::new();
    while let Some(first) = waiting.first().map(|group| group.name.clone()) {
        let is_ready = |group: &mut Group| {
            group.needs.iter().all(|need| placed.contains(need))
                && placed.insert(group.name.clone())
        };
        let count = members.len();
        members.extend(waiting.extract_if(.., is_ready).map(Member::Group));
        if members.len() == count {
            bail!("the dependencies of the group `{first}` lead in a circle; remove one");
        }
    }
    Ok(Some(Scheme {
        root: Group::new("", Total::Sum, members),
        is_scored: true,
        full: Some(full).filter(|full| *full > 0.0),
        ..Scheme::default()
    }))
}

/// Lists the tests that a checker or a validator has of its own. One whose input is missing is left out.
pub fn probes(
    root: &Path,
    asset: &Asset,
    listing: &mut ListedTests,
    omissions: &mut Omissions,
) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    let Some(testset) = &asset.testset else {
        return Ok(probes);
    };
    for (test, number) in testset.tests.iter().zip(1..) {
        let file = |pattern| numbered(root, pattern, number);
        let input = file(&testset.input_path_pattern)?;
        let output = || file(&testset.output_path_pattern).map(Maker::Copy);
        let demand = match test.verdict.as_deref() {
            Some("valid") => Demand::ValidInput,
            Some("invalid") => Demand::InvalidInput,
            Some("ok") => Demand::Accepted(output()?),
            Some(_) => Demand::Rejected(output()?),
            None => continue,
        };
        if input.is_file() {
            let rules = CaseRules {
                points: Some(Points::new(0.0, Award::Partial)),
                ..validator_rules(test)
            };
            listing.rules.insert(input.clone(), rules);
            let case = Case::listed(&input, &file(&testset.answer_path_pattern)?, None);
            probes.push(Probe { case, demand });
        } else {
            let fault = "lacks tests of a checker or a validator that problem.xml lists";
            let folder = input.parent().unwrap_or(root);
            let omission = Omission::new(Reason::NoData, folder, fault, "get the full package");
            omissions.add(Concern::Validation, omission);
        }
    }
    Ok(probes)
}

/// Returns the last folder of a pattern that comes before its number.
pub fn folder_of_inputs(root: &Path, pattern: &str) -> PathBuf {
    let before_number = pattern.split('%').next().unwrap_or_default();
    let (folder, _) = before_number.rsplit_once('/').unwrap_or_default();
    paths::absolute(&root.join(folder))
}

/// Fills a pattern such as `tests/%02d`.
fn numbered(root: &Path, pattern: &str, test: u64) -> Result<PathBuf> {
    let filled = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() {
            0
        } else {
            width.parse::<u8>().ok()?
        });
        Some(paths::absolute(
            &root.join(format!("{before}{test:0width$}{after}")),
        ))
    };
    filled().with_context(|| format!("the pattern `{pattern}` is not like tests/%02d"))
}
