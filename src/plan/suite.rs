//! One problem: its cases, and its settings from every source.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::home::Home;
use crate::compare::{Comparison, Mode};
use crate::config::{self, ProblemChoice, ProtocolName, Settings};
use crate::corpus::{Case, CaseRules, Filter};
use crate::files::paths;
use crate::limits::Limits;
use crate::note::Note;
use crate::package::{self, MissingProgram, Package};
use crate::snake;
use crate::text::phrase;
use crate::toolchain::{Languages, Profile, Program, Toolchain};

/// Whether the built-in problem fills the roles that are left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinRole {
    Chosen,
    Assumed,
    Aside,
}

pub struct Suite {
    /// As in reports.
    pub name: Arc<str>,
    pub settings: Settings,
    /// Those of `settings` that came from the command line.
    pub flags: Settings,
    /// Where a shell line runs.
    pub command_folder: PathBuf,
    pub package: Option<Package>,
    pub toolchain: Toolchain,
    pub profile: Profile,
    pub builtin: BuiltinRole,
    /// In natural order.
    pub cases: Vec<Case>,
    /// The indices of the cases that pass the filter.
    pub selected: Vec<usize>,
    /// The part of it that the user named, as in reports.
    pub scope: String,
    /// Whether the user named only a part of the problem's folder.
    pub is_partial: bool,
    pub has_derived_limit: bool,
    /// One for each case of a package, and then the one for any other input.
    rules: Vec<CaseRules>,
    /// Which files were used, and the programs that they name.
    pub provenance: Vec<String>,
    pub notes: Vec<String>,
}

impl Suite {
    pub(super) fn read(home: &Home, flags: &Settings, sanitize: bool) -> Result<Self> {
        let name = paths::name(&home.folder);
        let here = std::env::current_dir()?;
        let file = home
            .settings
            .as_deref()
            .map(config::read)
            .transpose()?
            .unwrap_or_default();
        let package = home.package.as_deref().map(package::read).transpose()?;
        let packaged = package
            .as_ref()
            .map(|package| package.settings.clone())
            .unwrap_or_default();
        let described = home.settings.iter().map(|path| provenance(path, &file));
        let provenance = described
            .chain(home.package.iter().map(|path| provenance(path, &packaged)))
            .collect();
        let settings = flags.clone().over(file).over(packaged);
        let is_supplied = |key: &str| settings.roles().any(|(role, _)| role == key);
        if let Some(MissingProgram { key, reason }) = package
            .iter()
            .flat_map(|package| &package.missing)
            .find(|missing| !is_supplied(missing.key))
        {
            bail!(
                "{name}: the package needs its {key}, but {reason}; get the whole package, or name one with --{key}"
            );
        }
        check_agreement(&settings).with_context(|| format!("the settings for {name} disagree"))?;
        let settings_folder = home
            .settings
            .as_ref()
            .and_then(|file| file.parent())
            .unwrap_or(&here)
            .to_owned();
        let languages = Languages::new(settings.language.clone(), settings_folder.clone());
        let notes = package
            .iter()
            .flat_map(|package| &package.omissions.always)
            .map(Note::to_string)
            .collect();
        Ok(Self {
            builtin: match settings.problem {
                Some(ProblemChoice::Builtin) => BuiltinRole::Chosen,
                None if package.is_none() && settings.roles().next().is_none() => {
                    BuiltinRole::Assumed
                }
                _ => BuiltinRole::Aside,
            },
            toolchain: Toolchain {
                languages: languages.with_context(|| {
                    format!(
                        "in {}",
                        paths::name(&settings_folder.join(config::FILE_NAME))
                    )
                })?,
            },
            profile: if sanitize {
                Profile::Sanitized
            } else {
                Profile::Judge
            },
            command_folder: if flags.command.is_some() {
                here
            } else {
                settings_folder
            },
            rules: vec![CaseRules {
                comparison: settings.comparison(Comparison::default()),
                ..CaseRules::default()
            }],
            scope: name.clone(),
            name: name.into(),
            flags: flags.clone(),
            cases: Vec::new(),
            selected: Vec::new(),
            is_partial: false,
            has_derived_limit: false,
            settings,
            package,
            provenance,
            notes,
        })
    }

    pub(super) fn set_cases(&mut self, cases: Vec<Case>, filter: &Filter) -> Result<()> {
        if let Some(package) = &mut self.package {
            let mut rules = cases
                .iter()
                .map(|case| package.tests.conventions.rules(&case.input.path()))
                .collect::<Result<Vec<_>>>()?;
            rules
                .iter_mut()
                .for_each(|rules| rules.comparison = self.settings.comparison(rules.comparison));
            rules.append(&mut self.rules);
            self.rules = rules;
        }
        self.selected = (0..cases.len())
            .filter(|&index| filter.admits(&cases[index].id))
            .collect();
        self.cases = cases;
        Ok(())
    }

    /// The rules for an input that is none of the cases: in a package, those of a new secret case.
    pub fn rules_for_new_input(&mut self) -> Result<CaseRules> {
        let Some(package) = &mut self.package else {
            return Ok(self.rules(0).clone());
        };
        let input = package.tests.new_cases.folder.join("new.in");
        let rules = package.tests.conventions.rules(&input)?;
        Ok(CaseRules {
            comparison: self.settings.comparison(rules.comparison),
            ..rules
        })
    }

    pub fn rules(&self, case: usize) -> &CaseRules {
        &self.rules[case.min(self.rules.len() - 1)]
    }

    pub fn protocol(&self) -> ProtocolName {
        self.settings.protocol.unwrap_or_default()
    }

    /// The limits for one program: the problem's, with any allowance unless a flag gave them.
    pub fn limits(&self, program: &Program) -> Limits {
        let plain = self.settings.limits();
        let is_allowed = self.settings.allowances == Some(true) || program.is_sanitized;
        let allowed = if is_allowed {
            Limits {
                time: program.allowance.extend_time(plain.time),
                memory: program.allowance.extend_memory(plain.memory),
                ..plain
            }
        } else {
            plain
        };
        Limits {
            time: if self.flags.time_limit.is_some() {
                plain.time
            } else {
                allowed.time
            },
            memory: if self.flags.memory_limit.is_some() {
                plain.memory
            } else {
                allowed.memory
            },
            output: plain.output,
        }
    }

    /// The program whose answers are right: the one that is named, or a package's first accepted one.
    pub fn reference(&self) -> Option<&PathBuf> {
        let submissions = self.package.iter().flat_map(|package| &package.submissions);
        let mut accepted = submissions
            .filter(|submission| submission.expectation.must_pass())
            .map(|submission| &submission.path);
        self.settings
            .reference
            .as_ref()
            .or_else(|| accepted.find(|path| self.toolchain.obstacle(path).is_none()))
    }

    pub fn validators(&self) -> Vec<PathBuf> {
        let packaged = || {
            self.package
                .iter()
                .flat_map(|package| package.validators.clone())
                .collect()
        };
        self.settings
            .validator
            .clone()
            .map_or_else(packaged, |validator| vec![validator])
    }

    /// Whether wrong answers can be held against the built-in problem's catalogue of mistakes.
    pub fn can_diagnose(&self) -> bool {
        self.builtin != BuiltinRole::Aside
            && self.settings.checker.is_none()
            && self.settings.interactor.is_none()
    }

    /// Fails if the built-in problem was only assumed, and it can read none of the inputs.
    pub fn check_assumption(&self, remedy: &str) -> Result<()> {
        if self.builtin != BuiltinRole::Assumed {
            return Ok(());
        }
        let mut first_refusal = None;
        for case in self.cases.iter().filter(|case| case.defect.is_none()) {
            match case
                .open()
                .map_err(std::io::Error::other)
                .and_then(|contents| contents.input.head(snake::LARGEST_INPUT + 1))
                .map(|input| snake::read(&input))
            {
                Ok(Ok(_)) => return Ok(()),
                Ok(Err(fault)) => {
                    _ = first_refusal
                        .get_or_insert_with(|| format!("{}:{fault}", case.input.name()))
                }
                Err(_) => {}
            }
        }
        let Some(refusal) = first_refusal else {
            return Ok(());
        };
        bail!(
            "no input in {} is a {} game; {remedy}\n  the first: {refusal}",
            self.name,
            "Snake"
        )
    }
}

fn check_agreement(settings: &Settings) -> Result<()> {
    if settings.compare == Some(Mode::Exact)
        && settings
            .comparison(Comparison::default())
            .tolerance
            .is_set()
    {
        bail!("`compare = exact` allows no tolerance; use lines or tokens");
    }
    if settings.interactor.is_some()
        && (settings.input_file.is_some() || settings.output_file.is_some())
    {
        bail!(
            "an interactor talks through standard input and output; drop --input-file and --output-file"
        );
    }
    if settings.interactor.is_some() && settings.protocol == Some(ProtocolName::Cms) {
        bail!("CMS's interactors are not supported; use --protocol testlib or kattis");
    }
    if settings.interactor.is_some()
        && settings.checker.is_some()
        && settings.protocol == Some(ProtocolName::Kattis)
    {
        bail!("a Kattis interactor gives the verdict itself; drop the checker");
    }
    if settings.input_file.is_some() && settings.input_file == settings.output_file {
        bail!("--input-file and --output-file are the same; give each its own name");
    }
    Ok(())
}

fn provenance(file: &std::path::Path, settings: &Settings) -> String {
    let solutions = settings
        .solution
        .iter()
        .flatten()
        .map(|path| ("solution", path));
    let programs = solutions
        .chain(settings.roles())
        .map(|(key, path)| format!("{key} {}", paths::name(path)));
    let commands = settings
        .command
        .iter()
        .flatten()
        .map(|line| format!("command `{line}`"));
    let languages = settings.language.iter().flat_map(|(name, language)| {
        let commands = [&language.compile, &language.run].into_iter().flatten();
        commands.filter_map(move |command| Some(format!("{} for {name}", command.first()?)))
    });
    match programs
        .chain(commands)
        .chain(languages)
        .collect::<Vec<_>>()
    {
        named if named.is_empty() => paths::name(file),
        named => format!(
            "{}, which names {}",
            paths::name(file),
            phrase::listed(named)
        ),
    }
}
