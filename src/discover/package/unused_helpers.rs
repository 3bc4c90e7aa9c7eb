//! Finds the checkers and the validators of a package that its format's rules do not.

use regex::regex;
use walkdir::WalkDir;

use super::description::Package;
use crate::base::files::paths;
use crate::exec::toolchain;
use crate::model::omission::{Concern, Omission, Reason};

pub fn add_omissions(package: &mut Package) {
    let has_referee = package.settings.checker.is_some()
        || package.settings.interactor.is_some()
        || !package.missing.is_empty();
    let for_contestants = regex!("^(?:att|attachments|submissions|solutions)$|statement|disabled");
    let entries = WalkDir::new(package.root()).min_depth(1).max_depth(2);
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
        let is_checker = regex!("(?i)^(?:check|checker|correttore|interactor)$").is_match(&stem);
        let (role, concern, reason) =
            if regex!("(?i)^(?:val|valid[a-z]*|verifier)$").is_match(&stem) {
                // Beside a validator that is used, it may be an old one.
                let reason = match package.validators.is_empty() {
                    true => Reason::UnusedSettings,
                    false => Reason::PassedOver,
                };
                ("validator", Concern::Validation, reason)
            } else if !has_referee
                && (is_checker || (is_of_cms && is_source && package.refusal.is_none()))
            {
                ("checker", Concern::Verdicts, Reason::UnusedSettings)
            } else {
                continue;
            };
        let omitted = package.omissions.0.iter().map(|own| &own.file);
        let mut known = omitted
            .chain(&package.validators)
            .chain(&package.answer_validators)
            .chain(&package.judging.further_checkers)
            .chain(package.settings.helpers().map(|(_, path)| path));
        let is_known = known.any(|own| own != package.root() && file.starts_with(own));
        if !is_known && (is_source || is_of_cms) {
            let fault = format!("is not used as the {role}");
            let remedy = format!("name it as `{role}` in casecheck.toml");
            let omission = Omission::new(reason, &file, fault, &remedy);
            package.omissions.add(concern, omission);
        }
    }
}
