//! Which cases a run takes: by name, and by machine.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobSet};

use crate::base::files::paths;

#[derive(Debug, Default)]
pub struct Filter {
    pub wanted: Patterns,
    pub skipped: Patterns,
}

/// A pattern matches a whole name, or any part of it that follows a `/`.
#[derive(Debug, Default)]
pub struct Patterns {
    globs: Vec<Glob>,
    set: GlobSet,
}

impl Filter {
    pub fn new(wanted: &[Glob], skipped: &[Glob]) -> Result<Self> {
        Ok(Self {
            wanted: Patterns::new(wanted)?,
            skipped: Patterns::new(skipped)?,
        })
    }

    pub fn admits(&self, name: &str) -> bool {
        (self.wanted.is_empty() || self.wanted.matches(name)) && !self.skipped.matches(name)
    }

    /// Like `admits`, for a file that is in no case. Its name may match with its extension or without.
    pub fn admits_file(&self, file: &Path) -> bool {
        let names = [paths::name(file), paths::name(&file.with_extension(""))];
        let matches = |patterns: &Patterns| names.iter().any(|name| patterns.matches(name));
        (self.wanted.is_empty() || matches(&self.wanted)) && !matches(&self.skipped)
    }
}

impl Patterns {
    fn new(globs: &[Glob]) -> Result<Self> {
        Ok(Self {
            globs: globs.to_vec(),
            set: GlobSet::new(globs)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        !self.is_empty() && endings(name).any(|ending| self.set.is_match(ending))
    }

    /// Lists the patterns that match none of `names`.
    pub fn idle<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<&str> {
        let mut idle: BTreeMap<_, _> = self.globs.iter().map(Glob::glob).enumerate().collect();
        for ending in names.flat_map(endings) {
            if idle.is_empty() {
                break;
            }
            for index in self.set.matches(ending) {
                idle.remove(&index);
            }
        }
        idle.into_values().collect()
    }
}

fn endings(name: &str) -> impl Iterator<Item = &str> {
    let after_slashes = name.match_indices('/').map(|(slash, _)| &name[slash + 1..]);
    [name].into_iter().chain(after_slashes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
}

/// The variables in which a CI system tells a job its share.
struct CiSystem {
    index: &'static str,
    count: &'static str,
    first_index: usize,
}

const CI_SYSTEMS: [CiSystem; 3] = [
    CiSystem {
        index: "CI_NODE_INDEX",
        count: "CI_NODE_TOTAL",
        first_index: 1,
    },
    CiSystem {
        index: "CIRCLE_NODE_INDEX",
        count: "CIRCLE_NODE_TOTAL",
        first_index: 0,
    },
    CiSystem {
        index: "BUILDKITE_PARALLEL_JOB",
        count: "BUILDKITE_PARALLEL_JOB_COUNT",
        first_index: 0,
    },
];

impl Shard {
    const WHOLE: Self = Self { index: 1, count: 1 };

    /// Reads `I/N` or `auto`.
    pub fn parse(text: &str) -> Result<Self> {
        if text == "auto" {
            return Self::detect(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
        }
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let (index, count) = numbers.context("write I/N, such as 2/4, or auto")?;
        Self::new(index, count)
    }

    fn new(index: usize, count: usize) -> Result<Self> {
        if !(1..=count).contains(&index) {
            bail!("there is no shard {index} of {count}: shards count from 1 to N");
        }
        Ok(Self { index, count })
    }

    pub(super) fn detect(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let number = |name: &str| -> Result<usize> {
            let value =
                variable(name).with_context(|| format!("{name} is not set; give --shard I/N"))?;
            value
                .parse()
                .ok()
                .with_context(|| format!("{name} is `{value}`, not a number; give --shard I/N"))
        };
        if let Some(system) = CI_SYSTEMS
            .iter()
            .find(|system| variable(system.index).is_some())
        {
            let index = number(system.index)?.saturating_add(1 - system.first_index);
            return Self::new(index, number(system.count)?);
        }
        if variable("SLURM_ARRAY_TASK_ID").is_none() {
            return Ok(Self::WHOLE);
        }
        let slurm = |name: &str| number(&format!("SLURM_ARRAY_TASK_{name}"));
        let (first, count, step) = (
            slurm("MIN")?,
            slurm("COUNT")?,
            slurm("STEP").unwrap_or(1).max(1),
        );
        let place = |id: usize| {
            id.checked_sub(first)
                .filter(|offset| offset % step == 0)
                .map(|offset| offset / step + 1)
        };
        match place(slurm("ID")?) {
            Some(index)
                if slurm("MAX")
                    .ok()
                    .is_none_or(|last| place(last) == Some(count)) =>
            {
                Self::new(index, count)
            }
            _ => bail!(
                "the Slurm array has gaps; use a range such as --array=1-{count}, \
                 or give --shard I/N"
            ),
        }
    }

    /// Given each solution's number of cases, lists the indices of those that this shard runs.
    /// The shares differ by one run at most.
    pub fn share(self, cases: &[usize]) -> Vec<Vec<usize>> {
        let total: usize = cases.iter().sum();
        // With many solutions, building is the larger cost, so a shard takes a stretch of them
        // whole. With few, runs are dealt out in turn, which spreads slow solutions and large cases
        // evenly.
        let takes_stretch = cases.len() / 4 >= self.count;
        let owner = |run: usize| {
            if takes_stretch {
                run * self.count / total
            } else {
                run % self.count
            }
        };
        let mut shares = Vec::new();
        let mut first_run = 0;
        for &count in cases {
            let is_own = |case: &usize| owner(first_run + case) + 1 == self.index;
            shares.push((0..count).filter(is_own).collect());
            first_run += count;
        }
        shares
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
