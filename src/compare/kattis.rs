//! The default output validator of ICPC packages.

use super::{Diff, Mismatch, Mode};
use crate::text;

/// The validator's flags.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Rules {
    /// With `strict` a tolerance may be given only once; otherwise the last one wins.
    pub fn parse(flags: &[String], strict: bool) -> Result<Self, String> {
        let mut rules = Self::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let tolerances = match flag.as_str() {
                "case_sensitive" => {
                    rules.case_sensitive = true;
                    continue;
                }
                "space_change_sensitive" => {
                    rules.space_change_sensitive = true;
                    continue;
                }
                "float_absolute_tolerance" => vec![&mut rules.absolute],
                "float_relative_tolerance" => vec![&mut rules.relative],
                "float_tolerance" => vec![&mut rules.absolute, &mut rules.relative],
                _ => return Err(format!("the default validator has no flag `{flag}`")),
            };
            let value = flags.next().and_then(|word| float(word.as_bytes())).filter(|e| *e >= 0.0);
            let value = value.ok_or_else(|| format!("`{flag}` needs a number, 0 or more"))?;
            for tolerance in tolerances {
                if tolerance.replace(value).is_some() && strict {
                    return Err(format!("`{flag}` sets a tolerance that is set already"));
                }
            }
        }
        Ok(rules)
    }

    /// `None` if the output is right.
    pub fn compare(&self, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
        if answer == output {
            return None;
        }
        let (mut expected, mut got) = (Reader::new(answer), Reader::new(output));
        loop {
            let (wanted, given) = (expected.take(true), got.take(true));
            if self.space_change_sensitive && wanted != given {
                let same = wanted.iter().zip(given).take_while(|(a, b)| a == b).count();
                let cause =
                    format!("expected the blanks {}, got {}", blanks(wanted), blanks(given));
                let starts = (expected.at - wanted.len() + same, got.at - given.len() + same);
                return Some(self.mismatch((answer, starts.0), (output, starts.1), &cause));
            }
            let starts = (expected.at, got.at);
            let (wanted, given) = (expected.take(false), got.take(false));
            if wanted.is_empty() && given.is_empty() {
                return None;
            }
            if let Some(cause) = self.compare_tokens(wanted, given) {
                return Some(self.mismatch((answer, starts.0), (output, starts.1), &cause));
            }
        }
    }

    fn compare_tokens(&self, wanted: &[u8], given: &[u8]) -> Option<String> {
        if wanted == given || (!self.case_sensitive && wanted.eq_ignore_ascii_case(given)) {
            return None;
        }
        let tolerant = self.absolute.is_some() || self.relative.is_some();
        let mut remark = String::new();
        if tolerant && let (Some(wanted), Some(given)) = (float(wanted), float(given)) {
            let error = (wanted - given).abs();
            if self.absolute.is_some_and(|most| error <= most)
                || self.relative.is_some_and(|most| error <= most * wanted.abs())
            {
                return None;
            }
            remark = format!(" (off by {error:.1e})");
        }
        let show = |token: &[u8]| match token {
            [] => "the end of the output".to_owned(),
            _ => format!("`{}`", text::clip(token, 40)),
        };
        Some(format!("expected {}, got {}{remark}", show(wanted), show(given)))
    }

    fn mismatch(&self, answer: (&[u8], usize), output: (&[u8], usize), cause: &str) -> Mismatch {
        let line = memchr::memchr_iter(b'\n', &output.0[..output.1]).count() + 1;
        let nearest = super::Rules {
            mode: if self.space_change_sensitive { Mode::Exact } else { Mode::Tokens },
            ignore_case: !self.case_sensitive,
            tolerance: self.absolute.or(self.relative),
        };
        let diff = Diff::around(&nearest, answer, output);
        Mismatch { message: format!("line {line}: {cause}"), diff, hint: None }
    }
}

fn blanks(run: &[u8]) -> String {
    format!("\"{}\"", run[..run.len().min(20)].escape_ascii())
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The next run of blanks, or of anything else.
    fn take(&mut self, blank: bool) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let ends = |byte: &u8| matches!(byte, b' ' | 0x09..=0x0D) != blank;
        let length = rest.iter().position(ends).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

/// The format's grammar is Rust's own without `inf` and `nan`, which are not finite either.
fn float(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(flags: &str, strict: bool) -> Result<Rules, String> {
        Rules::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>(), strict)
    }

    #[test]
    fn outputs_are_judged_as_the_format_says() {
        const CLOSE: &str = "float_tolerance 1e-6";
        let rows = [
            ("1", "+1.", CLOSE, true),
            ("0.5", ".5", CLOSE, true),
            ("0 0", "-0 1e-999", CLOSE, true),
            ("1000000000", "1000000001", CLOSE, true),
            ("inf nan 1e999", "INF NaN 1E999", CLOSE, true),
            ("inf", "infinity", CLOSE, false),
            ("1", "nan", CLOSE, false),
            ("1", "1x", CLOSE, false),
            ("16", "0x10", CLOSE, false),
            ("1", "1e", CLOSE, false),
            ("0", ".", CLOSE, false),
            ("1e2", "1E2", "float_tolerance 0 case_sensitive", true),
            ("100", "101", "float_absolute_tolerance 0.5", false),
            ("100", "101", "float_relative_tolerance 0.01", true),
            ("0", "0.001", "float_relative_tolerance 0.5", false),
            ("1", "1.0", "", false),
            ("Yes\n", "\x0byES\r\n", "", true),
            ("Yes", "yes", "case_sensitive", false),
            ("", "\n", "", true),
            ("a", "\u{feff}a", "", false),
            ("a", "a\0b", "", false),
            ("a b", "a", "", false),
            ("a", "a b", "", false),
            ("a\n", "a", "space_change_sensitive", false),
            ("a b\n", "A b\n", "space_change_sensitive", true),
            ("a b\n", "a  b\n", "space_change_sensitive", false),
        ];
        for (answer, output, flags, right) in rows {
            let found = parse(flags, true).unwrap().compare(answer.as_bytes(), output.as_bytes());
            assert_eq!(found.is_none(), right, "{answer:?} {output:?} {flags}: {found:?}");
        }
    }

    #[test]
    fn bad_flags_are_refused() {
        for flags in ["loose", "float_tolerance", "float_tolerance x", "float_tolerance -1"] {
            assert!(parse(flags, false).is_err(), "{flags}");
        }
        let twice = "float_tolerance 1 float_absolute_tolerance 2";
        assert!(parse(twice, true).is_err());
        assert_eq!(parse(twice, false).unwrap().absolute, Some(2.0));
    }
}
