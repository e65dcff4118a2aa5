//! A saved report to compare with, and the runs that confirm a slowdown.

use std::collections::HashMap;

use super::solutions::Panel;
use crate::diagnostic::{Diagnostic, Result};
use crate::results::baseline::{Before, Slowdown, growth, verdict_changes};
use crate::results::{Change, Report, SolutionResult};
use crate::suite::Entrant;
use crate::text::natural_order;

/// How often a case that seems to have grown runs again before that is believed.
const REPEATS: usize = 2;

#[derive(Debug)]
pub struct Baseline {
    by_problem: HashMap<String, Vec<SolutionResult>>,
    max_slowdown: Option<Slowdown>,
}

impl Baseline {
    /// `origin` names the report's file in errors.
    pub fn new(origin: &str, report: Report, max_slowdown: Option<Slowdown>) -> Result<Self> {
        if let Some(shard) = report.shard.filter(|shard| shard.count > 1) {
            return Err(Diagnostic::usage(format!("the baseline {origin} is only shard {shard}"))
                .with_help("merge the shards first: tribunal report SHARD... --json FILE"));
        }
        let Some(results) = report.results else {
            return Err(Diagnostic::usage(format!(
                "the baseline {origin} holds no cases' results"
            ))
            .with_help("make one with `tribunal verify --json FILE`"));
        };
        let mut by_problem: HashMap<_, Vec<_>> = HashMap::new();
        results
            .into_iter()
            .for_each(|it| by_problem.entry(it.problem.clone()).or_default().push(it));
        Ok(Self { by_problem, max_slowdown })
    }

    fn results(&self, problem: &str) -> &[SolutionResult] {
        self.by_problem.get(problem).map_or(&[], Vec::as_slice)
    }

    pub(super) fn verdicts(&self, problem: &str) -> Vec<Before> {
        self.results(problem).iter().map(Before::from).collect()
    }

    /// The solutions of the problems that are not among `ids`, as removed.
    pub(super) fn removed_problems(&self, ids: &[&str]) -> Vec<Change> {
        let is_gone =
            |id: &&String| ids.binary_search_by(|other| natural_order(other, id)).is_err();
        let mut gone: Vec<_> = self.by_problem.keys().filter(is_gone).collect();
        gone.sort_by(|a, b| natural_order(a, b));
        gone.into_iter().flat_map(|id| verdict_changes(id, &self.verdicts(id), &[], &[])).collect()
    }

    /// The cases that take more time or memory in every one of several runs. `result` is left
    /// with the best figures.
    pub(super) fn confirmed_growth(
        &self,
        panel: &Panel<'_>,
        entrant: &Entrant,
        result: &mut SolutionResult,
    ) -> Result<Vec<Change>> {
        let saved =
            self.results(&result.problem).iter().filter(|it| it.solution == result.solution);
        let before: HashMap<_, _> =
            saved.flat_map(|it| &it.cases).map(|case| (&case.name, case)).collect();
        let mut changes = Vec::new();
        for at in 0..result.cases.len() {
            let Some(before) = before.get(&result.cases[at].name) else { continue };
            let grown = |result: &SolutionResult| {
                growth(result, before, &result.cases[at], self.max_slowdown)
            };
            for _ in 0..REPEATS {
                if grown(result).is_empty() {
                    break;
                }
                let case = &mut result.cases[at];
                if let Some(again) =
                    panel.repeat(entrant, &case.name)?.filter(|it| it.verdict == case.verdict)
                {
                    (case.cpu_ms, case.wall_ms) =
                        (case.cpu_ms.min(again.cpu_ms), case.wall_ms.min(again.wall_ms));
                    (case.memory_kib, case.cached) = (case.memory_kib.min(again.memory_kib), false);
                }
            }
            changes.extend(grown(result));
        }
        Ok(changes)
    }
}
