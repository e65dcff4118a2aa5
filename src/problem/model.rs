//! What every loader gives.

use std::path::PathBuf;

use super::{Case, Expectation, Limits, Role};
use crate::diagnostic::Diagnostic;
use crate::program::Source;

/// A problem: its limits, its cases, how answers are checked, and its known solutions.
#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub(crate) id: String,
    pub(crate) name: Option<String>,
    /// Where the problem was published.
    pub(crate) source: Option<String>,
    /// The problem's own folder, absolute.
    pub(crate) root: PathBuf,
    /// The file that describes it.
    pub(crate) spec: Option<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) checker: Option<Role>,
    pub(crate) interactor: Option<Role>,
    pub(crate) validators: Vec<Role>,
    /// Prints one input, given a seed.
    pub(crate) generator: Option<Source>,
    /// Gives the answer wherever a case has none.
    pub(crate) reference: Option<Source>,
    /// Slow and obviously right.
    pub(crate) brute: Option<Source>,
    pub(crate) solutions: Vec<Solution>,
    /// In the order of judging.
    pub(crate) cases: Vec<Case>,
    /// Where counterexamples are saved. A package has no such folder: it is never modified.
    pub(crate) found: Option<PathBuf>,
    /// What loading noticed and went on from.
    pub(crate) warnings: Vec<Diagnostic>,
}

/// A solution, and what is expected of it.
#[derive(Debug, Clone)]
pub struct Solution {
    /// As reports show it: its path from the problem's folder.
    pub name: String,
    pub source: Source,
    pub expect: Expectation,
}
