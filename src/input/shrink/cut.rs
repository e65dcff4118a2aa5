//! A deletion along one dimension, and what it does to lists, indices and graphs.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::input::graph::edge_key;
use crate::input::node::Node;
use crate::input::schema::Rules;

/// Positions to delete, in order and not overlapping.
#[derive(Debug, Clone, Default)]
pub struct Gaps(pub Vec<Range<usize>>);

#[derive(Debug, Clone)]
pub struct Cut {
    pub dimension: usize,
    pub gaps: Gaps,
    pub manner: Manner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Indices follow what they point at, and a deleted vertex is merged into a neighbour.
    Renumber,
    /// The same, but a deleted vertex takes its edges with it.
    Detach,
    /// Numbers stay as they are if they still can.
    Keep,
    /// A deleted repeat hands its lists to the one before it.
    Merge,
}

impl Gaps {
    pub fn one(range: Range<usize>) -> Self {
        Self(vec![range])
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    pub fn contains(&self, position: usize) -> bool {
        self.0.iter().any(|gap| gap.contains(&position))
    }

    /// Where a position is afterwards. A deleted one goes to the next that is left.
    pub fn shift(&self, position: usize) -> usize {
        position
            - self
                .0
                .iter()
                .map(|gap| gap.end.min(position).saturating_sub(gap.start))
                .sum::<usize>()
    }

    /// What to delete from a list of `length` so that it is `excess` shorter. Its length may be
    /// only related to the dimension's, as `n - 1` and `2 * n` are.
    pub fn fitted(&self, length: usize, excess: usize) -> Self {
        if self.len() == excess && self.0.last().is_some_and(|gap| gap.end <= length) {
            return self.clone();
        }
        let scale = (excess / self.len().max(1)).max(1);
        let start = self
            .0
            .first()
            .map_or(length, |gap| gap.start.saturating_mul(scale))
            .min(length - excess);
        Self::one(start..start + excess)
    }

    pub fn delete_from(&self, list: &mut Node) {
        for gap in self.0.iter().rev() {
            match list {
                Node::Numbers(numbers) => drop(numbers.drain(gap.clone())),
                Node::List(children) => drop(children.drain(gap.clone())),
                _ => {}
            }
        }
    }
}

/// The edges that are left when vertices are deleted: each one's old position and its new ends.
pub fn without_vertices(
    ends: &[i128],
    rules: Rules,
    gaps: &Gaps,
    merges: bool,
) -> Vec<(usize, [i128; 2])> {
    let is_gone = |vertex: i128| gaps.contains((vertex - rules.base) as usize);
    let mut heirs = Heirs(HashMap::new());
    let mut edges: Vec<(usize, [i128; 2])> =
        ends.chunks_exact(2).map(|edge| [edge[0], edge[1]]).enumerate().collect();
    let mut merged = vec![false; edges.len()];
    let mut order = edges.clone();
    if rules.rooted {
        order.sort_by_key(|(_, edge)| edge[1]);
    }
    // A child goes into its parent where it can, so that a rooted tree keeps its order.
    for gone in [1, 0].into_iter().filter(|_| merges) {
        for (index, edge) in &order {
            let edge = edge.map(|end| heirs.of(end));
            if edge[0] != edge[1] && is_gone(edge[gone]) {
                heirs.0.insert(edge[gone], edge[1 - gone]);
                merged[*index] = true;
            }
        }
    }
    let mut seen = HashSet::new();
    edges.retain_mut(|(index, edge)| {
        let was_loop = edge[0] == edge[1];
        *edge = edge.map(|end| heirs.of(end));
        let is_left = !merged[*index]
            && !edge.iter().any(|&end| is_gone(end))
            && (was_loop || edge[0] != edge[1]);
        *edge = edge.map(|end| gaps.shift((end - rules.base) as usize) as i128 + rules.base);
        is_left
            && (rules.multi
                || rules.tree
                || seen.insert(edge_key(edge[0], edge[1], rules.directed)))
    });
    edges
}

/// For each deleted vertex, the one that it was merged into.
struct Heirs(HashMap<i128, i128>);

impl Heirs {
    fn of(&mut self, vertex: i128) -> i128 {
        let last = std::iter::successors(Some(vertex), |vertex| self.0.get(vertex).copied()).last();
        let (heir, mut next) = (last.unwrap_or(vertex), vertex);
        while next != heir {
            next = self.0.insert(next, heir).unwrap_or(heir);
        }
        heir
    }
}
