//! Says where settings came from, since a file may name programs to run.

use std::fmt;
use std::path::Path;

use super::language::LanguageTable;
use super::settings::Settings;
use crate::base::files::paths;
use crate::base::text::phrase;

#[derive(Clone)]
pub struct Provenance {
    pub place: String,
    /// The file would have casecheck run these.
    pub programs: Vec<String>,
}

impl Provenance {
    pub fn of(file: &Path, settings: &Settings) -> Self {
        let mut programs = Vec::new();
        for path in settings.solutions() {
            programs.push(format!("solution {}", paths::name(path)));
        }
        for (key, path) in settings.helpers() {
            programs.push(format!("{key} {}", paths::name(path)));
        }
        for line in settings.command.iter().flatten() {
            programs.push(format!("command `{line}`"));
        }
        for LanguageTable { name, language, .. } in &settings.language.0 {
            let commands = [&language.compile, &language.run].into_iter().flatten();
            for program in commands.filter_map(|command| command.first()) {
                programs.push(format!("{program} for {name}"));
            }
        }
        Self {
            place: paths::name(file),
            programs,
        }
    }

    pub fn of_defaults(file: &Path, defaults: &Settings) -> Self {
        Self {
            place: format!("the defaults in {}", paths::name(file)),
            ..Self::of(file, defaults)
        }
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place)?;
        if !self.programs.is_empty() {
            write!(f, ", which names {}", phrase::listed(&self.programs))?;
        }
        Ok(())
    }
}
