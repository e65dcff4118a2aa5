//! The result of looking for a counterexample.

use serde::{Deserialize, Serialize};

use super::Detail;
use crate::verdict::Verdict;

/// What `stress` or `shrink` tried and found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Search {
    /// The problem's id.
    pub problem: String,
    /// The solution's path.
    pub solution: String,
    /// Its file as seen from where the command ran; none for a command.
    pub file: Option<String>,
    /// The seed that gives the same inputs again.
    pub seed: u64,
    /// The inputs tried; each test inside a `tests` block counts as one.
    pub tests: u64,
    /// Whether every input up to a size was to be tried.
    pub exhaustive: bool,
    /// In words, what the inputs covered.
    pub coverage: String,
    /// The smallest failing input found.
    pub counterexample: Option<Counterexample>,
}

/// An input on which a solution fails.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Counterexample {
    /// How it fails.
    pub verdict: Verdict,
    /// The input.
    pub input: String,
    /// The right answer, where something could tell it.
    pub expected: Option<String>,
    /// What the solution printed.
    pub output: String,
    /// The size of the input before shrinking.
    pub original_bytes: u64,
    /// The inputs tried while shrinking.
    pub shrink_runs: u64,
    /// The case file that holds it.
    pub saved: Option<String>,
    /// Whether the solution also passed this input.
    pub flaky: bool,
    /// One line on what went wrong.
    pub message: Option<String>,
    /// What a person needs to understand the failure.
    pub(crate) detail: Option<Box<Detail>>,
}
