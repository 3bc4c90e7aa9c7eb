//! Finds the checkers and the validators of a package that its format's rules do not.

use std::path::Path;

use regex::regex;
use walkdir::WalkDir;

use super::description::{Package, is_grammar};
use crate::base::files::{paths, read};
use crate::exec::toolchain;
use crate::model::omission::{Concern, Omission, Reason};

pub fn add_omissions(package: &mut Package) {
    let has_referee = package.settings.checker.is_some()
        || package.settings.interactor.is_some()
        || !package.missing.is_empty();
    let for_contestants = regex!("^(?:att|attachments|submissions|solutions)$|statement|disabled");
    let entries = WalkDir::new(package.root()).min_depth(1).max_depth(3);
    let entries = entries
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            !entry.is_hidden() && !for_contestants.is_match(&entry.file_name().to_string_lossy())
        });
    for file in entries.flatten().map(|entry| entry.into_path()) {
        let stem = paths::lossless(file.file_stem().unwrap_or_default());
        let is_of_cms = ["check", "cor"]
            .iter()
            .any(|name| file.parent() == Some(&package.root().join(name)));
        let is_source = toolchain::is_in_builtin_language(&file);
        if !is_source && !is_of_cms && !is_grammar(&file) {
            continue;
        }
        let is_checker =
            regex!("(?i)^(?:check|checker|chk|spj|correttore|interactor)$").is_match(&stem);
        // Beside a program that is used, one in a folder of sources may be an old one.
        let reason = |is_needed| match is_needed {
            true => Reason::UnusedSettings,
            false => Reason::PassedOver,
        };
        let is_validator =
            is_grammar(&file) || regex!(r"(?i)^(?:val|valid[a-z]*|verifier)\d*$").is_match(&stem);
        let (role, concern, reason) = if is_validator {
            (
                "validator",
                Concern::Validation,
                reason(package.validators.is_empty()),
            )
        } else if is_checker && (is_source || !has_referee) {
            let is_rival = is_of_cms || file.parent() == Some(package.root());
            (
                "checker",
                Concern::Verdicts,
                reason(is_rival || !has_referee),
            )
        } else if is_of_cms && is_source && !has_referee && package.refusal.is_none() {
            ("checker", Concern::Verdicts, Reason::UnusedSettings)
        } else if is_source && regex!("(?i)^(?:judge|scorer|verify)$").is_match(&stem) {
            // Setters give these names to their own scripts too.
            ("checker", Concern::Verdicts, Reason::PassedOver)
        } else {
            continue;
        };
        // Only `validate` counts a folder of validators that is not used.
        let is_counted = |own: &&Omission| is_validator || own.concern != Concern::Validation;
        let counted = package.omissions.0.iter().filter(is_counted);
        let mut omitted = counted.map(|own| &own.file);
        let mut used = package
            .validators
            .iter()
            .chain(&package.answer_validators)
            .chain(&package.judging.further_checkers)
            .chain(package.settings.helpers().map(|(_, path)| path));
        let is_copy_of = |own: &Path| {
            read::text(own)
                .is_ok_and(|text| read::text(&file).is_ok_and(|copy| copy.lines().eq(text.lines())))
        };
        let is_known = omitted.any(|own| own != package.root() && file.starts_with(own))
            || used.any(|own| file.starts_with(own) || is_copy_of(own));
        if !is_known {
            let fault = format!("is not used as the {role}");
            let remedy = format!("name it as `{role}` in casecheck.toml");
            let omission = Omission::new(reason, &file, fault, &remedy);
            package.omissions.add(concern, omission);
        }
    }
}
