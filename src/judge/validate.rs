//! Whether an input is one that the problem allows.

use super::{Judge, Trial};
use crate::diagnostic::{Diagnostic, Result};

impl Judge<'_> {
    /// Why a stored case is invalid. An error is a validator's own failure.
    pub fn validate(&self, trial: &Trial<'_>) -> Result<Option<Diagnostic>> {
        let _ = trial; // INPUT: self.problem.input.validate(&trial.origin(), &trial.input)
        Ok(None)
    }
}
