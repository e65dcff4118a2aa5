//! The moves that change or reorder many values at once.

use super::lower::{FEW, slack, toward_zero};
use super::state::Meaning;
use super::{PATIENCE, Shrinker};
use crate::input::domain::complexity;

impl Shrinker<'_> {
    /// Sets all the values of each field to the simplest.
    pub(super) fn flatten_groups(&mut self) {
        for index in 0..self.best.groups().len() {
            let base = self.best.clone();
            if let Some(group) = base.groups().get(index) {
                self.consider_values(&base, |values| {
                    group.iter().for_each(|&leaf| values[leaf] = 0)
                });
            }
        }
    }

    /// Simplifies many values at once: in each field, and in all numbers together.
    pub(super) fn lower_groups(&mut self) {
        self.flatten_groups();
        for index in 0..=self.best.groups().len() {
            for make_move in [Self::rank, Self::shift, Self::divide, Self::flatten_spans] {
                let mut groups = self.best.groups();
                groups.insert(0, self.best.leaves_where(|run| run.meaning == Meaning::Value));
                let is_own = |group: &&Vec<usize>| {
                    group.len() > 1 && self.best.run_of(group[0]).meaning != Meaning::Depth
                };
                if let Some(group) = groups.get(index).filter(is_own) {
                    make_move(self, group);
                }
            }
        }
    }

    /// Replaces values with the simplest that are in the same order, or that are equal in the same places.
    fn rank(&mut self, group: &[usize]) {
        let base = self.best.clone();
        let domain = base.run_of(group[0]).domain;
        let mut sorted: Vec<i128> = group.iter().map(|&leaf| base.leaves[leaf]).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let position = |leaf: usize| sorted.partition_point(|&value| value < base.leaves[leaf]);
        let (mut first_seen, mut distinct) = (vec![None; sorted.len()], 0..);
        group.iter().for_each(|&leaf| {
            first_seen[position(leaf)].get_or_insert_with(|| distinct.next().unwrap_or(0));
        });
        let by_appearance = |leaf| {
            domain
                .by_simplicity(first_seen[position(leaf)].unwrap_or(0u128).min(domain.last_index()))
        };
        let start = domain.simplest();
        let negatives = sorted.partition_point(|&value| value < start) as i128;
        let gap = |leaf: usize| {
            i128::from(base.leaves[leaf] > start && sorted.binary_search(&start).is_err())
        };
        let stepped = |steps: i128| start.saturating_add(steps.saturating_mul(domain.step));
        let ways: [&dyn Fn(usize) -> i128; 3] =
            [&by_appearance, &|leaf| stepped(position(leaf) as i128 - negatives), &|leaf| {
                stepped(position(leaf) as i128 - negatives + gap(leaf))
            }];
        ways.into_iter().any(|way| {
            self.consider_values(&base, |values| {
                group.iter().for_each(|&leaf| values[leaf] = way(leaf))
            })
        });
    }

    /// Moves values by one amount, which keeps their differences.
    fn shift(&mut self, group: &[usize]) {
        let base = self.best.clone();
        let first = base.leaves[group[0]];
        let least = group.iter().map(|&leaf| slack(&base, leaf)).min().unwrap_or(0);
        let most =
            if base.run_of(group[0]).domain.low < 0 { slack(&base, group[0]) } else { least };
        self.descend(&base, most, 1, |values, amount| {
            let change = toward_zero(first, amount).saturating_sub(first);
            group.iter().for_each(|&leaf| values[leaf] = values[leaf].saturating_add(change));
        });
    }

    /// Scales values down, which keeps their ratios.
    fn divide(&mut self, group: &[usize]) {
        let count = self.best.leaves.len();
        for divisor in [1 << 32, 1 << 16, 256, 10, 3, 2] {
            loop {
                let base = self.best.clone();
                let is_worthwhile = base.leaves.len() == count
                    && group.iter().any(|&leaf| slack(&base, leaf) > FEW * divisor as u128 / 2);
                if !is_worthwhile
                    || !self.consider_values(&base, |values| {
                        group.iter().for_each(|&leaf| values[leaf] /= divisor)
                    })
                {
                    break;
                }
            }
        }
    }

    /// Sets halves, quarters and so on of a long field to the simplest.
    fn flatten_spans(&mut self, group: &[usize]) {
        let (count, mut length) = (self.best.leaves.len(), group.len() / 2);
        let mut last_gain = self.tries;
        while length >= 4 {
            for span in group.chunks(length) {
                let base = self.best.clone();
                if base.leaves.len() != count
                    || self.is_stopped
                    || self.tries > last_gain + PATIENCE
                {
                    return;
                }
                if span.iter().any(|&leaf| slack(&base, leaf) > 0)
                    && self.consider_values(&base, |values| {
                        span.iter().for_each(|&leaf| values[leaf] = 0)
                    })
                {
                    last_gain = self.tries;
                }
            }
            length /= 2;
        }
    }

    /// Puts simpler values first: by sorting, by swapping two, and by swapping two everywhere.
    pub(super) fn reorder(&mut self) {
        for index in 0..self.best.groups().len() {
            let base = self.best.clone();
            let Some(group) = base.groups().into_iter().nth(index) else { break };
            let mut sorted: Vec<i128> = group.iter().map(|&leaf| base.leaves[leaf]).collect();
            let reversed: Vec<i128> = sorted.iter().rev().copied().collect();
            let negated: Vec<i128> = sorted.iter().map(|value| value.saturating_neg()).collect();
            sorted.sort_by_key(|&value| complexity(value));
            [sorted, reversed, negated].into_iter().any(|new| {
                self.consider_values(&base, |values| {
                    group.iter().zip(new).for_each(|(&leaf, new)| values[leaf] = new)
                })
            });
        }
        self.swap_repeats();
        self.at_each_leaf(|shrinker, leaf| {
            let base = shrinker.best.clone();
            let (value, meaning) = (base.leaves[leaf], base.run_of(leaf).meaning);
            let alike = base.leaves_where(|run| run.meaning == meaning);
            let simpler = shrinker
                .partners(leaf)
                .into_iter()
                .filter(|&other| complexity(base.leaves[other]) < complexity(value));
            simpler.into_iter().any(|other| {
                let exchange = |old: i128| {
                    if old == value {
                        base.leaves[other]
                    } else if old == base.leaves[other] {
                        value
                    } else {
                        old
                    }
                };
                shrinker.consider_values(&base, |values| values.swap(leaf, other))
                    || shrinker.consider_values(&base, |values| {
                        alike.iter().for_each(|&leaf| values[leaf] = exchange(values[leaf]))
                    })
            })
        });
    }

    fn swap_repeats(&mut self) {
        for index in 0..self.best.survey.rows.len().min(2 * PATIENCE) {
            let base = self.best.clone();
            let Some([(slot, first), later @ ..]) = base.survey.rows.get(index..) else { return };
            let next = later.iter().find(|(other, row)| {
                other == slot && row.start == first.end && row.len() == first.len()
            });
            if let Some((_, second)) = next {
                self.consider_values(&base, |values| {
                    values[first.start..second.end].rotate_left(first.len())
                });
            }
        }
    }
}
