//! The flags of `casecheck stress`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::analysis::stress::{Budget, Patience, StressOptions};
use crate::base::files::paths;
use crate::cli::commands::common::{Starts, Workers};
use crate::cli::flags::{GeneratorFlag, JudgeFlags, RunFlags, ValidatorFlag};
use crate::discover::plan::Request;
use crate::judge::JudgeOptions;
use crate::model::config::Time;
use crate::model::corpus::Filter;
use crate::problem::roles::SizeClass;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Sources or executables, or the folder of a problem
    #[arg(value_name = "SOLUTION", conflicts_with_all = ["solution", "command"])]
    programs: Vec<PathBuf>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    pub(super) runs: Option<NonZeroUsize>,
    /// Stop searching after this long [default: 10s, unless --runs is given]
    #[arg(long, value_name = "TIME")]
    duration: Option<Time>,
    /// Repeat an earlier search
    #[arg(long)]
    pub(super) seed: Option<u64>,
    /// Shrink this failing case instead of searching
    #[arg(long, value_name = "CASE")]
    pub(super) from: Option<PathBuf>,
    /// Write the counterexample, or the input of --largest, into this folder
    #[arg(long, value_name = "DIR")]
    pub(super) save: Option<PathBuf>,
    /// Measure time and memory on the largest inputs; it needs no reference
    #[arg(long, conflicts_with_all = ["runs", "duration", "from"])]
    pub(super) largest: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    generator: GeneratorFlag,
    #[command(flatten)]
    validator: ValidatorFlag,
    #[command(flatten)]
    starts: Starts,
    #[command(flatten)]
    pub(super) workers: Workers,
}

impl Arguments {
    /// Returns the folder that is named in place of a solution.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        let [only] = &self.programs[..] else {
            return None;
        };
        only.is_dir().then(|| paths::absolute(only))
    }

    pub(super) fn request(&self) -> Request {
        let mut flags = self
            .judge
            .clone()
            .added_to(self.run.clone().into_settings());
        flags.generator.clone_from(&self.generator.generator);
        flags.validator.clone_from(&self.validator.validator);
        if !self.programs.is_empty() {
            flags.solution = Some(self.programs.clone());
        }
        Request {
            paths: Vec::new(),
            flags,
            filter: Filter::default(),
            profile: self.starts.build.profile(),
            is_cold: self.starts.options().is_cold,
        }
    }

    /// A warm start would leave its own cost out of what `--largest` measures.
    pub(super) fn options(&self) -> JudgeOptions {
        let options = self.starts.options();
        JudgeOptions {
            is_cold: options.is_cold || self.largest,
            ..options
        }
    }

    pub(super) fn stress_options(&self) -> StressOptions {
        let unless_counted = self.runs.is_none().then_some(DEFAULT_DURATION);
        StressOptions {
            budget: Budget {
                runs: self.runs.map_or(usize::MAX, usize::from),
                duration: self.duration.map(|time| time.0).or(unless_counted),
                largest: SizeClass::Full,
                patience: Patience {
                    short: self.scale() / 50,
                    long: (self.scale() / 10).max(Duration::from_secs(1)),
                },
            },
            // The seed is small enough for a generator that reads it into an `int`.
            seed: self
                .seed
                .unwrap_or_else(|| rand::random_range(1..1_000_000_000)),
            is_seed_given: self.seed.is_some(),
            from: self.from.clone(),
            save: self.save.clone(),
            measures_largest: self.largest,
            shrinking_time: 2 * self.scale(),
        }
    }

    fn scale(&self) -> Duration {
        self.duration.map_or(DEFAULT_DURATION, |time| time.0)
    }
}
