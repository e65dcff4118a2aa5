//! How time and memory grow with the size of the input.

mod fit;
mod inputs;
mod sampler;

use serde::Serialize;

use crate::diagnostic::Result;
use crate::judge::Judge;
use crate::program::Program;
use crate::results::LimitsUsed;
use crate::units::millis;
use crate::verdict::Verdict;
use fit::Sample;
pub use fit::{Fit, Growth};
use inputs::Inputs;
use sampler::Sampler;

/// What `profile` found. Fields of its JSON may be added, never removed.
#[derive(Debug, Clone, Serialize)]
pub struct Profile {
    pub problem: String,
    pub solution: String,
    pub seed: u64,
    pub axis: Axis,
    pub limits: LimitsUsed,
    /// In order of size. The first shows the cost of starting.
    pub points: Vec<Point>,
    /// Of CPU time, in milliseconds.
    pub time: Fit,
    /// Of peak memory, in KiB.
    pub memory: Fit,
    pub largest: Largest,
}

/// What n stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// The largest count or length, in an input of one test.
    Count,
    /// The size of a number, where the input has no count that can grow.
    Number,
}

/// The runs at one size.
#[derive(Debug, Clone, Serialize)]
pub struct Point {
    pub n: u128,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    /// Why a run did not finish. The figures are then lower bounds.
    pub stopped: Option<Verdict>,
    /// What a crash looked like.
    pub message: Option<String>,
}

/// The outlook for the largest input that the problem allows.
#[derive(Debug, Clone, Serialize)]
pub struct Largest {
    #[serde(flatten)]
    pub point: Point,
    /// False where the figures are predicted.
    pub measured: bool,
    /// The least and the most time by the curves that fit.
    pub cpu_ms_range: [f64; 2],
    /// `AC` if the figures are within the limits, whatever the answers. `UNCHECKED` if the run was
    /// cut short before the time limit.
    pub verdict: Verdict,
}

/// Predictions stop here, at about thirty years, so that they stay finite.
pub const LONGEST_MS: f64 = 1e12;

impl Profile {
    /// The first size at which the solution crashed.
    pub fn crash(&self) -> Option<&Point> {
        let mut points = self.points.iter().chain([&self.largest.point]);
        points.find(|point| point.stopped == Some(Verdict::RuntimeError))
    }
}

/// Runs `program` on inputs of growing size. `progress` is told of each size as it starts.
pub fn measure(
    judge: &Judge<'_>,
    program: &Program,
    name: &str,
    seed: u64,
    progress: &dyn Fn(u128),
) -> Result<Profile> {
    let mut sampler = Sampler::new(judge, program, Inputs::new(judge, seed)?, progress);
    sampler.survey()?;
    let points = sampler.points();
    let (time, memory) = fits(&points);
    let run = judge.limits_of(program);
    let limits = LimitsUsed { time_ms: millis(run.cpu), memory_kib: run.memory.as_kib() };
    let mut largest = predict(&sampler.inputs, &points, &time, &memory);
    let is_worth_running = match points.last().and_then(|point| point.stopped) {
        None => largest.point.cpu_ms <= millis(sampler.cut_off()),
        // A curve through a run that was cut short is no ground for calling a solution fast enough.
        Some(Verdict::TimeLimit) => largest.point.cpu_ms <= limits.time_ms,
        Some(_) => false,
    };
    if is_worth_running {
        let point = sampler.try_largest()?;
        largest = Largest { cpu_ms_range: [point.cpu_ms; 2], measured: true, point, ..largest };
    }
    let broken = points.iter().chain([&largest.point]).filter_map(|point| point.stopped);
    // Runs are cut short well before a long time limit, so only other stops are verdicts.
    largest.verdict = match broken.filter(|&stop| stop != Verdict::TimeLimit).min() {
        Some(verdict) => verdict,
        None if largest.point.cpu_ms >= limits.time_ms => Verdict::TimeLimit,
        None if largest.point.stopped.is_some() => Verdict::Unchecked,
        None if largest.point.memory_kib > limits.memory_kib => Verdict::MemoryLimit,
        None => Verdict::Accepted,
    };
    let (problem, solution, axis) =
        (judge.problem.id.clone(), name.to_owned(), sampler.inputs.axis);
    Ok(Profile { problem, solution, seed, axis, limits, points, time, memory, largest })
}

fn fits(points: &[Point]) -> (Fit, Fit) {
    // The least that counts as a change: in milliseconds, in KiB, and as shares of start-up.
    const TIME_NOISE: (f64, f64) = (0.15, 0.2);
    const MEMORY_NOISE: (f64, f64) = (1024.0, 0.1);
    let fit = |value: fn(&Point) -> f64, noise| {
        let sample = |point: &Point| Sample {
            n: point.n as f64,
            value: value(point),
            at_least: point.stopped.is_some(),
        };
        Fit::of(&points.iter().map(sample).collect::<Vec<_>>(), noise)
    };
    (fit(|point| point.cpu_ms, TIME_NOISE), fit(|point| point.memory_kib as f64, MEMORY_NOISE))
}

fn predict(inputs: &Inputs<'_>, points: &[Point], time: &Fit, memory: &Fit) -> Largest {
    let n = inputs.largest;
    let least_ms = points.iter().map(|point| point.cpu_ms).fold(0.0, f64::max);
    let whole =
        |one_test: f64| (time.start_up + one_test * inputs.tests).clamp(least_ms, LONGEST_MS);
    let memory_kib = (memory.start_up + memory.added(n as f64)) as u64;
    let cpu_ms = whole(time.added(n as f64));
    Largest {
        point: Point {
            n,
            cpu_ms,
            memory_kib: memory_kib.min(1 << 50),
            stopped: None,
            message: None,
        },
        measured: false,
        cpu_ms_range: time.added_range(n as f64).map(whole),
        verdict: Verdict::Accepted,
    }
}
