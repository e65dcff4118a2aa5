//! The modes in which lines may come in any order.

use std::ops::RangeInclusive;

use super::multiset::Hasher;
use super::pairing::{self, Unit};
use super::scan::{self, is_blank};
use super::{Rules, ordered};

pub fn matches(rules: &Rules, expected: &[u8], output: &[u8]) -> bool {
    if ordered::first_difference(rules, expected, output).is_none() {
        return true;
    }
    let hasher = Hasher::new(rules);
    let (want, got) = (hasher.sum(expected), hasher.sum(output));
    let (blank, printed) = (blank_lines(expected, want.0), blank_lines(output, got.0));
    want.0 == got.0
        && blank.start().max(printed.start()) <= blank.end().min(printed.end())
        && (want.1 == got.1
            || rules.tolerance.is_some() && unpaired(rules, expected, output) == [None, None])
}

/// How many blank lines a text may be said to have, given its number of other lines. One can
/// stand for something, such as the empty set, but those at the end may also be padding.
pub fn blank_lines(text: &[u8], filled: usize) -> RangeInclusive<usize> {
    let lines = |text: &[u8]| {
        let unfinished = text.last().is_some_and(|&byte| byte != b'\n');
        memchr::memchr_iter(b'\n', text).count() + usize::from(unfinished)
    };
    let end = text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
    lines(&text[..end]) - filled..=lines(text) - filled
}

/// The offset of a line of the answer, and of one of the output, that has no partner.
pub fn unpaired(rules: &Rules, expected: &[u8], output: &[u8]) -> [Option<usize>; 2] {
    match rules.tolerance {
        Some(_) => pairing::unpaired(rules, Unit::Line, [expected, output]),
        None => Hasher::new(rules).surplus([expected, output]),
    }
}

/// The number of lines that are not blank.
pub fn filled_lines(text: &[u8]) -> usize {
    scan::lines(text).filter(|line| !line.iter().all(|&byte| is_blank(byte))).count()
}
