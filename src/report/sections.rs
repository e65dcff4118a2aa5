//! A report taken apart by problem.

use std::collections::HashMap;

use super::words;
use crate::results::{Change, Finding, ProblemResult, Report, Search, SolutionResult};

/// All that a report says of one problem.
#[derive(Debug, Default)]
pub(super) struct Section<'a> {
    pub id: &'a str,
    pub problem: Option<&'a ProblemResult>,
    pub results: Vec<&'a SolutionResult>,
    pub findings: Vec<&'a Finding>,
    pub searches: Vec<&'a Search>,
    pub changes: Vec<&'a Change>,
}

impl Section<'_> {
    /// Whether anything here fails the run.
    pub fn fails(&self) -> bool {
        self.results.iter().any(|result| words::is_unexpected(result))
            || self.findings.iter().any(|finding| finding.exit_code != 0)
            || self.searches.iter().any(|search| search.counterexample.is_some())
            || self.changes.iter().any(|change| change.fails)
    }
}

/// The report's problems, in the order in which they first appear.
pub(super) fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut all = Sections::default();
    report.problems.iter().for_each(|problem| all.of(&problem.id).problem = Some(problem));
    report.solutions().iter().for_each(|result| all.of(&result.problem).results.push(result));
    report.all_searches().for_each(|search| all.of(&search.problem).searches.push(search));
    report.findings.iter().for_each(|finding| all.of(&finding.problem).findings.push(finding));
    report.all_changes().iter().for_each(|change| all.of(&change.problem).changes.push(change));
    all.list
}

#[derive(Default)]
struct Sections<'a> {
    list: Vec<Section<'a>>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Sections<'a> {
    fn of(&mut self, id: &'a str) -> &mut Section<'a> {
        let at = *self.places.entry(id).or_insert(self.list.len());
        if at == self.list.len() {
            self.list.push(Section { id, ..Section::default() });
        }
        &mut self.list[at]
    }
}
