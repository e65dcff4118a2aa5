//! What the points that a checker gives mean for one case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::problem::ScoreRange;
use crate::verdict::Verdict;

/// The score of an accepted case, and how a checker may change it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Worth {
    pub points: f64,
    pub credit: Credit,
}

/// The scale of a checker's points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Credit {
    /// The checker's number is the score. A share is one of the case's points, or with none of 1.
    #[default]
    Free,
    /// The checker must give no points.
    Refused,
    /// The checker must give a score whenever it accepts.
    Required,
    /// It may give a score up to the case's, or a share of it. The case is accepted either way.
    Capped,
    /// Like `Capped`, but a bare number is a share from 0 to 1, and less than all is not accepted.
    Share,
    /// Like `Share`, from 0 to 100.
    Percent,
    /// The case does not score, whatever the checker gives.
    Ignored,
}

/// What a checker that did not reject said about points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Given {
    Nothing,
    Score(f64),
    /// From 0 to 1.
    Share(f64),
    /// A number whose scale the protocol leaves open.
    Points(f64),
}

impl Worth {
    /// The case's verdict and own score. The error says what the checker did wrong.
    pub fn award(self, given: Given) -> Result<(Verdict, Option<f64>), String> {
        use {Credit as C, Given as G};
        let within = |number: f64, most: f64| {
            let range = ScoreRange { low: Some(0.0), high: Some(most) };
            let wrong = || format!("gave {number}, but this case takes a number from {range}");
            range.contains(number).then_some(number).ok_or_else(wrong)
        };
        let (earned, most) = match (self.credit, given) {
            (C::Required, G::Nothing | G::Share(_)) => {
                return Err("accepted without the score that this case needs".into());
            }
            (_, G::Nothing) | (C::Ignored, G::Score(_) | G::Share(_)) => {
                return Ok((Verdict::Accepted, None));
            }
            (C::Refused, _) => return Err("gave a score, but this case is pass or fail".into()),
            (C::Free | C::Ignored, G::Points(points)) => {
                let score = (self.credit == C::Free).then_some(points);
                return Ok((accepted_if(points > 0.0), score));
            }
            (C::Free | C::Required, G::Score(score) | G::Points(score)) => {
                return Ok((Verdict::Accepted, Some(score)));
            }
            (C::Free, G::Share(share)) => {
                let whole = if self.points > 0.0 { self.points } else { 1.0 };
                return Ok((Verdict::Accepted, Some(within(share, 1.0)? * whole)));
            }
            (_, G::Share(share)) | (C::Share, G::Points(share)) => (share, 1.0),
            (C::Percent, G::Points(percent)) => (percent, 100.0),
            // A case without points, such as a sample, has no scale for a score to be on.
            (_, G::Score(_) | G::Points(_)) if self.points == 0.0 && self.credit != C::Capped => {
                return Ok((Verdict::Accepted, None));
            }
            (_, G::Score(score) | G::Points(score)) => (score, self.points),
        };
        let share = if most > 0.0 { within(earned, most)? / most } else { within(earned, most)? };
        let share = share.clamp(0.0, 1.0);
        let verdict = accepted_if(self.credit == C::Capped || share > 1.0 - 1e-9);
        Ok((verdict, Some(share * self.points)))
    }
}

fn accepted_if(good: bool) -> Verdict {
    if good { Verdict::Accepted } else { Verdict::WrongAnswer }
}
