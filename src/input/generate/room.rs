//! Finds the values of one quantity that leave every constraint a chance.

use super::interval::Interval;
use super::outlook::{self, Stance};
use super::steering::Steering;
use crate::input::domain::Domain;
use crate::input::expr::QuantityId;
use crate::input::walk::Walk;

/// How many intervals one search may ask about.
const EFFORT: u32 = 700;

#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub walk: &'a Walk<'a>,
    pub steering: &'a Steering,
    pub id: QuantityId,
    pub stance: Stance,
}

impl Room<'_> {
    pub fn with(self, stance: Stance) -> Self {
        Self { stance, ..self }
    }

    fn allows_some(&self, low: i128, high: i128) -> bool {
        let trial = [(self.id, Interval::new(low, high))];
        outlook::is_possible(self.walk, self.steering, self.stance, &trial)
    }

    pub fn allows(&self, value: i128) -> bool {
        self.allows_some(value, value)
    }

    /// This room with the fewest assumptions dropped that leave it a value, and its lowest value.
    /// A size is kept to if it can be, but never against a condition.
    pub fn loosened(self, domain: Domain) -> Option<(Self, i128)> {
        let uncapped = Stance { cap: None, ..self.stance };
        let stances = [self.stance, uncapped, Stance { budget: None, ..uncapped }];
        stances
            .into_iter()
            .find_map(|stance| Some((self.with(stance), self.with(stance).lowest(domain)?)))
    }

    pub fn lowest(&self, domain: Domain) -> Option<i128> {
        self.extreme(domain, false)
    }

    pub fn highest(&self, domain: Domain) -> Option<i128> {
        self.extreme(domain, true)
    }

    /// The allowed value next below `value`, or else next above it.
    pub fn nearest(&self, domain: Domain, value: i128) -> Option<i128> {
        self.highest(domain.within(domain.low, value))
            .or_else(|| self.lowest(domain.within(value, domain.high)))
    }

    fn extreme(&self, domain: Domain, highest: bool) -> Option<i128> {
        let end = if highest { domain.high } else { domain.low };
        if domain.is_empty() || self.allows(end) {
            return Some(end).filter(|_| !domain.is_empty());
        }
        let mut pending = vec![(0, domain.last_index())];
        for _ in 0..EFFORT {
            let (first, last) = pending.pop()?;
            if !self.allows_some(domain.at(first), domain.at(last)) {
                continue;
            }
            if first == last {
                return Some(domain.at(first));
            }
            let middle = first + (last - first) / 2;
            let (lower, upper) = ((first, middle), (middle + 1, last));
            pending.extend(if highest { [lower, upper] } else { [upper, lower] });
        }
        None
    }

    /// The last value from which on something is still allowed, or the first of all. `guess` is
    /// tried first, since one repeat's answer is usually the next one's.
    pub fn ceiling(&self, domain: Domain, guess: &mut i128) -> i128 {
        let holds = |index: u128| index == 0 || self.allows_some(domain.at(index), domain.high);
        let (mut low, mut high) = (0, domain.last_index());
        let near = domain.index_of(domain.clamp(*guess));
        for probe in [near, near.saturating_add(1), high] {
            if low < probe && probe <= high {
                if holds(probe) { low = probe } else { high = probe - 1 }
            }
        }
        while low < high {
            let middle = high - (high - low) / 2;
            if holds(middle) { low = middle } else { high = middle - 1 }
        }
        *guess = domain.at(low);
        *guess
    }
}
