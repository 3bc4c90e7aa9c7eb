//! Finds a checker or a validator in a package that has none by its format's rules.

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
    let kinds = [
        (
            !has_referee,
            regex!("(?i)^(?:check|checker|correttore|interactor)$"),
            "checker",
            Concern::Verdicts,
        ),
        (
            package.validators.is_empty(),
            regex!("(?i)^(?:val|valida|validate|validator|verifier)$"),
            "validator",
            Concern::Validation,
        ),
    ];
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
        let Some(&(_, _, role, concern)) =
            kinds.iter().find(|kind| kind.0 && kind.1.is_match(&stem))
        else {
            continue;
        };
        let mut known = package.omissions.0.iter().map(|own| &own.file);
        let is_named = known.any(|own| own != package.root() && file.starts_with(own));
        let is_of_cms = ["check", "cor"]
            .iter()
            .any(|name| file.parent() == Some(&package.root().join(name)));
        if !is_named && (toolchain::is_in_builtin_language(&file) || is_of_cms) {
            let fault = format!("is not used as the {role}");
            let remedy = format!("name it as `{role}` in casecheck.toml");
            let omission = Omission::new(Reason::UnusedSettings, &file, fault, &remedy);
            package.omissions.add(concern, omission);
        }
    }
}
