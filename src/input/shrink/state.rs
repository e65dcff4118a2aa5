//! An input as the shrinker sees it: how simple it is, its numbers in a row, and its dimensions.

use std::ops::Range;

use crate::input::bintree;
use crate::input::domain::{Domain, complexity};
use crate::input::node::Node;
use crate::input::schema::{Body, Field, Kind, SlotId};

/// The smaller, the simpler.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub values: usize,
    repeats: usize,
    complexities: Vec<u128>,
}

impl Key {
    pub fn of(root: &Body, node: &Node) -> Self {
        let mut key = Self::default();
        key.body(root, node);
        key
    }

    fn body(&mut self, body: &Body, node: &Node) {
        for (item, node) in body.items.iter().zip(node.children()) {
            match &item.kind {
                Kind::Field(field) => self.field(field, node),
                Kind::Repeat(repeat) => {
                    self.repeats += node.len();
                    node.children().iter().for_each(|row| self.body(&repeat.body, row));
                }
                Kind::Either(branches) => {
                    self.complexities.push(node.branch() as u128);
                    self.body(&branches[node.branch()], node);
                }
            }
        }
    }

    fn field(&mut self, field: &Field, node: &Node) {
        match field {
            Field::Graph { rules, weight, .. } => {
                for (index, edge) in node.child(0).numbers().chunks_exact(2).enumerate() {
                    self.add(&edge[..if rules.parents { 1 } else { 2 }]);
                    weight.iter().for_each(|_| self.add(node.child(1).value(index)));
                }
            }
            Field::Bintree { .. } => {
                let entries = bintree::level_order(node.child(1).numbers());
                self.repeats += entries.len();
                entries
                    .into_iter()
                    .flatten()
                    .for_each(|index| self.add(node.child(0).value(index)));
            }
            _ => each_leaf(node, &mut |numbers| self.add(numbers)),
        }
    }

    fn add(&mut self, numbers: &[i128]) {
        self.values += numbers.len();
        self.complexities.extend(numbers.iter().map(|&number| complexity(number)));
    }
}

fn each_leaf(node: &Node, visit: &mut impl FnMut(&[i128])) {
    visit(node.numbers());
    node.children().iter().for_each(|child| each_leaf(child, visit));
}

/// What a number in the tree stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Count,
    Value,
    /// A vertex, or a number whose upper bound is a count.
    Index,
    /// A character or a word.
    Symbol,
    /// The depth of a node of a binary tree.
    Depth,
}

/// A dimension, and a position along it.
pub type Along = (usize, usize);

/// Neighbouring numbers of one field.
#[derive(Debug, Clone)]
pub struct Run {
    pub leaves: Range<usize>,
    pub slot: SlotId,
    pub domain: Domain,
    pub meaning: Meaning,
    /// The dimension that its values lie along, and the position of the first.
    pub along: Option<Along>,
}

/// A count or a ranged length, along which things can be deleted.
#[derive(Debug, Clone, Copy)]
pub struct Dimension {
    pub extent: usize,
    /// How many may go.
    pub spare: usize,
    pub step: usize,
    /// Whether some numbers are positions along it, and whether they are a graph's vertices.
    pub has_indices: bool,
    pub has_graph: bool,
    /// Whether it counts the repeats of a block.
    pub has_rows: bool,
}

/// A graph or a tree.
#[derive(Debug)]
pub struct Network {
    /// The leaves that are its edges' ends.
    pub ends: Range<usize>,
    /// Whether a leaf for each edge follows them.
    pub has_weights: bool,
    pub is_directed: bool,
    pub labels: Domain,
    /// The dimension of its vertices.
    pub dimension: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Survey {
    pub networks: Vec<Network>,
    pub runs: Vec<Run>,
    pub dimensions: Vec<Dimension>,
    /// The numbers of each repeat, with its block's slot.
    pub rows: Vec<(SlotId, Range<usize>)>,
    /// For each `either` that was met, the number of its branches.
    pub forks: Vec<usize>,
    /// Whether a line of parents has one that is above its child.
    pub has_late_parent: bool,
}

pub struct State {
    pub node: Node,
    pub key: Key,
    pub survey: Survey,
    /// Every number in the tree, in order.
    pub leaves: Vec<i128>,
}

impl State {
    pub fn new(node: Node, key: Key, survey: Survey) -> Self {
        let mut leaves = Vec::new();
        each_leaf(&node, &mut |numbers| leaves.extend(numbers));
        Self { node, key, survey, leaves }
    }

    pub fn run_of(&self, leaf: usize) -> &Run {
        let runs = &self.survey.runs;
        &runs[runs.partition_point(|run| run.leaves.end <= leaf)]
    }

    /// The leaves whose runs pass a test.
    pub fn leaves_where(&self, wanted: impl Fn(&Run) -> bool) -> Vec<usize> {
        self.survey
            .runs
            .iter()
            .filter(|run| wanted(run))
            .flat_map(|run| run.leaves.clone())
            .collect()
    }

    /// The leaves of each field that has several and is no count.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut fields: Vec<(SlotId, Meaning)> = Vec::new();
        for run in self.survey.runs.iter().filter(|run| run.meaning != Meaning::Count) {
            if !fields.contains(&(run.slot, run.meaning)) {
                fields.push((run.slot, run.meaning));
            }
        }
        let groups = fields
            .into_iter()
            .map(|field| self.leaves_where(|run| (run.slot, run.meaning) == field));
        groups.filter(|group| group.len() > 1).collect()
    }

    /// The tree with some of its numbers changed.
    pub fn edited(&self, edit: impl FnOnce(&mut [i128])) -> Node {
        fn refill(node: &mut Node, leaves: &mut impl Iterator<Item = i128>) {
            match node {
                Node::Number(number) => *number = leaves.next().unwrap_or(0),
                Node::Numbers(numbers) => {
                    numbers.iter_mut().zip(leaves).for_each(|(old, new)| *old = new)
                }
                _ => node.children_mut().iter_mut().for_each(|child| refill(child, leaves)),
            }
        }
        let (mut node, mut leaves) = (self.node.clone(), self.leaves.clone());
        edit(&mut leaves);
        refill(&mut node, &mut leaves.into_iter());
        node
    }
}
