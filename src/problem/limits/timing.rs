//! Time limits that follow from how long a problem's own solutions take.

use std::time::Duration;

use crate::problem::Scope;

/// How a package relates its time limit to its solutions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// Whether the limit is measured, not stated. Until it has been, `Limits::time` is a guess.
    pub inferred: bool,
    /// The limit is at least this many times what a fast enough solution takes.
    pub multiplier: f64,
    /// A too slow solution takes at least this many times the limit.
    pub margin: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    /// Whether a solution also meets its label if it does so with `margin` times the time.
    pub lenient: bool,
}

/// Cases on which a solution's slowest time bounds the limit.
#[derive(Debug, Clone, PartialEq)]
pub struct TimeBound {
    pub scope: Scope,
    pub side: Side,
}

/// From where a solution bounds the limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// It must be fast enough.
    Lower,
    /// It must be too slow.
    Upper,
}

impl Timing {
    /// The smallest limit that leaves room above `slowest`.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let wanted = slowest.mul_f64(self.multiplier).as_micros();
        let steps = wanted.div_ceil(self.resolution.as_micros().max(1)).max(1);
        self.resolution.saturating_mul(u32::try_from(steps).unwrap_or(u32::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_next_step_up() {
        let limit = |multiplier, step, slowest| {
            let resolution = Duration::from_millis(step);
            let timing =
                Timing { inferred: true, multiplier, margin: 2.0, resolution, lenient: false };
            timing.limit_for(Duration::from_millis(slowest)).as_millis()
        };
        assert_eq!(limit(5.0, 1000, 0), 1000);
        assert_eq!(limit(5.0, 1000, 200), 1000);
        assert_eq!(limit(5.0, 1000, 201), 2000);
        assert_eq!(limit(2.0, 100, 150), 300);
        assert_eq!(limit(2.0, 250, 130), 500);
    }
}
