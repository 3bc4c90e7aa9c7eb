//! The flags of `casecheck run`.

use crate::cli::commands::common::{Selection, Starts, Strictness, Workers};
use crate::cli::commands::publish::Reports;
use crate::cli::flags::GeneratorFlag;
use crate::cli::help;
use crate::judge::bless;
use crate::model::corpus::Shard;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub(super) selection: Selection,
    #[command(flatten)]
    pub(super) inputs: GeneratorFlag,
    #[command(flatten)]
    pub(super) strictness: Strictness,
    /// Stop at the first unexpected result
    #[arg(long, help_heading = help::RUNNING)]
    pub(super) fail_fast: bool,
    /// Stop each solution once its outcome and its score are settled
    #[arg(long, help_heading = help::RUNNING, conflicts_with_all = ["fail_fast", "shard"])]
    pub(super) lazy: bool,
    /// Do not run again what has passed and cannot have changed
    #[arg(long, help_heading = help::RUNNING)]
    pub(super) reuse: bool,
    /// Run again whenever a solution or a case changes
    #[arg(long, help_heading = help::RUNNING)]
    pub(super) watch: bool,
    /// Write missing answers; with =all, replace wrong ones too
    #[arg(long, help_heading = help::RUNNING, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "missing")]
    #[arg(conflicts_with_all = ["watch", "shard"], hide_possible_values = true)]
    pub(super) bless: Option<bless::Which>,
    /// Run share I of N; auto reads it from the CI system or Slurm
    #[arg(long, help_heading = help::RUNNING, value_name = "I/N", value_parser = Shard::parse)]
    pub(super) shard: Option<Shard>,
    #[command(flatten)]
    pub(super) starts: Starts,
    #[command(flatten)]
    pub(super) workers: Workers,
    #[command(flatten)]
    pub(super) reports: Reports,
}
