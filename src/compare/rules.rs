//! What counts as equal.

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::suggest;

/// How much the layout and order of an output matter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The same tokens, with any blanks and line breaks between them.
    #[default]
    Tokens,
    /// The same lines, apart from blanks at their ends and blank lines at the end.
    Lines,
    /// The same bytes, except that CRLF is LF.
    Exact,
    /// The same lines of tokens, in any order.
    Unordered,
    /// And each line's tokens in any order.
    UnorderedDeep,
}

impl Mode {
    pub const ALL: [Self; 5] =
        [Self::Tokens, Self::Lines, Self::Exact, Self::Unordered, Self::UnorderedDeep];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tokens => "tokens",
            Self::Lines => "lines",
            Self::Exact => "exact",
            Self::Unordered => "unordered",
            Self::UnorderedDeep => "unordered-deep",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|mode| mode.name() == text).ok_or_else(|| {
            let help = suggest(text, &Self::ALL.map(Self::name));
            format!("`{}` is not a way to compare; {help}", crate::text::clip(text.as_bytes(), 40))
        })
    }
}

/// How an output is compared with the answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules {
    pub mode: Mode,
    pub ignore_case: bool,
    /// The absolute or relative error allowed in numbers, unless both are written as integers.
    pub tolerance: Option<f64>,
}

/// Reads a tolerance such as `1e-6`.
pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0);
    number.ok_or_else(|| {
        let text = crate::text::clip(text.as_bytes(), 40);
        format!("`{text}` is not a tolerance; write a number such as 1e-6 or 0.001")
    })
}

impl Rules {
    pub fn same_token(&self, expected: &[u8], output: &[u8]) -> bool {
        self.tolerance.is_some_and(|tolerance| same_number(tolerance, expected, output))
            || expected == output
            || self.ignore_case && same_letters(expected, output)
    }
}

fn same_letters(a: &[u8], b: &[u8]) -> bool {
    a.eq_ignore_ascii_case(b) || !(a.is_ascii() && b.is_ascii()) && folded(a).eq(folded(b))
}

/// The characters in lower case. A byte that is not UTF-8 gets a code beyond all characters.
pub(super) fn folded(token: &[u8]) -> impl Iterator<Item = u32> {
    token.utf8_chunks().flat_map(|chunk| {
        let letters = chunk.valid().chars().flat_map(char::to_lowercase);
        // A sigma has a second lower-case form, for the end of a word.
        let letters = letters.map(|letter| if letter == 'ς' { 'σ' } else { letter });
        letters.map(u32::from).chain(chunk.invalid().iter().map(|&it| 0x11_0000 + u32::from(it)))
    })
}

fn same_number(tolerance: f64, expected: &[u8], output: &[u8]) -> bool {
    let Some(want) = Number::read(expected) else { return false };
    let Some(got) = Number::read(output) else { return false };
    if want.integer && got.integer {
        // Rounding a small negative number prints `-0`.
        return matches!(expected, b"0" | b"-0") && matches!(output, b"0" | b"-0");
    }
    // An error of exactly the tolerance must survive the rounding of decimals to binary.
    let allowed = tolerance + tolerance.min(2.0 * f64::EPSILON);
    (want.value - got.value).abs() <= allowed * want.value.abs().max(1.0)
}

/// A token that is a finite decimal number. `nan`, `inf` and hexadecimal are only words.
pub(super) struct Number {
    pub value: f64,
    integer: bool,
}

impl Number {
    pub fn read(token: &[u8]) -> Option<Self> {
        let (sign, digits) = match token {
            [b'-', rest @ ..] => (-1.0, rest),
            [b'+', rest @ ..] => (1.0, rest),
            _ => (1.0, token),
        };
        if !matches!(digits, [b'0'..=b'9', ..] | [b'.', _, ..]) {
            return None;
        }
        let size = Self::short(digits).or_else(|| {
            let value =
                str::from_utf8(digits).ok()?.parse().ok().filter(|n: &f64| n.is_finite())?;
            Some(Self { value, integer: digits.iter().all(u8::is_ascii_digit) })
        })?;
        Some(Self { value: sign * size.value, ..size })
    }

    /// Up to 15 digits and their power of ten are exact in binary, so one division is too.
    fn short(digits: &[u8]) -> Option<Self> {
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        if digits.len() >= POWERS.len() {
            return None;
        }
        let (mut whole, mut decimals) = (0i64, None);
        for (at, &byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => whole = whole * 10 + i64::from(byte - b'0'),
                b'.' if decimals.is_none() => decimals = Some(digits.len() - at - 1),
                _ => return None,
            }
        }
        let value = whole as f64 / POWERS[decimals.unwrap_or(0)];
        Some(Self { value, integer: decimals.is_none() })
    }
}
