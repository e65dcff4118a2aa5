//! JUnit XML, as GitLab and Jenkins read it.
//!
//! In `judge` a test is a case. In `verify` it is a solution, since a wrong solution that fails
//! its cases as expected has passed.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::sections::{Section, sections};
use super::text::{self, inert, plain};
use super::troubles::{self, Trouble};
use super::words::{self, Tally};
use crate::results::{CaseResult, Report, SolutionResult};
use crate::text::clip;
use crate::verdict::Verdict;

pub(super) fn write(report: &Report, out: impl Write) -> io::Result<()> {
    let mut suites = Vec::new();
    for section in sections(report) {
        let mut tests = Vec::new();
        for result in &section.results {
            if report.is_verify() {
                tests.push(solution_test(result));
            } else {
                suites.push(case_suite(result));
            }
        }
        tests.extend(other_tests(&section));
        if !tests.is_empty() {
            suites.push(suite(section.id, tests));
        }
    }
    // A run with nothing to check against fails, though none of its tests did.
    if !report.ok && suites.iter().all(|suite| suite.failures + suite.errors == 0) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(line(&words::headline(report)));
        suites.push(suite("tribunal", vec![TestCase::new(line(&report.command), status)]));
    }
    for suite in &mut suites {
        suite.add_property(("sandbox", line(&report.sandbox).as_str()));
    }
    let mut xml = quick_junit::Report::new(line(&format!("tribunal {}", report.command)));
    xml.set_time(total(suites.iter().map(|suite| suite.time)));
    xml.add_test_suites(suites);
    xml.serialize(out).map_err(io::Error::other)
}

fn line(text: &str) -> String {
    inert(&clip(text.as_bytes(), 1000)).into_owned()
}

fn total(times: impl Iterator<Item = Option<Duration>>) -> Duration {
    times.flatten().fold(Duration::ZERO, Duration::saturating_add)
}

fn time(cases: &[CaseResult]) -> Duration {
    total(cases.iter().map(|case| Duration::try_from_secs_f64(case.cpu_ms / 1000.0).ok()))
}

fn suite(name: &str, mut tests: Vec<TestCase>) -> TestSuite {
    let mut seen = HashMap::new();
    for test in &mut tests {
        test.set_classname(line(name));
        // GitLab keeps only one of the tests that share a name.
        let times = seen.entry(test.name.as_str().to_owned()).and_modify(|n| *n += 1).or_insert(1);
        if *times > 1 {
            test.name = format!("{} ({times})", test.name.as_str()).into();
        }
    }
    let mut suite = TestSuite::new(line(name));
    suite.set_time(total(tests.iter().map(|test| test.time)));
    suite.add_test_cases(tests);
    suite
}

fn failed(verdict: Verdict, message: &str, body: &str) -> TestCaseStatus {
    let is_judge = verdict == Verdict::JudgeError;
    let kind = if is_judge { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(verdict.code()).set_message(line(message)).set_description(body);
    status
}

fn skipped(verdict: Verdict, message: Option<&str>) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(line(message.unwrap_or(verdict.meaning())));
    status
}

/// GitLab shows a failure's text and not its message, so the text holds both.
fn full_text(trouble: &Trouble) -> String {
    format!("{}\n{}", trouble.title, trouble.body)
}

fn solution_test(result: &SolutionResult) -> TestCase {
    let status = if words::is_skipped(result) {
        skipped(result.verdict, result.message.as_deref())
    } else if result.ok {
        TestCaseStatus::success()
    } else {
        let trouble = troubles::of_solution(result, true);
        failed(result.verdict, &trouble.title, &full_text(&trouble))
    };
    let mut test = TestCase::new(line(&result.solution), status);
    if let Some(file) = &result.file {
        test.extra.insert("file".into(), line(file).into());
    }
    let mut outcome = vec![
        words::verdict_and_case(result),
        format!("{} passed", Tally::of(&result.cases).passed()),
    ];
    outcome.extend(scores(result).into_iter().map(|(name, value)| format!("{name} {value}")));
    test.set_time(time(&result.cases)).set_system_out(line(&outcome.join(", ")));
    test
}

fn scores(result: &SolutionResult) -> Vec<(String, String)> {
    let groups = result.groups.iter().map(|group| {
        (line(&format!("subtask {}", group.name)), words::score(Some(group.score), group.max_score))
    });
    let whole = ("score".to_owned(), words::score(result.score, result.max_score));
    [whole].into_iter().chain(groups).filter_map(|(name, score)| Some((name, score?))).collect()
}

fn case_suite(result: &SolutionResult) -> TestSuite {
    let mut tests: Vec<_> = result.cases.iter().map(case_test).collect();
    let no_case_says_it = result.failures().all(|case| !case.ran());
    if no_case_says_it && result.verdict.is_failure() {
        let trouble = troubles::of_solution(result, false);
        let status = failed(result.verdict, result.verdict.meaning(), &full_text(&trouble));
        tests.insert(0, TestCase::new("build", status));
    }
    let mut suite = suite(&format!("{}: {}", result.problem, result.solution), tests);
    suite.add_property(("verdict", result.verdict.code()));
    for (name, value) in scores(result) {
        suite.add_property((name.as_str(), value.as_str()));
    }
    suite
}

fn case_test(case: &CaseResult) -> TestCase {
    let message = case.message.as_deref();
    let status = match case.verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        verdict if verdict.is_failure() && case.ran() => {
            let body = plain(&text::failure(verdict, &case.name, message, case.detail.as_deref()));
            failed(verdict, message.unwrap_or(verdict.meaning()), &body)
        }
        verdict => skipped(verdict, message),
    };
    let mut test = TestCase::new(line(&case.name), status);
    test.set_time(time(std::slice::from_ref(case)));
    test
}

/// Searches, findings and changes. A warning is a test that passes, with the warning as output.
fn other_tests(section: &Section) -> Vec<TestCase> {
    let mut tests = Vec::new();
    for search in &section.searches {
        let status = match (&search.counterexample, troubles::of_search(search)) {
            (Some(found), Some(trouble)) => {
                failed(found.verdict, &trouble.title, &full_text(&trouble))
            }
            _ => TestCaseStatus::success(),
        };
        let mut test = TestCase::new(line(&format!("stress {}", search.solution)), status);
        test.set_time(Duration::ZERO).set_system_out(line(&words::search(search)));
        tests.push(test);
    }
    for finding in &section.findings {
        let trouble = troubles::of_finding(finding, section);
        let kind =
            if finding.exit_code == 1 { NonSuccessKind::Failure } else { NonSuccessKind::Error };
        tests.push(trouble_test(if trouble.fails { "problem" } else { "warning" }, kind, &trouble));
    }
    for trouble in section.changes.iter().filter_map(|change| troubles::of_change(change, section))
    {
        tests.push(trouble_test("baseline", NonSuccessKind::Failure, &trouble));
    }
    tests
}

fn trouble_test(name: &str, kind: NonSuccessKind, trouble: &Trouble) -> TestCase {
    let text = if trouble.body.is_empty() { &trouble.title } else { &trouble.body };
    let mut test = TestCase::new(name, TestCaseStatus::success());
    if trouble.fails {
        test.status = TestCaseStatus::non_success(kind);
        test.status.set_message(&trouble.title).set_description(text);
    } else {
        test.set_system_out(text);
    }
    test.set_time(Duration::ZERO);
    test
}
