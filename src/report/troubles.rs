//! Everything in a report that calls for attention, as a flat list in plain text.

use super::sections::{Section, sections};
use super::text::{self, plain};
use super::words;
use crate::results::{Change, ChangeKind, Finding, Report, Search, SolutionResult};
use crate::text::clip;

/// An unexpected verdict, a counterexample, a finding or a change for the worse.
#[derive(Debug)]
pub(super) struct Trouble<'a> {
    pub problem: &'a str,
    /// False for a warning.
    pub fails: bool,
    /// One escaped line.
    pub title: String,
    /// Escaped lines, which may be none.
    pub body: String,
    /// The file to look at.
    pub file: Option<&'a str>,
    pub line: Option<usize>,
}

/// Those that fail the run come first.
pub(super) fn troubles(report: &Report) -> Vec<Trouble<'_>> {
    let mut all = Vec::new();
    for section in sections(report) {
        let unexpected = section.results.iter().filter(|result| words::is_unexpected(result));
        all.extend(unexpected.map(|result| of_solution(result, report.is_verify())));
        all.extend(section.searches.iter().filter_map(|search| of_search(search)));
        all.extend(section.findings.iter().map(|finding| of_finding(finding, &section)));
        all.extend(section.changes.iter().filter_map(|change| of_change(change, &section)));
    }
    all.sort_by_key(|trouble| !trouble.fails);
    all
}

fn trouble<'a>(problem: &'a str, title: &str, styled: &str, file: Option<&'a str>) -> Trouble<'a> {
    let title = text::inert(&clip(title.as_bytes(), 500)).into_owned();
    Trouble { problem, fails: true, title, body: plain(styled), file, line: None }
}

pub(super) fn of_solution(result: &SolutionResult, is_verify: bool) -> Trouble<'_> {
    let mut title = format!("{}: {}", result.solution, words::verdict_and_case(result));
    if let Some(score) = words::score(result.score, result.max_score) {
        title += &format!(", score {score}");
    }
    if is_verify && result.expected.contains(&result.verdict) {
        title += ", not as expected";
    } else if is_verify {
        title += &format!(", expected {}", words::expected(result));
    }
    trouble(&result.problem, &title, &text::explanation(result), result.file.as_deref())
}

pub(super) fn of_search(search: &Search) -> Option<Trouble<'_>> {
    let body = text::counterexample("counterexample", search.counterexample.as_ref()?);
    let title = format!("{}: {}", search.solution, words::search(search));
    Some(trouble(&search.problem, &title, &body, search.file.as_deref()))
}

pub(super) fn of_finding<'a>(finding: &'a Finding, section: &Section<'a>) -> Trouble<'a> {
    let title = finding.message.lines().next().unwrap_or_default();
    let file = finding.file.as_deref().or(spec_of(section));
    Trouble {
        fails: finding.exit_code != 0,
        line: finding.line,
        ..trouble(&finding.problem, title, &text::findings([finding]), file)
    }
}

pub(super) fn of_change<'a>(change: &'a Change, section: &Section<'a>) -> Option<Trouble<'a>> {
    let is_worse = matches!(change.kind, ChangeKind::Slower | ChangeKind::MoreMemory);
    let title = format!("{}: {}", change.kind.words(), words::change(change));
    let file = change.solution.as_ref().and_then(|name| file_of(section, name));
    (change.fails || is_worse).then(|| Trouble {
        fails: change.fails,
        ..trouble(&change.problem, &title, "", file.or(spec_of(section)))
    })
}

fn file_of<'a>(section: &Section<'a>, solution: &str) -> Option<&'a str> {
    section.results.iter().find(|result| result.solution == solution)?.file.as_deref()
}

fn spec_of<'a>(section: &Section<'a>) -> Option<&'a str> {
    section.problem?.file.as_deref()
}
