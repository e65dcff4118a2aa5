//! Renumbers a graph's vertices along its longest branches. What a deep failure needs is then at
//! the front, and the rest can be deleted as one span.

use std::cmp::Reverse;

use super::Shrinker;
use super::state::{Meaning, Network, State};

impl Shrinker<'_> {
    pub(super) fn relabel_graphs(&mut self) {
        for index in 0..self.best.survey.networks.len().min(4) {
            let base = self.best.clone();
            let Some(network) = base.survey.networks.get(index) else { return };
            let ends: Vec<usize> = base.leaves[network.ends.clone()]
                .iter()
                .map(|end| (end - network.labels.low) as usize)
                .collect();
            if ends.is_empty() || network.labels.last_index() > 4 * ends.len() as u128 {
                continue;
            }
            let labels = deepest_first(&ends, network.labels.last_index() as usize + 1);
            let mut ways =
                [true, false].into_iter().filter(|&turns| !(turns && network.is_directed));
            ways.any(|turns| {
                self.consider_values(&base, |values| {
                    relabel(&base, network, &labels, turns, values)
                })
            });
        }
    }
}

/// Each vertex's position in a walk from the first that always takes the longest branch first.
fn deepest_first(ends: &[usize], vertices: usize) -> Vec<usize> {
    let mut near = vec![Vec::new(); vertices];
    for edge in ends.chunks_exact(2) {
        near[edge[0]].push(edge[1]);
        near[edge[1]].push(edge[0]);
    }
    let (mut labels, mut heights) = (vec![0; vertices], vec![0; vertices]);
    let (mut seen, mut next) = (vec![false; vertices], 0);
    for root in 0..vertices {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        // Only each vertex's children are kept.
        let (mut order, mut done) = (vec![root], 0);
        while let Some(&vertex) = order.get(done) {
            near[vertex].retain(|&other| !std::mem::replace(&mut seen[other], true));
            order.extend(&near[vertex]);
            done += 1;
        }
        for &vertex in order.iter().rev() {
            near[vertex].sort_by_key(|&child| Reverse(heights[child]));
            heights[vertex] = near[vertex].first().map_or(0, |&child| heights[child] + 1);
        }
        let mut pending = vec![root];
        while let Some(vertex) = pending.pop() {
            (labels[vertex], next) = (next, next + 1);
            pending.extend(near[vertex].iter().rev());
        }
    }
    labels
}

/// Applies new labels to the edges, to the indices of vertices, and to arrays with a value for each.
fn relabel(base: &State, network: &Network, labels: &[usize], turns: bool, values: &mut [i128]) {
    let first = network.labels.low;
    for run in &base.survey.runs {
        if run.meaning == Meaning::Index && run.domain == network.labels {
            run.leaves.clone().for_each(|leaf| {
                values[leaf] = labels[(values[leaf] - first) as usize] as i128 + first
            });
        }
        if run.along.is_some_and(|along| Some(along.0) == network.dimension)
            && run.leaves.len() == labels.len()
        {
            let old = values[run.leaves.clone()].to_vec();
            labels
                .iter()
                .zip(old)
                .for_each(|(label, value)| values[run.leaves.start + label] = value);
        }
    }
    let (ends, later) = values[network.ends.start..].split_at_mut(network.ends.len());
    let weights = if network.has_weights { &mut later[..ends.len() / 2] } else { &mut [] };
    let edge = |(index, edge): (usize, &[i128])| {
        let (low, high) = (edge[0].min(edge[1]), edge[0].max(edge[1]));
        (
            high,
            low,
            if turns { [low, high] } else { [edge[0], edge[1]] },
            weights.get(index).copied(),
        )
    };
    let mut edges: Vec<_> = ends.chunks_exact(2).enumerate().map(edge).collect();
    edges.sort_unstable();
    ends.iter_mut().zip(edges.iter().flat_map(|edge| edge.2)).for_each(|(end, new)| *end = new);
    weights
        .iter_mut()
        .zip(edges.iter().filter_map(|edge| edge.3))
        .for_each(|(weight, new)| *weight = new);
}
