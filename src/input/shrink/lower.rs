//! The moves that bring values closer to zero.

use super::state::{Meaning, State};
use super::{PATIENCE, Shrinker};
use crate::input::domain::complexity;

/// Up to this many simpler values are each tried, in order.
pub const FEW: u128 = 9;

/// `value` moved `amount` towards zero.
pub fn toward_zero(value: i128, amount: u128) -> i128 {
    if value < 0 {
        value.saturating_add_unsigned(amount)
    } else {
        value.saturating_sub_unsigned(amount)
    }
}

/// How far a leaf is from its simplest value.
pub fn slack(state: &State, leaf: usize) -> u128 {
    state.leaves[leaf].abs_diff(state.run_of(leaf).domain.simplest())
}

impl Shrinker<'_> {
    /// Finds the largest amount up to `most`, in units of `step`, for which an edit still fails.
    pub(super) fn descend(
        &mut self,
        base: &State,
        most: u128,
        step: u128,
        edit: impl Fn(&mut [i128], u128),
    ) -> bool {
        let most = most / step;
        let mut fails = |left: u128| {
            left < most && self.consider_values(base, |values| edit(values, (most - left) * step))
        };
        if most == 0 || fails(0) {
            return most > 0;
        }
        let Some(mut failing) =
            [most / 2, most - 1, most.saturating_sub(2)].into_iter().find(|&left| fails(left))
        else {
            return false;
        };
        let mut passing = 0;
        while passing + 1 < failing {
            // The number of digits is found first: most answers are small, and ranges are wide.
            let is_far = failing / 8 > passing;
            let middle = if is_far {
                (passing + 1).isqrt() * failing.isqrt()
            } else {
                passing.midpoint(failing)
            };
            let middle = middle.clamp(passing + 1, failing - 1);
            if fails(middle) { failing = middle } else { passing = middle }
        }
        true
    }

    /// Lowers leaves that hold one value, as one.
    fn lower(&mut self, leaves: &[usize]) -> bool {
        let base = self.best.clone();
        let (value, domain) = (base.leaves[leaves[0]], base.run_of(leaves[0]).domain);
        let set =
            |values: &mut [i128], new: i128| leaves.iter().for_each(|&leaf| values[leaf] = new);
        let simpler = (0..=domain.last_index().min(FEW)).map(|rank| domain.by_simplicity(rank));
        let mut simpler: Vec<i128> =
            simpler.take_while(|&other| complexity(other) < complexity(value)).collect();
        let is_far = simpler.len() as u128 > FEW;
        if is_far {
            simpler.truncate(3);
            simpler.extend(
                value.checked_neg().filter(|&mirror| mirror > 0 && domain.contains(mirror)),
            );
        }
        simpler.into_iter().any(|new| self.consider_values(&base, |values| set(values, new)))
            || (is_far
                && self.descend(
                    &base,
                    slack(&base, leaves[0]),
                    domain.step as u128,
                    |values, amount| set(values, toward_zero(value, amount)),
                ))
    }

    /// Makes a move at each leaf that is not yet at its simplest, while that pays.
    pub(super) fn at_each_leaf(&mut self, mut make_move: impl FnMut(&mut Self, usize) -> bool) {
        let (mut leaf, mut misses) = (0, 0);
        while leaf < self.best.leaves.len()
            && !self.is_stopped
            && (misses < PATIENCE / 2 || !self.is_large())
        {
            let meaning = self.best.run_of(leaf).meaning;
            if meaning == Meaning::Depth
                || (meaning != Meaning::Count && slack(&self.best, leaf) > 0)
            {
                misses = if make_move(self, leaf) { 0 } else { misses + 1 };
            }
            leaf += 1;
        }
    }

    pub(super) fn lower_each(&mut self) {
        self.at_each_leaf(|shrinker, leaf| match shrinker.best.run_of(leaf).meaning {
            Meaning::Depth => {
                let base = shrinker.best.clone();
                let depths = [-1, base.leaves[leaf] - 2, base.leaves[leaf] - 1, i128::MAX];
                depths
                    .into_iter()
                    .any(|depth| shrinker.consider_values(&base, |values| values[leaf] = depth))
            }
            _ => shrinker.lower(&[leaf]),
        });
    }

    /// Lowers all occurrences of a value together: in its field, and in all fields of its kind.
    pub(super) fn lower_equals(&mut self) {
        self.at_each_leaf(|shrinker, leaf| {
            let base = shrinker.best.clone();
            let run = base.run_of(leaf);
            let is_number = |meaning| matches!(meaning, Meaning::Value | Meaning::Index);
            let everywhere = base.leaves_where(|other| {
                other.meaning == run.meaning || (is_number(other.meaning) && is_number(run.meaning))
            });
            let alike = base.leaves_where(|other| other.meaning == run.meaning);
            let here =
                base.leaves_where(|other| (other.slot, other.meaning) == (run.slot, run.meaning));
            [everywhere, alike, here].into_iter().any(|mut equals| {
                equals.retain(|&other| base.leaves[other] == base.leaves[leaf]);
                equals.len() > 1 && equals[0] == leaf && shrinker.lower(&equals)
            })
        });
    }

    /// The next few leaves that could make up for a change in `leaf`, and the last.
    pub(super) fn partners(&self, leaf: usize) -> Vec<usize> {
        let is_symbol = |meaning| meaning == Meaning::Symbol;
        let meaning = self.best.run_of(leaf).meaning;
        let mut later = self.best.leaves_where(|run| {
            !matches!(run.meaning, Meaning::Count | Meaning::Depth)
                && is_symbol(run.meaning) == is_symbol(meaning)
        });
        later.retain(|&other| other > leaf && meaning != Meaning::Depth);
        let near = if self.best.leaves.len() <= 12 { 8 } else { 3 };
        if later.len() > near {
            later.drain(near..later.len() - 1);
        }
        later
    }

    /// Lowers a value with a later one, or moves some of it there.
    pub(super) fn lower_pairs(&mut self) {
        self.at_each_leaf(|shrinker, leaf| {
            let base = shrinker.best.clone();
            let (most, step) = (slack(&base, leaf), base.run_of(leaf).domain.step as u128);
            let value = base.leaves[leaf];
            shrinker.partners(leaf).into_iter().any(|other| {
                let (partner, domain) = (base.leaves[other], base.run_of(other).domain);
                [1, -1].into_iter().any(|sign: i128| {
                    let rises = (value < 0) == (sign > 0);
                    let room = partner.abs_diff(if rises { domain.high } else { domain.low });
                    shrinker.descend(&base, most.min(room), step, |values, amount| {
                        values[leaf] = toward_zero(value, amount);
                        values[other] = partner.saturating_add((values[leaf] - value) * sign);
                    })
                })
            })
        });
    }

    /// Closes the gap below a value: it falls together with all that are further from zero.
    pub(super) fn close_gaps(&mut self) {
        self.at_each_leaf(|shrinker, leaf| {
            let base = shrinker.best.clone();
            let (value, meaning) = (base.leaves[leaf], base.run_of(leaf).meaning);
            let mut beyond =
                base.leaves_where(|run| run.meaning == meaning && meaning != Meaning::Depth);
            beyond.retain(|&other| base.leaves[other].unsigned_abs() >= value.unsigned_abs());
            beyond.len() > 1
                && shrinker.descend(&base, slack(&base, leaf), 1, |values, amount| {
                    beyond
                        .iter()
                        .for_each(|&other| values[other] = toward_zero(values[other], amount));
                })
        });
    }

    /// Lowers a value while a later one is as large as it can be, as the factors of a product allow.
    pub(super) fn lower_against_largest(&mut self) {
        self.at_each_leaf(|shrinker, leaf| {
            let base = shrinker.best.clone();
            let (value, most) = (base.leaves[leaf], slack(&base, leaf));
            let is_value = |leaf: usize| base.run_of(leaf).meaning == Meaning::Value;
            most > FEW
                && is_value(leaf)
                && shrinker.partners(leaf).into_iter().filter(|&other| is_value(other)).any(
                    |other| {
                        shrinker.descend(&base, most, 1, |values, amount| {
                            values[leaf] = toward_zero(value, amount);
                            values[other] = if values[other] < 0 { i128::MIN } else { i128::MAX };
                        })
                    },
                )
        });
    }

    /// Where only scattered values fail, such as multiples, squares or some bits, bisection stalls.
    pub(super) fn lower_by_leaps(&mut self) {
        self.at_each_leaf(|shrinker, leaf| {
            let base = shrinker.best.clone();
            let (value, run) = (base.leaves[leaf], base.run_of(leaf));
            if slack(&base, leaf) <= FEW || run.meaning == Meaning::Depth {
                return false;
            }
            let (size, sign) = (value.saturating_abs(), value.signum());
            let mut leaps: Vec<i128> = (3..=FEW.min(run.domain.last_index()))
                .map(|rank| run.domain.by_simplicity(rank))
                .collect();
            leaps.extend(
                [
                    size.isqrt(),
                    size % 10,
                    size % 1000,
                    size / 10,
                    size / 3,
                    size & (size - 1),
                    size - (1 << size.ilog2()),
                ]
                .map(|new| new * sign),
            );
            leaps.extend((1..size.ilog2()).rev().take(3).map(|bits| sign << bits));
            let factors = (2..1_000).filter(|factor| size % factor == 0).take(4);
            leaps.extend(factors.flat_map(|factor| [factor * sign, value / factor]));
            leaps.extend([10, 7, 6, 5, 4, 3].map(|less| toward_zero(value, less)));
            leaps.extend(
                base.leaves.iter().take(8).filter(|&&other| complexity(other) < complexity(value)),
            );
            leaps
                .into_iter()
                .any(|new| shrinker.consider_values(&base, |values| values[leaf] = new))
        });
    }
}
