//! What a run found, as data. This is also the JSON report: fields may be added, never removed.

mod search;
mod solution;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
pub use search::{Counterexample, Search};
pub use solution::{CaseResult, Detail, LimitsUsed, SolutionResult};

/// The version of the JSON report that this release writes.
pub const FORMAT: u32 = 1;

/// Everything that one command found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub format: u32,
    /// The command that made it: `judge`, `verify`, `stress` or `shrink`.
    pub command: String,
    /// Whether the command's exit code was 0.
    pub ok: bool,
    /// The command's exit code.
    pub exit_code: u8,
    /// The level of containment: `namespaces`, `landlock` or `none`.
    pub sandbox: String,
    /// One entry for each solution of each problem; from `judge` and `verify`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub results: Option<Vec<SolutionResult>>,
    /// From `stress` and `shrink`.
    #[serde(flatten)]
    pub search: Option<Search>,
    /// What is wrong or doubtful apart from verdicts.
    #[serde(default)]
    pub findings: Vec<Finding>,
}

impl Report {
    pub(crate) fn new(command: &str, sandbox: &str, exit_code: u8) -> Self {
        Self {
            format: FORMAT,
            command: command.to_owned(),
            ok: exit_code == 0,
            exit_code,
            sandbox: sandbox.to_owned(),
            results: None,
            search: None,
            findings: Vec::new(),
        }
    }

    /// The solutions' results; none for a search.
    pub fn solutions(&self) -> &[SolutionResult] {
        self.results.as_deref().unwrap_or_default()
    }
}

/// Something wrong with a problem itself: a broken spec, an invalid case, a doubtful limit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The problem's id.
    pub problem: String,
    /// The exit code that this alone would give; 0 for a warning.
    pub exit_code: u8,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The file that it is in, as seen from where the command ran.
    pub file: Option<String>,
    /// The line of that file, counted from 1.
    pub line: Option<usize>,
    /// The diagnostic with its excerpt, where this report was not read back from a file.
    #[serde(skip)]
    pub(crate) diagnostic: Option<Diagnostic>,
}

impl Finding {
    pub(crate) fn new(problem: &str, exit_code: u8, diagnostic: Diagnostic) -> Self {
        Self {
            problem: problem.to_owned(),
            exit_code,
            message: diagnostic.message().to_owned(),
            help: diagnostic.help().map(str::to_owned),
            file: diagnostic.place().map(|place| place.origin.clone()),
            line: diagnostic.place().map(|place| place.line),
            diagnostic: Some(diagnostic),
        }
    }
}
