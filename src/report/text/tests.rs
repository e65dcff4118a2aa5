//! Snapshots of what a person sees.

use insta::assert_snapshot;

use super::*;
use crate::report::samples::{self, not_compiled, report, scored, solution};
use crate::results::Report;
use crate::verdict::Verdict::*;

fn judged(report: &Report, verbosity: Verbosity) -> String {
    let text = plain(&judge(report, verbosity));
    assert!(text.lines().all(|line| layout::width(line) <= layout::COLUMNS), "{text}");
    text
}

#[test]
fn one_solution_with_each_kind_of_failure() {
    assert_snapshot!(judged(&samples::judged(), Verbosity::Normal));
}

#[test]
fn quiet_is_one_line() {
    let text = judged(&samples::judged(), Verbosity::Quiet);
    assert_eq!(text, "WA wrong answer on tests/2 · score 30/100\n");
}

#[test]
fn compile_error_with_no_sandbox() {
    let report =
        Report { sandbox: "none".into(), ..report("judge", vec![not_compiled("bad.cpp")]) };
    assert_snapshot!(judged(&report, Verbosity::Normal));
}

#[test]
fn hundreds_of_cases_are_folded_unless_verbose() {
    let verdicts: Vec<_> =
        (0..900).map(|at| if at % 3 == 2 { WrongAnswer } else { Accepted }).collect();
    let one = report("judge", vec![solution("a.cpp", &verdicts)]);
    let text = judged(&one, Verbosity::Normal);
    assert!(text.contains("AC   600 cases") && text.contains("WA   280 more cases"), "{text}");
    assert!(text.lines().count() < 80);
    assert!(judged(&one, Verbosity::Verbose).contains("tests/899 "));
    let two =
        report("judge", vec![solution("a.cpp", &verdicts), solution("b.cpp", &[Accepted; 900])]);
    let text = judged(&two, Verbosity::Normal);
    assert!(text.contains("880 more cases") && text.lines().count() < 80, "{text}");
}

#[test]
fn two_solutions_side_by_side() {
    let results = [("a/fast.cpp", Accepted), ("b/slow.py", TimeLimit)]
        .map(|(name, last)| scored(solution(name, &[Accepted, last])));
    assert_snapshot!(judged(&report("judge", results.into()), Verbosity::Normal));
}

#[test]
fn many_solutions_wrap_into_further_tables() {
    let mut results: Vec<_> =
        (1..=6).map(|at| solution(&format!("解答{at}.cpp"), &[Accepted; 3])).collect();
    results.push(not_compiled("bad.cpp"));
    assert_snapshot!(judged(&report("judge", results), Verbosity::Normal));
}

#[test]
fn verify_with_everything_wrong() {
    assert_snapshot!(plain(&verify(&samples::verified(), Verbosity::Normal)));
}
