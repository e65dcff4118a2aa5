//! What every loader gives.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::scoring::Scoring;
use super::{
    Case, CaseSetting, Expectation, Limits, Probe, Protocol, Role, RoleLimits, Timing, Unbuilt,
};
use crate::cache::Key;
use crate::diagnostic::Diagnostic;
use crate::notation::{Function, Notation};
use crate::program::Source;
use crate::results::CaseResult;
use crate::units::Bytes;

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
    /// The folder that holds `problems/` and `cases/`.
    pub(crate) workspace: Option<PathBuf>,
    /// Where its cases are, or would be.
    pub(crate) cases_dir: Option<PathBuf>,
    /// Where counterexamples are saved. A package has no such folder: it is never modified.
    pub(crate) found: Option<PathBuf>,

    pub(crate) limits: Limits,
    pub(crate) role_limits: RoleLimits,
    /// A time limit from the command line removes this.
    pub(crate) timing: Option<Timing>,
    /// The runs that the time limit was inferred from, by program and case. They need no repeating.
    pub(crate) measured: HashMap<(Key, String), CaseResult>,
    /// The most source code that a solution may have.
    pub(crate) code_limit: Option<Bytes>,

    pub(crate) input: Option<crate::input::Description>,
    pub(crate) notation: Notation,
    pub(crate) function: Option<Function>,
    /// The file that a solution reads in place of standard input.
    pub(crate) input_file: Option<String>,
    /// The file that a solution writes in place of standard output.
    pub(crate) output_file: Option<String>,
    /// What the package adds to any solution: give it to one from the command line too.
    pub(crate) solution_setting: Option<Arc<crate::program::Setting>>,

    /// Applies where there is no checker.
    pub(crate) compare: Comparison,
    pub(crate) checker: Option<Role>,
    /// These must accept too.
    pub(crate) more_checkers: Vec<Role>,
    pub(crate) interactor: Option<Role>,
    /// How often the checker or interactor may have a solution run on one case, if more than once.
    pub(crate) passes: Option<u32>,
    pub(crate) validators: Vec<Role>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) scoring: Scoring,
    /// Grades the groups that ask for it.
    pub(crate) grader: Option<Source>,

    /// Cases that are made before judging, after the stored ones.
    pub(crate) generate: Vec<super::Recipe>,
    /// Prints one input, given a seed.
    pub(crate) generator: Option<Source>,
    /// Gives the answer wherever a case has none.
    pub(crate) reference: Option<Source>,
    /// Slow and obviously right.
    pub(crate) brute: Option<Source>,
    pub(crate) solutions: Vec<Solution>,

    /// In the order of judging.
    pub(crate) cases: Vec<Case>,
    /// For cases that have no setting of their own, and for generated inputs.
    pub(crate) case_setting: Arc<CaseSetting>,
    pub(crate) unbuilt: Vec<Unbuilt>,

    /// What loading noticed and went on from.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Problem {
    /// Whether the checker judges what the interactor writes. Only testlib's writes anything.
    pub(crate) fn checks_dialogues(&self) -> bool {
        let writes = |interactor: &Role| interactor.protocol == Protocol::Testlib;
        self.checker.is_some() && self.interactor.as_ref().is_some_and(writes)
    }

    pub(crate) fn setting_of<'a>(&'a self, case: &'a Case) -> &'a Arc<CaseSetting> {
        case.setting.as_ref().unwrap_or(&self.case_setting)
    }
}

/// How an output is compared with the answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Comparison {
    Rules(crate::compare::Rules),
    /// As the ICPC default validator does, by the rules in each case's setting.
    Kattis,
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Rules(crate::compare::Rules::default())
    }
}

/// A solution, and what is expected of it.
#[derive(Debug, Clone)]
pub struct Solution {
    /// As reports show it: its path from the problem's folder.
    pub name: String,
    pub source: Source,
    pub expect: Expectation,
}
