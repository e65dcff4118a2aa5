//! Targets.

use crate::measure::Bench;

pub fn run(_bench: &mut Bench) {}
