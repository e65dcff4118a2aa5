//! What a solution may use.

mod timing;

use std::time::Duration;

use crate::units::Bytes;
pub use timing::{Side, TimeBound, Timing};

/// The limits of one run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Elapsed time, where it is stated.
    pub wall: Option<Duration>,
    /// Peak resident memory.
    pub memory: Bytes,
    pub output: Bytes,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            wall: None,
            memory: Bytes::mib(256),
            output: Bytes::mib(64),
        }
    }
}

impl Limits {
    /// The stated wall limit, else twice the time limit plus one second.
    pub fn wall(&self) -> Duration {
        self.wall.unwrap_or(self.time * 2 + Duration::from_secs(1))
    }

    /// The same with `factor` times the time.
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            time: self.time.mul_f64(factor),
            wall: self.wall.map(|wall| wall.mul_f64(factor)),
            ..self
        }
    }
}

/// What each run of a checker, interactor, validator, grader or generator may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoleLimits(pub Limits);

impl Default for RoleLimits {
    fn default() -> Self {
        let time = Duration::from_secs(10);
        Self(Limits { time, wall: None, memory: Bytes::mib(2048), output: Bytes::mib(256) })
    }
}
