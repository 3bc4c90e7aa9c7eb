//! Whether a higher or a lower score is better.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::points::is_same;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    #[default]
    Max,
    Min,
}

impl Objective {
    pub fn best(self, scores: impl Iterator<Item = f64>) -> Option<f64> {
        scores.reduce(match self {
            Self::Max => f64::max,
            Self::Min => f64::min,
        })
    }

    /// Returns by how much `score` is better than `other`.
    pub fn gain(self, score: f64, other: f64) -> f64 {
        match self {
            Self::Max => score - other,
            Self::Min => other - score,
        }
    }

    /// Totals may be large whole numbers, so only an error of rounding is forgiven.
    pub fn is_worse(self, score: f64, other: f64) -> bool {
        self.gain(score, other) < -1e-13 * other.abs().max(1.0)
    }

    /// Returns a share from 0 to 1. Where a ratio means nothing, only the best score has any.
    pub fn share(self, score: f64, best: f64) -> f64 {
        match self {
            _ if score <= 0.0 || best <= 0.0 => f64::from(is_same(score, best)),
            Self::Max => score / best,
            Self::Min => best / score,
        }
    }
}
