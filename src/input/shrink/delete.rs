//! The moves that leave fewer values.

use std::ops::Range;

use super::cut::{Cut, Gaps, Manner};
use super::mend::Change;
use super::state::{Dimension, Meaning};
use super::{PATIENCE, Shrinker};
use crate::input::node::Node;

/// Moves whose number grows with the square of a length are made only up to this length.
const SHORT: usize = 12;

impl Shrinker<'_> {
    fn dimension(&self, index: usize) -> Option<Dimension> {
        self.best.survey.dimensions.get(index).copied().filter(|_| !self.is_stopped)
    }

    /// Makes a move along each dimension that has something to spare.
    pub(super) fn along_each(&mut self, mut make_move: impl FnMut(&mut Self, usize, Dimension)) {
        let (mut index, mut last_gain) = (0, self.tries);
        while let Some(dimension) = self.dimension(index) {
            let (gains, is_large) = (self.gains, self.is_large());
            if dimension.spare >= dimension.step {
                make_move(self, index, dimension);
            }
            if self.gains > gains {
                last_gain = self.tries;
            } else if is_large && (self.tries > last_gain + 8 * PATIENCE || index > 50 * PATIENCE) {
                return;
            }
            index += 1;
        }
    }

    /// Tries a deletion from a draft in each manner that may differ.
    fn cut_from(&mut self, draft: &Node, index: usize, gaps: Gaps) -> bool {
        let Some(dimension) = self.dimension(index) else { return false };
        let manners = [
            (Manner::Detach, dimension.has_graph),
            (Manner::Renumber, true),
            (Manner::Keep, dimension.has_indices),
        ];
        manners.into_iter().filter(|manner| manner.1).any(|(manner, _)| {
            let cut = Some(Cut { dimension: index, gaps: gaps.clone(), manner });
            self.consider(draft.clone(), &Change { cut, branch: None })
        })
    }

    fn cut(&mut self, index: usize, gaps: Gaps) -> bool {
        let best = self.best.clone();
        self.cut_from(&best.node, index, gaps)
    }

    /// Deletes all that may go, then halves, quarters and so on.
    pub(super) fn delete_spans(&mut self, index: usize, first: Dimension) {
        self.keep_an_end(index, first);
        let mut length = first.spare;
        while let Some(now) = self.dimension(index).filter(|now| length.min(now.spare) >= now.step)
        {
            length = length.min(now.spare) / now.step * now.step;
            if !self.delete_each_span(index, length) && length > now.step {
                // Many spans are needed, so perhaps only their number matters.
                self.flatten_groups();
            }
            length =
                if length == now.step { 0 } else { (length / 2).min(now.extent / 2).max(now.step) };
        }
    }

    /// Where most inputs fail, a short end of a long one does too, and is quick to try.
    fn keep_an_end(&mut self, index: usize, now: Dimension) {
        let kept = std::iter::successors(Some(8), |kept: &usize| kept.checked_mul(8));
        kept.take_while(|&kept| kept < now.spare / 8).any(|kept| {
            let gone = (now.spare - kept) / now.step * now.step;
            self.cut(index, Gaps::one(now.extent - gone..now.extent))
                || self.cut(index, Gaps::one(0..gone))
        });
    }

    /// Says whether it got through them all before its patience ran out.
    fn delete_each_span(&mut self, index: usize, length: usize) -> bool {
        let (mut end, mut misses) = (usize::MAX, 0);
        while let Some(now) = self.dimension(index).filter(|now| now.spare >= length && end > 0) {
            end = end.min(now.extent).max(length);
            if self.cut(index, Gaps::one(end - length..end)) {
                (end, misses) = (end - length, 0);
                continue;
            }
            misses += 1;
            if misses > PATIENCE && now.extent > 4 * PATIENCE {
                return false;
            }
            let slides = now.extent <= SHORT && length == now.step;
            end -= if slides && end > length { 1 } else { length };
        }
        true
    }

    /// Fewer values can do the work of many if each is larger, as in a sum that overflows.
    pub(super) fn delete_and_raise(&mut self, index: usize, now: Dimension) {
        let best = self.best.clone();
        let numbers = best.leaves_where(|run| run.meaning == Meaning::Value);
        let total =
            numbers.iter().fold(0i128, |total, &leaf| total.saturating_add(best.leaves[leaf]));
        let extreme = if total < 0 { i128::MIN } else { i128::MAX };
        let mut choices = vec![numbers];
        choices.extend(
            best.groups()
                .into_iter()
                .filter(|group| best.run_of(group[0]).meaning == Meaning::Value)
                .take(3),
        );
        choices.dedup();
        for leaves in choices.iter().filter(|leaves| !leaves.is_empty()) {
            let draft =
                best.edited(|values| leaves.iter().for_each(|&leaf| values[leaf] = extreme));
            let ends = [now.extent - now.step..now.extent, 0..now.step];
            if ends.into_iter().any(|end| self.cut_from(&draft, index, Gaps::one(end))) {
                if let Some(now) = self.dimension(index) {
                    self.delete_spans(index, now);
                }
                return;
            }
        }
    }

    /// Deletes as much from the start as from the end, which keeps a symmetry or a nesting.
    pub(super) fn delete_both_ends(&mut self, index: usize, now: Dimension) {
        let lengths = std::iter::successors(Some(now.spare / 2), |length| Some(length / 2));
        lengths
            .take_while(|&length| length > 0 && now.extent > SHORT)
            .any(|length| self.cut(index, Gaps(vec![0..length, now.extent - length..now.extent])));
    }

    /// Deletes two things that are apart, which keeps a parity or a balance.
    pub(super) fn delete_pairs(&mut self, index: usize, now: Dimension) {
        if now.spare < 2 {
            return;
        }
        let one = |at: usize| at..at + 1;
        let pairs =
            (0..now.extent).flat_map(|second| (0..second).map(move |first| (first, second)));
        // In a longer list most pairs give the same input, or there are too many to try.
        let limit = self.tries + SHORT * SHORT / 2;
        pairs.rev().take(SHORT.pow(3)).any(|(first, second)| {
            self.tries > limit || self.cut(index, Gaps(vec![one(first), one(second)]))
        });
    }

    pub(super) fn merge_repeats(&mut self, index: usize, now: Dimension) {
        let mut row = now.extent.min(4 * PATIENCE);
        while now.has_rows && row > 1 {
            row -= 1;
            let cut = Some(Cut {
                dimension: index,
                gaps: Gaps::one(row..row + 1),
                manner: Manner::Merge,
            });
            self.consider(self.best.node.clone(), &Change { cut, branch: None });
        }
    }

    /// Deletes one value and lets another make up for it: a neighbour takes it in, or a target,
    /// a limit or a window falls with it.
    pub(super) fn delete_and_adjust(&mut self) {
        let best = self.best.clone();
        let numbers =
            best.leaves_where(|run| matches!(run.meaning, Meaning::Value | Meaning::Index));
        let alone = |leaf: &usize| best.run_of(*leaf).leaves.len() == 1;
        if numbers.len() > 4 * SHORT {
            return;
        }
        for &leaf in numbers.iter().rev() {
            let run = best.run_of(leaf);
            let Some((index, first)) = run.along else { continue };
            let gap: Range<usize> =
                first + leaf - run.leaves.start..first + leaf - run.leaves.start + 1;
            let fellows = best.leaves_where(|other| {
                other.slot == run.slot && other.along.is_some_and(|along| along.0 == index)
            });
            let at = fellows.partition_point(|&other| other < leaf);
            let neighbours = [at.checked_sub(1), Some(at + 1)]
                .into_iter()
                .flatten()
                .filter_map(|at| fellows.get(at).copied());
            let outsiders = numbers
                .iter()
                .copied()
                .filter(alone)
                .filter(|&other| best.run_of(other).along.is_none_or(|along| along.0 != index));
            let value = best.leaves[leaf];
            let mut edits: Vec<(usize, i128)> = Vec::new();
            if run.meaning == Meaning::Value {
                edits.extend(neighbours.flat_map(|other| {
                    [
                        (other, best.leaves[other].saturating_add(value)),
                        (other, best.leaves[other] ^ value),
                    ]
                }));
            }
            edits.extend(outsiders.take(3).flat_map(|other| {
                [value, 1].map(|less| (other, best.leaves[other].saturating_sub(less)))
            }));
            for (other, new) in edits {
                if self.cut_from(
                    &best.edited(|values| values[other] = new),
                    index,
                    Gaps::one(gap.clone()),
                ) {
                    return;
                }
            }
        }
    }

    /// Deletes from two dimensions at once, as two strings that must stay alike need.
    pub(super) fn delete_across(&mut self) {
        let best = self.best.clone();
        let dimensions =
            best.survey.dimensions.iter().enumerate().filter(|(_, now)| now.spare >= now.step);
        let dimensions: Vec<_> =
            dimensions.filter(|(_, now)| now.extent <= SHORT).take(5).collect();
        let cuts = |index: usize, now: &Dimension| {
            let (step, starts) = (now.step, 0..=now.extent - now.step);
            starts.map(move |start| Cut {
                dimension: index,
                gaps: Gaps::one(start..start + step),
                manner: Manner::Renumber,
            })
        };
        let limit = self.tries + 4 * PATIENCE;
        for (at, &(later, now)) in dimensions.iter().enumerate() {
            for cut in cuts(later, now) {
                // The later dimension goes first, so that the earlier one keeps its number.
                let Some((half, _)) =
                    self.mended(best.node.clone(), &Change { cut: Some(cut), branch: None })
                else {
                    continue;
                };
                for cut in dimensions[..at].iter().flat_map(|&(earlier, now)| cuts(earlier, now)) {
                    if self.tries > limit
                        || self.consider(half.clone(), &Change { cut: Some(cut), branch: None })
                    {
                        return;
                    }
                }
            }
        }
    }

    pub(super) fn switch_branches(&mut self) {
        for fork in 0..self.best.survey.forks.len().min(2 * PATIENCE) {
            for branch in 0..self.best.survey.forks.get(fork).copied().unwrap_or(0) {
                self.consider(
                    self.best.node.clone(),
                    &Change { cut: None, branch: Some((fork, branch)) },
                );
            }
        }
    }
}
