//! What the workers of a search share: which round is next, and what has come of the others.

use std::collections::{BTreeMap, VecDeque};

use super::arena::Evidence;
use super::schedule::{Ceiling, Class};
use crate::diagnostic::Diagnostic;
use crate::input::{Input, Plan};

/// Some inputs that one worker tries together.
pub struct Round {
    pub number: u64,
    pub class: Class,
    pub source: RoundSource,
    /// The tests that it was allowed, out of a limit on their number.
    pub allowed: u64,
    /// Whether it is the one round under way that is harder than any that has passed.
    pub is_climbing: bool,
    /// Whether nothing has passed yet.
    pub is_first: bool,
}

pub enum RoundSource {
    Random {
        plan: Plan,
        stream: u64,
    },
    Generator {
        offset: u64,
    },
    /// With the largest size whose inputs are all in this round or in earlier ones.
    Listed {
        inputs: Vec<Input>,
        finishes: Option<usize>,
    },
}

/// What came of a round.
#[derive(Default)]
pub struct Tally {
    pub tests: u64,
    pub largest: usize,
    pub rejected: u64,
    pub objection: Option<Diagnostic>,
    pub too_hard: u64,
    /// In an exhaustive search: the size that it completes, and whether it left inputs out.
    pub finishes: Option<usize>,
    pub has_gap: bool,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.tests += other.tests;
        self.largest = self.largest.max(other.largest);
        self.rejected += other.rejected;
        self.too_hard += other.too_hard;
        self.objection = other.objection.or(self.objection.take());
        self.has_gap |= other.has_gap;
        if !self.has_gap {
            self.finishes = other.finishes.or(self.finishes);
        }
    }
}

#[derive(Default)]
pub struct Ledger {
    /// How many rounds have been given a number.
    pub begun: u64,
    /// The tests that have been tried or are being tried.
    pub reserved: u64,
    pub ceiling: Ceiling,
    /// Rounds that wait for their turn to climb.
    pub waiting: VecDeque<Round>,
    pub is_climbing: bool,
    /// The earliest round that failed, so that the result does not depend on the number of jobs.
    pub failure: Option<(u64, Box<Evidence>)>,
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The sum of the rounds before `settled`, and the later rounds that have ended.
    pub sum: Tally,
    settled: u64,
    ended: BTreeMap<u64, Tally>,
    /// The tests of all rounds that have ended.
    pub tests: u64,
}

impl Ledger {
    pub fn is_past_failure(&self, round: u64) -> bool {
        self.failure.as_ref().is_some_and(|(failed, _)| round > *failed)
    }

    pub fn end(&mut self, round: &Round, tally: Tally, failure: Option<Box<Evidence>>) {
        self.reserved = self.reserved + tally.tests - round.allowed;
        self.tests += tally.tests;
        self.is_climbing &= !round.is_climbing;
        if let Some(evidence) = failure.filter(|_| !self.is_past_failure(round.number)) {
            self.failure = Some((round.number, evidence));
        }
        self.ended.insert(round.number, tally);
        while !self.is_past_failure(self.settled)
            && let Some(tally) = self.ended.remove(&self.settled)
        {
            self.sum.add(tally);
            self.settled += 1;
        }
    }

    /// Adds the rounds that ended after one that never did, up to any failure.
    pub fn close(&mut self) {
        for (number, tally) in std::mem::take(&mut self.ended) {
            if !self.is_past_failure(number) {
                self.sum.add(Tally { has_gap: true, ..tally });
            }
        }
    }
}
