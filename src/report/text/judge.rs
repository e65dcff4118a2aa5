//! What `judge` shows around its list or table of cases.

use super::failure::{case_failure, findings, solution_note};
use super::layout::{
    self, BOLD, DIM, GREEN, Page, RED, YELLOW, left, name_column, paint, right, safe, verdict_style,
};
use super::{CaseList, Verbosity, table};
use crate::report::words::{self, Tally};
use crate::results::{CaseResult, LimitsUsed, Report, SolutionResult};
use crate::text::{count, grouped};
use crate::verdict::Verdict;

/// All that `judge` shows: a list of cases for one solution, a table for several.
pub fn judge(report: &Report, verbosity: Verbosity) -> String {
    let mut page = Page::default();
    if let [only] = report.solutions() {
        page.add(&heading(&only.problem, &only.solution, only.cases.len(), only.limits, verbosity));
        let mut list = CaseList::new(only.cases.iter().map(|case| case.name.as_str()), verbosity);
        only.cases.iter().for_each(|case| page.add(&list.push(case)));
        page.add(&list.finish());
    } else if verbosity > Verbosity::Quiet {
        for results in report.solutions().chunk_by(|a, b| a.problem == b.problem) {
            let solutions = count(results.len() as u64, "solution");
            let cases = results.iter().map(|result| result.cases.len()).max().unwrap_or(0);
            let limits = results.iter().map(|result| result.limits);
            let least = limits.min_by(|a, b| a.time_ms.total_cmp(&b.time_ms)).unwrap_or_default();
            page.add(&heading(&results[0].problem, &solutions, cases, least, verbosity));
            page.add(&table::side_by_side(results, verbosity));
        }
    }
    page.add(&conclusion(report, verbosity));
    page.finish()
}

/// What is being judged, before any result.
pub fn heading(
    problem: &str,
    solution: &str,
    cases: usize,
    limits: LimitsUsed,
    verbosity: Verbosity,
) -> String {
    let mut page = Page::default();
    if verbosity > Verbosity::Quiet {
        let terms = format!("· {} · {}", count(cases as u64, "case"), words::limits(limits));
        let (solution, problem) = (paint(BOLD, &safe(solution)), paint(BOLD, &safe(problem)));
        page.line(format!("{solution} on {problem} {}\n", paint(DIM, &terms)));
    }
    page.finish()
}

/// What follows the cases: failures in full, subtasks, findings and the summary.
pub fn conclusion(report: &Report, verbosity: Verbosity) -> String {
    let mut page = Page::default();
    let is_alone = report.solutions().len() == 1;
    for result in report.solutions() {
        if verbosity > Verbosity::Quiet {
            page.paragraph(&solution_note(result));
            failures(&mut page, result, is_alone, verbosity);
        }
        if verbosity > Verbosity::Quiet && is_alone {
            page.paragraph(&subtasks(result));
        }
    }
    let is_shown = |code: u8| code != 0 || verbosity > Verbosity::Quiet;
    page.paragraph(&findings(report.findings.iter().filter(|finding| is_shown(finding.exit_code))));
    match report.solutions() {
        [only] => summary(&mut page, only, verbosity),
        several => summaries(&mut page, report, several),
    }
    if verbosity > Verbosity::Quiet {
        page.add(&sandbox_note(&report.sandbox));
    }
    page.finish()
}

/// The line that names the level of containment, and says what `none` means.
pub fn sandbox_note(level: &str) -> String {
    let mut page = Page::default();
    page.line(paint(if level == "none" { YELLOW } else { DIM }, &safe(&words::sandbox(level))));
    page.finish()
}

fn failures(page: &mut Page, result: &SolutionResult, is_alone: bool, verbosity: Verbosity) {
    let most =
        if is_alone || verbosity == Verbosity::Verbose { verbosity.failures_in_full() } else { 1 };
    let failed: Vec<_> = result.failures().filter(|case| case.ran()).collect();
    for case in most_telling(&failed, most) {
        let title = if is_alone {
            case.name.clone()
        } else {
            format!("{} on {}", result.solution, case.name)
        };
        page.paragraph(&case_failure(&title, case));
    }
    if is_alone && failed.len() > most {
        let more = count((failed.len() - most) as u64, "more failure");
        let how = if verbosity == Verbosity::Verbose { "" } else { "-v shows more, and " };
        page.line(paint(DIM, &format!("{more}: {how}--case NAME shows one")));
        page.line("");
    }
    let unchecked = result.cases.iter().filter(|case| case.verdict == Verdict::Unchecked);
    // With no answer to compare, the output itself is what the reader came for.
    for case in unchecked.filter(|case| is_alone && case.detail.is_some()).take(most) {
        page.paragraph(&case_failure(&case.name, case));
    }
}

/// At most `most` of the failures, in order: the first of each verdict, then the earliest.
fn most_telling<'a>(failed: &[&'a CaseResult], most: usize) -> Vec<&'a CaseResult> {
    let first_of = |verdict: Verdict| failed.iter().position(|case| case.verdict == verdict);
    let mut chosen: Vec<_> = Verdict::ALL.into_iter().filter_map(first_of).collect();
    chosen.sort_unstable();
    let others: Vec<_> = (0..failed.len()).filter(|at| !chosen.contains(at)).take(most).collect();
    chosen.extend(others);
    chosen.truncate(most);
    chosen.sort_unstable();
    chosen.into_iter().map(|at| failed[at]).collect()
}

fn subtasks(result: &SolutionResult) -> String {
    let mut page = Page::default();
    let names = name_column(result.groups.iter().map(|group| group.name.as_str()), 44);
    if !result.groups.is_empty() {
        page.line(paint(BOLD, "subtasks"));
    }
    for group in &result.groups {
        let score = words::score(Some(group.score), group.max_score).unwrap_or_default();
        let verdict = left(&layout::verdict(group.verdict), 4);
        let (name, score) = (left(&safe(&group.name), names), right(&score, 7));
        let why = paint(DIM, &safe(group.message.as_deref().unwrap_or_default()));
        page.line(format!("  {verdict} {name}  {score}  {why}"));
    }
    page.finish()
}

fn summary(page: &mut Page, result: &SolutionResult, verbosity: Verbosity) {
    page.line(outcome(result));
    let tally = Tally::of(&result.cases);
    if tally.ran == 0 || verbosity == Verbosity::Quiet {
        return;
    }
    let mut counts =
        vec![format!("{} of {} passed", grouped(tally.accepted), count(tally.cases, "case"))];
    for verdict in Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Accepted) {
        let cases = result.cases.iter().filter(|case| case.verdict == verdict).count();
        counts.extend((cases > 0).then(|| format!("{} {verdict}", grouped(cases as u64))));
    }
    page.line(format!("{} · at most {}, {}", counts.join(", "), tally.time(), tally.memory()));
}

fn summaries(page: &mut Page, report: &Report, results: &[SolutionResult]) {
    let names = name_column(results.iter().map(|result| result.solution.as_str()), 40);
    for result in results {
        page.line(format!("{}  {}", left(&safe(&result.solution), names), outcome(result)));
    }
    page.line(paint(if report.ok { GREEN } else { RED }.bold(), &words::headline(report)));
}

/// `WA wrong answer on samples/2 · score 30/100`.
fn outcome(result: &SolutionResult) -> String {
    let verdict = result.verdict;
    let mut line = paint(verdict_style(verdict), &format!("{verdict} {}", verdict.meaning()));
    if let Some(case) = result.deciding_case().filter(|case| case.ran()) {
        line += &format!(" on {}", safe(&case.name));
    }
    if let Some(score) = words::score(result.score, result.max_score) {
        line += &format!(" · {}", paint(BOLD, &format!("score {score}")));
    }
    line
}
