//! Comparing an output with the answer. Both may be huge, so neither is ever copied.

mod decimals;
mod diff;
mod explain;
pub mod kattis;
mod multiset;
mod ordered;
mod pairing;
mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod unordered;

#[cfg(test)]
pub use diff::Span;
pub use diff::{Diff, DiffLine, Side};
pub use explain::{Mismatch, explain};
pub use rules::{Mode, Rules, parse_tolerance};

/// Whether `output` is right. It may have CRLF, a byte-order mark and bytes that are not UTF-8.
pub fn matches(rules: &Rules, expected: &[u8], output: &[u8]) -> bool {
    let (expected, output) = (scan::without_mark(expected), scan::without_mark(output));
    if expected == output {
        return true;
    }
    match rules.mode {
        Mode::Tokens | Mode::Lines | Mode::Exact => {
            ordered::first_difference(rules, expected, output).is_none()
        }
        Mode::Unordered | Mode::UnorderedDeep => unordered::matches(rules, expected, output),
    }
}
