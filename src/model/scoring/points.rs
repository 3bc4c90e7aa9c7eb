//! What one case earns.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points {
    /// The case earns one of these two, unless the referee names a score.
    pub accepted: f64,
    pub rejected: f64,
    pub award: Award,
}

/// What a referee may say of a case's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    Nothing,
    /// What it says has no effect, as on a sample.
    Ignored,
    /// It must name the score of each case that it accepts.
    Demanded,
    /// It may give an accepted case a part of its points.
    Bounded,
    /// It may give a part of the points, and the case is then not accepted.
    Partial,
    /// The same, but what it names is a percentage.
    Percent,
}

/// The score that a referee names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Points(f64),
    /// From 0 to 1.
    Share(f64),
}

impl Points {
    pub fn new(accepted: f64, award: Award) -> Self {
        Self {
            accepted,
            rejected: 0.0,
            award,
        }
    }

    /// Returns what a case earns where the referee names no score, unless it can earn nothing.
    pub fn by_verdict(self, is_accepted: bool) -> Option<f64> {
        let can_earn =
            self.accepted != 0.0 || self.rejected != 0.0 || self.award == Award::Demanded;
        can_earn.then_some(if is_accepted {
            self.accepted
        } else {
            self.rejected
        })
    }

    /// Returns the most that the case can earn, or a number above any score if nothing bounds that.
    pub fn best(self) -> f64 {
        if self.award == Award::Demanded {
            1e100
        } else {
            self.accepted
        }
    }

    /// Whether only the jury's own answer shows how much there is to earn.
    pub fn has_unknown_worth(self) -> bool {
        self.award == Award::Partial && self.accepted == 0.0
    }

    /// Returns whether the case stays accepted, and the score that the referee gave it. The error
    /// says how the referee broke the rules.
    pub fn settle(
        self,
        is_accepted: bool,
        claim: Option<Claim>,
    ) -> Result<(bool, Option<f64>), String> {
        let claim = match (self.award, claim) {
            (Award::Demanded, None) if is_accepted => return Err("it named no score".to_owned()),
            (Award::Ignored, _) | (_, None) => return Ok((is_accepted, None)),
            (_, Some(claim)) => claim,
        };
        let reaches = |score: f64, best: f64| score >= best || is_same(score, best);
        let (is_whole, score) = match (self.award, claim) {
            (Award::Partial | Award::Percent, Claim::Share(share)) => {
                (share >= 1.0, share * self.accepted)
            }
            (Award::Partial, Claim::Points(score))
                if self.accepted > 0.0 && !reaches(self.accepted, score) =>
            {
                return Err(format!(
                    "it gave {score} points, and the test has only {}",
                    self.accepted
                ));
            }
            (Award::Percent, Claim::Points(percent)) if !reaches(100.0, percent) => {
                return Err(format!("it gave {percent} per cent of the test's points"));
            }
            (Award::Partial, Claim::Points(score)) => (reaches(score, self.accepted), score),
            (Award::Percent, Claim::Points(percent)) => {
                (reaches(percent, 100.0), percent * self.accepted / 100.0)
            }
            _ if !is_accepted => {
                return Err("it named a score for a case that it rejects".to_owned());
            }
            (Award::Demanded, Claim::Points(score)) => (true, score),
            (Award::Bounded, Claim::Share(share @ 0.0..=1.0)) => (true, share * self.accepted),
            (Award::Bounded, Claim::Points(score))
                if score >= 0.0 && reaches(self.accepted, score) =>
            {
                (true, score)
            }
            (Award::Bounded, _) => {
                return Err(format!(
                    "it named a score outside the case's 0 to {}",
                    self.accepted
                ));
            }
            _ => return Err("it named a kind of score that this case does not have".to_owned()),
        };
        Ok((is_accepted && is_whole, Some(score)))
    }
}

/// Whether two scores are the same but for rounding.
pub fn is_same(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-6 * left.abs().max(1.0)
}
