//! Sets what `generators.yaml` lists against what `data` stores.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::generators::GeneratorRule;
use crate::base::files::paths;
use crate::discover::package::description::child_towards;
use crate::model::corpus::{Case, Maker};
use crate::problem::{Demand, Probe};

#[derive(Default)]
pub struct Data {
    /// A rule makes something of each of these.
    pub listed: Vec<Case>,
    pub absent: Vec<PathBuf>,
    /// The inputs of all the cases, stored or not.
    pub inputs: BTreeSet<PathBuf>,
    pub probes: Vec<Probe>,
}

impl Data {
    /// Counts the cases in and below each folder.
    pub fn counts(&self) -> HashMap<PathBuf, usize> {
        let mut counts = HashMap::new();
        for folder in self
            .inputs
            .iter()
            .flat_map(|input| input.ancestors().skip(1))
        {
            *counts.entry(folder.to_owned()).or_default() += 1;
        }
        counts
    }
}

/// Whether a folder of `data` holds tests of the validators.
pub fn is_of_probes(folder: &Path) -> bool {
    !demands(folder, Some(Maker::Text(String::new()))).is_empty()
}

/// The files that a test is not about must be valid.
fn demands(folder: &Path, output: Option<Maker>) -> Vec<Demand> {
    use Demand::{Accepted, InvalidAnswer, InvalidInput, Rejected, ValidAnswer, ValidInput};
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    match (name.trim_end_matches('s'), output) {
        ("invalid_input", _) => vec![InvalidInput],
        ("invalid_answer", _) => vec![ValidInput, InvalidAnswer],
        ("invalid_output", Some(output)) => vec![ValidInput, ValidAnswer, Rejected(output)],
        ("valid_output", Some(output)) => vec![ValidInput, ValidAnswer, Accepted(output)],
        _ => Vec::new(),
    }
}

/// An output that a rule gives must pass. In the newer format, so must an `.out` beside a case.
pub fn gather(folder: &Path, rules: &[GeneratorRule], is_legacy: bool) -> Data {
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten();
    let stored: BTreeSet<_> = entries
        .map(|entry| entry.into_path())
        .filter(|file| paths::extension(file) == "in")
        .collect();
    let places = stored_places(&stored, rules);
    let mut wanted: HashMap<_, _> = stored.iter().map(|input| (input.clone(), None)).collect();
    for rule in rules {
        let place = places
            .get(&*rule.input_path)
            .unwrap_or(&&rule.input_path)
            .to_path_buf();
        let original = rule
            .original
            .as_ref()
            .and_then(|original| places.get(&**original));
        wanted.insert(place, Some((rule, original)));
    }

    let mut data = Data::default();
    for (input, listing) in wanted {
        let copy = |file: PathBuf| file.is_file().then_some(Maker::Copy(file));
        let mut case = Case::listed(&input, &input.with_extension("ans"), None).with_short_id();
        let stored_output = copy(input.with_extension("out"));
        let stated_output = listing.and_then(|(rule, _)| rule.output.clone());
        if let Some((rule, original)) = listing {
            let of_original = |extension| copy(original?.with_extension(extension));
            case = case.with_rule(
                of_original("in").or(rule.input.clone()),
                of_original("ans").or(rule.answer.clone()),
            );
        }
        let has_output = (stored_output.is_some() && !is_legacy) || stated_output.is_some();
        let is_there = case.input.maker().is_some() || stored.contains(&input);
        let top = child_towards(folder, &input).unwrap_or_default();
        if !is_there {
            data.absent.push(input);
        } else if is_of_probes(&top) {
            for (case, output) in versions(&case, stored_output, stated_output) {
                let demands = demands(&top, output).into_iter();
                data.probes
                    .extend(demands.map(|demand| Probe::new(case.clone(), demand)));
            }
        } else {
            if has_output {
                for (case, output) in versions(&case, stored_output, stated_output) {
                    let has_answer = case.has_answer || case.answer.maker().is_some();
                    let demand = output.filter(|_| has_answer).map(Demand::Accepted);
                    data.probes
                        .extend(demand.map(|demand| Probe::new(case, demand)));
                }
            }
            data.inputs.insert(input);
            if case.has_made_file() || case.rule.is_some() {
                data.listed.push(case);
            }
        }
    }
    data.absent.sort();
    data.probes
        .sort_by(|left, right| left.case.id.cmp(&right.case.id));
    data
}

/// Lists a test with its output as they are stored, and as its rule makes them, since what is stored may be stale.
fn versions(
    case: &Case,
    stored: Option<Maker>,
    stated: Option<Maker>,
) -> Vec<(Case, Option<Maker>)> {
    let has_two_outputs = stored.is_some() && stated.is_some();
    let remade = case.remade().or(has_two_outputs.then(|| case.clone()));
    let mut versions = vec![(case.clone(), stored.clone().or(stated.clone()))];
    versions.extend(remade.map(|case| (case, stated.or(stored))));
    versions
}

/// Finds where each listed case is stored, if it is. Each version of BAPCtools numbers cases in its
/// own way, so a case that is not there by its name is looked for without its numbers.
fn stored_places<'a>(
    stored: &'a BTreeSet<PathBuf>,
    rules: &'a [GeneratorRule],
) -> HashMap<&'a Path, &'a PathBuf> {
    let mut places: HashMap<_, _> = rules
        .iter()
        .filter_map(|rule| Some((&*rule.input_path, stored.get(&rule.input_path)?)))
        .collect();
    let mut others: HashMap<_, Vec<_>> = HashMap::new();
    for input in stored
        .iter()
        .rev()
        .filter(|input| !places.contains_key(input.as_path()))
    {
        others.entry(unnumbered(input)).or_default().push(input);
    }
    for GeneratorRule { input_path, .. } in rules {
        if !places.contains_key(&**input_path) {
            let found = others.get_mut(&unnumbered(input_path)).and_then(Vec::pop);
            places.extend(found.map(|input| (&**input_path, input)));
        }
    }
    places
}

fn unnumbered(input: &Path) -> Vec<String> {
    let without_numbers = |name| {
        let name = paths::lossless(name);
        let words = name.split('-');
        let words = words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
        words.collect::<Vec<_>>().join("-")
    };
    input
        .with_extension("")
        .iter()
        .map(without_numbers)
        .collect()
}
