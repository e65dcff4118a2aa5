//! The verdicts of an online judge.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What became of a solution on one case, or on all of them.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Over the CPU or wall time limit.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Over the memory limit.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Over the output limit.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// Ended by a signal, or with an exit code other than 0.
    #[serde(rename = "RE")]
    RuntimeError,
    /// The source did not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// A checker, interactor, reference or the harness failed. Never the solution's fault.
    #[serde(rename = "JE")]
    JudgeError,
    /// It ran to its end, but nothing can tell the right answer.
    #[serde(rename = "UNCHECKED")]
    Unchecked,
    /// It was not run.
    #[serde(rename = "SKIP")]
    Skipped,
}

impl Verdict {
    pub(crate) const ALL: [Self; 10] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
        Self::Unchecked,
        Self::Skipped,
    ];

    /// The short form that specs and reports use, such as `TLE`.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// The form in words, such as `time limit exceeded`.
    pub fn meaning(self) -> &'static str {
        self.names().1
    }

    /// Whether something went wrong: anything but `AC`, `UNCHECKED` and `SKIP`.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked | Self::Skipped)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Unchecked => ("UNCHECKED", "no answer to check against"),
            Self::Skipped => ("SKIP", "not run"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let code = if text.eq_ignore_ascii_case("RTE") { "RE" } else { text };
        Self::ALL.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code)).ok_or_else(
            || format!("`{text}` is not a verdict; use AC, WA, TLE, MLE, OLE, RE or CE"),
        )
    }
}
