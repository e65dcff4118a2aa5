//! Sizes and durations, as people write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// An amount of memory or output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(u64);

impl Bytes {
    pub const fn new(bytes: u64) -> Self {
        Self(bytes)
    }

    pub const fn kib(kib: u64) -> Self {
        Self(kib.saturating_mul(1 << 10))
    }

    pub const fn mib(mib: u64) -> Self {
        Self(mib.saturating_mul(1 << 20))
    }

    pub const fn get(self) -> u64 {
        self.0
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl FromStr for Bytes {
    type Err = String;

    /// Judges write `MB` and mean 2^20 bytes, so `256MB`, `256MiB` and `256` are the same.
    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text}` is not a size such as 256MiB, 1GiB, or a number of MiB");
        let (number, unit) = split_unit(text).ok_or_else(wrong)?;
        let shift = match unit.as_str() {
            "b" | "byte" | "bytes" => 0,
            "k" | "kb" | "kib" | "kilobytes" => 10,
            "" | "m" | "mb" | "mib" | "megabytes" => 20,
            "g" | "gb" | "gib" | "gigabytes" => 30,
            _ => return Err(wrong()),
        };
        let bytes = number * (1u64 << shift) as f64;
        if !(1.0..=(1u64 << 40) as f64).contains(&bytes) {
            return Err(format!(
                "the size `{text}` is not between 1 byte and 1024GiB (a bare number is MiB)"
            ));
        }
        Ok(Self(bytes as u64))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..1024 => (0, "B"),
            1024..0x10_0000 => (10, "KiB"),
            0x10_0000..0x4000_0000 => (20, "MiB"),
            _ => (30, "GiB"),
        };
        let amount = self.0 as f64 / (1u64 << shift) as f64;
        let decimals = usize::from(amount.fract() != 0.0 && amount < 100.0);
        f.pad(&format!("{amount:.decimals$} {unit}"))
    }
}

/// Reads `500ms`, `1.5s`, `2m`, `1h` or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const WEEK: f64 = 7.0 * 24.0 * 3600.0;
    let wrong = || format!("`{text}` is not a time such as 2s, 500ms, or a number of seconds");
    let (number, unit) = split_unit(text).ok_or_else(wrong)?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "milliseconds" => number / 1000.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
        "m" | "min" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(wrong()),
    };
    if !(0.001..=WEEK).contains(&seconds) {
        return Err(format!(
            "the time `{text}` is not between 1ms and a week (a bare number is seconds)"
        ));
    }
    Ok(Duration::from_secs_f64(seconds))
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    Some((number.trim().parse().ok()?, text[number.len()..].to_ascii_lowercase()))
}

/// `0.4 ms`, `250 ms`, `1.5 s`: about three figures.
pub fn show_duration(duration: Duration) -> String {
    show_millis(millis(duration))
}

/// Like [`show_duration`], for a figure from a report.
pub fn show_millis(ms: f64) -> String {
    if ms < 9.95 {
        format!("{ms:.1} ms")
    } else if ms < 999.5 {
        format!("{ms:.0} ms")
    } else {
        let seconds = format!("{:.2}", ms / 1000.0);
        format!("{} s", seconds.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Milliseconds to the nearest microsecond, as reports hold them.
pub fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_judges_mean_them() {
        for text in ["256", "256MiB", "256MB", "256 mb", "0.25GiB", "262144KiB"] {
            assert_eq!(text.parse(), Ok(Bytes::mib(256)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e30", "12 parsecs", "1,5"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    #[test]
    fn times_are_read_with_or_without_a_unit() {
        for text in ["1.5", "1.5s", "1500ms", "1.5 seconds"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["", "0", "-1s", "nan", "1e99", "fast"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_short() {
        assert_eq!(Bytes::mib(256).to_string(), "256 MiB");
        assert_eq!(Bytes::kib(1536).to_string(), "1.5 MiB");
        assert_eq!(
            [0.42, 250.0, 1500.0, 10_000.0].map(show_millis),
            ["0.4 ms", "250 ms", "1.5 s", "10 s"]
        );
    }
}
