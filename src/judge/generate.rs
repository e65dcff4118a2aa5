//! The cases that a spec's `generate` asks for.

use crate::diagnostic::Result;
use crate::problem::Problem;
use crate::program::Toolbox;

pub(super) fn add_cases(_toolbox: &Toolbox, _problem: &mut Problem) -> Result<()> {
    Ok(())
}
