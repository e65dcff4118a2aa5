//! Why an output is wrong, in words.

use std::ops::Range;

use super::ordered::{self, Difference};
use super::{Diff, Mode, Rules, matches, scan, unordered};
use crate::text::{self, Encoding};

const TOKEN_WIDTH: usize = 40;
/// Looser rules are tried for a hint only up to this size, where each takes no time to speak of.
const LARGEST_RETRIED: usize = 4 << 20;

/// The first thing that is wrong with an output.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// One line, such as "line 1, token 2: expected `3`, got `4`".
    pub message: String,
    pub diff: Diff,
    pub hint: Option<String>,
}

/// Describes an output that [`matches`] rejected. All of it is escaped and bounded.
pub fn explain(rules: &Rules, expected: &[u8], output: &[u8]) -> Mismatch {
    let (expected, output) = (scan::without_mark(expected), scan::without_mark(output));
    let (message, diff) = match rules.mode {
        Mode::Unordered | Mode::UnorderedDeep => unpaired_lines(rules, expected, output),
        _ => match ordered::first_difference(rules, expected, output) {
            Some(found) if found.in_gap => gaps(rules, expected, output, found),
            Some(found) => tokens(rules, expected, output, found),
            None => ("the output is right".to_owned(), Diff::default()),
        },
    };
    Mismatch { message, diff, hint: hint(rules, expected, output) }
}

/// The place of the token that starts at `at`, or that would.
fn position(text: &[u8], at: usize) -> String {
    let before = scan::tokens(&text[scan::line_around(text, at).start..at]).count();
    format!("line {}, token {}", scan::line_number(text, at), before + 1)
}

fn quoted(bytes: &[u8]) -> String {
    format!("`{}`", text::clip(bytes, TOKEN_WIDTH))
}

fn tokens(rules: &Rules, expected: &[u8], output: &[u8], found: Difference) -> (String, Diff) {
    let (want, got) = (&expected[found.expected.clone()], &output[found.output.clone()]);
    let (mut left, mut right) = (found.expected.start, found.output.start);
    // A text that has ended is shown from its last token, if the other goes on along that line.
    let last_token = |ended: &[u8], other: &[u8], at: usize| {
        let same_line = !other[scan::line_around(other, at).start..at].trim_ascii().is_empty();
        if same_line { ended.trim_ascii_end().len() } else { ended.len() }
    };
    let message = if got.is_empty() {
        right = last_token(output, expected, left);
        let place = position(expected, left);
        format!("{place}: expected {}, got the end of the output", quoted(want))
    } else if want.is_empty() {
        left = last_token(expected, output, right);
        format!("{}: expected the end of the output, got {}", position(output, right), quoted(got))
    } else {
        let place = position(output, right);
        let same = |(a, b): &(&u8, &u8)| a == b || rules.ignore_case && a.eq_ignore_ascii_case(b);
        let shared = want.iter().zip(got).take_while(same).count();
        if shared < TOKEN_WIDTH - 4 {
            format!("{place}: expected {}, got {}", quoted(want), quoted(got))
        } else {
            let starts = |at: &usize| want.get(*at).is_none_or(|byte| byte & 0xC0 != 0x80);
            let character = (0..shared).filter(starts).count() + usize::from(starts(&shared));
            let from = (shared - 12..shared).find(starts).unwrap_or(shared);
            let [want, got] = [want, got].map(|token| text::clip(&token[from..], TOKEN_WIDTH));
            (left, right) = (left + shared, right + shared);
            format!("{place}, character {character}: expected `…{want}`, got `…{got}`")
        }
    };
    (message, Diff::around(rules, (expected, left), (output, right)))
}

fn gaps(rules: &Rules, expected: &[u8], output: &[u8], found: Difference) -> (String, Diff) {
    let (want, got) = (&expected[found.expected.clone()], &output[found.output.clone()]);
    let last = found.expected.end == expected.len();
    let (want_breaks, got_breaks) = (scan::line_breaks(want), scan::line_breaks(got));
    // The lines that both gaps end are passed over, as far as the mode calls them equal.
    let agreed = match rules.mode {
        Mode::Exact => ordered::kept_bytes(want)
            .zip(ordered::kept_bytes(got))
            .take_while(|(a, b)| a.1 == b.1)
            .filter(|(a, _)| a.1 == b'\n')
            .count(),
        _ => want_breaks.min(got_breaks),
    };
    let rest = |text: &[u8], gap: &Range<usize>| {
        let passed = text[gap.clone()].split_inclusive(|&byte| byte == b'\n').take(agreed);
        gap.start + passed.map(<[u8]>::len).sum::<usize>()
    };
    let (left, right) = (rest(expected, &found.expected), rest(output, &found.output));
    let next = |text: &[u8], at| quoted(&text[scan::next_token(text, at)]);
    let message = if !last && want_breaks == agreed && got_breaks > agreed {
        let place = position(output, right);
        format!("{place}: expected {}, got the end of the line", next(expected, left))
    } else if !last && got_breaks == agreed && want_breaks > agreed {
        let place = position(output, right);
        format!("{place}: expected the end of the line, got {}", next(output, right))
    } else {
        let show = |gap: &[u8]| if gap.is_empty() { "nothing".to_owned() } else { quoted(gap) };
        format!(
            "line {}, column {}: the blanks differ: expected {}, got {}",
            scan::line_number(output, right),
            right - scan::line_around(output, right).start + 1,
            show(&expected[left..found.expected.end]),
            show(&output[right..found.output.end]),
        )
    };
    (message, Diff::around(rules, (expected, left), (output, right)))
}

fn unpaired_lines(rules: &Rules, expected: &[u8], output: &[u8]) -> (String, Diff) {
    let [missing, extra] = unordered::unpaired(rules, expected, output);
    let line = |text: &[u8], at| {
        let line = text[scan::line_around(text, at)].trim_ascii();
        (scan::line_number(text, at), quoted(line))
    };
    let message = match (missing, extra) {
        (_, Some(at)) => {
            let (number, line) = line(output, at);
            format!("line {number}: no line of the answer is left to match {line}")
        }
        (Some(at), None) => {
            let (number, line) = line(expected, at);
            format!("no line of the output is left to match line {number} of the answer, {line}")
        }
        (None, None) => {
            let blank = |text| *unordered::blank_lines(text, unordered::filled_lines(text)).end();
            let wanted = text::count(blank(expected) as u64, "blank line");
            format!("expected {wanted}, got {}", blank(output))
        }
    };
    let (missing, extra) = (missing.map(|at| (expected, at)), extra.map(|at| (output, at)));
    (message, Diff::unpaired(rules, missing, extra))
}

fn hint(rules: &Rules, expected: &[u8], output: &[u8]) -> Option<String> {
    if scan::next_token(output, 0).is_empty() && !scan::next_token(expected, 0).is_empty() {
        return Some("nothing was printed to standard output".to_owned());
    }
    if matches!(Encoding::of(output), Encoding::Utf16 { .. } | Encoding::Utf32 { .. }) {
        return Some("the output is in UTF-16 or UTF-32; print UTF-8".to_owned());
    }
    let small = expected.len().max(output.len()) <= LARGEST_RETRIED;
    let in_order = matches!(rules.mode, Mode::Tokens | Mode::Lines | Mode::Exact);
    let passes = |looser: Rules| (small || in_order) && matches(&looser, expected, output);
    let in_mode = |mode| mode != rules.mode && passes(Rules { mode, ..rules.clone() });
    let within = |tolerance: f64| {
        rules.tolerance.is_none_or(|set| set < tolerance)
            && passes(Rules { tolerance: Some(tolerance), ..rules.clone() })
    };
    if rules.mode == Mode::Exact && in_mode(Mode::Lines) {
        return Some(
            "only blanks differ, at the ends of lines; would pass with --compare lines".into(),
        );
    }
    if in_mode(Mode::Tokens) {
        return Some("only blanks differ; would pass with --compare tokens".to_owned());
    }
    if !rules.ignore_case && passes(Rules { ignore_case: true, ..rules.clone() }) {
        return Some("differs only in letter case; would pass with --ignore-case".to_owned());
    }
    if within(1e-2) {
        let least = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3].into_iter().find(|&it| within(it));
        let least = least.unwrap_or(1e-2);
        return Some(format!("would pass with --tolerance {least:e}"));
    }
    if small && in_order && in_mode(Mode::Unordered) {
        return Some(
            "has the right lines in another order; would pass with --compare unordered".into(),
        );
    }
    if small && in_mode(Mode::UnorderedDeep) {
        let hint =
            "has the right tokens in another order; would pass with --compare unordered-deep";
        return Some(hint.to_owned());
    }
    let (want, got) = (expected.trim_ascii(), output.trim_ascii());
    let before = got.strip_suffix(want).filter(|_| !want.is_empty())?;
    let prompt = before.last().is_some_and(|&byte| scan::is_blank(byte))
        && before.iter().any(u8::is_ascii_alphabetic);
    prompt.then(|| "the answer comes after other text; print prompts and logs to stderr".to_owned())
}
