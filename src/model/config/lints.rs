//! Finds settings that contradict each other, or that are likely to be mistakes.

use anyhow::{Result, bail};

use super::choices::ProtocolName;
use super::language::LanguageTable;
use super::settings::Settings;
use super::units::Bound;
use crate::model::compare::Mode;
use crate::model::note::{Note, Notes};

/// Two keys may come from different layers, so only the merged settings can be checked.
pub fn check_agreement(settings: &Settings) -> Result<()> {
    if settings.compare == Some(Mode::Exact) && settings.has_tolerance() {
        bail!("`compare = exact` allows no tolerance; use lines or tokens");
    }
    if settings.input_file.is_some() && settings.input_file == settings.output_file {
        bail!("--input-file and --output-file are the same; give each its own name");
    }
    if settings.score.is_some() && settings.checker.is_none() && settings.interactor.is_none() {
        bail!("--score needs a program that scores each output; name it with --checker");
    }
    if settings.interactor.is_none() {
        return Ok(());
    }
    if settings.input_file.is_some() || settings.output_file.is_some() {
        bail!(
            "an interactor talks through standard input and output; \
             drop --input-file and --output-file"
        );
    }
    if settings.protocol == Some(ProtocolName::Cms) {
        bail!("CMS's interactors are not supported; use --protocol testlib or kattis");
    }
    if settings.protocol == Some(ProtocolName::Kattis) && settings.checker.is_some() {
        bail!("a Kattis interactor gives the verdict itself; drop the checker");
    }
    Ok(())
}

pub fn note_likely_mistakes(settings: &Settings, notes: &Notes) {
    let bounds = [settings.abs_tolerance, settings.rel_tolerance];
    for Bound(bound) in bounds.into_iter().flatten().filter(|bound| bound.0 >= 1.0) {
        let message = format!("a tolerance of {bound} lets numbers pass that are far off");
        notes.add(
            Note::new("wide-tolerance", message)
                .with_help("was a minus sign left out, as in 1e-6?"),
        );
    }
    note_blind_languages(settings, notes);
}

/// A `run` that names no file of the solution gives every source the same verdicts.
fn note_blind_languages(settings: &Settings, notes: &Notes) {
    let names_file = |word: &String| {
        ["{source}", "{program}", "{build}", "{class}"]
            .iter()
            .any(|name| word.contains(name))
    };
    for LanguageTable { name, language, .. } in &settings.language.0 {
        let mut words = language.run.iter().chain(&language.compile).flatten();
        if language.run.is_some() && !words.any(names_file) {
            let message = format!(
                "`run` in [language.{name}] names neither {{source}} nor {{program}}, so it \
                 may run something other than the solution"
            );
            notes.add(Note::new("run-without-source", message));
        }
    }
}
