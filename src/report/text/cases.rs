//! One solution's cases, a line each, as they finish.

use std::collections::BTreeMap;

use super::layout::{self, DIM, Page, left, name_column, paint, right, safe};
use super::{FOLDED_FAILURES, Verbosity};
use crate::report::words::{self, Tally};
use crate::results::CaseResult;
use crate::text::count;
use crate::verdict::Verdict;

/// Lists cases in order. Hundreds are folded: after the first failures, a line for each verdict.
#[derive(Debug)]
pub struct CaseList {
    verbosity: Verbosity,
    folds: bool,
    name_width: usize,
    listed: usize,
    listed_verdicts: Vec<Verdict>,
    folded: BTreeMap<Verdict, Tally>,
}

impl CaseList {
    /// A list for the cases with these names.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>, verbosity: Verbosity) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let folds = verbosity.folds(names.len());
        let least = if folds { "10,000 more cases".len() } else { "100 cases".len() };
        Self {
            verbosity,
            folds,
            name_width: name_column(names, 44).max(least),
            listed: 0,
            listed_verdicts: Vec::new(),
            folded: BTreeMap::new(),
        }
    }

    /// The line for the next case; empty where it is folded.
    pub fn push(&mut self, case: &CaseResult) -> String {
        // The compiler's message says all that there is to say.
        if self.verbosity == Verbosity::Quiet || case.verdict == Verdict::CompileError {
            return String::new();
        }
        let is_listed = match self.verbosity {
            Verbosity::Verbose => true,
            _ if self.folds => case.verdict.is_failure() && self.listed < FOLDED_FAILURES,
            _ => case.ran(),
        };
        if !is_listed {
            self.folded.entry(case.verdict).or_default().add(case);
            return String::new();
        }
        self.listed += 1;
        if !self.listed_verdicts.contains(&case.verdict) {
            self.listed_verdicts.push(case.verdict);
        }
        let comment = case.message.as_deref().filter(|_| self.verbosity == Verbosity::Verbose);
        let notes = [
            words::score(case.score, None).map(|score| format!("score {score}")),
            case.cached.then(|| "cached".to_owned()),
            comment.filter(|_| !case.verdict.is_failure()).map(safe),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        let mut page = Page::default();
        page.line(self.row(case.verdict, &safe(&case.name), &Tally::of([case]), &notes.join(", ")));
        page.finish()
    }

    /// The lines for the folded cases, and the blank line that ends the list.
    pub fn finish(self) -> String {
        let mut page = Page::default();
        for (verdict, tally) in &self.folded {
            let noun = if self.listed_verdicts.contains(verdict) { "more case" } else { "case" };
            let note = if tally.ran > 1 { "at most" } else { "" };
            page.line(self.row(*verdict, &count(tally.cases, noun), tally, note));
        }
        if self.listed > 0 || !self.folded.is_empty() {
            page.line("");
        }
        page.finish()
    }

    fn row(&self, verdict: Verdict, name: &str, tally: &Tally, note: &str) -> String {
        format!(
            "  {} {}  {}  {}  {}",
            left(&layout::verdict(verdict), 4),
            left(name, self.name_width),
            right(&tally.time(), 7),
            right(&tally.memory(), 8),
            paint(DIM, note)
        )
    }
}
