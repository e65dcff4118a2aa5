//! What can grow in an input besides its counts and lengths.

use super::generate::Role;
use super::node::Node;
use super::schema::{Body, Kind};
use super::{Description, Input};

impl Description {
    /// Whether it has a number of edges, which [`super::Plan::size`] does not cap.
    pub fn has_edges(&self) -> bool {
        self.steering().roles.contains(&Role::Edges)
    }

    /// The size of the largest number that stands alone and is no count.
    pub fn largest_number(&self, input: &Input) -> u128 {
        self.largest_in(&self.schema().root, &input.0)
    }

    fn largest_in(&self, body: &Body, node: &Node) -> u128 {
        let sizes =
            body.items.iter().zip(node.children()).map(|(item, node)| match (&item.kind, node) {
                (Kind::Either(branches), _) => self.largest_in(&branches[node.branch()], node),
                (Kind::Repeat(repeat), _) => node
                    .children()
                    .iter()
                    .map(|row| self.largest_in(&repeat.body, row))
                    .max()
                    .unwrap_or(0),
                (_, Node::Number(value))
                    if item.number().is_some_and(|id| self.steering().roles[id] < Role::Edges) =>
                {
                    value.unsigned_abs()
                }
                _ => 0,
            });
        sizes.max().unwrap_or(0)
    }
}
