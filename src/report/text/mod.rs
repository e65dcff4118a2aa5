//! Results as text for a terminal or a log.
//!
//! Every function gives whole lines with ANSI styles, which the caller may strip. Names and
//! excerpts are escaped here again, since a report that is read back may hold anything.

mod cases;
mod failure;
mod judge;
mod layout;
mod listing;
mod profile;
mod search;
mod table;
mod verify;

#[cfg(test)]
mod tests;

pub use super::inert::inert;
use crate::results::Report;
pub use cases::CaseList;
pub(super) use failure::{counterexample, explanation, failure, findings};

pub use judge::{conclusion, heading, judge, sandbox_note};
pub use listing::Listing;
pub use profile::profile;
pub use search::search;
pub use verify::{verified_problem, verify, verify_summary};

/// A saved report of any command, as that command shows it.
pub fn saved(report: &Report, verbosity: Verbosity) -> String {
    match &report.search {
        Some(_) => search(report, None, None, verbosity),
        None if report.is_verify() => verify(report, verbosity),
        None => judge(report, verbosity),
    }
}

/// How much is shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    /// The outcome, and errors.
    Quiet,
    #[default]
    Normal,
    /// Every case, and many failures in full.
    Verbose,
}

impl Verbosity {
    /// How many of one solution's failures are shown in full.
    fn failures_in_full(self) -> usize {
        match self {
            Self::Quiet => 0,
            Self::Normal => 3,
            Self::Verbose => 50,
        }
    }

    /// Whether a list of this many cases shows only the first failures.
    fn folds(self, cases: usize) -> bool {
        self < Self::Verbose && cases > 100
    }
}

/// How many failing cases a folded list names.
const FOLDED_FAILURES: usize = 20;

/// The same text without its styles.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}
